"""Converting between kinds of model, with the numbers. Every conversion keeps the joint distribution exactly."""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx
import sympy
from sympy import Expr

from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.posterior import Posterior, impossible
from symbpgm.kernel.tables import contract, kernel_of, ones
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import BayesianNetwork, MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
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


class _Family(Posterior):
    """P(child | parents), where it has been found already."""

    def __init__(self, model: Model, child: str, parents: Words, values: dict[Words, Expr]) -> None:
        self.model, self.asked, self.context, self.evidence = model, (child,), parents, ()
        self.variables = (*parents, child)
        self.values = values


def family_posteriors(model: Model, graph: nx.DiGraph, order: Sequence[str], strategy: Strategy) -> list[Posterior]:
    """A node's parents are its neighbours when it is eliminated in this order.

    So the tables that its step multiplies are its conditional, up to a factor for each row, and one elimination gives them
    all. With parameters, each needs a run of its own, to say where its rows are defined.
    """
    if model.parameters:
        return [Posterior(model, [Var(node)], [Var(parent) for parent in graph.pred[node]], strategy) for node in graph]
    run = Marginal(model.recast(MarkovNetwork, model.factors), strategy=replace(strategy, order=tuple(order)))
    kernel, tables = kernel_of(run.model), run.trace
    if kernel.is_zero(tables[-1].cells[()]):
        raise impossible(model, (), strategy)
    place = {name: number for number, name in enumerate(order)}
    found: dict[str, Posterior] = {}
    for step in reversed(run.plan.steps):
        child, parents = step.variable, tuple(graph.pred[step.variable])
        family = [ones((*parents, child), model.sizes), *(tables[held] for held in step.inputs)]
        weights = contract(family, (), step.cells).grouped(parents, [child])
        possible = _possible_rows(parents, found[min(parents, key=place.__getitem__)]) if parents else {()}
        values = {
            (*row, state): kernel.value(weight, sum(own))
            for row, own in zip(rows_of(model, parents), weights, strict=True)
            if row in possible
            for state, weight in zip(model.variables[child], own, strict=True)
        }
        found[child] = _Family(model, child, parents, values)
    return [found[node] for node in graph]


def _possible_rows(names: Words, family: Posterior) -> set[Words]:
    """The family of the first of some parents to be eliminated holds them all."""
    places = [family.variables.index(name) for name in names]
    return {tuple(row[place] for place in places) for row, chance in family.values.items() if chance != 0}


def table_of(model: Model, posterior: Posterior) -> Factor:
    """P(child | parents) as a table. A row that can never be reached is made uniform."""
    variables = {name: model.variables[name] for name in posterior.variables}
    uniform = sympy.Rational(1, model.sizes[posterior.asked[0]])
    values = [posterior.values.get(row, uniform) for row in rows_of(model, posterior.variables)]
    return conditional(variables, Cells.of(values, [len(states) for states in variables.values()]))


def to_bayesian(model: Model, posteriors: Sequence[Posterior]) -> Model:
    return model.recast(BayesianNetwork, (table_of(model, posterior) for posterior in posteriors))
