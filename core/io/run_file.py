"""A saved run on the disk: one JSON object with a row on each line, to which rows are appended."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.io.files import MEGABYTE, open_unpacked, read_text
from core.io.json_text import parse_json
from core.io.saved import RUN_KIND

MAX_RUN_BYTES = 200 * MEGABYTE  # on the page, and of a file that another program has rewritten

_START = f'{{"kind":"{RUN_KIND}"'.encode()
_END = b"]}\n"


def run_lines(fields: str, rows: Iterable[str]) -> bytes:
    """The file's content, from the JSON of the run's other fields and of each row."""
    lines = b"\n,".join(row.encode() for row in rows)
    return b'%b,"rows":[\n%b\n%b' % (fields.encode().removesuffix(b"}"), lines, _END)


def append_row(path: Path, row: str) -> bool:
    """Add a row in place. Gives False, and does nothing, unless the file ends as ours do."""
    ending = b"}\n" + _END
    with path.open("r+b") as file:
        file.seek(-len(ending), os.SEEK_END)
        if file.read() != ending:
            return False
        file.truncate(file.seek(-len(_END), os.SEEK_END))
        file.write(b",%b\n%b" % (row.encode(), _END))
        file.flush()
        os.fsync(file.fileno())
    return True


def read_record(path: Path) -> Any:
    """The file's JSON. A partial run that was cut off while appending keeps its whole rows."""
    text = _own_text(path) or read_text(path, MAX_RUN_BYTES)
    try:
        return parse_json(text, path.name)
    except InputError:
        with suppress(InputError):
            record = parse_json(text[: text.rfind("\n")] + _END.decode(), path.name)
            if record.get("partial"):
                return record
        raise


def _own_text(path: Path) -> str | None:
    """The text of a run as EditKSum wrote it, of any size. For any other file, None."""
    # `read_text` names the cause of any failure.
    with suppress(OSError, EOFError, zlib.error, UnicodeError), open_unpacked(path) as file:
        if file.read(len(_START)) == _START:
            return (_START + file.read()).decode()
    return None
