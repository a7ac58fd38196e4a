"""The points for one answer, or the reason why a person must give them."""

import functools
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import LINES, AskedPart
from symbpgm.classroom.grading.following import follows
from symbpgm.classroom.platforms.tolerances import as_the_quiz_marks
from symbpgm.classroom.variants.variant import AskedTask, EssayTask, Task, Variant
from symbpgm.document.blocks import Block, Inline, Marked, Paragraph, Result, Verbatim
from symbpgm.exact.numbers import nearest_count
from symbpgm.marking.judging import mark
from symbpgm.marking.verdict import Verdict
from symbpgm.marking.whole_texts import around_the_answer
from symbpgm.runtime.spreadsheets import Date
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d\d?[-. /]+{_MONTH}(?:[-. /]+\d+)?|{_MONTH}[-. /]+\d+(?:,? \d{{4}})?|(?:\d+年)?\d\d?月(?:\d\d?日)?"
    r"|(?:\d\d?([-./])\d\d?\1(?:\d\d){1,2}|\d{4}([-./])\d\d?\2\d\d?)(?:[ T]\d\d?:[\d:]+)?",
    re.IGNORECASE,
)
# A date shown as a number counts the days since 1900. These are the years 2009 to 2063.
_DAY_NUMBER = re.compile(r"[45]\d{4}")
_QUOTED_LINES = 60
_QUOTED_WIDTH = 90


@dataclass(frozen=True)
class Score:
    status: str
    """A verdict, or `follows`, or `blank`, or `review` for any other answer that waits for a person."""
    points: Fraction | None
    blocks: tuple[Block, ...]
    diagnoses: tuple[str, ...] = ()
    reason: Text | None = None
    understood: Inline = None
    is_personal: bool = False
    """Whether more than the answer's text decides it, so that an equal answer must be marked by itself."""
    verdict: Verdict | None = None


def quoted_answer(answer: str) -> list[Block]:
    if not answer:
        return []
    lines = [part for line in answer.splitlines() for part in textwrap.wrap(line, _QUOTED_WIDTH) or [""]]
    if len(lines) > _QUOTED_LINES:
        lines[_QUOTED_LINES:] = ["…"]
    return [Verbatim("\n".join(lines))]


def for_review(answer: str, reason: Text, is_personal: bool = False) -> Score:
    blocks = (*quoted_answer(answer), Result((Paragraph(reason),)))
    return Score("review", None, blocks, reason=reason, is_personal=is_personal)


def _may_be_date(task: AskedTask, answer: str) -> bool:
    right = task.question.answer.marked
    is_small = isinstance(right, Value) and not right.exact.free_symbols and bool(abs(right.exact) < 100)
    if isinstance(answer, Date) or _DATE.fullmatch(answer):
        return True
    return is_small and _DAY_NUMBER.fullmatch(answer) is not None


def _share(part: AskedPart, verdict: Verdict) -> Fraction:
    shows_no_work = "work-missing" in verdict.diagnoses
    for_lines = Fraction(0) if shows_no_work else part.credit.get(LINES, Fraction(0)) * verdict._sound_share()
    for_mistakes = [part.credit.get(identifier, Fraction(0)) for identifier in verdict.diagnoses]
    return max([for_lines, *for_mistakes])


def _points(part: AskedPart, share: Fraction) -> Fraction:
    return Fraction(nearest_count(share * part.points, 2), 100)


@functools.lru_cache(maxsize=5_000, typed=True)
def score(task: Task, answer: str) -> Score:
    """Of the answer by itself."""
    if not answer:
        return Score("blank", Fraction(0), (Result((Paragraph(say("no-answer")),)),))
    if isinstance(task, EssayTask):
        return for_review(answer, say("review-essay"))
    part = task.part
    try:
        verdict = mark(task.question, answer, part.rounding, part.require)
    except SymbpgmError:
        return for_review(answer, say("review-by-hand"))
    if not verdict.accepted and _may_be_date(task, answer):
        return for_review(answer, say("review-date"))
    blocks = tuple(verdict._blocks())
    if not any(isinstance(block, Marked) for block in blocks):
        blocks = (*quoted_answer(answer), *blocks)
    if verdict.verdict in ("unreadable", "undecided"):
        reason = next(iter(verdict._judgement.reasons), say(f"verdict-{verdict.verdict}"))
        understood = None if verdict._given is None else verdict._understood
        return Score(verdict.verdict, None, blocks, reason=reason, understood=understood)
    points = _points(part, Fraction(1) if verdict.accepted else _share(part, verdict))
    return Score(verdict.verdict, points, blocks, tuple(verdict.diagnoses), None, verdict._understood, verdict=verdict)


def as_the_quiz_asked(task: AskedTask, answer: str, own: Score) -> Score:
    """A quiz asks for decimals whatever the rule is, and may leave out a table's last entry. What it accepts is right."""
    is_right = None if own.status in ("correct", "rounded") else as_the_quiz_marks(task, answer)
    if is_right is None or not (is_right or own.status == "unreadable"):
        return own
    status = "rounded" if is_right else "incorrect"
    sentence = say("verdict-rounded") if is_right else say("wrong-gap")
    return Score(
        status, task.part.points if is_right else Fraction(0), (*quoted_answer(answer), Result((Paragraph(sentence),)))
    )


def with_follow_through(
    variant: Variant, task: AskedTask, answer: str, own: Score, earlier: Mapping[AskedTask, Score]
) -> Score:
    """A wrong answer gets its points if the earlier answers lead to it. `earlier` are the scores of the parts it uses."""
    if own.status != "incorrect" or own.verdict is None or own.verdict._given is None:
        return own
    unread = [each.part.id for each, found in earlier.items() if found.points is None]
    if unread:
        waiting = for_review(answer, say("review-uses", parts=unread), is_personal=True)
        return replace(waiting, understood=own.understood)
    is_right_but_for_its_argument = task.question.judge(own.verdict._given, task.part.rounding).accepted
    verdicts = {each: found.verdict for each, found in earlier.items()}
    if is_right_but_for_its_argument or not follows(variant, task, own.verdict._given, verdicts):
        return own
    doubt, shows_work = around_the_answer(task.question, answer)
    if doubt:
        return replace(for_review(answer, doubt, is_personal=True), understood=own.understood)
    labels = [f"({each.part.label})" for each in earlier]
    sentences = [say("follows-own-answers", parts=labels, n=len(earlier))]
    share = Fraction(1)
    if task.part.require and not shows_work:
        sentences = [say("follows-without-work", parts=labels)]
        share = task.part.credit.get("work-missing", Fraction(0))
    sentences.append(say("read-as", what=own.understood))
    blocks = (*quoted_answer(answer), Result(tuple(map(Paragraph, sentences))))
    points = max(_points(task.part, share), own.points or Fraction(0))
    return replace(own, status="follows" if share == 1 else "incorrect", points=points, blocks=blocks, diagnoses=())
