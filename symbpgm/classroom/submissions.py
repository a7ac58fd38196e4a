"""Reading what a class handed in: a spreadsheet with a row for each student, or a folder with a file for each."""

import functools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.students import ClassList, folded, id_columns, identity
from symbpgm.runtime import files
from symbpgm.runtime.spreadsheets import Sheet, SheetRow, is_summary, read_sheet
from symbpgm.support.errors import SymbpgmError, clipped, listed, unknown
from symbpgm.support.wording import Text, say

_STUDENT = re.compile(r"^[ \t]*(?:student|学号)[ \t]*[:：](.*)$", re.IGNORECASE | re.MULTILINE)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class Submission:
    student: str
    answers: Mapping[str, str]
    doubts: Mapping[str, Text] = field(default_factory=dict)
    """Why a person must look at a problem, where that is clear before it is marked."""


@dataclass(frozen=True)
class Batch:
    submissions: list[Submission]
    notes: list[Text]


def stranger_doubts(assignment: Assignment) -> dict[str, Text]:
    """A mistyped id draws another variant, against which a right answer would be marked wrong."""
    return {problem.id: say("review-stranger") for problem in assignment.problems if problem.variation}


def read_batch(assignment: Assignment, path: Path, columns: Mapping[str, str]) -> Batch:
    batch = _folder(assignment, path) if path.is_dir() else _spreadsheet(assignment, path, columns)
    enrolled = ClassList(assignment.students)
    # A spreadsheet may have dropped the zeros of 007, and the gradebook needs them.
    submissions = [replace(each, student=enrolled.find(each.student) or each.student) for each in batch.submissions]
    students = [submission.student for submission in submissions]
    counts = Counter(map(folded, students))

    repeated = dict.fromkeys(student for student in students if counts[folded(student)] > 1)
    strangers = [student for student in students if assignment.students and not enrolled.find(student)]
    absent = [student for student in assignment.students if folded(student) not in counts]
    groups = {"note-repeated": repeated, "note-strangers": strangers, "note-absent": absent}
    notes = [say(key, students=tuple(group)) for key, group in groups.items() if group]

    checked = []
    for submission in submissions:
        if submission.student in strangers:
            submission = replace(submission, doubts={**stranger_doubts(assignment), **submission.doubts})
        checked.append(submission)
    checked += [Submission(student, {}) for student in absent]
    return Batch(checked, [*batch.notes, *notes])


def holds_answers(assignment: Assignment, path: Path) -> bool:
    try:
        if path.suffix == ".csv":
            return any(any(row.cells[1:]) for row in read_sheet(path, assignment.limits).rows)
        text = files.read_text(path, assignment.limits)
    except SymbpgmError:
        return True
    return bool(re.sub(r"(?m)^(?:#.*|student:.*|(?:Problem|问题) \S+[:：])", "", text).strip())


def _columns_for(key: str, header: Sequence[str], named: Mapping[str, str]) -> list[int]:
    """By the title that the user gave, or else by one that begins with the problem's id, as forms and quizzes write it."""
    titles = [folded(title) for title in header]
    wanted = folded(named.get(key, key))
    begins = rf"(?:[0-9]+: )?(?:(?:problem|question|问题) ?)?{re.escape(wanted)}"
    # The id q1 must not find the column of q10 or of q1.a.
    ends = "" if key in named else r"(?![a-z0-9_]|[.(-][a-z0-9])"
    pattern = re.compile(begins + ends)
    exact = [place for place, title in enumerate(titles) if title == wanted]
    # A quiz in Google Forms adds a column of scores and one of feedback for each question.
    near = [
        i for i, title in enumerate(titles) if pattern.match(title) and not title.endswith(("[score]", "[feedback]"))
    ]
    return exact or near


def _column(key: str, header: Sequence[str], named: Mapping[str, str]) -> int | None:
    found = _columns_for(key, header, named)
    if len(found) > 1:
        choices = listed(f"'{clipped(header[place], 30)}'" for place in found)
        raise SymbpgmError(f"{key} could be any of the columns {choices}. Name one with --column {key}=TITLE.")
    if not found and key in named:
        raise SymbpgmError(unknown("column", named[key], header))
    return found[0] if found else None


def _titles_known(assignment: Assignment, named: Mapping[str, str], cells: Sequence[str]) -> int:
    """A row is no header without the column of ids, since an answer too may begin with a problem's id."""
    has_ids = _columns_for("student", cells, named) if "student" in named else id_columns(cells)
    if not has_ids:
        return 0
    return 1 + sum(bool(_columns_for(problem.id, cells, named)) for problem in assignment.problems)


def _summary_label(row: SheetRow, owner: int, enrolled: ClassList) -> str | None:
    """The "Average" of a row that is no student's. It stands in place of the id, or else first in the row."""
    label = row.cell(owner) or next(filter(None, row.cells))
    return label if is_summary(label) and not enrolled.find(label) else None


