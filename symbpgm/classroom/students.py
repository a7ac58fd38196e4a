"""Students' ids: when two are the same, the roster, and file names that are safe to make from them."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from symbpgm.runtime.spreadsheets import read_rows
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
    rows = read_rows(path, limits)
    columns = id_columns(rows[0].cells)
    if not columns and any(any(row.cells[1:]) for row in rows):
        raise SymbpgmError(f"{path}:{rows[0].line}: no column holds the students' ids. Head that column 'student'.")
    column = columns[0] if columns else 0
    body = rows[1:] if columns else rows
    blank = [str(row.line) for row in body if not row.cell(column)]
    if blank:
        warnings.warn(f"{path}: these lines have no id, and are left out: {listed(blank)}.", SymbpgmWarning, 2)
    return roster(row.cell(column) for row in body if row.cell(column))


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
