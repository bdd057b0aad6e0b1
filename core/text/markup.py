"""HTML and Markdown as the plain text that a browser would show.

What is no part of the article (menus, captions, code, tables) comes out in square brackets, a line
each. `boilerplate.py` sets such lines aside, so the plain text alone says what was left out.
"""

import unicodedata
from collections.abc import Iterable
from html import unescape

import lxml.html
import regex
from markdown_it import MarkdownIt

from core.text.boilerplate import LONG, is_sentence
from core.text.copied import mend_copied
from core.text.lines import is_aside
from core.text.page import article_test, is_opinion
from core.text.unseen import drop_unseen
from core.text.words import count_words, word_set

MAX_ASIDE = 20_000  # characters in brackets; a page's menus can be longer than an article may be

_NOT_PROSE = word_set("nav aside footer figure figcaption caption pre button label dialog menu")
_LINES = word_set("br li dt dd tr")
_BLOCKS = _NOT_PROSE | word_set(
    "address article blockquote details div dl form h1 h2 h3 h4 h5 h6 header hr main ol p section"
    " summary table ul"
)
_CELLS = word_set("td th")
_PARAGRAPH = 200  # characters; a table with a longer paragraph only lays out the page

_TAGS = "|".join(_BLOCKS | _LINES | _CELLS | word_set("html body"))
_HTML = regex.compile(rf"(?i)</(?:{_TAGS})\s*>|<br\s*/?>|<!doctype html")
_MARKDOWN = regex.compile(
    r"(?m)^#{1,6} \S.*\n|^```|\]\([^()\s]+\)|^\|? *:?-{3,}:? *\|"
    r"|(?<![\w*])\*\*[^\s*][^*\n]{0,200}(?<!\s)\*\*"
)
_STRUCK_RUN = (  # some corpora put <s> around each sentence, from the first
    r"(?<![\w~])~~[^\s~](?:[^~\n]|\n(?!\n)){0,2000}(?<!\s)~~(?!~)"
    r"|(?:<del>|<strike>|<s>(?<!\A<s>|</s>\s{0,9}<s>))[^<>]{0,2000}</(?:del|strike|s)>"
    r"|(?:.\u0336)++"  # a stroke over each letter, where there is no markup
)
_STRUCK = regex.compile(rf" (?:{_STRUCK_RUN})(?=[\s,.])|{_STRUCK_RUN}")
_RAISED = regex.compile(r"<sup>(?<=(.{0,5})<sup>)([^<>]{1,20})</sup>")
_ENTITY = regex.compile(r"&(?:amp;)*(#?\w{1,30};)")
_COLOUR_CODE = regex.compile(r"\x1b\[[\d;]*m")
_JAMO = regex.compile(r"[\u1100-\u11ff]+")  # Korean as macOS may decompose it
_SPACES = regex.compile(r"[\s\p{Cc}]+")
_CONTROL = regex.compile(r"[\p{Cc}--\s]|[\x0b\x0c\x85\ufffe\uffff]", regex.V1)  # lxml refuses them
_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


def plain_text(pasted: str) -> str:
    """A text with its markup read, if it has any. A stray or inline tag doesn't make a page."""
    text = _COLOUR_CODE.sub("", pasted)
    text = _JAMO.sub(lambda letters: unicodedata.normalize("NFC", letters[0]), text)
    if _MARKDOWN.search(text) and not text.lstrip().startswith("<"):
        text = from_markdown(text)
    elif _HTML.search(text):
        in_lines = not regex.search(r"(?i)</(?:p|div|li|td)>|<br|<p>", text)
        text = from_html(text.replace("\n", "<br>")) if in_lines else from_page(text)
    text = _ENTITY.sub(lambda entity: _character(entity[0], f"&{entity[1]}"), text)
    text = _RAISED.sub(lambda sup: raised(sup[1], sup[2]), text)
    return mend_copied(_STRUCK.sub("", text))


def _character(written: str, entity: str) -> str:
    found = unescape(entity)
    return found if len(found) == 1 else written.replace("&amp;", "&")


def from_markdown(markdown: str) -> str:
    """The plain text. An indented line is prose, as people indent paragraphs more than code."""
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    return from_html(reader.render(_keep_short_lines(markdown)))


def _keep_short_lines(markdown: str) -> str:
    """A line of a few words, such as a byline, keeps its end where Markdown would join it on."""
    return str(regex.sub(r"(?m)^(.{1,50}\S)$(?=\n[^\s\p{Ll}])", r"\1  ", markdown))


