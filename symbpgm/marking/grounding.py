"""Whether a calculation draws on the model, and is not just any arithmetic that ends in the right number."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbpgm.answers.value import decimal_of
from symbpgm.document.blocks import ShownStep
from symbpgm.exact.numbers import fraction
from symbpgm.marking.checked import terms
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.hints import results_of
from symbpgm.marking.model_numbers import is_about_tables, tables_of_the_model
from symbpgm.marking.shown import numbers_shown
from symbpgm.marking.slips import number_in
from symbpgm.marking.work import Work
from symbpgm.model.conditionals import NormalConditional
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Question
from symbpgm.reading.setting import Setting

_SMALL_COUNTS = (1, 2, 3, 4)
_ROUNDING = Fraction(1, 100)
_MOST_MULTIPLIED = 60
# Two numbers that make the answer are easily found by trying. Three or more that are all products of entries are not.
_FEWEST_PRODUCTS = 3
_FEWEST_STATED = 2
_LARGEST_COUNT_IN_PASSING = 10
_POPULATIONS = {10**power for power in range(2, 8)}


def calculations_in(work: Work) -> list[Node]:
    """The asserted formulas that combine two or more things."""
    formulas: list[Node] = []
    for checked in work.checked:
        if checked.chain.clause.polarity == "asserted":
            for entries in checked.entries.values():
                formulas += entries
    return list(filter(calculates, formulas))


def calculates(formula: Node) -> bool:
    return len(operands_of(formula)) > 1


def operands_of(formula: Node) -> list[Node]:
    """Its terms, symbols and numbers. A fraction of whole numbers is one number, and so is 2.8·10⁻¹."""
    is_a_fraction = isinstance(formula, tree.Quotient) and all(map(_is_whole, formula.children()))
    is_a_term = tree.is_a_term(formula) or isinstance(formula, tree.Parameter)
    if decimal_of(formula) or is_a_fraction or is_a_term:
        return [formula]
    if isinstance(formula, tree.Quotient) and isinstance(formula.numerator, tree.Product):
        *others, last = formula.numerator.children()
        if _is_whole(last) and _is_whole(formula.denominator):  # 3/8 * 1/10 is parsed from the left
            return [
                *(each for other in others for each in operands_of(other)),
                tree.Quotient(last, formula.denominator),
            ]
    return [operand for child in formula.children() for operand in operands_of(child)]


def _is_whole(node: Node) -> bool:
    shown = decimal_of(node)
    return shown is not None and shown.places == 0


@dataclass(frozen=True)
class Sources:
    """Where the numbers of honest work come from."""

    question: Question
    work: Work

    def lead_to(self, formula: Node) -> bool:
        """Whether it combines two or more of the model's own terms or numbers, or of values that follow from them."""
        operands = operands_of(formula)
        symbolic = [each for each in operands if isinstance(each, tree.Parameter) or terms(each)]
        numbers = list(self._telling_numbers(formula, operands))
        found = [each for each in numbers if is_among(each, self._established)]
        entries = [each for each in numbers if each in self._entries and each not in found]
        # Entries are multiplied before they are added, unless there is only one table.
        only_adds = not any(isinstance(part, tree.Product | tree.Quotient | tree.Power) for part in formula.walk())
        entries_count = not only_adds or len(self.work.model.factors) == 1 or bool(self.work.counts)
        entries_count |= bool(self.work.model.supports)  # precisions do add
        known = len(symbolic) + len(found) + (len(entries) if entries_count else 0)
        if len(terms(formula)) > 1 or known > 1:
            return True
        others = [each for each in numbers if each not in self._entries and each not in found]
        if known + sum(is_among(each, self._results) for each in others) > 1:
            return True
        return len(numbers) >= _FEWEST_PRODUCTS and bool(others) and set(others) <= self._products

    def are_passed_through(self) -> bool:
        """Whether the work states several true values on the way to the answer, though it shows no arithmetic."""
        stated = {
            entry
            for checked in self.work.checked[:-1]
            if checked.chain.clause.polarity == "asserted"
            for entries in checked.entries.values()
            for entry in entries
        }
        on_the_way = {*self._results, *self._established, *self._products, *self._weights}
        numbers = {number for entry in stated if (number := number_in(entry, self.work.model))} - self._entries
        if self.work.setting.is_probability and self.work.model.normalized:
            # "Of 1,000 students, 240 ..." counts out a probability.
            population = max((number for number in numbers if number in _POPULATIONS), default=None)
            counts = {number / population for number in numbers if population and 1 < number < population}
            numbers = {number for number in numbers if number.denominator > 1} | counts
        numbers -= set(map(Fraction, range(_LARGEST_COUNT_IN_PASSING + 1)))
        true = [number for number in numbers if is_among(number, on_the_way) and not is_among(number, self._answers)]
        return len(true) >= _FEWEST_STATED

    @cached_property
    def stages(self) -> list[Fraction]:
        """What our own derivation finds on the way to the answer, and no table has."""
        return [each for each in self._results if each not in self._entries and not is_among(each, self._answers)]

    @cached_property
    def nearest(self) -> list[Fraction]:
        """The model's entries, the answer, and what the work or our own derivation finds on the way."""
        return [*self._entries, *self._answers, *self._established, *self._results]

    @cached_property
    def _answers(self) -> set[Fraction]:
        values = (approximate(value) for value in self.work.links.known.values())
        return {each for value in values if value is not None for each in (value, 1 - value)}

    def _telling_numbers(self, formula: Node, operands: list[Node]) -> Iterator[Fraction]:
        """Any answer can be padded with "· 1 + 0"."""
        is_one_telling = bool(self.work.counts or self.work.model.supports)
        is_a_product_of_weights = isinstance(formula, tree.Product) and all(map(_is_whole, formula.children()))
        is_one_telling |= is_a_product_of_weights and not self.work.model.normalized
        for operand in operands:
            number = None if terms(operand) else number_in(operand, self.work.model)
            if number and (number != 1 or is_one_telling):
                yield number

    @cached_property
    def _entries(self) -> set[Fraction]:
        normals = (each for each in self.work.model.factors if isinstance(each, NormalConditional))
        variances = {
            fraction(each.variance) for factor in normals for each in factor.normals if each.variance.is_Rational
        }
        return given_numbers(self.work.model) | variances | {1 / each for each in variances} | self._outside_the_tables

    @cached_property
    def _outside_the_tables(self) -> set[Fraction]:
        """Where the question itself has the numbers, as that of a divergence has. A chance may be turned round."""
        if not self.work.setting.is_symbolic and not isinstance(self.work.model, DecisionNetwork):
            return set()
        shown = numbers_shown(self.question, self.work) - self._answers
        return shown | {1 - each for each in shown if each < 1}

    @cached_property
    def _established(self) -> list[Fraction]:
        return _established_numbers(self.work)

    @cached_property
    def _results(self) -> list[Fraction]:
        """What our own derivation finds on the way. Its last result is the answer, which shows nothing."""
        blocks = (*self.question.explain(), *self.question.explain_at_length())
        steps = (block for block in blocks if isinstance(block, ShownStep))
        results = [number for step in steps for number in results_of(step, self.work.model)]
        answer = approximate(self.work.links.value_if_any(self.question.subject)) if self.question.subject else None
        return [each for each in results if each != answer]

    @cached_property
    def _weights(self) -> list[Fraction]:
        """Work on an undirected model may group its terms otherwise than ours does."""
        has_weights = not self.work.model.normalized and is_about_tables(self.work)
        tables = tables_of_the_model(self.work) if has_weights else ()
        return [weight for table in tables if len(table) > 1 for weight in table if weight > 1]

    @cached_property
    def _products(self) -> set[Fraction]:
        entries = sorted(self._entries)[:_MOST_MULTIPLIED]
        return {a * b for a, b in itertools.combinations_with_replacement(entries, 2)}


