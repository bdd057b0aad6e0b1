"""Each writing command is killed twenty times as it writes, and never loses what was finished."""

import gc
import json
import multiprocessing
import os
import random
import shutil
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path

import pytest
import tiny_kobart
import torch
import toy_task
from safetensors.numpy import load_file
from tqdm import tqdm

from app.cli import main
from core.errors import ModelUnavailable
from core.inspection.runs import read_run
from core.metrics import faithfulness
from core.model.checkpoint import load_checkpoint

KILLS = 20
WORK, BEFORE, PRINTED, COUNT = map(Path, ["work", "before", "printed", "count"])
TRACE = Path(__file__).parents[2] / "stored" / "trace-1.json"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks a process with torch")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WORK.mkdir()
    yield
    gc.unfreeze()


def forked(write, fatal=0, delay=0.0):
    """Runs `write` in a child, which dies `delay` seconds into its change number `fatal` to WORK.

    The kernel ends it, as with `kill -9`: no handler and no `finally` runs.
    """
    work, changes = str(WORK.resolve()), []

    def hear(event, given):
        writes = event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)
        changing = writes or event in ("os.rename", "os.remove", "os.chmod")
        if changing and str(Path(str(given[0])).absolute()).startswith(work):
            changes.append(event)
            if len(changes) == fatal:
                signal.setitimer(signal.ITIMER_REAL, delay)

    def child():
        torch.set_num_threads(1)  # the parent's threads are gone
        tqdm.set_lock(threading.RLock())  # or it could die with the parent's lock
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        sys.stdout = PRINTED.open("w")
        sys.addaudithook(hear)
        assert not write()
        COUNT.write_text(str(len(changes)))

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    process.kill()
    assert process.exitcode in (0, -signal.SIGALRM)
    return process.exitcode != 0


def kills(write):
    """Yields after each kill of `write`, which always starts from WORK as it is now."""
    shutil.copytree(WORK, BEFORE)
    gc.freeze()  # a collection would make each child copy all of this process's memory
    assert not forked(write)
    changes, chance, killed = int(COUNT.read_text()), random.Random(0), 0
    while killed < KILLS:
        shutil.rmtree(WORK)
        shutil.copytree(BEFORE, WORK)
        if forked(write, chance.randint(1, changes), 10 ** chance.uniform(-6, -3)):
            killed += 1
            yield


def test_inspect(monkeypatch, capsys):
    def missing(name):
        raise ModelUnavailable("It is missing.")

    def inspect_row(row, model, settings, full):
        worked.append(row.id)
        if row.id == stop:
            raise KeyboardInterrupt
        return real(row, model, settings, full=False)

    command = import_module("app.cli.inspect")
    real, worked, stop = command.inspect_row, [], None
    monkeypatch.setattr(command, "inspect_row", inspect_row)
    monkeypatch.setattr(faithfulness, "load_entailment", missing)
    texts = [f"The ferry ran aground. {n} tugs will come." for n in range(2, 8)]
    Path("rows.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    line = "inspect rows.jsonl --model lead --save work/a.json --csv work/a.csv --json".split()
    saved, partial = WORK / "a.json", WORK / "a.partial.json"
    assert main(line) == 0
    stop = 2
    assert main(line)
    stop, run = None, read_run(partial)
    run.rows[0].note = "Look."
    run.rows.append(run.rows[0].model_copy(update={"what_if": True, "note": ""}))
    run.save(partial)

    for _ in kills(lambda: main(line)):
        printed = PRINTED.read_text().count("\n")
        assert len(read_run(saved).counted) == 6 == (WORK / "a.csv").read_text().count(",lead,")
        kept = read_run(partial if partial.exists() else saved)
        assert len(kept.counted) >= printed and kept.rows[:2] == run.rows
        if partial.exists():
            worked.clear()
            assert main(line) == 0
            assert worked == list(range(len(kept.counted) + 1, 7))
        assert [row.id for row in read_run(saved).rows] == [1, 1, 2, 3, 4, 5, 6]
        assert read_run(saved).rows[:2] == run.rows and not partial.exists()


@pytest.mark.parametrize("name", ["a.svg", "a.json", "a.csv"])
def test_export_save_and_to_csv(name):
    run, path = read_run(TRACE.with_name("run-1.json")), WORK / name
    write = {
        "a.svg": lambda: main(["export", str(TRACE), str(path)]),
        "a.json": lambda: run.save(path),
        "a.csv": lambda: run.to_csv(path),
    }[name]
    write()
    new = path.read_bytes()
    path.write_bytes(old := new + b"\n")
    for _ in kills(write):
        assert path.read_bytes() in (old, new)


def test_train(tmp_path, monkeypatch):
    toy_task.make(tmp_path)
    monkeypatch.setenv("EDITKSUM_DATA", str(tmp_path))
    monkeypatch.setenv("EDITKSUM_CACHE", str(tmp_path / WORK / "cache"))
    recipe = toy_task.recipe(tmp_path, "toy", 1, "paper", corpus='name = "reports", rows = 2')
    line, out = ["train", str(recipe), "--out", "work/model"], WORK / "model"
    assert main(line) == 0
    shutil.rmtree(WORK / "cache" / "runs")
    for _ in kills(lambda: main(line)):
        load_checkpoint(out)
        assert (out / "recipe.toml").read_bytes() == recipe.read_bytes()
        assert main(line) == 0


def test_finetune(tmp_path):
    base = tiny_kobart.with_small_tokenizer(tmp_path / "base")
    Path("a.json").write_text(json.dumps({"text": tiny_kobart.ARTICLE, "summary": "찻집이"}))
    line = ["finetune", "--base", str(base), "--data", "a.json", "--out", "work", "--epochs"]
    assert main([*line, "1"]) == 0
    for _ in kills(lambda: main([*line, "2"])):
        assert load_file(WORK / "adapter_model.safetensors")
        assert json.loads((WORK / "adapter_config.json").read_bytes())
        assert main([*line, "2"]) == 0
        assert "for 2 steps" in (WORK / "README.md").read_text()
