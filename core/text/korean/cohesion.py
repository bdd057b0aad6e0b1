"""What a Korean sentence needs: its subject's introduction, and the sentence that refutes it.

Korean names a thing once, and from then on uses a bare noun (시는, 회사는) or no subject at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

from core.text.clauses import Dependency, Flaw, Reading
from core.text.cohesion import antecedents, lead, one_word, some
from core.text.korean.clauses import find_subject
from core.text.rules import Morpheme
from core.text.words import word_set

_POINTING = regex.compile(
    r"^(?:이|그|같은|반면|대신|나머지|또 다른|이후"
    r"|그러자|그러면|그렇게|이렇게|이처럼|이런|그런"
    r"|여기에?|이때|이것\w*|그것\w*|이들\w*)\b"
    r"|\b(?:그|이를|이에|이는|이러한|이와|이 같은|그러한)\b"
)
_TITLE = regex.compile(
    r"(?:\w{0,4}(?:장|관|사|원|수|표|독|령|리|인|감|가)|씨|군|양|선수|코치|후보)(?:[은는이가의도와과을를]|에게)?"
)
_REFUTES = regex.compile(
    r"사실이 아니|사실무근|사실과 다르|부인했|반박했|틀렸|오해|그렇지 않[다았]|근거가 없"
)
_TURNS = word_set("그러나 하지만 그런데 다만 이는 이에")


def find_dependencies(
    words: Sequence[str],
    parts: Sequence[Sequence[Morpheme]],
    sentences: Sequence[range],
    readings: Sequence[Reading],
) -> list[Dependency]:
    flaws = [reading.flaw for reading in readings]
    first = lead(sentences, flaws)
    dependencies, previous = list(_surnames(words, parts)), range(0)
    mentions: dict[str, list[range]] = defaultdict(list)
    for sentence, reading, before in zip(
        sentences, readings, antecedents(sentences, flaws), strict=True
    ):
        aside = {sentence.start + i for c in reading.clauses if c.aside for i in range(*c[:2])}
        spoken = [i for i in sentence if parts[i] and i not in aside]
        subject = find_subject([parts[i] for i in spoken])
        if spoken and sentence.start > first.start:
            opening = " ".join(words[i] for i in spoken[:6])
            titled = len(spoken) > 1 and _is_surname(words, parts, spoken[0])
            points = _POINTING.search(opening) and not titled and not opening.startswith("이 사건")
            if points and not opening.startswith("이들"):
                dependencies.append(Dependency(sentence, (previous,)))
            elif subject is None or reading.flaw == Flaw.ANAPHORIC:
                dependencies.append(
                    Dependency(sentence, (before,), topical=reading.flaw != Flaw.ANAPHORIC)
                )
            elif not titled and not _is_named([parts[i] for i in spoken[: subject + 1]]):
                noun = _noun(parts[spoken[subject]])
                dependencies.append(
                    Dependency(sentence, some(mentions[noun]) or (first,), topical=True)
                )
        previous = sentence
        for i in spoken:
            noun = _noun(parts[i])
            for cut in range(min(len(noun), 8)):  # 해솔시 introduces 시
                mentions[noun[cut:]].append(one_word(i))
    for sentence, after in zip(sentences, sentences[1:], strict=False):
        if words[after.start] in _TURNS and _REFUTES.search(" ".join(words[i] for i in after)):
            dependencies.append(Dependency(sentence, (after,)))
    return dependencies


def _noun(word: Sequence[Morpheme]) -> str:
    return "".join(m.form for m in word if m.tag[0] in "NXS" and m.form != "들")


def _is_named(subject: Sequence[Sequence[Morpheme]]) -> bool:
    """Whether a subject says who it is: it has a proper noun, or is a phrase of some length."""
    return len(subject) > 3 or any(m.tag in {"NNP", "SL"} for word in subject for m in word)


def _is_surname(words: Sequence[str], parts: Sequence[Sequence[Morpheme]], i: int) -> bool:
    """Whether word `i` is a surname before a title, as in "김 시장은"."""
    alone = len(words[i]) == 1 and len(parts[i]) == 1 and parts[i][0].tag == "NNP"
    return alone and i + 1 < len(words) and _TITLE.fullmatch(words[i + 1]) is not None


def _surnames(words: Sequence[str], parts: Sequence[Sequence[Morpheme]]) -> Iterator[Dependency]:
    """A surname with a title needs the full name, and "A씨" its first mention."""
    full: dict[str, list[range]] = defaultdict(list)
    for i, word in enumerate(words):
        aged = words[i + 1 : i + 2] == ["("] and i + 4 < len(words)  # "A(43)씨"
        if lettered := regex.match(
            r"([a-z]|\w모)(?:씨|군|양)", word + words[i + 4] if aged else word
        ):
            if full[lettered[0]]:
                yield Dependency(one_word(i), (full[lettered[0]][0],))
            full[lettered[0]].append(one_word(i))
        elif _is_surname(words, parts, i) or regex.fullmatch(r"\w씨\w?", word):
            if full[word[0]]:
                yield Dependency(one_word(i), some(full[word[0]]))
        elif parts[i] and parts[i][0].tag == "NNP" and len(parts[i][0].form) == 3:
            full[word[0]].append(one_word(i))
