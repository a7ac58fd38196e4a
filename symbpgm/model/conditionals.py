"""The kinds of conditional distribution: a table, a named family with its parameters, or only the child and its parents."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import sympy
from sympy import Expr, Symbol

from symbpgm.model.cells import Cells
from symbpgm.model.factor import Argument, Factor
from symbpgm.model.families import Member
from symbpgm.notation import tree
from symbpgm.notation.names import Words, true_and_false
from symbpgm.notation.tree import Node, Var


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
        return Member("normal", self).density(x)


@dataclass(frozen=True, eq=False, repr=False)
class FamilyConditional(Conditional):
    members: tuple[Member, ...]
    """One for each row of the discrete parents. A parameter may be a formula in the other parents."""

    @cached_property
    def choosers(self) -> Words:
        """The discrete parents, whose states choose the member."""
        return tuple(name for name in self.parents if self.variables[name])

    def member(self, assignment: Mapping[str, str]) -> Member:
        place = 0
        for name in self.choosers:
            place = place * len(self.variables[name]) + self.variables[name].index(assignment[name])
        return self.members[place]

    @cached_property
    def entries(self) -> Cells:
        densities = [member.density(point) for member in self.members for point in self._points(member)]
        return Cells.of(densities, [len(self.variables[name]) for name in self.axes])

    def _points(self, member: Member) -> list[Expr]:
        """What the density is taken at: a number for each of the child's states, or else the child itself."""
        states = self.variables[self.child]
        if not states:
            return [Symbol(self.child)]
        if member.name == "categorical":
            return list(map(sympy.Integer, range(len(states))))
        if member.name == "bernoulli" and (truth := true_and_false(states)):
            return [sympy.Integer(state == truth[0]) for state in states]
        return list(map(sympy.Integer, states))

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        members = (Member(name, tuple(map(change, parameters))) for name, parameters in self.members)
        return replace(self, members=tuple(members))


class NormalConditional(FamilyConditional):
    @property
    def normals(self) -> tuple[Normal, ...]:
        return tuple(Normal(*member.parameters) for member in self.members)

    def shown(self, assignment: Mapping[str, str], decimals: bool) -> Node:
        return super().shown(assignment, decimals=False)


def bare_conditional(variables: Mapping[str, Words]) -> BareConditional:
    """The child is the last of the variables."""
    *_, child = variables
    return BareConditional(f"P({child})", variables)


def conditional(variables: Mapping[str, Words], cells: Cells) -> TableConditional:
    """The child is the last of the variables."""
    *_, child = variables
    return TableConditional(f"P({child})", variables, cells)
