"""Lines that are false as we read them, in a text that ends in the right value. The fault may be our reading."""

import re
from collections.abc import Sequence

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.value import Value
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import Checked
from symbpgm.marking.marks import Mark
from symbpgm.marking.standing import values_of
from symbpgm.marking.synonyms import has_part_of_the_evidence
from symbpgm.marking.texts import ReadText
from symbpgm.marking.written_values import written_value
from symbpgm.support.errors import TextError
from symbpgm.support.wording import Text, say

# In "the sum at t=2 = 0.31 + 0.04", the 2 is no side of the equation.
_NUMBERED_LABEL = re.compile(r"[a-z]{2} [a-z] ?= ?[0-9]{1,2} =")


def before_a_right_answer(text: ReadText, wrong: Sequence[Mark]) -> Text | None:
    if len(wrong) == 1 and _NUMBERED_LABEL.search(wrong[0].text):
        return say("no-answer-found")
    # The rows of a table of work may run over other variables than those we took.
    rows = {clause.segment.line for clause in text.clauses if clause.segment.is_from_table}
    if len(wrong) > 1 and text.found.line not in rows and all(mark.line in rows for mark in wrong):
        return say("table-in-doubt")
    # In a chain, "P(rain) = 0.82" may be true of an earlier day.
    words = re.findall(r"\w+", wrong[0].text.lower())
    word = next(filter(text.work.setting.stands_for_several, words), None)
    return say("word-not-understood", word=word) if word else None


def without_an_answer(text: ReadText, wrong: Sequence[Mark], rounding: Rounding) -> Text | None:
    """Where the last line has the right value, and says it of something else."""
    shape, subject = shape_of(text.question), text.work.setting.subject
    if not isinstance(shape, Value) or not text.work.checked:
        return None
    *earlier, last = text.work.checked
    if not last.is_false or not _ends_in_the_right_value(last, text, rounding):
        return None
    if isinstance(shape, Analytic) and len(wrong) == 1 and has_part_of_the_evidence(last.head, subject):
        return say("seems-of-something-else")
    # After a side calculation, a line that opens with "=" may go on from the formula above that.
    may_resume = wrong[0].text.lstrip().startswith("=") and any(each.has_side(subject) for each in earlier)
    return say("may-resume") if may_resume else None


def _ends_in_the_right_value(checked: Checked, text: ReadText, rounding: Rounding) -> bool:
    if not values_of(checked):
        return False
    try:
        return text.question.judge(written_value(checked, text.work.setting), rounding).accepted
    except TextError:
        return False
