"""review.csv: the answers that wait for a person, and the points and notes that a person has entered there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from symbpgm.classroom.assignment import Assignment, read_points
from symbpgm.classroom.sheets import points_text
from symbpgm.classroom.students import ClassList
from symbpgm.model.located import at, placed
from symbpgm.runtime.spreadsheets import read_sheet
from symbpgm.support.errors import SymbpgmError, clipped, printable

COLUMNS = ("student", "problem", "answer", "reason", "points")
ANY_ANSWER = "*"


class ReviewCase(NamedTuple):
    student: str
    problem: str
    answer: str

    @property
    def cells(self) -> "ReviewCase":
        """As the three read after a spreadsheet has held them, and within the size of its cell."""
        one_line = " ".join(printable(self.answer).split())
        return ReviewCase(printable(self.student), self.problem, clipped(one_line, 2_000))

    def key(self, students: ClassList) -> "ReviewCase":
        return self.cells._replace(student=students.key(printable(self.student)))


@dataclass(frozen=True)
class ReviewEntry:
    case: ReviewCase
    points: Fraction | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Review:
    entries: Mapping[ReviewCase, ReviewEntry] = field(default_factory=dict)
    titles: Sequence[str] = ()
    """Of the columns that a person has added."""
    students: ClassList = field(default_factory=lambda: ClassList(()))

    def entry_for(self, case: ReviewCase) -> ReviewEntry | None:
        """The entry for this very answer or else for any answer, though one with points goes before one without."""
        own = case.key(self.students)
        keys = (own, own._replace(answer=ANY_ANSWER))
        found = [self.entries[key] for key in keys if key in self.entries]
        return max(found, key=lambda entry: entry.points is not None, default=None)

    def rows(self, reasons: Iterable[tuple[ReviewEntry, str]]) -> Iterator[Sequence[str]]:
        yield (*COLUMNS, *self.titles)
        for entry, reason in reasons:
            points = "" if entry.points is None else points_text(entry.points)
            yield (*entry.case.cells, reason, points, *entry.notes)


def read_review(assignment: Assignment, path: Path, students: ClassList) -> Review:
    if not path.exists():
        return Review()
    header, rows = read_sheet(path, assignment.limits, lambda cells: len(set(cells) & set(COLUMNS)))
    if tuple(header.cells[: len(COLUMNS)]) != COLUMNS:
        raise SymbpgmError(f"{path}:{header.line}: the first columns must stay as they were: {', '.join(COLUMNS)}.")
    most = {problem.id: problem.points for problem in assignment.problems}
    entries: dict[ReviewCase, ReviewEntry] = {}
    for line, cells in rows:
        student, problem, answer, _, given, *notes = cells + [""] * (len(COLUMNS) - len(cells))
        with at(placed(f"{path}:{line}")):
            points = read_points(given) if given else None
            if points is not None and problem in most and points > most[problem]:
                raise SymbpgmError(f"problem {problem} has only {points_text(most[problem])} points.")
        case = ReviewCase(student, problem, answer)
        key = case.key(students)
        if given or (any(notes) and key not in entries):
            entries[key] = ReviewEntry(case, points, notes)
    return Review(entries, header.cells[len(COLUMNS) :], students)
