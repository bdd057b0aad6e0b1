"""What an English sentence needs: introductions, antecedents, and the sentence that refutes it.

Names are told by their capitals, so those rules do nothing on a lower-cased corpus.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from core.text.clauses import Dependency, Flaw
from core.text.cohesion import antecedents, lead, one_word, some
from core.text.english import lexicon as en
from core.text.words import is_mark, word_set

_HONORIFICS = word_set("mr mrs ms miss dr prof professor sir dame judge justice")
PERSONAL = word_set("he she his her him he's she's he'll she'll he'd she'd")
DEMONSTRATIVES = word_set("this that that's these those such")
_IMPERSONAL = word_set("it its they their them")
PEOPLE = word_set(
    "man woman boy girl mother father son daughter wife husband brother sister teenager teen child"
    " suspect victim driver officer spokesman spokeswoman judge official student doctor"
)
_SAYS = word_set("said says told added wrote")
# After "the", these mean something that was named before, also where they open no sentence.
_GENERAL = PEOPLE | word_set(
    "company firm group team club agency organisation organization charity band couple pair family"
    " study report research researchers authors scientists survey findings results plan proposal"
    " bill measure move decision ruling deal project scheme programme program incident attack crash"
    " case lawsuit change changes announcement news problem issue idea latter former result rest"
)
DEFINING = word_set("of that to which who for behind by between")
_COMPARING = regex.compile(
    r"\bhad (?:been )?(?:expect|forecast|predict|estimat)\w+|^(?:\S+ ){0,2}(?:same|similar|other)\b"
    r"|^(?:\S+ ){0,4}(?:too ,|likewise|similarly|therefore|as a result|in response|by contrast)\b"
    r"|^(?:all|both|the) (?:two|three|four|five)\b(?! \w+s\b)|\bof that\b|^(?:\S+ ){1,4}later\b"
    r"|^(?:the (?:old|remaining|second|latter)|failure to|\w+ of (?:its|their))\b"
    r"|^after all\b|\b(?:this|these|such) (?!(?:year|week|month|season|morning|summer|winter"
    r"|spring|autumn|fall|weekend|time|afternoon|evening|paper|study|as)\b)"
)
_REFUTES = regex.compile(
    r"\b(?:wrong|false|untrue|myth|mistaken|misleading|baseless|unfounded|hoax|den(?:y|ie[sd])"
    r"|disputes|disputed|only if|not be (?:verified|confirmed)"
    r"|(?:not|n't) (?:\w+ )?(?:true|so|the case|right|correct|happen|work))\b"
)
_CLAIM = regex.compile(r"\b(?:the|that|this|those) (?:claim|allegation|charge|report|accusation)")
_BELIEF = regex.compile(
    r"\b(?:for (?:years|decades|centuries)|used to|(?:long|once|widely|often|commonly) (?:been )?"
    r"(?:thought|believed|said|assumed|held)|(?:many|most|you) (?:\w+ )?(?:think|believe|assume)"
    r"|at first|initially|originally)\b"
)
_TURNS = word_set("but yet however actually instead now")


def find_dependencies(
    spelled: Sequence[str], words: Sequence[str], sentences: Sequence[range], flaws: Sequence[Flaw]
) -> list[Dependency]:
    """All of an article's dependencies. `words` are those of `spelled`, folded."""
    names = _Names(spelled, words, sentences)
    first = lead(sentences, flaws)
    dependencies = [*names.dependencies(), *_descriptions(spelled, words, sentences, first)]
    dependencies += _short_forms(spelled)
    previous = range(0)
    for sentence, flaw, before in zip(sentences, flaws, antecedents(sentences, flaws), strict=True):
        opening = words[sentence.start : sentence.start + 2][words[sentence.start] in _TURNS :]
        if before and not DEMONSTRATIVES.isdisjoint(opening[:1]):  # the very last sentence
            before = previous
        dependencies += _pointers(words, sentence, flaw, before, first, names)
        previous = sentence
        if words[sentence.start : sentence.stop].count('"') % 2:  # nothing mends half a quotation
            dependencies.append(Dependency(sentence, ()))
    for sentence, after, flaw in zip(sentences, sentences[1:], flaws[1:], strict=False):
        if _reverses(words[sentence.start : sentence.stop], words[after.start : after.stop], flaw):
            dependencies.append(Dependency(sentence, (after,)))
    return dependencies


