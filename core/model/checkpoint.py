"""A checkpoint: a config that names a design, and its trained parameters in half precision.

The parameters' names are part of the format, so an attribute that holds one can't be renamed.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from core.model.anchored.headline import HeadlineEditor
from core.model.anchored.model import AnchoredModel
from core.model.base import EditKSum
from core.model.config import WEIGHTS_FILE, ModelConfig, config_files, read_config
from core.model.paper.model import PaperModel
from core.model.rewriter.model import RewriterModel
from core.model.selection.chains import Chain, HeadlineChain
from core.model.selection.keywords import ContentWords
from core.model.selection.sentences import SentencePlan
from core.model.tensors import half_weights, load_weights

DESIGNS: dict[str, Callable[[Any], EditKSum]] = {
    "paper": PaperModel,
    "rewriter": RewriterModel,
    "words": partial(AnchoredModel, selector=ContentWords),
    "plans": partial(AnchoredModel, selector=SentencePlan),
    "chains": partial(AnchoredModel, selector=Chain),
    "headline": partial(AnchoredModel, selector=HeadlineChain, editor=HeadlineEditor),
}


def build_model(config: ModelConfig) -> EditKSum:
    return DESIGNS[config.design](config)


def checkpoint_files(model: EditKSum) -> dict[str, bytes]:
    """The content of each file, by its name."""
    return {WEIGHTS_FILE: half_weights(model), **config_files(model.config)}


def load_checkpoint(folder: Path) -> EditKSum:
    return load_weights(build_model(read_config(folder)), folder / WEIGHTS_FILE)
