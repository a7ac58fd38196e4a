"""Laws that take your own function and look for the smallest model on which it goes wrong."""

import contextlib
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, SupportsFloat, TypeAlias, TypeVar

import hypothesis
import networkx as nx
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from sympy import Expr

from symbpgm.exact.numbers import fraction
from symbpgm.formats import own_yaml
from symbpgm.graphs import basics, chordal, moral, separation
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY
from symbpgm.model.located import Keys
from symbpgm.model.model import Model
from symbpgm.questions.solution import solve
from symbpgm.testing import strategies

EXAMPLES = 300
_MODEL_SIZES = range(1, 6)
_GRAPH_SIZES = range(2, 8)
T = TypeVar("T")
_Edges: TypeAlias = nx.Graph | Iterable[tuple[str, str]]


@dataclass(frozen=True)
class _Trial(Generic[T]):
    """One call of the function under test, with the test of what it gives."""

    model: Model
    question: str
    expected: object
    call: Callable[[], T]
    accepts: Callable[[T], bool]

    def fails(self) -> bool:
        return self.failure() is not None

    def failure(self) -> str | None:
        """What the function gave, where that is wrong."""
        try:
            got = self.call()
            shown = _shown(got)
            return None if self.accepts(got) else str(shown)
        except Exception as error:
            return f"raised {error!r}"


def _shown(got: object) -> object:
    if isinstance(got, nx.Graph):
        return sorted(got.edges)
    if isinstance(got, Model):
        return own_yaml.write(got)
    return got


