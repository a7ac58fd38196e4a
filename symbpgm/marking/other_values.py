"""Accounting for the values beside the answer: a prior, the opposite event, a remark. Each must be true, as far as can be told."""

import contextlib
from collections.abc import Iterator

from symbpgm.answers.value import Written, is_match
from symbpgm.marking.candidates import Candidates
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.closeness import given_numbers
from symbpgm.marking.standing import Standing
from symbpgm.marking.written_values import has_a_term
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Probability
from symbpgm.reading.pieces import any_has, is_word
from symbpgm.reading.setting import Setting

# These bound the search for a quantity that a stray number may be.
_MOST_SINGLE_EVENTS = 40
_MOST_STATES_OF_A_VARIABLE = 4
_MOST_OBSERVATIONS = 4


def is_also_denied(given: Written, values: Candidates) -> bool:
    """As in "0.284. It is not 0.284"."""
    is_denied = False
    for checked in values.denied:
        entries = checked.entries.get(len(checked.chain.sides) - 1)
        if entries and tree.is_arithmetic(entries[0]) and values.work.links.equal(given.node, entries[0]) != "false":
            is_denied = True
    return is_denied


def is_accounted_for(checked: Checked, answer: Checked, values: Candidates) -> bool:
    """Whether a value that is not the answer is what its words say it is. Steps before the answer need no account."""
    kind = values.standing[checked]
    if has_a_term(checked) or checked.is_as_it_is_called or kind is Standing.INCIDENTAL:
        return True
    given, value = values.written(answer).node, values.written(checked).node
    links = values.work.links
    if kind is Standing.PRIOR:
        return _is_a_prior(checked, values)
    if not values.comes_after(checked, answer):
        return True
    if values.names_the_opposite(checked) and not values.is_of_other_variables(checked):
        if links.equal(tree.minus(tree.ONE, given), value) != "false":
            return True
        return kind is not Standing.NAMED and _is_a_quantity_of_the_model(checked, values)
    is_a_claim = kind is Standing.NAMED or (kind is Standing.REMARK and not _is_a_bound(checked))
    if not is_a_claim:
        return True
    if any(is_word(piece, "logarithm") for piece in checked.chain.label):
        logarithm = links.value_if_any(tree.Call("log", given))
        return logarithm is not None and is_match(values.written(checked), logarithm, values.work.model.domain)
    is_restated = links.equal(given, value, is_rough=True) != "false"
    is_a_moment = any_has(checked.chain.label, "mean", "variance")
    return is_restated or _is_a_quantity_of_the_model(checked, values) or is_a_moment


def _is_a_bound(checked: Checked) -> bool:
    """As in "less than 0.5", where the number need be nothing in the model."""
    return not checked.is_lone or any_has(checked.chain.before, "comparison", "preposition")


def _is_a_prior(checked: Checked, values: Candidates) -> bool:
    """What is called "the prior" is that of the question's event, unless its words name another."""
    prior = None
    if isinstance(values.subject, Probability):
        prior = values.work.links.value_if_any(Probability(values.subject.events))
    is_of_another_event = values.names_the_opposite(checked) or values.is_of_other_variables(checked)
    priors = sum(kind is Standing.PRIOR for kind in values.standing.values())
    is_part_of_the_work = priors > 1 or not checked.is_lone or values.number(checked) in values.used
    if prior is None or is_of_another_event or is_part_of_the_work:
        return _is_a_quantity_of_the_model(checked, values, is_prior=True)
    return is_match(values.written(checked), prior, values.work.model.domain, least_digits=1)


def _is_a_quantity_of_the_model(checked: Checked, values: Candidates, is_prior: bool = False) -> bool:
    """Whether it is an entry of a table, a number of the work, or a probability near to the question's."""
    model = values.work.model
    number = values.number(checked)
    if number is None or number.denominator == 1:
        return True
    # After other evidence, or in a chain, "the prior" may be a conditional.
    is_one_update = len(values.setting.evidence) == 1 and not values.setting.has_times
    must_be_a_marginal = is_prior and not checked.links and values.setting.is_probability and is_one_update
    if not must_be_a_marginal and (number in given_numbers(model) or number in values.used):
        return True
    if not model.has_numbers or not isinstance(values.subject, Probability):
        return False
    written = values.written(checked)
    with contextlib.suppress(*UNCHECKABLE):
        for term in related_terms(values.subject, values.setting, is_prior):
            value = values.work.links.value_if_any(term)
            if value is None:
                continue
            if any(is_match(written, each, model.domain, least_digits=1) for each in (value, 1 - value)):
                return True
    return False


def related_terms(subject: Probability, setting: Setting, is_prior: bool) -> Iterator[Probability]:
    """The probability of one state, or of the question's events, given nothing or a part of the question."""
    evidence = setting.evidence
    single_events = [
        (Is(name, state),)
        for name, states in setting.model.variables.items()
        for state in states[:_MOST_STATES_OF_A_VARIABLE]
    ]
    events = [subject.events, evidence, *single_events[:_MOST_SINGLE_EVENTS]]
    conditions: list[tuple[tree.Node, ...]] = [()]
    if not is_prior:
        events.insert(2, subject.events + evidence)
        conditions += [evidence, subject.events]
        conditions += [(observation,) for observation in evidence[:_MOST_OBSERVATIONS]]
    for condition in dict.fromkeys(conditions):
        for event in filter(None, events):
            yield Probability(event, condition)
