"""Hidden Markov models and restricted Boltzmann machines, written short and unrolled into ordinary models."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy

from symbpgm.exact.domain import Domain
from symbpgm.model.declarations import BINARY, Variables, read_parameters, read_states
from symbpgm.model.entries import read_entry
from symbpgm.model.factor import Factor
from symbpgm.model.located import at, mapping, scalar, sequence, whole_number
from symbpgm.model.model import Model
from symbpgm.model.table_reader import FRESH, TableReader
from symbpgm.notation.names import quoted
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import STEPS, WEIGHTS

_HMM = ("steps", "hidden", "observed", "initial", "prior", "transition", "emission")
_RBM = ("visible", "hidden", "weights", "visible_bias", "hidden_bias")


def _body(data: Mapping[Any, Any], form: str, keys: tuple[str, ...]) -> Mapping[Any, Any]:
    if "variables" in data:
        raise SymbpgmError(f"'{form}' names its own variables, so leave the key 'variables' out.")
    return mapping(data[form], form, keys)


def _require(body: Mapping[Any, Any], *keys: str) -> None:
    for key in keys:
        if key not in body:
            raise SymbpgmError(f"the key '{key}' is missing.")


def _series(body: Mapping[Any, Any], key: str) -> tuple[str, tuple[str, ...]]:
    with at(body[key], key):
        if len(mapping(body[key], key)) != 1:
            raise SymbpgmError("give one name with its states, as in {X: [sun, rain]}.")
        ((name, states),) = body[key].items()
        return scalar(name, "a variable's name"), read_states(states)


def hmm(data: Mapping[Any, Any]) -> Model:
    """`initial` is the distribution at time 1. With `prior` the chain begins at time 0, where nothing is observed."""
    body = _body(data, "hmm", _HMM)
    _require(
        body, "steps", "hidden", "transition", *["observed", "emission"] * bool({"observed", "emission"} & set(body))
    )
    if ("initial" in body) == ("prior" in body):
        raise SymbpgmError("give either 'initial', the distribution at time 1, or 'prior', that at time 0.")
    steps, first = whole_number(body["steps"], "steps", 1, STEPS), int("initial" in body)
    x, states = _series(body, "hidden")
    y, signs = _series(body, "observed") if "observed" in body else ("", ())
    variables: Variables = {}
    for time in range(first, steps + 1):
        variables |= {f"{x}{time}": states, **({f"{y}{time}": signs} if y and time else {})}
    if len(variables) != steps + 1 - first + steps * bool(y):
        raise SymbpgmError(f"the names {x} and {y} run into each other once they are numbered. Rename one.")

    before = f"{x}_before"
    reader = TableReader({before: states, x: states, y: signs}, read_parameters(data.get("parameters", {}), variables))

    def table(key: str, child: str, parent: str = "") -> Factor:
        with at(next(each for each in body if each == key), key):
            rows = body[key]
            if parent and isinstance(rows, list | tuple):
                if len(rows) != len(states):
                    raise SymbpgmError(f"it has {len(rows)} rows, but {x} has {len(states)} states.")
                rows = {(state,): row for state, row in zip(states, rows, strict=True)}
            return reader.conditional(f"P({quoted(child)}{f' | {quoted(parent)}' * bool(parent)})", rows)

    def placed(factor: Factor, *scope: str) -> Factor:
        return replace(factor, name=f"P({scope[-1]})", child=scope[-1], variables={n: variables[n] for n in scope})

    factors = [placed(table("initial" if first else "prior", x), f"{x}{first}")]
    transition, emission = table("transition", x, before), table("emission", y, x) if y else None
    for time in range(1, steps + 1):
        factors += [placed(transition, f"{x}{time - 1}", f"{x}{time}")] if time > first else []
        factors += [placed(emission, f"{x}{time}", f"{y}{time}")] if emission else []
    latent = tuple(f"{x}{time}" for time in range(first, steps + 1) if y)
    spots = {
        f"{name}{t}": (Fraction(t), Fraction(row)) for t in range(13) for name, row in ((x, 1), (y, 0)) if steps <= 12
    }
    return replace(
        _finished(reader, Model(kind="bayesian", variables=variables, factors=tuple(factors), latent=latent)),
        positions={name: spot for name, spot in spots.items() if name in variables},
    )


def rbm(data: Mapping[Any, Any]) -> Model:
    """E(v, h) = -Σ b_i v_i - Σ c_j h_j - Σ v_i W_ij h_j, with a row of weights for each visible unit."""
    body = _body(data, "rbm", _RBM)
    _require(body, "weights", *["visible", "hidden"] * _is_fresh(body.get("weights")))
    rows = [] if _is_fresh(body["weights"]) else sequence(body["weights"], "weights")
    rows = [sequence(row, "a row of weights") for row in rows]
    visible = _layer(body, "visible", "v", len(rows))
    hidden = _layer(body, "hidden", "h", len(rows[0]) if rows else 0)
    if len(visible) * len(hidden) > WEIGHTS:
        raise LimitError(f"the machine has {len(visible) * len(hidden):,} weights, and the limit is {WEIGHTS:,}.")
    variables: Variables = dict.fromkeys(read_states([*visible, *hidden]), BINARY)
    kinds = read_parameters(data.get("parameters", {}), variables)

    def numbers(given: object, key: str, fresh: list[str]) -> list[object]:
        if _is_fresh(given):
            kinds.update({sympy.Symbol(name): "real" for name in fresh if name not in map(str, kinds)})
            return list(fresh)
        with at(given, key):
            if len(items := sequence(given, key)) != len(fresh):
                raise SymbpgmError(f"it has {len(items)} entries, but needs {len(fresh)}, one for each unit.")
        return list(items)

    terms: dict[tuple[str, ...], object] = {}
    for key, letter, layer in (("visible_bias", "b", visible), ("hidden_bias", "c", hidden)):
        if key in body:
            biases = numbers(body[key], key, [f"{letter}{i + 1}" for i in range(len(layer))])
            terms |= {(unit,): bias for unit, bias in zip(layer, biases, strict=True)}
    comma = "_" * (max(len(visible), len(hidden)) > 9)
    for i, row in enumerate(numbers(rows, "weights", visible) if rows else [FRESH] * len(visible)):
        weights = numbers(row, "a row of weights", [f"W{i + 1}{comma}{j + 1}" for j in range(len(hidden))])
        terms |= {(visible[i], unit): weight for unit, weight in zip(hidden, weights, strict=True)}

    reader, factors = TableReader(variables, kinds), []
    for scope, given in terms.items():
        with at(given):
            entry = read_entry(given, reader.vocabulary)
            reader.notation |= entry.notation
            energy = -entry.value * sympy.Mul(*map(sympy.Symbol, scope))
            factors.append(reader.potential(f"E({', '.join(map(quoted, scope))})", energy, energy=True))
    offset = Fraction(len(visible) - len(hidden), 2)
    spots = {unit: (Fraction(i), Fraction(0)) for i, unit in enumerate(visible)}
    spots |= {unit: (j + offset, Fraction(1)) for j, unit in enumerate(hidden)}
    model = Model(kind="energy", variables=variables, factors=tuple(factors), latent=tuple(hidden))
    return replace(_finished(reader, model), positions=spots if len(spots) <= 20 else {})


def _is_fresh(given: object) -> bool:
    return isinstance(given, str) and given == FRESH


def _layer(body: Mapping[Any, Any], key: str, letter: str, count: int) -> list[str]:
    """The names of a layer's units, from a list of them, their number, or the shape of the weights."""
    given = body.get(key, count)
    if isinstance(given, list | tuple):
        return list(read_states(given))
    return [f"{letter}{i + 1}" for i in range(whole_number(given, f"the number of {key} units", 1, WEIGHTS))]


def _finished(reader: TableReader, model: Model) -> Model:
    domain = Domain(reader.kinds, tuple(reader.constraints))
    return replace(model, domain=domain, decimals=reader.notation == {"decimals"})
