"""The orders in which pyAgrum and pgmpy save tables, where those are not the format's own."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from symbpgm.model.cells import Cells
from symbpgm.support.errors import SymbpgmWarning

TABLE_ORDERS = ("standard", "pyagrum", "pgmpy")
_NAMES = {"pyagrum": "pyAgrum", "pgmpy": "pgmpy"}


def in_standard_order(cells: Cells, order: str) -> Cells:
    """The table with its first parent slowest and its child fastest, from numbers that ran in the given order.

    pyAgrum reverses the parents. pgmpy reverses all the variables, so that the child is slowest.
    """
    count = cells.entries.ndim
    axes: Sequence[int] = range(count)
    if order == "pyagrum":
        axes = [*reversed(range(count - 1)), count - 1]
    elif order == "pgmpy":
        axes = list(reversed(range(count)))
    as_saved = cells.entries.reshape([cells.entries.shape[axis] for axis in axes])
    # Each of these permutations undoes itself.
    return replace(cells, entries=as_saved.transpose(axes).copy())


def warn_of(order: str, source: str, sign: str) -> None:
    warnings.warn(
        f"{source}: {sign}, so the tables are read in the order in which {_NAMES[order]} saves them, which is not the "
        "format's own. If that is wrong, give --table-order standard.",
        SymbpgmWarning,
        stacklevel=2,
    )
