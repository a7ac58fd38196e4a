"""Drawing one candidate for a variant: its graph, its numbers, and what fills the gaps in its question.

Students keep their sheets across releases, so which draws are made here, and in what order, must never change.
"""

import hashlib
import itertools
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from symbpgm.exact.domain import Domain
from symbpgm.inference.model_graph import factors_of
from symbpgm.marking.verdict import known_diagnoses
from symbpgm.model.builder import graph_model
from symbpgm.model.cells import Cells, array, require_size
from symbpgm.model.declarations import read_state_list
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BooleanFormula, EnergyModel
from symbpgm.model.located import at, mapping, scalar, sequence, whole_number
from symbpgm.model.model import Model
from symbpgm.notation.names import is_word, quoted
from symbpgm.support.errors import SymbpgmError, unknown

T = TypeVar("T")
_KEYS = ("tables", "denominator", "values", "edges", "mistakes")
_GAP = re.compile(r'"(?:[^"\\]|\\.)*"|<(\w+)>')
_BEFORE_STATE = re.compile(r'(?:"((?:[^"\\]|\\.)*)"|([\w\']+))\s*(?:!?=|≠)\s*$')


class Chance:
    """Draws from SHA-256 in counter mode, which no machine and no version of Python can change."""

    def __init__(self, *key: str) -> None:
        self._key = json.dumps(key)
        self._count = itertools.count()

    def below(self, bound: int) -> int:
        digest = hashlib.sha256(f"{self._key}{next(self._count)}".encode()).digest()
        return int.from_bytes(digest, "big") % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def some(self, items: Sequence[T], count: int) -> list[T]:
        """A sample without replacement, in the order drawn."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(count)]


@dataclass(frozen=True)
class Variation:
    tables: tuple[str, ...] = ()
    """The children of the conditionals to draw, or the names of the potentials."""
    denominator: int = 10
    values: tuple[tuple[str, tuple[str, ...]], ...] = ()
    edges: int | None = None
    mistakes: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Draw:
    edges: tuple[tuple[str, str], ...] | None
    tables: tuple[tuple[int, ...], ...]
    gaps: tuple[tuple[str, str], ...]


def _key(factor: Factor) -> str:
    return factor.child or factor.name


def _require_known(what: str, items: Sequence[str], known: Collection[str]) -> None:
    for item in items:
        if scalar(item, f"a {what}") not in known:
            raise SymbpgmError(unknown(what, item, known))


def read_variation(given: object, model: Model, question: str) -> Variation | None:
    gaps = [name for name in _GAP.findall(question) if name]
    if given is None:
        return Variation() if gaps else None
    with at(given, "vary"):
        data = mapping({"tables": "all"} if given == "tables" else given, "vary", _KEYS)
        names = list(dict.fromkeys(map(_key, factors_of(model)))) if "tables" in data else []
        chosen = names if data.get("tables") == "all" else sequence(data.get("tables", []), "tables")
        mistakes = sequence(data.get("mistakes", []), "mistakes")
        _require_known("table", chosen, names)
        _require_known("diagnosis", mistakes, known_diagnoses())
        if chosen and (isinstance(model, EnergyModel | BooleanFormula) or model.supports or "edges" in data):
            raise SymbpgmError(
                "tables are drawn only for discrete conditionals and potentials, on a graph that stays. "
                "Declare parameters, and list their choices under 'values'."
            )
        if chosen and not model.has_numbers and set(chosen) != set(names):
            raise SymbpgmError("the model has no numbers, so draw all of its tables.")
        values = mapping(data.get("values", {}), "values", [*model.parameters, *gaps])
        size = len(model.variables)
        edges = whole_number(data["edges"], "edges", size - 1, size * (size - 1) // 2) if "edges" in data else None
        if edges is not None and size > 100:
            raise SymbpgmError("a graph is drawn on at most 100 variables.")
        variation = Variation(
            tables=tuple(map(str, chosen)),
            denominator=whole_number(data.get("denominator", "10"), "the denominator", 2, 1000),
            values=tuple(sorted((str(name), read_state_list(choices)) for name, choices in values.items())),
            edges=edges,
            mistakes=tuple(map(str, mistakes)) if "mistakes" in data else None,
        )
        if not (chosen or values or edges is not None or gaps):
            raise SymbpgmError("nothing is drawn. Give 'tables', 'values' or 'edges'.")
    return variation


def draw(variation: Variation, model: Model, question: str, chance: Chance) -> Draw:
    edges = None if variation.edges is None else _graph(list(model.variables), variation.edges, chance)
    tables = tuple(_table(model, group[0], variation.denominator, chance) for group in _groups(variation, model))
    gaps = {name: chance.choice(choices) for name, choices in variation.values}
    for gap in _GAP.finditer(question):
        name = gap[1]
        if name and name not in gaps:
            before = filled(question[: gap.start()], gaps, model)
            gaps[name] = chance.choice(_fillers(before, model, gaps))
    return Draw(edges, tables, tuple(gaps.items()))


def _fillers(before: str, model: Model, gaps: Mapping[str, str]) -> Sequence[str]:
    """A state after an equals sign, and elsewhere a variable that is not yet in the question."""
    if named := _BEFORE_STATE.search(before):
        name = named[1] or named[2]
        if name not in model.variables or name in model.supports:
            raise SymbpgmError(f"'{name}' has no states to draw from. List the choices under 'values'.")
        return model.variables[name]
    arguments = before.partition("(")[2] or before
    used = {*re.findall(r"[\w']+", arguments), *gaps.values()}
    if free := [name for name in model.variables if name not in used]:
        return free
    raise SymbpgmError("the question has more gaps than the model has variables.")


def filled(text: str, gaps: Mapping[str, str], model: Model | None = None) -> str:
    """The text with each <gap> filled. In a question about a model, an odd name is quoted."""
    if model is None:
        return re.sub(r"<(\w+)>", lambda gap: gaps.get(gap[1], gap[0]), text)

    def filler(gap: re.Match[str]) -> str:
        word = gaps.get(gap[1], gap[0])
        is_name = word in model.variables or any(word in states for states in model.variables.values())
        is_plain = is_word(word) or re.fullmatch(r"-?[0-9]+", word)
        if gap[1] and is_name and not is_plain:
            return quoted(word)
        return word

    return _GAP.sub(filler, text)


def _graph(names: list[str], count: int, chance: Chance) -> tuple[tuple[str, str], ...]:
    """A connected graph with no directed cycle: a tree, and then more edges along the same order."""
    order = chance.some(names, len(names))
    tree = [(chance.choice(order[:index]), name) for index, name in enumerate(order) if index]
    others = [pair for pair in itertools.combinations(order, 2) if pair not in tree]
    edges = tree + chance.some(others, count - len(tree))
    return tuple(sorted(edges, key=lambda edge: sorted(map(names.index, edge))))


def _groups(variation: Variation, model: Model) -> list[list[Factor]]:
    """The tables to draw. Those of a hidden Markov model are one table at every step, and stay so."""
    if not variation.tables:
        return []
    groups: dict[Cells | Factor, list[Factor]] = {}
    for factor in factors_of(model):
        table = factor.entries if factor.has_numbers else factor
        groups.setdefault(table, []).append(factor)
    return [group for group in groups.values() if any(_key(factor) in variation.tables for factor in group)]


def _table(model: Model, factor: Factor, denominator: int, chance: Chance) -> tuple[int, ...]:
    """Potentials from 1 to the denominator, or rows of numerators that sum to it. A zero stays a zero."""
    shape = [model.sizes[name] for name in factor.scope]
    require_size(shape)
    allowed = list(factor.entries.nonzero.flat) if factor.has_numbers else [True for _ in factor.rows()]
    if not model.normalized:
        return tuple(1 + chance.below(denominator) if each else 0 for each in allowed)
    width = shape[-1] if factor.child else len(allowed)
    numerators: list[int] = []
    for start in range(0, len(allowed), width):
        row = allowed[start : start + width]
        count = sum(row)
        if count > denominator:
            raise SymbpgmError(f"a row of {factor!r} has {count} entries, so the denominator must be at least that.")
        # Distinct cuts break the denominator into positive parts, and every way to do so is equally likely.
        cuts = [0, *sorted(chance.some(range(1, denominator), count - 1)), denominator]
        parts = (high - low for low, high in itertools.pairwise(cuts))
        numerators += [next(parts) if each else 0 for each in row]
    return tuple(numerators)


def drawn_model(variation: Variation, model: Model, drawn: Draw) -> Model:
    if drawn.edges is not None:
        graph = graph_model(model.variables, drawn.edges, model.directed)
        return replace(graph, title=model.title, latent=model.latent, words=model.words)
    if drawn.tables:
        model = _with_tables(variation, model, drawn.tables)
    chosen = dict(variation.values)
    values = {name: value for name, value in drawn.gaps if name in chosen and name in model.parameters}
    return model.subs(dict(values.items())) if values else model


def _with_tables(variation: Variation, model: Model, tables: Sequence[Sequence[int]]) -> Model:
    new: dict[Factor, Factor] = {}
    for group, numerators in zip(_groups(variation, model), tables, strict=True):
        shape = [model.sizes[name] for name in group[0].scope]
        cells = Cells(array(numerators, shape), variation.denominator if model.normalized else 1)
        new |= {old: old.with_cells(cells) for old in group}
    kept = [factor.entries for factor in model.factors if factor not in new]
    expressions = [value for cells in kept if cells.denominator is None for value in cells.values()]
    used = {symbol for value in expressions for symbol in value.free_symbols}
    has_short_decimals = model.normalized and 1000 % variation.denominator == 0
    bounds = tuple(bound for bound in model.domain.constraints if bound.free_symbols <= used)
    return replace(
        model.with_factors(new.get(factor, factor) for factor in factors_of(model)),
        domain=Domain({symbol: kind for symbol, kind in model.domain.kinds.items() if symbol in used}, bounds),
        decimals=has_short_decimals and (model.decimals or not kept),
    )
