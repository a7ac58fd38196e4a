"""Writing the handouts, the solutions and the key of a class."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from symbpgm.classroom.assignment import Assignment, Essay
from symbpgm.classroom.handed_in.answer_files import holds_answers
from symbpgm.classroom.preparing import prepare
from symbpgm.classroom.sheets import documents, record
from symbpgm.classroom.sheets.short_forms import short_answer
from symbpgm.classroom.students import file_names
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.document.blocks import Inline, pictures_in
from symbpgm.render import pdf
from symbpgm.render.common import inline
from symbpgm.render.output import FORMATS, render
from symbpgm.runtime import files, processes, workers
from symbpgm.runtime.spreadsheets import csv_lines
from symbpgm.support.errors import SymbpgmError

_NEED_PICTURE_FILES = ("text", "latex", "latex-fragment")


@dataclass(frozen=True)
class Style:
    format: str = "html"
    language: str = "en"
    detail: str | None = None
    has_space: bool = True
    duplex: bool = False


@dataclass(frozen=True)
class _Pages:
    sheet: str | bytes
    solutions: str | bytes
    blank: str
    answers: Sequence[Inline]
    fingerprints: Mapping[str, str]


def _pages(assignment: Assignment, style: Style, student: str | None, guard: workers.Guard) -> _Pages:
    variants = [variant_for(problem, student or "") for problem in assignment.problems]
    return _Pages(
        render(documents.sheet(assignment, variants, student, style.has_space), style.format, style.language),
        render(documents.solutions(assignment, variants, student, style.detail), style.format, style.language),
        documents.blank_answers(variants, student, style.language),
        [short_answer(task, style.language) for variant in variants for task in variant.asked],
        {part.id: variant.fingerprint(part) for variant in variants for part in variant.problem.parts},
    )


def write_sheets(
    assignment: Assignment, students: Sequence[str], folder: Path, style: Style, is_whole_class: bool
) -> int:
    """Students get what is in `handouts`, and the solutions are apart from it in `key`. Gives the number of sheets.

    The files of the whole class are left as they are when a latecomer's sheet is made.
    """
    if assignment.varies and not students:
        raise SymbpgmError(
            f"{assignment.path}: each student gets a variant, so name the students: add the key 'students' "
            "with a file or a list, or try one with --student ID."
        )
    prepare(assignment)
    earlier = record.read_record(assignment)
    owners: Sequence[str | None] = students if assignment.varies else [None]
    work = functools.partial(_pages, assignment, style)
    finished = dict(workers.each("Sheets", work, owners, assignment.limits.seconds))
    pages = {owner: finished[place] for place, owner in enumerate(owners)}

    # The record comes first, so that no sheet is ever without it.
    handouts, keys = files.folder(folder / "handouts"), files.folder(folder / "key")
    record.write_record(assignment, earlier, {owner or "": each.fingerprints for owner, each in pages.items()})
    extension = FORMATS[style.format][1]
    stems = [f"{name}-" for name in file_names(students)] if assignment.varies else [""]
    for stem, each in zip(stems, pages.values(), strict=True):
        files.write(handouts / f"{stem}sheet{extension}", each.sheet)
        files.write(keys / f"{stem}solutions{extension}", each.solutions)
        _write_blank(assignment, handouts / f"{stem}answers.txt", each.blank.encode())
    write_pictures(assignment, handouts, style.format)
    write_pictures(assignment, keys, style.format, with_guidance=True)
    if is_whole_class or not (keys / "answers.csv").exists():
        _write_key(assignment, pages, keys, style)
    if style.format == "pdf" and (is_whole_class or not (folder / "class.pdf").exists()):
        sheets = [each.sheet for each in pages.values() if isinstance(each.sheet, bytes)]
        files.write(folder / "class.pdf", pdf.joined(sheets, style.duplex))
    if is_whole_class or not (folder / "answers.csv").exists():
        ids = [part.id for part in assignment.parts]
        rows = [["student", *ids], *([student, *("" for _ in ids)] for student in students)]
        _write_blank(assignment, folder / "answers.csv", b"".join(csv_lines(rows, marked=True)))
    return len(owners)


def _write_key(assignment: Assignment, pages: Mapping[str | None, _Pages], folder: Path, style: Style) -> None:
    document = documents.key_table(assignment, {owner: each.answers for owner, each in pages.items()})
    # In another process, as Typst's threads do not survive a later fork.
    page = processes.apart(
        assignment.limits.seconds + len(pages),
        "the key",
        functools.partial(render, document, style.format, style.language),
    )
    files.write(folder / f"answers{FORMATS[style.format][1]}", page)
    header = ["student", *(part.id for problem in assignment.problems for part in problem.asked_parts)]
    rows = (
        [owner or "", *(inline(answer, style.language) for answer in each.answers)] for owner, each in pages.items()
    )
    files.write(folder / "answers.csv", b"".join(csv_lines([header, *rows], marked=True)))


def write_pictures(assignment: Assignment, folder: Path, format: str, with_guidance: bool = False) -> None:
    """Beside the documents of a format that cannot hold them."""
    if format not in _NEED_PICTURE_FILES:
        return
    texts = [assignment.text, *(each.text for each in assignment.problems), *(each.text for each in assignment.parts)]
    texts += [part.guidance for part in assignment.parts if with_guidance and isinstance(part, Essay)]
    for picture in pictures_in(block for prose in texts for block in prose.blocks()):
        files.write(folder / picture.name, picture.content)


def _write_blank(assignment: Assignment, path: Path, content: bytes) -> None:
    """A blank file never takes the place of one that somebody has filled in."""
    if not (path.exists() and holds_answers(assignment, path)):
        files.write(path, content)
