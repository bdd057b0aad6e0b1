"""The records of an XLSX workbook, as they would be in its sheet saved as CSV."""

import warnings
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.io.columns import Chosen, ColumnError, Record, find_columns, listed
from core.io.files import check_size
from core.io.headers import HEADER_LINES, Line, by_column, find_header, is_row, widest_line
from core.io.packed import check_unpacked, opened

# They tell of styles and extensions that would be lost in saving.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def workbook_records(
    path: Path, chosen: Chosen, max_bytes: int, warn: Callable[[str], object]
) -> Iterator[Record]:
    """The records of the first visible sheet that has a text column."""
    from openpyxl import load_workbook

    with opened(path, "an XLSX", max_bytes) as stream:
        check_unpacked(stream, path.name, max_bytes)
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        tables, refusals = {}, []
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            lines = _lines(sheet, path.name, max_bytes)
            if not (top := list(islice(lines, HEADER_LINES))):
                continue
            try:
                header = find_header(top, widest_line(top), path.name, chosen)
                tables[sheet.title] = header, chain(top[top.index(header) + 1 :], lines)
            except ColumnError as error:
                refusals.append(error)
        if not tables:
            empty = InputError(f"{path.name} is empty.")
            raise max(refusals, key=lambda error: len(error.names)) if refusals else empty
        first, *others = tables
        if others:
            warn(f"Only the sheet {first!r} of {path.name} is read, and not {listed(others)}.")
        header, below = tables[first]
        needed = find_columns(header.cells, chosen).values()
        yield from (by_column(b.cells, header, needed) for b in below if is_row(b.cells, header))


def _lines(sheet: Any, name: str, max_bytes: int) -> Iterator[Line]:
    """The sheet's lines that aren't blank. A shared text counts toward the limit each time."""
    sheet.reset_dimensions()  # some programs declare too few rows
    size = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else _shown(value) for value in values]
        size += 1 + len(cells) + sum(map(len, cells))
        check_size(size, f"{name}, unpacked,", max_bytes)
        if "".join(cells).strip():
            yield Line(number, cells)


def _shown(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    # Excel writes a carriage return so, and openpyxl leaves it.
    return str(value).replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")
