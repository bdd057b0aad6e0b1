"""`editksum bench`."""

from pathlib import Path
from typing import Annotated, cast

import typer

from app.cli.inputs import read_rows, refuse_columns
from app.cli.options import Column, Device, Json
from app.cli.output import say, say_json, say_table
from app.corpus import run_row
from core.errors import InputError
from core.evaluation.comparison import split_names
from core.evaluation.systems import spread
from core.io.rows import BadRow, Row
from core.paths import ASSETS
from core.summarizers.base import check_text
from core.text.language import detect_language

_LABELS = {
    "median_ms": "Median, ms",
    "p95_ms": "95th percentile, ms",
    "ratio": "Median over the editor's",
    "encoder_share": "% of the time in the encoder",
    "passes": "Decoder passes",
    "rounds": "Rounds",
    "words": "Words",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "peak_mb": "Peak memory, MB",
    "per_second": "Articles a second, in a batch",
    "growth": "Ten articles as one, over one",
}


def bench(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="[INPUT]", help="Articles. By default, the page's English examples."
        ),
    ] = None,
    model: Annotated[str, typer.Option(metavar="M", help="The editor to time.")] = "en-rewrite",
    peers: Annotated[
        str,
        typer.Option(
            metavar="A,B",
            help="Names, folders or hub ids. With :int8 after it, one runs under CTranslate2.",
        ),
    ] = "google-t5/t5-small,bart",
    rows: Annotated[int, typer.Option(metavar="N", min=1, help="Take N evenly spaced rows.")] = 20,
    column: Column = None,
    as_json: Json = False,
    device: Device = None,
) -> None:
    """Time an editor beside greedy left-to-right models, on the same first 512 tokens."""

    others = [name for name in split_names(peers) if name != model]
    if not source:
        refuse_columns(column)
    corpus = read_rows(source, column) if source else _examples()
    chosen = [_usable(row) for row in spread(corpus, rows)]
    from core.evaluation.bench import bench as run

    records = run(model, others, chosen)
    if as_json:
        for record in records:
            say_json({"corpus": source.name if source else "examples", **record})
        return
    lines = [[label, *(str(r.get(key, "")) for r in records)] for key, label in _LABELS.items()]
    say_table([["", *(r["model"] for r in records)], *(line for line in lines if any(line[1:]))])
    say(f"\n{len(chosen)} articles, one at a time. Seq2seq peers write as many words as {model}.")


def _examples() -> list[Row | BadRow]:
    rows = (row for path in sorted(ASSETS.glob("summarize/*.txt")) for row in read_rows(path, None))
    return [row for row in rows if isinstance(row, Row) and detect_language(row.text) == "en"]


def _usable(row: Row | BadRow) -> Row:
    """The row, checked. A bad one ends the command, as timings of other rows would mislead."""
    if isinstance(problem := run_row(lambda each: check_text(each.text), row), BadRow):
        raise InputError(f"Row {row.id}: {problem.error}")
    return cast(Row, row)
