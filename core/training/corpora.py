"""The training corpora: finding them, and making them look like what people paste."""

import os
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from core.errors import InputError
from core.io.cells import Columns
from core.io.columns import Chosen, ColumnError, check_chosen
from core.io.corpus import SUFFIXES, load_corpus
from core.io.files import MEGABYTE
from core.io.rows import BadRow, Row

MAX_BYTES = 2_000 * MEGABYTE  # of one file, unpacked
MAX_ROWS = 10_000_000
UNUSED = {"candidate": "", "keywords": ""}  # in training, so they can't spoil a row

# A hyphen that tokenisation pulled apart, unless the next word shows that it is a dash.
_SPLIT_HYPHEN = re.compile(
    r"(?<=\w) - (?=\w)(?!(?:and|but|which|who|the|a|an|including|with|it|he|she|or|as) (?!-))"
)
# Some Daily Mail articles have a full stop wherever the page broke a line.
_FALSE_STOP = re.compile(r" (?:the|a|an|of|and|his|their|by|with|,|:) \. ")
_UNKNOWN = re.compile(r"<unk>|\bUNK\b")
_BYLINE = re.compile(r"^(?:by \. .{1,80}? \. )?(?:.{0,60}?updated ?(?::|at)? ?\.? .{1,50}? \. )?")


class Corpus(BaseModel):
    """Which rows a recipe takes of a file, or of `NAME.SPLIT.jsonl.gz` in EDITKSUM_DATA."""

    model_config = ConfigDict(extra="forbid")

    name: str = ""
    # These two are left out of the dump that names a run's saved state: it has the rows' digest.
    path: Path | None = Field(default=None, exclude=True, description="in place of a name")
    columns: dict[str, str] = Field(default={}, exclude=True, description="as --column")
    rows: int | None = Field(default=None, gt=0, description="at most this many, drawn at random")
    where: dict[str, str | bool] = Field(
        default={}, description="only rows with these field values"
    )
    tokenised: bool = Field(default=False, description="mend what tokenisation broke")
    masked: bool = Field(default=False, description="digits are #, and rare words UNK")

    @field_validator("columns")
    @classmethod
    def _known_fields(cls, columns: Chosen) -> Chosen:
        try:
            return check_chosen(columns)
        except InputError as error:
            raise ValueError(str(error).removesuffix(".")) from None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.name) == bool(self.path):
            raise ValueError("give a corpus either a path or a name")
        return self


class Pair(NamedTuple):
    text: str
    reference: str
    columns: Columns = {}  # the row's others, which may hold a teacher's labels


def read_pairs(corpus: Corpus, split: str) -> list[Pair]:
    """Draw a split's pairs, alike each time, so that a larger `rows` reuses the cache."""
    path = corpus.path or _find(corpus.name, split)
    pairs = list(_pairs(corpus, _rows(corpus, path)))
    if not pairs:
        raise InputError(f"No row of {path.name} fits the recipe.")
    random.Random(0).shuffle(pairs)
    return pairs[: corpus.rows]


def at_home(path: str | Path) -> Path:
    """With its `~` spelled out. `Path.expanduser` would raise for a file such as `~old.csv`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _find(name: str, split: str) -> Path:
    otherwise = "or give the corpus a file's path in place of its name."
    if (folder := os.environ.get("EDITKSUM_DATA")) is None:
        raise InputError(f"Set EDITKSUM_DATA to the folder that holds {name}, {otherwise}")
    stem = Path(folder, f"{name}.{split}")
    endings = [".jsonl.gz", *(ending + packed for ending in SUFFIXES for packed in ("", ".gz"))]
    for path in (Path(f"{stem}{ending}") for ending in endings):
        if path.is_file():
            return path
    raise InputError(
        f"The corpus {stem}.jsonl.gz does not exist, in that or another format. "
        f"Check EDITKSUM_DATA, {otherwise}"
    )


def _rows(corpus: Corpus, path: Path) -> list[Row]:
    """The rows with a text and a summary. The others are counted on standard error."""
    try:
        read = load_corpus(path, UNUSED | corpus.columns, MAX_ROWS, MAX_BYTES, corpus.where)
        for field in ("text", "summary"):
            if read.names and field not in read.columns:
                raise ColumnError(f"{path.name} has no {field} column.", read.names, field)
    except ColumnError as error:
        raise InputError(f"{error.cause} To name one, {_advice(error.field, 'NAME')}.") from None
    notes, rows = read.notes(_advice), [r for r in read.rows if isinstance(r, Row) and r.summary]
    if left := len(read.rows) - len(rows):
        first = next(row for row in read.rows if isinstance(row, BadRow) or not row.summary)
        cause = first.error if isinstance(first, BadRow) else "The row has no summary."
        notes.append(f"Left out {left:,} of the rows of {path.name}. Row {first.id!r}: {cause}")
    for note in notes:
        print(note, file=sys.stderr)
    return rows


def _advice(field: str, name: str) -> str:
    return f"give the recipe's corpus columns = {{ {field} = {name!r} }}"


def _pairs(corpus: Corpus, rows: Iterable[Row]) -> Iterator[Pair]:
    for row in rows:
        text, summary = row.text, row.summary or ""
        if corpus.masked:
            yield _unmask(text, summary)
        elif not corpus.tokenised:
            yield Pair(text, summary, row.columns)
        elif len(_FALSE_STOP.findall(text)) < 2:
            yield Pair(
                _SPLIT_HYPHEN.sub("-", _BYLINE.sub("", text)), _SPLIT_HYPHEN.sub("-", summary)
            )


def _unmask(text: str, summary: str) -> Pair:
    """Put digits back, the same on both sides, and keep UNK out of the summary."""
    digits = str(random.Random(text).randrange(10**11, 10**12))
    sides = text, " ".join(_UNKNOWN.sub("", summary).split())
    text, summary = (re.sub("#+", lambda run: digits[: len(run[0])], side) for side in sides)
    return Pair(text, summary)
