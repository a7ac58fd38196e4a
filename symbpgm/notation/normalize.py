"""Turning LaTeX, Unicode and full-width input into the plain form that the grammar reads."""

import re
import unicodedata

from symbpgm.notation.names import GREEK

FRACTION = "\ue000"
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏ", "0123456789+-()nk", strict=True))
_SIGNS = {
    "−‐‑‒﹣": "-", "–—": "—", "·×⋅∙•∗⊙∘": "*", "÷⁄∕": "/", "∣│": "|", "∶": ":", "⟨〈《〈": "<", "⟩〉》〉": ">", "、": ",",
    "。": ".", "∑": "Σ", "∏": "Π", "′’‘": "'", "⫫⟂": "⊥", "【": "[", "】": "]", "⟶⇒↦": "→", "⟵": "←", "≃≅": "≈", "⌀": "∅",
    "\u200b\u2060\u2061\u2062\ufeff": "",
}  # fmt: skip
_CHARACTERS = {character: sign for characters, sign in _SIGNS.items() for character in characters}
_COMMANDS = {
    **GREEK,
    **{f"var{name}": GREEK[name] for name in ("epsilon", "phi", "theta")},
    **dict.fromkeys(("left", "right", "big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr"), ""),
    **dict.fromkeys(
        (
            "displaystyle",
            "textstyle",
            "scriptstyle",
            "nolimits",
            "vec",
            "limits",
            "boxed",
            "allowbreak",
            "(",
            ")",
            "[",
            "]",
            "!",
        ),
        "",
    ),
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " "), " "),
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"), FRACTION),
    **{name: f" {name}" for name in ("exp", "log", "ln", "cosh", "sinh", "tanh", "max", "Pr")},
    **{
        "cdot": "*",
        "odot": "*",
        "circ": "*",
        "bullet": "*",
        "times": "*",
        "ast": "*",
        "div": "/",
        "mid": "|",
        "vert": "|",
        "lvert": "|",
        "rvert": "|",
        "sum": "Σ",
        "Sigma": "Σ",
    },
    **{"neg": "¬", "lnot": "¬", "sim": "~", "wedge": "∧", "land": "∧", "vee": "∨", "lor": "∨", "ne": "≠", "neq": "≠"},
    **{"sqrt": "√", "langle": "<", "rangle": ">", "to": "→", "rightarrow": "→", "leftarrow": "←", "gets": "←"},
    **{
        "perp": "⊥",
        "approx": "≈",
        "doteq": "≈",
        "simeq": "≈",
        "propto": "∝",
        "infty": "∞",
        "emptyset": "∅",
        "varnothing": "∅",
        "int": "∫",
    },
    **dict.fromkeys(("nonumber", "notag", "hline", "mathbf", "mathcal", "boldsymbol", "bm", "middle", "item"), ""),
    **{
        "in": "∈",
        "oplus": "⊕",
        "prod": "Π",
        "min": " min",
        "ell": "l",
        "cap": "∩",
        "cup": "∪",
        "dots": "...",
        "ldots": "...",
        "le": "≤",
        "leq": "≤",
        "ge": "≥",
        "geq": "≥",
    },
    **{"gg": ">", "gt": ">", "ll": "<", "lt": "<"},
    **{"therefore": "∴", "implies": "∴", "Rightarrow": "∴", "mapsto": "→", "simeq": "≈", "not": "¬", "indep": "⊥"},
    **{"{": "{", "}": "}", "%": "%", "_": "_", "\\": ";"},
}
_MARKUP = re.compile(r"[\\{$`&]")
_SPECIAL = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.)*")
      | [“「](?P<curly>[^”」]*)[”」]
      | (?P<tilde>\\(?:wide)?tilde\s*(?:\{[Pp]\}|[Pp])|[Pp]\u0303)
      | \\(?:text(?:rm|bf|it|tt)?|math(?:rm|it|bf|bb|sf|cal)|operatorname|boldsymbol|bm|emph|underline)\s*\{(?P<styled>[^{}\\]*)\}
      | \\(?:bar|overline)\s*\{(?P<barred>[^{}\\]*)\}
      | \\(?:bar|overline)\s+(?P<lettered>\w)
      | (?P<overbar>\w)[\u0304\u0305]
      | \\sum_(?P<index>[A-Za-z])(?=[Pp]\(|\\)
      | \\(?P<edge>begin|end)\{(?P<environment>\w+\*?)\}
      | \\(?P<command>[A-Za-z]+|.)
      | (?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵏ]+)
      | (?P<comma>\{,\})
      | (?<![\d.．])(?P<point>0。(?=\d+(?![\d.．]))|\d+。(?=\d+(?:[%％。]|\s*$)))
      | (?P<stop>。(?=\d))
      | (?P<dropped>[$`]|&(?=\s*(?:=|\\approx)))
      | [^\x00-\x7f]""",
    re.VERBOSE,
)


def normalize(source: str) -> tuple[str, list[int]]:
    """The plain text, and for each of its characters (and its end) the position in the source.

    >>> normalize("2×p²")
    ('2*p^(2)', [0, 1, 2, 3, 3, 3, 3, 4])
    """
    if source.isascii() and not _MARKUP.search(source):
        return source, list(range(len(source) + 1))
    pieces: list[str] = []
    origins: list[int] = []
    end = 0
    for match in _SPECIAL.finditer(source):
        plain = _plain(match)
        pieces += [source[end : match.start()], plain]
        origins += range(end, match.start())
        origins += [match.start()] * len(plain)
        end = match.end()
    return "".join([*pieces, source[end:]]), [*origins, *range(end, len(source) + 1)]


def _plain(match: re.Match[str]) -> str:
    text = match[match.lastgroup or 0]
    match match.lastgroup:
        case "quoted":
            return text
        case "styled":
            return normalize(text)[0]
        case "curly":
            return f'"{text}"'
        case "tilde":
            return "P̃"
        case "barred" | "lettered" | "overbar":
            return f"¬{text}"
        case "environment":
            if "matrix" not in text:
                return ""
            return "<" if match["edge"] == "begin" else ">"
        case "command":
            return _COMMANDS.get(text, match[0])
        case "raised":  # before NFKC, which would turn 10² into 102
            return f"^({''.join(_RAISED[character] for character in text)})"
        case "index":  # in LaTeX a subscript with no braces is one letter
            return f"Σ_{text} "
        case "comma":
            return ","
        case "point":  # as typed with a Chinese keyboard
            return unicodedata.normalize("NFKC", text).replace("。", ".")
        case "stop":  # the next sentence begins with a number
            return ". "
        case "dropped":
            return ""
    plain = "".join(_CHARACTERS.get(c, c) for c in unicodedata.normalize("NFKC", _CHARACTERS.get(text, text)))
    if "/" in plain and len(plain) > 1:  # ½, which after a digit makes a mixed number and must not multiply
        follows_digit = match.string[match.start() - 1 : match.start()].isdigit()
        return f" {plain}" if follows_digit else f"({plain})"
    return plain
