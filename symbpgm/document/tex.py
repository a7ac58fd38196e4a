"""Mathematics that an instructor has written in TeX. Only known commands pass, so it can do nothing but typeset."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbpgm.support.errors import SymbpgmError, clipped, nearest, printable

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau upsilon
    phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell
    frac dfrac tfrac binom sqrt sum prod int bigcup bigcap bigvee bigwedge limits displaystyle
    log ln exp max min arg sup inf lim det sin cos tan sinh cosh tanh Pr operatorname
    hat widehat bar overline tilde widetilde vec dot overset underset underbrace
    text textrm textbf textit mathrm mathbf mathit mathcal mathbb mathsf mathtt boldsymbol
    left right big Big bigl bigr Bigl Bigr langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert vert Vert
    lbrace rbrace mid parallel perp top bot not neg lnot land lor wedge vee oplus otimes odot cap cup setminus
    in notin ni subset subseteq supset supseteq emptyset varnothing forall exists infty partial nabla prime
    cdot times div pm mp ast star circ bullet ldots cdots dots vdots ddots colon quad qquad
    le leq ge geq ne neq ll gg approx sim simeq equiv propto triangleq prec succ
    to gets rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow implies iff mapsto begin end
""".split()  # noqa: SIM905
_ENVIRONMENTS = ("matrix", "pmatrix", "bmatrix", "vmatrix", "cases", "aligned")
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.?|\^\^|[{}%#&$]", re.DOTALL)
_SIGNS_AFTER_A_BACKSLASH = "{}|,;:! %&#_$"
# What the converter knows only in another spelling.
_RESPELLED = {
    r"\\arg(?![A-Za-z])": r"\\operatorname{arg}",
    r"\{aligned\}": "{split}",
    r"\\perp\s*(?:\\!\s*)+\\perp": "⫫",
}
_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3}
_SLASH, _STRUCK_OUT = "⧸", "\u0338"
_RELATIONS = "=<>≤≥≠≈∼∝≡∈∉⊂⊆⊃⊇⊥⟂⫫∣→←↔⇒⇐⇔⟹⟺"
_LONGEST = 2_000


@dataclass(frozen=True)
class MathPart:
    """An element of MathML, with only the attributes that every format can follow."""

    tag: str
    text: str = ""
    children: tuple["MathPart", ...] = ()
    variant: str = ""
    """normal or bold for a letter, left or right for a cell, fenced for a row, and bare for a fraction with no line."""

    def __str__(self) -> str:
        parts = [str(child) for child in self.children]
        tight = [part if re.fullmatch(r"[\w.′]*|\(.*\)", part) else f"({part.replace(' ', '')})" for part in parts]
        match self.tag:
            case "mfrac":
                return (", " if self.variant else "/").join(tight)
            case "msqrt":
                return f"√({''.join(parts)})"
            case "mroot":
                return f"{tight[0]}^(1/{tight[1]})"
            case "msup" if set(parts[1]) <= set("′″"):
                return "".join(parts)
            case "msup":
                return f"{parts[0]}^{tight[1]} "
            case "msub" | "munder":
                return f"{parts[0].rstrip()}_{tight[1]} "
            case "msubsup" | "munderover":
                return f"{parts[0]}_{tight[1]}^{tight[2]} "
            case "mover":
                return parts[0] + ACCENTS.get(parts[1].strip(), f"^{tight[1]}")
            case "mtable" | "mtr":
                return ("; " if self.tag == "mtable" else " ").join(parts)
            case "mo" if self.text[:1] in _RELATIONS + "+−·×" and self.text:
                return f" {self.text} "
        is_followed_by_a_space = self.tag == "mspace" or self.text == "," or (self.tag != "mn" and len(self.text) > 1)
        return self.text + "".join(parts) + (" " if is_followed_by_a_space else "")


ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0305", "˙": "\u0307", "→": "\u20d7"}


@dataclass(frozen=True)
class Tex:
    source: str
    root: MathPart
    is_display: bool

    def __str__(self) -> str:
        return re.sub(r" (?=[,)])", "", " ".join(str(self.root).split()))


