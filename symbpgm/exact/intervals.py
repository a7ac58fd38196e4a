"""Rigorous numerics: bounds that are certain to hold a value. They come from FLINT's balls, or else from mpmath."""

import functools
import math
import threading
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeVar

import mpmath
import sympy
from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import from_man_exp
from sympy import Expr, Symbol

from symbpgm.exact.integers import flint_for
from symbpgm.exact.numbers import fraction

Point = Mapping[Symbol, Expr]
N = TypeVar("N")
PRECISIONS = (128, 2048, 32768)
_FUNCTIONS = ("exp", "log", "cosh", "sinh", "tanh", "erf", "erfc", "gamma", "sin", "cos", "atan")
_ONLY_IN_FLINT = (sympy.erf, sympy.erfc, sympy.atan, sympy.polygamma, sympy.factorial, sympy.EulerGamma)
# FLINT has one precision for all threads.
_flint_precision = threading.Lock()
# mpmath would take minutes over a gamma function at the highest precision.
_MOST_MPMATH_BITS = 4_096
# A power of two past this is too long to write as a fraction.
_MOST_EXPONENT = 10**7
_BITS_OF_A_ROOT = 400


class Enclosure(NamedTuple):
    """The value is within `radius` of `middle`. Both are binary fractions, which compare exactly."""

    middle: mpmath.mpf
    radius: mpmath.mpf

    @property
    def size(self) -> mpmath.mpf:
        return mpmath.fneg(self.middle, exact=True) if self.middle < 0 else self.middle


def enclosure(value: Expr, point: Point | None = None, bits: int = 128) -> Enclosure | None:
    """The value at the point, or None where it is undefined, not real, or cannot be evaluated."""
    is_small = bits <= _MOST_MPMATH_BITS and not value.has(*_ONLY_IN_FLINT)
    enclose = _by_flint if flint_for(is_small) else _by_mpmath
    return enclose(value, point or {}, bits)


def _evaluated(value: Expr, point: Point, operate: Callable[[Expr, list[N]], N]) -> N:
    known: dict[Expr, N] = {}

    def visit(part: Expr) -> N:
        if part not in known:
            if part in point:
                known[part] = visit(point[part])
            elif isinstance(part, sympy.CRootOf):
                known[part] = operate(part, [visit(end) for end in _bracket(part)])
            else:
                known[part] = operate(part, [visit(each) for each in part.args])
        return known[part]

    return visit(value)


@functools.lru_cache(maxsize=64)
def _bracket(root: Expr) -> tuple[Expr, Expr]:
    """Two rationals between which a real root of a polynomial lies."""
    error = sympy.Rational(1, 2**_BITS_OF_A_ROOT)
    close = root.eval_rational(error, error)
    return close - error, close + error


def _binary(mantissa: int, exponent: int) -> mpmath.mpf:
    return mpmath.mp.make_mpf(from_man_exp(int(mantissa), int(exponent)))


def _by_flint(value: Expr, point: Point, bits: int) -> Enclosure | None:
    from flint import arb, ctx, fmpq

    def operate(part: Expr, inside: list[arb]) -> arb:
        if part.is_Rational:
            return arb(fmpq(int(part.p), int(part.q)))
        if part in (sympy.E, sympy.pi):
            return arb.const_e() if part == sympy.E else arb.pi()
        if part == sympy.EulerGamma:
            return arb.const_euler()
        if part.is_Add:
            return sum(inside)
        if part.is_Mul:
            return math.prod(inside)
        if part.is_Pow:
            return inside[0] ** (int(part.exp) if part.exp.is_Integer else inside[1])
        if isinstance(part, sympy.Abs):
            return abs(inside[0])
        if isinstance(part, sympy.CRootOf):
            return inside[0].union(inside[1])
        if isinstance(part, sympy.polygamma) and part.args[0] == 0:
            return inside[1].digamma()
        if isinstance(part, sympy.factorial):
            return (inside[0] + 1).gamma()
        name = type(part).__name__
        return getattr(inside[0], name)() if name in _FUNCTIONS else arb.nan()

    with _flint_precision, ctx.workprec(bits):
        ball = _evaluated(value, point, operate)
        if not ball.is_finite():
            return None
        return Enclosure(_binary(*ball.mid().man_exp()), _binary(*ball.rad().man_exp()))


@functools.lru_cache(maxsize=64)
def _intervals(bits: int) -> MPIntervalContext:
    context = MPIntervalContext()
    context.prec = bits
    return context


def _by_mpmath(value: Expr, point: Point, bits: int) -> Enclosure | None:
    context = _intervals(min(bits, _MOST_MPMATH_BITS))

    def operate(part: Expr, inside: list[mpmath.iv.mpf]) -> mpmath.iv.mpf:
        if part.is_Rational:
            return context.mpf(int(part.p)) / int(part.q)
        if part in (sympy.E, sympy.pi):
            return +context.e if part == sympy.E else +context.pi
        if part.is_Add:
            return sum(inside)
        if part.is_Mul:
            return math.prod(inside)
        if part.is_Pow:
            return inside[0] ** (int(part.exp) if part.exp.is_Integer else inside[1])
        if isinstance(part, sympy.Abs):
            return abs(inside[0])
        if isinstance(part, sympy.CRootOf):
            return context.mpf([inside[0].a, inside[1].b])
        if isinstance(part, sympy.cosh | sympy.sinh | sympy.tanh):
            return _evaluated(part.rewrite(sympy.exp), point, operate)
        if isinstance(part, sympy.exp | sympy.log | sympy.gamma | sympy.sin | sympy.cos):
            return getattr(context, type(part).__name__)(inside[0])
        raise ValueError(part)

    try:
        interval = _evaluated(value, point, operate)
    except (ValueError, ArithmeticError):
        return None
    if not isinstance(interval, context.mpf) or context.isinf(interval.delta):
        return None
    # The ends of an interval of one point are that point, to the last bit.
    middle, width = (mpmath.mpf(each, prec=0) for each in (interval.mid, interval.delta.b))
    return Enclosure(middle, width)


def _sign(number: int | mpmath.mpf) -> int:
    if number == 0:
        return 0
    return 1 if number > 0 else -1


def sign_at(value: Expr, point: Point | None = None, precisions: tuple[int, ...] = PRECISIONS) -> int | None:
    """1 or -1 where the value is certainly so at the point, 0 where it is plainly zero, and otherwise None.

    >>> sign_at(sympy.E - 3)
    -1
    """
    if value.is_Rational:
        return _sign(value.p)
    for bits in precisions:
        found = enclosure(value, point, bits)
        if found is not None and (found.size > found.radius or found.radius == 0):
            return _sign(found.middle)
    return None


def is_at_most(value: Expr, size: int) -> bool:
    """Whether a constant certainly lies between -size and size."""
    found = enclosure(value)
    return found is not None and bool(found.size + found.radius <= size)


def estimate(value: Expr, point: Point | None = None, bits: int = 128) -> Fraction | None:
    """A rational that agrees with the value to `bits` bits, or None where the value is not a finite number."""
    if value.is_Rational:
        return fraction(value)
    for extra in PRECISIONS[:2]:
        found = enclosure(value, point, bits + extra)
        if found is not None and mpmath.ldexp(found.radius, bits) <= found.size:
            mantissa, exponent = found.size.man_exp
            if abs(exponent) >= _MOST_EXPONENT:
                return None
            size = int(mantissa) * Fraction(2) ** int(exponent)
            return -size if found.middle < 0 else size
    return None
