"""The models that the page and its API routes may use, and their loading."""

import logging
import os
import threading
import time
from collections.abc import Iterable

from app.server import visitors
from core.errors import InputError, ModelUnavailable
from core.model.config import ModelConfig, RewriterConfig
from core.summarizers import catalogue
from core.summarizers.base import Summarizer, check_text
from core.summarizers.lead import Lead
from core.summarizers.seq2seq.names import NAMED

SETTING = "EDITKSUM_MODELS"


def listed() -> list[str]:
    """The only models that a visitor may name: the operator's choice, or the whole catalogue."""
    known = [*catalogue.editors(), Lead.name, *NAMED]
    chosen = os.environ.get(SETTING, "").replace(",", " ").split()
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"{SETTING} names {unknown[0]}, but the models are {', '.join(known)}.")
    return [name for name in known if name in chosen or not chosen]


def editors() -> dict[str, ModelConfig]:
    names = listed()
    return {name: config for name, config in catalogue.editors().items() if name in names}


def check_listed(names: Iterable[str]) -> None:
    known = listed()
    for name in names:
        if name not in known:
            raise InputError(f"This server has no model {name!r}. It has {', '.join(known)}.")


def choose(text: str, name: str | None = None) -> str:
    """The listed editor for `text`. A text that it would refuse is refused before any loading."""
    check_text(text)
    name = name or catalogue.default_model(text)
    offered = editors()
    if not isinstance(name, str) or name not in offered:
        raise InputError(f"This server has no model {name}. It has {', '.join(offered)}.")
    check_text(text, offered[name].min_words)
    return name


def load(name: str) -> Summarizer:
    """A listed model. The call waits if the model is still loading."""
    check_listed([name])
    with visitors.waiting_for(lambda: f"Waiting for {name} to load…"):
        return catalogue.load(name)


def load_in_background(*names: str, after: float = 0) -> None:
    """In `after` seconds, starts loading those editors that are listed, with their critics."""

    def attempt() -> None:
        time.sleep(after)
        offered = editors()
        for name in filter(offered.get, names):
            try:
                load(name)
                if isinstance(config := offered[name], RewriterConfig):
                    from core.model.critic import load_critic

                    load_critic(config.critic)
            except ModelUnavailable as error:  # a visitor's first run tries again, and tells them
                logging.getLogger(__name__).warning("%s", error)

    threading.Thread(target=attempt, daemon=True).start()
