"""How a headline rewrites a sentence's words: the present for the past, and abbreviations."""

from collections.abc import Container, Sequence

ABBREVIATIONS = {
    ("united", "states"): "US",
    ("united", "nations"): "UN",
    ("european", "union"): "EU",
    ("prime", "minister"): "PM",
}
FUTURE = {"will": "to"}
IRREGULAR = {
    past: base
    for base, *pasts in map(
        str.split,
        """beat beaten,become became,begin began begun,blow blew blown,break broke broken,
        bring brought,build built,buy bought,catch caught,choose chose chosen,come came,
        draw drew drawn,drive drove driven,fall fell fallen,feel felt,fight fought,find found,
        flee fled,fly flew flown,freeze froze frozen,get got,give gave given,go went gone,
        grow grew grown,hear heard,hold held,keep kept,lay laid,lead led,leave left,lose lost,
        make made,meet met,overcome overcame,pay paid,rise rose risen,run ran,say said,
        see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,sink sank sunk,
        slide slid,speak spoke spoken,spend spent,stand stood,steal stole stolen,strike struck,
        sweep swept,take took taken,tell told,throw threw thrown,undergo underwent undergone,
        uphold upheld,win won,withdraw withdrew withdrawn,write wrote written,
        beat beat,cut cut,hit hit,put put,quit quit,set set,shut shut""".split(","),
    )
    for past in pasts
}


def is_past(word: str) -> bool:
    return word in IRREGULAR or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def bases(word: str) -> list[str]:
    """The verbs that a past form might come from, as "hoped" might from "hope" or "hop"."""
    if word in IRREGULAR:
        return [IRREGULAR[word]]
    if len(word) < 4 or not word.endswith("ed"):
        return []
    found = [word[:-1], word[:-2]]
    by_y = [word[:-3] + "y"] if word[-3] == "i" else []
    undoubled = [word[:-3]] if word[-3] == word[-4] else []
    return [*by_y, *found, *undoubled]


def present_forms(word: str, known: Container[str]) -> tuple[str, ...]:
    """A folded past form's present tense, singular and plural; none unless the first is `known`."""
    for base in bases(word):
        if base.endswith("y") and base[-2:-1] not in "aeiou":
            singular = base[:-1] + "ies"
        else:
            singular = base + ("es" if base.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")
        if singular in known:
            return singular, base
    return ()


def headline_forms(word: str, following: str, known: Container[str]) -> Sequence[str]:
    """What a headline may write for a folded word, or for it and the `following` one together."""
    short = FUTURE.get(word) or ABBREVIATIONS.get((word, following))
    return (short,) if short else present_forms(word, known)
