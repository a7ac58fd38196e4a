"""The models that a student works with after misreading the real one."""

from collections.abc import Iterator
from dataclasses import replace

from symbpgm.model.cells import Cells
from symbpgm.model.factor import expert
from symbpgm.model.model import Model
from symbpgm.support.wording import Text, say

# With more tables than this, one of the misreadings would match an answer by chance too often.
_MOST_TABLES = 12


def misread_models(model: Model) -> Iterator[tuple[str, Text, Model]]:
    """Each with the id of its mistake and what to say about it."""
    if model.kind == "energy":
        flipped = tuple(expert(factor.energy.mapped(lambda value: -value)) for factor in model.factors if factor.energy)
        yield "energy-sign", say("mistake-energy-sign"), replace(model, factors=flipped)
        return
    for index, factor in enumerate(model.factors if len(model.factors) <= _MOST_TABLES and not model.supports else ()):
        entries = factor.entries.entries
        if entries.ndim >= 2 and entries.shape[0] == entries.shape[1] and (entries != entries.swapaxes(0, 1)).any():
            cells = Cells(entries.swapaxes(0, 1), factor.entries.denominator)
            swapped = replace(factor, cells=cells, written=None, formula=None, formula_value=None)
            factors = (*model.factors[:index], swapped, *model.factors[index + 1 :])
            yield "transposed-table", say("mistake-transposed", table=factor.node()), replace(model, factors=factors)
