"""Reasons about a polytree: a loop of the skeleton for no, and its having none for yes."""

import itertools
from collections import defaultdict

from symbpgm.marking.reasons.argument import Argument
from symbpgm.reading.pieces import any_has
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
        is_closed = passage.nodes[0] == passage.nodes[-1]
        if all(frozenset(pair) in skeleton for pair in itertools.pairwise((*nodes, nodes[0]))):
            has_a_loop = True
        elif is_closed and not (passage.is_listed or passage.is_denied or any_has(passage.after, "negation")):
            argument.fault(passage, say("is-no-cycle", cycle=walk_node(passage.walk)))
    has_a_loop = has_a_loop or any(len(between) > 1 for between in trails.values())
    # Every DAG lacks directed cycles, so a yes must speak of the graph without its directions.
    denies_loops = argument.has("tree") or (argument.has("cycle") and argument.has("negation"))
    argument.steps = [denies_loops and argument.has("skeleton") if argument.says_yes else has_a_loop]
