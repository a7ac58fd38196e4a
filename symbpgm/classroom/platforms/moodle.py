"""Moodle XML: a category for each part, with its variants, in which each computed mistake is a wrong answer."""

import base64
import functools
import html
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.classroom.assignment import Assignment, points_text
from symbpgm.classroom.platforms.quiz import QuizQuestion, as_decimal, question_groups, warn
from symbpgm.classroom.platforms.tolerances import as_number, target
from symbpgm.classroom.preparing import prepare
from symbpgm.classroom.variants.variant import AskedTask
from symbpgm.document.blocks import Block, Paragraph, pictures_in
from symbpgm.render import web
from symbpgm.render.common import inline
from symbpgm.support.errors import listed, printable
from symbpgm.support.templates import template

# Moodle imports only the percentages on its own list.
_GRADES = "100 90 83.33333 80 75 70 66.66667 60 50 40 33.33333 30 25 20 16.66667 14.28571 12.5 11.11111 10 5 0"
_LAST_DIGIT = Fraction(1, 100_000)
_KINDS = {"yes or no": "truefalse", "number": "numerical", "table": "cloze", "text": "essay"}


class Choice(NamedTuple):
    grade: str
    value: str
    tolerance: str | None
    feedback: str


class Html(NamedTuple):
    text: str
    files: Sequence[tuple[str, str]]
    """The name of each image, and its content in base 64."""


class MoodleQuestion(NamedTuple):
    kind: str
    name: str
    points: str
    text: Html
    solution: Html
    choices: Sequence[Choice]


@dataclass
class _Bank:
    language: str
    essays: dict[str, None] = field(default_factory=dict)
    too_few_points: dict[str, None] = field(default_factory=dict)
    lowered: dict[str, None] = field(default_factory=dict)

    def question(self, question: QuizQuestion) -> MoodleQuestion:
        task, kind = question.task, self._kind(question)
        text = self._html(question.blocks(is_typed_freely=kind == "essay"))
        choices: Sequence[Choice] = ()
        if isinstance(task, AskedTask):
            if kind == "numerical":
                choices = self._choices(task, lambda answer: answer.value, _listed_grade)
            elif kind == "truefalse":
                choices = [self._yes_or_no(task, holds) for holds in (True, False)]
            elif kind == "cloze":
                text = text._replace(text=text.text + "".join(self._gaps(task)))
        return MoodleQuestion(
            kind, question.name, points_text(task.part.points), text, self._html(question.solution()), choices
        )

    def _kind(self, question: QuizQuestion) -> str:
        """A cloze question is worth the sum of its gaps' weights, which are whole numbers."""
        task, kind = question.task, _KINDS[question.shape]
        if isinstance(task, AskedTask) and kind == "cloze":
            gaps = len(_rows_asked(task))
            if task.part.points.denominator != 1 or task.part.points < gaps:
                self.too_few_points[f"{task.part.id} (needs {gaps})"] = None
                return "essay"
        if isinstance(task, AskedTask) and kind == "essay":
            self.essays[task.part.id] = None
        return kind

    def _html(self, blocks: Sequence[Block]) -> Html:
        # A brace in a user's text must not open a gap.
        text = web.unstyled(blocks, self.language, lambda picture: f"@@PLUGINFILE@@/{picture.name}").replace(
            "{", "&#123;"
        )
        return Html(text, [(each.name, base64.b64encode(each.content).decode()) for each in pictures_in(blocks)])

    def _yes_or_no(self, task: AskedTask, holds: bool) -> Choice:
        mistakes = [mistake for mistake, wrong in task.question.wrong_answers if wrong.value == holds]
        feedback = " ".join(inline(mistake.text, self.language) for mistake in mistakes)
        return Choice("100" if holds == task.side else "0", str(holds).lower(), None, html.escape(feedback))

    def _choices(
        self, task: AskedTask, pick: Callable[[Answer], Expr], grade: Callable[[Fraction], str]
    ) -> list[Choice]:
        """The right answer first, since Moodle takes the first that matches. Mistakes that agree share one answer."""
        right = as_number(pick(task.question.answer.marked)) or Fraction(0)
        found: dict[Fraction, tuple[Fraction, list[str]]] = {right: (Fraction(1), [])}
        for mistake, answer in task.question.wrong_answers:
            value = as_number(pick(answer))
            if value is None:
                continue
            near = next((other for other in found if target(task, other).holds(value)), value)
            if near != right:
                credit = task.part.credit.get(mistake.id, Fraction(0))
                if abs(Fraction(grade(credit)) - 100 * credit) > _LAST_DIGIT:
                    self.lowered[f"{task.part.id} {mistake.id} to {grade(credit)}%"] = None
                share, texts = found.get(near, (Fraction(0), []))
                found[near] = max(share, credit), [*texts, inline(mistake.text, self.language)]
        return [
            Choice(
                grade(share),
                as_decimal(target(task, value).value),
                as_decimal(target(task, value).tolerance),
                html.escape(" ".join(dict.fromkeys(texts)), quote=False),
            )
            for value, (share, texts) in found.items()
        ]

    def _gaps(self, task: AskedTask) -> Iterable[str]:
        answer = task.question.answer.marked
        assert isinstance(answer, Distribution)
        rows = _rows_asked(task)
        each, left_over = divmod(int(task.part.points), len(rows))
        for place, row in enumerate(rows):
            choices = self._choices(task, functools.partial(_cell, row), _whole_grade)
            gap = f"{{{each + (place < left_over)}:NUMERICAL:{'~'.join(map(_in_a_gap, choices))}}}"
            yield self._html([Paragraph(answer.entry(row))]).text.replace("</p>", f" = {gap}</p>")


