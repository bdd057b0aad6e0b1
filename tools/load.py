"""`make load`: a classroom's load on a server that this command starts on localhost."""

import sys
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from statistics import median
from typing import Annotated, Any

import httpx
import numpy as np
import psutil
import typer
from gradio_client import Client

import editksum
from app.cli.output import say_table, warn
from app.server.lanes import CAPACITY
from app.tabs.compare.corpus import MAX_ARTICLES
from app.tabs.summarize.examples import EXAMPLES
from core.paths import ROOT
from core.summarizers import catalogue
from core.text.language import detect_language
from tools.server import serving
from tools.visitor import Refused, Visitor

ARTICLES = [example.text for example in EXAMPLES]
SHORT = [" ".join(article.split()[:40]) for article in ARTICLES]

Rows = list[list[str]]


class Classroom:
    """Every text that it sends is unlike any other, so no result can come from a cache."""

    def __init__(self, url: str, size: int) -> None:
        self.visitors = [Visitor(url) for _ in range(size)]
        self.errors: list[str] = []
        self.mixed_up: list[str] = []

    def work(self, visitors: int, each: int, texts: list[str]) -> tuple[float, list[float]]:
        """Articles a second, and each one's wait. A visitor sends the next when one is back."""

        def visit(number: int) -> list[float]:
            own = islice(cycle(texts), number * each, (number + 1) * each)
            return [_seconds(self._summarize, self.visitors[number], _marked(t)) for t in own]

        began = time.perf_counter()
        with ThreadPoolExecutor(visitors) as pool:
            waits = [wait for own in pool.map(visit, range(visitors)) for wait in own]
        return len(waits) / (time.perf_counter() - began), waits

    def _summarize(self, visitor: Visitor, text: str) -> None:
        try:
            if visitor.summarize(text).text != text:
                self.mixed_up.append(text)
        except (Refused, httpx.HTTPError) as error:
            self.errors.append(str(error))


def load_every_model(visitor: Visitor) -> None:
    """With a reference, so that every metric runs, on both languages' embedders."""
    texts = {detect_language(text): text for text in SHORT}
    for name, config in catalogue.editors().items():
        text = texts[config.language]
        for row in visitor.call("compare", text, name, text):
            if "unavailable" in row:
                raise Refused(row["unavailable"])


def route_cost(url: str, count: int) -> Rows:
    """Each article in turn: by a call in this process, over HTTP, and through Gradio's client."""
    client = Client(url, verbose=False, analytics_enabled=False)
    ways: list[Callable[[str], Any]] = [
        editksum.summarize,
        partial(Visitor(url).call, "summarize"),
        partial(client.predict, api_name="/summarize"),
    ]
    for text in SHORT:
        editksum.summarize(text)
    texts = map(_marked, islice(cycle(ARTICLES), count))
    direct, route, polled = np.array([[_seconds(way, text) for way in ways] for text in texts]).T
    client.close()
    return [
        ["Direct call, median", f"{median(direct):.3f} s", ""],
        ["/summarize, median", f"{median(route):.3f} s", ""],
        ["The route adds, median", f"{median(route - direct):.3f} s", "at most 0.1 s"],
        ["The same through gradio_client", f"{median(polled - direct):.3f} s", ""],
    ]


def crowd(url: str, room: Classroom, each: int) -> Rows:
    size = len(room.visitors)
    alone, _ = room.work(1, min(size * each, 4 * len(ARTICLES)), ARTICLES)
    # A Korean row would ask the hub for KoBART, which the tab ticks by default.
    english = [text for text in ARTICLES if detect_language(text) == "en"]
    corpus = [_marked(text) for text in islice(cycle(english), MAX_ARTICLES)]
    finished = threading.Event()
    with closing(Visitor(url).run_corpus(corpus)) as progress, ThreadPoolExecutor(1) as pool:
        next(progress)  # it has started
        rows_done = pool.submit(next, (done for done in progress if finished.is_set()), None)
        try:
            _, beside = room.work(1, len(ARTICLES), ARTICLES)
            together, waits = room.work(size, each, ARTICLES)
        finally:
            finished.set()
    if rows_done.result() is None:
        raise Refused("The corpus ran out before the visitors were done.")
    return [
        ["One visitor alone", f"{alone:.2f} articles/s", ""],
        ["One visitor beside a corpus", f"{len(beside) / sum(beside):.2f} articles/s", ""],
        [f"{size} visitors × {each} beside a corpus", f"{together:.2f} articles/s", ""],
        ["Their rate over one alone", f"{together / alone:.2f}", "at least 0.5"],
        ["Their median wait", f"{median(waits):.1f} s", ""],
        ["Their 95th-percentile wait", f"{np.percentile(waits, 95):.1f} s", ""],
        ["Corpus rows done meanwhile", str(rows_done.result()), ""],
    ]


def memory(server: psutil.Process, room: Classroom, requests: int) -> Rows:
    size = min(len(room.visitors), 10)
    each, sizes = -(-requests // (5 * size)), [_megabytes(server)]
    for _ in range(5):
        room.work(size, each, SHORT)
        sizes.append(_megabytes(server))
    label = f"Memory over {5 * size * each:,} more requests, by fifths"
    return [[label, f"{', '.join(map(str, sizes))} MB", "flat"]]


def main(
    visitors: Annotated[int, typer.Option(min=1, max=CAPACITY)] = 30,
    articles: Annotated[int, typer.Option(min=1, max=20, help="For each visitor.")] = 5,
    requests: Annotated[int, typer.Option(min=1, max=10_000, help="To watch memory over.")] = 1000,
) -> None:
    """Exits with 1 if a request failed or got another's result."""
    with serving([sys.executable, "app.py"], ROOT, output=sys.stderr.buffer) as (url, pid):
        server, room = psutil.Process(pid), Classroom(url, visitors)
        warn("Loading every shipped model…")
        load_every_model(room.visitors[0])
        rows = [
            ["Memory, every shipped model loaded", f"{_megabytes(server)} MB", "under 3000 MB"],
            ["With the mapped files", f"{server.memory_info().rss / 1e6:.0f} MB", ""],
        ]
        warn("Timing the route…")
        rows += route_cost(url, min(visitors * articles, 3 * len(ARTICLES)))
        warn("Sending the class…")
        rows += crowd(url, room, articles)
        warn("Watching memory…")
        rows += memory(server, room, requests)
    rows.append(["Errors", str(len(room.errors)), "0"])
    rows.append(["Another visitor's results", str(len(room.mixed_up)), "0"])
    say_table([["", "measured", "target"], *rows])
    for error in set(room.errors):
        warn(error)
    raise typer.Exit(bool(room.errors or room.mixed_up))


def _marked(text: str) -> str:
    return f"{text} ({uuid.uuid4().int % 10**9})"


def _seconds(work: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def _megabytes(server: psutil.Process) -> int:
    """Resident, less the pages of mapped files, which the system can drop and read again."""
    memory = server.memory_info()
    return round((memory.rss - getattr(memory, "shared", 0)) / 1e6)


if __name__ == "__main__":
    typer.run(main)
