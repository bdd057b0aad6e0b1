import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.model.selection.planning import Gains, best_plans, variants
from core.text.article import read_article
from core.text.clauses import Flaw
from core.text.detokenize import detokenize
from core.text.language import detect_language, language_warning
from core.text.sentences import MAX_SENTENCE, split_sentences
from core.text.words import count_words, split_words

seeded = settings(derandomize=True, deadline=None, max_examples=200)
PIECES = (
    "The mayor said was has opened , , , . ! ? \" ' ( ) -- : and but after who which 32 On Monday"
    " bridge Dr. U.S. “ ” \n 😀 é 시장은 다리를 열고 밝혔다 8월 4일"
).split(" ")
prose = st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map(" ".join)


def sentences(text):
    words = split_words(text)
    return [text[words[s[0]].start : words[s[-1]].end] for s in split_sentences(text, words)]


def ways(text, language="en"):
    article, _ = read_article(text, language)
    return [detokenize(article, article.copies(v)) for v in variants(article, 0)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dr. Núñez didn’t pay $3,500.25.", "Dr.|Núñez|didn’t|pay|$|3,500.25|."),
        ("a well-known U.S. firm -- at 5:30 p.m.", "a|well-known|U.S.|firm|--|at|5:30|p.m."),
        ("a U.S.-led rise of .5 in 22–28 days", "a|U.S.-led|rise|of|.5|in|22–28|days"),
        ("see https://example.org/a?b=1.", "see|https://example.org/a?b=1|."),
        ("👩‍👩‍👧 no\u00a0break\u200b", "👩‍👩‍👧|no|break"),
        ("‘지원사업’의 3.5%를", "‘|지원사업|’|의|3.5%를"),
    ],
)
def test_words(text, words):
    assert "|".join(word.text for word in split_words(text)) == words


