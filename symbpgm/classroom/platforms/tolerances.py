"""How a platform marks a number: by a value and a tolerance, since it knows nothing of digits."""

from fractions import Fraction
from typing import NamedTuple

from sympy import Expr

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value
from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import magnitude, number
from symbpgm.exact.rounding import Rounding

# This stands in where the assignment leaves the digits free, or wants none.
THREE_DIGITS = Rounding("significant", Fraction(3))


class Target(NamedTuple):
    value: Fraction
    tolerance: Fraction

    def holds(self, given: Fraction) -> bool:
        return abs(given - self.value) <= self.tolerance


def rule_of(task: AskedTask) -> Rounding:
    return THREE_DIGITS if task.part.rounding.kind in ("default", "exact") else task.part.rounding


def as_number(value: Expr) -> Fraction | None:
    return None if value.free_symbols or not value.is_finite else estimate(value)


def target(task: AskedTask, value: Fraction) -> Target:
    """What counts as that value under the part's rule."""
    answer, rule = task.question.answer.marked, rule_of(task)
    if (isinstance(answer, Value) and answer.is_count) or (value == 0 and rule.kind == "significant"):
        return Target(value, Fraction(0))
    if rule.kind in ("absolute", "relative"):
        return Target(value, rule.amount * (abs(value) if rule.kind == "relative" else 1))
    places = int(rule.amount) - (magnitude(value) + 1 if rule.kind == "significant" else 0)
    unit = Fraction(10) ** -places
    if rule.truncated:
        cut = int(value / unit) * unit
        return Target(cut, abs(value - cut))
    return Target(value, unit / 2)


def as_the_quiz_marks(task: AskedTask, typed: str) -> bool | None:
    """Whether the numbers in a question's gaps are right. None where it has no gaps, or these are no plain numbers."""
    answer = task.question.answer.marked
    if task.part.require or not isinstance(answer, Value | Distribution):
        return None
    values = list(answer.cells.values()) if isinstance(answer, Distribution) else [answer.exact]
    gaps = typed[:1_000].split("; ")
    # The last entry of a distribution may not have been asked.
    if len(gaps) not in (len(values), len(values) - 1):
        return None
    marks = []
    for gap, value in zip(gaps, values, strict=False):
        given, true = number(gap.replace(",", ".")), as_number(value)
        if given is None or true is None:
            return None
        marks.append(target(task, true).holds(given))
    return all(marks)
