"""Holding rows out for validation, for someone who has only one corpus."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

from core.io.rows import Row
from core.training.corpora import Pair

ONE_IN = 10  # articles

R = TypeVar("R", Row, Pair)


def hold_out(rows: Sequence[R], most: int) -> list[R]:
    """All the rows of a tenth of the articles, or of `most` articles if that is fewer."""
    return draw(rows, min(most, len({row.text for row in rows}) // ONE_IN))


def draw(rows: Sequence[R], count: int) -> list[R]:
    """The rows of `count` articles: the same ones every time, in whatever order they come."""
    texts = sorted({row.text for row in rows}, key=lambda t: hashlib.sha256(t.encode()).digest())
    drawn = set(texts[:count])
    return [row for row in rows if row.text in drawn]


def without(rows: Iterable[R], others: Iterable[R]) -> list[R]:
    """The rows whose article is none of the others'."""
    texts = {row.text for row in others}
    return [row for row in rows if row.text not in texts]
