"""Deciding equality: "different" by a counterexample in interval arithmetic, "equal" by a normal form."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.gammas import over_lowest_gammas
from symbpgm.exact.integers import coprime_base
from symbpgm.exact.intervals import PRECISIONS, Point, sign_at
from symbpgm.exact.polynomials import Polynomial
from symbpgm.exact.ring import Ring
from symbpgm.exact.tidy import factors
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import POWER

_TERMS = 500_000
_MOST_FACTORED_OPERATIONS = 30
_MOST_LIFTED_TERMS = 2_000
# A few points are tried before the normal form, and many more where that does not settle it.
_FIRST_POINTS = 4
_LATER_POINTS = 60


@dataclass(frozen=True)
class Comparison:
    """`equal` is None where neither could be shown. `witness` holds parameter values at which the two differ."""

    equal: bool | None
    witness: Point = field(default_factory=dict)


def compare(left: Expr, right: Expr, domain: Domain) -> Comparison:
    """Whether two values are equal for all parameters in the domain.

    >>> p = sympy.Symbol("p")
    >>> compare(p * (1 - p), p - p**2, Domain()).equal, compare(p, p**2, Domain()).equal
    (True, False)
    """
    if left == right:
        return Comparison(True)
    if (left.is_Rational and right.is_Rational) or {left, right} & {sympy.oo, -sympy.oo}:
        return Comparison(False)
    difference = left - right
    symbols = left.free_symbols | right.free_symbols
    for point in domain.points(symbols, _FIRST_POINTS):
        if sign_at(difference, point, PRECISIONS[:1]):
            return Comparison(False, point)
    try:
        zero = _vanishes(difference, domain)
    except (LimitError, ZeroDivisionError):
        zero = None
    if zero:
        return Comparison(True)
    for attempt, point in enumerate(domain.points(symbols, _LATER_POINTS)):
        if sign_at(difference, point, PRECISIONS if attempt < 2 else PRECISIONS[:2]):
            return Comparison(False, point)
    return Comparison(zero)


def is_zero(value: Expr, domain: Domain) -> bool:
    return bool(compare(value, sympy.S.Zero, domain).equal)


def _with_logarithms_apart(value: Expr) -> Expr:
    """Each logarithm as a sum over its argument's irreducible factors, with a symbol for that of each factor's size."""
    logarithms = sorted(value.atoms(sympy.log), key=sympy.default_sort_key)
    ring = Ring([each.args[0] for each in logarithms], _TERMS)
    factored = {each: [factors(side, ring) for side in ring.quotient(each.args[0])] for each in logarithms}
    base = coprime_base({abs(content) for sides in factored.values() for content, _ in sides} - {0})
    symbols: dict[Expr, Expr] = defaultdict(sympy.Dummy)
    for place in ring.exponentials:
        exponential = ring.generators[place]
        _, symbols[exponential] = exponential.as_base_exp()  # log exp(x) is x

    def logarithm(content: int, parts: list[tuple[Polynomial, int]]) -> Expr:
        of_content = (sympy.multiplicity(each, abs(content)) * symbols[each] for each in base if content % each == 0)
        return sympy.Add(*of_content, *(power * symbols[ring.lift(part)] for part, power in parts))

    return value.xreplace({each: logarithm(*top) - logarithm(*bottom) for each, (top, bottom) in factored.items()})


def _is_zero_polynomial(value: Expr) -> bool:
    return Ring([value], _TERMS).quotient(value)[0].is_zero()


def _vanishes(value: Expr, domain: Domain) -> bool | None:
    """Whether the value is zero everywhere, or None where no normal form tells."""
    if value.has(sympy.gamma, sympy.factorial):
        value = over_lowest_gammas(value)
    ring = Ring([value], _TERMS)
    top = ring.quotient(value)[0]
    if top.is_zero() or ring.is_free:
        return bool(top.is_zero())
    if value.has(sympy.log) and _is_zero_polynomial(_with_logarithms_apart(value)):
        return True
    if sympy.powsimp(value, combine="exp") == 0:  # (1 − θ)(1 − θ)^(b − 1) is (1 − θ)^b
        return True
    # Roots and logarithms obey laws that the ring does not know, and sympy applies them once it knows the signs.
    value = _canonical(value.xreplace(domain.signed(value.free_symbols)))
    for _ in range(3):
        ring = Ring([value], _TERMS)
        top = ring.quotient(value)[0]
        if len(top) > _MOST_LIFTED_TERMS:
            return None
        value = ring.lift(top).replace(_is_short_root, sympy.expand_multinomial)  # (1 + s)^(3/2) is (1 + s)√(1 + s)
        if value == 0:
            return True
    return True if _logarithms_cancel(value) or _squares_agree(value) else None


def _is_root(part: Expr) -> bool:
    return bool(part.is_Pow and part.exp.is_Rational and not part.exp.is_Integer)


def _is_short_root(part: Expr) -> bool:
    if not _is_root(part) or part.base.has(sympy.Function) or sympy.count_ops(part.base) > _MOST_FACTORED_OPERATIONS:
        return False
    return all(power.exp.is_Integer and abs(power.exp) <= 4 for power in part.base.atoms(sympy.Pow))


def _canonical(value: Expr) -> Expr:
    """Write powers as exponentials, split logarithms of rationals, and put all exponents over one denominator."""
    # A root of a product of positive factors comes apart, and then roots of the same factor meet.
    value = value.replace(_is_short_root, lambda part: sympy.factor(part.base) ** part.exp)
    value = value.replace(
        lambda part: part.is_Pow and not part.exp.is_Rational and part.base.is_positive,
        lambda part: sympy.exp(part.exp * sympy.log(part.base)),
    )
    value = sympy.expand_log(value).replace(
        lambda part: isinstance(part, sympy.log) and part.args[0].is_Rational,
        lambda part: sum(k * sympy.log(p) for p, k in sympy.factorrat(part.args[0], limit=10_000).items()),
    )
    exponentials = sorted(value.atoms(sympy.exp), key=sympy.default_sort_key)
    exponents = [sympy.S.One, *(part.args[0] for part in exponentials)]
    ring = Ring(exponents, _TERMS)
    tops, bottom = ring.lower(exponents)
    if len(bottom) == 1:
        return value
    unit = sympy.Dummy(real=True)
    lifted = (sympy.exp(ring.lift(top) * unit) for top in tops)
    return value.xreplace(dict(zip([sympy.E, *exponentials], lifted, strict=True)))


def _logarithms_cancel(value: Expr) -> bool:
    """Whether r + Σ cᵢ log uᵢ is zero, that is, whether exp(r) Π uᵢ^cᵢ is one."""
    terms = value.as_coefficients_dict()
    logarithms = {term: count for term, count in terms.items() if isinstance(term, sympy.log)}
    rest = value - sum(term * count for term, count in logarithms.items())
    shared = math.gcd(*(int(count) for count in logarithms.values()))
    if not logarithms or rest.has(sympy.log) or any(abs(count) > POWER * shared for count in logarithms.values()):
        return False
    powers = [term.args[0] ** (count / shared) for term, count in logarithms.items()]
    return _is_zero_polynomial(sympy.Mul(sympy.exp(rest / shared), *powers) - 1)


def _squares_agree(value: Expr) -> bool:
    """Whether a - b is zero, for a and b of one sign under different roots."""
    parts = sympy.Add.make_args(value)
    if len(parts) != 2:
        return False
    # Where a root is real at all, it is not negative.
    outside_roots = (factor for part in parts for factor in sympy.Mul.make_args(part) if not _is_root(factor))
    if not sympy.Mul(*outside_roots).is_negative:
        return False
    return _is_zero_polynomial(parts[0] ** 2 - parts[1] ** 2)
