"""Reading the tables of a model: conditionals, potentials, energy terms and joint tables."""

import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import compare
from symbpgm.exact.intervals import is_at_most
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import tidy
from symbpgm.model.cells import MOST_AXES, Cells, FormulaCells, array
from symbpgm.model.conditionals import FamilyConditional, NormalConditional, bare_conditional
from symbpgm.model.declarations import Variables, distinct, simplexes_in
from symbpgm.model.entries import Entry, evaluated, read_entry
from symbpgm.model.factor import BarePotential, Expert, Factor, JointFactor
from symbpgm.model.families import FAMILIES, Member
from symbpgm.model.family_reader import family_in, read_member, require_suitable, require_valid
from symbpgm.model.located import Keys, as_typed, at, scalar, sequence
from symbpgm.model.short_tables import EQUALS, NOISY_OR, NoisyOr, read_equals, read_noisy_or, true_state
from symbpgm.notation import tree
from symbpgm.notation.events import EventReader, find_state
from symbpgm.notation.names import Vocabulary, Words, is_word
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy, to_sympy
from symbpgm.support.errors import LimitError, SymbpgmError, listed, unknown
from symbpgm.support.limits import EXPONENT, TABLE_CELLS
from symbpgm.support.wording import say

T = TypeVar("T")
FRESH = "table"
_LABEL = re.compile(r'\s*(?:"((?:[^"\\]|\\.)*)"\s*|([^,、]+))(?:[,、]|$)', re.S)
# A formula or `table` costs a sympy evaluation for each cell, unlike a table that was typed out.
_GENERATED_CELLS = 100_000


