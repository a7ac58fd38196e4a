"""The commonest probability, by the shortest way: tables of numbers, and evidence that only picks their rows."""

import itertools
from collections.abc import Mapping, Sequence

from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.kernel.absorbing import Ancestry
from symbpgm.kernel.planned import Planner
from symbpgm.kernel.sweep import MOST_VARIABLES, Sweeper
from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.support.limits import DEFAULT


@per_model
def _prepared(model: Model) -> Ancestry | Sweeper | None:
    if not model.has_numbers or model.supports or len(model.variables) > MOST_VARIABLES:
        return None
    if any(factor.entries.denominator is None for factor in model.factors):
        return None
    return Ancestry(model.conditionals) if model.directed else Sweeper(model.variables)


def plain_weights(model: Model, names: Sequence[str], evidence: Sequence[Node], strategy: Strategy) -> list[int] | None:
    """The weight of each assignment of the variables, up to one scale. None leaves the question to a `Marginal`."""
    limits = strategy.limits
    is_left_to_us = strategy.order is None and strategy.method is None
    # A refusal names the cost of the plan, which is not made here.
    has_room = limits.cells >= DEFAULT.cells and limits.digits >= DEFAULT.digits
    if not (is_left_to_us and has_room and (prepared := _prepared(model))):
        return None
    fixed = _rows_picked(evidence, prepared.states)
    if fixed is None or not fixed.keys().isdisjoint(names):
        return None
    if isinstance(prepared, Sweeper):
        return prepared.weights(map(prepared.lowered, model.factors), fixed, names)
    families = prepared.families([*names, *prepared.bearing_on(names, fixed)])
    weights = prepared.sweeper.weights([family.part for family in families], fixed, names)
    if weights is None:
        weights = _planner(model).weights(families, fixed, tuple(names), limits)
    if weights is None:
        return None
    possible = [prepared.states[name] for name in names]
    return _with_the_impossible(weights, possible, [model.variables[name] for name in names])


def _rows_picked(evidence: Sequence[Node], possible: Mapping[str, Words]) -> dict[str, int] | None:
    """The place of each observed state. None unless each event gives a possible state to a variable of its own."""
    fixed = {}
    for event in evidence:
        if not isinstance(event, tree.Is) or event.state not in possible[event.variable]:
            return None
        fixed[event.variable] = possible[event.variable].index(event.state)
    return fixed if len(fixed) == len(evidence) else None


@per_model
def _planner(model: Model) -> Planner:
    ancestry = _prepared(model)
    assert isinstance(ancestry, Ancestry)
    return Planner(ancestry)


def _with_the_impossible(weights: list[int], possible: list[Words], declared: list[Words]) -> list[int]:
    """With a zero for each state that the tables left out."""
    if possible == declared:
        return weights
    by_row = dict(zip(itertools.product(*possible), weights, strict=True))
    return [by_row.get(row, 0) for row in itertools.product(*declared)]
