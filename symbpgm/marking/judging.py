"""The verdict on whatever a student has typed. No fault in the text is an error."""

from symbpgm.answers.base import CORRECT, Judgement
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.diagnosing import for_a_student
from symbpgm.marking.one_claim import on_a_bare_number
from symbpgm.marking.verdict import Verdict
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.questions.question import Question
from symbpgm.support.errors import LimitError, SymbpgmError, TextError
from symbpgm.support.wording import LANGUAGES, say

_LONGEST_BARE_ANSWER = 8


def mark(question: Question, source: str, rounding: Rounding, require: str | None = None) -> Verdict:
    _ = question.answer  # a bad question is the caller's error, whatever the answer is
    if not question.is_in_bits and question.as_answered("bits") is not question:
        from symbpgm.marking.units import restated_in_the_other_unit

        if restated := restated_in_the_other_unit(question, source):
            return _in_both_units(question, restated.rest, restated.amount, rounding, require)
    if (in_its_unit := question.as_answered(source)) is not question:
        verdict = mark(in_its_unit, source, rounding, require)
        # The terms of its lines are worked out in our own unit.
        has_other_terms = verdict.verdict == "incorrect" and source.count("=") > 1
        return Verdict(question, Judgement("undecided", (say("work-in-another-unit"),))) if has_other_terms else verdict
    try:
        verdict = _mark(question, source, rounding, require)
    except TextError as error:
        verdict = Verdict(question, Judgement("unreadable", (for_a_student(error.reason),)), pointer=error.pointer)
    except NoValue as error:
        verdict = Verdict(question, Judgement("unreadable", (error.reason,)))
    except (LimitError, CannotCheck, RecursionError):
        verdict = Verdict(question, Judgement("undecided", (say("line-unchecked", reason=say("cannot-afford")),)))
    except SymbpgmError:  # only a person can mark this question
        if _is_our_own_key(question, source, require):
            return as_the_key(question)
        raise
    is_one_wrong_line = verdict.verdict == "incorrect" and "\n" not in source.strip()
    if not verdict.accepted and not is_one_wrong_line and _is_our_own_key(question, source, require):
        return as_the_key(question)
    return verdict


def _in_both_units(question: Question, rest: str, amount: str, rounding: Rounding, require: str | None) -> Verdict:
    verdict = mark(question, rest, rounding, require)
    if verdict.accepted == mark(question, amount, Rounding()).accepted:
        return verdict
    return Verdict(question, Judgement("unreadable", (say("two-answers"),)))


def as_the_key(question: Question) -> Verdict:
    return Verdict(question, CORRECT, understood=say("read-as-the-key"))


def _mark(question: Question, source: str, rounding: Rounding, require: str | None) -> Verdict:
    verdict = None if require else on_a_bare_number(question, source, rounding)
    if verdict is not None:
        return verdict
    from symbpgm.marking.whole_texts import mark_text

    return mark_text(question, source, rounding, require)


def _is_our_own_key(question: Question, source: str, require: str | None) -> bool:
    """Some of what a key prints, such as a table of costs, is in no form that a student would write."""
    from symbpgm.questions.solution import Solution

    typed = "".join(source.split())
    details = ["cells", "steps"] if typed.startswith("1.") else []
    if not require and len(typed) > _LONGEST_BARE_ANSWER:
        details.append("answer")
    solution = Solution(question)
    keys = (solution.render(detail=detail, lang=lang) for detail in details for lang in LANGUAGES)
    return any(typed == "".join(key.split()) for key in keys)
