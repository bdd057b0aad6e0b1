"""`editksum inspect`."""

from pathlib import Path
from typing import Any

from app.cli import options
from app.cli.inputs import advice, read_input, refuse_columns
from app.cli.inspect_files import RunFiles
from app.cli.inspect_text import score_line, show_row, show_totals
from app.cli.options import argument, option
from app.cli.output import Record, is_lone, print_rows, say, say_json, warn
from app.cli.score import quoted_claims
from app.corpus import prepare_inspection
from core.errors import InputError
from core.evaluation.differences import COMPARED, compare_runs, pair_rows
from core.inspection.fates import changes_between, fates
from core.inspection.history import constraint_notes, histories, overruled, whole_words
from core.inspection.inspection import Inspection, as_editor, inspect_row, inspect_trace, resume
from core.inspection.intervention import changed_draft, named_tokens
from core.inspection.runs import PARTIAL, Run, RunOutput, read_run, run_in
from core.io.files import writable
from core.io.rows import BadRow, Row
from core.summarizers import catalogue
from core.summarizers.base import Settings, Start

SHOWN_NOTES = 5


def inspect(
    source: Path = argument(..., "INPUT", "An article, -, a corpus, a fairseq log or a saved run."),
    model: str | None = options.MODEL,
    words: int | None = options.WORDS,
    start: Start = options.START,
    check: bool = options.CHECK,
    history: str | None = option(None, "WORD", "Tell every decision about this word."),
    add: str = option("", '"A B"', "Resume with these words added to the draft."),
    drop: str = option("", '"A B"', "Resume with these words dropped from it."),
    step: int = option(0, "N", "The draft that those two change; 0 is the first."),
    save: Path | None = option(None, "FILE", "Save the run, as .json or .json.gz."),
    csv: Path | None = option(None, "FILE", "Export it as CSV."),
    against: Path | None = option(None, "RUN", "Compare with a saved run, largest change first."),
    force: bool = options.FORCE,
    column: list[str] | None = options.COLUMN,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
) -> None:
    """Flag likely errors in summaries and, given references, blame them on a stage."""
    settings = Settings.among(locals())
    if step and not (add or drop):
        raise InputError("--step says which draft --add and --drop change: give one of them.")
    if against and (history or add or drop):
        raise InputError("--against compares whole runs: leave out --history, --add and --drop.")
    output = RunOutput(save, csv, force)
    other = read_run(against) if against else None
    saved = run_in(source)
    if saved and settings != Settings():
        raise InputError(f"{source.name} is a saved run: leave out --words, --start, --no-check.")
    run = saved or Run(name=writable(source.name), rows=[])
    files, full = RunFiles(run, output, [source, against]), bool(save or csv or against)
    corpus = None if saved else read_input(source, column)
    lone = bool(corpus and is_lone(corpus))
    if not corpus:
        refuse_columns(column)
    elif not lone:
        files.take_up(corpus.rows, model, settings)

    def describe(row: Inspection) -> list[Record]:
        record = _record(row)
        if history is not None:
            record["history"] = _history(row, history)
        if add or drop:
            record["intervention"] = _intervene(row, model, step, add, drop)
        return [] if other else [record]

    def work(row: Row) -> list[Record]:
        try:
            done = files.finished.get((row.place, row.id))
            done = done or files.add(inspect_row(row, model, settings, full=full))
        except InputError as error:
            run.problems.append(row.refused(str(error)))
            raise
        records = describe(done)
        if not save:  # a large corpus's traces would fill the memory
            done.notes, done.trace = done.all_notes, None
        return records

    output.check(run)
    try:
        with files.writing():
            if corpus:
                run.problems += [row for row in corpus.rows if isinstance(row, BadRow)]
                for note in prepare_inspection(corpus, model, advice):
                    warn(note)
                print_rows(corpus.rows, work, show_row, as_json, lone)
            else:
                if run.partial or run.waiting:
                    warn(PARTIAL)
                for problem in run.problems:
                    warn(f"row {problem.id} was left out of this run: {problem.error}")
                print_rows(run.rows, describe, show_row, as_json)
    finally:  # also after bad rows, and after Ctrl-C
        if run.rows and other:
            _compare(run, other, as_json)
        elif run.rows and not (lone or as_json):
            show_totals(run.counted)
        for note in run.notes[:SHOWN_NOTES] if run.rows[1:] else ():
            warn(note)


