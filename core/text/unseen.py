"""What an HTML document holds but a reader doesn't read: hidden, deleted and struck-out text."""

import lxml.html
import regex
from lxml.etree import strip_elements

from core.text.words import word_set

_TAGS = word_set("script style template svg noscript iframe select del s strike")
_HIDES = regex.compile(
    r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|text-decoration(?:-line)?\s*:[^;]*line-through)"
)
# These count only within running text, as a page may fade its paragraphs in.
_FADES = regex.compile(
    r"(?i)(?<![\w-])(?:(?:opacity|font-size)\s*:\s*0(?![.\d])|left\s*:\s*-\d{4}|clip\s*:\s*rect)"
)
_RAISES = regex.compile(r"(?i)vertical-align\s*:\s*super")
_SHOWS = regex.compile(r"(?i)(?<![\w-])(?:display|visibility)\s*:")
# A card that opens under the pointer: a tooltip, or a row of links in the middle of a paragraph.
_POP_UPS = "//*[@role='tooltip']|//p//span[count(a) > 2 and not(text()[normalize-space()])]"
_AT_RULE = regex.compile(r"@[^{};@]*+(\{(?:[^{}]++|\{[^{}]*+\})*+\})")
_RULE = regex.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")
_SIMPLE_SELECTOR = regex.compile(r"(?<=^|,|\*/)\s*+(\w*+[.#][\w-]++)\s*+(?=,|$)")


def drop_unseen(root: lxml.html.HtmlElement) -> None:
    """Remove such elements, and make a `<sup>` of each span that a style raises."""
    styles, shown = _read_sheet("".join(style.text or "" for style in root.iter("style")))
    # A page may hide its whole article until a script has run.
    holders = {outer for title in root.xpath("(//h1)[1]") for outer in title.iterancestors()}
    pop_ups = set(root.xpath(_POP_UPS))
    for element in root.iterdescendants("*"):
        names = [f".{name}" for name in element.get("class", "").split()]
        names.append(f"#{element.get('id', '')}")
        style = element.get("style", "")
        if shown.isdisjoint(names) and not _SHOWS.search(style):
            style += "".join(styles.get(n, "") + styles.get(element.tag + n, "") for n in names)
        faded = _FADES.search(style) and element.xpath("not(*) and ../text()[normalize-space()]")
        unseen = faded or "hidden" in element.attrib or _HIDES.search(style) or element in pop_ups
        if element.tag in _TAGS or (unseen and element not in holders and element.tag != "body"):
            element.tag, before = "del", element.getprevious()
            if regex.match(r"[,.]", element.tail or ""):  # no space is left before the mark
                if before is None:
                    element.getparent().text = (element.getparent().text or "").rstrip()
                else:
                    before.tail = (before.tail or "").rstrip()
        elif element.tag == "span" and _RAISES.search(style):
            element.tag = "sup"
    strip_elements(root, "del", with_tail=False)


def _read_sheet(sheet: str) -> tuple[dict[str, str], set[str]]:
    """The style of each selector such as `.a`, `em.a` or `#a`, and the names that a rule shows."""
    styles, shown = dict[str, str](), set[str]()
    for selectors, style in _RULE.findall(_AT_RULE.sub("", sheet)):
        if found := _HIDES.search(style) or _FADES.search(style) or _RAISES.search(style):
            styles |= dict.fromkeys(_SIMPLE_SELECTOR.findall(selectors), f";{found[0]}")
    for selectors, style in _RULE.findall(sheet):
        if _SHOWS.search(style) and not _HIDES.search(style):
            shown.update(regex.findall(r"[.#][\w:-]+", selectors.replace("\\", "")))
    return styles, shown
