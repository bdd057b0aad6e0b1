"""A word or phrase that the summary says twice, where the article gives no cause to."""

from collections import Counter
from collections.abc import Iterator, Sequence

from core.inspection.flags.kinds import Flag, flag_words
from core.text.alignment import Alignment
from core.text.english.headline_forms import IRREGULAR
from core.text.english.lexicon import stem
from core.text.prose import ProseWord

LONG = 8  # words; a phrase of this length is one too many even if the article repeats it
PHRASE = 3  # words that two sentences may share freely, if one at most has content
NEAR = 2  # words apart, for a stutter
COPIED = 0.75  # of a sentence, for its source to tell how often a word belongs in it
MAX_EARLIER = 20  # earlier positions of a word that are tried


def repetitions(found: Alignment) -> Iterator[Flag]:
    """Flag each repeated word or phrase, on its second occurrence."""
    said = [word.folded for word in found.summary.words]
    written = [word.folded for word in found.article.words]
    yield from _stutters(found)
    earlier: dict[str, list[int]] = {}
    i = 0
    while i < len(said):
        runs = [(_shared(said, at, i), at) for at in earlier.get(said[i], [])[-MAX_EARLIER:]]
        echoes = (n for n, at in sorted(runs, reverse=True) if _excess(found, written, at, i, n))
        length = next(echoes, 0)
        if length:
            span = i, i + length - 1
            yield flag_words(
                found.summary, "repetition", *span, f"{found.summary.quote(*span)} is said twice."
            )
        for position in range(i, i := i + max(1, length)):
            earlier.setdefault(said[position], []).append(position)


def _stutters(found: Alignment) -> Iterator[Flag]:
    """Two forms of a word, close together, where the source has one: "closes close"."""
    words = found.summary.words
    for sentence in found.summary.sentences:
        sources = [found.article.words[p] for source in found.sources(sentence) for p in source]
        given = Counter(map(_root, sources))
        for first, second in ((a, b) for a in sentence for b in range(a + 1, a + 1 + NEAR)):
            if second in sentence and words[first].folded != words[second].folded:
                root, near = _root(words[first]), second == first + 1
                told = words[first].content or words[first].folded in ("said", "says")
                copied = near or found.copied(sentence) >= COPIED
                if told and root == _root(words[second]) and given[root] < 2 and copied:
                    message = f"{found.summary.quote(first, second)} has one word in two forms."
                    yield flag_words(found.summary, "repetition", second, second, message)


def _root(word: ProseWord) -> str:
    return stem(IRREGULAR[word.folded]) if word.folded in IRREGULAR else word.key


def _shared(said: Sequence[str], first: int, second: int) -> int:
    """How many words run alike from the two positions, without overlapping."""
    most = min(second - first, len(said) - second)
    return next((n for n in range(most) if said[first + n] != said[second + n]), most)


def _excess(found: Alignment, written: Sequence[str], first: int, second: int, length: int) -> bool:
    """Whether the phrase at `first` and again at `second` recurs more than the article allows."""
    summary = found.summary
    words = summary.words[second : second + length]
    phrase, content = [word.folded for word in words], sum(word.content for word in words)
    sentence = summary.sentence_of(second)
    together = first in sentence
    if together and first + length == second:  # a stutter, unless it is "had had" or "Bora Bora"
        return not any(_count(written, phrase * 2, source) for source in found.sources(sentence))
    if not content:
        return False
    if together:
        if length == 1 and found.copied(sentence) < COPIED:
            return False
        given = sum(_count(written, phrase, source) for source in found.sources(sentence))
        so_far = [word.folded for word in summary.words[: second + length]]
        return _count(so_far, phrase, sentence) > max(1, given)
    if length >= LONG and sum(word.content and not word.name for word in words) >= LONG // 2:
        return True
    whole = second == sentence.start and length >= len(sentence) > 2
    reused = found.positions[first] == found.positions[second] is not None
    if not whole and (length < PHRASE or content < 2):
        return False
    return (reused and length > PHRASE) or _count(written, phrase, range(len(written))) < 2


def _count(words: Sequence[str], phrase: list[str], within: range) -> int:
    starts = range(within.start, min(within.stop, len(words)))
    return sum(words[i] == phrase[0] and words[i : i + len(phrase)] == phrase for i in starts)
