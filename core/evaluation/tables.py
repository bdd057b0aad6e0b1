"""The KeyBERTScore paper's Tables I to III, for any corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.evaluation.bootstrap import Estimate, estimate
from core.io.cells import Columns
from core.io.rows import RowId
from core.metrics.scorer import counted_scores
from core.metrics.settings import LABELS, REFERENCE_FREE, WITH_REFERENCE

UNDEFINED = ": undefined, because "  # in a note, after the names of the metrics

_PARTS = {"recall": "R", "precision": "P", "f": "F"}

# A column's key is a metric, or a metric and one of its parts.
TABLES = {
    "Table I: BLEU and ROUGE": {"bleu": "BLEU"}
    | {
        f"{metric}_{part}": f"{LABELS[metric]} {letter}"
        for metric in ("rouge1", "rouge2", "rougeL")
        for part, letter in _PARTS.items()
    },
    "Table II: BERTScore": {
        "bertscore_precision": "Precision",
        "bertscore_recall": "Recall",
        "bertscore_f": "F1",
    },
    "Table III: KeyBERTScore, with our scores and length": {
        **{metric: LABELS[metric] for metric in REFERENCE_FREE},
        "words": "Words",
    },
}


@dataclass(frozen=True)
class Result:
    """One summary's figures. `number` counts the articles from 1, as ids may repeat."""

    number: int
    id: RowId
    model: str
    summary: str
    values: dict[str, float]
    notes: list[str]
    signature: str
    columns: Columns


@dataclass(frozen=True)
class Table:
    """`sizes` holds each model's number of summaries. A mean leaves out undefined scores."""

    title: str
    columns: list[str]
    rows: dict[str, list[Estimate | None]]
    sizes: dict[str, int]


@dataclass
class Tally:
    """The results of a corpus so far."""

    results: list[Result] = field(default_factory=list)
    unavailable: dict[str, str] = field(default_factory=dict)

    def add(
        self, number: int, row_id: RowId, record: Mapping[str, Any], columns: Columns | None = None
    ) -> None:
        """`record` is an `Entry.record()`, and `columns` are the user's own."""
        model = record["model"]
        if "unavailable" in record:
            self.unavailable[model] = record["unavailable"]
            return
        told = record["summary"], figures(record), record["notes"], record["signature"]
        self.results.append(Result(number, row_id, model, *told, columns or {}))

    def notes(self) -> list[tuple[str, list[str]]]:
        """Each note, with the model of every summary that has it. Warnings, such as a model for
        another language, come before undefined scores, and then the commonest first.
        """
        found: dict[str, list[str]] = {}
        for result in self.results:
            for note in result.notes:
                found.setdefault(note, []).append(result.model)
        return sorted(found.items(), key=lambda each: (UNDEFINED in each[0], -len(each[1])))

    def by_model(self) -> dict[str, list[Result]]:
        found: dict[str, list[Result]] = {}
        for result in self.results:
            found.setdefault(result.model, []).append(result)
        return found

    def tables(self) -> list[Table]:
        """Those that have figures: the first two need references."""
        tables, models = [], self.by_model()
        sizes = {model: len(results) for model, results in models.items()}
        for title, columns in TABLES.items():
            rows = {name: [_mean(found, key) for key in columns] for name, found in models.items()}
            if rows := {model: cells for model, cells in rows.items() if any(cells)}:
                tables.append(Table(title, list(columns.values()), rows, sizes))
        return tables


def figures(record: Mapping[str, Any]) -> dict[str, float]:
    """A scored summary's length, its defined scores, and their precision, recall and F."""
    scores = dict(record["scores"])
    for metric in scores.keys() & WITH_REFERENCE:
        scores |= {f"{metric}_{p}": record["details"].get(metric, {}).get(p) for p in _PARTS}
    counted = counted_scores(scores, record["words"]) | {"words": record["words"]}
    return {name: value for name, value in counted.items() if value is not None}


def summaries_by(models: list[str]) -> str:
    """How many summaries have a note, and by which models: "2 summaries (lead, bart)"."""
    noun = "summary" if len(models) == 1 else "summaries"
    return f"{len(models):,} {noun} ({', '.join(dict.fromkeys(models))})"


def _mean(results: list[Result], key: str) -> Estimate | None:
    values = [result.values[key] for result in results if key in result.values]
    return estimate(values) if values else None
