"""The largest weight of any assignment, and how many reach it: plain elimination with a maximum in place of a sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import sign
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.proof.plain_elimination import PlainTable, cheap_order, eliminate, product
from symbpgm.proof.weights import Quantity, Scaled, Weights
from symbpgm.support.wording import say


class Largest(NamedTuple):
    weight: Quantity
    ties: int


@dataclass(frozen=True)
class _Peak:
    """To add two is to keep the higher. Where they are level, their ways add up."""

    weight: Scaled
    ways: int
    sign: Callable[[Scaled], int]

    def __add__(self, other: "_Peak") -> "_Peak":
        direction = self.sign(self.weight - other.weight)
        if direction == 0:
            return _Peak(self.weight, self.ways + other.ways, self.sign)
        return self if direction > 0 else other

    def __mul__(self, other: "_Peak") -> "_Peak":
        return _Peak(self.weight * other.weight, self.ways * other.ways, self.sign)


def largest_weight(weights: Weights, over: Words, events: Sequence[Node]) -> Largest:
    """The other variables are summed out first."""

    def sign_of(value: Scaled) -> int:
        if isinstance(value, int):
            return (value > 0) - (value < 0)
        found = sign(rational(weights.unscaled(value, 1)), weights.model.domain)
        if found is None:
            raise CannotCheck(say("cannot-decide"))
        return found

    problem = weights.sum_product(over, events)
    if any(sign_of(weights.scaled(factor.entries)[1]) < 0 for factor in problem.factors):
        raise CannotCheck(say("cannot-decide"))
    tables, denominator = weights.summed_out(problem)
    peaks = [PlainTable(each.scope, {row: _Peak(w, 1, sign_of) for row, w in each.cells.items()}) for each in tables]
    order = cheap_order([each.scope for each in peaks], over, weights.model.sizes)
    highest = product(eliminate(peaks, order, weights.budget), weights.budget).cells.get(())
    if highest is None:
        return Largest(Fraction(0), 0)
    return Largest(weights.unscaled(highest.weight, denominator), highest.ways)
