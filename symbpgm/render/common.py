"""What all output formats do alike."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, replace

from rich.cells import cell_len

from symbpgm.document.blocks import Equation, Inline, Picture, Styled, TextTable, Values
from symbpgm.document.tex import Tex
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.support.errors import printable
from symbpgm.support.wording import say, spans

_PAGE_CHARACTERS = 88
_LONGEST_GHOST = 27


def inline(
    item: Inline,
    language: str,
    prose: Callable[[str], str] = str,
    formula: Callable[[Node], str] = text,
    marked_up: Callable[[Styled | Tex], str] | None = None,
) -> str:
    """Wording or a formula as one line, with `prose` escaping all text and `formula` printing all mathematics.

    Without `marked_up`, a user's emphasis and TeX are plain text too.
    """

    def printed(part: object) -> str:
        if isinstance(part, Node):
            return formula(part)
        if marked_up and isinstance(part, Tex):
            return marked_up(part)
        line = printable(str(part)).replace("\n", " ")
        if marked_up and isinstance(part, Styled):
            return marked_up(replace(part, text=line))
        return prose(line)

    return "".join(map(printed, spans("" if item is None else item, language)))


def data_address(picture: Picture) -> str:
    return f"data:{picture.media_type};base64,{base64.b64encode(picture.content).decode()}"


def chain(equation: Equation) -> tree.Row:
    """The sides that are printed, with their signs."""
    parts = tree.joined(equation.sides, "=").parts
    if equation.continues:
        parts = parts[1:]
    if equation.approximation:
        parts += ("≈", equation.approximation)
    return tree.Row(parts)


@dataclass(frozen=True)
class Grid(TextTable):
    arithmetic: int | None = None
    """The column that shows how each value comes about."""


def grid(block: Values | TextTable) -> Grid:
    if isinstance(block, TextTable):
        return Grid(block.header, block.rows)
    has_arithmetic = any(row.arithmetic for row in block.rows)
    has_notes = block.note_heading is not None

    def arranged(first: list[Inline], arithmetic: Inline, value: Inline, note: Inline) -> tuple[Inline, ...]:
        cells = list(first)
        if has_arithmetic:
            cells.append(arithmetic)
        cells.append(value)
        if has_notes:
            cells.append(note)
        return tuple(cells)

    *columns, last_column = block.columns
    header = arranged([*block.variables, *columns], say("arithmetic"), last_column, block.note_heading)
    rows = []
    for row in block.rows:
        *values, last_value = row.values
        if row.approximation:
            last_value = tree.Row((last_value, "≈", row.approximation))
        rows.append(arranged([*map(tree.State, row.states), *values], row.arithmetic, last_value, row.note))
    arithmetic_column = len(block.variables) + len(columns) if has_arithmetic else None
    return Grid(header, tuple(rows), arithmetic_column)


def ghost(equation: Equation) -> Node | None:
    """The unprinted first side, where it is short enough to leave room for, so that the equals signs line up."""
    first = equation.head or equation.sides[0]
    return first if equation.continues and len(text(first)) <= _LONGEST_GHOST else None


def _column_widths(table: Grid, language: str) -> list[int]:
    rows = [[cell_len(inline(cell, language)) for cell in row] for row in (table.header, *table.rows) if row]
    return [max(column) for column in zip(*rows, strict=True)]


def characters_across(table: Grid, language: str) -> int:
    return sum(width + 3 for width in _column_widths(table, language))


def column_shares(table: Grid, language: str) -> list[float] | None:
    """Each column's share of the page, for a table whose cells must wrap to fit it."""
    if characters_across(table, language) <= _PAGE_CHARACTERS:
        return None
    widths = _column_widths(table, language)
    # A narrow column cannot wrap, so it gets its whole width before the wide ones share the rest.
    weights = [min(size, 14 + size / 3) + 2.5 for size in widths]
    return [weight / sum(weights) for weight in weights]
