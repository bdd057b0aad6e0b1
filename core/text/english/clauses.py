"""The clauses that an English sentence can lose and stay grammatical and true.

The rules read only closed word classes and punctuation, so they work on lower-cased
corpora. In doubt they offer no cut.
"""

from collections.abc import Iterator, Sequence

import regex

from core.text.clauses import Clause, Flaw, Reading, balanced, nest, parentheses
from core.text.english import lexicon as en
from core.text.words import STOPS, is_mark, word_set

MIN_HEAD = 6  # words that must be left before a cut

_DASHES = frozenset(["-", "--", "–", "—"])
_PICTURE = regex.compile(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_BULLET = regex.compile(rf"[-–*·•‣◦●○■□▪►]$|{_PICTURE.pattern}")
_NUMBERING = regex.compile(r"\d{1,2}[.)]")
_CONJUNCTIONS = frozenset(["and", "but", "yet"])
_LINKS = word_set(
    "however meanwhile still instead also so moreover furthermore nevertheless nonetheless indeed"
    " additionally separately elsewhere now then finally plus besides"
)
_FRONTED = (
    en.PREPOSITIONS
    | _LINKS
    | (en.SUBORDINATORS - {"that"})
    | word_set("last next earlier later today yesterday tonight back far just even first")
)
_TAIL_WORDS = word_set("after because when while despite following amid before whilst")
_TAIL_AFTER_COMMA = _TAIL_WORDS | word_set(
    "which who whose where as although though including with but so"
)
_NEEDS_MORE = word_set(
    "shortly just soon even only long well right immediately moments seconds minutes hours hour"
    " days day weeks week months month years year decades comes came come look looks looked"
    " looking named partly largely mainly simply especially particularly began begins started"
    " starts happened occurred emerged arose time moment times discovered"
)
_SINCE = word_set("into after before")  # "Six weeks into the trial, ..."
_LIMITS = en.NEGATIONS | {"only", "if", "unless", "until", "both", "between", "either", "whether"}
_PLACES = word_set("in on at among across inside outside within with during")
_OCCASIONS = en.CALENDAR | word_set("statement interview addition fact conference meantime")
_POINTERS = word_set(
    "he she they it his her their its this these those that such both others he's she's it's"
    " they're that's another"
)
_SEQUELS = word_set("afterward afterwards then instead neither he'll she'll they'll")
_SUPPLIED = en.FUNCTION_WORDS  # alone in brackets, one mends a quotation: "a fund (to) help"
# A clause with one of these says who makes a claim, or denies it, or sets its terms.
_HEDGES = en.CLAIMS | word_set(
    "deny denies denied denying denial dispute disputes disputed rumour rumours rumor rumors false"
    " falsely wrong wrongly untrue myth unconfirmed unproven alleged allegedly reportedly"
    " supposedly apparently if unless until provided providing assuming pending depending subject"
    " except estimate estimates estimated forecast forecasts theory proposal proposed announced"
)
# And one that opens a sentence with one of these says when, or on what terms, it holds.
_FRAMES = word_set(
    "for from by since under initially originally previously once first before when ago then"
    " earlier back ideally"
)


def read_sentence(words: Sequence[str]) -> Reading:
    """The optional clauses and the flaw of a sentence, given its folded words."""
    opening = _opening(words)
    remarks = (
        c for c in parentheses(words) if words[c.start + 1] not in _SUPPLIED or c.stop - c.start > 3
    )
    asides = [Clause(0, opening, aside=True), *remarks]
    dashes = [i for i in range(opening, len(words)) if _is_dash(words, i)]
    if len(dashes) == 2 and dashes[1] - dashes[0] > 2:
        asides.append(Clause(dashes[0], dashes[1] + 1, aside=True))
    asides += [Clause(i, i + 1, aside=True) for i, word in enumerate(words) if _PICTURE.match(word)]
    asides = nest(words, (c for c in asides if not _hedges(words[c.start : c.stop])))
    hidden = {i for clause in asides for i in range(clause.start, clause.stop)}
    positions = [i for i in range(len(words)) if i not in hidden]
    plain = [words[i] for i in positions]
    if len(plain) < 2:
        return Reading([], Flaw.BROKEN)
    sentence = _Sentence(plain)
    found = [Clause(positions[a], positions[b - 1] + 1) for a, b in sentence.optional()]
    return Reading(nest(words, [*asides, *found]), _flaw(sentence))


def looks_finite(word: str) -> bool:
    """Whether a folded word could start a finite verb group, whatever stands before it."""
    return _surely_finite(word) or word in en.PAST_VERBS or _regular_past(word)


def _hedges(clause: Sequence[str]) -> bool:
    """Whether the sentence would claim more without this clause."""
    concedes = not {"but", "although", "though"}.isdisjoint(clause[:2])
    if concedes and any(map(en.is_negation, clause)):
        return True
    attributes = not en.REPORTING_VERBS.isdisjoint(clause[-2:])
    return attributes or not _HEDGES.isdisjoint(clause) or "long as" in " ".join(clause)


def _flaw(sentence: "_Sentence") -> Flaw:
    words = sentence.words
    spoken = [word for word in words if not is_mark(word)]
    ended = any(word in STOPS for word in words[-3:]) or words[-1].endswith(".")
    if len(spoken) < 4 or not ended or not balanced(words):
        return Flaw.BROKEN
    if spoken[-1] in en.DETERMINERS - {"her", "this"} or words[0] in {",", "...", ")", "which"}:
        return Flaw.BROKEN
    subjectless = spoken[0] in en.AUXILIARIES - {"will", "may", "had", "should"} | {"click"}
    phrase = spoken[0] in en.PREPOSITIONS and "," not in words and not sentence.verbs
    if subjectless or phrase or words[-1] == "?":
        return Flaw.BROKEN
    return Flaw.ANAPHORIC if _points_back(sentence, spoken) else Flaw.NONE


def _points_back(sentence: "_Sentence", spoken: Sequence[str]) -> bool:
    """Whether it needs an earlier sentence, as one that opens on a pronoun does."""
    if spoken[0] in _POINTERS | en.SPEAKERS | _SEQUELS:
        return True
    if {"also", "them", "those"} & set(spoken[:5]):
        return True
    main = sentence.main or 0
    return 0 < main <= 9 and sentence.words[main] in {"he", "she", "they", "that's", "this"}


def _opening(words: Sequence[str]) -> int:
    """Where the sentence starts, past a dateline, a caption's label or a linking word."""
    start = 0
    for i, word in enumerate(words[:12]):
        if _verb(words, i):
            break
        before = words[i - 1] if i else ""
        label = word == ":" and i <= 4 and not {'"', "'", "‘", "“"} & set(words[i + 1 : i + 2])
        dash = _is_dash(words, i) and (before == ")" or (i <= 4 and _lone_dash(words, i)))
        agency = word == ")" and (words[0] == "(" or before in {"cnn", "ap", "reuters", "afp"})
        if label or dash or agency or (i == start and _BULLET.match(word)):
            start = i + 1
    if not start and len(words) > 2 and _NUMBERING.fullmatch("".join(words[:2])):
        start = 2
    rest = words[start : start + 2]
    if len(rest) == 2 and rest[0] in _LINKS | _CONJUNCTIONS and rest[1] == ",":
        return start + 2
    return start + (len(rest) == 2 and rest[0] in _CONJUNCTIONS | {"however", "meanwhile"})


def _is_dash(words: Sequence[str], i: int) -> bool:
    """Not the one in a score or a range, such as "2 - 0"."""
    inside = 0 < i < len(words) - 1 and words[i - 1][-1].isdigit() and words[i + 1][0].isdigit()
    return words[i] in _DASHES and not inside


def _lone_dash(words: Sequence[str], i: int) -> bool:
    return not any(_is_dash(words, j) for j in range(i + 1, len(words)))


def _verb(words: Sequence[str], i: int) -> bool:
    """Whether word `i` looks like the start of a finite verb group."""
    word = words[i]
    if not looks_finite(word):
        return False
    before = [w for w in words[max(0, i - 3) : i] if not _adverb(w)][-1:]
    if not before:
        return i > 0
    if before[0] in en.AUXILIARIES | {"to", "be", "been", "being", "having"}:
        return False
    nominal = en.DETERMINERS - {"this", "these", "those", "some"} | en.PREPOSITIONS | {"'s"}
    return before[0] not in nominal or word in en.AUXILIARIES - {"may", "will", "can"}


def _surely_finite(word: str) -> bool:
    return word in en.AUXILIARIES or word in en.FINITE_VERBS or word == "said"


def _regular_past(word: str) -> bool:
    not_verbs = {"hundred", "united", "aged", "speed", "mohammed", "ahmed", "mohamed", "indeed"}
    return len(word) > 3 and word.endswith("ed") and word.isalpha() and word not in not_verbs


def _adverb(word: str) -> bool:
    common = {"not", "n't", "also", "now", "already", "never", "just", "since", "still", "then"}
    return word in common or (word.endswith("ly") and word not in {"family", "july", "italy"})


class _Sentence:
    """A sentence without its asides."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.end = len(words) - (words[-1] in STOPS)
        self.verbs = [i for i in range(self.end) if _verb(words, i)]
        self.commas = [i for i in range(self.end - 1) if words[i] == ","]
        self.main = self._main_start()

    def optional(self) -> list[tuple[int, int]]:
        if self.main is None:
            return []
        inserts = list(self._inserts(self.main))
        inside = {i for a, b in inserts for i in range(a, b)}
        tails = [i for i in range(self.main, self.end - 2) if i not in inside]
        tails = [i for i in tails if self._opens_tail(i) and self._can_stop(self.main, i, inside)]
        spans = [*inserts, *((i, self.end) for i in tails if self.words[-1] == ".")]
        if self.main and self._front_can_go(self.main, inside):
            spans.append((0, self.main))
        return [(start, stop) for start, stop in spans if not _hedges(self.words[start:stop])]

    def _main_start(self) -> int | None:
        """Where the main clause's subject starts, past a fronted phrase; None if unclear."""
        first = self.words[0]
        comma = self.commas[0] if self.commas else 0
        timed = comma and self.words[comma - 1] in {"ago", "later", "earlier", "on", "year"}
        timed = timed or (comma > 3 and self.words[1] in _NEEDS_MORE and self.words[2] in _SINCE)
        participle = first.endswith(("ing", "ly")) or _regular_past(first)
        if not (first in _FRONTED or timed or participle or first in {"born", "known", "given"}):
            return 0
        if not comma:
            return 0 if first not in en.SUBORDINATORS | _TAIL_WORDS | {"as"} else None
        if first in en.SUBORDINATORS and not any(v < comma for v in self.verbs):
            return None  # "When Elm, Ohio, police came, ..."
        following = self.words[comma + 1]
        if following[0].isdigit() or following in _FRONTED | en.SUBORDINATORS:
            return None
        return comma + 1

    def _inserts(self, main: int) -> Iterator[tuple[int, int]]:
        """Appositives and relative clauses between commas."""
        words, done = self.words, main
        for comma in self.commas:
            if comma <= done:
                continue
            opener = words[comma + 1]
            age = opener.isdigit() and len(opener) < 3
            in_subject = not any(main <= v < comma for v in self.verbs) and comma - main <= 12
            closers = [c for c in self.commas if comma < c <= comma + 30 and self._verb_after(c)]
            sure = [c for c in closers if _surely_finite(words[c + 1])]
            if closers and (in_subject and (not main or closers[0] - comma > 2) or opener == "who"):
                close = closers[0] if closers[0] in sure or not sure else sure[0]
            elif comma + 2 in self.commas and age and not words[comma - 1].isdigit():
                close = comma + 2
                if words[close + 1] not in en.PREPOSITIONS - {"of", "from"} | {"and"}:
                    continue
            else:
                continue
            if (
                opener == "the"
                and "," in words[comma + 1 : close]
                and words[close + 1] in en.CLAIMS
            ):
                continue  # "Ten remain missing, the minister, Ana Ide, said."
            between = [v for v in self.verbs if comma < v < close and _surely_finite(words[v])]
            if not between or en.SUBORDINATORS & set(words[comma:close]):
                done = close
                yield comma, close + 1

    def _verb_after(self, comma: int) -> bool:
        skips = _adverb(self.words[comma + 1])
        return comma + 1 + skips in self.verbs

    def _opens_tail(self, i: int) -> bool:
        word, after = self.words[i], self.words[i + 1]
        if word == "-" and after in {"to", "or"}:  # "mid- to late April"
            return False
        if word == ";" or (_is_dash(self.words, i) and _lone_dash(self.words, i)):
            return True
        if word == "," and self.words[i - 1].isdigit() and self.words[i - 2] == ",":
            return False  # "an April 4, 1996, meeting"
        if word == ",":
            participle = after.endswith("ing") and not after.endswith("thing") and len(after) > 5
            joined = after == "and" and self._clause_follows(i + 2)
            return after in _TAIL_AFTER_COMMA or participle or joined
        if "," in {self.words[i - 1], after} or self.words[i - 1] in _DASHES:
            return False
        if word in {"and", "but"}:
            return self._clause_follows(i + 1) and i - 1 not in self.verbs
        return word in _TAIL_WORDS or (word == "as" and after in en.PRONOUNS - {"it"})

    def _clause_follows(self, i: int) -> bool:
        return i < self.end and (self.words[i] in en.PRONOUNS or _surely_finite(self.words[i]))

    def _can_stop(self, main: int, cut: int, inside: set[int]) -> bool:
        """Whether the words before `cut` are a whole sentence that claims no more than it all."""
        positions = [i for i in range(main, cut) if i not in inside]
        head = [self.words[i] for i in positions]
        if sum(not is_mark(word) for word in head) < MIN_HEAD or not balanced(head):
            return False
        bare = self.words[cut] != ","
        last = head[-1]
        if last in en.FUNCTION_WORDS - {"him", "them", "it", "her"} or last in en.REPORTING_VERBS:
            return False
        if last.endswith(".") or (is_mark(last) and head[-2] == ","):  # 'p.m..' or '"Seven,".'
            return False
        if bare and (last in _NEEDS_MORE or last in en.FINITE_VERBS or last == ","):
            return False
        if "but" in self.words[cut : cut + 2] and not _HEDGES.isdisjoint(head):
            return False  # "He denied it but was convicted."
        if bare and self._sets_time(head, cut):
            return False
        comment = not bare and self.words[cut + 1] in {"which", "who", "whose", "where"}
        if not comment and any(word in _LIMITS or en.is_negation(word) for word in head):
            return False
        joined = {v for v in self.verbs if self.words[v - 1] in {"and", "but"}}
        verbs = [v for v in self.verbs if v in positions and v not in joined]
        opened = sum(
            word in en.SUBORDINATORS | _TAIL_WORDS
            or (word in en.REPORTING_VERBS and i in verbs and "that" not in head)
            for i, word in zip(positions, head, strict=True)
        )
        if len(verbs) <= opened:
            return False
        later = [v for v in self.verbs if v > cut and v not in inside]
        if any(self.words[v - 1] == "," and _surely_finite(self.words[v]) for v in later):
            return False  # the main verb may be still to come
        doubtful = not _surely_finite(self.words[verbs[-1]])
        return not (doubtful and bare and any(self.words[v] in en.AUXILIARIES for v in later))

    def _sets_time(self, head: Sequence[str], cut: int) -> bool:
        """Whether the tail may say when the head holds: "the longest when it opened"."""
        word, after = self.words[cut : cut + 2]
        modal = not {"will", "would", "must", "should", "can", "could", "may"}.isdisjoint(head)
        timed = word in {"after", "before", "while"} and (modal or after[0].isdigit())
        measured = head[-2][0].isdigit()  # "10 min after"
        return timed or measured or word == "when" or "when" in head

    def _front_can_go(self, main: int, inside: set[int]) -> bool:
        front, subject = self.words[:main], self.words[main]
        dated = any(word.isdigit() and len(word) == 4 for word in front)
        if dated or (_LIMITS | _FRAMES) & set(front) or any(map(en.is_negation, front)):
            return False
        if front[0] in _PLACES and _OCCASIONS.isdisjoint(front):  # "In narrow streets, ..."
            return False
        if subject in _POINTERS | en.SPEAKERS or main - 1 in inside:
            return False
        if self.words[0] not in _FRONTED and not self.words[0].endswith("ing"):
            return False
        verb = next((v for v in self.verbs if v >= main and v not in inside), None)
        if verb is None or verb == main or subject in {"and", "but", "or"}:
            return False
        plain = [self.words[i] for i in range(main, verb) if i not in inside]
        return "," not in plain and not en.SUBORDINATORS & set(plain) and self.end - main > MIN_HEAD
