"""From a draft's words back to prose, with the article's own spacing and case."""

from collections.abc import Callable, Container, Sequence

import regex

from core.editing.draft import TAIL, Content
from core.text.article import Article
from core.text.sentences import STRAIGHT_QUOTES
from core.text.words import STOPS, fold, is_mark

_CLOSES = frozenset([*",.;:!?%)]}”’」』｣>〉》", "..."])
_OPENS = frozenset("([{“‘「『｢<〈《$£€₩#")
_HANGUL = regex.compile(r"\p{Hangul}")
_ORDINARY = regex.compile(r"(s|ing|ed|ly)$|-")  # an ending or a hyphen, which few names have


def detokenize(
    article: Article, draft: Sequence[Content], is_common: Callable[[str], bool] = lambda _: False
) -> str:
    """Join the words. Only spaces are added, and a capital where a sentence lost its opening.

    A common word, which is no name, loses its capital when it no longer opens a sentence.
    """
    pieces: list[str] = []
    opening = True
    for i, (text, source) in enumerate(draft):
        if i and _spaced(article, draft[i - 1], draft[i]):
            pieces.append(" ")
        capital = opening and text.islower() and _lost_capital(article, source)
        inside = not opening and (draft[i - 1][0] == "," or not is_mark(draft[i - 1][0]))
        if inside and _opened(article, source) and is_common(text):
            text = text.lower()
        pieces.append(text[0].upper() + text[1:] if capital else text)
        opening = (text[-1:] in STOPS and _ends(article, source)) or (opening and is_mark(text))
    return "".join(pieces).replace(TAIL, "")


def is_common(
    article: Article, listed: Container[str], knows: Callable[[str], bool], word: str
) -> bool:
    """Whether a capitalised word is `listed`, or the article has it in lower case. A rarer word is
    judged by its form, unless the article or a cased vocabulary that `knows` it shows a name."""
    bare = _bare(word)
    if fold(bare) in listed or word.lower() in article.words:
        return True
    places = (at for at, other in enumerate(article.words) if _bare(other) == bare)
    named = knows(bare) or not all(_opened(article, at) for at in places)
    return not named and bool(_ORDINARY.search(bare))


def _bare(word: str) -> str:
    """Without its clitic."""
    return regex.split("['’]", word)[0]


def _ends(article: Article, source: int | None) -> bool:
    """Whether a stop ends its sentence, unlike that of "Rs. 40" or "Yahoo! shares"."""
    if source is None:
        return True
    rest = slice(source + 1, article.sentences[article.sentence[source]].stop)
    return all(map(is_mark, article.words[rest]))


def _spaced(article: Article, left: Content, right: Content) -> bool:
    (left_text, a), (right_text, b) = left, right
    if right_text.startswith(TAIL):
        return False
    if a is not None and b == a + 1:
        return not _touches_previous(article, b)
    if b is None:
        if right_text in _CLOSES or right_text == "'s":
            return False
    elif _touches_previous(article, b):
        quote = right_text in STRAIGHT_QUOTES
        closes = right_text in _CLOSES or (quote and not _touches_previous(article, b + 1))
        bracketed = (
            a is not None and _touches_previous(article, a + 1) and article.words[a + 1] == "("
        )
        attaches = quote or _HANGUL.match(right_text) is not None
        if closes or (attaches and bracketed and article.words[b - 1] == ")"):
            return False
    if a is None:
        return left_text not in _OPENS
    opens = left_text in _OPENS or (
        left_text in STRAIGHT_QUOTES and not _touches_previous(article, a)
    )
    return not (opens and _touches_previous(article, a + 1))


def _touches_previous(article: Article, i: int) -> bool:
    return 0 < i < len(article) and bool(article.glued[i])


def _opened(article: Article, source: int | None) -> bool:
    """Whether the word has a capital only for opening its sentence, and not as part of a name."""
    if source is None or article.words[source][1:] != article.words[source][1:].lower():
        return False
    before = slice(article.sentences[article.sentence[source]].start, source)
    named = article.content[source] and "".join(article.words[source + 1 : source + 2]).istitle()
    return not named and not (article.size[before] & ~article.aside[before]).any()


def _lost_capital(article: Article, source: int | None) -> bool:
    """Whether the word's sentence opens on a capital that belongs to an earlier word."""
    sentence = article.sentences[0 if source is None else article.sentence[source]]
    earlier = article.words[sentence.start : sentence.stop if source is None else source]
    return any(word[0].isupper() for word in earlier)
