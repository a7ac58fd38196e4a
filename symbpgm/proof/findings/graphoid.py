"""Findings about implications between independences. They hold whatever the model is."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.statements import Independent
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.steps import Finding

Row = Mapping[str, int]


class _Sets(NamedTuple):
    x: frozenset[str]
    y: frozenset[str]
    z: frozenset[str]

    @staticmethod
    def of(statement: Independent) -> "_Sets":
        return _Sets(*(frozenset(tree.mentioned(*side)) for side in (statement.left, statement.right, statement.given)))


def _follows(axiom: str, premises: Sequence[_Sets], new: _Sets) -> bool:
    keeps_its_left = all(premise.x == new.x for premise in premises)
    match axiom, premises:
        case "symmetry", [(x, y, z)]:
            return new == (y, x, z)
        case "decomposition", [(_, y, z)]:
            return keeps_its_left and new.y <= y and new.z == z
        case "weak-union", [(_, y, z)]:
            return keeps_its_left and new.y <= y and new.z == z | (y - new.y)
        case "contraction", [(_, y, z), (_, w, given)]:
            return keeps_its_left and given == y | z and (new.y, new.z) == (y | w, z)
        case "intersection", [(_, y, with_w), (_, w, with_y)]:
            return keeps_its_left and new.y == y | w and (with_w, with_y) == (new.z | w, new.z | y)
    return False


@dataclass(frozen=True)
class ByAxiom(Finding):
    axiom: str
    premises: tuple[Independent, ...]
    conclusion: Independent

    def __str__(self) -> str:
        return text(self.conclusion)

    def check(self, context: Context) -> None:
        new = _Sets.of(self.conclusion)
        require(len(new.x | new.y | new.z) == sum(map(len, new)), "its sets overlap")
        require(_follows(self.axiom, list(map(_Sets.of, self.premises)), new), f"it does not follow by {self.axiom}")


@dataclass(frozen=True)
class Implies(Finding):
    """Each step uses only what is supposed or already shown, and the goals are all reached."""

    supposed: tuple[Independent, ...]
    steps: tuple[ByAxiom, ...]
    goals: tuple[Independent, ...]
    is_for_positive: bool = False

    def __str__(self) -> str:
        return "the implication"

    def check(self, context: Context) -> None:
        known = set(map(_Sets.of, self.supposed))
        for step in self.steps:
            require(self.is_for_positive or step.axiom != "intersection", "intersection needs a positive distribution")
            require(known.issuperset(map(_Sets.of, step.premises)), f"{step} rests on what has not been shown")
            step.check(context)
            known.add(_Sets.of(step.conclusion))
        require(known.issuperset(map(_Sets.of, self.goals)), "the conclusion is not reached")


def _is_independent_in(rows: Sequence[Row], statement: Independent) -> bool:
    """Whether P(x, y, z) P(z) = P(x, z) P(y, z) at every combination of the states that occur."""
    x, y, z = _Sets.of(statement)

    def count(names: frozenset[str], states: Row) -> int:
        return sum(all(row[name] == states[name] for name in names) for row in rows)

    for first, second in itertools.product(rows, repeat=2):
        states = {**first, **{name: second[name] for name in y}}
        if count(x | y | z, states) * count(z, states) != count(x | z, states) * count(y | z, states):
            return False
    return True


@dataclass(frozen=True, eq=False)
class AmongRows(Finding):
    """Where these rows are equally likely, the first statements hold and the others do not."""

    rows: Sequence[Row]
    true: tuple[Independent, ...] = ()
    false: tuple[Independent, ...] = ()

    def __str__(self) -> str:
        return "the counterexample"

    def check(self, context: Context) -> None:
        context.budget.spend(len(self.rows) ** 3 * len(self.true + self.false))
        for statement in self.true:
            require(_is_independent_in(self.rows, statement), f"{text(statement)} fails in it")
        for statement in self.false:
            require(not _is_independent_in(self.rows, statement), f"{text(statement)} holds in it")
