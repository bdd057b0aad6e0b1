"""English, read from closed word classes and a stemmer."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from core.text.clauses import Clause, Flaw, Reading
from core.text.english import lexicon as en
from core.text.english.clauses import read_sentence
from core.text.english.cohesion import definitions, find_dependencies
from core.text.rules import NOT, Lexeme, Parse
from core.text.words import Word, fold, is_mark, split_words

_OTHER_NEGATIONS = frozenset(["cannot", "nowhere", "noone", "no-one"])
_NOT_NEGATING = {"not": {"only", "just", "least"}, "no": {"matter", "doubt"}}
_QUOTATION = 4  # sentences; a longer one was probably never closed
_CLITIC = regex.compile(r"'(?:s|re|ve|ll|d|m)$")
_IGNORED = regex.compile(r"[\p{Mn}]|(?<=\p{L})\.")  # accents, and the stops of "U.S."


class English:
    name, term, bleu_tokenizer = "English", "content word", "13a"

    def parse(self, words: Sequence[Word], sentences: Sequence[range]) -> Parse:
        folded = [fold(word.text) for word in words]
        spelled = [word.text for word in words]
        brackets = {position - 1 for position in definitions(spelled).values()}
        readings = [read_sentence(folded[s.start : s.stop]) for s in sentences]
        for (clauses, *_), sentence in zip(readings, sentences, strict=True):
            for i, (start, stop, _) in enumerate(clauses):
                if start and sentence.start + start in brackets:  # "Flood Board (RFB)" may stay
                    clauses[i] = Clause(start, stop, aside=False)
        readings = list(_with_speakers(folded, sentences, readings))
        flaws = [reading.flaw for reading in readings]
        dependencies = find_dependencies(spelled, folded, sentences, flaws)
        units, content = list(map(en.stems, folded)), list(map(en.is_content, folded))
        return Parse(units, content, readings, dependencies)

    def lexemes(self, words: Sequence[Word]) -> list[Lexeme]:
        """Any capitalised content word is a name, also one that opens its sentence."""
        folded = ["", *(fold(word.text) for word in words), ""]
        return [_lexeme(word.text, *folded[i : i + 3]) for i, word in enumerate(words)]

    def terms(self, text: str) -> Iterator[tuple[Word, bool]]:
        """The content words. A function word, a mark or a clitic ends a phrase."""
        joins = False
        for word in split_words(text):
            spelled = fold(word.text)
            plain = _CLITIC.sub("", spelled)
            empty = is_mark(plain) or (len(plain) == 1 and plain.isascii() and plain.isalpha())
            if empty or spelled.endswith("n't") or {spelled, plain} & en.FUNCTION_WORDS:
                joins = False
                continue
            yield Word(plain, word.start, word.end - len(spelled) + len(plain)), joins
            joins = plain == spelled

    def rouge_tokens(self, sentence: str) -> list[str]:
        return en.rouge_tokens(sentence)


def _with_speakers(
    words: Sequence[str], sentences: Sequence[range], readings: Sequence[Reading]
) -> Iterator[Reading]:
    """Mark as broken each sentence that is all quotation, as it doesn't say who speaks."""
    left = 0  # sentences for which a quotation that was opened may still run
    for sentence, reading in zip(sentences, readings, strict=True):
        marks = [i for i in sentence if words[i] == '"']
        whole = marks == [sentence[0], sentence[-1]]
        yield reading._replace(flaw=Flaw.BROKEN) if whole or (left and not marks) else reading
        if marks:
            opens = marks[-1] == sentence[0] or words[marks[-1] - 1] in {",", ":"}
            left = _QUOTATION if len(marks) % 2 and opens and not left else 0
        else:
            left = max(0, left - 1)


def bare(folded: str) -> str:
    """A word without its clitic, accents and stops."""
    plain = _CLITIC.sub("", folded) or folded
    return unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFD", plain)))


def _lexeme(text: str, before: str, folded: str, after: str) -> Lexeme:
    negates = en.is_negation(folded) or folded in _OTHER_NEGATIONS
    if negates and after not in _NOT_NEGATING.get(folded, ()) and (before, folded) != ("or", "not"):
        return Lexeme(NOT)
    plain = bare(folded)
    acronym = len(plain) > 1 and text.isupper() and plain in {"us", "who", "it"}
    content = acronym or not {folded, plain} & en.FUNCTION_WORDS
    return Lexeme(en.stem(plain) or plain, content, content and text[0].isupper())
