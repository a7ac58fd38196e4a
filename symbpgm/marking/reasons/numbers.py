"""Reasons for and against an independence that are worked out in probabilities."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TypeGuard

from symbpgm.graphs.separation import Separation
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.links import same_term
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.questions.algebra.terms import closed

_MOST_COMPARED = 60
_MOST_ASSIGNMENTS = 256


def shows_by_numbers(work: Work, statement: Separation, says_yes: bool) -> bool:
    """Whether true lines hold P(x, y) against P(x) P(y), or P(x | y) against P(x).

    A yes needs them equal for all states. For a no, one choice of states at which they differ is enough.
    """
    sound = [each for each in work.checked if _is_sound(each)]
    if says_yes:
        return any(_factorizes_for_all_states(each, statement) for each in sound)
    formulas = (formula for each in sound for formula in each.reading.formulas)
    at_states = [formula for formula in formulas if not tree.free_variables(formula)][:_MOST_COMPARED]
    joints = [each for each in at_states if _would_factorize(each, statement)]
    return any(_is_held_against_its_factors(each, at_states, work, statement) for each in joints)


def _would_factorize(formula: tree.Node, statement: Separation) -> TypeGuard[tree.Probability]:
    """As P(x, y | z) and P(x | y, z) would under the independence, and P(z | x, y) would not."""
    if not isinstance(formula, tree.Probability) or not _is_of_both_sides(formula, statement):
        return False
    return set(tree.mentioned(*formula.events)) <= {*statement.left, *statement.right}


def _is_held_against_its_factors(
    joint: tree.Probability, formulas: Sequence[tree.Node], work: Work, statement: Separation
) -> bool:
    """Whether the work also has something that independence would make equal to it, and that is not."""
    factorized = _factorized(joint, statement)
    valued = _terms_of(formulas)
    has_the_factors = all(any(same_term(factor, term) for term in valued) for factor in terms(factorized))
    products = (each for each in formulas if isinstance(each, tree.Product) and tree.is_arithmetic(each))
    has_their_product = any(work.links.equal(each, factorized) != "false" for each in products)
    if has_the_factors or has_their_product:
        return work.links.equal(joint, factorized) != "exact"
    others = (each for each in formulas if _would_factorize(each, statement))
    alike = (each for each in others if same_term(_factorized(each, statement), factorized))
    return any(work.links.equal(joint, each) != "exact" for each in alike)


def shows_a_difference(work: Work, sides: tuple[tree.Node, tree.Node]) -> bool:
    """Whether true lines give each term of the two sides a value, at states where the sides differ."""
    if not work.model.has_numbers:
        return False
    sound = (each for each in work.checked if _is_sound(each))
    valued = _terms_of(formula for each in sound for formula in each.reading.formulas)
    variables = tree.free_variables(tree.Row(sides))
    for states in itertools.islice(work.links.evaluator.assignments(variables), _MOST_ASSIGNMENTS):
        left, right = (closed(side, states) for side in sides)
        are_valued = all(any(same_term(term, other) for other in valued) for term in _terms_of([left, right]))
        if are_valued and work.links.equal(left, right) != "exact":
            return True
    return False


def _is_sound(checked: Checked) -> bool:
    is_true = bool(checked.links) and all(link.truth in ("exact", "rounded") for link in checked.links)
    return is_true and checked.chain.clause.polarity == "asserted"


def _terms_of(formulas: Iterable[tree.Node]) -> set[tree.Node]:
    return {term for formula in formulas for term in terms(formula)}


def _is_of_both_sides(term: tree.Node, statement: Separation) -> bool:
    """Whether it mentions both sides and all the evidence, as P(x, y | z) and P(x | y, z) do."""
    named = set(tree.mentioned(term))
    has_both = not named.isdisjoint(statement.left) and not named.isdisjoint(statement.right)
    return has_both and named >= set(statement.given)


def _factorizes_for_all_states(checked: Checked, statement: Separation) -> bool:
    """As the line P(X, Y) = P(X) P(Y) does."""
    formulas = checked.reading.formulas
    if not tree.free_variables(formulas[0]) or len(checked.entries) < 2:
        return False
    begins_with_a_joint = any(_is_of_both_sides(term, statement) for term in _terms_of(formulas[:2]))
    has_a_factor = not all(_is_of_both_sides(term, statement) for term in _terms_of(formulas))
    return begins_with_a_joint and has_a_factor


def _factorized(joint: tree.Probability, statement: Separation) -> tree.Node:
    """What independence would make of it: P(x | z) P(y | z) of P(x, y | z), and P(x | z) of P(x | y, z)."""

    def about(names: Sequence[str], events: Sequence[tree.Node]) -> tuple[tree.Node, ...]:
        return tuple(event for event in events if set(tree.mentioned(event)) <= set(names))

    condition = about(statement.given, joint.given)
    sides = [about(statement.left, joint.events), about(statement.right, joint.events)]
    return tree.product([tree.Probability(events, condition) for events in sides if events])
