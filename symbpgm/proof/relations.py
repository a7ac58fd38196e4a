"""Checking what is said of formulas and events: equalities, roundings, independences and distributions."""

import itertools
from collections.abc import Sequence
from fractions import Fraction

import sympy
from sympy import Symbol

from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.notation import tree
from symbpgm.notation.statements import (
    Approximately,
    Definition,
    DistributedAs,
    Equal,
    Events,
    Independent,
    Less,
    Proportional,
    Relation,
    Unequal,
)
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.congruence import is_equal_in_parts
from symbpgm.proof.context import Context, shown
from symbpgm.proof.evaluator import Bindings, Difference
from symbpgm.proof.generic import GraphJudge
from symbpgm.proof.matrices import has_a_matrix, matrix_value, require_same_matrix
from symbpgm.proof.outcomes import CannotCheck, Refuted, require
from symbpgm.proof.rearranging import is_rearrangement
from symbpgm.proof.substituting import is_same_formula
from symbpgm.proof.weights import Quantity
from symbpgm.support.wording import say

_MOST_PAIRS_TRIED = 50


def check_relation(relation: Relation, states: Bindings, context: Context) -> None:
    left, right = relation.left, relation.right
    match relation:
        case Definition() if isinstance(left, tree.Apply) and not states:
            if left.name in context.evaluator.model.vocabulary.factors:
                _require_equal(left, right, states, context)
            else:
                context.evaluator.define(left, right)
        case Equal() if has_a_matrix(left, right):
            require_same_matrix(matrix_value(right, context), matrix_value(left, context), "it", context)
        case Equal():
            _require_equal(left, right, states, context)
        case Unequal():
            require(_difference(left, right, states, context), "the two sides are equal")
        case Approximately():
            _require_rounding(left, right, states, context)
        case Less():
            for _, smaller, larger in context.evaluator.pairs(left, right, states):
                require(context.evaluator.sign(larger - smaller) == 1, f"{shown(smaller)} is not the smaller")
                if nonzero_conditions(rational(larger - smaller), context.evaluator.domain):
                    raise CannotCheck(say("cannot-decide"))
        case Proportional():
            require_proportional([pair[1:] for pair in context.evaluator.pairs(left, right, states)], context)
        case _:
            raise CannotCheck(say("cannot-label"))


def _difference(left: Node, right: Node, states: Bindings, context: Context) -> Difference | None:
    evaluator = context.evaluator
    if is_rearrangement(left, right, states, evaluator):
        return None
    has_bare_variables = not states and tree.free_variables(tree.Row((left, right)))
    if context.model.has_numbers and has_bare_variables and is_same_formula(left, right, evaluator):
        return None
    if context.model.has_numbers or (tree.is_arithmetic(left) and tree.is_arithmetic(right)):
        return evaluator.difference(left, right, states)
    if is_equal_in_parts(left, right, evaluator):
        return None
    bodies = [each.body for each in evaluator.definitions.values() if each.body]
    judge = GraphJudge(context.model, [left, right, *bodies], context.budget.left // 10)
    for name, each in evaluator.definitions.items():
        if each.body:
            judge.define(tree.Apply(name, each.arguments), each.body)
    return judge.difference(left, right, states)


def _require_equal(left: Node, right: Node, states: Bindings, context: Context) -> None:
    if found := _difference(left, right, states, context):
        where = "".join(f" at {variable.name}={state}," for variable, state in found.states.items())
        raise Refuted(f"{where} one side is {shown(found.left)} and the other {shown(found.right)}".strip())


def _require_rounding(exact: Node, rounded: Node, states: Bindings, context: Context) -> None:
    digits = rounded.term if isinstance(rounded, tree.Negative) else rounded
    if not isinstance(digits, tree.Number):
        raise CannotCheck(say("cannot-label"))
    half_a_unit = Fraction(10) ** -digits.scaled[1] / 2
    for _, true, close in context.evaluator.pairs(exact, rounded, states):
        require(is_within(true, close, half_a_unit, context), f"{shown(true)} does not round to that")


def is_within(true: Quantity, close: Quantity, error: Fraction, context: Context) -> bool:
    sign = context.evaluator.sign
    return sign(true - close + error) >= 0 and sign(close + error - true) >= 0


def require_proportional(pairs: Sequence[tuple[Quantity, Quantity]], context: Context) -> None:
    is_zero = context.evaluator.is_zero
    scales = [(a, b) for a, b in pairs if not is_zero(a)] or [(Fraction(1), Fraction(1))]
    scale_a, scale_b = scales[0]
    require(not is_zero(scale_b), "one side is zero where the other is not")
    require(all(context.are_equal(a * scale_b, b * scale_a) for a, b in pairs), "the ratio of the two sides varies")


def is_independent(statement: Independent, context: Context) -> bool:
    """In a model that is only a graph, this is whether it holds in every distribution on the graph."""
    key = frozenset((frozenset(statement.left), frozenset(statement.right))), frozenset(statement.given)
    if key not in context.independences:
        context.independences[key] = _is_independent(statement.left, statement.right, statement.given, context)
    return context.independences[key]


def _is_independent(left: Events, right: Events, given: Events, context: Context) -> bool:
    context.budget.spend(len(context.graph.nodes) + len(context.graph.edges))
    fixes_its_variables = all(isinstance(event, Var | tree.Is) for event in given)
    sides = [tree.mentioned(*events) for events in (left, right, given)]
    if fixes_its_variables and context.graph.separates(*sides):
        return True
    if not context.model.has_numbers:
        return False
    # One dependent pair settles it, at far less cost than the two whole sets.
    if len(left) + len(right) > 2:
        for a, b in itertools.islice(itertools.product(left, right), _MOST_PAIRS_TRIED):
            are_variables = isinstance(a, Var) and isinstance(b, Var)
            if are_variables and not is_independent(Independent((a,), (b,), given), context):
                return False
    together = tree.product([_weight(left + right + given), _weight(given)])
    apart = tree.product([_weight(left + given), _weight(right + given)])
    return context.evaluator.difference(together, apart) is None


def _weight(events: Events) -> Node:
    return tree.Probability(events, (), "P̃")


def check_distribution(statement: DistributedAs, context: Context) -> None:
    if statement.family != "normal" or len(statement.parameters) != 2:
        raise CannotCheck(say("cannot-label"))
    x = Symbol(statement.variable.name)
    mean, variance = (rational(context.value(each)) for each in statement.parameters)
    density = sympy.exp(-((x - mean) ** 2) / (2 * variance)) / sympy.sqrt(2 * sympy.pi * variance)
    _require_equal(tree.Probability((statement.variable,), statement.given), tree.Exact(density), {}, context)
