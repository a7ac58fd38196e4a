"""Products of a square matrix and a vector, both written out, as in one step of a Markov chain."""

from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.reading.shorthand import Vector


def with_matrices_applied(formula: Node) -> Node:
    """A matrix has been flattened row by row, so it is known by having n² entries beside a vector of n."""
    if not isinstance(formula, tree.Product):
        return formula
    factors = list(formula.children())
    for place in reversed(range(len(factors) - 1)):
        if product := _product(*factors[place : place + 2]):
            factors[place : place + 2] = [product]
    return formula if len(factors) == len(list(formula.children())) else tree.product(factors)


def _product(left: Node, right: Node) -> Vector | None:
    if not isinstance(left, Vector) or not isinstance(right, Vector):
        return None
    vector, matrix = sorted((left.items, right.items), key=len)
    size = len(vector)
    if len(matrix) != size**2:
        return None
    rows = [matrix[start : start + size] for start in range(0, len(matrix), size)]
    lines = rows if matrix is left.items else list(zip(*rows, strict=True))
    return Vector(tuple(tree.add([tree.product(pair) for pair in zip(line, vector, strict=True)]) for line in lines))
