"""Faithfulness and its flags, on the real entailment models; and scores beside their libraries."""

import os
import re
from pathlib import Path

import pytest
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import sentence_bleu

import editksum
from core.errors import ModelUnavailable
from core.evaluation.agreement import partial_agreement
from core.hub import locate
from core.inspection.inspection import inspect_row
from core.io.rows import Row
from core.metrics import faithfulness
from core.metrics.settings import ENTAILMENT
from core.paths import ROOT
from core.summarizers.base import Settings

OPENED = "Doctor Helen Varga opened a clinic in Skerrow on Tuesday."
STAFF = "The clinic employs twenty nurses."
TEXT = f"""{OPENED} Rain fell all day, and few people came to the ceremony.
The old hospital will shut down in March after ninety years. Its roof has leaked for a decade.
{STAFF}"""
SHARED = Path(os.environ.get("EDITKSUM_DATA", ROOT.parent / "shared" / "data")).parent


def inspected(summary, text=TEXT):
    return inspect_row(Row(1, text, candidate=summary), None, Settings(), full=False)


def kinds(row):
    return {flag.kind for flag in row.flags}


def test_a_copy_scores_100_and_needs_no_model(monkeypatch):
    monkeypatch.delattr(faithfulness, "load_entailment")
    scored = editksum.score(TEXT, f"{OPENED}\n{STAFF}", metrics="faithfulness")
    assert scored.scores == {"faithfulness": 100}
    assert [[TEXT[a:b] for a, b in c.passages] for c in scored.claims] == [[OPENED], [STAFF]]


@pytest.mark.parametrize(
    "summary",
    [
        "The old hospital is going to close in March.",
        "Twenty nurses work at the clinic.",
        "Doctor Helen Varga opened a clinic in Skerrow that employs twenty nurses.",
    ],
)
def test_a_true_paraphrase_or_join_passes(summary):
    row = inspected(summary)
    assert row.scores["faithfulness"] > 80 and not row.flags


@pytest.mark.parametrize(
    ("false", "expected"),
    [
        ("The old hospital will stay open for many years.", {"unsupported_claim"}),
        ("Tourists love the beaches.", {"unsupported_claim"}),
        (
            "Doctor Helen Varga opened a clinic that will shut down in March.",
            {"unsupported_claim", "changed_meaning"},
        ),
    ],
)
def test_a_false_sentence_is_flagged_and_costs_its_share(false, expected):
    row = inspected(f"{OPENED} {false}")
    assert expected <= kinds(row) and row.scores["faithfulness"] < 80
    [flag] = (flag for flag in row.flags if flag.kind == "unsupported_claim")
    assert row.summary[flag.start : flag.end] == false.removesuffix(".")
    assert [claim.supported for claim in row.claims] == [True, False]


def test_korean_is_judged_by_the_multilingual_model():
    text = "해솔시는 공공도서관의 운영 시간을 밤 11시까지 연장한다. 사서 46명을 새로 채용한다."
    true = inspected("해솔시 공공도서관이 더 늦게까지 문을 연다.", text)
    assert "unsupported_claim" not in kinds(true)
    assert "unsupported_claim" in kinds(
        inspected("해솔시는 공공도서관의 운영 시간을 줄인다.", text)
    )


def test_without_the_model_the_other_flags_work_and_a_note_says_so(monkeypatch):
    def missing(name):
        raise ModelUnavailable(f"{name} could not be loaded.")

    monkeypatch.setattr(faithfulness, "load_entailment", missing)
    row = inspected("The clinic employs ninety-nine nurses.")
    assert (row.scores["faithfulness"], kinds(row)) == (None, {"unsupported_number"})
    assert "entailment model" in row.notes[0]


def test_without_the_critic_a_shortening_is_scored_and_a_note_says_what_is_missing(monkeypatch):
    def missing(name):
        raise ModelUnavailable(f"{name} could not be loaded.")

    monkeypatch.setattr("core.model.critic.load_critic", missing)
    row = inspected("Doctor Helen Varga opened a clinic in Skerrow on.")
    assert (row.scores["faithfulness"], row.flags) == (100, [])
    assert row.notes == ["Grammar and meaning were not checked. en-critic could not be loaded."]


def test_the_entailment_model_is_that_of_transformers():
    from transformers import pipeline

    pair = {"text": OPENED, "text_pair": "Varga didn’t open a café."}
    theirs = pipeline("text-classification", locate(ENTAILMENT["en"]))(pair, top_k=None)
    ours = faithfulness.load_entailment(ENTAILMENT["en"]).probabilities(*pair.values())
    assert ours == pytest.approx({each["label"]: each["score"] for each in theirs}, abs=1e-4)


def test_several_references_score_as_in_the_libraries():
    summary = "the clinic opened on tuesday and employs nurses"
    references = ["a clinic opened on tuesday", "nurses and the clinic tuesday employs on opened"]
    ours = editksum.score(TEXT, summary, references, metrics="rouge,bleu").scores
    theirs = RougeScorer(["rouge1", "rouge2"], use_stemmer=True).score_multi(references, summary)
    for name, score in theirs.items():
        assert ours[name] == pytest.approx(100 * score.fmeasure, abs=0.01)
    assert ours["bleu"] == pytest.approx(sentence_bleu(summary, references).score, abs=0.01)


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "<n>", " <n> "])
def test_a_line_break_ends_a_sentence_in_rouge_l(line_break):
    lines = ["the clinic opened", "rain fell all day", "an old hospital will shut"]
    scored = editksum.score(TEXT, line_break.join(lines), "\n".join(lines[::-1]), metrics="rougeL")
    assert scored.scores == {"rougeL": 100}


def test_length_alone_has_no_agreement_once_it_is_held_fixed():
    lengths, judged = [1, 2, 3, 4, 5], [2, 1, 3, 5, 4]
    assert partial_agreement(lengths, judged, lengths) == 0
    assert partial_agreement(judged, judged, lengths) == pytest.approx(1)


def test_the_papers_own_case_end_to_end():
    if not (paper := SHARED / "papers" / "keybertscore.txt").is_file():
        pytest.skip("the KeyBERTScore paper's text is not beside the corpora")
    table = re.search(r"(?s)TABLE IV\.(.*?)Fig\. 7", paper.read_text(encoding="utf-8"))[1]
    parts = re.split(r"(?m)^(?:원본 텍스트|\w+ model 추론 요약문|Reference)$", table)
    _, text, *summaries = (" ".join(re.sub("</?p>", "", part).split()) for part in parts)
    scored = (editksum.score(text, each, metrics="keybertscore_mmr") for each in summaries)
    found = [each.scores["keybertscore_mmr"] for each in scored]
    assert found == pytest.approx([21.7, 21.7, 31.1, 46.5], abs=0.1)  # base, paper, law, reference
