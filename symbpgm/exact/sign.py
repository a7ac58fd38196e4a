"""Proving that a value keeps one sign over the parameters' domain, and finding where it may vanish."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.polynomials import Polynomial
from symbpgm.exact.ring import Ring, is_dense_enough
from symbpgm.exact.tidy import factors, oriented

_TERMS = 20_000
_MOST_CORNER_TERMS = 1_000_000
# The values at which a generator can make a term vanish, by its range.
_ENDS = {"probability": (0, 1), "real": (0,), "not negative": (0,)}


def sign(value: Expr, domain: Domain) -> int | None:
    """0 for zero, 1 where the value is proved never negative, -1 where never positive, and otherwise None.

    >>> p = sympy.Symbol("p")
    >>> [sign(value, Domain({p: "probability"})) for value in (p - p**2, p - 1, 2 * p - 1)]
    [1, -1, None]
    """
    if not value.free_symbols:
        found = sign_at(value)
        return 0 if found is None and is_zero(value, domain) else found
    ring = Ring([value])
    top, bottom = ring.quotient(value)
    if top.is_zero():
        return 0
    return _product_of_signs([_factored_sign(part, ring, domain) for part in (top, bottom)])


def sign_given(value: Expr, domain: Domain, positives: Iterable[Expr] = ()) -> int | None:
    """The sign, where the domain's constraints hold and some more values are positive.

    Each of those is given a symbol of its own, in place of one of the symbols that it holds.

    >>> n, k = sympy.symbols("n k")
    >>> sign_given(k - 2 * n, Domain({n: "positive", k: "positive"}), [n - k])
    -1
    """
    kinds = dict(domain.kinds)
    facts = [*positives, *domain.constraints]
    while (found := sign(value, Domain(kinds))) is None and facts:
        fact = facts.pop(0)
        slack = sympy.Symbol(f"slack {len(facts)}")
        if change := _solved_for_a_symbol(fact, slack, Domain(kinds)):
            kinds[slack] = "positive"
            value = value.xreplace(change)
            facts = [each.xreplace(change) for each in facts]
    return found


def _solved_for_a_symbol(fact: Expr, slack: Expr, domain: Domain) -> dict[Expr, Expr]:
    """The equation fact = slack, solved for a symbol that loses least by it. There is none if the fact is known."""
    if sign(fact, domain) == 1:
        return {}
    for symbol in sorted(fact.free_symbols, key=lambda each: (domain.kind(each) != "real", str(each))):
        rate = sympy.expand(fact.diff(symbol))
        direction = None if rate.has(symbol) else sign(rate, domain)
        if direction == 1 or (direction == -1 and domain.kind(symbol) == "real"):
            return {symbol: (slack - sympy.expand(fact - rate * symbol)) / rate}
    return {}


def nonzero_conditions(value: Expr, domain: Domain) -> list[Expr]:
    """The conditions `f ≠ 0` under which the value is defined and not zero, leaving out those that always hold."""
    if not value.free_symbols:
        return []
    ring = Ring([value])
    parts = [part for polynomial in ring.quotient(value) for part, _ in factors(polynomial, ring)[1]]
    doubtful = [oriented(part, ring, domain)[1] for part in parts if not _never_zero(part, ring, domain)]
    return [sympy.Ne(part, 0, evaluate=False) for part in dict.fromkeys(doubtful)]


def _product_of_signs(signs: list[int | None]) -> int | None:
    if None in signs:
        return None
    return -1 if signs.count(-1) % 2 else 1


def _factored_sign(polynomial: Polynomial, ring: Ring, domain: Domain) -> int | None:
    if found := _polynomial_sign(polynomial, ring, domain):
        return found
    content, parts = factors(polynomial, ring)
    signs = [_polynomial_sign(part, ring, domain) for part, power in parts if power % 2]
    return _product_of_signs([1 if content > 0 else -1, *signs])


def _range(generator: Expr, domain: Domain) -> str:
    """The kind of a symbol, or else "above one", "positive", "not negative" or "real"."""
    if generator.is_Symbol:
        return domain.kind(generator)
    if generator == sympy.E:
        return "above one"
    if isinstance(generator, sympy.exp):
        is_product = not generator.args[0].has(sympy.Add, sympy.Function)
        if is_product and all(domain.kind(symbol) != "real" for symbol in generator.free_symbols):
            return "above one"
        return "positive"
    if not generator.free_symbols:
        return "positive" if sign_at(generator) == 1 else "real"
    is_root = generator.is_Pow and generator.exp.is_Rational
    return "not negative" if is_root or isinstance(generator, sympy.Abs) else "real"


def _polynomial_sign(polynomial: Polynomial, ring: Ring, domain: Domain) -> int | None:
    """The sign where all coefficients agree, once each range is mapped to the positive numbers."""
    if polynomial.is_constant():
        return 1 if polynomial.leading_coefficient() > 0 else -1
    if not any(ring.generators[i].free_symbols for i, degree in enumerate(polynomial.degrees()) if degree):
        return sign_at(ring.lift(polynomial))
    ranges = [_range(generator, domain) for generator in ring.generators]
    either_sign = [index for index, kind in enumerate(ranges) if kind == "real"]
    if any(powers[index] % 2 for powers in polynomial.monoms() for index in either_sign):
        return None
    for index, kind in enumerate(ranges):
        if len({coefficient > 0 for coefficient in polynomial.coeffs()}) == 1:
            break
        degree = int(polynomial.degrees()[index])
        if kind in ("probability", "above one") and degree:
            if len(polynomial) * degree > _TERMS or not is_dense_enough(polynomial):
                return None
            polynomial = _to_positive(polynomial, ring, index, degree, kind)
    signs = {1 if coefficient > 0 else -1 for coefficient in polynomial.coeffs()}
    return signs.pop() if len(signs) == 1 else None


def _to_positive(polynomial: Polynomial, ring: Ring, index: int, degree: int, kind: str) -> Polynomial:
    """Put t/(1 + t) for a probability, clearing the denominator, or 1 + t for a value above one."""
    t = ring.context.gens()[index]
    by_power: dict[int, dict[tuple[int, ...], int]] = defaultdict(dict)
    for powers, coefficient in polynomial.terms():
        other_powers = (*powers[:index], 0, *powers[index + 1 :])
        by_power[int(powers[index])][other_powers] = coefficient
    total = ring.context.constant(0)
    for k, terms in by_power.items():
        substitute = t**k * (1 + t) ** (degree - k) if kind == "probability" else (1 + t) ** k
        total += ring.context.from_dict(terms) * substitute
    return total


def _never_zero(polynomial: Polynomial, ring: Ring, domain: Domain) -> bool:
    """Coefficients of one sign leave only the corners of the domain to be looked at."""
    if not _polynomial_sign(polynomial, ring, domain):
        return False
    ranges = {i: _range(ring.generators[i], domain) for i, degree in enumerate(polynomial.degrees()) if degree}
    ends = {i: _ENDS[kind] for i, kind in ranges.items() if kind in _ENDS}
    if math.prod(map(len, ends.values())) * len(polynomial) > _MOST_CORNER_TERMS:
        return False
    corners = (dict(zip(ends, corner, strict=True)) for corner in itertools.product(*ends.values()))
    return not any(polynomial.subs(corner).is_zero() for corner in corners)