def _uphold(
    trials: Callable[[int], st.SearchStrategy[_Trial[T]]], sizes: Sequence[int], examples: int, seed: int
) -> None:
    """Small sizes are searched first, since shrinking alone often stops short of the smallest model."""
    __tracebackhide__ = True
    settings = hypothesis.settings(
        max_examples=max(1, examples // len(sizes)),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    for size in sizes:
        with contextlib.suppress(NoSuchExample):
            smallest = hypothesis.find(trials(size), _Trial.fails, settings=settings, random=random.Random(seed))
            break
    else:
        return
    notes = {"question": smallest.question, "expected": smallest.expected, "got": smallest.failure()}
    comments = "".join(f"# {line}\n" for key, value in notes.items() for line in f"{key}: {value}".splitlines())
    raise AssertionError(
        f"# The smallest failure found. Save this text as a .yaml file.\n{own_yaml.write(smallest.model)}{comments}"
    )


def _model_of(graph: nx.Graph) -> Model:
    return graph_model(dict.fromkeys(graph, BINARY), list(graph.edges), graph.is_directed())


def _edge_set(found: _Edges) -> set[frozenset[str]]:
    return set(map(frozenset, found.edges if isinstance(found, nx.Graph) else found))


def _close(got: object, true: Expr, tolerance: float) -> bool:
    """A float may be off by the tolerance. Any other number must be exact."""
    is_float = isinstance(got, float) or type(got).__name__.lower().startswith("float")
    if is_float and isinstance(got, SupportsFloat):
        return abs(Fraction(float(got)) - fraction(true)) <= tolerance
    return bool(got == true)


def _tuples(table: Keys) -> dict[tuple[object, ...], object]:
    return {key if isinstance(key, tuple) else (key,): value for key, value in table.items()}


def check_elimination(
    function: Callable[[Model, list[str], dict[str, str], list[str]], Keys],
    *,
    models: st.SearchStrategy[Model] | None = None,
    tolerance: float = 1e-9,
    examples: int = EXAMPLES,
    seed: int = 0,
) -> None:
    """`function(model, variables, evidence, order)` gives the posterior, as a dict by tuples of states."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> _Trial[Keys]:
        model = draw(strategies.models(size) if models is None else models)
        query = draw(strategies.queries(model))
        order = draw(strategies.orders(model, query))
        true = _tuples(solve(model, str(query)).value)

        def accepts(got: Keys) -> bool:
            cells = _tuples(got)
            return cells.keys() <= true.keys() and all(_close(cells.get(row, 0), true[row], tolerance) for row in true)

        question = f"{query}, in the order {order}"
        return _Trial(
            model, question, true, lambda: function(model, [*query.variables], dict(query.evidence), [*order]), accepts
        )

    _uphold(trials, _MODEL_SIZES if models is None else [0], examples, seed)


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
    def trials(draw: st.DrawFn, size: int) -> _Trial[bool]:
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
        return _Trial(
            _model_of(graph),
            question,
            true,
            lambda: function(graph.copy(), *map(set, statement)),
            lambda got: got == true,
        )

    _uphold(trials, _GRAPH_SIZES, examples, seed)


def check_moralization(function: Callable[[nx.DiGraph], _Edges], *, examples: int = EXAMPLES, seed: int = 0) -> None:
    """`function(dag)` gives the moral graph, as a networkx graph or as pairs."""
    __tracebackhide__ = True

    def trial(graph: nx.DiGraph) -> _Trial[_Edges]:
        true = moral.moral_graph(graph)
        edges = basics.edges_in_order(true)
        return _Trial(
            _model_of(graph),
            "moralize",
            edges,
            lambda: function(graph.copy()),
            lambda got: _edge_set(got) == _edge_set(true),
        )

    _uphold(lambda size: strategies.dags(1, size).map(trial), _GRAPH_SIZES, examples, seed)


def check_triangulation(function: Callable[[nx.Graph], _Edges], *, examples: int = 3 * EXAMPLES, seed: int = 0) -> None:
    """`function(graph)` gives a chordal graph that contains it, as a networkx graph or as pairs."""
    __tracebackhide__ = True

    def trial(graph: nx.Graph) -> _Trial[_Edges]:
        def accepts(got: _Edges) -> bool:
            edges = _edge_set(got)
            filled = basics.make(graph, ((a, b) for a, b in map(sorted, edges)), directed=False)
            contains_the_graph = edges >= _edge_set(graph) and len(filled) == len(graph)
            return contains_the_graph and chordal.perfect_order(filled) is not None

        return _Trial(
            _model_of(graph),
            "triangulate",
            "a chordal graph with all of these edges",
            lambda: function(graph.copy()),
            accepts,
        )

    _uphold(lambda size: strategies.undirected_graphs(size, size).map(trial), _GRAPH_SIZES, examples, seed)


def check_blanket(
    function: Callable[[nx.DiGraph, str], Iterable[str]], *, examples: int = EXAMPLES, seed: int = 0
) -> None:
    """`function(dag, node)` gives the node's Markov blanket."""
    __tracebackhide__ = True

    @st.composite
    def trials(draw: st.DrawFn, size: int) -> _Trial[Iterable[str]]:
        model = _model_of(draw(strategies.dags(1, size)))
        node = draw(st.sampled_from(list(model.variables)))
        true = set(separation.blanket(graph_of(model), [node]))
        return _Trial(
            model,
            f"blanket({node})",
            sorted(true),
            lambda: function(graph_of(model).copy(), node),
            lambda got: set(got) == true,
        )

    _uphold(trials, _GRAPH_SIZES, examples, seed)


def check_same_joint(
    function: Callable[[Model], Model],
    *,
    models: st.SearchStrategy[Model] | None = None,
    examples: int = EXAMPLES // 3,
    seed: int = 0,
) -> None:
    """`function(model)` gives a model with exactly the same joint distribution."""
    __tracebackhide__ = True

    def trial(model: Model) -> _Trial[Model]:
        question = f"P({', '.join(model.variables)})"
        true = solve(model, question).value
        return _Trial(model, question, true, lambda: function(model), lambda got: solve(got, question).value == true)

    def trials(size: int) -> st.SearchStrategy[_Trial[Model]]:
        drawn = strategies.models(size) if models is None else models
        return drawn.map(trial)

    _uphold(trials, _MODEL_SIZES if models is None else [0], examples, seed)
