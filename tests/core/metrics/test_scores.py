import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import editksum
from core.errors import InputError, ModelUnavailable
from core.metrics.embedder import Embedder, load_embedder
from core.metrics.rouge import rouge
from core.metrics.settings import EMBEDDERS, METRICS, REFERENCE_FREE, MetricSettings
from core.paths import ASSETS

KOREAN = (ASSETS / "summarize" / "library.txt").read_text(encoding="utf-8")
ARTICLE = (
    "A doctor rescued two children from a flooded cellar on Monday. The children had climbed"
    " into the cellar to fetch a kitten. The doctor heard them shouting and broke a window."
    " Firefighters later pumped out the water. The town council will inspect its drains."
)


@pytest.mark.parametrize("text", [KOREAN, ARTICLE], ids=["ko", "en"])
def test_identical_texts_score_100(text):
    assert editksum.score(text, text, text).scores == dict.fromkeys(METRICS, 100)


@pytest.mark.parametrize(
    "forms",
    [
        {"fi": "ﬁ", "fl": "ﬂ"},
        {"oo": "o\u00ado"},
        {"'": "’", ' "': " “", '" ': "” "},
        {" ": "\u00a0"},
    ],
    ids=["ligatures", "soft hyphens", "curly quotes", "no-break spaces"],
)
def test_typography_moves_no_score(forms):
    plain = typeset = 'The doctor\'s "first" find was a flooded cellar.'
    for simple, fine in forms.items():
        typeset = typeset.replace(simple, fine)
    metrics = [metric for metric in METRICS if metric != "faithfulness"]
    clean = editksum.score(ARTICLE, plain, plain, metrics=metrics).scores
    assert editksum.score(ARTICLE, typeset, plain, metrics=metrics).scores == clean
    assert editksum.score(ARTICLE, plain, typeset, metrics=metrics).scores == clean


def test_decomposed_hangul_scores_the_same():
    summary, reference = KOREAN[:150], KOREAN[100:220]
    apart = [unicodedata.normalize("NFD", text) for text in (KOREAN, summary, reference)]
    theirs, ours = editksum.score(*apart), editksum.score(KOREAN, summary, reference)
    assert theirs.model_dump(exclude={"claims"}) == ours.model_dump(exclude={"claims"})


def test_korean_rouge_counts_morphemes_and_no_punctuation():
    found = rouge("학생이 책을!", "학생은 책을 읽다.", "ko")  # 학생 이 책 을 / 학생 은 책 을 읽 다
    assert found["rouge1"] == pytest.approx((75, 50, 60))
    assert found["rouge2"] == pytest.approx((100 / 3, 20, 25))


def test_english_rouge_stems_and_ignores_the_order_of_sentences():
    found = rouge("Dogs barked. The cats sat.", "the cat sat .\ndog barks .", "en")
    assert found["rouge1"].f == found["rougeL"].f == 100


def test_bleu_and_bertscore_are_the_libraries_own():
    import sacrebleu
    from bert_score import BERTScorer

    candidate, reference = "A doctor saved two children on Monday.", ARTICLE[:62]
    scored = editksum.score(ARTICLE, candidate, reference, metrics="bleu,bertscore")
    bleu = sacrebleu.sentence_bleu(candidate, [reference]).score
    assert scored.scores["bleu"] == pytest.approx(bleu, abs=0.01)
    theirs = BERTScorer(EMBEDDERS["en"], num_layers=6).score([candidate], [reference])
    assert list(scored.details["bertscore"].values()) == pytest.approx(
        [100 * float(part) for part in theirs], abs=0.02
    )


def test_bertscore_reads_past_the_models_window():
    opening = "The orchestra rehearsed the symphony again. " * 80
    scored = editksum.score(ARTICLE, opening + ARTICLE * 3, opening, metrics="bertscore")
    assert scored.details["bertscore"]["precision"] < 90


