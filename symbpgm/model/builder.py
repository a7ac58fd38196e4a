"""Building a model from plain data, which a model file and a Python call spell in the same way."""

import graphlib
import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from sympy import Expr

from symbpgm.exact.domain import Domain
from symbpgm.exact.numbers import number
from symbpgm.model import short_forms, two_slices
from symbpgm.model.cnf import Cnf, potentials
from symbpgm.model.conditionals import FamilyConditional, bare_conditional
from symbpgm.model.decisions import placeholder_table, read_decisions, with_decisions
from symbpgm.model.declarations import (
    BINARY,
    Variables,
    distinct,
    read_graph,
    read_parameters,
    read_plates,
    read_spaces,
    read_variables,
)
from symbpgm.model.everyday import read_words
from symbpgm.model.factor import BarePotential, Factor
from symbpgm.model.kinds import (
    BayesianNetwork,
    BlanketGraph,
    BooleanFormula,
    EnergyModel,
    JointTable,
    MarkovNetwork,
    UndirectedGraph,
)
from symbpgm.model.located import Keys, at, mapping, scalar, sequence
from symbpgm.model.model import Model
from symbpgm.model.table_reader import TableReader
from symbpgm.notation.events import EventReader
from symbpgm.notation.factorizations import Factorization, read_factorization
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.support.errors import LimitError, SymbpgmError, listed, unknown

FORMAT = 1
_KINDS: dict[str, type[Model]] = {
    "conditionals": BayesianNetwork,
    "factors": MarkovNetwork,
    "energy": EnergyModel,
    "joint": JointTable,
}
_BODIES = (*_KINDS, "graph", "factorization", "blankets", "hmm", "rbm", "markov_chain", "dbn", "gaussian", "kalman")
KEYS = (
    "format",
    "title",
    "plates",
    "variables",
    "parameters",
    *_BODIES,
    "decisions",
    "utilities",
    "latent",
    "positions",
    "words",
)
_FARTHEST = 1000
_MOST_WITHOUT_A_BLANKET = 200


def build(**keys: object) -> Model:
    """A model from the keys of a model file. Entries may be sympy expressions, ints, Fractions, floats or text.

    >>> build(variables={"A": ["t", "f"]}, conditionals={"P(A)": ["1/3", "2/3"]}).factors[0]["t"]
    1/3
    """
    return from_data(keys)


def from_data(given: object) -> Model:
    data = mapping(given, "a model", KEYS)
    require_format(data)
    bodies = [key for key in data if key in _BODIES]
    if len(bodies) != 1:
        with at(bodies[1:]):
            found = f", but this one has {' and '.join(bodies)}" if bodies else ""
            raise SymbpgmError(f"a model has exactly one of the keys {listed(_BODIES)}{found}.")
    readers = {
        "graph": _graph,
        "factorization": _product,
        "blankets": _blankets,
        "hmm": short_forms.hmm,
        "rbm": short_forms.rbm,
        "markov_chain": short_forms.markov_chain,
        "dbn": two_slices.dbn,
        "gaussian": _normal,
        "kalman": _normal,
    }
    (body,) = bodies
    if ("decisions" in data or "utilities" in data) and (body != "conditionals" or "plates" in data):
        raise SymbpgmError("decisions and utilities go with conditionals, and with no plates.")
    with at(body):
        model = _tables(data, body) if body in _KINDS else readers[body](data)
        if body == "dbn":
            require_acyclic(model.factors)
    if not model.variables:
        raise SymbpgmError("the model has no variables.")
    if "plates" in data:
        with at(data["plates"]):
            model = _with_plates(model, data["plates"], body)
    latent = [_declared(name, model) for name in sequence(data.get("latent", ()), "latent")]
    positions = mapping(data.get("positions", {}), "positions")
    return replace(
        model,
        title=scalar(data["title"], "the title").strip() if data.get("title") else "",
        latent=tuple(dict.fromkeys((*model.latent, *latent))),
        words=read_words(data.get("words", {}), model.variables),
        positions={
            **model.positions,
            **{_declared(name, model): _position(place) for name, place in positions.items()},
        },
    )


def _with_plates(model: Model, given: object, body: str) -> Model:
    if body not in ("conditionals", "graph", "factorization") or not model.directed:
        raise SymbpgmError("plates need a directed model, given by its conditionals or its graph.")
    model = replace(model, plates=read_plates(given, [*model.variables, *model.parameters]))
    for parent, child in model.edges:
        if model.plate_of(parent) not in (None, model.plate_of(child)):
            raise SymbpgmError(f"{parent} lies in a plate, so its child {child} must lie in the same one.")
    return model


def require_format(data: Keys) -> None:
    with at(data.get("format")):
        if str(data.get("format", FORMAT)) != str(FORMAT):
            raise SymbpgmError(f"format {data['format']} is unknown. This version of symbpgm reads format {FORMAT}.")


