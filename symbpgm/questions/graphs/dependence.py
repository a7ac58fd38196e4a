"""Showing dependence at one assignment, and independence by the product form."""

from collections.abc import Iterator, Mapping, Sequence

from symbpgm.document.blocks import Block, Paragraph, ValueRow, equation
from symbpgm.exact.equality import compare
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import Posterior, probability
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, values
from symbpgm.support.wording import say

Events = Sequence[Node]


def _at(events: Events, states: Mapping[str, str]) -> tuple[Node, ...]:
    return tuple(tree.Is(event.name, states[event.name]) if isinstance(event, Var) else event for event in events)


def _sides(left: Events, right: Events, given: Events, states: Mapping[str, str]) -> list[tree.Probability]:
    return [tree.Probability(_at(left, states), _at(condition, states)) for condition in (given, [*given, *right])]


def inequality(left: Events, right: Events, given: Events, states: Mapping[str, str]) -> Node:
    return tree.joined(_sides(left, right, given, states), "≠")


def refutation(model: Model, sides: Sequence[Events], states: Mapping[str, str], strategy: Strategy) -> Iterator[Block]:
    left, right, given = sides
    nodes = _sides(left, right, given, states)
    numbers = [probability(model, node.events, node.given, strategy) for node in nodes]
    for node, number in zip(nodes, numbers, strict=True):
        yield equation(node, from_sympy(number, model.decimals), approximation=approximation(number))
    if point := compare(numbers[0], numbers[1], model.domain).witness:
        yield Paragraph(
            say("they-differ-at", point=tuple(tree.joined(map(from_sympy, pair), "=") for pair in point.items()))
        )


def product_form(model: Model, sides: Sequence[Events], strategy: Strategy) -> Iterator[Block]:
    left, right, given = map(tuple, sides)
    nodes = [tree.Probability(events, given) for events in (left, right, left + right)]
    yield equation(nodes[2], tree.product(nodes[:2]))
    tables = [Posterior(model, node.events, given, strategy) for node in nodes]
    if len(tables[2].values) > MOST_ROWS:
        yield Paragraph(say("table-folded", rows=len(tables[2].values)))
        return
    rows = []
    for row in tables[2].values:
        states = dict(zip(tables[2].variables, row, strict=True))
        cells = [
            from_sympy(each.values[tuple(states[name] for name in each.variables)], model.decimals) for each in tables
        ]
        rows.append(ValueRow(row, tuple(cells), tree.product(cells[:2], dotted=True)))
    yield values(tuple(map(Var, tables[2].variables)), tuple(nodes), rows)