def _record(row: Inspection) -> dict[str, Any]:
    hidden = {"id", "place", "fingerprint", "references", "step_scores", "trace"}
    record = row.model_dump(exclude=hidden)
    record["notes"] = row.all_notes
    record["reference"] = row.references and row.reference  # of several, the best match
    if row.trace:
        record["claims"] = quoted_claims(row.claims, row.trace.text, row.summary)
        record |= {"inferred": row.trace.inferred, "constraints": constraint_notes(row.trace)}
    always = {"model", "summary", "words", "flags"}
    return {name: value for name, value in record.items() if value or name in always}


def _history(row: Inspection, word: str) -> list[Record]:
    if not row.trace or not row.trace.steps:
        raise InputError(f"The summary by {row.model} was not edited, so no word has a history.")
    drafts = [step.tokens for step in row.trace.steps]
    named = {key for draft in drafts for key in named_tokens(draft, word.strip())}
    words = {t.id: text for d in drafts for text, tokens in whole_words(d) for t in tokens}
    marks = overruled(row.trace)
    return [
        each.model_dump() | {"word": words[each.id]} | {k: each.id in v for k, v in marks.items()}
        for each in histories(row.trace)
        if each.id in named
    ]


def _intervene(row: Inspection, model: str | None, step: int, add: str, drop: str) -> Record:
    if not row.trace or not row.trace.steps:
        raise InputError(f"The summary by {row.model} was not edited, so it has no draft.")
    if row.trace.inferred:
        raise InputError("These drafts are another system's, which can't be resumed here.")
    if not model and row.model not in catalogue.editors():
        raise InputError(f"{row.model} is not a shipped model: give its folder with --model.")
    draft = changed_draft(row.trace, step, add, drop)
    trace = resume(as_editor(catalogue.load(model or row.model)), row.trace, draft)
    new = inspect_trace(row.id, trace, row.all_references, full="coverage" in row.scores)
    pair, changes = pair_rows(new, row), changes_between(row.trace.steps[step].tokens, draft)
    found = fates(changes, trace, row.trace, trace.edited_by_rule())
    return _record(new) | {
        "draft": [text for text, _ in whole_words(draft)],
        "fates": [fate.model_dump() for fate in found],
        "changes": pair.changes,
        "gained": [new.summary[a:b] for a, b in pair.only_first],
        "lost": [row.summary[a:b] for a, b in pair.only_second],
    }


def _compare(run: Run, other: Run, as_json: bool) -> None:
    found = compare_runs(run.rows, other.rows)
    for pair in found.pairs:
        ours, theirs = run.rows[pair.first], other.rows[pair.second]
        if as_json:
            against = {"id": theirs.id, **_record(theirs)}
            say_json({"id": ours.id, **_record(ours), "changes": pair.changes, "against": against})
        elif pair.changed_share:
            say(f"[{ours.id}] {score_line(pair.changes, '+')}".rstrip())
            say(f"  this:  {ours.summary}\n  other: [{theirs.id}] {theirs.summary}\n")
    if any(found.unpaired):
        warn("{} rows of this run and {} of the other have no partner.".format(*found.unpaired))
    if not as_json:
        same = sum(not pair.changed_share for pair in found.pairs)
        say(f"{len(found.pairs)} rows in both runs, {same} with the same summary.")
        for name, mean in found.means.items():
            say(f"{COMPARED[name]}, this less the other: {mean}, n = {mean.size:,}")
