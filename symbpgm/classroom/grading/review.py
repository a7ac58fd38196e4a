"""review.csv: the answers that wait for a person, and the points, comments and notes that a person has entered there."""

import functools
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from symbpgm.classroom.assignment import Assignment, points_text
from symbpgm.classroom.assignment_file import read_points
from symbpgm.classroom.students import ClassList, folded
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.exact.numbers import number
from symbpgm.model.located import at, placed
from symbpgm.runtime.spreadsheets import read_sheet
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, listed, printable

_FIRST_COLUMNS = ("student", "problem", "answer", "reason", "points")
_LATER_COLUMNS = ("comment", "possible", "question", "key", "read as", "also", "variant")
"""The first release wrote none of these."""
ANY_ANSWER = "*"
# A spreadsheet's cell holds 32,767 characters. The first release kept fewer.
_LONGEST_CELL = 30_000
_LONGEST_EARLIER_CELL = 2_000


def _one_line(answer: str, length: int = _LONGEST_CELL) -> str:
    """A spreadsheet that saves the file again drops the last zeros of 0.400."""
    line = clipped(" ".join(printable(clipped(answer, _LONGEST_CELL)).split()), length)
    return line.rstrip("0").rstrip(".") if re.fullmatch(r"-?[0-9]+\.[0-9]+", line) else line


class ReviewCase(NamedTuple):
    student: str
    problem: str
    answer: str

    def key(self, students: ClassList, length: int = _LONGEST_CELL) -> "ReviewCase":
        """As the three read after a spreadsheet has held them."""
        return ReviewCase(
            students.key(printable(self.student)), self.problem, _one_line(self.answer.replace("\r", ""), length)
        )

    def shared_key(self, variant: str) -> tuple[str, str, str]:
        """The same for equal answers to the same variant."""
        return self.problem, variant, _one_line(self.answer.replace("\r", ""))


@dataclass(frozen=True)
class ReviewEntry:
    """What a person has entered for an answer."""

    case: ReviewCase
    points: Fraction | None = None
    comment: str = ""
    notes: Sequence[str] = ()
    variant: str = ""


@dataclass(frozen=True)
class Aid:
    """What a person needs in order to mark an answer."""

    reason: str
    possible: str = ""
    question: str = ""
    key: str = ""
    read_as: str = ""


@dataclass(frozen=True)
class Review:
    entries: Mapping[ReviewCase, ReviewEntry] = field(default_factory=dict)
    titles: Sequence[str] = ()
    """Of the columns that a person has added."""
    students: ClassList = field(default_factory=lambda: ClassList(()))

    @functools.cached_property
    def _shared(self) -> dict[tuple[str, str, str], ReviewEntry]:
        marked_last = sorted(self.entries.values(), key=lambda entry: entry.points is not None)
        return {entry.case.shared_key(entry.variant): entry for entry in marked_last if entry.variant}

    def own_entry(self, case: ReviewCase) -> ReviewEntry | None:
        """The entry for this very answer or else for any answer, though one with points goes before one without."""
        if not self.entries:
            return None
        own = case.key(self.students)
        keys = (own, case.key(self.students, _LONGEST_EARLIER_CELL), own._replace(answer=ANY_ANSWER))
        found = [self.entries[key] for key in keys if key in self.entries]
        return max(found, key=lambda entry: entry.points is not None, default=None)

    def shared_entry(self, case: ReviewCase, variant: str) -> ReviewEntry | None:
        """That of a classmate who has given the same answer to the same variant."""
        return self._shared.get(case.shared_key(variant))

    def rows(self, listed: Iterable[tuple[ReviewEntry, Aid, Sequence[str]]]) -> Iterator[Sequence[str]]:
        """Each entry comes with the other students for whom it counts."""
        yield (*_FIRST_COLUMNS, *_LATER_COLUMNS, *self.titles)
        for entry, aid, others in listed:
            student, problem, answer = entry.case
            points = "" if entry.points is None else points_text(entry.points)
            cells = [student, problem, "\n".join(answer.splitlines()), aid.reason, points, entry.comment]
            cells += [aid.possible, aid.question, aid.key, aid.read_as, "; ".join(others), entry.variant]
            yield (*(clipped(cell, _LONGEST_CELL) for cell in cells), *(entry.notes or [""] * len(self.titles)))


