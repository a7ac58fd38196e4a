"""Whole numbers of any length: their digits and their prime factors. FLINT speeds this up where it is installed."""

import decimal
import functools
import importlib
import math
from collections.abc import Iterable
from types import ModuleType

import sympy

from symbpgm.runtime import IN_A_BROWSER

# Python's own `str` and `int` refuse more than 4,300 digits.
_SHORT_DIGITS = 4_000
_SMALL_BITS = 64


@functools.cache
def optional_flint() -> ModuleType | None:
    try:
        return importlib.import_module("flint")
    except ImportError:
        return None


def flint_for(is_small: bool) -> ModuleType | None:
    """A browser has to download FLINT first, which takes longer than small work does without it."""
    return None if is_small and IN_A_BROWSER else optional_flint()


def digits(number: int) -> str:
    """`str(number)`, at any length."""
    if number.bit_length() < 3 * _SHORT_DIGITS:
        return str(number)
    flint = optional_flint()
    return str(flint.fmpz(number) if flint else decimal.Decimal(number))


def from_digits(text: str) -> int:
    """`int(text)`, at any length."""
    if len(text) < _SHORT_DIGITS:
        return int(text)
    flint = optional_flint()
    return int(flint.fmpz(text) if flint else decimal.Decimal(text))


def is_prime(number: int) -> bool:
    flint = flint_for(is_small=number.bit_length() <= _SMALL_BITS)
    return bool(flint.fmpz(number).is_prime() if flint else sympy.isprime(number))


def prime_factors(number: int) -> tuple[tuple[int, int], ...]:
    """Each prime with its power.

    >>> prime_factors(360)
    ((2, 3), (3, 2), (5, 1))
    """
    flint = flint_for(is_small=number.bit_length() <= _SMALL_BITS)
    factors = flint.fmpz(number).factor() if flint else sympy.factorint(number).items()
    return tuple((int(prime), int(power)) for prime, power in factors)


def coprime_base(numbers: Iterable[int]) -> list[int]:
    """Numbers with no common factor, of whose powers each given number is a product. It needs no factoring.

    >>> sorted(coprime_base([12, 18, 35]))
    [2, 3, 35]
    """
    base: list[int] = []
    waiting = list(numbers)
    while waiting:
        number = waiting.pop()
        if number == 1:
            continue
        sharing = next((other for other in base if math.gcd(number, other) > 1), None)
        if sharing is None:
            base.append(number)
        else:
            common = math.gcd(number, sharing)
            base.remove(sharing)
            waiting += [common, _without(number, common), _without(sharing, common)]
    return base


def _without(number: int, factor: int) -> int:
    return int(number // factor ** sympy.multiplicity(factor, number))
