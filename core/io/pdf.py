"""The text of a PDF file."""

import threading
from collections.abc import Callable
from pathlib import Path

import pypdfium2 as pdfium

from core.errors import InputError
from core.io.files import MAX_FILE_BYTES
from core.io.packed import opened
from core.io.pdf_layout import read_layout
from core.io.pdf_lines import Line, read_lines

MAX_PAGES = 200
MAX_LETTERS = 300_000  # three times what an article may have
STAMP_WORDS = 15  # a scanner may add a few, such as its name and the page's number

_PDFIUM = threading.Lock()  # it isn't thread-safe, even across documents


def pdf_text(path: Path, warn: Callable[[str], object]) -> str:
    with opened(path, "a PDF", MAX_FILE_BYTES) as stream, _PDFIUM:
        try:
            document = pdfium.PdfDocument(stream.getvalue())
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise InputError(f"{path.name} is encrypted. Save it without a password.") from None
            raise
        with document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{path.name} has too many pages: the limit is {MAX_PAGES}.")
            if sum(page.get_textpage().count_chars() for page in document) > MAX_LETTERS:
                raise InputError(f"{path.name} is too long: the limit is {MAX_LETTERS:,} letters.")
            pages = list(map(_page_lines, document))
            title = document.get_metadata_value("Title")
    scans = [str(number) for number, lines in enumerate(pages, 1) if lines is None]
    if not (text := read_layout([lines for lines in pages if lines], title)):
        raise InputError(f"{path.name} has no text: it is scanned, or blank. Run OCR on it first.")
    if scans:
        warn(f"Pages of the PDF that are scans or pictures are left out: {', '.join(scans)}.")
    return text


def _page_lines(page: pdfium.PdfPage) -> list[Line] | None:
    """The page's lines, or None for a scan: mostly a picture, with no more words than a stamp."""
    lines = read_lines(page)
    if sum(len(line.text.split()) for line in lines) > STAMP_WORDS:
        return lines
    boxes = [picture.get_bounds() for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    is_scan = covered > page.get_width() * page.get_height() / 2 or (boxes and not lines)
    return None if is_scan else lines
