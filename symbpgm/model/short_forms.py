"""Markov chains, hidden Markov models and restricted Boltzmann machines, written short and unrolled into ordinary models."""

from dataclasses import replace
from fractions import Fraction

import sympy

from symbpgm.exact.domain import Domain
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.declarations import BINARY, Variables, read_parameters, read_state_list
from symbpgm.model.entries import read_entry
from symbpgm.model.kinds import Chain, EnergyModel, HiddenMarkovModel
from symbpgm.model.located import Keys, at, mapping, scalar, sequence, whole_number
from symbpgm.model.model import Model
from symbpgm.model.table_reader import FRESH, TableReader, is_fresh
from symbpgm.notation.names import quoted
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import STEPS, WEIGHTS

_HMM = ("steps", "hidden", "observed", "initial", "prior", "transition", "emission")
_CHAIN = ("steps", "state", "initial", "prior", "transition")
_RBM = ("visible", "hidden", "weights", "visible_bias", "hidden_bias")

_MOST_PLACED_STEPS = 12
_MOST_PLACED_UNITS = 20


def body_of(data: Keys, form: str, keys: tuple[str, ...]) -> Keys:
    if "variables" in data:
        raise SymbpgmError(f"'{form}' names its own variables, so leave the key 'variables' out.")
    return mapping(data[form], form, keys)


def require_keys(body: Keys, *keys: str) -> None:
    for key in keys:
        if key not in body:
            raise SymbpgmError(f"the key '{key}' is missing.")


def _series(body: Keys, key: str) -> tuple[str, tuple[str, ...]]:
    with at(body[key], key):
        if len(mapping(body[key], key)) != 1:
            raise SymbpgmError("give one name with its states, as in {X: [sun, rain]}.")
        ((name, states),) = mapping(body[key], key).items()
        return scalar(name, "a variable's name"), read_state_list(states)


def markov_chain(data: Keys) -> Model:
    return _in_time(data, body_of(data, "markov_chain", _CHAIN), "state")


def hmm(data: Keys) -> Model:
    return _in_time(data, body_of(data, "hmm", _HMM), "hidden")


def _in_time(data: Keys, body: Keys, state_key: str) -> Model:
    """`initial` is the distribution at time 1. With `prior` the chain begins at time 0, where nothing is observed."""
    require_keys(body, "steps", state_key, "transition")
    is_observed = "observed" in body or "emission" in body
    if is_observed:
        require_keys(body, "observed", "emission")
    if ("initial" in body) == ("prior" in body):
        raise SymbpgmError("give either 'initial', the distribution at time 1, or 'prior', that at time 0.")
    steps = whole_number(body["steps"], "steps", 1, STEPS, is_a_limit=True)
    start_key = "initial" if "initial" in body else "prior"
    start = 1 if "initial" in body else 0
    x, states = _series(body, state_key)
    y, signs = _series(body, "observed") if is_observed else ("", ())
    hidden = tuple(f"{x}{time}" for time in range(start, steps + 1))
    emitted = {f"{x}{time}": f"{y}{time}" for time in range(1, steps + 1) if is_observed}

    variables: Variables = {}
    for name in hidden:
        variables[name] = states
        if name in emitted:
            variables[emitted[name]] = signs
    if len(variables) != len(hidden) + len(emitted):
        raise SymbpgmError(f"the names {x} and {y} run into each other once they are numbered. Rename one.")
    before = f"{x}_before"
    reader = TableReader({before: states, x: states, y: signs}, read_parameters(data.get("parameters", {}), variables))

    def table(key: str, child: str, parent: str = "") -> Cells:
        key_as_read = next(each for each in body if each == key)  # which knows its line
        with at(key_as_read, key):
            rows = body[key]
            if not parent:
                return reader.conditional(f"P({quoted(child)})", rows).entries
            if isinstance(rows, list | tuple):
                if len(rows) != len(states):
                    raise SymbpgmError(f"it has {len(rows)} rows, but {x} has {len(states)} states.")
                rows = {(state,): row for state, row in zip(states, rows, strict=True)}
            return reader.conditional(f"P({quoted(child)} | {quoted(parent)})", rows).entries

    factors = [conditional({hidden[0]: states}, table(start_key, x))]
    transition = table("transition", x, before)
    emission = table("emission", y, x) if is_observed else None
    for place, name in enumerate(hidden):
        if place > 0:
            factors.append(conditional({hidden[place - 1]: states, name: states}, transition))
        if emission is not None and name in emitted:
            factors.append(conditional({name: states, emitted[name]: signs}, emission))

    positions = {}
    if steps <= _MOST_PLACED_STEPS:
        for time, name in enumerate(hidden, start):
            positions[name] = Fraction(time), Fraction(1)
            if name in emitted:
                positions[emitted[name]] = Fraction(time), Fraction(0)
    model = HiddenMarkovModel(
        variables=variables,
        factors=tuple(factors),
        latent=hidden if is_observed else (),
        positions=positions,
        chain=Chain(hidden, emitted),
    )
    return finished(reader, model)


