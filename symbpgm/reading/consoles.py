"""What is pasted from Python, R or MATLAB. Code is never run, and so claims nothing. What it printed does."""

import re
from collections.abc import Sequence

_CODE = re.compile(
    r"""\s*(?:>>>|>>\ |\.\.\.:?\ |In\ ?\[\d*\]:|julia>|(?:Name:\ .*)?dtype:\ |(?:import|library)[\ (]\w|from\ \S+\ import
      |(?:print|disp|fprintf|cat)\(|def\ \w+\(|assert\ |for\ \w[\w,\ ]*\ in\ \S.*:$|return\ .*[\w)]$)""",
    re.VERBOSE,
)
# The reader knows what np.exp and np.array mean, and not what norm.pdf does.
_ASSIGNS_A_CALL = re.compile(r"\s*\w+ ?(?:=|<-).*?\b(?!(?:np|numpy|math|sp|sympy|torch)\.)[a-z_]\w+\.[a-z_]\w+\(")
_PROMPT_OF_R = re.compile(r"\s*> (?:.*?\b(?!exp|log)[a-z][a-z.]+\(|\w+ ?<- |[a-z_.]+$)")
_OUTPUT_OF_R = re.compile(r"^\s*\[\d+\] (?=[-\d.\"TF])")
_NUMBER = r"-?\d*\.\d+(?:e[-+]?\d+)?"
_ROW = re.compile(rf"(?<=[=:] ){_NUMBER}(?: +{_NUMBER})+$")
_ENTRY = r"-?[\d.]+(?:/\d+|e[-+]?\d+)?"
_ENTRIES_PARTED_BY_SPACES = re.compile(rf"\[ *{_ENTRY}(?:(?: *; *| +){_ENTRY}){{1,200}} *\]")
_NEXT_ROW_OF_AN_ARRAY = re.compile(r"\] +\[")


def is_code(line: str, next_line: str = "") -> bool:
    """A line after "> " may be a quotation. It is R's if it looks like R and something comes of it, or R answers it."""
    is_answered = line.startswith("> ") and _OUTPUT_OF_R.match(next_line)
    is_of_r = bool(is_answered or (next_line and _PROMPT_OF_R.match(line)))
    return bool(_CODE.match(line) or _ASSIGNS_A_CALL.match(line)) or is_of_r


def opens_a_block(line: str) -> bool:
    """The indented lines under it are code too."""
    return bool(_CODE.match(line)) and line.endswith(":")


def without_index(line: str) -> str:
    """
    >>> without_index("[1] 0.3 0.7")
    '0.3 0.7'
    """
    return _OUTPUT_OF_R.sub("", line)


def column_after(lines: Sequence[str], place: int) -> list[str]:
    """The numbers that MATLAB prints one to a line, under a name such as `f =`."""
    column: list[str] = []
    while lines[place].endswith("=") and place + len(column) + 1 < len(lines):
        following = lines[place + len(column) + 1]
        if not re.fullmatch(_NUMBER, following):
            break
        column.append(following)
    return column


def with_vectors_closed(line: str) -> str:
    """With the brackets and commas that a console leaves out.

    >>> with_vectors_closed("f = 0.3 0.7"), with_vectors_closed("[[0.3] [0.7]]")
    ('f = (0.3, 0.7)', '[[0.3], [0.7]]')
    >>> with_vectors_closed("[2 -1; -1 3]")
    '[2, -1; -1, 3]'
    """
    if "[[" in line or ";" in line:  # outside a matrix, [1 -0.3] may be a difference
        line = _ENTRIES_PARTED_BY_SPACES.sub(lambda row: re.sub(r"(?<=[\d.]) +(?=[-\d.])", ", ", row[0]), line)
    line = _ROW.sub(lambda row: f"({', '.join(row[0].split())})", line)
    return _NEXT_ROW_OF_AN_ARRAY.sub("], [", line) if "[[" in line else line
