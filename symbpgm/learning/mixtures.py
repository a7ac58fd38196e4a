"""EM for a mixture of normals. Its numbers are sums of exponentials, so they are rounded at every step."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import sympy

from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import nearest_count, rational
from symbpgm.support.errors import SymbpgmError

PLACES = 12
_WORKING_PLACES = 30
Points = Sequence[tuple[Fraction, Fraction]]
"""Each distinct observation, with how often it occurs."""
Shares = list[dict[str, Fraction]]
"""For each of those, the responsibility of each component."""


class Component(NamedTuple):
    weight: Fraction
    mean: Fraction
    variance: Fraction


Mixture = Mapping[str, Component]


def _rounded(value: Fraction, places: int) -> Fraction:
    return Fraction(nearest_count(value, places), 10**places)


def responsibilities(mixture: Mixture, points: Points) -> Shares:
    """The E step: weight × density, normalized over the components."""
    scales = {
        state: each.weight / (estimate(sympy.sqrt(rational(each.variance), evaluate=False)) or 1)
        for state, each in mixture.items()
    }
    power = sympy.Symbol("power")
    found = []
    for x, _ in points:
        exponents = {state: -((x - each.mean) ** 2) / (2 * each.variance) for state, each in mixture.items()}
        # Measured from the largest, a far-off density is 0 to all the places that are kept.
        largest = max(exponent for state, exponent in exponents.items() if scales[state])
        gaps = {
            state: min(max(exponent - largest, Fraction(-200)), Fraction(0)) for state, exponent in exponents.items()
        }
        joint = {
            state: scales[state] * (estimate(sympy.exp(power), {power: rational(gap)}) or 0)
            for state, gap in gaps.items()
        }
        total = sum(joint.values())
        found.append({state: _rounded(each / total, _WORKING_PLACES) for state, each in joint.items()})
    return found


def weighted_moments(shares: Shares, points: Points, about: Mixture | None = None) -> dict[str, Component]:
    """The M step. The deviations are from the new means, unless those of `about` are to be used."""
    size = sum(count for _, count in points)
    mixture = {}
    for state in shares[0]:
        weighted = [(x, count * share[state]) for (x, count), share in zip(points, shares, strict=True)]
        total = sum((weight for _, weight in weighted), Fraction(0))
        if _rounded(total / size, PLACES) == 0:
            raise SymbpgmError(f"no observation is left to the component {state}. Start its mean nearer to the data.")
        mean = sum(x * weight for x, weight in weighted) / total
        centre = about[state].mean if about else mean
        variance = sum((x - centre) ** 2 * weight for x, weight in weighted) / total
        mixture[state] = Component(*(_rounded(each, PLACES) for each in (total / size, mean, variance)))
    return mixture