def definitions(spelled: Sequence[str]) -> dict[str, int]:
    """Where each short form that is used again is defined, as in "… Flood Board (RFB)"."""
    counts = Counter(spelled)
    bracketed = (i for i in range(1, len(spelled) - 1) if spelled[i - 1] + spelled[i + 1] == "()")
    short = (i for i in bracketed if sum(map(str.isupper, spelled[i])) > 1 and i > 2)
    return {spelled[i]: i for i in reversed(list(short)) if counts[spelled[i]] > 1}


def _short_forms(spelled: Sequence[str]) -> Iterator[Dependency]:
    defined = definitions(spelled)
    for i, word in enumerate(spelled):
        if i > (at := defined.get(word.removesuffix("'s").removesuffix("’s"), i)):
            yield Dependency(one_word(i), (one_word(at),))


class _Names:
    """The runs of capitalised words, and which of them name a person."""

    def __init__(
        self, spelled: Sequence[str], words: Sequence[str], sentences: Sequence[range]
    ) -> None:
        self.spelled = spelled
        self.words = [word.removesuffix("'s").removesuffix(".") for word in words]
        self.common = {word for word, own in zip(self.words, spelled, strict=True) if own.islower()}
        starts = {sentence.start for sentence in sentences}
        self.runs = [run for sentence in sentences for run in self._runs(sentence)]
        self.named = [False] * len(words)
        for run in self.runs:  # a lone word may have its capital only for opening the sentence
            self.named[run[-1]] = len(run) > 1 or run.start not in starts
        self.full: dict[str, list[range]] = defaultdict(list)  # by short name, as first words
        for run in self.runs:
            for short in self._short_names(run):
                self.full[short].append(
                    one_word(run[-2] if short == self.words[run[-1]] else run[1])
                )
        self.people = self._people(len(words))

    def dependencies(self) -> Iterator[Dependency]:
        """A surname, a given name or a short form needs an earlier mention in full."""
        for run in self.runs:
            mentions = some(self.full.get(self.words[run[0]], [])) if len(run) == 1 else ()
            if earlier := tuple(mention for mention in mentions if mention.start < run.start):
                yield Dependency(run, earlier)
            if self._described(run):
                yield Dependency(run, (one_word(run.stop + 2),))

    def _described(self, run: range) -> bool:
        """Whether this is a name's first mention, and only the words after it say who it is."""
        after = self.words[run.stop : run.stop + 3]
        if len(run) not in (2, 3) or len(after) < 3 or after[0] != ",":
            return False
        before = self.words[run.start - 1] if run.start else "."
        titled = not is_mark(before or ".") and before not in en.FUNCTION_WORDS | _SAYS
        first = self.full.get(self.words[run[-1]], [run])[0].start in run
        return first and not titled and after[1] in {"a", "an", "the", "who", "head", "director"}

    def _runs(self, sentence: range) -> Iterator[range]:
        def is_name(i: int) -> bool:
            word = self.words[i]
            if word in en.FUNCTION_WORDS or word in _HONORIFICS or word in en.CALENDAR:
                return False
            plain = i == sentence.start and word in self.common
            return self.spelled[i][0].isupper() and not plain

        start = sentence.start
        for i in sentence:
            if not is_name(i):
                start = i + 1
            elif (
                self.spelled[i].endswith(("'s", "’s"))
                or i + 1 not in sentence
                or not is_name(i + 1)
            ):
                yield range(start, i + 1)
                start = i + 1

    def _short_names(self, run: range) -> Iterator[str]:
        if len(run) < 2:
            return
        last = self.words[run[-1]]
        if last not in self.common and last not in en.INSTITUTIONS:
            yield last
            if len(run) == 2 and self._speaks(run):
                yield self.words[run[0]]
        if len(run) > 2 and self.words[run.stop : run.stop + 1] != ["("]:
            yield "".join(self.words[i][0] for i in run if self.words[i])

    def _speaks(self, run: range) -> bool:
        """Whether a title, an age or a word of saying beside the name shows it to be a person's."""
        before, after = self.words[max(0, run.start - 1)], self.words[run.stop : run.stop + 2]
        aged = after[:1] == [","] and (
            after[-1] == "who" or (after[-1].isdigit() and len(after[-1]) < 3)
        )
        return before in _HONORIFICS | _SAYS or aged or not _SAYS.isdisjoint(after[:1])

    def _people(self, count: int) -> list[tuple[range, ...]]:
        """For each position, the mentions so far of the person who was mentioned last."""
        alone = {self.words[run[0]] for run in self.runs if len(run) == 1}
        surnames = {self.words[run[-1]] for run in self.runs if self._speaks(run)}
        surnames |= alone & self.full.keys()
        ends = {run[-1]: run for run in self.runs if self.words[run[-1]] in surnames}
        mentions: dict[str, list[range]] = defaultdict(list)
        found: list[tuple[range, ...]] = []
        latest: tuple[range, ...] = ()
        for i in range(count):
            found.append(latest)
            if i in ends or self.words[i] in PEOPLE:
                mentions[self.words[i]].append(one_word(i))
                latest = some(mentions[self.words[i]])
        return found


