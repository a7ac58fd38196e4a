"""A folder with a text file for each student."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from symbpgm.classroom.assignment import Assignment, Essay, Part, Problem
from symbpgm.classroom.handed_in.submission import Batch, Submission
from symbpgm.runtime import files
from symbpgm.runtime.spreadsheets import read_sheet
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

_STUDENT = re.compile(r"^[ \t]*(?:student|学号)[ \t]*[:：](.*)$", re.IGNORECASE | re.MULTILINE)
_PRACTICE = re.compile(r"^practice:(.*)$", re.MULTILINE)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
_COPY = re.compile(r"(?P<student>.*?)(?:-answers(?: ?\((?P<number>\d+)\))?)?", re.DOTALL)


def spellings(problem: Problem, part: Part) -> str:
    """A pattern for the part's id as people write it: q1a, q1.a or q1 (a)."""
    if not part.label:
        return re.escape(part.id)
    label = re.escape(part.label)
    return rf"{re.escape(problem.id)}(?:[ .-]?{label}| ?[(（]{label}[)）])"


def holds_answers(assignment: Assignment, path: Path) -> bool:
    try:
        if path.suffix == ".csv":
            return any(any(row.cells[1:]) for row in read_sheet(path, assignment.limits).rows)
        text = files.read_text(path, assignment.limits)
    except SymbpgmError:
        return True
    return bool(re.sub(r"(?m)^(?:#.*|student:.*|(?:Problem|问题) \S+[:：])", "", text).strip())


def handed_in(folder: Path) -> list[Path]:
    """The files at any depth, without those that an operating system leaves behind."""
    return [path for path in files.under(folder) if not _is_hidden(path.relative_to(folder))]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part.lower() in _SYSTEM_FILES for part in path.parts)


def read_folder(assignment: Assignment, folder: Path) -> Batch:
    paths = handed_in(folder)
    if not paths:
        raise SymbpgmError(f"{folder}: the folder has no files.")
    submissions = []
    for path in paths:
        # The name of the file or of its folder stands in where the file names no student.
        name = _COPY.fullmatch(path.relative_to(folder).parts[0].removesuffix(path.suffix))
        assert name is not None
        # A browser saves the second download of a name with (1) after it.
        copy = re.search(r"\((\d+)\)$", path.stem)
        submissions.append(
            replace(read_answer_file(assignment, path, name["student"]), attempt=copy[1] if copy else "0")
        )
    return Batch(submissions, [])


def read_answer_file(assignment: Assignment, path: Path, student: str) -> Submission:
    """`Problem q1:` begins each answer, or a bare `q1:` where the file has none of those. `#` begins a comment line."""
    ids = [part.id for part in assignment.parts]
    try:
        text = "\n".join(files.read_text(path, assignment.limits).splitlines())
    except SymbpgmError:
        return Submission(student, {}, dict.fromkeys(ids, say("review-not-text", file=path.name)))
    before, sections = _sections(assignment, text)
    if named := _STUDENT.search(before):
        student = named[1].strip() or student
    if not sections:
        return Submission(student, {}, dict.fromkeys(ids, say("review-no-headers", file=path.name)))
    essays = {part.id for part in assignment.parts if isinstance(part, Essay)}
    answers: dict[str, str] = {}
    doubts: dict[str, Text] = {}
    for key, section in sections:
        answer = _without_comments(section, is_essay=key in essays)
        earlier = answers.get(key, "")
        if earlier and answer:
            doubts[key] = say("review-twice")
            answers[key] = f"{earlier}\n{answer}"
        else:
            answers[key] = earlier or answer
    if practised := _PRACTICE.search(before):
        doubts |= {key: say("review-practice") for key in map(str.strip, practised[1].split(",")) if answers.get(key)}
    doubts |= {key: say("review-no-header", file=path.name) for key in ids if key not in answers}
    return Submission(student, answers, doubts)


def _without_comments(section: str, is_essay: bool) -> str:
    """An essay keeps its headings. Only the lines after its end are the next question's."""
    lines = section.strip().splitlines()
    words = [place for place, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")]
    if is_essay:
        return "\n".join(lines[: max(words, default=-1) + 1]).strip()
    return "\n".join(line for line in lines if not line.lstrip().startswith("#")).strip()


def _sections(assignment: Assignment, text: str) -> tuple[str, list[tuple[str, str]]]:
    """What comes before the first answer, and each answer with the id of its part."""
    owners: dict[str, Part | Problem] = {
        spellings(each, part): part for each in assignment.problems for part in each.parts
    }
    owners |= {re.escape(each.id): each for each in assignment.problems if each.parts[0].label}
    for lead in (r"(?:#+ *)?(?:problem|question|问题) *", ""):
        before, *pieces = re.split(rf"(?im)^[ \t]*{lead}({'|'.join(owners)})[ \t]*[:：]", text)
        if pieces:
            break
    sections: list[tuple[str, str]] = []
    for header, piece in zip(pieces[::2], pieces[1::2], strict=True):
        owner = next(each for pattern, each in owners.items() if re.fullmatch(pattern, header, re.IGNORECASE))
        sections += _by_label(owner, piece) if isinstance(owner, Problem) else [(owner.id, piece)]
    return before, sections


def _by_label(problem: Problem, text: str) -> Iterator[tuple[str, str]]:
    """Under the problem's own header, "(a)" or "a)" begins the answer to a part."""
    ids = {part.label.lower(): part.id for part in problem.parts}
    _, *pieces = re.split(rf"(?im)^[ \t]*[(（]?({'|'.join(map(re.escape, ids))})[)）][.:：]?", text)
    return ((ids[label.lower()], piece) for label, piece in zip(pieces[::2], pieces[1::2], strict=True))
