"""`train` on a user's own file: its path, its validation rows, its language and its backbone."""

import csv
import random
import re
from pathlib import Path

import pytest
import tiny_kobart
import toy_task
from safetensors.torch import load_file

from app.cli import main
from app.server import models
from app.tabs.compare.board import offered
from core.errors import InputError
from core.model import config
from core.model.config import BACKBONES, read_config
from core.paths import CHECKPOINTS, ROOT
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.training import trainer
from core.training.corpora import Pair
from core.training.holdout import hold_out, without
from core.training.recipe import INHERITED, read_recipe

ENGLISH = [toy_task.row(random.Random(i)).values() for i in range(12)]
KOREAN = [(f"{i}일 {tiny_kobart.ARTICLE}", "찻집이 월요일에 다시 문을 열었다.") for i in range(10)]
STAGES = "[extractor]\nsteps = 1\nbatch = 2\n[editor]\nsteps = 1\nbatch = 2\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EDITKSUM_DATA", raising=False)
    monkeypatch.setenv("EDITKSUM_CACHE", str(tmp_path / "cache"))


def save(name, rows, header=("text", "summary")):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def recipe(top="", corpus='path = "mine.csv"', name="mine.toml"):
    Path(name).write_text(f"train = [{{ {corpus} }}]\n{top}\n{STAGES}", encoding="utf-8")
    return Path(name)


def test_the_docs_walk_ends_with_a_model_that_compare_offers(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    written = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    Path("mine.toml").write_text(re.sub(r"steps = \d+", "steps = 1", written), encoding="utf-8")
    save("mine.csv", ENGLISH)
    assert main(re.search(r"editksum (train .*)", page)[1].split()) == 0
    said = capsys.readouterr()
    assert "Rows to train on: 11. Held out to validate: 1." in said.err
    assert "--model checkpoints/my-news" in said.out
    for module in (catalogue, config):
        monkeypatch.setattr(module, "CHECKPOINTS", tmp_path / "checkpoints")
    assert "my-news" in offered("en")
    text, _ = ENGLISH[0]
    assert models.load("my-news").summarize(text, Settings()).summary


def test_korean_columns_teach_the_extractor_of_init_and_keep_its_editor(capsys):
    save("mine.csv", KOREAN, ("본문", "요약"))
    out = trainer.train(recipe('init = "ko-base"\nmodel = { words = 7 }'), Path("out"))
    assert "The editor of ko-base is kept" in capsys.readouterr().err
    old, new = (load_file(f / config.WEIGHTS_FILE) for f in (CHECKPOINTS / "ko-base", out))
    assert {key.split(".")[0] for key in new if not new[key].equal(old[key])} == {"extractor"}
    trained = read_config(out)
    assert (trained.words, trained.reader_words) == (7, None)
    assert (trained.language, trained.backbone) == ("ko", BACKBONES["ko"])
    assert trained.encoder_layers == read_config(CHECKPOINTS / "ko-base").encoder_layers


def test_the_backbone_follows_the_language():
    assert read_recipe(recipe()).model.backbone == BACKBONES["en"]
    assert read_recipe(recipe('model = { language = "ko" }')).model.backbone == BACKBONES["ko"]


@pytest.mark.parametrize(
    ("rows", "top", "cause"),
    [
        (KOREAN, "", 'articles are in Korean.*language = "ko"'),
        (KOREAN, 'init = "en-news"', "articles are in Korean"),
        (KOREAN, 'init = "en-news"\nmodel = { language = "ko" }', "does not know Korean"),
        (ENGLISH, 'init = "ko-base"', "articles are in English"),
        (ENGLISH[:9] * 2, "", "too small to hold some out"),
    ],
)
def test_a_recipe_that_does_not_fit_its_corpus_is_refused(rows, top, cause):
    save("mine.csv", rows)
    with pytest.raises(InputError, match=cause):
        trainer.train(recipe(top))


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        ('path = "none.csv"', "none.csv: no such file"),
        ('name = "mine.csv"', "EDITKSUM_DATA.*a file's path"),
        ('name = "a", path = "a.csv"', "either a path or a name"),
        ("rows = 3", "either a path or a name"),
    ],
)
def test_a_corpus_that_cannot_be_found_says_what_to_write(corpus, cause):
    with pytest.raises(InputError, match=cause):
        trainer.train(recipe(corpus=corpus))


def test_a_path_is_beside_the_recipe_or_else_in_the_working_folder():
    Path("copy").mkdir()
    copy = recipe(name="copy/recipe.toml")
    for file in ("mine.csv", "copy/mine.csv"):
        save(file, ENGLISH)
        assert read_recipe(copy).train[0].path == Path(file)


def test_a_given_validation_file_leaves_all_the_rows_to_train_on():
    save("mine.csv", ENGLISH[:10])
    save("other.csv", ENGLISH[10:])
    given = read_recipe(recipe('validation = [{ path = "other.csv" }]'))
    read = trainer._read_corpora(given.train, given.validation)
    assert [len(read[split][0]) for split in ("train", "validation")] == [10, 2]


def test_held_out_articles_are_whole_and_the_same_in_any_order():
    pairs = [Pair(f"Article {i}.", summary) for i in range(50) for summary in "ab"]
    held = hold_out(pairs, 100)
    assert (len(held), len(without(pairs, held)), len(hold_out(pairs, 2))) == (10, 90, 4)
    assert sorted(hold_out(pairs[::-1], 100)) == sorted(held)


@pytest.mark.parametrize(
    "path", [CHECKPOINTS / name / "recipe.toml" for name in catalogue.editors()], ids=str
)
def test_a_shipped_recipe_still_builds_its_checkpoint_s_network(path):
    built, shipped = read_recipe(path).model, read_config(path.parent)
    assert built.model_dump(include=INHERITED) == shipped.model_dump(include=INHERITED)
