"""Small tables on a graph for which a claimed identity fails."""

import functools
import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy
from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.inference.model_graph import ancestors, factors_of
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.support.errors import LimitError

Row = tuple[Expr, ...]
"""The entries of a factor for each state of its last variable."""
_MOST_ENTRIES = 20_000
# Weights are drawn up to each of these in turn. The last all but certainly shows any difference that there is.
_LARGEST_WEIGHTS = (3, 3, 3, 3, 3, 3, 9, 9, 9, 9, 99, 99, 10**9)
_MOST_SIMPLIFICATIONS = 150


class Table(NamedTuple):
    """A factor's rows, which depend on only some of its other variables."""

    depends_on: Words
    rows: Mapping[Words, Row]


Tables = dict[int, Table]
"""By the place of the factor. One that is left out is uniform."""


def _uniform(factor: Factor) -> Row:
    count = len(factor.variables[factor.scope[-1]])
    return (sympy.Rational(1, count) if factor.child else sympy.S.One,) * count


def _assignments(factor: Factor, names: Sequence[str]) -> Iterator[Words]:
    return itertools.product(*(factor.variables[name] for name in names))


def with_tables(model: Model, tables: Tables) -> Model:
    filled = []
    for place, factor in enumerate(factors_of(model)):
        depends_on, rows = tables.get(place, Table((), {(): _uniform(factor)}))
        places = [factor.scope.index(name) for name in depends_on]
        keys = (tuple(states[each] for each in places) for states in _assignments(factor, factor.parents))
        shape = [len(states) for states in factor.variables.values()]
        filled.append(factor.with_cells(Cells.of([entry for key in keys for entry in rows[key]], shape)))
    return model.with_factors(filled)


def _tables_of(model: Model, mentioned: Words, row_for: Callable[[Factor], Row]) -> Tables:
    """A row for each assignment, in each factor that bears on these variables."""
    factors = factors_of(model)
    if sum(math.prod(map(len, factor.variables.values())) for factor in factors) > _MOST_ENTRIES:
        raise LimitError(f"a counterexample is sought in tables of at most {_MOST_ENTRIES:,} entries.")
    relevant = ancestors(model, mentioned) if model.directed else set(model.variables)
    return {
        place: Table(factor.parents, {states: row_for(factor) for states in _assignments(factor, factor.parents)})
        for place, factor in enumerate(factors)
        if factor.scope and factor.scope[-1] in relevant
    }


def _drawn_row(factor: Factor, largest: int, chance: random.Random) -> Row:
    """A row of a conditional is cut from quarters, tenths or hundredths, where its states are few enough."""
    count = len(_uniform(factor))
    if not factor.child:
        return tuple(sympy.Integer(1 + int(largest * chance.random())) for _ in range(count))
    whole = (largest + 1) * math.ceil(count / largest)
    cuts: set[int] = set()
    while len(cuts) < count - 1:
        cuts.add(1 + int((whole - 1) * chance.random()))
    return tuple(sympy.Rational(end - start, whole) for start, end in itertools.pairwise([0, *sorted(cuts), whole]))


def _simpler(model: Model, tables: Tables, place: int) -> Iterator[Tables]:
    """The tables with this one uniform, or blind to one more variable, or with one more uniform row."""
    factor = factors_of(model)[place]
    depends_on, rows = tables[place]
    yield {other: table for other, table in tables.items() if other != place}
    for index, name in enumerate(depends_on):
        first = factor.variables[name][0]
        fewer = {key[:index] + key[index + 1 :]: row for key, row in rows.items() if key[index] == first}
        yield {**tables, place: Table(depends_on[:index] + depends_on[index + 1 :], fewer)}
    for key, row in rows.items():
        if row != _uniform(factor):
            yield {**tables, place: Table(depends_on, {**rows, key: _uniform(factor)})}


def with_drawn_tables(model: Model, mentioned: Words) -> Model:
    """Tables so irregular that an equality which holds for them is worth trying to prove."""
    draw = functools.partial(_drawn_row, largest=_LARGEST_WEIGHTS[-1], chance=random.Random(16))
    return with_tables(model, _tables_of(model, mentioned, draw))


def counterexample(model: Model, mentioned: Words, fails_in: Callable[[Model], bool]) -> Tables | None:
    """Positive tables for which a claim fails, with no table, parent or row that could be made uniform instead."""
    chance = random.Random(16)
    for largest in _LARGEST_WEIGHTS:
        tables = _tables_of(model, mentioned, functools.partial(_drawn_row, largest=largest, chance=chance))
        if fails_in(with_tables(model, tables)):
            return _simplest(model, tables, fails_in)
    return None


def _simplest(model: Model, tables: Tables, fails_in: Callable[[Model], bool]) -> Tables:
    tried = itertools.count()

    def still_fails(candidate: Tables) -> bool:
        return next(tried) < _MOST_SIMPLIFICATIONS and fails_in(with_tables(model, candidate))

    # Whole tables go first, since each that goes leaves less to try.
    for most_changes in (1, None):
        for place in reversed(list(tables)):
            while place in tables:
                candidates = itertools.islice(_simpler(model, tables, place), most_changes)
                simpler = next(filter(still_fails, candidates), None)
                if simpler is None:
                    break
                tables = simpler
    return tables


def with_symbols(model: Model, mentioned: Words, most: int) -> Model | None:
    """The graph with a symbol for each free entry that bears on these variables, unless that takes more than `most`."""
    kinds: dict[sympy.Symbol, str] = {}

    def row_for(factor: Factor) -> Row:
        count = len(_uniform(factor)) - 1 if factor.child else len(_uniform(factor))
        symbols = [sympy.Symbol(f"entry {len(kinds) + index}") for index in range(count)]
        kinds.update(dict.fromkeys(symbols, "probability" if factor.child else "positive"))
        return (*symbols, 1 - sympy.Add(*symbols)) if factor.child else tuple(symbols)

    tables = _tables_of(model, mentioned, row_for)
    return replace(with_tables(model, tables), domain=Domain(kinds)) if len(kinds) <= most else None
