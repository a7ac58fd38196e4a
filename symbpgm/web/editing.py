"""A change to the picture or to a table, as a change to the model's text."""

import itertools
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from symbpgm.exact.numbers import decimal, number
from symbpgm.formats import own_yaml
from symbpgm.formats.loading import loads
from symbpgm.formats.own_yaml import header_of, typed_name, typed_number, typed_state
from symbpgm.model.cells import require_size
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.web.requests import Reply, Request
from symbpgm.web.viewing import typed_factors, view_of

_BODIES = {"bayesian": "conditionals", "markov": "factors", "energy": "energy", "joint": "joint"}
_NEW_STATES = ("t", "f")


@dataclass
class _Table:
    name: str
    scope: list[str]
    """A conditional's child is last."""
    cells: dict[Words, str]


@dataclass
class _Draft:
    """A discrete model while it is being changed."""

    variables: dict[str, Words] = field(default_factory=dict)
    edges: list[tuple[str, str]] = field(default_factory=list)
    tables: list[_Table] | None = field(default_factory=list)
    """None for a graph with no numbers."""
    directed: bool = True

    @staticmethod
    def of(model: Model) -> "_Draft":
        if model.supports or model.template or model.kind not in ("bayesian", "markov"):
            raise SymbpgmError("the graph of this model follows from its formulas. Change those in the text.")
        tables = [_table(factor, model) for factor in model.factors] if model.has_numbers else None
        return _Draft(dict(model.variables), list(model.edges), tables, model.directed)

    def _rows(self, scope: Sequence[str]) -> list[Words]:
        require_size([len(self.variables[name]) for name in scope])
        return list(itertools.product(*(self.variables[name] for name in scope)))

    def _over(self, table: _Table, scope: list[str]) -> _Table:
        """A variable that joins the table leaves its entries alone, and one that leaves it stays at its first state."""
        first = {name: self.variables[name][0] for name in table.scope}
        states = (first | dict(zip(scope, row, strict=True)) for row in self._rows(scope))
        cells = {
            tuple(each[name] for name in scope): table.cells[tuple(each[name] for name in table.scope)]
            for each in states
        }
        return _Table(table.name, scope, cells)

    def add_node(self, name: str) -> None:
        if name in self.variables:
            raise SymbpgmError(f"there is a variable '{name}' already.")
        self.variables[name] = _NEW_STATES
        if self.tables is not None and self.directed:
            self.tables.append(_Table("P", [name], {(state,): "0.5" for state in _NEW_STATES}))

    def remove_node(self, name: str) -> None:
        if self.tables is not None:
            kept = (each for each in self.tables if (each.scope[-1:] if self.directed else each.scope) != [name])
            self.tables = [self._over(each, [other for other in each.scope if other != name]) for each in kept]
        self.edges = [edge for edge in self.edges if name not in edge]
        del self.variables[name]

    def add_edge(self, tail: str, head: str) -> None:
        if tail == head or (tail, head) in self.edges or (head, tail) in self.edges:
            raise SymbpgmError(f"{tail} and {head} cannot be joined: an edge is between two nodes that have none yet.")
        self.edges.append((tail, head))
        if self.tables is not None and self.directed:
            self.tables = [
                self._over(t, [*t.scope[:-1], tail, head]) if t.scope[-1] == head else t for t in self.tables
            ]
        elif self.tables is not None:
            name = _first_free((f"phi{count}" for count in itertools.count(1)), [each.name for each in self.tables])
            self.tables.append(_Table(name, [tail, head], dict.fromkeys(self._rows([tail, head]), "1")))

    def remove_edge(self, tail: str, head: str) -> None:
        self.edges = [edge for edge in self.edges if set(edge) != {tail, head}]
        if self.tables is not None and self.directed:
            self.tables = [
                self._over(t, [n for n in t.scope if n != tail]) if t.scope[-1] == head else t for t in self.tables
            ]
        elif self.tables is not None:
            if any({tail, head} < set(each.scope) for each in self.tables):
                raise SymbpgmError(f"a factor has {tail}, {head} and other variables. Change it in the text.")
            self.tables = [each for each in self.tables if set(each.scope) != {tail, head}]

    def keys(self) -> dict[str, object]:
        variables = {name: list(states) for name, states in self.variables.items()}
        if self.tables is None:
            sign = "->" if self.directed else "--"
            return {"variables": variables, "graph": [f"{typed_name(a)} {sign} {typed_name(b)}" for a, b in self.edges]}
        written = dict(_written(each, self.directed) for each in self.tables)
        return {"variables": variables, "conditionals" if self.directed else "factors": written}


def _first_free(names: Iterable[str], taken: Iterable[str]) -> str:
    used = {name.lower() for name in taken}
    return next(name for name in names if name.lower() not in used)


