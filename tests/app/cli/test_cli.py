import gzip
import io
import json
import os
import subprocess
import sys

import pytest

from app.cli import main
from core.inspection.runs import read_run
from core.paths import ROOT

FIRST = "The harbour café reopened on Monday after a winter of repairs."
ARTICLE = FIRST + " Its owner said that the storm had left a foot of water in the kitchen." * 3


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cafe.txt").write_text(ARTICLE, encoding="utf-8")

    def run(*arguments):
        status = main(arguments)
        return status, *capsys.readouterr()

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from app.cli import main; main(['--help']);"
        "print({'torch', 'gradio', 'transformers', 'sklearn', 'kiwipiepy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert "summarize" in done.stdout
    assert done.stdout.endswith("set()\n")


def test_summarize_prints_the_summary_alone(run):
    assert run("summarize", "cafe.txt", "--model", "lead", "--words", "11") == (0, FIRST + "\n", "")


def test_summarize_reads_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(ARTICLE.encode("utf-16"))))
    status, output, _ = run("summarize", "-", "--model", "lead", "--json")
    (trace,) = records(output)
    assert (status, trace["id"], trace["format"], trace["text"]) == (0, "stdin", 1, ARTICLE)


def test_a_bad_row_prints_an_error_and_the_others_go_on(run, tmp_path):
    rows = [{"id": 7, "text": ARTICLE}, {"id": "x", "text": "..."}, {"text": f"{ARTICLE}\u2028A."}]
    (tmp_path / "c.jsonl").write_text("\n".join([*map(json.dumps, rows), "{"]))
    status, output, _ = run("summarize", "c.jsonl", "--model", "lead", "--json")
    found = records(output)
    assert status == 1
    assert [record["id"] for record in found] == [7, "x", 3, 4]
    assert [set(record) == {"id", "error"} for record in found] == [False, True, False, True]

    status, output, errors = run("summarize", "c.jsonl", "--model", "lead", "--words", "11")
    assert (status, output) == (1, f"[7]\n{FIRST}\n[3]\n{FIRST}\n")
    assert errors.startswith("editksum: row x: The article is empty")


