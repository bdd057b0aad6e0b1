"""Which of a web page's text is its article. trafilatura decides, and the page's tree refines."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable

import regex
from lxml.html import HtmlElement

GRAM = 4  # words in a row, by which a line is found in the article
MOST = 0.6  # of the article, for an element to be the one that holds it
FRAGMENT = 250  # characters; there is no page around so short a text
PARAGRAPH = 20  # words

_OWN_TEXT = "text()|*[self::a or self::b or self::i or self::em or self::strong]//text()"
_SECTION = "//link[@rel='canonical']/@href|//meta[@property='article:section']/@content"
_OPINION = regex.compile(
    r"(?i)(?:^|/)(?:opinions?|editorials?|column(?:ist)?s?|사설|칼럼|오피니언)(?:/|$)"
)

# trafilatura imports urllib3's optional support for proxies, which nothing here uses.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

Grams = set[tuple[str, ...]]


def article_test(root: HtmlElement) -> Callable[[str], bool]:
    """A test of whether a line is the article's. If no article is found, every line passes."""
    from trafilatura import extract

    article = extract(root, include_comments=False, favor_precision=True) or ""
    known = {gram for line in article.split("\n") for gram in _grams(line)}
    if not article or len(root.text_content()) < FRAGMENT:
        return lambda line: True
    # What stands outside the element with the headline and most of the article is a page's own.
    for outer in root.xpath("(//h1)[last()]/ancestor::*")[:-4:-1]:
        inside = known & (_grams(outer.text_content()) | _grams(" ".join(outer.itertext())))
        if len(inside) > MOST * len(known):
            known = inside | {gram for gram in known if len(gram) < GRAM}
            break
    known |= _set_alike(root, known)
    return lambda line: _is_in(_grams(line), known)


def is_opinion(root: HtmlElement) -> bool:
    """Whether the page gives its section as that of opinion pieces."""
    return any(map(_OPINION.search, root.xpath(_SECTION)))


def _set_alike(root: HtmlElement, known: Grams) -> Grams:
    """The n-grams of paragraphs styled like the article's. trafilatura can stop at an advert."""
    paragraphs: dict[tuple[str, ...], Grams] = {}
    found = Counter[tuple[str, ...]]()
    for element in root.iter("p", "div"):
        if len(grams := _grams("".join(element.xpath(_OWN_TEXT)))) >= PARAGRAPH:
            path = [element, *element.iterancestors()]
            style = tuple(f"{each.tag}.{each.get('class', '')}" for each in path)
            paragraphs.setdefault(style, set()).update(grams)
            found[style] += len(grams & known)
    return set().union(*(paragraphs[s] for s, count in found.items() if count > MOST * len(known)))


def _is_in(grams: Grams, known: Grams) -> bool:
    return 2 * len(grams & known) >= len(grams)


def _grams(line: str) -> Grams:
    words = regex.findall(r"\p{L}+", unicodedata.normalize("NFC", line).replace("\u00ad", ""))
    return {tuple(words[i : i + GRAM]) for i in range(max(1, len(words) - GRAM + 1))}
