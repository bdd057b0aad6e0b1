"""The anchored model's extractor and the rewriter as one model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Self

import numpy as np
import torch

from core.editing.draft import Content, Draft, Token, contents_of
from core.editing.loop import refine
from core.editing.trace import SentenceCheck
from core.model.anchored.extractor import Extractor
from core.model.anchored.features import word_features
from core.model.base import Edited, EditKSum, Source
from core.model.config import ModelConfig
from core.model.masked_lm import load_masked_lm
from core.model.rewriter.check import Sentence, rewrite
from core.model.rewriter.heads import Rewriter
from core.model.rewriter.judge import load_judge
from core.model.rewriter.keywords import PlannedClauses
from core.model.rewriter.passage import Item, Items, Passage, Passages, plain
from core.model.rewriter.policy import Decisions
from core.model.rewriter.replay import Replay
from core.model.selection.keywords import UNIGRAM
from core.text.article import Article, sources
from core.text.detokenize import detokenize

MIN_GROUP = 3  # tokens from one sentence; fewer are strays in a neighbour's draft
GATHERED = (
    "A rule gathered the draft's words by sentence, in the article's order. The model ordered the"
    " words within each sentence."
)


class RewriterModel(EditKSum):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config, PlannedClauses(config))
        inputs = len(config.encoder_layers) * self.backbone.width
        self.extractor = Extractor(inputs, config.extractor_width, config.word_layers, False)
        self.writer = writer = load_masked_lm(config.writer, config.decoder_layers)
        self.rewriter = Rewriter(config, writer)
        self.judge = load_judge(config.judge)
        self.common = frozenset(config.vocabulary)

    def read(self, articles: Sequence[Article]) -> list[Source]:
        texts = [article.words for article in articles]
        states = self.backbone.encode(texts, self.config.encoder_layers, self.config.window)
        return list(map(Source, articles, states, map(word_features, articles)))

    def score_words(self, source: Source) -> np.ndarray:
        return self.extractor.probabilities([source])[0]

    def edit(
        self,
        source: Source,
        probabilities: np.ndarray,
        words: int,
        draft: Draft,
        max_rounds: int,
        check: bool = True,
    ) -> Edited:
        """Each source sentence that the draft draws on is rewritten on its own."""
        article = source.article
        groups = group_tokens(article, draft)
        if not groups:  # With no word of the article to go by, the search's sentences are taken.
            planned = article.sentence[self.selector.rank(article, probabilities, words).extract]
            groups = {number: [] for number in planned.tolist()}
            groups[int(planned[0])] += range(len(draft))
        passages = Passages(article.words, article.sentences, self.common)
        needed = article.introductions(article.mask(sources(contents_of(draft))))
        sentences = [
            _sentence(article, passages.of(number), [draft[i] for i in group], needed)
            for number, group in groups.items()
        ]
        scores = _centred_scores(draft, probabilities[:, UNIGRAM])
        for sentence, group in zip(sentences, groups.values(), strict=True):
            sentence.scores = [scores[i] for i in group]
        replay = partial(Replay, sentences, list(groups.values()), partial(_content, article))
        if not max_rounds:
            return Edited(refine(draft, replay(), 0), 0)

        def spell(passage: Passage, items: Items) -> str:
            return self.spell(article, [_content(article, passage, item) for item in items])

        prefix = self.rewriter.body.read([sentence.passage for sentence in sentences])
        decisions = Decisions(self.rewriter, prefix)
        rewrite(sentences, decisions, self.config, max_rounds, self.judge if check else None, spell)
        run = refine(draft, replay(), max_rounds)
        if run.stop_reason == "unchanged" and any(s.lane and s.lane.cycled for s in sentences):
            run = replace(run, stop_reason="cycle")
        order = [i for group in groups.values() for i in group]
        checks = [_record(article, sentence) for sentence in sentences] if check else []
        return Edited(run, decisions.passes, checks, [GATHERED] * (order != sorted(order)))

    def spell(self, article: Article, draft: Sequence[Content]) -> str:
        return detokenize(article, draft, self.common)

    def move_to(self, device: torch.device) -> Self:
        self.writer.model.to(device)
        self.judge.model.to(device)
        return super().move_to(device)


def group_tokens(article: Article, draft: Draft) -> dict[int, list[int]]:
    """By sentence number, the indices of the tokens that are edited against that sentence.

    A stray goes with the token before it. Sentences keep the draft's order unless they are mixed.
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


def _centred_scores(draft: Draft, scores: np.ndarray) -> list[float]:
    """How far each token's score is above the draft's mean; 0 for a word of no source."""
    mean = fmean([scores[token.source] for token in draft if token.source is not None] or [0])
    return [0.0 if token.source is None else float(scores[token.source] - mean) for token in draft]


def _sentence(
    article: Article, passage: Passage, tokens: Sequence[Token], needed: np.ndarray
) -> Sentence:
    own = passage.spans[-1]
    held = [position for position in own if any(token.source == position for token in tokens)]
    clauses = article.closure(article.mask(held or own[-1:]))
    copy = (passage.copy(at) for at, p in zip(passage.sentence, own, strict=True) if clauses[p])
    start = tuple(passage.item(token.text, token.source) for token in tokens)
    return Sentence(
        passage, start, tuple(copy), {plain(article.words[p]) for p in own if needed[p]}
    )


def _content(article: Article, passage: Passage, item: Item) -> Content:
    """A word that the model wrote has no source position, not even as a form of a source word."""
    if item.at >= 0 and item == passage.copy(item.at):
        return article.words[passage.positions[item.at]], passage.positions[item.at]
    return item.word or "", None


def _record(article: Article, sentence: Sentence) -> SentenceCheck:
    own = sentence.passage.spans[-1]
    return SentenceCheck(
        start=article.word(own[0]).start,
        end=article.word(own[-1]).end,
        drafts=list(sentence.drafts.values()),
        copied=sentence.lane is None,
    )
