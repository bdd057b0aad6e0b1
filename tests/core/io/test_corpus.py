import csv
import gzip
import io
import json
import random

import pytest

from core.errors import InputError
from core.io.corpus import load_corpus
from core.io.rows import Row

RECORDS = [
    {"id": "a", "text": '"At last," she said.\n\nThe café; it opened.', "summary": "It opened."},
    {"id": "b", "text": "찻집이\u2028다시 문을 열었다.", "summary": "찻집 개업"},
]
ROWS = [Row(**record) for record in RECORDS]


def table(header=("id", "text", "summary"), separator=",", above="", between=""):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(header)
    for record in RECORDS:
        writer.writerow(record.values())
        stream.write(between)
    return above + stream.getvalue()


def lines(records=RECORDS):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        data = text.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return load_corpus(tmp_path / name, {}).rows

    return read


FORMS = {
    "clean.csv": table(),
    "clean.tsv": table(separator="\t"),
    "UPPER.CSV": table(),
    "semicolons.csv": table(separator=";", above="sep=;\n"),
    "tabs.csv": table(separator="\t"),
    "bars.csv": table(separator="|"),
    "case.csv": table(header=(" ID", "Text ", "SUMMARY")),
    "names.csv": table(header=("id", "Article", "highlights")),
    "document.csv": table(header=("id", "DOCUMENT\u00a0", "Reference")),
    "korean.csv": table(header=("id", "본문", "요약")),
    "title.csv": table(above='Document,,\n"Our articles, May\n\n'),
    "blank.csv": table(between="\n,,\n  \n"),
    "joined.csv": table(between="id,text,summary\n"),
    "clean.jsonl": lines(),
    "clean.jsonl.gz": lines(),
    "blank.jsonl": "\n" + lines().replace("\n", "\n \n"),
    "names.jsonl": lines().replace('"text"', '"Document"'),
    "highlights.jsonl": lines().replace('"text"', '"article"').replace('"summary"', '"highlights"'),
    "joined.jsonl": lines(RECORDS[:1]) + "\ufeff" + lines(RECORDS[1:]),
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "array.json": json.dumps(RECORDS),
    "lines.json": lines(),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_rows(read, name, encoding):
    assert read(name, FORMS[name], encoding) == ROWS


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp949", "항구의 작은 찻집이\n다시 문을 열었다."),
        ("cp1252", "“It’s open,”\nthe café said."),
    ],
)
def test_a_spreadsheet_in_a_windows_encoding(read, encoding, text, line_end):
    saved = f'Articles;\n\nID;Article\n1;"{text}"\n;\n'.replace("\n", line_end)
    assert read("a.csv", saved, encoding) == [Row("1", text)]


def test_optional_fields(read):
    records = [
        {"text": ["One.", "Two."], "keywords": ["a", "b"], "summary": float("nan")},
        {"id": 0, "text": "Three.", "article": "Not this.", "summary": "", "candidate": ""},
    ]
    assert read("a.jsonl", lines(records)) == [
        Row(1, "One.\nTwo."),
        Row(0, "Three.", candidate=""),
    ]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "python.csv", "a.xlsx", "a.parquet"])
def test_several_references_and_own_columns_in_every_format(tmp_path, name):
    import pandas as pd

    several = ["It's open.", "One, two."]
    cell = {"a.csv": json.dumps, "a.xlsx": json.dumps}.get(name, list)(several)
    frame = pd.DataFrame([{"text": "A café.", "References": cell, "genre": "food"}])
    path = tmp_path / name
    if name == "a.jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        write = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
        write[path.suffix](path, index=False)
    [row] = load_corpus(path, {}).rows
    assert (row.summary, row.references, row.columns) == (several[0], several, {"genre": "food"})


def test_a_list_under_summary_is_one_reference(tmp_path):
    records = [
        {"text": "t", "summary": ["A.", "B."]},
        {"text": "t", "summary": "A.", "references": [["B.", "C."], None, "", "A."]},
        {"text": "t", "references": "A."},
    ]
    (tmp_path / "a.jsonl").write_text(lines(records))
    corpus = load_corpus(tmp_path / "a.jsonl", {})
    assert [row.references for row in corpus.rows] == [["A.\nB."], ["A.", "B.\nC."], ["A."]]
    assert "If 'references' holds citations" in corpus.notes(lambda *_: "")[0]
    assert load_corpus(tmp_path / "a.jsonl", {"references": ""}).rows[1].references == ["A."]


