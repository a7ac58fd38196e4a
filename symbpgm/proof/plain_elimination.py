"""Variable elimination as the textbook writes it, for a model too large to enumerate.

A table is a dict from states to weights, which leaves its zeros out. A weight is anything that adds and multiplies.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from symbpgm.notation.names import Words
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.support.wording import say


class Semiring(Protocol):
    def __add__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...


W = TypeVar("W", bound=Semiring)
_MOST_NEIGHBOURS = 40


@dataclass(frozen=True, eq=False)
class PlainTable(Generic[W]):
    scope: Words
    cells: dict[Words, W]

    def places(self, names: Iterable[str]) -> list[int]:
        return [self.scope.index(name) for name in names]


def eliminate(tables: Iterable[PlainTable[W]], order: Iterable[str], budget: Budget) -> list[PlainTable[W]]:
    """For each variable in turn, multiply the tables that mention it and sum it out.

    >>> tables = [PlainTable(("a",), {("t",): 2, ("f",): 3}), PlainTable(("a", "b"), {("t", "t"): 5, ("f", "t"): 7})]
    >>> eliminate(tables, ["a"], Budget(100))[0].cells
    {('t',): 31}
    """
    order = list(order)
    turn = {name: index for index, name in enumerate(order)}
    # Each table waits in the bucket of the first of its variables to go. The last bucket holds what is left.
    buckets: list[list[PlainTable[W]]] = [[] for _ in range(len(order) + 1)]

    def put(table: PlainTable[W]) -> None:
        buckets[min((turn[name] for name in table.scope if name in turn), default=len(order))].append(table)

    for table in tables:
        put(table)
    for variable, bucket in zip(order, buckets, strict=False):
        put(sum_out(variable, product(bucket, budget)))
        bucket.clear()
    return buckets[-1]


def product(tables: Sequence[PlainTable[W]], budget: Budget) -> PlainTable[W]:
    first, *others = sorted(tables, key=lambda table: len(table.cells))
    for table in others:
        first = _multiply(first, table, budget)
    return first


def _multiply(left: PlainTable[W], right: PlainTable[W], budget: Budget) -> PlainTable[W]:
    """Each row of one times each row of the other that agrees with it."""
    shared = [name for name in right.scope if name in left.scope]
    new = [name for name in right.scope if name not in left.scope]
    shared_on_left, shared_on_right, new_on_right = left.places(shared), right.places(shared), right.places(new)
    agreeing: dict[Words, list[tuple[Words, W]]] = defaultdict(list)
    for row, weight in right.cells.items():
        agreeing[_pick(row, shared_on_right)].append((_pick(row, new_on_right), weight))
    widest = max(map(len, agreeing.values()), default=0)
    budget.spend(len(left.cells) * widest * (1 + _length(left) * _length(right) // 40) // 2 + len(right.cells))
    cells = {
        row + more: weight * other
        for row, weight in left.cells.items()
        for more, other in agreeing[_pick(row, shared_on_left)]
    }
    return PlainTable((*left.scope, *new), cells)


def sum_out(variable: str, table: PlainTable[W]) -> PlainTable[W]:
    place = table.scope.index(variable)
    cells: dict[Words, W] = {}
    for row, weight in table.cells.items():
        rest = row[:place] + row[place + 1 :]
        cells[rest] = cells[rest] + weight if rest in cells else weight
    return PlainTable(table.scope[:place] + table.scope[place + 1 :], cells)


def _pick(row: Words, places: Sequence[int]) -> Words:
    return tuple([row[place] for place in places])


def _length(table: PlainTable[W]) -> int:
    """How long its first few weights are, in terms of a polynomial or in hundreds of digits."""
    lengths = [1]
    for weight in itertools.islice(table.cells.values(), 8):
        if isinstance(weight, int):
            lengths.append(weight.bit_length() // 330)
        elif isinstance(weight, Sized):
            lengths.append(len(weight))
    return max(lengths)


def cheap_order(scopes: Iterable[Words], hidden: Iterable[str], sizes: Mapping[str, int]) -> list[str]:
    """Each time, the variable whose elimination joins the fewest new pairs, and of those the smallest table."""
    around: dict[str, set[str]] = defaultdict(set)
    for scope in scopes:
        for name in scope:
            around[name] |= set(scope) - {name}

    def cost(name: str) -> tuple[int, int, str]:
        new_pairs = sum(len(around[name] - around[other]) - 1 for other in around[name])
        return new_pairs, math.prod(sizes[other] for other in around[name]), name

    costs = {name: cost(name) for name in hidden}
    heap = sorted(costs.values())
    order = []
    while costs:
        *_, name = cheapest = heapq.heappop(heap)
        if costs.get(name) != cheapest:
            continue
        del costs[name]
        order.append(name)
        if len(around[name]) > _MOST_NEIGHBOURS:
            raise CannotCheck(say("cannot-afford"))
        for other in around[name]:
            around[other] |= around[name]
            around[other] -= {name, other}
        for other in around[name] & costs.keys():
            # A hub is dear to score, and stays dear until few neighbours are left.
            if len(around[other]) <= 2 * _MOST_NEIGHBOURS:
                costs[other] = cost(other)
                heapq.heappush(heap, costs[other])
    return order