def _table(factor: Factor, model: Model) -> _Table:
    cells = {row: typed_number(value, model.decimals) for row, value in factor.table.items()}
    return _Table(factor.name, list(factor.scope), cells)


def _written(table: _Table, is_conditional: bool) -> tuple[str, object]:
    *before, last = names = [typed_name(name) for name in table.scope]
    if not is_conditional:
        rows = {", ".join(map(typed_state, row)): cell for row, cell in table.cells.items()}
        return f"{typed_name(table.name)}({', '.join(names)})", rows
    grouped: dict[str, list[str]] = {}
    for row, cell in table.cells.items():
        grouped.setdefault(", ".join(map(typed_state, row[:-1])), []).append(cell)
    return (f"P({last} | {', '.join(before)})", grouped) if before else (f"P({last})", grouped[""])


def _with_cells(model: Model, title: str, typed: Sequence[str]) -> dict[str, object]:
    factor = next((each.as_written for each in typed_factors(model) if header_of(each.as_written) == title), None)
    if factor is None or len(typed) != factor.entries.entries.size:
        raise SymbpgmError(f"the model has no such table as {title}.")
    table = _table(factor, model)
    before = list(table.cells.values())
    cells = [cell.strip() for cell in typed]
    if factor.child and len(factor.variables[factor.child]) == 2:
        for place, cell in enumerate(typed):
            other = place ^ 1
            if not _is_the_same(cell, before[place]) and _is_the_same(typed[other], before[other]):
                cells[other] = _complement(cell.strip())
    table.cells = dict(zip(table.cells, cells, strict=True))
    data = own_yaml.as_data(model)
    body = data["utilities" if model.directed and not factor.child else _BODIES[model.kind]]
    assert isinstance(body, dict)
    body[title] = _written(table, factor.child is not None)[1]
    return data


def _is_the_same(typed: str, stored: str) -> bool:
    value = number(typed[:50])
    return typed == stored or (value is not None and value == number(stored[:50]))


def _complement(cell: str) -> str:
    """Of two states, the other takes what is left."""
    value = number(cell[:50])
    if value is None:
        return f"1 - ({cell})"
    if value > 1:
        raise SymbpgmError(f"{cell} is more than 1, and no probability is.")
    return str(1 - value) if "/" in cell else decimal(1 - value) or "0"


def _redrawn(request: Request, model: Model | None) -> dict[str, object]:
    draft = _Draft.of(model) if model else _Draft(directed=request.text("kind") != "undirected")
    if model is None and not draft.directed:
        draft.tables = None
    change, names = request.text("change"), request.texts("names")
    if change == "add-node":
        letters = itertools.chain(string.ascii_uppercase, (f"X{count}" for count in itertools.count(1)))
        names = [request.text("name").strip() or _first_free(letters, [*draft.variables, *"PZ"])]
    elif strange := [name for name in names if name not in draft.variables]:
        raise SymbpgmError(unknown("variable", strange[0], draft.variables))
    match change, names:
        case "add-node", [name]:
            draft.add_node(name)
        case "remove-node", [name]:
            draft.remove_node(name)
        case "add-edge", [tail, head]:
            draft.add_edge(tail, head)
        case "remove-edge", [tail, head]:
            draft.remove_edge(tail, head)
        case _:
            raise SymbpgmError("this change to the graph is unknown.")
    data = own_yaml.as_data(model) if model else {}
    kept: dict[str, object] = {key: data[key] for key in ("title", "parameters") if key in data}
    if model:
        kept["latent"] = [name for name in model.latent if name in draft.variables]
        kept["words"] = {
            str(each): list(words) for each, words in model.words.items() if each.variable in draft.variables
        }
    places = request.pairs("positions")
    places |= {name: request.text("at") for name in draft.variables if name not in places}
    return {key: value for key, value in kept.items() if value} | draft.keys() | _positions(places, draft.variables)


def _positions(places: Mapping[str, str], variables: Iterable[str]) -> dict[str, object]:
    """Each is "x y", with y upwards."""
    return {"positions": {name: places[name].split() for name in variables if places.get(name)}}


def edit(request: Request) -> Reply:
    model = request.model if request.text("model").strip() else None
    change = request.text("change")
    if model and change == "move":
        data = own_yaml.as_data(model) | _positions(request.pairs("positions"), model.variables)
    elif model and change == "cells":
        data = _with_cells(model, request.text("table"), request.texts("cells"))
    else:
        data = _redrawn(request, model)
    if data.get("variables") == {}:
        return {"model": ""}
    text = own_yaml.from_keys(data)
    return {"model": text, **view_of(loads(text))}
