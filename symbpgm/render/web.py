"""HTML: one self-contained page, with no script and nothing fetched. The markup is in `templates`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup, escape

from symbpgm.document import blocks as b
from symbpgm.document.figures import Figure
from symbpgm.document.tex import Tex
from symbpgm.notation.tree import Node
from symbpgm.render import common, math_font, svg
from symbpgm.render.mathml import mathml
from symbpgm.render.tex_math import as_mathml
from symbpgm.support.errors import printable
from symbpgm.support.templates import template
from symbpgm.support.wording import say

Address = Callable[[b.Picture], str]
_KINDS = (
    (b.ShownStep, "step"),
    (b.Item, "item"),
    (b.Together, "together"),
    (b.Beside, "beside"),
    (b.Space, "space"),
    (b.Picture, "picture"),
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


def render(document: b.Document, language: str, font: str | None = None) -> str:
    """`font` is a subset that was made beforehand, for where none can be made."""
    article = fragment(document, language)
    return template("symbpgm.render", "page.html").render(
        language=language,
        title=common.inline(document.title, language),
        article=Markup(article),
        font=font or math_font.for_page(article),
    )


def fragment(document: b.Document, language: str = "en") -> str:
    """The page's content with its own styles, which touch nothing around it in a notebook."""
    return template("symbpgm.render", "article.html").render(
        page=_WebPage(language),
        document=document,
        has_steps=sum(isinstance(block, b.ShownStep) for block in document.blocks) > 1,
    )


def line(item: b.Inline, language: str) -> str:
    return str(_WebPage(language).inline(item))


def unstyled(blocks: Iterable[b.Block], language: str, address: Address, draws_inline: bool = True) -> str:
    """Blocks for another system's page, where our styles and the controls that need them are missing.

    `address` says where that system finds a picture. Where it drops inline SVG, our figures become pictures too.
    """
    page = _WebPage(language, has_styles=False, address=address, draws_inline=draws_inline)
    return template("symbpgm.render", "unstyled.html").render(page=page, blocks=blocks).strip()


def _marked_up(span: b.Styled | Tex) -> str:
    if isinstance(span, Tex):
        return as_mathml(span)
    printed = str(escape(span.text))
    for tag, applies in (("code", span.is_code), ("em", span.is_italic), ("strong", span.is_bold)):
        if applies:
            printed = f"<{tag}>{printed}</{tag}>"
    return printed


@dataclass
class _WebPage:
    """What the templates call."""

    language: str
    has_styles: bool = True
    address: Address = common.data_address
    draws_inline: bool = True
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
        return Markup(common.inline(item, self.language, escape, mathml, _marked_up))

    def sentence(self, key: str) -> Markup:
        return self.inline(say(key))

    def displayed(self, formula: Node) -> Markup:
        return Markup(mathml(formula, display=True))

    def drawn(self, figure: Figure) -> Markup:
        drawing = svg.drawn(figure, self.language)
        if self.draws_inline:
            return Markup(drawing)
        description = common.inline(figure.caption or say("the-graph"), self.language)
        return self.image(b.picture(drawing.encode(), "svg", description=description))

    def image(self, picture: b.Picture) -> Markup:
        return Markup('<img src="{}" alt="{}" style="max-width: 100%">').format(
            self.address(picture), printable(picture.description)
        )
