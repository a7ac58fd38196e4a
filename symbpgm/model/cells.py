"""The entries of a table: integers over one denominator where they are rational, and sympy values otherwise."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import TABLE_CELLS
from symbpgm.support.values import Immutable

Array = np.ndarray[Any, Any]  # numpy has no types for the cells of an object array
MOST_AXES = 32


def array(items: Iterable[object], shape: Sequence[int]) -> Array:
    """An object array. `np.array` would take a polynomial for a sequence and unpack it."""
    return np.fromiter(items, dtype=object, count=math.prod(shape)).reshape(shape)


def require_size(shape: Sequence[int]) -> None:
    if math.prod(shape) > TABLE_CELLS or len(shape) > MOST_AXES:
        raise LimitError(
            f"a table may have at most {TABLE_CELLS:,} cells over {MOST_AXES} variables, and this one has more."
        )


@dataclass(frozen=True, eq=False)
class Cells(Immutable):
    """`entries` are Python ints over `denominator`, or sympy values where that is None.

    Factors that hold the very same object are one table, as are the steps of a hidden Markov model.
    """

    entries: Array
    denominator: int | None
    written: Array | None = field(default=None, kw_only=True)
    """Each entry as its author typed it, until the table is changed."""

    def __post_init__(self) -> None:
        self.entries.flags.writeable = False

    @staticmethod
    def of(values: Sequence[Expr], shape: Sequence[int]) -> "Cells":
        if not all(value.is_Rational for value in values):
            return Cells(array(values, shape), None)
        common = math.lcm(*{int(value.q) for value in values})
        return Cells(array((int(value.p) * (common // int(value.q)) for value in values), shape), common)

    @cached_property
    def nonzero(self) -> Array:
        return np.asarray(self.entries != 0, dtype=bool)

    @cached_property
    def has_zero(self) -> bool:
        return not self.nonzero.all()

    def __getitem__(self, index: tuple[int, ...]) -> Expr:
        return self._value(self.entries[index])

    def values(self) -> list[Expr]:
        """Every entry, with the last axis changing fastest."""
        return [self._value(entry) for entry in self.entries.flat]

    def shown(self, index: tuple[int, ...], decimals: bool) -> Node:
        if self.written is None:
            return from_sympy(self[index], decimals)
        typed: Node = self.written[index]
        return typed

    def mapped(self, change: Callable[[Expr], Expr]) -> "Cells":
        return Cells.of([change(value) for value in self.values()], self.entries.shape)

    def _value(self, entry: int | Expr) -> Expr:
        return entry if self.denominator is None else sympy.Rational(entry, self.denominator)


@dataclass(frozen=True, eq=False)
class FormulaCells(Cells):
    """A table that one formula in its variables fills."""

    formula: Expr
    written_formula: Node | None = field(default=None, kw_only=True)

    def mapped(self, change: Callable[[Expr], Expr]) -> "FormulaCells":
        changed = super().mapped(change)
        return FormulaCells(changed.entries, changed.denominator, change(self.formula))
