"""Text as people paste it gives the clean text's summary, or a note that names the cause."""

import json
import re
import textwrap
import unicodedata

import pytest
from test_model import ARTICLE, KOREAN, SENTENCES
from trace_checks import assert_true_trace

import editksum
from core.paths import ROOT
from core.text.hyphens import join_broken_words
from core.text.words import fold

SPANISH = (
    "Una tormenta arrancó el martes el tejado de la estación de salvamento, y el pueblo se quedó"
    " sin barco de rescate. Las obras durarán tres meses, según dijo a la prensa la patrona."
    " Nadie resultó herido cuando el tejado cayó poco antes de la medianoche."
)


def summary(text):
    trace = editksum.summarize(text)
    assert_true_trace(trace)
    return fold(trace.summary), trace.notes


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(ARTICLE, 60),
        textwrap.fill(ARTICLE, 72).replace("\n", "\r\n"),
        textwrap.fill(ARTICLE, 60)
        .replace("station", "sta-\ntion")
        .replace("months", "mon\xad\nths"),
        ARTICLE.replace(" ", "\u00a0"),
        ARTICLE.replace("'", "’"),
        ARTICLE.upper(),
        "\ufeff" + ARTICLE.replace("storm", "st\u00adorm"),
    ],
    ids=["wraps", "crlf", "hyphens", "no-break", "smart quotes", "capitals", "invisible"],
)
def test_the_same_summary_as_from_clean_text(text):
    assert summary(text) == summary(ARTICLE)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(f"• {sentence}" for sentence in SENTENCES),
        "\n".join(f"- {sentence}" for sentence in SENTENCES),
        "🌊🌊 " + ARTICLE.replace("months", "months 😟"),
        f"https://example.org/news/roof?id=1\n\n{ARTICLE}\n\nwww.example.org/more",
    ],
    ids=["bullets", "dashes", "emoji", "addresses"],
)
def test_decoration_stays_out_of_the_summary(text):
    found, notes = summary(text)
    assert found.startswith("a storm tore the roof") and not notes
    assert not re.search("[•🌊😟]|- |example", found)


def test_korean_decomposed_or_mixed_with_english():
    assert summary(unicodedata.normalize("NFD", KOREAN)) == summary(KOREAN)
    mixed = editksum.summarize(KOREAN.replace("보행 다리", "Smart Walk 다리"))
    assert mixed.model == "ko-base" and "다리" in mixed.summary and not mixed.notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (re.sub("[.,]", "", ARTICLE), "full stops"),
        (SPANISH, "another language"),
        ("Мост через реку закрыт до понедельника. " * 6, "another language"),
    ],
    ids=["no punctuation", "spanish", "russian"],
)
def test_a_note_names_what_the_model_can_t_read_well(text, cause):
    assert cause in " ".join(summary(text)[1])


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("the govern-\nment fell", "the government fell"),
        ("a well-\r\n known 20-\nyear-\nold", "a well-known 20-year-old"),
        ("half-\ntime at half-time", "half-time at half-time"),
        ("Ish-\nkara, anti-\nRoman", "Ishkara, anti-Roman"),
        ("a list -\nof things", "a list -\nof things"),
    ],
)
def test_a_hyphen_at_a_line_s_end_goes_unless_it_belongs(broken, whole):
    words = {"govern", "government", "well", "known", "year", "old", "half", "time", "halftime"}
    assert join_broken_words(broken, words.__contains__) == whole


def test_boilerplate_changes_nothing_and_is_in_the_trace():
    page = f"Menu Search\nBy Ana Ide\nPORT ELM (Wire) - {ARTICLE}\n© 2031 Elm Courier"
    trace = editksum.summarize(page)
    assert_true_trace(trace)
    assert trace.text == page and trace.summary == editksum.summarize(ARTICLE).summary
    aside = [page[piece.start : piece.end].strip() for piece in trace.set_aside]
    assert aside == ["Menu Search", "By Ana Ide", "PORT ELM (Wire) -", "© 2031 Elm Courier"]
    assert editksum.summarize(page, "lead").summary == " ".join(SENTENCES[:3])


def test_a_script_without_spaces_is_not_called_too_short():
    with pytest.raises(editksum.InputError, match="another language"):
        editksum.summarize("港の橋は月曜日まで通れません。" * 12)


def test_an_abstract_is_told_its_model():
    text = f"본 연구는 교량의 안전을 분석하였다. {KOREAN.replace('밝혔다', '한다')}"
    assert "ko-paper" in editksum.summarize(text).notes[0]
    assert not editksum.summarize(text, "ko-paper").notes


def shared_cases():
    path = ROOT.parent / "shared" / "cases" / "pasted.jsonl"
    if not path.exists():
        return [pytest.param({}, marks=pytest.mark.skip(reason=f"{path} is not there"))]
    cases = map(json.loads, path.read_text("utf-8").splitlines())
    return [pytest.param(case, id=case["id"]) for case in cases]


@pytest.mark.parametrize("case", shared_cases())
def test_the_shared_cases(case):
    trace = editksum.summarize(case["text"], words=case.get("words"))
    assert_true_trace(trace)
    assert trace.summary and bool(trace.notes) == case.get("note", False)
    assert re.search(case.get("must", ""), trace.summary)
    assert not re.search(case.get("never", "$^"), trace.summary)
