"""The entries of a table: integers over one denominator where they are rational, and sympy values otherwise."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray
from sympy import Expr

from symbpgm.support.errors import LimitError
from symbpgm.support.limits import TABLE_CELLS

Array = NDArray[Any]


def array(items: Iterable[object], shape: Sequence[int]) -> Array:
    """An object array. `np.array` would take a polynomial for a sequence and unpack it."""
    return np.fromiter(items, dtype=object, count=math.prod(shape)).reshape(shape)


def require_size(shape: Sequence[int]) -> None:
    if math.prod(shape) > TABLE_CELLS or len(shape) > 32:
        raise LimitError(f"a table may have at most {TABLE_CELLS:,} cells over 32 variables, and this one has more.")


@dataclass(frozen=True, eq=False)
class Cells:
    """`entries` are Python ints over `denominator`, or sympy values where that is None."""

    entries: Array
    denominator: int | None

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

    def _value(self, entry: Any) -> Expr:
        return entry if self.denominator is None else sympy.Rational(entry, self.denominator)
