"""The points for one answer, or the reason why a person must give them."""

import functools
import re
import textwrap
from dataclasses import dataclass
from fractions import Fraction

from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import LINES
from symbpgm.classroom.variants import Variant
from symbpgm.document.blocks import Block, Marked, Paragraph, Result, Verbatim
from symbpgm.exact.numbers import nearest_count
from symbpgm.marking.judging import mark
from symbpgm.marking.verdict import Verdict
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
    """A verdict, or `blank`, or `review` for any other answer that waits for a person."""
    points: Fraction | None
    blocks: tuple[Block, ...]
    diagnoses: tuple[str, ...] = ()
    reason: Text | None = None


def quoted_answer(answer: str) -> list[Block]:
    if not answer:
        return []
    lines = [part for line in answer.splitlines() for part in textwrap.wrap(line, _QUOTED_WIDTH) or [""]]
    if len(lines) > _QUOTED_LINES:
        lines[_QUOTED_LINES:] = ["…"]
    return [Verbatim("\n".join(lines))]


def for_review(answer: str, reason: Text) -> Score:
    return Score("review", None, (*quoted_answer(answer), Result((Paragraph(reason),))), reason=reason)


def _may_be_date(variant: Variant, answer: str) -> bool:
    right = variant.question.answer.marked
    is_small = isinstance(right, Value) and not right.exact.free_symbols and bool(abs(right.exact) < 100)
    if isinstance(answer, Date) or _DATE.fullmatch(answer):
        return True
    return is_small and _DAY_NUMBER.fullmatch(answer) is not None


def _share(variant: Variant, verdict: Verdict) -> Fraction:
    credit = variant.problem.credit
    shows_no_work = "work-missing" in verdict.diagnoses
    for_lines = Fraction(0) if shows_no_work else credit.get(LINES, Fraction(0)) * verdict._sound_share()
    for_mistakes = [credit.get(identifier, Fraction(0)) for identifier in verdict.diagnoses]
    return max([for_lines, *for_mistakes])


@functools.lru_cache(maxsize=5_000, typed=True)
def score(variant: Variant, answer: str) -> Score:
    if not answer:
        return Score("blank", Fraction(0), (Result((Paragraph(say("no-answer")),)),))
    try:
        verdict = mark(variant.question, answer, variant.problem.rounding, variant.problem.require)
    except SymbpgmError:
        return for_review(answer, say("review-by-hand"))
    if not verdict.accepted and _may_be_date(variant, answer):
        return for_review(answer, say("review-date"))
    blocks = tuple(verdict._blocks())
    if not any(isinstance(block, Marked) for block in blocks):
        blocks = (*quoted_answer(answer), *blocks)
    if verdict.verdict in ("unreadable", "undecided"):
        reason = next(iter(verdict._judgement.reasons), say(f"verdict-{verdict.verdict}"))
        return Score(verdict.verdict, None, blocks, reason=reason)
    share = Fraction(1) if verdict.accepted else _share(variant, verdict)
    points = Fraction(nearest_count(share * variant.problem.points, 2), 100)
    return Score(verdict.verdict, points, blocks, tuple(verdict.diagnoses))
