"""Whether required work arrives at its result. True lines above a result that is only stated do not show it."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value, decimal_of
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import UNCHECKABLE, Checked, terms
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.grounding import Sources, calculates, is_among, operands_of
from symbpgm.marking.model_numbers import is_about_tables
from symbpgm.marking.texts import ReadText
from symbpgm.marking.waypoints import stays_on_the_way
from symbpgm.marking.work import Work
from symbpgm.notation.tree import Node, Product

_MOST_VALUES = 30


def stops_short(text: ReadText, sources: Sources) -> bool:
    """Whether the result is neither worked out, nor one step away from the values that the work finds."""
    results = _results(text)
    if not results or not is_about_tables(text.work):
        return False
    asserted = [each for each in text.work.checked if each.chain.clause.polarity == "asserted"]
    if _is_a_lone_product(asserted) and _needs_a_sum(text.work):
        return True  # its numbers make the result by chance
    if any(_derives_the_subject(each, text.work) for each in asserted):
        return False
    if text.has_true_equations or stays_on_the_way(text.question, text.work):
        return False
    if _finds_several_stages(asserted, sources):
        return False
    formulas = (formula for each in asserted for entries in each.entries.values() for formula in entries)
    steps = (each for each in formulas if calculates(each) and not _is_circular(each, text.work))
    worked_out = _values(steps, text.work)
    found = [value for each in asserted for value in _values_found(each, text.work) if not is_among(value, results)]
    reached = itertools.chain(worked_out, _one_step_from(found[-_MOST_VALUES:]))
    return not any(is_among(value, results) for value in reached)


def _values(formulas: Iterable[Node], work: Work) -> Iterator[Fraction]:
    for formula in formulas:
        with contextlib.suppress(*UNCHECKABLE):
            yield from filter(None, [approximate(work.links.value_if_any(formula))])


def _values_found(checked: Checked, work: Work) -> Iterator[Fraction]:
    """Its last value. A vector may have been normalized since its last side but one."""
    sides = list(checked.entries.values())[-2 if checked.reading.is_vector else -1 :]
    return _values((entry for side in sides for entry in side), work)


def _finds_several_stages(asserted: Sequence[Checked], sources: Sources) -> bool:
    """Of our own derivation. The words between them may then tell the last step."""
    stages = sources.stages
    values = (next(_values_found(each, sources.work), None) for each in asserted)
    return len({value for value in values if value and is_among(value, stages)}) > 1


def _results(text: ReadText) -> list[Fraction]:
    """The answer's numbers. Empty if it has symbols, or no fixed scale."""
    answer = shape_of(text.question)
    if isinstance(answer, Distribution) and not answer.up_to_scale:
        values = [approximate(cell) for cell in answer.cells.values()]
    else:
        values = [approximate(answer.exact)] if isinstance(answer, Value) else []
    return [value for value in values if value] if all(values) else []


def _is_a_lone_product(asserted: Sequence[Checked]) -> bool:
    calculations = [
        each for checked in asserted for side in checked.entries.values() for each in side if calculates(each)
    ]
    is_a_product = [isinstance(each, Product) and all(map(decimal_of, each.children())) for each in calculations]
    return len(asserted) == 1 and is_a_product == [True]


def _needs_a_sum(work: Work) -> bool:
    """Whether a variable is hidden that what is asked about depends on directly."""
    model, setting = work.model, work.setting
    tables = (each for each in model.factors if not model.directed or each.scope[-1] in setting.asked)
    return any(name not in setting.stated for table in tables for name in table.scope)


def _derives_the_subject(checked: Checked, work: Work) -> bool:
    """As P(b | j) = P(j | b) P(b) / P(j) does, in the model's own terms."""
    formulas = checked.reading.formulas
    has_a_rule = any(len(terms(each)) > 1 for each in formulas)
    return has_a_rule and checked.has_side(work.setting.subject)


def _is_circular(formula: Node, work: Work) -> bool:
    """As 0.467 · 0.3 / 0.3 is, which has its own value among its numbers, though no table has that."""
    numbers = set(_values(filter(decimal_of, operands_of(formula)), work)) - given_numbers(work.model)
    return not numbers.isdisjoint(_values([formula], work))


def _one_step_from(values: Sequence[Fraction]) -> Iterator[Fraction]:
    """By adding up, normalizing, dividing, multiplying, taking the complement, or turning odds into a chance."""
    for first, last in itertools.combinations(range(len(values) + 1), 2):
        total = sum(values[first:last], Fraction(0))
        yield from (total, 1 - total)
        yield from (each / total for each in values if total)
    for one, other in itertools.permutations([*values, Fraction(1)], 2):
        yield from (one * other, one + other)
        yield from [one / (one + other)] if one + other else ()
