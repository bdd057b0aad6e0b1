"""`editksum train`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import Device, Force
from app.cli.output import say
from core.io.checkpoint_folder import CheckpointFolder
from core.training.recipe import read_recipe


def train(
    recipe: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A recipe file.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="The checkpoint's folder.")
    ] = None,
    force: Force = False,
    device: Device = None,
) -> None:
    """Train an EditKSum model from a recipe, or resume its training."""
    read_recipe(recipe)  # a fault in either shouldn't wait for torch
    CheckpointFolder(recipe, out, force)
    from core.training import trainer

    say(f"Trained. Use it with --model {shlex.quote(str(trainer.train(recipe, out, force)))}")
