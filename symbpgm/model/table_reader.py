"""Reading the tables of a model: conditionals, potentials, energy terms and joint tables."""

import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import compare
from symbpgm.exact.intervals import ball
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import tidy
from symbpgm.model.cells import Cells, array
from symbpgm.model.declarations import Variables, distinct
from symbpgm.model.entries import Entry, evaluated, read_entry
from symbpgm.model.factor import Factor, conditional, expert
from symbpgm.model.located import at, scalar, sequence
from symbpgm.notation import tree
from symbpgm.notation.events import EventReader, find_state
from symbpgm.notation.names import Vocabulary, Words, is_word
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy, to_sympy
from symbpgm.support.errors import LimitError, SymbpgmError, listed, unknown
from symbpgm.support.limits import EXPONENT, TABLE_CELLS
from symbpgm.support.wording import say

FRESH = "table"
_LABEL = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"\s*|([^,、]+))(?:[,、]|$)', re.S)
_NORMAL = re.compile(r"\s*(normal|N)\s*(?=\()")
# A formula or `table` costs a sympy evaluation for each cell, unlike a table that was typed out.
_GENERATED_CELLS = 100_000


class TableReader:
    """Reads the tables of one model, and gathers the symbols, constraints and notation that they bring."""

    def __init__(self, variables: Variables, kinds: dict[Symbol, str]) -> None:
        self.variables, self.kinds = variables, kinds
        self.symbols = {symbol.name: symbol for symbol in kinds}
        self.vocabulary = Vocabulary(variables, dict(self.symbols))
        self.constraints: dict[Expr, None] = {}
        self.notation: set[str] = set()
        self._entries: dict[tuple[str, Words], Entry] = {}

    def conditional(self, header: object, body: object) -> Factor:
        reader = EventReader(scalar(header, "a heading such as P(A | B)"), self.vocabulary)
        reader.expect("P", "p", "Pr")
        reader.expect("(")
        child = reader.name()
        states = self.variables[child]
        first = reader.state(child) if reader.take("=") else None
        parents = reader.separated(reader.name) if reader.take("|") else []
        reader.expect(")")
        reader.finish()
        if child in parents:
            raise SymbpgmError(f"{child} is its own parent, which makes a cycle.")
        factor = conditional(child, self._scope([*parents, child]))
        if first is not None and len(states) != 2:
            raise SymbpgmError(f"one probability fixes only a variable with two states, and {child} has {len(states)}.")
        axes = tuple(name for name in parents if self.variables[name])
        if isinstance(body, str) and body == FRESH and states:
            rows = [self.fresh_row(child, row) for row in self._rows(axes, _GENERATED_CELLS)]
        elif isinstance(body, Mapping) and axes:
            rows = self._labelled(body, axes, lambda given, row: self._row(factor, given, row, first))
        elif axes and isinstance(body, list | tuple):
            raise SymbpgmError(f"label each row with the states of {listed(axes)}, one row on each line.")
        else:
            rows = [self._row(factor, body, row, first) for row in self._rows(axes, _GENERATED_CELLS)]
        return self._filled(factor, [entry for row in rows for entry in row])

    def potential(self, header: object, body: object, *, energy: bool = False, joint: bool = False) -> Factor:
        reader = EventReader(scalar(header, "a heading such as phi(a, b)"), self.vocabulary)
        name = reader.word() or reader.expected(say("a-value"))
        reader.expect("(")
        scope = [] if reader.peek(")") else reader.separated(reader.name)
        reader.expect(")")
        reader.finish()
        if name in self.symbols:
            raise SymbpgmError(f"'{name}' is both a factor and a parameter. Rename one of them.")
        factor = Factor(name, self._scope(scope), is_joint=joint)

        def cell(given: object, row: Words) -> Entry:
            entry = self._at(self._entry(given, factor.scope), dict(zip(factor.axes, row, strict=True)))
            if energy and not entry.value.free_symbols and not abs(ball(entry.value)) <= EXPONENT:
                raise LimitError(f"an energy is past the limit of {EXPONENT:,}.")
            return entry if energy else self._non_negative(entry)

        if isinstance(body, str) and body == FRESH:
            rows = self._rows(factor.axes, _GENERATED_CELLS)
            kind = "real" if energy else "probability" if joint else "positive"
            entries = [self._fresh(("theta" if joint else name, *row), kind) for row in rows[: len(rows) - joint]]
            entries += [self._remainder(entries)] if joint else []
        elif isinstance(body, Mapping):
            entries = self._labelled(body, factor.axes, cell)
        elif isinstance(body, list | tuple):
            if len(factor.axes) != 1:
                raise SymbpgmError(f"label each entry with the states of {listed(factor.axes)}, one on each line.")
            given = self._one_for_each(body, factor.axes[0])
            entries = [cell(item, row) for item, row in zip(given, factor.rows(), strict=True)]
        else:
            entries = [cell(body, row) for row in self._rows(factor.axes, _GENERATED_CELLS)]
            formula = self._entry(body, factor.scope)
            factor = replace(factor, formula=formula.written, formula_value=formula.value)
        if joint:
            self._require_one(entries, "the table")
        factor = self._filled(factor, entries)
        return expert(factor) if energy else factor

    def _scope(self, names: Sequence[str]) -> Variables:
        return {name: self.variables[name] for name in distinct(names, "the variable")}

    def _rows(self, axes: Words, most: int = TABLE_CELLS) -> list[Words]:
        count = math.prod(len(self.variables[name]) for name in axes)
        if count > most or len(axes) > 32:
            raise LimitError(
                f"the table has {count:,} rows over {len(axes)} variables; the limits are {most:,} and 32."
            )
        return list(itertools.product(*(self.variables[name] for name in axes)))

    def _labelled(self, body: Mapping[Any, object], axes: Words, read: Callable[[object, Words], Any]) -> list[Any]:
        found = {}
        for label, given in body.items():
            with at(label, f"the row '{label}'"):
                row = self._label(label, axes)
                if row in found:
                    raise SymbpgmError("it is repeated.")
                found[row] = read(given, row)
        for row in itertools.product(*(self.variables[name] for name in axes)):
            if row not in found:
                raise SymbpgmError(f"the row for {', '.join(map('{}={}'.format, axes, row))} is missing.")
        return [found[row] for row in self._rows(axes)]

    def _label(self, label: object, axes: Words) -> Words:
        if isinstance(label, tuple):
            parts = [str(part) for part in label]
        elif len(axes) == 1 and str(label) in self.variables[axes[0]] and not str(label).startswith('"'):
            parts = [str(label)]
        else:
            inside = str(label).strip()
            inside = inside[1:-1] if inside[:1] + inside[-1:] == "()" else inside
            parts = [
                re.sub(r"\\(.)", r"\1", text, flags=re.S) or plain.strip() for text, plain in _LABEL.findall(inside)
            ]
        if len(parts) != len(axes):
            raise SymbpgmError(f"it needs one state for each of {listed(axes)}, with commas between them.")
        named = {name.strip(): state.strip() for name, _, state in (part.partition("=") for part in parts)}
        if set(named) == set(axes) and all(named.values()) and parts[0] not in self.variables[axes[0]]:
            parts = [named[name] for name in axes]
        row = []
        for name, part in zip(axes, parts, strict=True):
            if (state := find_state(part, self.variables[name])) is None:
                raise SymbpgmError(unknown(f"state of {name}", part, self.variables[name]))
            row.append(state)
        return tuple(row)

    def _row(self, factor: Factor, given: object, row: Words, first: str | None) -> list[Entry]:
        """The distribution of the child at one row of its discrete parents."""
        child = factor.scope[-1]
        states = self.variables[child]
        fixed = dict(zip(factor.axes, row, strict=False))
        if not states:
            return [self._at(self._normal(given, factor), fixed)]
        if isinstance(given, Mapping):
            given = self._labelled(given, (child,), lambda item, _: item)
        if isinstance(given, str) or not hasattr(given, "__len__"):
            entry = self._at(self._entry(given, factor.scope), fixed)
            if Symbol(child) in entry.value.free_symbols:
                entries = [self._at(entry, {child: state}) for state in states]
            elif len(states) == 2:
                entries = [entry, self._remainder([entry])][:: -1 if first == states[1] else 1]
            else:
                raise SymbpgmError(f"give a list of {len(states)} probabilities, one for each state of {child}.")
        else:
            entries = [self._at(self._entry(item, factor.parents), fixed) for item in self._one_for_each(given, child)]
        self._require_one(entries, "it" if row else "the row")
        return [self._non_negative(entry) for entry in entries]

    def _one_for_each(self, given: object, name: str) -> Sequence[object]:
        items, states = sequence(given, "a row"), self.variables[name]
        if len(items) != len(states):
            commas = " Write decimals with a point, since a comma separates entries." * (len(items) == 2 * len(states))
            raise SymbpgmError(f"it has {len(items)} entries, but {name} has {len(states)} states.{commas}")
        return items

    def _normal(self, given: object, factor: Factor) -> Entry:
        """The density of normal(mean, variance)."""
        parser = Parser(given if isinstance(given, str) else "", self.vocabulary, values=factor.parents)
        if not parser.match(_NORMAL):
            raise SymbpgmError("a continuous variable's conditional is written normal(mean, variance).")
        parser.expect("(")
        mean = to_sympy(parser.expression(), self.vocabulary)
        parser.expect(",")
        variance = to_sympy(parser.expression(), self.vocabulary)
        parser.expect(")")
        parser.finish()
        if sign(variance, Domain(self.kinds)) != 1:
            raise SymbpgmError("the variance must be positive, so declare its parameters as positive.")
        density = sympy.exp(-((Symbol(factor.scope[-1]) - mean) ** 2) / (2 * variance)) / sympy.sqrt(
            2 * sympy.pi * variance
        )
        return Entry(density, from_sympy(density))

    def _entry(self, given: object, variables: Words) -> Entry:
        if not isinstance(given, str):
            entry = read_entry(given, self.vocabulary, variables)
        elif (entry := self._entries.get((given, variables))) is None:  # type: ignore[assignment]
            entry = self._entries[given, variables] = read_entry(given, self.vocabulary, variables)
        self.notation |= entry.notation
        return entry

    def _at(self, entry: Entry, states: Mapping[str, str]) -> Entry:
        if not any(Symbol(name) in entry.value.free_symbols for name in states):
            return entry
        value = evaluated(entry.value, states)
        return Entry(value, from_sympy(value, entry.notation == {"decimals"}))

    def _non_negative(self, entry: Entry) -> Entry:
        found = sign(entry.value, Domain(self.kinds))
        if found == -1:
            raise SymbpgmError(f"the entry {text(entry.written)} is negative, and no probability or potential can be.")
        if found is None and entry.value.free_symbols and entry.value.free_symbols <= set(self.kinds):
            self.constraints[entry.value] = None
        return entry

    def _require_one(self, entries: Sequence[Entry], what: str) -> None:
        total = sympy.Add(*(entry.value for entry in entries))
        if not compare(total, sympy.S.One, Domain(self.kinds)).equal:
            shown = from_sympy(tidy(total, Domain(self.kinds)), "decimals" in self.notation)
            raise SymbpgmError(f"{what} sums to {text(shown)}, not 1. Write a value such as 1/3 as a fraction.")

    def _remainder(self, entries: Sequence[Entry]) -> Entry:
        value = 1 - sympy.Add(*(entry.value for entry in entries))
        return self._non_negative(Entry(value, from_sympy(value, any("decimals" in e.notation for e in entries))))

    def fresh_row(self, child: str, row: Words) -> list[Entry]:
        states = self.variables[child]
        labels = [("theta", child, *[state] * (len(states) > 2), *row) for state in states[:-1]]
        entries = [self._fresh(label, "probability") for label in labels]
        return [*entries, self._remainder(entries)]

    def _fresh(self, parts: Words, kind: str) -> Entry:
        name = re.sub(r"\W", "_", "_".join(parts).replace("-", "m"))
        name = name if is_word(name) and name.isidentifier() else f"theta_{len(self.symbols)}"
        while name in self.symbols or name in self.variables:
            name += "x"
        self.symbols[name] = Symbol(name)
        self.kinds[Symbol(name)] = kind
        return Entry(Symbol(name), tree.Parameter(name))

    def _filled(self, factor: Factor, entries: Sequence[Entry]) -> Factor:
        shape = [len(self.variables[name]) for name in factor.axes]
        cells = Cells.of([entry.value for entry in entries], shape)
        return replace(factor, cells=cells, written=array((entry.written for entry in entries), shape))
