"""LaTeX for a standard TeX Live, with TikZ figures. Chinese, or any text beyond Latin-1, needs xelatex."""

import re
from collections.abc import Iterable, Iterator

from symbpgm.document import blocks as b
from symbpgm.document.figures import Figure
from symbpgm.document.tex import Tex
from symbpgm.notation.printing import BREAK
from symbpgm.notation.tree import Node
from symbpgm.render.charts import scene_of
from symbpgm.render.common import Grid, chain, column_shares, ghost, grid, inline
from symbpgm.render.latex_math import LatexMath, escape
from symbpgm.render.scene import Box, Label, Path, Pen, Spot, short
from symbpgm.render.tex_math import as_latex
from symbpgm.support.errors import printable
from symbpgm.support.wording import say

PACKAGES = r"\usepackage{amsmath,amssymb,array,booktabs,longtable,tikz}"
_WIDTH, _HEIGHT = 400.0, 520.0


def render(document: b.Document, language: str) -> str:
    body = fragment(document, language)
    if re.search("[\u2e80-\u9fff\uff00-\uffef]", body):
        engine = "xelatex"
        fonts = r"\usepackage[UTF8]{ctex}"
    else:
        engine = "xelatex" if re.search("[^\x00-\xff]", body) else "pdflatex"
        fonts = r"\usepackage{iftex}\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi"
    opening = [
        f"% !TeX program = {engine}",
        r"\documentclass[11pt,a4paper]{article}",
        fonts,
        rf"\usepackage[margin=25mm{',landscape' if document.is_wide else ''}]{{geometry}}",
        PACKAGES,
    ]
    # A character that the font lacks stops TeX, instead of vanishing from the page.
    return "\n".join([*opening, r"\tracinglostchars=3", r"\begin{document}", body + r"\end{document}", ""])


def fragment(document: b.Document, language: str) -> str:
    page = _LatexPage(language)
    top = [rf"{{\Large {page.inline(document.title)}\par}}"]
    if document.subtitle:
        top.append(rf"{page.inline(document.subtitle)}\par")
    opening = (
        r"\begingroup\raggedright\parindent=0pt \parskip=5pt \lineskip=3pt \lineskiplimit=2pt "
        r"\relpenalty=9999 \binoppenalty=9999"
    )
    return "\n".join([f"% Needs {PACKAGES}", opening, *top, *page.parts(document.blocks), r"\par\endgroup", ""])


def _math(node: Node, display: bool = False) -> str:
    printed = LatexMath(display).print(node).replace(BREAK, "\\allowbreak\n" if display else r"\allowbreak ")
    style = r"\displaystyle{}" if display else ""
    return "$" + style + (printed or "{}") + "$"


def _displayed(formula: Node, room_for: Node | None = None) -> str:
    room = rf"\hphantom{{{_math(room_for, display=True)}}}" if room_for else ""
    return rf"{{\advance\leftskip 3em\noindent\hspace*{{-2em}}{room}{_math(formula, display=True)}\par}}"


def _prose(words: str) -> str:
    """A very long word gets places to break."""
    breakable = re.sub(r"[!-~]{24}(?=[!-~])", lambda found: found[0] + BREAK, words)
    return r"\allowbreak{}".join(map(escape, breakable.split(BREAK)))


def _marked_up(span: b.Styled | Tex) -> str:
    if isinstance(span, Tex):
        return as_latex(span)
    printed = _prose(span.text)
    for command, applies in (("texttt", span.is_code), ("emph", span.is_italic), ("textbf", span.is_bold)):
        if applies:
            printed = rf"\{command}{{{printed}}}"
    return printed


