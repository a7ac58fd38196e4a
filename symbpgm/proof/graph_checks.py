"""Checking each fact about a graph against its definition."""

import functools
import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set

from symbpgm.notation import facts
from symbpgm.notation.names import Pair, Words
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import Budget, CannotCheck, require, require_same
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.support.lazy import nx
from symbpgm.support.wording import say


@functools.singledispatch
def check_fact(fact: facts.Fact, context: Context) -> None:
    raise CannotCheck(say("cannot-label"))


def _sets(groups: Iterable[Iterable[str]]) -> list[frozenset[str]]:
    return [frozenset(group) for group in groups]


def _require_order(order: Sequence[str], graph: PlainGraph) -> None:
    require_same(order, graph.nodes, "the variables")


def require_forward(arrows: Iterable[Pair], order: Sequence[str]) -> None:
    place = {node: index for index, node in enumerate(order)}
    for tail, head in arrows:
        require(place[tail] < place[head], f"{tail} -> {head} points backwards")


def _require_distinct(nodes: Sequence[str], at_least: int) -> None:
    require(len(set(nodes)) == len(nodes), "it repeats a node")
    require(len(nodes) >= at_least, f"it has fewer than {at_least} nodes")


def _require_path(nodes: Sequence[str], onward: Mapping[str, set[str]]) -> None:
    for a, b in itertools.pairwise(nodes):
        require(b in onward[a], f"no edge leads from {a} to {b}")


def _separates(left: Iterable[str], right: Iterable[str], given: Iterable[str], context: Context) -> bool:
    context.budget.spend(len(context.graph.nodes) + len(context.graph.edges))
    return context.graph.separates(set(left), set(right), set(given))


def _with_chords(added: Iterable[Pair], context: Context) -> PlainGraph:
    moral = context.graph.moral
    return moral.with_edges([*moral.edges, *added], directed=False)


@check_fact.register
def _edges_are(fact: facts.EdgesAre, context: Context) -> None:
    graph = context.graph
    require(fact.directed == graph.directed, "the edges are of the other kind")
    if graph.directed:
        require_same(fact.edges, graph.edges, "the arrows")
    else:
        require_same(_sets(fact.edges), graph.skeleton, "the edges")


@check_fact.register
def _factor_scopes(fact: facts.FactorScopes, context: Context) -> None:
    require_same(_sets(fact.scopes), _sets(factor.scope for factor in context.factors), "the scopes")


@check_fact.register
def _relatives(fact: facts.Relatives, context: Context) -> None:
    graph, node = context.graph, fact.node
    found = {
        "parents": graph.parents[node],
        "children": graph.children[node],
        "neighbours": graph.neighbours[node],
        "ancestors": graph.ancestry([node]) - {node},
        "descendants": closure([node], graph.children) - {node},
    }
    require_same(fact.names, found[fact.relation], f"the {fact.relation}")


def _paths(
    start: str, ends: Set[str], walls: Set[str], onward: Mapping[str, set[str]], budget: Budget
) -> Iterator[Words]:
    """Every way from the start to an end that repeats no node and enters no wall."""
    waiting: list[Words] = [(start,)]
    while waiting:
        path = waiting.pop()
        budget.spend(len(onward))
        closed = {*walls, *path}
        for node in onward[path[-1]]:
            if node in ends:
                yield (*path, node)
            elif node not in closed and not ends.isdisjoint(closure([node], onward, closed - ends)):
                waiting.append((*path, node))


@check_fact.register
def _all_paths(fact: facts.AllPaths, context: Context) -> None:
    onward = context.graph.onward if fact.along_arrows else context.graph.neighbours
    found = [
        path for start in fact.left for path in _paths(start, set(fact.right), set(fact.left), onward, context.budget)
    ]
    require_same(fact.paths, found, "the paths")


@check_fact.register
def _cycle(fact: facts.Cycle, context: Context) -> None:
    shortest = 2 if context.graph.directed else 3
    _require_distinct(fact.nodes, at_least=shortest)
    _require_path([*fact.nodes, fact.nodes[0]], context.graph.onward)


