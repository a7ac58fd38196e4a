"""Grading a class: the points and the feedback of each student, and the files that hold them."""

import functools
import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from symbpgm.classroom import report
from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.review import ANY_ANSWER, Review, ReviewCase, ReviewEntry, read_review
from symbpgm.classroom.scoring import Score, for_review, quoted_answer, score
from symbpgm.classroom.sheets import points_text
from symbpgm.classroom.students import ClassList, file_names
from symbpgm.classroom.submissions import Batch, Submission
from symbpgm.classroom.variants import Variant, prepare, variant_for
from symbpgm.document.blocks import Block, Document, Heading, Paragraph, Result
from symbpgm.render.common import inline
from symbpgm.render.output import FORMATS, render
from symbpgm.runtime import files, processes, workers
from symbpgm.runtime.spreadsheets import csv_lines, read_sheet
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Marker:
    assignment: Assignment
    format: str = "html"
    language: str = "en"
    reveal: bool = False
    review: Review = field(default_factory=Review)

    def score(self, variant: Variant, submission: Submission, is_safe: bool) -> Score:
        problem = variant.problem
        answer = submission.answers.get(problem.id, "")
        if problem.id in submission.doubts:
            found = for_review(answer, submission.doubts[problem.id])
        elif not is_safe:
            found = for_review(answer, say("review-stalled"))
        else:
            found = score(variant, answer)
        entry = self.review.entry_for(ReviewCase(submission.student, problem.id, answer))
        if entry is None or entry.points is None:
            return found
        blocks = (*quoted_answer(answer), Result((Paragraph(say("by-a-person")),)))
        return replace(found, points=entry.points, blocks=blocks)

    def feedback(self, student: str, scores: Sequence[Score]) -> Document:
        blocks: list[Block] = []
        for problem, each in zip(self.assignment.problems, scores, strict=True):
            question = variant_for(problem, student).question
            most = points_text(problem.points)
            if each.points is None:
                blocks.append(Heading(say("scored-later", id=problem.id, most=most)))
            else:
                blocks.append(Heading(say("scored", id=problem.id, points=points_text(each.points), most=most)))
            blocks += [Paragraph(question.prompt), *each.blocks]
            if self.reveal:
                blocks += [Paragraph(say("the-answer-is")), *question.answer.blocks()]
        key = "total-so-far" if any(each.points is None for each in scores) else "total-is"
        points = points_text(report.total(scores))
        total = say(key, student=student, points=points, most=points_text(self.assignment.points))
        return Document(say("feedback-on", title=self.assignment.title), tuple(blocks), total)

    def scores(self, submission: Submission, guard: workers.Guard) -> list[Score]:
        # Drawing comes before the first guard, so that its time is not held against an answer.
        variants = [variant_for(problem, submission.student) for problem in self.assignment.problems]
        return [self.score(variant, submission, guard(variant.problem.id)) for variant in variants]

    def __call__(self, submission: Submission, guard: workers.Guard) -> tuple[list[Score], str, str | bytes]:
        """The scores, and the feedback with its format."""
        scores = self.scores(submission, guard)
        bare = [replace(each, blocks=()) for each in scores]
        if guard("the feedback"):
            return bare, *self.rendered(self.feedback(submission.student, scores))
        return bare, "html", render(self.feedback(submission.student, bare), "html", self.language)

    def rendered(self, document: Document) -> tuple[str, str | bytes]:
        try:
            return self.format, render(document, self.format, self.language)
        except SymbpgmError:  # an answer may hold a character that no font of a PDF has
            return "html", render(document, "html", self.language)


def _to_review(marker: Marker, batch: Batch, scores: Sequence[Sequence[Score]]) -> Iterator[tuple[ReviewEntry, str]]:
    """Each answer that waits for a person or has been marked by one, with the reason. No entry is ever dropped."""
    unused = dict(marker.review.entries)
    for submission, row in zip(batch.submissions, scores, strict=True):
        for problem, each in zip(marker.assignment.problems, row, strict=True):
            case = ReviewCase(submission.student, problem.id, submission.answers.get(problem.id, ""))
            entry = marker.review.entry_for(case)
            if entry is None and each.reason is None:
                continue
            entry = entry or ReviewEntry(case)
            unused.pop(entry.case.key(marker.review.students), None)
            shown = case._replace(answer=ANY_ANSWER) if entry.case.answer == ANY_ANSWER else case
            yield replace(entry, case=shown), inline(each.reason or say("review-added"), marker.language)
    for entry in unused.values():
        yield entry, inline(say("review-outdated"), marker.language)
    cases = [f"{entry.case.student} {entry.case.problem}" for entry in unused.values() if entry.points is not None]
    if cases:
        warnings.warn(
            f"these rows of review.csv match no answer, and are not used: {listed(cases)}.", SymbpgmWarning, 2
        )


def _keep_earlier_grades(assignment: Assignment, batch: Batch, path: Path) -> None:
    """Grading a latecomer alone into the class's folder must not wipe out the others."""
    students = ClassList(each.student for each in batch.submissions)
    present = {students.key(each.student) for each in batch.submissions if each.answers or each.doubts}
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


def _cell(points: Fraction | None) -> str:
    return "" if points is None else points_text(points)


def write_grades(marker: Marker, batch: Batch, folder: Path) -> list[list[Score]]:
    """Nothing is written until everything is marked, and grades.csv comes last, so an interruption costs nothing."""
    assignment = marker.assignment
    students = [each.student for each in batch.submissions]
    marker = replace(marker, review=read_review(assignment, folder / "review.csv", ClassList(students)))
    prepare(assignment)
    # A missing extra or font shows at once. It is tried in another process, as Typst's threads do not survive a fork.
    trial = Document(say("feedback-on", title=assignment.title), ())
    trial_page = functools.partial(render, trial, marker.format, marker.language)
    processes.apart(assignment.limits.seconds, "a trial page", trial_page)
    finished = dict(workers.each("Grading", marker, batch.submissions, assignment.limits.seconds))
    results = [finished[index] for index in range(len(students))]
    scores = [row for row, _, _ in results]
    kind, overview = marker.rendered(report.document(assignment, batch, scores))
    others = []
    if kind != marker.format:
        others.append("the report")
    for student, (_, format, _) in zip(students, results, strict=True):
        if format != marker.format:
            others.append(student)
    if others:
        warnings.warn(
            f"these could not be written as {marker.format}, and are HTML: {listed(others)}.", SymbpgmWarning, 2
        )
    feedback = files.folder(folder / "feedback")
    for name, (_, format, content) in zip(file_names(students), results, strict=True):
        files.write(feedback / f"{name}-feedback{FORMATS[format][1]}", content)
    files.write(folder / f"report{FORMATS[kind][1]}", overview)
    waiting = marker.review.rows(_to_review(marker, batch, scores))
    files.write(folder / "review.csv", b"".join(csv_lines(waiting, marked=True)))
    _keep_earlier_grades(assignment, batch, folder / "grades.csv")
    rows = (
        [student, *(_cell(each.points) for each in row), points_text(report.total(row))]
        for student, row in zip(students, scores, strict=True)
    )
    header = ["student", *(problem.id for problem in assignment.problems), "total"]
    files.write(folder / "grades.csv", b"".join(csv_lines([header, *rows])))
    return scores
