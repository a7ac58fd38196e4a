"""Definite integrals by other routes than the solver's.

A Gaussian's moments come from differentiating its generating function. Gamma and beta integrals are looked up. Anything
else needs an antiderivative, which is confirmed by differentiating it.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.exact.tidy import tidy
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.runtime import deadlines
from symbpgm.support.wording import say

Bounds = tuple[Expr, Expr]
_MOST_TERMS = 2_000


@dataclass(frozen=True)
class Integrator:
    domain: Domain
    positives: tuple[Expr, ...]
    """What the answer's conditions take to be greater than 0."""
    seconds: int

    def integral(self, integrand: Expr, x: Symbol, bounds: Bounds) -> Expr:
        if integrand == 0 or integrand in (sympy.oo, -sympy.oo):
            return integrand
        return deadlines.within(self.seconds, "the check of an integral", lambda: self._signed(integrand, x, bounds))

    def _signed(self, integrand: Expr, x: Symbol, bounds: Bounds) -> Expr:
        if bounds == (-sympy.oo, sympy.oo) and (found := self._gaussians(integrand, x)) is not None:
            return found
        if bounds != (-sympy.oo, sympy.oo) and (found := self._part_of_a_gaussian(integrand, x, bounds)) is not None:
            return found
        # sympy takes roots and absolute values apart only where it knows the signs.
        signed = with_signs(integrand.free_symbols - {x}, self.domain)
        body = integrand.xreplace(signed)
        t = sympy.Dummy(positive=True)
        low, high = bounds
        halves = []
        if high > 0:
            halves.append((body.xreplace({x: t}), (max(low, sympy.S.Zero), high)))
        if low < 0:
            halves.append((body.xreplace({x: -t}), (max(-high, sympy.S.Zero), -low)))
        unsigned = {dummy: symbol for symbol, dummy in signed.items()}
        value = sympy.Add(*(self._on_positives(half, t, ends, unsigned) for half, ends in halves))
        if value.has(sympy.nan, sympy.zoo):
            raise CannotCheck(say("cannot-integrate"))
        return value.xreplace(unsigned)

    def _is_positive(self, value: Expr) -> bool:
        if sign(value, self.domain) == 1 and not nonzero_conditions(value, self.domain):
            return True
        return any(sign(tidy(value / positive, self.domain), self.domain) == 1 for positive in self.positives)

    def _gaussians(self, integrand: Expr, x: Symbol) -> Expr | None:
        """∫ xᵏ exp(-a x² + b x) dx is the k-th derivative by b of √(π/a) exp(b²/4a)."""
        polynomials: dict[Expr, Expr] = defaultdict(int)
        for term in _terms(integrand, x):
            coefficient, exponent = _split_exponential(term)
            if not (coefficient.is_polynomial(x) and exponent.is_polynomial(x) and sympy.degree(exponent, x) <= 2):
                return None
            polynomials[exponent] += coefficient
        value = sympy.S.Zero
        for exponent, polynomial in polynomials.items():
            constant, slope, curvature = (exponent.diff(x, k).subs(x, 0) for k in range(3))
            a = sympy.factor(-curvature / 2)
            if sign(a, self.domain) in (-1, 0) and len(polynomials) == 1:
                return self._divergent(polynomial)
            if not self._is_positive(a):
                return None
            b = sympy.Dummy()
            peak = b**2 / (4 * a)
            moment = sympy.S.One
            weighted = sympy.S.Zero
            for coefficient in reversed(sympy.Poly(polynomial, x).all_coeffs()):
                weighted += coefficient * moment
                moment = sympy.expand(moment.diff(b) + moment * peak.diff(b))
            value += (weighted * sympy.sqrt(sympy.pi / a) * sympy.exp(constant + peak)).xreplace({b: slope})
        return value

    def _part_of_a_gaussian(self, integrand: Expr, x: Symbol, bounds: Bounds) -> Expr | None:
        """Over an interval, the generating function has the rise of erf(√a (x − b/2a)) / 2 as a further factor."""
        coefficient, exponent = _split_exponential(sympy.powsimp(sympy.factor_terms(integrand), combine="exp"))
        if not (coefficient.is_polynomial(x) and exponent.is_polynomial(x) and sympy.degree(exponent, x) == 2):
            return None
        constant, slope, curvature = (exponent.diff(x, k).subs(x, 0) for k in range(3))
        a, b = sympy.factor(-curvature / 2), sympy.Dummy()
        if not self._is_positive(a):
            return None
        low, high = (
            sympy.sign(end) if end.is_infinite else sympy.erf(sympy.sqrt(a) * (end - b / (2 * a))) for end in bounds
        )
        generating = sympy.sqrt(sympy.pi / a) * sympy.exp(constant + b**2 / (4 * a)) * (high - low) / 2
        powers = enumerate(reversed(sympy.Poly(coefficient, x).all_coeffs()))
        return sympy.Add(*(each * generating.diff(b, k) for k, each in powers)).xreplace({b: slope})

    def _divergent(self, polynomial: Expr) -> Expr | None:
        """The exponential does not fall at both ends, so only the polynomial's sign is left to find."""
        direction = sign(polynomial, self.domain)
        return None if direction is None else direction * sympy.oo

    def _on_positives(self, integrand: Expr, t: Symbol, bounds: Bounds, unsigned: Mapping[Expr, Symbol]) -> Expr:
        def is_positive(value: Expr) -> bool:
            return self._is_positive(value.xreplace(unsigned))

        if bounds == (0, 1) and (found := _beta_integral(integrand, t, is_positive)) is not None:
            return found
        if bounds == (0, sympy.oo):
            parts = [_gamma_integral(term, t, is_positive) for term in _terms(integrand, t)]
            if None not in parts:
                return sympy.Add(*parts)
        return self._by_antiderivative(integrand, t, bounds, unsigned)

    def _by_antiderivative(self, integrand: Expr, t: Symbol, bounds: Bounds, unsigned: Mapping[Expr, Symbol]) -> Expr:
        try:
            antiderivative = sympy.integrate(integrand, t, conds="none")
            if antiderivative.has(sympy.Integral, sympy.Piecewise, sympy.I, sympy.exp_polar):
                raise CannotCheck(say("cannot-integrate"))
            error = antiderivative.diff(t) - integrand
            is_antiderivative = is_zero(error.xreplace(unsigned), self.domain) or sympy.simplify(error) == 0
            inside = sympy.Interval.open(*bounds)
            is_continuous = sympy.singularities(antiderivative, t, inside) == sympy.EmptySet
            low = sympy.limit(antiderivative, t, bounds[0], "+")
            high = sympy.limit(antiderivative, t, bounds[1], "-")
        except Exception:  # sympy fails in many ways, all of which mean that it has no answer
            raise CannotCheck(say("cannot-integrate")) from None
        if not (is_antiderivative and is_continuous) or (high - low).has(sympy.Limit, sympy.AccumBounds, sympy.I):
            raise CannotCheck(say("cannot-integrate"))
        return high - low


