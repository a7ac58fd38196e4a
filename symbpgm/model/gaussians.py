"""A Gaussian that is given by its mean and a matrix, and the linear-Gaussian model in time of a Kalman filter."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import sympy
from sympy import Expr, ImmutableMatrix, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.matrices import inverse, pivots
from symbpgm.exact.sign import sign
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import BayesianNetwork, MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import DEFAULT

MOST_DIMENSIONS = 60


class Moments(NamedTuple):
    mean: ImmutableMatrix
    covariance: ImmutableMatrix


class Linear(NamedTuple):
    """The matrix times a vector, plus Gaussian noise with this covariance."""

    matrix: ImmutableMatrix
    noise: ImmutableMatrix


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Gaussian(MarkovNetwork):
    """It has a potential for each entry of the precision that is not 0."""

    mean: ImmutableMatrix
    covariance: ImmutableMatrix
    precision: ImmutableMatrix
    given_by: str
    """Which of the two matrices its author wrote."""

    def at(self, point: Mapping[Symbol, Expr]) -> Model:
        matrix = getattr(self, self.given_by).xreplace(point)
        return gaussian_with(self, self.mean.xreplace(point), matrix, self.given_by)

    def with_factors(self, factors: Iterable[Factor]) -> Model:
        return self.recast(MarkovNetwork, factors)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KalmanModel(BayesianNetwork):
    """x_t = A x_(t−1) + noise, and y_t = C x_t + noise. Its variables are only those of the first few steps."""

    start: Moments
    first: int
    """The time of the state that `start` is about: 0 or 1."""
    transition: Linear
    emission: Linear

    @cached_property
    def has_numbers(self) -> bool:
        return True

    @property
    def template(self) -> str:
        return "kalman"

    def at(self, point: Mapping[Symbol, Expr]) -> Model:
        def changed(pair: tuple[ImmutableMatrix, ImmutableMatrix]) -> list[ImmutableMatrix]:
            return [matrix.xreplace(point) for matrix in pair]

        transition, emission = Linear(*changed(self.transition)), Linear(*changed(self.emission))
        return checked_kalman(
            replace(self, start=Moments(*changed(self.start)), transition=transition, emission=emission)
        )


def require_shape(matrix: ImmutableMatrix, shape: tuple[int, int], what: str) -> None:
    if matrix.shape != shape:
        raise SymbpgmError(f"{what} is {matrix.rows} by {matrix.cols}, and must be {shape[0]} by {shape[1]}.")


def _definite(matrix: ImmutableMatrix, what: str, domain: Domain, may_be_singular: bool = False) -> Domain:
    """The domain, with what the parameters must satisfy for the matrix to be positive definite."""
    if not all(is_zero(entry, domain) for entry in matrix - matrix.T):
        raise SymbpgmError(f"{what} is not symmetric, and so is not positive definite.")
    found = deadlines.within(DEFAULT.seconds, f"checking {what}", lambda: pivots(matrix, domain))
    signs = [-1] if found is None else [sign(pivot, domain) for pivot in found]
    if -1 in signs or (0 in signs and not may_be_singular):
        cause = "it would give some combination of the variables a variance that is not positive"
        raise SymbpgmError(f"{what} is not positive definite: {cause}.")
    open_signs = (pivot for pivot, known in zip(found or (), signs, strict=True) if known is None)
    return replace(domain, constraints=tuple(dict.fromkeys((*domain.constraints, *open_signs))))


def gaussian_with(bare: Model, mean: ImmutableMatrix, matrix: ImmutableMatrix, given_by: str) -> Gaussian:
    domain = _definite(matrix, f"the {given_by}", bare.domain)
    other = deadlines.within(DEFAULT.seconds, f"inverting the {given_by}", lambda: inverse(matrix, domain))
    covariance, precision = (matrix, other) if given_by == "covariance" else (other, matrix)
    factors = tuple(_potentials(tuple(bare.variables), mean, precision))
    plain = replace(bare, factors=factors, domain=domain)
    shared = {each.name: getattr(plain, each.name) for each in fields(Model)}
    return Gaussian(**shared, mean=mean, covariance=covariance, precision=precision, given_by=given_by)


def _potentials(names: Words, mean: ImmutableMatrix, precision: ImmutableMatrix) -> Iterator[Factor]:
    offsets = [Symbol(name) - centre for name, centre in zip(names, mean, strict=True)]
    pairs = itertools.combinations_with_replacement(range(len(names)), 2)
    for number, (i, j) in enumerate((pair for pair in pairs if precision[pair] != 0), 1):
        exponent = -precision[i, j] * offsets[i] * offsets[j] / (2 if i == j else 1)
        yield Potential(f"phi{number}", {names[i]: (), names[j]: ()}, Cells.of([sympy.exp(exponent)], []))


def checked_kalman(model: KalmanModel) -> KalmanModel:
    """A state may be known exactly, or may move with no noise. An observation always has some."""
    size, seen = model.start.mean.rows, model.emission.matrix.rows
    require_shape(model.start.mean, (size, 1), "the first mean")
    require_shape(model.start.covariance, (size, size), "the first covariance")
    require_shape(model.transition.matrix, (size, size), "A")
    require_shape(model.transition.noise, (size, size), "Q")
    require_shape(model.emission.matrix, (seen, size), "C")
    require_shape(model.emission.noise, (seen, seen), "R")
    domain = _definite(model.start.covariance, "the first covariance", model.domain, may_be_singular=True)
    domain = _definite(model.transition.noise, "the covariance Q", domain, may_be_singular=True)
    return replace(model, domain=_definite(model.emission.noise, "the covariance R", domain))
