"""Taking Markdown, LaTeX and the output of Python out of a line, so that plain characters are left."""

import re
import unicodedata

from symbpgm.model.model import Model
from symbpgm.notation.names import is_word
from symbpgm.notation.normalize import normalize
from symbpgm.reading import numbers

_OUTPUT = re.compile(
    r"^\s*Out ?\[\d*\]:|, ?dtype=[\w.]+|\b(?:(?:np|numpy|torch)\.)?(?:array|tensor|\w*EdgeView|NodeView|frozenset)(?=\()"
)
_WRAPPED_NUMBER = re.compile(
    r"\b(?:np\.)?(?:float\d*|u?int\d+)\(([-\d.e]+)\)|\b(?:Fraction|Rational)\( ?(-?\d+), ?(\d+) ?\)"
)
_INDEXED = re.compile(r"(?<=[A-Za-zα-ω])\[(\d{1,3})\](?= ?=)")
_POINT_OF_A_FLOAT = re.compile(r"(?<=\d)\.(?= *[,\]]| +-?\d[\d. -]*\])")
_POINTS = re.compile(r"(?<=\d) ?(?:percentage points?|个百分点)")
_MODULE = re.compile(r"\b(?:np|numpy|math|sp|sympy|torch)\.(?=(?:exp|log|sqrt|cosh|sinh|tanh|pi)\b)")
# Between two numbers, and not inside one: 3，4 and 30、500 and 69/397,328/397.
_PAUSE_WITH_NO_SPACE = re.compile(r"(?<=\d)(?:，(?=\d)(?!\d{3}(?![\d.]))|、(?=[\d.]))|(/\d+)[,，](?=\d+/)")
_CHINESE_PAIR = re.compile(r"([(（]\d+)，(?=\d+[)）])")
_STEP_IN_A_LINE = re.compile(r"(?<=[。；;]) ?[①-⑳]")
_STEP_AFTER_A_NUMBER = re.compile(r"(?<=[0-9%％]) ?[①-⑳]")
_PROSE_BEFORE_A_TERM = re.compile(r"(?<=[一-鿿])(?=P[(（])")
_VECTOR_BEFORE_A_RELATION = re.compile(r"(<[^<>=,，]{1,200}[,，][^<>=]{1,200}>)=")
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,300}~~|\\sout\{[^{}]*\}|^\$?\\cancel\{[^{}]*\}\$?$")
_RAISED_PRODUCT = re.compile(r"⁻?[⁰¹²³⁴-⁹]{1,6}[ᴬ-ᴾᵃ-ᵛ]{1,3}")
EMPHASIS = re.compile(r"(?<![A-Za-z\d)*^])(\*\*|__|\*)(?=[^\s*])([^*\n]{0,300}?[^\s*])\1(?![A-Za-z\d*])")
_BOLD = re.compile(
    r"(?<![A-Za-z\d)*])\*\*(?=[^\s*])((?:[^*\n]|\*(?!\*)){1,300})(?:(?<=[一-鿿：])\*\*|(?<=\S)\*\*(?![A-Za-z\d*]))"
)
_NOTES_ON_LATEX = re.compile(
    r"\\(?:tag|label)\{[^{}]*\}|(?<=\S)\s{3}\(\d\d?\)$|(?<=\\begin\{tabular\})\{[^{}]*\}|(?<=\\begin\{array\})\{[^{}]*\}"
)
_BRACE_WITH_LABEL = re.compile(r"\\(?:under|over)brace\{((?:[^{}]|\{[^{}]*\})*)\}[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\w)")
_THIN_SPACE_IN_NUMBER = re.compile(r"(?<=\d)\\,(?=\d{3}(?![\d.]))")
_QUOTED = re.compile(r"""(?<![\w)])'([^'\n]{1,60})'(?!\w)|"([^"\\\n]{1,200})\"""")
_SIGMA_SQUARED = re.compile(r"(?:σ|sigma)\^(?:2|\(2\)|\{2\})(?= ?(?:[=≈:]|is))")
_SMALL_TILDE = re.compile(r"\bp[~\u0303](?=\()")
_AND_BETWEEN_SETS = re.compile(r"(?<=\}) ?& ?(?=\{)")
_LONE_EMPTY_SET = re.compile(r"^\s*(?:∅|\{ ?\})(?=\s*[,.(—-])")
_CONTRACTIONS = {
    r"\b[Cc]an(?:'t|not)\b": "can not",
    r"\bw\.p\b\.?": "with probability",
    r"\b[Ww]on't\b": "will not",
    r"(?<=[a-z])n't\b|(?:(?<=\bis)|(?<=\bare)|(?<=\bdoes)|(?<=\bdo))nt\b": " not",
    r"(?:(?<=\b[Ii]t)|(?<=\b[Tt]hat)|(?<=\b[Tt]here)|(?<=\b[Hh]ere)|(?<=\b[Ww]hat))'s\b": " is",
    r"(?:(?<=\b[Tt]hat)|(?<=\b[Tt]here))s\b": " is",
    r"(?<=[a-z])'re\b": " are",
    r"(?<=[Ia-z])'d\b": " would",
    r"(?<=[Ia-z])'ll\b": " will",
    r"(?<=[Ia-z])'ve\b": " have",
    r"(?<=I)'m\b": " am",
}
_EDGE_OF_TABLE = re.compile(r"\\(?:begin|end)\{\w+\}|\\hline")
_NUMBER = re.compile(r"-?[\d.]+")
# Between single letters or brackets, a double arrow may be an edge or may normalize.
_IMPLIES = re.compile(r"[⇒⟹](?= *(?:[A-Za-z]{3}|[一-鿿]))|^ *[⇒⟹]")
_ACCENT = re.compile(r"\\(?:hat|widehat)\{([A-Z]\w*)\}(?=\s*=)")
_BOUNDARY = re.compile(r"(?:\\partial |∂)([A-Za-z]\w*)(?= ?= ?\\?\{)")
_TRANSPOSED = re.compile(r"(?<=\d[)\]>])\^(?:\\top|\{\\top\}|⊤)|(?<=\d\])\^(?:T\b|\{T\})")
_DOT_PRODUCT = re.compile(r"\b(?:np\.)?dot\((\[[^][]{1,200}\]), ?(\[[^][]{1,200}\])\)")
_PLAIN_NUMBER = re.compile(r"[0-9]*[./]?[0-9]+")
_BOXED = "\\boxed{"


