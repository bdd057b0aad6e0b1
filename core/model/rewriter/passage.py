"""What the rewriter reads for one sentence of a summary, and which words it may write there."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from core.editing.draft import Content, Draft
from core.text.english.inflection import inflections
from core.text.english.lexicon import is_content
from core.text.words import fold

NAMES = 3  # the article's most frequent
NAME_WORDS = 3
BEFORE_WORDS = 12  # of the previous sentence, where its subject stands
PRONOUN_REACH = 8  # words of a sentence among which a pronoun calls for the previous one

# All that it can write besides copies and their other forms: no name, number, negation or modal.
# A checkpoint has a parameter for each, so the list is part of the format.
WRITABLE = (
    ", . the a an 's and but that who which when where while because as if is are was were be been"
    " being has have had will would did does say says said he she it they him them his her its"
    " their about across after against among around at before between by during for from in inside"
    " into near of off on out outside over since than through to under until up with"
).split()

_PRONOUNS = frozenset("he she they his her their".split())
_QUOTES = {"``": '"', "''": '"', "`": "'"}


class Item(NamedTuple):
    """A token of a draft as the rewriter sees it."""

    word: str | None  # its `plain` spelling; None for a placeholder
    at: int = -1  # the word of the passage that it is a copy or a form of; -1 for none


Items = tuple[Item, ...]


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    return _QUOTES.get(word) or fold(word)


@dataclass(frozen=True)
class Passage:
    """Spans of the article: some names, perhaps the previous sentence's opening, the sentence."""

    spans: list[range]  # of source positions
    words: list[str]  # of all the spans, in `plain` spelling
    spelled: list[str]  # as the article spells them
    forms: dict[str, int]  # the other forms of the sentence's words, each with its word's index

    @cached_property
    def positions(self) -> list[int]:
        return [position for span in self.spans for position in span]

    @cached_property
    def span(self) -> list[int]:
        """For each word, the number of its span."""
        return [number for number, span in enumerate(self.spans) for _ in span]

    @property
    def sentence(self) -> range:
        """The indices of the sentence's own words."""
        return range(len(self.words) - len(self.spans[-1]), len(self.words))

    def copy(self, at: int) -> Item:
        return Item(self.words[at], at)

    def items(self, draft: Draft) -> Items:
        """The draft's tokens as the rewriter sees them."""
        places: dict[int | None, int] = {
            p: at for at, p in reversed(list(enumerate(self.positions)))
        }
        return tuple(
            self.copy(places[token.source]) if token.source in places else self._free(token.text)
            for token in draft
        )

    def _free(self, text: str | None) -> Item:
        return Item(None) if text is None else Item(plain(text), self.forms.get(plain(text), -1))

    def content(self, item: Item) -> Content:
        """A word that the model wrote has no source position, not even as a form of a word."""
        if item.at >= 0 and item == self.copy(item.at):
            return self.spelled[item.at], self.positions[item.at]
        return item.word or "", None

    def support(self, draft: Sequence[str]) -> list[str]:
        """What a draft is held against: the sentence, after each span that it borrows from."""
        words = iter(self.words)
        *others, own = (list(islice(words, len(span))) for span in self.spans)
        borrowed = set(filter(is_content, draft)).difference(own)
        return [word for span in others if borrowed & set(span) for word in (*span, ";")] + own


class Passages:
    """The passages of one article. `common` holds the words that are no names."""

    def __init__(
        self, words: Sequence[str], sentences: Sequence[range], common: Container[str]
    ) -> None:
        self.spelled, self.sentences, self.common = words, sentences, common
        self.words = list(map(plain, words))

    def of(self, number: int) -> Passage:
        spans = [self.sentences[number]]
        if number and _PRONOUNS & {self.words[p] for p in spans[0][:PRONOUN_REACH]}:
            spans.insert(0, self.sentences[number - 1][:BEFORE_WORDS])
        present = {self.words[p] for span in spans for p in span}
        spans[:0] = [name for name in self.names if not {self.words[p] for p in name} <= present]
        return self.joining(spans)

    def joining(self, spans: list[range]) -> Passage:
        """The passage of these spans, of which the last is the sentence."""
        words = [self.words[p] for span in spans for p in span]
        forms: dict[str, int] = {}
        for at in range(len(words) - len(spans[-1]), len(words)):
            for form in inflections(words[at], self.common) if is_content(words[at]) else ():
                if form not in WRITABLE and is_content(form):
                    forms.setdefault(form, at)
        return Passage(spans, words, [self.spelled[p] for span in spans for p in span], forms)

    @cached_property
    def names(self) -> list[range]:
        """The first full mention of each of the most frequent names."""
        cased = self.words != list(self.spelled) and any(map(str.istitle, self.spelled))
        mentions = [
            run[-NAME_WORDS:] for sentence in self.sentences for run in self._runs(sentence, cased)
        ]
        counts = Counter(self.words[mention[-1]] for mention in mentions)
        return [
            max((m for m in mentions if self.words[m[-1]] == last), key=lambda m: min(len(m), 2))
            for last, _ in counts.most_common(NAMES)
        ]

    def _runs(self, sentence: range, cased: bool) -> list[range]:
        def is_name(position: int) -> bool:
            word = self.words[position]
            if not (word.replace("-", "").isalpha() and is_content(word)):
                return False
            if not cased:
                return word.rpartition("-")[2] not in self.common
            opens = position == sentence.start and word in self.common
            return self.spelled[position][0].isupper() and not opens

        runs = (list(run) for named, run in groupby(sentence, is_name) if named)
        return [range(run[0], run[-1] + 1) for run in runs]
