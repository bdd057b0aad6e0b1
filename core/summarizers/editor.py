"""EditKSum as a summariser: text → keywords → starting draft → trace."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from core.device import chosen_device
from core.editing.draft import TAIL, Content, contents_of, start_draft
from core.editing.trace import Keyword, Trace, TraceToken, record_steps
from core.errors import InputError
from core.model.base import EditKSum, Source, Task
from core.model.checkpoint import load_checkpoint
from core.model.decoding import MAX_DRAFT
from core.model.selection.constraints import UNCONSTRAINED, Constraints, find_constraints
from core.model.selection.keywords import Candidates
from core.recent import recent
from core.summarizers.base import Settings, check_text
from core.summarizers.pasted import genre_notes, set_aside
from core.text.alignment import anchor_words
from core.text.article import Article, read_article, sources
from core.text.hyphens import join_broken_words, join_korean_words
from core.text.language import language_warning
from core.text.markup import plain_text
from core.text.sentences import has_stops

REMEMBERED = 32  # articles, each with up to about 12 MB of states
REMEMBERED_CHARACTERS = 20_000
UNPUNCTUATED = (
    "The text has hardly any full stops, so its sentences were guessed and the summary may"
    " break off."
)
CUT_BY_RULE = "A sentence could not be rewritten without a banned word, so a rule cut the word out."


class EditSummarizer:
    def __init__(self, name: str, model: EditKSum) -> None:
        self.name, self.model, self.config = name, model, model.config

    @classmethod
    def load(cls, name: str, folder: Path) -> "EditSummarizer":
        summarizer = cls(name, load_checkpoint(folder).move_to(chosen_device()))
        read_article("warming up", summarizer.config.language)  # loads the language's tools
        return summarizer

    @torch.no_grad()
    def summarize(
        self,
        text: str,
        settings: Settings,
        draft: Sequence[TraceToken] | None = None,
        remember: bool = False,
    ) -> Trace:
        """With `draft`, start from those tokens, each at the word where its `start` lies.

        Calls that `remember` share the encoder's pass, for when only the settings change.
        """
        began = time.perf_counter()
        traced = draft is not None
        if settings.start == "source" and settings.keywords is None and not traced:
            _check_draft(len(self._article(text)))  # before the encoder, so the refusal is quick
        recalled = remember and len(text) <= REMEMBERED_CHARACTERS
        source = _read_recent(self, text, traced) if recalled else self.read(text, traced)
        article = source.article
        given = None if draft is None else _contents(article, draft)
        words = settings.words or self.config.aim(article.length, self.config.reader_words)
        trace = self.edit(source, settings.model_copy(update={"words": words}), given)
        trace.notes += self._cautions(article)
        trace.seconds = round(time.perf_counter() - began, 3)
        return trace

    def _cautions(self, article: Article) -> list[str]:
        """The first reason why the text is not this model's kind, if there is one."""
        if warning := language_warning(article.text, self.config.language):
            return [warning]
        if not self.model.selector.uses_sentences:
            return []
        unpunctuated = [] if has_stops(article.words) else [UNPUNCTUATED]
        return genre_notes(article.text, self.name) or unpunctuated

    @torch.no_grad()
    def read(self, text: str, traced: bool = False) -> Source:
        """The encoder's pass, which any number of calls of `edit` can share."""
        return self.model.read([self._article(text, traced)])[0]

    @torch.no_grad()
    def read_all(self, texts: Sequence[str]) -> list[Source]:
        return self.model.read([self._article(text) for text in texts])

    @torch.no_grad()
    def extract(self, source: Source, words: int) -> str:
        """What the selector's search would give on its own, with no editor."""
        article = source.article
        found = self.model.selector.extract(article, self.model.score_words(source), words)
        return self.model.spell(article, article.copies(found))

    def _article(self, text: str, traced: bool = False) -> Article:
        """A trace's text has had its markup read, and a second reading could shift its offsets."""
        check_text(text)
        text = text if traced else plain_text(text)
        check_text(text, self.config.min_words)
        whole = join_korean_words(join_broken_words(text, self.model.backbone.knows))
        return read_article(whole, self.config.language)[0]

    @torch.no_grad()
    def edit(self, source: Source, settings: Settings, given: list[Content] | None = None) -> Trace:
        """Everything after the encoder. `given` is a starting draft, in place of keywords.

        With no length in `settings`, it aims at that of the model's corpus, as evaluation needs.
        """
        article = source.article
        wanted = settings.words or self.config.aim(article.length)
        settings = settings.model_copy(update={"words": wanted})
        probabilities = self.model.score_words(source)
        constraints = self._constraints(article, probabilities, settings)
        while True:
            found, keywords, contents = self._start(
                article, probabilities, settings, given, constraints
            )
            draft = start_draft(contents)
            task = Task(wanted, settings.max_rounds, settings.check, constraints)
            run, passes, checks, notes, unwritable = self.model.edit(
                source, probabilities, draft, task
            )
            if not unwritable or constraints.avoided:
                break
            # Choose again, and of the sentences with a banned word take only those that did well.
            well = set(article.sentence[sources(contents)].tolist()) - unwritable
            holding = article.sentence[[word in constraints.banned for word in article.words]]
            avoided = set(holding.tolist()) - well
            if len(avoided) == len(article.sentences):
                break
            constraints = constraints._replace(avoided=avoided)
        default = settings.top_n is None and settings.threshold is None
        top_n = self.model.selector.default_count(found) if default else settings.top_n
        scores = [round(score, 4) for score in found.scores.tolist()]
        return Trace(
            model=self.name,
            text=article.text,
            keywords=[Keyword(**article.word(p)._asdict(), score=scores[p]) for p in keywords],
            steps=record_steps(run.history, article.span.tolist()),
            summary=self.model.spell(article, contents_of(run.draft)),
            stop_reason=run.stop_reason,
            rounds=run.rounds,
            keep_probabilities=[
                {key: round(p, 4) for key, p in keep.items()} for keep in run.keep_probabilities
            ],
            decoder_passes=passes,
            heads=self.config.heads,
            settings=settings.model_dump() | {"top_n": top_n},
            notes=[*notes, CUT_BY_RULE] if unwritable else list(notes),
            checks=list(checks),
            set_aside=set_aside(article.boilerplate),
            pinned=[token.id for token in draft if token.source in constraints.pinned],
            banned=[token.id for token in draft if token.text in constraints.banned],
        )

    def _constraints(
        self, article: Article, probabilities: np.ndarray, settings: Settings
    ) -> Constraints:
        """A word is pinned in a sentence that the summary would have anyway, if there is one."""
        if not (settings.pin or settings.ban):
            return UNCONSTRAINED
        found = self.model.selector.rank(article, probabilities, settings.words or 0)
        preference = found.scores + np.isin(article.sentence, article.sentence[found.extract])
        return find_constraints(article, settings.pin or "", settings.ban or "", preference)

    def _start(
        self,
        article: Article,
        probabilities: np.ndarray,
        settings: Settings,
        given: list[Content] | None,
        constraints: Constraints,
    ) -> tuple[Candidates, list[int], list[Content]]:
        """The selector's candidates, the keywords' source positions, and the starting draft."""
        selector = self.model.selector
        selector = selector if constraints is UNCONSTRAINED else selector.under(constraints)
        found = selector.rank(article, probabilities, settings.words or 0)
        keywords = found.select(settings.top_n, settings.threshold)
        if settings.top_n is None and settings.threshold is None:
            keywords = found.select_anchored(selector.default_count(found))
        if given is None and settings.keywords is not None:
            given = anchor_words(article, found.scores, settings.keywords)
        if given is None:
            contents = article.copies(_start_positions(article, keywords, found.scores, settings))
        else:
            contents, keywords = given, sources(given)
        start = constraints.in_draft(article, contents)
        _check_draft(len(start))
        return found, sorted({*keywords, *sources(set(start) - set(contents))}), start


