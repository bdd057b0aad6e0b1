"""A table's header, whatever stands above it, and its rows by column."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.errors import InputError
from core.io.columns import Chosen, ColumnError, column_name, find_columns, surely_has_text

HEADER_LINES = 50


class Line(NamedTuple):
    """A line near the top of a table, as cut by one separator."""

    number: int  # from 1
    cells: list[str]
    separator: str = ""


def find_header(lines: Sequence[Line], widest: Line, source: str, chosen: Chosen) -> Line:
    """Of the lines that name the text's column, the one that names the most fields.

    `widest` is the header by the table's shape, which alone may go by the rarer names.
    """
    headers = [line for line in lines if surely_has_text(line.cells, chosen)]
    headers += [widest] if "text" in find_columns(widest.cells, chosen) else []
    if not headers:
        wanted = f"the column {chosen['text']!r}" if "text" in chosen else "a text column"
        raise ColumnError(f"{source} has no header that names {wanted}.", widest.cells)
    header = max(headers, key=lambda line: len(find_columns(line.cells, chosen)))
    folded = [column_name(cell) for cell in header.cells]
    for column in find_columns(header.cells, chosen).values():
        same = header.cells.count(column) > 1
        if same or (column not in chosen.values() and folded.count(column_name(column)) > 1):
            raise InputError(f'{source} has two columns named "{column_name(column)}". Rename one.')
    return header


def widest_line(lines: Sequence[Line]) -> Line:
    """The first line with the most filled cells, not counting pandas' nameless first column."""
    return max(
        lines,
        key=lambda line: sum(bool(cell.strip()) for cell in line.cells[1:]),
        default=Line(0, []),
    )


def is_row(cells: list[str], header: Line) -> bool:
    """Whether the line is neither blank nor the header again, as in files that were joined."""
    return cells != header.cells and bool("".join(cells).strip())


def by_column(cells: list[str], header: Line, needed: Iterable[str]) -> dict[str, str]:
    """The cells by column name. If the row ends early, the `needed` columns are empty."""
    record = dict(zip(header.cells, cells, strict=False))
    return record | {name: "" for name in needed if name not in record}
