"""The Korean example that the Compare tab opens on, and its recorded comparison."""

import tomllib
from contextlib import suppress
from functools import cache

from pydantic import TypeAdapter

from app.server import models, queues
from app.tabs.compare.board import Card, make_card
from app.tabs.widgets import Json
from core.errors import ModelUnavailable
from core.evaluation.comparison import DEFAULT_MODELS, Comparison
from core.paths import ASSETS

RECORDING = ASSETS / "compare" / "example.json"
CARDS = TypeAdapter(list[Card])


def example() -> Json:
    """Its `paragraphs` in Korean and English, its `reference`, and the English of its `nouns`."""
    found = tomllib.loads(RECORDING.with_suffix(".toml").read_text(encoding="utf-8"))
    return found | {"article": "\n\n".join(korean for korean, _ in found["paragraphs"])}


def recorded() -> list[Card]:
    return CARDS.validate_json(RECORDING.read_bytes())


def run() -> list[Card]:
    """The example's cards, from the shipped models only, so that every machine gives the same."""
    comparison = Comparison(example()["article"], example()["reference"])
    shipped = [name for name in DEFAULT_MODELS["ko"] if name in models.editors()]
    return [queues.SCORES.run(make_card, comparison, name) for name in comparison.names(shipped)]


@cache
def warm_up() -> None:
    """Load what the example needs while the tab's first visitor reads its recording."""
    with suppress(ModelUnavailable):  # a visitor's own run tries again, and tells them
        run()
