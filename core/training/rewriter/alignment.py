"""Which word of the passage each word of a target is a copy or a form of."""

from collections.abc import Sequence

from core.model.rewriter.passage import Item, Items, Passage
from core.text.alignment import SURE, Offers, best_positions

FITTING = 2.1  # the gain of copying a word that could be written: too little to jump back for
OWN, BORROWED = SURE + 6, SURE + 2  # of copying any other, from the sentence or from its context


def align_target(passage: Passage, words: Sequence[str]) -> Items | None:
    """The target's words as items, or None if the rewriter could not write one of them."""
    writable = passage.wording.writable

    def offers(word: str) -> Offers:
        copies = [at for at, own in enumerate(passage.words) if own == word]
        if word in writable:
            return dict.fromkeys(copies, FITTING)
        form = {passage.forms[word]: SURE} if word in passage.forms else {}
        return form | {at: OWN if at in passage.sentence else BORROWED for at in copies}

    found = best_positions(map(offers, words), passage.span, once=True)
    items = tuple(Item(w, -1 if at is None else at) for w, at in zip(words, found, strict=True))
    return items if all(item.at >= 0 or item.word in writable for item in items) else None


def keywords_of(passage: Passage, target: Items) -> list[Item]:
    """The target's content words that are copies, in its order."""
    copies = (item for item in target if item.at >= 0 and item == passage.copy(item.at))
    return [item for item in copies if passage.wording.is_content(passage.words[item.at])]
