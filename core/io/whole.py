"""Writing files whole or not at all, and never over someone's work.

A writer passes a `Loss` function, which says why an existing file must stay: it may hold a person's
notes, or weights from another recipe. With `--force`, the writer passes none.
"""

import os
import shutil
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path

from core.errors import InputError

Loss = Callable[[Path], str | None]  # why this existing file must stay, or None if it may go


def write_whole(files: Mapping[Path, bytes], loss: Loss | None = None) -> None:
    """Write each file under a temporary name, check for `loss` once more, then rename them all.

    A kill or a full disk leaves the old files whole. A failure raises `InputError`.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            if is_stream(path):
                path.write_bytes(data)
                continue
            staged[path] = path.resolve().with_name(f".{uuid.uuid4().hex}.partial")
            with staged[path].open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, staged[path])
        for path in staged:
            _spare(path, loss)
        for path, partial in staged.items():
            partial.replace(path.resolve())
    except OSError as error:
        raise _refusal(path, error) from None
    finally:
        for partial in filter(Path.exists, staged.values()):
            partial.unlink()


def check_writable(path: Path, loss: Loss | None = None) -> None:
    """Refuses, before any work, a file that `write_whole` could not or should not replace."""
    folder = path.resolve().parent
    if path.is_dir():
        raise InputError(f"Can't write {path}: it is a folder.")
    if not is_stream(path) and not folder.is_dir():
        raise InputError(f"Can't write {path}: its folder does not exist.")
    needed = [path] if is_stream(path) else filter(Path.exists, [path, folder])
    if not all(os.access(each, os.W_OK) for each in needed):
        raise InputError(f"Can't write {path}: permission denied.")
    _spare(path, loss)


def make_folder(folder: Path) -> Path:
    """The folder, made with its parents if need be, and open to writing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _refusal(folder, error) from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"Can't write {folder}: permission denied.")
    return folder


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, such as /dev/stdout, which a rename would destroy."""
    return path.exists() and not path.is_file()


def _spare(path: Path, loss: Loss | None) -> None:
    if loss and path.is_file() and path.stat().st_size and (reason := loss(path)):
        raise InputError(
            f"Won't write over {path}: {reason}. Write elsewhere, or give --force (force=True)."
        )


def _refusal(path: Path, error: OSError) -> InputError:
    return InputError(f"Can't write {path}: {str(error.strerror).lower()}.")
