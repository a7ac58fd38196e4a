"""The verdict on whatever a student has typed. No fault in the text is an error."""

from symbpgm.answers.base import CORRECT, Judgement
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.diagnosing import for_a_student
from symbpgm.marking.one_claim import on_a_bare_number
from symbpgm.marking.verdict import Verdict
from symbpgm.notation.bits import speaks_of_bits
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.questions.question import Question
from symbpgm.support.errors import LimitError, SymbpgmError, TextError
from symbpgm.support.wording import LANGUAGES, say

_LONGEST_BARE_ANSWER = 8

_IN_NATS_ONLY = frozenset({"elbo", "log_marginal", "log_likelihood"})


def mark(question: Question, source: str, rounding: Rounding, require: str | None = None) -> Verdict:
    _ = question.answer  # a bad question is the caller's error, whatever the answer is
    has_two_units = question.as_answered("bits") is not question
    if has_two_units:
        from symbpgm.marking.units import mark_in_its_unit

        return mark_in_its_unit(question, source, rounding, require, _mark_as_asked)
    if not _IN_NATS_ONLY.isdisjoint(question.names) and speaks_of_bits(source):
        return Verdict(question, Judgement("undecided", (say("asked-in-nats"),)))
    return _mark_as_asked(question, source, rounding, require)


def _mark_as_asked(question: Question, source: str, rounding: Rounding, require: str | None) -> Verdict:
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
