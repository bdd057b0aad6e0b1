"""Reading a command's INPUT, with the columns that `--column` names."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from app.cli.output import warn
from core.errors import InputError
from core.io.columns import Chosen, check_chosen
from core.io.corpus import Corpus
from core.io.data import read_file
from core.io.rows import BadRow, Row


def read_input(source: Path, column: Sequence[str] | None) -> Corpus:
    """A corpus, or one article as a corpus of one row. Its notes are printed."""
    corpus = read_file(source, chosen_columns(column), warn, "--column")
    for note in corpus.notes(advice):
        warn(note)
    return corpus


def read_rows(source: Path, column: Sequence[str] | None) -> list[Row | BadRow]:
    return read_input(source, column).rows


def chosen_columns(column: Sequence[str] | None) -> Chosen:
    chosen: dict[str, str] = {}
    for given in column or ():
        field, equals, name = given.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=NAME, such as text=story, and not {given!r}.")
        if chosen.setdefault(field := field.strip().lower(), name) != name:
            raise InputError(f"The field {field} is given two columns.")
    return check_chosen(chosen)


def refuse_columns(column: Sequence[str] | None) -> None:
    """For an INPUT that is no corpus."""
    if column:
        raise InputError("--column is for a corpus, and this input has no columns.")


def advice(field: str, name: str) -> str:
    return f"add --column {shlex.quote(f'{field}={name}')}"
