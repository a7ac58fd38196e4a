"""A derivation as JSON. Formulas are in the plain text that the parser reads."""

from collections.abc import Sequence

from symbpgm.document import blocks as b
from symbpgm.document.claims import proof_steps
from symbpgm.notation.printing import text
from symbpgm.render.common import grid, inline


def as_data(blocks: Sequence[b.Block], language: str) -> list[dict[str, object]]:
    """Each step has the id of its rule, and the numbers of the earlier steps that it rests on."""
    steps = iter(proof_steps(blocks))
    found: list[dict[str, object]] = []
    for block in blocks:
        if isinstance(block, b.ShownStep):
            step = next(steps)
            title = inline(block.title, language)
            inside = as_data(block.blocks, language)
            found.append(
                {"type": "step", "rule": step.rule.id, "premises": list(step.premises), "text": title, "blocks": inside}
            )
        elif (data := _block(block, language)) is not None:
            found.append(data)
    return found


def _block(block: b.Block, language: str) -> dict[str, object] | None:
    match block:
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
