import json
import random

import pytest
import tiny_kobart
from test_model import ARTICLE, SENTENCES

from app.cli import main
from app.tabs.results.records import score
from app.tabs.results.tables import TABLES
from core.editing.trace import TraceToken
from core.errors import InputError
from core.evaluation.contestants import call
from core.evaluation.figures import copied_whole, new_words, overlap, stutters
from core.evaluation.systems import make_systems, spread
from tools import results


@pytest.fixture
def run(capsys, tmp_path):
    def run(command, rows, *options):
        corpus = tmp_path / "corpus.jsonl"
        corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
        status = main([command, str(corpus), *options])
        return status, *capsys.readouterr()

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_gains_are_paired_and_a_bad_row_counts_for_no_system(run):
    rows = [{"text": ARTICLE, "summary": s, "candidate": s} for s in SENTENCES[4:8]]
    options = "--models", "candidate", "--baseline", "first-5", "--json"
    status, output, errors = run("evaluate", [*rows, {"text": ARTICLE}], *options)
    first, given = records(output)
    assert status == 1 and "no reference" in errors and first["rows"] == given["rows"] == 4
    assert given["scores"]["rouge2"] == {"mean": 100, "low": 100, "high": 100, "size": 4}
    gain = given["gains"]["rouge1"]
    assert gain["mean"] == pytest.approx(100 - score(first, "rouge1"), abs=0.01)
    assert gain["low"] <= gain["mean"] <= gain["high"] and first["means"]["words"] == 5


def test_an_editor_is_measured_from_each_start_and_probed(run):
    rows = [{"text": ARTICLE, "summary": SENTENCES[0]}]
    options = "--models", "en-news", "--start", "keywords,shuffled", "--probes"
    _, own, shuffled = records(run("evaluate", rows, *options, "--json")[1])
    assert own["means"]["moved"] == 0 < shuffled["means"]["moved"]
    assert own["means"]["others_kept"] > 70 and "others_kept" not in shuffled["means"]
    assert "en-news start=shuffled" in run("evaluate", rows, *options)[1]


def test_an_editor_is_held_against_its_search_and_its_keywords(run):
    rows = [{"text": ARTICLE, "summary": SENTENCES[0]}]
    found = records(run("evaluate", rows, "--models", "en-news", "--unedited", "--json")[1])
    assert [r["system"] for r in found[1:]] == ["en-news", "en-news extract", "en-news keywords"]
    _, edited, extract, keywords = found
    assert keywords["means"]["words"] == edited["means"]["keywords"] < extract["means"]["words"]
    assert score(keywords, "rouge2") < score(extract, "rouge2") and "rounds" not in extract["means"]


def test_a_new_word_is_one_that_its_own_sentence_lacks():
    text = "Oké rang. Storms closed a port, she said."

    def tokens(summary):
        return [
            TraceToken(id=i, text=word, start=text.rfind(word) if word in text else None)
            for i, word in enumerate(summary.split())
        ]

    assert new_words(text, tokens("The port closed .")) == []
    assert new_words(text, tokens("Oké rang . Oké says the port closed .")) == [
        "oké",
        "says",
        "the",
    ]
    assert new_words(text, tokens("Oké rang Storms closed a port")) == ["oké", "rang"]
    assert new_words(text, tokens("Oké rang Storms closed a port"), keywords={0}) == []


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [({}, [], "reference"), ({"summary": "A roof fell."}, ["--top-n", "many"], "top")],
)
def test_evaluate_refuses_in_one_line(run, row, options, cause):
    status, _, errors = run("evaluate", [{"text": ARTICLE} | row], "--models", "en-news", *options)
    assert status == 2 and cause in errors and len(errors.splitlines()) == 1


def test_bench_holds_a_peer_to_the_editor_s_length(run, tmp_path):
    peer = str(tiny_kobart.with_small_tokenizer(tmp_path / "peer"))
    rows = [{"text": ARTICLE, "summary": SENTENCES[0]}] * 2
    status, output, _ = run("bench", rows, "--peers", peer, "--json")
    ours, theirs = records(output)
    assert status == 0 and (ours["model"], ours["ratio"], theirs["model"]) == (
        "en-rewrite",
        1,
        peer,
    )
    assert ours["passes"] < 20 < ours["words"] <= theirs["passes"]
    assert ours["rouge1"] > theirs["rouge1"]


def test_a_peer_in_int8_writes_as_many_tokens_as_in_float32_and_much_the_same():
    name = "google-t5/t5-small"
    exact, rounded = (call(peer, "run", ARTICLE, 12)[0] for peer in (name, f"{name}:int8"))
    assert exact.decoder_passes == rounded.decoder_passes >= 12
    assert len({*exact.summary.split()} & {*rounded.summary.split()}) >= 4
    with pytest.raises(InputError, match="is for a seq2seq model"):
        call("lead:int8", "fit", ARTICLE)


def test_systems_are_the_baseline_and_every_combination():
    found = make_systems(["m", "lead"], "lead", starts=["empty"], top_ns=["3"], thresholds=["0.5"])
    names = ["lead", "m top_n=3 start=empty", "m threshold=0.5 start=empty"]
    assert [sorted(s.name.split()) for s in found] == [sorted(name.split()) for name in names]
    assert spread(range(10), 5) == [0, 2, 4, 6, 8] and spread([1], 5) == [1]


@pytest.mark.parametrize("seed", range(20))
def test_a_run_is_whole_from_nine_tenths_of_its_sentence(seed):
    chance = random.Random(seed)
    length = chance.randint(10, 40)
    words, taken = [f"w{i}" for i in range(length)], chance.randint(length * 2 // 3, length)
    share = copied_whole(" ".join([*words[:taken], "other"]), " ".join(words) + ". It rained.")
    assert share == (taken / (taken + 1) if taken >= 0.9 * length else 0)


def test_stutter_and_overlap():
    assert stutters("The the boat", "the boat") and not stutters("Bora Bora", "in Bora Bora")
    assert overlap("boats sank fast today", "The boat sank.", "en") == 0.5


def test_the_docs_show_the_result_files():
    pages = [path.read_text("utf-8") for path in results.PAGES]
    assert pages == [results.with_figures(page) for page in pages], "run python -m tools.results"
    assert sum(f"<!-- {name} -->" in pages[0] for name in TABLES) == 4
