"""The user's own columns: whatever a row holds beside its fields, in a form that can be saved."""

import math
from collections.abc import Mapping
from typing import Any

MAX_DEPTH = 20  # of lists and objects within a cell
EXACT = 2**53  # a browser would round a larger whole number, such as a post's id

Columns = dict[str, Any]  # by name; each value is one that JSON has


def own_columns(record: Mapping[str, object]) -> Columns:
    """The cells that have a column name, as JSON values: a date becomes text, and NaN None."""
    return {_whole(name): _cell(value) for name, value in record.items() if name.strip()}


def native(value: object) -> object:
    """Python's own number or list, for one of NumPy's."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def _cell(value: object, depth: int = 0) -> object:
    if is_missing(value := native(value)):
        return None
    if isinstance(value, float) or (isinstance(value, int) and abs(value) <= EXACT):
        return value
    if isinstance(value, Mapping | list | tuple) and depth == MAX_DEPTH:
        return "(nested too deeply)"
    if isinstance(value, Mapping):
        return {_whole(key): _cell(part, depth + 1) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_cell(part, depth + 1) for part in value]
    return _whole(value)


def _whole(value: object) -> str:
    """The value as text, with any lone surrogate written as an escape."""
    return str(value).encode(errors="backslashreplace").decode()