def test_coverage_explains_itself():
    scored = editksum.score(ARTICLE, "A physician rescues children from flooding.")
    found = {k.text: (k.status, k.match) for k in scored.coverage.keywords}
    assert found["rescued"] == ("has", "rescues")
    assert found["doctor"] == ("nearly", "physician")
    assert found["kitten"] == ("misses", None)
    points = sum(k.weight * k.credit for k in scored.coverage.keywords)
    assert scored.scores["coverage"] == pytest.approx(points, abs=0.3)


def test_coverage_prefers_the_main_point_said_once():
    def coverage(summary):
        return editksum.score(ARTICLE, summary, metrics="coverage").scores["coverage"]

    point = "A doctor rescued children from a cellar. "
    aside, unrelated = "The town council will inspect its drains.", "Shares fell as profits sank."
    assert coverage(point) > coverage(point * 2) > coverage(aside) > coverage(unrelated)
    assert coverage(unrelated) < 5


def test_an_unrelated_korean_summary_covers_little():
    scored = editksum.score(KOREAN, "프로야구 결승전에서 투수가 홈런을 맞고 경기장을 떠났다.")
    assert scored.scores["coverage"] < 10
    assert scored.scores["keybertscore_mss"] == 0


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(ARTICLE.split()), min_size=1, max_size=30), st.text(max_size=8))
def test_a_score_is_in_range_or_has_a_reason(words, noise):
    scored = editksum.score(ARTICLE, " ".join([*words, noise]), ARTICLE[:62])
    assert tuple(scored.scores) == METRICS
    for metric, value in scored.scores.items():
        assert metric in " ".join(scored.notes) if value is None else 0 <= value <= 100


@pytest.mark.parametrize(
    ("article", "candidate", "reason"),
    [
        (ARTICLE, "It was to be.", "the summary has no candidate phrase"),
        (ARTICLE, " … ", "the summary has no words"),
        ("It was to be.", ARTICLE, "the article has no candidate phrase"),
        (KOREAN, "그리고 매우 빨리 갔다.", "takes 2 nouns in a row"),
    ],
    ids=["function words", "empty", "empty article", "no nouns"],
)
def test_an_undefined_score_is_none_with_its_reason(article, candidate, reason):
    scored = editksum.score(article, candidate, metrics="keybertscore,coverage")
    assert scored.scores == dict.fromkeys(REFERENCE_FREE[:3])
    assert reason in scored.notes[0]


def test_rouge_is_undefined_without_a_reference_or_readable_tokens():
    assert editksum.score(ARTICLE, "Hello", metrics="ROUGE1").scores == {"rouge1": None}
    assert editksum.score(ARTICLE, "Мир", "Мир", metrics="rouge1").scores == {"rouge1": None}


def test_an_article_is_embedded_once_for_any_number_of_summaries(monkeypatch):
    article, texts, phrases = ARTICLE + " Nobody was hurt.", [], []
    document, embed = Embedder.document, Embedder.phrases
    monkeypatch.setattr(Embedder, "document", lambda e, t: texts.append(t) or document(e, t))
    monkeypatch.setattr(Embedder, "phrases", lambda e, p: phrases.extend(p) or embed(e, p))
    editksum.score(article, "A doctor.")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: editksum.score(article, ARTICLE[:n]), (62, 121, 175)))
    editksum.score(article, "A kitten.", diversity=0.1)
    assert texts.count(article) == 1
    assert len(phrases) == len(set(phrases))


@pytest.mark.parametrize(
    "bad",
    [{"phrases": 7}, {"ngrams": "3-2"}, {"ngrams": "two"}, {"ngrams": "0-2"}, {"diversity": 2}],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        MetricSettings.checked(**bad)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [((" ", "a"), "empty"), (("a " * 50_001, "a"), "100,000"), (("a", "a " * 10_001), "20,000")],
    ids=["empty", "long article", "long summary"],
)
def test_bad_texts_are_refused(texts, cause):
    with pytest.raises(InputError, match=cause):
        editksum.score(*texts)


def test_a_folder_that_holds_no_embedder(tmp_path):
    with pytest.raises(ModelUnavailable, match="sentence-transformers folder"):
        load_embedder(str(tmp_path))
