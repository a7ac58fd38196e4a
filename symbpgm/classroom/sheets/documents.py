"""A student's sheet and blank answer file, the worked solutions, and the key as one table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symbpgm.answers.plain import YesNo
from symbpgm.classroom.assignment import Assignment, Part, points_text
from symbpgm.classroom.sheets.short_forms import question_line, rounded_as_asked
from symbpgm.classroom.sheets.statements import (
    asking,
    heading,
    instructions,
    points_slot,
    run_on,
    statements,
    with_picture_beside,
)
from symbpgm.classroom.variants.variant import AskedTask, EssayTask, Task, Variant
from symbpgm.document.blocks import Block, Document, Inline, Item, Paragraph, Result, Space, Together, table
from symbpgm.questions.solution import Solution
from symbpgm.render.common import inline
from symbpgm.support.errors import clipped
from symbpgm.support.wording import Joined, say

_LONGEST_IN_THE_KEY = 80
_BETWEEN = "  ·  "
_BLANK = "_" * 32
_LINES_FOR_A_WORD = 1
_LINES_FOR_AN_ANSWER = 4
_LINES_FOR_AN_ARGUMENT = 7


def subtitle(assignment: Assignment, student: str | None = None) -> Inline:
    facts = [
        assignment.course,
        say("due-on", date=assignment.due) if assignment.due else "",
        say("points-in-all", n=points_slot(assignment.points)),
        say("for-student", student=student) if student else "",
    ]
    first, *others = filter(None, facts)
    return Joined((first, *(Joined((_BETWEEN, fact)) for fact in others)))


def _footer(title: Inline, student: str | None) -> Inline:
    return Joined((title, _BETWEEN, student)) if student else title


def _lines_to_write_on(task: Task) -> int:
    if task.part.space is not None:
        return task.part.space
    if isinstance(task, EssayTask) or task.part.require:
        return _LINES_FOR_AN_ARGUMENT
    return _LINES_FOR_A_WORD if isinstance(task.question.answer.marked, YesNo) else _LINES_FOR_AN_ANSWER


def _question(variant: Variant, task: Task) -> list[Block]:
    """A part's own words, its question and its points, in one paragraph where they can be."""
    blocks = task.part.text.blocks(variant.gaps)
    sentences = [*asking(task), *instructions(task)] if isinstance(task, AskedTask) else []
    if task.part.label:
        sentences.append(say("part-points", n=points_slot(task.part.points)))
    if blocks and isinstance(last := blocks[-1], Paragraph) and isinstance(last.text, Joined):
        sentences.insert(0, last.text)
        blocks.pop()
    return [*blocks, Paragraph(run_on(sentences))] if sentences else blocks


def _as_a_part(part: Part, blocks: Sequence[Block]) -> list[Block]:
    return [Item(tuple(blocks), f"({part.label})")] if part.label else list(blocks)


def _problem(variant: Variant, statement: list[Block], has_space: bool) -> Iterator[Block]:
    """With room to write, the later parts may go on to the next page. The model never leaves its first question."""
    questions = [_as_a_part(task.part, _question(variant, task)) for task in variant.tasks]
    spaces = [[Space(lines)] if has_space and (lines := _lines_to_write_on(task)) else [] for task in variant.tasks]
    title = heading(variant.problem.id, variant.problem.points)
    if not any(spaces):
        blocks = [*statement, *(block for question in questions for block in question)]
        yield Together((title, *with_picture_beside(blocks)))
        return
    if len(questions) == 1:
        yield Together((title, *with_picture_beside([*statement, *questions[0], *spaces[0]])))
        return
    yield Together((title, *with_picture_beside(statement), *questions[0], *spaces[0]))
    for question, space in zip(questions[1:], spaces[1:], strict=True):
        yield Together((*question, *space))


def sheet(assignment: Assignment, variants: Sequence[Variant], student: str | None, has_space: bool) -> Document:
    name = Paragraph(say("name-line", name=_BLANK, student=student or _BLANK[:16]))
    blocks: list[Block] = [Together((name,))]
    if introduction := assignment.text.blocks():
        blocks.append(Together(tuple(introduction)))
    for variant, statement in statements(variants):
        blocks += _problem(variant, statement, has_space)
    return Document(assignment.title, tuple(blocks), subtitle(assignment), footer=_footer(assignment.title, student))


def worked(variant: Variant, task: Task, detail: str | None) -> list[Block]:
    if isinstance(task, EssayTask):
        return [Result((Paragraph(say("look-for")), *task.part.guidance.blocks(variant.gaps)))]
    blocks = list(Solution(task.question)._document(detail).blocks)
    place = max(place for place, block in enumerate(blocks) if isinstance(block, Result))
    result = blocks[place]
    assert isinstance(result, Result)
    blocks[place] = replace(result, blocks=(*result.blocks, *rounded_as_asked(task)))
    return blocks


def solutions(assignment: Assignment, variants: Sequence[Variant], student: str | None, detail: str | None) -> Document:
    blocks: list[Block] = []
    for variant, statement in statements(variants):
        opening = [heading(variant.problem.id, variant.problem.points), *statement]
        for task in variant.tasks:
            if task.part.label:
                blocks += [Together((opening[0], *with_picture_beside(opening[1:])))] if opening else []
                opening = [heading(task.part.id, task.part.points)]
            opening += task.part.text.blocks(variant.gaps)
            if isinstance(task, AskedTask):
                opening.append(Paragraph(run_on(asking(task))))
            blocks += [
                Together((opening[0], *with_picture_beside(opening[1:])), leads_on=True),
                *worked(variant, task, detail),
            ]
            opening = []
    title = say("solutions-to", title=assignment.title)
    return Document(title, tuple(blocks), subtitle(assignment, student), footer=_footer(title, student))


def key_table(assignment: Assignment, answers: Mapping[str | None, Sequence[Inline]]) -> Document:
    """`answers` are each student's, to the parts that have a question. With one sheet for all, a row is a part."""
    parts = [part for problem in assignment.problems for part in problem.asked_parts]
    title = say("key-to", title=assignment.title)
    if None in answers:
        rows = ((part.id, points_text(part.points), answer) for part, answer in zip(parts, answers[None], strict=True))
        whole = table(map(say, ("report-problem", "report-points", "column-answer")), rows)
        return Document(title, (whole,), subtitle(assignment))
    header = [say("column-student"), *(part.id for part in parts)]
    whole = table(header, ((student, *map(_short, row)) for student, row in answers.items()))
    return Document(title, (whole,), subtitle(assignment), is_wide=True)


def _short(answer: Inline) -> Inline:
    """The whole of a long answer is in the solutions, and in the spreadsheet."""
    return clipped(answer, _LONGEST_IN_THE_KEY) if isinstance(answer, str) else answer


def blank_answers(variants: Sequence[Variant], student: str | None, language: str) -> str:
    lines = [f"# {inline(say('how-to-answer'), language)}", f"student: {inline(student, language)}"]
    for variant in variants:
        for task in variant.tasks:
            lines += ["", f"# {clipped(question_line(variant, task, language), 300)}"]
            if isinstance(task, AskedTask) and (sentences := instructions(task)):
                lines.append(f"# {inline(run_on(sentences), language)}")
            lines += [inline(say("answer-header", id=task.part.id), language), ""]
    return "\n".join(lines) + "\n"
