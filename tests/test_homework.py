"""A student's own policy, and the homework notebook, run by Jupyter."""

import ast
import random
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from trace_checks import assert_true_trace

import editksum
from core.io.trace_file import check_trace
from core.paths import ROOT

BLANK, SOLVED = (
    nbformat.read(ROOT / "examples" / f"{name}.ipynb", 4)
    for name in ("homework", "homework_solutions")
)
MARKUP = '"></iframe><b>Bold</b> &amp; plain.'


def policy(**methods):
    """One that leaves a draft as it is, but for the methods given."""
    idle = {
        "reposition": lambda draft: range(len(draft)),
        "placeholders": lambda draft: [0] * (len(draft) + 1),
        "fill": lambda draft: ["x"] * draft.count(None),
    }
    return SimpleNamespace(**idle | methods)


class Tidy:
    def __init__(self):
        self.seen = []

    def reposition(self, draft):
        kept = [i for i, word in enumerate(draft) if word != "um"]
        return np.array(sorted(kept, key=lambda i: draft[i] == "sank"))

    def placeholders(self, draft):
        return [int(draft[0] != "the"), *[0] * len(draft)]

    def fill(self, draft):
        self.seen.append(draft)
        return ["the"]


def test_a_policy_gets_plain_words_and_gives_a_true_trace():
    trace = editksum.edit("sank um ferry", tidy := Tidy(), text="A ferry sank, and sank fast.")
    assert_true_trace(trace)
    assert (trace.model, trace.summary, trace.stop_reason) == (
        "Tidy",
        "the ferry sank",
        "unchanged",
    )
    assert tidy.seen == [[None, "ferry", "sank"]]
    assert trace.edit_counts() == editksum.oracle("sank um ferry", trace.summary).edit_counts()
    assert [token.start for token in trace.steps[-1].tokens] == [None, 2, None]


@pytest.mark.parametrize("seed", range(20))
def test_any_well_formed_answers_give_a_trace_that_can_be_stored(seed):
    chance = random.Random(seed)
    wild = policy(
        reposition=lambda d: chance.choices(range(len(d)), k=chance.randint(0, len(d))),
        placeholders=lambda d: chance.choices(range(3), k=len(d) + 1),
    )
    trace = editksum.edit("a b c d", wild, max_rounds=4)
    check_trace(trace)
    assert trace.rounds <= 4 and trace.summary.split() == [t.text for t in trace.steps[-1].tokens]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (Tidy, r"as in MyPolicy\(\)"),
        (policy(fill=None), "a method fill"),
        (policy(reposition=lambda d: None), r"reposition\(\['a', 'b'\]\) must.*It gave None"),
        (policy(reposition=lambda d: d), "indices of the draft's 2 words"),
        (policy(reposition=lambda d: [2]), "counted from 0"),
        (policy(reposition=lambda d: [-1]), "counted from 0"),
        (policy(reposition=lambda d: [True, False]), "indices"),
        (policy(placeholders=lambda d: [0, 0]), "3 whole numbers"),
        (policy(placeholders=lambda d: [0, 0.5, 0]), "3 whole numbers"),
        (policy(placeholders=lambda d: [0, 10**9, 0]), "3 whole numbers"),
        (policy(placeholders=lambda d: [9] * (len(d) + 1)), "over 1,000 words"),
        (policy(placeholders=lambda d: [1, 0, 0], fill=lambda d: "x"), "1 in all"),
        (policy(placeholders=lambda d: [1, 0, 0], fill=lambda d: ["x y"]), "without spaces"),
        (policy(placeholders=lambda d: [1, 0, 0], fill=lambda d: d), "1 in all"),
    ],
    ids=range(14),
)
def test_a_wrong_answer_is_told_what_was_expected(given, cause):
    with pytest.raises(editksum.InputError, match=cause):
        editksum.edit("a b", given)


def test_the_words_must_be_strings():
    for call in (lambda: editksum.oracle(["a"], "a"), lambda: editksum.edit(None, policy())):
        with pytest.raises(editksum.InputError, match="must be a string"):
            call()


def test_the_homework_is_its_solutions_with_blanks():
    for blank, solved in zip(BLANK.cells, SOLVED.cells, strict=True):
        assert (blank.source != solved.source) == ("exercise" in blank.metadata.get("tags", []))
        lines = iter(solved.source.splitlines())
        given = [line.removesuffix(" ...") for line in blank.source.splitlines()]
        assert all(line in lines for line in given if line.strip())


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """What each cell of the solutions shows, and two more cells."""
    more = [
        f"editksum.summarize({MARKUP!r}, 'lead')",
        "grade(Learnt(Heads())), grade(Learnt(heads))",
    ]
    notebook = nbformat.v4.new_notebook(
        cells=[*SOLVED.cells, *map(nbformat.v4.new_code_cell, more)]
    )
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path_factory.mktemp("work"))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data for output in outputs if output.output_type == "execute_result"]


def test_in_jupyter_the_solutions_are_right_and_the_heads_learn(results):
    plain = [data["text/plain"] for data in results if "text/html" not in data]
    by_hand, (untrained, trained) = map(ast.literal_eval, plain)
    assert by_hand == {"right": 1, "left": 0, "wasted": 0}
    assert untrained["right"] == 0 and trained["right"] >= 0.9


def test_jupyter_shows_each_trace_as_a_player(results, new_page):
    players = [data["text/html"] for data in results if "text/html" in data]
    assert len(players) == 6
    page = new_page()
    page.set_content(players[1] + players[-1])
    frames = page.frame_locator("iframe")
    expect(frames.first.locator(".ek-summary")).to_contain_text("the red fox chased a kite")
    frames.first.get_by_label("Edit step").press("ArrowRight")
    expect(frames.first.locator(".ek-position")).to_contain_text("Step 2 of")
    expect(frames.last.locator(".ek-summary")).to_have_text(
        editksum.summarize(MARKUP, "lead").summary
    )
    assert page.locator("b").count() == 0
