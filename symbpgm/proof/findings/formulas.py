"""Findings about a Boolean formula, checked by a plain search that uses no SAT solver and no inference."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction

import networkx as nx
from sympy import Expr

from symbpgm.model.cnf import Cnf
from symbpgm.model.kinds import BooleanFormula
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.findings.probabilities import require_network
from symbpgm.proof.outcomes import Budget, Refuted, require
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import quantity

Clauses = frozenset[frozenset[int]]


def weighted_count(cnf: Cnf, budget: Budget) -> Fraction:
    """Davis and Putnam's splitting, with independent parts counted apart.

    >>> weighted_count(Cnf(("a", "b", "c"), ((1, 2),)), Budget(100))
    Fraction(6, 1)
    """
    everything = frozenset(range(1, len(cnf.names) + 1))
    counted = everything if cnf.shown is None else frozenset(cnf.shown)

    def weight(literal: int) -> Fraction:
        return cnf.weight(literal) if abs(literal) in counted else Fraction(1)

    def count(clauses: Clauses, variables: frozenset[int]) -> Fraction:
        found = Fraction(1)
        while units := [literal for clause in clauses if len(clause) == 1 for literal in clause]:
            budget.spend(1 + len(clauses) // 2)
            forced = set(units)
            if any(-literal in forced for literal in forced):
                return Fraction(0)
            found *= math.prod(map(weight, forced))
            variables -= {abs(literal) for literal in forced}
            clauses = _given(forced, clauses)
        if frozenset() in clauses:
            return Fraction(0)
        budget.spend(1 + 3 * len(clauses))
        for variable in (variables & counted) - _variables(clauses):
            found *= weight(variable) + weight(-variable)
        for part in _independent_parts(clauses):
            found = found and found * split(part)
        return found

    @functools.cache
    def split(clauses: Clauses) -> Fraction:
        variables = _variables(clauses)
        uses = Counter(abs(literal) for clause in clauses for literal in clause)
        variable = max(sorted(variables & counted or variables), key=uses.__getitem__)
        if_true, if_false = (clauses | {frozenset([literal])} for literal in (variable, -variable))
        if variable in counted:
            return count(if_true, variables) + count(if_false, variables)
        # What is not counted need only be satisfiable.
        return count(if_true, variables) or count(if_false, variables)

    return count(frozenset(map(frozenset, cnf.clauses)), everything)


def _variables(clauses: Clauses) -> frozenset[int]:
    return frozenset(abs(literal) for clause in clauses for literal in clause)


def _given(literals: set[int], clauses: Clauses) -> Clauses:
    opposites = {-literal for literal in literals}
    return frozenset(clause - opposites for clause in clauses if literals.isdisjoint(clause))


def _independent_parts(clauses: Clauses) -> list[Clauses]:
    joined = nx.utils.UnionFind()
    for clause in clauses:
        joined.union(*map(abs, clause))
    parts = defaultdict(list)
    for clause in clauses:
        parts[joined[abs(min(clause))]].append(clause)
    return [frozenset(part) for part in parts.values()]


def _formula(model: Model) -> Cnf:
    if not isinstance(model, BooleanFormula):
        raise Refuted("the model is no formula")
    return model.cnf


@dataclass(frozen=True, eq=False)
class Satisfies(Finding):
    true_literals: Collection[int]

    def __str__(self) -> str:
        return "the assignment satisfies the formula"

    def check(self, context: Context) -> None:
        literals = set(self.true_literals)
        require(not any(-literal in literals for literal in literals), "it gives a variable both values")
        for number, clause in enumerate(_formula(context.model).clauses, 1):
            require(literals.intersection(clause), f"clause {number} is false")


@dataclass(frozen=True, eq=False)
class Unsatisfiable(Finding):
    def __str__(self) -> str:
        return "no assignment satisfies the formula"

    def check(self, context: Context) -> None:
        require(weighted_count(replace(_formula(context.model), shown=()), context.budget) == 0, "one does")


@dataclass(frozen=True, eq=False)
class CountIs(Finding):
    count: Expr

    def __str__(self) -> str:
        return "the count of satisfying assignments"

    def check(self, context: Context) -> None:
        context.require_equal(quantity(self.count), weighted_count(_formula(context.model), context.budget), "it")


@dataclass(frozen=True, eq=False)
class Reduces(Finding):
    """The formula's count is `scale` times the probability that the network's root is 1."""

    network: Model
    root: str
    scale: Fraction

    def __str__(self) -> str:
        return "the network counts the formula's assignments"

    def check(self, context: Context) -> None:
        cnf = replace(_formula(context.model), shown=None)
        require_network(self.network, context)
        context.require_equal(self.scale, weighted_count(replace(cnf, clauses=()), context.budget), "the scale")
        chance = context.about(self.network).value(tree.Probability((tree.Is(self.root, "1"),)))
        context.require_equal(self.scale * chance, weighted_count(cnf, context.budget), "the count")


@dataclass(frozen=True, eq=False)
class Encodes(Finding):
    """The formula's weighted count is the model's weight on the evidence."""

    formula: Model
    evidence: tuple[Node, ...]

    def __str__(self) -> str:
        return "the formula encodes the model"

    def check(self, context: Context) -> None:
        weight = context.value(tree.Probability(self.evidence, (), "P̃"))
        context.require_equal(weighted_count(_formula(self.formula), context.budget), weight, "the model's weight")
