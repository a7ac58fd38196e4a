"""The range of one parameter, cut wherever one of some rational functions may change its sign."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol, oo

from symbpgm.exact.domain import Domain
from symbpgm.exact.intervals import estimate, sign_at
from symbpgm.exact.numbers import rational

_ENDS = {"probability": (sympy.S.Zero, sympy.S.One), "positive": (sympy.S.Zero, oo), "real": (-oo, oo)}
_HIGHEST_DEGREE = 12
_BITS = 256


class Stretch(NamedTuple):
    low: Expr
    high: Expr

    @property
    def inside(self) -> Expr:
        """A rational number between its ends."""
        low, high = (rational(estimate(end, bits=_BITS) or 0) if end.is_finite else None for end in self)
        if low is None:
            return sympy.S.Zero if high is None else high - 1
        return low + 1 if high is None else (low + high) / 2


def only_symbol(values: Iterable[Expr]) -> Symbol | None:
    symbols = set().union(*(value.free_symbols for value in values))
    return symbols.pop() if len(symbols) == 1 else None


def stretches(values: Iterable[Expr], symbol: Symbol, domain: Domain) -> list[Stretch] | None:
    """Those in which the model's constraints hold. None unless each value is a quotient of short polynomials.

    >>> p = Symbol("p")
    >>> stretches([3 * p - 1], p, Domain({p: "probability"}))
    [Stretch(low=0, high=1/3), Stretch(low=1/3, high=1)]
    """
    low, high = _ENDS[domain.kind(symbol)]
    bounds = [each for each in domain.constraints if each.free_symbols == {symbol}]
    roots: set[Expr] = set()
    for value in {*values, *bounds}:
        for part in sympy.together(value).as_numer_denom():
            polynomial = part.as_poly(symbol)
            if polynomial is None or not (polynomial.domain.is_QQ or polynomial.domain.is_ZZ):
                return None
            if polynomial.degree() > _HIGHEST_DEGREE:
                return None
            roots.update(polynomial.real_roots(radicals=True) if polynomial.degree() > 0 else ())
    within = (
        each for each in roots if (low == -oo or sign_at(each) == 1) and (high == oo or sign_at(high - each) == 1)
    )
    cuts = [low, *sorted(within, key=lambda each: estimate(each, bits=_BITS) or 0), high]
    found = itertools.starmap(Stretch, itertools.pairwise(cuts))
    return [each for each in found if all(sign_at(bound, {symbol: each.inside}) != -1 for bound in bounds)]


def rivalries(value: Expr) -> list[Expr]:
    """The differences whose signs decide every max and min in it."""
    extremes = value.atoms(sympy.Max, sympy.Min)
    pairs = (pair for each in extremes for pair in itertools.combinations(each.args, 2))
    return [one - other for first, second in pairs for one in _branches(first) for other in _branches(second)]


def _branches(value: Expr) -> list[Expr]:
    extreme = next(iter(value.atoms(sympy.Max, sympy.Min)), None)
    return (
        [value]
        if extreme is None
        else [each for part in extreme.args for each in _branches(value.xreplace({extreme: part}))]
    )


def branch_at(value: Expr, point: dict[Symbol, Expr]) -> Expr:
    """The value with each max and min replaced by the argument that it takes at this point."""
    if not value.has(sympy.Max, sympy.Min):
        return value
    parts = [branch_at(each, point) for each in value.args]
    if not isinstance(value, sympy.Max | sympy.Min):
        return value.func(*parts)
    best, wanted = parts[0], 1 if isinstance(value, sympy.Max) else -1
    for part in parts[1:]:
        best = part if sign_at(part - best, point) == wanted else best
    return best
