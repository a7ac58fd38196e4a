"""Findings about jointly Gaussian variables and about the beliefs of a Kalman filter."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import networkx as nx
import sympy
from sympy import Expr, ImmutableMatrix, Matrix, Symbol

from symbpgm.model.conditionals import NormalConditional
from symbpgm.model.gaussians import Gaussian, KalmanModel, Linear, Moments
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.proof.context import Context
from symbpgm.proof.matrices import require_same_matrix
from symbpgm.proof.outcomes import require
from symbpgm.proof.plain_gaussian import PlainGaussian
from symbpgm.proof.steps import Finding


def _add_linear(
    gaussian: PlainGaussian, name: Hashable, value: Expr, names: Sequence[str], noise: Sequence[Hashable] = ()
) -> None:
    weights: dict[Hashable, Expr] = {each: value.diff(Symbol(each)) for each in names}
    require(not any(weight.has(*map(Symbol, names)) for weight in weights.values()), "it is not linear")
    offset = value.xreplace({Symbol(each): sympy.S.Zero for each in names})
    gaussian.add_sum(name, weights | dict.fromkeys(noise, sympy.S.One), offset)


def _of_the_model(model: Model, context: Context) -> PlainGaussian:
    gaussian = PlainGaussian(context)
    names = list(model.variables)
    if isinstance(model, Gaussian):
        require_same_matrix(
            model.covariance * model.precision, sympy.eye(len(names)), "covariance × precision", context
        )
        gaussian.add_block(names, model.mean, model.covariance)
        return gaussian
    graph = nx.DiGraph(model.edges)
    graph.add_nodes_from(names)
    for name in nx.topological_sort(graph):
        factor = model.conditionals[name]
        assert isinstance(factor, NormalConditional)
        ((mean, variance),) = factor.normals
        earlier = list(gaussian.mean)
        gaussian.add_block([("noise",)], [Fraction(0)], Matrix([variance]))
        _add_linear(gaussian, name, mean, factor.parents, [("noise",)])
        gaussian.keep([*earlier, name])
    return gaussian


def _given(model: Model, functions: Sequence[Expr], values: Mapping[str, Expr], context: Context) -> Moments:
    gaussian = _of_the_model(model, context)
    places = range(len(functions))
    for place, function in enumerate(functions):
        _add_linear(gaussian, place, function, list(model.variables))
    gaussian.keep([*places, *values])
    for name, value in values.items():
        gaussian.observe(name, value)
    return Moments(gaussian.means(places), gaussian.block(places, places))


def _require_moments(claimed: Moments, found: Moments, context: Context) -> None:
    require_same_matrix(claimed.mean, found.mean, "the mean", context)
    require_same_matrix(claimed.covariance, found.covariance, "the covariance", context)


@dataclass(frozen=True, eq=False)
class HaveMoments(Finding):
    """Given the values, these linear functions of the variables have this mean and covariance. None is any."""

    model: Model
    functions: Sequence[Expr]
    values: Mapping[str, Expr]
    mean: ImmutableMatrix | None = None
    covariance: ImmutableMatrix | None = None
    precision: ImmutableMatrix | None = None
    cross: Expr | None = None
    """The covariance of the first with the last."""

    def __str__(self) -> str:
        return "the mean and the covariance"

    def check(self, context: Context) -> None:
        mean, covariance = _given(self.model, self.functions, self.values, context)
        if self.mean is not None:
            require_same_matrix(self.mean, mean, "the mean", context)
        if self.covariance is not None:
            require_same_matrix(self.covariance, covariance, "the covariance", context)
        if self.precision is not None:
            require_same_matrix(self.precision * covariance, sympy.eye(len(mean)), "precision × covariance", context)
        if self.cross is not None:
            context.require_equal(self.cross, covariance[0, -1], "the covariance")


@dataclass(frozen=True, eq=False)
class AreUncorrelated(Finding):
    """Given the others, whatever their values. For Gaussians that is independence."""

    model: Model
    left: Words
    right: Words
    given: Words
    holds: bool

    def __str__(self) -> str:
        return "the independence" if self.holds else "the dependence"

    def check(self, context: Context) -> None:
        functions = list(map(Symbol, (*self.left, *self.right)))
        _, covariance = _given(self.model, functions, dict.fromkeys(self.given, sympy.S.Zero), context)
        between = covariance[: len(self.left), len(self.left) :]
        require(all(map(context.evaluator.is_zero, between)) == self.holds, "the covariance shows otherwise")


@dataclass(frozen=True, eq=False)
class AreMeanFieldUpdates(Finding):
    """Each factor is the variable's own distribution, given the evidence and the others at their latest means."""

    model: Model
    values: Mapping[str, Expr]
    means: Sequence[Mapping[str, Expr]]
    """At the start, and after each sweep. A fixed point is given twice."""
    variances: Mapping[str, Expr]

    def __str__(self) -> str:
        return "the mean-field updates"

    def check(self, context: Context) -> None:
        require(set(self.variances) == set(self.model.variables) - set(self.values), "a variable has no factor")
        latest = dict(self.means[0])
        for sweep in self.means[1:]:
            for name, variance in self.variances.items():
                others = {**self.values, **{each: mean for each, mean in latest.items() if each != name}}
                claimed = Moments(Matrix([sweep[name]]), Matrix([variance]))
                _require_moments(claimed, _given(self.model, [Symbol(name)], others, context), context)
                latest[name] = sweep[name]


