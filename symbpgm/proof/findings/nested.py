"""A formula that is too large to expand, checked by putting numbers into it and into the model."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.steps import Finding

_BITS = 40


@dataclass(frozen=True, eq=False)
class AgreesAtPoints(Finding):
    """Two different quotients of polynomials all but never agree at a point of so many random bits."""

    values: Sequence[tuple[Node, Expr]]
    parts: Sequence[tuple[Symbol, Expr]]

    def __str__(self) -> str:
        return "the nested formula"

    def check(self, context: Context) -> None:
        chance, symbols = random.Random(16), list(context.model.parameters.values())
        # Small, so that several entries of one row still leave room for the rest.
        point = {
            each: sympy.Rational(chance.randrange(1, 2**_BITS), 2 ** (_BITS + len(symbols).bit_length()))
            for each in symbols
        }
        there = context.about(
            context.model.with_factors(
                each.mapped(lambda entry: entry.xreplace(point)) for each in context.model.factors
            )
        )
        for name, part in self.parts:
            context.budget.spend(len(part.args))
            point[name] = part.xreplace(point)
        for term, formula in self.values:
            there.require_equal(formula.xreplace(point), there.value(term), "at one point it")
