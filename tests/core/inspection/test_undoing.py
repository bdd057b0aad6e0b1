"""Blame by edit: the edits of a sentence, and the one that a flag names."""

import random

import pytest
from edited_trace import ALLEGED, SOURCE, edited

from core.inspection.flags.undoing import faulty_edit, sentence_edits
from core.inspection.inspection import inspect_trace
from core.inspection.runs import Run, read_run
from core.text.alignment import align


def edits_of(trace):
    return sentence_edits(trace, align(trace.text, trace.summary).summary.sentences[0])


def test_each_kind_of_edit_is_found_with_its_step_and_undone_alone():
    trace = edited(
        "Monday mayor sold town ferry rival firm critics claimed",
        "Monday mayor sold ferry rival firm critics claimed",
        "mayor sold ferry rival firm Monday critics claimed",
        "the mayor sold the ferry from a rival firm on Monday , critics claimed .",
    )
    found = {(e.kind, trace.steps[e.step].op): (e.words, e.undone) for e in edits_of(trace)}
    assert found == {
        ("move", "reposition"): (
            "on Monday",
            "On Monday the mayor sold the ferry from a rival firm, critics claimed.",
        ),
        ("deletion", "delete"): (
            "town",
            "the mayor sold the town ferry from a rival firm on Monday, critics claimed.",
        ),
        ("insertion", "fill"): (
            "from",
            "the mayor sold the ferry to a rival firm on Monday, critics claimed.",
        ),
    }


def test_a_korean_tail_is_an_edit_of_its_own():
    source = "해솔시는 낡은 도서관을 내년 봄에 철거한다."
    kept = "해솔시 도서관 내년 봄 철거"
    filled = "해솔시 -는 도서관 -이 내년 봄 -에 철거 -한다 ."
    trace = edited("해솔시 낡은 도서관 내년 봄 철거", kept, kept, filled, source)
    assert [(edit.kind, edit.words, edit.undone) for edit in edits_of(trace)] == [
        ("deletion", "낡은", "해솔시는 낡은 도서관이 내년 봄에 철거한다."),
        ("insertion", "이", "해솔시는 도서관을 내년 봄에 철거한다."),
    ]
    named = faulty_edit(trace, range(5), lambda said: {"ok": "도서관을" in said}, 0.5)
    assert (named.words, trace.steps[named.step].op, named.mends) == ("이", "fill", True)


def test_undoing_the_only_edit_gives_the_source_back():
    rng, words = random.Random(0), SOURCE.replace(",", " ,").replace(".", " .").split()
    for _ in range(30):
        start = rng.randrange(len(words) - 3)
        cut = " ".join(words[:start] + words[start + rng.randint(1, 3) :])
        assert [edit.undone for edit in edits_of(edited(" ".join(words), cut, cut, cut))] == [
            SOURCE
        ]


@pytest.mark.parametrize(
    ("drafts", "flag", "edit", "words"),
    [
        (ALLEGED, "changed_meaning", "deletion", "allegedly"),
        (
            ["mayor sold ferry critics claimed"] * 3
            + ["the mayor sold the the of ferry , critics claimed ."],
            "ungrammatical",
            "insertion",
            "the of",
        ),
    ],
)
def test_a_flag_names_the_edit_whose_undoing_mends_it(drafts, flag, edit, words, tmp_path):
    row = inspect_trace(1, edited(*drafts), None, full=False)
    [found] = (each for each in row.flags if each.edit)
    assert (found.kind, found.edit.kind, found.edit.words) == (flag, edit, words)
    assert found.edit.mends and f"“{words}”: undoing that mends it." in found.message
    Run(rows=[row]).save(tmp_path / "run.json")
    run = read_run(tmp_path / "run.json")
    counts = run.to_pandas().filter(like="faulty_").iloc[0]
    assert (run.rows[0].flags, counts[counts > 0].to_dict()) == (row.flags, {f"faulty_{edit}": 1})


def test_a_saved_run_keeps_and_counts_a_kind_that_is_no_longer_raised(tmp_path):
    rows = [inspect_trace(n, edited(*ALLEGED), None, full=False) for n in (1, 2)]
    rows[1].flags[0] = rows[1].flags[0].model_copy(update={"kind": "splice"})
    Run(rows=rows).save(tmp_path / "run.json")
    assert read_run(tmp_path / "run.json").to_pandas()["splice"].tolist() == [0, 1]
    assert "splice" not in Run(rows=rows[:1]).to_pandas()
