"""A corpus's comparisons: a line for each article and model."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from core.errors import InputError
from core.evaluation.comparison import Comparison, Entry
from core.evaluation.tables import PARTS, UNDEFINED, Table, paper_tables, summaries_by
from core.inspection.inspection import EDITS, SETTINGS
from core.io.cells import Columns
from core.io.rows import BadRow, Row, RowId
from core.io.spreadsheet import Sheet
from core.metrics.bootstrap import mean_table
from core.metrics.scorer import counted_scores
from core.metrics.settings import METRICS, WITH_REFERENCE, MetricSettings
from core.summarizers.base import Settings

_PARTS = [f"{m}_{part}" for m in WITH_REFERENCE if m != "bleu" for part in ("precision", "recall")]
_FIGURES = ["words", *METRICS, *_PARTS, *EDITS]
_TEXTS = ["notes", "signature", "unavailable", "error", *SETTINGS]


class Line(Entry):
    """An entry, with the id, the place and the user's own columns of its row."""

    model_config = ConfigDict(allow_inf_nan=False)

    id: RowId
    place: int
    columns: Columns = {}

    @classmethod
    def of(cls, row: Row, entry: Entry) -> "Line":
        return cls(id=row.id, place=row.place, columns=row.columns, **dict(entry))

    def cells(self) -> dict[str, Any]:
        """For a table. Of its scores, and their precision, recall and F, only the defined ones."""
        if not (scored := self.scored):
            return dict(self)
        scores = dict(scored.scores)
        for metric in scores.keys() & WITH_REFERENCE:
            scores |= {f"{metric}_{p}": scored.details.get(metric, {}).get(p) for p in PARTS}
        counted = {k: v for k, v in counted_scores(scores, scored.words).items() if v is not None}
        told = {"notes": " ".join(scored.notes), "signature": scored.signature}
        return self.made_cells() | dict(self) | counted | told | {"words": scored.words}


class Compared(BaseModel):
    """`rows` has a line for each article and model, and `problems` the rows that gave none."""

    rows: list[Line] = Field(default=[], fail_fast=True)
    problems: list[BadRow] = Field(default=[], fail_fast=True)

    @property
    def unavailable(self) -> dict[str, str]:
        """The models that gave no summary, with the reason."""
        return {line.model: line.unavailable for line in self.rows if line.unavailable}

    @property
    def notes(self) -> list[tuple[str, str]]:
        """Each note, after the summaries that have it: warnings first, and then the commonest."""
        models = defaultdict[str, list[str]](list)
        for line in self.rows:
            for note in line.scored.notes if line.scored else ():
                models[note].append(line.model)
        ranked = sorted(models, key=lambda note: (UNDEFINED in note, -len(models[note])))
        return [(summaries_by(models[note]), note) for note in ranked]

    def tables(self) -> list[Table]:
        return paper_tables([line.cells() for line in self.rows if line.scored])

    def to_pandas(self) -> Any:
        """A DataFrame in the corpus's order. A bad row has one line, with its `error`."""
        cells = [*(line.cells() for line in self.rows), *map(vars, self.problems)]
        lines = [(each, each["columns"]) for each in sorted(cells, key=lambda c: c["place"] or 0)]
        return Sheet(["id", "model", "summary", *_FIGURES, *_TEXTS], lines).to_pandas(_FIGURES)

    def means(self, by: str | Sequence[str] = "model") -> Any:
        """A DataFrame of each figure's mean and 95% interval, by columns of `to_pandas()`."""
        return mean_table(self.to_pandas(), _FIGURES, by)

    def __repr__(self) -> str:
        return f"<Compared: {len(self.rows):,} rows, {len(self.problems):,} problems>"

    __str__ = __repr__


def row_comparer(
    names: Sequence[str], words: int | None, own_lengths: bool, settings: MetricSettings
) -> Callable[[Row], list[Line]]:
    """A function from a row to its lines. With no `names`, it takes the language's models."""
    if Settings.checked(words=words).words and own_lengths:
        raise InputError("Give a length in words or each model's own length, not both.")

    def lines(row: Row) -> list[Line]:
        texts = row.text, row.references, row.candidate
        comparison = Comparison(*texts, words=words, own_lengths=own_lengths, settings=settings)
        return [Line.of(row, comparison.entry(name)) for name in names or comparison.names()]

    return lines
