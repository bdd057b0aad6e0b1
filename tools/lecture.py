"""`make lecture`: a class opens the page, and each visitor pastes an article of their own.

One visitor is a real browser, who also scrubs. The others repeat that browser's requests over
HTTP: they fetch every file of the page, and then press Summarize.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Annotated, NamedTuple

import httpx
import numpy as np
import psutil
import typer
from playwright.sync_api import Page, Request

from app.cli.inputs import read_rows
from app.cli.output import say_table, warn
from core.evaluation.systems import spread
from core.io.rows import Row
from core.paths import ROOT
from core.text.markup import plain_text
from core.text.words import count_words, fold, split_words
from tools.browser import chromium
from tools.server import serving
from tools.visitor import Refused, Visitor


class Visit(NamedTuple):
    page_seconds: float
    summary_seconds: float
    crossed: bool = False  # whether the result is of another's article
    error: str | None = None


def watch_browser(page: Page, url: str, article: str) -> tuple[list[str], int]:
    """The files that a visit fetches, and how many requests scrubbing then makes."""
    sent: list[Request] = []
    page.on("request", lambda request: sent.append(request))
    page.goto(url)
    page.locator("#article textarea").fill(article)
    page.locator("#summarize").get_by_role("button", name="Summarize", exact=True).click()
    page.locator("#player .ek-article", has_text=article[:60]).wait_for()
    page.wait_for_timeout(3000)  # for the files of the other tabs
    before = len(sent)
    for key in ["Home", *["ArrowRight"] * 5, "End"]:
        page.locator("#player .ek-slider").press(key)
    fetched = [r.url for r in sent if r.method == "GET" and r.url.startswith(url)]
    return [each for each in fetched if "heartbeat" not in each], len(sent) - before


def visit(visitor: Visitor, files: list[str], article: str, at: float) -> Visit:
    time.sleep(max(0, at - time.perf_counter()))
    try:
        for file in files:
            with visitor.http.stream("GET", file) as answer:
                list(answer.raise_for_status().iter_raw())
        opened = time.perf_counter()
        trace = visitor.summarize(article)
    except (Refused, httpx.HTTPError) as error:
        return Visit(0, 0, error=str(error))
    seconds, own = time.perf_counter() - opened, fold(trace.text)
    kept = all(fold(word.text) in own for word in split_words(trace.summary))
    return Visit(opened - at, seconds, trace.text != plain_text(article) or not kept)


def main(
    corpus: Annotated[Path, typer.Argument(help="English articles, one for each visitor.")],
    visitors: Annotated[int, typer.Option(min=1, max=200)] = 100,
    seconds: Annotated[float, typer.Option(min=0, help="They come at random within this.")] = 120,
) -> None:
    """Exits with 1 if a request failed or got another's result."""
    rows = [row for row in read_rows(corpus, None) if isinstance(row, Row)]
    first, *articles = (row.text for row in spread(rows, visitors + 1))
    with serving([sys.executable, "app.py"], ROOT, output=sys.stderr.buffer) as (url, pid):
        with chromium() as browser:
            files, scrubbed = watch_browser(browser.new_page(), url, first)
        room = [Visitor(url) for _ in articles]
        chance, began = random.Random(0), time.perf_counter()
        with ThreadPoolExecutor(len(room)) as pool:
            jobs = [
                pool.submit(visit, visitor, files, article, began + chance.uniform(0, seconds))
                for visitor, article in zip(room, articles, strict=True)
            ]
            server, peak = psutil.Process(pid), 0
            while not all(job.done() for job in jobs):
                peak = max(peak, server.memory_info().rss)
                time.sleep(0.2)
    visits = [job.result() for job in jobs]
    errors, crossed = [v.error for v in visits if v.error], sum(v.crossed for v in visits)
    pages, summaries = zip(*(v[:2] for v in visits), strict=True)
    say_table(
        [
            ["Visitors", str(len(visits))],
            ["Words of their articles, median", f"{median(map(count_words, articles)):.0f}"],
            [f"Wait for the page's {len(files)} files", _percentiles(pages)],
            ["Wait for the summary", _percentiles(summaries)],
            ["Requests made by scrubbing", str(scrubbed)],
            ["Peak memory", f"{peak / 1e6:.0f} MB"],
            ["Errors", str(len(errors))],
            ["Another visitor's results", str(crossed)],
        ]
    )
    for error in set(errors):
        warn(error)
    raise typer.Exit(bool(errors or crossed))


def _percentiles(seconds: tuple[float, ...]) -> str:
    return "{:.1f} s, and {:.1f} s at the 95th percentile".format(*np.percentile(seconds, [50, 95]))


if __name__ == "__main__":
    typer.run(main)