def test_own_columns_can_always_be_saved(read):
    odd = {"nan": float("nan"), "post": 2**60, "half": "\ud83d", "nested": {"a": [1, True]}}
    good, bad = read("a.jsonl", "\n".join(json.dumps({"text": t, **odd}) for t in ("t", "")))
    saved = {"nan": None, "post": str(2**60), "half": "\\ud83d", "nested": {"a": [1, True]}}
    assert good.columns == bad.columns == saved


@pytest.mark.parametrize(
    ("line", "row_id", "cause"),
    [
        ('{"id": "x", "text": ', 2, "Line 2 is not valid JSON"),
        ("[" * 100_000, 2, "nested too deeply"),
        ("7" * 5000, 2, "too many digits"),
        ("7", 2, "not a JSON object"),
        ('{"id": "x", "title": "t"}', "x", "no \"text\" field. It has: 'id', 'title'"),
        ('{"id": "x", "text": " "}', "x", "empty"),
        ('{"id": "x", "text": 7}', "x", "not a string"),
        ('{"id": "x", "text": "\\ud83d"}', "x", "half of a character"),
        ('{"id": {}, "text": "t"}', 2, "id is neither"),
        ('{"id": "x", "text": NaN}', "x", '"text" is missing (NaN)'),
        ('{"id": "x", "text": "t", "candidate": NaN}', "x", '"candidate" is missing (NaN)'),
        ('{"id": "x", "text": "t", "references": ["a", 7]}', "x", '"references" is not a string'),
    ],
    ids=range(12),
)
def test_a_bad_line_costs_only_its_row(read, line, row_id, cause):
    first, bad, last = read("a.jsonl", f"{lines(RECORDS[:1])}{line}\n{lines(RECORDS[1:])}")
    assert [first, last] == ROWS
    assert bad.id == row_id
    assert cause in bad.error


def test_an_unclosed_quote_costs_only_its_row(read):
    bad, *rest = read("a.csv", 'id,text\na,"Open\nb,Fine.\nc,"Also,\nfine."\n')
    assert "Line 2 has a quotation mark" in bad.error
    assert rest == [Row("b", "Fine."), Row("c", "Also,\nfine.")]


def test_an_unquoted_separator_never_shortens_a_text(read):
    bad, good = read("a.csv", "id,text\na,One, two\nb,Three,,\n")
    assert (bad.id, good) == ("a", Row("b", "Three"))
    assert "3 cells and the header has 2" in bad.error


def test_tab_separated_text_may_have_bare_quotes(read):
    assert read("a.tsv", 'id\ttext\na\t"No," he said.\nb\t"Unclosed\n') == [
        Row("a", '"No," he said.'),
        Row("b", '"Unclosed'),
    ]


def test_a_cell_may_be_longer_than_the_csv_module_expects(read):
    assert len(read("a.csv", "text\n" + "word " * 40_000)[0].text) == 199_999


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", "\n", "is empty"),
        ("a.json", "[]", "no rows"),
        ("a.json", '{"kind": "editksum-run", "waiting": [{"text": "t"}]}', "is a saved run"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "id,story\n1,x\n", "no header that names a text column"),
        ("a.csv", "text,Text\nx,y\n", 'two columns named "text"'),
        ("a.json", '[\n{"text": "x"},\n]', "not valid JSON.* line 3"),
    ],
)
def test_a_bad_file_names_the_cause(read, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


def test_too_many_rows_are_refused(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text\n" + "word\n" * 3)
    assert len(load_corpus(path, {}, max_rows=3).rows) == 3
    with pytest.raises(InputError, match="limit is 2"):
        load_corpus(path, {}, max_rows=2)


def test_blank_lines_are_limited_too(tmp_path):
    (tmp_path / "a.csv").write_text("text\nword" + "\n" * 40)
    with pytest.raises(InputError, match="too many lines: the limit is 40"):
        load_corpus(tmp_path / "a.csv", {}, max_bytes=1000)


@pytest.mark.parametrize("separator", ",\t;|")
def test_any_cells_come_back_as_written(read, separator):
    rng = random.Random(0)
    texts = ["x" + "".join(rng.choices('a ",;|\t\n\\', k=8)) + "x" for _ in range(200)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [row.text for row in read("a.csv", stream.getvalue())] == texts
