"""The verdict on an answer that is one piece of mathematics, with nothing said around it."""

import re

from symbpgm.answers.base import Judgement, Reading
from symbpgm.answers.value import Value
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.diagnosing import diagnosed, with_a_check
from symbpgm.marking.read_as import read_as
from symbpgm.marking.verdict import Verdict
from symbpgm.questions.question import Question

# It has no markup, and means the same in every setting.
_BARE_NUMBER = re.compile(r"[0-9]{1,50}(?:\.[0-9]{1,50}|/[1-9][0-9]{0,50})?")


def on_one_claim(question: Question, given: Reading, judgement: Judgement) -> Verdict:
    return Verdict(question, with_a_check(question, given, judgement), understood=read_as(question, given), given=given)


def on_a_bare_number(question: Question, source: str, rounding: Rounding) -> Verdict | None:
    """The commonest answer, which needs no reader. None where it is any other."""
    wants_a_number = type(question.answer.marked) is Value and question.form == "own"
    if not (wants_a_number and _BARE_NUMBER.fullmatch(source)):
        return None
    given = question.read(source)
    return on_one_claim(question, given, diagnosed(question, given, rounding))
