import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.metrics.document import Document
from core.metrics.embedder import load_embedder
from core.metrics.keybertscore import keybertscore, keyphrases
from core.metrics.scorer import scorer_for
from core.metrics.settings import EMBEDDERS, MetricSettings
from core.metrics.terms import candidate_phrases, find_terms
from core.paths import ASSETS

FERRY = (ASSETS / "summarize" / "ferry.txt").read_text(encoding="utf-8")

# The paper's Table V. Its twelfth row repeats the text's own phrases by a copying slip.
FIRE = "국민 청원, 국가 전환 관련, 논의 부분 지적"
HERBS = "산청군 신청 약초, 추진 올해 대한민국, 자산 민간 자생"
HOMES = "힐링 라이프 실현, 생활 인프라 안식처, 일과 균형 일상"
TABLE_V = [
    (FIRE, "국가 전환 제목, 여론 소방 공무원, 국민 청원 동의", 31),
    (FIRE, "문재인 대통령 국무회의, 방공 공무원 국가, 국민 청원", 23),
    (FIRE, "신속 처리 시행, 대통령 강원도 대형, 공무원 국가", 6),
    (HERBS, "테마 기반 구축, 주제 농촌 물어, 농림축산식품부 추진 농촌", 5),
    (HERBS, "함양군 산청군, 항노화 사업, 산청군 한방약 복합", 13),
    (HERBS, "산업 일자리 자립, 조직 활용, 산청군 한방약 복합", 6),
    (HERBS, "사업 농촌, 신청 전국, 산청군 한방약 복합", 14),
    (HOMES, "공간 쾌적, 교육 교통 생활, 충북 여중 고등학교", 6),
    (HOMES, "일상 행복, 주거 환경, 추구 라이프", 15),
    (HOMES, "자연 최첨단 시스템, 생활 교통 인프라, 일대 분양 주택", 12),
    (HOMES, "일상 행복 추구, 생활 인프라 안식처, 선호 주거 환경", 28),
]


@pytest.mark.parametrize(("text", "summary", "published"), TABLE_V)
def test_table_v(text, summary, published):
    assert math.floor(keybertscore(text.split(", "), summary.split(", "))) == published


def phrases(text, language, ngrams):
    return candidate_phrases(find_terms(text, language), ngrams)


def test_korean_candidates_are_nouns_without_particles():
    found = phrases("정부가 학생들의 통학을 돕는다. 버스 노선의 활성화도 맡는다.", "ko", (2, 3))
    assert found == sorted(
        ["정부 학생", "학생 통학", "정부 학생 통학", "버스 노선", "노선 활성화", "버스 노선 활성화"]
    )


def test_english_candidates_stand_in_the_text():
    found = phrases("The Mayor's new bridge of steel didn't open. Rain fell, hard.", "en", (2, 3))
    assert found == ["new bridge", "rain fell"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["ferry", "harbour", "the", "of", ",", "Café", "it's", "crew’s"])))
def test_no_phrase_jumps_a_gap(words):
    text = " ".join(words)
    assert all(phrase in text.lower() for phrase in phrases(text, "en", (1, 3)))
    assert all(text[t.start : t.end].lower() == t.text for t in find_terms(text, "en"))


@pytest.mark.parametrize("method", ["mss", "mmr"])
def test_the_phrases_are_those_of_plain_keybert(method):
    from keybert import KeyBERT
    from sklearn.feature_extraction.text import CountVectorizer

    text = " ".join(FERRY.split()[:90])
    theirs = KeyBERT(load_embedder(EMBEDDERS["en"])._model).extract_keywords(
        text,
        vectorizer=CountVectorizer(analyzer=lambda text: phrases(text, "en", (1, 3))),
        top_n=3,
        use_maxsum=method == "mss",
        use_mmr=method == "mmr",
    )
    assert set(scorer_for(text).keyphrases(method)) == {phrase for phrase, _ in theirs}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_end_of_a_long_text_counts(language):
    embedder = load_embedder(EMBEDDERS[language])
    opening = "The orchestra rehearsed the symphony again. " * 45
    ending = "A volcano buried the village in lava. "
    [volcano] = embedder.phrases(["volcano"])
    whole, start = embedder.document(opening + ending * 80), embedder.document(opening)
    assert whole @ volcano > start @ volcano + 0.2
    assert np.linalg.norm(whole) == pytest.approx(1, abs=1e-5)


def test_fewer_candidates_than_phrases_are_all_taken():
    assert sorted(scorer_for("The ferry and the crew.").keyphrases("mss")) == ["crew", "ferry"]


def test_settings_change_the_phrases_and_the_signature():
    chosen = MetricSettings.checked("2", phrases=5, diversity=0.9)
    scored = scorer_for(FERRY, chosen).score(FERRY[:400])
    for sides in scored.keyphrases.values():
        assert [len(phrase.split()) for phrase in sides.text] == [2] * 5
    assert "all-MiniLM-L6-v2|phrases:5|ngrams:2-2|diversity:0.9" in scored.signature


def test_a_long_text_embeds_a_bounded_number_of_phrases_and_keeps_its_keyphrases(monkeypatch):
    settings = MetricSettings()
    whole = keyphrases(Document(FERRY, "en", EMBEDDERS["en"]), "mss", settings)
    monkeypatch.setattr("core.metrics.keybertscore.MAX_CANDIDATES", 50)
    document = Document(FERRY, "en", EMBEDDERS["en"])
    assert keyphrases(document, "mss", settings) == whole
    candidates = candidate_phrases(document.terms, (1, 3))
    assert sum(" " in phrase for phrase in document._known) <= 50
    assert sum(" " in phrase for phrase in candidates) > 50
