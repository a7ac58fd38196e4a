"""Moodle XML: a category for each problem, with its variants, in which each computed mistake is a wrong answer."""

import functools
import re
import warnings
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterable
from fractions import Fraction
from html import escape
from typing import NamedTuple

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import YesNo
from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import Assignment
from symbpgm.classroom.sheets import asking, paragraphs, points_text, rules
from symbpgm.classroom.variants import Variant, prepare, variant_for
from symbpgm.document.blocks import Block, Paragraph
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import magnitude, rounded
from symbpgm.exact.rounding import Rounding
from symbpgm.questions.solution import Solution
from symbpgm.render import web
from symbpgm.render.common import inline
from symbpgm.support import progress
from symbpgm.support.errors import SymbpgmWarning, listed, printable
from symbpgm.support.wording import say

# Moodle imports only the percentages on its own list.
_GRADES = "100 90 83.33333 80 75 70 66.66667 60 50 40 33.33333 30 25 20 16.66667 14.28571 12.5 11.11111 10 5 0"
# Moodle knows only a tolerance, so this stands in where the assignment leaves the digits free or wants none.
_DIGITS = Rounding("significant", Fraction(3))
_MOST_CELLS = 32


class Choice(NamedTuple):
    grade: str
    value: str
    tolerance: str
    feedback: str


def _rule(variant: Variant) -> Rounding:
    return _DIGITS if variant.problem.rounding.kind in ("default", "exact") else variant.problem.rounding


def _tolerance(rule: Rounding, value: Fraction) -> Fraction:
    """How far from the value an answer may be, and still be that value under the rule."""
    if rule.kind == "absolute":
        return rule.amount
    if rule.kind == "relative":
        return rule.amount * abs(value)
    places = int(rule.amount)
    if rule.kind == "significant":
        if value == 0:
            return Fraction(0)
        places -= magnitude(value) + 1
    unit = Fraction(10) ** -places
    return unit if rule.truncated else unit / 2


def _number(value: Expr) -> Fraction | None:
    return None if value.free_symbols or not value.is_finite else estimate(value)


def _choices(variant: Variant, pick: Callable[[Answer], Expr], language: str) -> list[Choice]:
    """The right answer first, since Moodle takes the first that matches. Mistakes that agree share one answer."""
    marked = variant.question.answer.marked
    right = _number(pick(marked))
    is_count = isinstance(marked, Value) and marked.is_count
    found: dict[Fraction, tuple[Fraction, list[str]]] = {right or Fraction(0): (Fraction(1), [])}

    def tolerance(value: Fraction) -> Fraction:
        return Fraction(0) if is_count else _tolerance(_rule(variant), value)

    for mistake, answer in variant.question.wrong_answers:
        value = _number(pick(answer))
        if value is None:
            continue
        near = next((other for other in found if abs(other - value) <= tolerance(other)), value)
        if near != right:
            share, texts = found.get(near, (Fraction(0), []))
            share = max(share, variant.problem.credit.get(mistake.id, Fraction(0)))
            found[near] = share, [*texts, inline(mistake.text, language)]
    return [
        Choice(_grade(share), _decimal(value), _decimal(tolerance(value)), " ".join(dict.fromkeys(texts)))
        for value, (share, texts) in found.items()
    ]


def _grade(share: Fraction) -> str:
    return min(_GRADES.split(), key=lambda grade: abs(Fraction(grade) - 100 * share))


def _decimal(value: Fraction) -> str:
    text = rounded(value, 15)
    if "." not in text:
        return text
    return re.sub(r"\.?0*(?=e|$)", "", text, count=1)


def _texted(parent: ET.Element, tag: str, content: str, **attributes: str) -> ET.Element:
    element = ET.SubElement(parent, tag, attributes)
    ET.SubElement(element, "text").text = printable(content)
    return element


