"""The real roots of an equation in one parameter, and which of them lie in its range."""

from collections.abc import Iterator, Sequence

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.equations import Factored
from symbpgm.exact.intervals import estimate
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import tidy
from symbpgm.support.errors import LimitError


def _roots_of(coefficients: Sequence[Expr], unknown: Symbol, domain: Domain) -> list[Expr]:
    """Past the second degree, a root may have no other name than its polynomial."""
    match coefficients:
        case [a, b]:
            return [tidy(-b / a, domain)]
        case [a, 0, b, 0, c] if all(each.is_Rational for each in coefficients):
            squares = _roots_of([a, b, c], unknown, domain)
            return [side * sympy.sqrt(square) for square in squares if square > 0 for side in (-1, 1)]
        case _ if all(each.is_Rational for each in coefficients):
            return list(sympy.Poly(coefficients, unknown).real_roots(radicals=True))
        case [a, b, c]:
            discriminant = tidy(b**2 - 4 * a * c, domain)
            if sign(discriminant, domain) == -1:
                return []
            return [(-b + side * sympy.sqrt(discriminant)) / (2 * a) for side in (-1, 1)]
    raise LimitError(
        f"the equation has degree {len(coefficients) - 1} in {unknown}. With other symbols or constants in it, "
        "only the first and second degrees are solved."
    )


def real_roots(equation: Factored, unknown: Symbol, domain: Domain) -> list[Expr]:
    """In rising order, where they are numbers.

    >>> p = Symbol("p")
    >>> real_roots(Factored(p, [list(map(sympy.Integer, (2, 0, -1)))]), p, Domain())
    [-sqrt(2)/2, sqrt(2)/2]
    """
    roots = [root for coefficients in equation.polynomials for root in _roots_of(coefficients, unknown, domain)]
    if equation.base != unknown:
        rate = equation.base.args[0] / unknown
        roots = [sympy.log(root) / rate for root in roots if sign(root, domain) not in (-1, 0)]
    return roots if any(root.free_symbols for root in roots) else sorted(roots, key=lambda root: estimate(root) or 0)


def margins(root: Expr, unknown: Symbol, domain: Domain) -> Iterator[Expr]:
    """What must not be negative for the root to be real and in range."""
    yield from (each.base for each in root.atoms(sympy.Pow) if each.exp == sympy.S.Half)
    yield from (each.args[0] for each in root.atoms(sympy.log))
    if domain.kind(unknown) != "real":
        yield root
    if domain.kind(unknown) == "probability":
        yield 1 - root
    yield from (bound.xreplace({unknown: root}) for bound in domain.constraints if bound.has(unknown))


def is_out_of_range(root: Expr, unknown: Symbol, domain: Domain) -> bool:
    """Whether it is, whatever the other parameters are."""
    if domain.kind(unknown) == "positive" and is_zero(root, domain):
        return True
    return any(sign(margin, domain) == -1 for margin in margins(root, unknown, domain))
