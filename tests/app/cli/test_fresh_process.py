"""Each command in each language, in a process of its own.

The other tests share one process, where a module that the product forgot to import is there anyway.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tiny_kobart
from mock_hub import answering_hub

from app.cli import COMMANDS
from core.evaluation.comparison import DEFAULT_MODELS
from core.hub import PINS, locate
from core.paths import ROOT
from core.summarizers.seq2seq.names import KOBART
from tools.benchmark.client import Visitor, serving

EDITKSUM = [sys.executable, str(ROOT / "editksum.py")]
ARTICLES = {
    "en": "The harbour café reopened on Monday after a winter storm flooded its kitchen. Its owner"
    " said that neighbours had helped with the repairs, which took three months. The town paid half"
    " of the bill, and it plans to raise the sea wall.",
    "ko": tiny_kobart.ARTICLE,
}
KOBARTS = ("kobart-base", "kobart-paper", "kobart-law")
SUMMARIES = {"en": "The harbour café reopened.", "ko": "찻집이 다시 문을 열었다."}
# Each line, and something that it must print. `make kobart`, below, runs `finetune`.
RUNS = {
    "en": {
        "compare en.txt": "lead: ",
        "train en.toml --out en-editor": "Trained",
        "bench en.jsonl --rows 1 --model en-editor --peers en-editor": "Decoder passes",
        "summarize en.txt": ".",
        "score en.jsonl --metrics rouge,bleu": "rouge1",
        "inspect en.txt --model lead --words 5": "harbour",
        "evaluate en.jsonl --rows 2 --models candidate": "ROUGE-1",
        "export en.json en.svg": "",
        "oracle café reopened": "Cost 2",
        "models": "kobart-base",
    },
    "ko": {
        "train ko.toml --out ko-editor": "Trained",
        "bench ko.jsonl --rows 1 --model ko-editor --peers ko-editor": "Decoder passes",
        "summarize ko.txt --words 8": ".",
        "score ko.jsonl --metrics rouge,bleu": "rouge1",
        "inspect ko.txt --model lead --words 5": "찻집",
        "evaluate ko.jsonl --rows 2 --models candidate": "ROUGE-1",
        "export ko.json ko.html": "",
        "oracle 찻집 열었다": "Cost 2",
    },
}
PRINTED = RUNS["en"] | RUNS["ko"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    for language, text in ARTICLES.items():
        summary = SUMMARIES[language]
        row = {"summary": summary, "candidate": summary}
        files = {
            "txt": text,
            "jsonl": "\n".join(json.dumps(row | {"text": f"{i} {text}"}) for i in range(10)),
            "json": json.dumps({"format": 1, "model": "lead", "text": text, "summary": summary}),
            "toml": f'train = [{{ path = "{language}.jsonl" }}]\n'
            f'model = {{ language = "{language}", encoder_layers = [1] }}\n'
            "extractor = { steps = 1, batch = 2 }\neditor = { steps = 1, batch = 2 }\n",
        }
        for ending, content in files.items():
            (folder / f"{language}.{ending}").write_text(content, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def started(folder):
    """Each language's lines run in their order, and the two languages side by side."""

    def run(line):
        settings = {
            "EDITKSUM_CACHE": str(folder / "cache"),
            "EDITKSUM_KOBART_BASE": "no--such/model",  # the hub's client refuses it without asking
            "OMP_NUM_THREADS": "1",
        }
        command, env = [*EDITKSUM, *line.split()], os.environ | settings
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")

    threads = {language: ThreadPoolExecutor(1) for language in RUNS}
    yield {line: threads[each].submit(run, line) for each in RUNS for line in RUNS[each]}
    for thread in threads.values():
        thread.shutdown(cancel_futures=True)


def test_no_command_is_left_out():
    run = {line.split()[0] for line in PRINTED} | {"serve", "finetune"}
    assert run == {command.__name__ for command in COMMANDS}


@pytest.mark.parametrize("line", PRINTED)
def test_the_command_runs(started, line):
    done = started[line].result()
    assert done.returncode == 0, done.stderr
    assert PRINTED[line] in done.stdout


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_kobart_and_then_compare_give_three_scored_kobarts(folder, tmp_path):
    """In a copy of the checkout, whose cache of models lacks only KoBART."""
    checkout, cache = tmp_path / "checkout", tmp_path / "models"
    for name in ("app", "core", "tools"):
        shutil.copytree(ROOT / name, checkout / name)
    for name in ("editksum.py", "Makefile"):
        shutil.copy(ROOT / name, checkout)
    (checkout / "checkpoints").mkdir()
    for shipped in ROOT.glob("checkpoints/??-*"):
        (checkout / "checkpoints" / shipped.name).symlink_to(shipped)
    cache.mkdir()
    for pinned in (Path(locate(name)).parents[1] for name in PINS):
        (cache / pinned.name).symlink_to(pinned)
    (command := checkout / ".venv" / "bin" / "editksum").parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} editksum.py "$@"\n')
    command.chmod(0o755)

    with answering_hub({KOBART: tiny_kobart.with_small_tokenizer(tmp_path / "base")}) as (
        hub,
        asked,
    ):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "EDITKSUM_KOBART"))}
        env |= {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "0"}
        make = ["make", "kobart", "--assume-old=.venv/.installed-train"]
        make += [f"PAPER_DATA={folder / 'ko.jsonl'}", f"LAW_DATA={folder / 'en.jsonl'}"]
        make += ["FINETUNE=--max-steps 1 --validation-articles 0"]
        compare = [command, "compare", folder / "ko.txt", "--words", "8", "--json"]
        compare += ["--models", ",".join(KOBARTS)]
        trained, compared = (
            subprocess.check_output(line, cwd=checkout, env=env, encoding="utf-8")
            for line in (make, compare)
        )
    assert trained.count("Trained") == 2 and KOBART in asked and asked.isdisjoint(PINS)
    rows = [json.loads(line) for line in compared.splitlines()]
    assert tuple(row["model"] for row in rows) == KOBARTS and {*KOBARTS} < {*DEFAULT_MODELS["ko"]}
    for row in rows:
        assert row["words"] and row["scores"]["faithfulness"] is not None, row


def test_the_server_summarises_in_each_language(folder):
    with serving([*EDITKSUM, "serve"], folder) as (url, _):
        assert all(Visitor(url).summarize(text).summary for text in ARTICLES.values())
