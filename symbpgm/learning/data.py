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
        places, found = [self.variables.index(name) for name in scope], defaultdict[Observation, Fraction](Fraction)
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
    rows = (
        ["" if (cell := record.get(key)) is None or cell != cell else str(cell) for key in keys] for record in records
    )
    return _from_rows(
        [SheetRow(0, list(map(str, keys))), *(SheetRow(*pair) for pair in enumerate(rows, 1))], "data", model
    )


def _columns(header: SheetRow, source: str, model: Model) -> tuple[dict[str, int], int | None]:
    """The column of each variable, and that of the counts."""
    columns: dict[str, int] = {}
    counts, strays = None, []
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
        if any(cells[len(header.cells) :]) or (len(cells) < width and not source.lower().endswith(".xlsx")):
            raise SymbpgmError(
                f"{source}:{line}: the row has {len(cells)} cells, and the header has {len(header.cells)}."
            )
        cells = cells + [""] * width
        for name, place in columns.items():
            if (name, cells[place]) not in known:
                if (state := find_state(cells[place], model.variables[name])) is None:
                    raise SymbpgmError(
                        f"{source}:{line}: {unknown(f'state of {name}', cells[place], model.variables[name])}"
                    )
                known[name, cells[place]] = state
        count = Fraction(1) if count_column is None else number(cells[count_column][:1_000])
        if count is None or count < 0:
            raise SymbpgmError(
                f"{source}:{line}: a count is a number such as 3 or 0.5, not '{clipped(cells[count_column or 0])}'."
            )
        if count:
            counts[
                tuple(known[name, cells[columns[name]]] if name in columns else None for name in model.variables)
            ] += count
    if not counts:
        raise SymbpgmError(f"{source}: there are no rows of data.")
    return Data(tuple(model.variables), dict(counts))
