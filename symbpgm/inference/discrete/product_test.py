"""Independence decided from the numbers."""

from collections.abc import Sequence

from symbpgm.graphs.separation import Separation, separated
from symbpgm.inference.discrete.marginal import Marginal, Strategy, rows_of
from symbpgm.inference.discrete.posterior import impossible, split
from symbpgm.inference.model_graph import graph_of
from symbpgm.kernel.tables import kernel_of
from symbpgm.model.model import Model
from symbpgm.notation.tree import Node, Var


def counterexample(
    model: Model, left: Sequence[Node], right: Sequence[Node], given: Sequence[Node], strategy: Strategy
) -> dict[str, str] | None:
    """States of the bare variables at which P(x, y, z) P(z) ≠ P(x, z) P(y, z), or None where there are none."""
    kernel = kernel_of(model)
    both, neither, first, second = (
        Marginal(model, *split([*events, *given]), strategy) for events in ([*left, *right], [], left, right)
    )
    strategy.limits.require("cells", 100 * both.plan.result_cells, "this independence needs {} cells of arithmetic")
    if all(map(kernel.is_zero, neither.table.cells.flat)):
        raise impossible(model, neither.events, strategy)
    apart, together = (
        first.table.denominator * second.table.denominator,
        both.table.denominator * neither.table.denominator,
    )
    for row in rows_of(model, both.keep):
        index = {name: model.variables[name].index(state) for name, state in zip(both.keep, row, strict=True)}
        gap = (
            both.table.at(index) * neither.table.at(index) * apart
            - first.table.at(index) * second.table.at(index) * together
        )
        if not kernel.is_zero(gap):
            return dict(zip(both.keep, row, strict=True))
    return None


def is_true_of(model: Model, statement: Separation, strategy: Strategy) -> bool:
    """Whether the statement is true of the distribution, or of the graph where there are no numbers."""
    if separated(graph_of(model), statement):
        return True
    if not model.has_numbers:
        return False
    left, right, given = ([Var(name) for name in side] for side in statement)
    return counterexample(model, left, right, given, strategy) is None
