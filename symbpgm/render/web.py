"""HTML: one self-contained page, with no script and nothing fetched. The markup is in `templates`."""

from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup, escape

from symbpgm.document import blocks as b
from symbpgm.document.figures import Figure
from symbpgm.notation.tree import Node
from symbpgm.render import common, svg
from symbpgm.render.mathml import mathml
from symbpgm.support.errors import printable
from symbpgm.support.templates import template
from symbpgm.support.wording import say

_KINDS = (
    (b.ShownStep, "step"),
    (b.Group, "result"),
    (b.Heading, "heading"),
    (b.Paragraph, "paragraph"),
    (b.Verbatim, "verbatim"),
    (b.Marked, "marked"),
    (b.Display, "display"),
    (b.Equation, "equation"),
    (b.Values, "table"),
    (b.TextTable, "table"),
    (Figure, "figure"),
)


def render(document: b.Document, language: str) -> str:
    return _filled("page.html", document, language)


def fragment(document: b.Document, language: str = "en") -> str:
    """The page's content with its own styles, which touch nothing around it in a notebook."""
    return _filled("article.html", document, language)


def unstyled(blocks: Iterable[b.Block], language: str) -> str:
    """Blocks for another system's page, where our styles and the controls that need them are missing."""
    page = _WebPage(language, has_styles=False)
    return template("symbpgm.render", "unstyled.html").render(page=page, blocks=blocks).strip()


def _filled(name: str, document: b.Document, language: str) -> str:
    return template("symbpgm.render", name).render(
        page=_WebPage(language),
        document=document,
        title=common.inline(document.title, language),
        has_steps=sum(isinstance(block, b.ShownStep) for block in document.blocks) > 1,
    )


@dataclass
class _WebPage:
    """What the templates call."""

    language: str
    has_styles: bool = True
    steps: int = 0

    chain = staticmethod(common.chain)
    ghost = staticmethod(common.ghost)
    grid = staticmethod(common.grid)
    printable = staticmethod(printable)

    def kind(self, block: b.Block) -> str:
        return next((name for kind, name in _KINDS if isinstance(block, kind)), "unseen")

    def next_number(self) -> int:
        self.steps += 1
        return self.steps

    def heading(self, block: b.Heading) -> Markup:
        self.steps = 0
        return self.inline(block.text)

    def inline(self, item: b.Inline) -> Markup:
        return Markup(common.inline(item, self.language, escape, mathml))

    def sentence(self, key: str) -> Markup:
        return self.inline(say(key))

    def displayed(self, formula: Node) -> Markup:
        return Markup(mathml(formula, display=True))

    def drawn(self, figure: Figure) -> Markup:
        return Markup(svg.drawn(figure, self.language))
