"""Turning entries of a model's tables into parameters, so that an answer comes back as a function of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.model.cells import Cells, array
from symbpgm.model.declarations import read_parameters
from symbpgm.model.factor import Factor, expert
from symbpgm.model.located import at
from symbpgm.notation.events import EventReader, read_states
from symbpgm.notation.names import Vocabulary, spelling
from symbpgm.support.errors import SymbpgmError, listed

CellIndex = tuple[int, ...]


def parametrized(
    factors: Sequence[Factor], domain: Domain, vocabulary: Vocabulary, entries: Mapping[str | Symbol, str]
) -> tuple[tuple[Factor, ...], Domain]:
    if not isinstance(entries, Mapping):
        raise SymbpgmError("give a name for each entry, as in {'p': 'P(B=t)'}.")
    kinds, bounds = dict(domain.kinds), list(domain.constraints)
    chosen: dict[Factor, dict[CellIndex, Symbol]] = defaultdict(dict)
    for name, text in entries.items():
        with at("", f"the parameter {name}"):
            factor, index = _entry(factors, EventReader(str(text), vocabulary))
            kind = "real" if factor.energy else "probability" if factor.child or factor.is_joint else "positive"
            (symbol,) = read_parameters({name: kind}, vocabulary.variables)
            if symbol.name in (*map(str, kinds), *(each.name for each in factors)) or index in chosen[factor]:
                raise SymbpgmError("that name or that entry is already taken.")
            kinds[symbol], chosen[factor][index] = kind, symbol
    changed = tuple(_with_symbols(factor, chosen[factor], bounds) if factor in chosen else factor for factor in factors)
    return changed, Domain(kinds, tuple(bounds))


def _entry(factors: Sequence[Factor], reader: EventReader) -> tuple[Factor, CellIndex]:
    """The table and the place of an entry such as P(A=t | B=f) or phi(a=0, b=1)."""
    letter = reader.word() or ""
    reader.expect("(")
    states = read_states(reader)
    child = next(iter(states))
    states |= read_states(reader) if reader.take("|") else {}
    reader.expect(")")
    reader.finish()
    named = [
        f for f in factors if (f.child == child if f.child else f.is_joint or spelling(f.name) == spelling(letter))
    ]
    for factor in named:
        if set(factor.scope) == set(states) and factor.cells is not None:
            return factor, factor.index(states)
    tables = listed(repr(factor.energy or factor) for factor in named or factors)
    raise SymbpgmError(
        f"this is no entry of a table. Give a state to each variable of {'one of ' * (len(named) != 1)}{tables}."
    )


def _with_symbols(whole: Factor, symbols: Mapping[CellIndex, Symbol], bounds: list[Expr]) -> Factor:
    """In a distribution, the other entries share what is left in the proportions that they had."""
    factor = whole.energy or whole
    values = array(factor.entries.values(), factor.entries.entries.shape)
    cut = -1 if factor.child else 0
    for row in dict.fromkeys(index[:cut] for index in symbols) if factor.child or factor.is_joint else ():
        own = {index[cut:]: symbol for index, symbol in symbols.items() if index[:cut] == row}
        others = [index for index in np.ndindex(values[row].shape) if index not in own]
        if not others:
            raise SymbpgmError(f"one entry in each row of {factor!r} must stay, to make the row sum to 1.")
        rest, total = 1 - sympy.Add(*own.values()), sympy.Add(*(values[row][index] for index in others))
        for index in others:
            values[row][index] = rest / len(others) if total == 0 else rest * (values[row][index] / total)
        bounds += [rest] * (len(own) > 1)
    for index, symbol in symbols.items():
        values[index] = symbol
    made = replace(factor, cells=Cells(values, None), written=None, formula=None, formula_value=None)
    return expert(made) if whole.energy else made
