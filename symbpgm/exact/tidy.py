"""Lifting a quotient of polynomials to the form that a person would write: 1/(2 - ε), not -1/(ε - 2)."""

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.polynomials import Polynomial
from symbpgm.exact.ring import Ring, cancel, cancel_plainly, has_high_exponentials, is_dense_enough

# Past these numbers of terms nobody reads the result, and looking for a shorter form only costs time.
_FACTOR_TERMS = 300
_MOST_FACTORED_POWER = 16
_SPLIT_TERMS = 16
_SPLIT_AGAIN_TERMS = 8


def tidy(value: Expr, domain: Domain) -> Expr:
    """The value in lowest terms, and factored where that is shorter.

    >>> p = sympy.Symbol("p")
    >>> tidy(-p / (p**2 - 2 * p), Domain({p: "probability"}))
    1/(2 - p)
    """
    if value.is_Rational or value.has(sympy.oo, -sympy.oo):
        return value
    ring = Ring([value])
    parts = [
        part.as_base_exp() if part.is_Pow and part.exp.is_Integer else (part, 1) for part in sympy.Mul.make_args(value)
    ]
    sums = [base for base, _ in parts if base.is_Add]
    if len(sums) > 2 and has_high_exponentials(ring, *(side for each in sums for side in ring.quotient(each))):
        # Multiplied out, it could not be factored again.
        return sympy.Mul(*(tidy(base, domain) ** power for base, power in parts))
    return lift_quotient(*ring.quotient(value), ring, domain)


def in_factors(density: Expr, domain: Domain) -> Expr:
    """A positive quotient of polynomials as a product, unless that would give some factor the wrong sign."""
    product = tidy(density, domain) if density.is_rational_function() else density
    return density if product.as_coeff_Mul()[0] < 0 else product


def factored(value: Expr) -> Expr:
    """`sympy.factor`, which would take exp(529/400) for the 529th power of exp(1/400), and never end."""
    exponentials = sorted(value.atoms(sympy.exp), key=sympy.default_sort_key)
    coefficients = [
        number for each in exponentials for number in sympy.expand(each.args[0]).as_coefficients_dict().values()
    ]
    if all(abs(number.p) <= _MOST_FACTORED_POWER for number in coefficients):
        return sympy.factor(value)
    opaque = {each: sympy.Symbol(f"exp {place}", positive=True) for place, each in enumerate(exponentials)}
    return sympy.factor(value.xreplace(opaque)).xreplace({symbol: each for each, symbol in opaque.items()})


def lift_quotient(top: Polynomial, bottom: Polynomial, ring: Ring, domain: Domain) -> Expr:
    if not ring.is_free:
        # Lifting applies laws such as √2·√2 = 2, after which more may cancel.
        values = [ring.lift(top), ring.lift(bottom)]
        ring = Ring(values)
        (top, bottom), _ = ring.lower(values)
    if top.is_zero():
        return sympy.S.Zero
    top, bottom = _in_lowest_terms(top, bottom, ring)
    if (logit := _logit(top, bottom, ring)) is not None:
        return 1 / (1 + sympy.exp(-logit))
    if len(top) + len(bottom) > _FACTOR_TERMS:
        return ring.lift(top, bottom) if len(bottom) == 1 else ring.lift(top) / ring.lift(bottom)
    product = sympy.powsimp(sympy.Mul(*_parts(top, 1, ring, domain), *_parts(bottom, -1, ring, domain)), combine="exp")
    if len(bottom) > 1:
        return product
    expanded = ring.lift(top, bottom)
    if _length(expanded) == _length(product):
        return expanded if ring.exponentials else product
    return min(expanded, product, key=_length)


def _in_lowest_terms(top: Polynomial, bottom: Polynomial, ring: Ring) -> tuple[Polynomial, Polynomial]:
    """With high powers of an exponential, lowest terms may be far longer, and are then not taken."""
    lowest = cancel(top, bottom)
    if has_high_exponentials(ring, top, bottom) and sum(map(len, lowest)) > len(top) + len(bottom):
        return cancel_plainly(top, bottom)
    return lowest


