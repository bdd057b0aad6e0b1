"""What the extractor and the editor should have said, worked out from a reference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.editing.draft import Content
from core.model.selection.chains import as_chain
from core.model.selection.keywords import BIGRAM, EXTRACT, LINKS, UNIGRAM
from core.model.selection.reference import Reference
from core.text.alignment import anchor
from core.text.article import sources
from core.training.anchored.headlines import chain_of, kept, same_word, spelt_out

SHARPNESS = 30  # how fast an extract's share of the labels falls with its score


class Targets(NamedTuple):
    labels: np.ndarray  # (words, LINKS), what the extractor should predict
    summary: list[Content]  # what the editor should reach
    chain: Sequence[int] = ()  # the source positions of a reference that only leaves words out


def aligned_targets(reference: Reference) -> Targets:
    """The reference itself. The keywords are the source words that it is aligned with."""
    labels, summary = _overlap_labels(reference), reference.aligned()
    labels[:, UNIGRAM] = labels[:, EXTRACT] = reference.article.mask(sources(summary))
    return Targets(labels, summary, as_chain(summary))


def headline_targets(reference: Reference) -> Targets:
    """As `aligned_targets`, but a word is also aligned with its other tenses and long forms."""
    article, labels = reference.article, _overlap_labels(reference)
    aligned = anchor(article, spelt_out(reference.summary.words), alike=same_word)
    labels[:, UNIGRAM] = labels[:, EXTRACT] = article.mask(kept(article, sources(aligned)))
    return Targets(labels, reference.aligned(), chain_of(article, aligned))


def projected_targets(reference: Reference) -> Targets:
    """The reference projected onto the article's clauses.

    A projection is fluent, and it does what distillation does in the paper: it leaves one
    right answer. EXTRACT is labelled from several good extracts, not only the best.
    """
    labels, plans = _overlap_labels(reference), reference.projections()
    shares = np.array([(plan.score / plans[0].score) ** SHARPNESS for plan in plans])
    for plan, share in zip(plans, shares / shares.sum(), strict=True):
        labels[plan.positions, EXTRACT] += share
    summary = reference.article.copies(reference.in_order(plans[0].positions))
    return Targets(labels.clip(0, 1), summary)


def _overlap_labels(reference: Reference) -> np.ndarray:
    """For each word, the share of the unigrams and bigrams ending in it that the reference has."""
    article = reference.article
    labels = np.zeros((len(article), LINKS), np.float32)
    gram, _, last = article.grams.T
    for column, kind in ((UNIGRAM, ~article.paired[gram]), (BIGRAM, article.paired[gram])):
        hits = np.bincount(last[kind], reference.counts[gram[kind]] > 0, len(article))
        labels[:, column] = hits / np.maximum(np.bincount(last[kind], minlength=len(article)), 1)
    return labels
