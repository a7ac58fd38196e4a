"""Choosing which two tables to multiply first, by the cost in digits as well as in cells.

An order of elimination is one way to bracket the product of the tables. Trying (ab)c as a(bc), all over the tree and
many times, finds brackets that no greedy order does, and that keep the numbers short where the tables are large.
"""

import functools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.kernel.tables import Table

# One try takes about a tenth of the time that this much cost does.
_COST_PER_TRY = 2_000_000
_MOST_SWEEPS = 1_000
_HEAT = 0.5


class Contraction(NamedTuple):
    """Multiply the numbered tables, which gives that many cells, and sum out the variables."""

    variables: tuple[str, ...]
    inputs: tuple[int, ...]
    cells: int
    result_cells: int

    @property
    def summands(self) -> int:
        """How many cells of the product go into each cell of the result."""
        return self.cells // self.result_cells


@dataclass(eq=False, slots=True)
class _Product:
    """A given table, or the product of two others summed down to `scope`, which has a bit for each variable."""

    number: int
    scope: int
    bits: int
    parts: tuple["_Product", ...] = ()
    cost: int = 0
    """That of multiplying its two parts."""


def work(left: int, right: int, product: int, result: int) -> int:
    """For one prime, from the cells of the tables. To move a cell takes about as long as eight multiplications."""
    return 8 * (left + right + result) + product


def regrouped(
    sums: Mapping[int, Contraction], given: Mapping[int, Table], sizes: Mapping[str, int], free: int
) -> dict[int, Contraction]:
    """Sums of two tables at a time that give the same results. They are numbered from `free` on."""
    names = list(dict.fromkeys(name for table in given.values() for name in table.scope))
    bit = {name: 1 << place for place, name in enumerate(names)}

    def mask(variables: Iterable[str]) -> int:
        return sum(bit[name] for name in variables)

    def members(scope: int) -> Iterator[str]:
        while scope:
            lowest = scope & -scope
            yield names[lowest.bit_length() - 1]
            scope -= lowest

    @functools.cache
    def cells(scope: int) -> int:
        if not scope:
            return 1
        lowest = scope & -scope
        return sizes[names[lowest.bit_length() - 1]] * cells(scope - lowest)

    def cost(left: int, right: int, result: int, bits: int) -> int:
        return work(cells(left), cells(right), cells(left | right), cells(result)) * (bits + 24)

    # To begin with, each sum multiplies its smallest table by the partner that gives the smallest product, and so on.
    live = {held: _Product(held, mask(table.scope), table.bits) for held, table in given.items()}
    products: list[_Product] = []
    for number, each in sums.items():
        rest = [live.pop(held) for held in each.inputs]
        while len(rest) > 1:
            rest.sort(key=lambda part: cells(part.scope), reverse=True)
            first = rest.pop()
            second = min(rest[-8:], key=lambda part: cells(part.scope | first.scope))
            rest.remove(second)
            product = _Product(
                free + len(products), first.scope | second.scope, first.bits + second.bits, (first, second)
            )
            rest.append(product)
            products.append(product)
        live[number] = rest[0]
        rest[0].scope &= ~mask(each.variables)
    _anneal(products, cost)

    found = {}
    stack = list(live.values())
    while stack:
        product = stack.pop()
        if product.parts:
            left, right = product.parts
            whole = left.scope | right.scope
            summed = tuple(members(whole & ~product.scope))
            found[product.number] = Contraction(summed, (left.number, right.number), cells(whole), cells(product.scope))
            stack += product.parts
    return dict(reversed(found.items()))


def _anneal(products: list[_Product], cost: Callable[[int, int, int, int], int]) -> None:
    """Simulated annealing, in place. A move turns (ab)c into a(bc), and while there is heat it may raise the cost."""
    for each in products:
        each.cost = cost(each.parts[0].scope, each.parts[1].scope, each.scope, each.bits)
    chance = random.Random(16)
    before = sum(each.cost for each in products)
    start = [(each.scope, each.bits, each.parts) for each in products]
    sweeps = min(_MOST_SWEEPS, before // (_COST_PER_TRY * len(products)))
    for remaining in reversed(range(sweeps)):
        heat = _HEAT * min(1, sweeps / 200) * remaining / sweeps
        for outer in products:
            # One random bit says which part is (ab), and another says which of its parts is a.
            pick = chance.getrandbits(2)
            inner, c = outer.parts if pick & 1 else outer.parts[::-1]
            if not inner.parts:
                inner, c = c, inner
                if not inner.parts:
                    continue
            a, b = inner.parts if pick & 2 else inner.parts[::-1]
            # The product bc keeps only the variables that a or the result still needs.
            scope = (b.scope | c.scope) & (a.scope | outer.scope)
            bits = b.bits + c.bits
            inner_cost = cost(b.scope, c.scope, scope, bits)
            outer_cost = cost(a.scope, scope, outer.scope, outer.bits)
            if (inner_cost + outer_cost) * chance.random() ** heat <= inner.cost + outer.cost:
                inner.scope, inner.bits = scope, bits
                inner.parts, inner.cost = (b, c), inner_cost
                outer.parts, outer.cost = (a, inner), outer_cost
    # The limits were checked on the plan, so nothing dearer may run.
    if sum(each.cost for each in products) > before:
        for each, state in zip(products, start, strict=True):
            each.scope, each.bits, each.parts = state
