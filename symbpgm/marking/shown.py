"""The numbers and the matrices that our own derivation shows. A student's work may be expected to have them too."""

from collections.abc import Iterator
from fractions import Fraction

from sympy import Expr

from symbpgm.document.blocks import Display, Equation, Values, flattened
from symbpgm.marking.slips import number_in
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Question
from symbpgm.support.wording import Text


def _parts_shown(question: Question) -> Iterator[Node]:
    """Those of the prompt's formulas too."""
    slots = question.prompt.slots.values() if isinstance(question.prompt, Text) else ()
    formulas = [each for each in slots if isinstance(each, Node)]
    for block in flattened(question.explain()):
        if isinstance(block, Equation):
            formulas += block.sides
        elif isinstance(block, Display):
            formulas.append(block.formula)
        elif isinstance(block, Values):
            formulas += (each for row in block.rows for each in (*row.values, row.arithmetic) if each)
    return (part for formula in formulas for part in formula.walk())


def numbers_shown(question: Question, work: Work) -> set[Fraction]:
    return {number for part in _parts_shown(question) if (number := number_in(part, work.model))}


def matrices_shown(question: Question, work: Work) -> list[list[Expr]]:
    """Each row by row, where all its entries have values."""
    matrices = dict.fromkeys(part for part in _parts_shown(question) if isinstance(part, tree.Matrix))
    values = ([work.links.value_if_any(entry) for entry in matrix.entries] for matrix in matrices)
    return [[each for each in entries if each is not None] for entries in values if None not in entries]
