"""What is set aside before a model reads an article, and what never is."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.article import read_article
from core.text.body import read_body
from core.text.boilerplate import find_boilerplate
from core.text.detokenize import detokenize
from core.text.genre import detect_genre
from core.text.hyphens import join_korean_words
from core.text.markup import plain_text

PROSE = [
    "The harbour board will dredge the north channel in May, its chairman said on Friday.",
    "Silt has kept the larger ferries out at low tide for the past two winters.",
    "The work should take nine weeks and cost about $2 million.",
]
KOREAN = [
    "가람시는 북쪽 항로에 쌓인 모래를 오는 5월부터 걷어 내기로 했다고 밝혔다.",
    "지난 두 해 겨울 동안 큰 여객선은 썰물 때마다 항구에 들어오지 못했다.",
    "공사는 아홉 주 동안 이어지며 비용은 모두 국비로 충당한다.",
]


def sentences(pasted):
    text = plain_text(pasted)
    return read_body(text, find_boilerplate(text)).sentence_texts()


@pytest.mark.parametrize(
    "line",
    [
        "Home News Sport Weather",
        "By Ana Ide and Ben Oke",
        "Updated 4:05 p.m.",
        "A dredger at the north quay. (Photo: Ben Oke/Elm Courier)",
        "A dredger works at the north quay in March.\nPhotograph: Ben Oke",
        "Sponsored",
        "Like our work? Subscribe for $2 a month.",
        "Related: Why ports silt up.",
        "We use a few cookies to count visits.",
        "© 2031 Elm Courier.",
        "Cara Pim contributed to this report.",
        "Year\tDepth\n2029\t4.1 m",
        "[dredge --depth 6]",
    ],
)
def test_a_line_of_boilerplate_is_set_aside_wherever_it_stands(line):
    for at in range(len(PROSE)):
        assert sentences("\n".join([*PROSE[:at], line, *PROSE[at:]])) == PROSE


@pytest.mark.parametrize(
    "line",
    [
        "입력 2031.03.02. 오전 9:10",
        "▲ 준설선이 북항에서 작업하고 있다.",
        "북항 전경. 사진=가람시 제공",
        "오누리 기자 nuri@example.com",
        "ⓒ 가람일보, 무단 전재 및 재배포 금지.",
        "북항 뱃길, 두 해 만에 다시 깊어진다",
    ],
)
def test_korean_boilerplate(line):
    assert sentences("\n".join([line, *KOREAN, line])) == KOREAN


@pytest.mark.parametrize(
    ("label", "prose"),
    [
        ("PORT ELM, March 2 (Wire) - ", PROSE),
        ("PORT ELM, Maine, March 2, 2031 /Wire Direct/ -- ", PROSE),
        ("Port Elm (ENN) — ", PROSE),
        ("Background: ", PROSE),
        ("(가람=누리통신) 오누리 기자 = ", KOREAN),
        ("[가람일보 오누리 기자] ", KOREAN),
    ],
)
def test_a_dateline_goes_and_its_sentence_stays(label, prose):
    assert sentences(label + " ".join(prose)) == prose


@pytest.mark.parametrize(
    "mark", ["[7]", "[2][13]", " [4, 5]", "[citation needed]", "7", "3–5", "¹²"]
)
def test_citation_marks(mark):
    assert sentences(f"{mark} ".join(PROSE)) == PROSE


@pytest.mark.parametrize(
    "sentence",
    [
        "Subscribers fell by a tenth after the paper raised its price.",
        "The court found that the song breached the copyright of a 1962 tune.",
        '"Sign up before it is too late," the minister told young voters.',
        "By Friday, the water had reached the second floor of the school.",
        "The depth fell from 6.5 to 4.1 m, or by 2.4 m, in an area of 40 km².",
        "The tag <div> opens a block, and 2 * 3 * 4 is 24.",
    ],
)
def test_prose_that_looks_like_boilerplate_stays(sentence):
    lines = [PROSE[0], sentence, *PROSE[1:], "© 2031 Elm Courier"]
    assert sentences("\n".join(lines)) == lines[:-1]


@pytest.mark.parametrize(
    "page",
    [
        "<html><head><title>Port</title><style>p {{ margin: 0 }}</style></head><body>"
        "<nav>Read all our news here.</nav><h1>Channel to be dredged</h1><p>{0}</p>"
        "<figure><figcaption>A dredger lies at the quay.</figcaption></figure>"
        '<div class="story-promo">Our app is free this week.</div>'
        "<p>{1}<sup>2</sup>\n  {2}</p><script>count()</script></body></html>",
        "# Channel to be dredged\n\n{0}\n\n```sh\n# Run this twice.\ndredge\n```\n\n"
        "| year | depth |\n| --- | --- |\n| 2029 | 4.1 |\n\n{1}\n{2}",
        "\x1b[1m{0}\x1b[0m {1} {2}",
    ],
    ids=["html", "markdown", "terminal"],
)
def test_markup(page):
    assert sentences(page.format(*PROSE)) == PROSE
    once = plain_text(page.format(*PROSE))
    assert plain_text(once) == once


@pytest.mark.parametrize("marked", ["<b>{}</b>", "**{}**", "[{}](https://example.org/a)"])
def test_inline_markup_leaves_no_gap(marked):
    text = " ".join(PROSE).replace("May", marked.format("May"))
    assert sentences(text) == PROSE


def test_a_citation_mark_leaves_no_gap():
    article, _ = read_article(PROSE[0].replace("May", "May[3]"), "en")
    assert detokenize(article, article.copies(range(len(article)))) == PROSE[0]


def test_the_headline_is_known_by_its_words():
    article, grams = read_article("\n".join(["Menu", "Silt keeps ferries out", *PROSE]), "en")
    assert {grams[i] for i in article.in_headline.nonzero()[0]} == {("silt",), ("ferri",)}


def test_lines_without_stops_are_kept_where_there_is_nothing_else():
    lines = [sentence.rstrip(".") for sentence in PROSE]
    assert sentences("\n\n".join(lines)) == lines


def test_korean_wrapped_inside_words():
    text = " ".join(KOREAN)
    wrapped = "\n".join(text[at : at + 22].strip() for at in range(0, len(text), 22))
    assert sentences(join_korean_words(wrapped)) == KOREAN
    assert sentences(join_korean_words(textwrap.fill(text, 24))) == KOREAN


PIECES = [*PROSE, *KOREAN, "\n", "\n\n", " ", "[1]", "(CNN)", "Sign up.", "By Ana", "©", "\t", "["]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join))
def test_every_letter_is_either_in_a_word_or_set_aside(text):
    boilerplate = find_boilerplate(text)
    body = read_body(text, boilerplate)
    assert [text[start:end] for start, end in body.spans] == [word.text for word in body.words]
    covered = sorted(i for start, end, *_ in [*boilerplate, *body.spans] for i in range(start, end))
    assert len(covered) == len(set(covered))
    assert {i for i, letter in enumerate(text) if letter.isalnum()} <= set(covered)


@pytest.mark.parametrize(
    ("text", "genre"),
    [
        ("Ana: lunch?\nBen: at one\nAna: where\nBen: the quay", "chat"),
        ("[누리] [오후 1:02] 밥 먹자\n[가람] [오후 1:03] 좋아\n" * 2, "chat"),
        ("Packing\n- two ropes\n- a spare anchor\n- charts of the bay\n- tea", "list"),
        ("I bought this kettle in May. My tea is no better, and I want my money back.", "opinion"),
        ("[사설] 뱃길부터 열어라\n" + " ".join(KOREAN), "opinion"),
        ("본 연구는 항로의 퇴적 속도를 분석하였다.", "abstract"),
        ("이 사건 심판청구를 기각한다. 청구인은 이 사건 처분을 다툰다.", "decision"),
        (" ".join(PROSE) + ' "I think my boat and I can wait," a skipper said.', None),
        (" ".join(KOREAN), None),
        (" ".join(PROSE * 12) + "\nI said my boat and I could wait. (Skipper 4)" * 9, None),
        ("Opinion\n\nDredge it now\n\n" + " ".join(PROSE), "opinion"),
        ("Home\nNews\nSport\nOpinion\nWeather\n" + " ".join(PROSE), None),
        ("[Opinion]\n[I say my boat and I can wait.]\n" + " ".join(PROSE), None),
        ("Minister orders harbour review\n" + " ".join(PROSE), None),
    ],
)
def test_genre(text, genre):
    assert detect_genre(text) == genre