def _rows_asked(task: AskedTask) -> list[tuple[str, ...]]:
    """With too few points for every entry of a distribution, its last is left out, since that follows from the others."""
    answer = task.question.answer.marked
    assert isinstance(answer, Distribution)
    rows = list(answer.cells)
    sums_to_one = not answer.context and sum(answer.cells.values()) == 1
    return rows[:-1] if sums_to_one and 1 < len(rows) > task.part.points else rows


def _cell(row: tuple[str, ...], answer: Answer) -> Expr:
    assert isinstance(answer, Distribution)
    return answer.cells[row]


def _listed_grade(share: Fraction) -> str:
    """It is rounded down, so that a wrong answer never gets full marks."""
    return next(grade for grade in _GRADES.split() if Fraction(grade) <= 100 * share + _LAST_DIGIT)


def _whole_grade(share: Fraction) -> str:
    return str(math.floor(100 * share))


def _in_a_gap(choice: Choice) -> str:
    """Moodle decodes the feedback's entities once, and only } and # lose a backslash before them."""
    signs = {"&": "&amp;", "#": "\\#", "}": "\\}", "~": "&#126;", "{": "&#123;", "\\": "&#92;"}
    return f"%{choice.grade}%{choice.value}:{choice.tolerance}#{choice.feedback.translate(str.maketrans(signs))}"


def quiz_xml(assignment: Assignment, count: int, language: str) -> bytes:
    prepare(assignment)
    bank = _Bank(language)
    categories = {
        f"$course$/{assignment.title.replace('/', '//')}/{part.id}": list(map(bank.question, questions))
        for part, questions in question_groups(assignment, count, "Moodle")
    }
    if assignment.text.text:
        warn("a question bank has no place for the assignment's own text. Paste it into the quiz's description.")
    if bank.essays:
        warn(f"Moodle cannot mark these, so they are essay questions, which grade can mark: {listed(bank.essays)}.")
    if bank.too_few_points:
        warn(
            "Moodle gives each entry of a table a whole number of points, so these are essay questions, which grade "
            f"can mark: {listed(bank.too_few_points)}. With that many whole points or more, Moodle marks them."
        )
    if bank.lowered:
        warn(f"Moodle takes only certain percentages, so these credits are lowered: {listed(bank.lowered)}.")
    return (
        template("symbpgm.classroom.platforms", "moodle.xml")
        .render(categories=categories, printable=printable)
        .encode()
    )