def from_html(html: str) -> str:
    """The plain text of a document that is all article, as one from Markdown or DOCX is."""
    return join_lines(_lines(_parsed(html)))


def from_page(html: str) -> str:
    """A web page's plain text, with all but its article and headline in square brackets."""
    root = _parsed(html)
    in_article, label = article_test(root), ["Opinion", ""] if is_opinion(root) else []
    headlines = {" ".join(title.text_content().split()) for title in root.iter("h1")}

    def is_kept(line: str) -> bool:
        if (bare := line.removeprefix("• ")) in headlines and count_words(bare) < LONG:
            return not is_sentence(bare)
        return in_article(line)

    return join_lines(label + [line if is_kept(line) else aside(line) for line in _lines(root)])


def aside(line: str) -> str:
    return line if is_aside(line) or not line else f"[{line}]"


def join_lines(lines: Iterable[str]) -> str:
    """The lines as one text, with no more than `MAX_ASIDE` in brackets."""
    kept, room = [], MAX_ASIDE
    for line in lines:
        room -= len(line) + 2 if is_aside(line) else 0
        kept.append("" if room < 0 and is_aside(line) else line)
    return str(regex.sub(r"\n{3,}", "\n\n", "\n".join(kept))).strip()


def raised(before: str, text: str) -> str:
    """A raised number as a power, as in "m²" and "10⁻³", or else as a citation mark."""
    cites = regex.search(r"(?:[.,;:”\")]|\p{L}{3}|\p{Hangul}|\b(?:19|20)\d\d)$", before[-5:])
    if cites and regex.fullmatch(r"\d+(?:[,–-] ?\d+)*\)?", text):
        return f"[{text.removesuffix(')')}]"
    if regex.fullmatch(r"[-+−–]?\d+", text):
        return text.translate(_SUPERSCRIPTS)
    return f"^{text}" if before[-1:].isdigit() and regex.fullmatch(r"[-−]?[\d.]+", text) else text


def _parsed(html: str) -> lxml.html.HtmlElement:
    """The document's tree, without what a reader can't see, and with raised numbers as text."""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    data = f"<html>{_CONTROL.sub(' ', _COLOUR_CODE.sub('', html))}".encode(errors="replace")
    root = lxml.html.document_fromstring(data, parser)
    drop_unseen(root)
    for element in list(root.iter("sup")):
        previous, text = element.getprevious(), element.text_content().strip()
        if (parent := element.getparent()) is not None:
            before = parent.text if previous is None else previous.tail or previous.text_content()
            element[:], element.text, element.tag = [], raised(before or "", text), "span"
    return root


def _lines(root: lxml.html.HtmlElement) -> list[str]:
    for element in reversed(list(root.iter("*"))):  # an element after all that it holds
        _lay_out(element)
    text = regex.sub(r"(?<=\w) +(?=[,.](?:\s|$))(?<=  )|(?<= ) +", "", root.text_content())
    return [line.strip() for line in text.split("\n")]


def _lay_out(element: lxml.html.HtmlElement) -> None:
    """Put the element's line ends and brackets into its text."""
    tag, text = element.tag, element.text or ""
    inside = "".join(child.text_content() + _SPACES.sub(" ", child.tail or "") for child in element)
    text = (text if tag in ("pre", "code") else _SPACES.sub(" ", text)) + inside
    if tag == "head":
        text = ""
    elif _is_boilerplate(element, text):
        text = (
            "".join(f"\n{aside(line.strip())}" for line in text.split("\n") if line.strip()) + "\n"
        )
    elif tag == "li" and text.strip():
        text = text if is_aside(text.strip().split("\n")[0]) else f"• {text.strip()}"
    if tag in _BLOCKS:
        text = f"\n\n{text}\n\n"
    element[:] = []
    element.text = f"\n{text}" if tag in _LINES else f"{text}\t" if tag in _CELLS else text


def _is_boilerplate(element: lxml.html.HtmlElement, text: str) -> bool:
    if element.tag == "table":
        return not _has_prose(text) and element.get("role") != "presentation"
    if element.tag == "pre":
        return element.find("code") is not None or not _has_prose(text)
    return element.tag in _NOT_PROSE


def _has_prose(text: str) -> bool:
    """Whether there is a long paragraph, or a cell with several that end in a stop."""
    long = any(len(part) > _PARAGRAPH and ". " in part for part in regex.split("\n\n|\t", text))
    return long or any(len(regex.findall(r"\.\W? *\n", cell)) > 2 for cell in text.split("\t"))
