"""The weight that a model's factors give to events: by enumeration, or where that is too dear by plain elimination."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import sympy
from sympy import Expr

from symbpgm.exact.numbers import fraction, rational
from symbpgm.exact.polynomials import Polynomial
from symbpgm.exact.ring import Ring
from symbpgm.model.cells import Array, Cells, array
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.event_sets import assignments_in, happens
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.proof.plain_elimination import PlainTable, cheap_order, eliminate, product, sum_out
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.support.wording import say

Quantity: TypeAlias = Fraction | Expr
"""A Fraction, or a sympy value where it is not rational."""
Scaled = int | Polynomial
"""A weight times a denominator that its whole table shares."""

MOST_ENUMERATED, MOST_ENUMERATED_WITH_SYMBOLS = 512, 64


def quantity(value: Quantity | int) -> Quantity:
    if isinstance(value, int):
        return Fraction(value)
    return fraction(value) if isinstance(value, sympy.Rational) else value


def total(terms: Iterable[Quantity]) -> Quantity:
    terms = list(terms)
    if all(isinstance(term, Fraction) for term in terms):
        return sum(terms, Fraction(0))
    return quantity(sympy.Add(*map(rational, terms)))


@dataclass(frozen=True)
class SumProduct:
    """The factors' product, over the assignments that the events allow, to be summed down to `keep`."""

    keep: Words
    factors: Sequence[Factor]
    allowed: Mapping[str, Sequence[str]]
    """The states of each variable that are left by the events about it alone."""
    joint_events: Sequence[Node]
    """The events that are about several variables."""

    @cached_property
    def free(self) -> Words:
        return tuple(name for name, states in self.allowed.items() if len(states) != 1 or name in self.keep)


