"""A particle filter, driven by given uniform numbers."""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbpgm.exact.numbers import fraction
from symbpgm.model.kinds import Chain
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.support.errors import SymbpgmError


class Stage(NamedTuple):
    """The particles move to a variable, or where there are weights, are drawn again by those."""

    variable: str
    before: Words
    uniforms: tuple[Fraction, ...]
    after: Words
    weights: Mapping[str, Fraction] | None = None


def _drawn(weights: Mapping[str, Fraction], uniform: Fraction) -> str:
    """The inverse transform: each state has an interval as long as its share of the weight."""
    totals = list(itertools.accumulate(weights.values()))
    return list(weights)[bisect.bisect_right(totals, uniform * totals[-1])]


def particle_filter(
    model: Model, chain: Chain, start: Words, evidence: Mapping[str, str], uniforms: Sequence[Fraction]
) -> Iterator[Stage]:
    """The chain is cut off at the last time that is wanted."""
    needed = len(start) * (len(chain.hidden) - 1 + len(evidence))
    if len(uniforms) != needed:
        raise SymbpgmError(
            f"this takes {needed} uniform numbers, one for each particle at each move and each resampling, "
            f"and {len(uniforms)} are given."
        )
    batches = (tuple(uniforms[first : first + len(start)]) for first in range(0, needed, len(start)))
    particles = start
    for name in chain.hidden:
        table, states = model.conditionals[name], model.variables[name]
        if table.parents:
            numbers = next(batches)
            rows = ({new: fraction(table[old, new]) for new in states} for old in particles)
            before, particles = particles, tuple(map(_drawn, rows, numbers))
            yield Stage(name, before, numbers, particles)
        if (child := chain.emitted.get(name, "")) in evidence:
            emission = model.conditionals[child]
            weights = {state: particles.count(state) * fraction(emission[state, evidence[child]]) for state in states}
            if not any(weights.values()):
                raise SymbpgmError(f"every particle has weight 0 at {child}, so there is nothing to draw from.")
            numbers = next(batches)
            before, particles = particles, tuple(_drawn(weights, each) for each in numbers)
            yield Stage(name, before, numbers, particles, weights)
