"""The seq2seq models that have a name, and where each comes from. No torch here."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from core.paths import CHECKPOINTS
from core.text.language import Language

KOBART = "gogamza/kobart-summarization"


class Named(NamedTuple):
    language: Language | Literal["any"]
    description: str
    default_source: str


def own_models() -> dict[str, Named]:
    """The user's: those in `checkpoints/`, and the folders and hub ids in EDITKSUM_SEQ2SEQ."""
    files = (CHECKPOINTS.glob(f"*/{kind}_config.json") for kind in ("adapter", "generation"))
    sources = sorted(str(file.parent) for found in files for file in found)
    sources += filter(None, map(str.strip, os.environ.get("EDITKSUM_SEQ2SEQ", "").split(",")))
    return {Path(each).name: Named("any", "A seq2seq model of your own", each) for each in sources}


NAMED = {
    "kobart-base": Named("ko", "KoBART, as published for news", KOBART),
    "kobart-paper": Named("ko", "KoBART, tuned on papers", str(CHECKPOINTS / "kobart-paper")),
    "kobart-law": Named("ko", "KoBART, tuned on court rulings", str(CHECKPOINTS / "kobart-law")),
    "bart": Named("en", "BART for news (a 1.6 GB download)", "facebook/bart-large-cnn"),
}
NAMED |= {name: own for name, own in own_models().items() if name not in NAMED}


def setting_of(name: str) -> str:
    """The environment variable that points a name at another folder or hub id."""
    return f"EDITKSUM_{name.upper().replace('-', '_')}"


def source_of(name: str) -> str:
    """The folder or hub id behind a name. Any other string stands for itself."""
    if name not in NAMED:
        return name
    return os.environ.get(setting_of(name)) or NAMED[name].default_source