def _pointers(
    words: Sequence[str], sentence: range, flaw: Flaw, before: range, first: range, names: _Names
) -> Iterator[Dependency]:
    spoken = [i for i in sentence if not is_mark(words[i])]
    unquoted = _unquoted(words, sentence)
    pronoun = next((i for i in unquoted if words[i] in PERSONAL), None)
    if pronoun is not None and names.runs:
        person = names.people[pronoun]
        named = any(names.named[i] for i in unquoted if i < pronoun)
        early = words[pronoun] in {"he", "she"} or pronoun in spoken[:3]
        if not named and (person[-1].start < sentence.start if person else early):
            yield Dependency(one_word(pronoun), person or (before,))
            if pronoun == spoken[0]:
                return
    if sentence.start <= first.start:
        return
    if flaw == Flaw.ANAPHORIC and spoken and words[spoken[0]] in en.SPEAKERS:
        yield Dependency(sentence, (range(sentence.start),))
    elif flaw == Flaw.ANAPHORIC or _COMPARING.search(" ".join(words[i] for i in spoken[:12])):
        yield Dependency(sentence, (before,))
    elif pointing := [i for i in unquoted if words[i] in PERSONAL | _IMPERSONAL]:
        # Its antecedent may be in the sentence, but it had better not open a summary.
        yield Dependency(one_word(pointing[0]), (range(sentence.start),), sure=False)


def _unquoted(words: Sequence[str], sentence: range) -> list[int]:
    marks = accumulate(int(words[i] == '"') for i in sentence)
    return [i for i, count in zip(sentence, marks, strict=True) if count % 2 == 0]


def _descriptions(
    spelled: Sequence[str], words: Sequence[str], sentences: Sequence[range], first: range
) -> Iterator[Dependency]:
    """A subject such as "the company" needs an earlier mention of its noun, or else the lead."""
    mentions: dict[str, list[range]] = defaultdict(list)
    for sentence in sentences:
        for i in sentence[:-2] if sentence.start > first.start else ():
            if words[i] != "the" or not spelled[i + 1].islower() or words[i + 2] in DEFINING:
                continue
            noun = words[i + 1].removesuffix("'s")
            general = noun in _GENERAL or noun.endswith("-year-old")
            opens = (
                i == sentence.start or words[i - 1] in {",", '"', "but"} or words[i - 1] in _SAYS
            )
            named = spelled[i + 2][0].isupper()
            if opens and not named and (general or i == sentence.start):
                yield Dependency(one_word(i + 1), some(mentions[noun]) or (first,), sure=general)
            elif not named:  # it had better not open a summary
                yield Dependency(one_word(i + 1), (range(sentence.start),), sure=False)
        for i in sentence:
            mentions[words[i].removesuffix("'s")].append(one_word(i))


def _reverses(sentence: Sequence[str], after: Sequence[str], flaw: Flaw) -> bool:
    """Whether the next sentence takes back what this one says."""
    said, following = " ".join(sentence), " ".join(after)
    turns = after[0] in _TURNS or "however" in after[:6] or following.startswith("in fact")
    if _REFUTES.search(following.replace("n't", " not")):
        return turns or flaw == Flaw.ANAPHORIC or _CLAIM.search(following) is not None
    return turns and _BELIEF.search(said) is not None
