"""A number as a student states it, and how far from the truth its digits allow it to be."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbpgm.answers.value import decimal_of
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import UNNOTICED, approximate
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Node

MOST_CHAINS = 40
_SHORTEST_LIST = 3


class Stated(NamedTuple):
    formula: Node
    value: Fraction
    leeway: Fraction

    def is_among(self, numbers: Iterable[Fraction]) -> bool:
        return any(abs(self.value - number) <= self.leeway for number in numbers)


def asserted_in(work: Work) -> list[Checked]:
    """Those among the first chains that are neither hedged nor withdrawn."""
    return [each for each in work.checked[:MOST_CHAINS] if each.chain.clause.polarity == "asserted"]


def results_in(work: Work) -> dict[Checked, list[Stated]]:
    """The number or the vector at which each asserted chain ends. It is empty where that has symbols."""
    asserted = (each for each in work.checked if each.chain.clause.polarity == "asserted" and values_of(each))
    return {each: _stated(values_of(each)[-1].entries, work) for each in itertools.islice(asserted, MOST_CHAINS)}


def stated_sides(checked: Checked, work: Work) -> list[list[Stated]]:
    """Each number or vector through which a chain passes."""
    return [stated for side in values_of(checked) if (stated := _stated(side.entries, work))]


def _stated(entries: Sequence[Node], work: Work) -> list[Stated]:
    values = [approximate(work.links.value_if_any(entry)) for entry in entries]
    pairs = [(entry, value) for entry, value in zip(entries, values, strict=True) if value is not None]
    is_whole = len(pairs) == len(entries) and all(map(_has_digits, entries))
    return [Stated(entry, value, leeway_of(entry, value)) for entry, value in pairs] if is_whole else []


def _has_digits(formula: Node) -> bool:
    """The e of "b, e: 0.001" is no number."""
    return any(isinstance(part, tree.Number) for part in formula.walk())


def leeway_of(formula: Node, value: Fraction) -> Fraction:
    """A decimal may be cut short, and may carry the rounding of earlier ones. A count or a fraction is exact."""
    shown = decimal_of(formula)
    if shown is None:
        has_decimals = any(isinstance(part, tree.Number) and part.value.denominator > 1 for part in formula.walk())
        return abs(value) * UNNOTICED if has_decimals else Fraction()
    if shown.places <= 0:
        return shown.unit / 2
    if shown.significant == 1:
        return shown.unit / 20  # it is mostly exact, and nearly anything would explain it as rounded
    return shown.unit * Fraction(3, 4) + abs(value) * UNNOTICED


def scales_to(vector: Sequence[Stated], table: Sequence[Fraction]) -> tuple[Fraction, Fraction] | None:
    """The least and the most that take the table to the vector, in whatever order its entries stand."""
    if len(vector) != len(table) or not any(table):
        return None
    pairs = list(zip(sorted(vector, key=lambda each: each.value), sorted(table), strict=True))
    if any(stated.value and not true for stated, true in pairs):
        return None
    least = max((stated.value - stated.leeway) / true for stated, true in pairs if true)
    most = min((stated.value + stated.leeway) / true for stated, true in pairs if true)
    return (least, most) if least <= most else None


def total_of(listed: Sequence[Stated]) -> Stated:
    formula = tree.add([each.formula for each in listed])
    return Stated(
        formula, sum((each.value for each in listed), Fraction()), sum((each.leeway for each in listed), Fraction())
    )


def lists_among(results: Mapping[Checked, Sequence[Stated]]) -> Iterator[list[Checked]]:
    """Runs of three or more numbers in a sentence, with only a comma or "and" between them."""
    runs: list[list[Checked]] = [[]]
    for checked, result in results.items():
        chain = checked.chain
        goes_on = runs[-1] and runs[-1][-1].chain.clause.sentence == chain.clause.sentence
        if not (goes_on and all(piece.has("conjunction") for piece in (*runs[-1][-1].chain.after, *chain.before))):
            runs.append([])
        if len(result) == 1 and chain.is_lone_value:
            runs[-1].append(checked)
        else:
            runs.append([])
    return (run for run in runs if len(run) >= _SHORTEST_LIST)
