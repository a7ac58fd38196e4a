"""Accounting for the numbers beside a right count of parameters: those of single tables, and of the full joint."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from symbpgm.marking.accounting.stated import MOST_CHAINS, asserted_in
from symbpgm.marking.checked import Checked
from symbpgm.marking.standing import is_a_multiple, last_value, own_words, values_of
from symbpgm.marking.stated_parts import FalseRemark, asserted_value
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.questions.graphs.parameters import Parameters
from symbpgm.questions.question import Question
from symbpgm.reading.pieces import Maths, any_has, at, is_word, says_little
from symbpgm.reading.remarks import names_in
from symbpgm.support.wording import say

_LONGEST_LABEL_AFTER = 3
_ROUGHLY = Fraction(1, 5)


def unexplained_counts(question: Question, work: Work) -> Iterator[FalseRemark]:
    """A number with the name of a variable must be of that table. One above the answer must be of the whole model."""
    figures = _Figures(question, work)
    for checked, count in _whole_numbers(work).items():
        if not figures.explain(count, checked):
            yield FalseRemark(checked.chain.line, say("value-unexplained", value=last_value(checked)))
    yield from miscounted_in_a_list(question, work)
    for checked in asserted_in(work):
        if _has_other_terms(checked, figures, work):
            yield FalseRemark(checked.chain.line, say("value-unexplained", value=checked.first_entries[0]))


def _has_other_terms(checked: Checked, figures: "_Figures", work: Work) -> bool:
    """As "2 + 2 + 4 + 4 + 3 = 15" has, with the right total and one term for each table, but not the tables' counts."""
    first = checked.first_entries[0] if values_of(checked) else tree.ONE
    terms = [work.links.value_if_any(term) for term in first.children()] if isinstance(first, tree.Add) else []
    counts = [int(term) for term in terms if term is not None and term.is_Integer and term > 0]
    is_by_table = len(counts) == len(terms) == len(figures.free) and sum(counts) == figures.total
    return is_by_table and sorted(counts) != sorted(figures.free.values())


def _whole_numbers(work: Work) -> dict[Checked, int]:
    values = ((checked, asserted_value(checked, work)) for checked in work.checked[:MOST_CHAINS])
    return {checked: int(value) for checked, value in values if value is not None and value.is_Integer}


def miscounted_in_a_list(question: Question, work: Work) -> Iterator[FalseRemark]:
    """Where every table is given one number, those are the parts of the answer, and not its states or its rows."""
    free = {name: int(count) for name, count in question.counts_by_variable.items()}
    total = sum(free.values())
    counts = {checked: count for checked, count in _whole_numbers(work).items() if count != total}
    labels = {checked: names for checked in counts if (names := _names_in_its_label(checked))}
    named = sorted(name for names in labels.values() for name in names)
    parts = sum(counts[checked] * len(names) for checked, names in labels.items())
    has_a_condition = any(checked.chain.clause.has("conditioning") for checked in labels)
    adds_up = len(named) == len(free) and parts == total and not has_a_condition
    if named != sorted(free) and not adds_up:
        return
    for checked, names in labels.items():
        is_of_each = all(free[name] == counts[checked] for name in names)
        if not is_of_each and counts[checked] != sum(free[name] for name in names):
            yield FalseRemark(checked.chain.line, say("table-miscounted", name=tree.Var(names[0])))


class _Figures:
    def __init__(self, question: Question, work: Work) -> None:
        self.free = {name: int(count) for name, count in question.counts_by_variable.items()}
        self.total = sum(self.free.values())
        assert isinstance(question, Parameters)
        self.sizes = {name: int(question.cells([name])) for name in self.free}
        self.tables = {factor.scope[-1]: factor for factor in work.model.factors}

    def explain(self, count: int, checked: Checked) -> bool:
        if _is_of_the_full_joint(checked):
            return count in (self._cells_of_the_joint, self._cells_of_the_joint - 1, len(self.sizes))
        if count == self.total:
            return True
        if is_a_multiple(checked.chain):
            return abs(count * self.total - self._cells_of_the_joint) <= _ROUGHLY * self._cells_of_the_joint
        if _is_said_of_all(checked, len(self.free)):
            return set(self.free.values()) == {count}
        if named := [name for name in _names_in_its_label(checked) if name in self.free]:
            return count in self._of_the_tables(named)
        return count < self.total or count in self._of_the_model

    @cached_property
    def _cells_of_the_joint(self) -> int:
        return math.prod(self.sizes.values())

    def _rows(self, name: str) -> int:
        return math.prod(self.sizes[parent] for parent in self.tables[name].parents)

    def _of_the_tables(self, names: list[str]) -> set[int]:
        """For each: its free entries, all its entries, its rows, its states and its parents. Or their sum."""
        figures = {sum(self.free[name] for name in names)}
        for name in names:
            states, rows = self.sizes[name], self._rows(name)
            figures |= {self.free[name], states * rows, rows, states, states - 1, len(self.tables[name].parents)}
        return figures

    @cached_property
    def _of_the_model(self) -> set[int]:
        entries = self.total + sum(map(self._rows, self.free))
        joint = self._cells_of_the_joint
        return {entries, joint, joint - 1, joint - 1 - self.total, *self._of_the_tables(list(self.free))}


def _names_in_its_label(checked: Checked) -> list[str]:
    """As in "G: 8" and "8 for G"."""
    words = own_words(checked.chain)
    after_a_colon = checked.chain.after if at(checked.chain.after, 0).is_sign(":") else None
    return next((names for each in words if each is not after_a_colon and (names := names_in(each))), [])


def _is_said_of_all(checked: Checked, tables: int) -> bool:
    """As the 2 is in "each of the 5 nodes needs 2". With a noun after it, it may count their states."""
    chain = checked.chain
    numbers = [piece.text for piece in chain.clause.pieces if isinstance(piece, Maths)]
    is_their_number = chain.clause.pieces[chain.place].text == str(tables)
    has_a_noun = not says_little(at(chain.after, 0)) and not is_word(at(chain.after, 0), "counted", "before-its-case")
    return (
        chain.clause.has("each")
        and len(numbers) == 2
        and str(tables) in numbers
        and not (is_their_number or has_a_noun)
    )


def _is_of_the_full_joint(checked: Checked) -> bool:
    """As in "31 for the full joint". More words after the number may make it something else."""
    chain = checked.chain
    return len(chain.after) <= _LONGEST_LABEL_AFTER and any_has([*chain.before, *chain.after], "other-model")
