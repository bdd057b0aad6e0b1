"""Noisy parallel decoding (Gu et al. 2018): edit along a few paths, and keep one that passes."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

from core.editing.trace import CheckedDraft
from core.model.config import ModelConfig
from core.model.rewriter.judge import Judge
from core.model.rewriter.meaning import lost_meaning
from core.model.rewriter.passage import Items, Passage
from core.model.rewriter.policy import Decisions, Lane

NOT_FLUENT = "is not fluent"
NOT_INTRODUCED = "loses an introduction that a later sentence needs"


@dataclass
class Sentence:
    """One sentence of the summary, while its paths are tried."""

    passage: Passage
    start: Items
    copy: Items  # the source's clauses around the starting draft
    introduces: Set[str] = frozenset()  # the words that later sentences need
    scores: Sequence[float] = ()  # as in `Lane`
    lane: Lane | None = None  # the path taken; None if all were refused
    drafts: dict[Items, CheckedDraft] = field(default_factory=dict)


Speller = Callable[[Passage, Items], str]  # a draft as prose


def rewrite(
    sentences: Sequence[Sentence],
    decisions: Decisions,
    config: ModelConfig,
    max_rounds: int,
    judge: Judge | None,
    spell: Speller,
) -> None:
    """Gives each sentence the first path that passes; without a judge, the first path."""
    last: dict[int, Lane] = {}  # by row
    for path in config.paths:
        style = config.styles.index(path.style)
        waiting = [(row, s) for row, s in enumerate(sentences) if not s.lane]
        if path.repairs:  # The last of a lane's rounds changed nothing, unless it was cut short.
            lanes = [
                Lane(row, path, style, last[row].items, before=last[row].history[:-1])
                for row, _ in waiting
                if not last[row].cycled and len(last[row].history) < max_rounds
            ]
        else:
            lanes = [Lane(row, path, style, s.start, s.scores) for row, s in waiting]
        last |= {lane.row: lane for lane in lanes}
        decisions.run(lanes, max_rounds)
        if judge:
            new = [(sentences[lane.row], lane.items) for lane in lanes]
            new = [(sentence, items) for sentence, items in new if items not in sentence.drafts]
            _check(new, judge, config, spell)
            for sentence, items in new:
                sentence.drafts[items].repairs = path.repairs
        for lane in lanes:
            if not judge or not sentences[lane.row].drafts[lane.items].refused:
                sentences[lane.row].lane = lane


def _check(
    drafts: Sequence[tuple[Sentence, Items]], judge: Judge, config: ModelConfig, spell: Speller
) -> None:
    """A draft that equals the copy passes: refusing it would change nothing."""
    waiting = []
    for sentence, items in drafts:
        passage, words = sentence.passage, [item.word for item in items]
        if words == [item.word for item in sentence.copy]:
            sentence.drafts[items] = CheckedDraft(text=spell(passage, items))
        elif sentence.introduces - set(words):
            refused = lost_meaning(passage, items) or NOT_INTRODUCED
            sentence.drafts[items] = CheckedDraft(text=spell(passage, items), refused=refused)
        else:
            waiting.append((sentence, items))
    found = check_drafts([(s.passage, items) for s, items in waiting], judge, config, spell)
    for (sentence, items), checked in zip(waiting, found, strict=True):
        sentence.drafts[items] = checked


def check_drafts(
    drafts: Sequence[tuple[Passage, Items]], judge: Judge, config: ModelConfig, spell: Speller
) -> list[CheckedDraft]:
    """The rules first, and the judge on what they pass."""
    found, waiting = [], []
    for passage, items in drafts:
        checked = CheckedDraft(text=spell(passage, items), refused=lost_meaning(passage, items))
        found.append(checked)
        if not checked.refused:
            borrows = any(0 <= item.at < passage.sentence.start for item in items)
            read = range(len(passage.words)) if borrows else passage.sentence
            waiting.append((spell(passage, tuple(map(passage.copy, read))), checked))
    if waiting:
        scores = judge.scores([source for source, _ in waiting], [c.text for _, c in waiting])
        for (_, checked), score in zip(waiting, scores, strict=True):
            checked.score = round(score, 2)
            checked.refused = NOT_FLUENT if score < config.min_fluency else None
    return found
