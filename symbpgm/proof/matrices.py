"""The value of a formula with vectors and matrices in it."""

import functools
import operator

import sympy
from sympy import Matrix

from symbpgm.exact.numbers import rational
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.support.wording import say

_INVERSE = tree.Negative(tree.ONE)


def has_a_matrix(*nodes: Node) -> bool:
    return any(isinstance(part, tree.Matrix) for node in nodes for part in node.walk())


def matrix_value(node: Node, context: Context) -> Matrix:
    """A number is a matrix of one entry, which may also scale any other."""
    if not has_a_matrix(node):
        return Matrix([[rational(context.value(node))]])
    if isinstance(node, tree.Matrix):
        return Matrix([[rational(context.value(entry)) for entry in row] for row in node.rows])
    parts = [matrix_value(child, context) for child in node.children()]
    match node:
        case tree.Add():
            require(len({part.shape for part in parts}) == 1, "it adds matrices of different shapes")
            return functools.reduce(operator.add, parts)
        case tree.Negative():
            return -parts[0]
        case tree.Product():
            return functools.reduce(_times, parts)
        case tree.Quotient() if len(parts[1]) == 1:
            return parts[0] / parts[1][0]
        case tree.Power() if node.exponent == _INVERSE:
            require(parts[0].is_square and not context.evaluator.is_zero(parts[0].det()), "it has no inverse")
            return parts[0].adjugate() / parts[0].det()
    raise CannotCheck(say("cannot-label"))


def _times(left: Matrix, right: Matrix) -> Matrix:
    if len(left) == 1 or len(right) == 1:
        return left[0] * right if len(left) == 1 else left * right[0]
    require(left.cols == right.rows, "it multiplies matrices that do not fit")
    return left * right


def require_same_matrix(claimed: sympy.Matrix, found: sympy.Matrix, what: str, context: Context) -> None:
    require(claimed.shape == found.shape, f"{what} has another shape")
    for one, other in zip(claimed, found, strict=True):
        context.require_equal(one, other, f"an entry of {what}")
