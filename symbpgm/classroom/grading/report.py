"""The class report: how the scores are spread, the commonest mistakes, and what waits for a person."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbpgm.classroom.assignment import Assignment, Part, Problem, points_text
from symbpgm.classroom.grading.marker import MarkedSubmission
from symbpgm.classroom.grading.scoring import Score
from symbpgm.classroom.sheets.statements import heading
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.classroom.variants.gaps import gaps_in
from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.document.blocks import Block, Document, Heading, Inline, Paragraph, table
from symbpgm.document.figures import Bars
from symbpgm.exact.numbers import fixed, nearest_count
from symbpgm.notation.tree import State
from symbpgm.support.errors import clipped, listed
from symbpgm.support.wording import Text, say

_MOST_BARS = 6
_MOST_MISTAKES = 6
_MOST_LISTED = 200
_MOST_CLASSMATES = 4


class Match(NamedTuple):
    """A wrong answer, with the classmates for whose variants it is right."""

    student: str
    problem: str
    answer: str
    classmates: Sequence[str]


def _two_places(value: Fraction) -> str:
    return fixed(nearest_count(value, 2), 2)


def _points_given(scores: Sequence[Score]) -> list[Fraction]:
    return [each.points for each in scores if each.points is not None]


def _range_label(low: Fraction, width: Fraction, most: Fraction) -> str:
    if low < most:
        return f"{points_text(low)} – <{points_text(low + width)}"
    return points_text(low)


def _spread(points: Sequence[Fraction], most: Fraction) -> Block:
    """A bar for each score, or for each range where the scores are many."""
    counts = Counter(points)
    labels = {value: points_text(value) for value in sorted({Fraction(0), most, *counts})}
    if len(labels) > _MOST_BARS and most:
        width = Fraction(math.ceil(most / 10)) if most >= 5 else most / 10
        counts = Counter(value // width * width for value in points)
        lows = (width * index for index in range(most // width + 1))
        labels = {low: _range_label(low, width, most) for low in lows}
    heights = tuple(Fraction(counts[value]) for value in labels)
    return Bars(say("students-by-points"), tuple(map(State, labels.values())), heights, are_counts=True)


def _summary_row(part: Part, scores: Sequence[Score]) -> list[Inline]:
    statuses = Counter(each.status for each in scores)
    given = _points_given(scores)
    mean = _two_places(statistics.mean(given)) if given else "–"
    accepted = statuses["correct"] + statuses["rounded"] + statuses["follows"]
    counts = [accepted, statuses["incorrect"], statuses["blank"], statuses["person"], len(scores) - len(given)]
    return [part.id, points_text(part.points), mean, *counts]


def _totals(assignment: Assignment, marked: Sequence[MarkedSubmission]) -> Iterator[Block]:
    """A total with an answer still to be marked is no total yet, and is kept out of the figures."""
    most = points_text(assignment.points)
    totals = [each.total for each in marked if not each.is_waiting]
    if totals:
        mean, median = _two_places(statistics.mean(totals)), _two_places(statistics.median(totals))
        key = "class-summary" if len(totals) == len(marked) else "class-summary-marked"
        yield Paragraph(say(key, n=len(totals), most=most, mean=mean, median=median))
    if waiting := [each for each in marked if each.is_waiting]:
        parts = (zip(assignment.parts, each.parts, strict=True) for each in waiting)
        open_points = [
            sum((part.points for part, graded in each if graded.points is None), Fraction(0)) for each in parts
        ]
        so_far, still_open = statistics.mean(each.total for each in waiting), statistics.mean(open_points)
        yield Paragraph(say("class-waiting", n=len(waiting), mean=_two_places(so_far), open=_two_places(still_open)))
    if totals:
        yield _spread(totals, assignment.points)


def _part(problem: Problem, part: Part, scores: Sequence[Score], example: MarkedSubmission) -> Iterator[Block]:
    yield heading(part.id, part.points)
    task = variant_for(problem, example.submission.drawn_for.get(part.id, example.student)).task(part)
    if isinstance(task, AskedTask):
        prompt = task.question.prompt
        yield Paragraph(
            say("one-variant", student=example.student, question=prompt) if gaps_in(task.part.question) else prompt
        )
    if given := _points_given(scores):
        yield _spread(given, part.points)
    if waiting := len(scores) - len(given):
        yield Paragraph(say("not-yet-counted", n=waiting))
    if following := sum(each.status == "follows" for each in scores):
        yield Paragraph(say("by-follow-through", n=following))
    wrong = [each for each in scores if each.status == "incorrect"]
    mistakes = Counter(identifier for each in wrong for identifier in each.diagnoses).most_common(_MOST_MISTAKES)
    rows: list[tuple[Inline, ...]] = [(count, say(f"diagnosis-{name}"), name) for name, count in mistakes]
    if unexplained := sum(not each.diagnoses for each in wrong):
        rows.append((unexplained, say("no-known-mistake"), ""))
    if rows:
        yield table(map(say, ("column-students", "column-matches", "column-id")), rows)


def _listing(titles: Sequence[str], rows: Sequence[Sequence[Inline]]) -> Iterator[Block]:
    yield table(map(say, titles), rows[:_MOST_LISTED])
    if len(rows) > _MOST_LISTED:
        yield Paragraph(say("first-shown", count=_MOST_LISTED))


def _waiting(assignment: Assignment, marked: Sequence[MarkedSubmission]) -> Iterator[Block]:
    rows = [
        (clipped(each.student, 30), part.id, clipped(each.submission.answers.get(part.id, ""), 30), graded.score.reason)
        for each in marked
        for part, graded in zip(assignment.parts, each.parts, strict=True)
        if graded.points is None
    ]
    if rows:
        yield from (Heading(say("heading-review")), Paragraph(say("how-to-review", n=len(rows))))
        yield from _listing(("column-student", "report-problem", "column-answer", "column-reason"), rows)


def _right_for_others(matches: Sequence[Match]) -> Iterator[Block]:
    """Those who match one classmate on several problems come first, since chance explains that least."""
    pairs = Counter((each.student, other) for each in matches for other in each.classmates)

    def telling(match: Match) -> tuple[int, int]:
        return -max(pairs[match.student, other] for other in match.classmates), len(match.classmates)

    def row(match: Match) -> tuple[str, ...]:
        oftenest_first = sorted(match.classmates, key=lambda other: -pairs[match.student, other])
        others = listed((clipped(other, 30) for other in oftenest_first), _MOST_CLASSMATES)
        return clipped(match.student, 30), match.problem, clipped(match.answer, 30), others

    if matches:
        yield from (Heading(say("heading-classmates")), Paragraph(say("about-classmates")))
        titles = ("column-student", "report-problem", "column-answer", "column-right-for")
        yield from _listing(titles, list(map(row, sorted(matches, key=telling))))


def document(
    assignment: Assignment, notes: Sequence[Text], marked: Sequence[MarkedSubmission], matches: Sequence[Match]
) -> Document:
    columns = {part: [each.parts[place].score for each in marked] for place, part in enumerate(assignment.parts)}
    header = ("problem", "points", "mean", "accepted", "wrong", "blank", "by-a-person", "waiting")
    blocks = list(_totals(assignment, marked))
    blocks.append(table((say(f"report-{name}") for name in header), map(_summary_row, columns, columns.values())))
    if notes:
        blocks += [Heading(say("heading-notes")), *map(Paragraph, notes)]
    blocks += [*_waiting(assignment, marked), *_right_for_others(matches)]
    for problem in assignment.problems if marked else ():
        for part in problem.parts:
            blocks += _part(problem, part, columns[part], marked[0])
    return Document(say("report-on", title=assignment.title), tuple(blocks))
