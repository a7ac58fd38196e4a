"""Lowering sympy values to integer polynomials, in which exp(w), e^(1/2) and the like are extra generators."""

import functools
import math
from collections.abc import Iterable, Sequence

import sympy
from sympy import Expr

from symbpgm.exact.polynomials import Polynomial, polynomial_ring
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import DEFAULT, NUMBER_DIGITS, amount

Ratio = tuple[Polynomial, Polynomial]
# FLINT's gcd and factoring work on dense images, whose size is the degree.
_DENSE_DEGREE = 2_000
_HIGH_DEGREE = 200
_ORDER = functools.cmp_to_key(sympy.Basic.compare)
_HYPERBOLIC = (sympy.cosh, sympy.sinh, sympy.tanh)


class Ring:
    """The polynomial ring in whose field of fractions the given values lie."""

    def __init__(self, values: Iterable[Expr], terms: int = DEFAULT.terms) -> None:
        self._terms = terms
        self._plain: set[Expr] = set()
        self._steps: dict[Expr, int] = {}
        self._exponents: dict[Expr, dict[Expr, Expr]] = {}
        seen: set[Expr] = set()
        for value in values:
            self._collect(value, seen)
        plain = sorted(self._plain, key=sympy.default_sort_key)
        monomials = sorted(self._steps, key=sympy.default_sort_key)
        self.generators: list[Expr] = plain + [sympy.exp(monomial / self._steps[monomial]) for monomial in monomials]
        self.exponentials = range(len(plain), len(self.generators))
        self.context = polynomial_ring(max(1, len(self.generators)))
        self.one = self.context.constant(1)
        variables = self.context.gens()
        self._lowered: dict[Expr, Ratio] = {atom: (variables[i], self.one) for i, atom in enumerate(plain)}
        self._powers = dict(zip(monomials, variables[len(plain) :], strict=False))
        # With only symbols and exponentials of monomials, nothing but the zero polynomial has the value 0.
        self.is_free = all(atom.is_Symbol for atom in plain) and all(map(_is_monomial, monomials))

    def _collect(self, value: Expr, seen: set[Expr]) -> None:
        if value.is_Rational or value in seen:
            return
        seen.add(value)
        if (exponent := _exponent(value)) is not None:
            self._exponents[value] = dict(sympy.expand(exponent).as_coefficients_dict())
            for monomial, coefficient in self._exponents[value].items():
                self._steps[monomial] = math.lcm(self._steps.get(monomial, 1), int(coefficient.q))
        elif value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
            for part in value.args:
                self._collect(part, seen)
        elif isinstance(value, _HYPERBOLIC):
            self._collect(value.rewrite(sympy.exp), seen)
        else:
            self._plain.add(_root(value)[0])

    def quotient(self, value: Expr) -> Ratio:
        """The value as a numerator and a denominator, which may have a common factor."""
        if value not in self._lowered:
            self._lowered[value] = self._lower(value)
        return self._lowered[value]

    def _lower(self, value: Expr) -> Ratio:
        top, bottom = self.one, self.one
        if value.is_Rational:
            return top * int(value.p), bottom * int(value.q)
        if value in self._exponents:
            for monomial, coefficient in self._exponents[value].items():
                power = int(coefficient * self._steps[monomial])
                top *= self._powers[monomial] ** max(power, 0)
                bottom *= self._powers[monomial] ** max(-power, 0)
            return top, bottom
        if value.is_Add:
            tops, bottom = self.lower(value.args)
            return sum(tops[1:], tops[0]), bottom
        if value.is_Mul:
            for numerator, denominator in map(self.quotient, value.args):
                top, bottom = self.times(top, numerator), self.times(bottom, denominator)
            return top, bottom
        if isinstance(value, _HYPERBOLIC):
            return self.quotient(value.rewrite(sympy.exp))
        if value.exp.is_Integer:
            base, power = value.base, int(value.exp)
        else:
            base, power = _root(value)
        top, bottom = self.quotient(base)
        if power <= 0:
            top, bottom = bottom, top
        if bottom.is_zero():
            raise ZeroDivisionError
        return self._power(top, abs(power)), self._power(bottom, abs(power))

    def lower(self, values: Sequence[Expr]) -> tuple[list[Polynomial], Polynomial]:
        """The values as numerators over one common denominator."""
        quotients = [self.quotient(value) for value in values]
        common = self.one
        for _, bottom in quotients:
            if bottom != common and not bottom.is_one():
                common = self.times(common, cancel(bottom, common)[0])
        return [top if bottom == common else self.times(top, common / bottom) for top, bottom in quotients], common

    def lift(self, polynomial: Polynomial, over: Polynomial | None = None) -> Expr:
        """The polynomial as an expanded sympy value, with each term divided by the monomial `over`."""
        shift, divisor = next(iter((self.one if over is None else over).terms()))
        if self.generators and all(generator.is_Symbol for generator in self.generators):
            return self._lift_symbols(polynomial, tuple(map(int, shift)), int(divisor))
        terms = []
        for powers, coefficient in polynomial.terms():
            parts = [sympy.Rational(int(coefficient), int(divisor))]
            exponent = []
            for index, generator in enumerate(self.generators):
                if power := int(powers[index] - shift[index]):
                    if index in self.exponentials and (inside := _exponent(generator)) is not None:
                        exponent.append(inside * power)
                    else:
                        parts.append(generator**power)
            terms.append(sympy.Mul(*parts, sympy.exp(sympy.Add(*exponent))))
        return sympy.Add(*terms)

    def _lift_symbols(self, polynomial: Polynomial, shift: Sequence[int], divisor: int) -> Expr:
        """Nothing here can simplify, so the terms are put straight into sympy's order, which is far quicker."""
        # A monomial is a list of pairs: the index of a generator, and its power.
        monomials = [[(i, n) for i, n in enumerate(map(int, row)) if n != shift[i]] for row in polynomial.monoms()]
        powers = {(i, n): self.generators[i] ** (n - shift[i]) for i, n in set().union(*monomials)}
        rank = {pair: place for place, pair in enumerate(sorted(powers, key=lambda pair: _ORDER(powers[pair])))}
        constant: list[Expr] = []
        terms: list[Expr] = []
        unsorted = zip(monomials, map(int, polynomial.coeffs()), strict=True)
        # This order is so near to sympy's that its own slow comparison, below, has little left to do.
        for monomial, coefficient in sorted(unsorted, key=lambda term: (len(term[0]), term[1])):
            number = sympy.Rational(coefficient, divisor)
            if not monomial:
                constant.append(number)
                continue
            parts = [powers[pair] for pair in sorted(monomial, key=rank.__getitem__)]
            if number is not sympy.S.One:
                parts.insert(0, number)
            terms.append(_product_as_it_stands(parts))
        return sympy.Add(*constant, *sorted(terms, key=_ORDER), evaluate=False)

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > self._terms:
            degrees = zip(left.degrees(), right.degrees(), strict=True)
            self._require(min(len(left) * len(right), math.prod(int(a + b) + 1 for a, b in degrees)))
        return left * right

    def _power(self, base: Polynomial, power: int) -> Polynomial:
        if power > 1 and not base.is_zero():
            # No coefficient of the power passes this total to that power, and a digit takes under four bits.
            total = int(sum(map(abs, base.coeffs())))
            if (total - 1).bit_length() * power > 4 * NUMBER_DIGITS:
                raise LimitError(f"a power has numbers of more than {NUMBER_DIGITS:,} digits.")
            dense = math.prod(int(degree) * power + 1 for degree in base.degrees())
            if dense > self._terms:
                self._require(math.comb(len(base) + power - 1, power))
        return base**power

    def _require(self, terms: int) -> None:
        if terms > self._terms:
            raise LimitError(f"an expression expands to {amount(terms)} terms, and the limit is {self._terms:,}.")