def rbm(data: Keys) -> Model:
    """E(v, h) = -Σ b_i v_i - Σ c_j h_j - Σ v_i W_ij h_j, with a row of weights for each visible unit."""
    body = body_of(data, "rbm", _RBM)
    require_keys(body, "weights")
    if is_fresh(body["weights"]):
        require_keys(body, "visible", "hidden")
        rows = []
    else:
        rows = [sequence(row, "a row of weights") for row in sequence(body["weights"], "weights")]
    visible = _layer(body, "visible", "v", len(rows))
    hidden = _layer(body, "hidden", "h", len(rows[0]) if rows else 0)
    if len(visible) * len(hidden) > WEIGHTS:
        raise LimitError(f"the machine has {len(visible) * len(hidden):,} weights, and the limit is {WEIGHTS:,}.")
    variables: Variables = dict.fromkeys(read_state_list([*visible, *hidden]), BINARY)
    kinds = read_parameters(data.get("parameters", {}), variables)

    def numbers(given: object, key: str, fresh: list[str]) -> list[object]:
        if is_fresh(given):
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
    # W111 could be either W1_11 or W11_1.
    between = "_" if max(len(visible), len(hidden)) > 9 else ""
    weight_rows = numbers(rows, "weights", visible) if rows else [FRESH] * len(visible)
    for i, row in enumerate(weight_rows):
        weights = numbers(row, "a row of weights", [f"W{i + 1}{between}{j + 1}" for j in range(len(hidden))])
        terms |= {(visible[i], unit): weight for unit, weight in zip(hidden, weights, strict=True)}

    reader = TableReader(variables, kinds)
    factors = []
    for scope, given in terms.items():
        with at(given):
            entry = read_entry(given, reader.vocabulary)
            reader.notation |= entry.notation
            energy = -entry.value * sympy.Mul(*map(sympy.Symbol, scope))
            factors.append(reader.expert(f"E({', '.join(map(quoted, scope))})", energy))
    offset = Fraction(len(visible) - len(hidden), 2)
    spots = {unit: (Fraction(i), Fraction(0)) for i, unit in enumerate(visible)}
    spots |= {unit: (j + offset, Fraction(1)) for j, unit in enumerate(hidden)}
    model = EnergyModel(variables=variables, factors=tuple(factors), latent=tuple(hidden))
    return replace(finished(reader, model), positions=spots if len(spots) <= _MOST_PLACED_UNITS else {})


def _layer(body: Keys, key: str, letter: str, count: int) -> list[str]:
    """The names of a layer's units, from a list of them, their number, or the shape of the weights."""
    given = body.get(key, count)
    if isinstance(given, list | tuple):
        return list(read_state_list(given))
    return [
        f"{letter}{i + 1}"
        for i in range(whole_number(given, f"the number of {key} units", 1, WEIGHTS, is_a_limit=True))
    ]


def finished(reader: TableReader, model: Model) -> Model:
    domain = Domain(reader.kinds, tuple(reader.constraints))
    return replace(model, domain=domain, decimals=reader.notation == {"decimals"})