def is_among(number: Fraction, values: Iterable[Fraction]) -> bool:
    return any(abs(number - each) <= abs(each) * _ROUNDING for each in values)


def _established_numbers(work: Work) -> list[Fraction]:
    """The true values of the terms that the work finds on the way, and of the parts of Bayes' rule for the question."""
    formulas = []
    for checked in work.checked:
        is_a_step = checked.links and terms(checked.head) and not checked.has_side(work.setting.subject)
        if is_a_step and checked.entries:
            formulas.append(checked.first_entries[0])
    formulas += _parts_of_the_question(work.setting)
    values = (approximate(work.links.value_if_any(formula)) for formula in formulas)
    numbers = [value for value in values if value]
    if work.counts:
        numbers += map(Fraction, _SMALL_COUNTS)
        for size in work.model.sizes.values():
            numbers += [Fraction(size), Fraction(size - 1)]
    return numbers


def _parts_of_the_question(setting: Setting) -> list[Node]:
    subject = setting.subject
    if not isinstance(subject, tree.Probability) or not subject.given or tree.free_variables(subject):
        return []
    opposite = (tree.Not(tree.And(subject.events)),)
    joint = [tree.Probability(events + subject.given, (), "P̃") for events in (subject.events, opposite, ())]
    return [*joint, tree.Probability(subject.given, subject.events), tree.Probability(subject.given, opposite)]
