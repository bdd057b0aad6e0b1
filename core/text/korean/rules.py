"""Korean, read from Kiwi's morphemes."""

import unicodedata
from collections.abc import Sequence

from core.text.english.rules import English
from core.text.korean.analyser import MARK_TAGS, analyse_words, has_content, kiwi
from core.text.korean.clauses import read_sentence
from core.text.korean.cohesion import find_dependencies
from core.text.rules import NOT, Lexeme, Morpheme, Parse
from core.text.words import Word, fold, is_mark

_NEGATIONS = {"않": "V", "없": "V", "못하": "V", "아니하": "V", "아니": "VCN", "말": "VX"}
_NEGATIONS |= {"안": "MAG", "못": "MAG", "없이": "MAG"}
_TERMS = frozenset(["NNG", "NNP", "SL", "SH"])  # nouns, with foreign words and Hanja
_NOMINAL = _TERMS | {"NR", "SN", "XPN", "XR"}


class Korean:
    name, term, bleu_tokenizer = "Korean", "noun", "none"

    def parse(self, words: Sequence[Word], sentences: Sequence[range]) -> Parse:
        tagged = analyse_words(words)
        spelled = [word.text if is_mark(word.text) else fold(word.text) for word in words]
        parts = [slice(sentence.start, sentence.stop) for sentence in sentences]
        units = [tuple(morpheme.form for morpheme in word) for word in tagged]
        readings = [read_sentence(spelled[part], tagged[part]) for part in parts]
        dependencies = find_dependencies(spelled, tagged, sentences, readings)
        return Parse(units, list(map(has_content, tagged)), readings, dependencies)

    def lexemes(self, words: Sequence[Word]) -> list[Lexeme]:
        """A word in which Kiwi finds no morpheme is read as English."""
        both = zip(analyse_words(words), English().lexemes(words), strict=True)
        return [_lexeme(parts) if parts else english for parts, english in both]

    def terms(self, text: str) -> list[tuple[Word, bool]]:
        """A phrase runs on over particles, and ends at a verb, a number or a mark."""
        nouns: list[tuple[Word, bool]] = []
        joins, prefix = False, None
        for token in kiwi().tokenize(text):
            noun = token.tag in _TERMS and not is_mark(token.form)
            last = nouns[-1][0] if joins and nouns[-1][0].end == token.start else None
            # A suffix or a lone syllable is part of its neighbour: 활성 + 화, 시 + 의회.
            if last and (token.tag == "XSN" or (noun and 1 in (len(last.text), token.len))):
                if token.form != "들":  # but a plural is the same noun
                    whole = Word(fold(text[last.start : token.end]), last.start, token.end)
                    nouns[-1] = whole, nouns[-1][1]
            elif noun:
                start = prefix.start if prefix and prefix.end == token.start else token.start
                nouns.append((Word(fold(text[start : token.end]), start, token.end), joins))
                joins = True
            elif token.tag != "XPN" and not token.tag.startswith("J"):
                joins = False
            prefix = token if token.tag == "XPN" else None
        return nouns

    def rouge_tokens(self, sentence: str) -> list[str]:
        tokens = kiwi().tokenize(unicodedata.normalize("NFC", sentence))
        return [t.form.lower() for t in tokens if t.tag not in MARK_TAGS and not is_mark(t.form)]


def _lexeme(parts: Sequence[Morpheme]) -> Lexeme:
    """The key is the noun or the stem, without particles and endings."""
    if any(part.tag.startswith(_NEGATIONS.get(part.form, "-")) for part in parts):
        return Lexeme(NOT, morphemes=parts)
    nouns = next((i for i, part in enumerate(parts) if part.tag not in _NOMINAL), len(parts))
    key = "".join(part.form for part in parts[: max(1, nouns)])
    name = any(part.tag == "NNP" or (part.tag == "SL" and len(part.form) > 2) for part in parts)
    return Lexeme(key, has_content(parts), name, parts)
