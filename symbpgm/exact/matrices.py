"""Exact matrices: of rationals, or of quotients of polynomials in the parameters, which are kept in lowest terms."""

from collections.abc import Iterable

import sympy
from sympy import Expr, ImmutableMatrix
from sympy.polys.constructor import construct_domain
from sympy.polys.matrices import DomainMatrix

from symbpgm.exact.domain import Domain
from symbpgm.exact.tidy import tidy


class Field:
    """The smallest field that holds some values. Its matrices add, multiply and invert quickly."""

    def __init__(self, values: Iterable[Expr], domain: Domain) -> None:
        entries = [sympy.S.One, *dict.fromkeys(values)]
        self._domain = domain
        self._field, _ = construct_domain(entries, field=True, composite=True)

    def lower(self, matrix: ImmutableMatrix) -> DomainMatrix:
        rows = [[self._field.from_sympy(entry) for entry in row] for row in matrix.tolist()]
        return DomainMatrix(rows, matrix.shape, self._field)

    def lift(self, matrix: DomainMatrix) -> ImmutableMatrix:
        entries = (self._field.to_sympy(entry) for entry in matrix.to_list_flat())
        return ImmutableMatrix(*matrix.shape, [tidy(entry, self._domain) for entry in entries])


def inverse(matrix: ImmutableMatrix, domain: Domain) -> ImmutableMatrix | None:
    """
    >>> inverse(ImmutableMatrix([[2, 1], [1, 2]]), Domain())
    Matrix([
    [ 2/3, -1/3],
    [-1/3,  2/3]])
    """
    field = Field(matrix, domain)
    lowered = field.lower(matrix)
    return field.lift(lowered.inv()) if lowered.rank() == matrix.rows else None


def pivots(matrix: ImmutableMatrix, domain: Domain) -> list[Expr] | None:
    """Those of a symmetric matrix. It is positive definite if all are positive, and semi-definite if none is negative.

    There are none where a zero on the diagonal has other entries beside it, which makes the matrix indefinite.
    """
    field = Field(matrix, domain)
    left = field.lower(matrix)
    found = []
    while left.shape[0]:
        pivot, column, rest = left[:1, :1], left[1:, :1], left[1:, 1:]
        found.append(field.lift(pivot)[0])
        if pivot.is_zero_matrix and not column.is_zero_matrix:
            return None
        left = rest if column.is_zero_matrix else rest - column * pivot.inv() * column.transpose()
    return found
