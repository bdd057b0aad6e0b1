"""The paper's heads as a policy of the refinement loop: each takes its likeliest choice."""

from torch import Tensor

from core.editing.draft import Draft
from core.editing.loop import Filling, Reposition
from core.model.config import PaperConfig
from core.model.decoding import MAX_DRAFT, fill_surest_first, slots_of
from core.model.paper.network import Decoded, PaperEditor, Words
from core.model.tensors import array


class PaperPolicy:
    """Edits drafts of one article. Call it without gradients."""

    def __init__(self, editor: PaperEditor, config: PaperConfig, states: Tensor) -> None:
        self.editor, self.config, self.memories = editor, config, editor.memories([states])
        self.passes = 0
        self._last: tuple[Words, Decoded] | None = None

    def reposition(self, draft: Draft) -> Reposition:
        if not draft:
            return Reposition([])
        logits = self.editor.reposition(self._decode(draft))[0]
        logits[:, 0] += self.config.delete_bias
        probabilities = array(logits.softmax(-1))
        choices = probabilities.argmax(1)
        keep = probabilities[:, 1:].sum(0).clip(0, 1)
        sure = probabilities.max(1)[choices > 0]
        return Reposition((choices[choices > 0] - 1).tolist(), keep.tolist(), sure.tolist())

    def placeholders(self, draft: Draft) -> list[int]:
        logits = self.editor.placeholders(self._decode(draft))[0]
        logits[:, 0] -= self.config.insert_bias
        counts: list[int] = logits.argmax(-1).tolist()
        return counts if len(draft) + sum(counts) <= MAX_DRAFT else [0] * len(counts)

    def fill(self, draft: Draft) -> dict[int, Filling]:
        opened = [i + 1 for i, token in enumerate(draft) if token.text is None]
        probabilities = array(self.editor.tokens(self._decode(draft).hidden[0, opened]).softmax(-1))
        # With no ban on repeats: each placeholder takes its likeliest word, as in the paper.
        return fill_surest_first(
            probabilities, [], self.config.vocabulary, slots_of(draft), nearby=0
        )

    def _decode(self, draft: Draft) -> Decoded:
        """One decoder pass, unless the draft is the one that the last pass read."""
        words = [token.text for token in draft]
        if self._last is None or self._last[0] != words:
            self._last = words, self.editor(self.memories, [words])
            self.passes += 1
        return self._last[1]
