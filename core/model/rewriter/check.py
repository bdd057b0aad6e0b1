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

CAREFUL_BIAS = 2.0  # toward keeping each word, in the last try
REASONS = {"broken": "is ungrammatical", "false": "changes the meaning"}  # by the critic's label
OPEN_QUOTATION = "leaves a quotation or a bracket open"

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
    for make in (_steered, _retries) if critic else (_raw,):
        tries = [(s, steering) for s in sentences if not s.passed for steering in make(s.steering)]
        policy = RewriterPolicy(decoder, [steering for _, steering in tries])
        made = refine_batch([s.start for s, _ in tries], policy, max_rounds, next_id)
        if not critic:
            return made
        next_id = max([next_id, *(each.next_id for each in made)])
        _check([(s, each) for (s, _), each in zip(tries, made, strict=True)], critic, spell)
    results = []
    for sentence in sentences:
        copy = sentence.allowed_copy
        results.append(sentence.passed or copy_by_rule(sentence.start, copy, next_id))
        next_id = max(next_id, results[-1].next_id)
    return results


def _steered(steering: Steering) -> list[Steering]:
    return [steering]


def _retries(steering: Steering) -> list[Steering]:
    unsteered = steering._replace(keep_bias=LENGTH_BIAS, first_gains={})
    return [unsteered, unsteered._replace(keep_bias=CAREFUL_BIAS, may_move=False)]


def _raw(steering: Steering) -> list[Steering]:
    return _retries(steering)[:1]


def _check(tries: Sequence[tuple[Sentence, Refinement]], critic: Critic, spell: Speller) -> None:
    """A draft that equals the copy passes unread: refusing it would change nothing."""
    contents = [contents_of(made.draft) for _, made in tries]
    asked, verdicts = [], []
    for (sentence, _), draft in zip(tries, contents, strict=True):
        if (words := _words(draft)) in sentence.drafts:
            continue
        checked = sentence.drafts[words] = CheckedDraft(text=spell(draft))
        if words == _words(sentence.copy):
            continue
        source = sentence.passage.support(words)
        if balanced(source) and not balanced(words):
            checked.refused = OPEN_QUOTATION
        else:
            asked.append((source, words))
            verdicts.append(checked)
    for checked, labels in zip(verdicts, critic.judge(asked), strict=True):
        checked.probability = round(labels["ok"], 3)
        if labels["ok"] < critic.config.threshold:
            checked.refused = REASONS[max(REASONS, key=labels.__getitem__)]
    for (sentence, made), draft in zip(tries, contents, strict=True):
        if not sentence.passed and not sentence.drafts[_words(draft)].refused:
            sentence.passed = made
            tried = list(sentence.drafts)
            for later in tried[
                tried.index(_words(draft)) + 1 :
            ]:  # The trace ends on the one taken.
                del sentence.drafts[later]


def _words(draft: Sequence[Content]) -> tuple[str, ...]:
    return tuple(plain(text) for text, _ in draft)
