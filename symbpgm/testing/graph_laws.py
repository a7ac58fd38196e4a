"""Laws for your own graph algorithms."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import networkx as nx
from hypothesis import strategies as st

from symbpgm.graphs import basics, chordal, equivalence, moral, separation
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY
from symbpgm.model.model import Model
from symbpgm.testing import strategies
from symbpgm.testing.trials import EXAMPLES, Trial, uphold

_GRAPH_SIZES = range(2, 8)
_Edges: TypeAlias = nx.Graph | Iterable[tuple[str, str]]


def _model_of(graph: nx.Graph) -> Model:
    return graph_model(dict.fromkeys(graph, BINARY), list(graph.edges), graph.is_directed())


def _edge_set(found: _Edges) -> set[frozenset[str]]:
    return set(map(frozenset, found.edges if isinstance(found, nx.Graph) else found))


def check_separation(
    function: Callable[[nx.Graph, set[str], set[str], set[str]], bool],
    *,
    directed: bool = True,
    examples: int = 5 * EXAMPLES,
    seed: int = 0,
) -> None:
    """`function(graph, left, right, given)` says whether the sets are d-separated, or separated if not `directed`."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[bool]:
        graphs = strategies.dags if directed else strategies.undirected_graphs
        graph = draw(graphs(size, size))
        first, second, *rest = draw(st.permutations(list(graph)))
        nodes = {"left": [first], "right": [second], "given": [], "unused": []}
        # Most nodes stay out of the two sides, and shrinking leaves a node unused.
        roles = st.sampled_from(["unused", "given", "unused", "given", "unused", "given", "left", "right"])
        for node in rest:
            nodes[draw(roles)].append(node)
        statement = separation.Separation(*(tuple(sorted(nodes[role])) for role in ("left", "right", "given")))
        true = separation.separated(graph, statement)
        left, right, given = (", ".join(group) for group in statement)
        question = f"separated({left}; {right} | {given})" if given else f"separated({left}; {right})"
        return Trial(
            _model_of(graph),
            question,
            true,
            lambda: function(graph.copy(), *map(set, statement)),
            lambda got: got == true,
        )

    uphold(trials, _GRAPH_SIZES, examples, seed)


def check_moralization(function: Callable[[nx.DiGraph], _Edges], *, examples: int = EXAMPLES, seed: int = 0) -> None:
    """`function(dag)` gives the moral graph, as a networkx graph or as pairs."""
    __tracebackhide__ = True

    def trial(graph: nx.DiGraph) -> Trial[_Edges]:
        true = moral.moral_graph(graph)
        edges = basics.edges_in_order(true)
        return Trial(
            _model_of(graph),
            "moralize",
            edges,
            lambda: function(graph.copy()),
            lambda got: _edge_set(got) == _edge_set(true),
        )

    uphold(lambda size: strategies.dags(1, size).map(trial), _GRAPH_SIZES, examples, seed)


def check_triangulation(function: Callable[[nx.Graph], _Edges], *, examples: int = 3 * EXAMPLES, seed: int = 0) -> None:
    """`function(graph)` gives a chordal graph that contains it, as a networkx graph or as pairs."""
    __tracebackhide__ = True

    def trial(graph: nx.Graph) -> Trial[_Edges]:
        def accepts(got: _Edges) -> bool:
            edges = _edge_set(got)
            filled = basics.make(graph, ((a, b) for a, b in map(sorted, edges)), directed=False)
            contains_the_graph = edges >= _edge_set(graph) and len(filled) == len(graph)
            return contains_the_graph and chordal.perfect_order(filled) is not None

        return Trial(
            _model_of(graph),
            "triangulate",
            "a chordal graph with all of these edges",
            lambda: function(graph.copy()),
            accepts,
        )

    uphold(lambda size: strategies.undirected_graphs(size, size).map(trial), _GRAPH_SIZES, examples, seed)


def check_blanket(
    function: Callable[[nx.DiGraph, str], Iterable[str]], *, examples: int = EXAMPLES, seed: int = 0
) -> None:
    """`function(dag, node)` gives the node's Markov blanket."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> Trial[Iterable[str]]:
        model = _model_of(draw(strategies.dags(1, size)))
        node = draw(st.sampled_from(list(model.variables)))
        true = set(separation.blanket(graph_of(model), [node]))
        return Trial(
            model,
            f"blanket({node})",
            sorted(true),
            lambda: function(graph_of(model).copy(), node),
            lambda got: set(got) == true,
        )

    uphold(trials, _GRAPH_SIZES, examples, seed)


def check_junction_tree(
    function: Callable[[nx.Graph], nx.Graph], *, examples: int = 3 * EXAMPLES, seed: int = 0
) -> None:
    """`function(graph)` gives a junction tree, as a networkx graph whose nodes are tuples or frozensets of variables."""
    __tracebackhide__ = True

    def trial(graph: nx.Graph) -> Trial[nx.Graph]:
        def accepts(clusters: nx.Graph) -> bool:
            holders = ([each for each in clusters if node in each] for node in graph)
            has_running_intersection = all(found and nx.is_connected(clusters.subgraph(found)) for found in holders)
            covers_every_edge = all(any(a in each and b in each for each in clusters) for a, b in graph.edges)
            has_no_strangers = all(node in graph for each in clusters for node in each)
            return has_running_intersection and covers_every_edge and has_no_strangers and nx.is_forest(clusters)

        expected = "a tree of clusters that covers every edge, in which those that hold any one variable are connected"
        return Trial(_model_of(graph), "junction_tree", expected, lambda: function(graph.copy()), accepts)

    uphold(lambda size: strategies.undirected_graphs(size, size).map(trial), _GRAPH_SIZES, examples, seed)


def check_cpdag(function: Callable[[nx.DiGraph], _Edges], *, examples: int = 3 * EXAMPLES, seed: int = 0) -> None:
    """`function(dag)` gives the CPDAG, as a networkx digraph or as pairs. An undirected edge is there both ways."""
    __tracebackhide__ = True

    def trial(graph: nx.DiGraph) -> Trial[_Edges]:
        pattern, _ = equivalence.essential_graph(graph)
        true = {*pattern.arrows, *pattern.undirected, *((b, a) for a, b in pattern.undirected)}

        def accepts(got: _Edges) -> bool:
            return set(map(tuple, got.to_directed().edges if isinstance(got, nx.Graph) else got)) == true

        return Trial(_model_of(graph), "cpdag", sorted(true), lambda: function(graph.copy()), accepts)

    uphold(lambda size: strategies.dags(size, size).map(trial), _GRAPH_SIZES, examples, seed)
