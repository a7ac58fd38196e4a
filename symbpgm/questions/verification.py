"""Having the evaluator confirm every equality that a derivation shows."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from symbpgm.document.blocks import Block, Equation, Known, Values, flattened
from symbpgm.exact.numbers import rational
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, approximation
from symbpgm.proof.evaluator import Bindings, CannotEvaluate, Evaluator
from symbpgm.proof.generic import GraphJudge

_BUDGET = 20_000_000


@dataclass(frozen=True)
class Verification:
    """How many equalities were confirmed, those that are false, and those that could not be checked, with why.

    It is true when none is false.
    """

    confirmed: int
    failed: tuple[str, ...]
    unchecked: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.failed

    def __str__(self) -> str:
        head = f"Verification: {self.confirmed} confirmed, {len(self.failed)} false, {len(self.unchecked)} not checked."
        if not (self.confirmed or self.failed or self.unchecked):
            return "Verification: this derivation shows no equality to check."
        lines = [f"  false: {claim}" for claim in self.failed] + [f"  not checked: {claim}" for claim in self.unchecked]
        return "\n".join([head, *lines])


@dataclass(frozen=True)
class _Claim:
    left: Node
    right: Node
    states: Bindings
    is_rounding: bool = False

    def __str__(self) -> str:
        sides = (shown if len(shown) < 80 else shown[:79] + "…" for shown in map(text, (self.left, self.right)))
        where = ", ".join(f"{text(variable)}={state}" for variable, state in self.states.items())
        return (" ≈ " if self.is_rounding else " = ").join(sides) + (f" at {where}" if where else "")


def verify(model: Model, blocks: Sequence[Block]) -> Verification:
    evaluator = Evaluator(model, budget=_BUDGET)
    if not model.has_numbers:
        shown = [side for block in flattened(blocks) if isinstance(block, Equation) for side in block.sides]
        with contextlib.suppress(CannotEvaluate):
            evaluator = GraphJudge(model, shown, _BUDGET // 20) if shown else evaluator
    confirmed, failed, unchecked = 0, [], []
    for claim in _claims(blocks, evaluator):
        try:
            if _holds(claim, evaluator):
                confirmed += 1
            else:
                failed.append(str(claim))
        except CannotEvaluate as reason:
            unchecked.append(f"{claim}: {reason}")
        except NoValue as reason:
            failed.append(f"{claim}: {reason}")
    return Verification(confirmed, tuple(failed), tuple(unchecked))


def _holds(claim: _Claim, evaluator: Evaluator) -> bool:
    if not claim.is_rounding:
        return evaluator.difference(claim.left, claim.right, claim.states) is None
    value = evaluator.value(claim.left, claim.states)
    return value is not None and approximation(rational(value)) == claim.right


def _claims(blocks: Iterable[Block], evaluator: Evaluator) -> Iterator[_Claim]:
    for block in flattened(blocks):
        if isinstance(block, Known) and isinstance(block.name, tree.Apply):
            evaluator.define(block.name, block.formula)
        elif isinstance(block, Equation):
            if block.defines:
                assert isinstance(block.sides[0], tree.Apply)
                try:
                    evaluator.define(block.sides[0], block.sides[1])
                except NoValue:
                    yield _Claim(block.sides[0], block.sides[1], {})
            yield from _chain(block.sides[block.defines :], block.approximation, {})
        elif isinstance(block, Values):
            for row in block.rows:
                states = dict(zip(block.variables, row.states, strict=True))
                for column, value in zip(block.columns[:-1], row.values, strict=False):
                    yield _Claim(column, value, states)
                sides = [block.columns[-1], *filter(None, [row.arithmetic]), row.values[-1]]
                yield from _chain(sides, row.approximation, states)


def _chain(sides: Iterable[Node], close: Node | None, states: Bindings) -> Iterator[_Claim]:
    sides = list(sides)
    yield from (_Claim(left, right, states) for left, right in itertools.pairwise(sides))
    if close:
        yield _Claim(sides[-1], close, states, is_rounding=True)
