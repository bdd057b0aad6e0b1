"""What a paper's table needs of a run: settings, edit counts, means, differences and figures."""

import json
from pathlib import Path

import pytest

import editksum
from app.cli import main
from app.player.export import export
from app.tabs.inspect import example
from core.inspection.runs import Run
from core.metrics.bootstrap import estimate

STORED = Path(__file__).parent / "stored" / "run-1.json"
TEXT = "The old ferry ran aground near the harbour. Tugs will come on Monday."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_checked_and_an_unchecked_run_can_be_told_apart_even_without_traces():
    runs = [editksum.inspect([{"text": TEXT}], "en-compress", check=c) for c in (True, False)]
    both = Run(rows=[row for run in runs for row in run.rows])
    counts = [row.trace.edit_counts() for row in both.rows]
    for row in both.rows:
        row.trace = None
    table = both.to_pandas()
    assert list(table["setting_check"]) == [True, False]
    assert table[["deleted", "moved", "inserted"]].to_dict("records") == counts
    means = both.means(["model", "setting_check"])
    assert means.loc[("en-compress", False, "words"), "mean"] == both.rows[1].words


def test_a_stored_run_gains_them_from_its_traces():
    run = editksum.load_run(STORED)
    line, trace = run.to_pandas().iloc[0], run.rows[0].trace
    assert line["inserted"] == trace.edit_counts()["inserted"] > 0
    assert line["setting_start"] == trace.settings["start"]


def test_means_have_intervals_and_leave_out_what_is_undefined_or_a_what_if():
    run = Run(rows=example.recorded().rows[:4])
    for row, coverage in zip(run.rows, [10, 30, None, 99], strict=True):
        row.scores["coverage"], row.columns = coverage, {"system": "mine"}
    run.rows[3].what_if = True
    means = run.means("system").loc["mine"]
    assert list(means.columns) == ["mean", "low", "high", "n"]
    assert tuple(means.loc["coverage"]) == estimate([10, 30]) and means.loc["words", "n"] == 3
    with pytest.raises(editksum.InputError, match="columns of to_pandas"):
        run.means("sytsem")


def test_a_comparison_has_them_too():
    rows = [{"text": TEXT, "candidate": each} for each in ("Tugs will come.", TEXT)]
    compared = editksum.compare(rows, "lead,candidate", words=8)
    assert list(compared.to_pandas()["setting_words"].fillna(0)) == [8, 0, 8, 0]
    assert tuple(compared.means().loc[("candidate", "words")]) == (8, 3, 13, 2)


def test_against_compares_length_and_flags(capsys):
    ours, theirs = (Run(rows=example.recorded().rows[-1:]) for _ in range(2))
    flags = len(ours.rows[0].flags)
    theirs.rows[0].flags, theirs.rows[0].words = [], ours.rows[0].words + 3
    ours.save("ours.json")
    theirs.save("theirs.json")
    assert main(["inspect", "ours.json", "--against", "theirs.json"]) == 0
    shown = capsys.readouterr().out
    assert "Words, this less the other: -3.0" in shown
    assert f"Flags, this less the other: {flags}.0" in shown and flags
    assert main(["inspect", "ours.json", "--against", "theirs.json", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["changes"]["words"] == -3


def test_export_takes_a_row_of_a_run(capsys):
    row, run = example.recorded().rows[1], str(example.RECORDING)
    assert main(["export", run, "row.svg", "--row", row.id]) == 0
    assert Path("row.svg").read_text("utf-8") == export(row.trace, "svg")
    Run(rows=[row]).save("one.json")
    assert main(["export", "one.json", "trace.json"]) == 0
    assert editksum.load_trace("trace.json") == row.trace
    for line, cause in [
        ([run, "a.svg"], "choose one with --row"),
        ([run, "a.svg", "--row", "none"], "0 rows with the id none"),
        (["trace.json", "a.svg", "--row", "1"], "--row is for a saved run"),
    ]:
        assert main(["export", *line]) == 2 and cause in capsys.readouterr().err
