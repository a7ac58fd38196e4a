"""What the question banks of Moodle and Canvas share: each part as a question that stands alone, in its variants."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import Assignment, Part, Problem
from symbpgm.classroom.platforms.tags import drawn_for, tag
from symbpgm.classroom.platforms.tolerances import THREE_DIGITS, as_number, rule_of
from symbpgm.classroom.sheets import record
from symbpgm.classroom.sheets.answer_forms import requirements
from symbpgm.classroom.sheets.documents import worked
from symbpgm.classroom.sheets.statements import asking, instructions, run_on, setting
from symbpgm.classroom.variants.choosing import variant_for
from symbpgm.classroom.variants.variant import AskedTask, Task, Variant
from symbpgm.document.blocks import Block, Paragraph
from symbpgm.exact.numbers import rounded
from symbpgm.support import progress
from symbpgm.support.errors import SymbpgmWarning, listed
from symbpgm.support.wording import say

Shape = Literal["yes or no", "number", "table", "text"]
_MOST_CELLS = 32


@dataclass(frozen=True)
class QuizQuestion:
    variant: Variant
    task: Task
    number: int | None
    """Of its variant, where the problem varies."""

    @property
    def name(self) -> str:
        return self.task.part.id if self.number is None else f"{self.task.part.id} ({self.number})"

    @property
    def shape(self) -> Shape:
        """Where a reason or the work is required, the answer is a text."""
        if not isinstance(self.task, AskedTask) or self.task.part.require:
            return "text"
        answer = self.task.question.answer.marked
        if self.task.side is not None:
            return "yes or no"
        if isinstance(answer, Value):
            return "text" if as_number(answer.exact) is None else "number"
        is_a_table = isinstance(answer, Distribution) and not answer.up_to_scale and len(answer.cells) <= _MOST_CELLS
        return "table" if is_a_table and None not in map(as_number, answer.value.values()) else "text"

    def blocks(self, is_typed_freely: bool) -> list[Block]:
        """The whole question. Only an answer that is typed freely needs a hint of its form."""
        variant, task = self.variant, self.task
        blocks = [Paragraph(tag(task.part.id, self.number)), *variant.problem.text.blocks(variant.gaps)]
        blocks += [*setting(variant, [task]), *task.part.text.blocks(variant.gaps)]
        if not isinstance(task, AskedTask):
            return blocks
        if is_typed_freely:
            rules = instructions(task)
        elif task.question.answer.marked.has_decimals and rule_of(task) is THREE_DIGITS:
            rules = [say("moodle-digits")]
        else:
            rules = requirements(task)
        return [*blocks, Paragraph(run_on([*asking(task), *rules]))]

    def solution(self) -> list[Block]:
        return worked(self.variant, self.task, "steps")


def question_groups(assignment: Assignment, count: int, platform: str) -> Iterator[tuple[Part, list[QuizQuestion]]]:
    """Each part with its distinct variants, from which a quiz draws one."""
    with progress.task("Questions", len(assignment.parts)) as advance:
        for problem in assignment.problems:
            for part in problem.parts:
                yield part, _variants(problem, part, count)
                advance(1)
    if parted := [each.id for each in assignment.problems if each.variation and len(each.parts) > 1]:
        warn(
            f"{platform} draws each part by itself, so the parts of these problems do not share a variant: {listed(parted)}."
        )
    if following := [part.id for each in assignment.problems for part in each.asked_parts if part.uses]:
        warn(f"{platform} gives no follow-through: {listed(following)}.")


def record_quiz(assignment: Assignment, count: int) -> None:
    """So that the responses are never graded against other questions than these."""
    names = map(drawn_for, range(1, (count if assignment.varies else 1) + 1))
    owners = [(problem, part) for problem in assignment.problems for part in problem.parts]
    quizzes = {
        name: {part.id: variant_for(problem, name).fingerprint(part) for problem, part in owners} for name in names
    }
    record.write_record(assignment, record.read_record(assignment), quizzes)


def warn(message: str) -> None:
    warnings.warn(message, SymbpgmWarning, stacklevel=2)


def _variants(problem: Problem, part: Part, count: int) -> list[QuizQuestion]:
    found: dict[str, QuizQuestion] = {}
    for number in range(1, count + 1) if problem.variation else [None]:
        variant = variant_for(problem, drawn_for(number or 1))
        found.setdefault(variant.fingerprint(part), QuizQuestion(variant, variant.task(part), number))
    return list(found.values())


def as_decimal(value: Fraction) -> str:
    text = rounded(value, 15)
    if "." not in text:
        return text
    return re.sub(r"\.?0*(?=e|$)", "", text, count=1)
