"""`editksum compare`."""

from functools import partial
from typing import Annotated

import typer

from app.cli.inputs import read_rows
from app.cli.options import Column, Device, Diversity, Embedder, Input, Json, Ngrams, Phrases
from app.cli.output import Record, for_each_row, say, say_table, warn
from core.evaluation.comparison import Comparison, check_length_choice, check_models, split_names
from core.evaluation.tables import Tally, summaries_by
from core.io.corpus import is_corpus
from core.io.rows import Row
from core.metrics.settings import DEFAULTS, LABELS, MetricSettings

SHOWN_NOTES = 5


def compare(
    source: Input,
    models: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,C",
            help="Names, folders or hub ids; `reference` and `candidate` are the row's own"
            " summaries. By default, the language's models and those two where given.",
        ),
    ] = None,
    words: Annotated[
        int | None, typer.Option(metavar="N", help="The one length that every model aims at.")
    ] = None,
    own_lengths: Annotated[
        bool, typer.Option("--own-lengths", help="Let each model write at the length it learnt.")
    ] = False,
    phrases: Phrases = DEFAULTS.phrases,
    ngrams: Ngrams = None,
    diversity: Diversity = DEFAULTS.diversity,
    embedder: Embedder = None,
    column: Column = None,
    as_json: Json = False,
    device: Device = None,
) -> None:
    """Summarise with several models and score each. A corpus ends in tables of means."""
    settings = MetricSettings.checked(
        ngrams, phrases=phrases, diversity=diversity, embedder=embedder
    )
    names = None if models is None else split_names(models)
    check_length_choice(words, own_lengths)
    tally, prepare = Tally(), partial(check_models, names or ())
    with_tables = is_corpus(source) and not as_json

    def work(row: Row) -> list[Record]:
        comparison = Comparison(
            row.text,
            row.references,
            row.candidate,
            words=words,
            own_lengths=own_lengths,
            settings=settings,
        )
        records: list[Record] = [comparison.entry(n).record() for n in names or comparison.names()]
        if not with_tables:
            return records
        for record in records:
            tally.add(row.place, row.id, record)
        return []

    rows = read_rows(source, column)
    try:
        for_each_row(source, rows, work, _show, as_json, prepare)
    finally:  # also after bad rows, and after Ctrl-C
        if done := len({result.number for result in tally.results}):
            say(f"{source.name}: {done:,} of {len(rows):,} articles\n")
        _show_tables(tally)


def _show(record: Record) -> None:
    if "unavailable" in record:
        say(f"{record['model']}: unavailable. {record['unavailable']}\n")
        return
    scores = (
        f"{LABELS[metric]} {'undefined' if value is None else f'{value:.1f}'}"
        for metric, value in record["scores"].items()
    )
    say(f"{record['model']}: {record['words']} words, {', '.join(scores)}\n{record['summary']}\n")
    for note in record["notes"]:
        warn(f"{record['model']}: {note}")


def _show_tables(tally: Tally) -> None:
    for table in tally.tables():
        say(table.title)
        cells = [
            [
                "undefined"
                if cell is None
                else f"{cell}" + (f" n={cell.size}" if cell.size < table.sizes[model] else "")
                for cell in row
            ]
            for model, row in table.rows.items()
        ]
        heads = [f"{model} (n={table.sizes[model]})" for model in table.rows]
        say_table([["", *heads], *zip(table.columns, *cells, strict=True)])
        say()
    if tally.results:
        say("Means, with 95% bootstrap intervals. Undefined scores are left out.")
    for signature in sorted({result.signature for result in tally.results}):
        say(signature)
    for note, models in tally.notes()[:SHOWN_NOTES]:
        warn(f"{summaries_by(models)}: {note}")
    for model, reason in tally.unavailable.items():
        say(f"{model}: unavailable. {reason}")
