"""A model seen as a graph."""

from __future__ import annotations

from collections.abc import Iterable

from symbpgm.graphs import basics
from symbpgm.model.caching import per_model
from symbpgm.model.factor import BarePotential, Factor
from symbpgm.model.kinds import UndirectedGraph
from symbpgm.model.model import Model
from symbpgm.support.lazy import nx


@per_model
def graph_of(model: Model) -> nx.Graph:
    return nx.freeze(basics.make(model.variables, model.edges, model.directed))


@per_model
def factors_of(model: Model) -> tuple[Factor, ...]:
    """The model's factors. A bare undirected graph has one, without numbers, for each maximal clique."""
    if not isinstance(model, UndirectedGraph):
        return model.factors
    cliques = enumerate(basics.maximal_cliques(graph_of(model)), 1)
    return tuple(BarePotential(f"phi{i}", {name: model.variables[name] for name in clique}) for i, clique in cliques)


@per_model
def ancestral_order(model: Model) -> tuple[str, ...]:
    return tuple(basics.topological_order(graph_of(model)))


def ancestors(model: Model, names: Iterable[str]) -> set[str]:
    """The variables together with all of their ancestors."""
    return basics.reached(names, lambda name: model.conditionals[name].scope)
