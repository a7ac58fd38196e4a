"""Our own model file."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence

import sympy
from sympy import Expr

from symbpgm.exact.numbers import decimal, fraction, rational, sympy_text
from symbpgm.formats import yaml_data
from symbpgm.model.builder import FORMAT, from_data
from symbpgm.model.cells import FormulaCells
from symbpgm.model.conditionals import FamilyConditional, NormalConditional
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.factor import Factor
from symbpgm.model.families import Member, components
from symbpgm.model.kinds import BlanketGraph
from symbpgm.model.located import at, placed
from symbpgm.model.model import Model
from symbpgm.model.short_tables import Deterministic, NoisyOr
from symbpgm.notation.names import is_word, quoted
from symbpgm.runtime import deadlines
from symbpgm.support.limits import DEFAULT

_BODY = {"bayesian": "conditionals", "markov": "factors", "energy": "energy", "joint": "joint"}
_PLAIN = re.compile(r"-?[\w(][\w()|.,/*+'<>=  -]*(?<! )")
_Row = str | list[str]


def read(text: str, source: str, strict: bool) -> Model:
    data = yaml_data.parse(text, source)
    with at(placed(source)):
        return from_data(data)


def write(model: Model) -> str:
    return from_keys(as_data(model))


def from_keys(data: Mapping[str, object]) -> str:
    return "".join(f"{line}\n" for line in _lines(data, ""))


def as_data(model: Model) -> dict[str, object]:
    """The keys that `build` takes, with nothing but text, lists and dicts in them."""
    from symbpgm.model.gaussians import Gaussian, KalmanModel

    data: dict[str, object] = {"format": str(FORMAT), "title": model.title}
    data["plates"] = dict(model.plates)
    if not isinstance(model, Gaussian | KalmanModel):
        data["variables"] = {name: _states(model, name) for name in model.variables}
    if isinstance(model, DecisionNetwork):
        data["variables"] = {name: _states(model, name) for name in model.variables if name not in model.decisions}
    data["parameters"] = {symbol.name: kind for symbol, kind in model.domain.kinds.items()}
    data["latent"] = list(model.latent)
    data["positions"] = {
        name: [typed_number(rational(x), decimals=True) for x in place] for name, place in model.positions.items()
    }
    data["words"] = {str(meaning): list(phrases) for meaning, phrases in model.words.items()}
    data = {key: value for key, value in data.items() if value}
    if isinstance(model, Gaussian):
        matrices = {key: _typed_matrix(getattr(model, key), model.decimals) for key in ("mean", model.given_by)}
        return data | {"gaussian": {"variables": list(model.variables), **matrices}}
    if isinstance(model, KalmanModel):
        pairs = {
            ("prior", "initial")[model.first]: model.start,
            "transition": model.transition,
            "emission": model.emission,
        }
        return data | {
            "kalman": {key: [_typed_matrix(each, model.decimals) for each in pair] for key, pair in pairs.items()}
        }
    if isinstance(model, BlanketGraph):
        return data | {"blankets": {name: list(members) for name, members in model.blankets.items()}}
    if not model.has_numbers and not model.directed and model.factors:
        terms = (f"{factor.name}({', '.join(map(typed_name, factor.scope))})" for factor in model.factors)
        return data | {"factorization": " ".join(terms)}
    if not model.has_numbers:
        arrow = "->" if model.directed else "--"
        return data | {"graph": [f"{typed_name(a)} {arrow} {typed_name(b)}" for a, b in model.edges]}
    if isinstance(model, DecisionNetwork):
        return data | _with_decisions(model)
    tables = dict(_table(factor.as_written, model.decimals) for factor in model.factors)
    return data | {_BODY[model.kind]: tables}


def _with_decisions(model: DecisionNetwork) -> dict[str, object]:
    decisions = {
        typed_name(name) + (f"({', '.join(map(typed_name, known))})" if known else ""): list(model.variables[name])
        for name, known in model.decisions.items()
    }
    chances, utilities = (
        dict(_table(each, model.decimals) for each in group) for group in (model.chance_factors, model.utilities)
    )
    return {"conditionals": chances, "decisions": decisions, "utilities": utilities}


def _typed_matrix(matrix: sympy.ImmutableMatrix, decimals: bool) -> object:
    rows = [[typed_number(entry, decimals) for entry in row] for row in matrix.tolist()]
    if matrix.cols > 1:
        return rows
    return [entry for (entry,) in rows] if matrix.rows > 1 else rows[0][0]


def typed_name(name: str) -> str:
    return name if is_word(name) else quoted(name)


def _states(model: Model, name: str) -> str | list[str]:
    states = model.variables[name]
    if name in model.spaces:
        return model.spaces[name]
    if not states:
        low, high = model.supports[name]
        if high.is_finite:
            return f"interval({low}, {high})"
        return "positive" if low == 0 else "real"
    counts_from_zero = states == tuple(map(str, range(len(states))))
    if counts_from_zero and len(states) > 5:
        return f"0..{len(states) - 1}"
    return list(states)


def typed_number(value: Expr, decimals: bool) -> str:
    if value.is_Rational:
        as_decimal = decimal(fraction(value)) if decimals else None
        return as_decimal or sympy_text(value)
    return sympy_text(value.xreplace({symbol: sympy.Symbol(typed_name(symbol.name)) for symbol in value.free_symbols}))


def header_of(factor: Factor) -> str:
    names = [typed_name(name) for name in factor.scope]
    if not factor.child:
        return f"{typed_name(factor.name)}({', '.join(names)})"
    *parents, child = names
    return f"P({child} | {', '.join(parents)})" if parents else f"P({child})"


def _table(factor: Factor, decimals: bool) -> tuple[str, _Row | dict[str, _Row]]:
    """The factor's header, with its formula, its only row, or its rows by their labels."""
    header = header_of(factor)
    if isinstance(factor, Deterministic):
        return header, factor.source
    if isinstance(factor, NoisyOr):
        strengths = ", ".join(typed_number(each, decimals) for each in factor.strengths)
        return header, f"noisy_or({strengths}; leak={typed_number(factor.leak, decimals)})"
    values = factor.entries.values()
    if isinstance(factor.entries, FormulaCells):
        return header, typed_number(factor.entries.formula, decimals)
    known = {value: typed_number(value, decimals) for value in set(values)}
    words = [known[value] for value in values]
    rows: Sequence[_Row] = words
    axes = factor.axes
    if isinstance(factor, NormalConditional):
        moments = deadlines.within(
            DEFAULT.seconds,
            f"writing {factor!r}",
            lambda: [(sympy.expand(mean), sympy.cancel(variance)) for mean, variance in factor.normals],
        )
        rows = [
            f"normal({typed_number(mean, decimals)}, {typed_number(variance, decimals)})" for mean, variance in moments
        ]
    elif isinstance(factor, FamilyConditional):
        rows, axes = [_typed_member(member, factor, decimals) for member in factor.members], factor.choosers
    elif factor.child:
        size = len(factor.variables[factor.child])
        rows = [words[start : start + size] for start in range(0, len(words), size)]
        axes = axes[:-1]
    if not axes:
        return header, rows[0]
    assignments = itertools.product(*(factor.variables[name] for name in axes))
    labels = (", ".join(map(typed_state, states)) for states in assignments)
    return header, dict(zip(labels, rows, strict=True))


