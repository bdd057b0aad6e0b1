"""`editksum export`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import Force
from app.player import export as formats
from core.errors import InputError
from core.io.files import read_text
from core.io.trace_file import read_trace
from core.io.whole import check_writable, write_whole

# How an exported figure or page starts, and what it says further on.
_MARKS = {
    ".svg": ("<svg xmlns", 'role="img">\n<title>'),
    ".html": ("<!doctype html>", "<title>EditKSum: "),
}


def export(
    trace: Annotated[Path, typer.Argument(help="One trace, as `summarize --json` prints it.")],
    out: Annotated[Path, typer.Argument(help="The file to write: .svg, .html or .json.")],
    force: Force = False,
) -> None:
    """Save a trace as a figure for a slide, or as one HTML file with the player."""
    text = formats.export(read_trace(trace), out.suffix.removeprefix("."))
    if out.exists() and out.samefile(trace):
        raise InputError(f"{out.name} is the trace itself: name another file to write.")
    check_writable(out)
    write_whole({out: text.encode()}, None if force else _loss)


def _loss(path: Path) -> str | None:
    with suppress(InputError):
        if marks := _MARKS.get(path.suffix.lower()):
            if (text := read_text(path)).startswith(marks[0]) and marks[1] in text:
                return None
        elif read_trace(path):
            return None
    return "it is not an exported trace"
