"""Definite integrals: in closed form by completing the square or as a gamma or beta integral, and otherwise through sympy."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain, real_dummy
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.exact.tidy import factored
from symbpgm.inference.discrete.energy_terms import expanded
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy
from symbpgm.runtime import deadlines
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import Limits

Range = tuple[Expr, Expr]
REALS = (-sympy.oo, sympy.oo)
_MOST_DEGREE = 40
_MOST_FACTORIAL = 5_000
# So many real parameters at most are taken to be positive, to get an integral to converge.
_MOST_ASSUMED = 2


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
    is_restricted: bool = False
    """Whether an event has cut its range short of the variable's own."""


def integrate(
    integrand: Expr, x: Symbol, support: Range, domain: Domain, limits: Limits, is_restricted: bool = False
) -> Integral:
    """The integral over x, with the conditions on the parameters under which it converges.

    >>> x = Symbol("x")
    >>> integrate(sympy.exp(-(x**2) / 2), x, REALS, Domain(), Limits()).value
    sqrt(2)*sqrt(pi)
    """
    if not integrand.has(x):
        low, high = support
        length = high - low
        return Integral(
            x, support, integrand, integrand * length if length.is_finite else sympy.oo, is_restricted=is_restricted
        )
    what = f"the integral of {text(from_sympy(integrand))[:200]} over {x}"
    if found := deadlines.within(limits.seconds, what, lambda: _gaussian(integrand, x, domain, support, is_restricted)):
        return found
    constant, rest = sympy.expand_power_exp(integrand).as_independent(x, as_Add=False)
    if (known := _gamma_or_beta(rest, x, support, domain)) is not None:
        return Integral(x, support, integrand, constant * known, is_restricted=is_restricted)
    if (known := _by_parts(rest, x, support)) is not None:
        return Integral(x, support, integrand, constant * known, is_restricted=is_restricted)
    outcome = deadlines.within(limits.seconds, what, lambda: _by_sympy(rest, x, support, dict(domain.kinds)))
    if outcome is None:
        raise IntegralNotFound(f"{what} could not be done: no closed form was found. It may still exist.")
    value, conditions = outcome
    if not value.is_infinite:
        value = sympy.powsimp(constant * value, combine="exp")
    return Integral(x, support, integrand, value, conditions, by_sympy=True, is_restricted=is_restricted)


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
    return Square(factored(-2 * a), factored(-b / (2 * a)), factored(c - b**2 / (4 * a)))


def _gaussian(integrand: Expr, x: Symbol, domain: Domain, support: Range, is_restricted: bool) -> Integral | None:
    """The integral of polynomials times exponentials of quadratics, over all reals or over what an event leaves."""
    if support != REALS and not is_restricted:
        return None
    groups: dict[Expr, Expr] = defaultdict(int)
    outside, _ = apart(integrand)
    terms = [integrand] if outside.is_polynomial(x) else sympy.Add.make_args(sympy.expand_mul(integrand, deep=False))
    for coefficient, exponent in map(apart, terms):
        if not coefficient.is_polynomial(x) or not exponent.is_polynomial(x):
            return None
        if sympy.degree(exponent, x) > 2 or sympy.degree(coefficient, x) > _MOST_DEGREE:
            return None
        groups[exponent] += coefficient
    total = sympy.S.Zero
    conditions = []
    square = None
    for exponent, coefficient in groups.items():
        square = square_of(exponent, x)
        if square is None or sign(square.precision, domain) in (-1, 0):
            # In a sum, two terms that diverge could cancel.
            return Integral(x, REALS, integrand, sympy.oo) if len(groups) == 1 and support == REALS else None
        if sign(square.precision, domain) is None or nonzero_conditions(square.precision, domain):
            _, primitive = square.precision.as_content_primitive()
            conditions.append(sympy.StrictGreaterThan(primitive, 0, evaluate=False))
        normalizer = sympy.sqrt(2 * sympy.pi / square.precision)
        if support == REALS:
            mean = _normal_expectation(coefficient, x, square)
        else:
            mean = _partial_expectation(coefficient, x, square, support)
        total += mean * normalizer * sympy.exp(square.rest)
    only_square = square if len(groups) == 1 else None
    return Integral(
        x, support, integrand, domain.by_signs(total), tuple(conditions), only_square, is_restricted=is_restricted
    )


