"""What a sentence needs of other sentences, if a summary is to stand alone and be true."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.text.body import Body
from core.text.clauses import Dependency, Flaw

MENTIONS = 6  # of one thing, that are weighed as its introduction
ROOM = 30  # words; a shorter summary is about one sentence, and can't also hold its context
SCRAP = 7  # words and marks
MAX_PARAGRAPH = 8  # sentences
SELF_CONTAINED = 30  # words and marks


def one_word(position: int) -> range:
    return range(position, position + 1)


def some(mentions: Sequence[range]) -> tuple[range, ...]:
    """The first mention and the latest, so that the cost stays linear in the article's length."""
    return (*mentions[:1], *mentions[max(1, len(mentions) - MENTIONS) :])


def antecedents(sentences: Sequence[range], flaws: Sequence[Flaw]) -> list[range]:
    """For each sentence, the words back to the last sentence that doesn't itself point back."""
    found, start = [], 0
    for sentence, flaw in zip(sentences, flaws, strict=True):
        found.append(range(start, sentence.start))
        if flaw != Flaw.ANAPHORIC:
            start = sentence.start
    return found


def within_paragraphs(body: Body) -> Iterator[Dependency]:
    """Make each short sentence inside a paragraph depend on the one before it.

    A paragraph's first sentence usually stands alone. Text with no paragraphs has no such cue.
    """
    words = body.words
    wrapped = (
        sum("\n" in body.text[words[s[0]].start : words[s[-1]].end] for s in body.sentences) > 1
    )
    paragraphs = [body.sentences[:1]]
    for before, sentence in pairwise(body.sentences):
        if body.text.count("\n", words[before[-1]].end, words[sentence[0]].start) > wrapped:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    for paragraph in paragraphs if len(paragraphs) > 2 else ():
        for before, sentence in pairwise(paragraph) if len(paragraph) <= MAX_PARAGRAPH else ():
            if len(sentence) < SELF_CONTAINED:
                yield Dependency(sentence, (before,), room=ROOM, topical=True)


def fragments(sentences: Sequence[range], flaws: Sequence[Flaw]) -> Iterator[Dependency]:
    """Give each scrap, such as "Mostly!", a dependency that no summary can meet."""
    for sentence, flaw in zip(sentences, flaws, strict=True):
        if flaw == Flaw.BROKEN and len(sentence) <= SCRAP:
            yield Dependency(sentence, ())


def lead(sentences: Sequence[range], flaws: Sequence[Flaw]) -> range:
    """The first sound sentence, which says what the article is about."""
    return next((s for s, f in zip(sentences, flaws, strict=True) if f != Flaw.BROKEN), range(0))
