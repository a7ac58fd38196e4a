"""Reading what a class handed in: a spreadsheet with a row for each student, or a folder with a file for each."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.students import folded, id_columns, identity
from symbpgm.runtime import files
from symbpgm.runtime.spreadsheets import SheetRow, read_rows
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


def read_batch(assignment: Assignment, path: Path, columns: Mapping[str, str]) -> Batch:
    batch = _folder(assignment, path) if path.is_dir() else _spreadsheet(assignment, path, columns)
    # A spreadsheet may have dropped the zeros of 007, and the gradebook needs them.
    spelled = {identity(student): student for student in assignment.students}
    exact = set(assignment.students)
    known = (
        e if e.student in exact else replace(e, student=spelled.get(identity(e.student), e.student))
        for e in batch.submissions
    )
    batch = Batch(list(known), batch.notes)
    counts = Counter(folded(each.student) for each in batch.submissions)
    repeated = dict.fromkeys(each.student for each in batch.submissions if counts[folded(each.student)] > 1)
    enrolled, present = set(map(identity, assignment.students)), {identity(each.student) for each in batch.submissions}
    strangers = [each.student for each in batch.submissions if enrolled and identity(each.student) not in enrolled]
    absent = [student for student in assignment.students if identity(student) not in present]
    # A mistyped id draws another variant, against which a right answer would be marked wrong.
    unsure = {problem.id: say("review-stranger") for problem in assignment.problems if problem.variation}
    checked = [
        Submission(each.student, each.answers, {**unsure, **each.doubts}) if each.student in strangers else each
        for each in batch.submissions
    ]
    groups = {"note-repeated": repeated, "note-strangers": strangers, "note-absent": absent}
    notes = [say(key, students=tuple(students)) for key, students in groups.items() if students]
    return Batch([*checked, *(Submission(student, {}) for student in absent)], [*batch.notes, *notes])


def holds_answers(assignment: Assignment, path: Path) -> bool:
    try:
        if path.suffix == ".csv":
            return any(any(row.cells[1:]) for row in read_rows(path, assignment.limits)[1:])
        text = files.read_text(path, assignment.limits)
    except SymbpgmError:
        return True
    return bool(re.sub(r"(?m)^(?:#.*|student:.*|(?:Problem|问题) \S+[:：])", "", text).strip())


def _column(key: str, header: Sequence[str], named: Mapping[str, str]) -> int | None:
    """By the title that the user gave, or else by one that begins with the problem's id, as forms and quizzes write it."""
    titles = [folded(title) for title in header]
    wanted = folded(named.get(key, key))
    begins = rf"(?:[0-9]+: )?(?:(?:problem|question|问题) ?)?{re.escape(wanted)}"
    pattern = re.compile(begins + (r"" if key in named else r"(?![a-z0-9_]|[.(-][a-z0-9])"))
    exact = [place for place, title in enumerate(titles) if title == wanted]
    # A quiz in Google Forms adds a column of scores and one of feedback for each question.
    near = [
        i for i, title in enumerate(titles) if pattern.match(title) and not title.endswith(("[score]", "[feedback]"))
    ]
    if len(found := exact or near) > 1:
        choices = listed(f"'{clipped(header[place], 30)}'" for place in found)
        raise SymbpgmError(f"{key} could be any of the columns {choices}. Name one with --column {key}=TITLE.")
    if not found and key in named:
        raise SymbpgmError(unknown("column", named[key], header))
    return found[0] if found else None


def _student_column(assignment: Assignment, rows: Sequence[SheetRow], named: Mapping[str, str]) -> int:
    header, enrolled = rows[0].cells, set(map(identity, assignment.students))
    if "student" in named:
        return _column("student", header, named) or 0
    if not (places := id_columns(header)):
        raise SymbpgmError(
            "no column holds the students' ids. Head one 'student', or name it with --column student=TITLE."
        )
    return max(places, key=lambda i: sum(identity("".join(row.cells[i : i + 1])) in enrolled for row in rows[1:]))


def _spreadsheet(assignment: Assignment, path: Path, named: Mapping[str, str]) -> Batch:
    header, *body = rows = read_rows(path, assignment.limits)
    try:
        owner = _student_column(assignment, rows, named)
        found = {problem.id: _column(problem.id, header.cells, named) for problem in assignment.problems}
        places = {key: place for key, place in found.items() if place is not None}
        if not places:
            raise SymbpgmError(f"no column belongs to a problem. Name each, as in --column {next(iter(found))}=TITLE.")
        if len({owner, *places.values()}) <= len(places):
            raise SymbpgmError("one column would serve twice. Name each with --column ID=TITLE.")
    except SymbpgmError as error:
        raise SymbpgmError(f"{path}:{header.line}: {error}") from None
    missing = {key: say("review-no-column") for key in found if key not in places}
    unused = [
        clipped(title, 40) for i, title in enumerate(header.cells) if title and i not in (owner, *places.values())
    ]
    notes = [say("note-no-column", problems=tuple(missing))] * bool(missing)
    notes += [say("note-unused-columns", titles=tuple(dict.fromkeys(unused)))] * bool(unused)
    submissions = []
    for line, cells in body:
        padded, doubts = cells + [""] * len(header.cells), dict(missing)
        if not padded[owner]:
            notes.append(say("note-no-id", line=str(line)))
            doubts |= {problem.id: say("review-stranger") for problem in assignment.problems if problem.variation}
        if any(cells[len(header.cells) :]):
            doubts |= {key: say("review-shifted") for key in places}
        answers = {key: padded[place] for key, place in places.items()}
        submissions.append(Submission(padded[owner] or f"(line {line})", answers, doubts))
    return Batch(submissions, notes)


def handed_in(folder: Path) -> list[Path]:
    """The files at any depth, without those that an operating system leaves behind."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part[0] == "." or part.lower() in _SYSTEM_FILES for part in path.relative_to(folder).parts)
    ]


def _folder(assignment: Assignment, folder: Path) -> Batch:
    if not (paths := handed_in(folder)):
        raise SymbpgmError(f"{folder}: the folder has no files.")
    stems = (path.relative_to(folder).parts[0].removesuffix(path.suffix) for path in paths)
    fallback = (re.sub(r"-answers(?: ?\(\d+\))?$", "", stem) for stem in stems)
    return Batch([read_answer_file(assignment, *pair) for pair in zip(paths, fallback, strict=True)], [])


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
    student = (named[1].strip() if (named := _STUDENT.search(before)) else "") or student
    if not parts:
        return Submission(student, {}, dict.fromkeys(ids.values(), say("review-no-headers", file=path.name)))
    answers: dict[str, str] = {}
    doubts: dict[str, Text] = {}
    for key, part in zip((ids[folded(header)] for header in parts[::2]), parts[1::2], strict=True):
        answer = re.sub(r"(?m)^[ \t]*#.*\n?", "", part).strip()
        if answer and answers.get(key):
            doubts[key] = say("review-twice")
        answers[key] = "\n".join(filter(None, (answers.get(key), answer)))
    doubts |= {key: say("review-no-header", file=path.name) for key in ids.values() if key not in answers}
    return Submission(student, answers, doubts)
