"""Independence decided from the numbers."""

from collections.abc import Sequence

from symbpgm.graphs.separation import Separation, separated
from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.posterior import impossible, split
from symbpgm.inference.model_graph import graph_of
from symbpgm.kernel.tables import kernel_of
from symbpgm.model.model import Model
from symbpgm.notation.tree import Node, Var

_CELLS_PER_ROW = 100


def counterexample(
    model: Model, left: Sequence[Node], right: Sequence[Node], given: Sequence[Node], strategy: Strategy
) -> dict[str, str] | None:
    """States of the bare variables at which P(x, y, z) P(z) ≠ P(x, z) P(y, z), or None where there are none."""
    kernel = kernel_of(model)

    def marginal_with(events: Sequence[Node]) -> Marginal:
        return Marginal(model, *split([*events, *given]), strategy)

    xyz = marginal_with([*left, *right])
    z = marginal_with([])
    xz = marginal_with(left)
    yz = marginal_with(right)
    cost = _CELLS_PER_ROW * xyz.plan.result_cells
    strategy.limits.require("cells", cost, "this independence needs {} cells of arithmetic")
    if all(map(kernel.is_zero, z.table.cells.flat)):
        raise impossible(model, z.events, strategy)
    # Each side is multiplied by the denominators of the other, so that nothing is divided.
    apart_denominator = xz.table.denominator * yz.table.denominator
    together_denominator = xyz.table.denominator * z.table.denominator
    for row in rows_of(model, xyz.keep):
        index = {name: model.variables[name].index(state) for name, state in zip(xyz.keep, row, strict=True)}
        together = xyz.table.at(index) * z.table.at(index)
        apart = xz.table.at(index) * yz.table.at(index)
        if not kernel.is_zero(together * apart_denominator - apart * together_denominator):
            return dict(zip(xyz.keep, row, strict=True))
    return None


def is_true_of(model: Model, statement: Separation, strategy: Strategy) -> bool:
    """Whether the statement is true of the distribution, or of the graph where there are no numbers."""
    if separated(graph_of(model), statement):
        return True
    if not model.has_numbers:
        return False
    left, right, given = ([Var(name) for name in side] for side in statement)
    return counterexample(model, left, right, given, strategy) is None
