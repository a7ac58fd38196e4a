"""A spreadsheet with a row for each submission, as a person keeps it or as a form or a quiz exports it."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.handed_in import columns
from symbpgm.classroom.handed_in.cells import PICTURE, as_typed
from symbpgm.classroom.handed_in.submission import Batch, Submission, stranger_doubts
from symbpgm.classroom.platforms.tags import drawn_for, read_tag
from symbpgm.classroom.students import details_of, folded, id_columns, is_test_student
from symbpgm.runtime.spreadsheets import Sheet, SheetRow, is_summary, read_sheet
from symbpgm.support.errors import SymbpgmError, clipped, unknown
from symbpgm.support.wording import Text, say

_ATTEMPT_TITLES = ("attempt", "attempt number", "尝试次数", "提交次数")
_TIME_TITLES = (
    *("submitted", "completed", "timestamp", "submitted at", "submission time", "completion time", "time", "date"),
    *("started", "started on", "提交时间", "完成于", "完成时间", "时间戳记", "时间戳", "时间"),
)
_PLATFORMS_OWN = re.compile(
    r"name|(?:first|last) name|surname|section\w*|status|state|duration|time taken|elapsedtime|grade/.*|[0-9.]+"
    r"|item(?:id|type)|earnedpoints|n (?:in)?correct|numberof\w+|noresponse|pointspossible|(?:overall)?score"
    r"|(?:question|right answer|试题|正确答案) ?[0-9]+|姓|名|姓名|状态"
)


def read_responses(assignment: Assignment, path: Path, named: Mapping[str, str]) -> Batch:
    if path.suffix.lower() == ".zip":
        raise SymbpgmError(f"{path}: unpack it, and name the spreadsheet or the folder that it holds.")
    sheet = read_sheet(path, assignment.limits, functools.partial(_titles_known, assignment, named))
    try:
        layout = _Layout(assignment, sheet, named)
    except SymbpgmError as error:
        raise SymbpgmError(f"{path}:{sheet.header.line}: {error}") from None
    notes = list(layout.notes())
    submissions = []
    for row in sheet.rows:
        if label := layout.label_of_no_student(row):
            notes.append(say("note-summary-row", line=str(row.line), label=label))
            continue
        if not layout.student(row):
            notes.append(say("note-no-id", line=str(row.line)))
        submissions.append(layout.submission(row))
    if unfinished := [each.student for each in submissions if _is_unfinished(each) and not each.is_empty]:
        notes.append(say("note-unfinished", students=tuple(dict.fromkeys(unfinished))))
    varied = [part.id for part in assignment.varied_parts]
    untagged = [
        key for key in varied if any(each.answers.get(key) and key not in each.drawn_for for each in submissions)
    ]
    if untagged and (layout.is_from_canvas or layout.is_from_moodle):
        notes.append(say("note-no-variant", problems=tuple(untagged)))
    return Batch(submissions, notes)


def _titles_known(assignment: Assignment, named: Mapping[str, str], cells: Sequence[str]) -> int:
    """A row is no header without the column of ids, since an answer too may begin with a problem's id."""
    has_ids = columns.by_title(cells, named["student"]) if "student" in named else id_columns(cells)
    if not has_ids:
        return 0
    titled = sum(map(bool, columns.titled_columns(assignment, cells, named).values()))
    return 1 + max(titled, len(columns.numbered_columns(cells)))


