"""A plan of elimination, made from scopes and sizes alone, with its cost."""

import functools
import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from symbpgm.graphs.elimination import greedy_steps
from symbpgm.support.limits import DEFAULT

Scope = tuple[str, ...]
# Another try at ordering one variable takes a small part of the time of working through this many cells.
_CELLS_PER_VARIABLE = 60_000
_QUICK_CELLS = 400
_MOST_REMEMBERED_SCOPES = 12
_OUT_OF_REACH = 10**13
_HOPELESS = 2**80


class Elimination(NamedTuple):
    """Multiply the tables numbered in `inputs` and eliminate one variable. The result takes the next number."""

    variable: str
    inputs: tuple[int, ...]
    scope: Scope
    cells: int
    """The size of the product, before the variable is eliminated."""
    maximize: bool


@dataclass(frozen=True)
class Plan:
    steps: tuple[Elimination, ...]
    left: tuple[int, ...]
    """The tables that no step uses. Their product is the result."""
    keep: Scope
    sizes: Mapping[str, int]

    @cached_property
    def result_cells(self) -> int:
        return math.prod(self.sizes[name] for name in self.keep)

    @cached_property
    def cost(self) -> int:
        return sum(step.cells for step in self.steps) + self.result_cells

    @cached_property
    def largest(self) -> int:
        return max([self.result_cells, *(step.cells for step in self.steps)])

    @property
    def order(self) -> Scope:
        return tuple(step.variable for step in self.steps)


def make_plan(
    scopes: Sequence[Scope], order: Sequence[str], keep: Scope, sizes: Mapping[str, int], maximize: Collection[str] = ()
) -> Plan:
    """Eliminate in exactly the given order. The cost is the cells of every product, and of the result.

    >>> plan = make_plan([("a", "b"), ("b", "c")], order="ab", keep=("c",), sizes={"a": 2, "b": 3, "c": 4})
    >>> [(step.variable, step.inputs, step.cells) for step in plan.steps]
    [('a', (0,), 6), ('b', (1, 2), 12)]
    >>> plan.cost
    22
    """
    rank = {name: index for index, name in enumerate(sizes)}
    live = dict(enumerate(scopes))
    holders: dict[str, list[int]] = defaultdict(list)
    for number, scope in live.items():
        for name in scope:
            holders[name].append(number)
    steps = []
    for number, variable in enumerate(order, len(scopes)):
        inputs = tuple([held for held in holders[variable] if held in live])
        others = set().union(*map(live.pop, inputs))
        others.discard(variable)
        live[number] = scope = tuple(sorted(others, key=rank.__getitem__))
        cells = sizes[variable]
        for name in scope:
            holders[name].append(number)
            cells *= sizes[name]
        steps.append(Elimination(variable, inputs, scope, cells, variable in maximize))
    return Plan(tuple(steps), tuple(live), keep, sizes)


def cheapest_plan(
    scopes: Sequence[Scope], summed: Scope, maximized: Scope, keep: Scope, sizes: Mapping[str, int]
) -> Plan:
    """A small plan is remembered, since the variants of a problem differ in their numbers and not in their scopes."""
    is_small = len(scopes) <= _MOST_REMEMBERED_SCOPES
    search = _remembered_search if is_small else _search
    return search(tuple(scopes), summed, maximized, keep, tuple(sizes.items()))


def _search(
    scopes: tuple[Scope, ...], summed: Scope, maximized: Scope, keep: Scope, sized: tuple[tuple[str, int], ...]
) -> Plan:
    """The best of several greedy orders. The search goes on while it costs little beside the plan, or may avert a refusal."""
    sizes = dict(sized)
    count = len(summed) + len(maximized)
    best = list(summed + maximized)
    least_cost = _HOPELESS
    chance = random.Random(16)
    for tries in range(min(60, 20_000 // (count + 1)) + 2):
        heuristic = "min-weight" if tries % 4 == 1 else "min-fill"
        # Each heuristic has one plain try, before chance shakes its scores.
        steps = greedy_steps(scopes, (summed, maximized), sizes, heuristic, chance if tries >= 2 else None)
        if cheaper := _within(least_cost, steps):
            best, least_cost = cheaper
        is_cheap_enough = least_cost < min(_CELLS_PER_VARIABLE * count * (tries + 1), DEFAULT.cells)
        is_out_of_reach = tries > 0 and least_cost > _OUT_OF_REACH
        if count == 0 or is_cheap_enough or is_out_of_reach:
            break
    return make_plan(scopes, best, keep, sizes, set(maximized))


_remembered_search = functools.lru_cache(maxsize=1_000)(_search)


def quick_plan(
    scopes: Sequence[Scope], summed: Scope, maximized: Scope, keep: Scope, sizes: Mapping[str, int]
) -> Plan | None:
    """The plan of min-fill, where it is so cheap that any more thought would take longer than running it."""
    found = _within(_QUICK_CELLS * len(scopes), greedy_steps(scopes, (summed, maximized), sizes, "min-fill"))
    if found is None:
        return None
    order, _ = found
    return make_plan(scopes, order, keep, sizes, set(maximized))


def _within(budget: int, steps: Iterable[tuple[str, int]]) -> tuple[list[str], int] | None:
    """The order and its cost, unless that passes the budget."""
    order, cost = [], 0
    for name, cells in steps:
        order.append(name)
        cost += cells
        if cost >= budget:
            return None
    return order, cost
