"""`python -m tools.picture` films the README's animation: the player on the first lesson's run.

It needs Playwright, which `make install` brings, and Chromium on PATH.
"""

import io

import numpy as np
from PIL import Image

from app.player.web import web_page
from app.tabs.learn.course import lessons
from core.editing.trace import Trace
from core.paths import ROOT
from tools.browser import chromium

PICTURE = ROOT / "docs" / "player.gif"
FRAME_MS, MOTION_MS, HOLD_MS = 90, 1440, 1600
_STYLE = """
.ek-reading { order: -1 }
.ek-detail, .ek-legend, .ek-result { display: none !important }
.ek-player .ek-stage { font-size: 20px }
.ek-player .ek-caption { min-height: 0 }
"""
_SEEK = "(ms) => document.getAnimations().forEach((each) => (each.pause(), each.currentTime = ms))"


def film(trace: Trace) -> tuple[list[Image.Image], list[int]]:
    """The frames, and how long each is shown. Motion is set frame by frame, whatever the CPU."""
    frames, durations = [], []
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 840, "height": 700})
        page.set_content(web_page(trace))
        page.add_style_tag(content=_STYLE)
        player = page.locator(".ek-player").evaluate_handle("(root) => root.player")
        for step in range(len(trace.steps)):
            player.evaluate("(player, step) => player.go(step)", step)
            for ms in range(0 if step else MOTION_MS, MOTION_MS + 1, FRAME_MS):
                page.evaluate(_SEEK, ms)
                shot = page.screenshot(clip=page.locator("body").bounding_box())
                frames.append(Image.open(io.BytesIO(shot)).convert("RGB"))
                durations.append(HOLD_MS if ms == MOTION_MS else FRAME_MS)
    durations[-1] *= 3
    return frames, durations


def save(frames: list[Image.Image], durations: list[int]) -> None:
    """With one palette for all frames, the file holds only the pixels that change."""
    stills = [np.array(f) for f, ms in zip(frames, durations, strict=True) if ms > FRAME_MS]
    palette = Image.fromarray(np.vstack(stills)).quantize(96)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(PICTURE, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    [recorded] = lessons()["parallel"].recorded().cases[0].answer["traces"]
    save(*film(Trace.model_validate(recorded)))
