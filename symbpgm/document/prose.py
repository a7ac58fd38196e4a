"""An instructor's prose as blocks. It is plain text, or Markdown in which raw HTML stays text."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from symbpgm.document.blocks import Block, Inline, Item, Paragraph, Picture, Styled, Verbatim, table
from symbpgm.document.tex import Tex, read_tex
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Joined

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_LONGEST = 20_000
# Markdown would not end the emphasis of **注意：** before a Chinese word.
_BOLD_WITH_ITS_SIGN = re.compile(r"\*\*(\w[^*\n]{0,99}?)([：，。；！？])\*\*")
_CHINESE = "[\u2e80-\u9fff\uff00-\uffef]"


def plain_blocks(text: str) -> list[Block]:
    """A blank line begins a paragraph, and so does an item of a list."""
    parts = re.split(r"\n\s*\n|\n(?=\s*(?:[-*•]|\(?\w[.)]) )", text)
    return [Paragraph(" ".join(part.split())) for part in parts if part.strip()]


@functools.cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    # In "costs $5 or $10" no mathematics begins.
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)


@functools.lru_cache(maxsize=1_000)
def _parsed(text: str) -> "SyntaxTreeNode":
    from markdown_it.tree import SyntaxTreeNode

    if len(text) > _LONGEST:
        raise SymbpgmError(f"the text has {len(text):,} characters, and the limit is {_LONGEST:,}.")
    return SyntaxTreeNode(_parser().parse(_BOLD_WITH_ITS_SIGN.sub(r"**\1**\2", text)))


_cached_tex = functools.lru_cache(maxsize=1_000)(read_tex)


@dataclass(frozen=True)
class Markdown:
    picture: Callable[[str], Picture]
    """Opens the image that the text names."""
    fill: Callable[[str], str] = str
    """Fills the gaps in words and in mathematics. What it puts in is never read as Markdown."""

    def blocks(self, text: str) -> list[Block]:
        return list(self._blocks(_parsed(text)))

    def _blocks(self, parent: "SyntaxTreeNode") -> Iterator[Block]:
        for node in parent.children:
            match node.type:
                case "paragraph" | "heading":
                    yield from _paragraphs(list(self._spans(node, Styled("", is_bold=node.type == "heading"))))
                case "bullet_list" | "ordered_list":
                    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                        yield Item(tuple(self._blocks(item)), f"{number}." if node.type == "ordered_list" else "•")
                case "blockquote":
                    yield Item(tuple(self._blocks(node)), "")
                case "fence" | "code_block":
                    yield Verbatim(self.fill(node.content.rstrip("\n")))
                case "math_block":
                    yield Paragraph(_cached_tex(self.fill(node.content), True))
                case "table":
                    header, *rows = (
                        list(map(self._cell, row.children)) for part in node.children for row in part.children
                    )
                    yield table(header, rows) if rows else table((), [header])

    def _cell(self, node: "SyntaxTreeNode") -> Inline:
        spans = tuple(self._spans(node, Styled("")))
        if any(isinstance(span, Picture) for span in spans):
            raise SymbpgmError("an image cannot stand in a table. Put it on a line of its own.")
        return Joined(tuple(replace(span, is_display=False) if isinstance(span, Tex) else span for span in spans))

    def _spans(self, parent: "SyntaxTreeNode", style: Styled) -> Iterator[Styled | Tex | Picture]:
        for node in parent.children:
            match node.type:
                case "text" | "code_inline":
                    yield replace(style, text=self.fill(node.content), is_code=node.type == "code_inline")
                case "softbreak" | "hardbreak":
                    before = node.previous_sibling
                    is_in_chinese = before and before.type == "text" and re.match(_CHINESE, before.content[-1:])
                    yield replace(style, text="" if is_in_chinese else " ")
                case "math_inline" | "math_inline_double":
                    yield _cached_tex(self.fill(node.content), node.type == "math_inline_double")
                case "image":
                    yield replace(self.picture(unquote(str(node.attrs["src"]))), description=self.fill(node.content))
                case "strong":
                    yield from self._spans(node, replace(style, is_bold=True))
                case "em":
                    yield from self._spans(node, replace(style, is_italic=True))
                case "link":
                    yield from self._link(node, style)
                case _:
                    yield from self._spans(node, style)

    def _link(self, node: "SyntaxTreeNode", style: Styled) -> Iterator[Styled | Tex | Picture]:
        """The address is printed, since a sheet is read on paper."""
        yield from self._spans(node, style)
        if node.markup != "autolink":
            yield replace(style, text=f" ({node.attrs['href']})")


def _paragraphs(spans: Sequence[Styled | Tex | Picture]) -> Iterator[Block]:
    """An image or a displayed formula ends one paragraph, and the words after it begin another."""
    words: list[Styled | Tex] = []
    for span in [*spans, None]:
        if isinstance(span, Styled) or (isinstance(span, Tex) and not span.is_display):
            words.append(span)
            continue
        if any(str(each).strip() for each in words):
            yield Paragraph(Joined(tuple(words)))
        words = []
        if span is not None:
            yield span if isinstance(span, Picture) else Paragraph(span)
