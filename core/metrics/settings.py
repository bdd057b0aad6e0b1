"""The metrics' names and settings, and the signature that every result carries."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from typing import Any, Self

from pydantic import Field, model_validator

from core.errors import InputError, UserSettings

REFERENCE_FREE = ("keybertscore_mss", "keybertscore_mmr", "coverage", "faithfulness")
WITH_REFERENCE = ("rouge1", "rouge2", "rougeL", "bleu", "bertscore")
METRICS = REFERENCE_FREE + WITH_REFERENCE
LABELS = {
    "keybertscore_mss": "Max Sum",
    "keybertscore_mmr": "MMR",
    "coverage": "Coverage",
    "faithfulness": "Faithfulness",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu": "BLEU",
    "bertscore": "BERTScore",
}
_FAMILIES = {"keybertscore": REFERENCE_FREE[:2], "rouge": WITH_REFERENCE[:3]}

EMBEDDERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "ko": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
ENTAILMENT = {
    "en": "cross-encoder/nli-deberta-v3-xsmall",
    "ko": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
}
# The paper takes noun 2- and 3-grams. It has no English, where one word is often a topic.
NGRAMS = {"en": (1, 3), "ko": (2, 3)}
FORMULAS = 4  # goes up with any change of code that moves a score
MAX_NGRAM = 5
MAX_SUM_POOL = 20  # Max Sum tries every combination of this many candidates,
MAX_PHRASES = 6  # which is 38,760 of them at this bound.


class MetricSettings(UserSettings):
    """What is left at None depends on the article's language."""

    phrases: int = Field(default=3, ge=1, le=MAX_PHRASES)
    ngrams: tuple[int, int] | None = None
    diversity: float = Field(default=0.5, ge=0, le=1)
    embedder: str | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _ngrams_in_order(self) -> Self:
        if self.ngrams and not 1 <= self.ngrams[0] <= self.ngrams[1] <= MAX_NGRAM:
            raise ValueError(f"ngrams must be a rising range within 1-{MAX_NGRAM}")
        return self

    @classmethod
    def checked(cls, ngrams: str | tuple[int, int] | None = None, **given: Any) -> Self:
        """Settings from a user, who may write `ngrams` as "2-3" or "2"."""
        if isinstance(ngrams, str):
            bounds = [bound.strip() for bound in ngrams.split("-")]
            if len(bounds) > 2 or not all(bound.isdecimal() for bound in bounds):
                raise InputError("Bad setting: ngrams must be a range such as 2-3.")
            ngrams = int(bounds[0]), int(bounds[-1])
        return super().checked(ngrams=ngrams, **given)

    def ngrams_for(self, language: str) -> tuple[int, int]:
        return self.ngrams or NGRAMS[language]

    def embedder_for(self, language: str) -> str:
        return self.embedder or EMBEDDERS[language]

    def signature(self, language: str) -> str:
        """Two scores can be compared if their signatures are equal."""
        parts = {
            "lang": language,
            "embedder": self.embedder_for(language),
            "phrases": self.phrases,
            "ngrams": "{}-{}".format(*self.ngrams_for(language)),
            "diversity": f"{self.diversity:g}",
            "pool": MAX_SUM_POOL,
            "tok": f"kiwi-{_version('kiwipiepy')}" if language == "ko" else "porter",
            "version": FORMULAS,
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items())


_version = cache(version)
DEFAULTS = MetricSettings()


def choose_metrics(names: str | Iterable[str]) -> tuple[str, ...]:
    """The metrics that a user named, in the usual order. `rouge` stands for all three."""
    known = {name.lower(): (name,) for name in METRICS} | _FAMILIES
    given = names.split(",") if isinstance(names, str) else names
    chosen: set[str] = set()
    for name in filter(None, map(str.strip, given)):
        if name.lower() not in known:
            raise InputError(f"There is no metric {name!r}. Choose from {', '.join(METRICS)}.")
        chosen.update(known[name.lower()])
    if not chosen:
        raise InputError(f"No metric is named. Choose from {', '.join(METRICS)}.")
    return tuple(name for name in METRICS if name in chosen)
