"""Each student's total, in the shapes that the gradebooks of Canvas and Moodle import."""

import re
import warnings
from collections.abc import Iterator, Sequence

from symbpgm.classroom.assignment import Assignment, points_text
from symbpgm.classroom.grading.marker import MarkedSubmission
from symbpgm.classroom.handed_in.attempts import by_student
from symbpgm.classroom.students import Details, folded
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed

Row = Sequence[str]
# Each of Canvas's columns, with its titles in the gradebook and in the exports of a quiz.
_CANVAS_COLUMNS = {
    "Student": ("name",),
    "ID": ("id",),
    "SIS User ID": ("sis user id", "sis_id", "sisid"),
    "SIS Login ID": ("sis login id",),
    "Section": ("section", "sectionnames"),
}


def gradebook(platform: str, assignment: Assignment, marked: Sequence[MarkedSubmission]) -> list[Row]:
    if repeated := [group[0].student for group in by_student(marked) if len(group) > 1]:
        raise SymbpgmError(
            f"a gradebook takes one row for each student, and these have several: {listed(repeated)}. "
            "Choose with --attempts latest, first or best."
        )
    # One unknown user makes Moodle refuse the whole file.
    strangers = [each.student for each in marked if not _is_known(assignment, each.student)]
    known = [each for each in marked if each.student not in strangers]
    if strangers:
        _warn(f"these are not on the roster, and are left out of the gradebook: {listed(strangers)}.")
    if waiting := [each.student for each in known if each.is_waiting]:
        _warn(f"these wait for a person, so their grade in the gradebook is blank: {listed(waiting)}.")
    return list(_for_canvas(assignment, known) if platform == "canvas" else _for_moodle(assignment, known))


def _is_known(assignment: Assignment, student: str) -> bool:
    return bool(assignment.roster.find(student)) if assignment.students else not student.startswith("(line ")


def _warn(message: str) -> None:
    warnings.warn(message, SymbpgmWarning, stacklevel=3)


def _grade(marked: MarkedSubmission) -> str:
    return "" if marked.is_waiting else points_text(marked.total)


def _details(assignment: Assignment, marked: MarkedSubmission) -> Details:
    on_the_roster = assignment.roster.details.get(marked.student, {})
    return {
        title: cell for details in (marked.submission.details, on_the_roster) for title, cell in details.items() if cell
    }


def _for_canvas(assignment: Assignment, marked: Sequence[MarkedSubmission]) -> Iterator[Row]:
    yield (*_CANVAS_COLUMNS, _canvas_title(assignment))
    yield ("Points Possible", *[""] * (len(_CANVAS_COLUMNS) - 1), points_text(assignment.points))
    for each in marked:
        details = _details(assignment, each)
        cells = {
            column: next((details[t] for t in titles if t in details), "") for column, titles in _CANVAS_COLUMNS.items()
        }
        if each.student not in cells.values():
            cells["SIS Login ID" if "@" in each.student else "SIS User ID"] = each.student
        cells["Student"] = (
            assignment.roster.details.get(each.student, {}).get("student") or cells["Student"] or each.student
        )
        yield (*cells.values(), _grade(each))


def _canvas_title(assignment: Assignment) -> str:
    """With the id that Canvas has given it, if the roster is a gradebook that has its column."""
    own = re.compile(rf"{re.escape(folded(assignment.title))} \([0-9]+\)")
    return next((title for title in assignment.roster.titles if own.fullmatch(folded(title))), assignment.title)


def _for_moodle(assignment: Assignment, marked: Sequence[MarkedSubmission]) -> Iterator[Row]:
    """The teacher maps one column to a field of the user, so every row must have the same kind of id."""
    details = [_details(assignment, each) for each in marked]
    numbers = [each.student for each in marked]
    addresses = [
        known.get("email address") or known.get("email") or each.student
        for each, known in zip(marked, details, strict=True)
    ]
    goes_by_address = any("@" in number for number in numbers)
    yield "Email address" if goes_by_address else "ID number", assignment.title
    yield from zip(addresses if goes_by_address else numbers, map(_grade, marked), strict=True)