@check_fact.register
def _all_cycles(fact: facts.AllCycles, context: Context) -> None:
    graph = context.graph

    def edges_of(loop: Words) -> frozenset[Hashable]:
        return frozenset(pair if graph.directed else frozenset(pair) for pair in itertools.pairwise(loop))

    found = set()
    for place, start in enumerate(graph.nodes):
        loops = _paths(start, {start}, set(graph.nodes[:place]), graph.onward, context.budget)
        found |= {edges for loop in loops if len(edges := edges_of(loop)) > 1}
    require_same((edges_of((*cycle, cycle[0])) for cycle in fact.cycles), found, "the cycles")


@check_fact.register
def _dag(fact: facts.Dag, context: Context) -> None:
    graph = context.graph
    require(graph.directed or not graph.edges, "its edges are undirected")
    require(graph.is_acyclic, "it has a directed cycle")


@check_fact.register
def _forest(fact: facts.Forest, context: Context) -> None:
    joined = nx.utils.UnionFind()
    for a, b in context.graph.skeleton:
        require(joined[a] != joined[b], "it has a loop")
        joined.union(a, b)


@check_fact.register
def _topological_order(fact: facts.TopologicalOrder, context: Context) -> None:
    _require_order(fact.order, context.graph)
    require_forward(context.graph.edges, fact.order)


@check_fact.register
def _barren(fact: facts.Barren, context: Context) -> None:
    require(context.graph.directed, "only conditionals sum to 1")
    require(context.graph.ancestry(fact.wanted).isdisjoint(fact.nodes), "one of them has a wanted descendant")


def _role(trail: Sequence[str], node: str, graph: PlainGraph) -> str:
    if not graph.directed:
        return "node"
    place = trail.index(node)
    arrows_in = graph.parents[node] & {trail[place - 1], trail[place + 1]}
    return ("fork", "chain", "collider")[len(arrows_in)]


def _blocks(node: str, trail: Sequence[str], given: Words, graph: PlainGraph) -> bool:
    if _role(trail, node, graph) == "collider":
        return closure([node], graph.children).isdisjoint(given)
    return node in given


def _require_trail(trail: Words, graph: PlainGraph) -> None:
    _require_distinct(trail, at_least=2)
    _require_path(trail, graph.neighbours)


@check_fact.register
def _open_trail(fact: facts.OpenTrail, context: Context) -> None:
    _require_trail(fact.nodes, context.graph)
    for node in fact.nodes[1:-1]:
        require(not _blocks(node, fact.nodes, fact.given, context.graph), f"{node} blocks it")


@check_fact.register
def _blocked_trail(fact: facts.BlockedTrail, context: Context) -> None:
    _require_trail(fact.nodes, context.graph)
    require(fact.blocker in fact.nodes[1:-1], f"{fact.blocker} is not inside the trail")
    require(_role(fact.nodes, fact.blocker, context.graph) == fact.role, f"{fact.blocker} is no {fact.role} on it")
    require(_blocks(fact.blocker, fact.nodes, fact.given, context.graph), f"{fact.blocker} lets it pass")


@check_fact.register
def _separated(fact: facts.Separated, context: Context) -> None:
    require(set(fact.given).isdisjoint(fact.left + fact.right), "the sets overlap")
    require(_separates(fact.left, fact.right, fact.given, context), "a path joins them in the moral ancestral graph")


@check_fact.register
def _minimal_separator(fact: facts.MinimalSeparator, context: Context) -> None:
    _separated(fact, context)
    for node in fact.given:
        require(not _separates(fact.left, fact.right, set(fact.given) - {node}, context), f"{node} can be spared")


