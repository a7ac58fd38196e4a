"""Summing a hidden parent into its only child, once for the model. No evidence enters, so every question can use the result."""

import graphlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symbpgm.kernel.sweep import Part, Sweeper, members
from symbpgm.model.factor import Factor

# A table may grow to this many cells as it takes in a parent. One of many more is left alone.
_SMALL = 200
_LARGE = 3_000
_MOST_REMEMBERED = 20_000


class _Family(NamedTuple):
    """The table of a variable, with some of its ancestors summed out."""

    variables: int
    """The variable and those ancestors."""
    part: Part
    passed_over: tuple[Part, ...]
    """The tables of parents that would have made it too large."""


class Ancestry:
    """The tables that a question needs of a Bayesian network. Here B and E go into the table of A, and A into that of J:

    >>> import symbpgm
    >>> model = symbpgm.load("burglary")
    >>> ((_, cells),) = Ancestry(model.conditionals, model.sizes).parts(["J"])
    >>> round(cells.flat[0] / cells.sum(), 4)
    0.0521
    """

    def __init__(self, conditionals: Mapping[str, Factor], sizes: Mapping[str, int]) -> None:
        order = list(
            graphlib.TopologicalSorter({name: each.parents for name, each in conditionals.items()}).static_order()
        )
        self.sweeper = Sweeper({name: sizes[name] for name in order})
        bit = self.sweeper.bit
        self._tables = {bit[name]: conditionals[name] for name in order}
        self._children = dict.fromkeys(self._tables, 0)
        self._ancestors: dict[str, int] = {}
        for name in order:
            self._ancestors[name] = bit[name]
            for parent in conditionals[name].parents:
                self._ancestors[name] |= self._ancestors[parent]
                self._children[bit[parent]] |= bit[name]
        self._families: dict[int, _Family] = {}

    def parts(self, named: Iterable[str]) -> list[Part]:
        """Their product is the joint of the named variables and of some ancestors. All the rest are summed out."""
        relevant = kept = 0
        for name in named:
            relevant |= self._ancestors[name]
            kept |= self.sweeper.bit[name]
        parts: list[Part] = []
        offered: dict[int, list[_Family]] = {}
        for variable in members(relevant):  # parents come first
            family = self._family(variable, offered.get(variable, ()))
            parts += family.passed_over
            children = self._children[variable] & relevant
            if children.bit_count() == 1 and not variable & kept:
                offered.setdefault(children, []).append(family)
            else:
                parts.append(family.part)
        return parts

    def _family(self, variable: int, parents: Iterable[_Family]) -> _Family:
        offered = variable
        for parent in parents:
            offered |= parent.variables
        family = self._families.get(offered)
        if family is None:
            if len(self._families) > _MOST_REMEMBERED:
                self._families.clear()
            family = self._families[offered] = self._absorbed(variable, parents)
        return family

    def _absorbed(self, variable: int, parents: Iterable[_Family]) -> _Family:
        sweeper = self.sweeper
        variables, part = variable, sweeper.lowered(self._tables[variable])
        passed_over = []
        for parent in parents:
            own = 1 << (parent.variables.bit_length() - 1)  # the highest bit, since its ancestors come before it
            scope = part[0] | parent.part[0]
            if sweeper.cells(scope) <= _LARGE and sweeper.cells(scope & ~own) <= max(_SMALL, sweeper.cells(part[0])):
                part = sweeper.summed(scope, own, [part, parent.part])
                variables |= parent.variables
            else:
                passed_over.append(parent.part)
        return _Family(variables, part, tuple(passed_over))
