"""review.csv on the page. Only the points and the comment of a row are ever changed."""

import threading
from pathlib import Path

from symbpgm.classroom.assignment import points_text
from symbpgm.classroom.assignment_file import read_points
from symbpgm.exact.numbers import number
from symbpgm.runtime import files
from symbpgm.runtime.spreadsheets import csv_lines, read_sheet
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import DEFAULT
from symbpgm.web.requests import Reply, Request

_IDENTIFYING = ("student", "problem", "answer")
_SHOWN = (*_IDENTIFYING, "reason", "points", "comment", "possible", "question", "key", "read as", "also")
_saving = threading.Lock()


def _read(path: Path) -> tuple[list[str], list[list[str]]]:
    header, rows = read_sheet(path, DEFAULT, lambda cells: len(set(cells) & set(_SHOWN)))
    if missing := [title for title in _SHOWN if title not in header.cells]:
        raise SymbpgmError(
            f"{path} has no column '{missing[0]}'. Name a review.csv, or if it is one, run grade once more."
        )
    return header.cells, [row.cells + [""] * (len(header.cells) - len(row.cells)) for row in rows]


def rows_of(path: Path) -> Reply:
    header, rows = _read(path)
    return {"rows": [{title: cells[header.index(title)] for title in _SHOWN} for cells in rows]}


def save(path: Path, request: Request) -> Reply:
    """The file is read again first, so that what a spreadsheet or `grade` has written since is kept.

    Where that is a mark for this very row, nothing is saved, and the reply has that mark as `changed`.
    """
    wanted = request.pairs("row")
    with _saving:
        header, rows = _read(path)
        place = header.index
        same = [cells for cells in rows if all(cells[place(title)] == wanted.get(title) for title in _IDENTIFYING)]
        if not same:
            raise SymbpgmError(f"{path} no longer has this answer. Load the page again.")
        marks = {title: same[0][place(title)] for title in ("points", "comment")}
        if any(wanted.get(title) != cell for title, cell in marks.items()):
            return {"changed": marks}
        points = _points(request.text("points").strip(), same[0][place("possible")])
        for cells in same:
            cells[place("points")], cells[place("comment")] = points, request.text("comment").strip()
        files.write(path, b"".join(csv_lines([header, *rows], marked=True)))
    return {"points": points}


def _points(typed: str, possible: str) -> str:
    if not typed:
        return ""
    if "/" in typed:
        raise SymbpgmError("write the points alone, such as 1.5.")
    points, most = read_points(typed), number(possible.replace(",", ".")[:50])
    if most is not None and points > most:
        raise SymbpgmError(f"this problem has only {possible} points.")
    return points_text(points)
