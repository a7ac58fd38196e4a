"""Whether two formulas agree to the digits that they show."""

from collections.abc import Callable, Collection
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.answers.value import decimal_of
from symbpgm.exact.intervals import estimate
from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node

ValueOf = Callable[[Node], Expr | None]
_MOST_ROUNDED = 16
_LARGEST_TABLE = 1_000
UNNOTICED = Fraction(1, 500)
"""A relative error that rounding along the way can explain."""
_MOST_DIGITS = 50
_NEARLY_ONE = Fraction(1, 200)
_LEAST_ROUNDED_WHOLE = 30
# The shifts of several rounded numbers add up only to first order, so a twentieth more is allowed.
_MARGIN = Fraction(21, 20)
_FLOAT_NOISE = Fraction(1, 10**12)


@per_model
def given_numbers(model: Model) -> set[Fraction]:
    """The model's own numbers, which are exact however few digits they have."""
    numbers: set[Fraction] = set()
    for factor in model.factors:
        if not factor.has_numbers:
            continue
        numerators, denominator = factor.entries.entries, factor.entries.denominator
        if denominator and numerators.size < _LARGEST_TABLE:
            numbers |= {Fraction(numerator, denominator) for numerator in numerators.flat}
    return numbers


def approximate(value: Expr | None) -> Fraction | None:
    """None for what is no finite number."""
    if value is None or value.free_symbols or value in (sympy.oo, -sympy.oo):
        return None
    return estimate(value)


def slack(node: Node, value_of: ValueOf, exact: Collection[Fraction], rounded: Collection[Fraction]) -> Fraction:
    """How far a formula may be off because its decimals are rounded. A result may also have had its last digit cut."""
    if shown := decimal_of(node):
        if shown.places == 0 or shown.count == 0:
            return Fraction(0)
        return shown.unit if shown.significant >= 2 else shown.unit / 2
    numbers = (part for part in dict.fromkeys(node.walk()) if isinstance(part, tree.Number))
    loose = [number for number in numbers if _may_be_rounded(number, exact, rounded)][:_MOST_ROUNDED]
    centre = approximate(value_of(node)) if loose else None
    if centre is None:
        return Fraction(0)
    total = Fraction(0)
    for number in loose:
        moved = approximate(value_of(tree.replaced(node, number, _half_a_digit_more(number))))
        if moved is not None:
            total += abs(moved - centre)
    return total * _MARGIN


def _half_a_digit_more(number: tree.Number) -> tree.Number:
    """0.285 for 0.28."""
    count, places = number.scaled
    return tree.Number(f"{count}5e{-places - 1}")


def _may_be_rounded(number: tree.Number, exact: Collection[Fraction], rounded: Collection[Fraction]) -> bool:
    if number.value in rounded:
        return True
    count, places = number.scaled
    has_two_digits = places > 0 and 10 <= count < 10**_MOST_DIGITS
    return has_two_digits and number.value not in exact


def are_close(
    left: Node,
    right: Node,
    value_of: ValueOf,
    exact: Collection[Fraction],
    rounded: Collection[Fraction],
    is_rough: bool,
) -> bool:
    """Whether the gap between them is no more than the rounding of their decimals explains.

    `is_rough` is for ≈, after which a whole number may be rounded too.
    """
    one, other = value_of(left), value_of(right)
    if one is None or other is None or one == other:
        return True
    a, b = approximate(one), approximate(other)
    if a is None or b is None:
        return False
    gap, size = abs(a - b), abs(a)
    allowed = size * _FLOAT_NOISE + slack(right, value_of, exact, rounded)
    if is_rough and (size > 1 or gap < _NEARLY_ONE):
        allowed += _slack_of_a_whole_number(right)
    elif size > _LEAST_ROUNDED_WHOLE and _slack_of_a_whole_number(right) and a.denominator > 1:
        allowed += Fraction(1, 2)  # as in 1/0.002084 = 480
    if gap <= allowed:
        return True
    # 0.94 is one of the model's numbers, and may yet stand for 0.94002.
    is_a_formula_barely_off = not decimal_of(right) and gap <= size * UNNOTICED
    if is_a_formula_barely_off and gap <= slack(right, value_of, (), rounded):
        return True
    left_decimal = decimal_of(left)
    if left_decimal and left_decimal.value in exact:
        return False
    return gap <= allowed + slack(left, value_of, exact, rounded)


def _slack_of_a_whole_number(node: Node) -> Fraction:
    """Half of its last digit that is not 0, so that "≈ 1200" may be off by 50."""
    shown = decimal_of(node)
    if not shown or shown.places > 0:
        return Fraction(0)
    digits = str(shown.count)
    zeros = len(digits) - len(digits.rstrip("0"))
    return shown.unit * Fraction(10**zeros, 2)