class _LatexPage:
    def __init__(self, language: str) -> None:
        self.language = language
        self.steps = 0

    def inline(self, item: b.Inline) -> str:
        return inline(item, self.language, _prose, _math, _marked_up)

    def parts(self, blocks: Iterable[b.Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case b.ShownStep():
                    self.steps += 1
                    yield rf"\begin{{itemize}}\item[\textbf{{{self.steps}.}}] {self.inline(block.title)}\par\nopagebreak"
                    yield from (*self.parts(block.blocks), r"\end{itemize}")
                case b.Item():
                    yield rf"\begin{{itemize}}\item[{{{self.inline(block.marker)}}}]"
                    yield from (*self.parts(block.blocks), r"\end{itemize}")
                case b.Together():
                    # TeX may end the page here at no cost, which it does if what follows would not fit.
                    yield from (r"\par\filbreak", *self.parts(block.blocks), r"\par\filbreak")
                case b.Beside():
                    yield from self.parts(block.blocks)
                case b.Space():
                    yield rf"\par\nopagebreak\vspace*{{{block.lines * 7}mm}}"
                case b.Picture():
                    yield self._picture(block)
                case b.Group():
                    rule = r"\noindent\rule[0.5ex]{\linewidth}{0.4pt}\par"
                    yield from (rule + r"\nopagebreak", *self.parts(block.blocks), r"\medskip")
                case b.Heading():
                    self.steps = 0
                    yield rf"\subsection*{{{self.inline(block.text)}}}"
                case b.Paragraph():
                    yield self.inline(block.text) + r"\par"
                case b.Verbatim():
                    lines = (_prose(line).replace(" ", r"\ ") for line in printable(block.text).splitlines())
                    yield (
                        r"{\ttfamily\footnotesize\parskip=0pt "
                        + "".join(rf"\mbox{{}}{line}\par " for line in lines)
                        + "}"
                    )
                case b.Marked():
                    yield rf"\begin{{itemize}}\item[{{{block.number} {escape(block.sign)}}}] \texttt{{{self.inline(block.text)}}}\par"
                    yield from (*(self.inline(note) + r"\par" for note in block.notes), r"\end{itemize}")
                case b.Display():
                    yield _displayed(block.formula)
                case b.Equation():
                    yield _displayed(chain(block), room_for=ghost(block))
                case b.Values() | b.TextTable():
                    yield from self._table(grid(block))
                case Figure():
                    yield r"\begin{minipage}{\linewidth}\centering"
                    yield from _tikz(block)
                    yield rf"\par{{\small {self.inline(block.caption)}\par}}\end{{minipage}}\par"

    def _picture(self, picture: b.Picture) -> str:
        """The file lies beside the document. TeX reads no SVG, so a line names that."""
        if picture.name.endswith(".svg"):
            return self.inline(say("see-picture", what=picture.description, file=picture.name)) + r"\par"
        size = r"width=0.8\linewidth, height=60mm, keepaspectratio"
        return rf"{{\centering\includegraphics[{size}]{{{picture.name}}}\par}}"

    def _table(self, table: Grid) -> Iterator[str]:
        shares = column_shares(table, self.language)
        count = len(table.header or table.rows[0])
        if shares:
            room = rf"(\linewidth-{2 * count + 1}\tabcolsep)"
            widths = (rf"\dimexpr{room}*{round(1000 * share)}/1000\relax" for share in shares)
            columns = "".join(rf">{{\raggedright\arraybackslash}}p{{{width}}}" for width in widths)
        else:
            columns = "l" * count
        # A longtable continues over pages, but lines up its heading only on a second run, so short tables do without.
        kind = "longtable" if shares or len(table.rows) > 20 else "tabular"
        size = r"\footnotesize\tabcolsep=3pt " if shares else r"\small"
        yield "{" + size + r"\LTpre=4pt \LTpost=4pt \LTleft=\dimexpr\textwidth-\linewidth\relax"
        yield rf"\begin{{{kind}}}{{{columns}}}\toprule"
        if table.header:
            on_every_page = r"\endhead" if kind == "longtable" else ""
            yield " & ".join(map(self.inline, table.header)) + r" \\ \midrule" + on_every_page
        yield from (r"\relax " + " & ".join(map(self.inline, row)) + r" \\" for row in table.rows)
        yield rf"\bottomrule\end{{{kind}}}\par}}"


def _colour(code: str) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(code))


def _options(pen: Pen | None, fill: str | None) -> str:
    options = [f"fill={_colour(fill)}"] if fill else []
    if pen:
        options += [f"draw={_colour(pen.colour)}", f"line width={short(pen.width)}pt"]
    if pen and pen.dash:
        dashes = (f"{'off' if index % 2 else 'on'} {short(length)}pt" for index, length in enumerate(pen.dash))
        options.append(f"dash pattern={' '.join(dashes)}")
    return ", ".join(options)


def _tikz(figure: Figure) -> Iterator[str]:
    scene = scene_of(figure)
    scale = min(1.0, _WIDTH / scene.width, _HEIGHT / scene.height)

    def at(point: Spot) -> str:
        return f"({short(point[0] * scale)},{short(-point[1] * scale)})"

    yield rf"\begin{{tikzpicture}}[x=1pt, y=1pt]\useasboundingbox (0,0) rectangle {at((scene.width, scene.height))};"
    for item in scene.items:
        match item:
            case Path():
                corners = [at(point) for point in item.points]
                closing = " -- cycle" if item.fill else ""
                yield rf"\path[{_options(item.pen, item.fill)}] {' -- '.join(corners)}{closing};"
            case Box(centre=(x, y), size=(wide, high)):
                corners = [at((x - wide / 2, y - high / 2)), at((x + wide / 2, y + high / 2))]
                yield rf"\path[{_options(item.pen, item.fill)}, rounded corners={short(item.corner * scale)}pt] {' rectangle '.join(corners)};"
            case Label():
                anchor = {"start": "mid west", "middle": "center", "end": "mid east"}[item.anchor]
                options = (
                    f"anchor={anchor}, inner sep=0, scale={short(scale * item.size / 11)}, text={_colour(item.colour)}"
                )
                yield rf"\node[{options}] at {at(item.at)} {{{_math(item.formula)}}};"
    yield r"\end{tikzpicture}"
