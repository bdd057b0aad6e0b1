"""The likeliest route through a draft: which tokens stay, and in which order.

A route runs from a begin token to an end token, and takes no token twice. It scores the
log-probability of its links, plus a gain for each of its tokens. `links` are the reposition
head's logits.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

BEAM = 8
LENGTH_BIAS = 0.3  # a gain for every token; a route with fewer links is likelier for that alone


class Route(NamedTuple):
    order: list[int]  # indices into the draft
    probabilities: list[float]  # of the link into each of those tokens


def steered_route(links: np.ndarray, gains: np.ndarray, may_move: bool = True) -> Route:
    """The model alone orders the tokens, and `gains` only have a say in which of them stay.

    Otherwise a route would go back at its end to collect the gains of the words that it left out.
    Such a word goes with the nearest one before it that the model kept, or else with the first.
    """
    order = np.arange(len(gains))
    if may_move and (own := best_route(links, np.full(len(gains), LENGTH_BIAS)).order):
        leader = np.maximum(np.searchsorted(sorted(own), order, side="right") - 1, 0)
        order = np.argsort(np.argsort(own)[leader], kind="stable")
    return route_in_order(links, gains, order.tolist())


def best_route(links: np.ndarray, gains: np.ndarray) -> Route:
    """In any order, by beam search."""
    end = len(gains) + 1
    nodes, gains = np.arange(end + 1), np.r_[0, gains, 0]
    paths, logs = np.zeros((1, 1), int), np.zeros((1, 0))
    scores, taken = np.zeros(1), nodes[None] == 0
    best_score, best = -np.inf, Route([], [])
    while True:
        steps = _next_steps(links, paths[:, -1], taken)
        grown = scores[:, None] + steps + gains
        ender = int(grown[:, end].argmax())
        if grown[ender, end] > best_score:
            best_score = grown[ender, end]
            best = Route((paths[ender, 1:] - 1).tolist(), np.exp(logs[ender]).tolist())
        if paths.shape[1] == end:
            return best
        open_ends = grown[:, :end].ravel()
        chosen = np.argsort(-open_ends, kind="stable")[:BEAM]
        rows, onward = np.divmod(chosen[np.isfinite(open_ends[chosen])], end)
        paths = np.concatenate([paths[rows], onward[:, None]], 1)
        logs = np.concatenate([logs[rows], steps[rows, onward, None]], 1)
        scores, taken = grown[rows, onward], taken[rows] | (nodes == onward[:, None])


def route_in_order(links: np.ndarray, gains: np.ndarray, order: Sequence[int]) -> Route:
    """Through some of the tokens in this `order`, by Viterbi's search: the best way to each."""
    size = len(gains) + 2
    taken, steps = np.eye(size, dtype=bool), np.zeros((size, size))
    scores, routes = np.r_[0, np.full(size - 1, -np.inf)], {0: Route([], [])}
    steps[:1] = _next_steps(links, np.zeros(1, int), taken[:1])
    for token in order:
        node = token + 1
        before = int((scores + steps[:, node]).argmax())
        scores[node] = scores[before] + steps[before, node] + gains[token]
        tokens, probabilities = routes[before]
        routes[node] = Route([*tokens, token], [*probabilities, float(np.exp(steps[before, node]))])
        taken[node] |= taken[before]
        steps[[node]] = _next_steps(links, np.array([node]), taken[[node]])
    return routes[int((scores + steps[:, -1]).argmax())]


def _next_steps(links: np.ndarray, last: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """For each route, the log-probability of going on to each node that it has not `taken`."""
    logits = np.where(taken, -np.inf, links[taken[:, 1].astype(int), last])
    logits -= logits.max(1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(1, keepdims=True))
