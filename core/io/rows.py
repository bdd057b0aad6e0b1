"""A row of a corpus, made from a file's record."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from core.errors import InputError
from core.io.cells import Columns, is_missing, native, own_columns
from core.io.columns import Chosen, Record, find_columns, listed
from core.text.pieces import join_pieces

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""")
_LIST = re.compile(rf"\s*+\[\s*+(?:(?:{_QUOTED.pattern})[,\s]*+)*+\]\s*+")

RowId = str | int | float


@dataclass(frozen=True)
class Row:
    """An article. `summary` is the reference, or the first of several, and `candidate` a summary
    to be judged. `columns` are the user's own, and `place` counts the corpus's rows from 1.
    """

    id: RowId
    text: str
    summary: str | None = None
    candidate: str | None = None
    keywords: str | None = None
    more_references: tuple[str, ...] = ()
    columns: Columns = field(default_factory=dict, compare=False)
    place: int = field(default=1, compare=False)
    drafts: tuple[str, ...] = ()  # of the candidate, first to last

    @property
    def references(self) -> list[str]:
        return [] if self.summary is None else [self.summary, *self.more_references]

    def refused(self, error: str) -> "BadRow":
        return BadRow(self.id, error, self.columns, self.place, self)


@dataclass(frozen=True)
class BadRow:
    """A row that gave an error. If it could be read, `row` holds it for another try."""

    id: RowId
    error: str
    columns: Columns = field(default_factory=dict, compare=False)
    place: int | None = field(default=None, compare=False)
    row: Row | None = field(default=None, compare=False)


class Broken(NamedTuple):
    """A record that can't be read. `record` is the part that could be, which may hold its id."""

    error: str
    record: Record = {}


def make_row(record: Record | Broken, number: int, chosen: Chosen) -> Row | BadRow:
    """Check a record and make its row. One without an id gets `number`, its place in the file."""
    if isinstance(record, Broken):  # its cells may have slipped out of their columns
        return BadRow(make_row(record.record, number, chosen).id, record.error, place=number)
    found = find_columns(record, chosen)
    values = {name: native(record[column]) for name, column in found.items()}
    own = own_columns({name: cell for name, cell in record.items() if name not in found.values()})
    row_id: RowId = number
    try:
        row_id = _id(values.pop("id", None), number)
        several = _references(_unwritten(values.pop("references", None)))
        drafts = _drafts(_unwritten(values.pop("drafts", None)))
        if drafts and is_missing(values.get("candidate")) and chosen.get("candidate") != "":
            values["candidate"] = join_pieces(drafts[-1])
        texts = {name: _text(name, _unwritten(value)) for name, value in values.items()}
        if "text" not in texts:
            wanted = chosen.get("text", "text")
            raise InputError(f'The row has no "{wanted}" field. It has: {listed(record)}.')
        # A missing reference is none at all, but no model may stand in for a lost candidate.
        if lost := [name for name in ("text", "candidate") if isinstance(values.get(name), float)]:
            raise InputError(f'The row\'s "{lost[0]}" is missing (NaN).')
        if not (text := texts["text"]):
            raise InputError("The row's text is empty.")
    except InputError as error:
        return BadRow(row_id, str(error), own, number)
    # An empty reference or draft is none at all, but a system can write an empty summary.
    references = list(dict.fromkeys(filter(None, [texts.get("summary"), *several])))
    summary, keywords = next(iter(references), None), texts.get("keywords") or None
    more = tuple(references[1:])
    return Row(row_id, text, summary, texts.get("candidate"), keywords, more, own, number, drafts)


def is_whole(text: str) -> bool:
    """Whether it has no lone surrogate, which JSON can hold but which can't be printed or saved."""
    return not _SURROGATE.search(text)


def _id(value: object, number: int) -> RowId:
    if is_missing(value) or isinstance(value, str):
        return _text("id", value) or number
    if isinstance(value, int | float):
        return value
    if isinstance(value, dict | list | tuple | bytes):
        raise InputError("The row's id is neither text nor a number.")
    return str(value)  # Parquet's dates, decimals and UUIDs


def _unwritten(value: object) -> object:
    """The list in a cell that JSON or Python wrote as `['…', '…']`, or NumPy without the commas."""
    if isinstance(value, str) and _LIST.fullmatch(value):
        with suppress(ValueError):
            return json.loads(value, strict=False)
        with suppress(ValueError):
            items = (item[1:-1] for item in _QUOTED.findall(value))
            return [i.encode("latin-1", "backslashreplace").decode("unicode_escape") for i in items]
    return value


def _references(value: object) -> list[str | None]:
    """Each item of a list is one reference, which may itself be a list of its sentences."""
    items = value if isinstance(value, list | tuple) else [value]
    return [_text("references", native(item)) for item in items]


def _drafts(value: object) -> tuple[str, ...]:
    if isinstance(value, list | tuple):
        return tuple(_text("drafts", draft) or "" for draft in value)
    if _text("drafts", value):
        raise InputError('The row\'s "drafts" is not a list, such as ["a", "a b"].')
    return ()


def _text(name: str, value: object) -> str | None:
    if is_missing(value):
        return None
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        value = (" " if name == "keywords" else "\n").join(value)
    if not isinstance(value, str):
        raise InputError(f'The row\'s "{name}" is not a string.')
    if not is_whole(value):
        raise InputError(f'The row\'s "{name}" holds half of a character (a lone surrogate).')
    return value.strip()
