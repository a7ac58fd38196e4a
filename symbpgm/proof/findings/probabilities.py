"""Findings of exact inference: tables of values, maxima, messages, and models that keep a distribution."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sympy import Expr

from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require, require_same
from symbpgm.proof.peaks import largest_weight
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.proof.relations import require_proportional
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity, quantity, total
from symbpgm.support.errors import clipped
from symbpgm.support.lazy import nx

_MOST_COMPARED = 512


@dataclass(frozen=True, eq=False)
class ValuesAre(Finding):
    """The formula has these values, by the states of the variables."""

    subject: Node
    variables: Words
    cells: Mapping[Words, Expr]
    is_whole: bool = True
    """Whether a row is left out only where its condition is impossible."""

    def __str__(self) -> str:
        return f"the value of {text(self.subject)}"

    def check(self, context: Context) -> None:
        require(self.cells, "there is none")
        for row, claimed in self.cells.items():
            states = dict(zip(self.variables, row, strict=True))
            what = f"at {_listed(states)} it" if states else "it"
            context.require_equal(quantity(claimed), context.value(self.subject, states), what)
        given = self.subject.given if isinstance(self.subject, tree.Probability) else ()
        for states in context.rows(self.variables) if self.is_whole else ():
            if tuple(states.values()) not in self.cells:
                is_impossible = context.evaluator.is_zero(context.value(tree.Probability(given, (), "P̃"), states))
                require(is_impossible, f"the row {_listed(states)} is missing")


def value_is(subject: Node, value: Expr) -> ValuesAre:
    return ValuesAre(subject, (), {(): value})


def _listed(states: Mapping[str, str]) -> str:
    return clipped(", ".join(f"{name}={state}" for name, state in states.items()))


@dataclass(frozen=True, eq=False)
class MostProbable(Finding):
    """These assignments have that probability given the evidence, and every other has less."""

    evidence: tuple[Node, ...]
    over: Words
    assignments: Sequence[Mapping[str, str]]
    probability: Expr
    lists_every_tie: bool

    def __str__(self) -> str:
        return "the most probable assignment"

    def check(self, context: Context) -> None:
        total = context.value(tree.Probability(self.evidence, (), "P̃"))
        require(not context.evaluator.is_zero(total), "the evidence is impossible")
        claimed = quantity(self.probability) * total
        for states in self.assignments:
            require(set(states) == set(self.over), "it is of other variables")
            weight = context.value(tree.Probability((*tree.events_of(states), *self.evidence), (), "P̃"))
            context.require_equal(quantity(self.probability), weight / total, f"the probability of {_listed(states)}")
        ties = self._ties_at(claimed, context)
        distinct = len({frozenset(states.items()) for states in self.assignments})
        require(distinct > 0, "no assignment is listed")
        require(distinct == len(self.assignments), "an assignment is listed twice")
        accounts_for_ties = ties == distinct if self.lists_every_tie else ties > distinct
        require(accounts_for_ties, f"{ties} assignments tie as the best")

    def _ties_at(self, claimed: Quantity, context: Context) -> int:
        evaluator = context.evaluator
        if math.prod(context.model.sizes[name] for name in self.over) > _MOST_COMPARED:
            largest = largest_weight(evaluator.weights, self.over, self.evidence)
            require(context.are_equal(largest.weight, claimed), "another assignment is more probable")
            return largest.ties
        ties = 0
        joint = tree.Probability((*map(Var, self.over), *self.evidence), (), "P̃")
        for states in context.rows(self.over):
            weight = context.value(joint, states)
            if context.are_equal(claimed, weight):
                ties += 1
            else:
                require(evaluator.sign(claimed - weight) == 1, f"{_listed(states)} is more probable")
        return ties


@dataclass(frozen=True, eq=False)
class MessageIs(Finding):
    """A message on a factor tree is the product of the factors behind it, summed over all variables but its own."""

    factor: Factor
    variable: str
    is_from_factor: bool
    evidence: tuple[tree.Is, ...]
    cells: Mapping[Words, Expr]

    def __str__(self) -> str:
        return f"the message between {self.factor!r} and {self.variable}"

    def check(self, context: Context) -> None:
        observed = {event.variable for event in self.evidence}
        graph = nx.Graph((factor, name) for factor in context.factors for name in factor.scope if name not in observed)
        require(graph.has_edge(self.factor, self.variable), "they are not neighbours")
        graph.remove_edge(self.factor, self.variable)
        side = nx.node_connected_component(graph, self.factor if self.is_from_factor else self.variable)
        behind = [factor for factor in context.factors if factor in side]
        weights = context.evaluator.weights
        found = weights.table(weights.sum_product((self.variable,), self.evidence, behind))
        for state in context.model.variables[self.variable]:
            context.require_equal(quantity(self.cells[state,]), found.get((state,), Fraction(0)), f"at {state} it")


@dataclass(frozen=True, eq=False)
class IsStationary(Finding):
    """No transition of the chain changes this distribution, and it is the only such one."""

    chain: Words
    chances: Mapping[str, Expr]

    def __str__(self) -> str:
        return "the stationary distribution"

    def check(self, context: Context) -> None:
        context.require_equal(Fraction(1), total(self.chances.values()), "its sum")
        tables = {context.model.conditionals[name].entries: context.model.conditionals[name] for name in self.chain[1:]}
        require(tables, "there is no transition")
        for transition in tables.values():
            for new, chance in self.chances.items():
                inflow = total(transition[old, new] * before for old, before in self.chances.items())
                context.require_equal(quantity(chance), inflow, f"after one step, the probability of {new}")
            moves = nx.DiGraph(pair for pair, chance in transition.table.items() if chance != 0)
            require(nx.number_attracting_components(moves) == 1, "the chain has other stationary distributions too")


@dataclass(frozen=True, eq=False)
class SameDistribution(Finding):
    """The other model has exactly the joint distribution of this one."""

    other: Model

    def __str__(self) -> str:
        return "the new model has the same joint distribution"

    def check(self, context: Context) -> None:
        model = context.model
        require(dict(self.other.variables) == dict(model.variables), "its variables differ")
        if self.other.directed:
            require_network(self.other, context)
        if _tables(self.other) == _tables(model):
            return
        if math.prod(model.sizes.values()) <= _MOST_COMPARED:
            weight = tree.Probability(tuple(map(Var, model.variables)), (), "P̃")
            rows = context.rows(list(model.variables))
            pairs = [(context.value(weight, row), context.about(self.other).value(weight, row)) for row in rows]
            require_proportional(pairs, context)
            return
        # By the Cauchy–Schwarz inequality, (Σ p q)² = Σ p² Σ q² only where p and q are proportional.
        mixed = _inner_product(model, self.other, context)
        squares = _inner_product(model, model, context) * _inner_product(self.other, self.other, context)
        is_proportional = context.are_equal(mixed * mixed, squares) and not context.evaluator.is_zero(mixed)
        require(is_proportional, "the two products of factors are not proportional")


def _tables(model: Model) -> Counter[Hashable]:
    return Counter((factor.scope, tuple(factor.entries.values())) for factor in model.factors)


def _inner_product(first: Model, second: Model, context: Context) -> Quantity:
    potentials = (Potential("", factor.variables, factor.entries) for factor in first.factors + second.factors)
    return context.about(first.recast(MarkovNetwork, potentials)).value(tree.Z)


def require_network(model: Model, context: Context) -> None:
    """Each variable has one conditional, whose rows sum to 1, and the arrows make no cycle."""
    require_same((factor.child for factor in model.factors), model.variables, "the variables")
    require(PlainGraph.of(model).is_acyclic, "its arrows have a cycle")
    for factor in model.factors:
        context.budget.spend(len(factor.table))
        sums = defaultdict(list)
        for row, chance in factor.table.items():
            sums[row[:-1]].append(chance)
        for chances in sums.values():
            context.about(model).require_equal(Fraction(1), total(chances), f"the sum of a row of {factor!r}")
