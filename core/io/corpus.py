"""The one reader of corpora, for every command, tab and kind of training."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from core.errors import InputError
from core.io.articles import check_format
from core.io.columns import Chosen, Record, check_found, check_rivals, find_columns, listed
from core.io.fairseq import is_log, log_records
from core.io.files import MAX_FILE_BYTES, read_text, suffix
from core.io.json_text import json_records
from core.io.layouts import flat_records
from core.io.parquet import parquet_records
from core.io.rows import BadRow, Broken, Row, is_whole, make_row
from core.io.saved import is_run
from core.io.tables import table_records
from core.io.workbook import workbook_records

MAX_ROWS = 100_000
BYTES_A_LINE = 25  # blank lines aren't rows, so a table's lines are limited by its size limit
SAMPLE_ROWS = 200  # whose columns' lengths are compared

_TABLES = {".csv": ",", ".tsv": "\t"}
_JSON = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*_JSON, *_TABLES, ".parquet", ".xlsx")

Advice = Callable[[str, str], str]  # how a front end's user gives a field a column, or "" for none


@dataclass
class Corpus:
    """A file's rows, and how its columns were taken."""

    name: str
    chosen: Chosen
    rows: list[Row | BadRow] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of all its columns
    sample: list[Record] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # notes on what wasn't read

    @property
    def columns(self) -> dict[str, str]:
        return find_columns(self.names, self.chosen)

    def notes(self, advice: Advice) -> list[str]:
        """What was left out, and any doubt about the columns."""
        notes = list(self.left_out)
        if "text" not in self.columns and self.names:
            notes.append(
                f"{self.name} has no text column. Its columns: {listed(self.names)}. "
                f"To say which holds the articles, {advice('text', 'NAME')}."
            )
        if {"summary", "references"} <= self.columns.keys() and "references" not in self.chosen:
            one, several = self.columns["summary"], self.columns["references"]
            notes.append(
                f"Both {one!r} and {several!r} are taken as reference summaries. "
                f"If {several!r} holds citations, {advice('references', '')}."
            )
        return notes


def is_corpus(path: Path) -> bool:
    return suffix(path) in SUFFIXES


def is_json(path: Path) -> bool:
    return suffix(path) in _JSON


def load_corpus(
    path: Path,
    chosen: Chosen,
    max_rows: int = MAX_ROWS,
    max_bytes: int = MAX_FILE_BYTES,
    where: Record | None = None,
) -> Corpus:
    """Read a corpus, or raise `InputError`. `where` keeps only the rows with those values."""
    if is_log(path):
        return log_corpus(read_text(path, max_bytes), path.name, chosen, max_rows)
    left_out: list[str] = []
    records = _records(path, chosen, max_bytes, left_out.append)
    corpus = gather(records, path.name, chosen, max_rows, where)
    if not corpus.rows and not where:
        raise InputError(f"{path.name} has no rows.")
    corpus.left_out = left_out
    return corpus


def log_corpus(text: str, name: str, chosen: Chosen, max_rows: int = MAX_ROWS) -> Corpus:
    return gather(log_records(text, name), name, {"text": "text", **chosen}, max_rows)


def json_corpus(text: str, name: str, chosen: Chosen, max_rows: int) -> Corpus:
    return gather(_json(text, name, chosen), name, chosen, max_rows)


def gather(
    records: Iterable[Record | Broken],
    name: str,
    chosen: Chosen,
    max_rows: int,
    where: Record | None = None,
) -> Corpus:
    corpus, names = Corpus(name, chosen), dict[str, None]()
    for number, record in enumerate(islice(records, max_rows + 1), 1):
        if number > max_rows:
            raise InputError(f"{name} has too many rows: the limit is {max_rows:,}.")
        cells = record.record if isinstance(record, Broken) else record
        names |= dict.fromkeys(cells)
        if not all(_is(cells.get(column), value) for column, value in (where or {}).items()):
            continue
        corpus.rows.append(make_row(record, number, chosen))
        if len(corpus.sample) < SAMPLE_ROWS and cells is record:
            corpus.sample.append(cells)
    corpus.names = [column for column in names if column.strip() and is_whole(column)]
    if names:
        check_found(chosen, list(names), name)
    if "text" in corpus.columns and "text" not in chosen:
        check_rivals(corpus.sample, corpus.columns["text"], corpus.names, name)
    return corpus


def _is(cell: object, value: object) -> bool:
    """Whether a cell has this value. A table has only text, so its true is "True" or "TRUE"."""
    return cell == value or (isinstance(value, bool) and str(cell).lower() == str(value).lower())


def _json(text: str, name: str, chosen: Chosen) -> Iterator[Record | Broken]:
    for value in json_records(text, name):
        if is_run(value):
            raise InputError(
                f"{name} is a saved run, and not a corpus. Open it with “Open a run” in the "
                "Inspect tab, with `editksum inspect`, or with `editksum.load_run`."
            )
        yield from flat_records(value, chosen)


def _records(
    path: Path, chosen: Chosen, max_bytes: int, warn: Callable[[str], object]
) -> Iterable[Record | Broken]:
    check_format(path)
    if (ending := suffix(path)) not in SUFFIXES:
        raise InputError(
            f"{path.name} is not a corpus: use {', '.join(SUFFIXES)}, or a fairseq log."
        )
    if ending == ".parquet":
        return parquet_records(path, chosen, max_bytes)
    if ending == ".xlsx":
        return workbook_records(path, chosen, max_bytes, warn)
    text = read_text(path, max_bytes)
    if not text.strip():
        raise InputError(f"{path.name} is empty.")
    if ending in _JSON:
        return _json(text, path.name, chosen)
    if text.count("\n") > (max_lines := max_bytes // BYTES_A_LINE):
        raise InputError(f"{path.name} has too many lines: the limit is {max_lines:,}.")
    return table_records(text, path.name, _TABLES[ending], chosen)
