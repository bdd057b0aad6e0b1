"""Other systems' drafts: fairseq's log, a `drafts` column, and the edits inferred from them."""

import gzip
import io
import json
import os
import random
import sys
from pathlib import Path

import pandas as pd
import pytest

import editksum
from app.cli import main
from app.player.export import export
from core.errors import InputError
from core.inspection.history import histories, summary_spans
from core.io.corpus import load_corpus
from core.io.fairseq import is_log
from core.io.trace_file import check_trace
from core.summarizers.drafts import infer_trace
from core.text.pieces import join_pieces
from tools.benchmark.log import log_lines

SOURCE = "nor ##land 's deputy mayor flew in friday for a first tour of kal ##ver ##by 's docks ."
# As in the paper's Table 6: a keyword goes, gaps open among a name's pieces, and later rounds add.
DRAFTS = [
    "nor ##land deputy mayor tour ##ver",
    "nor ##land deputy mayor ##ver",
    "nor ##land [UNK] deputy mayor [UNK] [UNK] ##ver [UNK]",
    "nor ##land 's deputy mayor tours kal ##ver ##by",
    "nor ##land 's deputy mayor tours kal ##ver ##by",
    "nor ##land 's deputy mayor tours [UNK] kal ##ver ##by",
    "nor ##land 's deputy mayor tours flooded kal ##ver ##by",
    "nor ##land 's deputy mayor tours flooded kal ##ver ##by",
    "nor ##land 's deputy mayor tours flooded kal ##ver ##by [UNK]",
    "nor ##land 's deputy mayor tours flooded kal ##ver ##by docks",
]
SUMMARY = "norland 's deputy mayor tours flooded kalverby docks"
LINES = [
    "2024-05-01 09:00:00 | INFO | fairseq_cli.generate | loading model(s) from best.pt",
    f"S-7\t{SOURCE}",
    "T-7\tnor ##land 's deputy mayor makes first tour of kal ##ver ##by",
    f"H-7\t-0.25\t{DRAFTS[-1]}",
    f"D-7\t-0.25\t{SUMMARY}",
    "P-7\t0.0000 -0.2500",
    "I-7\t3",
    *(f"E-7_{step}\t{draft}" for step, draft in enumerate(DRAFTS)),
    "S-2\tit &apos;s a well @-@ kept gar@@ den .",
    "H-2\t-1e-05\ta garden",
    "P-2\t0.0000",
    *(f"E-2_{step}\t{d}" for step, d in enumerate(["", "<unk> <unk> <unk>", "a gar@@ den"])),
    "Generate test with beam=1: BLEU4 = 0.00",
]
LOG = "\n".join(LINES) + "\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, name="out.txt"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_corpus(Path(name), {}).rows


def shown(trace):
    return [(s.round, s.op, " ".join(t.text or "_" for t in s.tokens)) for s in trace.steps]


def test_each_sample_is_a_row_in_the_order_of_the_ids():
    garden, mayor = read(LOG)
    assert (garden.id, garden.text, garden.summary) == (2, "it 's a well-kept garden .", None)
    assert (garden.candidate, garden.drafts[0]) == ("a garden", "")
    assert mayor.summary == "norland 's deputy mayor makes first tour of kalverby"
    assert (mayor.candidate, mayor.drafts) == (SUMMARY, tuple(DRAFTS))
    assert mayor.columns == {"iterations": 3, "score": -0.25}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log", LOG.replace("\n", "\r\n").rstrip()),
        ("log.txt", LOG.encode("utf-16")),
        ("log.tsv", "\n".join(LINES[1:]).encode("utf-8-sig")),
        ("log.json", "\n".join(sorted(line.rstrip() for line in LINES))),
        ("log.md.gz", gzip.compress(LOG.encode())),
        ("pasted", LOG.replace("\t", "    ")),
        ("coloured", LOG.replace("S-7", "\x1b[1;32mS-7\x1b[0m")),
        ("nbest", LOG.replace("S-2", "H-7\t-9.0\tno\nP-7\t0\nE-7_0\tno\nE-7_10\tno\nS-2")),
    ],
    ids=range(8),
)
def test_a_log_is_the_same_however_it_was_saved(name, content):
    assert read(content, name) == read(LOG)


@pytest.mark.parametrize(
    "text", ["S-400 missiles came.\nH-1 visas didn't.", "id\ttext\nS-1\tA ferry.\nS-2\tA tug."]
)
def test_an_article_or_a_table_is_no_log(text):
    Path("a.tsv").write_text(text)
    assert not is_log(Path("a.tsv"))


def without(*starts):
    return "\n".join(line for line in LINES if not line.startswith(starts))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (without("S-7"), "line 16: sample 7 ends without S-7"),
        (without("H-2"), "line 22: sample 2 ends without H-2"),
        (without("E-2"), "line 20: sample 2 ends without E-2_0"),
        (without("E-7_4"), "line 16: sample 7 ends without E-7_4"),
        (without("E-7_9"), "line 16: the last draft of sample 7 is not its hypothesis, at line 4"),
        (LOG + LOG, "line 26: sample 7 has this line already, at line 2. Two logs may be mixed"),
        (LOG + "E-2_1\tb", "line 25: sample 2 has this line already, at line 22"),
        (LOG.replace("-1e-05\t", ""), "line 19: this should be a score"),
        (LOG.replace("I-7\t3", "I-7\tthree"), "line 7: this should be a number"),
    ],
    ids=range(9),
)
def test_a_cut_mixed_or_wrong_log_is_refused_at_its_line(content, cause):
    with pytest.raises(InputError, match=f"^out.txt, {cause}"):
        read(content)


