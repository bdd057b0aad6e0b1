"""The records of a CSV or TSV file, whatever its separator."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from core.io.columns import Chosen, Record, find_columns
from core.io.files import MAX_FILE_BYTES
from core.io.headers import HEADER_LINES, Line, by_column, find_header, is_row, widest_line
from core.io.rows import Broken

SEPARATORS = ",\t;|"
HEADER_CHARACTERS = 100_000  # a longer line is not searched for names

csv.field_size_limit(MAX_FILE_BYTES)  # the default is shorter than a long article


def table_records(
    text: str, name: str, usual_separator: str, chosen: Chosen
) -> Iterator[Record | Broken]:
    lines = [f"{line}\n" for line in text.split("\n")]
    separators = list(dict.fromkeys(usual_separator + SEPARATORS))
    header = find_header(_top(lines, separators), _by_shape(lines, separators), name, chosen)
    needed, width = find_columns(header.cells, chosen).values(), len(header.cells)
    for line, cells in _records(lines, header.number, header.separator):
        if cells is None:
            yield Broken(f"Line {line} has a quotation mark that is unclosed or misplaced.")
        elif "".join(cells[width:]).strip():
            yield Broken(
                f"Line {line} has {len(cells)} cells and the header has {width}. "
                f"Put quotation marks around a cell that holds {header.separator!r}.",
                by_column(cells, header, needed),
            )
        elif is_row(cells, header):
            yield by_column(cells, header, needed)


def _top(lines: Sequence[str], separators: Sequence[str]) -> list[Line]:
    return [
        Line(number, next(csv.reader([line], delimiter=each, skipinitialspace=True)), each)
        for number, line in enumerate(lines[:HEADER_LINES], 1)
        if len(line) <= HEADER_CHARACTERS
        for each in separators
    ]


def _by_shape(lines: Sequence[str], separators: Sequence[str]) -> Line:
    """The widest line, under the separator that cuts the most lines to one width."""
    tables = []
    for separator in separators:
        top = islice(_records(lines[: 100 * HEADER_LINES], 0, separator), HEADER_LINES)
        read = [Line(at, cells, separator) for at, cells in top if cells and "".join(cells).strip()]
        [(width, count)] = Counter(len(line.cells) for line in read).most_common(1) or [(0, 0)]
        tables.append((count if width > 1 else 0, width, read))
    _, width, read = max(tables, key=lambda table: table[0])
    return widest_line([line for line in read if len(line.cells) == width])


def _records(
    lines: Sequence[str], at: int, separator: str
) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's line number and cells, or None where its quoting is broken.

    An unclosed quotation mark swallows the rows after it, so those are read again, one a line.
    pandas and pyarrow lose those rows.
    """
    swallowed = 0
    while at < len(lines):
        ahead = (lines[i] for i in range(at, len(lines)))
        reader = csv.reader(
            islice(ahead, 1 if at < swallowed else None),
            delimiter=separator,
            skipinitialspace=True,
            strict=True,
        )
        try:
            yield at + 1, next(reader)
            at += reader.line_num
        except csv.Error:
            # Many programs write tab-separated text with no quoting at all.
            yield at + 1, lines[at].split("\t") if separator == "\t" else None
            swallowed = max(swallowed, at + reader.line_num - 1)
            at += 1
