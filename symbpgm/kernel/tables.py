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

Cell = Any  # a Python int or an Polynomial
Larger = Callable[[Cell, Cell, Cell], Cell]
# Up to this many cells, setting up matrix products takes longer than the arithmetic.
_TINY = 600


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
        if fixed.keys().isdisjoint(self.scope):
            return self
        index = (*[fixed.get(name, slice(None)) for name in self.scope], ...)
        return Table(tuple([name for name in self.scope if name not in fixed]), self.cells[index], self.denominator)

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
        cells = self.grouped(kept, [name for name in self.scope if name in names]).sum(axis=1).reshape(shape)
        return Table(
            kept, cells if self.primes is None else residues.reduce(cells, self.primes), self.denominator, self.primes
        )


def ones(scope: Sequence[str], sizes: Mapping[str, int]) -> Table:
    return Table(tuple(scope), np.ones([sizes[name] for name in scope], dtype=object))


def contract(tables: Sequence[Table], names: Collection[str], cells: int) -> Table:
    """The product of the tables, which has that many cells, summed over the named variables."""
    if cells <= _TINY and 1 < len(tables) <= 8 and (done := _at_once(tables, names)):
        return done
    rest = sorted(tables, key=lambda table: table.cells.size, reverse=True)
    product = rest.pop()
    while rest:
        # Among a few tables it pays to look for the partner that gives the smallest product.
        partner = min(rest, key=lambda table: _widening(product, table)) if 1 < len(rest) <= 8 else rest[-1]
        rest.pop(-1 if partner is rest[-1] else rest.index(partner))
        done_with = [name for name in names if not any(name in table.scope for table in reversed(rest))]
        product = _multiply(product, partner, done_with)
        if rest and product.cells.size > rest[-1].cells.size and len(rest) <= 8:
            product, rest = rest[-1], sorted([*rest[:-1], product], key=lambda table: table.cells.size, reverse=True)
    return product.summed(names)


def _at_once(tables: Sequence[Table], names: Collection[str]) -> Table | None:
    """In one call, which multiplies more often than it must, and so is not for polynomials."""
    axes: dict[str, int] = {}
    operands: list[Any] = []
    denominator = 1
    for table in tables:
        if type(table.denominator) is not int or table.primes is not None:
            return None
        labels = []
        for name in table.scope:
            labels.append(axes.setdefault(name, len(axes)))
        operands += table.cells, labels
        denominator *= table.denominator
    if len(axes) > 16:  # as variables of one state allow, and einsum does not
        return None
    for name in names:
        del axes[name]
    cells = np.einsum(*operands, list(axes.values()))
    return Table(tuple(axes), cells if axes else array([cells], ()), denominator)


def _widening(table: Table, other: Table) -> int:
    return math.prod(
        [size for name, size in zip(other.scope, other.cells.shape, strict=True) if name not in table.scope]
    )


def _multiply(left: Table, right: Table, eliminate: Collection[str]) -> Table:
    """The product, summed over some variables, as a stack of matrix products."""
    inner = [name for name in eliminate if name in left.scope and name in right.scope]
    if len(inner) < len(eliminate):
        alone = [name for name in eliminate if name not in inner]
        left, right = left.summed(alone), right.summed(alone)
    shared = [name for name in left.scope if name in right.scope and name not in inner]
    rows = [name for name in left.scope if name not in right.scope]
    columns = [name for name in right.scope if name not in left.scope]
    stacks = left.grouped(shared, rows, inner), right.grouped(shared, inner, columns)
    cells = stacks[0] @ stacks[1] if left.primes is None else residues.matmul(*stacks, left.primes)
    scope = (*shared, *rows, *columns)
    sizes = dict(zip(left.scope + right.scope, left.cells.shape + right.cells.shape, strict=True))
    return Table(
        scope, cells.reshape([sizes[name] for name in scope]), left.denominator * right.denominator, left.primes
    )


class Kernel:
    """Lowers a model's factors once, and lifts results back to sympy."""

    def __init__(self, model: Model) -> None:
        self.domain = model.domain
        symbolic = [factor for factor in model.factors if factor.entries.denominator is None]
        self.ring = Ring(value for factor in symbolic for value in factor.entries.entries.flat) if symbolic else None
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
