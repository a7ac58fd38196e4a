"""A calculation in exact numbers that comes to another value, which then happens to round as the true one does."""

from fractions import Fraction

from symbpgm.answers.value import Value, decimal_of
from symbpgm.marking.asked import shape_of
from symbpgm.marking.closeness import given_numbers
from symbpgm.marking.standing import values_of
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.notation.tree import Node

_TELLING_DIGITS = 3
"""With so many, it is likelier that a number of the model stands for a rounded one."""


def near_miss(text: ReadText) -> Node | None:
    """As 10/500 is in "10/500 = 0.02", where the answer is 10/510. No rounding on the way can explain it."""
    answer, work = shape_of(text.question), text.work
    if not isinstance(answer, Value) or not work.setting.is_probability or not answer.exact.is_Rational:
        return None
    exact = {Fraction(1), *given_numbers(work.model)}
    worked_out = None
    for checked in (each for each in work.checked if each.chain.clause.is_live and not each.reading.is_vector):
        sides = values_of(checked)
        formula = sides[0].entries[0] if len(sides) > 1 and sides[0].relation != "≈" else None
        value = work.links.value_if_any(formula) if formula and _has_only(exact, formula) else None
        if value is not None and value.is_Rational:
            exact.add(Fraction(value.p, value.q))
        if text.is_of_the_answer(checked.chain.clause):
            shown = decimal_of(sides[-1].entries[0]) if sides else None
            is_coarse = shown is not None and shown.significant < _TELLING_DIGITS
            worked_out = formula if is_coarse and value is not None and value != answer.exact else None
    return worked_out


def _has_only(exact: set[Fraction], formula: Node) -> bool:
    numbers = [part.value for part in formula.walk() if isinstance(part, tree.Number)]
    return tree.is_arithmetic(formula) and len(numbers) > 1 and exact.issuperset(numbers)
