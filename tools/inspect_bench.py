"""Times the Inspect tab on a saved run of 1,000 rows: `python -m tools.inspect_bench [RUN]`.

The run's rows are repeated to that number. The peer is the same browser reading and parsing
the same file, and doing nothing with it. It needs Playwright, and Chromium on PATH.
"""

import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from app.server.page import launch
from app.tabs.inspect.example import RECORDING
from core.inspection.runs import read_run
from tools.browser import chromium

ROWS = 1000
REPEATS = 5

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
    sort: await timed(() => $(".in-table th.in-number button").click()),
    filter: await timed(() => set($("[aria-label=Flag]"), "value", "-", "input")),
    search: await timed(() => set($("[aria-label=Search]"), "value", "police", "input")),
  };
}"""


def measure(page: Page, source: Path) -> None:
    """Prints the timings. `page` must show the tab."""
    run = read_run(source)
    run.rows = [
        row.model_copy(update={"id": n}) for n, row in enumerate(islice(cycle(run.rows), ROWS), 1)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.run.json"
        run.save(path)
        print(f"{ROWS:,} rows, {path.stat().st_size / 1e6:.0f} MB; medians of {REPEATS}")
        page.locator(".in-steps .main-svg").first.wait_for()
        page.evaluate("document.body.insertAdjacentHTML('beforeend', '<input id=bench type=file>')")
        page.set_input_files("#bench", path)
        times = [page.evaluate(_MEASURE) for _ in range(REPEATS)]
    medians = {name: median(each[name] for each in times) for name in times[0]}
    for name, taken in medians.items():
        print(f"{name:28}{taken:7.0f} ms{taken / next(iter(medians.values())):7.2f} × the peer")


def main() -> None:
    served = launch("127.0.0.1")
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{served.local_url}?tab=inspect")
        measure(page, Path(sys.argv[1]) if sys.argv[1:] else RECORDING)
    served.close()


if __name__ == "__main__":
    main()
