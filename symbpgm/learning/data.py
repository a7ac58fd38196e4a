"""Data for a model: how often each row occurs. An empty cell or ? is missing."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from symbpgm.exact.numbers import number
from symbpgm.model.model import Model
from symbpgm.notation.events import find_state
from symbpgm.runtime import files
from symbpgm.runtime.spreadsheets import SheetRow, read_rows
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, listed, nearest, unknown
from symbpgm.support.limits import Limits

Source = files.Pathlike | Iterable[Mapping[str, object]]
Observation = tuple[str | None, ...]
_MISSING = ("", "?", "？")


@dataclass(frozen=True, eq=False)
class Data:
    """Each observation has a state, or None, for every variable of the model in order."""

    variables: tuple[str, ...]
    counts: Mapping[Observation, Fraction]

    @cached_property
    def size(self) -> Fraction:
        return sum(self.counts.values(), Fraction(0))

    @cached_property
    def is_complete(self) -> bool:
        return all(None not in row for row in self.counts)

    def seen(self, row: Observation) -> dict[str, str]:
        return {name: state for name, state in zip(self.variables, row, strict=True) if state is not None}

    @cached_property
    def observations(self) -> list[tuple[dict[str, str], Fraction]]:
        return [(self.seen(row), count) for row, count in self.counts.items()]

    def tally(self, scope: Sequence[str]) -> dict[Observation, Fraction]:
        """How often each assignment of these variables occurs."""
        places = [self.variables.index(name) for name in scope]
        found: dict[Observation, Fraction] = defaultdict(Fraction)
        for row, count in self.counts.items():
            found[tuple([row[place] for place in places])] += count
        return dict(found)


def read_data(source: Source, model: Model, limits: Limits) -> Data:
    if isinstance(source, str | os.PathLike):
        return _from_rows(read_rows(Path(source), limits), str(source), model)
    records = list(source) if isinstance(source, Iterable) else [source]
    if not records or not all(isinstance(record, Mapping) for record in records):
        raise SymbpgmError("data are the path of a CSV file, or some dicts from variable to state.")
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows = [SheetRow(0, [str(key) for key in keys])]
    for line, record in enumerate(records, 1):
        rows.append(SheetRow(line, [_as_cell(record.get(key)) for key in keys]))
    return _from_rows(rows, "data", model)


def _as_cell(value: object) -> str:
    # Only NaN, which data frames have for a missing value, differs from itself.
    is_missing = value is None or value != value
    return "" if is_missing else str(value)


def _columns(header: SheetRow, source: str, model: Model) -> tuple[dict[str, int], int | None]:
    """The column of each variable, and that of the counts."""
    columns: dict[str, int] = {}
    counts = None
    strays = []
    for place, title in enumerate(header.cells):
        if name := model.vocabulary.variable_index.find_any_case(title):
            if columns.setdefault(name, place) != place:
                raise SymbpgmError(f"{source}:{header.line}: there are two columns for {name}.")
        elif title.lower().rstrip("_") in ("count", "weight") and counts is None:
            counts = place
        elif title:
            strays.append(title)
    if missing := [name for name in model.visible if name not in columns]:
        guess = nearest(missing[0], strays)
        hint = f" Is it '{clipped(guess)}'?" if guess else " The first row must name the variables."
        raise SymbpgmError(
            f"{source}:{header.line}: there is no column for {listed(missing)}.{hint} "
            "List a variable that is never observed under 'latent'."
        )
    if strays:
        warnings.warn(
            f"{source}: these columns are not variables, and are ignored: {listed(strays)}.", SymbpgmWarning, 2
        )
    return columns, counts


def _from_rows(rows: Sequence[SheetRow], source: str, model: Model) -> Data:
    header, *body = rows
    columns, count_column = _columns(header, source, model)
    known: dict[tuple[str, str], str | None] = {(name, word): None for name in columns for word in _MISSING}
    counts: dict[Observation, Fraction] = defaultdict(Fraction)
    width = max([*columns.values(), count_column or 0]) + 1
    for line, cells in body:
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
            if (name, word) not in known:
                state = find_state(word, model.variables[name])
                if state is None:
                    raise SymbpgmError(f"{source}:{line}: {unknown(f'state of {name}', word, model.variables[name])}")
                known[name, word] = state
            states[name] = known[name, word]
        count = Fraction(1) if count_column is None else _count(cells[count_column], source, line)
        if count:
            observation = tuple(states.get(name) for name in model.variables)
            counts[observation] += count
    if not counts:
        raise SymbpgmError(f"{source}: there are no rows of data.")
    return Data(tuple(model.variables), dict(counts))


def _count(cell: str, source: str, line: int) -> Fraction:
    count = number(cell[:1_000])
    if count is None or count < 0:
        raise SymbpgmError(f"{source}:{line}: a count is a number such as 3 or 0.5, not '{clipped(cell)}'.")
    return count
