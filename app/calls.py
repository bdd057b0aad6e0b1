"""What the public Python calls do with their arguments, and with a corpus's rows."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping

from app.corpus import Result, run_rows
from core.errors import InputError
from core.io.corpus import Corpus
from core.io.rows import BadRow, Row, is_whole


def check_string(value: object, role: str) -> str:
    if not isinstance(value, str):
        kind = "NaN" if isinstance(value, float) and value != value else type(value).__name__
        raise InputError(f"The {role} must be a string, and not {kind}.")
    if not is_whole(value):
        raise InputError(f"The {role} holds half of a character (a lone surrogate).")
    return value


def strings(value: object, role: str) -> list[str]:
    """One string, or several."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return [check_string(value, role)]
    return [check_string(each, role) for each in value]


def model_name(model: object) -> str:
    return check_string(os.fspath(model) if isinstance(model, os.PathLike) else model, "model")


def results_of(
    corpus: Corpus, work: Callable[[Row], Result]
) -> tuple[list[Result], list[BadRow], list[str]]:
    """The results of the good rows, the bad rows, and a note on those if there are any."""
    found = list(run_rows(corpus.rows, work, quiet=False))
    bad = [each for each in found if isinstance(each, BadRow)]
    notes = [
        f"{len(bad):,} of {len(found):,} rows gave no summary: see `problems`, or the column "
        f"`error`. The first is row {first.id}: {first.error}"
        for first in bad[:1]
    ]
    return [each for each in found if not isinstance(each, BadRow)], bad, notes


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)  # at the user's call
