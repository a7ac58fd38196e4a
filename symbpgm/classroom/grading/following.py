"""Follow-through: whether an answer is what the student's own earlier answers lead to."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sympy import Expr, Symbol

from symbpgm.answers.base import Answer, Reading
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Value, Written
from symbpgm.classroom.grading.relations import Input, Relation, inputs, relations
from symbpgm.classroom.variants.variant import AskedTask, Variant
from symbpgm.marking.verdict import Verdict
from symbpgm.support.errors import SymbpgmError

Verdicts = Mapping[AskedTask, Verdict | None]
"""Of the earlier parts. A blank answer has None."""
Point = dict[Symbol, Expr]
_MOST_POINTS = 16


def follows(variant: Variant, task: AskedTask, given: Reading, verdicts: Verdicts) -> bool:
    earlier = inputs(variant, task)
    # Whoever rounds a wrong value to write it down may go on with the longer one.
    forgives_the_last_digit = any(_is_a_wrong_decimal(each, verdicts[each.task]) for each in earlier)
    for point, relation in itertools.product(_points(earlier, verdicts), relations(variant, task)):
        expected = _answer_at(task.question.answer.marked, relation, point)
        if expected is None:
            continue
        try:
            judgement = expected.judge(given, task.part.rounding)
        except SymbpgmError:
            continue
        if judgement.accepted or (forgives_the_last_digit and judgement.diagnoses == ("rounding",)):
            return True
    return False


def _written(entry: Input, verdict: Verdict | None) -> Written | None:
    given = None if verdict is None else verdict._given
    if isinstance(given, WrittenTable):
        return given.cells.get(entry.row)
    return given if isinstance(given, Written) else None


def _is_a_wrong_decimal(entry: Input, verdict: Verdict | None) -> bool:
    written = _written(entry, verdict)
    return not verdict and written is not None and written.decimal is not None and written.decimal.significant >= 3


def _points(earlier: Sequence[Input], verdicts: Verdicts) -> Iterator[Point]:
    """What the student may have gone on with: each answer as written, or unrounded, and the true one for a blank."""
    choices = []
    for task, group in itertools.groupby(earlier, lambda each: each.task):
        entries, verdict = list(group), verdicts[task]
        true = {each.symbol: each.true for each in entries}
        written = {each.symbol: value for each in entries if (value := _written(each, verdict))}
        if verdict is None or len(written) < len(entries):
            choices.append([true])
            continue
        as_written = {symbol: each.value for symbol, each in written.items()}
        if isinstance(verdict._given, WrittenTable) and verdict._given.scaled:
            total = sum(as_written.values())
            as_written = {symbol: value / total for symbol, value in as_written.items()}
        unrounded = {symbol: each.exactly.value for symbol, each in written.items() if each.exactly}
        choices.append([as_written, true if verdict else as_written | unrounded])
    for parts in itertools.islice(itertools.product(*choices), _MOST_POINTS):
        yield {symbol: value for part in parts for symbol, value in part.items()}


def _answer_at(right: Answer, relation: Relation, point: Point) -> Answer | None:
    """None where the student's values lead to no value, as a division by 0 does."""
    cells = {row: formula.xreplace(point) for row, formula in relation.items()}
    if any(not cell.free_symbols and not cell.is_real for cell in cells.values()):
        return None
    if isinstance(right, Distribution):
        return replace(right, cells=cells)
    assert isinstance(right, Value)
    return Value(right.model, right.subject, cells[()], right.is_count)
