"""Reading data from a file or from dicts. An empty cell, ?, NA and the like are missing values."""

import functools
import os
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from symbpgm.exact.numbers import number
from symbpgm.learning.data import Data, Observation, Source
from symbpgm.model.located import at, placed
from symbpgm.model.model import Model
from symbpgm.notation.events import find_state
from symbpgm.runtime.spreadsheets import Sheet, SheetRow, is_summary, read_sheet
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, listed, nearest, unknown
from symbpgm.support.limits import Limits

NO_COUNTS = "none"
_MISSING = ("", "?", "？")
_MISSING_UNLESS_A_STATE = ("na", "nan", "n/a", "#n/a", "<na>", "null", "*")
_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,\d\d?")  # but 1,000 may be a thousand
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_ONCE = Fraction(1)
_COUNTS = ("count", "weight")
# As R, Netica and pgmpy head the column. Taking these too would change what older data files mean.
_LIKE_COUNTS = ("freq", "frequency", "numcases", "_weight", "counts", "weights", "n", "频数", "次数", *_COUNTS)


def read_data(source: Source, model: Model, limits: Limits, counts: str | None = None) -> Data:
    """`counts` is the title of the column that says how often each row occurs, or "none"."""
    if isinstance(source, str | os.PathLike):
        find = functools.partial(_variable_headed, model=model)
        sheet = read_sheet(Path(source), limits, lambda cells: len(set(filter(None, map(find, cells)))))
        return _from_rows(sheet, str(source), model, counts)
    records = list(source) if isinstance(source, Iterable) else [source]
    if not records or not all(isinstance(record, Mapping) for record in records):
        raise SymbpgmError("data are the path of a CSV file, or some dicts from variable to state.")
    keys = list(dict.fromkeys(key for record in records for key in record))
    header = SheetRow(0, [str(key) for key in keys])
    rows = [SheetRow(line, [_as_cell(record.get(key)) for key in keys]) for line, record in enumerate(records, 1)]
    return _from_rows(Sheet(header, rows), "data", model, counts)


def _as_cell(value: object) -> str:
    # Only NaN, which data frames have for a missing value, differs from itself.
    is_missing = value is None or value != value
    return "" if is_missing else str(value)


def _variable_headed(title: str, model: Model) -> str | None:
    """The column of x_i may be headed x."""
    find = model.vocabulary.variable_index.find_any_case
    return next(filter(None, map(find, [title, *(f"{title}_{index}" for index in model.plates)])), None)


def _columns(header: SheetRow, source: str, model: Model) -> tuple[dict[str, int], dict[int, str]]:
    """The column of each variable, and the titles of the other columns."""
    columns: dict[str, int] = {}
    others = {}
    for place, title in enumerate(header.cells):
        if name := _variable_headed(title, model):
            if columns.setdefault(name, place) != place:
                raise SymbpgmError(f"{source}:{header.line}: there are two columns for {name}.")
        elif title:
            others[place] = title
    repeated = [name for name in model.visible if model.plate_of(name) or not model.plates]
    missing = [name for name in repeated if name not in columns]
    if missing and not (model.plates and columns):
        guess = nearest(missing[0], list(others.values()))
        hint = f" Is it '{clipped(guess)}'?" if guess else " A row at the top must name the variables."
        raise SymbpgmError(
            f"{source}:{header.line}: there is no column for {listed(missing)}.{hint} "
            "List a variable that is never observed under 'latent'."
        )
    return columns, others


def _warn(source: str, message: str) -> None:
    warnings.warn(f"{source}: {message}", SymbpgmWarning, stacklevel=3)


def _count_column(others: Mapping[int, str], named: str | None, source: str) -> int | None:
    """The column that the user named, or else one headed `count` or `weight`. A guess is always reported."""
    if named == NO_COUNTS:
        return None
    if named is not None:
        for place, title in others.items():
            if title.casefold() == str(named).casefold():
                return place
        raise SymbpgmError(f"{source}: {unknown('column of counts', str(named), [*others.values(), NO_COUNTS])}")
    for place, title in others.items():
        if title.lower().rstrip("_") in _COUNTS:
            _warn(source, f"the column '{title}' repeats its rows. If it is a measurement, give --counts {NO_COUNTS}.")
            return place
    for title in others.values():
        if title.lower() in _LIKE_COUNTS:
            _warn(
                source,
                f"the column '{title}' looks like counts, and is not used. To repeat rows, give --counts {title}.",
            )
    return None