def require_acyclic(factors: Sequence[Factor]) -> None:
    try:
        graphlib.TopologicalSorter({factor.child: factor.parents for factor in factors}).prepare()
    except graphlib.CycleError as error:
        cycle = " -> ".join(error.args[1])
        raise SymbpgmError(f"the graph has the directed cycle {cycle}, which a Bayesian network cannot have.") from None


def graph_model(variables: Mapping[str, tuple[str, ...]], edges: Sequence[tuple[str, str]], directed: bool) -> Model:
    """A model that is only a graph. It may have directed cycles, so that one can ask whether it does."""
    if not directed:
        return UndirectedGraph(variables=variables, links=tuple(edges))
    parents: dict[str, Variables] = {name: {} for name in variables}
    for parent, child in edges:
        parents[child][parent] = variables[parent]
    factors = tuple(bare_conditional({**parents[name], name: variables[name]}) for name in variables)
    return BayesianNetwork(variables=variables, factors=factors)


def formula_model(cnf: Cnf) -> Model:
    factors = potentials(cnf)
    variables = dict.fromkeys([*cnf.names, *(name for factor in factors for name in factor.scope)], BINARY)
    return BooleanFormula(variables=variables, factors=tuple(factors), cnf=cnf)


def _graph(data: Keys) -> Model:
    declared, supports = read_variables(data["variables"]) if "variables" in data else (None, {})
    variables, links, hidden = read_graph(data["graph"], declared)
    edges = [(link.tail, link.head) for link in links]
    return replace(
        graph_model(variables, edges, all(link.directed for link in links)),
        supports=supports,
        spaces=read_spaces(data.get("variables")),
        latent=hidden,
    )


def _normal(data: Keys) -> Model:
    from symbpgm.model import gaussian_reader

    return gaussian_reader.gaussian(data) if "gaussian" in data else gaussian_reader.kalman(data)


def _blankets(data: Keys) -> Model:
    given = mapping(data["blankets"], "blankets")
    blankets = {}
    for key, members in given.items():
        with at(key):
            names = (scalar(member, "a variable") for member in sequence(members, "a blanket"))
            blankets[scalar(key, "a variable")] = distinct(names, "in a blanket, the variable")
    mentioned = [*blankets, *(member for members in blankets.values() for member in members)]
    variables, supports = (
        read_variables(data["variables"]) if "variables" in data else (dict.fromkeys(mentioned, BINARY), {})
    )
    for key, (name, members) in zip(given, blankets.items(), strict=True):
        with at(key):
            for member in (name, *members):
                if member not in variables:
                    raise SymbpgmError(unknown("variable", member, variables))
            if name in members:
                raise SymbpgmError(f"{name} is in its own blanket.")
            if lopsided := [member for member in members if name not in blankets.get(member, (name,))]:
                raise SymbpgmError(
                    f"{lopsided[0]} is in the blanket of {name}, so {name} must be in that of {lopsided[0]}."
                )
    if len(variables) - len(blankets) > _MOST_WITHOUT_A_BLANKET:
        raise LimitError(
            f"at most {_MOST_WITHOUT_A_BLANKET} variables may have no blanket, since all those are joined."
        )
    others = [name for name in variables if name not in blankets]
    links = [(name, member) for name, members in blankets.items() for member in members]
    links += itertools.combinations(others, 2)
    return BlanketGraph(variables=variables, supports=supports, links=tuple(links), blankets=blankets)


def _potential_names(written: Factorization, variables: Collection[str]) -> list[str]:
    """Those that were typed, unless they name energies or would be mistaken for something else."""
    terms = written.terms
    are_told_apart = len({(term.name, frozenset(term.scope)) for term in terms}) == len(terms)
    is_any_taken = any(term.is_probability or term.name in (*variables, *FUNCTIONS, "E", "Z") for term in terms)
    if written.is_an_energy or is_any_taken or not are_told_apart:
        return [f"phi{number}" for number in range(1, len(terms) + 1)]
    return [term.name for term in terms]


