"""The checks that a saved trace and a saved run share."""

from collections.abc import Callable, Iterable
from typing import Any, Final, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from core.errors import InputError, first_problem

RUN_KIND: Final = "editksum-run"
LARGEST = 10**9  # of a count or a score, so that sums stay finite and the page reads it exactly

Saved = TypeVar("Saved", bound=BaseModel)


def is_run(record: Any) -> bool:
    return isinstance(record, dict) and record.get("kind") == RUN_KIND


def load_saved(
    record: dict[str, Any], name: str, model: type[Saved], check: Callable[[Saved], None]
) -> Saved:
    """The record as a `model`. `check` raises `ValueError` for faults that types can't tell."""
    noun, known = model.__name__.lower(), model.model_fields["format"].default
    if type(version := record.get("format")) is int and version > known:
        raise InputError(
            f"{name} is a {noun} of format {version}, and this version reads format {known}. "
            "Upgrade EditKSum."
        )
    try:
        saved = model.model_validate(record)
        check(saved)
        saved.model_dump_json()  # some of what passes validation can't be written
        return saved
    except ValidationError as error:
        problem = first_problem(error)
    except PydanticSerializationError:
        problem = "it holds half of a character (a lone surrogate), or is nested too deeply"
    except ValueError as error:
        problem = str(error)
    raise InputError(f"{name} is a broken {noun}: {problem}.")


def check_numbers(
    what: str, numbers: Iterable[float | None], low: int = -LARGEST, high: int = LARGEST
) -> None:
    """Raise `ValueError` for NaN or a number out of range. None is allowed."""
    if not all(number is None or low <= number <= high for number in numbers):
        raise ValueError(f"{what} is not a number from {low:,} to {high:,}")
