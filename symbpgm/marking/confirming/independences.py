"""Remarks that some variables are independent, or that one does not matter."""

import itertools
from collections.abc import Iterable, Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.confirming.best_assignments import factors_named
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.notation.tree import Information, Is, Parameter, Variance, replaced
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Piece, any_has, at, has_maths, is_word
from symbpgm.reading.remarks import Remark, has_word, names_in, outside_walks, topics_of

_REACH_OF_A_PARAMETER = 3
_OTHER_READINGS = ("0", "7")


def confirms_an_independence(remark: Remark, around: Surroundings) -> bool:
    says_independent = (remark.topic == "independent") != remark.is_denied
    if is_of_an_absent_parameter(remark, around):
        return says_independent
    if _is_the_local_markov_property(remark):
        return says_independent
    if remark.topic == "dependent" and _is_said_of_these_alone(remark, around):
        return _names_the_factors_that_matter(remark, around)
    if remark.topic == "changing" and is_of_the_two_sides(remark, around):
        return around.is_separated == says_independent
    if says_independent and _is_the_same_at_another_reading(remark, around):
        return True
    pieces = outside_walks([*remark.lead, *itertools.takewhile(lambda piece: not piece.is_sign(":"), remark.after)])
    sides, condition = _sides_and_condition(pieces)
    has_one_condition = sum(piece.has("conditioning") for piece in pieces) < 2
    is_unconditional = any_has(pieces, "marginally") or (has_word(pieces, "unconditional") and has_one_condition)
    is_about_others = around.separation and _has_other_parts(sides, condition, around.separation)
    is_about_others = is_about_others or _adds_evidence(remark, condition, around)
    if around.separation and not is_about_others and _restates_the_question(remark, around, is_unconditional):
        return True  # it is the answer, and one that conflicts with another is not accepted
    if around.proposition and not around.separation and not sides:
        return True  # as in "they have the same independences"
    if len(sides) == 1 and not around.separation:
        return _confirms_of_one(sides[0], says_independent, around)
    pairs = _pairs_meant(remark, sides, condition, around)
    conditions = _conditions_meant(condition, is_unconditional, remark, around)
    holds_either_way = any(is_word(piece, "either-way") for piece in remark.clause.pieces)
    cases = [*conditions, ()] if holds_either_way else conditions

    def holds(graph: PlainGraph, given: Iterable[str]) -> bool:
        return all(graph.separates([a], [b], set(given) - {a, b}) == says_independent for a, b in pairs)

    truths = (holds(graph, given) for graph in _graphs_meant(remark, around) for given in cases)
    return bool(pairs) and (all(truths) if holds_either_way else any(truths))


def _is_said_of_these_alone(remark: Remark, around: Surroundings) -> bool:
    subject = remark.before if factors_named(remark.before, around) else remark.lead
    return has_word(subject, "alone") and not names_in(remark.after)


def _names_the_factors_that_matter(remark: Remark, around: Surroundings) -> bool:
    """As "only φ1 and φ4 matter" does, and "only the factors with B matter"."""
    if named := factors_named(remark.before, around):
        hidden = set(around.model.variables) - set(around.observed)
        linked = {name for name in hidden if not around.graph.separates(around.subjects, [name], around.observed)}
        return named == [each for each in around.model.factors if not {*linked, *around.subjects}.isdisjoint(each.axes)]
    return has_word(remark.lead, "of-the-factors") or has_maths(remark.lead)


def _is_the_local_markov_property(remark: Remark) -> bool:
    """As "given its parents, it is independent of its non-descendants" is. Who they are has its own check."""
    pieces = remark.clause.pieces
    condition = list(itertools.dropwhile(lambda piece: not piece.has("conditioning"), pieces))[1:]
    is_given_its_parents = has_word(condition[:1], "its") and any_has(condition[1:2], "parent-of")
    return is_given_its_parents and topics_of(remark.clause) == {"independent", "parent", "non-descendant"}


