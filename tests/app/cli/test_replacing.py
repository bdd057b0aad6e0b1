"""The one rule for every writer: what it may replace, and what takes `--force`."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save

from app.cli import main
from core.errors import InputError
from core.inspection.runs import read_run
from core.io.checkpoint_folder import CheckpointFolder
from core.model.config import CONFIG_FILE, WEIGHTS_FILE, AnchoredConfig
from core.paths import CHECKPOINTS

TRACE = Path(__file__).parents[2] / "stored" / "trace-1.json"
RUN = TRACE.with_name("run-1.json")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plain(**remark):
    """The stored run without its remarks, and with this one on its first row."""
    run = read_run(RUN)
    rows = [row.model_copy(update={"note": "", "tags": [], "what_if": False}) for row in run.rows]
    return type(run)(rows=[rows[0].model_copy(update=remark), *rows[1:]])


def command(*arguments):
    def write(name, force):
        plain().save("plain.json")
        if main([*arguments, name, *["--force"] * force]):
            raise InputError("Won't write over it")

    return write


WRITERS = {
    "save": ("a.json", lambda name, force: plain().save(name, force=force)),
    "to_csv": ("a.csv", lambda name, force: plain().to_csv(name, force=force)),
    "inspect --save": ("a.json.gz", command("inspect", "plain.json", "--save")),
    "inspect --csv": ("a.csv", command("inspect", "plain.json", "--csv")),
    **{
        f"export {kind}": (f"a.{kind}", command("export", str(TRACE)))
        for kind in ("json", "svg", "html")
    },
}
REMARKS = [{"note": "-Look\r\nagain."}, {"tags": ["cut"]}, {"what_if": True}]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_writer_replaces_its_own_kind_and_nothing_else(writer):
    name, write = WRITERS[writer]
    path = Path(name)
    path.touch()
    write(name, False)
    write(name, False)
    others = [b"id,text\n1,Mine.\n", b'{"my": "settings"}', b"\0", b"<!doctype html><p>Mine"]
    others += [b'<svg xmlns="http://www.w3.org/2000/svg"/>']
    for remark in REMARKS:
        plain(**remark).save("noted.json", force=True)
        plain(**remark).to_csv("noted.csv", force=True)
        others += [Path("noted.json").read_bytes(), Path("noted.csv").read_bytes()]
    for other in others:
        path.write_bytes(other)
        with pytest.raises(InputError, match="Won't write over"):
            write(name, False)
        assert path.read_bytes() == other
    write(name, True)
    assert path.read_bytes() != other


@pytest.mark.parametrize("remark", REMARKS)
@pytest.mark.parametrize(("method", "name"), [("save", "a.json"), ("to_csv", "a.csv")])
def test_a_run_may_change_its_own_remarks_but_not_another_s(method, name, remark):
    getattr(plain(**remark), method)(name)
    getattr(mine := plain(**remark), method)(name)
    with pytest.raises(InputError, match="would be lost"):
        getattr(plain(note="Other."), method)(name)
    mine.rows[0] = plain(note="Changed.").rows[0]
    getattr(mine, method)(name)
    del mine.rows[0]
    with pytest.raises(InputError, match="the note of row"):
        getattr(mine, method)(name)


def test_a_loaded_run_spares_a_note_that_was_saved_since():
    plain(note="First.").save("a.json")
    mine, theirs = read_run(Path("a.json")), read_run(Path("a.json"))
    theirs.rows[0].note = "Second."
    theirs.save("a.json")
    with pytest.raises(InputError, match="would be lost"):
        mine.save("a.json")


def train(recipe, out=None, force=False, meanwhile=lambda: None):
    folder = CheckpointFolder(Path(recipe), out and Path(out), force)
    meanwhile()
    weights = save({"weight": np.ones(2, np.float16)})
    folder.write({WEIGHTS_FILE: weights, CONFIG_FILE: AnchoredConfig().model_dump_json().encode()})


@pytest.mark.parametrize(("recipe", "out"), [("mine.toml", "out"), ("recipe.toml", None)])
def test_train_replaces_only_the_weights_of_its_own_recipe(recipe, out):
    for text in ("seed = 1", "seed = 1  # with a comment"):
        Path(recipe).write_text(text)
        train(recipe, out)
    Path(recipe).write_text("seed = 2")
    with pytest.raises(InputError, match=WEIGHTS_FILE):
        train(recipe, out)
    train(recipe, out, force=True)
    assert Path(out or "", "recipe.toml").read_text() == "seed = 2"
    assert load_file(Path(out or "", WEIGHTS_FILE))["weight"].tolist() == [1, 1]


@pytest.mark.parametrize("name", [CONFIG_FILE, "recipe.toml", WEIGHTS_FILE])
def test_train_spares_a_file_that_appears_while_it_runs(name):
    Path("mine.toml").write_text("seed = 1")
    with pytest.raises(InputError, match=name):
        train("mine.toml", meanwhile=lambda: Path(name).write_text("mine = 1"))
    assert {path.name for path in Path().iterdir()} == {"mine.toml", name}


def test_train_refuses_another_model_before_it_reads_a_corpus(capsys):
    shutil.copytree(CHECKPOINTS / "en-compress", "out")
    assert main(["train", str(CHECKPOINTS / "en-news" / "recipe.toml"), "--out", "out"]) == 2
    assert "--force" in capsys.readouterr().err
    train(CHECKPOINTS / "en-compress" / "recipe.toml", "out")