def _with_missing_spaces(text: str) -> str:
    """Chinese needs none, and without them two things may be read as one."""
    text = _PAUSE_WITH_NO_SPACE.sub(lambda found: f"{found[1] or ''}, ", text)
    text = _CHINESE_PAIR.sub(r"\1, ", text)
    text = _STEP_AFTER_A_NUMBER.sub("; ", _STEP_IN_A_LINE.sub(" ", text))
    text = _PROSE_BEFORE_A_TERM.sub(" ", text)
    return _VECTOR_BEFORE_A_RELATION.sub(r"\1 =", text)


def plain(text: str, model: Model) -> str:
    """The line as the rest of the reader expects it: "It's **np.float64(0.3)**" becomes "It is 0.3"."""
    if _PLAIN_NUMBER.fullmatch(text):
        return text
    text = _STRUCK_OUT.sub("", text)
    text = _RAISED_PRODUCT.sub(lambda found: f"^({unicodedata.normalize('NFKC', found[0])})", text)
    text = _with_missing_spaces(text)
    text = _MODULE.sub("", text)
    text = _BOLD.sub(r"\1", text)
    text = EMPHASIS.sub(r"\2", text)
    text = _OUTPUT.sub("", text)
    text = _WRAPPED_NUMBER.sub(_unwrapped, text)
    text = _INDEXED.sub(r"_\1", text)
    text = _POINT_OF_A_FLOAT.sub("", text) if "[" in text else text
    text = _POINTS.sub("%", text)
    text = numbers.with_mixed_numbers_as_sums(numbers.with_plain_points(text))
    text = _TRANSPOSED.sub("", text)
    text = _DOT_PRODUCT.sub(r"\1 * \2", text)
    text = _IMPLIES.sub("∴", text)
    text = _ACCENT.sub(r"\1", text)
    text = _BOUNDARY.sub(r"blanket of \1", text)
    text, _ = normalize(text.replace("\\|", "|").replace("{=}", "="))
    text = _without_contractions(text)
    text = _QUOTED.sub(lambda found: _quoted_if_needed(found[1] or found[2], model), text)
    text = text.replace(" .* ", " * ").replace("⊥⊥", "⊥").replace(">=<", "> = <")
    text = _SMALL_TILDE.sub("P̃", text)
    text = _AND_BETWEEN_SETS.sub(", ", text)
    text = _LONE_EMPTY_SET.sub("empty set", text)
    text = _SIGMA_SQUARED.sub("σ2", text)
    return numbers.with_plain_numbers(text).rstrip()


