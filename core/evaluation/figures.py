"""What can be counted in one summary and its trace, without a model."""

from bisect import bisect_right
from collections.abc import Container, Sequence
from itertools import groupby, pairwise
from statistics import mode

from core.editing.trace import Trace, TraceToken
from core.metrics.rouge import token_lines
from core.text.alignment import align
from core.text.language import Language
from core.text.sentences import split_sentences
from core.text.words import STOPS, count_words, fold, is_mark, split_words

WHOLE = 0.9  # the share of a sentence from which a copied run counts as all of it


def summary_figures(trace: Trace) -> dict[str, float]:
    figures: dict[str, float] = {
        "words": count_words(trace.summary),
        "stutter": 100 * stutters(trace.summary, trace.text),
        "copied_whole": 100 * copied_whole(trace.summary, trace.text),
    }
    if trace.steps:
        counts, by_rule = trace.edit_counts(), sum(trace.edit_counts(by_rule=True).values())
        figures |= {
            "keywords": len(trace.keywords),
            "rounds": trace.rounds,
            "passes": trace.decoder_passes,
            "converged": 100 * (trace.stop_reason == "unchanged"),
            "finished": 100 * (by_rule > 0),
            "by_rule": by_rule,
            **counts,
            **{f"any_{edit}": 100 * (count > 0) for edit, count in counts.items()},
            **{name: 100 * made for name, made in own_edits(trace).items()},
        }
    if trace.checks:
        figures |= {
            "sentences": len(trace.checks),
            "refused": sum(check.drafts[0].refused is not None for check in trace.checks),
            "copies": sum(check.copied for check in trace.checks),
        }
    return figures


def own_edits(trace: Trace) -> dict[str, bool]:
    """Which kinds of edit the model made. A rule's don't count."""
    keywords = {token.id for token in trace.steps[0].tokens}
    deleted = [c for step in trace.steps if step.op == "delete" for c in step.changes]
    ops = [step.op for step in trace.steps if not step.by_rule]
    return {
        "deletes_keyword": any(c.id in keywords and not c.by_rule for c in deleted),
        "writes_word": bool(new_words(trace.text, trace.steps[-1].tokens, keywords)),
        "edits_again": "fill" in ops[:-1],
    }


def new_words(text: str, tokens: Sequence[TraceToken], keywords: Container[int] = ()) -> list[str]:
    """The words that their sentence's source lacks, but for an opening "The".

    A sentence's source is the article's sentence that most of its tokens copy, with any other
    that gave it one of the `keywords`, the ids of the starting draft. A written Korean tail
    counts with its head.
    """
    words = split_words(text)
    sentences = split_sentences(text, words)
    starts = [words[sentence.start].start for sentence in sentences]
    ends = [i + 1 for i, token in enumerate(tokens) if token.text in STOPS]
    found = []
    for part in (tokens[a:b] for a, b in pairwise([0, *ends, len(tokens)])):
        copies = [(t.id, bisect_right(starts, t.start) - 1) for t in part if t.start is not None]
        if copies:
            sources = {mode(at for _, at in copies), *(at for i, at in copies if i in keywords)}
            known = {fold(words[i].text) for at in sources for i in sentences[at]}
            copied = {i for i, at in copies if at in sources}
            said = [
                (t.id, fold(f"{part[n - 1].text}{t.text}" if t.tail else t.text))
                for n, t in enumerate(part)
                if t.text and not is_mark(t.text)
            ]
            said = said[1:] if said and said[0][1] == "the" else said
            found += [word for i, word in said if i not in copied and word not in known]
    return found


def stutters(summary: str, text: str) -> bool:
    """Whether the summary doubles a word that the article doesn't."""

    def doubled(string: str) -> set[str]:
        words = [fold(word.text) for word in split_words(string)]
        return {a for a, b in pairwise(words) if a == b and not is_mark(a)}

    return bool(doubled(summary) - doubled(text))


def copied_whole(summary: str, text: str) -> float:
    """The share of the summary's words in runs that copy nine tenths of a sentence or more."""
    found, copied = align(text, summary), 0
    matches = found.matches(range(len(found.positions)))
    # The words of one run come from one sentence, and all lie at one distance from their source.
    runs = groupby(
        matches, lambda match: (found.article.sentence_of(match[1]), match[1] - match[0])
    )
    for (sentence, _), run in runs:
        if (length := len(list(run))) >= WHOLE * len(sentence):
            copied += length
    return copied / max(len(found.positions), 1)


def overlap(reference: str, text: str, language: Language) -> float:
    """The paper's overlap rate: the share of the reference's tokens that the article has."""
    known, tokens = set(token_lines(text, language).split()), token_lines(reference, language)
    return sum(token in known for token in tokens.split()) / max(len(tokens.split()), 1)
