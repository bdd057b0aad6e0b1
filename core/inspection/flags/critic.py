"""The sentences that the critic finds ungrammatical, or changed in meaning."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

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
FAULTS: dict[str, tuple[float, Kind, str]] = {  # by label, and from which probability of it
    "broken": (0.5, "ungrammatical", "is garbled or incomplete"),
    "false": (0.9, "changed_meaning", "changes the meaning of its source"),
}

Labels = dict[str, float]  # the probability of each
Judge = Callable[[str], Labels]  # of a sentence, against one source


class Verdict(NamedTuple):
    sentence: range
    claim: Claim
    labels: Labels
    judge: Judge  # for other wordings of the sentence

    @property
    def sound(self) -> bool:
        return self.labels["ok"] >= SOUND


def verdicts(found: Alignment, claims: Sequence[Claim]) -> Iterator[Verdict]:
    """Each sentence that is no copy is judged against its claim's passages."""
    article, summary = found.article, found.summary
    for sentence, claim in zip(summary.sentences, claims, strict=False):
        passages = [article.text[start:end] for start, end in claim.passages]
        said = summary.said(sentence)
        if passages and _unpunctuated(said) not in map(_unpunctuated, passages):
            judge = partial(_judge, article.language, " ".join(passages))
            yield Verdict(sentence, claim, judge(said), judge)


def criticised(found: Alignment, judged: Sequence[Verdict], trace: Trace | None) -> Iterator[Flag]:
    """It takes less doubt where the entailment model doubts too. A trace names the edit."""
    summary = found.summary
    for sentence, claim, labels, judge in judged:
        least, kind, fault = FAULTS[label := max(FAULTS, key=labels.__getitem__)]
        if labels[label] < (least if claim.supported else SOUND):
            continue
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
def _judge(language: Language, source: str, draft: str) -> Labels:
    if not (CHECKPOINTS / (name := f"{language}-critic")).is_dir():
        raise ModelUnavailable(f"There is no checkpoint {name}.")
    from core.model.critic import load_critic

    return load_critic(name).judge(_words(source), _words(draft))


def _words(text: str) -> list[str]:
    """Many systems write in the Penn Treebank's tokens, where a pound sign is "#"."""
    return [plain(word.text) for word in split_words(normalized(text).replace("#", "£"))]


def _unpunctuated(text: str) -> list[str]:
    return [word for word in _words(text) if not is_mark(word)]
