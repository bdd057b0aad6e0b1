"""English for a rewriter: a word is one token, and a name may take a pronoun's place."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import groupby

from core.text.english.inflection import inflections
from core.text.english.lexicon import is_content
from core.text.wording import plain
from core.text.words import Word, word_set

NAMES = 3  # the article's most frequent
NAME_WORDS = 3
BEFORE_WORDS = 12  # of the previous sentence, where its subject stands
PRONOUN_REACH = 8  # words of a sentence among which a pronoun calls for the previous one

_PRONOUNS = word_set("he she they his her their")


class EnglishWording:
    writable: Sequence[str] = (
        ", . the a an 's and but that who which when where while because as if is are was were be"
        " been being has have had will would did does say says said he she it they him them his her"
        " its their about across after against among around at before between by during for from in"
        " inside into near of off on out outside over since than through to under until up with"
    ).split()

    def head_lengths(self, words: Sequence[Word]) -> list[int]:
        return [len(word.text) for word in words]

    def is_content(self, token: str) -> bool:
        return is_content(token)

    def forms(self, token: str, common: Container[str]) -> dict[str, None]:
        found = inflections(token, common) if is_content(token) else []
        return dict.fromkeys(filter(is_content, found))

    def contexts(
        self, spelled: Sequence[str], sentences: Sequence[range], common: Container[str]
    ) -> list[list[range]]:
        """The main names that a sentence lacks and, for a pronoun, the previous one's opening."""
        words, names, found = list(map(plain, spelled)), _names(spelled, sentences, common), []
        for number, own in enumerate(sentences):
            refers = number and _PRONOUNS & {words[p] for p in own[:PRONOUN_REACH]}
            before = [sentences[number - 1][:BEFORE_WORDS]] if refers else []
            present = {words[p] for span in (*before, own) for p in span}
            found.append([n for n in names if not {words[p] for p in n} <= present] + before)
        return found


def _names(
    spelled: Sequence[str], sentences: Sequence[range], common: Container[str]
) -> list[range]:
    """The first full mention of each of the most frequent names."""
    words, starts = list(map(plain, spelled)), {sentence.start for sentence in sentences}
    cased = words != list(spelled) and any(map(str.istitle, spelled))

    def is_name(position: int) -> bool:
        word = words[position]
        if not (word.replace("-", "").isalpha() and is_content(word)):
            return False
        if not cased:
            return word.rpartition("-")[2] not in common
        return spelled[position][0].isupper() and not (position in starts and word in common)

    runs = (list(run) for s in sentences for named, run in groupby(s, is_name) if named)
    mentions = [range(run[0], run[-1] + 1)[-NAME_WORDS:] for run in runs]
    counts = Counter(words[mention[-1]] for mention in mentions)
    return [
        max((m for m in mentions if words[m[-1]] == last), key=lambda m: min(len(m), 2))
        for last, _ in counts.most_common(NAMES)
    ]
