"""Why one formula does not follow from another."""

import contextlib
import itertools
from collections.abc import Iterator

from symbpgm.exact.numbers import rational
from symbpgm.graphs.separation import Separation, open_trail
from symbpgm.inference.model_graph import graph_of
from symbpgm.marking.closeness import given_numbers
from symbpgm.marking.links import Links
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Probability, is_arithmetic
from symbpgm.notation.values import NoValue
from symbpgm.questions.folding import names
from symbpgm.questions.trails import trail_node
from symbpgm.support.wording import Text, say

_MOST_TRIED = 600
Reason = tuple[str, Text]


def reason(left: Node, right: Node, links: Links) -> Reason | None:
    """A diagnosis id with its explanation: the first that fits, from a slip in arithmetic to a false independence."""
    if is_arithmetic(left) and is_arithmetic(right):
        return "arithmetic", say("slip")
    return (
        _factor_outside_its_sum(left, right)
        or _variable_not_summed(left, right)
        or _wrong_entry(left, right, links)
        or (
            _of_an_intervention(left, right)
            if tree.has_an_intervention(left, right)
            else structural_reason(left, right, links.model)
        )
    )


def _of_an_intervention(left: Node, right: Node) -> Reason | None:
    changes = {tree.done_and_seen(term.given)[0] for side in (left, right) for term in _terms(side)}
    return ("rule-not-allowed", say("rule-not-allowed")) if len(changes) > 1 else None


def _factor_outside_its_sum(left: Node, right: Node) -> Reason | None:
    """As in "Σ_B P(B) P(a | B) = P(B) Σ_B P(a | B)", either way round."""
    for inside, outside in ((left, right), (right, left)):
        summed = _summed(outside)
        for variable in tree.free_variables(outside):
            if variable in summed and variable not in tree.free_variables(inside):
                return "factor-outside-sum", say("outside-sum", variable=variable, factor=_loose(outside, variable))
    return None


def _variable_not_summed(left: Node, right: Node) -> Reason | None:
    """As in "P(a) = P(B) P(a | B)"."""
    allowed = tree.free_variables(left)
    for variable in tree.free_variables(right):
        if variable not in allowed:
            return "variable-not-summed", say("not-summed", variable=variable)
    return None


def _wrong_entry(left: Node, right: Node, links: Links) -> Reason | None:
    """A number that was put in for a term, and is not its value."""
    for term, number in _substitutions(left, right):
        if links.equal(term, number) == "false":
            return "wrong-entry", say("not-that-value", term=term, value=number)
    if is_arithmetic(right) and links.is_given_entry(left):
        return "wrong-entry", say("not-that-value", term=left, value=right)
    return None


def misplaced_entry(term: Node, formula: Node, links: Links) -> Reason | None:
    """One number of the formula, such that another of the model's own in its place would make it right."""
    numbers = [part for part in formula.walk() if isinstance(part, tree.Number)]
    entries = sorted(given_numbers(links.model))
    true = links.value_if_any(term)
    is_searchable = len(numbers) > 1 and len(numbers) * len(entries) <= _MOST_TRIED
    if true is None or not is_arithmetic(formula) or not is_searchable:
        return None
    for number, entry in itertools.product(numbers, entries):
        mended = _with_one_replaced(formula, number, tree.Exact(rational(entry)))
        with contextlib.suppress(NoValue):  # a 0 may have come under a logarithm
            if links.value_if_any(mended) == true:
                return "wrong-entry", say("entry-misplaced", value=number)
    return None


def _with_one_replaced(formula: Node, occurrence: Node, new: Node) -> Node:
    if formula is occurrence:
        return new
    return tree.mapped(formula, lambda child: _with_one_replaced(child, occurrence, new))


def structural_reason(left: Node, right: Node, model: Model) -> Reason | None:
    """A conditional that was turned round, or an independence that the step needs and the graph does not give."""
    before, after = _terms(left), _terms(right)
    removed = [term for term in before if term not in after]
    added = [term for term in after if term not in before]
    if len(removed) == len(added) == 1 and _is_reversed(removed[0], added[0]):
        return "reversed-conditional", say("sides-exchanged", old=removed[0], new=added[0])
    if len(removed) == 1 and _adds_its_cases(removed[0], right):
        return "strata-unweighted", say("cases-unweighted")
    for wholes, parts, formula in ((removed, added, right), (added, removed, left)):
        summed = {variable.name for variable in _summed(formula)}
        for whole in wholes:
            for statement in _assumed(whole, parts, summed, model):
                if explanation := _why_dependent(statement, model):
                    return "assumed-independent", explanation
    return None


