"""What a visitor chooses in the Compare tab, and the card that each summary gets there."""

from collections.abc import Sequence

from pydantic import computed_field

from app.server import models
from core.editing.trace import Trace
from core.errors import InputError, UserSettings
from core.evaluation.comparison import COMMON_WORDS, Comparison, Entry
from core.inspection.flags import find_flags
from core.inspection.flags.kinds import Flag
from core.metrics.keybertscore import Method, counted_words
from core.metrics.settings import DEFAULTS, MetricSettings
from core.metrics.terms import find_terms
from core.metrics.typography import normalized
from core.summarizers.base import Settings
from core.summarizers.lead import Lead
from core.summarizers.seq2seq.names import NAMED
from core.text.language import detect_language


class Choices(UserSettings):
    """Each language has its models and its length, and an article takes its own language's."""

    models_ko: list[str] = []
    models_en: list[str] = []
    words_ko: int = COMMON_WORDS["ko"]
    words_en: int = COMMON_WORDS["en"]
    one_length: bool = True
    phrases: int = DEFAULTS.phrases
    ngrams: str = ""  # such as "2-3"; by default the language's
    diversity: float = DEFAULTS.diversity

    def settings(self) -> MetricSettings:
        """Raises `InputError` for any choice that can't be used."""
        for words in (self.words_ko, self.words_en):
            Settings.checked(words=words)
        ngrams = self.ngrams or None
        return MetricSettings.checked(ngrams, phrases=self.phrases, diversity=self.diversity)

    def comparison(
        self, article: str, references: Sequence[str], candidate: str | None
    ) -> tuple[Comparison, list[str]]:
        """The comparison that is asked for, and its rows in the order shown."""
        language, settings = detect_language(article), self.settings()
        words, ticked = getattr(self, f"words_{language}"), getattr(self, f"models_{language}")
        texts = article, references, candidate
        found = Comparison(*texts, words=words, own_lengths=not self.one_length, settings=settings)
        if not (names := found.names(name for name in offered(language) if name in ticked)):
            raise InputError("No model is ticked for this article’s language.")
        return found, names


class Card(Entry):
    """A comparison's entry, with what its card shows beside the scores."""

    terms: list[tuple[int, int, str]] = []  # the summary's: start, end and bare form
    similarity: dict[Method, list[list[float]]] = {}  # the summary's phrases × the article's
    trace: Trace | None = None  # of a model that edits
    flags: list[Flag] = []

    @computed_field
    def shared(self) -> dict[Method, list[str]]:
        """The keyphrases' words of which KeyBERTScore counts some part on both sides."""
        found = {}
        for method, sides in self.scored.keyphrases.items() if self.scored else ():
            counted = counted_words(sides.text) & counted_words(sides.candidate)
            words = " ".join(sides.text + sides.candidate).split()
            found[method] = [word for word in words if counted_words([word]) & counted]
        return found


def make_card(comparison: Comparison, name: str) -> Card:
    """The card of one model or given summary. If the model refuses the article, it says why."""
    try:
        card = Card(**dict(comparison.entry(name)))
    except InputError as error:
        return Card(model=name, unavailable=str(error))
    if (trace := comparison.traces.get(name)) and trace.steps:
        card.trace = trace
    if card.scored and card.summary:
        card.flags, notes = find_flags(comparison.article, card.summary, claims=card.scored.claims)
        card.scored.notes += notes
        terms = find_terms(card.summary, comparison.language)
        card.terms = [(term.start, term.end, normalized(term.text)) for term in terms]
        summary = comparison.scorer.read(card.summary)
        for method, sides in card.scored.keyphrases.items():
            if sides.text and sides.candidate:
                theirs = comparison.scorer.article.embed(sides.text)
                cosines = summary.embed(sides.candidate) @ theirs.T
                card.similarity[method] = cosines.astype(float).round(2).tolist()
    return card


def offered(language: str) -> list[str]:
    """The listed models that know `language`. Seq2seq models, which may be missing, come last."""
    editors = [name for name, config in models.editors().items() if config.language == language]
    editors.sort(key=lambda name: (name != "ko-base", name != "ko-paper"))  # the paper's order
    seq2seq = [name for name, named in NAMED.items() if named.language in (language, "any")]
    return list(filter(models.listed().__contains__, [*editors, Lead.name, *seq2seq]))
