"""What holds for every distribution on a graph: refuted by drawn tables, and proved with a symbol in each cell."""

import itertools
import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import sympy
from flint import fmpz_mpoly

from symbpgm.exact.domain import Domain
from symbpgm.exact.ring import cancel
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.inference.model_graph import factors_of
from symbpgm.kernel.tables import kernel_of
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.evaluator import Bindings, CannotEvaluate, Evaluator, Quantity
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say

MOST_CELLS, MOST_SYMBOLS, _MOST_PRODUCT = 20_000, 300, 20_000_000


def _filled(model: Model, formulas: Iterable[Node], draw: Any, most: int) -> Model:
    """The model's graph with new tables, where `draw(count)` gives a row that sums to 1.

    A variable with many states keeps those that the formulas name and three more, which no identity can tell apart.
    """
    named = {(part.variable, part.state) for node in formulas for part in node.walk() if isinstance(part, tree.Is)}
    variables = dict(model.variables)
    for name, states in variables.items():
        spare = [state for state in states if (name, state) not in named][3:] if len(states) > 5 else []
        variables[name] = tuple(state for state in states if state not in set(spare)) if len(states) > 5 else states
    old = factors_of(model)
    if model.supports or sum(math.prod(len(variables[name]) for name in factor.scope) for factor in old) > most:
        raise CannotEvaluate(say("cannot-afford"))
    factors = []
    for factor in old:
        shape = [len(variables[name]) for name in factor.scope]
        width = shape[-1] if factor.child else math.prod(shape) + (not factor.is_joint)
        cells = [cell for _ in range(max(1, math.prod(shape) // width)) for cell in draw(width)][: math.prod(shape)]
        scope = {name: variables[name] for name in factor.scope}
        factors.append(Factor(factor.name, scope, Cells.of(cells, shape), factor.child, is_joint=factor.is_joint))
    kind = "markov" if model.kind == "energy" else model.kind
    return replace(model.with_factors(kind, factors), variables=variables, domain=Domain())


def with_drawn_tables(model: Model, formulas: Iterable[Node] = ()) -> Model:
    chance = random.Random(16)

    def draw(count: int) -> list[object]:
        weights = [chance.randrange(1, 2**40) for _ in range(count - 1)]
        return [sympy.Rational(weight, count << 40) for weight in (*weights, (count << 40) - sum(weights))]

    return _filled(model, formulas, draw, MOST_CELLS)


def with_symbolic_tables(model: Model, formulas: Iterable[Node] = ()) -> Model:
    numbers = itertools.count()

    def draw(count: int) -> list[object]:
        symbols = [sympy.Symbol(f"cell {next(numbers)}") for _ in range(count - 1)]
        return [*symbols, 1 - sympy.Add(*symbols)]

    return _filled(model, formulas, draw, MOST_SYMBOLS)


@dataclass(frozen=True, eq=False)
class _Ratio:
    """A quotient of polynomials in lowest terms. sympy values would be too slow with a symbol in every cell."""

    top: fmpz_mpoly
    bottom: fmpz_mpoly
    is_Rational = False

    def _like(self, other: Any) -> "_Ratio":
        one = self.top.context().constant(1)
        return other if isinstance(other, _Ratio) else _Ratio(one * other.numerator, one * other.denominator)

    def __mul__(self, other: Any) -> "_Ratio":
        other = self._like(other)
        (a, d), (c, b) = cancel(self.top, other.bottom), cancel(other.top, self.bottom)
        return _Ratio(_times(a, c), _times(b, d))

    def __add__(self, other: Any) -> "_Ratio":
        other = self._like(other)
        mine, theirs = cancel(self.bottom, other.bottom)
        return _Ratio(*cancel(_times(self.top, theirs) + _times(other.top, mine), _times(self.bottom, theirs)))

    def __truediv__(self, other: Any) -> "_Ratio":
        return self * _Ratio(self._like(other).bottom, self._like(other).top)

    def __rtruediv__(self, other: Any) -> "_Ratio":
        return self._like(other) / self

    def __neg__(self) -> "_Ratio":
        return _Ratio(-self.top, self.bottom)

    def __eq__(self, other: object) -> bool:
        return other is not None and bool((self + -self._like(other)).top.is_zero())

    __rmul__, __radd__ = __mul__, __add__


def _times(left: fmpz_mpoly, right: fmpz_mpoly) -> fmpz_mpoly:
    if len(left) * len(right) > _MOST_PRODUCT:
        raise CannotEvaluate(say("cannot-afford"))
    return left * right


class Prover(Evaluator):
    """Evaluates in a model from `with_symbolic_tables`, so that an equality found is an identity."""

    def proves(self, left: Node, right: Node, bound: Bindings) -> bool:
        free = [variable for variable in tree.free_variables(tree.Row((left, right))) if variable not in bound]
        states = ({**bound, **more} for more in self.assignments(free))
        try:
            return all(self.value(left, each) == self.value(right, each) for each in states)
        except (CannotEvaluate, LimitError):
            return False

    def _ratio(self, top: Any, bottom: Any) -> Quantity:
        ring = kernel_of(self.model).ring
        if ring is None:
            return Fraction(top, bottom)
        self._spend(len(ring.one * top))
        return _Ratio(ring.one * top, ring.one * bottom)

    def _entry(self, factor: Factor, assignment: Mapping[str, str]) -> Quantity:
        table = kernel_of(self.model).lower(factor)
        return self._ratio(table.cells[factor.index(assignment)], table.denominator)

    def _enumerate(self, events: tuple[Node, ...]) -> Quantity:
        table = Marginal(self.model, (), events, Strategy(limits=Limits(terms=2_000_000))).table
        return self._ratio(table.cells[()], table.denominator)

    def _is_zero(self, value: Quantity) -> bool:
        return bool(value == 0)

    def _sum(self, terms: Sequence[Quantity]) -> Quantity:
        return sum(terms, Fraction(0))

    def _largest(self, values: Sequence[Quantity]) -> Quantity:
        raise CannotEvaluate(say("cannot-decide"))

    def _other(self, node: Node, parts: Sequence[Quantity]) -> Quantity:
        raise CannotEvaluate(say("cannot-decide"))


class GraphJudge(Evaluator):
    """Judges formulas as claims about every distribution on the model's graph."""

    def __init__(self, model: Model, formulas: Sequence[Node], budget: int) -> None:
        drawn = with_drawn_tables(model, formulas)
        super().__init__(drawn, lambda events: Marginal(drawn, (), events).total(), budget)
        try:
            self._prover: Prover | None = Prover(with_symbolic_tables(model, formulas), budget=budget)
        except CannotEvaluate:
            self._prover = None

    def define(self, head: tree.Apply, body: Node) -> None:
        super().define(head, body)
        if self._prover:
            self._prover.define(head, body)

    def difference(self, left: Node, right: Node, bound: Bindings | None = None) -> Any:
        found = super().difference(left, right, bound)
        if found is None and not (self._prover and self._prover.proves(left, right, bound or {})):
            raise CannotEvaluate(say("cannot-prove"))
        return found
