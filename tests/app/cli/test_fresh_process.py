"""Each command in each language, in a process of its own.

The other tests share one process, where a module that the product forgot to import is there anyway.
"""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny_kobart

from app.cli import COMMANDS
from core.paths import ROOT
from tools.benchmark.client import Visitor, serving

EDITKSUM = [sys.executable, str(ROOT / "editksum.py")]
ARTICLES = {
    "en": "The harbour café reopened on Monday after a winter storm flooded its kitchen. Its owner"
    " said that neighbours had helped with the repairs, which took three months. The town paid half"
    " of the bill, and it plans to raise the sea wall.",
    "ko": tiny_kobart.ARTICLE,
}
SUMMARIES = {"en": "The harbour café reopened.", "ko": "찻집이 다시 문을 열었다."}
# Each line, and something that it must print.
RUNS = {
    "compare ko.txt": "ko-law: ",
    "compare en.txt": "lead: ",
    "bench en.jsonl --rows 1 --model en-news --peers en-news": "Decoder passes",
    "bench ko.jsonl --rows 1 --model ko-base --peers ko-base": "Decoder passes",
    "train en.toml --out en-editor": "Trained",
    "train ko.toml --out ko-editor": "Trained",
    "finetune --base kobart --data en.jsonl --out en-adapter --max-steps 1": "Trained",
    "finetune --base kobart --data ko.jsonl --out ko-adapter --max-steps 1": "Trained",
    "summarize en.txt": ".",
    "summarize ko.txt": ".",
    "summarize ko.txt --model someone/kobart --words 3 --json": '"someone/kobart"',
    "score en.jsonl --metrics rouge,bleu": "rouge1",
    "score ko.jsonl --metrics rouge,bleu": "rouge1",
    "inspect en.txt --model lead": "harbour",
    "inspect ko.txt --model lead": "찻집",
    "evaluate en.jsonl --rows 2 --models candidate": "ROUGE-1",
    "evaluate ko.jsonl --rows 2 --models candidate": "ROUGE-1",
    "export en.json en.svg": "",
    "export ko.json ko.html": "",
    "oracle café reopened": "Cost 2",
    "oracle 찻집 열었다": "Cost 2",
    "models": "kobart-base",
}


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
    cached = folder / "hub" / "models--someone--kobart"
    model = tiny_kobart.with_small_tokenizer(folder / "kobart")
    shutil.copytree(model, cached / "snapshots" / ("0" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("0" * 40)
    return folder


@pytest.fixture(scope="module")
def started(folder):
    """The lines run two at a time, as most of their time goes into imports on one core."""

    def run(line):
        settings = {
            "EDITKSUM_CACHE": str(folder / "cache"),
            "EDITKSUM_KOBART_BASE": "no--such/model",  # the hub's client refuses it without asking
            "OMP_NUM_THREADS": "1",
        }
        if "someone/" in line:
            settings |= {"HF_HUB_CACHE": str(folder / "hub"), "HF_HUB_OFFLINE": "1"}
        command, env = [*EDITKSUM, *line.split()], os.environ | settings
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")

    threads = ThreadPoolExecutor(2)
    yield {line: threads.submit(run, line) for line in RUNS}
    threads.shutdown(cancel_futures=True)


def test_no_command_is_left_out():
    assert {line.split()[0] for line in RUNS} | {"serve"} == set(COMMANDS.split())


@pytest.mark.parametrize("line", RUNS)
def test_the_command_runs(started, line):
    done = started[line].result()
    assert done.returncode == 0, done.stderr
    assert RUNS[line] in done.stdout


def test_the_server_summarises_in_each_language(folder):
    with serving([*EDITKSUM, "serve"], folder) as (url, _):
        assert all(Visitor(url).summarize(text).summary for text in ARTICLES.values())
