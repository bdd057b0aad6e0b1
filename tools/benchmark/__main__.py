"""The benchmark's commands, and the two that time one visitor beside a peer."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from playwright.sync_api import Browser

from app.cli.output import say, say_table
from app.tabs.inspect.example import RECORDING
from core.inspection.runs import read_run
from core.paths import ASSETS, ROOT
from tools.benchmark.classroom import lecture, load
from tools.benchmark.client import serving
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
        "import torch (the peer)": ["-c", "import torch"],
        "summarize, one article": summarize,
        "the same with en-news": [*summarize, "--model", "en-news"],
    }
    pages = {
        "a bare Gradio page (the peer)": ([sys.executable, "-c", BARE], "textarea"),
        "serve, until the page shows": (SERVE, "#player .ek-slider"),
    }
    turns = range(1 + runs)  # the first one fills the caches, and isn't counted
    _show([{name: _run(*line) for name, line in commands.items()} for _ in turns][1:])
    with chromium() as browser:
        _show([{name: _open(browser, *page) for name, page in pages.items()} for _ in turns][1:])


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


def _run(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True)
    return 1000 * (time.perf_counter() - began)


def _open(browser: Browser, command: Sequence[str], selector: str) -> float:
    """Until the selector shows, to a browser that is open but has nothing cached."""
    page, began = browser.new_page(), time.perf_counter()
    with serving(command, ROOT, output=subprocess.DEVNULL) as (url, _), page:
        page.goto(url, wait_until="commit")
        page.locator(selector).first.wait_for()
        return 1000 * (time.perf_counter() - began)


def _show(turns: Sequence[Mapping[str, float]]) -> None:
    """Each turn has milliseconds by name, the peer's first."""
    medians = {name: median(turn[name] for turn in turns) for name in turns[0]}
    peer = next(iter(medians.values()))
    rows = ([name, f"{taken:.0f} ms", f"{taken / peer:.2f}"] for name, taken in medians.items())
    say_table([["", "median", "ratio to the peer"], *rows])


if __name__ == "__main__":
    commands = typer.Typer(add_completion=False)
    for command in (load, lecture, startup, inspect):
        commands.command()(command)
    commands()
