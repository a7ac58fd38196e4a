"""A formula as factors above and below a line, and what makes two formulas the same but for their order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields
from typing import NamedTuple

from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var


class Ratio(NamedTuple):
    above: tuple[Node, ...]
    below: tuple[Node, ...] = ()

    @property
    def factors(self) -> tuple[Node, ...]:
        return self.above + self.below

    @property
    def formula(self) -> Node:
        """A factor that is itself a product or a quotient is taken apart first."""
        above, below = _multiplied([*map(apart, self.above), *(apart(each).inverse for each in self.below)])
        return tree.Quotient(tree.product(above), tree.product(below)) if below else tree.product(above)

    @property
    def inverse(self) -> "Ratio":
        return Ratio(self.below, self.above)


def _multiplied(ratios: Iterable[Ratio]) -> Ratio:
    ratios = list(ratios)
    above = tuple(factor for ratio in ratios for factor in ratio.above)
    below = tuple(factor for ratio in ratios for factor in ratio.below)
    return Ratio(above, below)


def apart(formula: Node) -> Ratio:
    if isinstance(formula, tree.Product):
        return _multiplied(map(apart, formula.factors))
    if isinstance(formula, tree.Quotient):
        return _multiplied([apart(formula.numerator), apart(formula.denominator).inverse])
    return Ratio(() if formula == tree.ONE else (formula,))


def is_a_sum(formula: Node) -> bool:
    return isinstance(formula, tree.Sum) and formula.operator == "sum"


def as_one_sum(total: tree.Sum) -> tuple[tuple[Var, ...], Node]:
    """The variables and the body of Σ_a Σ_b f, which is Σ_{a, b} f."""
    variables, body = total.variables, total.body
    while isinstance(body, tree.Sum) and is_a_sum(body) and set(variables).isdisjoint(body.variables):
        variables, body = variables + body.variables, body.body
    return variables, body


def size(formula: Node) -> int:
    """How many probabilities, factors and sums a reader has to take in."""
    return sum(isinstance(part, tree.Probability | tree.Apply | tree.Sum) for part in formula.walk())


def shape(formula: Node, dummies: Mapping[Var, Hashable] | None = None) -> Hashable:
    """What two formulas share if they differ only in the order of factors, terms and events, and in their dummies.

    >>> a, b = Var("a"), Var("b")
    >>> shape(tree.Probability((a, b))) == shape(tree.Probability((b, a)))
    True
    """
    dummies = dummies or {}

    def unordered(nodes: Iterable[Node]) -> Hashable:
        return frozenset(Counter(shape(node, dummies) for node in nodes).items())

    match formula:
        case Var():
            return dummies.get(formula, formula)
        case tree.Is():
            return formula
        case tree.Probability():
            return formula.letter, unordered(formula.events), unordered(formula.given)
        case tree.Apply() if not any(isinstance(each, tree.State) for each in formula.arguments):
            return formula.name, unordered(formula.arguments)
        case tree.Add() | tree.Or() | tree.And():
            return type(formula).__name__, unordered(formula.children())
        case tree.Product() | tree.Quotient():
            above, below = apart(formula)
            is_one_factor = len(above) == 1 and not below
            return shape(above[0], dummies) if is_one_factor else (unordered(above), unordered(below))
        case tree.Sum():
            return _shape_of_a_sum(formula, dummies)
    own = (getattr(formula, each.name) for each in fields(formula))
    return type(formula), *(_shape_of_a_field(value, dummies) for value in own)


def _shape_of_a_field(value: object, dummies: Mapping[Var, Hashable]) -> Hashable:
    if isinstance(value, tuple):
        return tuple(_shape_of_a_field(each, dummies) for each in value)
    return shape(value, dummies) if isinstance(value, Node) else value


def _shape_of_a_sum(total: tree.Sum, outer: Mapping[Var, Hashable]) -> Hashable:
    variables, body = as_one_sum(total) if is_a_sum(total) else (total.variables, total.body)
    dummies = dict(outer)
    for variable in sorted(variables, key=lambda each: each.primes):
        taken = set(dummies.values())
        dummies[variable] = next(label for n in range(len(taken) + 1) if (label := (variable.name, n)) not in taken)
    return total.operator, frozenset(dummies[variable] for variable in variables), shape(body, dummies)
