"""A plan that is drawn to one sentence takes with it what that sentence needs."""

import numpy as np
import pytest

from core.model.selection.planning import Gains, best_plans, variants
from core.text.article import read_article
from core.text.detokenize import detokenize
from core.text.language import detect_language

FILLER = "Rain is forecast for most of next week."
KOREAN_FILLER = "다음 주에는 전국에 많은 비가 내린다."


def plan(sentences, wanted, words, between=" "):
    """The summary of a search that gains most from sentence `wanted`, and then from the filler."""
    text = between.join(sentences)
    article, grams = read_article(text, detect_language(text))
    liked = [text.find(s) for s in (FILLER, KOREAN_FILLER) if s in text]
    fillers = article.sentence[np.isin(article.span[:, 0], liked)]
    gain = 0.2 + 0.15 * np.isin(article.sentence, fillers) + 0.8 * (article.sentence == wanted)
    nothing = np.zeros(len(grams))
    best = best_plans(article, Gains(nothing, nothing, nothing, gain), words, strictness=2)[0]
    return detokenize(article, article.copies(best.positions))


@pytest.mark.parametrize(
    ("needed", "wanted"),
    [
        ("Ana Ide runs the Elm ferry.", "Ide wants a much higher fare."),
        ("Ana Ide, 41, runs the Elm ferry.", "Fares must rise quite soon, she said."),
        ("The Elm Ferry Board (EFB) met today.", "Fares set by the EFB will rise."),
        ("Elm Lines runs the only ferry.", "The company wants a higher fare."),
        ("가람해운이 여객선 두 척을 새로 들였다.", "회사는 내년에 운임을 크게 올린다."),
        ("오누리 가람시장이 항구를 직접 찾았다.", "오 시장은 운임을 올리겠다고 말했다."),
        ("가람군이 여객선 두 척을 새로 들였다.", "군은 내년에 운임을 크게 올린다."),
    ],
)
def test_an_introduction(needed, wanted):
    filler = KOREAN_FILLER if detect_language(needed) == "ko" else FILLER
    summary = plan([needed, filler, wanted], 2, len(f"{needed} {wanted}".split()))
    assert summary in (f"{needed} {wanted}", f"{needed.replace(', 41,', '')} {wanted}")


@pytest.mark.parametrize(
    "pair",
    [
        ["Sailors say the north channel is safe.", "That is not true, surveyors found."],
        ["For years, pilots avoided the north channel.", "But sonar now shows deep water there."],
        ["가람해운이 항로를 닫는다는 말이 돌았다.", "그러나 가람해운은 사실이 아니라고 밝혔다."],
    ],
)
def test_a_reversal(pair):
    filler = KOREAN_FILLER if detect_language(pair[0]) == "ko" else FILLER
    summary = plan([filler, *pair], 1, 8)
    assert pair[0] not in summary or summary.endswith(pair[1][-15:])
    longer = plan([filler, *pair], 1, 15)
    assert pair[0] in longer and longer.endswith(pair[1][-15:])


def test_a_comparison_needs_what_it_compares():
    sentences = [FILLER, "Elm Lines earned $4 million.", "Analysts had expected $6 million."]
    assert plan(sentences, 2, 10) == " ".join(sentences[1:])


def test_a_sentence_inside_a_paragraph_needs_the_one_before():
    rule = "Boats longer than nine metres must now carry a pilot in the north channel."
    fine = "Fines for each breach will start at $500 and double after a year."
    opening = "New harbour rules take effect across Port Elm on Monday."
    summary = plan([opening, FILLER, f"{rule} {fine}", FILLER], 3, 36, between="\n")
    assert summary.endswith(f"{rule} {fine}")


@pytest.mark.parametrize(
    "sentence",
    [
        "매출은 지난해보다 크게 늘었고 이익은 절반으로 줄어든 것으로 나타났다.",
        "둘레는 약 2km이며, 성문 세 곳과 우물 두 곳을 갖추고 있다.",
        "가람해운은 혐의를 부인했지만 새 여객선 운항을 당분간 멈추기로 했다.",
        "집이 필요한 청년을 위해 시청 옆에 임대 주택을 새로 지었다.",
        "가람시는 28일 열린 회의에서 새 항로를 정했다.",
        "이에 따르면 가람시는 새 항로를 내년에 연다.",
    ],
)
def test_a_korean_sentence_keeps_its_subject_and_its_terms(sentence):
    article, _ = read_article(sentence, "ko")
    assert [detokenize(article, article.copies(v)) for v in variants(article, 0)] == [sentence]
