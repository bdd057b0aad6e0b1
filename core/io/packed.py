"""What the readers of binary formats share: refusals that name the file, and the cause."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.errors import InputError
from core.io.files import MEGABYTE, check_size, read_bytes

MAX_PICTURE_BYTES = 100 * MEGABYTE

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # an encrypted file of today has this container too


@contextmanager
def opened(path: Path, kind: str, max_bytes: int) -> Iterator[io.BytesIO]:
    """Give the file's bytes to a block, and report any error there as a damaged file."""
    data = read_bytes(path, max_bytes)
    if not data:
        raise InputError(f"{path.name} is empty.")
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            f"{path.name} has a password, or is an old Office file under a new name. "
            f"Save it as {kind} file without a password."
        )
    try:
        yield io.BytesIO(data)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path.name} is damaged, or is not {kind} file.") from error


def check_unpacked(stream: io.BytesIO, name: str, max_bytes: int) -> None:
    """Refuse a DOCX or XLSX file that declares too large a size. zipfile unpacks no more."""
    with zipfile.ZipFile(stream) as archive:
        parts = archive.infolist()
    pictures = sum(part.file_size for part in parts if "/media/" in part.filename)
    check_size(sum(part.file_size for part in parts) - pictures, f"{name}, unpacked,", max_bytes)
    check_size(pictures, f"The media folder of {name}, unpacked,", MAX_PICTURE_BYTES)
