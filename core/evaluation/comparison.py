"""Several summaries of one article, written at one length and scored alike."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from core.editing.trace import Trace
from core.errors import InputError, ModelUnavailable
from core.inspection.inspection import Made
from core.metrics.scorer import Scored, check_summary, checked_references, scorer_for
from core.metrics.settings import DEFAULTS, MetricSettings
from core.summarizers import catalogue
from core.summarizers.base import Settings

REFERENCE, CANDIDATE = GIVEN = ("reference", "candidate")  # rows that no model writes
DEFAULT_MODELS = {
    "ko": ("kobart-base", "kobart-paper", "kobart-law", "ko-base", "ko-paper", "ko-law"),
    "en": ("en-rewrite", "lead"),
}
COMMON_WORDS = {"ko": 40, "en": 55}  # the one length, unless another is asked for


class Entry(Made):
    """One row of a comparison: a scored summary, or why there is none and what to do."""

    model: str
    summary: str | None = None
    scored: Scored | None = None
    unavailable: str | None = None

    def record(self) -> dict[str, Any]:
        """As the command line and the API give it."""
        if self.scored is None:
            return {"model": self.model, "unavailable": self.unavailable}
        return {"model": self.model, "summary": self.summary, **self.scored.model_dump()}


class Comparison:
    def __init__(
        self,
        article: str,
        reference: str | Sequence[str] | None = None,
        candidate: str | None = None,
        *,
        words: int | None = None,
        own_lengths: bool = False,
        settings: MetricSettings = DEFAULTS,
    ) -> None:
        """Checks its input at once, and loads nothing. The first reference gets a row."""
        self.references = checked_references(reference)
        check_summary(candidate or "", "summary")
        self.article = article
        self.scorer = scorer_for(article, settings)
        self.language = self.scorer.language
        given = {REFERENCE: next(iter(self.references), None), CANDIDATE: candidate}
        self.given = {name: text for name, text in given.items() if text is not None}
        common = COMMON_WORDS[self.language] if words is None else words
        self.length = Settings.checked(words=None if own_lengths else common)
        self.traces: dict[str, Trace] = {}  # of the rows so far

    def names(self, models: Iterable[str] | None = None) -> list[str]:
        """The rows: the models, by default the language's, and then the given summaries."""
        chosen = DEFAULT_MODELS[self.language] if models is None else models
        return list(dict.fromkeys([*chosen, *self.given]))

    def entry(self, name: str) -> Entry:
        """Raises `InputError` for an unknown name, or an article that the model refuses."""
        if name in GIVEN:
            if name not in self.given:
                raise InputError(f"There is no {name} summary to score.")
            trace = Trace(model=name, text=self.article, summary=self.given[name])
        else:
            try:
                trace = catalogue.load(name).summarize(self.article, self.length)
            except ModelUnavailable as error:
                return Entry(model=name, unavailable=str(error))
        self.traces[name] = trace
        scored = self.scorer.score(trace.summary, None if name == REFERENCE else self.references)
        scored.notes[:0] = trace.notes
        entry = Entry(model=name, summary=trace.summary, scored=scored)
        entry.describe(trace)
        return entry


def check_models(names: Iterable[str]) -> None:
    """Refuses an unknown name before any work. One that is only unavailable gets its rows."""
    for name in names:
        with suppress(ModelUnavailable):
            if name not in GIVEN:
                catalogue.load(name)


def split_names(names: str | Iterable[str]) -> list[str]:
    """The names in a list, or in a string with commas between them, each once."""
    listed = map(str.strip, names.split(",")) if isinstance(names, str) else names
    if not (found := list(dict.fromkeys(filter(None, listed)))):
        raise InputError("No model is named. `editksum models` lists them.")
    return found
