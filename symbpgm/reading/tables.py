"""Reading a table. Each cell becomes a sentence that carries the labels of its row and column: `B=t: P(B) = 0.001`."""

import itertools
import re
from collections.abc import Callable, Sequence

from symbpgm.reading.cues import kinds_of, phrase
from symbpgm.reading.setting import Setting

Cells = list[str]
_COLUMN_GAP = re.compile(r"\s{2,}|\t")
_FORMULA = re.compile(r"(?:[^\W\d]|Σ)[^\s(\[]{0,40}[(\[].*[)\]]")
_HAS_VALUE = re.compile(r"(?<![^\W\d])(?<![=\w])\.?\d")
_DECIMAL = re.compile(r"\d[./]\d|≈")


def _cells(line: str) -> tuple[str, Cells]:
    """How the line is ruled, and its cells."""
    line = line.strip()
    bars = []
    depth = 0
    for sign in re.finditer(r"[()\[\]|]", line):
        depth += (sign[0] in "([") - (sign[0] in ")]")
        if sign[0] == "|" and depth <= 0:
            bars.append(sign.start())
    if not bars or "⊥" in line or "_|" in line:
        return "spaces", _COLUMN_GAP.split(line)
    cells = [line[start + 1 : end].strip() for start, end in itertools.pairwise([-1, *bars, len(line)])]
    is_framed = bars[0] == 0
    return ("framed", cells[1:-1] if line.endswith("|") else cells[1:]) if is_framed else ("bars", cells)


def table_at(line_at: Callable[[int], str], start: int, setting: Setting) -> list[list[str]]:
    """The sentences of each line of the table that begins there, or nothing if none does."""
    *names, _ = line_at(start).split() or [""]
    if len(names) > 1 and set(names) == set(setting.asked):
        line_at = _with_wide_gaps(line_at, len(names))
    ruling, header = _cells(line_at(start))
    if len(header) < 2:
        return []
    if ruling != "framed" and (labelled := _row_of_a_key(header, setting)):
        return [[labelled]]
    if ruling == "framed" and any(map(_DECIMAL.search, header)):
        label, *values = header if not _DECIMAL.search(header[0]) else ["", *header]
        return [[_row_of_a_key(header, setting) or f"{label}: ({', '.join(values)})"]]
    if ruling != "framed" and not _is_header(header, setting):
        return []
    rows: list[Cells] = []
    # pandas names the rows' variable on a line of its own.
    names_the_rows = ruling == "spaces" and _variable(line_at(start + 1).strip(), setting) is not None
    if names_the_rows:
        header = [line_at(start + 1).strip(), *header[bool(_variable(header[0], setting)) :]]
    for index in itertools.count(start + 1 + names_the_rows):
        other_ruling, cells = _cells(line_at(index))
        if not rows and len(cells) == len(header) + 1:
            header = ["", *header]  # the corner is blank
        is_next_header = ruling == "spaces" and _is_header(cells, setting) and not any(map(_HAS_VALUE.search, cells))
        if other_ruling != ruling or len(cells) != len(header) or (is_next_header and _names_a_formula(cells)):
            break
        rows.append(cells)
    headings: list[list[str]] = [[], []] if names_the_rows else [[]]
    return [*headings, *(_sentences(header, row, rows, setting) for row in rows)] if rows else []


def _with_wide_gaps(line_at: Callable[[int], str], labels: int) -> Callable[[int], str]:
    """For a table whose columns of states are parted by single spaces."""
    return lambda index: "  ".join(line_at(index).split(maxsplit=labels))


def _names_a_formula(cells: Cells) -> bool:
    return any(_FORMULA.fullmatch(cell) for cell in cells)


def _variable(cell: str, setting: Setting) -> str | None:
    if found := setting.vocabulary.variable(cell.strip('"')):
        return found.name
    meaning = setting.everyday(phrase(cell)) if phrase(cell) else None
    return meaning.variable if meaning and not meaning.state else None


def _is_header(cells: Cells, setting: Setting) -> bool:
    if any(_DECIMAL.search(cell) or " = " in cell or not cell for cell in cells):
        return False
    has_a_name = any(_variable(cell.partition("=")[0], setting) or setting.lone_state(cell) for cell in cells)
    if _FORMULA.fullmatch(cells[0]):
        return all(map(_FORMULA.fullmatch, cells))
    return has_a_name or _names_a_formula(cells)


def _label(variable: str, cell: str, setting: Setting) -> str | None:
    state = setting.state_of(variable, cell.strip('"'))
    return None if state is None else f'"{variable}"="{state}"'


def _row_of_a_key(cells: Cells, setting: Setting) -> str | None:
    """States and then a value, with no header. They are in the order in which our own key has its columns."""
    *states, value = cells
    if len(states) != len(setting.asked) or not setting.wants_numbers or not _HAS_VALUE.search(value):
        return None
    labels = [_label(name, cell, setting) for name, cell in zip(setting.asked, states, strict=True)]
    return None if None in labels else f"{', '.join(map(str, labels))}: {value}"


def _column_variable(header: str, column: Sequence[str], is_first: bool, setting: Setting) -> str | None:
    """The variable whose states fill a column. A corner such as `A \\ B` names the rows first."""
    named = _variable(re.split(r"[\\/]", header)[0].strip(), setting)
    candidates = [named] if named else []
    if is_first and not named and len(setting.asked) == 1 and len(set(column)) == len(column) > 1:
        candidates = list(setting.asked)
    return next((name for name in candidates if all(_label(name, cell, setting) for cell in column)), None)


def _sentences(header: Cells, row: Cells, rows: Sequence[Cells], setting: Setting) -> list[str]:
    labels = []
    values = []
    labelled_variables = []
    for place, (title, cell) in enumerate(zip(header, row, strict=True)):
        sample = [each[place] for each in rows[:8]] + [cell] * (len(rows) > 8)
        variable = _column_variable(title, sample, place == 0, setting) if setting.reads_assignments else None
        is_words = not _HAS_VALUE.search(cell) and not _FORMULA.fullmatch(title) and not setting.vocabulary.parameters
        is_value = place > 0 or _DECIMAL.search(cell) or _FORMULA.fullmatch(title)
        if variable:
            labels.append(str(_label(variable, cell, setting)))
            labelled_variables.append(variable)
        elif is_words or not is_value:
            labels.append(cell)
        elif cell:
            values.append((title, cell))
    if not values:
        return [", ".join(labels) if labelled_variables else ": ".join(labels)]

    across = [name for name in setting.asked if name not in labelled_variables]
    sentences = []
    working = ""
    for title, cell in values:
        if "working" in kinds_of(title) and (title, cell) != values[-1]:
            working = f"{cell} = "
            continue
        # A header that is a state belongs to the one variable that the rows leave open.
        column = (_label(across[0], title, setting) if len(across) == 1 else None) or title.removeprefix("π")
        formulas = [each for each in (*labels, column) if _FORMULA.fullmatch(each)][-1:]
        others = ", ".join(each for each in labels if each not in formulas)
        words = f"{others} {'' if column in formulas else column}".strip()
        sentences.append(f"{words}: {''.join(f'{each} = ' for each in formulas)}{working}{cell}")
        working = ""
    return sentences
