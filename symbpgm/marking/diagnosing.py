"""Why one answer is wrong: the known mistakes that give it, or else a check that the student can make."""

from dataclasses import replace

from symbpgm.answers.base import Judgement, Reading, incorrect
from symbpgm.answers.value import Written
from symbpgm.exact.rounding import Rounding
from symbpgm.questions.question import Question
from symbpgm.support.wording import Text, say

# These say where an answer is wrong, and not why.
_ONLY_POINTING = ("wrong-entry", "wrong-part", "something-missing", "wrong-proportions")


def is_too_coarse(judgement: Judgement) -> bool:
    """Whether the value is right as far as it goes, and shows too few digits."""
    return not {"too-few-digits", "not-exact"}.isdisjoint(judgement.diagnoses)


def diagnosed(question: Question, given: Reading, rounding: Rounding) -> Judgement:
    """The question's judgement, with every known mistake that would have given this answer."""
    judgement = question.judge(given, rounding)
    # One digit is matched only by a mistake that gives exactly that, as a mean of 3 does beside a mode of 2.75.
    has_one_digit = isinstance(given, Written) and given.decimal is not None and given.decimal.significant == 1
    if judgement.verdict != "incorrect" or (is_too_coarse(judgement) and not has_one_digit):
        return judgement
    matching = [mistake for mistake, answer in question.wrong_answers if answer.matches(given)]
    ids = [mistake.id for mistake in matching]
    reasons = [mistake.text for mistake in matching]
    says_the_same = bool(judgement.diagnoses) and set(judgement.diagnoses) <= set(ids)
    if not says_the_same:
        reasons += judgement.reasons
    return incorrect(*reasons, diagnoses=[*ids, *judgement.diagnoses])


def with_a_check(question: Question, given: Reading, judgement: Judgement) -> Judgement:
    """Feedback is never a bare "Incorrect"."""
    explains = judgement.diagnoses or any(reason.key not in _ONLY_POINTING for reason in judgement.reasons)
    if judgement.verdict != "incorrect" or explains:
        return judgement
    from symbpgm.marking.self_checks import self_check

    return replace(judgement, reasons=(*judgement.reasons, self_check(question, given)))


def for_a_student(reason: Text) -> Text:
    """An author is told to declare an unknown symbol. A student cannot, and is told which there are."""
    if reason.key != "unknown-name":
        return reason
    declared = reason.slots["declared"]
    known = declared.slots["known"] if isinstance(declared, Text) else ()
    return Text(reason.key, {**reason.slots, "declared": say("symbols-are" if known else "no-symbols", known=known)})
