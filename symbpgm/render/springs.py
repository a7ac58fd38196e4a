"""Laying out an undirected graph so that distances on the page follow distances in the graph (stress majorization)."""

import itertools
import random
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from symbpgm.render.scene import Spot
from symbpgm.support.lazy import nx

_Floats = NDArray[np.float64]
_ROUNDS = 200
# Several starts are tried while pairs of nodes times tries stay under this.
_SEARCH_WORK, _MOST_TRIES = 8_000, 8


def sprung(count: int, edges: Iterable[tuple[int, int]]) -> list[Spot]:
    """The place of each node, in units of one edge."""
    if count == 1:
        return [(0.0, 0.0)]
    distances = _distances(count, edges)
    tries = min(_MOST_TRIES, 1 + _SEARCH_WORK // count**2)
    layouts = [_relaxed(start, distances) for start in itertools.islice(_starts(distances), tries)]
    # Rounding lets the first of several equally good layouts win on every machine.
    best = min(layouts, key=lambda places: round(_stress(places, distances), 2))
    return [(round(float(x), 3), round(float(y), 3)) for x, y in best]


def _distances(count: int, edges: Iterable[tuple[int, int]]) -> _Floats:
    graph = nx.empty_graph(count)
    graph.add_edges_from(edges)
    distances = np.full((count, count), np.nan)
    for source, lengths in nx.all_pairs_shortest_path_length(graph):
        distances[source, list(lengths)] = list(lengths.values())
    between_parts = 1 + np.nanmax(distances) / 2
    return np.where(np.isnan(distances), between_parts, distances)


def _starts(distances: _Floats) -> Iterator[_Floats]:
    """First each node by its distances from far-apart nodes, which unfolds chains and grids, and then at random."""
    first = distances[0].argmax()
    second = distances[first].argmax()
    third = np.minimum(distances[first], distances[second]).argmax()
    fourth = distances[third].argmax()
    unfolded = np.stack([distances[first] - distances[second], distances[third] - distances[fourth]], axis=1)
    is_a_path = distances.max() == len(distances) - 1
    if is_a_path:
        yield unfolded * [0.5, 0]
    chance = random.Random(16)
    while True:
        shake = np.array([[chance.random(), chance.random()] for _ in distances])
        yield unfolded + shake
        unfolded = np.zeros_like(unfolded)


def _gaps(places: _Floats) -> _Floats:
    across, down = places.T
    gaps: _Floats = np.hypot(across[:, None] - across, down[:, None] - down)
    return gaps


def _weights(distances: _Floats) -> _Floats:
    """Near pairs matter most."""
    return np.where(distances > 0, 1 / np.maximum(distances, 1) ** 2, 0)


def _stress(places: _Floats, distances: _Floats) -> float:
    """Σ w_ij (gap_ij − distance_ij)², over all pairs of nodes."""
    return float((_weights(distances) * (_gaps(places) - distances) ** 2).sum())


def _relaxed(places: _Floats, distances: _Floats) -> _Floats:
    """Each round moves to the minimum of a quadratic that lies above the stress, so the stress never rises."""
    weights = _weights(distances)
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / len(places))
    for _ in range(_ROUNDS):
        pulls = weights * distances / np.maximum(_gaps(places), 1e-9)
        places = inverse @ (pulls.sum(axis=1)[:, None] * places - pulls @ places)
    return places