def _partial_expectation(polynomial: Expr, x: Symbol, square: Square, interval: Range) -> Expr:
    """E[polynomial; x in the interval] for a normal x. Integrating by parts adds the density at the two ends."""
    scale = sympy.sqrt(square.precision / 2)

    def rise(function: Expr, at_infinity: int) -> Expr:
        low, high = (sympy.sign(end) * at_infinity if end.is_infinite else function.subs(x, end) for end in interval)
        return high - low

    density = scale / sympy.sqrt(sympy.pi) * sympy.exp(-square.precision * (x - square.mean) ** 2 / 2)
    moments = [rise(sympy.erf(scale * (x - square.mean)), at_infinity=1) / 2]
    coefficients = sympy.Poly(polynomial, x).all_coeffs()[::-1]
    for k in range(1, len(coefficients)):
        earlier = (k - 1) * moments[-2] if k > 1 else 0
        moments.append(square.mean * moments[-1] + (earlier - rise(x ** (k - 1) * density, 0)) / square.precision)
    return sum(c * moment for c, moment in zip(coefficients, moments, strict=True))


def _normal_expectation(polynomial: Expr, x: Symbol, square: Square) -> Expr:
    """E[polynomial] for a normal x, from E[x^k] = μ E[x^(k-1)] + (k - 1) σ² E[x^(k-2)]."""
    moments = [sympy.S.One, square.mean]
    coefficients = sympy.Poly(polynomial, x).all_coeffs()[::-1]
    for k in range(2, len(coefficients)):
        moments.append(expanded(square.mean * moments[-1] + (k - 1) * moments[-2] / square.precision))
    return factored(sum(c * moment for c, moment in zip(coefficients, moments, strict=False)))


def _gamma_or_beta(integrand: Expr, x: Symbol, support: Range, domain: Domain) -> Expr | None:
    """∫ x^(a − 1) exp(−b x) dx over the positive numbers, and ∫ x^(a − 1) (1 − x)^(b − 1) dx from 0 to 1."""
    outside, exponent = apart(integrand)
    powers: dict[Expr, Expr] = defaultdict(lambda: sympy.S.Zero)
    for base, power in (part.as_base_exp() for part in sympy.Mul.make_args(outside) if part != 1):
        powers[base] += power
    a = powers.pop(x, 0) + sympy.S.One
    if support == (0, 1) and exponent == 0:
        b = powers.pop(1 - x, 0) + sympy.S.One
        value = sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b) if _converges(a, b, x, domain) else None
    else:
        b = sympy.expand(-exponent / x)
        value = sympy.gamma(a) / b**a if support == (0, sympy.oo) and _converges(a, b, x, domain) else None
    return None if powers else value


def _by_parts(integrand: Expr, x: Symbol, support: Range) -> Expr | None:
    """∫ x^k exp(−b x) dx, from a point up to another or to infinity. Each integration by parts lowers k by 1."""
    power, exponent = apart(integrand)
    base, k = power.as_base_exp() if power != 1 else (x, sympy.S.Zero)
    b = -exponent / x
    if base != x or not (k.is_Integer and 0 <= k <= _MOST_DEGREE and b.is_Rational and b > 0 and support[0].is_finite):
        return None
    polynomial = sympy.Add(*(power.diff(x, order) / b ** (order + 1) for order in range(int(k) + 1)))
    low, high = (
        sympy.S.Zero if end == sympy.oo else (polynomial * sympy.exp(exponent)).subs(x, end) for end in support
    )
    return low - high


def _converges(a: Expr, b: Expr, x: Symbol, domain: Domain) -> bool:
    def is_positive(value: Expr) -> bool:
        return not value.has(x) and sign(value, domain) == 1 and not nonzero_conditions(value, domain)

    return is_positive(a) and is_positive(b) and not any(each.is_Rational and each > _MOST_FACTORIAL for each in (a, b))


def _by_sympy(
    integrand: Expr, x: Symbol, support: Range, kinds: dict[Symbol, str]
) -> tuple[Expr, tuple[Expr, ...]] | None:
    """The value, with the parameters that had to be taken as positive."""
    symbols = sorted(integrand.free_symbols - {x}, key=str)
    real = [symbol for symbol in symbols if kinds.get(symbol, "real") == "real"]
    low, high = support
    ends = [low, sympy.S.Zero, high] if low < 0 < high else [low, high]
    assumptions = (chosen for size in range(_MOST_ASSUMED + 1) for chosen in itertools.combinations(real, size))
    for assumed in assumptions:
        signed = {symbol: real_dummy(is_positive=symbol not in real or symbol in assumed) for symbol in symbols}
        t = real_dummy(is_positive=bool(low >= 0))
        body = integrand.xreplace({**signed, x: t})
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
