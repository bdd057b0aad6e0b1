"""A negation that the source sentence lacks, or one that the summary dropped."""

from collections.abc import Iterator

from core.inspection.flags.kinds import Flag, flag_words
from core.text.alignment import Alignment
from core.text.prose import Prose, ProseWord
from core.text.rules import NOT

REACH = 4  # words over which a negation is taken to act
MIN_COPIED = 0.5  # of a sentence, for it to have a source at all

# Words that can stand for a negation in a paraphrase: "refused to go", "would not go".
_IMPLIED = tuple(
    "deny deni refus fail declin reject unab unlik unclear unknown unaware unhurt uninjur unharm"
    " lack ban bar stop yet 불가 금지 거부 부족 곤란 어렵".split()
)


def negations(found: Alignment) -> Iterator[Flag]:
    for sentence in found.summary.sentences:
        matches = [m for m in found.matches(sentence) if found.summary.words[m[0]].key != NOT]
        negators = sum(found.summary.words[i].key == NOT for i in sentence)
        if len(matches) >= 2 and found.copied(sentence) + negators / len(sentence) >= MIN_COPIED:
            yield from _added(found, sentence, matches)
            yield from _lost(found, sentence, matches)


def _added(found: Alignment, sentence: range, matches: list[tuple[int, int]]) -> Iterator[Flag]:
    article, summary = found.article, found.summary
    ours = [i for i in sentence if summary.words[i].key == NOT]
    used = {position for _, position in matches}
    theirs = [
        position
        for source in found.sources(sentence)
        for position in source
        if position not in used and _denies(article.words[position])
    ]
    for i in ours:
        left = next((position for j, position in reversed(matches) if j < i), None)
        right = next((position for j, position in matches if j > i), None)
        if left is not None and right is not None and 0 < right - left <= REACH:
            backed = any(left < position < right for position in theirs)
        else:  # reworded: it is enough that the source has as many
            backed = len(theirs) >= len(ours)
        if not backed:
            there = _around(article, matches[-1][1] if right is None else right)
            message = f"{summary.quote(i, i)} is not in the source sentence, which has {there}."
            yield flag_words(found.summary, "negation", i, i, message)


def _lost(found: Alignment, sentence: range, matches: list[tuple[int, int]]) -> Iterator[Flag]:
    article, summary = found.article, found.summary
    kept = {position: i for i, position in matches}
    used = set(found.positions[sentence.start : sentence.stop])
    spare = [i for i in sentence if found.positions[i] is None and _denies(summary.words[i])]
    for source in found.sources(sentence):
        for position in source:
            if article.words[position].key != NOT or position in used:
                continue
            i = _scope_kept(article, position, kept)
            if i is not None and not any(abs(i - j) <= 2 * REACH for j in spare):
                there, lost = _around(article, position), article.quote(position, position)
                message = f"The source sentence has {there}, and the summary lacks {lost}."
                yield flag_words(found.summary, "negation", i, i, message)


def _scope_kept(article: Prose, position: int, kept: dict[int, int]) -> int | None:
    """The summary's word for what the negation at `position` denied, if it has one."""
    word, source = article.words[position], article.sentence_of(position)
    if word.morphemes and word.morphemes[0].form not in {"안", "못"}:  # it follows what it denies
        return kept.get(position - 1) if position - 1 in source else None
    after = [p for p in range(position + 1, position + 1 + REACH) if p in source]
    if not word.marks:
        head = next((p for p in after if article.words[p].content or article.words[p].marks), None)
        if head in kept:
            return kept[head]
    # What it denied may have been reworded, or be no content word: "did not go", "went".
    left = next((p for p in (position - 1, position - 2) if p in kept and p in source), None)
    right = next((p for p in after[:2] if p in kept), None)
    if left is None or right is None:
        return None
    reworded = kept[right] - kept[left] > 1
    return kept[right] if reworded or (right == position + 1 and not word.marks) else None


def _denies(word: ProseWord) -> bool:
    return word.key == NOT or word.key.startswith(_IMPLIED)


def _around(article: Prose, position: int) -> str:
    source = article.sentence_of(position)
    return article.quote(max(source.start, position - 3), min(source.stop - 1, position + 3))
