"""SVG, for a page or as a file of its own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbpgm.document.blocks import Document, Result, flattened
from symbpgm.document.figures import Diagram, Figure
from symbpgm.notation.tree import Node
from symbpgm.render.charts import scene_of
from symbpgm.render.common import inline
from symbpgm.render.scene import short
from symbpgm.render.typeset import Typesetter
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.templates import template
from symbpgm.support.wording import say

PIXELS_PER_POINT = 1.45
_SPACED = "=≠≈+−·|→←—"
# Control characters, which users' text never holds.
_ITALIC, _END_ITALIC = "\x02", "\x03"
_RAISED, _LOWERED = "\x04", "\x05"
_END_SCRIPT = "\x06"
_SCRIPT_LEVELS = {_RAISED: -0.35, _LOWERED: 0.22, _END_SCRIPT: 0.0}


class _Runs(Typesetter):
    """Plain text, with marks around italics and scripts."""

    def italic(self, letter: str) -> str:
        return _ITALIC + letter + _END_ITALIC

    def word(self, word: str, upright: bool = True) -> str:
        return word if upright else self.italic(word)

    def digits(self, digits: str) -> str:
        return digits

    def glyph(self, sign: str) -> str:
        if sign in _SPACED:
            return f" {sign} "
        if sign == "," and self.stacked:
            return ", "
        return sign.removeprefix("tight ")

    def scripted(self, base: str, script: str, above: bool) -> str:
        flat = re.sub(f"[{_RAISED}-{_END_SCRIPT}]", "", script)
        return base + (_RAISED if above else _LOWERED) + flat + _END_SCRIPT

    def fraction(self, top: str, bottom: str) -> str:
        return f"({top})/({bottom})"

    def tall_bracket(self, inside: str) -> str:
        return f"({inside})"

    def root(self, inside: str) -> str:
        return f"√({inside})"

    def big(self, operator: str, index: str) -> str:
        return self.scripted({"sum": "Σ", "prod": "Π", "integral": "∫"}.get(operator, operator), index, above=False)

    def grid(self, rows: list[list[str]]) -> str:
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"

    def thin_space(self) -> str:
        return " "


class _Span(NamedTuple):
    text: str
    drop: float
    """How far below the span before it this one stands."""
    is_italic: bool
    is_script: bool


def _spans(formula: Node, size: float) -> Iterator[_Span]:
    is_italic = False
    level = wanted_level = 0.0
    for part in filter(None, re.split(f"([{_ITALIC}-{_END_SCRIPT}])", _Runs().whole(formula))):
        if part in (_ITALIC, _END_ITALIC):
            is_italic = part == _ITALIC
        elif part in _SCRIPT_LEVELS:
            wanted_level = _SCRIPT_LEVELS[part] * size
        else:
            yield _Span(part, wanted_level - level, is_italic, wanted_level != 0)
            level = wanted_level


def drawn(figure: Figure, language: str) -> str:
    written = template("symbpgm.render", "figure.svg").render(
        scene=scene_of(figure),
        scale=PIXELS_PER_POINT,
        title=inline(figure.caption or say("the-graph"), language),
        spans=_spans,
        short=short,
    )
    return written.strip()


def main_diagram(document: Document) -> Diagram:
    """The picture of the answer, or else the last of the derivation that shows the whole graph."""
    results = [block for block in document.blocks if isinstance(block, Result)]
    diagrams = [block for block in flattened(document.blocks) if isinstance(block, Diagram)]
    whole = [each for each in diagrams if not any("gone" in vertex.marks for vertex in each.vertices)]
    of_the_answer = [block for block in flattened(results) if isinstance(block, Diagram)]
    if of_the_answer:
        return of_the_answer[0]
    if whole:
        return whole[-1]
    if diagrams:
        return diagrams[0]
    raise SymbpgmError("there is no picture here to write. `symbpgm show MODEL -o FILE` draws the model.")


def render(document: Document, language: str) -> str:
    """The chief graph, or in a document with none, its last picture of another kind."""
    figures = [block for block in flattened(document.blocks) if isinstance(block, Figure)]
    has_graph = any(isinstance(figure, Diagram) for figure in figures)
    return drawn(figures[-1] if figures and not has_graph else main_diagram(document), language) + "\n"
