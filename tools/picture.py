"""`python -m tools.picture` takes the README's picture: the player on the opening example.

It needs Playwright, which `make install` brings, and Chromium on PATH.
"""

from app.player.web import web_page
from app.tabs.summarize.examples import EXAMPLES
from core.paths import ROOT
from tools.browser import chromium

PICTURE = ROOT / "docs" / "player.png"


def take_picture() -> None:
    trace = EXAMPLES[0].recorded()
    step = next(i for i, step in enumerate(trace.steps) if step.op == "fill")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1180, "height": 900}, device_scale_factor=1.5)
        page.emulate_media(reduced_motion="reduce")
        page.set_content(web_page(trace))
        page.locator(".ek-tick").nth(step).click()
        page.locator(".ek-draft .ek-keyword").nth(2).hover()
        page.locator("body").screenshot(path=PICTURE)


if __name__ == "__main__":
    take_picture()
