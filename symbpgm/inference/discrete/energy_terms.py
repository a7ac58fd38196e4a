"""A model's energy as a formula in its variables, and what follows from that in closed form."""

import math
from collections.abc import Iterable, Mapping

import sympy
from sympy import Expr, Symbol

from symbpgm.model.caching import per_model
from symbpgm.model.cells import FormulaCells
from symbpgm.model.entries import evaluated
from symbpgm.model.factor import Expert, Factor, state_number
from symbpgm.model.model import Model

_MOST_INTERPOLATED_CELLS = 256


def energy_of(weight: Expr) -> Expr:
    """-log of a factor's entry."""
    if weight == 0:
        return sympy.oo
    return -sympy.Add(
        *(part.args[0] if isinstance(part, sympy.exp) else sympy.log(part) for part in sympy.Mul.make_args(weight))
    )


def energy_at(factor: Factor, states: Mapping[str, str]) -> Expr:
    entry = evaluated(factor.as_written.entries[factor.index(states)], _continuous(factor, states))
    return entry if isinstance(factor, Expert) else energy_of(entry)


def _continuous(factor: Factor, states: Mapping[str, str]) -> dict[str, str]:
    return {name: states[name] for name in factor.scope if name not in factor.axes and name in states}


def energy_formula(factor: Factor) -> Expr | None:
    """The factor's term of the energy, or None where its states are not numbers or an entry is zero."""
    written = factor.as_written.entries
    if isinstance(written, FormulaCells) and not factor.entries.has_zero:
        return written.formula if isinstance(factor, Expert) else energy_of(written.formula)
    if factor.entries.has_zero or factor.entries.entries.size > _MOST_INTERPOLATED_CELLS:
        return None
    numbers: dict[str, dict[str, Expr]] = {}
    for name in factor.axes:
        numbers[name] = {state: state_number(state) for state in factor.variables[name]}
        values = list(numbers[name].values())
        if None in values or len(set(values)) < len(values):
            return None

    def selector(name: str, state: str) -> Expr:
        """Lagrange's polynomial, which is 1 at this state and 0 at the others."""
        here = numbers[name][state]
        others = [other for other in numbers[name].values() if other != here]
        return math.prod((Symbol(name) - other) / (here - other) for other in others)

    terms = (
        energy_at(factor, dict(zip(factor.axes, row, strict=True))) * math.prod(map(selector, factor.axes, row))
        for row in factor.rows()
    )
    return expanded(sympy.Add(*terms))


def expanded(value: Expr) -> Expr:
    return sympy.expand(value, power_exp=False, log=False)


def total_energy(factors: Iterable[Factor]) -> Expr | None:
    terms = [energy_formula(factor) for factor in factors]
    return None if None in terms else sympy.Add(*terms)


@per_model
def factors_by_variable(model: Model) -> dict[str, list[Factor]]:
    found: dict[str, list[Factor]] = {name: [] for name in model.variables}
    for factor in model.factors:
        for name in factor.scope:
            found[name].append(factor)
    return found


def log_odds(model: Model, name: str, state: str) -> Expr | None:
    """The x for which P(name=state | all the rest) = σ(x), where the variable has two states."""
    energy = total_energy(factors_by_variable(model)[name])
    if energy is None or model.sizes[name] != 2:
        return None
    (other,) = set(model.variables[name]) - {state}
    return expanded(evaluated(energy, {name: other}) - evaluated(energy, {name: state}))


def sigmoid(value: Expr) -> Expr:
    return 1 / (1 + sympy.exp(-value))


@per_model
def layers(model: Model) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The visible and the hidden units, where the model is a restricted Boltzmann machine."""
    hidden = set(model.latent)
    if not model.has_numbers or model.directed or not hidden or not model.visible:
        return None
    if any(set(states) != {"0", "1"} for states in model.variables.values()):
        return None
    has_edge_within_layer = any((a in hidden) == (b in hidden) for a, b in model.edges)
    if has_edge_within_layer or any(factor.entries.has_zero for factor in model.factors):
        return None
    return model.visible, tuple(name for name in model.variables if name in hidden)


def summed_layer(model: Model, layer: Iterable[str]) -> tuple[Expr, list[Expr]]:
    """(a, [x_j]) such that summing exp(-E) over a layer of a machine gives exp(a) Π_j (1 + exp(x_j))."""
    units = list(layer)
    energy = total_energy(model.factors)
    assert energy is not None
    with_all_off = expanded(-evaluated(energy, dict.fromkeys(units, "0")))
    return with_all_off, [log_odds(model, unit, "1") for unit in units]