def test_settings_reach_the_model_and_a_row_has_its_own_keywords(run, tmp_path, monkeypatch):
    from core.summarizers import catalogue
    from core.summarizers.base import Settings

    lead, seen = catalogue.load("lead"), []

    class Listener:
        def summarize(self, text, settings):
            seen.append(settings)
            return lead.summarize(text, Settings())

    monkeypatch.setattr(catalogue, "load", lambda name: Listener())
    (tmp_path / "c.csv").write_text(f"text,keywords\n{ARTICLE},storm water\n{ARTICLE},\n", "utf-8")
    options = "--words 9 --top-n 4 --start ranked --keywords café --max-rounds 2 --seed 5"
    options += " --column keywords=keywords"
    assert run("summarize", "c.csv", *options.split())[0] == 0
    given = {"words": 9, "top_n": 4, "start": "ranked", "max_rounds": 2, "seed": 5}
    assert seen == [Settings(keywords=words, **given) for words in ("storm water", "café")]

    for command in ("summarize", "inspect"):
        assert run(command, "cafe.txt", "--no-check")[0] == 0
        assert seen.pop() == Settings(check=False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("summarise cafe.txt", "No such command"),
        ("summarize", "Missing argument"),
        ("summarize cafe.txt --colour", "No such option"),
        ("summarize cafe.txt --words many", "--words"),
        ("summarize cafe.txt --words 0", "words"),
        ("summarize cafe.txt --threshold nan", "threshold"),
        ("summarize cafe.txt --top-n 3 --threshold 0.5", "not both"),
        ("summarize cafe.txt --start middle", "--start"),
        ("summarize cafe.txt --model nobody", "nobody"),
        ("summarize c.csv --model nobody --json", "nobody"),
        ("summarize none.txt", "no such file"),
        ("serve --port 70000", "--port"),
        ("train none.toml", "none.toml"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(run, tmp_path, arguments, cause):
    (tmp_path / "c.csv").write_text("text\nword\n")
    status, output, errors = run(*arguments.split())
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


READERS = [
    *(
        f"{command} {{}}.{suffix}"
        for command in ("summarize --model en-news", "compare --models en-news", "inspect")
        for suffix in ("txt", "csv", "jsonl", "json")
    ),
    "score {}.jsonl",
    "score --article {}.txt --candidate cafe.txt",
    "score --article cafe.txt --candidate cafe.txt --reference {}.txt",
    "inspect cafe.txt --against {}.json",
    "export {}.json out.svg",
    "finetune --base kobart-base --out out --data {}.jsonl",
    "finetune --base kobart-base --out out --data {}.csv",
    "train {}.toml",
]
REFUSALS = {
    command.format(name): cause
    for command in READERS
    for name, cause in {"blank": "empty", "noise": "binary", "huge": "too large"}.items()
} | {
    "summarize long.txt": "limit is 100,000",
    "compare long.txt": "limit is 100,000",
    "inspect long.txt": "limit is 100,000",
    "score long.txt --candidate cafe.txt": "limit is 100,000",
    "score cafe.txt --candidate long.txt": "limit is 20,000",
    "score cafe.txt --candidate noise.txt": "binary",
    "summarize -": "empty",
    "summarize bomb.jsonl.gz": "too large",
    "export bomb.jsonl.gz out.svg": "too large",
    "train blank.toml": "field required",
}
_REFUSING = """
import contextlib, io, json, sys
from app.cli import main
for command in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(command.split())
    print(json.dumps([status, errors.getvalue(), "torch" in sys.modules]))
"""


def test_empty_binary_and_oversized_input_is_refused_before_any_model_loads(tmp_path):
    (tmp_path / "cafe.txt").write_text(ARTICLE, encoding="utf-8")
    (tmp_path / "long.txt").write_text("word " * 20_001)
    (tmp_path / "bomb.jsonl.gz").write_bytes(gzip.compress(b" " * 1_000_000) * 3000)
    for suffix in ("txt", "csv", "jsonl", "json", "toml"):
        (tmp_path / f"blank.{suffix}").touch()
        (tmp_path / f"noise.{suffix}").write_bytes(bytes(range(256)))
        with (tmp_path / f"huge.{suffix}").open("wb") as sparse:
            sparse.truncate(2_000_000_001)
    done = subprocess.run(
        [sys.executable, "-c", _REFUSING, *REFUSALS],
        input="",
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    assert done.stderr == ""
    for (command, cause), answer in zip(REFUSALS.items(), records(done.stdout), strict=True):
        status, errors, has_torch = answer
        assert (status, errors.count("\n"), has_torch) == (2, 1, False), command
        assert cause in errors, command


def test_nul_passes_through_and_half_a_character_costs_only_its_row(run, tmp_path):
    rows = [{"id": "a\0", "text": f"\0{ARTICLE}\0", "summary": "The\0 café reopened."}]
    rows += [{"text": ARTICLE, field: "\ud83d"} for field in ("id", "text", "summary", "keywords")]
    rows += [{"\ud83d": ARTICLE}]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for command in ("summarize", "inspect"):
        status, output, _ = run(
            command, "c.jsonl", "--model", "lead", "--json", "--column", "keywords=keywords"
        )
        good, *bad = records(output)
        assert (status, good["id"], FIRST in good["summary"]) == (1, "a\0", True)
        assert [set(record) for record in bad] == [{"id", "error"}] * 5


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_can_be_saved_in_a_run(run, tmp_path):
    name = os.fsdecode("café.txt".encode("cp1252"))
    (tmp_path / "cafe.txt").rename(tmp_path / name)
    assert run("inspect", name, "--model", "lead", "--save", "run.json")[0] == 0
    saved = read_run(tmp_path / "run.json")
    assert (saved.name, saved.rows[0].id) == ("caf\ufffd.txt", "caf\ufffd")


def test_oracle_shows_each_step_and_the_cost(run):
    assert run("oracle", "a b c x", "c a b d")[1].splitlines() == [
        "start        a b c x",
        "delete       a b c",
        "reposition   c a b",
        "placeholder  c a b ___",
        "fill         c a b d",
        "",
        "Cost 3: 1 deleted, 1 moved, 1 inserted.",
    ]


def test_oracle_takes_an_empty_side(run):
    (trace,) = records(run("oracle", "", "새 글", "--json")[1])
    assert [token["text"] for token in trace["steps"][1]["tokens"]] == [None, None]
    assert trace["summary"] == "새 글"


def test_text_cannot_drive_the_terminal(run):
    word = "\x1b[2J\x9bword"
    assert not {"\x1b", "\x9b"} & set(run("oracle", word, word)[1])
    assert records(run("oracle", word, word, "--json")[1])[0]["summary"] == word


def test_models_says_where_each_comes_from(run, tmp_path, monkeypatch):
    (tmp_path / "law").mkdir()
    (tmp_path / "law" / "adapter_config.json").write_text("{}")
    monkeypatch.setenv("EDITKSUM_KOBART_BASE", "someone/kobart")
    monkeypatch.setenv("EDITKSUM_KOBART_PAPER", str(tmp_path / "paper"))
    monkeypatch.setenv("EDITKSUM_KOBART_LAW", str(tmp_path / "law"))
    sources = {row["model"]: row["source"] for row in records(run("models", "--json")[1])}
    wanted = {"kobart-base": "hub", "kobart-paper": "missing", "kobart-law": "folder"}
    assert wanted.items() <= sources.items()
    assert "lead" in run("models")[1]