@dataclass(frozen=True, eq=False)
class KalmanBeliefs(Finding):
    """The belief about the state at one time, given the observations up to another. It also holds some gains."""

    model: KalmanModel
    readings: Sequence[ImmutableMatrix | None]
    beliefs: Mapping[tuple[int, int], Moments]
    gains: Mapping[int, ImmutableMatrix] = field(default_factory=dict)

    def __str__(self) -> str:
        return "the beliefs of the filter"

    def check(self, context: Context) -> None:
        model = self.model
        gaussian = PlainGaussian(context)
        size = model.start.mean.rows
        pending = dict(self.beliefs)
        states = {model.first: _parts("x", model.first, size)}
        gaussian.add_block(states[model.first], model.start.mean, model.start.covariance)

        def compare(time: int, last_seen: int) -> None:
            for about in [about for about, upto in pending if about <= time and upto == last_seen]:
                found = Moments(gaussian.means(states[about]), gaussian.block(states[about], states[about]))
                _require_moments(pending.pop((about, last_seen)), found, context)

        for time in range(model.first, max(max(key) for key in self.beliefs) + 1):
            if time > model.first:
                states[time] = _add_image(gaussian, "x", time, model.transition, states[time - 1])
            still_wanted = {time, *(about for about, _ in pending if about <= time)}
            gaussian.keep([part for each in sorted(still_wanted) for part in states[each]])
            compare(time, min(time - 1, len(self.readings)))
            reading = self.readings[time - 1] if 1 <= time <= len(self.readings) else None
            if reading is not None:
                self._observe(gaussian, time, states[time], reading, context)
            compare(time, time)
        require(not pending, "a belief is about no time of the chain")

    def _observe(
        self, gaussian: PlainGaussian, time: int, state: list[Hashable], reading: ImmutableMatrix, context: Context
    ) -> None:
        seen = _add_image(gaussian, "y", time, self.model.emission, state)
        if time in self.gains:
            explained = self.gains[time] * gaussian.block(seen, seen)
            require_same_matrix(explained, gaussian.block(state, seen), "gain × Var(y)", context)
        for name, value in zip(seen, reading, strict=True):
            gaussian.observe(name, value)


def _parts(letter: str, time: int, size: int) -> list[Hashable]:
    return [(letter, time, place) for place in range(size)]


def _add_image(
    gaussian: PlainGaussian, letter: str, time: int, linear: Linear, source: list[Hashable]
) -> list[Hashable]:
    """The matrix times the source, plus new noise."""
    earlier, size = list(gaussian.mean), linear.matrix.rows
    image, noise = _parts(letter, time, size), _parts("noise", time, size)
    gaussian.add_block(noise, [Fraction(0)] * size, linear.noise)
    for name, own_noise, row in zip(image, noise, linear.matrix.tolist(), strict=True):
        gaussian.add_sum(name, dict(zip(source, row, strict=True)) | {own_noise: Fraction(1)})
    gaussian.keep([*earlier, *image])
    return image
