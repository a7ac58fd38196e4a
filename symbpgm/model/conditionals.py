"""The kinds of conditional distribution: a table, a normal with its parameters, or only the child and its parents."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import sympy
from sympy import Expr, Symbol

from symbpgm.model.cells import Cells
from symbpgm.model.factor import Argument, Factor
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy


class Conditional(Factor):
    """The distribution of the last variable of the scope, given the others."""

    @cached_property
    def child(self) -> str:
        return self.scope[-1]

    def node(self, argument: Argument = Var) -> Node:
        return tree.Probability((argument(self.child),), tuple(map(argument, self.parents)))

    def with_cells(self, cells: Cells) -> "TableConditional":
        return TableConditional(self.name, self.variables, cells)


class BareConditional(Conditional):
    has_numbers = False


@dataclass(frozen=True, eq=False, repr=False)
class TableConditional(Conditional):
    cells: Cells

    @property
    def entries(self) -> Cells:
        return self.cells


class Normal(NamedTuple):
    mean: Expr
    variance: Expr

    def density(self, x: Symbol) -> Expr:
        return sympy.exp(-((x - self.mean) ** 2) / (2 * self.variance)) / sympy.sqrt(2 * sympy.pi * self.variance)


@dataclass(frozen=True, eq=False, repr=False)
class NormalConditional(Conditional):
    normals: tuple[Normal, ...]
    """One for each row of the discrete parents. A mean may be a formula in the continuous ones."""

    @cached_property
    def entries(self) -> Cells:
        densities = [normal.density(Symbol(self.child)) for normal in self.normals]
        return Cells.of(densities, [len(self.variables[name]) for name in self.axes])

    def shown(self, assignment: Mapping[str, str], decimals: bool) -> Node:
        return super().shown(assignment, decimals=False)

    def named(self, assignment: Mapping[str, str], decimals: bool) -> Node:
        """As normal(mean, variance)."""
        normals = dict(zip(self.rows(), self.normals, strict=True))
        moments = normals[tuple(assignment[name] for name in self.axes)]
        return tree.Row((tree.State("normal"), "(", tree.joined(from_sympy(each, decimals) for each in moments), ")"))

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        return replace(self, normals=tuple(Normal(change(mean), change(variance)) for mean, variance in self.normals))


def bare_conditional(variables: Mapping[str, Words]) -> BareConditional:
    """The child is the last of the variables."""
    *_, child = variables
    return BareConditional(f"P({child})", variables)


def conditional(variables: Mapping[str, Words], cells: Cells) -> TableConditional:
    """The child is the last of the variables."""
    *_, child = variables
    return TableConditional(f"P({child})", variables, cells)
