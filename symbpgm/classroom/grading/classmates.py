"""Answers that are wrong for their own variant and right for a classmate's. That is a fact to look at, and no proof."""

import bisect
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sympy import Expr

from symbpgm.answers.base import Answer, Reading
from symbpgm.answers.best import Best, WrittenAssignment
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import Names
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Value, Written
from symbpgm.classroom.grading.scoring import Score
from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.exact.intervals import estimate
from symbpgm.exact.rounding import Decimal, Rounding

Span = tuple[Fraction, Fraction]
_BITS = 64


@dataclass(frozen=True)
class Likeness:
    """What is compared of one student's part. It is small, since it comes back from a worker process."""

    right_numbers: tuple[Fraction, ...] = ()
    right_forms: frozenset[Hashable] = frozenset()
    given_spans: tuple[Span, ...] = ()
    """For each number of a wrong answer, the values for which it would be accepted."""
    given_forms: frozenset[Hashable] = frozenset()


def likeness(task: AskedTask, answer: str, score: Score) -> Likeness:
    """A wrong yes is right for half the class, so yes or no is not compared."""
    if task.side is not None:
        return Likeness()
    right = task.question.answer.marked
    numbers = _numbers(_values(right))
    text = "".join(answer.split())
    is_accepted = score.status in ("correct", "rounded")
    right_forms = frozenset([*_forms(right), *([text] if is_accepted else [])])
    given = score.verdict._given if score.verdict is not None else None
    if score.status != "incorrect" or given is None or "too-few-digits" in score.diagnoses:
        return Likeness(numbers, right_forms)
    spans = _spans(given, right, task.part.rounding) if numbers else ()
    return Likeness(numbers, right_forms, spans, frozenset([text, _form(given)]) - right_forms)


def _values(answer: Answer) -> Sequence[Expr]:
    if isinstance(answer, Distribution):
        return list(answer.cells.values())
    return [answer.exact] if isinstance(answer, Value) else []


def _number(value: Expr) -> Fraction | None:
    if value.is_Rational:
        return Fraction(int(value.p), int(value.q))
    return None if value.free_symbols or not value.is_finite else estimate(value, bits=_BITS)


def _numbers(values: Sequence[Expr]) -> tuple[Fraction, ...]:
    numbers = [number for number in map(_number, values) if number is not None]
    return tuple(numbers) if len(numbers) == len(values) else ()


def _forms(answer: Answer) -> list[Hashable]:
    if isinstance(answer, Names):
        return [frozenset(answer.names)]
    if isinstance(answer, Best):
        return [frozenset(each.items()) for each in answer.assignments]
    return [answer.exact] if isinstance(answer, Value) and answer.exact.free_symbols else []


def _form(given: Reading) -> Hashable:
    if isinstance(given, WrittenAssignment):
        return frozenset(given.options[0].items())
    if isinstance(given, list) and all(isinstance(item, str) for item in given):
        return frozenset(given)
    return given.value if isinstance(given, Written) else None


def _spans(given: Reading, right: Answer, rounding: Rounding) -> tuple[Span, ...]:
    if isinstance(given, WrittenTable) and isinstance(right, Distribution) and not given.scaled:
        written = [given.cells[row] for row in right.cells]
    else:
        written = [given] if isinstance(given, Written) else []
    numbers = _numbers([each.value for each in written])
    reaches = (_reach(each.decimal, number, rounding) for each, number in zip(written, numbers, strict=False))
    return tuple((number - reach, number + reach) for number, reach in zip(numbers, reaches, strict=True))


def _reach(shown: Decimal | None, number: Fraction, rounding: Rounding) -> Fraction:
    if rounding.kind in ("absolute", "relative"):
        return rounding.amount * (abs(number) if rounding.kind == "relative" else 1)
    is_rounded = shown is not None and shown.places >= 2
    return shown.unit / 2 if shown and is_rounded else Fraction(0)


def matches(students: Sequence[str], found: Sequence[Likeness]) -> Iterator[tuple[int, list[str]]]:
    """For one part: the place of each wrong answer that is right for others, with those others."""
    by_first_number = sorted(
        (each.right_numbers, student) for student, each in zip(students, found, strict=True) if each.right_numbers
    )
    owners: Mapping[Hashable, list[str]] = _owners(students, found)
    for place, (student, own) in enumerate(zip(students, found, strict=True)):
        others = [other for form in own.given_forms for other in owners.get(form, ())]
        if own.given_spans and not _fits(own.right_numbers, own.given_spans):
            low, high = own.given_spans[0]
            start = bisect.bisect_left(by_first_number, low, key=lambda each: each[0][0])
            end = bisect.bisect_right(by_first_number, high, key=lambda each: each[0][0])
            others += [other for numbers, other in by_first_number[start:end] if _fits(numbers, own.given_spans)]
        if classmates := sorted(set(others) - {student}):
            yield place, classmates


def _owners(students: Sequence[str], found: Sequence[Likeness]) -> dict[Hashable, list[str]]:
    owners: dict[Hashable, list[str]] = {}
    for student, each in zip(students, found, strict=True):
        for form in each.right_forms:
            owners.setdefault(form, []).append(student)
    return owners


def _fits(numbers: Sequence[Fraction], spans: Sequence[Span]) -> bool:
    return len(numbers) == len(spans) and all(
        low <= number <= high for number, (low, high) in zip(numbers, spans, strict=True)
    )
