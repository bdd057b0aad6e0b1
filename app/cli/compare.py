"""`editksum compare`."""

from pathlib import Path

from app.cli import options
from app.cli.inputs import read_input
from app.cli.options import flag, option
from app.cli.output import Record, is_lone, print_rows, say, say_table, warn
from core.evaluation.compared import Compared, row_comparer
from core.evaluation.comparison import check_models, split_names
from core.io.rows import Row
from core.metrics.bootstrap import Estimate
from core.metrics.settings import LABELS, MetricSettings

SHOWN_NOTES = 5
_MODELS = (
    "Names, folders or hub ids; `reference` and `candidate` are the row's own summaries. "
    "By default, the language's models and those two where given."
)


def compare(
    source: Path = options.INPUT,
    models: str | None = option(None, "A,B,C", _MODELS),
    words: int | None = option(None, "N", "The one length that every model aims at."),
    own_lengths: bool = flag("--own-lengths", "Let each model write at the length it learnt."),
    phrases: int = options.PHRASES,
    ngrams: str | None = options.NGRAMS,
    diversity: float = options.DIVERSITY,
    embedder: str | None = options.EMBEDDER,
    column: list[str] | None = options.COLUMN,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
) -> None:
    """Summarise with several models and score each. A corpus ends in tables of means."""
    names = [] if models is None else split_names(models)
    lines_of = row_comparer(names, words, own_lengths, MetricSettings.among(locals()))
    corpus, compared = read_input(source, column), Compared()
    if "text" in corpus.columns:
        check_models(names)

    def work(row: Row) -> list[Record]:
        if as_json or is_lone(corpus):
            return [line.record() for line in lines_of(row)]
        compared.rows += lines_of(row)
        return []

    try:
        print_rows(corpus.rows, work, _show, as_json, is_lone(corpus))
    finally:  # also after bad rows, and after Ctrl-C
        if done := len({line.place for line in compared.rows if line.scored}):
            say(f"{source.name}: {done:,} of {len(corpus.rows):,} articles\n")
            _show_tables(compared)
        for model, reason in compared.unavailable.items():
            say(f"{model}: unavailable. {reason}")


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


def _show_tables(compared: Compared) -> None:
    for table in compared.tables():
        say(table.title)
        columns = [
            [f"{model} (n={size})", *(_cell(cell, size) for cell in table.rows[model])]
            for model, size in table.sizes.items()
            if model in table.rows
        ]
        say_table(list(zip(["", *table.columns], *columns, strict=True)))
        say()
    say("Means, with 95% bootstrap intervals. Undefined scores are left out.")
    say("\n".join(sorted({line.scored.signature for line in compared.rows if line.scored})))
    for note in compared.notes[:SHOWN_NOTES]:
        warn(": ".join(note))


def _cell(mean: Estimate | None, summaries: int) -> str:
    if mean is None:
        return "undefined"
    return f"{mean} n={mean.size}" if mean.size < summaries else str(mean)