class _Layout:
    """What each column of the spreadsheet holds."""

    def __init__(self, assignment: Assignment, sheet: Sheet, named: Mapping[str, str]) -> None:
        self.assignment = assignment
        self.varied = {part.id for part in assignment.varied_parts}
        self.header = header = sheet.header.cells
        self.titles = titles = [folded(title) for title in header]
        self.owners = self._id_columns(sheet, named)
        self.answers, self.by_order = columns.find_columns(assignment, header, named)
        self.responses = columns.response_columns(header)
        self.is_from_moodle = bool(self.responses)
        self.is_from_canvas = "id" in titles and any(re.match("[0-9]+: |itemid$", title) for title in titles)
        self.has_tags = any(self._tagged_prompts(row) for row in sheet.rows)
        if not self.answers and not self.has_tags:
            raise SymbpgmError(f"no column belongs to a problem. Name each, as in {self._example()}.")
        self.used = [self.owners[0], *(place for places in self.answers.values() for place in places)]
        if len(set(self.used)) < len(self.used):
            raise SymbpgmError("one column would serve twice. Name each with --column ID=TITLE.")
        free = {title: place for place, title in reversed(list(enumerate(titles))) if place not in self.used}
        self.attempt = next((free[title] for title in _ATTEMPT_TITLES if title in free), None)
        self.time = next((free[title] for title in _TIME_TITLES if title in free), None)

    def _example(self) -> str:
        numbered = columns.numbered_columns(self.header)
        title = clipped(self.header[numbered[min(numbered)][0]].splitlines()[0], 40) if numbered else "TITLE"
        return f'--column "{self.assignment.parts[0].id}={title}"'

    def _id_columns(self, sheet: Sheet, named: Mapping[str, str]) -> list[int]:
        """The column that the user named, or else all with ids, first the one that holds the most of the roster."""
        if "student" in named:
            found = columns.by_title(self.header, named["student"])
            if len(found) != 1:
                raise SymbpgmError(unknown("column", named["student"], self.header))
            return found
        places = id_columns(self.header)
        if not places:
            raise SymbpgmError(
                "no column holds the students' ids. Head one 'student', or name it with --column student=TITLE."
            )
        enrolled = self.assignment.roster.find
        return sorted(places, key=lambda place: -sum(bool(enrolled(row.cell(place))) for row in sheet.rows))

    def notes(self) -> Iterator[Text]:
        if self.by_order and not self.has_tags:
            pairs = (
                f"{key} = {clipped(self.header[self.answers[key][0]].splitlines()[0], 30)}" for key in self.by_order
            )
            yield say("note-by-order", pairs=tuple(pairs))
        missing = [part.id for part in self.assignment.parts if part.id not in self.answers]
        if missing and not self.has_tags:
            yield say("note-no-column", problems=tuple(missing))
        known = {*self.used, *self.owners, self.attempt, self.time, *(self.responses if self.has_tags else ())}
        unused = [place for place, title in enumerate(self.titles) if title and place not in known]
        if self.is_from_canvas or self.is_from_moodle:
            unused = [place for place in unused if not _is_the_platforms_own(self.titles[place])]
        if unused:
            yield say(
                "note-unused-columns", titles=tuple(dict.fromkeys(clipped(self.header[place], 40) for place in unused))
            )

    def student(self, row: SheetRow) -> str:
        """Where the chief column does not tell who it is, another column of ids stands in."""
        own, *others = (row.cell(place) for place in self.owners)
        roster = self.assignment.roster
        by_other_ids = (roster.find_by(self.titles[place], row.cell(place)) for place in self.owners)
        if not roster.find(own) and (known := next(filter(None, by_other_ids), None)):
            return known
        return own or next((each for each in others if each and (roster.find(each) or not roster.ids)), "")

    def label_of_no_student(self, row: SheetRow) -> str | None:
        """The "Average" of a row that is no student's. It stands in place of the id, or else first in the row."""
        label = row.cell(self.owners[0]) or next(filter(None, row.cells))
        if self.assignment.roster.find(label):
            return None
        if is_test_student(details_of(self.header, row)):
            return row.cell(0)
        return label if is_summary(label) else None

    def _tagged_prompts(self, row: SheetRow) -> dict[str, tuple[int, int | None]]:
        """In Moodle, the column before a response may hold its question, which we have begun with its part and variant."""
        ids = {part.id for part in self.assignment.parts}
        tags = ((place, read_tag(row.cell(place - 1))) for place in self.responses if place - 1 not in self.responses)
        return {
            tag.part: (place, tag.variant or 1)
            for place, tag in tags
            if tag and tag.part in ids and (tag.variant or tag.part not in self.varied)
        }

    def _sources(self, row: SheetRow) -> dict[str, tuple[int, int | None]]:
        """For each part, the column with this row's answer, and the number of its variant if the platform chose one."""
        if tagged := self._tagged_prompts(row):
            return tagged
        sources = {}
        for key, places in self.answers.items():
            place = next((place for place in places if row.cell(place)), places[0])
            tag = read_tag(self.header[place])
            is_ours = tag is not None and (tag.variant is not None or (self.is_from_canvas and key not in self.varied))
            sources[key] = place, (tag.variant or 1) if tag and is_ours else None
        return sources

    def submission(self, row: SheetRow) -> Submission:
        sources = self._sources(row)
        answers = {
            key: as_typed(row.cell(place), self.is_from_canvas, self.is_from_moodle)
            for key, (place, _) in sources.items()
        }
        variants = {key: drawn_for(number) for key, (_, number) in sources.items() if number is not None}
        doubts = {part.id: say("review-no-column") for part in self.assignment.parts if part.id not in sources}
        doubts |= {key: say("review-picture") for key, answer in answers.items() if PICTURE in answer}
        student = self.student(row)
        if not student:
            doubts |= {key: why for key, why in stranger_doubts(self.assignment).items() if key not in variants}
        if any(row.cells[len(self.header) :]):
            doubts |= {key: say("review-shifted") for key in sources}
        about = {place: title for place, title in enumerate(self.titles) if place not in self.used[1:]}
        return Submission(
            student or f"(line {row.line})",
            answers,
            doubts,
            variants,
            attempt="" if self.attempt is None else row.cell(self.attempt),
            time="" if self.time is None else row.cell(self.time),
            details={title: row.cell(place) for place, title in about.items() if len(title) < 20},
        )


def _is_the_platforms_own(title: str) -> bool:
    return title in _TIME_TITLES or _PLATFORMS_OWN.fullmatch(title) is not None


def _is_unfinished(submission: Submission) -> bool:
    states = (submission.details.get(title, "") for title in ("status", "state", "状态"))
    return any(folded(state) in ("in progress", "never submitted", "overdue", "进行中", "从未提交") for state in states)
