"""Statements: what can be said of formulas and of events, and be true or false."""

import itertools
from dataclasses import dataclass
from typing import ClassVar

from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var

Events = tuple[Node, ...]


@dataclass(frozen=True)
class Statement(Node):
    def as_row(self) -> tree.Row:
        """The statement as formulas and signs, for printing."""
        raise NotImplementedError


@dataclass(frozen=True)
class Relation(Statement):
    """Two formulas, which stand in the relation at all states of their free variables where both are defined."""

    left: Node
    right: Node

    sign: ClassVar[str]

    def as_row(self) -> tree.Row:
        return tree.Row((self.left, self.sign, self.right))


class Equal(Relation):
    sign = "="


class Definition(Relation):
    """From here on, the name on the left stands for the formula on the right."""

    sign = ":="


class Proportional(Relation):
    """One side is a multiple of the other, and the multiple is the same at all states."""

    sign = "∝"


class Approximately(Relation):
    """The right side is the left, correctly rounded at its last digit."""

    sign = "≈"


class Less(Relation):
    sign = "<"


class Unequal(Relation):
    """The two differ, at least at some states or some values of the parameters."""

    sign = "≠"


@dataclass(frozen=True)
class Independent(Statement):
    """P(left, right | given) = P(left | given) P(right | given), at all states of the bare variables."""

    left: Events
    right: Events
    given: Events = ()

    def as_row(self) -> tree.Row:
        sides = (tree.joined(self.left), "⊥", tree.joined(self.right))
        return tree.Row((*sides, "|", tree.joined(self.given)) if self.given else sides)


@dataclass(frozen=True)
class DistributedAs(Statement):
    """The variable's distribution is of a named family, such as `normal` with a mean and a variance."""

    variable: Var
    given: Events
    family: str
    parameters: tuple[Node, ...]

    def as_row(self) -> tree.Row:
        condition = ("|", tree.joined(self.given)) if self.given else ()
        return tree.Row((self.variable, *condition, "∼", tree.Apply(self.family, self.parameters)))


@dataclass(frozen=True)
class At(Statement):
    """A relation at one row of a table: its bare variables have these states."""

    states: tuple[tree.Is, ...]
    relation: Relation

    def as_row(self) -> tree.Row:
        return tree.Row((tree.joined(self.states), ":", self.relation))


@dataclass(frozen=True)
class Denied(Statement):
    statement: Statement

    def as_row(self) -> tree.Row:
        return tree.Row(("¬", "(", self.statement, ")"))


def equal_chain(*sides: Node) -> list[Equal]:
    return [Equal(left, right) for left, right in itertools.pairwise(sides)]


def whether(is_true: bool, statement: Statement) -> Statement:
    """The statement, or its denial."""
    return statement if is_true else Denied(statement)
