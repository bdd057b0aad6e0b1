"""Saved traces and runs. Those in `stored/` are as released: never record them again."""

import csv
import io
import json
import math
from pathlib import Path

import pytest

import editksum
from app.cli import main
from app.tabs.compare.corpus import report_csv
from core.errors import InputError
from core.evaluation.compared import Compared, Line
from core.inspection.runs import read_run, run_csv
from core.io import run_file
from core.io.rows import BadRow
from core.io.spreadsheet import Sheet

TRACE = Path(__file__).parents[2] / "stored" / "trace-1.json"
RUN = TRACE.with_name("run-1.json")


def as_stored(loaded, stored):
    """What was loaded, less the fields that have been added since."""
    if isinstance(stored, dict):
        return {key: as_stored(loaded[key], value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [as_stored(*pair) for pair in zip(loaded, stored, strict=True)]
    return loaded


@pytest.mark.parametrize(("path", "read"), [(TRACE, editksum.load_trace), (RUN, read_run)])
def test_format_1_opens_whole(path, read):
    stored = json.loads(path.read_bytes())
    assert as_stored(read(path).model_dump(mode="json"), stored) == stored


def test_the_commands_open_format_1(tmp_path, capsys):
    assert main(["export", str(TRACE), str(tmp_path / "a.svg")]) == 0
    assert "<title>The old harbour café, reopened." in (tmp_path / "a.svg").read_text("utf-8")
    assert main(["inspect", str(RUN)]) == 0
    assert "#date The day is wrong." in capsys.readouterr().out


def test_a_run_without_faithfulness_compares_with_one_of_today(tmp_path, capsys):
    old = editksum.load_run(RUN)
    assert old.to_pandas()["faithfulness"].isna().all()
    row = old.rows[0]
    today = editksum.inspect([{"text": row.trace.text, "candidate": row.summary}])
    today.save(tmp_path / "today.json")
    assert main(["inspect", str(tmp_path / "today.json"), "--against", str(RUN), "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)["changes"]) == ["coverage", "words", "flags"]


def test_a_run_is_not_taken_for_a_trace():
    with pytest.raises(InputError, match="saved run, not a trace"):
        editksum.load_trace(RUN)


def spoilt(source, folder, place, value):
    holder = record = json.loads(source.read_bytes())
    *way, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in way:
        holder = holder[key]
    holder[last] = value
    (folder / "a.json").write_text(json.dumps(record))
    return folder / "a.json"


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("format", 2, "format 2.*Upgrade"),
        ("keywords.0.score", math.nan, "keyword's score"),
        ("keywords.0.score", "Infinity", "keyword's score"),
        ("keywords.0.end", 10**30, "outside the text"),
        ("keywords.0.start", -1, "not a range"),
        ("steps.1.round", 10**30, "round"),
        ("steps.0.tokens.0.id", 2**53, "token's id"),
        ("steps.1.changes.0.id", 999, "step 1"),
        ("steps.1.changes.0.probability", 1.5, "probability"),
        ("seconds", math.inf, "cost"),
        ("notes", ["\ud83d"], "lone surrogate"),
        ("settings.seed", json.loads("[" * 300 + "]" * 300), "nested too deeply"),
    ],
)
def test_a_hostile_trace_is_refused_alone_and_in_a_run(tmp_path, place, value, cause):
    with pytest.raises(InputError, match=cause):
        editksum.load_trace(spoilt(TRACE, tmp_path, place, value))
    trace = json.loads((tmp_path / "a.json").read_bytes())
    with pytest.raises(InputError, match="trace.format" if place == "format" else cause):
        read_run(spoilt(RUN, tmp_path, "rows.0.trace", trace))


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("format", 2, "format 2.*Upgrade"),
        ("rows.0.scores.coverage", 1e308, "row 1, a score"),
        ("rows.0.blame.oracle.scores.rouge1", math.nan, "row 1, a score"),
        ("rows.0.blame.words.0.end", 999, "row 1, a span"),
        ("rows.1.words", 10**400, "row 2, a count"),
        ("rows.1.note", "\ud83d", "lone surrogate"),
        ("problems.0.id", math.nan, "problems.0.id"),
    ],
    ids=range(7),
)
def test_a_hostile_run_is_refused(tmp_path, place, value, cause):
    with pytest.raises(InputError, match=cause):
        read_run(spoilt(RUN, tmp_path, place, value))


def test_a_number_in_a_csv_stays_a_number():
    numbers, formulas = ["-5.2", "+3", "-.5", "-1,5", "-1e-3", "-12%"], ["-5+2", "-", "-1-1", "=5"]
    table = Sheet([], [({}, {"x": cell}) for cell in numbers + formulas]).csv()
    cells = [line["x"] for line in csv.DictReader(io.StringIO(table))]
    assert cells == numbers + [f"'{cell}" for cell in formulas]


@pytest.mark.parametrize("name", ["a.json", "a.json.gz"])
def test_a_run_that_we_wrote_opens_at_any_size(tmp_path, monkeypatch, name):
    run = read_run(RUN)
    monkeypatch.setattr(run_file, "MAX_RUN_BYTES", 100)
    run.save(tmp_path / name)
    assert editksum.load_run(tmp_path / name) == run
    assert main(["inspect", str(tmp_path / name)]) == 0
    (tmp_path / "other.json").write_text(json.dumps(run.model_dump(mode="json"), indent=1))
    with pytest.raises(InputError, match="too large"):
        editksum.load_run(tmp_path / "other.json")


@pytest.mark.parametrize(
    ("field", "value"),
    [("note", math.nan), ("note", "\ud83d"), ("tags", "cut"), ("summary", "Another.")],
    ids=range(4),
)
def test_what_could_not_be_opened_is_not_saved(tmp_path, field, value):
    run = read_run(RUN)
    setattr(run.rows[0], field, value)
    with pytest.raises(InputError, match="can't be saved"):
        run.save(tmp_path / "a.json")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["=A1", "+A1", "-A1", "@A1", "\t=A1", "\r\n=A1", "\0=A1", "＝A1"])
def test_no_cell_of_a_csv_is_a_formula(text):
    run = read_run(RUN)
    row = run.rows[1]
    row.id = row.model = row.summary = row.reference = row.note = row.flags[0].message = text
    row.tags, run.rows, run.problems = [text], [row], [BadRow(text, text)]
    row.columns = {text: text}
    scored = {"notes": [text], "words": 1, "signature": text}
    line = Line(id=text, place=1, model=text, summary=text, scored=scored, columns=row.columns)
    compared = Compared(rows=[line], problems=run.problems)
    for table, count in [(run_csv(run), 11), (report_csv(compared), 9)]:
        cells = [cell for line in csv.reader(io.StringIO(table, newline="")) for cell in line]
        assert [cell for cell in cells if "A1" in cell] == [f"'{text}"] * count
