"""The stems are NLTK's and the scores are rouge-score's, so ROUGE is the published ROUGE."""

import random

import pytest
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from core.metrics.rouge import rouge
from core.paths import ASSETS
from core.text.english.lexicon import rouge_tokens, stems

WORDS = " ".join(path.read_text("utf-8") for path in sorted(ASSETS.glob("summarize/*.txt"))).split()
IRREGULAR = "skies sky dying lying tying news howe innings outings cannings proceed exceed succeed"
ENDINGS = (
    "ational tional enci anci izer bli entli eli ousli ization ation ator alism iveness fulness"
    " ousness aliti iviti biliti fulli icate ative alize iciti ical ful ness al ance ence er ic"
    " able ible ant ement ment ent ou ism ate iti ous ive ize ed eed ied ing ies sses ss ll alli"
    " ally logi logy sion tion ion at bl iz a e y b l t w z s é 1 Y"
)


def test_the_tokens_equal_rouge_score_s_on_real_and_made_up_words():
    chance, endings = random.Random(0), ENDINGS.split()
    words = [*WORDS, *IRREGULAR.split(), "", "İs"]
    words += ["".join(chance.choices(endings, k=chance.randint(1, 4))) for _ in range(30_000)]
    theirs = DefaultTokenizer(use_stemmer=True).tokenize
    assert [word for word in words if rouge_tokens(word) != theirs(word)] == []


@pytest.mark.parametrize("seed", range(20))
def test_the_scores_equal_rouge_score_s(seed):
    chance = random.Random(seed)
    words = chance.sample([word for word in WORDS if word.isascii() and word.isalpha()], 25)
    summary, *references = (
        "\n".join(" ".join(chance.choices(words, k=9)) for _ in range(3)) for _ in range(3)
    )
    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    ours, theirs = rouge(summary, references, "en"), scorer.score_multi(references, summary)
    for found, wanted in zip(ours.values(), theirs.values(), strict=True):
        assert list(found) == pytest.approx([100 * part for part in wanted])


def test_a_word_s_stems_keep_its_accents():
    assert stems("well-wishers") == ("well", "wisher") and stems("café") == ("café",)
