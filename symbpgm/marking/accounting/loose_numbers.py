"""Accounting for the numbers that no equation checks. Beside a right answer, one that nothing explains may be false."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import sympy

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import decimal_of
from symbpgm.exact.numbers import rational
from symbpgm.marking.accounting.loose_formulas import first_that_no_formula_has
from symbpgm.marking.accounting.moments import first_stray_moment
from symbpgm.marking.accounting.named_variables import is_of_other_variables
from symbpgm.marking.accounting.odds import false_odds
from symbpgm.marking.accounting.restatements import false_factorizations, false_restatements
from symbpgm.marking.accounting.stated import (
    Stated,
    asserted_in,
    leeway_of,
    lists_among,
    results_in,
    scales_to,
    total_of,
)
from symbpgm.marking.accounting.told_arithmetic import false_arithmetic
from symbpgm.marking.asked import shape_of
from symbpgm.marking.candidates import numbers_used
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.grounding import Sources
from symbpgm.marking.model_numbers import Table, is_about_tables, tables_of_the_model
from symbpgm.marking.shown import numbers_shown
from symbpgm.marking.side_values import amounts_of
from symbpgm.marking.slips import number_in
from symbpgm.marking.standing import Standing, last_value, standing, values_of
from symbpgm.marking.texts import ReadText
from symbpgm.marking.written_values import as_a_list, shown_value
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.reading.consoles import is_code
from symbpgm.reading.pieces import any_has, at, is_word, last_of

_LARGEST_COUNT_IN_PASSING = 12
_TELLING_DIGITS = 3
_MOST_ENTRIES = 60
_POPULATIONS = {10**power for power in range(2, 8)}


def first_unexplained(text: ReadText) -> Node | None:
    """A number is explained if the work goes on to use it, if the model has it, or if it adds up those above it."""
    work = text.work
    if isinstance(work.model, DecisionNetwork) and not work.setting.is_probability:
        return shown_value(_first_that_no_branch_has(text))
    if isinstance(answer := shape_of(text.question), Analytic) and answer.moments:
        return shown_value(first_stray_moment(text, answer.moments))
    if not is_about_tables(work):
        return None
    results = results_in(work)
    checks = (false_odds(results, work), false_restatements(results, text), false_arithmetic(results, text))
    if false := next(itertools.chain(*checks), None):
        return as_a_list([each.formula for each in false])
    if product := next(false_factorizations(text), None):
        return product
    has_symbols = bool(work.model.parameters) and work.setting.wants_numbers
    stray = _Account(text, results).first_unexplained()
    return shown_value(stray or (first_that_no_formula_has(text) if has_symbols else None))


def _first_that_no_branch_has(text: ReadText) -> Checked | None:
    """Beside a decision, an amount that is stated and not worked out must be in our own derivation."""
    work = text.work
    asserted = asserted_in(work)
    stated = [each for each in asserted if len(each.entries) == 1 and values_of(each) and not each.is_as_it_is_called]
    numbers = {each: number for each in stated if (number := number_in(_unsigned(last_value(each)), work.model))}
    is_in_the_answer = text.found.clauses[-1:] if text.question.form != "policy" else []
    claims = [each for each in numbers if each.chain.clause not in is_in_the_answer]
    if not claims:
        return None
    worked_out = (
        number_in(_unsigned(last_value(each)), work.model) for each in work.checked if each.links and values_of(each)
    )
    true = {*numbers_shown(text.question, work), *given_numbers(work.model), *filter(None, worked_out)}
    amounts = {abs(number) for each in amounts_of(work) if (number := approximate(each))}
    products = {chance * amount for chance in given_numbers(work.model) for amount in amounts}
    net_of_a_fee = {abs(each - min(amounts - {0})) for each in true} if amounts else set()
    true |= products | net_of_a_fee
    for checked in claims:
        written = Stated(checked.head, numbers[checked], leeway_of(_unsigned(last_value(checked)), numbers[checked]))
        if standing(checked.chain, work.setting) is not Standing.INCIDENTAL and not written.is_among(true):
            return checked
    return None


def _unsigned(formula: Node) -> Node:
    return next(formula.children()) if isinstance(formula, tree.Negative) else formula


class _Account:
    def __init__(self, text: ReadText, results: Mapping[Checked, Sequence[Stated]]) -> None:
        self.text = text
        self.work = text.work
        self.results = results
        self.used = set(numbers_used(self.work))
        self.populations = {each.value for result in self.results.values() for each in result} & _POPULATIONS

    def first_unexplained(self) -> Checked | None:
        if stray := next((run[-1] for run in lists_among(self.results) if not self._is_a_true_list(run)), None):
            return stray
        above: list[Fraction] = []
        for checked, result in self.results.items():
            if result and self._is_a_claim(checked) and not self._is_explained(checked, above):
                return checked
            above += [each.value for each in result]
        return None

    def _is_a_true_list(self, run: Sequence[Checked]) -> bool:
        """Each of its numbers may be somewhere in the model by chance. Together they must be a table, or a sum's terms."""
        listed = [self.results[each][0] for each in run]
        if any(not self._is_a_claim(each) for each in run):
            return True
        are_given = _are_among(listed, [*given_numbers(self.work.model), *self.used])
        total = total_of(listed)
        sums = [Fraction(1), *(each.value for result in self.results.values() for each in result)]
        of_a_table = (_is_in_proportion(listed, table) or _are_among(listed, table) for table in self._tables)
        return are_given or total.is_among(sums) or any(of_a_table)

    def _is_a_claim(self, checked: Checked) -> bool:
        """Whether it is neither the answer, nor said in passing, nor checked against a term of the model."""
        chain = checked.chain
        model_terms = (term for formula in checked.reading.formulas for term in terms(formula))
        is_checked = bool(checked.links) and not all(map(self.work.names.is_own, model_terms))
        is_checked |= bool(checked.is_as_it_is_called)
        is_denied = chain.is_denied or any_has(chain.before[-1:], "negation")
        is_set_aside = is_denied or is_code(chain.clause.segment.source) or self._is_in_passing(checked)
        return not (is_checked or is_set_aside or self._is_the_answer(checked))

    def _is_the_answer(self, checked: Checked) -> bool:
        """Or its order. The figures in a path through time may be its days."""
        setting = self.work.setting
        if checked.chain.clause.has("listing"):
            return True  # as in "rows are A=0,1"
        clauses = self.text.found.clauses
        is_of_any_scale = isinstance(shape := shape_of(self.text.question), Distribution) and shape.up_to_scale
        is_in_its_clause = checked.chain.clause in (clauses if is_of_any_scale else clauses[-1:])
        if setting.is_probability and not setting.asks_for_a_table and self._is_followed_by_a_value(checked):
            return False
        return is_in_its_clause and (setting.wants_numbers or setting.has_times)

    def _is_followed_by_a_value(self, checked: Checked) -> bool:
        is_a_reference = any(is_word(piece, "part-of-a-book") for piece in checked.chain.before)
        return not is_a_reference and self.text.chains_of(checked.chain.clause)[-1] is not checked

    def _is_in_passing(self, checked: Checked) -> bool:
        """As a small count, a label or a round bound is. Among probabilities, so is any whole number."""
        result = self.results[checked]
        if standing(checked.chain, self.work.setting, checked.reading.is_vector) is Standing.INCIDENTAL:
            return True
        if all(each.value.denominator == 1 for each in result):
            largest = max(each.value for each in result)
            may_be_a_weight = not self.work.model.normalized or bool(self.populations)
            return not may_be_a_weight or largest <= _LARGEST_COUNT_IN_PASSING or largest in _POPULATIONS
        shown = decimal_of(result[0].formula)
        is_round = len(result) == 1 and shown is not None and shown.significant == 1
        return is_round and any_has(checked.chain.before, "comparison", "preposition")

    def _is_explained(self, checked: Checked, above: Sequence[Fraction]) -> bool:
        result = self.results[checked]
        if all(each.is_among(self.used) for each in result):
            return True
        if len(result) > 1:
            is_copied = any(_is_a_part_of(result, table) for table in self._own_tables())
            return is_copied or any(_is_in_proportion(result, table) for table in self._tables)
        (stated,) = result
        totals = itertools.islice(itertools.accumulate(reversed(above)), 1, None)
        is_a_product = len(above) > 1 and is_word(at(checked.chain.before[-2:], 0), "product")
        if stated.is_among(totals) or (is_a_product and stated.is_among([above[-2] * above[-1]])):
            return True
        if self._may_be_held_to_its_words(checked) and is_of_other_variables(stated, checked, self.work):
            return False
        if stated.is_among(self._in_its_form(self._nearest, checked)):
            return True
        return stated.is_among(self._in_its_form([each for table in self._tables for each in table], checked))

    def _may_be_held_to_its_words(self, checked: Checked) -> bool:
        """Not where it may be a ratio, a weight in an average, or a message."""
        setting, words = self.work.setting, checked.chain.clause.pieces
        if not setting.is_probability or any(word.has("odds") or is_word(word, "ratio", "weights") for word in words):
            return False
        return not setting.has_times or is_word(last_of(checked.chain.before), "a-chance")

    def _own_tables(self) -> Iterator[Table]:
        for factor in self.work.model.factors:
            rows = itertools.islice(factor.rows(), _MOST_ENTRIES)
            places = (factor.index(dict(zip(factor.axes, row, strict=True))) for row in rows)
            yield [approximate(factor.entries[place]) or Fraction() for place in places]

    def _in_its_form(self, numbers: Sequence[Fraction], checked: Checked) -> Iterator[Fraction]:
        """A probability may be counted out of a population, or given as odds, as a ratio or as a logarithm."""
        (stated,) = self.results[checked]
        words = checked.chain.clause.pieces
        is_a_ratio = stated.value > 1 or any(word.has("odds") or is_word(word, "ratio") for word in words)
        is_a_ratio |= any(isinstance(name, tree.Apply) and name.name in ("O", "o") for name in checked.names)
        for number in numbers:
            yield number
            yield from (number * population for population in self.populations)
            if is_a_ratio and 0 < number < 1:
                yield from (1 / number, number / (1 - number), (1 - number) / number)
            if stated.value < 0 < number:
                yield approximate(sympy.log(rational(number))) or number
        if is_a_ratio:
            entries = sorted(given_numbers(self.work.model) - {0})[:_MOST_ENTRIES]
            yield from (one / other for one, other in itertools.permutations(entries, 2))

    @cached_property
    def _nearest(self) -> list[Fraction]:
        return Sources(self.text.question, self.work).nearest

    @cached_property
    def _tables(self) -> list[Table]:
        return list(tables_of_the_model(self.work))


def _are_among(listed: Sequence[Stated], table: Table) -> bool:
    return all(each.is_among(table) for each in listed)


def _is_a_part_of(vector: Sequence[Stated], table: Table) -> bool:
    return all(each.value in table for each in vector)


def _is_in_proportion(vector: Sequence[Stated], table: Table) -> bool:
    scales = scales_to(vector, table)
    if scales is None:
        return False
    least, most = scales
    decimals = [decimal_of(each.formula) for each in vector]
    has_few_digits = all(each and each.places > 0 and each.significant < _TELLING_DIGITS for each in decimals)
    # With few digits, some scale would fit nearly any table.
    return least <= 1 <= most or not has_few_digits
