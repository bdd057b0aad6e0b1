"""Finding the source positions that a typed draft's words stand for."""

from collections import Counter, defaultdict

import numpy as np

from core.editing.draft import Content
from core.text.article import Article
from core.text.tails import split_like
from core.text.wording import plain
from core.text.words import fold

MIN_SHARED = 3  # typed words that a sentence must hold before it can claim them


def anchor_words(article: Article, scores: np.ndarray, typed: str) -> list[Content]:
    """Each typed word at its best unused position, or as a free token if it has none.

    A sentence that holds several of the typed words takes them first: whoever types its words
    means that sentence, even if a name in it scores higher elsewhere. Then `scores` decide.
    """
    words = split_like(typed, set(map(plain, article.words)))
    wanted = Counter(map(fold, words))
    spelling = [fold(word) for word in article.words]
    unused = [p for p in np.argsort(-scores, kind="stable").tolist() if spelling[p] in wanted]
    sizes = np.maximum(np.bincount(article.sentence, article.content), 1)
    claimed: dict[str, list[int]] = defaultdict(list)

    def matches(positions: list[int]) -> list[int]:
        left, found = wanted.copy(), []
        for position in positions:
            if left[spelling[position]] > 0:
                left[spelling[position]] -= 1
                found.append(position)
        return found

    def claim(positions: list[int]) -> None:
        for position in sorted(positions):
            claimed[spelling[position]].append(position)
            wanted[spelling[position]] -= 1

    def match_score(positions: list[int]) -> float:
        shared = article.content[positions].sum()
        filled = shared / sizes[article.sentence[positions[0]]]
        return float(shared * filled**0.5 + scores[positions].sum()) if shared >= MIN_SHARED else 0

    by_sentence: dict[int, list[int]] = defaultdict(list)
    for position in unused:
        by_sentence[article.sentence[position]].append(position)
    sentences = [positions for positions in by_sentence.values() if len(positions) >= MIN_SHARED]
    while sentences := [found for found in map(matches, sentences) if found and match_score(found)]:
        best = max(sentences, key=match_score)
        sentences.remove(best)
        claim(best)
    taken = {position for positions in claimed.values() for position in positions}
    claim(matches([position for position in unused if position not in taken]))

    positions = [claimed[fold(word)].pop(0) if claimed[fold(word)] else None for word in words]
    return article.respell(zip(words, positions, strict=True))
