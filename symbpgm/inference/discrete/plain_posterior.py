"""The commonest probability, by the shortest way: tables of numbers, and evidence that only picks their rows."""

from collections.abc import Sequence

from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.kernel.absorbing import Ancestry
from symbpgm.kernel.sweep import MOST_VARIABLES, Sweeper
from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.support.limits import DEFAULT


@per_model
def _prepared(model: Model) -> Ancestry | Sweeper | None:
    if not model.has_numbers or model.supports or len(model.variables) > MOST_VARIABLES:
        return None
    if any(factor.entries.denominator is None for factor in model.factors):
        return None
    return Ancestry(model.conditionals, model.sizes) if model.directed else Sweeper(model.sizes)


def plain_weights(model: Model, names: Sequence[str], evidence: Sequence[Node], strategy: Strategy) -> list[int] | None:
    """The weight of each assignment of the variables, up to one scale. None leaves the question to a `Marginal`."""
    limits = strategy.limits
    is_left_to_us = strategy.order is None and strategy.method is None
    # A refusal names the cost of the plan, which is not made here.
    has_room = limits.cells >= DEFAULT.cells and limits.digits >= DEFAULT.digits
    if not (is_left_to_us and has_room and (prepared := _prepared(model))):
        return None
    states = {event.variable: event.state for event in evidence if isinstance(event, tree.Is)}
    if len(states) < len(evidence) or not states.keys().isdisjoint(names):
        return None
    fixed = {name: model.variables[name].index(state) for name, state in states.items()}
    if isinstance(prepared, Ancestry):
        return prepared.sweeper.weights(prepared.parts([*names, *states]), fixed, names)
    return prepared.weights(map(prepared.lowered, model.factors), fixed, names)
