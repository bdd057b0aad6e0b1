"""A name, a pronoun or a "the …" whose introduction the summary left out.

The article's words that need one are found in `core/text/cohesion.py`, as for the models.
"""

from collections.abc import Iterator

from core.inspection.flags.kinds import Flag, flag_words
from core.recent import recent
from core.text.alignment import Alignment
from core.text.article import read_article
from core.text.cohesion import ROOM
from core.text.english.cohesion import DEMONSTRATIVES, PERSONAL
from core.text.language import Language
from core.text.prose import Prose, read_prose
from core.text.words import STOPS, word_set

_LINKS = word_set("but and however also yet instead meanwhile 그러나 하지만 또한 그리고 이에 이를")
_POINTERS = PERSONAL | DEMONSTRATIVES | word_set("it its it's they their them they're")
_NOW = word_set("year week month season morning summer winter spring weekend time evening")


def missing_introductions(found: Alignment) -> Iterator[Flag]:
    """One flag for each thing that is never introduced, on its first mention."""
    seen: set[str] = set()
    for i, message in sorted([*_opening(found), *_unmet_dependencies(found)]):
        if (word := found.summary.words[i]).key not in seen and _has_room(found.summary, i):
            seen.add(word.key)
            yield flag_words(found.summary, "missing_introduction", i, i, message)


def _has_room(summary: Prose, i: int) -> bool:
    """Whether the summary has room to introduce the word, as a headline has not."""
    if summary.words[i].name:
        return not STOPS.isdisjoint(summary.words[summary.sentence_of(i)[-1]].marks)
    return len(summary.words) >= ROOM or not summary.words[i].content


def _opening(found: Alignment) -> Iterator[tuple[int, str]]:
    """Flag a first word that points back, as nothing stands before it."""
    for word in found.summary.words[:1]:
        own = found.positions[0] in found.article.sentences[0]  # "It was a dark day"
        now = any(after.folded in _NOW for after in found.summary.words[1:2])  # "This week"
        if word.folded in _LINKS or (word.folded in _POINTERS and not own and not now):
            yield 0, f"The summary opens on “{word.text}”, which points back at nothing."


def _unmet_dependencies(found: Alignment) -> Iterator[tuple[int, str]]:
    """The copied words that the article introduces in a place that the summary left out."""
    article, summary = found.article, found.summary
    copies = {p: i for i, p in reversed(list(enumerate(found.positions))) if p is not None}
    drawn_on = {article.words[position].sentence for position in copies}
    for words, met_by in _dependencies(article.text, article.language):
        i = copies.get(words.start)
        if i is None or any(span.start > words.start for span in met_by):
            continue
        said, number = summary.words[i], article.words[words.start].sentence
        is_noun = len(words) == 1 and said.content and not said.name  # as in "the company"
        if len(met_by[0]) == 1:  # by an earlier mention
            keys = (article.words[span.start].key for span in met_by)
            introduced = any(at != i for key in keys for at in summary.positions.get(key, []))
            introduced |= (is_noun or said.folded in PERSONAL) and number - 1 in drawn_on
            introduced |= said.folded in PERSONAL and not summary.opens(i)
        else:  # by an earlier sentence
            back = range(article.words[met_by[0].start].sentence, number)
            introduced = not (is_noun or said.folded in _POINTERS) or not drawn_on.isdisjoint(back)
        if not introduced:
            sentence = article.sentence_of(met_by[0].start)
            start = max(sentence.start, met_by[0].start - 1)
            there = article.quote(start, min(sentence[-1], start + 7))
            yield i, f"“{said.text}” lacks its introduction: the article has {there}."


@recent(16)
def _dependencies(text: str, language: Language) -> list[tuple[range, list[range]]]:
    """The article's sure dependencies, in the positions of its prose."""
    article, _ = read_article(text, language)
    prose = read_prose(text, language)

    def located(span: range) -> range:
        first, last = (int(article.span[p, 0]) for p in (span.start, span[-1]))
        return prose.between(first, last + 1)

    dependencies = (
        n for n in article.dependencies if n.sure and not n.topical and not n.room and n.words
    )
    found = ((located(n.words), [located(span) for span in n.met_by if span]) for n in dependencies)
    return [(words, met_by) for words, met_by in found if words and met_by and all(met_by)]
