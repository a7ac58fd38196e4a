"""Converting between kinds of model, with the numbers. Every conversion keeps the joint distribution exactly."""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx
import sympy

from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import BayesianNetwork, MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation.tree import Var

# What writing out one cell as a sympy value counts as, against the limit on cells.
_CELLS_PER_VALUE = 100


def potential_names(model: Model, count: int) -> list[str]:
    """Names that are new in the model, so that a derivation can speak of old and new factors together."""
    taken = {*model.vocabulary.factors, *model.parameters, *model.variables}
    stem = "phi" if model.normalized else "psi"
    names = (f"{stem}{index}" for index in range(1, count + len(taken) + 1))
    return [name for name in names if name not in taken][:count]


def to_markov(model: Model) -> Model:
    """Each conditional as a potential on its family, so that the graph is the moral graph and Z = 1."""
    if model.kind == "markov":
        return model
    names = potential_names(model, len(model.factors))
    factors = (Potential(name, f.variables, f.entries) for f, name in zip(model.factors, names, strict=True))
    return model.recast(MarkovNetwork, factors)


def homes(model: Model, cliques: Sequence[Sequence[str]]) -> list[list[Factor]]:
    """The factors that each clique takes: each goes to the first clique that holds its scope."""
    found: list[list[Factor]] = [[] for _ in cliques]
    sets = list(map(set, cliques))
    for factor in model.factors:
        home = next(i for i, clique in enumerate(sets) if clique.issuperset(factor.scope))
        found[home].append(factor)
    return found


def to_cliques(model: Model, cliques: Sequence[Sequence[str]], strategy: Strategy) -> Model:
    """One potential for each clique, the product of the factors that it takes."""
    factors = []
    for name, clique, own in zip(potential_names(model, len(cliques)), cliques, homes(model, cliques), strict=True):
        variables = {variable: model.variables[variable] for variable in clique}
        run = Marginal(replace(model.recast(MarkovNetwork, own), variables=variables), clique, (), strategy)
        cost = _CELLS_PER_VALUE * run.plan.cost
        strategy.limits.require("cells", cost, "writing out a clique's table needs {} cells")
        values = [run.value(cell) for cell in run.table.cells.flat]
        factors.append(Potential(name, variables, Cells.of(values, run.table.cells.shape)))
    return model.recast(MarkovNetwork, factors)


def family_posteriors(model: Model, graph: nx.DiGraph, strategy: Strategy) -> list[Posterior]:
    return [Posterior(model, [Var(node)], [Var(parent) for parent in graph.pred[node]], strategy) for node in graph]


def table_of(model: Model, posterior: Posterior) -> Factor:
    """P(child | parents) as a table. A row that can never be reached is made uniform."""
    variables = {name: model.variables[name] for name in posterior.variables}
    uniform = sympy.Rational(1, model.sizes[posterior.asked[0]])
    values = [posterior.values.get(row, uniform) for row in rows_of(model, posterior.variables)]
    return conditional(variables, Cells.of(values, [len(states) for states in variables.values()]))


def to_bayesian(model: Model, posteriors: Sequence[Posterior]) -> Model:
    return model.recast(BayesianNetwork, (table_of(model, posterior) for posterior in posteriors))