def has_high_exponentials(ring: Ring, *polynomials: Polynomial) -> bool:
    """Whether a decimal in an exponent has made a high power: exp(1.291) is the 1,291st of exp(0.001).

    Such a polynomial has few terms, and its factors have hundreds. It is added and multiplied, but never factored.
    """
    degrees = (polynomial.degrees()[place] for polynomial in polynomials for place in ring.exponentials)
    return any(degree > _HIGH_DEGREE for degree in degrees)


def is_dense_enough(*polynomials: Polynomial) -> bool:
    return all(degree <= _DENSE_DEGREE for polynomial in polynomials for degree in polynomial.degrees())


def cancel(top: Polynomial, bottom: Polynomial) -> Ratio:
    """The quotient in lowest terms. Where the degrees are very high, only what is plain to see is cancelled."""
    return _without(top.gcd(bottom), top, bottom) if is_dense_enough(top, bottom) else cancel_plainly(top, bottom)


def cancel_plainly(top: Polynomial, bottom: Polynomial) -> Ratio:
    """Without a common monomial, or without all else where that is the same above and below."""
    above, below = top.term_content(), bottom.term_content()
    if not top.is_zero() and top / above == bottom / below:
        top, bottom = above, below
    return _without(above.gcd(below), top, bottom)


def _without(common: Polynomial, top: Polynomial, bottom: Polynomial) -> Ratio:
    return top / common, bottom / common


def _exponent(value: Expr) -> Expr | None:
    """The x of a value that is exp(x), since every parameter is real."""
    if value == sympy.E:
        return sympy.S.One
    if isinstance(value, sympy.exp):
        return value.args[0]
    if value.is_Pow and (inner := _exponent(value.base)) is not None:
        return inner * value.exp
    return None


def _root(value: Expr) -> tuple[Expr, int]:
    """x^(p/q) as the root x^(1/q) and the power p."""
    if value.is_Pow and value.exp.is_Rational:
        return sympy.Pow(value.base, sympy.Rational(1, value.exp.q)), int(value.exp.p)
    return value, 1


def _is_monomial(value: Expr) -> bool:
    if value == 1:
        return True
    return all(base.is_Symbol and power.is_Integer for base, power in value.as_powers_dict().items())


def _product_as_it_stands(parts: Sequence[Expr]) -> Expr:
    """`Mul(*parts, evaluate=False)` without its conversions and its cache, which take most of the time of a long answer."""
    if len(parts) == 1:
        return parts[0]
    product = Expr.__new__(sympy.Mul, *parts)
    product.is_commutative = True
    return product
