"""The benchmark's commands, and those that time one user's work beside a peer's."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Annotated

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
from tools.browser import chromium

ROWS = 1000  # of the run that is inspected
BARE = "import gradio; gradio.Interface(str, 'text', 'text', analytics_enabled=False).launch()"
SERVE = [sys.executable, "editksum.py", "serve"]

# Each time ends when the next frame has been drawn.
_MEASURE = """async () => {
  const $ = (selector) => document.querySelector(selector);
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const timed = async (act) => {
    await new Promise((done) => setTimeout(done, 1000));
    const began = performance.now();
    await act();
    await frame();
    return performance.now() - began;
  };
  const set = (control, property, value, event) => {
    control[property] = value;
    control.dispatchEvent(new Event(event, { bubbles: true }));
  };
  const [file] = $("#bench").files;
  const open = async () => {
    const [picked, old] = [new DataTransfer(), $(".in-rowhead")];
    picked.items.add(file);
    set($("[aria-label='Saved runs'] input"), "files", picked.files, "change");
    while (old.isConnected) await frame();
  };
  return {
    "read and parse (the peer)": await timed(async () => JSON.parse(await file.text())),
    "open, with its first row": await timed(open),
    sort: await timed(() => $(".in-table th.ui-figure button").click()),
    filter: await timed(() => set($("[aria-label=Flag]"), "value", "-", "input")),
    search: await timed(() => set($("[aria-label=Search]"), "value", "police", "input")),
  };
}"""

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
        page.locator(".in-steps .main-svg").first.wait_for()
        page.evaluate("document.body.insertAdjacentHTML('beforeend', '<input id=bench type=file>')")
        page.set_input_files("#bench", path)
        _show([page.evaluate(_MEASURE) for _ in range(runs)])


def _run(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True)


def _open(browser: Browser, command: Sequence[str], selector: str) -> None:
    """Until the selector shows, in a browser that is open but has nothing cached."""
    with browser.new_page() as page, serving(command, ROOT, output=subprocess.DEVNULL) as (url, _):
        page.goto(url, wait_until="commit")
        page.locator(selector).first.wait_for()


def _race(ways: Mapping[str, Callable[[], object]], runs: int) -> None:
    """Time each in turn. The first turn fills the caches, and isn't counted."""
    turns = [
        {n: 1000 * timeit(way, "gc.enable()", number=1) for n, way in ways.items()}
        for _ in range(1 + runs)
    ]
    _show(turns[1:])


def _show(turns: Sequence[Mapping[str, float]]) -> None:
    """Each turn has milliseconds by name, the peer's first."""
    medians = {name: median(turn[name] for turn in turns) for name in turns[0]}
    peer = next(iter(medians.values()))
    rows = ([name, f"{taken:.0f} ms", f"{taken / peer:.2f}"] for name, taken in medians.items())
    say_table([["", "median", "ratio to the peer"], *rows])


if __name__ == "__main__":
    commands = typer.Typer(add_completion=False)
    for command in (load, lecture, startup, inspect, log):
        commands.command()(command)
    commands()
