"""How the commands and the exports show a Korean tail, and what a pin or a ban decided."""

import json
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

import editksum
from app.cli import main
from app.player.export import export
from core.editing.trace import Trace
from core.inspection.fates import Changed, fates
from core.inspection.inspection import Inspection
from core.inspection.intervention import changed_draft
from core.inspection.runs import Run

TEXT = "낡은 도서관은 어제 문을 닫았다."
_TOKENS = "낡은 도서관 문 닫았다 이 을".split()  # by id; the model writes the last two, as tails


def _step(op, ids, *changed):
    def token(i):
        if op == "placeholder" and i in changed:
            return {"id": i, "text": None}
        if i > 3:
            return {"id": i, "text": _TOKENS[i], "tail": True}
        start = TEXT.index(_TOKENS[i])
        return {"id": i, "text": _TOKENS[i], "start": start, "end": start + len(_TOKENS[i])}

    changes = [{"id": i, "by_rule": op == "delete"} for i in changed]
    return {"op": op, "round": int(op != "start"), "tokens": map(token, ids), "changes": changes}


STEERED = Trace(
    model="by-hand",
    heads="rewriter",
    text=TEXT,
    steps=[
        _step("start", range(4)),
        _step("delete", [1, 2, 3], 0),
        _step("placeholder", [1, 4, 2, 5, 3], 4, 5),
        _step("fill", [1, 4, 2, 5, 3], 4, 5),
    ],
    summary="도서관이 문을 닫았다",
    settings={"pin": "도서관", "ban": "낡은"},
    pinned=[1],
    banned=[0],
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_figure_attaches_a_tail_and_marks_a_pin_and_a_ban():
    def distance(svg):
        """From the middle of the last draft's first word to that of its tail."""
        _, _, head, tail, *_ = ET.fromstring(svg).findall("{*}g")[4].findall("{*}text")
        return float(tail.get("x")) - float(head.get("x"))

    svg, loose = export(STEERED, "svg"), STEERED.model_copy(deep=True)
    loose.steps[-1].tokens[1].tail = False
    assert distance(svg) < distance(export(loose, "svg")) - 4
    bold = ET.fromstring(svg).findall("*/*[@text-anchor][@font-weight]")
    assert {text.text for text in bold} == {"도서관", "낡은"}
    assert "“도서관”: kept by a pin" in svg and "“낡은”: deleted by a ban" in svg
    assert "rule" not in svg


def test_a_history_is_of_the_whole_word_and_says_what_decided(capsys):
    row = Inspection(id=1, model="m", fingerprint="", summary=STEERED.summary, words=3)
    Run(rows=[row.model_copy(update={"trace": STEERED})]).save("run.json")
    assert main(["inspect", "run.json", "--history", "도서관이"]) == 0
    shown = capsys.readouterr().out
    assert "“이” in “도서관이”, not copied" in shown and "first draft\n    kept by a pin" in shown
    assert main(["inspect", "run.json", "--history", "낡은", "--json"]) == 0
    [life] = json.loads(capsys.readouterr().out)["history"]
    assert (life["banned"], life["pinned"], life["by_rule"]) == (True, False, False)


def test_a_word_is_dropped_with_its_tail_and_added_by_its_head():
    draft = changed_draft(STEERED, 3, add="어제", drop="문")
    assert [token.text for token in draft] == ["도서관", "이", "어제", "닫았다"]
    *_, added, _ = changed_draft(STEERED, 3, add="문을", drop="문을")
    assert (added.text, added.start) == ("문", TEXT.index("문"))


def test_a_dropped_word_that_is_pinned_did_not_stay_out():
    dropped = Changed(**dict(STEERED.steps[0].tokens[1]), action="dropped")
    [fate] = fates([dropped], STEERED, STEERED, by_rule=())
    assert (fate.held, fate.message) == (False, "A pin, not the model, kept it.")


def test_the_command_and_the_call_take_a_pin_and_a_ban(capsys):
    text = "The old harbour wall gave way on Monday after a storm. Masons will mend it in May."
    Path("a.txt").write_text(text)
    line = [
        "summarize",
        "a.txt",
        "--model",
        "en-rewrite",
        "--keywords",
        "old harbour wall gave way",
    ]
    assert main([*line, "--pin", "Monday", "--ban", "old"]) == 0
    summary, notes = capsys.readouterr()
    assert "Monday" in summary and "old" not in summary.lower().split()
    assert "“Monday”: kept by a pin" in notes and "“old”: deleted by a ban" in notes
    trace = editksum.summarize(text, "en-rewrite", keywords=line[-1], pin="Monday", ban="old")
    assert trace.summary == summary.strip()
