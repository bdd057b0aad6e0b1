"""Uploads, and the server's side of shared/runner.js, by which Compare and Inspect run a corpus.

The browser holds the rows and their results, and asks for one row at a time. So a cut
connection or a restart of the server loses nothing that is finished.
"""

import base64
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from app.tabs.widgets import Json
from core.errors import InputError
from core.io.cells import Columns, own_columns
from core.io.columns import ColumnError, check_chosen, find_columns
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


def about_uploads(drafts: bool) -> Json:
    """What the scripts need to know. `drafts` says whether the tab starts from a row's keywords."""
    left_out = () if drafts else ("drafts", "keywords")
    labels = {name: label for name, label in PICKERS.items() if name not in left_out}
    return {"labels": labels, "none": NONE, "limit": MAX_FILE_BYTES}


def read_upload(asked: Json, max_rows: int) -> Json:
    """A corpus's columns, notes and rows. It has no rows while a column is yet to be chosen."""
    upload = Upload.model_validate(asked)
    with upload.as_file() as path:
        try:
            corpus = load_corpus(path, check_chosen(upload.chosen), max_rows)
            names, missing = corpus.names, "text"
            if not names or "text" in corpus.columns:
                notes, rows = corpus.notes(_advice), corpus.rows
                return {"names": names, "columns": corpus.columns, "notes": notes, "rows": rows}
        except ColumnError as error:
            if not error.names:
                raise
            names, missing = error.names, error.field
    found = find_columns(names, upload.chosen)
    found.pop(missing, None)
    notes = [f"Choose the column of {path.name} for “{PICKERS[missing]}”."]
    return {"names": list(dict.fromkeys(names)), "columns": found, "notes": notes, "rows": []}


def sent_row(asked: Json) -> Row:
    """The `row` that a script has sent back, checked as a file's would be."""
    sent = SentRow.model_validate(asked.get("row"))
    chosen = {"references": "more_references", "keywords": "keywords"}
    row = make_row(sent.model_extra or {}, sent.place, chosen)
    if isinstance(row, BadRow):
        raise InputError(row.error)
    return replace(row, columns=own_columns(sent.columns))


def _advice(field: str, name: str) -> str:
    return f"set “{PICKERS[field]}” to {repr(name) if name else NONE}"
