"""BERTScore: bert-score's greedy matching, on the states of the embedder already in memory.

The library's own entry points would load a second model, and cut a long text silently.
"""

from core.metrics.embedder import Embedder
from core.metrics.rouge import Prf


def bertscore(candidate: str, reference: str, embedder: Embedder) -> Prf:
    """BERTScore without idf or rescaling. Neither text may be empty."""
    import torch
    from bert_score.utils import greedy_cos_idf

    def side(text: str) -> list[torch.Tensor]:
        states, special = map(torch.from_numpy, embedder.tokens(text))
        return [states[None], torch.ones(1, len(states)), (~special).float()[None]]

    parts = greedy_cos_idf(*side(reference), *side(candidate))
    return Prf(*(100 * float(part) for part in parts))
