"""JSON and JSON Lines, with messages that say where a file is broken."""

import json
from collections.abc import Iterator
from typing import Any

from core.errors import InputError


def parse_json(text: str, name: str) -> Any:
    if not text.strip():
        raise InputError(f"{name} is empty.")
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        problem = f"{error.msg.removesuffix(' at')} at {line}column {error.colno}"
        raise InputError(f"{name} is not valid JSON: {problem}.") from None
    except RecursionError:
        raise InputError(f"{name} holds JSON that is nested too deeply.") from None
    except ValueError:
        raise InputError(f"{name} holds a number with too many digits.") from None


def json_records(text: str, name: str) -> Iterator[object]:
    """The records of a JSON document or of JSON Lines; for a broken line, its `InputError`.

    The content decides which it is, as each is often saved under the other's ending.
    """
    try:
        document = parse_json(text, name)
    except InputError:
        first = text.lstrip().partition("\n")[0]
        named_lines = name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))
        if not first or not (named_lines or isinstance(_record(first, 1), dict)):
            raise
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield _record(line, number)
    else:
        yield from document if isinstance(document, list) else [document]


def _record(line: str, number: int) -> object:
    try:
        return parse_json(line.lstrip("\ufeff"), f"Line {number}")  # joined files keep their BOMs
    except InputError as error:
        return error