def _state(word: str, name: str, model: Model) -> str | None:
    """None for a missing value."""
    if word in _MISSING:
        return None
    if name in model.supports:
        return _measurement(word, name)
    state = find_state(word, model.variables[name])
    if state is None and word.lower() not in _MISSING_UNLESS_A_STATE:
        raise SymbpgmError(unknown(f"state of {name}", word, model.variables[name]))
    return state


def _measurement(word: str, name: str) -> str | None:
    text = unicodedata.normalize("NFKC", word[:1_000]).replace("−", "-")
    text = text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text.lstrip("-")) else text
    if number(text) is not None:
        return text
    if word.lower() in _MISSING_UNLESS_A_STATE:
        return None
    raise SymbpgmError(f"a value of {name} is a number such as 3 or -0.5, not '{clipped(word)}'.")


def _without_summaries(rows: Sequence[SheetRow], source: str, model: Model) -> Sequence[SheetRow]:
    """Without the rows at the end that begin with a word such as "Total", unless that is a state."""
    end = len(rows)
    while end and is_summary(label := next(filter(None, rows[end - 1].cells), "")):
        if any(find_state(label, states) for states in model.variables.values()):
            break
        end -= 1
        _warn(f"{source}:{rows[end].line}", f"the row '{label}' is no observation, and is left out.")
    return rows[:end]


def _from_rows(sheet: Sheet, source: str, model: Model, counts_title: str | None) -> Data:
    header, body = sheet
    columns, others = _columns(header, source, model)
    count_column = _count_column(others, counts_title, source)
    if strays := [title for place, title in others.items() if place != count_column]:
        _warn(source, f"these columns are not variables, and are ignored: {listed(strays)}.")
    known: dict[tuple[str, str], str | None] = {}
    counts: dict[Observation, Fraction] = {}
    width = max([*columns.values(), count_column or 0]) + 1
    for line, cells in _without_summaries(body, source, model):
        is_too_long = any(cells[len(header.cells) :])
        # A workbook leaves out the empty cells at the end of a row.
        is_too_short = len(cells) < width and not source.lower().endswith(".xlsx")
        if is_too_long or is_too_short:
            raise SymbpgmError(
                f"{source}:{line}: the row has {len(cells)} cells, and the header has {len(header.cells)}."
            )
        cells = cells + [""] * width
        states = {}
        for name, place in columns.items():
            word = cells[place]
            if name in model.supports and _PLAIN_DECIMAL.fullmatch(word):
                known[name, word] = word
            elif (name, word) not in known:
                with at(placed(f"{source}:{line}")):
                    known[name, word] = _state(word, name, model)
            states[name] = known[name, word]
        count = _ONCE if count_column is None else _count(cells[count_column], source, line)
        if count:
            observation = tuple(states.get(name) for name in model.variables)
            counts[observation] = counts[observation] + count if observation in counts else count
    nothing_seen = (None,) * len(model.variables)
    ends_with_its_sum = count_column is not None and list(counts)[-1:] == [nothing_seen]
    if ends_with_its_sum and 2 * counts[nothing_seen] == sum(counts.values()):
        _warn(source, "the row with no states holds the sum of the counts, and is left out.")
        del counts[nothing_seen]
    if not counts:
        raise SymbpgmError(f"{source}: there are no rows of data.")
    return Data(tuple(model.variables), dict(counts))


def _count(cell: str, source: str, line: int) -> Fraction:
    text = unicodedata.normalize("NFKC", cell[:1_000])
    count = number(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
    if count is None or count < 0:
        raise SymbpgmError(f"{source}:{line}: a count is a number such as 3 or 0.5, not '{clipped(cell)}'.")
    return count
