"""The models that a student works with after misreading the real one."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

from symbpgm.answers.base import Answer
from symbpgm.model.cells import Cells
from symbpgm.model.model import Model
from symbpgm.questions.question import Mistake
from symbpgm.support.wording import Text, say

# With more tables than this, one of the misreadings would match an answer by chance too often.
_MOST_TABLES = 12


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
        entries = factor.entries.entries
        is_square = entries.ndim >= 2 and entries.shape[0] == entries.shape[1]
        if is_square and (entries != entries.swapaxes(0, 1)).any():
            cells = Cells(entries.swapaxes(0, 1), factor.entries.denominator)
            swapped = factor.with_cells(cells)
            factors = (*model.factors[:index], swapped, *model.factors[index + 1 :])
            yield "transposed-table", say("mistake-transposed", table=factor.node()), replace(model, factors=factors)
