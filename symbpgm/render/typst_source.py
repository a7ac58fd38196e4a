"""A document as Typst source. Every piece of text is a string literal, so none of it is ever markup or code."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from symbpgm.document import blocks as b
from symbpgm.document.figures import Diagram, Figure
from symbpgm.document.tex import Tex
from symbpgm.notation import tree
from symbpgm.notation.printing import BREAK, text
from symbpgm.notation.tree import Node
from symbpgm.render.charts import scene_of
from symbpgm.render.common import Grid, chain, characters_across, column_shares, ghost, grid, inline
from symbpgm.render.scene import ACCENT, Box, Label, Path, Pen, Spot, short
from symbpgm.render.tex_math import as_typst
from symbpgm.render.typeset import Typesetter, is_short
from symbpgm.support.errors import printable

_FONTS = '("New Computer Modern", "Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun")'
_PREAMBLE = f"""#show math.equation: set text(font: ("New Computer Modern Math", ..{_FONTS}))
#set par(spacing: 0.9em, leading: 0.6em)
#show heading: set text(size: 12pt)
#show heading: set block(above: 1.6em, below: 0.9em)
#let step(number, title, body) = {{
  block(above: 1.3em, sticky: body != [], grid(columns: (2em, 1fr), text(rgb("{ACCENT}"), strong(number)), title))
  if body != [] {{ pad(left: 2em, body) }}
}}
#let formula(body) = {{
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  pad(left: 1em, par(hanging-indent: 2em, leading: 0.8em, body))
}}
#let result(body) = block(width: 100%, above: 1.4em, inset: 9pt, fill: rgb("f7f5f1"), stroke: (left: 2pt + rgb("{ACCENT}")), body)
#let item(marker, body) = grid(columns: (auto, 1fr), column-gutter: 0.6em, [#box(width: 0.4em)#marker], body)
#let together(sticky, body) = context {{
  let height = measure(block(width: page.width - 2 * page.margin, body)).height
  block(width: 100%, above: 1.4em, sticky: sticky, breakable: height > page.height - 2 * page.margin, body)
}}
#let picture(name, description) = layout(room => {{
  let size = measure(image(name))
  let scale = calc.min(0.75, room.width / size.width, 170pt / size.height)
  align(center, image(name, alt: description, width: size.width * scale))
}})
"""
_WIDTH, _HEIGHT = 420.0, 560.0
_HANDOUT_SCALE = 0.75
# In points.
_A4_WIDTH, _MILLIMETRE = 595.0, 2.835
_LEAST_BESIDE = 270.0
_LEAST_FOR_A_CAPTION = 100.0
_CHARACTER_WIDTH, _NARROW_CHARACTER = 5.4, 4.8
_STEP_INDENT = 21.0
_MOST_LINES, _FRACTION_LINE = 4, 60
# A graph shrinks this far to stand beside its step.
_SMALLEST_SCALE = 0.55


def literal(words: str) -> str:
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


class _TypstMath(Typesetter):
    def italic(self, letter: str) -> str:
        return f" {letter} "

    def word(self, word: str, upright: bool = True) -> str:
        return f' #h(0pt);class("normal", {"upright" if upright else "italic"}({literal(word)}))#h(0pt) '

    def digits(self, digits: str) -> str:
        is_decimal = digits.replace(".", "", 1).isdigit() and digits.strip(".") == digits
        return f" {digits} " if is_decimal else self.word(digits)

    def glyph(self, sign: str) -> str:
        if sign == "P̃":
            return " tilde(P) "
        # A piece of a broken formula may begin with its operator, so the spaces are given and not left to position.
        plain = f' class("normal", \\u{{{ord(sign[-1]):x}}}) '
        if sign in "()[]{}/!¬′∅∞…∂Σ✓✗𝔼" or sign == "tight −":
            return plain
        if "tight" in sign or self.in_script:
            space = "#h(0.06em)"
        elif sign in "+−·×,;":
            space = "#h(0.2em)"
        else:
            space = "#h(0.28em)"
        return f"{plain}{space} " if sign in ",;:" else f" {space}{plain}{space} "

    def scripted(self, base: str, script: str, above: bool) -> str:
        return f" attach({base}, {'tr' if above else 'br'}: {script}) "

    def fraction(self, top: str, bottom: str) -> str:
        return f" frac({top}, {bottom}) "

    def is_inline(self, quotient: tree.Quotient) -> bool:
        return super().is_inline(quotient) and not self._takes_several_lines(quotient)

    def _takes_several_lines(self, quotient: tree.Quotient) -> bool:
        """A long quotient of products keeps its bar, with a few lines above it and below."""
        sides = quotient.children
        has_factors = all(
            any(isinstance(part, tree.Probability | tree.Apply) for part in side.walk()) for side in sides()
        )
        is_flat = not any(isinstance(part, tree.Quotient) for side in sides() for part in side.walk())
        return self.stacked and has_factors and is_flat and is_short(*sides(), most=_MOST_LINES * _FRACTION_LINE)

    def quotient(self, node: tree.Quotient) -> str:
        if not self._takes_several_lines(node):
            return super().quotient(node)
        return self.fraction(self._in_lines(node.numerator), self._in_lines(node.denominator))

    def _in_lines(self, node: Node) -> str:
        pieces = self.print(node).split(BREAK)
        each_line = math.ceil(len(pieces) / math.ceil(len(text(node)) / _FRACTION_LINE))
        return " \\ ".join("".join(pieces[start : start + each_line]) for start in range(0, len(pieces), each_line))

    def tall_bracket(self, inside: str) -> str:
        return f" lr(({inside})) "

    def root(self, inside: str) -> str:
        return f" sqrt({inside}) "

    def big(self, operator: str, index: str) -> str:
        sign = "product" if operator == "prod" else operator
        return " integral " if operator == "integral" else f" attach({sign}, b: {index}) #h(0.25em) "

    def grid(self, rows: list[list[str]]) -> str:
        return " mat(" + " ; ".join(" , ".join(row) for row in rows) + ") "

    def thin_space(self) -> str:
        return " #h(0.17em) "


def _math(node: Node, display: bool = False) -> str:
    pieces = (piece.strip() for piece in _TypstMath(display).print(node).split(BREAK))
    return "#h(0pt);".join(f"$display({piece})$" if display else f"${piece}$" for piece in pieces if piece)


def _prose(words: str) -> str:
    """A very long word gets places to break."""
    longest_word = max(map(len, words.split()), default=0)
    size = 30 if longest_word > 40 and words.isascii() else max(len(words), 1)
    return "#h(0pt);".join(f"#{literal(words[start : start + size])};" for start in range(0, len(words), size))


def _marked_up(span: b.Styled | Tex) -> str:
    if isinstance(span, Tex):
        return as_typst(span, literal)
    printed = f"#raw({literal(span.text)});" if span.is_code else _prose(span.text)
    for function, applies in (("emph", span.is_italic), ("strong", span.is_bold)):
        if applies:
            printed = f"#{function}[{printed}];"
    return printed


def source(document: b.Document, language: str) -> str:
    is_handout = document.footer is not None
    margin = 18 if is_handout else 24
    page = _TypstPage(language, _HANDOUT_SCALE if is_handout else 0.8, _A4_WIDTH - 2 * margin * _MILLIMETRE)
    top = [
        f"#set document(title: {literal(inline(document.title, language))})",
        f'#set text(font: {_FONTS}, size: {10 if is_handout else 10.5}pt, lang: "{language}")',
        f'#set page(paper: "a4", margin: {margin}mm, numbering: "1")',
        _PREAMBLE,
    ]
    if document.is_wide:
        # The page grows with its table, and a printer shrinks it to fit.
        tables = (grid(block) for block in document.blocks if isinstance(block, b.TextTable))
        needed = max((characters_across(each, language) for each in tables), default=0) * _NARROW_CHARACTER
        top.append(f"#set page(height: 210mm, width: calc.max(297mm, {short(needed)}pt + {2 * margin}mm))")
        page.wraps_tables = False
    if is_handout:
        footer = f'{page.inline(document.footer)} + h(1fr) + counter(page).display("1 / 1", both: true)'
        top.append(f"#set page(footer: context text(size: 8pt, luma(90), {footer}))")
        top.append(
            "#show heading: set text(size: 11pt)\n#show heading: set block(below: 0.8em)\n#set par(spacing: 0.75em)"
        )
    top.append(f"#text(size: 15pt){page.inline(document.title)}")
    if document.subtitle:
        top.append(f"#text(luma(90)){page.inline(document.subtitle)}")
    top.append("#line(length: 100%, stroke: 0.5pt + luma(190))")
    return "\n\n".join([*top, page.body(document.blocks)]) + "\n"


class _TypstPage:
    def __init__(self, language: str, figure_scale: float, line_width: float) -> None:
        self.line_width = line_width
        self.wraps_tables = True
        self.figure_scale = figure_scale
        self.language = language
        self.steps = 0

    def inline(self, item: b.Inline) -> str:
        return f"[{inline(item, self.language, _prose, _math, _marked_up)}]"

    def body(self, blocks: Iterable[b.Block]) -> str:
        parts: list[str] = []
        for are_small, group in itertools.groupby(blocks, self._may_stand_abreast):
            run = list(self._parts(group))
            if are_small and len(run) > 1:
                abreast = " ".join(f"#box(baseline: 100%, inset: (bottom: 6pt))[{part}]" for part in run)
                parts.append(f"#block[{abreast}]")
            else:
                parts += run
        return "\n\n".join(parts)

    def _may_stand_abreast(self, block: b.Block) -> bool:
        if isinstance(block, Diagram):
            return self._width_of(block, self.figure_scale) < self.line_width / 2
        return isinstance(block, b.TextTable) and len(block.rows) <= 8 and not column_shares(grid(block), self.language)

    def _parts(self, blocks: Iterable[b.Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case b.ShownStep():
                    self.steps += 1
                    yield self._step(block)
                case b.Item():
                    yield f"#item({self.inline(block.marker)})[{self.body(block.blocks)}]"
                case b.Together():
                    yield f"#together({str(block.leads_on).lower()})[{self.body(block.blocks)}]"
                case b.Beside():
                    yield self._beside(block.blocks)
                case b.Space():
                    yield f"#block(height: {block.lines * 7}mm)"
                case b.Picture():
                    yield f"#picture({literal(block.name)}, {literal(printable(block.description))})"
                case b.Paragraph(text=Tex() as formula) if formula.is_display:
                    yield _marked_up(formula)
                case b.Group():
                    yield f"#result[{self.body(block.blocks)}]"
                case b.Heading():
                    self.steps = 0
                    yield f"#heading{self.inline(block.text)}"
                case b.Paragraph():
                    yield f"#par{self.inline(block.text)}"
                case b.Verbatim():
                    yield f"#text(size: 8.5pt, raw({literal(printable(block.text))}, block: true))"
                case b.Marked():
                    notes = "".join(f" #parbreak() #text(luma(70)){self.inline(note)}" for note in block.notes)
                    line = f"[#raw({literal(printable(block.text))}){notes}]"
                    yield f"#grid(columns: (1.8em, 1.6em, 1fr), [{block.number}], {self.inline(block.sign)}, {line})"
                case b.Display():
                    yield f"#formula[{_math(block.formula, display=True)}]"
                case b.Equation():
                    left = ghost(block)
                    room = f"#hide[{_math(left, display=True)}];" if left else ""
                    yield f"#formula[{room}{_math(chain(block), display=True)}]"
                case b.Values() | b.TextTable():
                    yield self._table(grid(block))
                case Figure():
                    yield self._figure(block, self.figure_scale)

    def _figure(self, figure: Figure, scale: float) -> str:
        caption = f"#text(size: 9pt, luma(90)){self.inline(figure.caption)}" if figure.caption else ""
        return f"#align(center, block(breakable: false, inset: (x: 4pt))[{_drawn(figure, scale)}\n\n{caption}])"

    def _width_of(self, figure: Diagram, scale: float) -> float:
        return max(scene_of(figure).width * scale + 8, _LEAST_FOR_A_CAPTION if figure.caption else 0)

    def _step(self, step: b.ShownStep) -> str:
        def numbered(blocks: Sequence[b.Block]) -> str:
            return f'#step("{self.steps}.", {self.inline(step.title)})[{self.body(blocks)}]'

        placed = self._in_two_columns(step.blocks, numbered, _STEP_INDENT)
        return f"#block(above: 1.3em)[{placed}]" if placed else numbered(step.blocks)

    def _beside(self, blocks: Sequence[b.Block]) -> str:
        return (len(blocks) > 1 and self._in_two_columns(blocks, self.body)) or self.body(blocks)

    def _in_two_columns(
        self, blocks: Sequence[b.Block], printed: Callable[[Sequence[b.Block]], str], indent: float = 0
    ) -> str | None:
        """The one graph among the blocks stands to their right, if that leaves room for every table."""
        figures = [block for block in blocks if isinstance(block, Diagram)]
        others = [block for block in blocks if not isinstance(block, Diagram)]
        if len(figures) != 1:
            return None
        (figure,) = figures
        tables = (grid(block) for block in others if isinstance(block, b.TextTable | b.Values))
        widest = max((characters_across(table, self.language) for table in tables), default=0)
        room = self.line_width - indent - max(_LEAST_BESIDE, widest * _CHARACTER_WIDTH)
        scale = min(self.figure_scale, (room - 8) / scene_of(figure).width)
        if scale < _SMALLEST_SCALE or self._width_of(figure, scale) > room + 1:
            return None
        columns = f"columns: (1fr, {short(self._width_of(figure, scale))}pt), column-gutter: 0.8em"
        return f"#grid({columns}, [{printed(others)}], [{self._figure(figure, scale)}])"

    def _table(self, table: Grid) -> str:
        shares = column_shares(table, self.language) if self.wraps_tables else None
        count = len(table.header or table.rows[0])
        columns = "(" + "".join(f"{short(100 * share)}fr, " for share in shares) + ")" if shares else str(count)
        header = ""
        if table.header:
            header = f"table.header({', '.join(map(self.inline, table.header))}, table.hline(stroke: 0.4pt)), "
        cells = "".join(f"{self.inline(cell)}, " for row in table.rows for cell in row)
        options = f"columns: {columns}, stroke: none, align: horizon, inset: (x: {3 if shares else 6}pt, y: {short(4 * self.figure_scale)}pt)"
        rule = "table.hline(stroke: 0.8pt)"
        content = f"text(size: {8.5 if shares else 10}pt, table({options}, {rule}, {header}{cells}{rule}))"
        breakable = "true" if len(table.rows) > 8 else "false"
        return f"#pad(left: {0 if shares else 1}em, block(breakable: {breakable}, {content}))"


def _stroke(pen: Pen | None, scale: float) -> str:
    if pen is None:
        return "none"
    dashes = f", dash: ({', '.join(f'{short(length)}pt' for length in pen.dash)})" if pen.dash else ""
    return f'(paint: rgb("{pen.colour}"), thickness: {short(pen.width * max(scale, 0.5))}pt{dashes})'


def _drawn(figure: Figure, largest_scale: float) -> str:
    scene = scene_of(figure)
    scale = min(largest_scale, _WIDTH / scene.width, _HEIGHT / scene.height)

    def length(value: float) -> str:
        return f"{short(value * scale)}pt"

    def placed(corner: Spot, content: str) -> str:
        return f"place(top + left, dx: {length(corner[0])}, dy: {length(corner[1])}, {content})"

    items = []
    for item in scene.items:
        match item:
            case Path():
                points = (
                    f"curve.{'line' if i else 'move'}(({length(x)}, {length(y)}))"
                    for i, (x, y) in enumerate(item.points)
                )
                fill = f'fill: rgb("{item.fill}"), ' if item.fill else ""
                items.append(placed((0, 0), f"curve({fill}stroke: {_stroke(item.pen, scale)}, {', '.join(points)})"))
            case Box(centre=(x, y), size=(wide, high)):
                style = f'radius: {length(item.corner)}, fill: rgb("{item.fill}"), stroke: {_stroke(item.pen, scale)}'
                rectangle = f"rect(width: {length(wide)}, height: {length(high)}, {style})"
                items.append(placed((x - wide / 2, y - high / 2), rectangle))
            case Label(at=(x, y)):
                side, shift = {"start": ("left", 0), "middle": ("center", 500), "end": ("right", 1000)}[item.anchor]
                words = f'align({side} + horizon, text(size: {length(item.size)}, fill: rgb("{item.colour}"))[{_math(item.formula)}])'
                items.append(placed((x - shift, y - 10), f"box(width: {length(1000)}, height: {length(20)}, {words})"))
    return f"#box(width: {length(scene.width)}, height: {length(scene.height)}, {{{'; '.join(items)}}})"
