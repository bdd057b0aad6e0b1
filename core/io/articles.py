"""One article's text, from a file of any kind or from standard input."""

import sys
from collections.abc import Callable
from pathlib import Path

from core.errors import InputError
from core.io.docx import docx_text
from core.io.files import MAX_ARTICLE_BYTES, MEGABYTE, read_stream, read_text, suffix, writable
from core.text.markup import from_markdown, from_page

MAX_HTML_BYTES = 5 * MEGABYTE  # a saved page is mostly scripts and styles

_UNREAD = {
    **dict.fromkeys([".doc", ".rtf", ".odt", ".pages", ".hwp", ".hwpx"], ".docx or .pdf"),
    **dict.fromkeys([".ppt", ".pptx", ".epub"], ".pdf"),
    **dict.fromkeys([".mht", ".mhtml", ".webarchive"], ".html"),
    **dict.fromkeys([".xls", ".xlsb", ".xlsm", ".ods", ".numbers"], ".xlsx or .csv"),
}


def article_id(path: Path) -> str:
    return "stdin" if str(path) == "-" else writable(path.stem)


def read_article(path: Path, warn: Callable[[str], object]) -> str:
    """Read a file by its ending, or standard input for `-`. `warn` is told what is left out."""
    if str(path) == "-":
        return read_stream(sys.stdin.buffer, "Standard input", MAX_ARTICLE_BYTES)
    check_format(path)
    match suffix(path):
        case ".pdf":
            from core.io.pdf import pdf_text

            return pdf_text(path, warn)
        case ".docx":
            return docx_text(path)
        case ".html" | ".htm":
            return from_page(read_text(path, MAX_HTML_BYTES))
        case ".md" | ".markdown":
            return from_markdown(read_text(path, MAX_ARTICLE_BYTES))
        case ".xlsx" | ".parquet":
            raise InputError(f"{path.name} is a corpus, and not one article.")
    return read_text(path, MAX_ARTICLE_BYTES)


def check_format(path: Path) -> None:
    if (ending := suffix(path)) in _UNREAD:
        raise InputError(
            f"{path.name} is in a format that isn't read ({ending}). Save it as {_UNREAD[ending]}."
        )
