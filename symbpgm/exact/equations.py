"""An equation in one unknown, as polynomials whose roots are its solutions."""

import math
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.polynomials import Polynomial
from symbpgm.exact.ring import Ring, cancel
from symbpgm.exact.tidy import factors
from symbpgm.support.errors import LimitError

_MOST_DEGREE = 60


class Factored(NamedTuple):
    base: Expr
    """The unknown itself, or an exponential such as exp(J) through which alone it enters."""
    polynomials: list[list[Expr]]
    """The irreducible factors of the numerator that hold the base, each by its coefficients from the highest power down."""


def numerator_in(unknown: Symbol, value: Expr) -> Factored:
    """
    >>> p = Symbol("p")
    >>> numerator_in(p, (2 * p - 1) / (1 + p))
    Factored(base=p, polynomials=[[2, -1]])
    """
    ring = Ring([value])
    top, _ = cancel(*ring.quotient(value))
    places = [place for place, each in enumerate(ring.generators) if each.has(unknown) and top.degrees()[place] > 0]
    if not places:
        return Factored(unknown, [])
    base = ring.generators[places[0]]
    is_an_exponential = isinstance(base, sympy.exp) and not (base.args[0] / unknown).free_symbols
    if len(places) > 1 or not (base == unknown or is_an_exponential):
        raise LimitError(f"no closed form is known: the equation is no polynomial in {unknown}, or in exp({unknown}).")
    if is_an_exponential:
        # Where only powers of exp(4J) occur, that is the better unknown.
        step = math.gcd(*(int(powers[places[0]]) - _lowest(top, places[0]) for powers in top.monoms())) or 1
        base, top = base**step, _deflated(top, ring, places[0], step)
    if top.degrees()[places[0]] > _MOST_DEGREE:
        raise LimitError(f"the equation has degree {top.degrees()[places[0]]}, and the limit is {_MOST_DEGREE}.")
    polynomials = []
    for part, _ in factors(top, ring)[1]:
        degree = int(part.degrees()[places[0]])
        coefficients: list[dict[tuple[int, ...], int]] = [{} for _ in range(degree + 1)]
        for powers, coefficient in part.terms():
            others = tuple(0 if place == places[0] else int(power) for place, power in enumerate(powers))
            coefficients[degree - int(powers[places[0]])][others] = coefficient
        if degree:
            polynomials.append([ring.lift(ring.context.from_dict(terms)) for terms in coefficients])
    return Factored(base, polynomials)


def _lowest(polynomial: Polynomial, place: int) -> int:
    return min(int(powers[place]) for powers in polynomial.monoms())


def _deflated(polynomial: Polynomial, ring: Ring, place: int, step: int) -> Polynomial:
    """Divided by its lowest power of that generator, and written in the step-th power of it."""
    lowest = _lowest(polynomial, place)
    terms = {}
    for powers, coefficient in polynomial.terms():
        terms[(*powers[:place], (int(powers[place]) - lowest) // step, *powers[place + 1 :])] = coefficient
    return ring.context.from_dict(terms)
