"""A Boolean formula in conjunctive normal form, and the Markov network whose Z is its count."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symbpgm.exact.numbers import rational
from symbpgm.model.cells import Cells, array
from symbpgm.model.declarations import BINARY
from symbpgm.model.factor import Factor, Potential

SignedName = tuple[str, bool]
# A table has at most this many parents, so that its size is constant.
FAN_IN = 3


@dataclass(frozen=True)
class Cnf:
    """Literal i is variable `names[i - 1]`, and -i is its negation. A literal with no weight weighs 1."""

    names: tuple[str, ...]
    clauses: tuple[tuple[int, ...], ...]
    weights: Mapping[int, Fraction] = field(default_factory=dict)
    shown: tuple[int, ...] | None = None
    """The variables whose assignments are counted, where the count is projected."""

    def weight(self, literal: int) -> Fraction:
        return self.weights.get(literal, Fraction(1))

    def literals(self, clause: Sequence[int]) -> list[SignedName]:
        return [(self.names[abs(literal) - 1], literal > 0) for literal in dict.fromkeys(clause)]

    def is_satisfied_by(self, values: Mapping[str, bool]) -> bool:
        return all(is_satisfied(self.literals(clause), values) for clause in self.clauses)

    @functools.cached_property
    def _taken(self) -> frozenset[str]:
        return frozenset(self.names)

    def fresh(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        return name


@functools.cache
def _truth_table(signs: tuple[tuple[int, bool], ...], size: int, conjunction: bool, as_gate: bool) -> Cells:
    """A gate has one more axis, for its output."""
    combine = all if conjunction else any
    entries = []
    for row in itertools.product((False, True), repeat=size):
        is_true = combine(row[place] == sign for place, sign in signs)
        if as_gate:
            entries.append(int(not is_true))
        entries.append(int(is_true))
    axes = size + 1 if as_gate else size
    return Cells(array(entries, [2] * axes), denominator=1)


def is_satisfied(disjunction: Sequence[SignedName], values: Mapping[str, bool]) -> bool:
    return any(values.get(name) == sign for name, sign in disjunction)


def logical(name: str, literals: Sequence[SignedName], output: str | None = None, conjunction: bool = False) -> Factor:
    """1 where the OR (or the AND) of the literals is true, or with an `output`, where that variable equals it."""
    inputs = list(dict.fromkeys(variable for variable, _ in literals))
    signs = tuple((inputs.index(variable), sign) for variable, sign in literals)
    cells = _truth_table(signs, len(inputs), conjunction, output is not None)
    scope = [*inputs, output] if output else inputs
    # A copy, since factors that hold the very same cells count as one table.
    return Potential(name, dict.fromkeys(scope, BINARY), replace(cells))


def gates(
    cnf: Cnf, literals: Sequence[SignedName], stem: str, conjunction: bool = False
) -> tuple[list[Factor], list[SignedName]]:
    """A tree of gates that brings the literals down to at most FAN_IN, and those that are left."""
    made: list[Factor] = []
    level = list(literals)
    while len(level) > FAN_IN:
        groups = [level[start : start + FAN_IN] for start in range(0, len(level), FAN_IN)]
        level = []
        for group in groups:
            if len(group) == 1:
                level.append(group[0])
            else:
                output = cnf.fresh(f"{stem}{len(made) + 1}")
                made.append(logical(f"g_{output}", group, output, conjunction))
                level.append((output, True))
    return made, level


def potentials(cnf: Cnf) -> list[Factor]:
    """One for each clause and each weighted variable. A long clause gets helper variables, which its literals fix."""
    factors = []
    for number, clause in enumerate(cnf.clauses, 1):
        made, left = gates(cnf, cnf.literals(clause), f"c{number}_")
        factors += [*made, logical(f"phi{number}", left)]
    for number, name in enumerate(cnf.names, 1):
        if number in cnf.weights or -number in cnf.weights:
            cells = Cells.of([rational(cnf.weight(literal)) for literal in (-number, number)], [2])
            factors.append(Potential(f"w{number}", {name: BINARY}, cells))
    return factors