@check_fact.register
def _smallest_separator(fact: facts.SmallestSeparator, context: Context) -> None:
    """By Menger's theorem, a smallest separator has one node for each of the most paths that share none."""
    _separated(fact, context)
    flat = context.graph.moralized(context.graph.ancestry(fact.left + fact.right))
    network = nx.DiGraph()
    network.add_edges_from((((node, "in"), (node, "out")) for node in flat.nodes), capacity=1)
    network.add_edges_from(((a, "out"), (b, "in")) for a in flat.nodes for b in flat.neighbours[a])
    network.add_edges_from(("source", (node, "out")) for node in fact.left)
    network.add_edges_from(((node, "in"), "sink") for node in fact.right)
    fewest = nx.maximum_flow_value(network, "source", "sink")
    require(len(fact.given) == fewest, f"{fewest} nodes are enough")


@check_fact.register
def _inseparable(fact: facts.Inseparable, context: Context) -> None:
    """If any set separates the two, then all of their other ancestors do."""
    graph, sides = context.graph, fact.left + fact.right
    candidates = graph.ancestry(sides) if graph.directed else set(graph.nodes)
    require(not _separates(fact.left, fact.right, candidates - set(sides), context), "some set separates them")


@check_fact.register
def _blanket(fact: facts.Blanket, context: Context) -> None:
    others = set(context.graph.nodes) - set(fact.nodes)
    require(others.issuperset(fact.members), "it holds one of the nodes themselves")
    rest = others - set(fact.members)
    require(_separates(fact.nodes, rest, fact.members, context), "it does not shield them from the rest")
    for member in fact.members:
        require(not _separates(fact.nodes, [member], others - {member}, context), f"{member} is not needed")


def unordered(left: Iterable[str], right: Iterable[str], given: Iterable[str]) -> Hashable:
    return frozenset(_sets([left, right])), frozenset(given)


