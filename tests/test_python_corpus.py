"""`inspect`, `compare` and `load_run`, on each kind of data, and the example notebook."""

import csv
import json
import math
import warnings

import numpy as np
import pandas as pd
import pytest

import editksum
from core.paths import ROOT

TEXT = "The old ferry ran aground near the harbour. Tugs will come on Monday."
COPY = "Tugs will come on Monday."
ROWS = [
    {"id": "a", "story": TEXT, "candidate": COPY, "references": ["Seals swam.", COPY], "n": 1},
    {"id": "b", "story": None, "candidate": COPY, "references": [], "n": 2},
    {"id": "c", "story": TEXT, "candidate": TEXT, "references": ["A ferry sank."], "n": 3},
]
STORY = {"text": "story"}
NOTEBOOK = ROOT / "examples" / "own_corpus.ipynb"


def in_file(folder):
    pd.DataFrame(ROWS).to_parquet(folder / "rows.parquet")
    return folder / "rows.parquet"


def data_set():
    return pytest.importorskip("datasets").Dataset.from_list(ROWS)


KINDS = {
    "path": in_file,
    "string": lambda folder: str(in_file(folder)),
    "dicts": lambda _: ROWS,
    "generator": lambda _: iter(ROWS),
    "DataFrame": lambda _: pd.DataFrame(ROWS).convert_dtypes().set_index("id"),
    "DataFrame of arrays": lambda folder: pd.read_parquet(in_file(folder)),
    "data set": lambda _: data_set().with_format("numpy"),
    "slice of a data set": lambda _: data_set()[:],
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_data_gives_one_table_in_its_order(kind, tmp_path):
    with pytest.warns(UserWarning, match="1 of 3 rows gave no summary.*row b") as told:
        run = editksum.inspect(KINDS[kind](tmp_path), columns=STORY)
    assert [each.filename for each in told if "no summary" in str(each.message)] == [__file__]
    table = run.to_pandas()
    assert (list(table["id"]), list(table["n"])) == (["a", "b", "c"], [1, 2, 3])
    assert list(table["error"].notna()) == [False, True, False]
    assert (table["rouge1"][0], table["reference"][0], table["faithfulness"][2]) == (100, COPY, 100)


def test_a_hub_id_loads_its_test_split(monkeypatch):
    asked, table = [], data_set().select([0])
    monkeypatch.setattr(
        "datasets.load_dataset", lambda *name, split: asked.append((*name, split)) or table
    )
    assert editksum.inspect("someone/stories", columns=STORY).rows[0].columns == {"n": 1}
    editksum.compare("someone/stories:3.0.0", "candidate", columns=STORY, split="train[:1]")
    assert asked == [("someone/stories", None, "test"), ("someone/stories", "3.0.0", "train[:1]")]


def test_own_columns_travel_into_the_saved_run_and_the_csv(tmp_path):
    frame = pd.DataFrame({"text": TEXT, "candidate": [COPY, math.nan], "model": ["mine", "yours"]})
    frame["when"], frame["score"] = pd.Timestamp("2024-05-01"), [np.float32(0.5), None]
    with pytest.warns(UserWarning, match=r'"candidate" is missing \(NaN\)'):
        run = editksum.inspect(frame)
    run.rows[0].note = "Look."
    run.save(tmp_path / "a.json.gz")
    loaded = editksum.load_run(str(tmp_path / "a.json.gz"))
    assert loaded.rows[0].columns == {"model": "mine", "when": "2024-05-01 00:00:00", "score": 0.5}
    pd.testing.assert_frame_equal(loaded.to_pandas(), run.to_pandas())
    loaded.to_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        lines = [(line["model"], line["own_model"]) for line in csv.DictReader(file)]
    assert lines == [("candidate", "mine"), ("", "yours")]

    with pytest.raises(editksum.InputError, match="notes, tags or kept rows"):
        editksum.inspect(frame[:1]).save(tmp_path / "a.json.gz")
    with pytest.raises(editksum.InputError, match="load_run"):
        editksum.inspect(tmp_path / "a.json.gz")


def test_blame_is_against_the_best_reference_and_a_wrong_language_is_told():
    [row] = editksum.inspect(
        [{"text": TEXT, "references": ["Seals swam.", TEXT]}], "en-compress"
    ).rows
    assert (row.reference, row.blame.counts["not_in_article"]) == (TEXT, 0)
    french = "Les abeilles des villes vivent plus longtemps que celles des champs voisins. " * 4
    with pytest.warns(UserWarning, match="1 of 1 rows: This model knows only English"):
        editksum.inspect([{"text": french}], "en-news")
    with pytest.warns(UserWarning, match="Every row has a candidate, so lead is not run"):
        editksum.inspect(ROWS[:1], "lead", columns=STORY)


def test_compare_gives_a_line_for_each_article_and_model(monkeypatch, tmp_path):
    monkeypatch.setenv("EDITKSUM_KOBART_LAW", str(tmp_path / "nowhere"))
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        compared = editksum.compare(ROWS, ["lead", "candidate", "kobart-law"], columns=STORY)
    assert any("kobart-law is unavailable" in str(each.message) for each in told)
    table = compared.to_pandas()
    assert list(table["n"]) == [1, 1, 1, 2, 3, 3, 3]
    assert list(table["unavailable"].notna()) == [False, False, True, False, False, False, True]
    assert table["error"][3] == compared.problems[0].error
    scored = editksum.score(TEXT, COPY, ROWS[0]["references"])
    assert table.loc[1, list(scored.scores)].to_dict() == scored.scores
    assert scored.scores["rouge2"] == 100


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (None, {}, "can't be NoneType"),
        ([], {}, "no rows"),
        ({"text": TEXT}, {}, "lists of one length"),
        (f"{TEXT}\n{TEXT}", {}, "taken for a path"),
        ("no/such.csv", {}, "no such file"),
        (ROWS, {}, "no text column.*'story'.*columns={'text': 'NAME'}"),
        (ROWS, {"columns": {"text": "tale"}}, "no column 'tale'"),
        (ROWS, {"columns": ["story"]}, "dict of names"),
        (ROWS, {"columns": STORY, "split": "test"}, "for a hub id"),
        (ROWS, {"columns": STORY, "words": 0}, "words"),
        (pd.DataFrame([[TEXT, TEXT]], columns=["text", "text"]), {}, "two columns"),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("call", [editksum.inspect, editksum.compare])
def test_data_that_cannot_be_used_is_refused(call, data, options, cause):
    with pytest.raises(editksum.InputError, match=cause):
        call(data, **options)


@pytest.mark.parametrize("value", [math.nan, pd.NA, 7, b"bytes", [7], {"text": TEXT}], ids=repr)
def test_what_is_not_a_string_is_refused(value):
    for call in (
        lambda: editksum.summarize(value),
        lambda: editksum.summarize(TEXT, value),
        lambda: editksum.score(value, COPY),
        lambda: editksum.score(TEXT, value),
        lambda: editksum.score(TEXT, COPY, value),
        lambda: editksum.score(TEXT, COPY, [COPY, value]),
        lambda: editksum.score(TEXT, COPY, metrics=value),
        lambda: editksum.compare(ROWS, [value]),
    ):
        with pytest.raises(editksum.InputError, match="must be a string"):
            call()


def test_the_notebook_runs_and_finds_the_careless_system(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in json.loads(NOTEBOOK.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    faithfulness = names["means"]["faithfulness"]
    assert faithfulness["careless"] < faithfulness["careful"]
    assert names["worst"].columns == {"system": "careless"}
    assert "the article: " in capsys.readouterr().out
    assert len(names["scores"]) == 6 and all(row.blame for row in names["edited"].rows)
