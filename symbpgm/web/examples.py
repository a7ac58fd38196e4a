"""For the menu: a question of the chosen kind that fits the model at hand, for the user to change."""

import itertools
from collections.abc import Iterator

from symbpgm.formats.own_yaml import typed_name, typed_state
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.gaussians import KalmanModel
from symbpgm.model.kinds import HiddenMarkovModel
from symbpgm.model.model import Model
from symbpgm.model.observations import stem_of
from symbpgm.questions.asking import ask
from symbpgm.support.errors import SymbpgmError, TextError
from symbpgm.support.limits import DEFAULT
from symbpgm.web.asking import data_of
from symbpgm.web.requests import Reply, Request

_MOST_NAMED = 12


def _arguments(model: Model, observed: dict[str, str]) -> Iterator[str]:
    """The usual shapes of what follows a question's name. The question's own parser picks among them."""

    def event(name: str) -> str:
        states = model.variables[name]
        return f"{typed_name(name)}={typed_state(observed.get(name, states[0])) if states else 1}"

    names = list(model.variables)
    seen = [name for name in observed if name in model.variables] or names[1:][-1:]
    free = [name for name in names if name not in seen] or names
    first, last = typed_name(free[0]), typed_name(free[-1])
    evidence, others = ", ".join(map(event, seen)), ", ".join(map(event, free[:_MOST_NAMED]))
    visible = [name for name in names if name not in model.latent] or names
    readings = [typed_state(state) for state in model.variables[visible[0]][:2]]
    sign = "->" if model.directed else "--"
    edges = [f"{typed_name(a)} {sign} {typed_name(b)}" for a, b in model.edges[:_MOST_NAMED]]
    uniforms = [f"0.{3 * place % 8 + 1}5" for place in range(len(names[:_MOST_NAMED]))]
    row = "".join(model.variables[name][0] for name in visible[:_MOST_NAMED] if model.variables[name])

    one = event(free[0])
    # Outside a chain they would be read as events: two states of one variable at once.
    as_readings = [f"({', '.join(readings)})"] if readings else []
    yield from _about_repetitions(model)
    yield f"(P({one} | {evidence}) / P({one}))"
    yield f"(P({first} | {', '.join(map(typed_name, seen))}) = P({first}))"
    yield from (f"({typed_name(name)}; P({one} | {evidence}) = 1/2)" for name in list(model.parameters)[:1])
    yield from (f"({', '.join(items)})" for items in (edges, uniforms) if items)
    yield f"({first}; {last} | {', '.join(map(typed_name, seen))})"
    yield f"({first} | {evidence})"
    yield f"({one} | {evidence})"
    yield from as_readings if isinstance(model, HiddenMarkovModel) else ()
    yield f"({first}; {last})"
    yield f"({first} | {', '.join(readings)})"
    yield ""
    yield f"({first})"
    yield f"({evidence})"
    yield f"({others} | {evidence})"
    yield from as_readings
    yield f"(f_{first} -> {first})"
    yield from (f"({edge})" for edge in edges)
    yield from (f"({typed_name(each.name)} -> {typed_name(each.scope[0])})" for each in model.factors[:1] if each.scope)
    yield f"({first}: [1/2, 1/2] | {evidence})"
    yield from (f"({row})", f"(?{row[1:]})", f"({row}; flip=1/4)")
    yield from _about_moves(model)
    yield "(normal(0, 1); normal(1, 2))"
    yield f"({typed_name(names[-1])} | do({first}))"
    yield f"({event(names[-1])} | {evidence}; do({one}))"
    yield from (f"({event(name)})" for name in (model.decisions if isinstance(model, DecisionNetwork) else ()))


def _about_repetitions(model: Model) -> Iterator[str]:
    """For a plate, and for the observations of a Kalman model."""
    if isinstance(model, KalmanModel):
        readings = (f"({', '.join([number] * model.emission.matrix.rows)})" for number in "23")
        listed = ", ".join(readings if model.emission.matrix.rows > 1 else "23")
        yield from (f"({listed})", f"(x1 | {listed})")
    for name in [each for each in model.variables if model.plate_of(each)][-1:]:
        stem, size = stem_of(name, model), model.plates[model.plate_of(name) or ""]
        states = list(map(typed_state, model.variables[name])) or ["1", "2", "4"]
        values = itertools.islice(itertools.cycle(states[::-1]), min(int(size), _MOST_NAMED) if size.isdigit() else 3)
        seen = f"{stem}=({', '.join(values)})"
        unknowns = [each for each in model.variables if not model.plate_of(each)] or list(model.parameters)
        yield from (f"({typed_name(each)} | {seen})" for each in unknowns[:1])
        yield from (f"({stem}={states[-1]} | {seen})", f"({seen})")


def _about_moves(model: Model) -> Iterator[str]:
    """From one state to another, of a chain or of the whole model."""
    states = {typed_name(name): list(map(typed_state, each or "01")) for name, each in model.variables.items()}
    first, own = next(iter(states.items()))
    start = ", ".join(f"{name}={each[0]}" for name, each in list(states.items())[:_MOST_NAMED])
    yield f"({own[0]} -> {own[-1]})"
    yield f"({start} -> {first}={own[-1]})"
    yield f"(0.35, 0.65; {start})"
    yield f"({own[0]}, {own[-1]}; 0.35, 0.65)"


def example(request: Request) -> Reply:
    """Where no shape fits, the reply has the bare name, and why that is not enough."""
    name, model, data = request.text("kind"), request.model, data_of(request)
    shapes = _arguments(model, request.pairs("evidence"))
    if name == "do":
        name, shapes = "P", (each for each in shapes if not each or "do(" in each)
    if name == "P" and isinstance(model, KalmanModel):
        name = "filter"
    complaints = {}
    for arguments in shapes:
        try:
            ask(model, name + arguments, None, None, DEFAULT, data)
        except SymbpgmError as error:
            complaints[arguments] = error
        else:
            return {"question": name + arguments}
    causes = (error for error in complaints.values() if not isinstance(error, TextError))
    return {"question": name, "note": str(next(causes, complaints[""]))}
