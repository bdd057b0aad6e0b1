"""How every command and tab runs a corpus: a row that is refused costs only that row."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from core.errors import InputError
from core.inspection.inspection import Inspection
from core.io.corpus import Advice, Corpus
from core.io.rows import BadRow, Row

AnyRow = TypeVar("AnyRow", Row, Inspection)
Result = TypeVar("Result")


def needs_model(rows: Iterable[Row | BadRow]) -> bool:
    """To be inspected: a row's own candidate takes the model's place."""
    return any(isinstance(row, Row) and row.candidate is None for row in rows)


def inspection_notes(corpus: Corpus, model: str | None, advice: Advice) -> list[str]:
    unused = (
        f"Every row has a candidate, so {model} is not run. "
        f"To inspect its summaries instead, {advice('candidate', '')}."
    )
    idle = model and "candidate" in corpus.columns and not needs_model(corpus.rows)
    return [unused] if idle else []


def run_row(work: Callable[[AnyRow], Result], row: AnyRow | BadRow) -> Result | BadRow:
    """The result of `work`, or a `BadRow` if the row came broken or `work` raises `InputError`."""
    if isinstance(row, BadRow):
        return row
    try:
        return work(row)
    except InputError as error:
        return row.refused(str(error)) if isinstance(row, Row) else BadRow(row.id, str(error))
