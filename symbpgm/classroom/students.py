"""Students' ids: when two are the same, the roster, and file names that are safe to make from them."""

import functools
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from symbpgm.runtime.spreadsheets import SheetRow, is_summary, read_sheet
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed
from symbpgm.support.limits import Limits

# As our own files, Canvas, Moodle and Google Forms head the column, the likeliest first.
_TITLES = (
    *("student id", "student number", "学号", "sis user id", "sis_id", "sisid", "sid", "id number", "student", "id"),
    *("email address", "email", "username", "sis login id", "电子邮件地址", "学生"),
)
_TEST_STUDENTS = ("student, test", "test student")
Details = Mapping[str, str]
"""A student's row of a spreadsheet, by the folded titles of its columns."""


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def identity(student: str) -> str:
    """What decides a student's variant. Letter case and leading zeros do not, since forms and spreadsheets change them.

    >>> identity("007"), identity("Ada")
    ('7', 'ada')
    """
    return re.sub(r"^0+(?=[0-9]+$)", "", folded(student))


def id_columns(header: Sequence[str]) -> list[int]:
    titles = [folded(title) for title in header]
    # In a Canvas gradebook, "Student" holds the names.
    is_from_canvas = titles[:2] == ["student", "id"] and "section" in titles
    return [titles.index(title) for title in _TITLES if title in titles and not (is_from_canvas and title == "student")]


def details_of(header: Sequence[str], row: SheetRow) -> Details:
    return {folded(title): row.cell(place) for place, title in enumerate(header)}


def is_test_student(details: Details) -> bool:
    """Canvas adds one to each course whose teacher has tried the students' view."""
    return "id" in details and any(folded(details.get(title, "")) in _TEST_STUDENTS for title in ("student", "name"))


class ClassList:
    """The ids of a class. A spreadsheet drops the zeros of 007, so 7 is that student, unless the class has a 7 too."""

    def __init__(self, students: Iterable[str]) -> None:
        self._spellings: dict[str, dict[str, str]] = {}
        for student in students:
            self._spellings.setdefault(identity(student), {}).setdefault(folded(student), student)

    def find(self, written: str) -> str | None:
        """The id as the class spells it, or None where it is nobody's or may be either of two."""
        # A data frame with a gap in its column of ids writes 7 as 7.0.
        whole = re.sub(r"^([0-9]+)\.0$", r"\1", written)
        alike = self._spellings.get(identity(written)) or self._spellings.get(identity(whole), {})
        return next(iter(alike.values())) if len(alike) == 1 else alike.get(folded(written))

    def key(self, written: str) -> str:
        """The same for every spelling of one student, and different for two students."""
        is_shared = len(self._spellings.get(identity(written), ())) > 1
        return folded(written) if is_shared else identity(written)


@dataclass(frozen=True)
class Roster:
    ids: tuple[str, ...] = ()
    details: Mapping[str, Details] = field(default_factory=dict)
    titles: Sequence[str] = ()
    """Of the columns of the file that it came from."""

    @functools.cached_property
    def _class_list(self) -> ClassList:
        return ClassList(self.ids)

    @functools.cached_property
    def _by_other_ids(self) -> dict[tuple[str, str], set[str]]:
        found: dict[tuple[str, str], set[str]] = {}
        for student, details in self.details.items():
            for title, cell in details.items():
                if title in _TITLES and cell:
                    found.setdefault(_other_id(title, cell), set()).add(student)
        return found

    def find_by(self, title: str, written: str) -> str | None:
        """The student who has this in the roster's column of that title, as Canvas's own id is under ID."""
        owners = self._by_other_ids.get(_other_id(title, written), set())
        return next(iter(owners)) if len(owners) == 1 else None

    def find(self, written: str) -> str | None:
        """The student whose id this is, or whose email address."""
        return self._class_list.find(written) or self.find_by("", written)


def _other_id(title: str, cell: str) -> tuple[str, str]:
    """An address is the same under any title."""
    return "" if "@" in cell else title, folded(cell)


def read_roster(path: Path, limits: Limits) -> Roster:
    """A spreadsheet with a column of ids, or a plain list with one on each line."""
    header, rows = read_sheet(path, limits, lambda cells: len(id_columns(cells)))
    titles = header.cells
    if not id_columns(titles):
        rows, titles = [header, *rows], ["student"]
        if any(any(row.cells[1:]) for row in rows):
            raise SymbpgmError(f"{path}:{header.line}: no column holds the students' ids. Head that column 'student'.")
    columns = id_columns(titles)
    students: list[tuple[str, Details]] = []
    blank, others = [], []
    for row in rows:
        details = details_of(titles, row)
        # Where the id is missing, as Moodle's "ID number" often is, the next column that tells people apart stands in.
        student = next(filter(None, map(row.cell, columns)), "")
        label = student or next(filter(None, row.cells))
        if is_summary(label) or is_test_student(details):
            others.append(row.cell(0) or label)
        elif student:
            students.append((student, details))
        else:
            blank.append(str(row.line))
    if blank:
        warnings.warn(f"{path}: these lines have no id, and are left out: {listed(blank)}.", SymbpgmWarning, 2)
    if others:
        warnings.warn(f"{path}: these rows are no students, and are left out: {listed(others)}.", SymbpgmWarning, 2)
    return Roster(listed_students(student for student, _ in students).ids, dict(reversed(students)), titles)


def listed_students(students: Iterable[str]) -> Roster:
    found: dict[str, str] = {}
    for student in students:
        if folded(student) in found:
            warnings.warn(f"the student '{student}' is listed more than once.", SymbpgmWarning, 2)
        found.setdefault(folded(student), student)
    return Roster(tuple(found.values()))


def file_names(students: Iterable[str]) -> list[str]:
    """A different name for each, which stays inside its folder and on a file system that ignores case."""
    taken: set[str] = set()
    names = []
    for student in students:
        stem = re.sub(r"[^\w@+.-]|^[.-]|\.(?=\.)", "_", student)[:48] or "_"
        name = stem
        count = 1
        while folded(name) in taken:
            count += 1
            name = f"{stem}-{count}"
        taken.add(folded(name))
        names.append(name)
    return names
