"""The mean and covariance of jointly Gaussian variables, and what conditioning makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sympy
from sympy import Expr, ImmutableMatrix, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.matrices import Field
from symbpgm.inference.model_graph import ancestral_order
from symbpgm.model.caching import per_model
from symbpgm.model.conditionals import NormalConditional
from symbpgm.model.gaussians import MOST_DIMENSIONS, Gaussian, Moments
from symbpgm.model.model import Model
from symbpgm.notation.names import Words


class Affine(NamedTuple):
    """Σ weight · variable + offset."""

    weights: dict[str, Expr]
    offset: Expr


def affine(value: Expr, names: Sequence[str]) -> Affine | None:
    symbols = list(map(Symbol, names))
    weights = {symbol.name: value.diff(symbol) for symbol in symbols if value.has(symbol)}
    if any(weight.has(*symbols) for weight in weights.values()):
        return None
    return Affine(weights, value.xreplace(dict.fromkeys(symbols, sympy.S.Zero)))


@per_model
def is_jointly_gaussian(model: Model) -> bool:
    """Whether it is given so, or each variable is normal about a linear function of its parents, with a fixed variance."""
    if isinstance(model, Gaussian):
        return True
    if not model.directed or model.template or not model.has_numbers or len(model.variables) > MOST_DIMENSIONS:
        return False
    for factor in model.factors:
        if not isinstance(factor, NormalConditional) or factor.choosers:
            return False
        mean, variance = factor.normals[0]
        if affine(mean, factor.parents) is None or variance.has(*map(Symbol, factor.scope)):
            return False
    return True


def equations(model: Model) -> dict[str, tuple[Affine, Expr]]:
    """Each variable of a network, parents first, with its mean and the variance of its own noise."""
    found = {}
    for name in ancestral_order(model):
        factor = model.conditionals[name]
        assert isinstance(factor, NormalConditional)
        mean = affine(factor.normals[0].mean, factor.parents)
        assert mean is not None
        found[name] = mean, factor.normals[0].variance
    return found


@dataclass(frozen=True)
class Joint:
    names: Words
    moments: Moments
    domain: Domain

    def block(self, rows: Sequence[str], columns: Sequence[str]) -> ImmutableMatrix:
        return self.moments.covariance.extract(list(map(self.names.index, rows)), list(map(self.names.index, columns)))

    def mean(self, names: Sequence[str]) -> ImmutableMatrix:
        return self.moments.mean.extract(list(map(self.names.index, names)), [0])

    def marginal(self, names: Sequence[str]) -> "Joint":
        return Joint(tuple(names), Moments(self.mean(names), self.block(names, names)), self.domain)

    def _field(self, values: Sequence[Expr] = ()) -> Field:
        return Field([*self.moments.mean, *self.moments.covariance, *values], self.domain)

    def gain(self, asked: Sequence[str], observed: Sequence[str]) -> ImmutableMatrix:
        """Σ_ab Σ_bb⁻¹."""
        field = self._field()
        return field.lift(field.lower(self.block(asked, observed)) * field.lower(self.block(observed, observed)).inv())

    def given(self, asked: Sequence[str], values: Mapping[str, Expr]) -> "Joint":
        """The mean is μ_a + gain · (b − μ_b), and the covariance Σ_aa − gain · Σ_ba."""
        if not values:
            return self.marginal(asked)
        observed = list(values)
        field = self._field(list(values.values()))
        gain = field.lower(self.gain(asked, observed))
        surprise = field.lower(ImmutableMatrix(list(values.values()))) - field.lower(self.mean(observed))
        mean = field.lower(self.mean(asked)) + gain * surprise
        covariance = field.lower(self.block(asked, asked)) - gain * field.lower(self.block(observed, asked))
        return Joint(tuple(asked), Moments(field.lift(mean), field.lift(covariance)), self.domain)


@per_model
def joint_of(model: Model) -> Joint:
    """For a network, x = B x + c + noise, so x = (I − B)⁻¹ (c + noise)."""
    names = tuple(model.variables)
    if isinstance(model, Gaussian):
        return Joint(names, Moments(model.mean, model.covariance), model.domain)
    by_name = equations(model)
    rows = [by_name[name] for name in names]
    weights = ImmutableMatrix([[mean.weights.get(name, 0) for name in names] for mean, _ in rows])
    offsets = ImmutableMatrix([mean.offset for mean, _ in rows])
    noise = ImmutableMatrix(sympy.diag(*(variance for _, variance in rows)))
    field = Field([*weights, *offsets, *noise], model.domain)
    spread = field.lower(ImmutableMatrix(sympy.eye(len(names)) - weights)).inv()
    covariance = spread * field.lower(noise) * spread.transpose()
    return Joint(names, Moments(field.lift(spread * field.lower(offsets)), field.lift(covariance)), model.domain)
