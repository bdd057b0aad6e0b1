"""What a command leaves on the disk when it is stopped, or can't write."""

import json
import signal
import sys
from importlib import import_module
from pathlib import Path

import pytest

from app.cli import main
from core.inspection.runs import read_run, run_csv
from core.io.run_file import append_row
from core.paths import CHECKPOINTS

command = import_module("app.cli.inspect")

TEXT = "The old ferry ran aground near the harbour. Tugs will come on {}."
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
INSPECT = ["inspect", "rows.jsonl", "--save", "run.json.gz", "--csv", "run.csv", "--json"]


def control_c():
    raise KeyboardInterrupt  # not the signal, which a background job ignores


def closed_pipe():
    raise BrokenPipeError(32, "Broken pipe")


STOPS = {
    "Ctrl-C": control_c,
    "SIGTERM": lambda: signal.raise_signal(signal.SIGTERM),
    "closed pipe": closed_pipe,
}


@pytest.fixture
def inspect(tmp_path, monkeypatch):
    """Runs the command, stopped at the third row if asked. Gives the rows that it worked on."""
    monkeypatch.chdir(tmp_path)
    rows = [{"text": TEXT.format(day), "candidate": f"Tugs will come on {day}."} for day in DAYS]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    real = command.inspect_row

    def inspect(stop=None, *options, status=None):
        worked = []

        def inspect_row(row, model, settings, full):
            if stop and row.id == 3:
                stop()
            worked.append(row.id)
            return real(row, model, settings, full=False)

        with monkeypatch.context() as patch:
            patch.setattr(command, "inspect_row", inspect_row)
            for name in ("stdout", "stderr"):  # after a closed pipe, typer wraps them
                patch.setattr(sys, name, getattr(sys, name))
            try:
                found = main([*INSPECT, *options])
            except SystemExit as end:
                found = end.code
        assert bool(found) == bool(stop) if status is None else found == status
        return worked

    return inspect


def files():
    return {path.name: path.read_bytes() for path in Path().glob("run.*")}


@pytest.mark.parametrize("stop", STOPS)
def test_a_stopped_run_spares_the_complete_one_and_continues(inspect, capsys, stop):
    inspect()
    complete, before = read_run(Path("run.json.gz")), files()
    assert inspect(STOPS[stop]) == [1, 2]
    assert "The run is partial" in capsys.readouterr().err
    assert files().items() > before.items() and "run.partial.csv" in files()
    assert read_run(Path("run.partial.json")).rows == complete.rows[:2]
    assert main(["inspect", "run.partial.json"]) == 0
    assert "This run is partial" in capsys.readouterr().err
    assert "This run is partial" in run_csv(read_run(Path("run.partial.json")))

    assert inspect() == [3, 4]
    assert read_run(Path("run.json.gz")) == complete
    assert files().keys() == before.keys()


def add_remarks(path):
    run = read_run(path)
    run.rows[1].note = "Look again."
    run.rows.insert(1, run.rows[0].model_copy(update={"what_if": True}))
    run.save(path)


def remarks(path="run.json.gz"):
    return [(row.id, row.what_if, row.note) for row in read_run(Path(path)).rows]


PARTIAL = Path("run.partial.json")
REMARKS = [(1, False, ""), (1, True, ""), (2, False, "Look again."), (3, False, ""), (4, False, "")]


def test_each_settings_continue_their_own_partial_run_with_its_remarks(inspect):
    inspect(control_c)
    add_remarks(PARTIAL)
    before = files()
    assert inspect(control_c, "--words", "9") == [1, 2]
    assert inspect(None, "--words", "9") == [3, 4]
    assert files().items() > before.items() and len(files()) == 4
    PARTIAL.write_text(json.dumps(json.loads(PARTIAL.read_bytes())))  # as the page saves it
    assert inspect() == [3, 4]
    assert remarks() == REMARKS and len(files()) == 2


def test_notes_saved_while_it_runs_are_kept(inspect, capsys):
    inspect()
    inspect(lambda: add_remarks(Path("run.json.gz")), status=2)
    assert "would be lost" in capsys.readouterr().err and remarks() == REMARKS
    assert inspect(None, "--force") == [] and len(remarks()) == 4

    inspect(lambda: add_remarks(PARTIAL), status=0)
    assert remarks(PARTIAL) == REMARKS
    assert inspect() == [] and remarks() == REMARKS and not PARTIAL.exists()


def test_a_partial_run_cut_at_any_byte_of_a_row_keeps_the_rows_before(inspect):
    inspect(control_c)
    data = PARTIAL.read_bytes()
    start, end = data.index(b"\n,") + 1, data.rindex(b"\n]") + 1
    for size in [*range(start, start + 9), *range(len(data), end - 9, -1), start + 99]:
        PARTIAL.write_bytes(data[:size])
        assert len(read_run(PARTIAL).rows) == 1 + (size >= end)
    assert inspect() == [2, 3, 4]
    assert [row[0] for row in remarks()] == [1, 2, 3, 4]


def test_a_row_that_two_commands_appended_counts_once(inspect):
    inspect(control_c)
    append_row(PARTIAL, read_run(PARTIAL).rows[0].model_dump_json())
    assert inspect() == [3, 4]
    assert [row[0] for row in remarks()] == [1, 2, 3, 4] and not PARTIAL.exists()


def test_a_partial_run_that_cannot_be_written_ends_the_command(inspect, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert inspect(status=2) == [1]
    assert "Can't write run.partial.json: no space left" in capsys.readouterr().err


def test_a_run_continues_past_a_row_whose_broken_words_were_joined(inspect):
    texts = [TEXT.format(day).replace("harbour", "har-\nbour") for day in DAYS]
    Path("rows.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    assert inspect(control_c, "--model", "en-compress") == [1, 2]
    assert "harbour" in read_run(Path("run.partial.json")).rows[0].trace.text
    assert inspect(control_c, "--model", "en-compress") == []
    assert inspect(None, "--model", "en-compress") == [3, 4]
    assert [row.id for row in read_run(Path("run.json.gz")).rows] == [1, 2, 3, 4]


def test_train_refuses_a_bad_folder_before_it_reads_a_corpus(tmp_path, capsys):
    (tmp_path / "file").touch()
    recipe = CHECKPOINTS / "en-news" / "recipe.toml"
    assert main(["train", str(recipe), "--out", str(tmp_path / "file" / "model")]) == 2
    assert "not a directory" in capsys.readouterr().err.lower()


def test_a_full_disk_under_standard_output_gives_one_line(monkeypatch, capsys):
    def full(text):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(sys.stdout, "write", full)
    assert main(["models"]) == 2
    assert capsys.readouterr().err == "editksum: No space left on device\n"
