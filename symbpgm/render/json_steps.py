"""A derivation as JSON. Formulas are in the plain text that the parser reads."""

from collections.abc import Iterable

from symbpgm.document import blocks as b
from symbpgm.notation.printing import text
from symbpgm.render.common import grid, inline


def as_data(blocks: Iterable[b.Block], language: str) -> list[dict[str, object]]:
    return [data for block in blocks if (data := _block(block, language))]


def _block(block: b.Block, language: str) -> dict[str, object] | None:
    match block:
        case b.ShownStep():
            return {"type": "step", "text": inline(block.title, language), "blocks": as_data(block.blocks, language)}
        case b.Paragraph() | b.Heading() | b.Verbatim():
            return {"type": "text", "text": inline(block.text, language)}
        case b.Display():
            return {"type": "formula", "formula": text(block.formula)}
        case b.Equation():
            close = {"approximately": text(block.approximation)} if block.approximation else {}
            return {"type": "equation", "sides": [text(side) for side in block.sides], **close}
        case b.Values() | b.TextTable():
            table = grid(block)
            header, *rows = ([inline(cell, language) for cell in row] for row in (table.header, *table.rows))
            return {"type": "table", "header": header, "rows": rows}
    return None
