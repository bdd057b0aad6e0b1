"""From a file to its bytes and its text, in the encodings that English and Korean are saved in."""

import gzip
import os
import re
import zlib
from io import BufferedIOBase
from pathlib import Path
from typing import IO

import charset_normalizer

from core.errors import InputError

MEGABYTE = 1_000_000
MAX_ARTICLE_BYTES = 1 * MEGABYTE
MAX_FILE_BYTES = 50 * MEGABYTE

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp949", "cp1252"]
# Mac Roman's quotes, dashes and accents, as Windows-1252 reads them. The library confuses the two.
_MAC_ROMAN = re.compile(r"[a-z][.,!?]?[ÉÐÑÒÓÔÕŽŸ]|Õs\b|Ò[A-Z][a-z]| [ÐÑ] |[A-Za-z][‡ˆ‰Š‹Ÿ][a-z]")
_BINARY = re.compile(r"\x00|\A%PDF-")


def suffix(path: Path) -> str:
    """The file's ending in lower case, leaving aside a `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_unpacked(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """The file's bytes. A `.gz` file is unpacked, and the limit is on the result."""
    try:
        check_size(path.stat().st_size, path.name, max_bytes)
        with open_unpacked(path) as stream:
            return _at_most(stream, path.name, max_bytes)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path.name} is not a whole gzip file.") from None
    except OSError as error:
        raise InputError(f"Can't read {path}: {str(error.strerror).lower()}.") from None


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text, with `\\n` line ends."""
    return _decoded(read_bytes(path, max_bytes), path.name)


def read_stream(stream: IO[bytes] | BufferedIOBase, name: str, max_bytes: int) -> str:
    return _decoded(_at_most(stream, name, max_bytes), name)


def _at_most(stream: IO[bytes] | BufferedIOBase, name: str, max_bytes: int) -> bytes:
    data = stream.read(max_bytes + 1)
    check_size(len(data), name, max_bytes)
    return data


def _decoded(data: bytes, name: str) -> str:
    # With the library's small samples, English in Windows-1252 is often taken for CP949;
    # with its threshold, Korean with many Hanja is taken for noise.
    readings = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=100_000,
        threshold=0.5,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    # Its ranking can put CP949 first for UTF-8 with many accents, as in "Zoë Müller-Peña".
    reading = min(readings, key=lambda each: each.encoding != "utf_8", default=None)
    if reading is None:
        raise InputError(f"{name} is binary, or in an unknown encoding. Save it as UTF-8 text.")
    if _BINARY.search(text := str(reading)):
        raise InputError(
            f"{name} is binary (it is a PDF, or has NUL bytes). "
            "Give it as a file with its own ending, or save it as UTF-8 text."
        )
    if reading.encoding == "cp1252" and _MAC_ROMAN.search(text):
        raise InputError(f"{name} is in Mac Roman. Save it as UTF-8: in Excel, as “CSV UTF-8”.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_size(size: int, name: str, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"{name} is too large: the limit is {max_bytes / MEGABYTE:,g} MB.")


def writable(file_name: str) -> str:
    """A name as text that can be saved: the bytes of one from an old archive may not be UTF-8."""
    return os.fsencode(file_name).decode(errors="replace")
