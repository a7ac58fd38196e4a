"""Reading a table. Each cell becomes a sentence that carries the labels of its row and column: `B=t: P(B) = 0.001`."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from symbpgm.reading.cues import grammar_words, kinds_of, phrase
from symbpgm.reading.setting import Setting

Cells = list[str]
LineAt = Callable[[int], str]
"""The text of a line by its place, which is empty past the end."""
_ROWS_SAMPLED = 8
_COLUMN_GAP = re.compile(r"\s{2,}|\t")
_FORMULA = re.compile(r"(?:[^\W\d]|Σ)[^\s(\[]{0,40}[(\[].*[)\]]")
_HAS_VALUE = re.compile(r"(?<![^\W\d])(?<![=\w])\.?\d")
_ONLY_DECIMALS = re.compile(r"\d*\.\d+(?: +\d*\.\d+)+")
_LABEL_WITH_A_BAR = re.compile(r"\w+ ?\| ?\w+(?:, ?\w+)* ?: [^|]*$")  # "W|S,R: 4"
_BELIEF = re.compile(r"^P\(([a-z][a-z ]{2,30}|[一-鿿]{1,4})\)$")
_PRIOR_TIMES_LIKELIHOOD = re.compile(r"(?i)prior ?[*x] ?lik[a-z]*")
_ONE = re.compile(r"1(?:\.0+)?|100(?:\.0+)? ?%")
_DECIMAL = re.compile(r"\d[./]\d|≈")


class _Ruling(Enum):
    SPACES = auto()  # t   0.3
    BARS = auto()  # t | 0.3
    FRAMED = auto()  # | t | 0.3 |


def table_at(line_at: LineAt, start: int, setting: Setting) -> list[list[str]]:
    """The sentences of each line of the table that begins there, or nothing if none does.

    A table is a header and the lines under it that are ruled alike. A row of values may also stand alone.
    """
    if _is_a_header_with_commas(line_at(start), setting):
        line_at = _with_commas_as_gaps(line_at)
    *titles, _ = line_at(start).split() or [""]
    names = titles[: len(setting.asked)]
    if len(names) > 1 and set(names) == set(setting.asked):
        line_at = _with_wide_gaps(line_at, len(names))
    ruling, first = _cells(line_at(start))
    if len(first) < 2 or first[0] in ("=", "≈", "∝"):
        return []
    if ruling is _Ruling.FRAMED:
        if any(_DECIMAL.search(cell) for cell in first):
            return [[_row_of_a_key(first, setting) or _row_as_vector(first)]]
    elif labelled := _row_of_a_key(first, setting):
        return [[labelled]]
    elif not _is_header(first, setting):
        return []
    return _headed_table(line_at, start, setting)


def _headed_table(line_at: LineAt, start: int, setting: Setting) -> list[list[str]]:
    """The sentences of each line. Those of the header have none."""
    ruling, header = _cells(line_at(start))
    header_lines = 1
    # pandas names the rows' variable on a line of its own.
    second_line = line_at(start + 1).strip()
    if ruling is _Ruling.SPACES and _variable(second_line, setting) is not None:
        titles = header[1:] if _variable(header[0], setting) else header
        header = [second_line, *titles]
        header_lines = 2
    rows: list[Cells] = []
    for index in itertools.count(start + header_lines):
        row_ruling, cells = _cells(line_at(index))
        if not rows and len(cells) == len(header) + 1:
            has_only_names = all(_variable(title, setting) for title in header) and len(header) == len(setting.asked)
            header = [*header, ""] if has_only_names else ["", *header]  # a title is blank
        if rows and row_ruling is ruling:
            cells = _with_repeats_filled_in(cells, rows[-1], header, setting)
        if row_ruling is not ruling or len(cells) != len(header):
            break
        if ruling is _Ruling.SPACES and _heads_another_table(cells, setting):
            break
        rows.append(cells)
    if not rows:
        return []
    headings: list[list[str]] = [[] for _ in range(header_lines)]
    total = rows.pop() if len(rows) > 2 and rows[-1][0].lower() in grammar_words("total") else None
    sums = [[f"{total[0]}: {cell}" for cell in total[1:] if cell and not _ONE.fullmatch(cell)]] if total else []
    return headings + [_sentences(header, row, rows, setting) for row in rows] + sums


def _with_repeats_filled_in(cells: Cells, above: Cells, header: Cells, setting: Setting) -> Cells:
    """pandas leaves out a state that is the same as the one above it."""
    written = list(itertools.dropwhile(lambda cell: not cell, cells))
    left_out = len(header) - len(written)
    are_states = all(_variable(title, setting) for title in header[: left_out + 1])
    is_a_row = len(written) > 1 and _DECIMAL.search(written[-1])
    return [*above[:left_out], *written] if left_out > 0 and are_states and is_a_row else cells


def _cells(line: str) -> tuple[_Ruling, Cells]:
    """How the line is ruled, and its cells."""
    line = line.strip()
    bars = _bars_outside_brackets(line)
    states_an_independence = "⊥" in line or "_|" in line
    if not bars or states_an_independence or _LABEL_WITH_A_BAR.match(line):
        return _Ruling.SPACES, line.split() if _ONLY_DECIMALS.fullmatch(line) else _COLUMN_GAP.split(line)
    cells = [line[start + 1 : end].strip() for start, end in itertools.pairwise([-1, *bars, len(line)])]
    if not line.startswith("|"):
        return _Ruling.BARS, cells
    if line.endswith("|"):
        return _Ruling.FRAMED, cells[1:-1]
    return _Ruling.FRAMED, cells[1:]


def _bars_outside_brackets(line: str) -> list[int]:
    """Their places. The bar of P(A | B) parts no cells."""
    bars = []
    depth = 0
    for sign in re.finditer(r"[()\[\]|]", line):
        if sign[0] in "([":
            depth += 1
        elif sign[0] in ")]":
            depth -= 1
        elif depth <= 0:
            bars.append(sign.start())
    return bars


def _is_a_header_with_commas(line: str, setting: Setting) -> bool:
    """As "A,B,prob" is."""
    *names, title = line.split(",")
    return setting.asks_for_a_table and sorted(names) == sorted(setting.asked) and title.isalpha()


def _with_commas_as_gaps(line_at: LineAt) -> LineAt:
    return lambda index: line_at(index).replace(",", "  ")


def _with_wide_gaps(line_at: LineAt, labels: int) -> LineAt:
    """For a table whose columns of states are parted by single spaces."""
    return lambda index: "  ".join(line_at(index).split(maxsplit=labels))


def _names_a_formula(cells: Cells) -> bool:
    return any(_FORMULA.fullmatch(cell) for cell in cells)


def _variable(cell: str, setting: Setting) -> str | None:
    """The variable that a cell names, by its own name or in everyday words."""
    if found := setting.vocabulary.variable(cell.strip('"?')):
        return found.name
    meaning = setting.everyday(phrase(cell)) if phrase(cell) else None
    return meaning.variable if meaning and not meaning.state else None


def _is_header(cells: Cells, setting: Setting) -> bool:
    """Whether the cells are titles, as in `B  P(B)`."""
    if any(_DECIMAL.search(cell) or " = " in cell or not cell for cell in cells):
        return False
    if _FORMULA.fullmatch(cells[0]):
        return all(_FORMULA.fullmatch(cell) for cell in cells)
    has_a_name = any(_variable(cell.partition("=")[0], setting) or setting.lone_state(cell) for cell in cells)
    return has_a_name or _names_a_formula(cells)


def _heads_another_table(cells: Cells, setting: Setting) -> bool:
    has_a_value = any(_HAS_VALUE.search(cell) for cell in cells)
    return _is_header(cells, setting) and _names_a_formula(cells) and not has_a_value


def _label(variable: str, cell: str, setting: Setting) -> str | None:
    """`"B"="t"`, if the cell is a state of the variable."""
    state = setting.state_of(variable, cell.strip('"'))
    return None if state is None else f'"{variable}"="{state}"'


def _row_of_a_key(cells: Cells, setting: Setting) -> str | None:
    """States and then a value, with no header. They are in the order in which our own key has its columns."""
    *states, value = cells
    if len(states) != len(setting.asked) or not setting.wants_numbers or not _HAS_VALUE.search(value):
        return None
    labels = [_label(name, cell, setting) for name, cell in zip(setting.asked, states, strict=True)]
    return None if None in labels else f"{', '.join(map(str, labels))}: {value}"


def _row_as_vector(cells: Cells) -> str:
    """`| posterior | 0.3 | 0.7 |` says `posterior: (0.3, 0.7)`."""
    if _DECIMAL.search(cells[0]):
        cells = ["", *cells]
    label, *values = cells
    return f"{label}: ({', '.join(values)})"


def _column_variable(title: str, column: Sequence[str], is_first: bool, setting: Setting) -> str | None:
    """The variable whose states fill a column. A corner such as `A \\ B` names the rows first."""
    if not setting.reads_assignments:
        return None
    variable = _variable(re.split(r"[\\/]|  ", title)[0].strip(), setting)
    lists_alternatives = len(column) > 1 and len(set(column)) == len(column)
    if not variable and is_first and lists_alternatives:
        fitting = [name for name in setting.asked if all(_label(name, cell, setting) for cell in column)]
        variable = fitting[0] if len(fitting) == 1 else None
    if variable and all(_label(variable, cell, setting) for cell in column):
        return variable
    return None


def _is_a_label(title: str, cell: str, is_first: bool, setting: Setting) -> bool:
    """Whether a cell that is no state still says what its row is about, as "prior" or the number of a step does."""
    if _FORMULA.fullmatch(title):
        return False
    is_words = not _HAS_VALUE.search(cell) and not setting.vocabulary.parameters
    return is_words or (is_first and not _DECIMAL.search(cell))


def _is_a_day(title: str, cell: str, setting: Setting) -> bool:
    return title.lower() in (*grammar_words("unit-of-time"), "t") and setting.has_times and cell.isdecimal()


def _day_of(header: Cells, row: Cells, setting: Setting) -> str | None:
    return next((cell for title, cell in zip(header, row, strict=True) if _is_a_day(title, cell, setting)), None)


def _sentences(header: Cells, row: Cells, rows: Sequence[Cells], setting: Setting) -> list[str]:
    """What one row says. Its cells are sorted into labels and values, and each value gets all the labels."""
    if day := _day_of(header, row, setting):
        setting = replace(setting, time=day)
        header = [_BELIEF.sub(r"\1", title) for title in header]  # it is given what has been seen by that day
    labels = []
    values = []
    labelled_variables = []
    for place, (title, cell) in enumerate(zip(header, row, strict=True)):
        sample = [each[place] for each in rows[:_ROWS_SAMPLED]]
        if len(rows) > _ROWS_SAMPLED:
            sample.append(cell)
        if variable := _column_variable(title, sample, place == 0, setting):
            labels.append(str(_label(variable, cell, setting)))
            labelled_variables.append(variable)
        elif _is_a_day(title, cell, setting):
            labels.append(f"t={cell}")
        elif _is_a_label(title, cell, place == 0, setting):
            labels.append(cell)
        elif cell:
            values.append((title, cell))
    if not values:
        separator = ", " if labelled_variables else ": "
        return [separator.join(labels)]
    left_open = [name for name in setting.asked if name not in labelled_variables]
    return [_sentence(labels, _column_label(title, left_open, setting), value) for title, value in _worked(values)]


def _worked(values: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The titles and cells, with a cell of working equated to the next: `0.5 * 0.2 = 0.1`."""
    found = []
    working = ""
    for title, cell in values:
        if "working" in kinds_of(title) and (title, cell) != values[-1]:
            working = f"{cell} = "
        else:
            found.append((title, working + cell))
            working = ""
    return found


def _column_label(title: str, left_open: Sequence[str], setting: Setting) -> str:
    """A title that is a state belongs to the one variable that the rows leave open."""
    as_a_state = _label(left_open[0], title, setting) if len(left_open) == 1 else None
    return as_a_state or _PRIOR_TIMES_LIKELIHOOD.sub("product", title.removeprefix("π"))


def _sentence(labels: Sequence[str], column: str, value: str) -> str:
    """The value is equated to the last label that is a formula. The other labels come before the colon."""
    formulas = [each for each in (*labels, column) if _FORMULA.fullmatch(each)]
    subject = formulas[-1] if formulas else None
    words = ", ".join(each for each in labels if each != subject)
    if column != subject:
        words = f"{words} {column}"
    claim = f"{subject} = {value}" if subject else value
    return f"{words.strip()}: {claim}"
