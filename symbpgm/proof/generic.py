"""What holds for every distribution on a graph: refuted by drawn tables, and proved with a symbol in each cell."""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.polynomials import Polynomial
from symbpgm.exact.ring import cancel
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor, JointFactor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.evaluator import Bindings, Difference, Evaluator, by_name
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.proof.plain_graph import with_potentials
from symbpgm.proof.weights import Quantity, Scaled
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

MOST_CELLS, MOST_SYMBOLS, _MOST_PRODUCT = 20_000, 300, 20_000_000
_FEW_STATES, _SPARE_STATES = 5, 3
DrawRow = Callable[[int], list[Expr]]
"""Gives so many entries that sum to 1."""


def _fewer_states(model: Model, formulas: Iterable[Node]) -> dict[str, Words]:
    """A variable with many states keeps those that the formulas name and three more, which no identity can tell apart."""
    named = {(part.variable, part.state) for node in formulas for part in node.walk() if isinstance(part, tree.Is)}
    variables = dict(model.variables)
    for name, states in model.variables.items():
        if len(states) > _FEW_STATES:
            unnamed = [state for state in states if (name, state) not in named]
            dropped = set(unnamed[_SPARE_STATES:])
            variables[name] = tuple(state for state in states if state not in dropped)
    return variables


def _filled(model: Model, formulas: Iterable[Node], draw: DrawRow, most_cells: int) -> Model:
    """The model's graph with new tables."""
    model = with_potentials(model, Budget(50 * MOST_CELLS))
    variables = _fewer_states(model, formulas)
    shapes = [[len(variables[name]) for name in factor.scope] for factor in model.factors]
    if model.supports or sum(map(math.prod, shapes)) > most_cells:
        raise CannotCheck(say("cannot-afford"))
    factors = []
    for factor, shape in zip(model.factors, shapes, strict=True):
        count = math.prod(shape)
        if factor.child:
            entries = [entry for _ in range(count // shape[-1]) for entry in draw(shape[-1])]
        elif isinstance(factor, JointFactor):
            entries = draw(count)
        else:
            entries = draw(count + 1)[:count]
        scope = {name: variables[name] for name in factor.scope}
        factors.append(replace(factor.as_written.with_cells(Cells.of(entries, shape)), variables=scope))
    return replace(model.with_factors(factors), variables=variables, domain=Domain())


def with_drawn_tables(model: Model, formulas: Iterable[Node] = ()) -> Model:
    chance = random.Random(16)

    def draw(count: int) -> list[Expr]:
        whole = count * 2**40
        weights = [chance.randrange(1, 2**40) for _ in range(count - 1)]
        return [sympy.Rational(weight, whole) for weight in (*weights, whole - sum(weights))]

    return _filled(model, formulas, draw, MOST_CELLS)


def with_symbolic_tables(model: Model, formulas: Iterable[Node] = ()) -> Model:
    numbers = itertools.count()

    def draw(count: int) -> list[Expr]:
        symbols = [Symbol(f"cell {next(numbers)}") for _ in range(count - 1)]
        return [*symbols, 1 - sympy.Add(*symbols)]

    return _filled(model, formulas, draw, MOST_SYMBOLS)


@dataclass(frozen=True, eq=False)
class _RationalFunction:
    """A quotient of polynomials in lowest terms. sympy values would be too slow with a symbol in every cell."""

    top: Polynomial
    bottom: Polynomial

    def _like(self, other: "_RationalFunction | Fraction") -> "_RationalFunction":
        if isinstance(other, _RationalFunction):
            return other
        one = self.bottom**0
        return _RationalFunction(one * other.numerator, one * other.denominator)

    def __mul__(self, other: "_RationalFunction | Fraction") -> "_RationalFunction":
        other = self._like(other)
        own_top, other_bottom = cancel(self.top, other.bottom)
        other_top, own_bottom = cancel(other.top, self.bottom)
        return _RationalFunction(_times(own_top, other_top), _times(own_bottom, other_bottom))

    def __add__(self, other: "_RationalFunction | Fraction") -> "_RationalFunction":
        other = self._like(other)
        own_part, other_part = cancel(self.bottom, other.bottom)
        top = _times(self.top, other_part) + _times(other.top, own_part)
        return _RationalFunction(*cancel(top, _times(self.bottom, other_part)))

    def __truediv__(self, other: "_RationalFunction | Fraction") -> "_RationalFunction":
        other = self._like(other)
        return self * _RationalFunction(other.bottom, other.top)

    def __rtruediv__(self, other: Fraction) -> "_RationalFunction":
        return self._like(other) / self

    def __neg__(self) -> "_RationalFunction":
        return _RationalFunction(-self.top, self.bottom)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _RationalFunction | Fraction | int):
            return False
        difference = self + -self._like(Fraction(other) if isinstance(other, int) else other)
        return difference.top.is_zero()

    __rmul__ = __mul__
    __radd__ = __add__


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MOST_PRODUCT:
        raise CannotCheck(say("cannot-afford"))
    return left * right


class Prover(Evaluator):
    """Evaluates in a model from `with_symbolic_tables`, so that an equality found is an identity."""

    def proves(self, left: Node, right: Node, bound: Bindings) -> bool:
        free = [variable for variable in tree.free_variables(tree.Row((left, right))) if variable not in bound]
        states = ({**bound, **more} for more in self.assignments(free))
        try:
            return all(self.value(left, each) == self.value(right, each) for each in states)
        except (CannotCheck, LimitError):
            return False

    def _ratio(self, top: Scaled, bottom: Scaled) -> Quantity:
        if isinstance(top, int) and isinstance(bottom, int):
            return Fraction(top, bottom)
        ring = self.weights.ring
        assert ring is not None
        self.budget.spend(len(ring.one * top))
        return _RationalFunction(ring.one * top, ring.one * bottom)

    def _entry(self, factor: Factor, states: Bindings) -> Quantity:
        entries, denominator = self.weights.scaled(factor.entries)
        return self._ratio(entries[factor.index(by_name(states))], denominator)

    def _weights_by_row(self, keep: Words, events: Sequence[Node]) -> dict[Words, Quantity]:
        cells, denominator = self.weights.eliminated(self.weights.sum_product(keep, events))
        return {row: self._ratio(weight, denominator) for row, weight in cells.items()}

    def is_zero(self, value: Quantity) -> bool:
        return bool(value == 0)

    def _sum(self, terms: Sequence[Quantity]) -> Quantity:
        return sum(terms, Fraction(0))

    def _largest(self, values: Sequence[Quantity]) -> Quantity:
        raise CannotCheck(say("cannot-decide"))

    def _function(self, node: Node, parts: Sequence[Quantity]) -> Quantity:
        raise CannotCheck(say("cannot-decide"))


class GraphJudge(Evaluator):
    """Judges formulas as claims about every distribution on the model's graph."""

    trusts_drawn_tables = False
    """Whether agreement on tables of 40 random bits an entry will do, where a proof in symbols would be too dear."""

    def __init__(self, model: Model, formulas: Sequence[Node], units: int) -> None:
        super().__init__(with_drawn_tables(model, formulas), Budget(units))
        try:
            self._prover: Prover | None = Prover(with_symbolic_tables(model, formulas), Budget(units))
        except CannotCheck:
            self._prover = None

    def define(self, head: tree.Apply, body: Node) -> None:
        super().define(head, body)
        if self._prover:
            self._prover.define(head, body)

    def difference(self, left: Node, right: Node, bound: Bindings | None = None) -> Difference | None:
        from symbpgm.proof.congruence import is_equal_in_parts

        found = super().difference(left, right, bound)
        if found is not None or is_equal_in_parts(left, right, self):
            return found
        if self.trusts_drawn_tables:
            return None
        if not (self._prover and self._prover.proves(left, right, bound or {})):
            raise CannotCheck(say("cannot-prove"))
        return None
