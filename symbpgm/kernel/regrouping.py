"""Choosing which two tables to multiply first, by the cost in digits as well as in cells.

An order of elimination is one way to bracket the product of the tables. Trying (ab)c as a(bc), all over the tree and
many times, finds brackets that no greedy order does, and that keep the numbers short where the tables are large.
"""

import functools
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.kernel.tables import Table

# One try takes about a tenth of the time that this much cost does.
_COST_PER_TRY = 2_000_000
_MOST_SWEEPS, _HEAT = 1_000, 0.5


class Contraction(NamedTuple):
    """Multiply the numbered tables, which gives that many cells, and sum out the variables."""

    variables: tuple[str, ...]
    inputs: tuple[int, ...]
    cells: int
    result_cells: int


@dataclass(eq=False, slots=True)
class _Product:
    """A given table, or the product of two others summed down to `scope`, which has a bit for each variable."""

    number: int
    scope: int
    bits: int
    parts: tuple["_Product", ...] = ()


def work(left: int, right: int, product: int, result: int) -> int:
    """For one prime, from the cells of the tables. To move a cell takes about as long as eight multiplications."""
    return 8 * (left + right + result) + product


def regrouped(
    sums: Mapping[int, Contraction], given: Mapping[int, Table], sizes: Mapping[str, int], free: int
) -> dict[int, Contraction]:
    """Sums of two tables at a time that give the same results. They are numbered from `free` on."""
    names = list(dict.fromkeys(name for table in given.values() for name in table.scope))
    bit = {name: 1 << place for place, name in enumerate(names)}

    def members(scope: int) -> Iterator[str]:
        while scope:
            yield names[(scope & -scope).bit_length() - 1]
            scope &= scope - 1

    @functools.cache
    def cells(scope: int) -> int:
        return cells(scope & (scope - 1)) * sizes[names[(scope & -scope).bit_length() - 1]] if scope else 1

    def cost(left: int, right: int, result: int, bits: int) -> int:
        return work(cells(left), cells(right), cells(left | right), cells(result)) * (bits + 24)

    live = {held: _Product(held, sum(map(bit.__getitem__, t.scope)), t.bits) for held, t in given.items()}
    products: list[_Product] = []
    for number, each in sums.items():
        rest = [live.pop(held) for held in each.inputs]
        while len(rest) > 1:
            rest.sort(key=lambda part: cells(part.scope), reverse=True)
            first = rest.pop()
            rest.remove(second := min(rest[-8:], key=lambda part: cells(part.scope | first.scope)))
            rest.append(
                _Product(free + len(products), first.scope | second.scope, first.bits + second.bits, (first, second))
            )
            products.append(rest[-1])
        live[number] = rest[0]
        rest[0].scope &= ~sum(map(bit.__getitem__, each.variables))
    _anneal(products, cost)

    found, stack = [], list(live.values())
    while stack:
        if parts := (product := stack.pop()).parts:
            whole = parts[0].scope | parts[1].scope
            inputs = tuple(part.number for part in parts)
            found.append(
                (
                    product.number,
                    Contraction(tuple(members(whole & ~product.scope)), inputs, cells(whole), cells(product.scope)),
                )
            )
            stack += parts
    return dict(reversed(found))


def _anneal(products: list[_Product], cost: Callable[[int, int, int, int], int]) -> None:
    def total() -> int:
        return sum(cost(each.parts[0].scope, each.parts[1].scope, each.scope, each.bits) for each in products)

    chance, before, start = random.Random(16), total(), [(each.scope, each.bits, each.parts) for each in products]
    sweeps = min(_MOST_SWEEPS, before // (_COST_PER_TRY * len(products)))
    for left in reversed(range(sweeps)):
        heat = _HEAT * min(1, sweeps / 200) * left / sweeps
        for outer in products:
            inner, c = outer.parts if (pick := chance.getrandbits(2)) & 1 else outer.parts[::-1]
            if not inner.parts:
                inner, c = c, inner
                if not inner.parts:
                    continue
            a, b = inner.parts if pick & 2 else inner.parts[::-1]
            scope, bits = (b.scope | c.scope) & (a.scope | outer.scope), b.bits + c.bits
            old = cost(a.scope, b.scope, inner.scope, inner.bits) + cost(inner.scope, c.scope, outer.scope, outer.bits)
            new = cost(b.scope, c.scope, scope, bits) + cost(a.scope, scope, outer.scope, outer.bits)
            if new * chance.random() ** heat <= old:
                inner.scope, inner.bits, inner.parts, outer.parts = scope, bits, (b, c), (a, inner)
    # The limits were checked on the plan, so nothing dearer may run.
    if total() > before:
        for each, state in zip(products, start, strict=True):
            each.scope, each.bits, each.parts = state
