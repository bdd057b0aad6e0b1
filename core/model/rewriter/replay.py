"""The sentences' chosen paths, side by side, as one policy of the refinement loop."""

from collections.abc import Callable, Sequence

from core.editing.draft import Content, Draft
from core.editing.loop import Filling, Reposition
from core.model.rewriter.check import Sentence
from core.model.rewriter.passage import Item, Items, Passage
from core.model.rewriter.policy import Round


class Replay:
    """Makes, round by round, the edits that each sentence's path made.

    `groups` holds, for each sentence, the indices of its tokens in the starting draft.
    """

    def __init__(
        self,
        sentences: Sequence[Sentence],
        groups: Sequence[Sequence[int]],
        content: Callable[[Passage, Item], Content],
    ) -> None:
        self.sentences, self.groups, self.content = sentences, groups, content
        self.waiting = [s.lane.history if s.lane else [_to(s.start, s.copy)] for s in sentences]
        self.items = [sentence.start for sentence in sentences]
        self.rounds: list[Round] = []

    def reposition(self, draft: Draft) -> Reposition:
        self.rounds = [
            rounds.pop(0) if rounds else _to(items, items)
            for rounds, items in zip(self.waiting, self.items, strict=True)
        ]
        order, keep, placed = [], dict[int, float | None](), list[float | None]()
        for group, made in zip(self.groups, self.rounds, strict=True):
            order += [group[i] for i in made.order]
            keep |= zip(group, made.keep, strict=True)
            placed += made.links
        self.items = [made.items for made in self.rounds]
        indices = iter(range(sum(map(len, self.items))))
        self.groups = [[next(indices) for _ in items] for items in self.items]
        return Reposition(order, [keep[i] for i in range(len(draft))], placed)

    def placeholders(self, draft: Draft) -> list[int]:
        """One sentence's last slot is the next one's first."""
        counts = [0]
        for made in self.rounds:
            counts[-1:] = [counts[-1] + made.counts[0], *made.counts[1:]]
        return counts

    def fill(self, draft: Draft) -> dict[int, Filling]:
        words = [
            Filling(*self.content(sentence.passage, item), belief)
            for sentence, made in zip(self.sentences, self.rounds, strict=True)
            for item, belief in made.filled
        ]
        return {i: words[i] for i, token in enumerate(draft) if token.text is None}


def _to(draft: Items, target: Items) -> Round:
    """The rule's edits from a draft to a target. They have no probabilities."""
    if draft == target:
        places = list(range(len(draft)))
        order = places
    else:
        places = [j for j, item in enumerate(target) if item in draft]
        order = [draft.index(target[j]) for j in places]
    bounds = [-1, *places, len(target)]
    counts = [after - before - 1 for before, after in zip(bounds, bounds[1:], strict=False)]
    filled = [(item, None) for item in target]
    return Round(order, [None] * len(order), [None] * len(draft), counts, list(filled))
