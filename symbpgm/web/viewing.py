"""A model as the workbench shows it: its graph and its tables."""

import base64
import binascii
import itertools
from collections.abc import Iterator
from pathlib import Path

from symbpgm.formats import own_yaml
from symbpgm.formats.loading import load
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.questions.pictures import picture
from symbpgm.render import layout
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError
from symbpgm.web.requests import Reply, Request

_MOST_NODES = 120
_MOST_CELLS = 200
# The page stores positions in its own units. Those that an author types are smaller, and are spread out.
_LEAST_OWN_EXTENT = 40
_SPREAD = 1.7
_ROW = 90


def graph(model: Model) -> Reply:
    """`typed` is a name as a question or an answer spells it."""
    drawn = picture(model, always=True) if len(model.variables) <= _MOST_NODES else None
    if drawn is None or drawn.frame is None:
        return {"nodes": [], "edges": [], "directed": model.directed}
    own = {name: (float(x), -float(y)) for name, (x, y) in model.positions.items()}
    is_our_own = (
        own.keys() == model.variables.keys() and max(abs(v) for xy in own.values() for v in xy) >= _LEAST_OWN_EXTENT
    )
    places = (
        own
        if is_our_own
        else {name: (x * _SPREAD, y * _SPREAD) for name, (x, y) in layout.positions(drawn.frame).items()}
    )
    nodes = [
        {"name": name, "typed": own_yaml.typed_name(name), "states": states[:_MOST_CELLS], "x": round(x), "y": round(y)}
        for name, states in model.variables.items()
        for x, y in [places[name]]
    ]
    if not isinstance(model, DecisionNetwork):
        return {"nodes": nodes, "edges": model.edges, "directed": model.directed}
    edges = [*model.edges, *((name, decision) for decision, known in model.decisions.items() for name in known)]
    nodes = [node | {"shape": "decision"} if node["name"] in model.decisions else node for node in nodes]
    bottom = max(y for _, y in places.values()) + _ROW
    left, right = (end(x for x, _ in places.values()) for end in (min, max))
    for place, utility in enumerate(model.utilities):
        x = (left + right) / 2 + (place - (len(model.utilities) - 1) / 2) * 2 * _ROW
        nodes.append(
            {"name": repr(utility), "typed": "", "states": (), "x": round(x), "y": round(bottom), "shape": "utility"}
        )
        edges += [(name, repr(utility)) for name in utility.scope]
    return {"nodes": nodes, "edges": edges, "directed": True}


def _grid(factor: Factor, model: Model) -> Reply:
    down = factor.axes[:-1] if factor.child else factor.axes
    columns = factor.variables[factor.child] if factor.child else (factor.name,)
    entries = (own_yaml.typed_number(value, model.decimals) for value in factor.entries.values())
    labels = itertools.product(*(factor.variables[name] for name in down))
    rows = [{"states": states, "cells": list(itertools.islice(entries, len(columns)))} for states in labels]
    return {"title": own_yaml.header_of(factor), "down": down, "columns": columns, "rows": rows}


def typed_factors(model: Model) -> tuple[Factor, ...]:
    """Those whose tables the author gives."""
    return (*model.chance_factors, *model.utilities) if isinstance(model, DecisionNetwork) else model.factors


def _grids(model: Model) -> Iterator[Reply]:
    if model.has_numbers and not model.supports and len(model.factors) <= _MOST_NODES:
        written = (factor.as_written for factor in typed_factors(model))
        yield from (
            _grid(factor, model) for factor in written if factor.axes and factor.entries.entries.size <= _MOST_CELLS
        )


def view_of(model: Model) -> Reply:
    return {"graph": graph(model), "tables": list(_grids(model)), "parameters": list(model.parameters)}


def view(request: Request) -> Reply:
    if not request.text("model").strip():
        return {"graph": {"nodes": [], "edges": [], "directed": True}, "tables": [], "parameters": []}
    return view_of(request.model)


def open_file(request: Request) -> Reply:
    """A file of any format as our own text. Our own keeps its comments."""
    name = Path(request.text("name")).name
    try:
        content = base64.b64decode(request.text("content"), validate=True)
    except (binascii.Error, ValueError):
        raise SymbpgmError("the file did not arrive whole.") from None
    if name.lower().endswith((".yaml", ".yml")):
        return {"model": files.decode(content, name)}
    # Only the extensions matter, and the name of the user's file is no name for one of ours.
    own_name = "model" + "".join(each for each in Path(name).suffixes[-2:] if each[1:].isalnum() and len(each) < 10)
    with files.scratch({own_name: content}) as folder:
        try:
            return {"model": own_yaml.write(load(folder / own_name))}
        except SymbpgmError as error:
            raise SymbpgmError(str(error).replace(str(folder / own_name), name)) from None
