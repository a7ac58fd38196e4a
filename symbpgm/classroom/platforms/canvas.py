"""A Canvas quiz, as a package of QTI 1.2. It has a group for each part, from which Canvas draws one variant."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from symbpgm.classroom.assignment import Assignment, points_text
from symbpgm.classroom.platforms.archives import zipped
from symbpgm.classroom.platforms.quiz import QuizQuestion, as_decimal, question_groups, warn
from symbpgm.classroom.platforms.tolerances import as_number, target
from symbpgm.classroom.preparing import prepare
from symbpgm.classroom.variants.variant import AskedTask, digest
from symbpgm.document.blocks import Block, Picture
from symbpgm.render import web
from symbpgm.support.errors import listed, printable
from symbpgm.support.templates import template

# Canvas compares the blanks of a table as text, so a table is an essay.
_KINDS = {"yes or no": "true_false_question", "number": "numerical_question"}
_ESSAY = "essay_question"


class Item(NamedTuple):
    id: str
    name: str
    kind: str
    text: str
    solution: str
    holds: bool | None
    numbers: Sequence[str]
    """The right value, and the least and the most that are accepted. Classic Quizzes takes any other for right too."""


class Group(NamedTuple):
    id: str
    name: str
    points: str
    items: Sequence[Item]


@dataclass
class _Quiz:
    id: str
    language: str
    pictures: dict[str, bytes] = field(default_factory=dict)
    essays: dict[str, None] = field(default_factory=dict)

    def html(self, blocks: Sequence[Block]) -> str:
        """Canvas removes inline SVG, so a graph is a file too."""
        return web.unstyled(blocks, self.language, self._address, draws_inline=False)

    def _address(self, picture: Picture) -> str:
        self.pictures[picture.name] = picture.content
        return f"%24IMS-CC-FILEBASE%24/images/{picture.name}"

    def item(self, question: QuizQuestion) -> Item:
        task, kind = question.task, _KINDS.get(question.shape, _ESSAY)
        identifier = digest(self.id, question.name)
        text = self.html(question.blocks(is_typed_freely=kind == _ESSAY))
        if not isinstance(task, AskedTask):
            # Canvas has no place for what only the marker may read.
            return Item(identifier, question.name, kind, text, "", None, ())
        numbers = []
        if kind == _ESSAY:
            self.essays[task.part.id] = None
        elif task.side is None:
            value, tolerance = target(task, as_number(task.question.answer.marked.value) or Fraction(0))
            numbers = [value, value - tolerance, value + tolerance]
        solution = self.html(question.solution())
        return Item(identifier, question.name, kind, text, solution, task.side, list(map(as_decimal, numbers)))


def package(assignment: Assignment, count: int, language: str) -> bytes:
    prepare(assignment)
    quiz = _Quiz(digest(assignment.course, assignment.title), language)
    groups = [
        Group(digest(quiz.id, "group", part.id), part.id, points_text(part.points), list(map(quiz.item, questions)))
        for part, questions in question_groups(assignment, count, "Canvas")
    ]
    if quiz.essays:
        warn(f"Canvas cannot mark these, so they are essay questions, which grade can mark: {listed(quiz.essays)}.")
    if credited := [
        part.id
        for each in assignment.problems
        for part in each.asked_parts
        if part.credit and part.id not in quiz.essays
    ]:
        warn(f"Canvas gives no partial credit: {listed(credited)}.")
    description = quiz.html(assignment.text.blocks())
    facts = {"id": quiz.id, "title": printable(assignment.title), "pictures": list(quiz.pictures), "groups": groups}
    facts |= {"points": points_text(assignment.points), "description": description}
    places = {
        "imsmanifest.xml": "imsmanifest.xml",
        "assessment.xml": f"{quiz.id}/{quiz.id}.xml",
        "assessment_meta.xml": f"{quiz.id}/assessment_meta.xml",
    }
    pages = [
        (place, template("symbpgm.classroom.platforms", name).render(facts).encode()) for name, place in places.items()
    ]
    return zipped([*pages, *((f"images/{name}", content) for name, content in quiz.pictures.items())])
