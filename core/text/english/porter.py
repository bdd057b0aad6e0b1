"""Porter's stemmer (1980), with the departures of NLTK's, which ROUGE uses.

A test holds the two equal. NLTK's is not called, as importing it takes longer than importing torch.
"""

from collections.abc import Mapping


def _table(pairs: str) -> dict[str, str]:
    return {old: new for old, _, new in (pair.partition(">") for pair in pairs.split())}


_IRREGULAR = _table(
    "skies>sky sky>sky dying>die lying>lie tying>tie news>news howe>howe innings>inning"
    " inning>inning outings>outing outing>outing cannings>canning canning>canning"
    " proceed>proceed exceed>exceed succeed>succeed"
)
_PLURAL = _table("sses>ss ies>i ss>ss s")
_DOUBLE_SUFFIX = _table(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous"
    " ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al"
    " iviti>ive biliti>ble fulli>ful"
)
_SUFFIX = _table("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_LAST_SUFFIX = _table("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")


def stem(word: str) -> str:
    lower = word.lower()
    if lower in _IRREGULAR or len(word) <= 2:
        return _IRREGULAR.get(lower, lower)
    word = lower[:-1] if lower[1:] == "ies" else _replace(lower, _PLURAL, 0)
    word = _without_tense(word)
    if len(word) > 2 and word[-1] == "y" and _shape(word)[-2] == "c":
        word = word[:-1] + "i"

    word = _replace(word, {"alli": "al"}, 1)
    if word.endswith("logi") and _measure(word[:-3]):
        word = word[:-1]
    word = _replace(_replace(word, _DOUBLE_SUFFIX, 1), _SUFFIX, 1)
    word = _replace(word, {"ion": ""} if word.endswith(("sion", "tion")) else _LAST_SUFFIX, 2)

    if word.endswith("e") and _measure(word[:-1]) and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return _replace(word, {"eed": "ee"}, 1)
    root = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:] == root[-1] * 2 and _shape(root)[-1] == "c":
        return root if root[-1] in "lsz" else root[:-1]
    return root + "e" if root.endswith(("at", "bl", "iz")) or _is_short(root) else root


def _replace(word: str, endings: Mapping[str, str], measure: int) -> str:
    """Only the longest ending is tried, and it must leave a root of that measure."""
    for size in range(min(len(word), 7), 0, -1):
        if (new := endings.get(word[-size:])) is not None:
            return word[:-size] + new if _measure(word[:-size]) >= measure else word
    return word


def _shape(word: str) -> str:
    """A "v" for each vowel and a "c" for each consonant. After a consonant, "y" is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape[-1:] == "c") else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    """Whether it is one short syllable, like "hop", which an "e" makes long."""
    shape = _shape(word)
    closed = shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")
    return closed and shape.count("vc") == 1
