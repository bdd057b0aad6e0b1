"""Which word of the passage each word of a target is a copy or a form of."""

from collections import defaultdict
from collections.abc import Sequence

from core.model.rewriter.passage import Item, Items, Passage


def align_target(passage: Passage, words: Sequence[str]) -> Items | None:
    """None if the target has a word that the rewriter could not write."""
    writable, is_content = passage.wording.writable, passage.wording.is_content
    places: dict[str, list[int]] = defaultdict(list)
    for at, word in enumerate(passage.words):
        places[word].append(at)
    if not all(word in places or word in passage.forms or word in writable for word in words):
        return None
    found = [-1] * len(words)

    def bounds(i: int) -> tuple[int, int]:
        before = next((at for at in found[:i][::-1] if at >= 0), passage.sentence.start - 1)
        return before, next((at for at in found[i + 1 :] if at >= 0), passage.sentence.stop)

    def rank(i: int, at: int, size: int = 1) -> tuple[bool, int, bool, int]:
        before, after = bounds(i)
        near = min(abs(at - before), abs(at - after))
        return at in passage.sentence, size, before < at < after, -near

    def run(i: int, at: int) -> int:
        size = 0
        while (
            i + size < len(words)
            and found[i + size] < 0
            and passage.words[at + size : at + size + 1] == [words[i + size]]
            and passage.span[at + size] == passage.span[at]
            and at + size not in found
        ):
            size += 1
        return size if any(map(is_content, words[i : i + size])) else 0

    # The longest shared runs first. Then lone words, where they stand between their neighbours.
    while runs := [
        (rank(i, at, size), i, at, size)
        for i, word in enumerate(words)
        for at in places.get(word, ())
        if (size := run(i, at))
    ]:
        _, i, at, size = max(runs)
        found[i : i + size] = range(at, at + size)
    for i, word in enumerate(words):
        if found[i] < 0 and passage.forms.get(word, -1) not in found:
            found[i] = passage.forms[word]
    for i, word in enumerate(words):
        if found[i] >= 0:
            continue
        before, after = bounds(i)
        unused = [at for at in places.get(word, ()) if at not in found and at in passage.sentence]
        fitting = [at for at in unused if before < at < after or at in (before + 1, after - 1)]
        if choices := fitting or ([] if word in writable else unused):
            found[i] = max(choices, key=lambda at: rank(i, at))
        elif word not in writable:
            return None
    return tuple(map(Item, words, found))


def keywords_of(passage: Passage, target: Items) -> list[Item]:
    """The target's content words that are copies, in its order."""
    copies = (item for item in target if item.at >= 0 and item == passage.copy(item.at))
    return [item for item in copies if passage.wording.is_content(passage.words[item.at])]