def read_tex(source: str, is_display: bool = False) -> Tex:
    r"""
    >>> print(read_tex(r"P(R=t \mid W) \propto \frac{\theta_1}{1 + x}"))
    P(R = t ∣ W) ∝ (θ_1)/(1+x)
    """
    from latex2mathml.converter import convert_to_element

    source = " ".join(printable(source).split())
    try:
        _require_harmless(source)
        respelled = source
        for ours, theirs in _RESPELLED.items():
            respelled = re.sub(ours, theirs, respelled)
        return Tex(source, _part(convert_to_element(respelled)), is_display)
    except SymbpgmError as error:
        raise SymbpgmError(f"in the mathematics ${clipped(source)}$, {error}") from None
    except Exception:  # the converter has a class for each fault, with no common base and no message
        raise SymbpgmError(
            f"the mathematics ${clipped(source)}$ is not valid TeX. Look at its ^, _, \\left and \\right."
        ) from None


def _require_harmless(source: str) -> None:
    if len(source) > _LONGEST:
        raise SymbpgmError(f"there are more than {_LONGEST:,} characters, which is the limit.")
    still_open: list[str] = []
    for token in _TOKEN.findall(source):
        name = token[1:]
        if found := re.fullmatch(r"\\(begin|end)\s*\{(.*)\}", token):
            if found[2] not in _ENVIRONMENTS:
                raise SymbpgmError(f"'{found[2]}' is unknown. The environments are {', '.join(_ENVIRONMENTS)}.")
            _nest(still_open, found[2], opens=found[1] == "begin")
        elif token in ("{", "}"):
            _nest(still_open, "{", opens=token == "{")
        elif token in ("&", "\\\\"):
            if not still_open or still_open[-1] == "{":
                raise SymbpgmError(f"{token} belongs in an environment such as aligned or pmatrix.")
        elif token in ("%", "#", "$", "^^", "\\"):
            raise SymbpgmError(f"{token} cannot stand alone. Write a sign such as % as \\%.")
        elif name not in _COMMANDS and name not in _SIGNS_AFTER_A_BACKSLASH:
            guess = nearest(name, _COMMANDS)
            raise SymbpgmError(f"the command {token} is unknown." + (f" Did you mean \\{guess}?" if guess else ""))
    if still_open:
        raise SymbpgmError("a { or a \\begin is never closed.")


def _nest(still_open: list[str], name: str, opens: bool) -> None:
    if opens:
        still_open.append(name)
    elif not still_open or still_open.pop() != name:
        raise SymbpgmError("a } or an \\end closes nothing.")


def _part(element: "Element") -> MathPart:
    children = tuple(map(_part, element))
    import html

    text = re.sub(r"\\([%&#_${}])", r"\1", html.unescape(element.text or ""))
    tag = element.tag
    if len(children) != _ARGUMENTS.get(tag, len(children)):
        raise SymbpgmError("a command lacks an argument.")
    if "\\" in text:
        raise SymbpgmError(f"'{clipped(text, 20)}' cannot be typeset. Text may hold no command.")
    if tag in ("math", "mrow", "mstyle", "mpadded"):
        is_fenced = len(element) > 1 and element[0].get("fence") == "true"
        return MathPart("mrow", "", tuple(_joined(children)), "fenced" if is_fenced else "")
    if tag == "mspace":
        width = element.get("width", "")
        return MathPart(tag, variant=width if re.fullmatch(r"[0-9.]+em", width) else "0em")
    if tag == "mi" and text and text in _RELATIONS:
        tag = "mo"
    variant = element.get("mathvariant") or element.get("columnalign") or ""
    if element.get("linethickness") == "0":
        variant = "bare"
    return MathPart(tag, text, children, variant.removesuffix("-italic"))


def _joined(parts: Sequence[MathPart]) -> Iterator[MathPart]:
    r"""A matrix or a binomial with its brackets, and \not with its sign, become one part."""
    place = 0
    while place < len(parts):
        first, *following = parts[place : place + 3]
        holds_rows = len(following) == 2 and (following[0].tag == "mtable" or following[0].variant == "bare")
        if holds_rows and first.text in ("(", "[", "|"):
            yield MathPart("mrow", "", (first, *following), "fenced")
            place += 3
        elif following and [child.text for child in first.children] == [_SLASH]:
            yield MathPart("mo", following[0].text + _STRUCK_OUT)
            place += 2
        else:
            yield first
            place += 1
