"""`make startup`: how long `summarize` and `serve` take to start, beside an earlier commit.

That commit runs on today's libraries. The two take turns, and each one's first run isn't counted.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from playwright.sync_api import Browser

from app.cli.output import say_table
from core.paths import ASSETS, ROOT
from tools.browser import chromium
from tools.server import serving

COMMAND = [sys.executable, "-c", "import editksum; raise SystemExit(editksum._main())"]


def summarize(folder: Path) -> float:
    began = time.perf_counter()
    article = ASSETS / "summarize" / "dam.txt"
    subprocess.run(
        [*COMMAND, "summarize", str(article)], cwd=folder, check=True, capture_output=True
    )
    return time.perf_counter() - began


def serve(browser: Browser, folder: Path) -> float:
    """Until the player shows, to a browser that is open but has nothing cached."""
    page, began = browser.new_page(), time.perf_counter()
    with serving([*COMMAND, "serve"], folder, output=subprocess.DEVNULL) as (url, _), page:
        page.goto(url, wait_until="commit")
        page.locator("#player .ek-slider").wait_for()
        return time.perf_counter() - began


def main(
    commit: Annotated[str, typer.Option(help="The peer.")] = "1a3fa5e",
    runs: Annotated[int, typer.Option(min=1)] = 5,
) -> None:
    rows = [["Median seconds", "now", commit, "ratio"]]
    with tempfile.TemporaryDirectory() as earlier, chromium() as browser:
        files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", earlier], input=files, check=True)
        measures: dict[str, Callable[[Path], float]] = {
            "summarize, one article": summarize,
            "serve, until the page shows": partial(serve, browser),
        }
        for name, measure in measures.items():
            turns = [(measure(ROOT), measure(Path(earlier))) for _ in range(1 + runs)]
            now, then = map(median, zip(*turns[1:], strict=True))
            rows.append([name, f"{now:.1f}", f"{then:.1f}", f"{now / then:.2f}"])
    say_table(rows)


if __name__ == "__main__":
    typer.run(main)