def _student_column(assignment: Assignment, sheet: Sheet, named: Mapping[str, str]) -> int:
    """The column that the user named, or else the column of ids that holds the most students of the roster."""
    header = sheet.header.cells
    enrolled = set(map(identity, assignment.students))
    if "student" in named:
        return _column("student", header, named) or 0
    places = id_columns(header)
    if not places:
        raise SymbpgmError(
            "no column holds the students' ids. Head one 'student', or name it with --column student=TITLE."
        )

    def enrolled_count(place: int) -> int:
        return sum(identity(row.cell(place)) in enrolled for row in sheet.rows)

    return max(places, key=enrolled_count)


def _spreadsheet(assignment: Assignment, path: Path, named: Mapping[str, str]) -> Batch:
    sheet = read_sheet(path, assignment.limits, functools.partial(_titles_known, assignment, named))
    header, body = sheet
    try:
        owner = _student_column(assignment, sheet, named)
        found = {problem.id: _column(problem.id, header.cells, named) for problem in assignment.problems}
        places = {key: place for key, place in found.items() if place is not None}
        if not places:
            raise SymbpgmError(f"no column belongs to a problem. Name each, as in --column {next(iter(found))}=TITLE.")
        used = [owner, *places.values()]
        if len(set(used)) < len(used):
            raise SymbpgmError("one column would serve twice. Name each with --column ID=TITLE.")
    except SymbpgmError as error:
        raise SymbpgmError(f"{path}:{header.line}: {error}") from None
    missing = {key: say("review-no-column") for key in found if key not in places}
    unused = [clipped(title, 40) for place, title in enumerate(header.cells) if title and place not in used]
    notes = []
    if missing:
        notes.append(say("note-no-column", problems=tuple(missing)))
    if unused:
        notes.append(say("note-unused-columns", titles=tuple(dict.fromkeys(unused))))
    submissions = []
    enrolled = ClassList(assignment.students)
    for row in body:
        if label := _summary_label(row, owner, enrolled):
            notes.append(say("note-summary-row", line=str(row.line), label=label))
            continue
        student = row.cell(owner)
        doubts = dict(missing)
        if not student:
            student = f"(line {row.line})"
            notes.append(say("note-no-id", line=str(row.line)))
            doubts |= stranger_doubts(assignment)
        if any(row.cells[len(header.cells) :]):
            doubts |= {key: say("review-shifted") for key in places}
        answers = {key: row.cell(place) for key, place in places.items()}
        submissions.append(Submission(student, answers, doubts))
    return Batch(submissions, notes)


def handed_in(folder: Path) -> list[Path]:
    """The files at any depth, without those that an operating system leaves behind."""
    return [path for path in files.under(folder) if not _is_hidden(path.relative_to(folder))]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part.lower() in _SYSTEM_FILES for part in path.parts)


def _folder(assignment: Assignment, folder: Path) -> Batch:
    paths = handed_in(folder)
    if not paths:
        raise SymbpgmError(f"{folder}: the folder has no files.")
    submissions = []
    for path in paths:
        # The name of the file or of its folder stands in where the file names no student.
        stem = path.relative_to(folder).parts[0].removesuffix(path.suffix)
        student = re.sub(r"-answers(?: ?\(\d+\))?$", "", stem)
        submissions.append(read_answer_file(assignment, path, student))
    return Batch(submissions, [])


def read_answer_file(assignment: Assignment, path: Path, student: str) -> Submission:
    """`Problem q1:` begins each answer, or a bare `q1:` where the file has none of those. `#` begins a comment line."""
    ids = {folded(problem.id): problem.id for problem in assignment.problems}
    try:
        text = "\n".join(files.read_text(path, assignment.limits).splitlines())
    except SymbpgmError:
        return Submission(student, {}, dict.fromkeys(ids.values(), say("review-not-text", file=path.name)))
    choices = "|".join(map(re.escape, ids.values()))
    for lead in (r"(?:#+ *)?(?:problem|question|问题) *", ""):
        before, *parts = re.split(rf"(?im)^[ \t]*{lead}({choices})[ \t]*[:：]", text)
        if parts:
            break
    if named := _STUDENT.search(before):
        student = named[1].strip() or student
    if not parts:
        return Submission(student, {}, dict.fromkeys(ids.values(), say("review-no-headers", file=path.name)))
    answers: dict[str, str] = {}
    doubts: dict[str, Text] = {}
    for header, part in zip(parts[::2], parts[1::2], strict=True):
        key = ids[folded(header)]
        answer = re.sub(r"(?m)^[ \t]*#.*\n?", "", part).strip()
        earlier = answers.get(key, "")
        if earlier and answer:
            doubts[key] = say("review-twice")
            answers[key] = f"{earlier}\n{answer}"
        else:
            answers[key] = earlier or answer
    doubts |= {key: say("review-no-header", file=path.name) for key in ids.values() if key not in answers}
    return Submission(student, answers, doubts)
