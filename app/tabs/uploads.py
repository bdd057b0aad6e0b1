"""Uploads, and the server's side of shared/runner.js, by which Compare and Inspect run a corpus.

The browser holds the rows and their results, and asks for one row at a time. So a cut
connection or a restart of the server loses nothing that is finished.
"""

import base64
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import BaseModel

from app.tabs.widgets import Json
from core.errors import InputError
from core.io.cells import Columns, own_columns
from core.io.columns import Chosen, ColumnError, check_chosen, find_columns
from core.io.corpus import load_corpus
from core.io.files import MAX_FILE_BYTES
from core.io.rows import BadRow, Row, make_row

PICKERS = {
    "text": "Article",
    "summary": "Reference",
    "references": "List of references",
    "candidate": "Candidate",
    "drafts": "Candidate’s drafts",
    "keywords": "Starting words",
    "id": "Row id",
}
NONE = "(none)"


class Upload(BaseModel):
    name: str
    data: str  # base64
    chosen: dict[str, str] = {}  # a corpus's columns
    model: str | None = None  # for an article

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """It is deleted when the block ends."""
        with tempfile.TemporaryDirectory() as folder:
            try:
                path = Path(folder) / Path(self.name).name
                path.write_bytes(base64.b64decode(self.data))
            except (OSError, ValueError):
                raise InputError("The file didn't arrive whole, or has no usable name.") from None
            yield path


class SentRow(BaseModel, extra="allow"):
    columns: Columns = {}
    place: int = 1


@dataclass
class Uploaded:
    """It has no rows until the articles' column is known."""

    names: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    rows: list[Row | BadRow] = field(default_factory=list)


def about_uploads(drafts: bool) -> Json:
    """What the scripts need to know. `drafts` says whether the tab starts from a row's keywords."""
    labels = {
        name: label
        for name, label in PICKERS.items()
        if drafts or name not in ("drafts", "keywords")
    }
    return {"labels": labels, "none": NONE, "limit": MAX_FILE_BYTES}


def read_upload(asked: Json, max_rows: int) -> Uploaded:
    upload = Upload.model_validate(asked)
    with upload.as_file() as path:
        try:
            corpus = load_corpus(path, check_chosen(upload.chosen), max_rows)
        except ColumnError as error:
            if not error.names:
                raise
            return _undecided(path, error.names, upload.chosen, error.field)
    if corpus.names and "text" not in corpus.columns:
        return _undecided(path, corpus.names, upload.chosen, "text")
    return Uploaded(corpus.names, corpus.columns, corpus.notes(_advice), corpus.rows)


def sent_row(asked: Json) -> Row:
    """The `row` that a script has sent back, checked as a file's would be."""
    sent = SentRow.model_validate(asked.get("row"))
    chosen = {"references": "more_references", "keywords": "keywords"}
    row = make_row(sent.model_extra or {}, sent.place, chosen)
    if isinstance(row, BadRow):
        raise InputError(row.error)
    return replace(row, columns=own_columns(sent.columns))


def _undecided(path: Path, names: list[str], chosen: Chosen, missing: str) -> Uploaded:
    note = f"Choose the column of {path.name} for “{PICKERS[missing]}”."
    found = {field: name for field, name in find_columns(names, chosen).items() if field != missing}
    return Uploaded(list(dict.fromkeys(names)), found, [note])


def _advice(field: str, name: str) -> str:
    return f"set “{PICKERS[field]}” to {repr(name) if name else NONE}"
