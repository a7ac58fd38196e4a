"""Equality by putting in the factors' own formulas, which needs no visit to each state of their variables."""

from dataclasses import replace

from sympy import Symbol

from symbpgm.model.cells import FormulaCells
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import NoValue
from symbpgm.proof.evaluator import Bindings, Evaluator
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.proof.weights import Quantity, quantity
from symbpgm.support.wording import say


def _is_plain_variable(node: Node) -> bool:
    return isinstance(node, Var) and not node.primes


class _WithFormulas(Evaluator):
    """A bare variable stays a symbol."""

    def value(self, node: Node, states: Bindings) -> Quantity | None:
        if isinstance(node, tree.Probability | tree.Expectation | tree.Statistic | tree.Sum | tree.Indicator):
            raise CannotCheck(say("cannot-decide"))
        if isinstance(node, Var):
            return Symbol(node.name + "'" * node.primes)
        if isinstance(node, tree.Apply) and not all(map(_is_plain_variable, node.arguments)):
            raise CannotCheck(say("cannot-decide"))
        return super().value(node, states)

    def _entry(self, factor: Factor, states: Bindings) -> Quantity:
        if not isinstance(factor.entries, FormulaCells):
            raise CannotCheck(say("cannot-decide"))
        return quantity(factor.entries.formula)


def is_same_formula(left: Node, right: Node, evaluator: Evaluator) -> bool:
    """True is a proof that the two are equal at all states. False says nothing, since a² is a where a is 0 or 1."""
    substituting = _WithFormulas(evaluator.model, evaluator.budget)
    substituting.definitions = {name: replace(each, values={}) for name, each in evaluator.definitions.items()}
    try:
        one, other = substituting.value(left, {}), substituting.value(right, {})
        return one is not None and other is not None and substituting.differ_at(one, other) is None
    except (CannotCheck, NoValue):
        return False
