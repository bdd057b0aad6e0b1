"""The benchmark's commands, and those that time one user's work beside a peer's."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from timeit import timeit
from typing import Annotated

import numpy as np
import typer
from playwright.sync_api import Browser

from app.cli.inputs import read_rows
from app.cli.output import say, say_table
from app.tabs.inspect.example import RECORDING
from core.inspection.runs import read_run
from core.io.rows import Row
from core.paths import ASSETS, ROOT
from core.summarizers.drafts import infer_trace
from tools.benchmark.classroom import lecture, load
from tools.benchmark.client import serving
from tools.benchmark.log import log_lines
from tools.benchmark.oversized import oversized_files
from tools.browser import chromium

ROWS = 1000  # of the run that is inspected
BARE = "import gradio; gradio.Interface(str, 'text', 'text', analytics_enabled=False).launch()"
SERVE = [sys.executable, "editksum.py", "serve"]

_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

Act = Callable[[], object]
Runs = Annotated[int, typer.Option(min=1, help="Take the median of so many.")]


def startup(runs: Runs = 5) -> None:
    """How long `summarize` takes beside importing torch, and `serve` beside a bare Gradio page."""
    summarize = ["editksum.py", "summarize", str(ASSETS / "summarize" / "dam.txt")]
    commands = {
        "import torch (the peer)": partial(_run, "-c", "import torch"),
        "summarize, one article": partial(_run, *summarize),
        "the same with en-news": partial(_run, *summarize, "--model", "en-news"),
    }
    _race(commands, runs)
    with chromium() as browser:
        bare = partial(_open, browser, [sys.executable, "-c", BARE], "textarea")
        ours = partial(_open, browser, SERVE, "#player .ek-slider")
        shown = "serve, until the page shows (target: 6000 ms)"
        _race({"a bare Gradio page (the peer)": bare, shown: ours}, runs)


def log(samples: Annotated[int, typer.Option(min=1)] = 2000, runs: Runs = 3) -> None:
    """How long a fairseq log takes to open, before its scores, beside splitting it into tokens."""
    with tempfile.TemporaryDirectory() as folder:
        words = (ASSETS / "summarize" / "dam.txt").read_text("utf-8").split()
        (path := Path(folder, "log")).write_text("\n".join(log_lines(words, samples)), "utf-8")
        say(f"{samples:,} sentences of 10 drafts, {path.stat().st_size / 1e6:.1f} MB")

        def infer() -> None:
            for row in read_rows(path, None):
                assert isinstance(row, Row) and row.candidate
                infer_trace("log", row.text, row.drafts, row.candidate)

        ways = {
            "read and split (the peer)": lambda: path.read_text("utf-8").split(),
            "read and check its rows": lambda: read_rows(path, None),
            "and infer every row's edits": infer,
        }
        _race(ways, runs)


def inspect(saved: Annotated[Path, typer.Argument()] = RECORDING, runs: Runs = 5) -> None:
    """Times the Inspect tab on a saved run, whose rows are repeated until there are 1,000."""
    run = read_run(saved)
    repeated = enumerate(islice(cycle(run.rows), ROWS), 1)
    run.rows = [row.model_copy(update={"id": number}) for number, row in repeated]
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(SERVE, ROOT, output=subprocess.DEVNULL) as (url, _),
        chromium() as browser,
    ):
        run.save(path := Path(folder) / "large.run.json")
        say(f"{ROWS:,} rows, {path.stat().st_size / 1e6:.0f} MB")
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{url}?tab=inspect")
        tab, flags, words = page.locator("#inspect"), cycle(["-", ""]), cycle(["police", ""])
        plain = browser.new_page()
        plain.set_content("<input type=file>")
        plain.set_input_files("input", path)

        def open_run() -> None:
            old = tab.locator(".in-rowhead").element_handle()
            tab.get_by_label("Saved runs").locator("input").first.set_input_files(path)
            old.wait_for_element_state("hidden")

        parse = "async (input) => void JSON.parse(await input.files[0].text())"
        ways = {
            "read and parse (the peer)": lambda: plain.eval_on_selector("input", parse),
            "open, with its first row": open_run,
            "sort": lambda: tab.locator("th.ui-figure button").first.dispatch_event("click"),
            "filter": lambda: tab.get_by_role("combobox", name="Flag").select_option(next(flags)),
            "search": lambda: tab.get_by_label("Search").fill(next(words)),
        }
        _race(ways, runs, lambda: page.evaluate(_NEXT_FRAME))


def oversized() -> None:
    """What small files that unpack to a great deal cost to read."""
    say_table(oversized_files())


def _run(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True)


def _open(browser: Browser, command: Sequence[str], selector: str) -> None:
    """Until the selector shows, in a browser that is open but has nothing cached."""
    with browser.new_page() as page, serving(command, ROOT, output=subprocess.DEVNULL) as (url, _):
        page.goto(url, wait_until="commit")
        page.locator(selector).first.wait_for()


def _race(ways: Mapping[str, Act], runs: int, settle: Act = lambda: None) -> None:
    """Time each in turn, the peer first, until `settle` returns. A first turn fills the caches."""

    def milliseconds(way: Act) -> float:
        return 1000 * timeit(lambda: (way(), settle()), "gc.enable()", number=1)

    turns = [list(map(milliseconds, ways.values())) for _ in range(1 + runs)]
    times = np.median(turns[1:], axis=0)
    rows = ([n, f"{t:.0f} ms", f"{t / times[0]:.2f}"] for n, t in zip(ways, times, strict=True))
    say_table([["", "median", "ratio to the peer"], *rows])


if __name__ == "__main__":
    commands = typer.Typer(add_completion=False)
    for command in (load, lecture, startup, inspect, log, oversized):
        commands.command()(command)
    commands()
