"""What an HTML document holds but a reader doesn't read: hidden, deleted and struck-out text."""

import lxml.html
import regex
from lxml.etree import strip_elements

from core.text.words import word_set

_TAGS = word_set("script style template svg noscript iframe select del s strike")
_HIDES = regex.compile(
    r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"
    r"|text-decoration(?:-line)?\s*:[^;]*line-through)"
)
_SHOWS = regex.compile(r"(?i)(?<![\w-])(?:display|visibility)\s*:")
# A card that opens under the pointer: a tooltip, or a row of links in the middle of a paragraph.
_POP_UPS = "//*[@role='tooltip']|//p//span[count(a) > 2 and not(text()[normalize-space()])]"
_AT_RULE = regex.compile(r"@[^{};@]*+(\{(?:[^{}]++|\{[^{}]*+\})*+\})")
_RULE = regex.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")


def drop_unseen(root: lxml.html.HtmlElement) -> None:
    hidden, shown = _classes("".join(style.text or "" for style in root.iter("style")))
    # A page may hide its whole article until a script has run.
    holders = {outer for title in root.xpath("(//h1)[1]") for outer in title.iterancestors()}
    pop_ups = set(root.xpath(_POP_UPS))
    for element in root.iterdescendants("*"):
        classes, style = set(element.get("class", "").split()), element.get("style", "")
        by_class = classes & hidden and not classes & shown and not _SHOWS.search(style)
        marked = "hidden" in element.attrib or _HIDES.search(style)
        unseen = by_class or marked or element in pop_ups
        if element.tag in _TAGS or (unseen and element not in holders and element.tag != "body"):
            element.tag, before = "del", element.getprevious()
            if regex.match(r"[,.]", element.tail or ""):  # no space is left before the mark
                if before is None:
                    element.getparent().text = (element.getparent().text or "").rstrip()
                else:
                    before.tail = (before.tail or "").rstrip()
    strip_elements(root, "del", with_tail=False)


def _classes(sheet: str) -> tuple[set[str], set[str]]:
    """The classes that a style sheet hides outright, and those that it may show again."""
    hidden, shown = set[str](), set[str]()
    for selectors, style in _RULE.findall(_AT_RULE.sub("", sheet)):
        if _HIDES.search(style):
            hidden.update(
                regex.findall(r"(?<=^|,|\*/)\s*+(?:span)?\.([\w-]++)\s*+(?=,|$)", selectors)
            )
    for selectors, style in _RULE.findall(sheet):
        if _SHOWS.search(style) and not _HIDES.search(style):
            shown.update(regex.findall(r"\.([\w:-]+)", selectors.replace("\\", "")))
    return hidden, shown
