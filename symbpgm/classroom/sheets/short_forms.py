"""A question and its answer in one line each, for a table or a spreadsheet."""

from collections.abc import Iterable
from fractions import Fraction

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.best import Best
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.named import Named
from symbpgm.answers.plain import Names, YesNo
from symbpgm.answers.policy import Policy
from symbpgm.answers.samples import Samples
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.classroom.variants.variant import AskedTask, EssayTask, Task, Variant
from symbpgm.document.blocks import Block, Document, Inline, Paragraph
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import fixed, magnitude, nearest_count
from symbpgm.exact.rounding import Rounding
from symbpgm.model.families import named
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.render.common import inline
from symbpgm.render.output import render
from symbpgm.support.errors import clipped
from symbpgm.support.wording import say

_LONGEST_EXACT = 12
_LONGEST_LINE = 1_000


def one_line(blocks: Iterable[Block], language: str) -> str:
    lines = str(render(Document(None, tuple(blocks), is_reply=True), "text", language)).split()
    return clipped(" ".join(lines), _LONGEST_LINE)


def question_line(variant: Variant, task: Task, language: str) -> str:
    own_text = task.part.text if task.part.text.text else variant.problem.text
    if isinstance(task, EssayTask):
        return one_line(own_text.blocks(variant.gaps), language)
    return inline(task.question.prompt, language)


def key_line(variant: Variant, task: Task, language: str) -> str:
    if isinstance(task, EssayTask):
        return one_line(task.part.guidance.blocks(variant.gaps), language)
    return inline(short_answer(task, language), language)


def as_asked(value: Expr, rounding: Rounding) -> tree.Node | None:
    """The value with the digits that the rule asks for, where it asks for some."""
    close = None if value.free_symbols or not value.is_finite else estimate(value)
    if close is None or rounding.kind not in ("decimal", "significant"):
        return None
    places = int(rounding.amount)
    if rounding.kind == "significant" and close:
        places -= magnitude(close) + 1
    size = abs(close)
    count = int(size * Fraction(10) ** places) if rounding.truncated else nearest_count(size, places)
    digits = tree.Number(fixed(count, places))
    return tree.Negative(digits) if close < 0 else digits


def rounded_as_asked(task: AskedTask) -> list[Block]:
    answer = task.question.answer.marked
    values = _values(answer) if answer.has_decimals else []
    shown = [as_asked(value, task.part.rounding) for value in values]
    return [Paragraph(say("rounded-as-asked", values=tuple(shown)))] if shown and all(shown) else []


def _values(answer: Answer) -> list[Expr]:
    if isinstance(answer, Distribution):
        return list(answer.cells.values())
    return [answer.exact] if isinstance(answer, Value) else []


def _short_value(value: Expr, rounding: Rounding, decimals: bool, is_alone: bool) -> tree.Node:
    exact = from_sympy(value, decimals)
    if asked := as_asked(value, rounding):
        return asked
    close = approximation(value)
    if close is None or close == exact or rounding.kind == "exact":
        return exact
    return tree.Row((exact, "≈", close)) if is_alone and len(text(exact)) <= _LONGEST_EXACT else close


def _label(row: Words, answer: Distribution) -> Node:
    """Bare states would not say which variable of a conditional comes first."""
    return tree.joined(map(tree.Is, answer.variables, row)) if answer.context else tree.State(" ".join(row))


def short_answer(task: AskedTask, language: str) -> Inline:
    answer, rounding = task.question.answer.marked, task.part.rounding
    match answer:
        case YesNo():
            return say("read-yes" if answer.holds else "read-no")
        case Named(is_named=True):
            parameters = [
                _short_value(each, rounding, answer.model.decimals, False) for each in answer.member.parameters
            ]
            return named(answer.member.name, parameters)
        case Several() if all(isinstance(part, Value) for part in answer.parts.values()):
            values = ((name, _short_value(part.value, rounding, False, True)) for name, part in answer.parts.items())
            return tuple(tree.Row((tree.Parameter(name), ":", value)) for name, value in values)
        case Policy():
            return tuple(answer.in_short())
        case Samples() if answer.samples:
            return tuple(tree.Row(("(", tree.joined(map(tree.State, each.values())), ")")) for each in answer.samples)
        case Value():
            rule = Rounding("exact") if answer.is_count else rounding
            return _short_value(answer.exact, rule, answer.model.decimals, is_alone=True)
        case Distribution():
            cells = (
                (row, _short_value(cell, rounding, answer.model.decimals, is_alone=False))
                for row, cell in answer.cells.items()
            )
            return tuple(tree.Row((_label(row, answer), ":", cell)) for row, cell in cells)
        case Names() if task.question.form == "names":
            return tree.braced(answer.names)
        case Best():
            return tree.joined(tree.events_of(answer.assignments[0]))
    if task.question.form == "entry" and answer.value:
        return str(answer.value[0]["entry"])
    if task.question.form == "added edges":
        return tuple(f"{a}–{b}" for a, b in answer.value["added"])
    return one_line(answer.blocks(), language)
