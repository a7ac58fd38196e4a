"""Problem sheets, worked solutions and blank answer files."""

import functools
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from symbpgm.answers.value import rule_text
from symbpgm.classroom import submissions
from symbpgm.classroom.assignment import Assignment, Problem
from symbpgm.classroom.students import file_names
from symbpgm.classroom.variants import Variant, prepare, variant_for
from symbpgm.document.blocks import Block, Document, Heading, Inline, Paragraph, Result
from symbpgm.exact.numbers import decimal
from symbpgm.notation.tree import Var
from symbpgm.questions.solution import Solution
from symbpgm.render.common import inline
from symbpgm.render.output import FORMATS, render
from symbpgm.runtime import files, workers
from symbpgm.runtime.spreadsheets import csv_lines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import catalogue, say


def points_text(points: Fraction) -> str:
    return decimal(points) or "0"


def paragraphs(text: str) -> list[Block]:
    """A blank line begins one, and so does an item of a list."""
    parts = re.split(r"\n\s*\n|\n(?=\s*(?:[-*•]|\(?\w[.)]) )", text)
    return [Paragraph(" ".join(part.split())) for part in parts if part.strip()]


def heading(problem: Problem) -> Block:
    points = 1 if problem.points == 1 else points_text(problem.points)
    return Heading(say("problem-heading", id=problem.id, n=points))


def asking(variant: Variant) -> Iterator[Block]:
    """The question, with how it is to be worked."""
    problem = variant.problem
    strategy = variant.question.strategy
    yield Paragraph(variant.question.prompt)
    if problem.order is not None and not getattr(variant.question, "is_ordered", False):
        order = tuple(map(Var, strategy.order)) if isinstance(strategy.order, tuple) else strategy.order
        yield Paragraph(say("use-order", order=order))
    if problem.method:
        key = f"method-{problem.method}"
        yield Paragraph(say("use-method", method=say(key) if key in catalogue() else problem.method))


def rules(variant: Variant) -> list[Block]:
    """What must be shown, and the rule for rounding where the answer has numbers to round."""
    problem = variant.problem
    sentences = [say(f"rule-{problem.require}")] if problem.require else []
    if variant.question.answer.marked.has_decimals:
        sentences += [say("rule-exact")] if problem.rounding.kind == "exact" else rule_text(problem.rounding)
    return [Paragraph(sentence) for sentence in sentences]


def statements(variants: Sequence[Variant]) -> Iterator[tuple[Variant, list[Block]]]:
    """Each problem as it is set. A model is printed once, and later problems point back to it."""
    shown: list[tuple[list[Block], str]] = []
    for variant in variants:
        setting = list(variant.question.setting())
        earlier = next((identifier for blocks, identifier in shown if blocks == setting), None)
        if earlier:
            setting = [Paragraph(say("same-model", id=earlier))]
        else:
            shown.append((setting, variant.problem.id))
        yield variant, [heading(variant.problem), *paragraphs(variant.text), *setting]


def _subtitle(assignment: Assignment, student: str | None) -> Inline:
    points = points_text(assignment.points)
    return say("for-student", student=student, points=points) if student else say("in-all", points=points)


def sheet(assignment: Assignment, variants: Sequence[Variant], student: str | None) -> Document:
    blocks = paragraphs(assignment.text)
    for variant, statement in statements(variants):
        blocks += [*statement, Result((*asking(variant), *rules(variant)))]
    return Document(assignment.title, tuple(blocks), _subtitle(assignment, student))


def key(assignment: Assignment, variants: Sequence[Variant], student: str | None, detail: str | None) -> Document:
    blocks: list[Block] = []
    for variant, statement in statements(variants):
        blocks += [*statement, *asking(variant), *Solution(variant.question)._document(detail).blocks]
    return Document(say("solutions-to", title=assignment.title), tuple(blocks), _subtitle(assignment, student))


def blank_answers(variants: Sequence[Variant], student: str | None, language: str) -> str:
    lines = [f"# {inline(say('how-to-answer'), language)}", f"student: {inline(student, language)}"]
    for variant in variants:
        header = inline(say("answer-header", id=variant.problem.id), language)
        lines += ["", f"# {inline(variant.question.prompt, language)}", header, ""]
    return "\n".join(lines) + "\n"


def _pages(
    assignment: Assignment, format: str, language: str, detail: str | None, student: str | None, guard: workers.Guard
) -> tuple[str | bytes, str | bytes, str]:
    variants = [variant_for(problem, student or "") for problem in assignment.problems]
    return (
        render(sheet(assignment, variants, student), format, language),
        render(key(assignment, variants, student, detail), format, language),
        blank_answers(variants, student, language),
    )


def write_sheets(
    assignment: Assignment, students: Sequence[str], folder: Path, format: str, language: str, detail: str | None
) -> int:
    """Students get what is in `handouts`, and the solutions are apart from it in `key`. Gives the number of sheets."""
    if assignment.varies and not students:
        raise SymbpgmError(
            f"{assignment.path}: each student gets a variant, so name the students: add the key 'students' "
            "with a file or a list, or try one with --student ID."
        )
    prepare(assignment)
    owners: Sequence[str | None] = students if assignment.varies else [None]
    stems = [f"{name}-" for name in file_names(students)] if assignment.varies else [""]
    extension = FORMATS[format][1]
    work = functools.partial(_pages, assignment, format, language, detail)
    for index, (problems, solutions, blank) in workers.each("Sheets", work, owners, assignment.limits.seconds):
        handouts = files.folder(folder / "handouts")
        keys = files.folder(folder / "key")
        files.write(handouts / f"{stems[index]}sheet{extension}", problems)
        files.write(keys / f"{stems[index]}solutions{extension}", solutions)
        _write_blank(assignment, handouts / f"{stems[index]}answers.txt", blank.encode())
    ids = [problem.id for problem in assignment.problems]
    no_answers = [""] * len(ids)
    rows = [["student", *ids]]
    rows += [[student, *no_answers] for student in students]
    _write_blank(assignment, folder / "answers.csv", b"".join(csv_lines(rows, marked=True)))
    return len(owners)


def _write_blank(assignment: Assignment, path: Path, content: bytes) -> None:
    """A blank file never takes the place of one that somebody has filled in."""
    if not (path.exists() and submissions.holds_answers(assignment, path)):
        files.write(path, content)
