"""Cuts that leave a Korean sentence without its ending, subject, condition or speaker.

These rules stand in for a critic, which Korean lacks.
"""

from collections.abc import Iterator

from core.inspection.flags.kinds import Flag, flag_words
from core.text.alignment import Alignment
from core.text.korean.clauses import find_subject
from core.text.prose import Prose, ProseWord
from core.text.words import word_set

MIN_COPIED = 0.7  # of a sentence's words, for it to count as a shortening

_OPEN = word_set("ETM JKO JKG JKS JKC JC MM MAJ XPN")  # tags that no sentence ends on
_IF = word_set("면 으면 다면 라면 ᆫ다면 는다면 어야만 거든")
_NO_CONDITION = word_set("따르 의하 보 들 말하")  # 따르면, "according to"
_IN_CASE = word_set("경우 경우에는 경우에만 조건으로")
_CLAIMS = word_set("주장 의혹 우려 추정 비판 비난")


def korean_cuts(found: Alignment) -> Iterator[Flag]:
    for sentence in found.summary.sentences:
        if _breaks_off(found, last := sentence[-1]):
            span = max(sentence.start, last - 2), last
            message = f"The text breaks off at {found.summary.quote(*span)}."
            yield flag_words(found.summary, "ungrammatical", *span, message)
        if found.copied(sentence) >= MIN_COPIED:
            source = found.sources(sentence)[0]
            kept = {position for _, position in found.matches(sentence)}
            yield from _lost_subject(found, sentence, source, kept)
            yield from _lost_qualifiers(found, sentence, source, kept)


def _breaks_off(found: Alignment, i: int) -> bool:
    """The source's word is read if there is one: before a stop, Kiwi takes endings for final."""
    word, position, goes_on = found.summary.words[i], found.positions[i], False
    if position is not None and (source := found.article.words[position]).folded == word.folded:
        if source.marks or not found.article.following(position):
            return False
        word, goes_on = source, True
    tag = word.morphemes[-1].tag if word.morphemes else ""
    return tag in _OPEN or (goes_on and tag != "EF" and tag.startswith(("J", "E", "MAG")))


def _lost_subject(
    found: Alignment, sentence: range, source: range, kept: set[int]
) -> Iterator[Flag]:
    article, summary = found.article, found.summary
    subject = _subject(article, source)
    final = any(m.tag == "EF" for m in summary.words[sentence[-1]].morphemes)
    if not final or subject is None or subject in kept or _same(found, subject, sentence):
        return
    unmarked = subject - 1 in kept and _is_particle(article.words[subject])
    if unmarked or _subject(summary, sentence) is None:
        message = f"The sentence loses its subject, {_up_to(article, subject)}."
        yield flag_words(summary, "ungrammatical", sentence[0], sentence[-1], message)


def _lost_qualifiers(
    found: Alignment, sentence: range, source: range, kept: set[int]
) -> Iterator[Flag]:
    article, summary = found.article, found.summary
    outright = source[-1] in kept and not any(_is_condition(summary.words[i]) for i in sentence)
    for position in (p for p in source if p not in kept):
        word = article.words[position]
        reported = position - 1 in kept and article.words[position - 1].text.endswith("고")
        if outright and _is_condition(word):
            lost = "a condition"
        elif reported and word.key in _CLAIMS:
            lost = "who made the claim"
        else:
            continue
        message = f"The sentence loses {lost}: the source has {_up_to(article, position)}."
        yield flag_words(summary, "changed_meaning", sentence[0], sentence[-1], message)


def _up_to(article: Prose, position: int) -> str:
    return article.quote(max(article.sentence_of(position).start, position - 3), position)


def _subject(prose: Prose, sentence: range) -> int | None:
    index = find_subject([prose.words[i].morphemes for i in sentence])
    return None if index is None else sentence[index]


def _same(found: Alignment, subject: int, sentence: range) -> bool:
    """Whether the sentence before has this subject, which Korean then needn't say again."""
    word, before = found.article.words[subject], found.summary.words[sentence.start].sentence - 1
    return not _is_particle(word) and before in found.summary.sentences_with(word)


def _is_particle(word: ProseWord) -> bool:
    """One that stands alone, after a bracket: "산림청(청장 …)은"."""
    return bool(word.morphemes) and word.morphemes[0].tag[0] == "J"


def _is_condition(word: ProseWord) -> bool:
    ending = any(m.tag == "EC" and m.form in _IF for m in word.morphemes)
    return (ending and word.key not in _NO_CONDITION) or word.folded in _IN_CASE
