"""The Kalman filter, and the smoother of Rauch, Tung and Striebel."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sympy import ImmutableMatrix
from sympy.polys.matrices import DomainMatrix

from symbpgm.exact.matrices import Field
from symbpgm.model.gaussians import KalmanModel, Moments

Readings = Sequence[ImmutableMatrix | None]
"""The observation at each time from 1, or None where it is missing."""


class Belief(NamedTuple):
    mean: DomainMatrix
    covariance: DomainMatrix


class Round(NamedTuple):
    predicted: Belief
    gain: DomainMatrix | None
    updated: Belief


class Filter:
    """It keeps its matrices in a field that computes quickly, and `lifted` gives them back as formulas."""

    def __init__(self, model: KalmanModel, readings: Readings, last: int) -> None:
        self.model = model
        self.readings = readings
        self.last = last
        matrices = (*model.start, *model.transition, *model.emission, *(each for each in readings if each is not None))
        self.field = Field((entry for matrix in matrices for entry in matrix), model.domain)
        self.A, self.Q = map(self.field.lower, model.transition)
        self.C, self.R = map(self.field.lower, model.emission)

    def lifted(self, belief: Belief) -> Moments:
        return Moments(*map(self.field.lift, belief))

    def reading(self, time: int) -> ImmutableMatrix | None:
        return self.readings[time - 1] if 1 <= time <= len(self.readings) else None

    def predict(self, belief: Belief) -> Belief:
        return Belief(self.A * belief.mean, self.A * belief.covariance * self.A.transpose() + self.Q)

    def update(self, belief: Belief, time: int) -> Round:
        reading = self.reading(time)
        if reading is None:
            return Round(belief, None, belief)
        mean, covariance = belief
        gain = covariance * self.C.transpose() * (self.C * covariance * self.C.transpose() + self.R).inv()
        surprise = self.field.lower(reading) - self.C * mean
        return Round(belief, gain, Belief(mean + gain * surprise, covariance - gain * self.C * covariance))

    @cached_property
    def rounds(self) -> dict[int, Round]:
        first = self.model.first
        rounds = {first: self.update(Belief(*map(self.field.lower, self.model.start)), first)}
        for time in range(first + 1, self.last + 1):
            rounds[time] = self.update(self.predict(rounds[time - 1].updated), time)
        return rounds

    def smoothing(self, back_to: int) -> Iterator[tuple[int, DomainMatrix, Belief]]:
        """Each earlier time, with the smoother's gain and the belief given all the observations."""
        later = self.rounds[self.last].updated
        for time in range(self.last - 1, back_to - 1, -1):
            now, predicted = self.rounds[time].updated, self.rounds[time + 1].predicted
            gain = now.covariance * self.A.transpose() * _inverse_on_its_range(predicted.covariance)
            mean = now.mean + gain * (later.mean - predicted.mean)
            covariance = now.covariance + gain * (later.covariance - predicted.covariance) * gain.transpose()
            later = Belief(mean, covariance)
            yield time, gain, later

    def belief(self, time: int) -> Moments:
        smoothed = [belief for _, _, belief in self.smoothing(time)]
        return self.lifted(smoothed[-1] if smoothed else self.rounds[time].updated)


def _inverse_on_its_range(covariance: DomainMatrix) -> DomainMatrix:
    """The inverse, or where some direction is known exactly, the pseudo-inverse."""
    _, columns = covariance.rref()
    size = covariance.shape[0]
    if len(columns) == size:
        return covariance.inv()
    if not columns:
        return covariance
    basis = covariance.extract(list(range(size)), list(columns))
    return basis * (basis.transpose() * covariance * basis).inv() * basis.transpose()
