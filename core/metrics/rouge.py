"""ROUGE-1, -2 and -L as in rouge-score, over stems for English and morphemes for Korean."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple

from rouge_score_rs import RougeScorer

from core.metrics.typography import normalized
from core.recent import recent
from core.text.language import RULES, Language
from core.text.sentences import sentence_texts
from core.text.summary import with_line_breaks

# What papers call ROUGE-L on news is the summary-level one, with one sentence a line.
_LIBRARY_NAMES = {"rouge1": "rouge1", "rouge2": "rouge2", "rougeL": "rougeLsum"}
# The library's own tokenizer would drop every Korean letter.
_SCORER = RougeScorer(list(_LIBRARY_NAMES.values()), tokenizer=SimpleNamespace(tokenize=str.split))


class Prf(NamedTuple):
    """Precision, recall and their harmonic mean, from 0 to 100."""

    precision: float
    recall: float
    f: float


def rouge(candidate: str, references: str | Sequence[str], language: Language) -> dict[str, Prf]:
    """Of several references, each kind of ROUGE takes the one that gives it the best F."""
    given = [references] if isinstance(references, str) else references
    targets = [token_lines(reference, language) for reference in given]
    scores = _SCORER.score_multi(targets, token_lines(candidate, language))
    return {
        name: Prf(*(100.0 * part for part in scores[theirs]))
        for name, theirs in _LIBRARY_NAMES.items()
    }


@recent(32)
def token_lines(text: str, language: Language) -> str:
    """What ROUGE counts: tokens between spaces, one sentence a line. A line break ends one."""
    sentences = sentence_texts(with_line_breaks(normalized(text)), by_line=True)
    lines = map(RULES[language].rouge_tokens, sentences)
    return "\n".join(" ".join(tokens) for tokens in lines if tokens)
