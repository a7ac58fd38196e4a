"""An answer as the student typed it, from a cell as a platform has exported it."""

import re
from html.parser import HTMLParser

_HTML = re.compile(
    r"<(?:p|div|ul|ol|table|pre|span|h[1-6]|math|iframe)(?:\s[^<>]*)?>.*</\w+>", re.DOTALL | re.IGNORECASE
)
_CLOZE_PART = re.compile(r"(?:^|; )(?:part|teil|partie|parte|部分|第) ?[0-9]+ ?(?:部分)?[:：] ?", re.IGNORECASE)
_OPENINGS = {"sup": "^(", "sub": "_", "s": "~~", "del": "~~", "strike": "~~", "br": "\n", "td": "| ", "th": "| "}
_CLOSINGS = {"sup": ")", "s": "~~", "del": "~~", "strike": "~~", "td": " ", "th": " ", "tr": "|\n"}
_CLOSINGS |= dict.fromkeys(("p", "div", "li", "pre", "h1", "h2", "h3", "h4", "h5", "h6"), "\n")
_NOT_TEXT = ("img", "math", "svg", "iframe", "video", "audio", "object", "embed")
PICTURE = "[not text]"


class _Typed(HTMLParser):
    """The text of a rich-text editor's HTML, with its lines, powers, formulas and struck-out words."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.in_table = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.in_table |= tag == "table"
        formula = dict(attrs).get("data-equation-content")
        if formula:
            self.pieces.append(f"${formula}$")
        elif tag in _NOT_TEXT or "line-through" in (dict(attrs).get("style") or ""):
            self.pieces.append(PICTURE)
        self.pieces.append(_OPENINGS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.in_table &= tag != "table"
        is_inside_a_cell = self.in_table and _CLOSINGS.get(tag) == "\n"
        self.pieces.append("" if is_inside_a_cell else _CLOSINGS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data.replace("\n", " ") if self.in_table else data)


def as_typed(cell: str, is_from_canvas: bool, is_from_moodle: bool) -> str:
    r"""
    >>> as_typed("<p>&lt;0.7, 10<sup>-3</sup>&gt;</p>", False, False), as_typed("part 1: 0,7; part 2: 0,3", False, True)
    ('<0.7, 10^(-3)>', '0,7; 0,3')
    """
    if is_from_canvas and "\\," in cell:
        cell = cell.replace("\\,", ",")
    if is_from_moodle and cell == "-":
        return ""
    if _CLOZE_PART.match(cell):
        gaps = [gap.strip() for gap in _CLOZE_PART.split(cell + " ")[1:]]
        return "; ".join(gap or "?" for gap in gaps) if any(gaps) else ""
    if _HTML.fullmatch(cell):
        reader = _Typed()
        reader.feed(cell)
        reader.close()
        lines = "".join(reader.pieces).replace("\xa0", " ").splitlines()
        return "\n".join(filter(None, map(str.strip, lines)))
    return cell
