"""What the paper's heads learn from: a spoilt reference, and the oracle's labels for a draft."""

import random
from collections.abc import Sequence

import numpy as np

from core.editing.oracle import align, kept_in_order


def noise(target: Sequence[str], rng: random.Random) -> list[str]:
    """The reference with words dropped, and the rest shuffled among near neighbours."""
    share, reach = rng.random() ** 0.5, rng.choice([0, 3])
    kept = [(i + rng.uniform(0, reach), word) for i, word in enumerate(target)]
    return [word for _, word in sorted(kept) if rng.random() < share]


def gather_labels(draft: Sequence[str], target: Sequence[str]) -> np.ndarray:
    """The oracle's edit in the terms of equation 6: for each position, its r."""
    order, labels = kept_in_order(align(draft, target)), np.zeros(len(draft), int)
    labels[sorted(order)] = [i + 1 for i in order]
    return labels
