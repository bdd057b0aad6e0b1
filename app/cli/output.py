"""Printing: results on standard output, everything else on standard error."""

import io
import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import typer
from tqdm import tqdm

from app.corpus import AnyRow, run_rows
from core.errors import InputError
from core.io.corpus import Corpus
from core.io.rows import BadRow, Row

BAD_ROWS = 1
BAD_INPUT = 2

Record = Mapping[str, Any]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # they would drive the terminal
_LINE_ENDS = re.compile(r"[\x85\u2028\u2029]")  # JSON allows them, but readers split on them


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(text: str = "") -> None:
    with tqdm.external_write_mode():
        print(_CONTROLS.sub("\ufffd", text), flush=True)


def say_json(record: Record) -> None:
    line = json.dumps(record, ensure_ascii=False)
    for pattern in (_CONTROLS, _LINE_ENDS):
        line = pattern.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    say(line)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def warn(message: str) -> None:
    line = _CONTROLS.sub("\ufffd", " ".join(message.split()))
    tqdm.write(f"editksum: {line}", file=sys.stderr)


def is_lone(corpus: Corpus) -> bool:
    """Whether the input was one article. It then has no columns."""
    return not corpus.names and isinstance(corpus.rows[0], Row)


def print_rows(
    rows: Sequence[AnyRow | BadRow],
    work: Callable[[AnyRow], list[Record]],
    show: Callable[[Record], None],
    as_json: bool,
    lone: bool = False,
) -> None:
    """Print the records that `work` makes of each row: as JSON, or through `show`.

    An `InputError` ends the command for a `lone` article. It costs a corpus only that row, and
    makes the exit status 1.
    """
    bad = []
    for row, result in zip(rows, run_rows(rows, work), strict=True):
        if isinstance(result, BadRow):
            if lone:
                raise InputError(result.error)
            bad.append(result)
            print_problem(result, as_json)
            continue
        if result and not (as_json or lone):
            say(f"[{row.id}]")
        for record in result:
            if as_json:
                say_json({"id": row.id, **record})
            else:
                show(record)
    finish(bad)


def finish(bad: Sequence[BadRow]) -> None:
    if bad:
        raise typer.Exit(BAD_ROWS)


def print_problem(row: BadRow, as_json: bool) -> None:
    if as_json:
        say_json({"id": row.id, "error": row.error})
    else:
        warn(f"row {row.id}: {row.error}")
