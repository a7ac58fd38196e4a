"""HTML: one self-contained page, with no script and nothing fetched."""

import functools
import re
from collections.abc import Iterable, Iterator
from html import escape
from importlib import resources

from symbpgm.document import blocks as b
from symbpgm.document.figures import Figure
from symbpgm.render import svg
from symbpgm.render.common import Grid, chain, ghost, grid, inline
from symbpgm.render.mathml import mathml
from symbpgm.support.errors import printable
from symbpgm.support.wording import say


@functools.cache
def _style() -> str:
    return (resources.files(__package__) / "page.css").read_text(encoding="utf-8")


def render(document: b.Document, language: str) -> str:
    return (
        f'<!doctype html>\n<html lang="{language}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{escape(inline(document.title, language))}</title>\n</head>\n"
        f'<body style="margin: 0">\n{fragment(document, language)}</body>\n</html>\n'
    )


def fragment(document: b.Document, language: str = "en") -> str:
    """The page's content with its own styles, which touch nothing around it in a notebook."""
    page = _WebPage(language)
    subtitle = f"<p>{page.inline(document.subtitle)}</p>" if document.subtitle else ""
    lecture = f'<label class="lecture"><input type="checkbox"> {page.inline(say("one-at-a-time"))}</label>'
    stepped = sum(isinstance(block, b.ShownStep) for block in document.blocks) > 1
    header = (
        f"<header><h1>{page.inline(document.title)}</h1>{subtitle}{lecture * stepped}</header>"
        if document.title
        else ""
    )
    body = "\n".join(page.parts(document.blocks))
    return f'<article class="symbpgm" lang="{language}">\n<style>\n{_style()}</style>\n{header}\n{body}\n</article>\n'


def unstyled(blocks: Iterable[b.Block], language: str) -> str:
    """Blocks for another system's page, where our styles and the controls that need them are missing."""
    markup = re.sub(
        r'<label class="next">.*?</label>|<details open>.*?</details>', "", "".join(_WebPage(language).parts(blocks))
    )
    markup = markup.replace('class="ghost"', "hidden").replace(".</span>", ". </span>")
    return markup.replace("<table>", '<table class="table table-sm w-auto">')


class _WebPage:
    def __init__(self, language: str) -> None:
        self.language = language
        self.steps = 0

    def inline(self, item: b.Inline) -> str:
        return inline(item, self.language, escape, mathml)

    def parts(self, blocks: Iterable[b.Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case b.ShownStep():
                    self.steps += 1
                    yield f'<section class="step"><p><span class="number">{self.steps}.</span>{self.inline(block.title)}</p>'
                    yield from self.parts(block.blocks)
                    yield f'<label class="next"><input type="checkbox"> {self.inline(say("next-step"))}</label></section>'
                case b.Group():
                    yield from ('<section class="result">', *self.parts(block.blocks), "</section>")
                case b.Heading():
                    self.steps = 0
                    yield f"<h2>{self.inline(block.text)}</h2>"
                case b.Paragraph():
                    yield f"<p>{self.inline(block.text)}</p>"
                case b.Verbatim():
                    yield f"<pre>{escape(printable(block.text))}</pre>"
                case b.Marked():
                    notes = "".join(f'<p class="note">{self.inline(note)}</p>' for note in block.notes)
                    mark = f'<span class="number">{block.number} {block.sign}</span>'
                    yield f'<div class="marked">{mark}<code>{self.inline(block.text)}</code>{notes}</div>'
                case b.Display():
                    yield f'<div class="formula">{mathml(block.formula, display=True)}</div>'
                case b.Equation():
                    room = (
                        f'<span class="ghost" aria-hidden="true">{mathml(left, True)}</span>'
                        if (left := ghost(block))
                        else ""
                    )
                    yield f'<div class="formula">{room}{mathml(chain(block), display=True)}</div>'
                case b.Values() | b.TextTable():
                    yield from self._table(grid(block))
                case Figure():
                    caption = f"<figcaption>{self.inline(block.caption)}</figcaption>" if block.caption else ""
                    yield f"<figure>{svg.drawn(block, self.language)}{caption}</figure>"

    def _table(self, table: Grid) -> Iterator[str]:
        def row(cells: Iterable[b.Inline], tag: str) -> str:
            opening = {table.arithmetic: f'<{tag} class="working">'}
            return (
                "<tr>"
                + "".join(f"{opening.get(i, f'<{tag}>')}{self.inline(cell)}</{tag}>" for i, cell in enumerate(cells))
                + "</tr>"
            )

        if table.arithmetic is not None:
            yield f"<details open><summary>{self.inline(say('arithmetic'))}</summary></details>"
        yield (
            '<div class="table"><table>' + f"<thead>{row(table.header, 'th')}</thead>" * bool(table.header) + "<tbody>"
        )
        yield from (row(cells, "td") for cells in table.rows)
        yield "</tbody></table></div>"
