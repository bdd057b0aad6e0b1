"""What small files that unpack to a great deal cost to read."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pyarrow
from pyarrow.parquet import write_table

# In a process of its own, so that the peak memory is this file's.
_READ = r"""
import re, sys, time, pathlib, editksum
from core.io.data import read_data
began, outcome = time.process_time(), "read"
try:
    read_data(sys.argv[1], None, None, print)
except editksum.InputError:
    outcome = "refused"
peak = re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(outcome, time.process_time() - began, int(peak) / 1000)
"""


def oversized_files() -> list[list[str]]:
    """A table of each file's CPU time and peak memory, beside those of a plain file of its kind."""
    table = [["File", "outcome", "seconds", "MB", "time / plain", "memory / plain"]]
    with tempfile.TemporaryDirectory() as folder:
        for ending, write in (".parquet", _write_parquet), (".docx", _write_docx):
            write(path := Path(folder, f"a{ending}"), False)
            _, plain_seconds, plain_memory = _cost(path)
            write(path, True)
            outcome, seconds, memory = _cost(path)
            figures = seconds, memory, seconds / plain_seconds, memory / plain_memory
            table.append([ending, outcome, *(f"{figure:.1f}" for figure in figures)])
    return table


def _cost(path: Path) -> tuple[str, float, float]:
    outcome, seconds, memory = subprocess.check_output([sys.executable, "-c", _READ, path]).split()
    return outcome.decode(), float(seconds), float(memory)


def _write_parquet(path: Path, oversized: bool) -> None:
    """A list that holds one megabyte of text a thousand times."""
    items = pyarrow.DictionaryArray.from_arrays([0] * (1000 if oversized else 1), ["a" * 10**6])
    cell = pyarrow.ListArray.from_arrays([0, len(items)], items)
    write_table(pyarrow.table({"text": ["a " * 99], "x": cell}), path, store_schema=False)


def _write_docx(path: Path, oversized: bool) -> None:
    """One sentence, and 150,000 empty paragraphs."""
    body = "<p><r><t>It sank.</t></r></p>" + "<p/>" * (150_000 if oversized else 0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<document><body>{body}</body></document>")
