"""A factor, and its undirected kinds: a potential, a term of an energy, a joint table and the indicator of an event."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Self

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.numbers import number, rational
from symbpgm.model.cells import Cells, FormulaCells
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.notebooks import ShownInNotebooks
from symbpgm.support.values import Immutable

Argument = Callable[[str], Node]
"""Gives what to write for a variable, by its name."""


def state_number(state: str) -> Expr | None:
    value = number(state)
    return None if value is None else rational(value)


@dataclass(frozen=True, eq=False, repr=False)
class Factor(Immutable, ShownInNotebooks):
    """A conditional, a potential or a joint table. In a model that is only a graph it has a scope and no entries.

    `name`, `scope`, `child`, `table`, `expression` and indexing by states are public.
    """

    name: str
    variables: Mapping[str, Words]
    """The states of each variable of the scope. A conditional's child is last, and a continuous variable has none."""

    has_numbers: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._read_only("variables")

    @cached_property
    def scope(self) -> Words:
        return tuple(self.variables)

    @cached_property
    def axes(self) -> Words:
        """The discrete variables, which index the table."""
        return tuple(name for name, states in self.variables.items() if states)

    @property
    def child(self) -> str | None:
        return None

    @property
    def parents(self) -> Words:
        return self.scope[:-1]

    @property
    def entries(self) -> Cells:
        raise SymbpgmError(f"{self!r} has no numbers: the model is only a graph.")

    @property
    def as_written(self) -> "Factor":
        """The factor whose table the author gave. That of exp(-E) is the energy term E."""
        return self

    def rows(self) -> Iterator[Words]:
        return itertools.product(*(self.variables[name] for name in self.axes))

    def index(self, assignment: Mapping[str, str]) -> tuple[int, ...]:
        return tuple(self.variables[name].index(assignment[name]) for name in self.axes)

    def shown(self, assignment: Mapping[str, str], decimals: bool) -> Node:
        return self.entries.shown(self.index(assignment), decimals)

    def __getitem__(self, states: object) -> Expr:
        """The entry at some states, given in the order of `scope`."""
        row = [str(state) for state in states] if isinstance(states, tuple) else [str(states)]
        if len(row) != len(self.axes):
            raise SymbpgmError(f"{self!r} takes a state for each of {', '.join(self.axes)}, but got {len(row)}.")
        for name, state in zip(self.axes, row, strict=True):
            if state not in self.variables[name]:
                raise SymbpgmError(unknown(f"state of {name}", state, self.variables[name]))
        return self.entries[self.index(dict(zip(self.axes, row, strict=True)))]

    @cached_property
    def table(self) -> Mapping[Words, Expr]:
        """Each entry by its states, which are in the order of `scope`."""
        return MappingProxyType(dict(zip(self.rows(), self.entries.values(), strict=True)))

    @cached_property
    def expression(self) -> Expr:
        """The factor as one sympy expression in symbols named after its variables.

        Where a variable's states are not all numbers, they are numbered from 0.
        """
        if not self.has_numbers:
            if self.child:
                return sympy.Function("P")(Symbol(self.child), *map(Symbol, self.parents))
            return sympy.Function(self.name)(*map(Symbol, self.scope))
        if isinstance(self.entries, FormulaCells):
            return self.entries.formula
        tests = []
        for name in self.axes:
            numbers = [state_number(state) for state in self.variables[name]]
            codes = range(len(numbers)) if None in numbers else numbers
            tests.append([sympy.Eq(Symbol(name), code) for code in codes])
        cases = zip(self.entries.values(), itertools.product(*tests), strict=True)
        return sympy.Piecewise(*((value, sympy.And(*case)) for value, case in cases), evaluate=not tests)

    def node(self, argument: Argument = Var) -> Node:
        """How the factor is written in a formula."""
        return tree.Apply(self.name, tuple(map(argument, self.scope)))

    def with_cells(self, cells: Cells) -> "Factor":
        """The same kind of factor with another table as written."""
        return Potential(self.name, self.variables, cells)

    def mapped(self, change: Callable[[Expr], Expr]) -> "Factor":
        """The factor with `change` applied to each entry as written."""
        return self.with_cells(self.as_written.entries.mapped(change))

    def __repr__(self) -> str:
        return text(self.node())


class BarePotential(Factor):
    """A potential of which only the scope is known."""

    has_numbers = False


@dataclass(frozen=True, eq=False, repr=False)
class TableFactor(Factor):
    cells: Cells

    @property
    def entries(self) -> Cells:
        return self.cells

    def with_cells(self, cells: Cells) -> Self:
        return replace(self, cells=cells)


class Potential(TableFactor):
    """A table of weights, which need not sum to 1."""


class JointFactor(TableFactor):
    """The probability of each assignment of all the variables."""

    def node(self, argument: Argument = Var) -> Node:
        return tree.Probability(tuple(map(argument, self.scope)))


@dataclass(frozen=True, eq=False, repr=False)
class EventFactor(TableFactor):
    """1 where the event holds, and 0 elsewhere."""

    event: Node

    def node(self, argument: Argument = Var) -> Node:
        return tree.Indicator(self.event)


@dataclass(frozen=True, eq=False, repr=False)
class Expert(Factor):
    """The potential exp(-E) of one term of an energy."""

    energy: Cells

    @cached_property
    def entries(self) -> Cells:
        return self.energy.mapped(lambda value: sympy.exp(-value))

    @cached_property
    def as_written(self) -> Factor:
        return Potential(self.name, self.variables, self.energy)

    def node(self, argument: Argument = Var) -> Node:
        return tree.Call("exp", tree.Negative(super().node(argument)))

    def with_cells(self, cells: Cells) -> Self:
        return replace(self, energy=cells)
