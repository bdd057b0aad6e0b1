"""The drafts that the rewriter learns from, and the oracle's edits to them."""

import random
from itertools import pairwise

import numpy as np

from core.model.rewriter.heads import MAX_FREE
from core.model.rewriter.layout import Layout
from core.model.rewriter.passage import Item, Items, Passage
from core.training.rewriter.alignment import keywords_of

STARTS = {"generous": 76, "exact": 6, "sparse": 8, "shuffled": 5, "source": 3, "empty": 2}  # %
MARGIN = 0.85  # how often the content words on one side of the target are all among the keywords
STRANGERS = 0.08  # the share of first drafts that get words from elsewhere


def start(passage: Passage, target: Items, rng: random.Random) -> Items:
    """A first draft: mostly generous keywords; else sparse or shuffled ones, all, or none."""
    [kind] = rng.choices(list(STARTS), list(STARTS.values()))
    if kind in ("source", "empty"):
        return tuple(map(passage.copy, passage.sentence)) if kind == "source" else ()
    own = {item.at for item in target if item.at in passage.sentence}
    content = passage.content_words
    if kind == "generous":
        low = 0 if rng.random() < MARGIN else rng.randint(passage.sentence.start, min(own))
        high = content[-1] if rng.random() < MARGIN else rng.randint(max(own), len(passage.words))
        return tuple(passage.copy(at) for at in content if low <= at <= high or at in own)
    chosen = sorted(keywords_of(passage, target), key=lambda item: item.at)
    if kind == "exact":
        return tuple(chosen)
    share = rng.uniform(0.3, 1)
    strays = [passage.copy(at) for at in content if at not in own and rng.random() < 0.15]
    chosen = sorted([item for item in chosen if rng.random() < share] + strays, key=lambda i: i.at)
    if kind == "shuffled":
        rng.shuffle(chosen)
    return tuple(chosen)


def fuller(passage: Passage, target: Items, rng: random.Random) -> Items:
    """The target with one of the runs that it leaves out put back, if it has such a run.

    From these the model learns to build on a word that it is made to keep.
    """
    used = {item.at for item in target}
    gaps = [
        (i, run)
        for i, (left, right) in enumerate(pairwise(target), 1)
        if left.at in passage.sentence and used.isdisjoint(run := range(left.at + 1, right.at))
        if any(at in passage.content_words for at in run)
    ]
    i, run = rng.choice(gaps or [(0, range(0))])
    return (*target[:i], *map(passage.copy, run), *target[i:])


def with_strangers(draft: Items, other: Passage, rng: random.Random) -> Items:
    """Now and then, the draft with a word or two of another article."""
    items, words = list(draft), list(filter(other.wording.is_content, other.words))
    for word in rng.choices(words, k=rng.randint(1, 2)) if rng.random() < STRANGERS else ():
        items.insert(rng.choice([0, len(items), rng.randint(0, len(items))]), Item(word))
    return tuple(items)


def nearly_finished(passage: Passage, target: Items, rng: random.Random) -> Items:
    """The target with a few faults, or none: words lost, added, replaced or out of place."""
    draft, wording = list(target), passage.wording
    small = [word for word in passage.words if not wording.is_content(word)]
    for fault in rng.choices(["lost", "wrong", "extra", "run"], [4, 2, 2, 2], k=rng.randrange(3)):
        i = rng.randrange(len(draft))
        if fault == "run":
            held, at = {item.at for item in draft}, draft[i].at + 1
            while at in passage.sentence and at not in held and rng.random() < 0.7:
                i, at = i + 1, at + 1
                draft.insert(i, passage.copy(at - 1))
        elif fault == "extra":
            draft.insert(i, Item(rng.choice([draft[i].word, *wording.writable[:8], *small])))
        elif len(draft) > 3 and (not wording.is_content(draft[i].word or "") or rng.random() < 0.4):
            draft[i : i + 1] = [Item(rng.choice(wording.writable))] if fault == "wrong" else []
    return tuple(draft)


def match(draft: Items, target: Items) -> list[int | None]:
    """For each token, its index in the target, or None if it is to be deleted.

    A token is the target's word from the same place in the passage. Failing that, it is the same
    word between its matched neighbours.
    """
    places = {item: j for j, item in enumerate(target) if item.at >= 0}
    found = [places.pop(item, None) for item in draft]
    for i, item in enumerate(draft):
        if found[i] is None:
            low = next((j for j in found[:i][::-1] if j is not None), -1)
            high = next((j for j in found[i:] if j is not None), len(target))
            between = (j for j in range(low + 1, high) if j not in found)
            found[i] = next((j for j in between if target[j].word == item.word), None)
    return found


def slot_labels(layout: Layout, places: list[int], target: Items) -> np.ndarray:
    """(slots, 3): the words that each slot lacks, counted as the placeholder head counts them.

    `places` are the tokens' rising indices in the target. A slot that the head can't fill has -1.
    """
    labels = np.full((len(places) + 1, 3), -1)
    for slot, (low, high) in enumerate(pairwise([-1, *places, len(target)])):
        copies = [
            item.at if item.at >= 0 and item == layout.passage.copy(item.at) else -2
            for item in target[low + 1 : high]
        ]
        after, before = (layout.beside[slot, side, : layout.room[slot, side]] for side in (0, 1))
        following = _shared(copies, after.tolist())
        preceding = _shared(copies[following:][::-1], before.tolist())
        if (others := len(copies) - following - preceding) <= MAX_FREE:
            labels[slot] = following, preceding, others
    return labels


def _shared(a: list[int], b: list[int]) -> int:
    """The length of the common opening."""
    pairs = list(zip(a, b, strict=False))
    return next((n for n, (x, y) in enumerate(pairs) if x != y), len(pairs))
