"""The check: a critic reads each sentence's draft, and a refused sentence is edited again.

This is noisy parallel decoding (Gu et al. 2018), with the critic in the teacher's place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from core.editing.draft import TAIL, Content, Draft, contents_of
from core.editing.loop import Refinement, refine_batch
from core.editing.oracle import copy_by_rule
from core.editing.trace import CheckedDraft
from core.model.critic import Critic
from core.model.rewriter.passage import Passage
from core.model.rewriter.policy import Decoder, RewriterPolicy, Steering
from core.model.rewriter.routes import LENGTH_BIAS
from core.text.clauses import balanced
from core.text.wording import plain
from core.text.words import STOPS

CAREFUL_BIAS = 2.0  # toward keeping each word, in the last try
REASONS = {"broken": "is ungrammatical", "false": "changes the meaning"}  # by the critic's label
OPEN_QUOTATION = "leaves a quotation or a bracket open"
NO_STOP = "has lost its full stop"

Speller = Callable[[Sequence[Content]], str]  # a draft as prose


@dataclass
class Sentence:
    """One sentence of the summary, while it is edited and checked."""

    passage: Passage
    start: Draft
    steering: Steering
    copy: Sequence[Content]  # the source's clauses around the starting draft
    passed: Refinement | None = None
    drafts: dict[tuple[str, ...], CheckedDraft] = field(default_factory=dict)  # by their words

    @property
    def allowed_copy(self) -> list[Content]:
        """Without the banned words, and without their tails."""
        banned = {at for word, at in self.copy if word in self.passage.banned}
        return [
            (word, at)
            for word, at in self.copy
            if at not in banned and not (word.startswith(TAIL) and at and at - 1 in banned)
        ]

    @property
    def cut_by_rule(self) -> bool:
        return not self.passed and self.allowed_copy != list(self.copy)


def rewrite(
    sentences: Sequence[Sentence],
    decoder: Decoder,
    max_rounds: int,
    critic: Critic | None,
    spell: Speller,
) -> list[Refinement]:
    """For each sentence, the first try that passes, or else a rule's copy.

    The first try is steered by the extractor, which at times breaks a sentence. So a refused
    sentence is tried unsteered, and then unsteered but keeping more words, in the order that they
    have. Without a critic there is one try, which is the model's alone.
    """
    next_id = 1 + max((token.id for sentence in sentences for token in sentence.start), default=-1)
    for steer in (_steered, _unsteered, _careful) if critic else (_unsteered,):
        waiting = [sentence for sentence in sentences if not sentence.passed]
        policy = RewriterPolicy(decoder, [steer(sentence.steering) for sentence in waiting])
        made = refine_batch([sentence.start for sentence in waiting], policy, max_rounds, next_id)
        if not critic:
            return made
        for sentence, edited in zip(waiting, made, strict=True):
            next_id = max(next_id, edited.next_id)
            if not _checked(sentence, contents_of(edited.draft), critic, spell).refused:
                sentence.passed = edited
    results = []
    for sentence in sentences:
        copy = sentence.allowed_copy
        results.append(sentence.passed or copy_by_rule(sentence.start, copy, next_id))
        next_id = max(next_id, results[-1].next_id)
    return results


def _steered(steering: Steering) -> Steering:
    return steering


def _unsteered(steering: Steering) -> Steering:
    return steering._replace(keep_bias=LENGTH_BIAS, first_gains={})


def _careful(steering: Steering) -> Steering:
    return _unsteered(steering)._replace(keep_bias=CAREFUL_BIAS, may_move=False)


def _checked(
    sentence: Sentence, draft: Sequence[Content], critic: Critic, spell: Speller
) -> CheckedDraft:
    """A draft that equals the copy passes unread: refusing it would change nothing."""
    if (words := _words(draft)) in sentence.drafts:
        return sentence.drafts[words]
    checked = sentence.drafts[words] = CheckedDraft(text=spell(draft))
    if words == _words(sentence.copy):
        return checked
    source = sentence.passage.support(words)
    if balanced(source) and not balanced(words):
        checked.refused = OPEN_QUOTATION
    elif _stopped(source) and not _stopped(words):
        checked.refused = NO_STOP
    if checked.refused:
        return checked
    labels = critic.judge(source, words)
    checked.probability = round(labels["ok"], 3)
    if labels["ok"] < critic.config.threshold:
        checked.refused = REASONS[max(REASONS, key=labels.__getitem__)]
    return checked


def _stopped(words: Sequence[str]) -> bool:
    return "".join(words).rstrip("\"')]").endswith(tuple(STOPS))


def _words(draft: Sequence[Content]) -> tuple[str, ...]:
    return tuple(plain(text) for text, _ in draft)