def is_of_the_two_sides(remark: Remark, around: Surroundings) -> bool:
    """As "knowing A changes the probability of B" is, beside a separation of A and B."""
    named = set(names_in(remark.clause.pieces))
    return around.separation is not None and named == set(around.subjects) and remark.clause.has("quantity")


def confirms_a_general_dependence(remark: Remark, around: Surroundings) -> bool:
    """As in "not independent in general", which is the careful way to say that a graph does not separate."""
    goes_on_from_a_no = remark.is_denied and len(remark.clause.words) == 2
    restates_it = around.is_the_answer(remark.clause) or (
        remark.is_denied and "markov-chain" in topics_of(remark.clause)
    )
    if around.separation is None or not (restates_it or goes_on_from_a_no):
        return False
    return not around.is_separated


def is_of_an_absent_parameter(remark: Remark, around: Surroundings) -> bool:
    """As "J does not matter" and "for every J" are, beside an answer that has no J."""
    nearby = (*remark.before[-_REACH_OF_A_PARAMETER:], *remark.after[:_REACH_OF_A_PARAMETER])
    named = {piece.text for piece in nearby} & set(around.model.parameters)
    is_of_other_things = remark.topic != "any" and "any" in topics_of(remark.clause)  # "independent for every J"
    is_what_is_asked = isinstance(around.setting.subject, Parameter)
    return bool(named) and named.isdisjoint(around.symbols) and not is_of_other_things and not is_what_is_asked


def _is_the_same_at_another_reading(remark: Remark, around: Surroundings) -> bool:
    """As the variance of a normal posterior is, of which one says "it does not depend on y"."""
    subject = around.setting.subject
    readings = [each for each in around.setting.evidence if each.variable in around.model.supports]
    if not isinstance(subject, Variance) or len(readings) != 1 or not has_word(remark.lead, "it"):
        return False
    (reading,) = readings
    named = {piece.text for piece in remark.after} & set(around.model.variables) | set(names_in(remark.after))
    if named - {reading.variable} or not (named or any_has(remark.after, "other-quantity")):
        return False
    elsewhere = (replaced(subject, reading, Is(reading.variable, state)) for state in _OTHER_READINGS)
    value = around.number(subject)
    return value is not None and all(around.number(each) == value for each in elsewhere)


def _sides_and_condition(pieces: Sequence[Piece]) -> tuple[list[str], list[str]]:
    """A condition at the start is the one name after "given". Any other runs to the end."""
    end = next((place for place, piece in enumerate(pieces) if is_word(piece, "closes-a-condition")), 0)
    if end and len(names_in(pieces[end:])) > 1:
        return names_in(pieces[end:]), names_in(pieces[:end])  # "晴天时 S、R 独立"
    openings = (place for place, piece in enumerate(pieces) if _opens_a_condition(at(pieces, place - 1), piece))
    start = next(openings, len(pieces))
    if is_word(at(pieces, start), "unconditional") and any_has(pieces[start + 1 :], "conditioning"):
        return _sides_and_condition(pieces[start + 2 :])  # "without W, they are independent given C"
    sides, rest = names_in(pieces[:start]), names_in(pieces[start:])
    if not sides and len(rest) > 2:
        return rest[-2:], rest[:-2]
    return sides, rest


def _opens_a_condition(before: Piece, piece: Piece) -> bool:
    """As "given" does, and the "by" of "A and B are separated by C"."""
    follows_the_verb = before.has("copula", "plural") and is_word(piece, "before-an-amount")
    return piece.has("conditioning") or piece.is_sign("|") or follows_the_verb


def _has_other_parts(sides: Sequence[str], condition: Sequence[str], asked: Separation) -> bool:
    """Whether it has two sides that are not the question's, or only a part of its evidence."""
    lacks_a_side = len(sides) > 1 and any(set(sides).isdisjoint(each) for each in (asked.left, asked.right))
    evidence = set(condition) - {*asked.left, *asked.right}
    is_given_a_side = len(condition) == 1 and not evidence and not sides
    return lacks_a_side or is_given_a_side or (len(sides) > 1 and bool(evidence) and evidence < set(asked.given))


