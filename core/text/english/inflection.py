"""The other forms of an English word, by spelling rules and a list of known words."""

from collections.abc import Container

from core.text.english.headline_forms import IRREGULAR, bases

_PASTS = {base: [p for p in IRREGULAR if IRREGULAR[p] == base] for base in IRREGULAR.values()}


def inflections(word: str, known: Container[str]) -> list[str]:
    """The `known` forms of a folded word, other than itself: "jailed" gives "jail", "jails"..."""
    if word not in known:
        return []
    roots = [root for root in _roots(word) if len(root) > 2 and root in known] or [word]
    found = (form for root in roots for form in _forms(root))
    return [form for form in dict.fromkeys(found) if form != word and form in known]


def _roots(word: str) -> list[str]:
    if word.endswith("ing") and len(word) > 5:
        return bases(word[:-3] + "ed")
    if word.endswith("s") and not word.endswith("ss"):
        return [word[:-3] + "y"] if word.endswith("ies") else [word[:-1], word.removesuffix("es")]
    return bases(word)


def _forms(root: str) -> list[str]:
    stems = [root.removesuffix("e"), root + root[-1]]
    pasts = _PASTS.get(root) or [stem + "ed" for stem in stems]
    by_y = [root[:-1] + "ies", root[:-1] + "ied"] if root.endswith("y") else []
    return [root, root + "s", root + "es", *by_y, *pasts, *(stem + "ing" for stem in stems)]
