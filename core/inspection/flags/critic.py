"""The sentences that the critic finds ungrammatical, or changed in meaning."""

from collections.abc import Iterator, Sequence
from functools import partial

from core.editing.trace import Trace
from core.errors import ModelUnavailable
from core.inspection.flags.kinds import EDITS, Flag, Kind, flag_words
from core.inspection.flags.undoing import faulty_edit
from core.metrics.faithfulness import Claim
from core.metrics.typography import normalized
from core.paths import CHECKPOINTS
from core.recent import recent
from core.text.alignment import Alignment
from core.text.language import Language
from core.text.wording import plain
from core.text.words import is_mark, split_words

# A flag accuses, where the editor's check only asks for another draft, so it takes more doubt.
SOUND = 0.5  # the probability of "ok" from which a sentence passes
FAULTS: dict[str, tuple[Kind, str]] = {  # by the critic's label
    "broken": ("ungrammatical", "is garbled or incomplete"),
    "false": ("changed_meaning", "changes the meaning of its source"),
}


def criticised(found: Alignment, claims: Sequence[Claim], trace: Trace | None) -> Iterator[Flag]:
    """Each sentence is judged against its claim's passages. With steps, a flag names its edit."""
    article, summary = found.article, found.summary
    for sentence, claim in zip(summary.sentences, claims, strict=False):
        passages = [article.text[start:end] for start, end in claim.passages]
        said = summary.said(sentence)
        if not passages or _unpunctuated(said) in map(_unpunctuated, passages):
            continue
        judge = partial(_judge, article.language, " ".join(passages))
        if (labels := judge(said))["ok"] >= SOUND:
            continue
        kind, fault = FAULTS[max(FAULTS, key=labels.__getitem__)]
        message = f"{summary.quote(sentence[0], sentence[-1], most=6)} {fault}."
        flag = flag_words(summary, kind, sentence[0], sentence[-1], message)
        if trace is not None and trace.steps:
            flag.edit = faulty_edit(trace, sentence, judge, SOUND)
        if edit := flag.edit:
            undoing = "mends it" if edit.mends else "helps most, but leaves another fault"
            flag.message += (
                f" The editor {EDITS[edit.kind]} “{edit.words}”: undoing that {undoing}."
            )
        yield flag


@recent(256)
def _judge(language: Language, source: str, draft: str) -> dict[str, float]:
    if not (CHECKPOINTS / (name := f"{language}-critic")).is_dir():
        raise ModelUnavailable(f"There is no checkpoint {name}.")
    from core.model.critic import load_critic

    return load_critic(name).judge(_words(source), _words(draft))


def _words(text: str) -> list[str]:
    return [plain(word.text) for word in split_words(normalized(text))]


def _unpunctuated(text: str) -> list[str]:
    return [word for word in _words(text) if not is_mark(word)]
