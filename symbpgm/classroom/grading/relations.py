"""The formulas by which a part's answer follows from those of the parts that it uses."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import Uses
from symbpgm.classroom.grading.derived import Derivation, is_small_enough
from symbpgm.classroom.variants.variant import AskedTask, Variant
from symbpgm.exact.equality import compare
from symbpgm.model.located import at, placed
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary, Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy, to_sympy
from symbpgm.support.errors import SymbpgmError, listed

Relation = Mapping[Words, Expr]
"""A formula for each entry of an answer. A single value has the one entry ()."""
_MOST_RELATIONS = 6
_MOST_ENTRIES = 32


@dataclass(frozen=True)
class Input:
    """An entry of an earlier answer."""

    task: AskedTask
    row: Words
    true: Expr
    term: tree.Node

    @property
    def symbol(self) -> Symbol:
        label = self.task.part.label
        return Symbol(f"{label}[{','.join(self.row)}]" if self.row else label, real=True)


def entries(answer: Answer) -> dict[Words, tuple[tree.Node, Expr]]:
    """The term and the value of each."""
    if isinstance(answer, Value):
        return {(): (answer.subject, answer.exact)}
    if isinstance(answer, Distribution) and not answer.up_to_scale and len(answer.cells) <= _MOST_ENTRIES:
        return {row: (answer.entry(row), cell) for row, cell in answer.cells.items()}
    raise SymbpgmError(f"follow-through is for parts whose answer is a value, or a table of up to {_MOST_ENTRIES}.")


def inputs(variant: Variant, task: AskedTask) -> list[Input]:
    labels = task.part.uses.labels if task.part.uses else ()
    earlier = (each for each in variant.asked if each.part.label in labels)
    return [
        Input(each, row, value, term)
        for each in earlier
        for row, (term, value) in entries(each.question.answer.marked).items()
    ]


@functools.lru_cache(maxsize=200)
def relations(variant: Variant, task: AskedTask) -> list[Relation]:
    """Where there are several fair ways from the earlier answers, any of them counts."""
    uses = task.part.uses
    if uses is None:
        return []
    with at(placed(uses.place), f"problem {task.part.id}: uses"):
        earlier = inputs(variant, task)
        found = [_written(uses, task, earlier)] if uses.formula else _derived(task, earlier)
        if not found:
            raise SymbpgmError(
                f"how the answer follows from {listed(uses.labels)} cannot be worked out from the questions. "
                "Write the formula, as in uses: b / a, or name only the parts that it needs."
            )
    return found


def _written(uses: Uses, task: AskedTask, earlier: Sequence[Input]) -> Relation:
    answer = task.question.answer.marked
    if not isinstance(answer, Value) or any(each.row for each in earlier):
        raise SymbpgmError("a formula relates single values. For a table, list the parts, as in uses: [a, b].")
    if not earlier:
        raise SymbpgmError("the formula names no earlier part.")
    names = {name: each.symbol for each in earlier for name in (each.task.part.id, each.task.part.label)}
    vocabulary = Vocabulary(parameters={**answer.model.parameters, **names})
    formula = to_sympy(Parser(uses.formula or "", vocabulary).whole(), vocabulary)
    result = formula.xreplace({each.symbol: each.true for each in earlier})
    if not result.is_finite and not result.free_symbols:
        raise SymbpgmError(f"{uses.formula} divides by 0 at the right answers.")
    if compare(result, answer.exact, answer.model.domain).equal is False:
        gives, right = text(from_sympy(result)), text(from_sympy(answer.exact))
        raise SymbpgmError(f"from the right answers, {uses.formula} gives {gives}, but this part's answer is {right}.")
    return {(): formula}


def _derived(task: AskedTask, earlier: Sequence[Input]) -> list[Relation]:
    answer = task.question.answer.marked
    wanted = {row: term for row, (term, _) in entries(answer).items() if isinstance(term, tree.Probability)}
    known = {each.symbol: each.term for each in earlier if isinstance(each.term, tree.Probability)}
    if not wanted or len(known) < len(earlier):
        return []
    assert isinstance(answer, Value | Distribution)
    if not is_small_enough(answer.model, [*known.values(), *wanted.values()]):
        return []
    derivation = Derivation(answer.model, known, list(wanted.values()), task.question.free_strategy)
    # The entries of a table are all worked in the same way.
    ways = zip(*map(derivation.formulas, wanted.values()), strict=False)
    using_every_part = (way for way in dict.fromkeys(ways) if _uses_every_part(way, earlier))
    return [dict(zip(wanted, way, strict=True)) for way in itertools.islice(using_every_part, _MOST_RELATIONS)]


def _uses_every_part(formulas: Sequence[Expr], earlier: Sequence[Input]) -> bool:
    symbols = set().union(*(formula.free_symbols for formula in formulas))
    return {each.task for each in earlier if each.symbol in symbols} == {each.task for each in earlier}
