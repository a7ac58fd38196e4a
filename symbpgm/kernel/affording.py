"""Refusing, before any memory is spent, a plan whose tables would pass a limit on cells, digits or terms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from symbpgm.kernel.plan import Elimination, Plan
from symbpgm.kernel.tables import Table
from symbpgm.support.limits import NUMBER_DIGITS, Limits


class Growth(NamedTuple):
    """Upper bounds on the polynomials in the cells of one table."""

    terms: int
    """The most in one cell."""
    monomials: int
    """The different ones in the whole table, which no sum of its cells can pass."""
    degrees: list[int]
    """The highest power of each generator. A table of integers has none."""


def require_affordable(plan: Plan, tables: Sequence[Table], limits: Limits) -> None:
    """Follow the plan with bounds in place of the tables: a product adds lengths, and a sum of n cells adds log₂ n."""
    limits.require("cells", plan.cost, "this question needs {} cells of arithmetic in the best order found")
    has_symbols = any(type(table.denominator) is not int for table in tables)
    if not has_symbols and plan.largest * len(tables) * NUMBER_DIGITS < limits.digits:
        return
    bits = [table.bits for table in tables]
    growth = [_growth(table) for table in tables] if has_symbols else []
    most_bits = most_terms = 0
    last_product = Elimination("", plan.left, plan.keep, plan.result_cells, maximize=True)
    for step in (*plan.steps, last_product):
        states = plan.sizes.get(step.variable, 1)
        bits.append(sum(bits[held] for held in step.inputs) + (states - 1).bit_length())
        most_bits = max(most_bits, bits[-1] * step.cells // states)
        if has_symbols:
            grown = _grown([growth[held] for held in step.inputs], states)
            growth.append(grown)
            if grown.degrees:
                most_terms = max(most_terms, grown.terms * step.cells // states)
    most_digits = most_bits * 3 // 10  # log₁₀ 2 is about 3/10
    limits.require("digits", most_digits, "this question needs a table of up to {} digits")
    limits.require("terms", most_terms, "this question needs a table of up to {} polynomial terms")


def _growth(table: Table) -> Growth:
    if isinstance(table.denominator, int):
        return Growth(1, 1, [])
    monomials = {powers for cell in table.cells.flat for powers in cell.monoms()}
    degrees = [int(max(column)) for column in zip(*monomials, strict=True)]
    return Growth(max(1, *map(len, table.cells.flat)), max(1, len(monomials)), degrees)


def _grown(inputs: Sequence[Growth], states: int) -> Growth:
    """The bounds for the product of the inputs, summed over a variable with so many states."""
    symbolic = [each.degrees for each in inputs if each.degrees]
    degrees = [sum(column) for column in zip(*symbolic, strict=True)]
    monomials = min(math.prod(each.monomials for each in inputs), math.prod(degree + 1 for degree in degrees))
    terms = min(states * math.prod(each.terms for each in inputs), monomials)
    return Growth(terms, monomials, degrees)
