"""The law Γ(z + 1) = z Γ(z), by which gamma functions cancel."""

import math

import sympy
from sympy import Expr

_LONGEST_SHIFT = 200
_LARGEST_EVALUATED = 200


def big_gamma(value: Expr) -> Expr:
    """Γ of a large number stays unevaluated, since its digits would swamp any formula."""
    return sympy.gamma(value, evaluate=not (value.is_Rational and value > _LARGEST_EVALUATED))


def over_lowest_gammas(value: Expr) -> Expr:
    """Each Γ(z + k) as z (z + 1) … (z + k − 1) Γ(z), where the value also holds Γ(z).

    >>> a = sympy.Symbol("a")
    >>> over_lowest_gammas(sympy.gamma(a + 3) / sympy.gamma(a + 1))
    (a + 1)*(a + 2)
    """
    value = value.replace(sympy.factorial, lambda count: sympy.gamma(count + 1))
    arguments = {each: sympy.expand(each.args[0]) for each in value.atoms(sympy.gamma)}
    changes = {}
    for each, argument in arguments.items():
        shifts = (argument - other for other in arguments.values())
        shift = max(int(gap) for gap in shifts if gap.is_Integer and gap <= _LONGEST_SHIFT)
        lowest = argument - shift
        changes[each] = math.prod(lowest + step for step in range(shift)) * big_gamma(lowest)
    return value.xreplace(changes)


def with_gammas_cancelled(value: Expr) -> Expr:
    """The value without its gamma functions, if they all cancel."""
    shifted = over_lowest_gammas(value)
    if shifted.has(sympy.gamma):
        shifted = sympy.factor_terms(sympy.together(shifted))
    return value if shifted.has(sympy.gamma) else shifted