def _unwrapped(found: re.Match[str]) -> str:
    """float64(0.3) is 0.3, and Fraction(1, 3) is 1/3."""
    decimal, numerator, denominator = found.groups()
    return decimal or f"{numerator}/{denominator}"


def _without_contractions(text: str) -> str:
    may_have_one = "'" in text or "n" in text or "h" in text or "w.p" in text  # "cannot" and "thats" have no apostrophe
    if may_have_one:
        for pattern, written_out in _CONTRACTIONS.items():
            text = re.sub(pattern, written_out, text)
    return text


def _quoted_if_needed(text: str, model: Model) -> str:
    """Quotes stay around a parameter, and around a name or a state that is neither one word nor a number."""
    is_a_name = text in model.variables or any(text in states for states in model.variables.values())
    needs_quotes = is_a_name and not is_word(text) and not _NUMBER.fullmatch(text)
    return f'"{text}"' if needs_quotes or text in model.parameters else text


def rows_of_latex(line: str, whole_answer: str) -> list[str]:
    """A double backslash ends a row, unless it is inside a column vector."""
    if "\\" not in line and "&" not in line:
        return [line]
    line = _BRACE_WITH_LABEL.sub(r"(\1)", line)
    line = _THIN_SPACE_IN_NUMBER.sub("", line)
    line = _unboxed(_NOTES_ON_LATEX.sub("", line))
    if "matrix}" in whole_answer:
        return [line]
    rows = [row.strip() for row in line.split("\\\\")]
    if "{tabular}" in whole_answer or "{array}" in whole_answer:
        return [_with_bars(row) for row in rows]
    if "{cases}" in whole_answer:
        return [part for row in rows for part in _with_its_case_first(row)]
    if "\\begin" in whole_answer:
        return [row.replace("&", " ") for row in rows]  # & only aligns
    return rows


def _with_its_case_first(row: str) -> list[str]:
    """`P(B) = \\begin{cases} 0.3 & B=t` becomes the heading `P(B):` and the line `B=t: 0.3`."""
    heading, _, rest = row.replace("\\end{cases}", "").rpartition("\\begin{cases}")
    value, _, case = rest.partition("&")
    case = re.sub(r"^\W*(?:text\{\s*)?(?:if|for)\b\s*\}?", "", case).strip(" $,.")
    parts = [f"{heading.rstrip('= ')}:"] if heading.strip(" $") else []
    return [*parts, f"{case}: {value.strip(' ,')}" if case else value]


def _with_bars(row: str) -> str:
    """A row of a LaTeX table as Markdown has it: `a & b` becomes `|a | b|`."""
    if "&" not in row:
        return row
    cells = _EDGE_OF_TABLE.sub("", row).replace("&", "|")
    return f"|{cells}|"


def _unboxed(text: str) -> str:
    """The braces of \\boxed{...} may hold a whole equation, and so are no bracket."""
    characters = list(text)
    openings: list[re.Match[str]] = []
    for sign in re.finditer(r"\\[{}]|\\boxed\{|[{}]", text):
        if sign[0] in (_BOXED, "{"):
            openings.append(sign)
        elif sign[0] == "}" and openings:
            opening = openings.pop()
            if opening[0] == _BOXED:
                characters[opening.start() : opening.end()] = [""] * len(_BOXED)
                characters[sign.start()] = ""
    return "".join(characters)
