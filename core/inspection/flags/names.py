"""Names that the article doesn't give, or gives to someone else."""

from collections.abc import Iterator
from itertools import groupby

import regex

from core.inspection.flags.kinds import Flag, flag_words
from core.text.alignment import Alignment
from core.text.english import lexicon as english
from core.text.english.rules import bare
from core.text.prose import Prose, ProseWord
from core.text.words import fold

_PARTS = regex.compile(r"[\p{L}\p{N}]+")
_BRACKETED = regex.compile(r"\([^()]{1,40}\)")
_PEOPLES = ("n", "an", "ian", "ese", "i", "ish", "ic")  # Syria, Syrian
_SAYS = english.REPORTING_VERBS | {"who"}


def unsupported_names(found: Alignment) -> Iterator[Flag]:
    article, summary = found.article, found.summary
    known = _Known(article)
    for sentence in summary.sentences:
        names = _names(found, sentence)
        for is_name, group in groupby(sentence, names.__contains__):
            if not is_name:
                continue
            run = list(group)
            new = [i for i in run if not known.has(summary.words[i])]
            strays = new or [i for i in run if not _in_main_source(found, i)]
            if not strays:
                continue
            first, last = strays[0], strays[-1]
            quoted = summary.quote(first, last)
            if replaced := _replaced(found, first, last, bool(new)):
                message = f"The summary has {quoted} where the source sentence has {replaced}."
                yield flag_words(found.summary, "unsupported_name", first, last, message)
            elif new and not (run == [sentence.start] and _merely_opens(summary, first)):
                message = f"The name {quoted} is not in the article."
                yield flag_words(found.summary, "unsupported_name", first, last, message)


class _Known:
    """Tells whether the article has a name, also as initials, abbreviated or as an adjective."""

    def __init__(self, article: Prose) -> None:
        self.article = article
        both = f"{article.text} {_BRACKETED.sub('', article.text)}"
        self.joined = "".join(fold(both).split())
        plain = [bare(word.folded) for word in article.words]
        self.parts = {part for word in plain for part in _PARTS.findall(word)}
        content = (word for word in article.words if word.name or word.content)
        self.initials = "".join(word.folded[0] if word.name else " " for word in content)

    def has(self, word: ProseWord) -> bool:
        if word.morphemes:
            return all(m.form in self.joined for m in word.morphemes if m.tag in {"NNP", "SL"})
        plain = bare(word.folded)
        if word.key in self.article.positions:
            return True
        if word.text.isupper() and len(plain) > 1 and plain in self.initials:
            return True
        if word.text.endswith(".") and any(part.startswith(plain) for part in self.parts):
            return True
        capitals = [part for part in _PARTS.findall(word.text) if part[0].isupper()]
        return all(self._has_part(bare(part.lower())) for part in capitals)

    def _has_part(self, part: str) -> bool:
        forms = {part, f"{part}s", part.removesuffix("s")}
        if len(part) > 3:
            stems = {part, part[:-1]} if part[-1] in "aey" else {part}
            forms |= {stem + ending for stem in stems for ending in _PEOPLES}
            roots = {part.removesuffix(e) for e in _PEOPLES if part.endswith(e)}
            forms |= {root + end for root in roots if len(root) > 3 for end in ("", *"aey")}
        return bool(forms & self.parts)


def _names(found: Alignment, sentence: range) -> set[int]:
    """The indices of the sentence's names. A Line In Title Case has none."""
    words = found.summary.words
    capitals = {i for i in sentence if words[i].name and len(words[i].text) > 1}
    matches = found.matches(sentence)
    raised = sum(i in capitals and found.article.words[p].text.islower() for i, p in matches)
    titled = raised >= 2 and all(
        words[i].name for i in sentence if words[i].text.isalpha() and words[i].content
    )
    return set() if titled else capitals


def _in_main_source(found: Alignment, i: int) -> bool:
    """Whether the word is aligned with the sentence that its own mostly draws on."""
    position, sentence = found.positions[i], found.summary.sentence_of(i)
    return position is not None and position in found.sources(sentence)[0]


def _replaced(found: Alignment, first: int, last: int, new: bool) -> str | None:
    """The name that the source has in this place, quoted, if it is another."""
    slot = found.slot(first, last)
    if not slot or len(slot) > 4 or found.copied(found.summary.sentence_of(first)) < 0.6:
        return None
    theirs = [found.article.words[position] for position in slot]
    ours = found.summary.words[first : last + 1]
    if not all(word.name for word in theirs):
        return None
    if not new:
        # A word is no name if the article capitalises it only where a sentence opens.
        uses = found.article.positions[theirs[0].key]
        capitals = [position for position in uses if found.article.words[position].name]
        common = len(slot) == 1 and all(map(found.article.opens, capitals))
        initials = "".join(word.folded[0] for word in theirs) == bare(ours[0].folded)
        if common or initials or any(a.key in b.key for a in ours for b in theirs):
            return None
    return found.article.quote(slot[0], slot[-1])


def _merely_opens(summary: Prose, i: int) -> bool:
    """Whether a lone capitalised word at the start of a sentence seems a common one."""
    word, after = summary.words[i], summary.following(i)
    if word.morphemes or not word.text[1:].islower():
        return False
    verb = after.folded if after else ""
    if word.folded.endswith("s"):  # a plural, unless it is a possessive or its verb is singular
        return not word.folded.endswith("'s") and verb not in {"is", "was", "has", "says"}
    return verb not in _SAYS
