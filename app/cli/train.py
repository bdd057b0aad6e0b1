"""`editksum train`, for an editor, and `editksum finetune`, for a seq2seq model."""

import shlex
from pathlib import Path

from app.cli import options
from app.cli.inputs import advice, chosen_columns
from app.cli.options import argument, flag, option
from app.cli.output import finish, print_problem, say, say_json, warn
from core.errors import InputError
from core.io.checkpoint_folder import CheckpointFolder
from core.summarizers.seq2seq.files import find_model
from core.training.holdout import draw, hold_out, without
from core.training.recipe import read_recipe
from core.training.seq2seq.data import read_examples
from core.training.seq2seq.hub import data_credit

SHOWN_BAD_ROWS = 5
ADAPTER_RATE, ALL_WEIGHTS_RATE = 5e-4, 3e-5
_RATE = f"The peak rate: {ADAPTER_RATE:g}, or {ALL_WEIGHTS_RATE:g} for all weights."
_DATA = "A corpus with summaries, AI Hub's .json or .zip, a folder of those, or a hub data set."


def train(
    recipe: Path = argument(..., "RECIPE", "A recipe file."),
    out: Path | None = option(None, "DIR", "The checkpoint's folder.", file_okay=False),
    force: bool = options.FORCE,
    device: str | None = options.DEVICE,
) -> None:
    """Train an EditKSum model from a recipe, or resume its training."""
    read_recipe(recipe)  # this and the folder are checked before the wait for torch
    CheckpointFolder(recipe, out, force)
    from core.training import trainer

    say(f"Trained. Use it with --model {shlex.quote(str(trainer.train(recipe, out, force)))}")


def finetune(
    base: str = option(..., "M", "A seq2seq model: a name, a folder or a hub id."),
    data: str = option(..., "INPUT", _DATA),
    out: Path = option(..., "DIR", "The new model's folder.", file_okay=False),
    validation: str | None = option(None, "INPUT", "To validate on; else a tenth of --data."),
    validation_articles: int = option(100, "N", "The most to validate on; 0 for none.", min=0),
    all_weights: bool = flag("--all-weights", "Train the whole model, not a LoRA adapter."),
    column: list[str] | None = options.COLUMN,
    columns: tuple[str, str] | None = option(None, "TEXT SUMMARY", "As --column, for those two."),
    epochs: int = option(10, "N", "Passes over the data.", min=1),
    max_steps: int | None = option(None, "N", "Stop sooner, after this many batches.", min=1),
    batch_size: int = option(8, "N", "Examples a step.", min=1),
    learning_rate: float | None = option(None, "R", _RATE),
    seed: int = option(0, "N", "Seeds the whole run.", min=0, max=2**32 - 1),
    force: bool = options.FORCE,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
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

    held = draw(given, validation_articles) if given else hold_out(rows, validation_articles)
    if not (kept := without(rows, given or held)):
        raise InputError("Every article of --data is in --validation, so none is left to train on.")
    if given and (shared := len(rows) - len(kept)):
        warn(f"Left out {shared:,} rows of --data, as --validation has their articles.")
    from core.training.seq2seq import finetune as training

    plan = training.Plan(epochs, batch_size, learning_rate, max_steps, seed, all_weights, force)
    steps, device, best = training.finetune(base, kept, held, out, plan, warn, data_credit(data))
    if as_json:
        counts = {"examples": len(kept), "validation_examples": len(held), "steps": steps}
        say_json({"out": str(out), **counts, "device": device, "best": best and best._asdict()})
    else:
        chose = f"Kept step {best.step:,}: {best}." if best else "Nothing was held out."
        say(f"Trained for {steps:,} steps on {device}. {chose}")
        say(f"Use it with --model {shlex.quote(str(out))}")
    finish(bad)
