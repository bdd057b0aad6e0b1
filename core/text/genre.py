"""What kind of text this is, where it is plainly not a news report. Rules decide."""

from collections import Counter
from typing import Literal

import regex

from core.text.boilerplate import is_sentence
from core.text.lines import is_aside, logical_lines
from core.text.words import count_words, is_korean

Genre = Literal["chat", "list", "opinion", "abstract", "decision"]

MENU = 5  # lines of a word or two, among which "Opinion" is a link and no label
OPENING = 2500  # characters, within which a writer who says "I" has said it

_TIME = r"\[?[\d/.,:\- ]{0,22}(?:[AaPp]\.?[Mm]\.?)?\]?[ -]{0,3}"
_TURN = regex.compile(rf"(?m)^{_TIME}(?:([\p{{L}}#][\w .'#-]{{0,24}}) ?:\s|\[([^\]\n]{{1,12}})\] )")
_QUOTATION = regex.compile(r"“[^“”\n]*[”\n]|\"[^\"\n]*[\"\n]|(?<!\w)[‘'][^\n]{0,400}?[’'](?!\w)")
_FIRST_PERSON = regex.compile(
    r"\b(?:I(?<!(?:War|Part|Phase|Type|Class) I)(?![.-])|[Mm]y|me)\b"
    r"|\b(?:저는|제가|나는|내가|필자\w*|솔직히)\b"
    r"|(?:[어아네고데]요|해야 한다|야 할 것이다|때다)[.!]"
)
_LABEL = regex.compile(
    r"(?im)^\W{0,3}(?:opinion|editorial|commentary|column|op-ed"
    r"|사설|칼럼|시론|기고|오피니언)\b(?! \p{L})"
    r"|^[^.\n]{0,80}(?:\breview:|리뷰)[^.\n]{0,80}$|\b\d(?:\.\d)? out of (?:5|five) stars|★"
)
_MAYBE_REVIEW = regex.compile(r"(?im)^[^.\n]{0,80}(?:\breview|후기[^.\n]{0,80})$")  # or an inquiry
_ABSTRACT = regex.compile(r"(?:본|이) (?:연구|논문)[는은의에]|본고[는에]")
_DECISION = regex.compile(
    r"이 사건|청구인|원심|살피건대|심판대상|판결한다|피고[는가의]|원고[는가의]"
)


def detect_genre(text: str) -> Genre | None:
    """The text's kind, or None for a report. Only Korean has "abstract" and "decision"."""
    lines = [line for line in text.splitlines() if line.strip()]
    if not all(map(is_aside, lines)):  # a page's menus and comments say nothing of its article
        text = "\n".join(s for s in text.splitlines() if not is_aside(s) or _TURN.match(s))
        lines = [line for line in text.splitlines() if line.strip()]
    speakers = Counter(a or b for a, b in _TURN.findall(text))
    if sum(n for n in speakers.values() if n > 1) >= max(4, len(lines) / 2):
        return "chat"
    whole = [text[line] for line in logical_lines(text)]
    loose = sum(count_words(line) for line in whole if not is_sentence(line))
    if len(whole) > 3 and loose > 0.7 * count_words(text):
        return "list"
    if is_korean(text) and len(_DECISION.findall(text)) > 2:
        return "decision"
    if is_korean(text) and _ABSTRACT.search(text) and "밝혔다" not in text:
        return "abstract"
    return "opinion" if _is_opinion(lines) else None


def _is_opinion(lines: list[str]) -> bool:
    """Whether it is labelled as opinion, or its writer often speaks in the first person.

    An "I" that comes only late is someone else's, as in a paper's indented quotations.
    """
    text = "\n".join(lines)
    top = text[:300]
    in_menu = sum(count_words(line) < 3 for line in top.split("\n")) >= MENU
    if _LABEL.search(lines[0][:300] if in_menu else top):
        return True
    told = "\n".join(line for line in lines if not line.endswith("?"))  # "Can I get a refund?"
    personal = [found.start() for found in _FIRST_PERSON.finditer(_QUOTATION.sub("", told))]
    enough = 1 if _MAYBE_REVIEW.search(top) else max(3, 0.012 * count_words(text))
    return len(personal) >= enough and personal[0] < OPENING
