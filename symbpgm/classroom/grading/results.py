"""Grading a class, and writing the files that hold its results."""

import functools
import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from symbpgm.classroom.assignment import Assignment, points_text
from symbpgm.classroom.grading import classmates, report
from symbpgm.classroom.grading.marker import MarkedSubmission, Marker
from symbpgm.classroom.grading.report import Match
from symbpgm.classroom.grading.review import ANY_ANSWER, Aid, ReviewCase, ReviewEntry, read_review
from symbpgm.classroom.handed_in.attempts import by_student
from symbpgm.classroom.handed_in.submission import Batch
from symbpgm.classroom.preparing import prepare
from symbpgm.classroom.sheets.record import require_as_handed_out
from symbpgm.classroom.sheets.writing import write_pictures
from symbpgm.classroom.students import ClassList, file_names
from symbpgm.document.blocks import Document
from symbpgm.render.common import inline
from symbpgm.render.output import FORMATS, render
from symbpgm.runtime import files, processes, workers
from symbpgm.runtime.spreadsheets import csv_lines, read_sheet
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, listed
from symbpgm.support.wording import say

OWN_FILES = ("grades.csv", "review.csv", "classmates.csv", "canvas-grades.csv", "moodle-grades.csv")
_MOST_CLASSMATES = 20


@dataclass(frozen=True)
class Results:
    counted: Sequence[MarkedSubmission]
    """Those that give a row of grades."""
    review_rows: Sequence[Sequence[str]]
    waiting: int
    matches: Sequence[Match]
    report_format: str
    report: str | bytes


def grade_class(marker: Marker, batch: Batch, folder: Path) -> Results:
    """Nothing is written here, so an interruption costs nothing."""
    assignment = marker.assignment
    students = [each.student for each in batch.submissions]
    owners = (
        name for each in batch.submissions if not each.is_empty for name in each.drawn_for.values() or [each.student]
    )
    require_as_handed_out(assignment, list(dict.fromkeys(owners)))
    prepare(assignment)
    marker = replace(marker, review=read_review(assignment, folder / "review.csv", ClassList(students)))
    # A missing extra or font shows at once. It is tried in another process, as Typst's threads do not survive a fork.
    trial = Document(say("feedback-on", title=assignment.title), ())
    processes.apart(
        assignment.limits.seconds, "a trial page", functools.partial(render, trial, marker.format, marker.language)
    )
    finished = dict(workers.each("Grading", marker, batch.submissions, assignment.limits.seconds))
    marked = [finished[place] for place in range(len(students))]
    counted = _best_of_each(assignment, marked) if batch.attempts == "best" else marked
    matches = list(_matches(assignment, counted))
    rows = list(_to_review(marker, marked))
    waiting = sum(each.points is None for submission in marked for each in submission.parts)
    overview = marker.rendered(report.document(assignment, batch.notes, counted, matches))
    return Results(counted, list(marker.review.rows(rows)), waiting, matches, *overview)


def _best_of_each(assignment: Assignment, marked: Sequence[MarkedSubmission]) -> list[MarkedSubmission]:
    """Of equal totals the later counts. One that a person may yet make the best is taken, so that the grade waits too."""

    def at_most(attempt: MarkedSubmission) -> Fraction:
        parts = zip(assignment.parts, attempt.parts, strict=True)
        return attempt.total + sum(part.points for part, graded in parts if graded.points is None)

    return [max(reversed(attempts), key=at_most) for attempts in by_student(marked)]


def _matches(assignment: Assignment, marked: Sequence[MarkedSubmission]) -> Iterator[Match]:
    students = [each.student for each in marked]
    for column, part in enumerate(assignment.parts):
        for place, others in classmates.matches(students, [each.parts[column].likeness for each in marked]):
            yield Match(students[place], part.id, marked[place].submission.answers[part.id], others)


