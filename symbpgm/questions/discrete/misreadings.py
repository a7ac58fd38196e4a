"""The models that a student works with after misreading the real one."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy

from symbpgm.answers.base import Answer
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.model.short_tables import Deterministic, NoisyOr, true_state
from symbpgm.questions.question import Mistake
from symbpgm.support.wording import Text, say

# With more tables than this, one of the misreadings would match an answer by chance too often.
_MOST_TABLES = 12
_MOST_ENTRIES = 512


def misreadings(model: Model, solve: Callable[[Model], Answer]) -> Iterator[Mistake]:
    """A mistake for each misread model, where `solve` gives the question's answer in one."""
    for identifier, sentence, misread in _misread_models(model):
        yield Mistake(identifier, sentence, functools.partial(solve, misread))


def _misread_models(model: Model) -> Iterator[tuple[str, Text, Model]]:
    if model.kind == "energy":
        flipped = tuple(factor.mapped(lambda value: -value) for factor in model.factors)
        yield "energy-sign", say("mistake-energy-sign"), replace(model, factors=flipped)
        return
    if len(model.factors) > _MOST_TABLES or model.supports:
        return
    for index, factor in enumerate(model.factors):
        for identifier, misread in _misread_causes(factor) if isinstance(factor, NoisyOr) else ():
            factors = (*model.factors[:index], misread, *model.factors[index + 1 :])
            yield identifier, say(f"mistake-{identifier}"), replace(model, factors=factors)
        if isinstance(factor, NoisyOr | Deterministic):
            continue
        entries = factor.entries.entries
        is_square = entries.ndim >= 2 and entries.shape[0] == entries.shape[1]
        if is_square and (entries != entries.swapaxes(0, 1)).any():
            cells = Cells(entries.swapaxes(0, 1), factor.entries.denominator)
            swapped = factor.with_cells(cells)
            factors = (*model.factors[:index], swapped, *model.factors[index + 1 :])
            yield "transposed-table", say("mistake-transposed", table=factor.node()), replace(model, factors=factors)


def _misread_causes(factor: NoisyOr) -> Iterator[tuple[str, Factor]]:
    if factor.entries.entries.size > _MOST_ENTRIES:
        return
    if factor.leak != 0:
        yield "leak-forgotten", NoisyOr.of(factor, factor.strengths, sympy.S.Zero)
    yield "inhibition-for-cause", NoisyOr.of(factor, tuple(1 - each for each in factor.strengths), factor.leak)
    true = [true_state(name, states) for name, states in factor.variables.items()]
    entries = []
    for row in factor.rows():
        total = sum(
            (each for each, state, yes in zip(factor.strengths, row, true, strict=False) if state == yes), factor.leak
        )
        entries.append(total if row[-1] == true[-1] else 1 - total)
    yield "causes-added", factor.with_cells(Cells.of(entries, factor.entries.entries.shape))
