"""A checkpoint: a config that names a design, and its trained parameters in half precision.

The parameters' names are part of the format, so an attribute that holds one can't be renamed.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.model.anchored.model import AnchoredModel
from core.model.base import EditKSum
from core.model.config import WEIGHTS_FILE, ModelConfig, config_files, read_config
from core.model.paper.model import PaperModel
from core.model.rewriter.model import RewriterModel
from core.model.tensors import half_weights, load_weights

DESIGNS: dict[str, Callable[[Any], EditKSum]] = {
    "paper": PaperModel,
    "rewriter": RewriterModel,
    "anchored": AnchoredModel,
}


def build_model(config: ModelConfig) -> EditKSum:
    return DESIGNS[config.heads](config)


def checkpoint_files(model: EditKSum) -> dict[str, bytes]:
    """The content of each file, by its name."""
    return {WEIGHTS_FILE: half_weights(model), **config_files(model.config)}


def load_checkpoint(folder: Path) -> EditKSum:
    return load_weights(build_model(read_config(folder)), folder / WEIGHTS_FILE)