def _to_review(marker: Marker, marked: Sequence[MarkedSubmission]) -> Iterator[tuple[ReviewEntry, Aid, list[str]]]:
    """Problem by problem, each answer that waits for a person or has been marked by one. No entry is ever dropped."""
    review = marker.review
    unused = dict(review.entries)
    rows: dict[object, tuple[ReviewEntry, Aid, list[str]]] = {}
    for column, part in enumerate(marker.assignment.parts):
        for each in marked:
            graded = each.parts[column]
            if graded.aid is None:
                continue
            case = ReviewCase(each.student, part.id, each.submission.answers.get(part.id, ""))
            entry = graded.entry or ReviewEntry(case)
            own_key = entry.case.key(review.students)
            unused.pop(own_key, None)
            is_shared = graded.entry is None and graded.variant
            row = case.shared_key(graded.variant) if is_shared else own_key
            if entry.case.answer == ANY_ANSWER:
                shown = replace(entry, case=case._replace(answer=ANY_ANSWER), variant="")
            else:
                shown = replace(entry, case=case, variant=graded.variant)
            if review.own_entry(case) is not None and row in rows:
                # The row stays that of the student for whom it was filled in.
                earlier, _, others = rows[row]
                rows[row] = shown, graded.aid, [earlier.case.student, *others]
            elif row in rows:
                rows[row][2].append(each.student)
            else:
                rows[row] = shown, graded.aid, []
    for entry, aid, others in rows.values():
        yield entry, aid, [student for student in dict.fromkeys(others) if student != entry.case.student]
    for entry in unused.values():
        yield entry, Aid(inline(say("review-outdated"), marker.language)), []
    if cases := [f"{each.case.student} {each.case.problem}" for each in unused.values() if each.points is not None]:
        warnings.warn(
            f"these rows of review.csv match no answer, and are not used: {listed(cases)}.", SymbpgmWarning, 2
        )


def write_results(marker: Marker, results: Results, folder: Path) -> None:
    """Each file is replaced whole, and grades.csv comes last."""
    assignment = marker.assignment
    others = [each.student for each in results.counted if each.format != marker.format]
    if results.report_format != marker.format:
        others.insert(0, "the report")
    if others:
        warnings.warn(
            f"these could not be written as {marker.format}, and are HTML: {listed(others)}.", SymbpgmWarning, 2
        )
    feedback = files.folder(folder / "feedback")
    write_pictures(assignment, feedback, marker.format)
    for name, each in zip(file_names(each.student for each in results.counted), results.counted, strict=True):
        files.write(feedback / f"{name}-feedback{FORMATS[each.format][1]}", each.feedback)
    files.write(folder / f"report{FORMATS[results.report_format][1]}", results.report)
    files.write(folder / "review.csv", b"".join(csv_lines(results.review_rows, marked=True)))
    if results.matches or (folder / "classmates.csv").exists():
        files.write(folder / "classmates.csv", b"".join(csv_lines(_match_rows(results.matches), marked=True)))
    _keep_earlier_grades(assignment, results.counted, folder / "grades.csv")
    header = ["student", *(part.id for part in assignment.parts), "total"]
    rows = ([each.student, *(_cell(part.points) for part in each.parts), _cell(each.total)] for each in results.counted)
    files.write(folder / "grades.csv", b"".join(csv_lines([header, *rows])))


def _match_rows(matches: Sequence[Match]) -> Iterator[Sequence[object]]:
    yield "student", "problem", "answer", "right for"
    for each in matches:
        yield each.student, each.problem, clipped(each.answer, 2_000), listed(each.classmates, _MOST_CLASSMATES)


def _cell(points: Fraction | None) -> str:
    return "" if points is None else points_text(points)


def _keep_earlier_grades(assignment: Assignment, marked: Sequence[MarkedSubmission], path: Path) -> None:
    """Grading a latecomer alone into the class's folder must not wipe out the others."""
    students = ClassList(each.student for each in marked)
    present = {students.key(each.student) for each in marked if each.submission.answers or each.submission.doubts}
    try:
        rows = [row.cells for row in read_sheet(path, assignment.limits).rows]
    except SymbpgmError:
        return
    had_points = [cells[0] for cells in rows if cells[-1] != "0"]
    lost = [student for student in had_points if students.key(student) not in present]
    if lost:
        names = (path.with_stem(f"earlier-grades-{number}") for number in itertools.count(1))
        copy = next(name for name in names if not name.exists())
        files.write(copy, files.read_bytes(path, assignment.limits))
        message = (
            f"these students had points, and have no answers this time: {listed(lost)}. The old grades are in {copy}."
        )
        warnings.warn(message, SymbpgmWarning, 2)