def with_signs(symbols: Iterable[Symbol], domain: Domain) -> dict[Symbol, Expr]:
    """For each symbol, one of which sympy knows that it is real, or positive."""
    return {
        symbol: sympy.Dummy(real=True) if domain.kind(symbol) == "real" else sympy.Dummy(positive=True)
        for symbol in sorted(symbols, key=str)
    }


def _terms(value: Expr, x: Symbol) -> list[Expr]:
    """The value as a sum. Only sums that mention x are multiplied out."""
    if not value.has(x):
        return [value]
    if value.is_Add:
        return [term for part in value.args for term in _terms(part, x)]
    if value.is_Pow and value.exp.is_Integer and 1 < value.exp <= 40 and value.base.is_Add:
        return list(sympy.Add.make_args(sympy.expand_multinomial(value, deep=False)))
    if not value.is_Mul:
        return [value]
    choices = [_terms(part, x) for part in value.args]
    if math.prod(map(len, choices)) > _MOST_TERMS:
        raise CannotCheck(say("cannot-afford"))
    return [sympy.Mul(*choice) for choice in itertools.product(*choices)]


def _split_exponential(term: Expr) -> tuple[Expr, Expr]:
    """(c, q) such that the term is c exp(q)."""
    coefficient, exponent = sympy.S.One, sympy.S.Zero
    for part in sympy.Mul.make_args(term):
        if isinstance(part, sympy.exp):
            exponent += part.args[0]
        else:
            coefficient *= part
    return coefficient, exponent


def _power_of(value: Expr, t: Symbol) -> tuple[Expr, Expr] | None:
    """(c, s) such that the value is c tˢ."""
    constant, rest = value.as_independent(t, as_Add=False)
    power = sympy.S.Zero
    for part in sympy.Mul.make_args(rest) if rest != 1 else ():
        base, exponent = part.as_base_exp()
        if base != t or exponent.has(t):
            return None
        power += exponent
    return constant, power


def _gamma_integral(term: Expr, t: Symbol, is_positive: Callable[[Expr], bool]) -> Expr | None:
    """From 0 to ∞, ∫ tˢ exp(-a tᶜ) dt = Γ(k) / (c aᵏ), where k = (s + 1)/c."""
    coefficient, exponent = _split_exponential(term)
    constant, varying = sympy.expand(exponent).as_independent(t, as_Add=True)
    outside = _power_of(coefficient * sympy.exp(constant), t)
    inside = _power_of(sympy.factor_terms(-varying), t)
    if outside is None or inside is None:
        return None
    (scale, s), (a, c) = outside, inside
    if not all(map(is_positive, (a, c, s + 1))):
        return None
    k = (s + 1) / c
    return scale * sympy.gamma(k) / (c * a**k)


def _beta_integral(integrand: Expr, t: Symbol, is_positive: Callable[[Expr], bool]) -> Expr | None:
    """From 0 to 1, ∫ tᵃ⁻¹ (1 - t)ᵇ⁻¹ dt = Γ(a) Γ(b) / Γ(a + b)."""
    scale, rest = integrand.as_independent(t, as_Add=False)
    powers = {t: sympy.S.One, 1 - t: sympy.S.One}
    for part in sympy.Mul.make_args(rest):
        base, exponent = part.as_base_exp()
        if base not in powers or exponent.has(t):
            return None
        powers[base] += exponent
    a, b = powers.values()
    if not (is_positive(a) and is_positive(b)):
        return None
    return scale * sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b)