def _adds_its_cases(term: Probability, formula: Node) -> bool:
    """As P(r | c) + P(r | ¬c) does for P(r)."""
    cases = list(formula.children()) if isinstance(formula, tree.Add | tree.Sum) else []
    cases = [each for each in cases if not isinstance(each, tree.Var)]
    return bool(cases) and all(
        isinstance(each, Probability) and each.events == term.events and len(each.given) > len(term.given)
        for each in cases
    )


def _is_reversed(old: Probability, new: Probability) -> bool:
    """As P(b | a) is to P(a | b)."""
    events, given = _names(old)
    return _names(new) == (given, events)


def _why_dependent(statement: Separation, model: Model) -> Text | None:
    graph = graph_of(model)
    trail = open_trail(graph, statement)
    if not trail:
        return None
    left, right, given = map(names, statement)
    condition = say("given-names", names=given) if given else ""
    return say("needs-independence", left=left, right=right, given=condition, trail=trail_node(graph, trail))


def _summed(node: Node) -> set[tree.Var]:
    sums = (part for part in node.walk() if isinstance(part, tree.Sum))
    return {variable for each in sums for variable in each.variables}


def _terms(node: Node) -> list[Probability]:
    return [part for part in dict.fromkeys(node.walk()) if isinstance(part, Probability) and part.letter == "P"]


def _names(term: Probability) -> tuple[set[str], set[str]]:
    """The variables before the bar, and those after it."""
    return set(tree.mentioned(*term.events)), set(tree.mentioned(*term.given))


def _assumed(whole: Probability, parts: list[Probability], summed: set[str], model: Model) -> Iterator[Separation]:
    """The independences that turn the chain rule for `whole` into the product of those parts that cover it."""
    events, known = _names(whole)
    to_cover = (events | summed) - known
    pieces = [(piece, given) for piece, given in map(_names, parts) if piece <= to_cover]
    covered = [name for piece, _ in pieces for name in piece]
    covers_each_once = len(covered) == len(set(covered)) and events <= set(covered)
    if not covers_each_once:
        return
    while pieces:
        # The chain rule takes next a part whose conditions are all known.
        ready = next((index for index, (_, given) in enumerate(pieces) if given <= known), 0)
        piece, given = pieces.pop(ready)
        if statement := _independence_needed(piece, given, known, model):
            yield _in_the_models_order(statement, events, model)
        known = known | piece


def _independence_needed(piece: set[str], given: set[str], known: set[str], model: Model) -> Separation | None:
    """What makes P(piece | given) equal to P(piece | known), where one condition is part of the other."""
    if not (given < known or known < given) or piece & (given | known):
        return None

    def in_order(variables: set[str]) -> tuple[str, ...]:
        return tuple(name for name in model.variables if name in variables)

    statement = Separation(in_order(piece), in_order(given ^ known), in_order(given & known))
    return statement if statement.right else None


def _in_the_models_order(statement: Separation, events: set[str], model: Model) -> Separation:
    """For P(a, b) = P(a) P(b), it reads better as "A is independent of B" than the other way round."""
    right_comes_first = model.rank[statement.right[0]] < model.rank[statement.left[0]]
    if right_comes_first and set(statement.right) <= events:
        return Separation(statement.right, statement.left, statement.given)
    return statement


def _loose(node: Node, variable: tree.Var) -> Node:
    """The factor in which the variable stands free."""
    if tree.is_a_term(node) or isinstance(node, tree.Var | tree.Indicator):
        return node
    return _loose(next(child for child in node.children() if variable in tree.free_variables(child)), variable)


def _substitutions(left: Node, right: Node) -> Iterator[tuple[Node, Node]]:
    """The terms for which numbers were put in, where the two formulas have the same shape."""
    ours = list(left.children())
    theirs = list(right.children())
    same_shape = type(left) is type(right) and len(ours) == len(theirs)
    if same_shape and isinstance(left, tree.Add | tree.Product | tree.Quotient):
        for term, number in zip(ours, theirs, strict=True):
            if isinstance(term, Probability | tree.Apply) and is_arithmetic(number):
                yield term, number
            yield from _substitutions(term, number)
