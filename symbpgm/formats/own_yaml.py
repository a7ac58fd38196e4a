"""Our own model file."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping

import sympy
from sympy import Expr

from symbpgm.exact.numbers import decimal, fraction, rational, sympy_text
from symbpgm.formats import yaml_data
from symbpgm.model.builder import FORMAT, from_data
from symbpgm.model.cells import FormulaCells
from symbpgm.model.conditionals import NormalConditional
from symbpgm.model.factor import Factor
from symbpgm.model.located import at, placed
from symbpgm.model.model import Model
from symbpgm.notation.names import is_word, quoted

_BODY = {"bayesian": "conditionals", "markov": "factors", "energy": "energy", "joint": "joint"}
_PLAIN = re.compile(r"-?[\w(][\w()|.,/*+'<>=  -]*(?<! )")


def read(text: str, source: str, strict: bool) -> Model:
    data = yaml_data.parse(text, source)
    with at(placed(source)):
        return from_data(data)


def write(model: Model) -> str:
    return "".join(f"{line}\n" for line in _lines(as_data(model), ""))


def as_data(model: Model) -> dict[str, object]:
    """The keys that `build` takes, with nothing but text, lists and dicts in them."""
    data: dict[str, object] = {"format": str(FORMAT), "title": model.title}
    data["variables"] = {name: _states(model, name) for name in model.variables}
    data["parameters"] = {symbol.name: kind for symbol, kind in model.domain.kinds.items()}
    data["latent"] = list(model.latent)
    data["positions"] = {name: [_number(rational(x), True) for x in place] for name, place in model.positions.items()}
    data = {key: value for key, value in data.items() if value}
    if not model.has_numbers and not model.directed and model.factors:
        scopes = (", ".join(map(_name, factor.scope)) for factor in model.factors)
        return data | {"factorization": " ".join(f"phi{i}({scope})" for i, scope in enumerate(scopes, 1))}
    if not model.has_numbers:
        return data | {"graph": [f"{_name(a)} {'->' if model.directed else '--'} {_name(b)}" for a, b in model.edges]}
    return data | {_BODY[model.kind]: dict(_table(factor.as_written, model.decimals) for factor in model.factors)}


def _name(name: str) -> str:
    return name if is_word(name) else quoted(name)


def _states(model: Model, name: str) -> object:
    states = model.variables[name]
    if not states:
        low, high = model.supports[name]
        return f"interval({low}, {high})" if high.is_finite else "positive" if low == 0 else "real"
    return (
        f"0..{len(states) - 1}" if len(states) > 5 and states == tuple(map(str, range(len(states)))) else list(states)
    )


def _number(value: Expr, decimals: bool) -> str:
    if value.is_Rational:
        return (decimals and decimal(fraction(value))) or sympy_text(value)
    return sympy_text(value.xreplace({symbol: sympy.Symbol(_name(symbol.name)) for symbol in value.free_symbols}))


def _table(factor: Factor, decimals: bool) -> tuple[str, object]:
    names, values = [_name(name) for name in factor.scope], factor.entries.values()
    if factor.child:
        header = f"P({names[-1]} | {', '.join(names[:-1])})" if factor.parents else f"P({names[-1]})"
    else:
        header = f"{_name(factor.name)}({', '.join(names)})"
    if isinstance(factor.entries, FormulaCells):
        return header, _number(factor.entries.formula, decimals)
    known = {value: _number(value, decimals) for value in set(values)}
    rows: list[object] = [known[value] for value in values]
    axes = factor.axes
    if isinstance(factor, NormalConditional):
        moments = ((sympy.expand(mean), sympy.cancel(variance)) for mean, variance in factor.normals)
        rows = [f"normal({_number(mean, decimals)}, {_number(variance, decimals)})" for mean, variance in moments]
    elif factor.child:
        size, axes = len(factor.variables[factor.child]), axes[:-1]
        rows = [rows[start : start + size] for start in range(0, len(rows), size)]
    labels = (", ".join(map(_label, row)) for row in itertools.product(*(factor.variables[name] for name in axes)))
    return header, dict(zip(labels, rows, strict=True)) if axes else rows[0]


def _label(state: str) -> str:
    return state if re.fullmatch(r"[\w.+<>/'-]+", state) else quoted(state)


def _scalar(text: str, in_list: bool = False) -> str:
    if _PLAIN.fullmatch(text) and not (in_list and "," in text):
        return text
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(text, ensure_ascii=False))


def _lines(data: Mapping[str, object], indent: str) -> Iterator[str]:
    for name, value in data.items():
        # YAML reads a long key only where it is marked as one.
        key = indent + (_scalar(name) if len(_scalar(name)) < 250 else f"? {_scalar(name)}\n{indent}")
        if isinstance(value, Mapping):
            yield f"{key}:" + " {}" * (not value)
            yield from _lines(value, indent + "  ")
        elif name == "graph" and isinstance(value, list) and value and not indent:
            yield from (f"{key}:", *(f"  - {_scalar(edge)}" for edge in value))
        elif isinstance(value, list):
            yield f"{key}: [{', '.join(_scalar(item, in_list=True) for item in value)}]"
        else:
            yield f"{key}: {_scalar(str(value))}"
