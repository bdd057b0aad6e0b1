"""A system is a model under one choice of settings."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple, TypeVar

from core.evaluation.comparison import GIVEN
from core.summarizers.base import Settings
from core.summarizers.lead import Lead

FIRST_WORDS = re.compile(r"first-([1-9]\d{0,3})")  # a baseline: so many of the article's words

EXTRACT, KEYWORDS = "extract", "keywords"  # what its search chose, and what it would start from

T = TypeVar("T")


class System(NamedTuple):
    model: str
    settings: Settings
    unedited: str = ""  # EXTRACT or KEYWORDS, for a baseline without the model's editor

    @property
    def chosen(self) -> dict[str, Any]:
        return self.settings.model_dump(exclude_defaults=True)

    @property
    def name(self) -> str:
        chosen = (f"{key}={value}" for key, value in self.chosen.items())
        return " ".join(filter(None, [self.model, *chosen, self.unedited]))


def is_loadable(model: str) -> bool:
    """Whether the name is a model's, and not "reference", "candidate" or "first-N"."""
    return model not in GIVEN and not FIRST_WORDS.fullmatch(model)


def make_systems(
    models: Sequence[str],
    baseline: str,
    words: int | None = None,
    starts: Sequence[str] = (),
    top_ns: Sequence[str] = (),
    thresholds: Sequence[str] = (),
    check: bool = True,
) -> list[System]:
    """The baseline, and then every model from every start with every choice of keywords."""
    selections = [*({"top_n": n} for n in top_ns), *({"threshold": t} for t in thresholds)]
    variants = [
        Settings.checked(words=words, start=start, check=check, **selection)
        for start, selection in product(starts or ["keywords"], selections or [{}])
    ]

    def systems(model: str, varied: Sequence[Settings]) -> list[System]:
        if not is_loadable(model):
            return [System(model, Settings())]
        plain = [Settings.checked(words=words)]
        return [System(model, s) for s in (varied if varied and model != Lead.name else plain)]

    found = systems(baseline, []) + [s for model in models for s in systems(model, variants)]
    return list(dict.fromkeys(found))


def spread(rows: Sequence[T], count: int | None) -> Sequence[T]:
    """`count` of the rows, evenly spaced."""
    if count is None or count >= len(rows):
        return rows
    return [rows[i * len(rows) // count] for i in range(count)]
