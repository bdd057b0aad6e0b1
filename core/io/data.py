"""A corpus from what a Python caller has: a path, dicts, a DataFrame or a hub data set."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.hub import HUB_ERRORS, hub_problem
from core.io.articles import article_id, read_article
from core.io.columns import Chosen, ColumnError, Record, check_chosen
from core.io.corpus import MAX_ROWS, Corpus, gather, is_corpus, load_corpus, log_corpus
from core.io.fairseq import is_log, reads_as_log
from core.io.files import writable
from core.io.rows import Broken, Row

NAME = "data"  # of a corpus that has no file
SPLIT = "test"
MAX_PATH = 1000

Data = str | PathLike[str] | Iterable[Any]

_KINDS = "Give a path, a list of dicts, a DataFrame or a hub data set."
_NO_PATH = 'A string is taken for a path. Give an article as [{"text": article}].'
_HUB_ID = re.compile(r"(\w[\w.-]*/[\w-]+(?:\.\d[\w-]*)*)(?::(.+))?")  # no file's ending


def read_data(
    data: Data, columns: Chosen | None, split: str | None, warn: Callable[[str], object]
) -> Corpus:
    """Read a corpus. `split` is for a hub id, and `warn` is told what is left out or in doubt."""
    chosen = check_chosen({} if columns is None else columns)
    hub = _HUB_ID.fullmatch(data) if isinstance(data, str) else None
    if hub and Path(hub[1]).parent.exists():
        hub = None
    if split is not None and not hub:
        raise InputError("split is for a hub id, such as 'owner/name' or 'owner/name:config'.")
    try:
        if hub:
            corpus = _gathered(hub_table(hub[1], hub[2], split or SPLIT), hub[1], chosen)
        elif isinstance(data, str | PathLike):
            if len(str(data)) > MAX_PATH or re.search(r"[\0\n]", str(data)):
                raise InputError(_NO_PATH)
            corpus = read_file(Path(data), chosen, warn, "columns")
        else:
            corpus = _gathered(data, NAME, chosen)
        if corpus.names and "text" not in corpus.columns:
            raise ColumnError(f"{corpus.name} has no text column.", corpus.names)
    except ColumnError as error:
        raise InputError(f"{error.cause} To name one, {advice(error.field, 'NAME')}.") from None
    for note in corpus.notes(advice):
        warn(note)
    return corpus


def advice(field: str, name: str) -> str:
    return f"give columns={ {field: name}!r}"


def read_file(path: Path, chosen: Chosen, warn: Callable[[str], object], option: str) -> Corpus:
    """A corpus, or an article as a corpus of one row. A refusal calls `chosen` by `option`."""
    if is_corpus(path) or is_log(path):
        return load_corpus(path, chosen)
    if reads_as_log(text := read_article(path, warn)):  # from a pipe
        return log_corpus(text, article_id(path), chosen)
    if chosen:
        raise InputError(f"{option} is for a corpus, and {path.name} is one article.")
    return Corpus(writable(path.name), {}, [Row(article_id(path), text)])


def _gathered(data: Any, name: str, chosen: Chosen) -> Corpus:
    corpus = gather(map(_record, _items(data)), name, chosen, MAX_ROWS)
    if not corpus.rows:
        raise InputError(f"{name} has no rows.")
    return corpus


def _items(data: Any) -> Iterable[object]:
    if hasattr(data, "itertuples"):
        return _frame_records(data)
    if isinstance(data, Mapping):
        return _column_records(data)
    if hasattr(data, "with_format"):  # a hub data set may be set to give tensors or DataFrames
        return data.with_format(None)
    if isinstance(data, bytes) or not isinstance(data, Iterable):
        raise InputError(f"The data can't be {type(data).__name__}. {_KINDS}")
    return data


def _record(item: object) -> Record | Broken:
    if not isinstance(item, Mapping):
        return Broken('The row is not a dict such as {"text": "..."}.')
    return {str(name): value for name, value in item.items()}


def _frame_records(frame: Any) -> Iterator[Record]:
    """A DataFrame's rows. A named index is a column, and each missing value becomes NaN."""
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    names = [str(name) for name in frame.columns]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"The DataFrame has two columns named {twice[0]!r}. Rename one.")
    for cells in frame.astype(object).where(frame.notna(), math.nan).to_numpy():
        yield dict(zip(names, cells, strict=True))


def _column_records(table: Mapping[Any, Any]) -> Iterator[Record]:
    """The rows of a dict with a list for each column, such as a slice of a hub data set."""
    if any(hasattr(part, "with_format") for part in table.values()):
        raise InputError(f"The data set has the splits {', '.join(map(str, table))}. Give one.")
    lengths = {len(part) if isinstance(part, list) else None for part in table.values()}
    if len(lengths) > 1 or None in lengths:
        raise InputError(f"A dict is taken for lists of one length, by column. {_KINDS}")
    return (dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True))


def hub_table(repo: str, config: str | None, split: str) -> Any:
    try:
        import datasets
    except ImportError:
        raise InputError(
            f"{repo} is no file, and hub data sets need the extra: pip install 'editksum[train]'."
        ) from None
    try:
        return datasets.load_dataset(repo, config, split=split)
    except (
        ValueError,
        RuntimeError,
        FileNotFoundError,
        datasets.exceptions.DatasetsError,
    ) as error:
        problem = " ".join(str(error).split()).rstrip(".")
    except HUB_ERRORS as error:
        problem = hub_problem(repo, error)
    raise InputError(f"{repo} is no file, and can't be loaded from the hub: {problem}.")
