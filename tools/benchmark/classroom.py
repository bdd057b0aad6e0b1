"""Many visitors at once: how long they wait, and whether each gets their own result."""

import random
import sys
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice, takewhile
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import httpx
import numpy as np
import psutil
import typer
from playwright.sync_api import Request

import editksum
from app.cli.inputs import read_rows
from app.cli.output import say, warn
from app.server.queues import CAPACITY
from app.tabs.compare.corpus import MAX_ARTICLES
from app.tabs.summarize.examples import EXAMPLES
from core.evaluation.systems import spread
from core.io.rows import Row
from core.paths import ROOT
from core.summarizers import catalogue
from core.text.language import detect_language
from core.text.words import count_words
from tools.benchmark.client import Refused, Visitor, serving
from tools.browser import chromium

ARTICLES = [example.text for example in EXAMPLES]
SHORT = [" ".join(article.split()[:40]) for article in ARTICLES]
SHORT_IN = {detect_language(text): text for text in SHORT}  # one in each language

Visitors = Annotated[int, typer.Option(min=1, max=CAPACITY)]


class Classroom:
    def __init__(self, url: str, pid: int, size: int) -> None:
        self.url, self.server = url, psutil.Process(pid)
        self.visitors = [Visitor(url) for _ in range(size)]
        self.errors: list[str] = []

    def note(self, label: str, measured: object, target: str = "") -> None:
        say(f"{label}: {measured}" + (f" (target: {target})" if target else ""))

    def note_waits(self, label: str, waits: Sequence[float], target: str = "") -> None:
        middle, high = np.percentile(waits, [50, 95])
        self.note(label, f"{middle:.1f} s, and {high:.1f} s at the 95th percentile", target)

    def megabytes(self) -> int:
        """The server's resident memory, less mapped files, which the system can drop."""
        memory = self.server.memory_info()
        return round((memory.rss - getattr(memory, "shared", 0)) / 1e6)

    def wait_for(self, request: Callable[..., object], *arguments: Any) -> float:
        """The seconds that a request takes. One that fails is counted."""
        began = time.perf_counter()
        try:
            request(*arguments)
        except (Refused, httpx.HTTPError) as error:
            self.errors.append(str(error))
        return time.perf_counter() - began

    def summarize(self, visitor: Visitor, article: str) -> None:
        if (mark := _mark()) not in visitor.summarize(article + mark).text:
            raise Refused("A visitor got another's result.")

    def work(self, visitors: int, each: int, texts: list[str]) -> tuple[float, list[float]]:
        """Articles a second, and each one's wait. A visitor sends the next when one is back."""

        def visit(number: int) -> list[float]:
            own = islice(cycle(texts), number * each, (number + 1) * each)
            return [self.wait_for(self.summarize, self.visitors[number], text) for text in own]

        began = time.perf_counter()
        with ThreadPoolExecutor(visitors) as pool:
            waits = [taken for own in pool.map(visit, range(visitors)) for taken in own]
        return len(waits) / (time.perf_counter() - began), waits


@contextmanager
def classroom(size: int) -> Iterator[Classroom]:
    """It exits with 1 if a request failed or got another's result."""
    with serving([sys.executable, "app.py"], ROOT, output=sys.stderr.buffer) as (url, pid):
        yield (room := Classroom(url, pid, size))
    room.note("Errors, or another visitor's results", len(room.errors), "0")
    for error in set(room.errors):
        warn(error)
    raise typer.Exit(bool(room.errors))


def load(
    visitors: Visitors = 30,
    articles: Annotated[int, typer.Option(min=1, max=20, help="For each visitor.")] = 5,
    requests: Annotated[int, typer.Option(min=1, max=10_000, help="To watch memory over.")] = 1000,
) -> None:
    """Memory with every model loaded, the API's overhead, and a class beside a running corpus."""
    with classroom(visitors) as room:
        _load_every_model(room)
        _time_route(room, min(visitors * articles, 3 * len(ARTICLES)))
        _crowd(room, articles)
        _watch_memory(room, requests)


