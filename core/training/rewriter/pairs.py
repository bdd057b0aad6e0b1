"""Pairs of a source sentence and its target: what a teacher or a person wrote from it."""

import re
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap

from core.model.rewriter.passage import Items, Passage, Passages, passage_of
from core.text.sentences import split_sentences
from core.text.tails import split_like, tokens_of
from core.text.wording import Wording, plain
from core.text.words import Word, split_words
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

    def __len__(self) -> int:
        return len(self.passage.words)


def common_words(pairs: Sequence[Pair], size: int) -> list[str]:
    """The words that cased texts mostly write in lower case within a sentence."""
    counts = Counter(
        word for pair in pairs if pair.text[:200] != pair.text[:200].lower()
        for word in _MID_SENTENCE.findall(pair.text)
    )  # fmt: skip
    usable = (word for word, count in counts.most_common() if word.islower() and count > 2)
    return sorted([word for word in usable if counts[word] >= counts[word.title()]][:size])


def sentence_pairs(pair: Pair, wording: Wording, common: Container[str]) -> list[SentencePair]:
    """Those sentences of a row's summary that the rewriter could write.

    A row with a `context` column is one sentence. Any other is an article.
    """
    if zlib.crc32(pair.text.encode()) % 2:  # so that it knows "didn't" as well as "did n't"
        pair = Pair(_CLITIC.sub("", pair.text), _CLITIC.sub("", pair.reference), pair.columns)
    if isinstance(pair.columns.get("context"), list):
        found = [(sentence_passage(pair, wording, common), pair.reference)]
    else:
        found = _matched(pair.text, pair.reference, wording, common)
    pairs = []
    for passage, written in found:
        known = {*passage.words, *passage.forms, *wording.writable}
        target = align_target(passage, list(map(plain, split_like(written, known)))) or ()
        borrowed = sum(0 <= item.at < passage.sentence.start for item in target)
        if borrowed <= MAX_BORROWED and any(item.at in passage.content_words for item in target):
            pairs.append(SentencePair(passage, target))
    return pairs


def plain_words(text: str) -> list[str]:
    return [plain(word.text) for word in split_words(text)]


def sentence_passage(pair: Pair, wording: Wording, common: Container[str]) -> Passage:
    """Of a row whose text is one sentence. Each text of its `context` is a span before that."""
    context = pair.columns.get("context")
    texts = [*map(str, context if isinstance(context, list) else []), pair.text]
    tokens, spans = _tokens(filter(None, map(split_words, texts)), wording)
    return passage_of(list(map(plain, tokens)), spans, wording, common)


def _tokens(parts: Iterable[Sequence[Word]], wording: Wording) -> tuple[list[str], list[range]]:
    """The tokens of all the parts in a row, and the span of each part."""
    split = [[token.text for word in tokens_of(part, wording) for token in word] for part in parts]
    spans = starmap(range, pairwise(accumulate(map(len, split), initial=0)))
    return [token for part in split for token in part], list(spans)


def _matched(
    text: str, reference: str, wording: Wording, common: Container[str]
) -> list[tuple[Passage, str]]:
    """Each sentence of the reference, with the article's that holds most of its content words."""
    tokens, sentences = _tokens(_sentences(text), wording)
    passages = Passages(tokens, sentences, wording, common)
    held = [{plain(tokens[p]) for p in sentence} for sentence in sentences]
    found = []
    for line in reference.splitlines():
        for words in _sentences(line):
            content = set(filter(wording.is_content, map(plain, _tokens([words], wording)[0])))
            number = max(range(len(held)), key=lambda n: len(content & held[n]))
            close = len(content & held[number]) >= max(MIN_CONTENT, 0.6 * len(content))
            if close and len(sentences[number]) <= MAX_SENTENCE:
                found.append((passages.of(number), line[words[0].start : words[-1].end]))
    return found


def _sentences(text: str) -> list[list[Word]]:
    words = split_words(text)
    return [words[s.start : s.stop] for s in split_sentences(text, words)] if words else []