def _typed_member(member: Member, factor: Factor, decimals: bool) -> str:
    vectors = [name for name in factor.parents if components(name, len(member.parameters)) == member.parameters]
    return f"{member.name}({', '.join(vectors or (typed_number(each, decimals) for each in member.parameters))})"


def typed_state(state: str) -> str:
    return state if re.fullmatch(r"[\w.+<>/'-]+", state) else quoted(state)


def _scalar(text: str, in_list: bool = False) -> str:
    if _PLAIN.fullmatch(text) and not (in_list and "," in text):
        return text
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(text, ensure_ascii=False))


def _in_brackets(items: list[object]) -> str:
    typed = (_in_brackets(item) if isinstance(item, list) else _scalar(str(item), in_list=True) for item in items)
    return f"[{', '.join(typed)}]"


def _lines(data: Mapping[str, object], indent: str) -> Iterator[str]:
    for name, value in data.items():
        key = _scalar(name)
        if len(key) >= 250:
            # YAML reads a long key only where it is marked as one.
            key = f"? {key}\n{indent}"
        key = indent + key
        if isinstance(value, Mapping):
            yield f"{key}:" if value else f"{key}: {{}}"
            yield from _lines(value, indent + "  ")
        elif name == "graph" and isinstance(value, list) and value and not indent:
            yield f"{key}:"
            for edge in value:
                yield f"  - {_scalar(edge)}"
        elif isinstance(value, list):
            yield f"{key}: {_in_brackets(value)}"
        else:
            yield f"{key}: {_scalar(str(value))}"
