"""Reading a corpus for training, a shard at a time, with the slow work kept on disk."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tqdm import tqdm

from core.model.config import ModelConfig
from core.paths import ROOT
from core.text.article import Article
from core.text.words import count_words, fold
from core.training.cache import cache_file, cache_folder
from core.training.corpora import Pair

SHARD = 250  # articles a file: the most that a kill can lose
LONG_WORDS = 1500  # read of every eighth article, so that late sentences are learnt too
# The code that decides what a prepared example holds. A test checks that none is missing.
_RULES = (
    "core/text/**/*.py",
    "core/model/selection/*.py",
    "core/model/anchored/features.py",
    "core/model/rewriter/passage.py",
    "core/training/**/*.py",
)

T = TypeVar("T")
Shard = Sequence[tuple[Pair, int]]  # each pair with the number of its article's words to read


@dataclass
class Example:
    article: Article
    reference: str

    def __len__(self) -> int:
        return len(self.article)


def shards(pairs: Sequence[Pair], max_words: int) -> Iterator[Shard]:
    """Pairs without words on both sides are left out. A labelled text is always read at length."""
    usable = [pair for pair in pairs if count_words(pair.text) and count_words(pair.reference)]
    limited = [
        (pair, max_words if i % 8 and "point" not in pair.columns else LONG_WORDS)
        for i, pair in enumerate(usable)
    ]
    for start in tqdm(range(0, len(limited), SHARD), "Preparing", unit="shard", mininterval=10):
        yield limited[start : start + SHARD]


def cached(make: Callable[[Pair, int], T], shard: Shard, config: ModelConfig) -> list[T]:
    """`make` of each pair and its limit. Of `config`, only what the key holds may matter."""
    rules = b"".join(path.read_bytes() for glob in _RULES for path in sorted(ROOT.glob(glob)))
    settings = [config.language, config.design, config.vocabulary, make.__qualname__]
    key = hashlib.sha256(rules + repr([*settings, shard]).encode())
    path = cache_folder() / "examples" / f"{key.hexdigest()[:24]}.pickle"
    if not path.exists():
        made = [make(pair, limit) for pair, limit in shard]
        with cache_file(path) as file:
            pickle.dump(made, file)
    return pickle.loads(path.read_bytes())


def common_words(words: Iterable[str], size: int) -> list[str]:
    """A vocabulary of the commonest `words`. A model is never taught to write a number."""
    usable = (word for word, count in Counter(map(fold, words)).most_common() if count > 1)
    return [word for word in usable if not any(map(str.isdigit, word))][:size]
