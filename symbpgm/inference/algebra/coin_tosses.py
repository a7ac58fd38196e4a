"""Small distributions that have some independences and lack another: equally likely rows, mostly of coins and their sums."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbpgm.inference.algebra.graphoid import Names, Triple

Column = tuple[int, ...]
"""A variable's state in each row."""
_MOST_TRIED = 12_000
_MOST_FOR_ANY_ROWS = 4
_MOST_ROWS = 7


@dataclass(frozen=True)
class Outcomes:
    """A distribution whose rows are equally likely."""

    columns: dict[str, Column]

    @cached_property
    def rows(self) -> list[tuple[int, ...]]:
        return list(zip(*self.columns.values(), strict=True))

    def _states(self, names: Names) -> list[tuple[int, ...]]:
        places = [place for place, name in enumerate(self.columns) if name in names]
        return [tuple(row[place] for place in places) for row in self.rows]

    def failing_row(self, statement: Triple) -> dict[str, int] | None:
        """A row at which P(x, y, z) P(z) is not P(x, z) P(y, z). If the rows that occur all agree, so do the others."""
        x, y, z = statement
        states = [self._states(names) for names in (x | y | z, z, x | z, y | z)]
        counts = [Counter(each) for each in states]
        for place, row in enumerate(self.rows):
            xyz, only_z, xz, yz = (count[each[place]] for count, each in zip(counts, states, strict=True))
            if xyz * only_z != xz * yz:
                return dict(zip(self.columns, row, strict=True))
        return None


def _sums_of_tosses(count: int, tosses: int, sides: int) -> Iterator[list[Column]]:
    """Each way for so many variables to be sums, modulo `sides`, of so many fair tosses that are all used."""
    outcomes = list(itertools.product(range(sides), repeat=tosses))

    def column(weights: Sequence[int]) -> Column:
        return tuple(sum(a * b for a, b in zip(weights, outcome, strict=False)) % sides for outcome in outcomes)

    def extended(columns: list[Column], used: int) -> Iterator[list[Column]]:
        if len(columns) == count:
            yield from [columns] if used == tosses else []
            return
        if used < tosses:
            yield from extended([*columns, column([0] * used + [1])], used + 1)
        for weights in itertools.product(range(sides), repeat=used):
            is_a_multiple_of_another = next((weight for weight in weights if weight), 1) != 1
            if not is_a_multiple_of_another and count - len(columns) > tosses - used:
                yield from extended([*columns, column(weights)], used)

    return extended([], 0)


def _candidates(count: int) -> Iterator[list[Column]]:
    """Those with the fewest rows come first."""
    for tosses in range(1, count):
        yield from _sums_of_tosses(count, tosses, sides=2)
    yield from _sums_of_tosses(count, 2, sides=3)
    if count > _MOST_FOR_ANY_ROWS:
        return
    for tosses, place in itertools.product((2, 3), range(count)):  # one variable is a pair of coins
        for *columns, second in _sums_of_tosses(count + 1, tosses, sides=2):
            columns[place] = tuple(a + 2 * b for a, b in zip(columns[place], second, strict=True))
            yield columns
    first, *others = itertools.product((0, 1), repeat=count)
    for more in range(2, _MOST_ROWS):
        for rows in itertools.combinations(others, more):
            yield list(zip(first, *rows, strict=True))


def refuting(names: Sequence[str], premises: Sequence[Triple], goal: Triple) -> Outcomes | None:
    """A distribution in which the premises hold and the goal does not, if a small one is found.

    >>> a, b, c, none = map(frozenset, ("a", "b", "c", ""))
    >>> refuting("abc", [Triple(a, b, none)], Triple(a, b, c)).rows
    [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    """
    for columns in itertools.islice(_candidates(len(names)), _MOST_TRIED):
        example = Outcomes(dict(zip(names, columns, strict=True)))
        if example.failing_row(goal) and not any(map(example.failing_row, premises)):
            return example
    return None
