"""What the rest of the code asks of a language. `english` and `korean` each answer it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from core.text.clauses import Dependency, Reading
from core.text.words import Word

NOT = "¬"  # the key of every negation, so that "didn't" matches "did not"


class Morpheme(NamedTuple):
    form: str
    tag: str


class Parse(NamedTuple):
    units: list[tuple[str, ...]]  # of each word, for n-grams: stems, or morphemes
    content: list[bool]  # whether each word could be a keyword
    readings: list[Reading]  # of each sentence
    dependencies: list[Dependency]


@dataclass
class Lexeme:
    """A word apart from its inflection. Two words with one `key` count as the same word."""

    key: str
    content: bool = False
    name: bool = False
    morphemes: Sequence[Morpheme] = ()

    @property
    def parts(self) -> list[str]:
        """The words that its key is a compound of."""
        forms = [part.form for part in self.morphemes]
        sizes = range(2, len(forms) + 1)
        return next(
            (forms[:n] for n in sizes if "".join(forms[:n]) == self.key), self.key.split(" ")
        )


class Rules(Protocol):
    name: str
    term: str  # what to call a word that `terms` gives
    bleu_tokenizer: str  # sacrebleu's name for it; with "none", BLEU counts ROUGE's tokens

    def parse(self, words: Sequence[Word], sentences: Sequence[range]) -> Parse:
        """The units, content words, clauses and dependencies that the models read."""

    def lexemes(self, words: Sequence[Word]) -> list[Lexeme]:
        """Each word's lexeme, by which flags and blame compare words."""

    def terms(self, text: str) -> Iterable[tuple[Word, bool]]:
        """For keyphrases: each word that one may hold, and whether it joins the word before."""

    def rouge_tokens(self, sentence: str) -> list[str]: ...
