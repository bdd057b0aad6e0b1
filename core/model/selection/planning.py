"""Choosing sentences, with or without their optional clauses, up to a word budget.

One search serves twice. Given a reference's n-grams it projects the reference onto the
article, which makes a training target. Given the extractor's probabilities it finds the
extract of highest expected overlap, from whose sentences the keywords are taken. An
n-gram gains less each time it recurs, which is what keeps a summary from repeating. A plan
that takes a sentence without one that it needs, such as a name's introduction, loses most of
its score.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.text.article import Article
from core.text.clauses import Flaw

BEAM = 6
MAX_CHOICES = 4  # clauses of one sentence that are weighed; shorter ones are simply kept
# In matched n-grams, for each word of a sentence that is:
BROKEN_COST = 0.35  # broken
WHOLE_COST = 0.05  # said whole
# What is left of a plan's score for each dependency that it leaves unmet,
UNMET = 0.3
NOT_YET_MET = 0.85  # and while it may still grow;
DOUBTFUL = 0.94  # and for all the dependencies together that aren't sure


class Gains(NamedTuple):
    """What an extract gains from each n-gram, by its number, and from each word's position."""

    first: np.ndarray  # the first time that it is said
    again: np.ndarray  # each later time,
    repeats: np.ndarray  # up to this many
    position: np.ndarray  # for each word of the article


class Plan(NamedTuple):
    score: float
    positions: np.ndarray  # the words taken, in the article's order


def variants(article: Article, number: int) -> list[np.ndarray]:
    """The ways to say one sentence, each as the positions of its words; the longest first."""
    sentence = article.sentences[number]
    positions = np.arange(sentence.start, sentence.stop)
    positions = positions[~article.aside[positions]]
    optional = [clause for clause in article.clauses[number] if not clause.aside]
    optional = sorted(optional, key=lambda clause: clause.start - clause.stop)[:MAX_CHOICES]
    inside = [(positions >= clause.start) & (positions < clause.stop) for clause in optional]
    found = {positions.tobytes(): positions}
    for count in range(1, len(inside) + 1):
        for dropped in combinations(inside, count):
            rest = positions[~np.any(dropped, 0)]
            found[rest.tobytes()] = rest
    return list(found.values())


def best_plans(
    article: Article,
    gains: Gains,
    budget: int,
    strictness: float,
    required: Sequence[int] = (),
    allowed: np.ndarray | None = None,
) -> list[Plan]:
    """Extracts by falling F-measure, discounted by how far their length is from `budget`.

    Each has the sentences whose numbers are `required`, and no other that `allowed` is false for.
    """
    numbers = [n for n in _shortlist(article, gains, budget) if allowed is None or allowed[n]]
    numbers = sorted({*numbers, *required})
    options = [(number, positions) for number in numbers for positions in variants(article, number)]
    sentence = np.array([number for number, _ in options])
    sizes = np.array([article.size[positions].sum() for _, positions in options])
    flaws = np.array(article.flaws)[sentence]
    bonus = np.array([gains.position[positions].sum() for _, positions in options])
    bonus -= BROKEN_COST * sizes * (flaws == Flaw.BROKEN)
    spoken = np.bincount(article.sentence, article.size)[sentence]
    bonus -= WHOLE_COST * sizes * (sizes >= 0.9 * spoken)
    counts, grams = _count_grams(article, [positions for _, positions in options])
    first, again, repeats = (values[grams].astype(np.float32) for values in gains[:3])
    wants, meets, sure = _dependencies(article, [positions for _, positions in options], budget)

    scored: dict[tuple[int, ...], float] = {}
    beam: list[tuple[int, ...]] = [()]
    while beam:
        grown: dict[tuple[int, ...], float] = {}
        for chosen in beam:
            held = list(chosen)
            said = counts + counts[held].sum(0)
            value = np.minimum(said, 1) @ first + np.clip(said - 1, 0, repeats) @ again
            length = np.maximum(sizes + sizes[held].sum(), 1)
            still_open = (wants | wants[held].any(0)) & ~(meets | meets[held].any(0))
            unmet = (still_open & sure).sum(1)
            measure = np.maximum(value + bonus + bonus[held].sum(), 1e-3) / (length + budget)
            measure *= DOUBTFUL ** (still_open & ~sure).any(1)
            fit = measure * np.exp(-strictness * np.log(length / budget) ** 2) * UNMET**unmet
            measure *= NOT_YET_MET**unmet
            free = ~(sentence[:, None] == sentence[held]).any(1)
            if len(held) < len(required):
                free = sentence == required[len(held)]
            for option in _best(fit, free) + _best(measure, free):
                plan = tuple(sorted([*held, option]))
                if len(plan) >= len(required):
                    scored[plan] = float(fit[option])
                if length[option] < budget or len(plan) < len(required):
                    grown[plan] = float(measure[option])
        beam = sorted(grown, key=lambda plan: -grown[plan])[:BEAM]
    best = sorted(scored, key=lambda plan: -scored[plan])[:BEAM]
    return [Plan(scored[p], np.concatenate([options[option][1] for option in p])) for p in best]


