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
_FLOAT_NOISE = Fraction(1, 10**12)


@per_model
def given_numbers(model: Model) -> set[Fraction]:
    """The model's own numbers, which are exact however few digits they have."""
    numbers: set[Fraction] = set()
    for factor in model.factors:
        if factor.has_numbers and factor.entries.denominator and factor.entries.entries.size < _LARGEST_TABLE:
            numbers |= {Fraction(numerator, factor.entries.denominator) for numerator in factor.entries.entries.flat}
    return numbers


def approximate(value: Expr | None) -> Fraction | None:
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
    total = Fraction(0)
    for number in loose if centre is not None else ():
        count, places = number.scaled
        moved = approximate(value_of(tree.replaced(node, number, tree.Number(f"{count}5e{-places - 1}"))))
        if moved is not None and centre is not None:
            total += abs(moved - centre)
    # The shifts add up only to first order, so a twentieth more is allowed.
    return total * Fraction(21, 20)


def _may_be_rounded(number: tree.Number, exact: Collection[Fraction], rounded: Collection[Fraction]) -> bool:
    count, places = number.scaled
    has_two_digits = places > 0 and 10 <= count < 10**50
    return number.value in rounded or (has_two_digits and number.value not in exact)


def are_close(
    left: Node,
    right: Node,
    value_of: ValueOf,
    exact: Collection[Fraction],
    rounded: Collection[Fraction],
    is_rough: bool,
) -> bool:
    """`is_rough` is for ≈, after which a whole number may be rounded too."""
    one, other = value_of(left), value_of(right)
    if one is None or other is None or one == other:
        return True
    a, b = approximate(one), approximate(other)
    if a is None or b is None:
        return False
    allowed = abs(a) * _FLOAT_NOISE + slack(right, value_of, exact, rounded)
    shown = decimal_of(right)
    if is_rough and shown and shown.places <= 0 and abs(a) > 1:
        zeros = len(str(shown.count)) - len(str(shown.count).rstrip("0"))
        allowed += shown.unit * 10**zeros / 2
    if abs(a - b) <= allowed:
        return True
    # 0.94 is one of the model's numbers, and may yet stand for 0.94002.
    if abs(a - b) <= abs(a) * UNNOTICED and not shown and abs(a - b) <= slack(right, value_of, (), rounded):
        return True
    is_left_exact = (lone := decimal_of(left)) and lone.value in exact
    return not is_left_exact and abs(a - b) <= allowed + slack(left, value_of, exact, rounded)
