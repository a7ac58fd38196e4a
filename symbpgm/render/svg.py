"""SVG, for a page or as a file of its own."""

import re
from html import escape

from symbpgm.document.blocks import Document, Result, flattened
from symbpgm.document.figures import Diagram, Figure
from symbpgm.notation.tree import Node
from symbpgm.render.charts import scene_of
from symbpgm.render.common import inline
from symbpgm.render.scene import Box, Label, Path, Pen, short
from symbpgm.render.typeset import Typesetter
from symbpgm.support.errors import SymbpgmError

_FONTS = "'Latin Modern Roman', 'STIX Two Text', 'Times New Roman', 'Noto Serif CJK SC', serif"
PIXELS_PER_POINT = 1.45
_SPACED = "=≠≈+−·|→←—"


class _Runs(Typesetter):
    """Control characters, which users' text never holds, mark italics and scripts."""

    def italic(self, letter: str) -> str:
        return f"\x02{letter}\x03"

    def word(self, word: str, upright: bool = True) -> str:
        return word if upright else self.italic(word)

    def digits(self, digits: str) -> str:
        return digits

    def glyph(self, sign: str) -> str:
        return f" {sign} " if sign in _SPACED else ", " if sign == "," and self.stacked else sign.removeprefix("tight ")

    def scripted(self, base: str, script: str, above: bool) -> str:
        return base + ("\x04" if above else "\x05") + re.sub("[\x04-\x06]", "", script) + "\x06"

    def fraction(self, top: str, bottom: str) -> str:
        return f"({top})/({bottom})"

    def tall_bracket(self, inside: str) -> str:
        return f"({inside})"

    def root(self, inside: str) -> str:
        return f"√({inside})"

    def big(self, operator: str, index: str) -> str:
        return self.scripted({"sum": "Σ", "integral": "∫"}.get(operator, operator), index, above=False)

    def thin_space(self) -> str:
        return " "


def _spans(formula: Node, size: float) -> str:
    spans, italic, level, wanted = [], False, 0.0, 0.0
    for part in filter(None, re.split("([\x02-\x06])", _Runs().whole(formula))):
        if part in "\x02\x03":
            italic = part == "\x02"
        elif part in "\x04\x05\x06":
            wanted = {"\x04": -0.35, "\x05": 0.22, "\x06": 0.0}[part] * size
        else:
            style = ' font-style="italic"' * italic + f' font-size="{short(0.72 * size)}"' * bool(wanted)
            spans.append(f'<tspan dy="{short(wanted - level)}"{style}>{escape(part)}</tspan>')
            level = wanted
    return "".join(spans)


def _stroke(pen: Pen | None) -> str:
    if pen is None:
        return ""
    dashes = f' stroke-dasharray="{" ".join(map(short, pen.dash))}"' if pen.dash else ""
    return f' stroke="#{pen.colour}" stroke-width="{short(pen.width)}"{dashes}'


def _element(item: Path | Box | Label) -> str:
    if isinstance(item, Path):
        points = " ".join(f"{short(x)},{short(y)}" for x, y in item.points)
        shape, fill = ("polygon", f"#{item.fill}") if item.fill else ("polyline", "none")
        return f'<{shape} points="{points}" fill="{fill}"{_stroke(item.pen)}/>'
    if isinstance(item, Box):
        (x, y), (wide, high) = item.centre, item.size
        place = f'x="{short(x - wide / 2)}" y="{short(y - high / 2)}" width="{short(wide)}" height="{short(high)}"'
        return f'<rect {place} rx="{short(item.corner)}" fill="#{item.fill}"{_stroke(item.pen)}/>'
    place = f'x="{short(item.at[0])}" y="{short(item.at[1] + 0.32 * item.size)}" text-anchor="{item.anchor}"'
    return (
        f'<text {place} font-size="{short(item.size)}" fill="#{item.colour}">{_spans(item.formula, item.size)}</text>'
    )


def drawn(figure: Figure, language: str) -> str:
    scene = scene_of(figure)
    size = f'width="{short(scene.width * PIXELS_PER_POINT)}" height="{short(scene.height * PIXELS_PER_POINT)}"'
    title = f"<title>{inline(figure.caption, language, escape, lambda node: escape(inline(node, language)))}</title>"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} viewBox="0 0 {short(scene.width)} {short(scene.height)}"'
        f' font-family="{_FONTS}" xml:space="preserve">{title * bool(figure.caption)}{"".join(map(_element, scene.items))}</svg>'
    )


def main_diagram(document: Document) -> Diagram:
    """The picture of the answer, or else the last of the derivation that shows the whole graph."""
    results = [block for block in document.blocks if isinstance(block, Result)]
    diagrams = [block for block in flattened(document.blocks) if isinstance(block, Diagram)]
    whole = [each for each in diagrams if not any("gone" in vertex.marks for vertex in each.vertices)]
    for found in ([block for block in flattened(results) if isinstance(block, Diagram)], whole[::-1], diagrams):
        if found:
            return found[0]
    raise SymbpgmError("there is no picture here to write. `symbpgm show MODEL -o FILE` draws the model.")


def render(document: Document, language: str) -> str:
    """The chief graph, or in a document with none, its last picture of another kind."""
    figures = [block for block in flattened(document.blocks) if isinstance(block, Figure)]
    has_graph = any(isinstance(figure, Diagram) for figure in figures)
    return drawn(figures[-1] if figures and not has_graph else main_diagram(document), language) + "\n"
