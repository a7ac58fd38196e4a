"""Checks that a student can make on a wrong answer that matches no known mistake. None of them gives the answer away."""

import contextlib
from fractions import Fraction

import sympy

from symbpgm.answers.analytic import WrittenNormal
from symbpgm.answers.base import Reading
from symbpgm.answers.best import WrittenAssignment
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.joint_normal import WrittenMoments
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Value, Written
from symbpgm.inference.discrete.posterior import probability
from symbpgm.marking.closeness import approximate
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.questions.question import Question
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, catalogue, say

_ROUNDING_OF_A_SUM = Fraction(1, 50)


def self_check(question: Question, given: Reading) -> Text:
    """The check that fits the form of the answer, or else the one for this kind of question."""
    answer = question.answer.marked
    if isinstance(given, WrittenNormal | WrittenMoments):
        is_by_formula = isinstance(question.checked_model, Symbols) and not question.functions
        return say("check-gaussian" if is_by_formula else "check-normal")
    if isinstance(given, WrittenTable) and isinstance(answer, Distribution) and not answer.up_to_scale:
        return _of_a_table(given, answer)
    if isinstance(given, Written) and isinstance(answer, Value):
        subject = answer.subject
        is_discrete = not question.model.supports
        if tree.has_an_intervention(subject) and isinstance(subject, tree.Probability):
            return say("check-intervention")
        if isinstance(subject, tree.Probability) and subject.letter == "P" and is_discrete:
            return _of_a_probability(question, subject, given, answer)
    if isinstance(given, WrittenAssignment):
        return say("check-assignment")
    own = f"check-{question.names[0]}"
    if own in catalogue():
        return say(own)
    return say("check-yes-or-no" if isinstance(given, bool) else "check-by-definition")


def _of_a_table(given: WrittenTable, answer: Distribution) -> Text:
    totals: dict[tuple[str, ...], sympy.Expr] = {}
    for row, cell in given.cells.items():
        context = row[: len(answer.context)]
        totals[context] = totals.get(context, sympy.S.Zero) + cell.value
    sums = (approximate(total) for total in totals.values())
    true_total = approximate(sympy.Add(*answer.cells.values()))
    should_sum_to_one = true_total is None or true_total == len(totals)  # backward probabilities need not
    if (
        should_sum_to_one
        and not given.scaled
        and any(total is not None and abs(total - 1) > _ROUNDING_OF_A_SUM for total in sums)
    ):
        return say("check-sum-to-one")
    return say("check-each-entry")


def _of_a_probability(question: Question, subject: tree.Probability, given: Written, answer: Value) -> Text:
    value, true = approximate(given.value), approximate(answer.exact)
    if value is not None and not 0 <= value <= 1:
        return say("check-range")
    # A conditional is held against its prior, and a joint against its first event alone.
    simpler = tree.Probability(subject.events if subject.given else subject.events[:1])
    prior = _prior(question, simpler)
    if value is None or true is None or prior is None or simpler == subject:
        return say("check-opposite")
    if not subject.given and value > prior:
        return say("check-joint-too-large", part=simpler)
    if subject.given and true < prior < value:
        return say("check-evidence-against", prior=simpler)
    if subject.given and value < prior < true:
        return say("check-evidence-for", prior=simpler)
    return say("check-opposite")


def _prior(question: Question, term: tree.Probability) -> Fraction | None:
    with contextlib.suppress(SymbpgmError):
        return approximate(probability(question.model, term.events, (), question.free_strategy))
    return None
