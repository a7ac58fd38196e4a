"""Summing a hidden parent into its only child, once for the model. No evidence enters, so every question can use the result."""

import graphlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symbpgm.kernel.sweep import Part, Sweeper, members
from symbpgm.kernel.zeros import states_from_the_roots
from symbpgm.model.factor import Factor

# A table may grow to this many cells as it takes in a parent. One of many more is left alone.
_SMALL = 120
_LARGE = 3_000
_MOST_REMEMBERED = 20_000


class Family(NamedTuple):
    """The table of a variable, with some of its ancestors summed out."""

    variables: int
    """The variable and those ancestors."""
    part: Part
    denominator: int
    passed_over: tuple["Family", ...]
    """The tables of parents that would have made it too large."""


class Ancestry:
    """The tables that a question needs of a Bayesian network. Here B and E go into the table of A, and A into that of J:

    >>> import symbpgm
    >>> model = symbpgm.load("burglary")
    >>> (family,) = Ancestry(model.conditionals).families(["J"])
    >>> _, cells = family.part
    >>> round(cells.flat[0] / cells.sum(), 4)
    0.0521
    """

    def __init__(self, conditionals: Mapping[str, Factor]) -> None:
        order = list(
            graphlib.TopologicalSorter({name: each.parents for name, each in conditionals.items()}).static_order()
        )
        self.states = states_from_the_roots({name: conditionals[name] for name in order})
        """Those that each variable can have. The tables leave out the rest."""
        self.sweeper = Sweeper(self.states)
        bit = self.sweeper.bit
        self._tables = {bit[name]: conditionals[name] for name in order}
        self._children = dict.fromkeys(self._tables, 0)
        self._ancestors: dict[str, int] = {}
        for name in order:
            self._ancestors[name] = bit[name]
            for parent in conditionals[name].parents:
                self._ancestors[name] |= self._ancestors[parent]
                self._children[bit[parent]] |= bit[name]
        self._families: dict[int, Family] = {}

    def bearing_on(self, asked: Iterable[str], observed: Mapping[str, int]) -> list[str]:
        """The observed variables, without those that cannot matter, since no shared ancestor leads to what is asked.

        One that might be impossible is kept, so that the question is refused.
        """
        reached = 0
        for name in asked:
            reached |= self._ancestors[name]
        apart = dict(observed)
        while joined := [name for name in apart if self._ancestors[name] & reached]:
            for name in joined:
                reached |= self._ancestors[name]
                del apart[name]
        if apart and all(map(self._is_always_possible, apart, apart.values())):
            return [name for name in observed if name not in apart]
        return list(observed)

    def _is_always_possible(self, name: str, place: int) -> bool:
        factor = self._tables[self.sweeper.bit[name]]
        column = factor.variables[name].index(self.states[name][place])
        return not factor.entries.has_zero or bool(factor.entries.nonzero[..., column].all())

    def families(self, named: Iterable[str]) -> list[Family]:
        """Their product is the joint of the named variables and of some ancestors. All the rest are summed out."""
        relevant = kept = 0
        for name in named:
            relevant |= self._ancestors[name]
            kept |= self.sweeper.bit[name]
        needed: list[Family] = []
        offered: dict[int, list[Family]] = {}
        for variable in members(relevant):  # parents come first
            family = self._family(variable, offered.get(variable, ()))
            needed += family.passed_over
            children = self._children[variable] & relevant
            if children.bit_count() == 1 and not variable & kept:
                offered.setdefault(children, []).append(family)
            else:
                needed.append(family)
        return needed

    def _family(self, variable: int, parents: Iterable[Family]) -> Family:
        offered = variable
        for parent in parents:
            offered |= parent.variables
        family = self._families.get(offered)
        if family is None:
            if len(self._families) > _MOST_REMEMBERED:
                self._families.clear()
            family = self._families[offered] = self._absorbed(variable, parents)
        return family

    def _absorbed(self, variable: int, parents: Iterable[Family]) -> Family:
        sweeper = self.sweeper
        factor = self._tables[variable]
        variables, part, denominator = variable, sweeper.lowered(factor), factor.entries.denominator or 1
        passed_over = []
        for parent in parents:
            own = 1 << (parent.variables.bit_length() - 1)  # the highest bit, since its ancestors come before it
            scope = part[0] | parent.part[0]
            cells = sweeper.cells(scope)
            if cells <= _LARGE and cells // sweeper.size[own] <= max(_SMALL, part[1].size):
                part = sweeper.summed(own, part, parent.part)
                variables |= parent.variables
                denominator *= parent.denominator
            else:
                passed_over.append(parent)
        return Family(variables, part, denominator, tuple(passed_over))
