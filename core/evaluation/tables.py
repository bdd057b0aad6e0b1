"""The KeyBERTScore paper's Tables I to III, for any corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.metrics.bootstrap import Estimate, estimate
from core.metrics.settings import LABELS, REFERENCE_FREE

UNDEFINED = ": undefined, because "  # in a note, after the names of the metrics

PARTS = {"recall": "R", "precision": "P", "f": "F"}

# A column's key is a metric, or a metric and one of its parts.
TABLES = {
    "Table I: BLEU and ROUGE": {"bleu": "BLEU"}
    | {
        f"{metric}_{part}": f"{LABELS[metric]} {letter}"
        for metric in ("rouge1", "rouge2", "rougeL")
        for part, letter in PARTS.items()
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
class Table:
    """`sizes` holds each model's number of summaries. A mean leaves out undefined scores."""

    title: str
    columns: list[str]
    rows: dict[str, list[Estimate | None]]
    sizes: dict[str, int]


def paper_tables(summaries: Sequence[Mapping[str, Any]]) -> list[Table]:
    """From each summary's model and figures. The first two tables need references."""

    def mean(model: str, key: str) -> Estimate | None:
        values = [each[key] for each in summaries if each["model"] == model and key in each]
        return estimate(values) if values else None

    tables, sizes = [], dict(Counter(each["model"] for each in summaries))
    for title, columns in TABLES.items():
        rows = {model: [mean(model, key) for key in columns] for model in sizes}
        if rows := {model: cells for model, cells in rows.items() if any(cells)}:
            tables.append(Table(title, list(columns.values()), rows, sizes))
    return tables


def summaries_by(models: list[str]) -> str:
    """How many summaries have a note, and by which models: "2 summaries (lead, bart)"."""
    noun = "summary" if len(models) == 1 else "summaries"
    return f"{len(models):,} {noun} ({', '.join(dict.fromkeys(models))})"
