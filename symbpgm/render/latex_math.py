"""Formulas in LaTeX, in the subset that GitHub's Markdown and Jupyter also render."""

import re

from symbpgm.notation.names import LETTERS
from symbpgm.render.typeset import Typesetter

_GREEK = {letter: rf"\{name} " for name, letter in LETTERS.items()} | {"ε": r"\varepsilon "}
GLYPHS = {
    "−": "-", "·": r"\cdot ", "×": r"\times ", "|": r"\mid ", "≈": r"\approx ", "≠": r"\neq ", "≥": r"\geq ",
    "≤": r"\leq ", "∝": r"\propto ", "¬": r"\neg ", "∨": r"\vee ", "⊕": r"\oplus ", "∧": r"\wedge ", "→": r"\rightarrow ",
    "←": r"\leftarrow ", "—": r"\mathbin{-}", "⊥": r"\perp ", "∅": r"\emptyset ", "∞": r"\infty ", "{": r"\lbrace ",
    "}": r"\rbrace ", "′": r"{}^{\prime}", "𝔼": r"\mathbb{E}", "P̃": r"\tilde{P}", "∈": r"\in ", "…": r"\ldots ",
    "∂": r"\partial ", "✓": r"\checkmark ", "✗": r"\times ", "∩": r"\cap ", "‖": r"\Vert ", "∼": r"\sim ",
    "Σ": r"\Sigma ", "[": r"\lbrack ", "]": r"\rbrack ",
}  # fmt: skip
_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {"[": "{[}", "]": "{]}"}
_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"}
_ESCAPES |= {
    c: rf"\ensuremath{{{code.strip()}}}" for c, code in (_GREEK | GLYPHS).items() if len(c) == 1 and ord(c) > 255
}
_ESCAPES |= {raised: rf"\textsuperscript{{{n}}}" for n, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")} | {"\u0303": r"\~{}"}
_ESCAPES |= {"—": "---", "–": "--{}", "…": r"\ldots{}"} | {
    chr(0x2080 + n): rf"\textsubscript{{{n}}}" for n in range(10)
}


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(str.maketrans(_ESCAPES)))


class LatexMath(Typesetter):
    def italic(self, letter: str) -> str:
        return _GREEK.get(letter, letter)

    def word(self, word: str, upright: bool = True) -> str:
        if word.isascii() and word.isalnum():
            return rf"\{'mathrm' if upright else 'mathit'}{{{word}}}"
        return rf"\text{{{escape(word)}}}"

    def digits(self, digits: str) -> str:
        return digits

    def glyph(self, sign: str) -> str:
        plain = sign.removeprefix("tight ")
        code = GLYPHS.get(plain, plain)
        # In braces, a sign gets no space around it.
        return f"{{{code}}}" if sign.startswith("tight ") else code

    def scripted(self, base: str, script: str, above: bool) -> str:
        braced = f"{{{base}}}" if re.search(r"[_^]", base) and not base.endswith(")") else base
        return f"{braced}{'^' if above else '_'}{{{script}}}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def tall_bracket(self, inside: str) -> str:
        return rf"\left({inside}\right)"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def big(self, operator: str, index: str) -> str:
        return r"\int " if operator == "integral" else rf"\{operator}_{{{index}}}"

    def grid(self, rows: list[list[str]]) -> str:
        return r"\begin{pmatrix}" + r" \cr ".join(" & ".join(row) for row in rows) + r"\end{pmatrix}"

    def thin_space(self) -> str:
        return r"\,"
