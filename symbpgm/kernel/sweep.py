"""Elimination for a question whose tables all stay small, where a `Plan` would take longer to make than to run.

A set of variables is an integer with a bit for each. The axes of every table are in the order of those bits, so a
product needs no transposing. Denominators are left out, since any scale cancels from a probability.
"""

import functools
import heapq
import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from symbpgm.kernel.zeros import only_states
from symbpgm.model.cells import MOST_AXES, Array
from symbpgm.model.factor import Factor
from symbpgm.notation.names import Words

# Past this many cells for each table, a better order and matrix products repay their planning.
_CELLS_PER_TABLE = 500
# The sets of a larger model are long integers, which are slow.
MOST_VARIABLES = 2_000
_REMEMBERED_SETS = 10_000
_ALL = slice(None)
_SIZE = operator.attrgetter("size")
# A set of variables, and the cells. They may have further axes of length 1.
Part = tuple[int, Array]


class Step(NamedTuple):
    """Multiply the tables that mention any of `summed`, which gives a table over `scope`, and sum those out."""

    scope: int
    summed: int


class Sweeper:
    """It is made once for a model whose entries are rational, and keeps each factor with its axes in order.

    >>> import symbpgm
    >>> model = symbpgm.load("sprinkler")
    >>> sweeper = Sweeper(model.variables)
    >>> rain, no_rain = sweeper.weights(map(sweeper.lowered, model.factors), {"S": 0}, ["R"])
    >>> 7 * rain == 3 * no_rain
    True
    """

    def __init__(self, states: Mapping[str, Words]) -> None:
        self.states = states
        self.bit = {name: 1 << place for place, name in enumerate(states)}
        self.size = {bit: len(states[name]) for name, bit in self.bit.items()}
        self._of_size: dict[int, int] = defaultdict(int)
        for bit, size in self.size.items():
            self._of_size[size] |= bit
        self._parts: dict[Factor, Part] = {}
        self._members = functools.lru_cache(_REMEMBERED_SETS)(members)
        self.cells = functools.lru_cache(_REMEMBERED_SETS)(self._count_cells)
        self._shape = functools.lru_cache(_REMEMBERED_SETS)(self._shape_within)

    def weights(self, tables: Iterable[Part], fixed: Mapping[str, int], keep: Sequence[str]) -> list[int] | None:
        """For each assignment of `keep`, its weight up to one scale. None if the tables would not stay small."""
        states = {self.bit[name]: state for name, state in fixed.items()}
        observed = sum(states)
        kept_bits = [self.bit[name] for name in keep]
        kept = sum(kept_bits)
        parts = []
        for scope, cells in tables:
            if scope & observed:
                cells = cells[(*[states.get(bit, _ALL) for bit in self._members(scope)], None)]
            parts.append((scope & ~observed, cells))
        steps = self._steps(parts, kept)
        if steps is None:
            return None
        left = self._run(steps, parts)
        if kept not in dict(left):
            left.append((kept, np.ones(self.cells(kept), dtype=object)))
        result = self._product(kept, left)
        if len(keep) > 1:
            result = result.transpose([self._members(kept).index(bit) for bit in kept_bits])
        return list(result.flat)

    def lowered(self, factor: Factor) -> Part:
        if factor not in self._parts:
            bits = [self.bit[name] for name in factor.axes]
            axes = sorted(range(len(bits)), key=bits.__getitem__)
            self._parts[factor] = sum(bits), only_states(factor.entries.entries, factor, self.states).transpose(axes)
        return self._parts[factor]

    def summed(self, variable: int, child: Part, parent: Part) -> Part:
        """The product of the two tables, without the variable's axis."""
        scope = child[0] | parent[0]
        axis = self._members(scope).index(variable)
        if parent[0] != variable:
            return scope & ~variable, np.add.reduce(self._product(scope, [child, parent]), axis)
        # A prior, which is the commonest parent, takes one matrix product.
        before, size, after = child[1].shape[:axis], child[1].shape[axis], child[1].shape[axis + 1 :]
        cells = parent[1] @ child[1].reshape(math.prod(before), size, -1)
        return scope & ~variable, cells.reshape(before + after)

    def _count_cells(self, scope: int) -> int:
        cells = 1
        for size, variables in self._of_size.items():
            cells *= size ** (scope & variables).bit_count()
        return cells

    def _steps(self, parts: Sequence[Part], kept: int) -> list[Step] | None:
        """Always the smallest table next, with every variable that has no neighbour outside it."""
        members, cells = self._members, self.cells
        around: dict[int, int] = {}
        for scope, _ in parts:
            for bit in members(scope & ~kept):
                around[bit] = around.get(bit, 0) | scope
        waiting = [(cells(scope), scope, bit) for bit, scope in around.items()]
        heapq.heapify(waiting)
        budget = _CELLS_PER_TABLE * len(parts) - cells(kept)
        steps = []
        while around:
            size, scope, variable = heapq.heappop(waiting)
            if around.get(variable) != scope:  # the variable is gone, or has other neighbours by now
                continue
            budget -= size
            if budget < 0 or scope.bit_count() > MOST_AXES:
                return None
            summed = 0
            for bit in members(scope & ~kept):
                if not around[bit] & ~scope:
                    summed |= bit
                    del around[bit]
            for bit in members(scope & ~kept & ~summed):
                around[bit] = wider = (around[bit] | scope) & ~summed
                heapq.heappush(waiting, (cells(wider), wider, bit))
            steps.append(Step(scope, summed))
        return steps if budget >= 0 and kept.bit_count() <= MOST_AXES else None

    def _run(self, steps: Sequence[Step], parts: Iterable[Part]) -> list[Part]:
        """Each table waits in the bucket of the first step that sums out one of its variables. The rest are given back."""
        members = self._members
        last = len(steps)
        step_of = {bit: number for number, step in enumerate(steps) for bit in members(step.summed)}
        all_summed = sum(step_of)
        buckets: list[list[Part]] = [[] for _ in range(last + 1)]

        def put(part: Part) -> None:
            summed = part[0] & all_summed
            buckets[min(map(step_of.__getitem__, members(summed))) if summed else last].append(part)

        for part in parts:
            put(part)
        for (scope, summed), bucket in zip(steps, buckets, strict=False):
            axes = tuple([axis for axis, bit in enumerate(members(scope)) if bit & summed])
            put((scope & ~summed, np.add.reduce(self._product(scope, bucket), axes, keepdims=True)))
        return buckets[last]

    def _product(self, whole: int, parts: list[Part]) -> Array:
        """The smallest tables are multiplied first."""
        shape = self._shape
        aligned = [cells.reshape(shape(whole, scope)) for scope, cells in parts]
        aligned.sort(key=_SIZE)
        product: Array = functools.reduce(np.multiply, aligned)
        return product

    def _shape_within(self, whole: int, scope: int) -> tuple[int, ...]:
        return tuple([self.size[bit] if bit & scope else 1 for bit in self._members(whole)])


def members(scope: int) -> tuple[int, ...]:
    """The bits of a set, lowest first."""
    bits = []
    while scope:
        lowest = scope & -scope
        bits.append(lowest)
        scope ^= lowest
    return tuple(bits)