@seeded
@given(st.text(max_size=60))
def test_words_lose_no_letter_and_sentences_no_word(text):
    words = split_words(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    letters = [c for c in text if c.isalnum()]
    assert [c for word in words for c in word.text if c.isalnum()] == letters
    assert [i for s in split_sentences(text, words) for i in s] == list(range(len(words)))


@pytest.mark.parametrize(
    "expected",
    [
        ["Gov. Ide met Lt. Col. Oke at 5 p.m. Monday.", '"Why?" he asked.', "She left the U.S."],
        ["It failed at 9 p.m.", "Winds rose at 10 p.m. Oslo time, or 4 p.m. Eastern on Monday."],
        ['he said " no more . "', '" why ? "', "it rained ."],
        ["그 판결(대법원 1995. 1. 2. 선고. 참조)은 옳다.", "He left (it was late.)", "We stayed."],
        ["Fares rose by .5 percent to Rs. 40 on Sep. 2.", "Asst. Prof. Ide objected."],
        ["Shares of Ferry! fell.", "The file is setup.toml.", "1. It waits for me.", "I left."],
        ["the ferry is late.", "dr. ide is on it."],
        ['시장은 "더 못 기다린다. 곧 짓겠다"고 말했다.', "‘새 다리’는 내년에 열린다."],
        ["시는 다리를 닫는다고 밝혔다", "공사는 내년에 끝난다"],
        ["그는 1987.10.26. 경에 알았다.", "같은 달 21. 까지 냈다."],
        ["1988. 3. 9. 처분이 있었다.", "그는 “하겠다.”라고 밝혔다."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_wrapped_lines_are_not_sentences_but_a_title_is():
    body = (
        "The ferry to Little Harrow will run again from Monday, Captain Ide of Harrow Lines said."
    )
    text = "Ferry returns\n" + textwrap.fill(f"{body} {body}", 44)
    assert [" ".join(s.split()) for s in sentences(text)] == ["Ferry returns", body, body]


def test_text_without_punctuation_is_cut_into_stretches():
    assert max(len(s.split()) for s in sentences("word " * 1000)) <= MAX_SENTENCE


@pytest.mark.parametrize(
    ("sentence", "shortest"),
    [
        ("Ana Ide, 41, was named harbour master.", "Ana Ide was named harbour master."),
        (
            "PORT ELM (AP) -- On Monday, the council closed the old stone bridge, which sagged.",
            "The council closed the old stone bridge.",
        ),
        (
            "However, the school has hired two new teachers after its roll doubled.",
            "The school has hired two new teachers.",
        ),
    ],
)
def test_clauses_that_can_go(sentence, shortest):
    assert min(ways(sentence), key=len) == shortest


@pytest.mark.parametrize(
    "sentence",
    [
        "The council did not close the old bridge because it was cracked.",
        "Because the river was not falling, the council closed the old stone bridge.",
        "With no ferry in service, the council has kept the old stone bridge open.",
        "If the river rises again tonight, the council will close the old stone bridge.",
        "A tall man from the village arrested after the raid has been freed.",
        "The old stone bridge was closed two days after the flood.",
        "The council has marked the day of an April 4, 1996, meeting in the town.",
        'The band has played its song "Old Bridge," before leaving the stage.',
        "The old stone bridge will be opened in mid- to late April.",
        "The council had closed the old stone bridge before, in the spring.",
        "The council closed the old bridge at 5 p.m., the mayor said.",
        'The owner called the plan "a good start" on Friday, her lawyer said.',
        "The clerk took the money over seven long years, the county court heard.",
        "According to a report that the mayor denies, the council has sold the old bridge.",
        "The council has sold the old stone bridge, which the mayor denies.",
        "The council has sold the old stone bridge, but it has not been paid.",
        "For decades, engineers have told the council that the old bridge was safe.",
        "In narrow streets, the new trams were slower than the old buses.",
        "After the ferry wasn't repaired, the council kept the old stone bridge open.",
        "The viaduct was the longest brick bridge in the land when it opened.",
        "The new cell kept most of its charge after 2,500 cycles in the cold.",
        "Ten people remain missing, the minister told reporters at the scene.",
        "The rowers of Port Elm beat their old rivals from Skerrow 2 - 0 in the final.",
        "Port Elm won the first race 2 - 0 and the second 3 - 1 in the final.",
        "Adult frogs measure 22–28 mm from snout to vent.",
        '"We will close the old stone bridge when the river rises," she said.',
    ],
)
def test_no_cut_where_it_would_cost_truth_or_grammar(sentence):
    assert ways(sentence) == [sentence]


def test_korean_loses_asides_and_leading_clauses_and_keeps_its_particles():
    text = (
        "한편, 가람시(시장 김누리)는 노후 교량을 점검하고 새 보행 다리를 연말까지 짓는다고 밝혔다."
    )
    found = ways(text, "ko")
    assert found[0] == "가람시는 노후 교량을 점검하고 새 보행 다리를 연말까지 짓는다고 밝혔다."
    assert "가람시는 새 보행 다리를 연말까지 짓는다고 밝혔다." in found
    decomposed = ways(unicodedata.normalize("NFD", text), "ko")
    assert [unicodedata.normalize("NFC", way) for way in decomposed] == found


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("가람시(시장 김한결)은", "가람시(시장 김한결)은"),
        ("가람군(군수 김누리)는", "가람군(군수 김누리)는"),
        ("가람군(군수 김누리)은", "가람군은"),
        ("'가람 재단(가칭)'이", "'가람 재단'이"),
    ],
)
def test_a_korean_bracket_goes_only_if_the_particle_after_it_still_agrees(subject, expected):
    rest = " 새 다리를 연말까지 짓는다."
    assert ways(subject + rest, "ko")[0] == expected + rest


def test_flaws():
    text = 'The bridge is shut today. He wants it open soon. "We can wait a while. Photo: Ana Ide'
    assert read_article(text, "en")[0].flaws == [
        Flaw.NONE,
        Flaw.ANAPHORIC,
        Flaw.BROKEN,
        Flaw.BROKEN,
    ]


@pytest.mark.parametrize(
    ("sentence", "flaw"),
    [
        ("Who will pay for the bridge?", Flaw.BROKEN),
        ("Didn't answer the mayor's letter.", Flaw.BROKEN),
        ("With a photo of the bridge.", Flaw.BROKEN),
        ("In 2005, she built the bridge.", Flaw.ANAPHORIC),
        ("One of them fell into the river.", Flaw.ANAPHORIC),
        ("In 2005, Ana Ide built the bridge.", Flaw.NONE),
    ],
)
def test_sentences_that_can_t_stand_alone(sentence, flaw):
    assert read_article(sentence, "en")[0].flaws == [flaw]


def test_a_plan_prefers_the_sentence_that_a_pronoun_points_at():
    text = "Ana Ide runs the ferry. Ben Oke runs the bridge. He wants a higher toll."
    article, names = read_article(text, "en")
    nothing = np.zeros(len(names))
    gains = Gains(nothing, nothing, nothing, np.array([0.4, 0.35, 1])[article.sentence])
    plan = best_plans(article, gains, 10, strictness=5)[0].positions
    assert set(article.sentence[plan]) == {1, 2}


@seeded
@given(prose, st.sampled_from(["en", "ko"]), st.randoms(use_true_random=False))
def test_any_text_reads_into_nested_clauses_and_back(text, language, rng):
    article, _ = read_article(text, language)
    assert article.size.sum() == count_words(text)
    whole = detokenize(article, article.copies(range(len(article))))
    assert whole.lower() == " ".join(text.split()).lower()
    held = np.array([rng.random() < 0.2 for _ in article.words], bool)
    closed = article.closure(held)
    assert closed[held].all() and (article.closure(closed) == closed).all()


def test_language():
    assert detect_language("가람시는 AI 기반 smart 교량을 연다") == "ko"
    assert detect_language("The word 다리 means both leg and bridge") == "en"
    assert "only English" in language_warning("Мост закрыт до понедельника", "en")
    assert language_warning("The bridge is shut", "en") is None
