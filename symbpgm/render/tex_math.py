"""An instructor's TeX in MathML, Typst and LaTeX."""

import re
from collections.abc import Callable
from html import escape

from symbpgm.document.tex import ACCENTS, MathPart, Tex
from symbpgm.render.latex_math import escape as latex_escape
from symbpgm.render.typeset import UNBROKEN

_WITH_LIMITS = ("∑", "∏", "⋃", "⋂", "⋁", "⋀", "max", "min", "lim", "sup", "inf")


def as_mathml(tex: Tex) -> str:
    opening = '<math display="block">' if tex.is_display else "<math>"
    return f"{opening}{_mathml(tex.root)}</math>"


def _mathml(part: MathPart, stretches: bool = False) -> str:
    tag, attributes = part.tag, ""
    last = len(part.children) - 1
    is_fenced = part.variant == "fenced"
    inside = "".join(_mathml(child, is_fenced and place in (0, last)) for place, child in enumerate(part.children))
    if tag in ("msub", "msubsup") and part.children[0].text in _WITH_LIMITS:
        tag = "munder" if tag == "msub" else "munderover"
    if tag == "msup" and part.children[1].text in ("′", "″"):
        tag = "mrow"  # the font's prime is raised already
    if tag == "mspace":
        attributes = f' width="{part.variant}"'
    elif tag == "mo":
        attributes = f' stretchy="{str(stretches or part.text == "⏟").lower()}"'
        if part.text in _WITH_LIMITS:
            attributes += ' movablelimits="true" lspace="0"'
    elif tag == "mover" and part.children[1].text in ACCENTS:
        attributes = ' accent="true"'
    elif part.variant == "bare":
        attributes = ' linethickness="0"'
    elif part.variant == "normal":
        attributes = ' mathvariant="normal"'
    elif part.variant == "bold":
        attributes = ' style="font-weight: bold"'
    elif part.variant in ("left", "right"):
        attributes = f' style="text-align: {part.variant}; text-align: -webkit-{part.variant}; padding: .2em"'
    after_a_function = '<mspace width="0.1em"></mspace>' if tag == "mi" and len(part.text) > 1 else ""
    element = f"<{tag}{attributes}>{escape(part.text)}{inside}</{tag}>"
    return f"<mrow>{element}{after_a_function}</mrow>" if after_a_function else element


def as_typst(tex: Tex, literal: Callable[[str], str]) -> str:
    """`literal` makes a string of Typst. Every other character is written as its code, so none is ever markup."""

    def printed(part: MathPart) -> str:
        parts = [printed(child) or '""' for child in part.children]
        match part.tag:
            case "mfrac" if part.variant == "bare":
                return f"vec(delim: #none, {parts[0]}, {parts[1]})"
            case "mfrac":
                return f"frac({parts[0]}, {parts[1]})"
            case "msqrt":
                return f"sqrt({' '.join(parts)} zws)"
            case "mroot":
                return f"root({parts[1]}, {parts[0]})"
            case "mover" if part.children[1].text in ACCENTS:
                return f"accent({parts[0]}, {_coded(ACCENTS[part.children[1].text])})"
            case "munder" if part.children[1].text == "⏟":
                return f"underbrace({parts[0]})"
            case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
                base = parts[0] if part.tag.startswith("ms") else f"limits({parts[0]})"
                sides = {"msup": "t", "mover": "t"}.get(part.tag, "bt")
                return f"attach({base}, {', '.join(map('{}: {}'.format, sides, parts[1:]))})"
            case "mtable":
                is_aligned = any(cell.variant for row in part.children for cell in row.children)
                return f"mat(delim: #none, align: #{'left' if is_aligned else 'center'}, {'; '.join(parts)})"
            case "mtr":
                return ", ".join(parts)
            case "mspace":
                return f"#h({part.variant});"
            case "mrow" if part.variant == "fenced":
                return f"lr({' '.join(parts)})"
        return _typst_text(part, literal) if part.text else " ".join(parts)

    body = printed(tex.root).strip() or '""'
    if tex.is_display:
        return f"$ {body} $"
    return f"#box[${body}$];" if len(str(tex)) <= UNBROKEN else f"${body}$"


def _coded(text: str) -> str:
    return " ".join(c if c.isascii() and c.isalpha() else f"\\u{{{ord(c):x}}}" for c in text)


def _typst_text(part: MathPart, literal: Callable[[str], str]) -> str:
    text = part.text
    if part.tag == "mtext":
        printed = literal(text)
    elif re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
        printed = text
    elif text.endswith("\u0338"):
        printed = f'class("relation", cancel({_coded(text[:-1])}))'
    elif len(text) > 1:
        printed = f"op({literal(text)}, limits: #{str(text in _WITH_LIMITS).lower()})"
    else:
        printed = _coded(text)
    style = {"normal": "upright", "bold": "bold"}.get(part.variant)
    return f"{style}({printed})" if style else printed


def as_latex(tex: Tex) -> str:
    """The source itself, where a character such as θ, which TeX takes only as a command, is spelled out."""
    source = re.sub(r"[^\x00-\x7f]+", lambda found: rf"\text{{{latex_escape(found[0])}}}", tex.source)
    return rf"\[{source}\]" if tex.is_display else f"${source or '{}'}$"
