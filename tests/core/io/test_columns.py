import csv
import io
import json
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from app.cli import main
from app.cli.inputs import advice
from core.errors import InputError
from core.io.columns import ColumnError
from core.io.corpus import load_corpus
from core.io.rows import Row
from core.training.corpora import Corpus, Pair, read_pairs

LONG = "The ferry ran aground off the harbour wall on Monday, with ninety people aboard. " * 2
LONG += "Tugs freed it by noon."
SHORT = "A ferry ran aground, and tugs had freed it by noon on Monday."
SENTENCES = ["찻집이 다시 문을 열었다.", "주인은 '기쁘다'고 했다."]
KOREAN = "\n".join(SENTENCES)
ENDINGS = ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"]


def save_sheets(path, **sheets):
    book = openpyxl.Workbook()
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    book.save(path)
    return path


@pytest.fixture
def save(tmp_path):
    def save(name, *records):
        path, lines = tmp_path / name, [[*records[0]], *([*r.values()] for r in records)]
        if path.suffix == ".parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
        elif path.suffix == ".xlsx":
            save_sheets(path, rows=lines)
        elif path.suffix in (".csv", ".tsv"):
            dialect = "excel-tab" if path.suffix == ".tsv" else "excel"
            csv.writer(text := io.StringIO(), dialect).writerows(lines)
            path.write_bytes(text.getvalue().encode())
        else:
            wrapped = [{"data": records}] if path.suffix == ".json" else records
            path.write_text("\n".join(map(json.dumps, wrapped)))
        return path

    return save


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("text", "summary"),
    [("text", "summary"), ("dialogue", "summary"), ("news", "summary")],
)
def test_public_layouts_in_every_format(save, ending, text, summary):
    path = save(f"a.{ending}", {"id": "a", text: KOREAN, summary: "개업"})
    corpus = load_corpus(path, {})
    assert (corpus.rows, corpus.notes(advice)) == ([Row("a", KOREAN, "개업")], [])


@pytest.mark.parametrize("ending", ENDINGS)
def test_dacons_lists_of_sentences(save, ending):
    sentences = SENTENCES if ending in ("json", "jsonl", "parquet") else str(SENTENCES)
    path = save(f"a.{ending}", {"id": "1", "article_original": sentences, "abstractive": "개업"})
    assert load_corpus(path, {}).rows == [Row("1", KOREAN, "개업")]


def test_ai_hubs_layouts_keep_their_other_columns(save):
    text = [[{"index": 0, "sentence": sentence}] for sentence in SENTENCES]
    news = {"documents": [{"id": "1", "title": "제목", "text": text, "abstractive": ["개업"]}]}
    pair = {"orginal_text": KOREAN, "summary_text": "개업"}
    papers = [{"data": [{"doc_id": "1", "title": "제목", "summary_entire": [pair]}]}]
    for document in news, papers:
        (path := save("a.json", {})).write_text(json.dumps(document))
        assert load_corpus(path, {}).rows == [Row("1", KOREAN, "개업")]
        assert load_corpus(path, {"summary": "title"}).rows == [Row("1", KOREAN, "제목")]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (str(["It's “so”.", 'He said "it\'s\nnot".']), "It's “so”.\nHe said \"it's\nnot\"."),
        (json.dumps(["찻집 🙂", "a/b"]), "찻집 🙂\na/b"),
        ("['One.'\n 'Two.']", "One.\nTwo."),
        ("['Jaws'] is a film.", None),
        ("[1, 2]", None),
        ("['a\\x']", None),
    ],
)
def test_a_list_written_in_a_cell(save, cell, text):
    assert load_corpus(save("a.csv", {"text": cell}), {}).rows == [Row(1, text or cell)]


@pytest.mark.parametrize("ending", ENDINGS)
def test_any_column_can_be_chosen(save, ending):
    path = save(f"a.{ending}", {"No": "7", "My story": LONG, "text": SHORT, "summary": "Not this."})
    chosen = {"id": "no", "text": "My story", "summary": "text"}
    assert load_corpus(path, chosen).rows == [Row("7", LONG, SHORT)]
    assert load_corpus(path, {"text": "text", "summary": ""}).rows == [Row(1, SHORT)]
    for field in "text", "summary":
        with pytest.raises(ColumnError, match=f"'tale'.*'My story'.*--column {field}=NAME"):
            load_corpus(path, {field: "tale"})


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.csv", "News\ntext\nIt sank.\n"),
        ("a.csv", "news,dialogue,body\nx,y,It sank.\n"),
        ("a.csv", "News,,\n\nkind,dialogue,\nnews,It sank.,\n"),
        ("a.json", '{"news": [{"text": "It sank."}]}'),
        ("a.json", '{"dialogue": "It sank.", "data": [{"by": "A"}]}'),
    ],
)
def test_a_rarer_name_never_displaces_the_text(tmp_path, name, saved):
    (tmp_path / name).write_text(saved)
    assert load_corpus(tmp_path / name, {}).rows == [Row(1, "It sank.")]


