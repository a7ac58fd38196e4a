"""Students' ids: when two are the same, the roster, and file names that are safe to make from them."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from symbpgm.runtime.spreadsheets import is_summary, read_sheet
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed
from symbpgm.support.limits import Limits

# As our own files, Canvas, Moodle and Google Forms head the column, the likeliest first.
_TITLES = (
    *("student id", "student number", "学号", "sis user id", "sis_id", "sid", "id number", "student", "id"),
    *("email address", "email", "username", "电子邮件地址", "学生"),
)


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
    return [titles.index(title) for title in _TITLES if title in titles]


def read_roster(path: Path, limits: Limits) -> tuple[str, ...]:
    """A spreadsheet with a column of ids, or a plain list with one on each line."""
    header, rows = read_sheet(path, limits, lambda cells: len(id_columns(cells)))
    columns = id_columns(header.cells)
    if not columns:
        rows = [header, *rows]
        if any(any(row.cells[1:]) for row in rows):
            raise SymbpgmError(f"{path}:{header.line}: no column holds the students' ids. Head that column 'student'.")
    ids = {row.line: row.cell(columns[0] if columns else 0) for row in rows}
    if blank := [str(line) for line, student in ids.items() if not student]:
        warnings.warn(f"{path}: these lines have no id, and are left out: {listed(blank)}.", SymbpgmWarning, 2)
    if summaries := list(filter(is_summary, ids.values())):
        warnings.warn(f"{path}: these rows are no students, and are left out: {listed(summaries)}.", SymbpgmWarning, 2)
    return roster(student for student in ids.values() if student and not is_summary(student))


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


def roster(students: Iterable[str]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for student in students:
        if folded(student) in found:
            warnings.warn(f"the student '{student}' is listed more than once.", SymbpgmWarning, 2)
        found.setdefault(folded(student), student)
    return tuple(found.values())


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
