"""The files that `make results` writes with `editksum evaluate` and `editksum bench`."""

import json
import tomllib
from typing import Any

from app.tabs.published import PUBLISHED
from core.paths import ASSETS

FOLDER = ASSETS / "results"
WORDS = tomllib.loads((FOLDER / "words.toml").read_text("utf-8"))

Record = dict[str, Any]

# By file: its corpus, and the model that is measured there.
CORPORA = {
    "news": ("CNN/DailyMail", "en-news"),
    "rewrite": ("CNN/DailyMail", "en-rewrite"),
    "cased": ("CNN, cased", "en-rewrite"),
    "abstracts": ("SciTLDR", "en-news"),
    "compress": ("Google compression", "en-compress"),
    "headline": ("Gigaword", "en-headline"),
    "headline-paper": ("Gigaword", "en-headline-paper"),
    "ko-news": ("Korean press releases", "ko-base"),
    "ko-paper": ("Korean abstracts", "ko-paper"),
    "ko-law": ("Korean court decisions", "ko-law"),
}


def measured(name: str) -> list[Record]:
    """The records of a result file, the baseline's first; none if the file is missing."""
    path = FOLDER / f"{name}.jsonl"
    return [*map(json.loads, path.read_text("utf-8").splitlines())] if path.exists() else []


def score(record: Record, metric: str) -> float:
    return float(record["scores"][metric]["mean"])


def by_corpus() -> dict[str, Record]:
    """Each corpus's first model, from its own keywords."""
    found: dict[str, Record] = {}
    for name, (corpus, model) in CORPORA.items():
        for record in measured(name):
            if record["model"] == model:
                found.setdefault(corpus, record)
    return found


def shortfall(name: str) -> float:
    """How far the model of a result file is below the paper's ROUGE-1 on that corpus."""
    corpus, model = CORPORA[name]
    own = next(record for record in measured(name) if record["system"] == model)
    return PUBLISHED["quality"][corpus][0] - score(own, "rouge1")