def test_a_log_cut_at_any_character_of_a_sample_is_refused():
    for end in range(LOG.index("S-2") + 3, LOG.index("\nGenerate")):
        with pytest.raises(InputError, match=r"line \d+"):
            read(LOG[:end])


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ("<s> ▁a ▁gar den . </s>", "a garden."),
        ("a gar@@ den gar@@", "a garden gar"),
        ("##den gar ##den up ## percent to #.# or ##.#", "den garden up ## percent to #.# or ##.#"),
    ],
)
def test_pieces_are_joined(pieces, text):
    assert join_pieces(pieces) == text


def test_an_edit_like_the_papers_case_study():
    trace = infer_trace("theirs", join_pieces(SOURCE), DRAFTS, SUMMARY)
    ops = "start delete placeholder fill placeholder fill placeholder fill".split()
    drafts = [draft.replace("[UNK]", "_") for draft in dict.fromkeys(DRAFTS)]
    assert shown(trace) == list(zip([0, 1, 1, 1, 2, 2, 3, 3], ops, drafts, strict=True))
    assert trace.edit_counts() == {"deleted": 1, "moved": 0, "inserted": 6}
    assert (trace.summary, trace.inferred, trace.rounds) == (SUMMARY, True, 3)
    told = {history.text: history.told() for history in histories(trace)}
    assert told["tour"][-1] == "round 1: deleted" and told["##ver"] == ["in the first draft"]
    spelled = [SUMMARY[start:end] for start, end in summary_spans(trace).values()]
    assert spelled == DRAFTS[-1].replace("##", "").split()
    assert "edits inferred" in export(trace, "svg")


def test_masks_stay_in_their_places_and_may_be_filled_a_few_at_a_time():
    drafts = [
        "[MASK][MASK][MASK]",
        "<mask> <mask> the",
        "the cat the",
        "<unk> <unk> the",
        "by <unk> the",
    ]
    assert shown(infer_trace("theirs", "", drafts, "by <unk> the")) == [
        (0, "start", "_ _ _"),
        (1, "fill", "_ _ the"),
        (2, "fill", "the cat the"),
        (3, "delete", "the"),
        (3, "placeholder", "_ _ the"),
        (3, "fill", "by <unk> the"),
    ]


@pytest.mark.parametrize("seed", range(50))
def test_any_drafts_give_a_true_trace_that_passes_through_each(seed):
    chance = random.Random(seed)
    pool = ["a", "b", "c", "<unk>"]
    drafts = [" ".join(chance.choices(pool, k=chance.randint(0, 5))) for _ in range(6)] + ["a b"]
    trace = infer_trace("theirs", "a b", drafts, "a b")
    check_trace(trace)
    assert all(step.changes for step in trace.steps[1:])
    steps = "|".join(draft for _, _, draft in shown(trace)).split("|")
    for draft in drafts:
        steps = steps[steps.index(draft.replace("<unk>", "_")) :]
    assert steps == ["a b"]


def test_a_drafts_column_needs_no_candidate_and_a_bad_one_costs_its_row():
    drafts = [["ferry", "old ferry sank", "the old ferry sank"], ["a " * 1001], None]
    frame = pd.DataFrame({"text": "The old ferry sank.", "drafts": drafts})
    frame.loc[3] = ["The old ferry sank.", "ferry"]
    frame.to_csv("rows.csv", index=False)
    good, long, plain, bad = load_corpus(Path("rows.csv"), {}).rows
    assert (good.candidate, plain.candidate, plain.drafts) == (drafts[0][-1], None, ())
    assert "not a list" in bad.error
    with pytest.raises(InputError, match="1,000 tokens"):
        infer_trace("theirs", long.text, long.drafts, long.candidate)
    assert load_corpus(Path("rows.csv"), {"candidate": ""}).rows[0].candidate is None
    assert shown(infer_trace("theirs", "", ["a"], "a b"))[-1] == (1, "fill", "a b")


def test_inspect_takes_a_log_in_python_on_the_command_line_and_from_a_pipe(capsys, monkeypatch):
    Path("generate-test.txt").write_text(LOG)
    run = editksum.inspect("generate-test.txt")
    mayor = run.rows[1]
    assert list(run.to_pandas()["inserted"]) == [3, 6]
    assert {word.text: word.stage for word in mayor.blame.words}["flooded"] == "wrongly_inserted"
    assert "lost_keyword" not in {flag.kind for flag in mayor.flags}
    assert mayor.step_scores[0]["rouge1"] < mayor.step_scores[3]["rouge1"]
    run.save("run.json")
    assert editksum.load_run("run.json") == run

    assert main(["inspect", "generate-test.txt"]) == 0
    assert "inferred from its drafts: 1 deleted, 0 moved, 6 inserted" in capsys.readouterr().out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOG.encode())))
    assert main(["inspect", "-", "--json", "--history", "docks"]) == 0
    *_, record = map(json.loads, capsys.readouterr().out.splitlines())
    assert record["history"][0]["decisions"][0]["round"] == 3


def test_the_benchmarks_log_is_a_true_one():
    rows = read("\n".join(log_lines([f"longer-word{n}" for n in range(60)], 5)))
    assert [(row.id, len(row.drafts)) for row in rows] == [(key, 10) for key in range(5)]


@pytest.mark.parametrize(("name", "rows"), [("old-format.log", 73), ("subwords.log", 60)])
def test_real_logs_without_drafts_open(name, rows):
    if not (path := Path(os.environ.get("EDITKSUM_DATA", ""), "fairseq", name)).exists():
        pytest.skip("the real logs are in EDITKSUM_DATA")
    found = load_corpus(path, {}).rows
    assert len(found) == rows and not any(row.drafts for row in found)
    texts = [text for row in found for text in (row.text, row.summary, row.candidate)]
    assert all(texts) and not [text for text in texts if "@" in text or "&apos;" in text]
