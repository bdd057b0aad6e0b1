"""Scoring summaries of one article, which is analysed and embedded once for all of them."""

import threading
from collections.abc import Mapping, Sequence
from functools import cached_property

from pydantic import BaseModel

from core.errors import InputError, ModelUnavailable
from core.metrics.bertscore import bertscore
from core.metrics.bleu import bleu
from core.metrics.coverage import Coverage, Keywords, coverage
from core.metrics.document import Document
from core.metrics.embedder import load_embedder
from core.metrics.faithfulness import Claim, faithfulness, judge_claims
from core.metrics.keybertscore import METHODS, Method, keybertscore, keyphrases
from core.metrics.rouge import Prf, rouge, token_lines
from core.metrics.settings import DEFAULTS, METRICS, REFERENCE_FREE, WITH_REFERENCE, MetricSettings
from core.metrics.typography import normalized
from core.recent import recent
from core.summarizers.base import MAX_CHARACTERS, check_length
from core.text.language import RULES, detect_language
from core.text.summary import with_line_breaks
from core.text.words import count_words

MAX_SUMMARY_CHARACTERS = 20_000  # ROUGE-L and BERTScore compare every token with every other
MAX_REFERENCES = 50


class Keyphrases(BaseModel):
    text: list[str]
    candidate: list[str]


class Scored(BaseModel):
    """Scores run from 0 to 100. An undefined one is None, and `notes` says why."""

    scores: dict[str, float | None] = {}
    words: int
    keyphrases: dict[Method, Keyphrases] = {}
    coverage: Coverage | None = None
    claims: list[Claim] = []  # the evidence for faithfulness
    details: dict[str, dict[str, float]] = {}  # precision, recall and f
    notes: list[str] = []
    signature: str

    def put(self, metric: str, value: float | Prf) -> None:
        if isinstance(value, Prf):
            self.details[metric] = {key: round(part, 2) for key, part in value._asdict().items()}
            value = value.f
        self.scores[metric] = round(value, 2)

    def leave_undefined(self, metrics: Sequence[str], reason: str) -> None:
        self.scores.update(dict.fromkeys(metrics))
        self.notes.append(f"{', '.join(metrics)}: undefined, because {reason.rstrip('.')}.")


