"""The stemmer gives what NLTK's gives, so ROUGE is the published ROUGE."""

import random

from nltk.stem.porter import PorterStemmer

from core.model.config import read_config
from core.paths import CHECKPOINTS
from core.text.english import porter


def test_it_equals_nltk_s_on_real_and_made_up_words():
    chance = random.Random(0)
    endings = [*porter._DOUBLE_SUFFIX, *porter._SUFFIX, *porter._LAST_SUFFIX, *"aeybltwzsé1Y"]
    endings += "ed eed ied ing ies sses ss ll alli ally logi logy sion tion ion at bl iz".split()
    words = [*read_config(CHECKPOINTS / "en-rewrite").vocabulary, *porter._IRREGULAR, "", "İs"]
    words += ["".join(chance.choices(endings, k=chance.randint(1, 4))) for _ in range(30_000)]
    theirs = PorterStemmer().stem
    assert [word for word in words if porter.stem(word) != theirs(word)] == []
