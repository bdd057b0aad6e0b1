"""The likeliest route through a draft: which tokens stay, and in which order."""

from typing import NamedTuple

import numpy as np

BEAM = 8
LENGTH_BIAS = 0.3  # for each token; a route with fewer links would be likelier for that alone


class Route(NamedTuple):
    order: list[int]  # indices into the draft
    probabilities: list[float]  # of the link into each of those tokens


def steered_route(links: np.ndarray, gains: np.ndarray, may_move: bool = True) -> Route:
    """The best route that steps backwards no more often than the model would without `gains`.

    Otherwise a route would go back at its end to collect the gains of the words that it left out.
    """
    if not may_move:
        return best_route(links, gains, 0)
    own = best_route(links, np.full(len(gains), LENGTH_BIAS)).order
    return best_route(links, gains, int((np.diff(own) < 0).sum()))


def best_route(links: np.ndarray, gains: np.ndarray, max_moves: float = np.inf) -> Route:
    """Beam search from the begin token to the end token, taking no token twice.

    `links` are the reposition head's logits. A route scores the log-probability of its links, plus
    the `gains` of its tokens, and steps backwards at most `max_moves` times.
    """
    end = len(gains) + 1
    nodes, gains = np.arange(end + 1), np.r_[0, gains, 0]
    paths, logs = np.zeros((1, 1), int), np.zeros((1, 0))
    scores, taken = np.zeros(1), nodes[None] == 0
    best_score, best = -np.inf, Route([], [])
    while True:
        last = paths[:, -1]
        logits = np.where(taken, -np.inf, links[taken[:, 1].astype(int), last])
        logits -= logits.max(1, keepdims=True)
        steps = logits - np.log(np.exp(logits).sum(1, keepdims=True))
        grown = scores[:, None] + steps + gains
        spent = (np.diff(paths) < 0).sum(1, keepdims=True) >= max_moves
        grown[spent & (nodes < last[:, None])] = -np.inf
        ender = int(grown[:, end].argmax())
        if grown[ender, end] > best_score:
            best_score = grown[ender, end]
            best = Route((paths[ender, 1:] - 1).tolist(), np.exp(logs[ender]).tolist())
        if np.isinf(grown[:, :end]).all():
            return best
        open_ends = grown[:, :end].ravel()
        chosen = np.argsort(-open_ends, kind="stable")[:BEAM]
        rows, onward = np.divmod(chosen[np.isfinite(open_ends[chosen])], end)
        paths = np.concatenate([paths[rows], onward[:, None]], 1)
        logs = np.concatenate([logs[rows], steps[rows, onward, None]], 1)
        scores, taken = grown[rows, onward], taken[rows] | (nodes == onward[:, None])