def read_review(assignment: Assignment, path: Path, students: ClassList) -> Review:
    if not path.exists():
        return Review()
    header, rows = read_sheet(path, assignment.limits, lambda cells: len(set(cells) & set(_FIRST_COLUMNS)))
    if tuple(header.cells[: len(_FIRST_COLUMNS)]) != _FIRST_COLUMNS:
        raise SymbpgmError(
            f"{path}:{header.line}: the first columns must stay as they were: {', '.join(_FIRST_COLUMNS)}."
        )
    width = max(len(row.cells) for row in (header, *rows))
    ours, theirs = _sorted_columns([header.cell(place) for place in range(width)], path)
    most = {part.id: part.points for part in assignment.parts}
    spelled = {folded(key): key for key in most}
    reweighted: dict[str, None] = {}
    entries: dict[ReviewCase, ReviewEntry] = {}
    for row in rows:
        student, problem, answer, _, given = map(row.cell, range(len(_FIRST_COLUMNS)))
        problem = spelled.get(folded(problem), problem)
        with at(placed(f"{path}:{row.line}")):
            points = _points(given, problem, most.get(problem)) if given else None
        possible = number(row.cell(ours["possible"]).replace(",", ".")[:50]) if "possible" in ours else None
        if given and possible is not None and possible != most.get(problem, possible):
            reweighted[problem] = None
        case = ReviewCase(student, problem, answer)
        comment = row.cell(ours["comment"]) if "comment" in ours else ""
        notes = [row.cell(place) for place in theirs]
        key = case.key(students)
        if given or ((comment or any(notes)) and key not in entries):
            variant = row.cell(ours["variant"]) if "variant" in ours else _variant_of(case, assignment, students)
            entries[key] = ReviewEntry(case, points, comment, notes, variant)
    if reweighted:
        _warn(
            f"{path}: these were marked out of other points than they have now, and the marks stay: {listed(reweighted)}."
        )
    workbook = path.with_suffix(".xlsx")
    if workbook.exists() and workbook.stat().st_mtime > path.stat().st_mtime:
        _warn(f"{workbook} is not read. Save it as CSV in UTF-8, in place of {path.name}.")
    return Review(entries, list(theirs.values()), students)


def _warn(message: str) -> None:
    warnings.warn(message, SymbpgmWarning, stacklevel=3)


def _points(given: str, problem: str, most: Fraction | None) -> Fraction:
    earned, slash, whole = given.partition("/")
    if slash and most != 1 and number(whole.strip()[:50]) == most:
        raise SymbpgmError(f"{given} may be a fraction of a point, or {earned} out of {whole}. Write the points alone.")
    points = read_points(given)
    if most is not None and points > most:
        raise SymbpgmError(f"problem {problem} has only {points_text(most)} points.")
    return points


def _sorted_columns(titles: Sequence[str], path: Path) -> tuple[dict[str, int], dict[int, str]]:
    """The places of our later columns, and the titles of a person's own.

    In a file of the first release, a column headed "comment" is a person's own, and no student was meant to read it.
    """
    later = dict(list(enumerate(titles))[len(_FIRST_COLUMNS) :])
    is_ours = len(set(later.values()) & set(_LATER_COLUMNS)) > 2
    ours = {title: place for place, title in reversed(later.items()) if is_ours and title in _LATER_COLUMNS}
    theirs = {place: title for place, title in later.items() if place not in ours.values()}
    if not is_ours and "comment" in map(folded, theirs.values()):
        message = (
            f"{path}: your column 'comment' is now 'my comment', and stays private. Students read the new 'comment'."
        )
        _warn(message)
    return ours, {place: f"my {title}" if folded(title) in _LATER_COLUMNS else title for place, title in theirs.items()}


def _variant_of(case: ReviewCase, assignment: Assignment, students: ClassList) -> str:
    """For a row from the first release, which did not say."""
    student = students.find(case.student)
    owners = ((problem, part) for problem in assignment.problems for part in problem.parts if part.id == case.problem)
    problem, part = next(owners, (None, None))
    if student is None or problem is None or part is None or case.answer in ("", ANY_ANSWER):
        return ""
    return variant_for(problem, student).fingerprint(part)
