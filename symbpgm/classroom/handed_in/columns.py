"""Which column of a spreadsheet holds the answers to which part."""

import re
from collections.abc import Mapping, Sequence

from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.handed_in.answer_files import spellings
from symbpgm.classroom.platforms.tags import read_tag
from symbpgm.classroom.students import folded
from symbpgm.support.errors import SymbpgmError, clipped, listed, unknown

Columns = dict[str, list[int]]
"""By the part's id. Canvas gives each variant of a question a column of its own."""
_RESPONSE = re.compile(r"(?:response|antwort|réponse|respuesta|resposta|risposta|回答|作答|答案|响应) ?([0-9]+)")
_NUMBERED = re.compile(r"(?:[0-9]+: )?(?:question|problem|问题|试题) ?([0-9]+)(?![0-9a-z_]|\.[0-9a-z])")
# A quiz in Google Forms adds a column of scores and one of feedback for each question.
_NOT_ANSWERS = ("[score]", "[feedback]")


def response_columns(header: Sequence[str]) -> list[int]:
    """Moodle's "Response 1", "Response 2" and so on."""
    return [place for place, title in enumerate(header) if _RESPONSE.fullmatch(folded(title))]


def by_title(header: Sequence[str], wanted: str) -> list[int]:
    """The columns with the title that the user gave, or else those whose titles begin with it."""
    # "Question 1" must not find "Question 10".
    ends = "(?![0-9])" if wanted[-1:].isdigit() else ""
    return _matching(header, re.escape(folded(wanted)), ends)


def _matching(header: Sequence[str], pattern: str, ends: str) -> list[int]:
    titles = [folded(title) for title in header]
    begins = re.compile(rf"(?:[0-9]+: )?(?:(?:problem|question|问题) ?)?(?:{pattern}){ends}", re.IGNORECASE)
    exact = [place for place, title in enumerate(titles) if re.fullmatch(pattern, title, re.IGNORECASE)]
    return exact or [
        place for place, title in enumerate(titles) if begins.match(title) and not title.endswith(_NOT_ANSWERS)
    ]


def titled_columns(assignment: Assignment, header: Sequence[str], named: Mapping[str, str]) -> Columns:
    """By the title that the user gave, or else by one that begins with the part's id, as forms and quizzes write it."""
    # In Moodle, "Question 1" holds the question, and in Canvas "501: …" begins with no id of ours.
    titles = (
        [""] * len(header) if response_columns(header) else [re.sub(r"^[0-9]+: (?=.)", "0: ", each) for each in header]
    )
    found = {}
    for problem in assignment.problems:
        for part in problem.parts:
            if part.id in named:
                found[part.id] = by_title(header, named[part.id])
            else:
                # The id q1 must not find the column of q10 or of q1.a.
                found[part.id] = _matching(titles, spellings(problem, part), r"(?![a-z0-9_]|[.(-][a-z0-9])")
    return found


def numbered_columns(header: Sequence[str]) -> dict[int, list[int]]:
    """Those that a quiz has headed only with the question's number."""
    pattern = _RESPONSE if response_columns(header) else _NUMBERED
    found: dict[int, list[int]] = {}
    for place, title in enumerate(map(folded, header)):
        if (number := pattern.match(title)) and not title.endswith(_NOT_ANSWERS):
            found.setdefault(int(number[1][:9]), []).append(place)
    return found


def find_columns(assignment: Assignment, header: Sequence[str], named: Mapping[str, str]) -> tuple[Columns, list[str]]:
    """The columns, and the parts that got theirs by their place in the order."""
    found = titled_columns(assignment, header, named)
    for key, places in found.items():
        if key in named and not places:
            raise SymbpgmError(unknown("column", named[key], [clipped(" ".join(each.split()), 30) for each in header]))
    numbered = numbered_columns(header)
    has_one_each = sorted(numbered) == list(range(1, len(found) + 1))
    by_order = {key: numbered[place] for place, key in enumerate(found, 1) if has_one_each and not found[key]}
    agrees_with_the_titles = all(
        not places or places == numbered.get(place) for place, places in enumerate(found.values(), 1)
    )
    if not agrees_with_the_titles:
        by_order = {}
    columns = {key: places for key, places in (found | by_order).items() if places}
    for key, places in columns.items():
        if len(places) > 1 and not all(read_tag(header[place]) for place in places):
            choices = listed(f"'{clipped(' '.join(header[place].split()), 30)}'" for place in places)
            raise SymbpgmError(f"{key} could be any of the columns {choices}. Name one with --column {key}=TITLE.")
    return columns, list(by_order)
