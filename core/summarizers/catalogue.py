"""Summarisers by name. Importing this loads no model and no torch."""

from functools import partial
from pathlib import Path

from core.hub import locate
from core.loading import LOADING, load_once
from core.model.config import ModelConfig, find_checkpoint, is_checkpoint, read_config
from core.paths import CHECKPOINTS
from core.summarizers.base import MIN_ARTICLE_WORDS, Summarizer, check_text
from core.summarizers.lead import Lead
from core.summarizers.seq2seq.files import find_model
from core.text.language import Language, detect_language

DEFAULTS: dict[Language, str] = {"en": "en-rewrite", "ko": "ko-base"}


def editors() -> dict[str, ModelConfig]:
    """The EditKSum checkpoints in `checkpoints/`."""
    folders = sorted(filter(is_checkpoint, CHECKPOINTS.glob("*")))
    return {folder.name: read_config(folder) for folder in folders}


def default_model(text: str) -> str:
    """The default model for an article. A single sentence needs its model to be named."""
    check_text(text, MIN_ARTICLE_WORDS)
    return DEFAULTS[detect_language(text)]


def load(name: str) -> Summarizer:
    """A name of the catalogue, a checkpoint folder, or a seq2seq model's folder or hub id."""
    if name == Lead.name:
        return Lead()
    if folder := find_checkpoint(name):
        return _load_editor(folder.resolve())
    files = find_model(name)  # so that a missing model is reported before torch is imported
    with LOADING:
        from core.summarizers.seq2seq.summarizer import Seq2Seq

    return Seq2Seq(name, files)


def _fetch_pretrained(folder: Path) -> None:
    for name in read_config(folder).pretrained:
        locate(name)


@partial(load_once, fetch=_fetch_pretrained)
def _load_editor(folder: Path) -> Summarizer:
    from core.summarizers.editor import EditSummarizer

    return EditSummarizer.load(folder.name, folder)
