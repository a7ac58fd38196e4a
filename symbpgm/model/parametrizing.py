"""Turning entries of a model's tables into parameters, so that an answer comes back as a function of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.model.cells import Cells, array
from symbpgm.model.conditionals import Conditional, NormalConditional
from symbpgm.model.declarations import read_parameters
from symbpgm.model.factor import Expert, Factor, JointFactor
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
    kinds = dict(domain.kinds)
    bounds = list(domain.constraints)
    chosen: dict[Factor, dict[CellIndex, Symbol]] = defaultdict(dict)
    for name, text in entries.items():
        with at("", f"the parameter {name}"):
            factor, index = _entry(factors, EventReader(str(text), vocabulary))
            kind = _kind_of_entry(factor)
            (symbol,) = read_parameters({name: kind}, vocabulary.variables)
            taken = [*map(str, kinds), *(each.name for each in factors)]
            if symbol.name in taken or index in chosen[factor]:
                raise SymbpgmError("that name or that entry is already taken.")
            kinds[symbol] = kind
            chosen[factor][index] = symbol
    changed = tuple(_with_symbols(factor, chosen[factor], bounds) if factor in chosen else factor for factor in factors)
    return changed, Domain(kinds, tuple(bounds))


def _kind_of_entry(factor: Factor) -> str:
    if isinstance(factor, Expert):
        return "real"
    return "probability" if isinstance(factor, Conditional | JointFactor) else "positive"


def _is_named(factor: Factor, letter: str, first_variable: str) -> bool:
    if isinstance(factor, Conditional):
        return factor.child == first_variable
    return isinstance(factor, JointFactor) or spelling(factor.name) == spelling(letter)


def _entry(factors: Sequence[Factor], reader: EventReader) -> tuple[Factor, CellIndex]:
    """The table and the place of an entry such as P(A=t | B=f) or phi(a=0, b=1)."""
    letter = reader.word() or ""
    reader.expect("(")
    states = read_states(reader)
    child = next(iter(states))
    if reader.take("|"):
        states |= read_states(reader)
    reader.expect(")")
    reader.finish()
    named = [factor for factor in factors if _is_named(factor, letter, child)]
    for factor in named:
        if set(factor.scope) == set(states) and factor.has_numbers and not isinstance(factor, NormalConditional):
            return factor, factor.index(states)
    tables = listed(repr(factor.as_written) for factor in named or factors)
    choice = tables if len(named) == 1 else f"one of {tables}"
    raise SymbpgmError(f"this is no entry of a table. Give a state to each variable of {choice}.")


def _with_symbols(factor: Factor, symbols: Mapping[CellIndex, Symbol], bounds: list[Expr]) -> Factor:
    """In a distribution, the other entries share what is left in the proportions that they had."""
    written = factor.as_written.entries
    values = array(written.values(), written.entries.shape)
    # Each row of a conditional sums to 1, and a joint table is all one row.
    cut = -1 if factor.child else 0
    is_distribution = isinstance(factor, Conditional | JointFactor)
    for row in dict.fromkeys(index[:cut] for index in symbols if is_distribution):
        own = {index[cut:]: symbol for index, symbol in symbols.items() if index[:cut] == row}
        others = [index for index in np.ndindex(values[row].shape) if index not in own]
        if not others:
            raise SymbpgmError(f"one entry in each row of {factor!r} must stay, to make the row sum to 1.")
        rest = 1 - sympy.Add(*own.values())
        total = sympy.Add(*(values[row][index] for index in others))
        for index in others:
            values[row][index] = rest / len(others) if total == 0 else rest * (values[row][index] / total)
        if len(own) > 1:
            bounds.append(rest)
    for index, symbol in symbols.items():
        values[index] = symbol
    return factor.with_cells(Cells(values, None))
