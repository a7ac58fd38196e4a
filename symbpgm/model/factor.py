"""A factor: a table or a formula over some variables."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType

import sympy
from sympy import Expr

from symbpgm.exact.numbers import number, rational
from symbpgm.model.cells import Array, Cells
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.notebooks import ShownInNotebooks


def state_number(state: str) -> Expr | None:
    value = number(state)
    return None if value is None else rational(value)


@dataclass(frozen=True, eq=False, repr=False)
class Factor(ShownInNotebooks):
    """A conditional, a potential or a joint table. In a model that is only a graph it has a scope and no entries.

    `name`, `scope`, `child`, `table`, `expression` and indexing by states are public.
    """

    name: str
    variables: Mapping[str, tuple[str, ...]]
    """The states of each variable of the scope. A conditional's child is last, and a continuous variable has none."""
    cells: Cells | None = None
    """Factors that hold the very same object are one table, as are the steps of a hidden Markov model."""
    child: str | None = None
    written: Array | None = None
    """Each entry as its author typed it."""
    formula: Node | None = None
    formula_value: Expr | None = None
    energy: "Factor | None" = None
    """The term E, where this factor is exp(-E)."""
    event: Node | None = None
    """The event, where this factor is its indicator."""
    is_joint: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "variables", MappingProxyType(dict(self.variables)))

    @cached_property
    def scope(self) -> tuple[str, ...]:
        return tuple(self.variables)

    @cached_property
    def axes(self) -> tuple[str, ...]:
        """The discrete variables, which index the table."""
        return tuple(name for name, states in self.variables.items() if states)

    @property
    def parents(self) -> tuple[str, ...]:
        return self.scope[:-1]

    @property
    def entries(self) -> Cells:
        if self.cells is None:
            raise SymbpgmError(f"{self!r} has no numbers: the model is only a graph.")
        return self.cells

    def rows(self) -> Iterator[tuple[str, ...]]:
        return itertools.product(*(self.variables[name] for name in self.axes))

    def index(self, assignment: Mapping[str, str]) -> tuple[int, ...]:
        return tuple(self.variables[name].index(assignment[name]) for name in self.axes)

    def shown(self, assignment: Mapping[str, str], decimals: bool) -> Node:
        index = self.index(assignment)
        return (self.written is not None and self.written[index]) or from_sympy(self.entries[index], decimals)

    def __getitem__(self, states: object) -> Expr:
        """The entry at some states, given in the order of `scope`."""
        row = [str(state) for state in (states if isinstance(states, tuple) else (states,))]
        if len(row) != len(self.axes):
            raise SymbpgmError(f"{self!r} takes a state for each of {', '.join(self.axes)}, but got {len(row)}.")
        for name, state in zip(self.axes, row, strict=True):
            if state not in self.variables[name]:
                raise SymbpgmError(unknown(f"state of {name}", state, self.variables[name]))
        return self.entries[self.index(dict(zip(self.axes, row, strict=True)))]

    @cached_property
    def table(self) -> Mapping[tuple[str, ...], Expr]:
        """Each entry by its states, which are in the order of `scope`."""
        return MappingProxyType(dict(zip(self.rows(), self.entries.values(), strict=True)))

    @cached_property
    def expression(self) -> Expr:
        """The factor as one sympy expression in symbols named after its variables.

        Where a variable's states are not all numbers, they are numbered from 0.
        """
        if self.cells is None:
            return sympy.Function("P" if self.child else self.name)(*map(sympy.Symbol, self._written_order()))
        if self.formula_value is not None:
            return self.formula_value
        tests = []
        for name in self.axes:
            numbers = [state_number(state) for state in self.variables[name]]
            codes = range(len(numbers)) if None in numbers else numbers
            tests.append([sympy.Eq(sympy.Symbol(name), code) for code in codes])
        cases = zip(self.cells.values(), itertools.product(*tests), strict=True)
        return sympy.Piecewise(*((value, sympy.And(*case)) for value, case in cases), evaluate=not tests)

    def _written_order(self) -> tuple[str, ...]:
        return (self.child, *self.parents) if self.child else self.scope

    def node(self, argument: Callable[[str], Node] = tree.Var) -> Node:
        """How the factor is written in a formula, with `argument(name)` for each variable."""
        if self.event is not None:
            return tree.Indicator(self.event)
        if self.energy is not None:
            return tree.Call("exp", tree.Negative(self.energy.node(argument)))
        arguments = tuple(map(argument, self._written_order()))
        if self.child:
            return tree.Probability(arguments[:1], arguments[1:])
        return tree.Probability(arguments) if self.is_joint else tree.Apply(self.name, arguments)

    def mapped(self, change: Callable[[Expr], Expr]) -> "Factor":
        """The factor with `change` applied to each entry."""
        return replace(
            self,
            cells=Cells.of([change(value) for value in self.entries.values()], self.entries.entries.shape),
            written=None,
            formula=None,
            formula_value=None if self.formula_value is None else change(self.formula_value),
        )

    def __repr__(self) -> str:
        return text(self.node())


def conditional(child: str, variables: Mapping[str, tuple[str, ...]], cells: Cells | None = None) -> Factor:
    return Factor(f"P({child})", variables, cells, child)


def expert(term: Factor) -> Factor:
    """The potential exp(-E) of one term of an energy."""
    return replace(term.mapped(lambda value: sympy.exp(-value)), energy=term)


def normal_parameters(density: Expr, variable: str) -> tuple[Expr, Expr]:
    """The mean and the variance of a normal density, whose logarithm has the slope (mean - x)/variance."""
    x = sympy.Symbol(variable)
    slope = sympy.Add(*(part.args[0] for part in sympy.Mul.make_args(density) if isinstance(part, sympy.exp))).diff(x)
    variance = sympy.cancel(-1 / slope.diff(x))
    return sympy.expand(slope.subs(x, 0) * variance), variance