_read_recent = recent(REMEMBERED)(EditSummarizer.read)


def _contents(article: Article, draft: Sequence[TraceToken]) -> list[Content]:
    """Placeholders are left out: the model decides afresh where words are missing."""
    positions = {start: position for position, start in enumerate(article.span[:, 0].tolist())}
    found = [(TAIL + t.text if t.tail else t.text, positions.get(t.start)) for t in draft if t.text]
    return [
        (text if position is None else article.words[position], position)
        for text, position in found
    ]


def _check_draft(tokens: int) -> None:
    if tokens > MAX_DRAFT:
        raise InputError(
            f"The starting draft has {tokens:,} words and marks, and the limit is {MAX_DRAFT:,}."
        )


def _start_positions(
    article: Article, keywords: list[int], scores: np.ndarray, settings: Settings
) -> list[int]:
    rng = random.Random(settings.seed)
    match settings.start:
        case "keywords":
            return sorted(keywords)
        case "ranked":
            return sorted(keywords, key=lambda position: -scores[position])
        case "shuffled":
            return rng.sample(keywords, len(keywords))
        case "random":
            words = np.flatnonzero(article.size).tolist()
            return sorted(rng.sample(words, min(len(keywords), len(words))))
        case "empty":
            return []
        case "source":
            return list(range(len(article)))
