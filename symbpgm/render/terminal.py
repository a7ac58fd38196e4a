"""Plain text. A derivation printed so can be read back by the checker."""

import itertools
import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from symbpgm.document import blocks as b
from symbpgm.notation.printing import BREAK, Printer, text
from symbpgm.notation.tree import Node
from symbpgm.render.common import Grid, grid, inline
from symbpgm.support.errors import printable
from symbpgm.support.wording import say

WIDTH = 100
_UNBROKEN = "\x01"  # a space at which no line may break


def render(document: b.Document, language: str) -> str:
    top: list[b.Block] = []
    if not document.is_reply:
        top.append(b.Heading(document.title))
        if document.subtitle:
            top.append(b.Paragraph(document.subtitle))
    lines = _TextPage(language).lines([*top, *document.blocks], "")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip("\n") + "\n"


class _TextPage:
    def __init__(self, language: str) -> None:
        self.language = language
        self.steps = 0
        self.equals_at = 0

    def lines(self, blocks: Iterable[b.Block], indent: str) -> Iterator[str]:
        deeper = indent + "  " if indent else ""
        for before, block in itertools.pairwise([None, *blocks]):
            match block:
                case b.ShownStep():
                    self.steps += 1
                    number = f"{self.steps}. "
                    yield ""
                    yield from self._prose(block.title, indent + number, indent + " " * len(number))
                    yield from self.lines(block.blocks, indent + " " * len(number))
                    yield ""
                case b.Item():
                    yield from self._item(block, indent)
                case b.Together() | b.Beside():
                    yield from self.lines(block.blocks, indent)
                case b.Picture():
                    yield from self._prose(say("see-picture", what=block.description, file=block.name), indent, indent)
                case b.Group():
                    yield from ("", *self.lines(block.blocks, indent), "")
                case b.Heading():
                    self.steps = 0
                    title = inline(block.text, self.language)
                    yield from ("", title, "─" * min(cell_len(title), WIDTH))
                case b.Paragraph():
                    yield from self._prose(block.text, indent, indent)
                case b.Verbatim():
                    yield from (f"{indent}    {line}" for line in printable(block.text).splitlines())
                case b.Marked():
                    yield f"{block.number:<3}{block.sign}  {printable(block.text)}"
                    for note in block.notes:
                        yield from self._prose(note, " " * 6, " " * 6)
                case b.Display():
                    yield from _wrapped(Printer().print(block.formula).split(BREAK), deeper, deeper + "  ")
                case b.Equation():
                    yield from self._equation(block, deeper)
                case b.Values() | b.TextTable():
                    if isinstance(before, b.Values | b.TextTable):
                        yield ""
                    yield from self._table(grid(block), deeper)
                    if not indent:
                        yield ""

    def _item(self, item: b.Item, indent: str) -> Iterator[str]:
        marker = f"{indent}{printable(item.marker)} "
        first, *rest = list(self.lines(item.blocks, " " * len(marker))) or [""]
        yield from (marker + first[len(marker) :], *rest)

    def _prose(self, item: b.Inline, first: str, rest: str) -> Iterator[str]:
        line = inline(item, self.language, formula=_kept_together)
        pieces = re.split(r"(?= )|(?<=[，。；：、])", line)
        return (part.replace(_UNBROKEN, " ") for part in _wrapped(pieces, first, rest))

    def _equation(self, equation: b.Equation, indent: str) -> Iterator[str]:
        """Each further side starts a line, under the first equals sign, unless it fits whole on the line before."""
        if not equation.continues:
            self.equals_at = cell_len(text(equation.sides[0]))
        is_aligned = self.equals_at < 32
        hanging = indent + " " * (self.equals_at if is_aligned else 1)
        first, *others = (Printer().print(side) for side in equation.sides)
        sides = [f" = {side}" for side in others]
        if equation.approximation:
            sides[-1] += f"{BREAK} ≈ {text(equation.approximation)}"
        if equation.continues:
            lines = [hanging]
        else:
            lines = list(_wrapped(first.split(BREAK), indent, hanging + " ", formula=True))
        for index, side in enumerate(sides):
            fits = cell_len(lines[-1] + side) <= WIDTH
            sets_the_alignment = index == 0 and is_aligned
            line_is_blank = not lines[-1].strip()
            start = lines.pop() if fits or sets_the_alignment or line_is_blank else hanging
            lines += _wrapped(side.split(BREAK), start, hanging + " ", formula=True)
        return iter(lines)

    def _table(self, table: Grid, indent: str) -> Iterator[str]:
        rows = [[inline(cell, self.language) for cell in row] for row in (table.header, *table.rows) if row]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield indent + "   ".join(
                cell + " " * (size - cell_len(cell)) for cell, size in zip(row, widths, strict=True)
            )


def _kept_together(formula: Node) -> str:
    """A short formula in a sentence stays on one line."""
    plain = text(formula)
    return plain.replace(" ", _UNBROKEN) if len(plain) < 60 else plain


def _columns(piece: str) -> int:
    return cell_len(piece.replace(_UNBROKEN, " "))


def _wrapped(pieces: Iterable[str], first: str, rest: str, formula: bool = False) -> Iterator[str]:
    """A formula's next line begins with a sign, so that a reader, and the checker, can tell that it goes on."""
    line = first
    used = cell_len(first)
    for index, piece in enumerate(pieces):
        if index > 0 and used + _columns(piece) > WIDTH:
            yield line
            piece = piece.lstrip()
            has_sign = piece[:1] in "=≈+−·/∨∧" or line.rstrip().endswith((",", "|"))
            line = rest
            if formula and piece[:1] not in "=≈":
                line += "  "
            if formula and not has_sign:
                line += "· "
            used = cell_len(line)
        line += piece
        used += _columns(piece)
    yield line
