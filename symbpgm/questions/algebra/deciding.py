"""Whether two formulas stand in a relation: at all states in a model with numbers, or where they fail to."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import compare
from symbpgm.exact.intervals import Point, sign_at
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.inference.algebra.formulas import Formulas, States
from symbpgm.model.happening import SIGNS_OF_THE_DIFFERENCE
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var

_MOST_SAMPLED = 64
_POINTS_TRIED = 60


class Row(NamedTuple):
    states: States
    left: Expr
    right: Expr


@dataclass
class Outcome:
    rows: list[Row] = field(default_factory=list)
    """Those that were looked at, and at which both sides are defined. Where the claim fails, it does at the last."""
    fails_at: Point | None = None
    is_certain: bool = True
    skipped: int = 0


class Relation(NamedTuple):
    left: Node
    sign: str
    right: Node

    @property
    def node(self) -> Node:
        return tree.Row((self.left, self.sign, self.right))

    @property
    def variables(self) -> tuple[Var, ...]:
        return tree.free_variables(self.node)

    def tested(self, formulas: Formulas, is_sampled: bool = False) -> Outcome:
        """With `is_sampled`, only some of very many states are looked at, which can only show it to be false."""
        outcome = Outcome()
        assignments = self._sample(formulas) if is_sampled else formulas.assignments(self.variables, self.node)
        for states in assignments:
            left, right = formulas.value(self.left, states), formulas.value(self.right, states)
            if left is None or right is None:
                outcome.skipped += 1
                continue
            outcome.rows.append(Row(states, left, right))
            holds, point = self._holds(left, right, formulas.model.domain)
            if holds is None:
                outcome.is_certain = False
            elif not holds:
                outcome.fails_at = point
                break
        return outcome

    def _sample(self, formulas: Formulas) -> Iterator[States]:
        formulas.assignments((), self.node)  # which refuses sums that are too long
        choices = [formulas.model.variables[variable.name] for variable in self.variables]
        rows = itertools.product(*choices)
        if math.prod(map(len, choices)) > _MOST_SAMPLED:
            chance = random.Random(16)
            drawn = (
                tuple(states[int(len(states) * chance.random())] for states in choices) for _ in range(_MOST_SAMPLED)
            )
            return (dict(zip(self.variables, row, strict=True)) for row in drawn)
        return (dict(zip(self.variables, row, strict=True)) for row in rows)

    def _holds(self, left: Expr, right: Expr, domain: Domain) -> tuple[bool | None, Point]:
        """Whether it does at all values of the parameters, with some at which it does not."""
        if self.sign == "=":
            found = compare(left, right, domain)
            return found.equal, found.witness
        gap, allowed = left - right, SIGNS_OF_THE_DIFFERENCE[self.sign]
        always = sign(gap, domain)
        if always in allowed and (0 in allowed or not nonzero_conditions(gap, domain)):
            return True, {}
        if always == 0:
            return False, {}
        for point in domain.points(gap.free_symbols, _POINTS_TRIED):
            if sign_at(gap, point) not in (None, *allowed):
                return False, point
        return None, {}
