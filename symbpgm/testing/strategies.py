"""Strategies for graphs, models, queries and orders. They shrink towards few variables, few edges and even tables."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase

import networkx as nx
from hypothesis import assume
from hypothesis import strategies as st

from symbpgm.graphs import basics
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.model.builder import build
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text

_WEIGHTS = st.sampled_from([1, 2, 0, 3, 5])
_SYMBOLIC_ROWS = (("p", "1 - p"), ("1 - q", "q"), ("p*q", "1 - p*q"), ("p/2", "1 - p/2"), ("sigmoid(w)", "sigmoid(-w)"))
_SYMBOLIC_WEIGHTS = st.sampled_from([1, "p", "exp(w)", 2, 0, "1 + q", "exp(-w/2)", "exp(1)", "1/(1 + p)"])
_PARAMETERS = {"p": "probability", "q": "probability", "w": "real"}


@dataclass(frozen=True)
class Query:
    """P(variables | evidence), with evidence that is possible."""

    variables: tuple[str, ...]
    evidence: Mapping[str, str]

    def __str__(self) -> str:
        return text(tree.Probability(tuple(map(tree.Var, self.variables)), tree.events_of(self.evidence)))


def _names(count: int) -> list[str]:
    if count <= len(ascii_uppercase):
        return list(ascii_uppercase[:count])
    return [f"X{i}" for i in range(count)]


@st.composite
def _graphs(draw: st.DrawFn, least: int, most: int, directed: bool) -> nx.Graph:
    """Edges are drawn among all possible nodes first, so that shrinking can drop a node and leave the rest alone."""
    pairs = list(itertools.combinations(range(most), 2))
    joined = {pair for pair in pairs if draw(st.booleans())}
    order = draw(st.lists(st.integers(0, most - 1), min_size=least, max_size=most, unique=True))
    name = dict(zip(sorted(order), _names(len(order)), strict=True))
    edges = [(name[a], name[b]) for a, b in itertools.combinations(order, 2) if (min(a, b), max(a, b)) in joined]
    return basics.make(name.values(), sorted(edges), directed)


def undirected_graphs(min_nodes: int = 1, max_nodes: int = 7) -> st.SearchStrategy[nx.Graph]:
    """A networkx graph on the nodes A, B, C and so on, which may be disconnected."""
    return _graphs(min_nodes, max_nodes, directed=False) | _graphs(max_nodes, max_nodes, directed=False)


def dags(min_nodes: int = 1, max_nodes: int = 7) -> st.SearchStrategy[nx.DiGraph]:
    """A networkx DAG, whose nodes need not be listed in a topological order."""
    return _graphs(min_nodes, max_nodes, directed=True) | _graphs(max_nodes, max_nodes, directed=True)


def _states(draw: st.DrawFn, names: Sequence[str], most: int) -> dict[str, list[str]]:
    return {name: list(map(str, range(draw(st.integers(2, most))))) for name in names}


@st.composite
def bayesian_networks(draw: st.DrawFn, max_variables: int = 5, max_states: int = 3, symbolic: bool = False) -> Model:
    """A Bayesian network with small fractions and zeros, and with `symbolic` also the parameters p, q and w."""
    graph = draw(dags(1, max_variables))
    variables = _states(draw, list(graph), max_states)

    def row(size: int) -> Sequence[str | int | Fraction]:
        if symbolic and draw(st.booleans()):
            zeros = [0] * (size - 2)
            return [*draw(st.sampled_from(_SYMBOLIC_ROWS)), *zeros]
        weights = draw(st.lists(_WEIGHTS, min_size=size, max_size=size))
        if not any(weights):
            return [Fraction(1, size)] * size
        return [Fraction(weight, sum(weights)) for weight in weights]

    conditionals: dict[str, object] = {}
    for child in graph:
        parents = list(graph.pred[child])[:3]
        rows = {key: row(len(variables[child])) for key in itertools.product(*(variables[name] for name in parents))}
        if parents:
            conditionals[f"P({child} | {', '.join(parents)})"] = rows
        else:
            conditionals[f"P({child})"] = rows[()]
    return build(variables=variables, conditionals=conditionals, parameters=_PARAMETERS if symbolic else {})


@st.composite
def markov_networks(draw: st.DrawFn, max_variables: int = 5, max_states: int = 3, symbolic: bool = False) -> Model:
    """A Markov network with Z > 0. It may have zeros, two equal factors, and variables that are in no factor."""
    variables = _states(draw, _names(draw(st.integers(1, max_variables))), max_states)
    scopes = st.lists(st.sampled_from(list(variables)), min_size=1, max_size=3, unique=True)
    factors: dict[str, object] = {}
    for scope in draw(st.lists(scopes, max_size=max_variables)):
        rows = itertools.product(*(variables[name] for name in scope))
        table = {row: draw(_SYMBOLIC_WEIGHTS if symbolic else _WEIGHTS) for row in rows}
        copies = 2 if draw(st.integers(0, 5)) == 5 else 1
        for _ in range(copies):
            factors[f"phi{len(factors) + 1}({', '.join(scope)})"] = table
    model = build(variables=variables, factors=factors, parameters=_PARAMETERS if symbolic else {})
    assume(Marginal(model).total() != 0)
    return model


@st.composite
def factor_trees(draw: st.DrawFn, max_variables: int = 5, max_states: int = 3) -> Model:
    """A Markov network with Z > 0 whose factor graph has no loop. Each factor brings new variables to at most one old one."""
    variables = _states(draw, _names(draw(st.integers(1, max_variables))), max_states)
    placed: list[str] = []
    waiting = list(variables)
    scopes = []
    while waiting:
        new = waiting[: draw(st.integers(1, 2))]
        old = [draw(st.sampled_from(placed))] if placed and draw(st.integers(0, 5)) < 5 else []
        scopes.append(draw(st.permutations(old + new)))
        placed, waiting = placed + new, waiting[len(new) :]
    scopes += [[name] for name in variables if draw(st.booleans())]
    factors = {}
    for number, scope in enumerate(scopes, 1):
        rows = itertools.product(*(variables[name] for name in scope))
        factors[f"phi{number}({', '.join(scope)})"] = {row: draw(_WEIGHTS) for row in rows}
    model = build(variables=variables, factors=factors)
    assume(Marginal(model).total() != 0)
    return model


def models(max_variables: int = 5, max_states: int = 3, symbolic: bool = False) -> st.SearchStrategy[Model]:
    """A Bayesian network or a Markov network."""
    return bayesian_networks(max_variables, max_states, symbolic) | markov_networks(max_variables, max_states, symbolic)


@st.composite
def queries(draw: st.DrawFn, model: Model, max_variables: int = 2) -> Query:
    """A query on the model. `str(query)` is its question."""
    asked = draw(st.lists(st.sampled_from(list(model.variables)), min_size=1, max_size=max_variables, unique=True))
    evidence: dict[str, str] = {}
    for name, states in model.variables.items():
        if name not in asked and draw(st.integers(0, 2)) == 2:
            tried = {**evidence, name: draw(st.sampled_from(states))}
            is_possible = Marginal(model, (), tree.events_of(tried)).total() != 0
            if is_possible:
                evidence = tried
    return Query(tuple(asked), evidence)


def orders(model: Model | nx.Graph, query: Query | None = None) -> st.SearchStrategy[list[str]]:
    """An order of all the variables, or of those that the query leaves to be summed out."""
    names = list(model.variables if isinstance(model, Model) else model)
    in_query = (*query.variables, *query.evidence) if query else ()
    return st.permutations([name for name in names if name not in in_query])
