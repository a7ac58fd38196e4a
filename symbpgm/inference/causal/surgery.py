"""What an intervention does to a model and to its graph."""

from __future__ import annotations

from collections.abc import Collection

import sympy

from symbpgm.graphs import basics
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.model import Model
from symbpgm.support.lazy import nx


def cut(graph: nx.DiGraph, into: Collection[str] = (), out_of: Collection[str] = ()) -> nx.DiGraph:
    """Without the arrows into some nodes, and without those out of others."""
    kept = ((tail, head) for tail, head in graph.edges if head not in into and tail not in out_of)
    return basics.make(graph, kept, directed=True)


def randomized(model: Model, names: Collection[str]) -> Model:
    """The experiment in which a fair die sets each of these variables. There, to see a state is to do it."""

    def by_a_die(name: str) -> Factor:
        count = model.sizes[name]
        return conditional({name: model.variables[name]}, Cells.of([sympy.Rational(1, count)] * count, [count]))

    factors = (by_a_die(factor.scope[-1]) if factor.child in names else factor for factor in model.factors)
    return model.recast(BayesianNetwork, factors)
