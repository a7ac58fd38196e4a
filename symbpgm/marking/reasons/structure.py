"""Reasons about chordality and equivalence: a chordless cycle or a perfect order; the skeletons and the immoralities."""

import itertools

import networkx as nx

from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.reasons.separation import walk_node
from symbpgm.notation import facts
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.arguments import Passage, roles_in
from symbpgm.reading.pieces import any_has
from symbpgm.support.wording import say

_MOST_CYCLES = 50
# The last three nodes of an order can never add an edge that the graph lacks, unless the order ends badly anyway.
_MOST_LEFT_OUT = 3


def _as_cycle(passage: Passage, graph: PlainGraph) -> Words | None:
    """Its nodes in the order of the cycle. Nodes that are only listed may be in any order."""
    assert passage.walk is not None
    nodes = tuple(dict.fromkeys(passage.walk.nodes))
    if all(b in graph.neighbours[a] for a, b in itertools.pairwise((*nodes, nodes[0]))):
        return nodes
    inside = nx.Graph((a, b) for a in nodes for b in graph.neighbours[a] if b in nodes)
    is_a_ring = (
        len(inside) == len(nodes) and all(degree == 2 for _, degree in inside.degree) and nx.is_connected(inside)
    )
    return tuple(a for a, _ in nx.find_cycle(inside)) if passage.is_listed and is_a_ring else None


def judge_chordality(argument: Argument) -> None:
    graph = argument.context.graph.moral
    argument.steps = [False]
    with_chords = set()
    for passage in argument.passages:
        walk = passage.walk
        if walk is None or any_has(passage.clause, "supposition"):
            continue
        is_closed = walk.nodes[0] == walk.nodes[-1]
        if len(walk.nodes) == 2:
            is_edge = walk.nodes[1] in graph.neighbours[walk.nodes[0]]
            if (
                argument.says_yes and not is_edge and not passage.is_denied and not passage.has("negation", "joining")
            ) or (argument.says_yes and not is_edge and passage.has("chord") and not passage.has("negation")):
                argument.fault(passage, say("no-such-edge", a=Var(walk.nodes[0]), b=Var(walk.nodes[1])))
        elif (
            argument.says_yes
            and not is_closed
            and (passage.has("order") and not any_has(passage.clause, "cycle"))
            and len(graph.nodes) - len(set(walk.nodes)) <= _MOST_LEFT_OUT
        ):
            _judge_order(passage, argument)
        elif is_closed or passage.has("cycle", "chordless", "chord"):
            cycle = _as_cycle(passage, graph)
            is_called_chordless = passage.has("chordless") or (passage.has("chord") and passage.has("negation"))
            if cycle and argument.holds(facts.ChordlessCycle(cycle)):
                argument.steps = [not argument.says_yes]
            elif cycle is None and not passage.is_listed:
                argument.fault(passage, say("is-no-cycle", cycle=walk_node(walk)))
            elif not argument.says_yes and is_called_chordless and not passage.has("contrast"):
                argument.fault(
                    passage,
                    say("cycle-too-short" if cycle and len(cycle) < 4 else "cycle-has-chord", cycle=walk_node(walk)),
                )
            elif cycle:
                with_chords.add(frozenset(cycle))
    if argument.says_yes and not argument.is_sufficient:
        long_cycles = (cycle for cycle in nx.simple_cycles(nx.Graph(graph.edges)) if len(cycle) > 3)
        cycles = (
            list(map(frozenset, itertools.islice(long_cycles, _MOST_CYCLES)))
            if len(graph.edges) < 60
            else [frozenset()]
        )
        names_a_chord = argument.has("chord") and any(
            passage.walk and len(passage.walk.nodes) == 2 for passage in argument.passages
        )
        if not cycles:
            argument.steps = [argument.has("tree", "cycle")]
        elif names_a_chord:
            argument.steps = [cycle in with_chords or (len(cycles) == 1 and argument.has("cycle")) for cycle in cycles]


def _judge_order(passage: Passage, argument: Argument) -> None:
    assert passage.walk is not None
    listed = tuple(dict.fromkeys(passage.walk.nodes))
    rest = [node for node in argument.context.graph.nodes if node not in listed]
    if any(argument.holds(facts.PerfectOrder((*listed, *end), ())) for end in itertools.permutations(rest)):
        argument.steps = [True]
    elif not rest:
        argument.fault(passage, say("order-not-perfect", order=tuple(map(Var, listed))))


def judge_equivalence(argument: Argument, other: PlainGraph) -> None:
    graphs = argument.context.graph, other
    immoralities = [set(graph.immoralities()) if graph.directed else set() for graph in graphs]
    shows_a_difference = False
    for passage in argument.passages:
        walk = passage.walk
        owners = [
            owner
            for owner, kind in enumerate(("first-graph", "second-graph"))
            if any_has(passage.before[-12:] or passage.after[:6], kind)
        ]
        own_words = [*passage.before, *itertools.takewhile(lambda piece: not piece.has("conjunction"), passage.after)]
        is_plain = not any_has(
            [piece for piece in passage.clause if piece in own_words], "negation", "different", "supposition"
        )
        if walk and not passage.is_listed:
            colliders = [
                (frozenset((a.tail, b.tail)), a.head)
                for a, b in itertools.pairwise(walk.links)
                if a.directed and b.directed and a.head == b.head
            ]
            held = [[each in own for own in immoralities] for each in colliders if passage.has("collider")]
            held = held or [[frozenset(link[:2]) in graph.skeleton for graph in graphs] for link in walk.links]
            shows_a_difference |= any(first != second for first, second in held)
            is_in_neither = (
                any(not first and not second for first, second in held)
                and not passage.is_denied
                and not any_has(passage.clause, "negation")
            )
            is_misplaced = len(owners) == 1 and is_plain and not all(each[owners[0]] for each in held)
            is_called_a_difference = (
                colliders
                and passage.has("collider")
                and not argument.says_yes
                and (any_has(passage.clause, "different") or passage.has("negation"))
                and not passage.has("same")
            )
            if is_in_neither or is_misplaced:
                argument.fault(
                    passage, say("in-neither-graph" if is_in_neither else "not-in-that-graph", part=walk_node(walk))
                )
            elif is_called_a_difference and all(all(each) for each in held):
                argument.fault(passage, say("in-both-graphs", part=walk_node(walk)))
        for node, role, _ in roles_in(passage.pieces):
            ours, theirs = ({each for each in own if each[1] == node} for own in immoralities)
            shows_a_difference |= role == "collider" and ours != theirs
        denies_any = (
            passage.has("collider")
            and passage.has("negation")
            and not passage.names
            and not walk
            and not passage.has("different")
        )
        if (
            argument.says_yes
            and denies_any
            and immoralities[0]
            and not any(piece.has("every") and not piece.has("any") for piece in passage.pieces)
        ):
            argument.doubts.append(say("has-an-immorality"))
        if passage.has("joining", "edge") and len(passage.names) == 2:
            shows_a_difference |= (frozenset(passage.names) in graphs[0].skeleton) != (
                frozenset(passage.names) in graphs[1].skeleton
            )
    if not argument.says_yes:
        argument.steps = [shows_a_difference]
        return
    argument.steps = [argument.has("skeleton"), argument.has("collider")]
    if argument.steps == [True, False] and not any(passage.walk or passage.names for passage in argument.passages):
        argument.lack = say("immoralities-missing")
    elif (
        argument.steps == [False, True]
        and not argument.has("edge")
        and not any(passage.walk for passage in argument.passages)
    ):
        argument.lack = say("skeletons-missing")
