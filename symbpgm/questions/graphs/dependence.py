"""Showing dependence at one assignment, and independence by the product form."""

from collections.abc import Iterator, Mapping

from symbpgm.document.blocks import Block, Paragraph, ValueRow, equation
from symbpgm.exact.equality import compare
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import Posterior, probability
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.statements import Equal, Events, Independent, Unequal
from symbpgm.notation.tree import Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.questions.folding import MOST_ROWS, values
from symbpgm.support.wording import say


def inequality(statement: Independent, states: Mapping[str, str]) -> Unequal:
    """At these states of the bare variables, the right side changes the probability of the left."""

    def at(events: Events) -> Events:
        return tuple(tree.Is(each.name, states[each.name]) if isinstance(each, Var) else each for each in events)

    left, right, given = at(statement.left), at(statement.right), at(statement.given)
    return Unequal(tree.Probability(left, given), tree.Probability(left, given + right))


def refutation(model: Model, differs: Unequal, strategy: Strategy) -> Iterator[Block]:
    """Both probabilities worked out, and with parameters also a setting of them at which the two differ."""
    numbers = []
    for side in (differs.left, differs.right):
        assert isinstance(side, tree.Probability)
        value = probability(model, side.events, side.given, strategy)
        numbers.append(value)
        yield equation(side, from_sympy(value, model.decimals), approximation=approximation(value))
    if point := compare(numbers[0], numbers[1], model.domain).witness:
        settings = tuple(Equal(from_sympy(symbol), from_sympy(value)) for symbol, value in point.items())
        yield Paragraph(say("they-differ-at", point=settings))


def product_form(model: Model, statement: Independent, strategy: Strategy) -> Iterator[Block]:
    """P(X, Y | Z) = P(X | Z) P(Y | Z), and a table that shows it row by row."""
    sides = statement.left, statement.right, statement.left + statement.right
    nodes = tuple(tree.Probability(events, statement.given) for events in sides)
    of_left, of_right, of_both = nodes
    yield equation(of_both, tree.product([of_left, of_right]))
    posteriors = [Posterior(model, events, statement.given, strategy) for events in sides]
    joint = posteriors[-1]
    if len(joint.values) > MOST_ROWS:
        yield Paragraph(say("table-folded", rows=len(joint.values)))
        return
    rows = []
    for row in joint.values:
        states = dict(zip(joint.variables, row, strict=True))
        chances = (each.values[tuple(states[name] for name in each.variables)] for each in posteriors)
        cells = tuple(from_sympy(chance, model.decimals) for chance in chances)
        rows.append(ValueRow(row, cells, tree.product(cells[:2], dotted=True)))
    yield values(tuple(map(Var, joint.variables)), nodes, rows)
