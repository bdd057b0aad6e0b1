"""How the commands and the Python calls run a corpus: a refused row costs only that row."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tqdm import tqdm

from core.errors import InputError
from core.inspection.inspection import Inspection
from core.io.corpus import Advice, Corpus
from core.io.rows import BadRow, Row
from core.summarizers import catalogue

AnyRow = TypeVar("AnyRow", Row, Inspection)
Result = TypeVar("Result")


def run_rows(
    rows: Sequence[AnyRow | BadRow], work: Callable[[AnyRow], Result], quiet: bool | None = None
) -> Iterator[Result | BadRow]:
    """Each row's result, or a `BadRow` if it came broken or `work` raises `InputError`.

    After a few seconds it shows its progress: in a terminal, or anywhere if `quiet` is False.
    """
    for row in tqdm(rows, unit="row", leave=False, delay=3, disable=quiet):
        try:
            yield row if isinstance(row, BadRow) else work(row)
        except InputError as error:
            yield row.refused(str(error)) if isinstance(row, Row) else BadRow(row.id, str(error))


def prepare_inspection(corpus: Corpus, model: str | None, advice: Advice) -> list[str]:
    """Load the model if a row needs it, so that a wrong name fails once. Otherwise give a note."""
    if not model or not corpus.names:
        return []
    if any(isinstance(row, Row) and row.candidate is None for row in corpus.rows):
        catalogue.load(model)
    elif {"candidate", "drafts"} & corpus.columns.keys():
        remedy = f"To inspect its summaries instead, {advice('candidate', '')}."
        return [f"Every row has a candidate, so {model} is not run. {remedy}"]
    return []
