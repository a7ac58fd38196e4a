"""The weights of a question whose tables are too large for one sweep. They still gain from what the model has summed."""

from collections.abc import Mapping, Sequence

import numpy as np

from symbpgm.kernel import executor
from symbpgm.kernel.absorbing import Ancestry, Family
from symbpgm.kernel.affording import require_affordable
from symbpgm.kernel.plan import Scope, cheapest_plan
from symbpgm.kernel.sweep import members
from symbpgm.kernel.tables import Table
from symbpgm.kernel.zeros import possible_states
from symbpgm.model.cells import Array
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import Limits

# A derivation does the sums again on the model's own tables, so a dearer question is left to those from the start.
_MOST_CELLS = 5_000_000
_MOST_REMEMBERED = 20_000


class Planner:
    """It is made once for a Bayesian network, and keeps where each of its tables is zero."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._names = {bit: name for name, bit in ancestry.sweeper.bit.items()}
        self._tables: dict[int, tuple[Table, Table | None]] = {}

    def weights(
        self, families: Sequence[Family], fixed: Mapping[str, int], keep: Scope, limits: Limits
    ) -> list[int] | None:
        """For each assignment of `keep`, its weight up to one scale. None where it is impossible, or too dear in this order."""
        tables, masks = zip(*map(self._with_its_mask, families), strict=True)
        restricted = (mask.restricted(fixed) for mask in masks if mask)
        alive = possible_states([(mask.scope, mask.cells) for mask in restricted])
        if alive is None:
            return None
        places: dict[str, Array] = {name: np.flatnonzero(kept) for name, kept in alive.items() if name not in keep}
        implied = {name: int(kept[0]) for name, kept in places.items() if len(kept) == 1}
        known = {**fixed, **implied}
        inputs = [table.restricted(known).narrowed(places) for table in tables]
        sizes = {name: size for table in inputs for name, size in zip(table.scope, table.cells.shape, strict=True)}
        hidden = tuple(name for name in sizes if name not in keep)
        plan = cheapest_plan([table.scope for table in inputs], hidden, (), keep, sizes)
        if plan.cost > _MOST_CELLS:
            return None
        try:
            require_affordable(plan, inputs, limits)
        except LimitError:
            return None
        return list(executor.execute(plan, inputs).cells.flat)

    def _with_its_mask(self, family: Family) -> tuple[Table, Table | None]:
        """A table with no zero has no mask."""
        known = self._tables.get(family.variables)
        if known is None:
            if len(self._tables) > _MOST_REMEMBERED:
                self._tables.clear()
            scope, cells = family.part
            names = tuple(self._names[bit] for bit in members(scope))
            nonzero = cells.astype(bool)
            mask = None if nonzero.all() else Table(names, nonzero)
            known = self._tables[family.variables] = Table(names, cells, family.denominator), mask
        return known
