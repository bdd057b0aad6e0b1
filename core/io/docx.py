"""The text of a DOCX file, by way of HTML, which keeps tables and captions apart from the prose."""

import zipfile
from html import escape
from pathlib import Path

from lxml import etree

from core.errors import InputError
from core.io.files import MAX_FILE_BYTES, MEGABYTE
from core.io.packed import check_unpacked, opened
from core.text.markup import from_html

MAX_DOCX_BYTES = 10 * MEGABYTE  # unpacked, without pictures
MAX_TAGS = 400_000

_HTML = {"tbl": "table", "tr": "tr", "tc": "td", "txbxContent": "aside"}
_TEXT = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr"}  # a fallback repeats its text box
_UNSEEN = ("vanish", "strike", "dstrike")

Format = dict[str, str]  # each property's value, by its tag


def docx_text(path: Path) -> str:
    with opened(path, "a DOCX", MAX_FILE_BYTES) as stream:
        check_unpacked(stream, path.name, MAX_DOCX_BYTES)
        with zipfile.ZipFile(stream) as archive:
            names = sorted(archive.namelist())
            main = next(name for name in names if name.startswith("word/document"))
            parts = [archive.read(name) for name in names if name in (main, "word/styles.xml")]
        if sum(part.count(b"<") for part in parts) > MAX_TAGS:
            raise InputError(f"{path.name} has too many XML tags: the limit is {MAX_TAGS:,}.")
        parser = etree.XMLParser(resolve_entities=False)
        document, *sheets = (etree.fromstring(part, parser) for part in parts)
        styles: dict[str, Format] = {}
        for style in (style for sheet in sheets for style in sheet.iter("{*}style")):
            own = _format(style) | _format(style.find("{*}rPr"))
            styles[_attribute(style, "styleId")] = styles.get(own.get("basedOn", ""), {}) | own
        text = from_html(_html(document, styles, {}))
    if not text:
        raise InputError(f"{path.name} has no text: it is blank, or holds only pictures.")
    return text


def _html(element: etree._Element, styles: dict[str, Format], outer: Format) -> str:
    name = _name(element)
    if name == "t":
        return escape(element.text or "")
    if name in _UNREAD or not len(element):
        return _TEXT.get(name, "")
    tag = _HTML.get(name)
    if name == "p":
        own = _format(element.find("{*}pPr"))
        outer = styles.get(own.get("pStyle", ""), {})
        tag = "figcaption" if outer.get("name", "").lower() == "caption" else "p"
        tag = "li" if "numPr" in own else tag
    elif name == "r":
        own = _format(element.find("{*}rPr"))
        outer = outer | styles.get(own.get("rStyle", ""), {}) | own
        if any(outer.get(key, "0") not in ("0", "false", "off") for key in _UNSEEN):
            return "<del></del>"
        tag = "sup" if outer.get("vertAlign") == "superscript" else None
    inside = "".join(_html(child, styles, outer) for child in element.iterchildren("*"))
    inside = inside.replace("</sup><sup>", "")
    return f"<{tag}>{inside}</{tag}>" if tag and inside else inside


def _format(properties: etree._Element | None) -> Format:
    children = () if properties is None else properties.iterchildren("*")
    return {_name(child): _attribute(child, "val") for child in children}


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: etree._Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
