"""The SVG figure, the HTML file and `editksum export`."""

import io
import random
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import resvg_py
from checked_trace import CHECKED, OVERRULED, UNCHECKED
from PIL import Image
from playwright.sync_api import expect

from app.cli import main
from app.player.export import export
from core.editing.oracle import oracle_trace
from core.editing.trace import Keyword, Trace
from core.io.trace_file import read_trace

SVG = "{http://www.w3.org/2000/svg}"
EVERY_EDIT = oracle_trace(["storm", "stray", "ferry", "hit"], ["a", "ferry", "hit", "by", "storm"])
MARKUP = ["</script><script>alert(1)</script>", "<!--", "</title>", "R&D", '"x"']
KOREAN = "시의회는 화요일에 낡은 도서관을 고치는 예산 12억 원을 통과시켰다고 밝혔다".split()


def rows(trace):
    groups = ET.fromstring(export(trace, "svg")).iter(f"{SVG}g")
    return [" ".join(text.text for text in group.iter(f"{SVG}text")) for group in groups]


def test_the_figure_has_a_row_for_each_step():
    assert rows(EVERY_EDIT) == [
        "Source storm stray ferry hit",
        "Start storm stray ferry hit",
        "Delete round 1 storm stray ferry hit",
        "Move round 1 ferry hit storm",
        "Open gaps round 1 ferry hit storm",
        "Fill round 1 a ferry hit by storm",
        "Summary a ferry hit by storm",
    ]
    svg = export(EVERY_EDIT, "svg")
    assert svg.count("stroke-dasharray") == 2
    assert 'fill="#b91c2b" text-anchor="middle">stray<' in svg


def test_the_figure_marks_a_rules_edits_and_says_whose_they_are():
    assert CHECKED.edited_by_rule() == {0, 1, 2, 6, 7}
    svg = export(CHECKED, "svg")
    assert svg.count('stroke-dasharray="2 3"') == 6  # two each: deleted, opened and filled
    assert "a rule, not the model" in svg
    assert "rule" not in export(UNCHECKED, "svg")


def test_a_word_that_a_rule_deleted_is_still_the_models_where_it_was_filled():
    groups = ET.fromstring(export(OVERRULED, "svg")).iter(f"{SVG}g")
    dotted = [g[0].text for g in groups if g.find("*[@stroke-dasharray='2 3']") is not None]
    assert dotted == ["Delete"]


def test_resvg_draws_the_figure_as_the_browser_does(new_page):
    def blocks(png):
        """The mean colour of each square of 16 pixels, which forgives the smoothing of edges."""
        return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB").reduce(16), float)

    def distance(svg):
        return np.abs(blocks(resvg_py.svg_to_bytes(svg_string=svg)) - seen).max()

    svg = export(EVERY_EDIT, "svg")
    page = new_page()
    page.set_content(f'<body style="margin: 0">{svg}')
    seen = blocks(page.locator("svg").screenshot())
    assert distance(svg) < 25 < distance(re.sub("<text[^>]*>stray</text>", "", svg, count=1))


def test_the_html_file_keeps_the_refused_drafts(new_page):
    page = new_page(offline=True)
    page.set_content(export(CHECKED, "html"))
    expect(page.locator(".ek-check .ek-refused")).to_have_count(3)


def test_text_stays_text_in_the_figure():
    trace = oracle_trace([], [*MARKUP, "bell\x07"])
    assert rows(trace)[1] == "Start no words"
    assert rows(trace)[-1] == " ".join(["Summary", *MARKUP, "bell\ufffd"])


def test_a_long_source_is_shown_in_part_and_says_so():
    text = "Nothing happened here. " * 40 + "A goat escaped. " + "All was calm. " * 5
    goat = Keyword(text="goat", start=text.index("goat"), end=text.index("goat") + 4, score=1)
    trace = Trace(model="test", text=text, keywords=[goat], summary="goat")
    assert rows(trace) == ["Source in part […] A goat escaped . […]", "Summary goat"]


@pytest.mark.parametrize("words", [KOREAN, "Wimbledon will milk 9,000 OWLS if illicit".split()])
def test_no_word_of_the_figure_is_cut_off_or_overlaps_another(new_page, words):
    rng = random.Random(0)
    page = new_page()
    trace = oracle_trace(rng.choices(words, k=30), [*rng.choices(words, k=40), "W" * 200])
    page.set_content(f'<body style="margin: 0">{export(trace, "svg")}')
    boxes = page.evaluate(
        """[...document.querySelectorAll("[text-anchor]")].map((text) => {
            const { x, y, width, height } = text.getBBox();
            return [text.getAttribute("y"), x, x + width, y + height];
        })"""
    )
    size = page.locator("svg").bounding_box()
    assert len(boxes) > 200
    assert all(0 < left < right < size["width"] for _, left, right, _ in boxes)
    assert all(bottom < size["height"] for *_, bottom in boxes)
    assert all(a[2] < b[1] for a, b in zip(boxes, boxes[1:], strict=False) if a[0] == b[0])


def test_the_html_file_plays_with_no_server_or_network(new_page, tmp_path):
    trace = oracle_trace(["stray", *KOREAN[::-1]], [*KOREAN, *MARKUP])
    file = tmp_path / "trace.html"
    file.write_text(export(trace, "html"), encoding="utf-8")
    page = new_page(offline=True, reduced_motion="no-preference")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.clock.install()
    page.goto(file.as_uri())
    page.clock.run_for(20_000)
    expect(page.locator(".ek-draft .ek-word")).to_have_text([*KOREAN, *MARKUP])
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".ek-name")).to_have_text("Round 1 · Open gaps")
    assert asked == [file.as_uri()]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "trace.json"
    path.write_text(EVERY_EDIT.model_dump_json(), encoding="utf-8")
    return path


def test_the_command_writes_the_format_that_the_name_asks_for(saved):
    for name in ("figure.SVG", "player.html", "copy.json"):
        out = saved.with_name(name)
        assert main(["export", str(saved), str(out)]) == 0
        assert out.read_text(encoding="utf-8") == export(EVERY_EDIT, out.suffix[1:])
    assert read_trace(saved.with_name("copy.json")) == EVERY_EDIT


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("trace.json", "figure.png", "must end in .svg, .html or .json"),
        ("trace.json", "trace.json", "is the trace itself"),
        ("trace.json", "nowhere/figure.svg", "Can't write"),
        ("missing.json", "figure.svg", "Can't read"),
    ],
)
def test_the_command_names_what_is_wrong(saved, capsys, source, out, cause):
    assert main(["export", str(saved.parent / source), str(saved.parent / out)]) == 2
    assert cause in capsys.readouterr().err
    assert list(saved.parent.iterdir()) == [saved]
