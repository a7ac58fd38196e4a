"""Leaving out of a derivation what nobody would read: long lists, long numbers and large tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from sympy import Expr

from symbpgm.document.blocks import Block, Inline, Paragraph, ValueRow, Values, equation
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import as_by_hand, rational
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.support.wording import say

MOST_ROWS = 32
MOST_TERMS = 24
MOST_LISTED = 40
# In characters.
LONGEST_CELL = 110
_LONGEST_NUMBER = LONGEST_CELL // 2
_PAGE = 600


def some(items: Iterable[Inline], most: int = MOST_LISTED) -> tuple[Inline, ...]:
    """The items, or the first of them and a count of the others."""
    found = tuple(items)
    return found if len(found) <= most else (*found[: most - 2], say("others", count=len(found) - most + 2))


def names(variables: Iterable[str], most: int = 20) -> list[Inline]:
    """A list, which reads "a, b and c"."""
    return list(some(map(Var, variables), most))


def first_shown(count: int, most: int) -> Paragraph | None:
    """The note under a list that was cut short."""
    return Paragraph(say("first-shown", count=most)) if count > most else None


def is_readable(*nodes: Node) -> bool:
    """Whether no number is too long to follow, and no formula fills a page."""
    numbers = (part for node in nodes for part in node.walk() if isinstance(part, tree.Number))
    if any(len(number.text) > _LONGEST_NUMBER for number in numbers):
        return False
    return all(len(text(node)) < _PAGE for node in nodes)


def values(
    variables: tuple[Var, ...],
    columns: tuple[Node, ...],
    rows: Sequence[ValueRow],
    note: Inline = None,
    stands_alone: bool = False,
) -> Block:
    """A table of values, without arithmetic that repeats the value or runs too long, and folded if the values do."""
    if not is_readable(*(value for row in rows for value in row.values)):
        return Paragraph(say("numbers-folded"))
    worked = [row.arithmetic for row in rows if row.arithmetic and row.arithmetic != row.values[-1]]
    if not worked or any(len(text(arithmetic)) > LONGEST_CELL for arithmetic in worked):
        rows = [replace(row, arithmetic=None) for row in rows]
    if not variables and len(columns) == 1 and note is None:
        row = rows[0]
        sides = [row.arithmetic, row.values[0]] if row.arithmetic else [row.values[0]]
        return equation(columns[0], *sides, continues=not stands_alone)
    return Values(variables, columns, tuple(rows), note)


def brief(value: Fraction | Expr, digits: int = 6) -> Node:
    """The exact number where it is short, and otherwise an estimate that says so."""
    exact = from_sympy(rational(value))
    if len(text(exact)) <= 16:
        return exact
    close = estimate(rational(value))
    if close is None:
        return exact
    shown = tree.Number(as_by_hand(abs(close), digits))
    return tree.Row(("≈", tree.Negative(shown) if close < 0 else shown))