def lecture(
    corpora: Annotated[list[Path], typer.Argument(help="The visitors take these in turn.")],
    visitors: Annotated[int, typer.Option(min=1, max=200)] = 100,
    seconds: Annotated[float, typer.Option(min=0, help="They come at random within this.")] = 120,
) -> None:
    """A class opens the page, and each visitor pastes an article of their own.

    One visitor is a real browser. The others repeat that browser's requests over HTTP.
    """
    rows = ([row for row in read_rows(path, None) if isinstance(row, Row)] for path in corpora)
    turns = zip(*(spread(each, visitors // len(corpora) + 1) for each in rows), strict=False)
    first, *articles = [row.text for turn in turns for row in turn][: visitors + 1]
    with classroom(len(articles)) as room:
        files = _watch_browser(room, first)
        for text in SHORT_IN.values():
            room.summarize(room.visitors[0], text)  # so that the class finds its models loaded

        def open_page(visitor: Visitor) -> None:
            for file in files:
                with visitor.http.stream("GET", file) as answer:
                    list(answer.raise_for_status().iter_raw())

        def visit(visitor: Visitor, article: str, delay: float) -> tuple[float, float]:
            time.sleep(delay)
            opening = room.wait_for(open_page, visitor)
            return opening, room.wait_for(room.summarize, visitor, article)

        chance, peak = random.Random(0), room.megabytes()
        delays = [chance.uniform(0, seconds) for _ in articles]
        with ThreadPoolExecutor(len(articles)) as pool:
            arrivals = zip(room.visitors, articles, delays, strict=True)
            visits = [pool.submit(visit, *arrival) for arrival in arrivals]
            while wait(visits, timeout=0.1).not_done:
                peak = max(peak, room.megabytes())
        pages, summaries = zip(*(each.result() for each in visits), strict=True)
        models = Counter(map(catalogue.default_model, articles))
        room.note("Visitors", ", ".join(f"{n} on {name}" for name, n in models.items()))
        room.note("Words of their articles, median", round(median(map(count_words, articles))))
        room.note_waits(f"Wait for the page's {len(files)} files", pages)
        room.note_waits("Wait for the summary", summaries, "under 10 s")
        room.note("Peak memory, without the mapped files", f"{peak} MB", "under 3000 MB")


def _load_every_model(room: Classroom) -> None:
    """Each is compared with a reference, so that every metric's model is loaded too."""
    for name, config in catalogue.editors().items():
        text = SHORT_IN[config.language]
        for row in room.visitors[0].call("compare", text, name, text):
            if "unavailable" in row:
                raise Refused(row["unavailable"])
    room.note("Memory, every shipped model loaded", f"{room.megabytes()} MB", "under 3000 MB")


def _time_route(room: Classroom, count: int) -> None:
    """Each article in turn, by a call in this process and over HTTP."""
    ways = editksum.summarize, partial(room.visitors[0].call, "summarize")
    for text in SHORT:
        editksum.summarize(text)
    texts = [text + _mark() for text in islice(cycle(ARTICLES), count)]
    direct, route = np.array([[room.wait_for(way, text) for way in ways] for text in texts]).T
    room.note("Direct call, median", f"{median(direct):.3f} s")
    room.note("/summarize adds, median", f"{median(route - direct):.3f} s", "at most 0.1 s")


def _crowd(room: Classroom, each: int) -> None:
    size = len(room.visitors)
    alone, _ = room.work(1, min(size * each, 4 * len(ARTICLES)), ARTICLES)
    # A Korean row would ask the hub for KoBART, which the tab ticks by default.
    english = islice(cycle(t for t in ARTICLES if detect_language(t) == "en"), MAX_ARTICLES)
    corpus = Visitor(room.url).run_corpus([text + _mark() for text in english])
    next(corpus)  # it has started
    with ThreadPoolExecutor(1) as pool:
        crowd = pool.submit(room.work, size, each, ARTICLES)
        rows = list(takewhile(lambda _: not crowd.done(), corpus))
    together, waits = crowd.result()
    room.note("One visitor alone", f"{alone:.2f} articles/s")
    room.note(f"{size} beside a corpus, over one alone", f"{together / alone:.2f}", "at least 0.5")
    room.note_waits("Their wait", waits)
    room.note("Corpus rows done meanwhile", f"{len(rows)} of {MAX_ARTICLES - 1}")


def _watch_memory(room: Classroom, requests: int) -> None:
    size = min(len(room.visitors), 10)
    each, sizes = -(-requests // (5 * size)), [room.megabytes()]
    for _ in range(5):
        room.work(size, each, SHORT)
        sizes.append(room.megabytes())
    label = f"Memory over {5 * size * each:,} more requests, by fifths"
    room.note(label, f"{', '.join(map(str, sizes))} MB", "flat")


def _watch_browser(room: Classroom, article: str) -> list[str]:
    """The files that a visit fetches."""
    sent: list[Request] = []
    with chromium() as browser:
        page = browser.new_page()
        page.on("request", lambda request: sent.append(request))
        page.goto(room.url)
        page.locator("#article textarea").fill(article)
        page.locator("#summarize").get_by_role("button", name="Summarize", exact=True).click()
        page.locator("#player .ek-article", has_text=article[:60]).wait_for()
        page.wait_for_timeout(3000)  # for the files of the other tabs
    fetched = (each.url for each in sent if each.method == "GET")
    return [url for url in fetched if url.startswith(room.url) and "heartbeat" not in url]


def _mark() -> str:
    """An ending that no other text has, so that no result can come from a cache."""
    return f" ({uuid.uuid4().int % 10**9})"
