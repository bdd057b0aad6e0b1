"""The anchored heads as a policy of the refinement loop: from logits to edits."""

from itertools import takewhile

import numpy as np
from torch import Tensor

from core.editing.draft import Draft
from core.editing.loop import Belief, Filling, Reposition
from core.model.adapters import Memory
from core.model.anchored.heads import AnchoredEditor
from core.model.anchored.layout import Layout
from core.model.config import AnchoredConfig
from core.model.decoding import (
    MAX_DRAFT,
    MIN_RUNNER_UP,
    RUNNERS_UP,
    Slot,
    fill_surest_first,
    slots_of,
)
from core.model.tensors import IMPOSSIBLE, array
from core.text.article import Article

NEARBY = 3  # tokens on each side, among which a filled word must not stand already


class AnchoredPolicy:
    """Edits drafts of one article. Call it without gradients."""

    def __init__(
        self,
        editor: AnchoredEditor,
        config: AnchoredConfig,
        article: Article,
        memory: Memory,
        wanted: int,
    ) -> None:
        self.editor, self.config = editor, config
        self.article, self.memory, self.wanted = article, memory, wanted
        self.passes = 0
        self._last: tuple[list[Slot], Layout, Tensor] | None = None
        self._pointed: list[Filling | None] = []  # for each open placeholder, its run's word

    def reposition(self, draft: Draft) -> Reposition:
        if not draft:
            return Reposition([])
        layout, hidden = self._decode(slots_of(draft))
        keep, before = (array(x[0]) for x in self.editor.reposition(hidden, [layout]))
        keep = keep - self.config.delete_bias
        kept = np.flatnonzero(keep > 0)
        order = order_by_votes(before[np.ix_(kept, kept)], layout.sentence[1:-1][kept])
        ordered = kept[order]
        links = np.r_[1, _sigmoid(before[ordered[:-1], ordered[1:]]), 1]  # of each with the next
        placed = np.minimum(links[:-1], links[1:])[: len(ordered)]
        return Reposition(ordered.tolist(), _sigmoid(keep).tolist(), placed.tolist())

    def placeholders(self, draft: Draft) -> list[int]:
        if len(draft) >= MAX_DRAFT:
            return [0] * (len(draft) + 1)
        layout, hidden = self._decode(slots_of(draft))
        head = self.editor.placeholder
        on, back = head.runs(hidden, self.memory, [layout])
        onward, backward = self._probabilities(on.logits), self._probabilities(back.logits)
        ends = on.at(onward.argmax(-1)), back.at(backward.argmax(-1))
        free = self._probabilities(head.free(hidden, *ends)).argmax(-1)

        # Where two runs want the same words, the surer one has them.
        taken = layout.held.copy()
        pointers = {1: array(onward[0]), -1: array(backward[0])}
        proposals = [
            (probabilities[slot].max(), slot, step)
            for step, probabilities in pointers.items()
            for slot in np.flatnonzero(probabilities.argmax(1)).tolist()
        ]
        runs = {}
        for _, slot, step in sorted(proposals, reverse=True):
            anchor = int(layout.positions[slot + (step < 0)])
            runs[slot, step] = self._copy_run(anchor, step, pointers[step][slot], taken)

        spare = MAX_DRAFT if self.editor.fill.writes_freely else int((~taken).sum())
        counts, self._pointed = [], []
        for slot, count in enumerate(free[0].tolist()):
            count = min(count, spare)
            spare -= count
            opened = [*runs.get((slot, 1), []), *[None] * count, *runs.get((slot, -1), [])[::-1]]
            counts.append(len(opened))
            self._pointed += opened
        return counts

    def fill(self, draft: Draft) -> dict[int, Filling]:
        """A run's words were settled by its pointer; the rest take one more pass."""
        opened = [i for i, token in enumerate(draft) if token.text is None]
        filled = {i: word for i, word in zip(opened, self._pointed, strict=True) if word}
        slots = slots_of(draft)
        for i, word in filled.items():
            slots[i] = word[:2]
        if waiting := [i for i in opened if i not in filled]:
            layout, hidden = self._decode(slots)
            tokens = [i + 1 for i in waiting]
            logits = self.editor.fill(hidden[0], self.memory.words[0], layout, tokens)
            probabilities = array(logits.softmax(-1).masked_fill(logits <= IMPOSSIBLE, -1))
            filled |= fill_surest_first(
                probabilities, self.article.words, self.config.vocabulary, slots, NEARBY
            )
        return filled

    def _copy_run(
        self, anchor: int, step: int, probabilities: np.ndarray, taken: np.ndarray
    ) -> list[Filling]:
        """The likeliest run from `anchor`, as far as it is not yet `taken`."""
        words = self.article.words
        best, *others = np.argsort(-probabilities, kind="stable")[: 1 + RUNNERS_UP].tolist()
        reach = range(anchor + step, anchor + step * len(probabilities), step)
        runners_up = [
            (" ".join(words[position] for position in sorted(reach[:n])), float(probabilities[n]))
            for n in others
            if probabilities[n] >= MIN_RUNNER_UP
        ]
        run = list(takewhile(lambda position: not taken[position], reach[:best]))
        taken[run] = True
        belief = Belief(float(probabilities[best]), runners_up)
        return [Filling(words[position], position, belief) for position in run]

    def _probabilities(self, logits: Tensor) -> Tensor:
        """The probability of each count in each slot, after the penalty on inserting nothing."""
        logits = logits.clone()
        logits[..., 0] -= self.config.insert_bias
        return logits.softmax(-1)

    def _decode(self, slots: list[Slot]) -> tuple[Layout, Tensor]:
        """One decoder pass, unless the draft is the one that the last pass read."""
        if self._last is None or self._last[0] != slots:
            layout = Layout(self.article, slots, self.wanted)
            self._last = list(slots), layout, self.editor.decoder(self.memory, [layout])
            self.passes += 1
        return self._last[1:]


def order_by_votes(before: np.ndarray, sentence: np.ndarray) -> np.ndarray:
    """Order tokens by the contests they win; `before[i, j] > 0` puts `i` first.

    The tokens of one sentence vote as a block against other sentences, so a close vote
    can swap two sentences but never interleave them. A token with no sentence (-1) stays
    with the one before it. Ties keep the present order.
    """
    if not len(sentence):
        return np.zeros(0, int)
    known = np.flatnonzero(sentence >= 0)
    if len(known):
        nearest = np.searchsorted(known, np.arange(len(sentence)), side="right") - 1
        sentence = sentence[known[np.maximum(nearest, 0)]]
    _, first, block = np.unique(sentence, return_index=True, return_inverse=True)
    member = np.eye(len(first), dtype=np.float32)[block]
    between = member.T @ np.tanh(before / 2) @ member
    np.fill_diagonal(between, 0)
    block_wins = (between > 0).sum(1)
    wins = (np.tanh(before / 2) * (block == block[:, None])).sum(1)
    strict = ((before > 0) & (block == block[:, None])).sum(1)
    return np.lexsort((-wins, -strict, first[block], -block_wins[block]))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