def _best(values: np.ndarray, allowed: np.ndarray) -> list[int]:
    indices = np.flatnonzero(allowed)
    return [int(i) for i in indices[np.argsort(-values[indices], kind="stable")[:BEAM]]]


def _shortlist(article: Article, gains: Gains, budget: int) -> list[int]:
    """The most promising sentences, enough to fill the budget three times, and those they need."""
    gram, _, last = article.grams.T
    value = np.bincount(last, gains.first[gram], len(article)) + gains.position
    sizes = np.bincount(article.sentence, article.size)
    broken = np.array(article.flaws) == Flaw.BROKEN
    promise = (np.bincount(article.sentence, value) - BROKEN_COST * sizes * broken) / (sizes + 15)
    ranked = np.argsort(-promise, kind="stable")
    enough = int(np.searchsorted(np.cumsum(sizes[ranked]), 3 * budget)) + 1
    chosen = set(ranked[: max(10, enough)].tolist())
    for words, met_by, _, room, _ in article.dependencies:
        helpers = [int(article.sentence[span[-1]]) for span in met_by if span]
        wanted = room or article.sentence[words.start] in ranked[:BEAM]
        if wanted and chosen.isdisjoint(helpers):
            chosen.update(helpers[:1])
    return sorted(chosen)


def _dependencies(
    article: Article, options: list[np.ndarray], budget: int
) -> tuple[np.ndarray, ...]:
    """Which dependencies each option has, which it meets, and which of them are sure."""
    used = article.mask(np.concatenate(options))
    found = [d for d in article.dependencies if d.room <= budget and used[d.words].any()]
    wants, meets = np.zeros((2, len(options), len(found)), bool)
    bounds = [(i, s.start, s.stop) for i, d in enumerate(found) for s in d.met_by]
    owner, *spans = np.array(bounds, int).reshape(-1, 3).T
    own = np.array([(d.words.start, d.words.stop) for d in found], int).reshape(-1, 2).T
    for row, positions in enumerate(options):
        wants[row] = np.less(*np.searchsorted(positions, own))
        meets[row, owner[np.less(*np.searchsorted(positions, spans))]] = True
    return wants, meets, np.array([d.sure for d in found], bool)


def _count_grams(article: Article, options: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """How often each option says each n-gram, (options, n-grams), and the n-grams' numbers."""
    positions = np.unique(np.concatenate(options))
    used = article.mask(positions)
    gram, first, last = article.grams[used[article.grams[:, 1]] & used[article.grams[:, 2]]].T
    grams, column = np.unique(gram, return_inverse=True)
    counts = np.zeros((len(options), len(grams)), np.float32)
    for row, option in zip(counts, options, strict=True):
        used[positions], used[option] = False, True
        row += np.bincount(column[used[first] & used[last]], minlength=len(grams))
    return counts, grams
