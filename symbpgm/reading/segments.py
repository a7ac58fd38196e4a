"""Cutting a text into lines of prose or mathematics, tables and code. Each segment keeps the number of its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbpgm.notation.names import is_word
from symbpgm.notation.normalize import normalize
from symbpgm.reading import numbers, tables
from symbpgm.reading.setting import Setting

_RULE = re.compile(r"\s*(?:```\w*|~~~|[-=_*+|: ]*[-=_*]{3}[-=_*+|: ]*|[|: ]*-[-|: ]*\|[-|: ]*)\s*")
_CODE = re.compile(
    r"\s*(?:>>>|\.\.\.:? |In ?\[\d*\]:|import \w|from \S+ import|print\(|def \w+\(|(?:Name: .*)?dtype: )"
)
_OUTPUT = re.compile(
    r"^\s*Out ?\[\d*\]:|, ?dtype=[\w.]+|\b(?:(?:np|numpy|torch)\.)?(?:array|tensor|\w*EdgeView|NodeView|frozenset)(?=\()"
)
_WRAPPED_NUMBER = re.compile(r"\b(?:np\.)?float\d*\(([-\d.e]+)\)|\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)")
_MODULE = re.compile(r"\b(?:np|numpy|math|sp|sympy|torch)\.(?=(?:exp|log|sqrt|cosh|sinh|tanh|pi)\b)")
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,300}~~|\\sout\{[^{}]*\}")
_HEADING = re.compile(r"\s*(?:#{1,6} |> (?!\.?\d)|[①-⑳•◦▪]\s*)")
_BULLET = re.compile(r"\s*[-*]\s+(?=\S)")
_NUMBERING = re.compile(
    r"\s*(?:[(（]?(?:[1-9]\d?|[a-h]|i{1,3}|iv)[)）]\s+|[(（][1-9][)）]|[1-9]\d?(?:\.\s+|、))(?=[^\s+*/·-])"
)
_EMPHASIS = re.compile(r"(?<![A-Za-z\d)*])(\*\*|__|\*)(?=[^\s*])([^*\n]{0,300}?[^\s*])\1(?![A-Za-z\d*])")
_BOLD = re.compile(r"(?<![A-Za-z\d)*])\*\*(?=[^\s*])((?:[^*\n]|\*(?!\*)){1,300})(?<=\S)\*\*(?![A-Za-z\d*])")
_NOTES_ON_LATEX = re.compile(
    r"\\(?:tag|label)\{[^{}]*\}|(?<=\S)\s{3}\(\d\d?\)$|(?<=\\begin\{tabular\})\{[^{}]*\}|(?<=\\begin\{array\})\{[^{}]*\}"
)
_BRACE_WITH_LABEL = re.compile(r"\\(?:under|over)brace\{((?:[^{}]|\{[^{}]*\})*)\}[_^](?:\{(?:[^{}]|\{[^{}]*\})*\}|\w)")
_THIN_SPACE_IN_NUMBER = re.compile(r"(?<=\d)\\,(?=\d{3}(?![\d.]))")
_QUOTED = re.compile(r"""(?<![\w)])'([^'\n]{1,60})'(?!\w)|"([^"\\\n]{1,200})\"""")
_SIGMA_SQUARED = re.compile(r"(?:σ|sigma)\^(?:2|\(2\)|\{2\})(?= ?(?:[=≈:]|is))")
_GOES_ON = re.compile(r"\s*(?:[+*/·×∨∧]|[-−] )")
_CONTRACTIONS = {
    r"\b[Cc]an(?:'t|not)\b": "can not",
    r"\b[Ww]on't\b": "will not",
    r"(?<=[a-z])n't\b|(?:(?<=\bis)|(?<=\bare)|(?<=\bdoes)|(?<=\bdo))nt\b": " not",
    r"(?:(?<=\b[Ii]t)|(?<=\b[Tt]hat)|(?<=\b[Tt]here)|(?<=\b[Hh]ere)|(?<=\b[Ww]hat))'s\b": " is",
    r"(?<=[a-z])'re\b": " are",
    r"(?<=[Ia-z])'d\b": " would",
    r"(?<=[Ia-z])'ll\b": " will",
    r"(?<=[Ia-z])'ve\b": " have",
    r"(?<=I)'m\b": " am",
}


@dataclass(frozen=True)
class Segment:
    line: int
    source: str
    """The line as it was typed."""
    text: str
    """In plain characters, with no markup. It is empty for code, which is not run and so claims nothing."""
    is_from_table: bool = False


def segments(source: str, setting: Setting) -> list[Segment]:
    raw = re.split(r"\r\n|\r|\n", source)
    lines = list(_without_markers([Segment(number, text.strip(), text) for number, text in enumerate(raw, 1)], setting))
    plain = [replace(line, text=_plain(part, setting)) for line in lines for part in _rows_of_latex(line.text, source)]
    plain = [line for line in plain if line.text or _CODE.match(line.source)]
    found: list[Segment] = []
    place = 0
    while place < len(plain):
        rows = tables.table_at(lambda index: plain[index].text if index < len(plain) else "", place, setting)
        for line, sentences in zip(plain[place : place + len(rows)], rows, strict=True):
            found += [replace(line, text=text, is_from_table=True) for text in sentences or [""]]
        if not rows:
            found.append(plain[place])
        place += len(rows) or 1
    return list(_joined(found))


