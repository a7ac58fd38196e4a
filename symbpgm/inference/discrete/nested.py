"""A probability as a circuit in the entries of the tables. It gives values and derivatives without being expanded."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.numbers import fraction, rational
from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.posterior import impossible, split
from symbpgm.kernel import executor
from symbpgm.kernel.circuits import Circuit, Gate, Wire
from symbpgm.kernel.tables import Table
from symbpgm.model.caching import per_model
from symbpgm.model.cells import Array, array
from symbpgm.model.factor import Factor
from symbpgm.model.happening import holds
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.support.errors import SymbpgmError

MOST_TERMS_EXPANDED = 4_000
# What one gate counts as, against the limit on cells.
_CELLS_PER_GATE = 100
_MOST_ROWS = 256


@per_model
def _symbols_by_table(model: Model) -> dict[Factor, set[Symbol]] | None:
    """None unless each entry is a quotient of polynomials with rational coefficients."""
    found = {}
    for factor in model.factors:
        if factor.entries.denominator is None:
            formulas = {each for each in factor.entries.entries.flat if not each.is_Rational}
            if not all(map(_is_plain, formulas)):
                return None
            found[factor] = set().union(*(each.free_symbols for each in formulas))
    return found


def _is_plain(entry: Expr) -> bool:
    return not entry.has(sympy.Function, sympy.NumberSymbol) and all(
        each.exp.is_Integer for each in entry.atoms(sympy.Pow)
    )


def is_large(model: Model, factors: Sequence[Factor]) -> bool:
    """Whether the expanded answer may have many terms: those of a table add up, and those of different tables multiply."""
    by_table = _symbols_by_table(model) or {}
    groups = [by_table[factor] for factor in factors if factor in by_table]
    tables_with = Counter(symbol for group in groups for symbol in group)
    terms = min(math.prod(1 + len(group) for group in groups), math.prod(1 + count for count in tables_with.values()))
    return terms > MOST_TERMS_EXPANDED


def with_gates_for_symbols(factor: Factor) -> Array:
    """The entries times a whole number that clears the fractions. Any such scale cancels from a probability."""
    cells = factor.entries
    if cells.denominator is not None:
        return cells.entries
    values = list(cells.entries.flat)
    scale = math.lcm(*{int(each.q) for each in values if each.is_Rational})
    gates = {each: Gate(entry=each) * scale for each in dict.fromkeys(values) if not each.is_Rational}
    return array(
        (each.p * (scale // each.q) if each.is_Rational else gates[each] for each in values), cells.entries.shape
    )


class NestedPosterior:
    """P(events | evidence), as a weight for each row of the bare variables over their total."""

    def __init__(self, model: Model, events: Sequence[Node], evidence: Sequence[Node], strategy: Strategy) -> None:
        self.model, self.evidence = model, evidence
        self.asked, self.wanted = split(events)
        self.over = tree.mentioned(*events)
        self.run = Marginal(model, self.over, evidence, strategy)

    @staticmethod
    def fits(model: Model, events: Sequence[Node], given: Sequence[Node]) -> bool:
        return not split(given)[0] and math.prod(model.sizes[name] for name in tree.mentioned(*events)) <= _MOST_ROWS

    @property
    def is_affordable(self) -> bool:
        return self.run.plan.cost * _CELLS_PER_GATE <= self.run.strategy.limits.cells

    def wired(self, cells_of: Callable[[Factor], Array]) -> tuple[dict[Words, Wire], Wire]:
        plan = self.run.plan
        self.run.strategy.limits.require(
            "cells", plan.cost * _CELLS_PER_GATE, "this question's circuit counts as {} cells"
        )
        tables = self.run.restricted([Table(factor.axes, cells_of(factor)) for factor in self.run.factors])
        cells = executor.trace(plan, tables)[-1].cells.flat
        weights: dict[Words, Wire] = dict.fromkeys(rows_of(self.model, self.asked), 0)
        total: Wire = 0
        for row, cell in zip(rows_of(self.model, self.over), cells, strict=True):
            states = dict(zip(self.over, row, strict=True))
            total += cell
            if all(holds(event, states) for event in self.wanted):
                weights[tuple(states[name] for name in self.asked)] += cell
        if total == 0:
            raise impossible(self.model, self.evidence, self.run.strategy)
        return weights, total

    @cached_property
    def wires(self) -> tuple[dict[Words, Wire], Wire]:
        return self.wired(with_gates_for_symbols)

    @cached_property
    def circuit(self) -> Circuit:
        weights, total = self.wires
        return Circuit([*weights.values(), total])

    @cached_property
    def symbols(self) -> set[Symbol]:
        return set().union(*(gate.entry.free_symbols for gate in self.circuit.gates if gate.entry is not None))

    def at(self, point: Mapping[Symbol, Expr], by: Symbol | None = None) -> dict[Words, Expr]:
        """Each probability where every parameter is a rational number, or its derivative by one of them."""

        def number(formula: Expr) -> Fraction:
            value = formula.xreplace(dict(point))
            if not value.is_Rational:
                raise SymbpgmError(f"the entry {formula} is undefined there.")
            return fraction(value)

        weights, total = self.wires
        values = self.circuit.values(lambda gate: number(gate.entry))
        if values[total] == 0:
            raise SymbpgmError("the answer is undefined there: the evidence has probability 0.")
        chances = {row: Fraction(values[wire], values[total]) for row, wire in weights.items()}
        if by is None:
            return {row: rational(chance) for row, chance in chances.items()}
        leaves = {
            gate: number(gate.entry.diff(by))
            for gate in self.circuit.gates
            if gate.entry is not None and gate.entry.has(by)
        }

        def slope(wire: Wire) -> Fraction:
            slopes = self.circuit.slopes(wire, values)
            return sum((slopes[gate] * rate for gate, rate in leaves.items()), Fraction(0))

        below = slope(total)
        return {row: rational((slope(wire) - chances[row] * below) / values[total]) for row, wire in weights.items()}

    def conditions(self) -> list[Expr]:
        """In the names of the shared parts."""
        _, total, _ = self._formulas
        is_always_positive = total.is_Number or (self.model.normalized and not self.evidence)
        return [] if is_always_positive else [sympy.Ne(total, 0, evaluate=False)]

    @cached_property
    def named(self) -> tuple[dict[Words, Expr], list[tuple[Symbol, Expr]]]:
        """Each probability in the names of shared parts, and those parts, each after the ones that it uses."""
        weights, total, parts = self._formulas
        return {row: weight / total for row, weight in weights.items()}, parts

    @cached_property
    def _formulas(self) -> tuple[dict[Words, Expr], Expr, list[tuple[Symbol, Expr]]]:
        weights, total = self.wires
        uses = Counter(each for gate in self.circuit.gates for each in gate.inputs)
        uses.update([*self.circuit.outputs] * 2)
        stem = "s"
        while any(name.startswith(stem) for name in self.model.parameters):
            stem += "s"
        formulas: dict[Wire, Expr] = {}
        parts: list[tuple[Symbol, Expr]] = []

        def formula(wire: Wire) -> Expr:
            return sympy.Integer(wire) if isinstance(wire, int) else formulas[wire]

        for gate in self.circuit.gates:
            inputs = list(map(formula, gate.inputs))
            if gate.entry is not None:
                own = gate.entry
            elif gate.is_a_sum:
                own = sympy.Add(*inputs)
            else:
                own = sympy.Mul(*inputs)
            if uses[gate] > 1 and own.is_Add and gate.entry is None:
                parts.append((Symbol(f"{stem}{len(parts) + 1}"), own))
                own = parts[-1][0]
            formulas[gate] = own
        return {row: formula(wire) for row, wire in weights.items()}, formula(total), parts
