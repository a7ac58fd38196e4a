"""Drawing a table: freely, or within the bounds that keep its story.

Students keep their sheets across releases, so which draws are made here, and in what order, must never change.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from symbpgm.classroom.variants.chance import Chance
from symbpgm.classroom.variants.variation import Variation, table_name
from symbpgm.exact.numbers import fraction
from symbpgm.model.cells import require_size
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.support.errors import LimitError, SymbpgmError

T = TypeVar("T")
_DENOMINATOR = 10
_MOST_TRIES = 300
_MOST_BOUNDED_CELLS = 256


class DrawnTable(NamedTuple):
    numerators: tuple[int, ...]
    denominator: int


class _Bounds(NamedTuple):
    low: Fraction
    high: Fraction


def rows_of(factor: Factor, cells: Sequence[T]) -> list[Sequence[T]]:
    """Those of a conditional. Any other table is one row."""
    width = len(factor.variables[factor.child]) if factor.child else len(cells)
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def has_equal_rows(factor: Factor, cells: Sequence[object]) -> bool:
    """A row that is certain of one state cannot be drawn otherwise, and does not count."""
    rows = [tuple(row) for row in rows_of(factor, cells) if sum(cell != 0 for cell in row) > 1]
    return len(set(rows)) < len(rows)


def keeps_the_order(factor: Factor, given: Sequence[Fraction], drawn: Sequence[Fraction]) -> bool:
    """Whether of two entries in one row or one column, the smaller is still the smaller."""
    rows = rows_of(factor, list(zip(given, drawn, strict=True)))
    lines = [*rows, *zip(*rows, strict=True)]
    pairs = (pair for line in lines for pair in itertools.pairwise(sorted(line)))
    return all(new < next_new for (old, new), (next_old, next_new) in pairs if old < next_old)


def drawn_table(variation: Variation, model: Model, factor: Factor, chance: Chance) -> DrawnTable:
    require_size([model.sizes[name] for name in factor.scope])
    is_bounded = variation.near or any(each.child == factor.child for each in variation.ranges)
    for _ in range(_MOST_TRIES):
        if is_bounded:
            table = _bounded(variation, model, factor, chance)
        else:
            table = _free(model, factor, variation.denominator or _DENOMINATOR, chance)
        if table and not (variation.has_distinct_rows and has_equal_rows(factor, table.numerators)):
            return table
    raise SymbpgmError(f"no table for {factor!r} meets what is asked. Widen the ranges, or raise the denominator.")


def _free(model: Model, factor: Factor, denominator: int, chance: Chance) -> DrawnTable:
    """Potentials from 1 to the denominator, or rows of numerators that sum to it. A zero stays a zero."""
    allowed = list(factor.entries.nonzero.flat) if factor.has_numbers else [True for _ in factor.rows()]
    if not model.normalized:
        return DrawnTable(tuple(1 + chance.below(denominator) if each else 0 for each in allowed), 1)
    numerators: list[int] = []
    for row in rows_of(factor, allowed):
        count = sum(row)
        if count > denominator:
            raise SymbpgmError(f"a row of {factor!r} has {count} entries, so the denominator must be at least that.")
        # Distinct cuts break the denominator into positive parts, and every way to do so is equally likely.
        cuts = [0, *sorted(chance.some(range(1, denominator), count - 1)), denominator]
        parts = (high - low for low, high in itertools.pairwise(cuts))
        numerators += [next(parts) if each else 0 for each in row]
    return DrawnTable(tuple(numerators), denominator)


def _bounded(variation: Variation, model: Model, factor: Factor, chance: Chance) -> DrawnTable | None:
    """None where this draw has turned the order of the given numbers, which `near` keeps."""
    denominator, bounds = _plan(variation, model, factor)
    cells: list[Fraction] = []
    for row in rows_of(factor, bounds):
        cells += _row(row, denominator, model.normalized, chance, factor)
    if variation.near and not keeps_the_order(factor, _given(factor) or (), cells):
        return None
    common = math.lcm(*(cell.denominator for cell in cells))
    return DrawnTable(tuple(int(cell * common) for cell in cells), common)


def _row(
    bounds: Sequence[_Bounds], denominator: int, sums_to_one: bool, chance: Chance, factor: Factor
) -> list[Fraction]:
    """The entries are drawn in a random order, each within what the others still allow."""
    if all(low == high for low, high in bounds) and (not sums_to_one or sum(low for low, _ in bounds) == 1):
        return [low for low, _ in bounds]
    lows = [math.ceil(low * denominator) for low, _ in bounds]
    highs = [math.floor(high * denominator) for _, high in bounds]
    for place in chance.some(range(len(bounds)), len(bounds)):
        low, high = lows[place], highs[place]
        if sums_to_one:
            low = max(low, denominator - (sum(highs) - highs[place]))
            high = min(high, denominator - (sum(lows) - lows[place]))
        if low > high:
            raise SymbpgmError(f"no row of {factor!r} fits the bounds in steps of 1/{denominator}. Widen them.")
        lows[place] = highs[place] = low + chance.below(high - low + 1)
    return [Fraction(count, denominator) for count in lows]


@functools.lru_cache(maxsize=1_000)
def _given(factor: Factor) -> tuple[Fraction, ...] | None:
    """The table's own entries, unless it has none, or has symbols."""
    has_fractions = factor.has_numbers and factor.entries.denominator is not None
    return tuple(map(fraction, factor.entries.values())) if has_fractions else None