def _adds_evidence(remark: Remark, condition: Sequence[str], around: Surroundings) -> bool:
    """As "they remain independent after we hear the alarm" does."""
    is_of_a_trail = remark.clause.has("trail", "blocked", "open", "unobserved", "collider", "negation")
    return not is_of_a_trail and not set(condition) <= {*around.subjects, *around.observed}


def _restates_the_question(remark: Remark, around: Surroundings, is_unconditional: bool) -> bool:
    named = set(names_in(outside_walks(remark.clause.pieces)))
    is_of_another_case = remark.clause.has("supposition") and not around.is_the_answer(remark.clause)
    supposed = {name for each in _condition_before(remark, around) for name in names_in(each.pieces)}
    is_of_another_case |= not supposed <= {*around.subjects, *around.observed}
    is_of_the_answer = around.is_the_answer(remark.clause) and not around.follows_the_answer(remark.clause)
    on_trails = {node for trail in around.trails for node in trail} if is_of_the_answer else set()
    has_no_other_names = named <= {*around.subjects, *around.observed, *on_trails}
    return has_no_other_names and not is_of_another_case and not (is_unconditional and around.observed)


def _confirms_of_one(name: str, says_independent: bool, around: Surroundings) -> bool:
    """As "J is irrelevant" is said of an observation, and "the alarm matters" of any node."""
    if name in around.subjects or not around.subjects or around.setting.has_times:
        return False  # in a chain, "the umbrella" may be that of any day
    others = [each for each in around.observed if each != name]
    return around.graph.separates(around.subjects, [name], others) == says_independent


def _pairs_meant(
    remark: Remark, sides: Sequence[str], condition: Sequence[str], around: Surroundings
) -> list[tuple[str, str]]:
    """With no names, they are the question's own two, the last two named, or the children of what is given."""
    if around.separation and len(sides) < 2:
        return list(itertools.product(around.separation.left, around.separation.right))
    is_of_information = isinstance(around.setting.subject, Information)
    if not sides and len(earlier := around.named_earlier(remark)) == 2:
        sides = earlier
    elif not sides and not condition and (around.question.form == "names" or is_of_information):
        sides = around.subjects
    elif not sides and not condition and remark.clause.has("conditionally"):
        sides = around.observed  # "the symptoms are conditionally independent"
    elif not sides and len(condition) == 1:
        sides = sorted(around.graph.children[condition[0]])
    return list(itertools.combinations(sides, 2))


def _conditions_meant(
    condition: Sequence[str], is_unconditional: bool, remark: Remark, around: Surroundings
) -> list[Sequence[str]]:
    if is_unconditional:
        return [()]
    if condition:
        return [condition]
    if opening := _condition_before(remark, around):
        return [names_in(opening[0].pieces)]
    if remark.clause.has("conditionally"):
        return [around.observed, around.subjects]
    # As a step or a reason, it may speak of the model alone.
    is_of_the_question = around.follows_the_answer(remark.clause) and remark.clause.role != "reason"
    return [around.observed] if is_of_the_question else [around.observed, ()]


def _condition_before(remark: Remark, around: Surroundings) -> list[Clause]:
    """The clause "given A" or "if A is given", if one leads up to it."""
    earlier = around.text.before(remark.clause)[-1:]
    return [each for each in earlier if each.pieces[0].has("conditioning") or is_word(each.pieces[0], "if")]


def _graphs_meant(remark: Remark, around: Surroundings) -> Sequence[PlainGraph]:
    if set(names_in(remark.clause.pieces)) & set(around.done) and not remark.clause.has("conditioning", "observed"):
        return [around.experiment]
    return around.graphs if remark.clause.has("second-graph", "collider") else around.graphs[:1]
