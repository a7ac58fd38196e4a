"""Lines of arithmetic that read alike for numbers and for matrices."""

from dataclasses import dataclass

import sympy
from sympy import ImmutableMatrix

from symbpgm.document.blocks import Block, Paragraph, equation
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, from_matrix
from symbpgm.questions.folding import is_readable
from symbpgm.support.wording import say

MOST_SHOWN = 6
"""Rows of a matrix."""


def letter(name: str) -> Node:
    """A name for a vector or a matrix."""
    return tree.Row((tree.Parameter(name),))


def inverted(node: Node) -> Node:
    return tree.Power(node, tree.Negative(tree.ONE))


def transposed(node: Node) -> Node:
    return tree.Power(node, tree.State("T"))


def _is_identity(factor: ImmutableMatrix | Node) -> bool:
    return isinstance(factor, ImmutableMatrix) and factor.is_square and factor == sympy.eye(factor.rows)


@dataclass(frozen=True)
class Lines:
    decimals: bool

    def of(self, matrix: ImmutableMatrix) -> Node:
        return from_matrix(matrix, self.decimals)

    def times(self, *factors: ImmutableMatrix | Node) -> Node:
        """Without a factor that is the identity."""
        kept = [each for each in factors if not _is_identity(each)] or factors[:1]
        return tree.product((each if isinstance(each, Node) else self.of(each) for each in kept), dotted=True)

    def over(self, above: Node, below: Node, is_a_number: bool) -> Node:
        return tree.Quotient(above, below) if is_a_number else tree.product([above, inverted(below)], dotted=True)

    def line(self, name: Node, arithmetic: Node | None, result: ImmutableMatrix) -> Block:
        shown = self.of(result)
        if max(result.shape) > MOST_SHOWN or not is_readable(shown):
            return Paragraph(say("numbers-folded"))
        is_worth_showing = arithmetic is not None and arithmetic != shown and is_readable(arithmetic)
        between = [arithmetic] if arithmetic and is_worth_showing else []
        close = approximation(result[0]) if len(result) == 1 else None
        return equation(name, *between, shown, approximation=close)
