"""Searching for the graph with the best score: greedily, or among all graphs."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from symbpgm.graphs import basics
from symbpgm.learning.scores import LogScore, Scorer
from symbpgm.support import progress

EdgeSet = frozenset[tuple[str, str]]


class Move(NamedTuple):
    kind: str
    edge: tuple[str, str]
    gain: LogScore
    edges: EdgeSet
    """The graph after the move."""


def parents_in(edges: EdgeSet, name: str) -> frozenset[str]:
    return frozenset(parent for parent, child in edges if child == name)


def total(scorer: Scorer, edges: EdgeSet) -> LogScore:
    return sum((scorer.family(name, parents_in(edges, name)) for name in scorer.model.variables), LogScore())


def moves(scorer: Scorer, edges: EdgeSet) -> Iterator[Move]:
    """Every addition, removal and reversal that leaves no cycle, in the order that breaks ties."""
    graph = basics.make(scorer.model.variables, edges, directed=True)
    descendants = {name: nx.descendants(graph, name) for name in graph}
    parents = {name: parents_in(edges, name) for name in graph}

    def toggled(parent: str, child: str) -> LogScore:
        """The gain from adding the edge, or from removing it where it is there."""
        return scorer.family(child, parents[child] ^ {parent}) - scorer.family(child, parents[child])

    for a, b in itertools.permutations(graph, 2):
        if (a, b) in edges:
            yield Move("remove", (a, b), toggled(a, b), edges - {(a, b)})
            has_other_path = any(b in descendants[child] for child in graph.succ[a])
            if not has_other_path:
                yield Move("reverse", (a, b), toggled(a, b) + toggled(b, a), edges - {(a, b)} | {(b, a)})
        elif a not in descendants[b]:
            yield Move("add", (a, b), toggled(a, b), edges | {(a, b)})


def best_moves(scorer: Scorer, edges: EdgeSet) -> list[Move]:
    options = list(moves(scorer, edges))
    best = max((move.gain for move in options), default=LogScore())
    return [move for move in options if move.gain == best]


def greedy(scorer: Scorer, edges: EdgeSet) -> list[list[Move]]:
    """Hill climbing: make the move that gains most, until none gains.

    The list has, for each step, the moves that tie as the best. The first is taken.
    """
    steps = []
    with progress.task("Searching") as advance:
        while (tied := best_moves(scorer, edges)) and tied[0].gain > LogScore():
            steps.append(tied)
            edges = tied[0].edges
            advance(1)
    return steps


def greedy_ends(scorer: Scorer, start: EdgeSet, most: int) -> tuple[list[EdgeSet], bool]:
    """Where greedy search can stop as ties are broken in other ways, and whether those are all the places."""
    seen = {start}
    waiting = [start]
    ends = []
    while waiting and len(seen) <= most:
        edges = waiting.pop()
        onward = [move.edges for move in best_moves(scorer, edges) if move.gain > LogScore()]
        if not onward:
            ends.append(edges)
        waiting += [each for each in onward if each not in seen]
        seen.update(onward)
    return ends, not waiting


def exhaustive(scorer: Scorer) -> EdgeSet:
    """The best of all graphs. Every DAG has a last node, so the best on a set extends the best on a smaller one."""
    names = list(scorer.model.variables)
    scorer.limits.require("cells", 4_000 * len(names) * 2 ** len(names), "exhaustive search counts as {} cells")
    # The best graph on each set of variables, and the best parents for a variable among each set of others.
    best: dict[frozenset[str], tuple[LogScore, EdgeSet]] = {frozenset(): (LogScore(), frozenset())}
    parents = {(name, frozenset[str]()): frozenset[str]() for name in names}
    for size in range(1, len(names) + 1):
        for chosen in itertools.combinations(names, size):
            group = frozenset(chosen)
            for name in names:
                if name not in group:
                    candidates = [*(parents[name, group - {other}] for other in chosen), group]
                    parents[name, group] = max(candidates, key=lambda each: scorer.family(name, each))
            options = []
            for last in reversed(chosen):
                earlier = group - {last}
                score, edges = best[earlier]
                own = parents[last, earlier]
                options.append((score + scorer.family(last, own), edges | {(parent, last) for parent in own}))
            best[group] = max(options, key=lambda option: option[0])
    _, edges = best[frozenset(names)]
    return edges