class TableReader:
    """Reads the tables of one model, and gathers the symbols, constraints and notation that they bring."""

    def __init__(self, variables: Variables, kinds: dict[Symbol, str]) -> None:
        self.variables = variables
        self.supports: Mapping[str, tuple[Expr, Expr]] = {}
        self.spaces: Mapping[str, str] = {}
        self.kinds = kinds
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
        factor = bare_conditional(self._scope([*parents, child]))
        if first is not None and len(states) != 2:
            raise SymbpgmError(f"one probability fixes only a variable with two states, and {child} has {len(states)}.")
        axes = tuple(name for name in parents if self.variables[name])
        if not states or self._names_a_family(body):
            members = tuple(self._by_row(body, axes, lambda given, row: self._member(given, factor, row)))
            kind = NormalConditional if all(each.name == "normal" for each in members) else FamilyConditional
            self._rows(factor.axes, _GENERATED_CELLS)
            return kind(factor.name, factor.variables, members)
        if vectors := simplexes_in(self.spaces).keys() & set(parents):
            raise SymbpgmError(f"{min(vectors)} is a vector of probabilities, so write categorical({min(vectors)}).")
        if isinstance(body, str) and (NOISY_OR.match(body) or EQUALS.match(body)):
            return self._in_short(body, factor, first)
        if is_fresh(body):
            rows = [self.fresh_row(child, row) for row in self._rows(axes, _GENERATED_CELLS)]
        else:
            rows = self._by_row(body, axes, lambda given, row: self._row(factor, given, row, first))
        return factor.with_cells(_cells(factor, [entry for row in rows for entry in row]))

    def _in_short(self, body: str, bare: Factor, first: str | None) -> Factor:
        if bare.axes != bare.scope:
            raise SymbpgmError("noisy_or and equals need discrete parents.")
        if first is not None and not (
            NOISY_OR.match(body) and first == true_state(bare.scope[-1], self.variables[bare.scope[-1]])
        ):
            raise SymbpgmError(f"this gives the whole table, so write {bare.scope[-1]} with no state before the bar.")
        self._rows(bare.axes, _GENERATED_CELLS)
        if EQUALS.match(body):
            return read_equals(body, bare, self.vocabulary)
        strengths, leak = read_noisy_or(body, bare, self.vocabulary)
        return NoisyOr.of(bare, tuple(map(self._chance, strengths)), self._chance(leak))

    def _chance(self, written: tree.Node) -> Expr:
        entry = Entry(to_sympy(written, self.vocabulary), written)
        self.notation |= entry.notation
        if sign(1 - entry.value, Domain(self.kinds)) == -1:
            raise SymbpgmError(f"the chance {text(written)} is more than 1.")
        self._remainder([self._non_negative(entry)])
        return entry.value

    def _by_row(self, body: object, axes: Words, read: Callable[[object, Words], T]) -> list[T]:
        """What each row of the discrete parents holds. One formula may stand for them all."""
        if isinstance(body, Mapping) and axes:
            return self._labelled(body, axes, read)
        if axes and isinstance(body, list | tuple):
            raise SymbpgmError(f"label each row with the states of {listed(axes)}, one row on each line.")
        return [read(body, row) for row in self._rows(axes, _GENERATED_CELLS)]

    def potential(self, header: object, body: object) -> Factor:
        bare = self._heading(header)
        if is_fresh(body):
            return bare.with_cells(self._fresh_cells(bare, "positive"))
        return bare.with_cells(self._given_cells(bare, body, self._non_negative))

    def utility(self, header: object, body: object) -> Factor:
        bare = self._heading(header)
        cells = (
            self._fresh_cells(bare, "real") if is_fresh(body) else self._given_cells(bare, body, lambda entry: entry)
        )
        return bare.with_cells(cells)

    def expert(self, header: object, body: object) -> Factor:
        bare = self._heading(header)
        energy = self._fresh_cells(bare, "real") if is_fresh(body) else self._given_cells(bare, body, _small_energy)
        return Expert(bare.name, bare.variables, energy)

    def joint(self, header: object, body: object) -> Factor:
        bare = self._heading(header)
        if is_fresh(body):
            *rows, _ = self._rows(bare.axes, _GENERATED_CELLS)
            entries = [self._fresh(("theta", *row), "probability") for row in rows]
            cells = _cells(bare, [*entries, self._remainder(entries)])
        else:
            cells = self._given_cells(bare, body, self._non_negative)
        self._require_one(cells.values(), "the table")
        return JointFactor(bare.name, bare.variables, cells)

    def _heading(self, header: object) -> BarePotential:
        reader = EventReader(scalar(header, "a heading such as phi(a, b)"), self.vocabulary)
        name = reader.word() or reader.expected(say("a-value"))
        reader.expect("(")
        scope = [] if reader.peek(")") else reader.separated(reader.name)
        reader.expect(")")
        reader.finish()
        if name in self.symbols:
            raise SymbpgmError(f"'{name}' is both a factor and a parameter. Rename one of them.")
        return BarePotential(name, self._scope(scope))

    def _fresh_cells(self, bare: Factor, kind: str) -> Cells:
        rows = self._rows(bare.axes, _GENERATED_CELLS)
        return _cells(bare, [self._fresh((bare.name, *row), kind) for row in rows])

    def _given_cells(self, bare: Factor, body: object, checked: Callable[[Entry], Entry]) -> Cells:
        """From labelled entries, a list of them, or one formula."""

        def cell(given: object, row: Words) -> Entry:
            states = dict(zip(bare.axes, row, strict=True))
            return checked(self._at(self._entry(given, bare.scope), states))

        if isinstance(body, Mapping):
            return _cells(bare, self._labelled(body, bare.axes, cell))
        if isinstance(body, list | tuple):
            if len(bare.axes) != 1:
                raise SymbpgmError(f"label each entry with the states of {listed(bare.axes)}, one on each line.")
            items = self._one_for_each(body, bare.axes[0])
            return _cells(bare, [cell(item, row) for item, row in zip(items, bare.rows(), strict=True)])
        cells = _cells(bare, [cell(body, row) for row in self._rows(bare.axes, _GENERATED_CELLS)])
        formula = self._entry(body, bare.scope)
        return FormulaCells(
            cells.entries, cells.denominator, formula.value, written=cells.written, written_formula=formula.written
        )

    def _scope(self, names: Sequence[str]) -> Variables:
        return {name: self.variables[name] for name in distinct(names, "the variable")}

    def _rows(self, axes: Words, most: int = TABLE_CELLS) -> list[Words]:
        count = math.prod(len(self.variables[name]) for name in axes)
        if count > most or len(axes) > MOST_AXES:
            raise LimitError(
                f"the table has {count:,} rows over {len(axes)} variables; the limits are {most:,} and {MOST_AXES}."
            )
        return list(itertools.product(*(self.variables[name] for name in axes)))

    def _labelled(self, body: Keys, axes: Words, read: Callable[[object, Words], T]) -> list[T]:
        found = {}
        for label, given in body.items():
            with at(label, f"the row '{as_typed(label)}'"):
                row = self._label(label, axes)
                if row in found:
                    raise SymbpgmError("it is repeated.")
                found[row] = read(given, row)
        for row in itertools.product(*(self.variables[name] for name in axes)):
            if row not in found:
                states = ", ".join(f"{name}={state}" for name, state in zip(axes, row, strict=True))
                raise SymbpgmError(f"the row for {states} is missing.")
        return [found[row] for row in self._rows(axes)]

    def _label(self, label: object, axes: Words) -> Words:
        """The states that a row's label names, as in `t, f` or `B=f, A=t`."""
        if isinstance(label, tuple):
            parts = [str(part) for part in label]
        elif len(axes) == 1 and str(label) in self.variables[axes[0]] and not str(label).startswith('"'):
            parts = [str(label)]
        else:
            parts = _split_label(str(label))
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
        if isinstance(given, Mapping):
            given = self._labelled(given, (child,), lambda item, _: item)
        if isinstance(given, str) or not hasattr(given, "__len__"):
            entry = self._at(self._entry(given, factor.scope), fixed)
            if Symbol(child) in entry.value.free_symbols:
                entries = [self._at(entry, {child: state}) for state in states]
            elif len(states) == 2:
                other = self._remainder([entry])
                entries = [other, entry] if first == states[1] else [entry, other]
            else:
                raise SymbpgmError(f"give a list of {len(states)} probabilities, one for each state of {child}.")
        else:
            entries = [self._at(self._entry(item, factor.parents), fixed) for item in self._one_for_each(given, child)]
        self._require_one([entry.value for entry in entries], "it" if row else "the row")
        return [self._non_negative(entry) for entry in entries]

    def _one_for_each(self, given: object, name: str) -> Sequence[object]:
        items, states = sequence(given, "a row"), self.variables[name]
        if len(items) != len(states):
            message = f"it has {len(items)} entries, but {name} has {len(states)} states."
            if len(items) == 2 * len(states):
                message += " Write decimals with a point, since a comma separates entries."
            raise SymbpgmError(message)
        return items

    def _names_a_family(self, body: object) -> bool:
        """Where beta is a parameter, beta(1 - p) is a product. No family of a discrete variable is so called."""
        rows = body.values() if isinstance(body, Mapping) else [body]
        return any((family := family_in(row)) and not self.vocabulary.parameter_index.find(family.name) for row in rows)

    def _member(self, given: object, factor: Factor, row: Words) -> Member:
        """A family with its parameters, at one row of the discrete parents."""
        child = factor.scope[-1]
        if family_in(given) is None:
            raise SymbpgmError(
                f"a conditional of {child} is a family, such as normal(mean, variance). They are {listed(FAMILIES)}."
            )
        parser = Parser(str(given), self.vocabulary, values=factor.parents)
        simplexes = simplexes_in(self.spaces)
        (name, parameters), written = read_member(parser, simplexes)
        parser.finish()
        if name != "normal":
            self.notation.update(*(Entry(sympy.S.Zero, node).notation for node in written))
        states = dict(zip(factor.axes, row, strict=False))
        member = Member(name, tuple(evaluated(each, states) for each in parameters))
        require_valid(member, Domain(self.kinds).with_variables(self.supports))
        require_suitable(member, child, self.variables[child], self.supports.get(child), self.spaces.get(child, ""))
        if member.family.kinds[-1] == "probability" and simplexes.keys().isdisjoint(factor.parents):
            self._require_chances(member)
        return member

    def _require_chances(self, member: Member) -> None:
        last = member.parameters[-1]
        chances = member.parameters if member.name == "categorical" else (last, 1 - last)
        self._require_one(chances, "it")
        for chance in chances:
            self._non_negative(Entry(chance, from_sympy(chance)))

    def _entry(self, given: object, variables: Words) -> Entry:
        if isinstance(given, str):
            if (given, variables) not in self._entries:
                self._entries[given, variables] = read_entry(given, self.vocabulary, variables)
            entry = self._entries[given, variables]
        else:
            entry = read_entry(given, self.vocabulary, variables)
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

    def _require_one(self, values: Sequence[Expr], what: str) -> None:
        total = sum(values, sympy.S.Zero) if all(value.is_Rational for value in values) else sympy.Add(*values)
        if not compare(total, sympy.S.One, Domain(self.kinds)).equal:
            shown = from_sympy(tidy(total, Domain(self.kinds)), "decimals" in self.notation)
            raise SymbpgmError(f"{what} sums to {text(shown)}, not 1. Write a value such as 1/3 as a fraction.")

    def _remainder(self, entries: Sequence[Entry]) -> Entry:
        value = 1 - sympy.Add(*(entry.value for entry in entries))
        decimals = any("decimals" in entry.notation for entry in entries)
        return self._non_negative(Entry(value, from_sympy(value, decimals)))

    def fresh_row(self, child: str, row: Words) -> list[Entry]:
        """A new parameter for each state but the last, which takes what is left."""
        states = self.variables[child]
        if len(states) == 2:
            labels = [("theta", child, *row)]
        else:
            labels = [("theta", child, state, *row) for state in states[:-1]]
        entries = [self._fresh(label, "probability") for label in labels]
        return [*entries, self._remainder(entries)]

    def _fresh(self, parts: Words, kind: str) -> Entry:
        name = re.sub(r"\W", "_", "_".join(parts).replace("-", "m"))
        if not (is_word(name) and name.isidentifier()):
            name = f"theta_{len(self.symbols)}"
        while name in self.symbols or name in self.variables:
            name += "x"
        self.symbols[name] = Symbol(name)
        self.kinds[Symbol(name)] = kind
        return Entry(Symbol(name), tree.Parameter(name))


def is_fresh(body: object) -> bool:
    return isinstance(body, str) and body == FRESH


def _split_label(label: str) -> list[str]:
    """The parts between commas. The whole may be in brackets, and a part may be in quotes."""
    inside = label.strip()
    if inside.startswith("(") and inside.endswith(")"):
        inside = inside[1:-1]
    parts = []
    for in_quotes, plain in _LABEL.findall(inside):
        unescaped = re.sub(r"\\(.)", r"\1", in_quotes, flags=re.S)
        parts.append(unescaped or plain.strip())
    return parts


def _small_energy(entry: Entry) -> Entry:
    if not entry.value.free_symbols and not is_at_most(entry.value, EXPONENT):
        raise LimitError(f"an energy is past the limit of {EXPONENT:,}.")
    return entry


def _cells(factor: Factor, entries: Sequence[Entry]) -> Cells:
    shape = [len(factor.variables[name]) for name in factor.axes]
    cells = Cells.of([entry.value for entry in entries], shape)
    return replace(cells, written=array((entry.written for entry in entries), shape))
