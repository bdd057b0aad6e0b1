"""The extractor, the rewriter and its critic as one model."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Self

import numpy as np
import torch

from core.editing.draft import Content, Draft, contents_of
from core.editing.loop import Refinement
from core.editing.merging import side_by_side
from core.editing.trace import SentenceCheck
from core.model.backbone import load_backbone
from core.model.base import Edited, Source, Task
from core.model.config import RewriterConfig
from core.model.critic import Critic, load_critic
from core.model.extracting import ExtractingModel
from core.model.rewriter.check import Sentence, rewrite
from core.model.rewriter.heads import Rewriter
from core.model.rewriter.keywords import PlannedSentences
from core.model.rewriter.passage import Passages
from core.model.rewriter.policy import Decoder, Steering
from core.model.selection.constraints import MIN_GROUP
from core.model.selection.keywords import UNIGRAM
from core.text.article import Article, sources
from core.text.detokenize import detokenize, is_common
from core.text.language import WORDING
from core.text.tails import split_article

FORCED = 1000.0  # the gain of keeping a word that no route may do without
GATHERED = (
    "A rule gathered the draft's words by sentence, in the article's order. The model ordered the"
    " words within each sentence."
)


class RewriterModel(ExtractingModel):
    config: RewriterConfig

    def __init__(self, config: RewriterConfig) -> None:
        super().__init__(config, PlannedSentences(config))
        self.writer = load_backbone(config.writer, config.decoder_layers, True)
        self.rewriter = Rewriter(config, self.writer)
        self.common = frozenset(config.vocabulary)
        self.wording = WORDING[config.language]

    def read(self, articles: Sequence[Article]) -> list[Source]:
        """The extractor reads whole words, and the rewriter edits their heads and tails."""
        return [
            source._replace(article=split_article(whole, self.wording), whole=whole)
            for whole, source in zip(articles, super().read(articles), strict=True)
        ]

    def score_words(self, source: Source) -> np.ndarray:
        """A word's probabilities go to its first token."""
        article, whole = source.article, source.whole or source.article
        by_word = super().score_words(source._replace(article=whole))
        by_token = np.zeros((len(article), by_word.shape[1]), by_word.dtype)
        by_token[np.searchsorted(article.span[:, 0], whole.span[:, 0])] = by_word
        return by_token

    def passages(self, article: Article) -> Passages:
        return Passages(article.words, article.sentences, self.wording, self.common)

    def edit(self, source: Source, probabilities: np.ndarray, draft: Draft, task: Task) -> Edited:
        """Each source sentence that the draft draws on is rewritten on its own."""
        article, (words, max_rounds, check, constraints) = source.article, task
        groups = group_tokens(article, draft)
        if not groups:  # With no word of the article to go by, the search's sentences are taken.
            planned = article.sentence[self.selector.rank(article, probabilities, words).extract]
            groups = {number: [] for number in planned.tolist()}
            groups[int(planned[0])] += range(len(draft))
        passages = self.passages(article)
        held = article.mask(sources(contents_of(draft)))
        needed = np.flatnonzero(article.introductions(held)).tolist() if check else []
        gains: dict[int | None, float] = dict.fromkeys([*needed, *constraints.pinned], FORCED)
        scores = _centred(probabilities[:, UNIGRAM], held, self.config.score_weight)
        sentences = [
            Sentence(
                replace(passages.of(number), banned=constraints.banned),
                tuple(draft[i] for i in group),
                Steering(row, self.config.keep_bias, scores, gains),
                _clauses(article, number, held),
            )
            for row, (number, group) in enumerate(groups.items())
        ]
        decoder = Decoder(self.rewriter, self.rewriter.body.read([s.passage for s in sentences]))
        checked = check and max_rounds > 0
        critic = self.critic() if checked else None
        parts = rewrite(sentences, decoder, max_rounds, critic, partial(self.spell, article))
        order = [i for group in groups.values() for i in group]
        return Edited(
            _with_bans_marked(side_by_side(draft, parts), constraints.banned),
            decoder.passes,
            [_record(article, sentence) for sentence in sentences] if checked else [],
            [GATHERED] if max_rounds and order != sorted(order) else [],
            {n for n, s in zip(groups, sentences, strict=True) if checked and s.cut_by_rule},
        )

    def critic(self) -> Critic:
        """It is loaded on first use, so training needs none."""
        return load_critic(self.config.critic)

    def spell(self, article: Article, draft: Sequence[Content]) -> str:
        """Without a list of common words, as in Korean, every capital stays."""
        common = partial(is_common, article, self.common, self.backbone.knows)
        return detokenize(article, draft, common) if self.common else detokenize(article, draft)

    def move_to(self, device: torch.device) -> Self:
        self.writer.model.to(device)
        return super().move_to(device)


def group_tokens(article: Article, draft: Draft) -> dict[int, list[int]]:
    """By sentence number, the indices of the tokens that are edited against that sentence.

    A stray, from a sentence with too few tokens, goes with the token before it.
    Sentences keep the draft's order unless they are mixed.
    """
    numbers = [None if t.source is None else int(article.sentence[t.source]) for t in draft]
    counts = Counter(number for number in numbers if number is not None)
    own = {
        number
        for number, count in counts.items()
        if count >= min(MIN_GROUP, article.content[article.sentences[number]].sum() or 1)
    } or {number for number, _ in counts.most_common(1)}
    groups: dict[int, list[int]] = {}
    current = next((number for number in numbers if number in own), None)
    for i, number in enumerate(numbers):
        current = number if number in own else current
        if current is not None:
            groups.setdefault(current, []).append(i)
    order = [i for group in groups.values() for i in group]
    return groups if order == sorted(order) else dict(sorted(groups.items()))


def _with_bans_marked(run: Refinement, banned: Container[str]) -> Refinement:
    """It is a ban that deletes a banned word, and not the model."""
    ids = {token.id for token in run.history[0].draft if token.text in banned}
    history = [
        replace(edit, by_rule=ids | edit.by_rule) if edit.op == "delete" else edit
        for edit in run.history
    ]
    return replace(run, history=history)


def _centred(scores: np.ndarray, held: np.ndarray, weight: float) -> dict[int | None, float]:
    """By source position, how far each word `held` scores above their mean, times `weight`."""
    mean = fmean(scores[held].tolist() or [0])
    return {p: weight * (float(scores[p]) - mean) for p in np.flatnonzero(held).tolist()}


def _clauses(article: Article, number: int, held: np.ndarray) -> list[Content]:
    """The fewest clauses that make a whole sentence around its words `held`."""
    own = held & (article.sentence == number)
    own[article.sentences[number][-1]] |= not own.any()
    return article.copies(np.flatnonzero(article.closure(own)))


def _record(article: Article, sentence: Sentence) -> SentenceCheck:
    own = sentence.passage.spans[-1]
    return SentenceCheck(
        start=article.word(own[0]).start,
        end=article.word(own[-1]).end,
        drafts=list(sentence.drafts.values()),
        copied=sentence.passed is None,
    )
