"""English word classes: closed lists and a stemmer. All take folded words."""

import re
from functools import lru_cache

from rouge_score_rs.tokenizers import DefaultTokenizer

from core.text.words import is_mark, word_set

DETERMINERS = word_set(
    "a an the this these those his her its their our my your some any each every another no"
)
PRONOUNS = word_set("i you he she it we they there")
SPEAKERS = word_set("i we you my our i'm we're i've we've")
PREPOSITIONS = word_set(
    "about above across after against along amid among around as at before behind below beside"
    " between beyond by despite down during for from in inside into like near of off on onto out"
    " outside over past per since than through throughout to toward towards under unlike until up"
    " upon via with within without"
)
SUBORDINATORS = word_set(
    "that who whom whose which what where when while whereas whether why how if unless although"
    " though because once"
)
AUXILIARIES = word_set(
    "is are was were am has have had does do did will would can could shall should may might must"
    " isn't aren't wasn't weren't hasn't haven't hadn't doesn't don't didn't won't wouldn't can't"
    " cannot couldn't shouldn't wo ca 're 've 'll 'd 'm"
)
NEGATIONS = word_set("not no never nor neither none nobody nothing n't without")
REPORTING_VERBS = word_set(
    "said says say told tells tell claimed claims believe believes believed think thinks thought"
    " insisted insists admitted admits revealed reveals confirmed confirms announced announces"
    " reported warned warns added adds explained explains suggested suggests argued argues heard"
    " feared fears hopes hoped alleged alleges shows showed found ruled stated noted"
)
CLAIMS = word_set(
    "say says said saying told tells claim claims claimed claiming believe believes believed think"
    " thinks thought insist insists insisted allege alleges argue argues argued suggest suggests"
    " suggested warn warns warned fear fears feared according reported stressed"
)
CALENDAR = word_set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april june"
    " july august september october november december"
)
INSTITUTIONS = word_set(
    "inc corp co ltd plc group company university college school hospital council court house"
    " department ministry office agency board committee association institute centre center party"
    " street road county city state states united bank police news times day cup league"
)
# Verbs that can only be finite, and those that may also be participles.
FINITE_VERBS = word_set(
    "became began broke came chose drew drove ate fell flew forgot gave went grew hid knew ran rang"
    " rode rose sang sank saw spoke stole swam swore threw took tore wore withdrew woke wrote blew"
    " comes goes gets makes takes gives wants seems appears remains includes becomes continues"
    " looks lives owns allows expects denies contains provides requires intends says believes"
    " insists admits reveals warns suggests argues thinks"
)
PAST_VERBS = word_set(
    "said told made left found got had held kept led lost met paid put sent set shot sold spent"
    " stood struck won brought bought built caught felt fought heard hit hung quit sat slept sought"
    " taught thought fled beat cut"
)
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | PREPOSITIONS
    | SUBORDINATORS
    | AUXILIARIES
    | NEGATIONS
    | word_set(
        "and or but so yet also just very too then now here more most such only even still ever"
        " all both other own same much many few be been being having him me us them himself herself"
        " itself themselves however meanwhile said says 's it's he's she's that's there's they're"
        " we're i'm i've we've you're mr mr. mrs mrs. ms ms."
    )
)

_UNIT = re.compile(r"[^\W_]+")
# As rouge-score splits a text: into runs of a-z and digits, stemmed from four letters on.
rouge_tokens = DefaultTokenizer(use_stemmer=True).tokenize


@lru_cache(maxsize=100_000)
def is_content(word: str | None) -> bool:
    return word is not None and not is_mark(word) and word not in FUNCTION_WORDS


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def stem(word: str) -> str:
    return " ".join(stems(word))


@lru_cache(maxsize=200_000)
def stems(word: str) -> tuple[str, ...]:
    """The units that ROUGE would count in a word. One with an accent is kept whole."""
    return tuple(rouge_tokens(part)[0] if part.isascii() else part for part in _UNIT.findall(word))