def _gap(choices: Iterable[Choice]) -> str:
    """One numerical gap of a cloze question, in whose own syntax a percentage is a whole number."""
    parts = []
    for choice in choices:
        percent = round(Fraction(choice.grade))
        feedback = re.sub(r"[}~#/\\]", r"\\\g<0>", escape(choice.feedback, quote=False))
        parts.append(f"%{percent}%{choice.value}:{choice.tolerance}#{feedback}")
    return "{1:NUMERICAL:" + "~".join(parts) + "}"


def _cell(row: tuple[str, ...], answer: Answer) -> Expr:
    assert isinstance(answer, Distribution)
    return answer.cells[row]


def _kind(answer: Answer) -> str:
    if isinstance(answer, YesNo):
        return "truefalse"
    if isinstance(answer, Value) and _number(answer.exact) is not None:
        return "numerical"
    is_table = isinstance(answer, Distribution) and not answer.up_to_scale and len(answer.cells) <= _MOST_CELLS
    if is_table and all(_number(cell) is not None for cell in answer.value.values()):
        return "cloze"
    return "essay"


def _question(quiz: ET.Element, variant: Variant, name: str, language: str) -> str:
    question = variant.question
    answer = question.answer.marked
    kind = _kind(answer)
    blocks: list[Block] = [*paragraphs(variant.text), *question.setting(), *asking(variant)]
    if kind in ("numerical", "cloze") and answer.has_decimals and _rule(variant) is _DIGITS:
        blocks.append(Paragraph(say("moodle-digits")))
    else:
        blocks += rules(variant)
    # A brace in a user's text must not open a gap.
    text = web.unstyled(blocks, language, str).replace("{", "&#123;")
    if kind == "cloze":
        assert isinstance(answer, Distribution)
        for row in answer.cells:
            choices = _choices(variant, functools.partial(_cell, row), language)
            label = web.unstyled([Paragraph(answer.entry(row))], language, str).replace("{", "&#123;")
            text += label.replace("</p>", f" = {_gap(choices)}</p>")
    element = ET.SubElement(quiz, "question", type=kind)
    _texted(element, "name", name)
    _texted(element, "questiontext", text, format="html")
    solution = Solution(question)._document("steps").blocks
    _texted(element, "generalfeedback", web.unstyled(solution, language, str), format="html")
    ET.SubElement(element, "defaultgrade").text = points_text(variant.problem.points)
    if kind == "numerical":
        for choice in _choices(variant, lambda each: each.value, language):
            node = _texted(element, "answer", choice.value, fraction=choice.grade)
            ET.SubElement(node, "tolerance").text = choice.tolerance
            _texted(node, "feedback", escape(choice.feedback), format="html")
    elif kind == "truefalse":
        for holds in (True, False):
            node = _texted(element, "answer", str(holds).lower(), fraction="100" if holds == answer.value else "0")
            mistakes = [mistake for mistake, wrong in question.wrong_answers if wrong.value == holds]
            feedback = " ".join(inline(mistake.text, language) for mistake in mistakes)
            _texted(node, "feedback", escape(feedback), format="html")
    return kind


def quiz_xml(assignment: Assignment, count: int, language: str) -> bytes:
    prepare(assignment)
    quiz = ET.Element("quiz")
    essays: dict[str, None] = {}
    with progress.task("Questions", len(assignment.problems)) as advance:
        for problem in assignment.problems:
            path = f"$course$/{assignment.title.replace('/', '//')}/{problem.id}"
            _texted(ET.SubElement(quiz, "question", type="category"), "category", path)
            drawn = (variant_for(problem, f"variant {number}") for number in range(count if problem.variation else 1))
            for number, variant in enumerate(dict.fromkeys(drawn), 1):
                name = f"{problem.id} ({number})" if problem.variation else problem.id
                kind = _question(quiz, variant, name, language)
                if kind == "essay":
                    essays[problem.id] = None
            advance(1)
    if essays:
        message = f"Moodle cannot mark these, so they are essay questions for a person: {listed(essays)}."
        warnings.warn(message, SymbpgmWarning, stacklevel=2)
    ET.indent(quiz)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + ET.tostring(quiz, encoding="unicode").encode() + b"\n"
