"""Formulas in MathML Core, which browsers typeset with no script."""

from html import escape

from symbpgm.notation.printing import BREAK
from symbpgm.notation.tree import Node
from symbpgm.render.typeset import Typesetter

_ORDINARY = "∅∞…∂Σ✓✗𝔼"
_TIGHT = "()[]{}/¬′!"


class MathML(Typesetter):
    def italic(self, letter: str) -> str:
        return f"<mi>{letter}</mi>"

    def word(self, word: str, upright: bool = True) -> str:
        style = "" if upright else ' class="name"'
        return f"<mtext{style}>{escape(word).replace(' ', '&nbsp;')}</mtext>"

    def digits(self, digits: str) -> str:
        return f"<mn>{digits}</mn>"

    def glyph(self, sign: str) -> str:
        if sign == "P̃":
            return '<mover><mi>P</mi><mo stretchy="false">∼</mo></mover>'
        if sign in _ORDINARY:
            return f'<mi mathvariant="normal">{sign}</mi>'
        plain = escape(sign.removeprefix("tight "))
        # A piece of a broken formula may begin with its operator, so the spaces are given and not left to position.
        if sign in _TIGHT or sign == "tight −":
            after: float = 0
        elif "tight" in sign:
            after = 0.08
        elif sign in "+−·×,;":
            after = 0.2
        else:
            after = 0.28
        before = 0 if sign in ",;:" else after
        return f'<mo stretchy="false" lspace="{before}em" rspace="{after}em">{plain}</mo>'

    def scripted(self, base: str, script: str, above: bool) -> str:
        tag = "msup" if above else "msub"
        tight = script.replace('space="0.2em"', 'space="0.05em"').replace('space="0.28em"', 'space="0.05em"')
        return f"<{tag}><mrow>{base}</mrow><mrow>{tight}</mrow></{tag}>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac><mrow>{top}</mrow><mrow>{bottom}</mrow></mfrac>"

    def tall_bracket(self, inside: str) -> str:
        return f"<mrow><mo>(</mo>{inside}<mo>)</mo></mrow>"

    def root(self, inside: str) -> str:
        return f"<msqrt>{inside}</msqrt>"

    def big(self, operator: str, index: str) -> str:
        if operator == "integral":
            return '<mo lspace="0">∫</mo>'
        sign = {"sum": "∑", "prod": "∏"}.get(operator, operator)
        return f'<munder><mo movablelimits="true" lspace="0" rspace="0.17em">{sign}</mo><mrow>{index}</mrow></munder>'

    def grid(self, rows: list[list[str]]) -> str:
        cells = ("".join(f"<mtd>{cell}</mtd>" for cell in row) for row in rows)
        return self.tall_bracket("<mtable>" + "".join(f"<mtr>{row}</mtr>" for row in cells) + "</mtable>")

    def thin_space(self) -> str:
        return '<mspace width="0.17em"></mspace>'


def mathml(node: Node, display: bool = False) -> str:
    """One element for each piece, since a browser breaks lines between elements and never inside one."""
    opening = '<math displaystyle="true">' if display else "<math>"
    return "<wbr>".join(f"{opening}{piece}</math>" for piece in MathML(display).print(node).split(BREAK) if piece)
