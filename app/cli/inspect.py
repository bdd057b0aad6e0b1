"""`editksum inspect`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.claims import quoted_claims
from app.cli.inputs import advice, read_input, refuse_columns
from app.cli.inspect_files import RunFiles
from app.cli.inspect_text import score_line, show_row, show_totals
from app.cli.options import Check, Column, Device, Force, Json, Model, Words
from app.cli.output import Record, for_each_row, print_rows, say, say_json, warn
from app.corpus import inspection_notes, needs_model
from core.errors import InputError
from core.evaluation.differences import compare_runs, pair_rows
from core.inspection.fates import changes_between, fates
from core.inspection.history import histories
from core.inspection.inspection import Inspection, as_editor, inspect_row, inspect_trace, resume
from core.inspection.intervention import changed_draft
from core.inspection.runs import PARTIAL, Run, RunOutput, read_run, run_in
from core.io.corpus import is_corpus
from core.io.files import writable
from core.io.rows import BadRow, Row
from core.metrics.settings import LABELS
from core.summarizers import catalogue
from core.summarizers.base import Settings, Start
from core.text.words import fold

SHOWN_NOTES = 5

_INPUT_HELP = "An article, - for standard input, a corpus, or a saved run."


def inspect(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help=_INPUT_HELP, show_default=False)],
    model: Model = None,
    words: Words = None,
    start: Annotated[Start, typer.Option(help="The starting draft.")] = "keywords",
    check: Check = True,
    history: Annotated[
        str | None, typer.Option(metavar="WORD", help="Tell every decision about this word.")
    ] = None,
    add: Annotated[
        str, typer.Option(metavar='"A B"', help="Resume with these words added to the draft.")
    ] = "",
    drop: Annotated[
        str, typer.Option(metavar='"A B"', help="Resume with these words dropped from it.")
    ] = "",
    step: Annotated[
        int, typer.Option(metavar="N", help="The draft that those two change; 0 is the first.")
    ] = 0,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the run, as .json or .json.gz.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Export it as CSV.")] = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="Compare with a saved run, largest differences first."),
    ] = None,
    force: Force = False,
    column: Column = None,
    as_json: Json = False,
    device: Device = None,
) -> None:
    """Flag likely errors in summaries and, given references, blame them on a stage."""
    settings = Settings.checked(words=words, start=start, check=check)
    if step and not (add or drop):
        raise InputError("--step says which draft --add and --drop change: give one of them.")
    if against and (history or add or drop):
        raise InputError("--against compares whole runs: leave out --history, --add and --drop.")
    output = RunOutput(save, csv, force)
    other = read_run(against) if against else None
    saved = run_in(source)
    if saved and settings != Settings():
        raise InputError(f"{source.name} is a saved run: leave out --words, --start, --no-check.")
    rows = _read_rows(source, column, saved, model)
    run = saved or Run(name=writable(source.name), rows=[])
    files = RunFiles(run, output, [source, against])
    if is_corpus(source) and not saved:
        files.take_up(rows, model, settings)
    full = bool(save or csv or against)

    def describe(row: Inspection) -> list[Record]:
        record = _record(row)
        if history is not None:
            record["history"] = _history(row, history)
        if add or drop:
            record["intervention"] = _intervene(row, model, step, add, drop)
        return [] if other else [record]

    def work(row: Row) -> list[Record]:
        try:
            done = files.finished(row) or files.add(inspect_row(row, model, settings, full=full))
        except InputError as error:
            run.problems.append(row.refused(str(error)))
            raise
        records = describe(done)
        if not save:  # a large corpus's traces would fill the memory
            done.notes, done.trace = done.all_notes, None
        return records

    def prepare() -> None:
        run.problems += [row for row in rows if isinstance(row, BadRow)]
        if model and needs_model(rows):
            catalogue.load(model)

    output.check(run)
    try:
        with files.writing():
            if saved:
                _warn_of_gaps(saved)
                print_rows(saved.rows, describe, show_row, as_json)
            else:
                for_each_row(source, rows, work, show_row, as_json, prepare)
    finally:  # also after bad rows, and after Ctrl-C
        if run.rows:
            if other:
                _compare(run, other, as_json)
            elif is_corpus(source) and not as_json:
                show_totals(run.counted)
            if len(run.rows) > 1:
                for note in run.notes[:SHOWN_NOTES]:
                    warn(note)


def _read_rows(
    source: Path, column: list[str] | None, saved: Run | None, model: str | None
) -> list[Row | BadRow]:
    if saved:
        refuse_columns(column)
        return []
    corpus = read_input(source, column)
    for note in inspection_notes(corpus, model, advice):
        warn(note)
    return corpus.rows


def _warn_of_gaps(run: Run) -> None:
    if run.partial or run.waiting:
        warn(PARTIAL)
    for problem in run.problems:
        warn(f"row {problem.id} was left out of this run: {problem.error}")


def _record(row: Inspection) -> dict[str, Any]:
    record = row.model_dump(exclude={"id", "fingerprint", "references", "step_scores", "trace"})
    record["notes"] = row.all_notes
    record["reference"] = row.references and row.reference  # of several, the best match
    if row.trace:
        record["claims"] = quoted_claims(row.claims, row.trace.text, row.summary)
    optional = "reference columns rounds scores claims blame tags note what_if notes".split()
    return {name: value for name, value in record.items() if value or name not in optional}


def _history(row: Inspection, word: str) -> list[Record]:
    if not row.trace or not row.trace.steps:
        raise InputError(f"The summary by {row.model} was not edited, so no word has a history.")
    found = [each for each in histories(row.trace) if fold(each.text or "") == fold(word.strip())]
    by_rule = row.trace.edited_by_rule()
    return [each.model_dump() | {"by_rule": each.id in by_rule} for each in found]


def _intervene(row: Inspection, model: str | None, step: int, add: str, drop: str) -> Record:
    if not row.trace or not row.trace.steps:
        raise InputError(f"The summary by {row.model} was not edited, so it has no draft.")
    if not model and row.model not in catalogue.editors():
        raise InputError(f"{row.model} is not a shipped model: give its folder with --model.")
    draft = changed_draft(row.trace, step, add, drop)
    trace = resume(as_editor(catalogue.load(model or row.model)), row.trace, draft)
    new = inspect_trace(row.id, trace, row.all_references, full="coverage" in row.scores)
    pair, changes = pair_rows(new, row), changes_between(row.trace.steps[step].tokens, draft)
    found = fates(changes, trace, row.trace, trace.edited_by_rule())
    return _record(new) | {
        "draft": [token.text for token in draft],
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
            say(f"{LABELS[name]}, this less the other: {mean}, n = {mean.size:,}")
