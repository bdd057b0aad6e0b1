"""The commands that make a trace, or save one: `summarize`, `oracle` and `export`."""

from contextlib import suppress
from pathlib import Path

from app.cli import options
from app.cli.inputs import read_input
from app.cli.options import argument, option
from app.cli.output import Record, is_lone, print_rows, say, say_json, say_table, warn
from app.player import export as formats
from core.editing.loop import MAX_ROUNDS
from core.editing.oracle import oracle_trace
from core.editing.trace import Trace
from core.errors import InputError
from core.inspection.history import constraint_notes
from core.inspection.inspection import summarize_row
from core.inspection.runs import run_in
from core.io.files import read_text
from core.io.rows import Row
from core.io.trace_file import read_trace
from core.io.whole import check_writable, write_whole
from core.summarizers import catalogue
from core.summarizers.base import Settings, Start

# How an exported figure or page starts, and what it says further on.
_MARKS = {
    ".svg": ("<svg xmlns", 'role="img">\n<title>'),
    ".html": ("<!doctype html>", "<title>EditKSum: "),
}


def summarize(
    source: Path = options.INPUT,
    model: str | None = options.MODEL,
    words: int | None = options.WORDS,
    top_n: int | None = option(None, "N", "Start from this many keywords."),
    threshold: float | None = option(None, "T", "Start from those that score at least T (0 to 1)."),
    start: Start = options.START,
    keywords: str | None = option(None, '"A B C"', "A starting draft of your own, as typed."),
    pin: str | None = option(None, '"A B"', "Words that the summary must have."),
    ban: str | None = option(None, '"A B"', "Words that the summary may not have."),
    max_rounds: int = option(MAX_ROUNDS, "N", "Stop after this many rounds."),
    seed: int = option(0, "N", "Seeds the shuffled and random starts."),
    check: bool = options.CHECK,
    column: list[str] | None = options.COLUMN,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
) -> None:
    """Summarise an article or a corpus. With --json, print each whole trace."""
    settings = Settings.among(locals())
    corpus = read_input(source, column)
    if model is not None and "text" in corpus.columns:
        catalogue.load(model)  # so that a wrong name fails once, and not for every row

    def work(row: Row) -> list[Record]:
        return [summarize_row(row, model, settings)[1].model_dump()]

    def show(trace: Record) -> None:
        say(trace["summary"])
        for note in [*trace["notes"], *constraint_notes(Trace(**trace))]:
            warn(note)

    print_rows(corpus.rows, work, show, as_json, is_lone(corpus))


def oracle(
    draft: str = argument(..., "DRAFT", "Words with spaces between them; may be empty."),
    target: str = argument(..., "TARGET", "The words to reach; may be empty."),
    as_json: bool = options.JSON,
) -> None:
    """Show the cheapest edit from one list of words to another."""
    trace = oracle_trace(draft.split(), target.split())
    if as_json:
        say_json(trace.model_dump())
        return
    drafts = (" ".join(token.text or "___" for token in step.tokens) for step in trace.steps)
    say_table([(s.op, words or "(empty)") for s, words in zip(trace.steps, drafts, strict=True)])
    counts = trace.edit_counts()
    parts = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    say(f"\nCost {sum(counts.values())}: {parts}.")


def export(
    trace: Path = argument(..., "TRACE", "One trace from `summarize --json`, or a saved run."),
    out: Path = argument(..., "OUT", "The file to write: .svg, .html or .json."),
    row: str | None = option(None, "ID", "Of a saved run with several rows, the one to export."),
    force: bool = options.FORCE,
) -> None:
    """Save a trace as a figure for a slide, or as one HTML file with the player."""
    text = formats.export(_chosen_trace(trace, row), out.suffix.removeprefix("."))
    if out.exists() and out.samefile(trace):
        raise InputError(f"{out.name} is the trace itself: name another file to write.")
    check_writable(out)
    write_whole({out: text.encode()}, None if force else _loss)


def _chosen_trace(path: Path, row_id: str | None) -> Trace:
    if not (run := run_in(path)):
        trace = read_trace(path)
        if row_id is not None:
            raise InputError(f"--row is for a saved run, and {path.name} is one trace.")
        return trace
    rows = [row for row in run.rows if row_id in (None, str(row.id))]
    rows = [row for row in rows if not row.what_if] or rows
    if len(rows) != 1:
        which = "rows: choose one with --row ID" if row_id is None else f"rows with the id {row_id}"
        raise InputError(f"{path.name} has {len(rows):,} {which}.")
    if not rows[0].trace:
        raise InputError(f"Row {rows[0].id} was saved without its trace.")
    return rows[0].trace


def _loss(path: Path) -> str | None:
    with suppress(InputError):
        if marks := _MARKS.get(path.suffix.lower()):
            if (text := read_text(path)).startswith(marks[0]) and marks[1] in text:
                return None
        elif read_trace(path):
            return None
    return "it is not an exported trace"
