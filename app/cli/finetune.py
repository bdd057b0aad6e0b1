"""`editksum finetune`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from app.cli.inputs import advice, chosen_columns
from app.cli.options import Column, Device, Force, Json
from app.cli.output import BAD_ROWS, print_problem, say, say_json, warn
from core.errors import InputError
from core.io.rows import Row
from core.summarizers.seq2seq.files import find_model
from core.training.holdout import draw, hold_out, without
from core.training.seq2seq.data import read_examples
from core.training.seq2seq.hub import data_credit

SHOWN_BAD_ROWS = 5
ADAPTER_RATE, ALL_WEIGHTS_RATE = 5e-4, 3e-5


def finetune(
    base: Annotated[
        str, typer.Option(metavar="M", help="A seq2seq model: a name, a folder or a hub id.")
    ],
    data: Annotated[
        str,
        typer.Option(
            metavar="INPUT",
            help="A corpus with summaries, AI Hub's .json or .zip, a folder of those, "
            "or a hub data set as owner/name or owner/name:config.",
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="The new model's folder.")
    ],
    validation: Annotated[
        str | None,
        typer.Option(metavar="INPUT", help="To validate on. By default, a tenth of --data."),
    ] = None,
    validation_articles: Annotated[
        int, typer.Option(metavar="N", min=0, help="The most to validate on; 0 for none.")
    ] = 100,
    all_weights: Annotated[
        bool, typer.Option("--all-weights", help="Train the whole model, not a LoRA adapter.")
    ] = False,
    column: Column = None,
    columns: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="TEXT SUMMARY", help="The same as --column for those two fields."),
    ] = None,
    epochs: Annotated[int, typer.Option(metavar="N", min=1, help="Passes over the data.")] = 10,
    max_steps: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop sooner, after this many batches.")
    ] = None,
    batch_size: Annotated[int, typer.Option(metavar="N", min=1, help="Examples a step.")] = 8,
    learning_rate: Annotated[
        float | None,
        typer.Option(
            metavar="R",
            help=f"The peak rate: {ADAPTER_RATE:g}, or {ALL_WEIGHTS_RATE:g} for all weights.",
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**32 - 1, help="Seeds the whole run.")
    ] = 0,
    force: Force = False,
    as_json: Json = False,
    device: Device = None,
) -> None:
    """Fine-tune a seq2seq model, and keep its best step. Run it again to resume."""
    if learning_rate is None:
        learning_rate = ALL_WEIGHTS_RATE if all_weights else ADAPTER_RATE
    if not 0 < learning_rate <= 1:
        raise InputError("--learning-rate must be above 0 and at most 1.")
    both = [f"text={columns[0]}", f"summary={columns[1]}"] if columns else []
    chosen = chosen_columns([*both, *(column or [])])
    if not Path(data).exists():
        find_model(base)  # a missing model shouldn't cost the download of a data set first
    rows, bad = read_examples(data, chosen, advice, warn)
    given, bad_given = read_examples(validation, chosen, advice, warn) if validation else ([], [])
    bad += bad_given
    for row in bad if as_json else bad[:SHOWN_BAD_ROWS]:
        print_problem(row, as_json)
    if bad and not as_json:
        warn(f"Left out {len(bad):,} of {len(rows) + len(given) + len(bad):,} rows.")
    rows, held = _split(rows, given, validation_articles)

    from core.training.seq2seq import finetune as training

    plan = training.Plan(epochs, batch_size, learning_rate, max_steps, seed, all_weights, force)
    steps, device, best = training.finetune(base, rows, held, out, plan, warn, data_credit(data))
    if as_json:
        counts = {"examples": len(rows), "validation_examples": len(held), "steps": steps}
        say_json({"out": str(out), **counts, "device": device, "best": best and best._asdict()})
    else:
        kept = f"Kept step {best.step:,}: {best}." if best else "Nothing was held out."
        say(f"Trained for {steps:,} steps on {device}. {kept}")
        say(f"Use it with --model {shlex.quote(str(out))}")
    if bad:
        raise typer.Exit(BAD_ROWS)


def _split(rows: list[Row], given: list[Row], most: int) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and those to validate on: of `given`, if there are any."""
    held = draw(given, most) if given else hold_out(rows, most)
    if not (kept := without(rows, given or held)):
        raise InputError("Every article of --data is in --validation, so none is left to train on.")
    if given and (shared := len(rows) - len(kept)):
        warn(f"Left out {shared:,} rows of --data, as --validation has their articles.")
    return kept, held
