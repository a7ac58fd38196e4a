"""What follows from some independences by the graphoid axioms, each statement with its shortest derivation."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbpgm.support.errors import LimitError

Names = frozenset[str]
Extra = Literal["intersection", "composition"]
"""Intersection needs a positive distribution. Composition, from X ⊥ Y and X ⊥ W to X ⊥ Y, W, holds only of graphs."""
_MOST_STATEMENTS = 30_000


class Triple(NamedTuple):
    """left ⊥ right | given."""

    left: Names
    right: Names
    given: Names


@dataclass(frozen=True, eq=False)
class Derived:
    statement: Triple
    axiom: str
    """Or "given"."""
    premises: tuple["Derived", ...] = ()

    def in_order(self) -> list["Derived"]:
        """It and all that it rests on, each after its own premises."""
        return list(dict.fromkeys([*(each for premise in self.premises for each in premise.in_order()), self]))


def _splits(names: Names) -> Iterator[tuple[Names, Names]]:
    """Each way to part the names in two."""
    for count in range(1, len(names)):
        for part in itertools.combinations(sorted(names), count):
            yield frozenset(part), names.difference(part)


class _Closure:
    def __init__(self, also: Extra | None) -> None:
        self.also = also
        self.known: dict[Triple, Derived] = {}
        self._by_condition: dict[tuple[Names, Names], list[Derived]] = defaultdict(list)
        self._by_the_rest: dict[tuple[Names, Names], list[Derived]] = defaultdict(list)

    def add(self, new: Derived) -> Iterator[Derived]:
        """Learn a statement, and give what follows from it in one step."""
        x, y, z = new.statement
        self.known[new.statement] = new
        self._by_condition[x, z].append(new)
        self._by_the_rest[x, y | z].append(new)
        yield Derived(Triple(y, x, z), "symmetry", (new,))
        for kept, other in _splits(y):
            yield Derived(Triple(x, kept, z), "decomposition", (new,))
            yield Derived(Triple(x, kept, z | other), "weak-union", (new,))
        for second in self._by_condition[x, y | z]:
            yield _contracted(new, second)
        for first in self._by_the_rest[x, z]:
            yield _contracted(first, new)
        if self.also:
            yield from self._by_the_extra_rule(new, self.also)

    def _by_the_extra_rule(self, new: Derived, rule: Extra) -> Iterator[Derived]:
        x, y, z = new.statement
        partners = self._by_the_rest[x, y | z] if rule == "intersection" else self._by_condition[x, z]
        for partner in partners:
            w = partner.statement.right
            if w.isdisjoint(y):
                yield Derived(Triple(x, y | w, z - w), rule, (partner, new))


def _contracted(first: Derived, second: Derived) -> Derived:
    """X ⊥ Y | Z and X ⊥ W | Y, Z give X ⊥ Y, W | Z."""
    x, y, z = first.statement
    return Derived(Triple(x, y | second.statement.right, z), "contraction", (first, second))


def closure(
    premises: Sequence[Triple], goals: Sequence[Triple] = (), also: Extra | None = None
) -> dict[Triple, Derived]:
    """All that follows, or enough of it to reach the goals.

    >>> a, b, c, none = map(frozenset, ("a", "b", "c", ""))
    >>> closure([Triple(a, b | c, none)])[Triple(a, b, c)].axiom
    'weak-union'
    """
    found = _Closure(also)
    count = itertools.count()
    waiting = [(0, next(count), Derived(each, "given")) for each in premises]
    lengths: dict[Triple, int] = {}
    while waiting and not (goals and all(goal in found.known for goal in goals)):
        length, _, new = heapq.heappop(waiting)
        if new.statement in found.known:
            continue
        if len(found.known) >= _MOST_STATEMENTS:
            raise LimitError(f"more than {_MOST_STATEMENTS:,} independences follow from these, which is the limit.")
        lengths[new.statement] = length
        for consequence in found.add(new):
            if consequence.statement not in found.known:
                longer = 1 + sum(lengths[each.statement] for each in consequence.premises)
                heapq.heappush(waiting, (longer, next(count), consequence))
    return found.known
