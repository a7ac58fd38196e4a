"""From a student's text to a verdict: segment it, make claims, account for everything, and judge.

The modules that read prose and work are imported at their first use, since a bare answer needs none of them.
"""

import re
from collections.abc import Sequence

from symbpgm.answers.base import Judgement, Reading
from symbpgm.answers.cases import ByCases
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.value import Value
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.asked import shape_of
from symbpgm.marking.diagnosing import diagnosed
from symbpgm.marking.headings import Headings
from symbpgm.marking.longhand import also_in_longhand
from symbpgm.marking.one_claim import on_one_claim
from symbpgm.marking.settings import setting_of
from symbpgm.marking.side_by_side import offers_two_answers
from symbpgm.marking.verdict import Verdict
from symbpgm.notation.scanner import PastLimit, Scanner
from symbpgm.questions.question import Question
from symbpgm.reading.segments import Segment, segments
from symbpgm.reading.setting import Setting
from symbpgm.support.errors import TextError
from symbpgm.support.wording import Text, say

# The bracket of 0.708 (70.8%) is no factor, and 0.707... is not 0.707.
_NEEDS_A_CLOSER_LOOK = re.compile(r"[\d%]\s+\([^()]*\)\.?$|\d\.\.\.")
# In a table, "hard — 0.6" has no minus.
_DASH_AFTER_A_LABEL = re.compile(r"(?:(?:[^\W\d]\d?|[=^]\d|[)\]]) -|\w —) \.?\d")


def mark_text(question: Question, source: str, rounding: Rounding, require: str | None) -> Verdict:
    if Scanner(source).done():
        raise TextError(say("blank"), "", 0)
    setting = setting_of(question)

    def as_it_stands(text: str) -> Verdict:
        return _mark_lines(question, segments(text, setting), setting, rounding, require)

    def by_itself(part: str) -> Verdict:
        return _mark_lines(question, segments(part, setting), setting, rounding, None)

    verdict = also_in_longhand(question, source, setting, as_it_stands)
    if verdict.accepted and offers_two_answers(question, source, setting.wants_numbers, rounding, by_itself):
        return Verdict(question, Judgement("unreadable", (say("two-answers"),)))
    return verdict


def _mark_lines(
    question: Question, lines: Sequence[Segment], setting: Setting, rounding: Rounding, require: str | None
) -> Verdict:
    def as_claims(as_a_whole: TextError) -> Verdict:
        from symbpgm.marking.last_words import with_a_second_opinion
        from symbpgm.marking.texts import read_text
        from symbpgm.marking.weighing import Weighing

        def weigh(some: Sequence[Segment]) -> Weighing:
            needs = require if some is lines else None
            return Weighing(read_text(question, some, setting), rounding, needs, as_a_whole)

        return with_a_second_opinion(lines, weigh)

    try:
        given = _as_one_claim(question, lines, setting)
    except PastLimit:
        raise
    except TextError as error:
        return as_claims(error)
    judgement = diagnosed(question, given, rounding)
    if judgement.verdict == "incorrect" and len(lines) > 1 and setting.wants_numbers:
        by_line = as_claims(_not_one_claim())
        if by_line.verdict == "incorrect" and by_line.first_wrong_line:
            return by_line
    if judgement.accepted and require:
        from symbpgm.marking import requirements

        judgement = requirements.of_a_bare_answer(question, given, judgement, require, lines, setting)
    return on_one_claim(question, given, judgement)


def around_the_answer(question: Question, source: str) -> tuple[Text | None, bool]:
    """What would keep the final answer from being accepted if it were right, and whether work is shown."""
    from symbpgm.marking.bearing import doubts_in_words
    from symbpgm.marking.texts import read_text

    setting = setting_of(question)
    text = read_text(question, segments(source, setting), setting)
    doubt = text.found.doubt or next(doubts_in_words(text), None)
    return doubt, text.has_work


def _not_one_claim() -> TextError:
    return TextError(say("no-answer-found"), "", 0)


def _as_one_claim(question: Question, lines: Sequence[Segment], setting: Setting) -> Reading:
    """The text as one piece of mathematics in the answer's own notation, which is what most answers are."""
    text = "\n".join(line.text for line in lines)
    shape = shape_of(question)
    has_a_table = any(line.is_from_table for line in lines)
    has_a_doubtful_number = isinstance(shape, Value | Distribution) and _NEEDS_A_CLOSER_LOOK.search(text)
    has_a_dash = isinstance(shape, Distribution) and not question.model.parameters and _DASH_AFTER_A_LABEL.search(text)
    has_lines_of_work = isinstance(shape, Value | Function) and len(lines) > 1
    has_lines_of_work &= not (isinstance(shape, ByCases) and bool(re.search("[<>≤≥]", text)))
    if question.proposition or has_a_table or has_a_doubtful_number or has_a_dash or has_lines_of_work:
        raise _not_one_claim()
    headings = Headings(question, setting, lines)
    if any(headings.is_false(line.text, has_been_checked=False) for line in lines):
        raise _not_one_claim()
    return question.read(text)
