"""Pairs of a source sentence and its target: what a teacher or a person wrote from it."""

import re
import zlib
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap

from core.model.rewriter.passage import Items, Passage, Passages, plain
from core.text.english.lexicon import is_content
from core.text.sentences import split_sentences
from core.text.words import split_words
from core.training.corpora import Pair
from core.training.rewriter.alignment import align_target

MIN_CONTENT = 3  # words that a reference's sentence must share with its source sentence
MAX_BORROWED = 3  # words of it from outside that sentence
MAX_SENTENCE = 70  # words and marks

_CLITIC = re.compile(r" (?=(?:'(?:s|re|ve|ll|d|m)|n't)\b)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b")


@dataclass
class SentencePair:
    passage: Passage
    target: Items
    style: str

    def __len__(self) -> int:
        return len(self.passage.words)

    @property
    def reference(self) -> str:
        return " ".join(item.word or "" for item in self.target)


def common_words(pairs: Sequence[Pair], size: int) -> list[str]:
    """The words that cased texts mostly write in lower case within a sentence."""
    counts = Counter(
        word for pair in pairs if pair.text[:200] != pair.text[:200].lower()
        for word in _MID_SENTENCE.findall(pair.text)
    )  # fmt: skip
    usable = (word for word, count in counts.most_common() if word.islower() and count > 2)
    return sorted([word for word in usable if counts[word] >= counts[word.title()]][:size])


def sentence_pairs(pair: Pair, common: Container[str]) -> list[SentencePair]:
    """Those sentences of a row's summary that the rewriter could write.

    A row with a `context` column is one sentence. Any other is an article.
    """
    if zlib.crc32(pair.text.encode()) % 2:  # so that it knows "didn't" as well as "did n't"
        pair = Pair(_CLITIC.sub("", pair.text), _CLITIC.sub("", pair.reference), *pair[2:])
    if isinstance(pair.columns.get("context"), list):
        found = [(sentence_passage(pair, common), plain_words(pair.reference))]
    else:
        found = _matched(pair.text, pair.reference, common)
    aligned = ((passage, align_target(passage, written)) for passage, written in found)
    return [
        SentencePair(passage, target, pair.style)
        for passage, target in aligned
        if target
        and sum(0 <= item.at < passage.sentence.start for item in target) <= MAX_BORROWED
        and any(item.at in passage.sentence and is_content(item.word) for item in target)
    ]


def plain_words(text: str) -> list[str]:
    return [plain(word.text) for word in split_words(text)]


def sentence_passage(pair: Pair, common: Container[str]) -> Passage:
    """Of a row whose text is one sentence. Each text of its `context` is a span before that."""
    context = pair.columns.get("context")
    texts = [*map(str, context if isinstance(context, list) else []), pair.text]
    parts = list(filter(None, map(plain_words, texts)))
    spans = list(starmap(range, pairwise(accumulate(map(len, parts), initial=0))))
    return Passages([word for part in parts for word in part], spans, common).joining(spans)


def _matched(text: str, reference: str, common: Container[str]) -> list[tuple[Passage, list[str]]]:
    """Each sentence of the reference, with the article's that holds most of its content words."""
    words = split_words(text)
    sentences = split_sentences(text, words)
    passages = Passages([word.text for word in words], sentences, common)
    held = [set(passages.words[sentence.start : sentence.stop]) for sentence in sentences]
    found = []
    for written in _sentences(reference):
        content = set(filter(is_content, written))
        number = max(range(len(held)), key=lambda n: len(content & held[n]))
        close = len(content & held[number]) >= max(MIN_CONTENT, 0.6 * len(content))
        if close and len(sentences[number]) <= MAX_SENTENCE:
            found.append((passages.of(number), written))
    return found


def _sentences(reference: str) -> list[list[str]]:
    lines = [(line, words) for line in reference.splitlines() if (words := split_words(line))]
    return [
        [plain(words[i].text) for i in sentence]
        for line, words in lines
        for sentence in split_sentences(line, words)
    ]