@check_fact.register
def _local_independences(fact: facts.LocalIndependences, context: Context) -> None:
    context.budget.spend(len(context.graph.nodes) ** 2 // 10)
    found = {unordered([node], rest, given) for node, rest, given in context.graph.local_statements()}
    require_same((unordered(*each) for each in fact.statements), found, "the local statements")


def subsets(nodes: Sequence[str], budget: Budget) -> Iterator[Words]:
    budget.spend(2 ** len(nodes))
    return (subset for size in range(len(nodes) + 1) for subset in itertools.combinations(nodes, size))


def pair_statements(nodes: Words, budget: Budget) -> Iterator[tuple[str, str, Words]]:
    for a, b in itertools.combinations(nodes, 2):
        for given in subsets([node for node in nodes if node not in (a, b)], budget):
            yield a, b, given


@check_fact.register
def _pair_independences(fact: facts.PairIndependences, context: Context) -> None:
    candidates = pair_statements(context.graph.nodes, context.budget)
    found = [unordered([a], [b], given) for a, b, given in candidates if _separates([a], [b], given, context)]
    require_same((unordered(*each) for each in fact.statements), found, "the separations")


@check_fact.register
def _immoralities(fact: facts.Immoralities, context: Context) -> None:
    claimed = ((frozenset((first, second)), child) for first, second, child in fact.triples)
    require_same(claimed, context.graph.immoralities(), "the immoralities")


@check_fact.register
def _moral_graph(fact: facts.MoralGraph, context: Context) -> None:
    graph = context.graph
    require_same(_sets(fact.added), graph.moral.skeleton - graph.skeleton, "the edges between parents")
    require_same(_sets(fact.edges), graph.moral.skeleton, "the edges of the moral graph")


@check_fact.register
def _maximal_cliques(fact: facts.MaximalCliques, context: Context) -> None:
    found = context.graph.moral.maximal_cliques(context.budget)
    require_same(_sets(fact.cliques), _sets(found), "the maximal cliques")


@check_fact.register
def _chordal(fact: facts.Chordal, context: Context) -> None:
    require(_with_chords(fact.added, context).is_chordal(), "some cycle has no chord")


@check_fact.register
def _chordless_cycle(fact: facts.ChordlessCycle, context: Context) -> None:
    graph, members = context.graph.moral, set(fact.nodes)
    _require_distinct(fact.nodes, at_least=4)
    _require_path([*fact.nodes, fact.nodes[0]], graph.neighbours)
    for node in fact.nodes:
        require(len(graph.neighbours[node] & members) == 2, f"it has a chord at {node}")


@check_fact.register
def _perfect_order(fact: facts.PerfectOrder, context: Context) -> None:
    graph = _with_chords(fact.added, context)
    _require_order(fact.order, graph)
    later = set(graph.nodes)
    for node in fact.order:
        later.remove(node)
        require(graph.is_clique(graph.neighbours[node] & later), f"the later neighbours of {node} are no clique")


@check_fact.register
def _fill_in(fact: facts.FillIn, context: Context) -> None:
    graph = context.graph.moral
    _require_order(fact.order, graph)
    found = graph.neighbours_on_elimination(fact.order, context.budget)
    for node, claimed, neighbours in zip(fact.order, fact.neighbours, found, strict=True):
        require_same(claimed, neighbours, f"the neighbours of {node}")
    joined = {frozenset(pair) for neighbours in found for pair in itertools.combinations(neighbours, 2)}
    require_same(_sets(fact.added), joined - graph.skeleton, "the edges that this order adds")


@check_fact.register
def _triangulation(fact: facts.Triangulation, context: Context) -> None:
    require_same(_sets(fact.edges), [*context.graph.moral.skeleton, *_sets(fact.added)], "the old and the new edges")
    _chordal(facts.Chordal(fact.added), context)
    for chord in fact.added if fact.is_minimal else ():
        context.budget.spend(len(fact.edges))
        others = (edge for edge in fact.added if edge != chord)
        require(not _with_chords(others, context).is_chordal(), f"{chord[0]} -- {chord[1]} can be spared")


@check_fact.register
def _directing(fact: facts.Directing, context: Context) -> None:
    dag = context.graph.with_edges(fact.arrows, directed=True)
    require_same(_sets(fact.arrows), [*context.graph.skeleton, *_sets(fact.added)], "the old and the new edges")
    require(dag.is_acyclic, "the arrows have a cycle")
    require(not dag.immoralities(), "the arrows make an immorality")


@check_fact.register
def _junction_tree(fact: facts.JunctionTreeOf, context: Context) -> None:
    cliques = _sets(fact.cliques)
    shape = nx.empty_graph(len(cliques))
    shape.add_edges_from(fact.links)
    require(len(shape) == len(cliques), "a link leads to no clique")
    require(len(fact.links) == len(cliques) - 1 and nx.is_connected(shape), "the links make no tree")
    holders: dict[str, set[int]] = {node: set() for node in context.graph.nodes}
    for place, clique in enumerate(cliques):
        for node in clique:
            holders[node].add(place)
    for node, places in holders.items():
        require(places and nx.is_connected(shape.subgraph(places)), f"the cliques with {node} are not connected")
    for a, b in context.graph.moral.edges:
        require(holders[a] & holders[b], f"no clique holds {a} and {b}")
    for (first, second), separator in zip(fact.links, fact.separators, strict=True):
        shared = cliques[first] & cliques[second]
        require_same(separator, shared, "the shared variables")
        require(shared not in (cliques[first], cliques[second]), "one clique lies inside another")


def _distances_to_visible(context: Context) -> dict[str, int]:
    distances: dict[str, int] = {}
    layer = set(context.graph.nodes) - set(context.model.latent)
    for distance in range(len(context.graph.nodes)):
        distances |= dict.fromkeys(layer, distance)
        layer = {other for node in layer for other in context.graph.neighbours[node] if other not in distances}
    return distances


@check_fact.register
def _nearest_visible(fact: facts.NearestVisible, context: Context) -> None:
    _require_path(fact.path, context.graph.neighbours)
    distances = _distances_to_visible(context)
    require(distances.get(fact.path[-1]) == 0, f"{fact.path[-1]} is not visible")
    require(distances[fact.path[0]] == len(fact.path) - 1, "a shorter path exists")


@check_fact.register
def _depth(fact: facts.Depth, context: Context) -> None:
    found = max(_distances_to_visible(context).values())
    require(fact.depth == found, f"the depth is {found}")
