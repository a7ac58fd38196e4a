"""Reasons about loops: those of the skeleton for a polytree, and directed ones for a DAG."""

import itertools
from collections import defaultdict

from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.reasons.trails import check_arrows
from symbpgm.reading.pieces import any_has
from symbpgm.reading.remarks import has_word
from symbpgm.reading.walks import walk_node
from symbpgm.support.wording import say

_SHORTEST_LOOP = 3


def judge_loops(argument: Argument) -> None:
    skeleton = {frozenset(edge) for edge in argument.model.edges}
    has_a_loop = False
    trails: dict[frozenset[str], set[frozenset[str]]] = defaultdict(set)
    for passage in argument.passages:
        nodes = tuple(dict.fromkeys(passage.nodes))
        if passage.walk is None or len(nodes) < _SHORTEST_LOOP or any_has(passage.clause, "supposition"):
            continue
        if all(frozenset(pair) in skeleton for pair in itertools.pairwise(nodes)):
            trails[frozenset((nodes[0], nodes[-1]))].add(frozenset(nodes))
        if not argument.has("skeleton"):
            check_arrows(passage, passage.walk, argument)
        is_closed = passage.nodes[0] == passage.nodes[-1]
        if all(frozenset(pair) in skeleton for pair in itertools.pairwise((*nodes, nodes[0]))):
            has_a_loop = True
        elif is_closed and not (passage.is_listed or passage.is_denied or any_has(passage.after, "negation")):
            argument.fault(passage, say("is-no-cycle", cycle=walk_node(passage.walk)))
    has_a_loop = has_a_loop or any(len(between) > 1 for between in trails.values())
    # Every DAG lacks directed cycles, so a yes must speak of the graph without its directions.
    denies_loops = argument.has("tree") or (argument.has("cycle") and argument.has("negation"))
    shows_none = (denies_loops and argument.has("skeleton")) or _counts_a_tree(argument)
    argument.steps = [shows_none if argument.says_yes else has_a_loop]


def _counts_a_tree(argument: Argument) -> bool:
    """As "it is connected, with 5 nodes and 4 edges" does."""
    pieces = [piece for passage in argument.passages for piece in passage.pieces]
    nodes, edges = len(argument.model.variables), len(argument.model.edges)
    has_both_counts = {str(nodes), str(edges)} <= {piece.text for piece in pieces}
    return edges == nodes - 1 and has_both_counts and has_word(pieces, "connected")


def judge_directed_cycles(argument: Argument) -> None:
    """A no needs a directed cycle, and a yes an order in which every arrow points forward."""
    graph = argument.context.graph
    argument.steps = [False]
    for passage in argument.passages:
        nodes = passage.nodes
        if passage.walk is None or passage.is_denied or any_has(passage.clause, "supposition"):
            continue
        if argument.says_yes and passage.has("order") and sorted(nodes) == sorted(graph.nodes):
            argument.steps = [all(nodes.index(tail) < nodes.index(head) for tail, head in graph.edges)]
            if not argument.is_sufficient:
                argument.doubts.append(say("remark-in-doubt"))
        elif not argument.says_yes and nodes[0] == nodes[-1]:
            ways = (itertools.pairwise(nodes), itertools.pairwise(reversed(nodes)))
            if any(set(way) <= set(graph.edges) for way in ways):
                check_arrows(passage, passage.walk, argument)
                argument.steps = [True]
            else:
                argument.doubts.append(say("is-no-cycle", cycle=walk_node(passage.walk)))
