"""What a position is worth. With parameters that is the largest of several formulas, one for each way to go on."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import sign
from symbpgm.exact.stretches import Stretch, branch_at, only_symbol, rivalries, stretches
from symbpgm.exact.tidy import tidy
from symbpgm.support.errors import LimitError

Worth = tuple[Expr, ...]
"""The formulas of which it is the largest."""
_MOST_RIVALS = 16


def largest(worth: Worth) -> Expr:
    return worth[0] if len(worth) == 1 else sympy.Max(*worth, evaluate=False)


def best_of(values: Iterable[Expr], domain: Domain) -> Worth:
    """Without those that never exceed all the others."""
    rivals = list(dict.fromkeys(values))
    if all(each.is_Rational for each in rivals):
        return (max(rivals),)
    kept: list[Expr] = []
    for value in (tidy(each, domain) for each in rivals):
        if not any(sign(other - value, domain) in (0, 1) for other in kept):
            kept = [*(other for other in kept if sign(value - other, domain) != 1), value]
    if found := cases_of(largest(tuple(kept)), domain):
        kept = [each for each in kept if any(is_zero(each - case.value, domain) for case in found)]
    if len(kept) > _MOST_RIVALS:
        raise LimitError(f"more than {_MOST_RIVALS} policies may be best. Give some parameters values with --set.")
    return tuple(kept)


def mean_of(branches: Iterable[tuple[Expr, Worth]], domain: Domain) -> Worth:
    """Each branch is decided on its own, so every way to combine their formulas is open."""
    total: Worth = (sympy.S.Zero,)
    for chance, worth in branches:
        total = best_of((so_far + chance * value for so_far, value in itertools.product(total, worth)), domain)
    return total


class Case(NamedTuple):
    stretch: Stretch
    value: Expr


def cases_of(value: Expr, domain: Domain) -> Sequence[Case]:
    """A formula with max in it, stretch by stretch. There are none unless it has just one parameter."""
    symbol = only_symbol([value])
    found = stretches(rivalries(value), symbol, domain) if symbol and value.has(sympy.Max) else None
    cases: list[Case] = []
    for stretch in found or ():
        own = tidy(branch_at(value, {symbol: stretch.inside}), domain)
        if cases and cases[-1].stretch.high == stretch.low and is_zero(cases[-1].value - own, domain):
            cases[-1] = Case(Stretch(cases[-1].stretch.low, stretch.high), own)
        else:
            cases.append(Case(stretch, own))
    return cases
