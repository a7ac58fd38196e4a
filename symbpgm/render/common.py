"""What all output formats do alike."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.cells import cell_len

from symbpgm.document.blocks import Equation, Inline, TextTable, Values
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.support.errors import printable
from symbpgm.support.wording import say, spans

_PAGE_CHARACTERS = 88


def inline(
    item: Inline, language: str, prose: Callable[[str], str] = str, formula: Callable[[Node], str] = text
) -> str:
    """Wording or a formula as one line, with `prose` escaping all text and `formula` printing all mathematics."""
    parts = spans("" if item is None else item, language)
    return "".join(formula(p) if isinstance(p, Node) else prose(printable(str(p)).replace("\n", " ")) for p in parts)


def chain(equation: Equation) -> tree.Row:
    parts = tree.joined(equation.sides, "=").parts[equation.continues :]
    return tree.Row(parts + (("≈", equation.approximation) if equation.approximation else ()))


@dataclass(frozen=True)
class Grid(TextTable):
    arithmetic: int | None = None
    """The column that shows how each value comes about."""


def grid(block: Values | TextTable) -> Grid:
    if isinstance(block, TextTable):
        return Grid(block.header, block.rows)
    worked = any(row.arithmetic for row in block.rows)
    noted = block.note_heading is not None
    *columns, last = block.columns
    rows = []
    for row in block.rows:
        value = tree.Row((row.values[-1], "≈", row.approximation)) if row.approximation else row.values[-1]
        rows.append(
            (*map(tree.State, row.states), *row.values[:-1], *[row.arithmetic] * worked, value, *[row.note] * noted)
        )
    header = (*block.variables, *columns, *[say("arithmetic")] * worked, last, *[block.note_heading] * noted)
    return Grid(header, tuple(rows), len(block.variables) + len(columns) if worked else None)


def ghost(equation: Equation) -> Node | None:
    """The unprinted first side, where it is short enough to leave room for, so that the equals signs line up."""
    return equation.sides[0] if equation.continues and len(text(equation.sides[0])) < 28 else None


def column_shares(table: Grid, language: str) -> list[float] | None:
    """Each column's share of the page, for a table whose cells must wrap to fit it."""
    rows = [[cell_len(inline(cell, language)) for cell in row] for row in (table.header, *table.rows) if row]
    widths = [max(column) for column in zip(*rows, strict=True)]
    if sum(widths) + 3 * len(widths) <= _PAGE_CHARACTERS:
        return None
    # A narrow column cannot wrap, so it gets its whole width before the wide ones share the rest.
    weights = [min(size, 14 + size / 3) + 2.5 for size in widths]
    return [weight / sum(weights) for weight in weights]
