"""Which of a student's several submissions counts."""

import re
import warnings
from collections.abc import Sequence
from datetime import datetime
from typing import Protocol, TypeVar

from symbpgm.classroom.handed_in.submission import Submission
from symbpgm.classroom.students import ClassList
from symbpgm.support.wording import Text, say


class _OfAStudent(Protocol):
    @property
    def student(self) -> str: ...


T = TypeVar("T", bound=_OfAStudent)
_CHINESE_DATE = re.compile(r"(\d{4})年\s*(\d+)月\s*(\d+)日\s*(?:星期.)?")
_CHINESE_HOUR = re.compile(r"([上下]午)\s*([0-9:]+)")
_NOT_YET = ("", "-")


def by_student(items: Sequence[T]) -> list[list[T]]:
    students = ClassList(each.student for each in items)
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(students.key(item.student), []).append(item)
    return list(groups.values())


def counted(submissions: Sequence[Submission], rule: str) -> tuple[list[Submission], list[Text]]:
    """Those that are to be marked. Under `best` that is all, from the earliest to the latest."""
    groups = by_student(submissions)
    repeated = tuple(group[0].student for group in groups if len(group) > 1)
    if not repeated:
        return list(submissions), []
    if rule == "each":
        return list(submissions), [say("note-repeated", students=repeated)]
    kept: list[Submission] = []
    by_rows = []
    for group in groups:
        # A quiz that was opened and left blank is no attempt.
        attempts = [each for each in group if not each.is_empty] or group
        ordered = _in_order(attempts, submissions) if len(attempts) > 1 else attempts
        if ordered is None:
            by_rows.append(group[0].student)
        attempts = ordered or attempts
        kept += {"latest": attempts[-1:], "first": attempts[:1], "best": attempts}[rule]
    notes = [say(f"note-attempts-{rule}", students=repeated)]
    if by_rows and rule != "best":
        notes.append(say("note-attempts-by-rows", students=tuple(by_rows)))
    return kept, notes


def _in_order(attempts: Sequence[Submission], everyone: Sequence[Submission]) -> list[Submission] | None:
    """By the attempts' numbers, or else by their times. None where neither tells."""
    numbers = [each.attempt for each in attempts]
    if all(re.fullmatch("[0-9]{1,9}", number) for number in numbers) and len(set(numbers)) == len(numbers):
        return sorted(attempts, key=lambda each: int(each.attempt))
    orders = []
    for day_first in _ways_to_read(everyone):
        times = [_time(each.time, day_first) for each in attempts]
        known = [time for time in times if time is not None]
        if len(known) < len(times) or len(set(known)) == 1:
            return None
        orders.append(sorted(range(len(attempts)), key=known.__getitem__))
    is_clear = all(order == orders[0] for order in orders)
    return [attempts[place] for place in orders[0]] if is_clear else None


def _ways_to_read(everyone: Sequence[Submission]) -> list[bool]:
    """Whether the day comes first. 01/02/2027 may be either, unless another row has a day past the twelfth."""
    for submission in everyone:
        found = re.match(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]", submission.time)
        if found and max(int(found[1]), int(found[2])) > 12:
            return [int(found[1]) > 12]
    return [False, True]


def _time(text: str, day_first: bool) -> datetime | None:
    from dateutil import parser

    if text in _NOT_YET:
        return datetime.min
    text = _CHINESE_DATE.sub(r"\1-\2-\3 ", text[:100])
    text = _CHINESE_HOUR.sub(lambda found: f"{found[2]} {'AM' if found[1] == '上午' else 'PM'}", text)
    begins_with_the_year = re.match("[0-9]{4}", text) is not None
    try:
        with warnings.catch_warnings(action="ignore"):
            return parser.parse(
                text, default=datetime(2000, 1, 1), dayfirst=day_first and not begins_with_the_year, ignoretz=True
            )
    except (ValueError, OverflowError):
        return None
