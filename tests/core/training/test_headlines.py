from itertools import combinations, pairwise

import numpy as np
import pytest

from core.model.config import AnchoredConfig
from core.model.selection import chains
from core.model.selection.reference import Reference
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.text.article import read_article
from core.training.anchored.headlines import write_headline
from core.training.anchored.targets import headline_targets

KNOWN = {"to", "opens", "open", "wins", "win", "charges", "charge", "closes", "close"}


@pytest.mark.parametrize(
    ("sentence", "headline"),
    [
        ("The mayor opened a bridge", "mayor opens bridge"),
        ("Two rowers have won the cup", "Two rowers win cup"),
        ("The prime minister will visit the United Nations", "PM to visit UN"),
        ("The United States closed a port", "US closes port"),
        ("A mechanic was charged with theft", "mechanic charged with theft"),
        ("The bridge could be opened", "bridge could be opened"),
        ("The mayor will not resign", "mayor will not resign"),
    ],
)
def test_a_headline_s_style(sentence, headline):
    article, _ = read_article(sentence, "en")
    written = write_headline(article, range(len(article)), KNOWN)
    assert " ".join(word for word, _ in written) == headline


@pytest.mark.parametrize(
    ("reference", "chain"),
    [("eu opens port", [1, 2, 3, 5]), ("port opened by eu", []), ("eu hails port", [])],
)
def test_only_a_reference_that_leaves_words_out_teaches_a_chain(reference, chain):
    known = Reference("The European Union opened a port today.", reference, "en")
    assert headline_targets(known).chain == chain


@pytest.mark.parametrize("seed", range(30))
def test_the_best_chain_is_the_best_of_all_and_keeps_a_negation(seed):
    rng = np.random.default_rng(seed)
    article, _ = read_article("one two three not five six seven", "en")
    config = AnchoredConfig(selection="chains")
    own, pair = rng.random((2, 7))
    links = rng.uniform(chains.UNLIKELY, 1, (7, chains.START + 1))

    def worth(chain):
        total = np.log(links[chain[0], chains.START] * links[chain[-1], chains.END])
        total += sum(config.word_weight * own[place] - config.word_cost for place in chain)
        for a, b in pairwise(chain):
            if a < 3 < b < 6:
                return -np.inf
            total += np.log(links[a, b - a - 1]) + chains.BIGRAM_WEIGHT * pair[b] * (b == a + 1)
        loses_negation = chain[0] in {4, 5}
        return (
            -np.inf if loses_negation else total - config.strictness * np.log(len(chain) / 3) ** 2
        )

    every = [chain for length in range(1, 8) for chain in combinations(range(7), length)]
    assert tuple(chains.best_chain(config, article, own, pair, links, 3)) == max(every, key=worth)


@pytest.mark.parametrize("text", ["Rain", "Boats sink", "of the", "3", "no no no"])
@pytest.mark.parametrize("start", ["keywords", "source", "empty"])
def test_a_sentence_with_no_word_to_spare_still_gives_a_trace(text, start):
    assert catalogue.load("en-headline").summarize(text, Settings(start=start)).steps


def test_the_headline_model_writes_a_word_that_its_source_lacks():
    text = "The city of Marlow opened a new footbridge over the river on Tuesday, officials said."
    assert " opens " in catalogue.load("en-headline").summarize(text, Settings()).summary
