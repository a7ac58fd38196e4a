"""Laying out a directed graph in rows, with every arrow pointing down and few of them crossing.

This is Sugiyama's method. Nodes are numbers, and a long edge gets a narrow stand-in node in each row that it passes.
"""

from __future__ import annotations

import bisect
import itertools
import random
import statistics
from collections.abc import Iterable, Mapping, Sequence

from symbpgm.render.scene import Spot
from symbpgm.support.lazy import nx

Rows = list[list[int]]
_ROW_HEIGHT = 53.0
_GAP = 25.0
_STAND_IN_WIDTH = 2.0
_SWEEPS, _SETTLING_SWEEPS = 6, 12
# Several starting orders are tried while nodes times tries stay under this.
_SEARCH_WORK, _MOST_TRIES = 1_500, 12


def layered(widths: Sequence[float], arrows: Iterable[tuple[int, int]]) -> list[Spot]:
    """The place of each node, given how wide it is."""
    graph = _without_cycles(len(widths), arrows)
    depth = _depths(graph)
    _add_stand_ins(graph, depth)
    rows = _untangled(graph, depth)
    across = _columns(graph, rows, [*widths, *[_STAND_IN_WIDTH] * (len(graph) - len(widths))])
    return [(across[node], depth[node] * _ROW_HEIGHT) for node in range(len(widths))]


def _without_cycles(count: int, arrows: Iterable[tuple[int, int]]) -> nx.DiGraph:
    """An arrow that points back against a depth-first search is turned round."""
    graph = nx.empty_graph(count, nx.DiGraph)
    graph.add_edges_from(arrows)
    finished = {node: place for place, node in enumerate(nx.dfs_postorder_nodes(graph))}
    for tail, head in list(graph.edges):
        if finished[tail] < finished[head]:
            graph.remove_edge(tail, head)
            graph.add_edge(head, tail)
    return graph


def _depths(graph: nx.DiGraph) -> dict[int, int]:
    """The rows that make the arrows shortest in all. The flow of the dual problem shows which arrows span one row."""
    network = nx.DiGraph()
    for node in graph:
        network.add_node(node, demand=graph.in_degree[node] - graph.out_degree[node])
    network.add_edges_from(graph.edges, weight=-1)
    flow = nx.min_cost_flow(network)
    network.add_edges_from(((head, tail) for tail, head in graph.edges if flow[tail][head]), weight=1)
    top = -1
    network.add_edges_from(((top, node) for node in graph), weight=0)
    heights = nx.single_source_bellman_ford_path_length(network, top)
    return {node: -heights[node] for node in graph}


def _add_stand_ins(graph: nx.DiGraph, depth: dict[int, int]) -> None:
    for tail, head in list(graph.edges):
        passed = {len(graph) + place: row for place, row in enumerate(range(depth[tail] + 1, depth[head]))}
        if passed:
            graph.remove_edge(tail, head)
            nx.add_path(graph, [tail, *passed, head])
            depth |= passed


def _crossings(graph: nx.DiGraph, rows: Rows) -> int:
    """Two arrows between the same rows cross where their heads are in the opposite order to their tails."""
    place = {node: index for row in rows for index, node in enumerate(row)}
    count = 0
    for row in rows:
        earlier_ends: list[int] = []
        for node in row:
            for end in sorted(place[child] for child in graph.succ[node]):
                count += len(earlier_ends) - bisect.bisect_right(earlier_ends, end)
                bisect.insort(earlier_ends, end)
    return count


def _untangled(graph: nx.DiGraph, depth: Mapping[int, int]) -> Rows:
    """The order of declaration, unless sorting the rows by their neighbours gives fewer crossings."""
    rows: Rows = [[] for _ in range(max(depth.values()) + 1)]
    for node in sorted(graph):
        rows[depth[node]].append(node)
    best = [list(row) for row in rows]
    fewest = _crossings(graph, best)
    chance = random.Random(16)
    for _ in range(min(_MOST_TRIES, 1 + _SEARCH_WORK // len(graph))):
        for sweep in range(_SWEEPS):
            if fewest == 0:
                return best
            _sort_by_neighbours(graph, rows, downwards=sweep % 2 == 0)
            if (count := _crossings(graph, rows)) < fewest:
                best = [list(row) for row in rows]
                fewest = count
        for row in rows:
            row.sort(key=lambda _: chance.random())
    return best


def _sort_by_neighbours(graph: nx.DiGraph, rows: Rows, downwards: bool) -> None:
    neighbours = graph.pred if downwards else graph.succ
    share: dict[int, float] = {}
    for row in rows if downwards else rows[::-1]:
        wanted = {
            node: statistics.fmean([share[other] for other in neighbours[node]] or [(index + 0.5) / len(row)])
            for index, node in enumerate(row)
        }
        row.sort(key=wanted.__getitem__)
        share |= {node: (index + 0.5) / len(row) for index, node in enumerate(row)}


def _columns(graph: nx.DiGraph, rows: Rows, widths: Sequence[float]) -> dict[int, float]:
    """Again and again, each row moves as near to its neighbours as its order and its widths allow."""
    across: dict[int, float] = {}
    for row in rows:
        across |= _nearest_in_order(row, [0.0] * len(row), widths)
    for sweep in range(_SETTLING_SWEEPS):
        for row in rows[::-1] if sweep % 2 == 0 else rows:
            wanted = [
                statistics.fmean([across[other] for other in nx.all_neighbors(graph, node)] or [across[node]])
                for node in row
            ]
            across |= _nearest_in_order(row, wanted, widths)
    # A last pass centres children under their parents, so that a chain hangs straight.
    for row in rows:
        wanted = [statistics.fmean([across[parent] for parent in graph.pred[node]] or [across[node]]) for node in row]
        across |= _nearest_in_order(row, wanted, widths)
    return across


def _nearest_in_order(row: Sequence[int], wanted: Sequence[float], widths: Sequence[float]) -> dict[int, float]:
    """Nodes that would overlap form a block, which goes to the mean of what they want."""
    steps = ((widths[left] + widths[right]) / 2 + _GAP for left, right in itertools.pairwise(row))
    offsets = list(itertools.accumulate(steps, initial=0.0))
    blocks: list[list[float]] = []
    for place, offset in zip(wanted, offsets, strict=False):
        blocks.append([place - offset])
        while len(blocks) > 1 and statistics.fmean(blocks[-2]) > statistics.fmean(blocks[-1]):
            last = blocks.pop()
            blocks[-1] += last
    shifts: list[float] = []
    for block in blocks:
        shifts += [statistics.fmean(block)] * len(block)
    return {node: shift + offset for node, shift, offset in zip(row, shifts, offsets, strict=False)}