class Scorer:
    """Thread-safe. Get one from `scorer_for`, which remembers the last few articles."""

    def __init__(self, article: str, settings: MetricSettings) -> None:
        check_length(article, "article", MAX_CHARACTERS)
        if not count_words(article):
            raise InputError("The article is empty: there are no words to score a summary against.")
        self._given = article  # which the claims' offsets index
        self.text = normalized(article)
        self.language = detect_language(self.text)
        self.settings = settings
        self._embedder = settings.embedder_for(self.language)
        self._phrases: dict[Method, list[str]] = {}
        self._turn = threading.RLock()

    @cached_property
    def article(self) -> Document:
        return _document(self.text, self.language, self._embedder)

    @cached_property
    def _keywords(self) -> Keywords:
        return Keywords(self.article)

    def keyphrases(self, method: Method) -> list[str]:
        """The article's own."""
        with self._turn:
            if method not in self._phrases:
                self._phrases[method] = keyphrases(self.article, method, self.settings)
            return self._phrases[method]

    def read(self, summary: str) -> Document:
        summary = normalized(summary)
        with self._turn:
            if summary == self.text:
                return self.article
            return Document(summary, self.language, self._embedder, self.article)

    def score(
        self,
        summary: str,
        reference: str | Sequence[str] | None = None,
        metrics: Sequence[str] | None = None,
    ) -> Scored:
        """By default, every metric that can be had. A blank reference is no reference."""
        check_summary(summary, "summary")
        given = checked_references(reference)
        if len(given) > MAX_REFERENCES:
            raise InputError(f"There are too many references: the limit is {MAX_REFERENCES}.")
        candidate, references = _plain(summary), list(filter(None, map(_plain, given)))
        metrics = metrics or (METRICS if references else REFERENCE_FREE)
        signature = self.settings.signature(self.language)
        result = Scored(words=count_words(candidate), signature=signature)
        if not result.words:
            result.leave_undefined(metrics, "the summary has no words. A mean counts it as 0")
            return result
        if detect_language(candidate) != self.language:
            result.notes.append("The summary and the article seem to be in different languages.")
        if wanted := [m for m in metrics if m in REFERENCE_FREE and m != "faithfulness"]:
            with self._turn:
                self._against_article(result, candidate, wanted)
        if "faithfulness" in metrics:
            self._judge(result, summary)
        if wanted := [metric for metric in metrics if metric in WITH_REFERENCE]:
            self._against_reference(result, candidate, references, wanted)
        return result

    def _judge(self, result: Scored, summary: str) -> None:
        reason = "the summary has no sentence"
        try:
            result.claims = judge_claims(self._given, summary)
        except ModelUnavailable as error:
            reason = f"it needs an entailment model. {error}"
        if result.claims:
            result.put("faithfulness", faithfulness(result.claims))
        else:
            result.leave_undefined(["faithfulness"], reason)

    def _against_article(self, result: Scored, candidate: str, metrics: list[str]) -> None:
        methods = [method for method in METHODS if f"keybertscore_{method}" in metrics]
        theirs = {method: self.keyphrases(method) for method in methods}
        keywords = self._keywords if "coverage" in metrics and self.article.terms else None
        summary = self.read(candidate)
        term = RULES[self.language].term

        for method, phrases in theirs.items():
            ours = keyphrases(summary, method, self.settings)
            result.keyphrases[method] = Keyphrases(text=phrases, candidate=ours)
            if phrases and ours:
                result.put(f"keybertscore_{method}", keybertscore(phrases, ours))
        if lacking := [m for m in methods if f"keybertscore_{m}" not in result.scores]:
            side = "summary" if theirs[lacking[0]] else "article"
            shortest = self.settings.ngrams_for(self.language)[0]
            need = f"{shortest} {term}s in a row" if shortest > 1 else f"a {term}"
            result.leave_undefined(
                [f"keybertscore_{method}" for method in lacking],
                f"the {side} has no candidate phrase, which takes {need}",
            )

        if keywords and summary.terms:
            value, result.coverage = coverage(keywords, summary)
            result.put("coverage", value)
        elif "coverage" in metrics:
            side = "summary" if keywords else "article"
            result.leave_undefined(["coverage"], f"the {side} has no {term}")

    def _against_reference(
        self, result: Scored, candidate: str, references: list[str], metrics: list[str]
    ) -> None:
        if not (references := list(filter(count_words, references))):
            result.leave_undefined(metrics, "there is no reference with words in it")
            return
        if rouges := [metric for metric in metrics if metric.startswith("rouge")]:
            readable = [each for each in references if token_lines(each, self.language)]
            if readable and token_lines(candidate, self.language):
                found = rouge(candidate, readable, self.language)
                for metric in rouges:
                    result.put(metric, found[metric])
            else:
                result.leave_undefined(rouges, "English ROUGE reads only a-z and digits")
        if "bleu" in metrics:
            result.put("bleu", bleu(candidate, references, self.language))
        if "bertscore" in metrics:
            embedder = load_embedder(self._embedder)
            matches = (bertscore(candidate, each, embedder) for each in references)
            result.put("bertscore", max(matches, key=lambda match: match.f))


def counted_scores(scores: Mapping[str, float | None], words: int) -> dict[str, float | None]:
    """The scores as a mean counts them: writing nothing must not raise it by dropping out."""
    return dict(scores) if words else dict.fromkeys(scores, 0.0)


def scorer_for(article: str, settings: MetricSettings = DEFAULTS) -> Scorer:
    return _remembered(article, settings)


_remembered = recent(16)(Scorer)
_document = recent(16)(Document)  # a change of settings needs no new embedding


def _plain(summary: str) -> str:
    return with_line_breaks(normalized(summary)).strip()


def check_summary(summary: str, role: str) -> None:
    check_length(summary, role, MAX_SUMMARY_CHARACTERS)


def checked_references(given: str | Sequence[str] | None) -> list[str]:
    """No reference, one or several, as a list."""
    references = [given] if isinstance(given, str) else list(given or ())
    for reference in references:
        check_summary(reference, "reference")
    return references
