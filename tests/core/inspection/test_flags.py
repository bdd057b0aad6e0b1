"""The flags that need no model, on sentences of the example articles."""

import random
import re
import unicodedata
from operator import itemgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.inspection.flags import find_flags
from core.paths import ASSETS
from core.text.sentences import sentence_texts

ARTICLES = {p.stem: p.read_text(encoding="utf-8") for p in (ASSETS / "summarize").glob("*.txt")}
KOREAN = ARTICLES["library"] + "\n휴관일에는 대출기를 운영하지 않는다."
TEXT = """Dr. Helen Varga, 52, opened a clinic in Bogotá on Tuesday for 1,200 patients.
The clinic cost $2.5 million and employs twenty-five nurses from the U.S. and Syria.
Mayor Duncan Reay did not attend the opening, but he sent a letter to the World Health Fund.
Varga said she had had no help from the council.
The old hospital will shut down in March after ninety years."""


def flagged(summary, text=TEXT):
    """But for missing introductions, as these summaries are single sentences out of context."""
    flags = [flag for flag in find_flags(text, summary)[0] if flag.kind != "missing_introduction"]
    return [(flag.kind, summary[flag.start : flag.end]) for flag in flags]


@pytest.mark.parametrize(
    ("summary", "kind", "span"),
    [
        ("Helen Varga opened a a clinic.", "repetition", "a"),
        ("Varga opened a clinic in Bogotá in Bogotá on Tuesday.", "repetition", "in Bogotá"),
        (
            "The clinic employs nurses. The clinic employs nurses.",
            "repetition",
            "The clinic employs nurses",
        ),
        ("Varga opened a clinic for 1,300 patients.", "unsupported_number", "1,300"),
        ("Varga opened a clinic for 200 patients.", "unsupported_number", "200"),
        ("Varga opened a clinic in Bogotá on Tuesday for 52 patients.", "unsupported_number", "52"),
        ("The clinic cost $2.5 billion.", "unsupported_number", "2.5 billion"),
        ("The clinic employs forty nurses.", "unsupported_number", "forty"),
        ("🎉 Varga opened a clinic in Lima on Tuesday.", "unsupported_name", "Lima"),
        ("Okafor said she had had no help from the council.", "unsupported_name", "Okafor"),
        (
            "Varga opened a clinic in Syria on Tuesday for 1,200 patients.",
            "unsupported_name",
            "Syria",
        ),
        ("The old hospital will not shut down in March.", "negation", "not"),
        ("The old hospital won't shut down in March.", "negation", "won't"),
        ("Mayor Duncan Reay attended the opening.", "negation", "attended"),
        ("Varga said she had had some help from the council.", "negation", "help"),
        ("Varga opened a clinic in", "ungrammatical", "Varga opened a clinic in"),
        ("Varga opened a clinic. The old hospital", "ungrammatical", "The old hospital"),
    ],
)
def test_an_error_gets_its_one_flag_on_its_span(summary, kind, span):
    assert flagged(summary) == [(kind, span)]


@pytest.mark.parametrize("summary", ["", "?!"])
def test_a_summary_without_words_is_flagged_as_empty(summary):
    assert flagged(summary) == [("empty", summary)]


