"""The kernel's tables: integers or integer polynomials over one denominator. There is one division, at the end."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from symbpgm.exact.equality import is_zero
from symbpgm.exact.ring import Ring
from symbpgm.exact.tidy import lift_quotient
from symbpgm.kernel import residues
from symbpgm.model.caching import per_model
from symbpgm.model.cells import Array, array
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model

Cell = Any  # a Python int or a Polynomial, from an array that numpy cannot type
Larger = Callable[[Cell, Cell, Cell], Cell]
# Up to this many cells, setting up matrix products takes longer than the arithmetic.
_TINY = 1_200
# Up to this many tables, it pays to think about the order in which to multiply them.
_FEW = 8
_MOST_EINSUM_AXES = 16


@dataclass(eq=False, slots=True)
class Table:
    scope: tuple[str, ...]
    cells: Array
    denominator: Cell = 1
    primes: Array | None = None
    """Where the cells are residues, the prime of each place on the first axis."""

    @property
    def bits(self) -> int:
        """About how long its numbers are, judged by its first cells."""
        cells = [self.denominator, *self.cells.flat[:64].tolist()]
        if isinstance(self.denominator, int):
            return int(max(cells).bit_length())
        return max(int(max(map(abs, cell.coeffs()), default=0)).bit_length() for cell in cells)

    def restricted(self, fixed: Mapping[str, int]) -> "Table":
        """The part in which each fixed variable has the state at the given position."""
        if fixed.keys().isdisjoint(self.scope):
            return self
        # The ellipsis keeps the result an array when every variable is fixed.
        index = (*[fixed.get(name, slice(None)) for name in self.scope], ...)
        scope = tuple([name for name in self.scope if name not in fixed])
        return Table(scope, self.cells[index], self.denominator)

    def narrowed(self, kept: Mapping[str, Array]) -> "Table":
        """Only the states at the given positions."""
        cells = self.cells
        for axis, name in enumerate(self.scope):
            if name in kept:
                cells = cells.take(kept[name], axis)
        return self if cells is self.cells else Table(self.scope, cells, self.denominator)

    def grouped(self, *groups: Sequence[str]) -> Array:
        """The cells with one axis for each group of variables."""
        place, sizes = self.scope.index, self.cells.shape
        axes, shape = [], []
        for group in groups:
            size = 1
            for axis in map(place, group):
                axes.append(axis)
                size *= sizes[axis]
            shape.append(size)
        return self.cells.transpose(axes).reshape(shape)

    def at(self, index: Mapping[str, int]) -> Cell:
        return self.cells[tuple(index[name] for name in self.scope)]

    def summed(self, names: Collection[str]) -> "Table":
        kept = tuple([name for name in self.scope if name not in names])
        if len(kept) == len(self.scope):
            return self
        shape = [self.cells.shape[self.scope.index(name)] for name in kept]
        gone = [name for name in self.scope if name in names]
        cells = self.grouped(kept, gone).sum(axis=1).reshape(shape)
        if self.primes is not None:
            cells = residues.reduce(cells, self.primes)
        return Table(kept, cells, self.denominator, self.primes)


def ones(scope: Sequence[str], sizes: Mapping[str, int]) -> Table:
    return Table(tuple(scope), np.ones([sizes[name] for name in scope], dtype=object))


def contract(tables: Sequence[Table], names: Collection[str], cells: int) -> Table:
    """The product of the tables, which has that many cells, summed over the named variables.

    Tables are multiplied two at a time, and a variable is summed out as soon as no other table mentions it.

    >>> prior = Table(("a",), array([1, 3], [2]), denominator=4)
    >>> likelihood = Table(("a", "b"), array([9, 1, 2, 8], [2, 2]), denominator=10)
    >>> marginal = contract([prior, likelihood], ["a"], cells=4)
    >>> marginal.cells.tolist(), marginal.denominator
    ([15, 25], 40)
    """
    if cells <= _TINY and 1 < len(tables) <= _FEW and (done := _at_once(tables, names)):
        return done
    rest = _largest_first(tables)
    product = rest.pop()
    while rest:
        if 1 < len(rest) <= _FEW:
            partner = min(rest, key=lambda table: _widening(product, table))
            rest.remove(partner)
        else:
            partner = rest.pop()
        done_with = [name for name in names if not any(name in table.scope for table in reversed(rest))]
        product = _multiply(product, partner, done_with)
        if 0 < len(rest) <= _FEW and product.cells.size > rest[-1].cells.size:
            # Go on from the smallest table, and let the product wait its turn.
            smallest = rest.pop()
            rest = _largest_first([*rest, product])
            product = smallest
    return product.summed(names)


def _largest_first(tables: Sequence[Table]) -> list[Table]:
    return sorted(tables, key=lambda table: table.cells.size, reverse=True)


def _at_once(tables: Sequence[Table], names: Collection[str]) -> Table | None:
    """In one call, which multiplies more often than it must, and so is not for polynomials."""
    axes: dict[str, int] = {}
    operands: list[Array | list[int]] = []
    denominator = 1
    for table in tables:
        if type(table.denominator) is not int or table.primes is not None:
            return None
        labels = []
        for name in table.scope:
            labels.append(axes.setdefault(name, len(axes)))
        operands += table.cells, labels
        denominator *= table.denominator
    if len(axes) > _MOST_EINSUM_AXES:  # a tiny table can have so many, where variables have only one state
        return None
    for name in names:
        del axes[name]
    cells = np.einsum(*operands, list(axes.values()))
    return Table(tuple(axes), cells if axes else array([cells], ()), denominator)


def _widening(table: Table, other: Table) -> int:
    """How many times more cells the table has once it is multiplied by the other."""
    return math.prod(
        [size for name, size in zip(other.scope, other.cells.shape, strict=True) if name not in table.scope]
    )


def _multiply(left: Table, right: Table, eliminate: Collection[str]) -> Table:
    """The product, summed over some variables, as a stack of matrix products."""
    inner = [name for name in eliminate if name in left.scope and name in right.scope]
    if len(inner) < len(eliminate):
        alone = [name for name in eliminate if name not in inner]
        left, right = left.summed(alone), right.summed(alone)
    # With its variables in their own order, the larger table often need not be copied.
    larger = left if left.cells.size >= right.cells.size else right
    inner.sort(key=larger.scope.index)
    shared = [name for name in larger.scope if name in left.scope and name in right.scope and name not in inner]
    rows = [name for name in left.scope if name not in right.scope]
    columns = [name for name in right.scope if name not in left.scope]
    left_stack = left.grouped(shared, rows, inner)
    right_stack = right.grouped(shared, inner, columns)
    if left.primes is None:
        cells = left_stack @ right_stack
    else:
        cells = residues.matmul(left_stack, right_stack, left.primes)
    scope = (*shared, *rows, *columns)
    sizes = dict(zip(left.scope + right.scope, left.cells.shape + right.cells.shape, strict=True))
    shape = [sizes[name] for name in scope]
    return Table(scope, cells.reshape(shape), left.denominator * right.denominator, left.primes)


class Kernel:
    """Lowers a model's factors once, and lifts results back to sympy."""

    def __init__(self, model: Model) -> None:
        self.domain = model.domain
        symbolic = [factor for factor in model.factors if factor.entries.denominator is None]
        self.ring: Ring | None = None
        if symbolic:
            self.ring = Ring(value for factor in symbolic for value in factor.entries.entries.flat)
        self._tables: dict[Factor, Table] = {}

    def lower(self, factor: Factor) -> Table:
        cells = factor.entries
        if cells.denominator is not None:
            return Table(factor.axes, cells.entries, cells.denominator)
        if factor not in self._tables:
            assert self.ring is not None
            numerators, denominator = self.ring.lower(cells.values())
            self._tables[factor] = Table(factor.axes, array(numerators, cells.entries.shape), denominator)
        return self._tables[factor]

    def value(self, numerator: Cell, denominator: Cell) -> Expr:
        if self.ring is None or (isinstance(numerator, int) and isinstance(denominator, int)):
            return sympy.Rational(numerator, denominator)
        return lift_quotient(self.ring.one * numerator, self.ring.one * denominator, self.ring, self.domain)

    def is_zero(self, cell: Cell) -> bool:
        if self.ring is None or self.ring.is_free or isinstance(cell, int):
            return bool(cell == 0)
        return is_zero(self.ring.lift(cell), self.domain)


kernel_of = per_model(Kernel)
