"""The back-door and front-door criteria, and the sets that meet them."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator

from symbpgm.graphs import basics, separation
from symbpgm.graphs.separation import Nodes, Separation
from symbpgm.inference.causal.surgery import cut
from symbpgm.support.errors import LimitError
from symbpgm.support.lazy import nx

MOST_SETS = 1_000
_MOST_MEDIATORS_TRIED = 200


def descendants(graph: nx.DiGraph, nodes: Collection[str]) -> set[str]:
    """The nodes together with all of their descendants."""
    return basics.reached(nodes, graph.successors)


def open_back_door(graph: nx.DiGraph, causes: Nodes, effects: Nodes, given: Nodes = ()) -> list[str] | None:
    """An open trail that begins with an arrow into a cause.

    >>> open_back_door(nx.DiGraph(["zx", "zy", "xy"]), ("x",), ("y",))
    ['x', 'z', 'y']
    """
    return separation.open_trail(cut(graph, out_of=causes), Separation(causes, effects, given))


def meets_back_door(graph: nx.DiGraph, causes: Nodes, effects: Nodes, given: Nodes) -> bool:
    return descendants(graph, causes).isdisjoint(given) and open_back_door(graph, causes, effects, given) is None


def path_around(graph: nx.DiGraph, causes: Nodes, effects: Nodes, mediators: Nodes) -> list[str] | None:
    """A directed path from a cause to an effect that passes through no mediator."""
    paths = nx.multi_source_dijkstra_path(cut(graph, into=mediators), causes)
    return next((paths[effect] for effect in effects if effect in paths), None)


def meets_front_door(graph: nx.DiGraph, causes: Nodes, effects: Nodes, mediators: Nodes) -> bool:
    return (
        path_around(graph, causes, effects, mediators) is None
        and open_back_door(graph, causes, mediators) is None
        and open_back_door(graph, mediators, effects, causes) is None
    )


def front_door_set(graph: nx.DiGraph, causes: Nodes, effects: Nodes, observed: Collection[str]) -> Nodes | None:
    """A smallest one, among the first that are tried."""
    between = descendants(graph, causes) & basics.ancestors(graph, effects) & set(observed) - {*causes, *effects}
    candidates = [each for each in basics.in_order(graph, between) if open_back_door(graph, causes, (each,)) is None]
    sets = (each for size in range(1, len(candidates) + 1) for each in itertools.combinations(candidates, size))
    tried = itertools.islice(sets, _MOST_MEDIATORS_TRIED)
    return next((each for each in tried if meets_front_door(graph, causes, effects, each)), None)


def back_door_sets(
    graph: nx.DiGraph, causes: Nodes, effects: Nodes, observed: Collection[str], given: Nodes = ()
) -> Iterator[Nodes]:
    """Each minimal set that meets the criterion, together with what is given.

    They are the minimal separators of a moral graph. The first lies next to the causes, and each of the others comes
    from an earlier one by moving one of its nodes over to their side.
    """
    allowed = set(observed) - descendants(graph, causes) - {*effects, *given}
    flat = separation.moral_ancestral_graph(cut(graph, out_of=causes), (*causes, *effects, *given))
    flat = basics.part(flat, set(flat) - set(given))

    def next_to(side: Collection[str]) -> Nodes | None:
        near = separation.reachable(flat, side, allowed)
        if not near.isdisjoint(effects):
            return None
        far = separation.reachable(flat, effects, nx.node_boundary(flat, near))
        return basics.in_order(graph, nx.node_boundary(flat, far))

    first = next_to(causes)
    found = [] if first is None else [first]
    for known in found:
        yield known
        side = separation.reachable(flat, causes, known)
        for node in known:
            other = next_to({*side, node})
            if other is not None and other not in found:
                found.append(other)


def all_back_door_sets(graph: nx.DiGraph, causes: Nodes, effects: Nodes, observed: Collection[str]) -> list[Nodes]:
    """
    >>> all_back_door_sets(nx.DiGraph(["ax", "ab", "by", "xy"]), ("x",), ("y",), "abxy")
    [('a',), ('b',)]
    """
    found = list(itertools.islice(back_door_sets(graph, causes, effects, observed), MOST_SETS + 1))
    if len(found) > MOST_SETS:
        raise LimitError(f"there are more than {MOST_SETS:,} minimal adjustment sets, which is the limit.")
    return sorted(found, key=lambda each: (len(each), sorted(each)))