def test_a_refusal_lists_the_header_and_not_the_title_or_a_row(tmp_path):
    saved = 'News;;\n\n;story;kind\n0;"A: Yes, well, no, so\nB: Oh, no, not so, ever";news\n'
    (tmp_path / "a.csv").write_text(saved)
    with pytest.raises(ColumnError) as refusal:
        load_corpus(tmp_path / "a.csv", {})
    assert refusal.value.names == ["story", "kind"]


def test_a_sheet_as_people_keep_it(tmp_path):
    header = [None, "ID", "Text ", "Summary"]
    lines = [["Document"], ["Saved", "in May"], [], header, [None, 1, "One._x000D_\nTwo."], []]
    lines += [header, [None, datetime(2024, 5, 1), "Three.", "3", None, "a remark"]]
    path = save_sheets(tmp_path / "a.xlsx", about=[["Read me"]], may=lines, june=[["text"], ["x"]])
    corpus = load_corpus(path, {})
    assert corpus.rows == [Row("1", "One.\nTwo."), Row("2024-05-01", "Three.", "3")]
    assert corpus.notes(advice) == ["Only the sheet 'may' of a.xlsx is read, and not 'june'."]


@pytest.mark.parametrize("ending", ["parquet", "xlsx"])
def test_limits_and_damage(save, ending):
    path = save(f"a.{ending}", *[{"text": "word " * 2000}] * 20)
    with pytest.raises(InputError, match="too many rows"):
        load_corpus(path, {}, max_rows=19)
    with pytest.raises(InputError, match="unpacked, is too large"):
        load_corpus(path, {}, max_bytes=100_000)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="is damaged"):
        load_corpus(path, {})


@pytest.mark.parametrize("nest", [list, lambda items: {"in": [{"of": list(items)}]}])
@pytest.mark.parametrize("items", [["a" * 1000] * 200, [None, 1] * 5000], ids=["text", "numbers"])
def test_a_parquet_cell_is_measured_before_it_is_unpacked(save, monkeypatch, nest, items):
    path = save("a.parquet", {"text": LONG, "x": nest(items)})
    assert len(load_corpus(path, {"text": "text"}).rows) == 1
    monkeypatch.delattr(pyarrow.parquet.ParquetFile, "iter_batches")
    with pytest.raises(InputError, match="unpacked, is too large"):
        load_corpus(path, {}, max_bytes=100_000)


@pytest.mark.parametrize("other", ["ctext", "article", "summary"])
def test_a_much_longer_column_is_refused_with_both_names(save, capsys, other):
    path = str(save("a.csv", {"text": SHORT, other: LONG}))
    assert main(["summarize", path, "--model", "lead"]) == 2
    out, err = capsys.readouterr()
    assert not out and "'text' (about 13" in err and f"or in {other!r}" in err
    for name, start in (other, "The ferry"), ("text", "A ferry"):
        assert main(["summarize", path, "--model", "lead", "--column", f"text={name}"]) == 0
        out, err = capsys.readouterr()
        assert out.startswith(f"[1]\n{start}") and not err


def test_keywords_are_the_starting_draft_only_by_choice(save):
    path = save("a.csv", {"text": LONG, "Keywords": "['travel', 'sea']"})
    [row] = load_corpus(path, {}).rows
    assert row.keywords is None and [*row.columns] == ["Keywords"]
    assert load_corpus(path, {"keywords": "keywords"}).rows[0].keywords == "travel sea"


@pytest.mark.parametrize(
    "command",
    [
        "summarize",
        "score",
        "compare",
        "inspect",
        "bench",
        "evaluate --models lead",
        "finetune --base m --out o --data",
    ],
)
@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ("text=tale", "Its columns: 'story'"),
        ("story", "takes FIELD=NAME"),
        ("body=story", "not a field"),
        ("text=", "needs a column"),
    ],
)
def test_a_bad_column_is_one_line(save, capsys, command, column, cause):
    assert main([*command.split(), str(save("a.csv", {"story": LONG})), "--column", column]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_recipes_corpus_has_the_same_reader(save, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("EDITKSUM_DATA", str(tmp_path))
    rows = [(LONG, SHORT, True), (LONG, "", True), ("Other.", "No.", False)]
    save("a.train.xlsx", *({"ctext": a, "text": b, "good": c} for a, b, c in rows))
    corpus = Corpus(name="a", columns={"text": "ctext", "summary": "text"}, where={"good": True})
    assert read_pairs(corpus, "train") == [Pair(LONG, SHORT, columns={"good": "True"})]
    assert "Left out 1 of the rows" in capsys.readouterr().err
    with pytest.raises(InputError, match="no summary column.*columns = { summary = 'NAME' }"):
        read_pairs(Corpus(name="a", columns={"text": "ctext"}), "train")
