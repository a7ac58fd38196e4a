"""How fast a probability moves with each entry of the tables, while the rest of that row keeps its proportions."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from symbpgm.inference.discrete.nested import NestedPosterior
from symbpgm.kernel.circuits import Circuit, Gate
from symbpgm.model.cells import array
from symbpgm.model.factor import Factor

Line = tuple[Fraction, Fraction]
"""The value at 0 and the slope."""


class Influence(NamedTuple):
    """As a function of one entry t, the probability is a quotient of two lines."""

    factor: Factor
    states: Mapping[str, str]
    now: Fraction
    above: Line
    below: Line

    @property
    def slope(self) -> Fraction:
        (a, b), (c, d) = self.above, self.below
        return (b * c - a * d) / (c + d * self.now) ** 2

    def of_the_other(self, states: Mapping[str, str]) -> "Influence":
        """That of the entry 1 - t, in a row of two."""
        above, below = ((start + slope, -slope) for start, slope in (self.above, self.below))
        return Influence(self.factor, states, 1 - self.now, above, below)


def influences(posterior: NestedPosterior) -> Iterator[Influence]:
    """Those of every entry that bears on it. Of two that make up a row, only the first is given."""
    factors = [factor for factor in posterior.run.factors if factor.child]
    gates = {
        factor: array((Gate() for _ in factor.entries.entries.flat), factor.entries.entries.shape) for factor in factors
    }
    weights, total = posterior.wired(lambda factor: gates.get(factor, factor.entries.entries))
    circuit = Circuit([weights[()], total])
    entries = {
        gate: cell
        for factor in factors
        for gate, cell in zip(gates[factor].flat, factor.entries.entries.flat, strict=True)
    }
    values = circuit.values(entries.__getitem__)
    slopes = [circuit.slopes(wire, values) for wire in circuit.outputs]
    for factor in factors:
        whole, size = factor.entries.denominator or 1, len(factor.variables[factor.scope[-1]])
        rows = gates[factor].reshape(-1, size)
        for place, states in enumerate(factor.rows()):
            row, column = rows[place // size], place % size
            if size == 1 or (size == 2 and column == 1):
                continue
            lines = (
                _line(
                    [entries[each] for each in row],
                    [own.get(each, 0) for each in row],
                    column,
                    values[wire],
                    values[total],
                )
                for wire, own in zip(circuit.outputs, slopes, strict=True)
            )
            yield Influence(
                factor, dict(zip(factor.axes, states, strict=True)), Fraction(entries[row[column]], whole), *lines
            )


def _line(
    row: list[int], slopes: list[Fraction | int], column: int, weight: Fraction | int, total: Fraction | int
) -> Line:
    """A weight is linear in each row, so its slopes by the row's entries give it everywhere. It is scaled by the total."""
    whole, others = sum(row), [place for place in range(len(row)) if place != column]
    rest = whole - row[column]
    shares = {place: Fraction(row[place], rest) if rest else Fraction(1, len(others)) for place in others}
    slope = Fraction(whole * (slopes[column] - sum(slopes[place] * share for place, share in shares.items())))
    return (weight - slope * Fraction(row[column], whole)) / total, slope / total