@functools.lru_cache(maxsize=1_000)
def _plan(variation: Variation, model: Model, factor: Factor) -> tuple[int, list[_Bounds]]:
    """The denominator, and the bounds of every entry."""
    rows = list(itertools.islice(factor.rows(), _MOST_BOUNDED_CELLS + 1))
    if len(rows) > _MOST_BOUNDED_CELLS:
        raise LimitError(
            f"'near' and 'ranges' take tables of up to {_MOST_BOUNDED_CELLS} entries, and {factor!r} has more."
        )
    given = _given(factor)
    is_drawn_whole = table_name(factor) in variation.tables
    if given is None and (variation.near or not is_drawn_whole):
        raise SymbpgmError(f"{factor!r} has symbols, so it has no numbers to keep. Give them ranges under 'values'.")
    ranged = [_range_at(variation, dict(zip(factor.axes, row, strict=True)), factor) for row in rows]
    ends = [end for bounds in ranged if bounds for end in bounds]
    denominator = variation.denominator or _fine_enough([*(given or ()), *ends], model)
    bounds = []
    for places in rows_of(factor, range(len(rows))):
        has_a_range = any(ranged[place] for place in places)
        is_drawn = is_drawn_whole or has_a_range
        for place in places:
            own = given[place] if given else None
            if entry_range := ranged[place]:
                bounds.append(entry_range)
            elif own is not None and (own == 0 or not is_drawn):
                bounds.append(_Bounds(own, own))
            elif own is not None and variation.near and not has_a_range:
                bounds.append(_around(own, variation, Fraction(1, denominator), model))
            else:
                bounds.append(_Bounds(Fraction(1, denominator), Fraction(1)))
    return denominator, bounds


def _range_at(variation: Variation, states: dict[str, str], factor: Factor) -> _Bounds | None:
    def fitting() -> Iterator[_Bounds]:
        for each in variation.ranges:
            if each.child == factor.child and all(states[name] == state for name, state in each.states):
                yield _Bounds(each.low, each.high)

    found = list(fitting())
    return _Bounds(max(low for low, _ in found), min(high for _, high in found)) if found else None


def _fine_enough(numbers: Sequence[Fraction], model: Model) -> int:
    """Hundredths, or as many more decimals as the given numbers have. Potentials keep their own denominator."""
    common = math.lcm(*(each.denominator for each in numbers))
    if not model.normalized:
        return common
    return next((10**places for places in range(2, 7) if 10**places % common == 0), 100)


def _around(value: Fraction, variation: Variation, step: Fraction, model: Model) -> _Bounds:
    """A share is of the distance to 0 or to 1, whichever is nearer, so that a rare event stays rare."""
    assert variation.near is not None
    scale = min(value, 1 - value) if model.normalized else value
    reach = variation.near.amount * scale if variation.near.is_relative else variation.near.amount
    return _Bounds(max(value - reach, min(step, value)), value + reach)
