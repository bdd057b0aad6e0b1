"""`editksum summarize`."""

from typing import Annotated

import typer

from app.cli.inputs import read_input
from app.cli.options import Check, Column, Device, Input, Json, Model, Words
from app.cli.output import Record, for_each_row, say, warn
from core.editing.loop import MAX_ROUNDS
from core.io.rows import Row
from core.summarizers import catalogue
from core.summarizers.base import Settings, Start, check_text


def summarize(
    source: Input,
    model: Model = None,
    words: Words = None,
    top_n: Annotated[
        int | None, typer.Option(metavar="N", help="Start from this many keywords.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="T", help="Start from the keywords that score at least T (0 to 1)."),
    ] = None,
    start: Annotated[Start, typer.Option(help="The starting draft.")] = "keywords",
    keywords: Annotated[
        str | None,
        typer.Option(metavar='"A B C"', help="A starting draft of your own, in the order typed."),
    ] = None,
    pin: Annotated[
        str | None, typer.Option(metavar='"A B"', help="Words that the summary must have.")
    ] = None,
    ban: Annotated[
        str | None, typer.Option(metavar='"A B"', help="Words that the summary may not have.")
    ] = None,
    max_rounds: Annotated[
        int, typer.Option(metavar="N", help="Stop after this many rounds.")
    ] = MAX_ROUNDS,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seeds the shuffled and random starts.")
    ] = 0,
    check: Check = True,
    column: Column = None,
    as_json: Json = False,
    device: Device = None,
) -> None:
    """Summarise an article or a corpus. With --json, print each whole trace."""
    settings = Settings.checked(
        words=words,
        top_n=top_n,
        threshold=threshold,
        start=start,
        keywords=keywords,
        pin=pin,
        ban=ban,
        max_rounds=max_rounds,
        seed=seed,
        check=check,
    )
    corpus = read_input(source, column)

    def prepare() -> None:
        if model is not None:
            catalogue.load(model)

    def work(row: Row) -> list[Record]:
        own = Settings.checked(**settings.model_dump() | {"keywords": row.keywords or keywords})
        check_text(row.text)
        name = catalogue.default_model(row.text) if model is None else model
        return [catalogue.load(name).summarize(row.text, own).model_dump()]

    for_each_row(source, corpus.rows, work, _show, as_json, prepare)


def _show(trace: Record) -> None:
    say(trace["summary"])
    for note in trace["notes"]:
        warn(note)