def _product(data: Keys) -> Model:
    """The model, without numbers, of a typed factorization."""
    variables, supports = read_variables(data["variables"]) if "variables" in data else ({}, {})
    with at(data["factorization"]):
        reader = EventReader(scalar(data["factorization"], "the factorization"), Vocabulary(dict(variables)))

        def any_name() -> str:
            return reader.word() or reader.name()

        written = read_factorization(reader, reader.name if variables else any_name)
        terms = written.terms
        for term in terms:
            distinct(term.scope, "in one factor, the variable")
        if not variables:
            before_bars = [name for term in terms for name in term.children]
            after_bars = [name for term in terms for name in term.parents]
            variables = dict.fromkeys(before_bars + after_bars, BINARY)
        if not all(term.is_probability for term in terms):
            factors = (
                BarePotential(own_name, {name: variables[name] for name in term.scope})
                for own_name, term in zip(_potential_names(written, variables), terms, strict=True)
            )
            return MarkovNetwork(variables=variables, factors=tuple(factors), supports=supports)
        children = distinct((name for term in terms for name in term.children), "before the bar, the variable")
        if missing := [name for name in variables if name not in children]:
            raise SymbpgmError(f"there is no conditional for {listed(missing)}.")
    # P(A, B | C) is P(A | C) P(B | A, C).
    edges = []
    for term in terms:
        for place, child in enumerate(term.children):
            edges += [(parent, child) for parent in term.parents + term.children[:place]]
    return replace(graph_model(variables, edges, directed=True), supports=supports)


def _tables(data: Keys, body: str) -> Model:
    if "variables" not in data:
        with at(body):
            raise SymbpgmError("the key 'variables' is missing. List each variable with its states, as in A: [t, f].")
    variables, supports = read_variables(data["variables"])
    actions, known = read_decisions(data["decisions"], variables) if "decisions" in data else ({}, {})
    variables |= actions
    reader = TableReader(variables, read_parameters(data.get("parameters", {}), variables))
    reader.supports, reader.spaces = supports, read_spaces(data["variables"])
    if reader.spaces and body != "conditionals":
        raise SymbpgmError(f"{listed(reader.spaces)} can only be given by conditionals, each with its family.")
    readers = {
        "conditionals": reader.conditional,
        "factors": reader.potential,
        "energy": reader.expert,
        "joint": reader.joint,
    }
    read = readers[body]
    factors: dict[str, Factor] = {}
    for header, table in mapping(data[body], body).items():
        with at(header, header):
            factor = read(header, table)
            # φ(a, b) and φ(b, c) are how books write two different factors.
            key = factor.child or f"{factor.name}{factor.scope}"
            if key in factors:
                raise SymbpgmError("it is repeated." if not factor.child else f"{key} already has a conditional.")
            if key in actions:
                raise SymbpgmError(
                    f"{key} is a decision, so it has no table. What it knows goes in brackets after its name."
                )
            factors[key] = factor
    factors |= {name: placeholder_table(name, states) for name, states in actions.items()}
    utilities = _utilities(data, reader)
    with at(body):
        if body == "conditionals":
            if missing := [name for name in variables if name not in factors]:
                raise SymbpgmError(f"there is no conditional for {listed(missing)}.")
            require_acyclic(list(factors.values()))
            supports |= _fixed_ranges(factors.values())
        if body == "joint" and [len(factor.axes) for factor in factors.values()] != [len(variables)]:
            raise SymbpgmError("a joint model has one table, over all of its variables, which are discrete.")
    model = _KINDS[body](
        variables=variables,
        factors=tuple(factors.values()),
        domain=Domain(reader.kinds, tuple(reader.constraints)),
        supports=supports,
        spaces=reader.spaces,
        decimals=reader.notation == {"decimals"},
    )
    if actions:
        with at(data["decisions"]):
            return with_decisions(model, known, utilities)
    return model


def _utilities(data: Keys, reader: TableReader) -> tuple[Factor, ...]:
    if "utilities" in data and ("decisions" not in data):
        with at(data["utilities"]):
            raise SymbpgmError("utilities need a decision. Add one under 'decisions', as in Umbrella: [take, leave].")
    utilities = []
    for header, table in mapping(data.get("utilities", {}), "utilities").items():
        with at(header, header):
            utilities.append(reader.utility(header, table))
    return tuple(utilities)


def _fixed_ranges(factors: Iterable[Factor]) -> dict[str, tuple[Expr, Expr]]:
    """A variable that is uniform between two numbers has that range, however widely it is declared."""
    ranges = {}
    for factor in factors:
        members = set(factor.members) if isinstance(factor, FamilyConditional) else set()
        if (
            len(members) == 1
            and (only := members.pop()).name == "uniform"
            and all(end.is_Rational for end in only.ends)
        ):
            ranges[factor.scope[-1]] = only.ends
    return ranges


def _declared(name: object, model: Model) -> str:
    with at(name):
        if (text := scalar(name, "a variable")) not in model.variables:
            raise SymbpgmError(unknown("variable", text, model.variables))
    return text


def _position(given: object) -> tuple[Fraction, Fraction]:
    with at(given):
        values = [number(str(part)) for part in sequence(given, "a position")]
        allowed = [value for value in values if value is not None and abs(value) <= _FARTHEST]
        if len(values) != 2 or len(allowed) != 2:
            raise SymbpgmError(f"a position is two numbers between -{_FARTHEST} and {_FARTHEST}, as in [0, 1].")
    x, y = allowed
    return x, y
