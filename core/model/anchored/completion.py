"""The check of an anchored article model: a rule finishes the sentences that it left unfinished.

The heads copy runs of the source, and now and then stop short of a subject, a final verb or a
name's introduction. The rule's edits come last, in a round of their own, and are marked.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.editing.draft import Content, contents_of
from core.editing.loop import Refinement
from core.editing.oracle import copy_by_rule
from core.text.article import Article, sources
from core.text.words import fold

MIN_SHARE = 0.3  # of its whole sentence; a smaller fragment is deleted, not finished


def complete(article: Article, run: Refinement) -> Refinement:
    draft = contents_of(run.draft)
    target = whole_sentences(article, draft)
    if not target or [fold(text) for text, _ in draft] == [fold(text) for text, _ in target]:
        return run
    edits = copy_by_rule(run.draft, target, run.next_id).history[1:]
    last = max(run.rounds, run.history[-1].round + 1)
    marked = [replace(edit, round=last) for edit in edits]
    return replace(run, history=[*run.history, *marked], rounds=last)


def whole_sentences(article: Article, draft: Sequence[Content]) -> list[Content]:
    """The draft's sentences, whole, in its order unless one of them needs another."""
    positions = sources(draft)
    held = article.mask(positions)
    had, whole = (
        np.bincount(article.sentence, article.size * mask) for mask in (held, article.closure(held))
    )
    share = had / np.maximum(whole, 1)
    kept = (share >= min(MIN_SHARE, share.max())) & (had > 0)
    kept[[article.sentence[words[-1]] for words in article.needed(article.closure(held))]] = True
    mask = article.complete(held & kept[article.sentence])
    order = [n for n in dict.fromkeys(article.sentence[positions].tolist()) if kept[n]]
    if any(mask[dependency.words].any() for dependency in article.dependencies):
        order.sort()
    return article.copies(p for number in order for p in article.sentences[number] if mask[p])
