"""The loop on plain words, under a user's own policy."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from core.editing.draft import Draft, start_draft
from core.editing.loop import Filling, Refinement, Reposition, refine
from core.editing.oracle import MAX_WORDS
from core.editing.trace import Trace, plain_trace
from core.errors import InputError
from core.io.cells import native
from core.io.rows import is_whole
from core.text.words import split_words


def edit_with(draft: str, policy: object, text: str, max_rounds: int) -> Trace:
    if len(words := draft.split()) > MAX_WORDS:
        raise InputError(f"A draft may have {MAX_WORDS:,} words.")
    run = refine(start_draft((word, None) for word in words), _Checked(policy), max_rounds)
    return trace_of(run, type(policy).__name__, text)


def trace_of(run: Refinement, model: str, text: str) -> Trace:
    """The run as a trace. A token counts as a copy if `text` has its word exactly once."""
    words, trace = split_words(text), plain_trace(run, model, text)
    counts = Counter(word.text for word in words)
    sources = {word.text: word for word in words if counts[word.text] == 1}
    for token in (token for step in trace.steps for token in step.tokens):
        if source := sources.get((token.text or "").removeprefix("▁")):
            token.start, token.end = source.start, source.end
    return trace


class _Checked:
    """A user's policy as the loop needs one. It gets plain words, and its answers are checked."""

    def __init__(self, policy: object) -> None:
        self.policy = policy
        for name in ("reposition", "placeholders", "fill"):
            if isinstance(policy, type) or not callable(getattr(policy, name, None)):
                raise InputError(f"Give an object with a method {name}(draft), as in MyPolicy().")

    def reposition(self, draft: Draft) -> Reposition:
        wanted = f"indices of the draft's {len(draft)} words, counted from 0"
        return Reposition(self._ask("reposition", draft, wanted, _below(len(draft))))

    def placeholders(self, draft: Draft) -> list[int]:
        wanted = f"{len(draft) + 1} whole numbers from 0, one for each slot"
        return self._ask("placeholders", draft, wanted, _below(MAX_WORDS + 1), len(draft) + 1)

    def fill(self, draft: Draft) -> dict[int, Filling]:
        gaps = [i for i, token in enumerate(draft) if token.text is None]
        wanted = f"one word, without spaces, for each placeholder: {len(gaps)} in all"
        words = self._ask("fill", draft, wanted, _is_word, len(gaps))
        return {i: Filling(word) for i, word in zip(gaps, words, strict=True)}

    def _ask(
        self, name: str, draft: Draft, wanted: str, fits: Callable[[Any], bool], size: int = -1
    ) -> list[Any]:
        """The answer of one method: items that all fit, and `size` of them if that is given."""
        if len(draft) > MAX_WORDS:
            raise InputError(f"The policy made a draft of over {MAX_WORDS:,} words.")
        words = [token.text for token in draft]
        answer = getattr(self.policy, name)(list(words))
        if isinstance(answer, Iterable) and not isinstance(answer, str | set | Mapping):
            answer = list(map(native, answer))
            if all(map(fits, answer)) and size in (-1, len(answer)):
                return answer
        raise InputError(f"{name}({words!r}) must return a list of {wanted}. It gave {answer!r}.")


def _below(limit: int) -> Callable[[Any], bool]:
    return lambda number: type(number) is int and 0 <= number < limit


def _is_word(word: object) -> bool:
    return isinstance(word, str) and word.split() == [word] and is_whole(word)
