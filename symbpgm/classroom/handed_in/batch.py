"""Reading what a class handed in, and holding it against the roster."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.handed_in import attempts
from symbpgm.classroom.handed_in.answer_files import read_folder
from symbpgm.classroom.handed_in.responses import read_responses
from symbpgm.classroom.handed_in.submission import Batch, Submission, stranger_doubts
from symbpgm.classroom.students import folded
from symbpgm.support.wording import say


def read_batch(assignment: Assignment, path: Path, columns: Mapping[str, str], rule: str) -> Batch:
    """`path` is a spreadsheet with a row for each submission, or a folder with a file for each."""
    batch = read_folder(assignment, path) if path.is_dir() else read_responses(assignment, path, columns)
    roster = assignment.roster
    # A spreadsheet may have dropped the zeros of 007, and the gradebook needs them.
    named = [replace(each, student=roster.find(each.student) or each.student) for each in batch.submissions]
    submissions, about_attempts = attempts.counted(named, rule)

    present = {folded(each.student) for each in submissions}
    strangers = dict.fromkeys(each.student for each in submissions if roster.ids and not roster.find(each.student))
    absent = [student for student in roster.ids if folded(student) not in present]
    groups = {"note-strangers": strangers, "note-absent": absent}
    notes = [say(key, students=tuple(group)) for key, group in groups.items() if group]

    checked = []
    for submission in submissions:
        if submission.student in strangers:
            unknown = {key: why for key, why in stranger_doubts(assignment).items() if key not in submission.drawn_for}
            submission = replace(submission, doubts={**unknown, **submission.doubts})
        checked.append(submission)
    checked += [Submission(student, {}) for student in absent]
    return Batch(checked, [*batch.notes, *about_attempts, *notes], rule)
