"""Jointly Gaussian numbers, which are added and observed one at a time. It inverts no matrix."""

import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction

from sympy import Matrix

from symbpgm.exact.numbers import rational
from symbpgm.exact.tidy import tidy
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.weights import Quantity, quantity, total

_SYMBOLIC_UNITS = 300


class PlainGaussian:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.mean: dict[Hashable, Quantity] = {}
        self.covariance: dict[tuple[Hashable, Hashable], Quantity] = {}

    def _kept(self, value: Quantity) -> Quantity:
        if isinstance(value, Fraction):
            self.context.budget.spend(1 + (value.denominator.bit_length() ** 2 >> 22))
            return value
        self.context.budget.spend(_SYMBOLIC_UNITS)
        return quantity(tidy(value, self.context.model.domain))

    def add_block(self, names: Sequence[Hashable], mean: Iterable[Quantity], covariance: Matrix) -> None:
        """New numbers, which are independent of those so far."""
        for new, old in itertools.product(names, self.mean):
            self.covariance[new, old] = self.covariance[old, new] = Fraction(0)
        self.mean |= dict(zip(names, map(quantity, mean), strict=True))
        self.covariance |= dict(zip(itertools.product(names, names), map(quantity, covariance), strict=True))

    def add_sum(self, name: Hashable, weights: Mapping[Hashable, Quantity], offset: Quantity = Fraction(0)) -> None:
        terms = [(each, quantity(weight)) for each, weight in weights.items() if weight != 0]
        for other in [*self.mean, name]:
            value = self._kept(total(weight * self.covariance[each, other] for each, weight in terms))
            self.covariance[name, other] = self.covariance[other, name] = value
        self.mean[name] = self._kept(total([quantity(offset), *(weight * self.mean[each] for each, weight in terms)]))

    def observe(self, name: Hashable, value: Quantity) -> None:
        variance, surprise = self.covariance[name, name], quantity(value) - self.mean[name]
        require(variance != 0, "it observes something that cannot vary")
        others = [each for each in self.mean if each != name]
        slopes = {each: self._kept(self.covariance[each, name] / variance) for each in others}
        self.mean = {each: self._kept(self.mean[each] + slopes[each] * surprise) for each in others}
        self.covariance = {
            (a, b): self._kept(self.covariance[a, b] - slopes[a] * self.covariance[name, b])
            for a, b in itertools.product(others, others)
        }

    def keep(self, names: Sequence[Hashable]) -> None:
        self.mean = {name: self.mean[name] for name in names}
        self.covariance = {pair: self.covariance[pair] for pair in itertools.product(names, names)}

    def means(self, names: Sequence[Hashable]) -> Matrix:
        return Matrix([rational(self.mean[name]) for name in names])

    def block(self, rows: Sequence[Hashable], columns: Sequence[Hashable]) -> Matrix:
        return Matrix([[rational(self.covariance[row, column]) for column in columns] for row in rows])