def factors(polynomial: Polynomial, ring: Ring) -> tuple[int, list[tuple[Polynomial, int]]]:
    """The content and the irreducible factors. A very large polynomial only gives up its common monomial."""
    rest = []
    if len(polynomial) > _FACTOR_TERMS or not is_dense_enough(polynomial) or has_high_exponentials(ring, polynomial):
        rest = [(polynomial / polynomial.term_content(), 1)]
        polynomial = polynomial.term_content()
    content, parts = polynomial.factor()
    return int(content), [(part, int(power)) for part, power in parts + rest]


def oriented(polynomial: Polynomial, ring: Ring, domain: Domain) -> tuple[int, Expr]:
    """A sign and a value whose product is the polynomial, with the value positive inside the domain if it can be."""
    value = ring.lift(polynomial)
    if len(polynomial) > _FACTOR_TERMS:
        return 1, value
    symbols = sorted(value.free_symbols, key=str)
    # Values that all differ, and are small enough to leave 1 - p - q positive.
    small = {symbol: sympy.Rational(1, 7 + i + len(ring.generators)) for i, symbol in enumerate(symbols)}
    direction = sign_at(value, small, (128,)) or 1
    return direction, _with_complements(polynomial * direction, ring, domain)


def _parts(polynomial: Polynomial, exponent: int, ring: Ring, domain: Domain) -> list[Expr]:
    content, irreducibles = factors(polynomial, ring)
    # 1 + e⁶ is better left alone than written as (1 + e²)(1 - e² + e⁴).
    whole = polynomial / polynomial.term_content()
    if ring.exponentials and len(whole) < sum(len(part) for part, _ in irreducibles if len(part) > 1):
        content, irreducibles = factors(polynomial.term_content(), ring)
        irreducibles.append((whole, 1))
    parts = []
    for part, power in irreducibles:
        direction, value = oriented(part, ring, domain)
        content *= direction**power
        parts.append(value ** (power * exponent))
    return [sympy.Integer(content) ** exponent, *parts]


def _with_complements(polynomial: Polynomial, ring: Ring, domain: Domain) -> Expr:
    """The shorter of the expansion and of p·f(1) + (1 - p)·f(0), the law of total probability."""
    best = ring.lift(polynomial)
    may_shorten = 2 < len(polynomial) <= _SPLIT_TERMS and min(polynomial.coeffs()) < 0
    if not may_shorten:
        return best

    def written(part: Polynomial) -> list[Expr]:
        return _parts(part, 1, ring, domain) if len(polynomial) <= _SPLIT_AGAIN_TERMS else [ring.lift(part)]

    for index, symbol in enumerate(ring.generators):
        if domain.kind(symbol) != "probability" or polynomial.degrees()[index] != 1:
            continue
        yes = polynomial.subs({index: 1})
        no = polynomial.subs({index: 0})
        if not yes.is_zero() and not no.is_zero() and len(yes) + len(no) <= len(polynomial):
            split = sympy.Add(sympy.Mul(symbol, *written(yes)), sympy.Mul(1 - symbol, *written(no)))
            best = min(best, split, key=lambda form: (_length(form), _minuses(form)))
    return best


def _logit(top: Polynomial, bottom: Polynomial, ring: Ring) -> Expr | None:
    """The x for which the quotient is the sigmoid of x."""
    rest = bottom - top
    if len(top) != 1 or len(rest) != 1:
        return None
    odds = ring.lift(top, rest)
    if odds == sympy.E:
        return sympy.S.One
    return odds.args[0] if isinstance(odds, sympy.exp) else None


def _length(value: Expr) -> int:
    """How many symbols and exponentials a reader has to take in."""
    is_named = value.is_Symbol or value == sympy.E or isinstance(value, sympy.Function)
    inside = sum(map(_length, value.args))
    return max(1, inside) if is_named else inside


def _minuses(value: Expr) -> int:
    return sum(term.could_extract_minus_sign() for term in sympy.Add.make_args(value))
