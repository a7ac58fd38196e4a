"""Definite integrals: in closed form by completing the square where that works, and otherwise through sympy."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.inference.discrete.energy_terms import expanded
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy
from symbpgm.runtime import deadlines
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import Limits

Range = tuple[Expr, Expr]
REALS = (-sympy.oo, sympy.oo)
_MOST_DEGREE = 40


class IntegralNotFound(LimitError):
    """No closed form was found, which says nothing about whether the integral exists."""


@dataclass(frozen=True)
class Square:
    """An exponent written as rest - precision (x - mean)²/2."""

    precision: Expr
    mean: Expr
    rest: Expr


@dataclass(frozen=True)
class Integral:
    variable: Symbol
    support: Range
    integrand: Expr
    value: Expr
    conditions: tuple[Expr, ...] = ()
    square: Square | None = None
    by_sympy: bool = False


def integrate(integrand: Expr, x: Symbol, support: Range, domain: Domain, limits: Limits) -> Integral:
    if not integrand.has(x):
        length = support[1] - support[0]
        return Integral(x, support, integrand, integrand * length if length.is_finite else sympy.oo)
    found = _gaussian(integrand, x, domain) if support == REALS else None
    if found is not None:
        return found
    constant, rest = sympy.expand_power_exp(integrand).as_independent(x, as_Add=False)
    what = f"the integral of {text(from_sympy(integrand))[:200]} over {x}"
    outcome = deadlines.within(limits.seconds, what, lambda: _by_sympy(rest, x, support, dict(domain.kinds)))
    if outcome is None:
        raise IntegralNotFound(f"{what} could not be done: no closed form was found. It may still exist.")
    value = outcome[0] if outcome[0].is_infinite else sympy.powsimp(constant * outcome[0], combine="exp")
    return Integral(x, support, integrand, value, outcome[1], by_sympy=True)


def apart(value: Expr) -> tuple[Expr, Expr]:
    """(c, q) such that the value is c exp(q)."""
    parts = sympy.Mul.make_args(value)
    exponent = sympy.Add(*(part.args[0] for part in parts if isinstance(part, sympy.exp)))
    return sympy.Mul(*(part for part in parts if not isinstance(part, sympy.exp))), exponent


def square_of(exponent: Expr, x: Symbol) -> Square | None:
    """The completed square, where the exponent is quadratic in x."""
    if not exponent.is_polynomial(x) or sympy.degree(exponent, x) != 2:
        return None
    a, b, c = sympy.Poly(exponent, x).all_coeffs()
    return Square(sympy.factor(-2 * a), sympy.factor(-b / (2 * a)), sympy.factor(c - b**2 / (4 * a)))


def _gaussian(integrand: Expr, x: Symbol, domain: Domain) -> Integral | None:
    """The integral over all reals of polynomials times exponentials of quadratics."""
    groups: dict[Expr, Expr] = defaultdict(int)
    whole = apart(integrand)
    terms = [integrand] if whole[0].is_polynomial(x) else sympy.Add.make_args(sympy.expand_mul(integrand, deep=False))
    for coefficient, exponent in map(apart, terms):
        if not coefficient.is_polynomial(x) or not exponent.is_polynomial(x):
            return None
        if sympy.degree(exponent, x) > 2 or sympy.degree(coefficient, x) > _MOST_DEGREE:
            return None
        groups[exponent] += coefficient
    total, conditions, square = sympy.S.Zero, [], None
    for exponent, coefficient in groups.items():
        square = square_of(exponent, x)
        if square is None or sign(square.precision, domain) in (-1, 0):
            # In a sum, two terms that diverge could cancel.
            return Integral(x, REALS, integrand, sympy.oo) if len(groups) == 1 else None
        if sign(square.precision, domain) is None or nonzero_conditions(square.precision, domain):
            conditions.append(sympy.StrictGreaterThan(square.precision.as_content_primitive()[1], 0, evaluate=False))
        moments = [sympy.S.One, square.mean]
        coefficients = sympy.Poly(coefficient, x).all_coeffs()[::-1]
        for k in range(2, len(coefficients)):
            moments.append(expanded(square.mean * moments[-1] + (k - 1) * moments[-2] / square.precision))
        mean = sympy.factor(sum(c * moment for c, moment in zip(coefficients, moments, strict=False)))
        total += mean * sympy.sqrt(2 * sympy.pi / square.precision) * sympy.exp(square.rest)
    return Integral(x, REALS, integrand, total, tuple(conditions), square if len(groups) == 1 else None)


def _by_sympy(
    integrand: Expr, x: Symbol, support: Range, kinds: dict[Symbol, str]
) -> tuple[Expr, tuple[Expr, ...]] | None:
    """The value, with the parameters that had to be taken as positive."""
    symbols = sorted(integrand.free_symbols - {x}, key=str)
    real = [symbol for symbol in symbols if kinds.get(symbol, "real") == "real"]
    for assumed in itertools.chain.from_iterable(itertools.combinations(real, n) for n in range(min(len(real), 2) + 1)):
        signed = {s: sympy.Dummy(real=True, positive=s not in real or s in assumed or None) for s in symbols}
        t = sympy.Dummy(real=True, positive=bool(support[0] >= 0) or None)
        body = integrand.xreplace({**signed, x: t})
        ends = sorted({*support, *[sympy.S.Zero] * bool(support[0] < 0 < support[1])})
        try:
            value = sympy.Add(*(sympy.integrate(body, (t, *part)) for part in itertools.pairwise(ends)))
            value = sympy.simplify(value)
            if value.has(sympy.Integral, sympy.Piecewise, sympy.nan, sympy.zoo, sympy.I, sympy.AccumBounds):
                continue
            if value == sympy.oo and not assumed:
                return value, ()
            if not value.has(sympy.oo, -sympy.oo) and _agrees(value, body, t, ends):
                back = {dummy: symbol for symbol, dummy in signed.items()}
                return value.xreplace(back), tuple(sympy.StrictGreaterThan(s, 0, evaluate=False) for s in assumed)
        except Exception:  # sympy's integrator fails in many ways, all of which mean that it has no answer
            continue
    return None


def _agrees(value: Expr, body: Expr, t: Symbol, ends: list[Expr]) -> bool:
    """Whether quadrature confirms the closed form at one point, since sympy is sometimes wrong."""
    others = sorted(body.free_symbols - {t}, key=lambda symbol: symbol.dummy_index)
    point = {symbol: sympy.Rational(5 + i, 7 + 2 * i) for i, symbol in enumerate(others)}
    close = sum(sympy.Integral(body.xreplace(point), (t, *part)).evalf(12) for part in itertools.pairwise(ends))
    return bool(abs(close - value.xreplace(point).evalf(12)) <= 1e-4 * abs(close) + 1e-12)


def require_convergent(value: Expr, what: str) -> Expr:
    if value.has(sympy.oo, -sympy.oo):
        raise SymbpgmError(f"{what} diverges, so the model defines no distribution. Ask for Z to see why.")
    return value