class Weights:
    def __init__(self, model: Model, budget: Budget) -> None:
        self.model = model
        self.budget = budget
        self._lowered: dict[Cells, tuple[Array, Scaled]] = {}

    @cached_property
    def graph(self) -> PlainGraph:
        return PlainGraph.of(self.model)

    @cached_property
    def ring(self) -> Ring | None:
        tables = {factor.entries for factor in self.model.factors if factor.axes == factor.scope}
        symbolic = [value for cells in tables if cells.denominator is None for value in cells.values()]
        return Ring(symbolic) if symbolic else None

    def relevant(self, names: Iterable[str]) -> set[str]:
        """A variable with no wanted descendant sums to 1, and so is left out."""
        return self.graph.ancestry(names) if self.model.directed else set(self.model.variables)

    def sum_product(self, keep: Words, events: Sequence[Node], factors: Sequence[Factor] | None = None) -> SumProduct:
        """With no `factors` given, it has those of the model."""
        if not self.model.has_numbers:
            raise CannotCheck(say("cannot-without-numbers"))
        wanted = [*keep, *tree.mentioned(*events)]
        done, seen = tree.done_and_seen(events)
        events = (*done, *seen)
        if factors is None:
            names = self.relevant(wanted)
            # A variable that is set loses its own factor.
            kept = names.difference(tree.mentioned(*done))
            factors = [factor for factor in self.model.factors if factor.child is None or factor.child in kept]
        else:
            names = {*wanted, *(name for factor in factors for name in factor.scope)}
        self.budget.spend(len(self.model.factors) // 4 + len(events) + 10 * len(factors))
        allowed: dict[str, Sequence[str]] = {
            name: states for name, states in self.model.variables.items() if name in names
        }
        if not all(allowed.values()):
            raise CannotCheck(say("cannot-continuous"))
        joint_events = []
        for event in events:
            about, *others = tree.mentioned(event)
            if others:
                joint_events.append(event)
            else:
                inside = assignments_in(event, {about: allowed[about]})
                allowed[about] = [state for state in allowed[about] if (state,) in inside]
        return SumProduct(keep, factors, allowed, joint_events)

    def table(self, problem: SumProduct) -> dict[Words, Quantity]:
        """The weight of each row of the kept variables. A row that is left out has weight 0."""
        most = MOST_ENUMERATED_WITH_SYMBOLS if self.ring else MOST_ENUMERATED
        if math.prod(map(len, problem.allowed.values())) <= most:
            return self.enumerated(problem)
        cells, denominator = self.eliminated(problem)
        return {row: self.unscaled(weight, denominator) for row, weight in cells.items()}

    def enumerated(self, problem: SumProduct) -> dict[Words, Quantity]:
        terms = defaultdict(list)
        for row in itertools.product(*problem.allowed.values()):
            self.budget.spend(len(problem.factors) * (10 if self.ring else 1))
            assignment = dict(zip(problem.allowed, row, strict=True))
            if all(happens(event, assignment) for event in problem.joint_events):
                entries = (quantity(factor.entries[factor.index(assignment)]) for factor in problem.factors)
                terms[tuple(assignment[name] for name in problem.keep)].append(quantity(math.prod(entries)))
        return {row: total(weights) for row, weights in terms.items()}

    def eliminated(self, problem: SumProduct) -> tuple[dict[Words, Scaled], Scaled]:
        """The table, as whole numbers or polynomials, with their one denominator."""
        tables, denominator = self.summed_out(problem)
        whole = product(tables, self.budget)
        places = whole.places(problem.keep)
        return {tuple(row[place] for place in places): weight for row, weight in whole.cells.items()}, denominator

    def summed_out(self, problem: SumProduct) -> tuple[list[PlainTable[Scaled]], Scaled]:
        """The tables that are left when all but the kept variables are eliminated, and their product's denominator."""
        tables: list[PlainTable[Scaled]] = [PlainTable((), {(): 1})]
        tables += [PlainTable((name,), {(state,): 1 for state in problem.allowed[name]}) for name in problem.free]
        tables += [self._indicator(event, problem) for event in problem.joint_events]
        denominator: Scaled = 1
        for factor in problem.factors:
            entries, scale = self.scaled(factor.entries)
            tables.append(self._restricted(factor, entries, problem))
            denominator *= scale
        hidden = set(problem.free).difference(problem.keep)
        order = cheap_order([table.scope for table in tables], hidden, self.model.sizes)
        return eliminate(tables, order, self.budget), denominator

    def unscaled(self, weight: Scaled, denominator: Scaled) -> Quantity:
        if isinstance(weight, int) and isinstance(denominator, int):
            return Fraction(weight, denominator)
        assert self.ring is not None
        top, bottom = self.ring.one * weight, self.ring.one * denominator
        self.budget.spend(30 * (len(top) + len(bottom)))
        return quantity(self.ring.lift(top) / self.ring.lift(bottom))

    def scaled(self, cells: Cells) -> tuple[Array, Scaled]:
        if cells.denominator is not None:
            return cells.entries, cells.denominator
        if cells not in self._lowered:
            assert self.ring is not None
            numerators, denominator = self.ring.lower(cells.values())
            self._lowered[cells] = array(numerators, cells.entries.shape), denominator
        return self._lowered[cells]

    def _restricted(self, factor: Factor, entries: Array, problem: SumProduct) -> PlainTable[Scaled]:
        choices = []
        for name in factor.scope:
            allowed = set(problem.allowed[name])
            choices.append([(index, state) for index, state in enumerate(factor.variables[name]) if state in allowed])
        self.budget.spend(math.prod(map(len, choices)))
        cells = {}
        for choice in itertools.product(*choices):
            weight = entries[tuple(index for index, _ in choice)]
            if weight != 0:
                cells[tuple(state for _, state in choice)] = weight
        return _without_fixed(PlainTable(factor.scope, cells), problem)

    def _indicator(self, event: Node, problem: SumProduct) -> PlainTable[Scaled]:
        states = {name: problem.allowed[name] for name in tree.mentioned(event)}
        self.budget.spend(len(states) * math.prod(map(len, states.values())))
        rows = sorted(assignments_in(event, states))
        return _without_fixed(PlainTable(tuple(states), dict.fromkeys(rows, 1)), problem)


def _without_fixed(table: PlainTable[Scaled], problem: SumProduct) -> PlainTable[Scaled]:
    """A variable with one allowed state joins no tables."""
    for name in table.scope:
        if len(problem.allowed[name]) == 1 and name not in problem.keep:
            table = sum_out(name, table)
    return table
