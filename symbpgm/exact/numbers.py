"""Rational numbers to and from text, at any length and with no float between."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

import sympy
from sympy import Expr
from sympy.printing.str import StrPrinter

from symbpgm.exact.integers import digits, from_digits

DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,4}))?")

_MOST_WHOLE_DIGITS = 9
_from_coprime = getattr(sympy.Rational, "from_coprime_ints", sympy.Rational)  # since sympy 1.14


def scaled(text: str) -> tuple[int, int] | None:
    """A decimal as (n, k) with the value n / 10^k, or None where the text is no decimal.

    >>> scaled("0.250")
    (250, 3)
    """
    match = DECIMAL.fullmatch(text)
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups("")
    size = from_digits(whole + fraction)
    count = -size if sign == "-" else size
    return count, len(fraction) - int(exponent or 0)


def number(text: str) -> Fraction | None:
    """The value of a decimal or of a quotient of two, or None where the text is neither."""
    top, slash, bottom = text.partition("/")
    parts = scaled(top)
    if parts is None:
        return None
    count, places = parts
    value = Fraction(count, 10**places) if places >= 0 else Fraction(count * 10**-places)
    if not slash:
        return value
    divisor = None if "/" in bottom else number(bottom)
    return value / divisor if divisor else None


def added(values: Iterable[Fraction]) -> Fraction:
    """Terms over one denominator are added as whole numbers, which is many times quicker."""
    numerators: dict[int, int] = defaultdict(int)
    for value in values:
        numerators[value.denominator] += value.numerator
    return sum((Fraction(top, bottom) for bottom, top in numerators.items()), Fraction(0))


def fraction(value: Expr) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def quotient(numerator: int, denominator: int) -> sympy.Rational:
    """Of two integers, the second positive. It spares sympy's own reduction, which takes longer than a small sum.

    >>> quotient(6, 8), quotient(0, 8)
    (3/4, 0)
    """
    common = math.gcd(numerator, denominator)
    return _from_coprime(numerator // common, denominator // common)


def rational(value: Fraction | int | Expr) -> Expr:
    """A sympy value, from one or from a Python rational."""
    return sympy.Rational(value.numerator, value.denominator) if isinstance(value, int | Fraction) else value


def fixed(count: int, places: int) -> str:
    """count / 10^places, with exactly that many decimals."""
    if places <= 0:
        return digits(count * 10**-places)
    text = digits(abs(count)).rjust(places + 1, "0")
    sign = "-" if count < 0 else ""
    return f"{sign}{text[:-places]}.{text[-places:]}"


def decimal(value: Fraction) -> str | None:
    """The value as an exact decimal, or None where its digits never end."""
    places = value.denominator.bit_length()
    count, rest = divmod(value.numerator * 10**places, value.denominator)
    return None if rest else fixed(count, places).rstrip("0").rstrip(".")


def magnitude(value: Fraction) -> int:
    """The k with 10^k ≤ |value| < 10^(k+1)."""
    guess = len(digits(abs(value.numerator))) - len(digits(value.denominator))
    return guess if abs(value) >= Fraction(10) ** guess else guess - 1


def nearest_count(value: Fraction, places: int) -> int:
    """value · 10^places to the nearest integer, with halves going away from zero as they do by hand."""
    count = int(abs(value) * Fraction(10) ** places + Fraction(1, 2))
    return -count if value < 0 else count


def as_by_hand(value: Fraction, significant: int = 4) -> str:
    """`rounded`, except that a number in the thousands or millions keeps all of its whole part.

    >>> as_by_hand(Fraction(20443, 10)), as_by_hand(Fraction(1234567, 10)), as_by_hand(Fraction(1, 3))
    ('2044', '123457', '0.3333')
    """
    if value and significant - 2 <= magnitude(value) < _MOST_WHOLE_DIGITS and "e" in rounded(value, significant):
        return fixed(nearest_count(value, 0), 0)
    return rounded(value, significant)


def rounded(value: Fraction, significant: int = 4) -> str:
    """The value to so many significant digits, with an exponent where it is very large or small."""
    if not value:
        return "0"
    size = magnitude(value)
    count = nearest_count(value, significant - 1 - size)
    if abs(count) == 10**significant:  # rounding carried, as from 9.9996 to 10.00
        count //= 10
        size += 1
    if -7 < size < significant - 1:
        return fixed(count, significant - 1 - size)
    return f"{fixed(count, significant - 1)}e{size}"


class _Printer(StrPrinter):  # type: ignore[misc]  # sympy's classes have no types
    def _print_Integer(self, value: Expr) -> str:
        return digits(int(value.p))

    def _print_Rational(self, value: Expr) -> str:
        numerator = digits(int(value.p))
        return numerator if value.q == 1 else f"{numerator}/{digits(int(value.q))}"

    def _print_Exp1(self, value: Expr) -> str:
        return "exp(1)"  # `E` may be one of the model's own names


def sympy_text(value: Expr) -> str:
    """The value in sympy's own syntax."""
    return str(_Printer().doprint(value))
