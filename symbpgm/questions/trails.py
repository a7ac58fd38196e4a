"""Trails and independence statements, in notation and in words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from symbpgm.graphs import separation
from symbpgm.graphs.chordal import JunctionTree
from symbpgm.graphs.separation import Separation
from symbpgm.notation import tree
from symbpgm.notation.statements import Independent
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.steps import Claim
from symbpgm.support.lazy import nx
from symbpgm.support.wording import Text, say


def trail_node(graph: nx.Graph, trail: Sequence[str]) -> Node:
    parts: list[Node | str] = [Var(trail[0])]
    for a, b in pairwise(trail):
        if not graph.is_directed():
            sign = "—"
        elif graph.has_edge(a, b):
            sign = "→"
        else:
            sign = "←"
        parts += [sign, Var(b)]
    return tree.Row(tuple(parts))


def cycle_node(graph: nx.Graph, cycle: Sequence[str]) -> Node:
    return tree.joined(map(Var, [*cycle, cycle[0]]), "→" if graph.is_directed() else "—")


def edge_nodes(edges: Iterable[tuple[str, str]], directed: bool = False) -> tuple[Node, ...]:
    return tuple(tree.Row((Var(a), "→" if directed else "—", Var(b))) for a, b in edges)


def statement_node(statement: Separation) -> Independent:
    left, right, given = (tuple(map(Var, side)) for side in statement)
    return Independent(left, right, given)


def why_open(graph: nx.Graph, trail: Sequence[str], given: Sequence[str]) -> Text:
    """Each collider is observed or has an observed descendant, and no other inner node is observed."""
    colliders = [trail[i] for i in range(1, len(trail) - 1) if separation.role(graph, trail, i) == "collider"]
    reasons = []
    for node in colliders:
        if node in given:
            reasons.append(say("open-collider", node=Var(node)))
        else:
            descendant = separation.observed_descendant(graph, node, given)
            reasons.append(say("open-descendant", node=Var(node), descendant=Var(descendant)))
    if plain := [Var(node) for node in trail[1:-1] if node not in colliders]:
        reasons.append(say("open-plain" if graph.is_directed() else "open-nodes", nodes=plain, n=len(plain)))
    reason = reasons[0] if reasons else say("open-edge")
    for other in reasons[1:]:
        reason = say("semicolon", first=reason, second=other)
    return say("trail-open", trail=trail_node(graph, trail), reason=reason)


def why_blocked(graph: nx.Graph, trail: Sequence[str], index: int) -> Text:
    role = separation.role(graph, trail, index)
    return say("trail-blocked", trail=trail_node(graph, trail), reason=say(f"blocked-{role}", node=Var(trail[index])))


def open_witness(graph: nx.Graph, statement: Separation) -> tuple[Text, ...]:
    trail = separation.open_trail(graph, statement)
    return (why_open(graph, trail, statement.given),) if trail else ()


def open_trail_claims(graph: nx.Graph, statement: Separation) -> list[Claim]:
    """What `open_witness` asserts."""
    from symbpgm.notation import facts

    trail = separation.open_trail(graph, statement)
    return [facts.OpenTrail(tuple(trail), statement.given)] if trail else []


def junction_tree_claim(junctions: JunctionTree) -> Claim:
    from symbpgm.notation import facts

    separators = tuple(map(junctions.separator, junctions.edges))
    return facts.JunctionTreeOf(tuple(junctions.cliques), tuple(junctions.edges), separators)
