"""The class report: how the scores are spread, the commonest mistakes, and what waits for a person."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.classroom.assignment import Assignment, Problem
from symbpgm.classroom.scoring import Score
from symbpgm.classroom.sheets import heading, points_text
from symbpgm.classroom.submissions import Batch
from symbpgm.document.blocks import Block, Document, Heading, Inline, Paragraph, table
from symbpgm.document.figures import Bars
from symbpgm.exact.numbers import fixed, nearest_count
from symbpgm.notation.tree import State
from symbpgm.support.errors import clipped
from symbpgm.support.wording import say

_MOST_BARS = 6
_MOST_MISTAKES = 6
_MOST_LISTED = 200


def total(scores: Sequence[Score]) -> Fraction:
    return sum((each.points or Fraction(0) for each in scores), Fraction(0))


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


def _summary_row(problem: Problem, scores: Sequence[Score]) -> list[Inline]:
    statuses = Counter(each.status for each in scores)
    given = _points_given(scores)
    mean = _two_places(statistics.mean(given)) if given else "–"
    accepted = statuses["correct"] + statuses["rounded"]
    waiting = sum(each.reason is not None for each in scores)
    return [problem.id, points_text(problem.points), mean, accepted, statuses["incorrect"], statuses["blank"], waiting]


def _problem(problem: Problem, scores: Sequence[Score]) -> Iterator[Block]:
    yield heading(problem)
    yield Paragraph(problem.question)
    yield _spread(_points_given(scores), problem.points)
    wrong = [each for each in scores if each.status == "incorrect"]
    mistakes = Counter(identifier for each in wrong for identifier in each.diagnoses).most_common(_MOST_MISTAKES)
    rows: list[tuple[Inline, ...]] = [(count, say(f"diagnosis-{name}"), name) for name, count in mistakes]
    if unexplained := sum(not each.diagnoses for each in wrong):
        rows.append((unexplained, say("no-known-mistake"), ""))
    if rows:
        yield table(map(say, ("column-students", "column-matches", "column-id")), rows)


def document(assignment: Assignment, batch: Batch, scores: Sequence[Sequence[Score]]) -> Document:
    totals = [total(row) for row in scores]
    columns = list(zip(*scores, strict=True))
    by_problem = list(zip(assignment.problems, columns, strict=False))
    header = ("problem", "points", "mean", "accepted", "wrong", "blank", "waiting")
    mean = _two_places(statistics.mean(totals or [Fraction(0)]))
    median = _two_places(statistics.median(totals or [Fraction(0)]))
    blocks: list[Block] = [
        Paragraph(say("class-summary", n=len(scores), most=points_text(assignment.points), mean=mean, median=median)),
        _spread(totals, assignment.points),
        table((say(f"report-{name}") for name in header), (_summary_row(*pair) for pair in by_problem)),
    ]
    if batch.notes:
        blocks += [Heading(say("heading-notes")), *map(Paragraph, batch.notes)]
    waiting = []
    for submission, row in zip(batch.submissions, scores, strict=True):
        for problem, score in zip(assignment.problems, row, strict=True):
            if score.points is None:
                answer = submission.answers.get(problem.id, "")
                waiting.append((clipped(submission.student, 30), problem.id, clipped(answer, 30), score.reason))
    if waiting:
        titles = map(say, ("column-student", "report-problem", "column-answer", "column-reason"))
        blocks += [Heading(say("heading-review")), Paragraph(say("how-to-review", n=len(waiting)))]
        blocks.append(table(titles, waiting[:_MOST_LISTED]))
        if len(waiting) > _MOST_LISTED:
            blocks.append(Paragraph(say("first-shown", count=_MOST_LISTED)))
    for problem, column in by_problem:
        blocks += _problem(problem, column)
    return Document(say("report-on", title=assignment.title), tuple(blocks))
