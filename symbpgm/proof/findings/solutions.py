"""The finding that some values are all the solutions of an equation."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.equality import is_zero
from symbpgm.exact.equations import numerator_in
from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import sign
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context, shown
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.proof.steps import Finding
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True, eq=False)
class AllSolutions(Finding):
    """`roots` are all the real roots of the equation, and `solutions` those at which the model and both sides exist."""

    parameter: str
    left: Node
    right: Node
    roots: Sequence[Expr]
    solutions: Sequence[Expr]

    def __str__(self) -> str:
        return f"the values of {self.parameter}"

    def check(self, context: Context) -> None:
        unknown = context.model.parameters[self.parameter]
        difference = rational(context.value(self.left) - context.value(self.right))
        require(not is_zero(difference, context.model.domain), "every value is a solution")
        base, polynomials = numerator_in(unknown, difference)
        require(len(set(self.roots)) == len(self.roots), "a root is listed twice")
        left_over = {base.xreplace({unknown: root}) for root in self.roots}
        for coefficients in polynomials:
            own = {each for each in left_over if _is_a_root(each, coefficients, context)}
            count = _count_of_roots(coefficients, base != unknown, context)
            require(len(own) == count, f"a factor has {count} real roots, and {len(own)} are listed")
            left_over -= own
        require(not left_over, "a listed root is none")
        require(set(self.solutions) <= set(self.roots), "a solution is no root")
        for root in self.roots:
            is_allowed = self._is_allowed(root, unknown, context)
            require(is_allowed == (root in self.solutions), f"{shown(root)} is {'' if is_allowed else 'not '}in range")

    def _is_allowed(self, root: Expr, unknown: Symbol, context: Context) -> bool:
        """A root that holds other parameters is allowed unless it is out of range for all their values."""
        domain = context.model.domain
        ends = {"probability": [root, 1 - root], "positive": [root], "real": []}[domain.kind(unknown)]
        ends += [bound.xreplace({unknown: root}) for bound in domain.constraints]
        if any(sign(end, domain) == -1 for end in ends):
            return False
        try:
            at_the_root = context.about(context.model.subs({unknown: root}))
        except SymbpgmError:
            return False
        sides = (
            tree.replaced(side, tree.Parameter(self.parameter), tree.Exact(root)) for side in (self.left, self.right)
        )
        has_derivatives = any(isinstance(part, tree.Derivative) for part in tree.Row((self.left, self.right)).walk())
        return has_derivatives or all(at_the_root.evaluator.value(side, {}) is not None for side in sides)


def _is_a_root(value: Expr, coefficients: Sequence[Expr], context: Context) -> bool:
    x = sympy.Dummy()
    if all(each.is_Rational for each in coefficients) and not value.free_symbols and value.is_algebraic:
        return bool(sympy.Poly(coefficients, x).rem(sympy.minimal_polynomial(value, x, polys=True)).is_zero)
    height = sum(each * value**power for power, each in enumerate(reversed(coefficients)))
    return is_zero(sympy.expand(height), context.model.domain)


def _count_of_roots(coefficients: Sequence[Expr], must_be_positive: bool, context: Context) -> int:
    """By Sturm's theorem, or by the discriminant. A root that is real for some values of the other parameters counts."""
    domain = context.model.domain
    if all(each.is_Rational for each in coefficients):
        polynomial = sympy.Poly(coefficients, sympy.Dummy())
        is_only_zero = coefficients[-1] == 0
        return 0 if must_be_positive and is_only_zero else int(polynomial.count_roots(0 if must_be_positive else None))
    match coefficients:
        case [a, b]:
            return 0 if must_be_positive and sign(a * b, domain) in (0, 1) else 1
        case [a, b, c] if sign(b**2 - 4 * a * c, domain) == -1:
            return 0
        case [a, b, c] if must_be_positive and sign(a * c, domain) == -1:
            return 1
        case [a, b, c]:
            are_negative = must_be_positive and sign(a * c, domain) == sign(a * b, domain) == 1
            return 0 if are_negative else 2
    raise CannotCheck(say("cannot-decide"))
