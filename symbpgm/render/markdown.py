"""Markdown as GitHub renders it, with its mathematics and Mermaid pictures."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from symbpgm.document import blocks as b
from symbpgm.document.figures import Diagram
from symbpgm.document.tex import Tex
from symbpgm.notation import tree
from symbpgm.notation.printing import BREAK, Printer, text
from symbpgm.notation.tree import Node
from symbpgm.render.common import Grid, chain, data_address, grid, inline
from symbpgm.render.latex_math import LatexMath
from symbpgm.support.errors import printable

_LINE = 220


def render(document: b.Document, language: str) -> str:
    page = _MarkdownPage(language)
    top = [f"# {page.inline(document.title)}"]
    if document.subtitle:
        top.append(page.inline(document.subtitle))
    return "\n\n".join([*top, *page.parts(document.blocks)]) + "\n"


def escape(words: str) -> str:
    marked = re.sub(r"[\\`*_\[\]<>|#~&!$@]|^[-+=]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.", r"\\\g<0>", words)
    return marked.replace(r"\$", "<span>$</span>").replace(r"\<", "&lt;")


def _marked_up(span: b.Styled | Tex) -> str:
    if isinstance(span, Tex):
        source = span.source.replace("`", "'").replace("|", r"\vert ").replace(r"\\vert ", r"\Vert ")
        return _fenced("math", source) if span.is_display else f"$`{source}`$"
    printed = escape(span.text)
    stars = "*" * (2 * span.is_bold + span.is_italic)
    if not span.is_code and re.fullmatch(r"\w(?:.*\w)?", span.text):
        return stars + printed + stars
    # Stars do not mark a run that begins or ends with a space or a sign, and these elements do.
    for tag, applies in (("code", span.is_code), ("em", span.is_italic), ("strong", span.is_bold)):
        if applies:
            printed = f"<{tag}>{printed}</{tag}>"
    return printed


def _is_typeset(node: Node) -> bool:
    """MathJax has no way to escape a sign inside text, so a formula with an odd name is shown as plain text."""
    names = (getattr(part, field, "") for part in node.walk() for field in ("name", "variable", "state", "text"))
    return not any(re.search(r"[^\w .'+/→{}-]|^[^_]*[{}]", name) for name in names)


class _MarkdownMath(LatexMath):
    def word(self, word: str, upright: bool = True) -> str:
        plain = super().word
        return r"\_".join(plain(part, upright) if part else "" for part in word.split("_"))


class _MarkdownPage:
    def __init__(self, language: str) -> None:
        self.language = language
        self.steps = 0

    def inline(self, item: b.Inline) -> str:
        return inline(item, self.language, escape, self._formula, _marked_up)

    def _formula(self, node: Node) -> str:
        if not _is_typeset(node) or isinstance(node, tree.State | tree.Number):
            return escape(text(node))
        return " ".join(f"$`{line}`$" for line in _lines(_MarkdownMath(stacked=False).print(node)))

    def parts(self, blocks: Iterable[b.Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case b.ShownStep():
                    self.steps += 1
                    yield f"**{self.steps}.** {self.inline(block.title)}"
                    yield from self.parts(block.blocks)
                case b.Item():
                    yield self._item(block)
                case b.Together() | b.Beside():
                    yield from self.parts(block.blocks)
                case b.Picture():
                    yield f"![{self.inline(block.description)}]({data_address(block)})"
                case b.Group():
                    yield from ("---", *self.parts(block.blocks))
                case b.Heading():
                    self.steps = 0
                    yield f"## {self.inline(block.text)}"
                case b.Paragraph():
                    yield self.inline(block.text).lstrip()
                case b.Verbatim():
                    yield _fenced("text", printable(block.text))
                case b.Marked():
                    yield f"**{block.number}** {block.sign} {self.inline(block.text)}"
                    yield from (f"> {self.inline(note)}" for note in block.notes)
                case b.Display():
                    yield _displayed(block.formula)
                case b.Equation():
                    yield _displayed(chain(block))
                case b.Values() | b.TextTable():
                    yield self._table(grid(block))
                case Diagram():
                    yield _fenced("mermaid", "\n".join(_mermaid(block)))
                    if block.caption:
                        yield self.inline(block.caption)

    def _item(self, item: b.Item) -> str:
        body = "\n\n".join(self.parts(item.blocks))
        if not item.marker:
            return textwrap.indent(body, "> ", lambda _: True)
        if item.marker == "•" or re.fullmatch(r"[0-9]+\.", item.marker):
            marker = item.marker.replace("•", "-") + " "
            return marker + textwrap.indent(body, " " * len(marker))[len(marker) :]
        begins_with_words = bool(item.blocks) and isinstance(item.blocks[0], b.Paragraph) and not body.startswith("```")
        return f"**{self.inline(item.marker)}**" + (" " if begins_with_words else "\n\n") + body

    def _table(self, table: Grid) -> str:
        count = len(table.header or table.rows[0])
        header = [self.inline(cell) for cell in table.header or [""] * count]
        rule = ["---"] * count
        rows = [[self.inline(cell) for cell in row] for row in table.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _lines(latex: str) -> list[str]:
    lines = [""]
    for piece in latex.split(BREAK):
        is_full = len(lines[-1]) + len(piece) > _LINE
        is_in_long_number = piece.isdigit() and len(lines[-1]) >= 70 and lines[-1][-70:].isdigit()
        if is_full or is_in_long_number:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]


def _displayed(node: Node) -> str:
    if not _is_typeset(node):
        return _fenced("text", Printer().print(node).replace(BREAK, "").strip())
    lines = _lines(_MarkdownMath().print(node))
    aligned = "\\begin{aligned}\n&" + " \\\\\n&\\quad ".join(lines) + "\n\\end{aligned}"
    return _fenced("math", lines[0] if len(lines) == 1 else aligned)


def _fenced(kind: str, content: str) -> str:
    longest_run = max(map(len, re.findall("`+", content)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{kind}\n{content}\n{fence}"


def _mermaid(diagram: Diagram) -> Iterator[str]:
    def label(node: Node) -> str:
        return '"' + re.sub(r"[^\w ,']", lambda found: f"#{ord(found[0])};", text(node)) + '"'

    number = {vertex.name: index for index, vertex in enumerate(diagram.vertices)}
    styles = {"observed": "fill:#bbb,color:#000", "asked": "stroke-width:3px", "gone": "stroke-dasharray:2 3"}
    styles["hidden"] = "stroke-dasharray:5 3"
    yield "graph TD"
    for index, vertex in enumerate(diagram.vertices):
        shown = label(tree.Row((vertex.label, "✗")) if "blocker" in vertex.marks else vertex.label)
        outlines = {
            "variable": f"(({shown}))",
            "factor": f"[{shown}]",
            "cluster": f"([{shown}])",
            "utility": f"{{{shown}}}",
        }
        yield f"  n{index}{outlines[vertex.shape]}"
        if style := ",".join(styles[mark] for mark in styles if mark in vertex.marks):
            yield f"  style n{index} {style}"
    for edge in diagram.edges:
        line, arrow = {"": ("---", "-->"), "added": ("-.-", "-.->"), "trail": ("===", "==>")}[edge.stroke]
        link = arrow if edge.directed else line
        if edge.label:
            link += f"|{label(edge.label)}|"
        yield f"  n{number[edge.tail]} {link} n{number[edge.head]}"