@pytest.mark.parametrize(
    "summary",
    [
        TEXT,
        TEXT.lower(),
        "Varga opened a clinic in Bogota for 1200 patients.",
        "The clinic cost $2,500,000 and employs 25 nurses from the US.",
        "The clinic employs Syrian nurses.",
        "Mayor Reay didn't attend the opening.",
        "Mayor Reay failed to attend the opening.",
        "Mayor Duncan Reay sent a letter to the WHF.",
        "Varga said she had had no help.",
        "The old hospital will shut down.",
        "Helen Varga Opens A Clinic For Poor Patients",
        "Doctors welcomed the clinic.",
        "1. Helen Varga opened a clinic\n2. Closure of the old hospital comes in March",
        "1) Helen Varga opened a clinic in Bogotá 2) The old hospital will shut down in March",
        "- helen varga opened a clinic in bogotá\n- the old hospital will shut down in march",
        "helen varga opened a clinic in bogotá<n>the old hospital will shut down in march",
        "The clinic cost $2.5 million and\nemploys twenty-five\nnurses from the U.S. and Syria.",
    ],
)
def test_a_faithful_summary_gets_none(summary):
    assert flagged(summary) == []


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("시는 야간 전담 사서 46명을 새로 채용한다.", []),
        ("해솔시, 공공도서관 12곳 밤 11시까지 연장 운영", []),
        ("시는 야간 전담 사서를 사서를 새로 채용한다.", [("repetition", "사서를")]),
        ("시는 총 38만 원의 예산을 투입한다.", [("unsupported_number", "38만")]),
        ("부산시는 공공도서관의 운영 시간을 연장한다.", [("unsupported_name", "부산시는")]),
        ("시는 야간 전담 사서 46명을 새로 채용하지 않는다.", [("negation", "않는다")]),
        ("휴관일에는 대출기를 운영한다.", [("negation", "운영한다")]),
    ],
)
def test_korean(summary, expected):
    assert flagged(summary, KOREAN) == expected
    decomposed, _ = find_flags(KOREAN, unicodedata.normalize("NFD", summary))
    assert [flag.kind for flag in decomposed] == [kind for kind, _ in expected]


def test_a_korean_date_backs_its_year_month_and_day():
    text = "해솔시는 2020.4.1. 조례를 고쳤다. 도서관은 ’21년 문을 열었다."
    assert (
        flagged("해솔시는 2020년 4월 1일 조례를 고쳤다. 도서관은 2021년 문을 열었다.", text) == []
    )
    assert flagged("해솔시는 2019년 조례를 고쳤다.", text) == [("unsupported_number", "2019년")]


NUMBER, NAME = r"(?<![\w.,])\d+(?:[.,]\d+)*", r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*"
PLANTED = [
    ("repetition", r"(?<!\S)\w+(?= )", r"\g<0> \g<0>"),
    ("repetition", r"(?<!\S)\w+(?: \w+){1,3}(?= )", r"\g<0> \g<0>"),
    ("unsupported_number", NUMBER, "7319"),
    ("unsupported_name", NAME, "Maria Okafor"),
    ("negation", r"\b(?:is|are|was|were|has|have|had|will)(?= (?!not|never|no)\w)", r"\g<0> not"),
    ("negation", r" not\b(?! only| just)| never\b", ""),
    ("negation", "(?:했|한)다", "하지 않았다"),
]


@pytest.mark.parametrize(("kind", "pattern", "error"), PLANTED)
def test_a_planted_error_is_found_and_the_true_sentence_left_alone(kind, pattern, error):
    places = [
        (text, match)
        for _, text in sorted(ARTICLES.items())
        for sentence in sentence_texts(text)
        if len(sentence.split()) >= 8 and sentence.endswith(".")
        for match in re.finditer(pattern, sentence)
    ]
    hits = []
    for text, match in sorted(
        random.Random(0).sample(places, min(30, len(places))), key=itemgetter(0)
    ):
        true = match.string
        assert not flagged(true, text)
        spoilt = true[: match.start()] + match.expand(error) + true[match.end() :]
        hits.append(kind in dict(flagged(spoilt, text)))
    assert sum(hits) >= 0.85 * len(hits) > 2


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*TEXT.split(), *"“ ” ( \n 😀 ＃ 9e99 ²  ́ 않다 . 's n't".split(" ")]),
        max_size=25,
    )
)
def test_any_jumble_gives_flags_in_order_inside_the_summary(words):
    summary = " ".join(words)
    spans = [(flag.start, flag.end) for flag in find_flags(TEXT, summary)[0]]
    assert spans == sorted(spans)
    if summary:
        assert all(0 <= start < end <= len(summary) for start, end in spans)
    else:
        assert spans == [(0, 0)]
