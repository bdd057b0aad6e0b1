"""How well the reference-free metrics agree with people.

    python -m core.evaluation.agreement JUDGED.jsonl.gz ASPECT [METRICS]

A row of the file has `text` and `systems`, a list of `{"summary", "scores": {ASPECT: n}}`.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.stats import spearmanr
from tqdm import tqdm

from core.io.files import read_text
from core.metrics.bootstrap import estimate
from core.metrics.scorer import scorer_for
from core.metrics.settings import REFERENCE_FREE, choose_metrics

# The metrics and flags were tuned on the first, third, fifth... article of each set.
HALVES = {"tuning half": slice(0, None, 2), "held-out half": slice(1, None, 2), "all": slice(None)}


def rank_agreement(scores: Sequence[float | None], judged: Sequence[float]) -> float:
    """Spearman's correlation. An undefined score ranks last, and all-equal scores count as 0."""
    ranked = [-1 if score is None else score for score in scores]
    if len(set(ranked)) == 1 or len(set(judged)) == 1:
        return 0.0
    return float(spearmanr(ranked, judged).statistic)


def partial_agreement(
    scores: Sequence[float | None], judged: Sequence[float], lengths: Sequence[float]
) -> float:
    """Spearman's partial correlation: what is left of it with length held fixed."""
    ours, theirs = rank_agreement(scores, lengths), rank_agreement(judged, lengths)
    spread = (1 - ours**2) * (1 - theirs**2)
    return (rank_agreement(scores, judged) - ours * theirs) / spread**0.5 if spread > 1e-9 else 0.0


def read_judged(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_text(path).split("\n") if line.strip()]


def article_agreement(row: dict[str, Any], aspect: str, metrics: Sequence[str]) -> dict[str, float]:
    """Each metric's correlation over one article's summaries, and that of length alone."""
    scorer = scorer_for(row["text"])
    results = [scorer.score(system["summary"], metrics=metrics) for system in row["systems"]]
    judged = [system["scores"][aspect] for system in row["systems"]]
    columns = {metric: [result.scores[metric] for result in results] for metric in metrics}
    lengths = [result.words for result in results]
    found = {name: rank_agreement(scores, judged) for name, scores in columns.items()}
    for name, scores in columns.items():
        found[f"{name}, length held fixed"] = partial_agreement(scores, judged, lengths)
    return found | {"length": rank_agreement(lengths, judged)}


def main(
    judged: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    aspect: str,
    metrics: Annotated[str, typer.Argument()] = ",".join(REFERENCE_FREE),
) -> None:
    """Print the mean per-article Spearman correlation with people's scores for ASPECT."""
    chosen = choose_metrics(metrics)
    rows = read_judged(judged)
    found = [article_agreement(row, aspect, chosen) for row in tqdm(rows, disable=None)]
    print("| metric |", " | ".join(HALVES), "| 95% interval |\n" + "| --- " * 5 + "|")
    for name in found[0]:
        values = [article[name] for article in found]
        means = " | ".join(f"{np.mean(values[half]):.3f}" for half in HALVES.values())
        whole = estimate(values)
        print(f"| {name} | {means} | {whole.low:.2f} to {whole.high:.2f} |")


if __name__ == "__main__":
    typer.run(main)
