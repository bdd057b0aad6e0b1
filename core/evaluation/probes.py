"""Typed drafts that show whether an article model's edits follow from its draft."""

import random
from statistics import fmean

import numpy as np

from core.editing.trace import Trace
from core.model.base import Source
from core.summarizers.base import Settings
from core.summarizers.editor import EditSummarizer
from core.text.words import fold, split_words

STRAYS = 3


def probe(model: EditSummarizer, source: Source, own: Trace) -> dict[str, float]:
    """How many words of two spoilt drafts the model keeps, in percent; none for a short text.

    One draft is the keywords of `own` with lone words from other sentences, and one the content
    words of two other sentences. A word is kept if that very token is in the last draft.
    """
    article, rng = source.article, random.Random(own.text)
    keywords = np.flatnonzero(np.isin(article.span[:, 0], [k.start for k in own.keywords])).tolist()
    used = set(article.sentence[keywords].tolist())
    said = {fold(word.text) for word in split_words(own.summary)}
    unused = (s for number, s in enumerate(article.sentences) if number not in used)
    others = [words for s in unused if len(words := [p for p in s if article.content[p]]) >= 4]
    new = [found for s in others if (found := [p for p in s if fold(article.words[p]) not in said])]
    if len(new) < STRAYS or not keywords:
        return {}

    def kept(positions: list[int]) -> dict[int, float]:
        typed = " ".join(article.words[position] for position in positions)
        steps = model.edit(source, Settings(keywords=typed, check=False)).steps
        last = {token.id for token in steps[-1].tokens}
        return {p: 100 * (t.id in last) for p, t in zip(positions, steps[0].tokens, strict=False)}

    strays = [rng.choice(positions) for positions in rng.sample(new, STRAYS)]
    spoilt = kept(sorted(keywords + strays))
    elsewhere = kept(sorted(p for positions in rng.sample(others, 2) for p in positions))
    return {
        "strays_deleted": 100 - fmean(spoilt.get(position, 0) for position in strays),
        "keywords_kept": fmean(spoilt.get(position, 0) for position in keywords),
        "others_kept": fmean(elsewhere.values()),
    }