def _without_markers(lines: Sequence[Segment], setting: Setting) -> Iterator[Segment]:
    """Without bullets, numbering and the signs of a heading. A line that goes on from the last gets a tab in front."""
    lines = [line for line in lines if line.source and not _RULE.fullmatch(line.source)]
    is_numbered = sum(bool(_NUMBERING.match(line.text)) for line in lines) > 1
    may_be_continued = False
    for line in lines:
        text = line.text.rstrip()
        if _CODE.match(text):
            yield replace(line, text="")
            continue
        is_indented = text[0].isspace()
        bullet = _BULLET.match(text)
        if (
            may_be_continued
            and _GOES_ON.match(text)
            and (is_indented or not bullet)
            and not _EMPHASIS.match(text.lstrip())
        ):
            yield replace(line, text="\t" + text.strip())
            continue
        # Alone, "- log 2" is a negative number.
        is_listed = bullet and (
            len(lines) > 1 or setting.is_probability or not setting.wants_numbers or "*" in bullet[0]
        )
        marker = bullet if is_listed else _HEADING.match(text)
        text = text[marker.end() :] if marker else text
        numbering = _NUMBERING.match(text)
        # Alone, the 10 of "10. One for each row" is the answer.
        is_equated = numbering and text[numbering.end()] in "=≈"
        if numbering and (
            is_numbered or (not is_equated and ("." not in numbering[0] or numbering[0].strip() == "1."))
        ):
            text = text[numbering.end() :]
        may_be_continued = not is_listed and "=" in text and text[-1] not in ".:。："
        yield replace(line, text=text.strip())


def _rows_of_latex(text: str, source: str) -> list[str]:
    """A double backslash ends a row, unless it is inside a column vector."""
    if "\\" not in text and "&" not in text:
        return [text]
    text = _THIN_SPACE_IN_NUMBER.sub("", _BRACE_WITH_LABEL.sub(r"(\1)", text))
    text = _unboxed(_NOTES_ON_LATEX.sub("", text))
    if "matrix}" in source:
        return [text]
    rows = [row.strip() for row in text.split("\\\\")]
    if "{tabular}" in source or "{array}" in source:
        return [
            "|" + re.sub(r"\\(?:begin|end)\{\w+\}|\\hline", "", row).replace("&", "|") + "|" if "&" in row else row
            for row in rows
        ]
    return [row.replace("&", " ") for row in rows] if "\\begin" in source else rows


def _unboxed(text: str) -> str:
    """The braces of \\boxed{...} may hold a whole equation, and so are no bracket."""
    characters = list(text)
    openings: list[int | None] = []
    for sign in re.finditer(r"\\[{}]|\\boxed\{|[{}]", text):
        if sign[0] in ("\\boxed{", "{"):
            openings.append(sign.start() if len(sign[0]) > 1 else None)
        elif sign[0] == "}" and openings and (start := openings.pop()) is not None:
            characters[start : start + len("\\boxed{")] = [""] * len("\\boxed{")
            characters[sign.start()] = ""
    return "".join(characters)


def _plain(text: str, setting: Setting) -> str:
    def unquoted(found: re.Match[str]) -> str:
        inside = found[1] or found[2]
        model = setting.model
        is_a_name = inside in model.variables or any(inside in states for states in model.variables.values())
        needs_quotes = is_a_name and not is_word(inside) and not re.fullmatch(r"-?[\d.]+", inside)
        return f'"{inside}"' if needs_quotes or inside in model.parameters else inside

    text = _MODULE.sub("", _STRUCK_OUT.sub("", text))
    text = _EMPHASIS.sub(r"\2", _BOLD.sub(r"\1", text))
    text = _WRAPPED_NUMBER.sub(lambda found: found[1] or f"{found[2]}/{found[3]}", _OUTPUT.sub("", text))
    text, _ = normalize(numbers.with_plain_points(text).replace("\\|", "|").replace("{=}", "="))
    if "'" in text or "n" in text:
        for pattern, written_out in _CONTRACTIONS.items():
            text = re.sub(pattern, written_out, text)
    text = _QUOTED.sub(unquoted, text).replace("⊥⊥", "⊥")
    text = _SIGMA_SQUARED.sub("σ2", text)
    return numbers.with_plain_numbers(text).rstrip()


def _joined(lines: Sequence[Segment]) -> Iterator[Segment]:
    """With a formula that runs over several lines made one."""
    pending: list[Segment] = []
    depth = 0
    for line in lines:
        last = pending[-1].text[-1:] if pending else ""
        is_unfinished = last in ("=", "+", "*", "/") or (depth > 0 and last in (",", "(", "|", "[", "<", ";", "]"))
        if pending and not line.is_from_table and (is_unfinished or line.text.startswith("\t")):
            pending.append(line)
        else:
            if pending:
                yield _as_one(pending)
            pending = [line]
            depth = 0
        depth += sum(map(line.text.count, "([{")) - sum(map(line.text.count, ")]}")) + (line.text[-1:] == "<")
    if pending:
        yield _as_one(pending)


def _as_one(lines: Sequence[Segment]) -> Segment:
    source = " ".join(dict.fromkeys(line.source for line in lines))
    return replace(lines[0], source=source, text=" ".join(line.text.strip() for line in lines))
