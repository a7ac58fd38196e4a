"""A dynamic Bayesian network, given by its first slice and its transition, and unrolled with tied tables."""

from symbpgm.model.conditionals import conditional
from symbpgm.model.declarations import Variables, read_parameters, read_variables
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.located import Keys, at, mapping, whole_number
from symbpgm.model.model import Model
from symbpgm.model.short_forms import body_of, finished, require_keys
from symbpgm.model.table_reader import TableReader
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.limits import STEPS

_KEYS = ("steps", "variables", "initial", "transition")
_BEFORE = "_prev"


def dbn(data: Keys) -> Model:
    """`X_prev` is X one step earlier. A table with no such parent serves the first slice too, unless that has its own."""
    body = body_of(data, "dbn", _KEYS)
    require_keys(body, *_KEYS)
    own, supports = read_variables(body["variables"])
    if supports or any(name.endswith(_BEFORE) for name in own):
        raise SymbpgmError(f"the variables of a slice are discrete, and no name of theirs ends in {_BEFORE}.")
    steps = whole_number(body["steps"], "steps", 1, STEPS // max(len(own), 1), is_a_limit=True)
    both = {name + _BEFORE: states for name, states in own.items()} | own
    reader = TableReader(both, read_parameters(data.get("parameters", {}), both))
    later = _tables(body, "transition", reader, own)
    within_a_slice = {name: table for name, table in later.items() if set(table.scope) <= set(own)}
    first = within_a_slice | _tables(body, "initial", reader, own)
    for key, tables in (("transition", later), ("initial", first)):
        if missing := [name for name in own if name not in tables]:
            raise SymbpgmError(f"'{key}' has no conditional for {listed(missing)}.")
    if not all(set(table.scope) <= set(own) for table in first.values()):
        raise SymbpgmError("the first slice has none before it.")

    variables: Variables = {f"{name}{time}": states for time in range(1, steps + 1) for name, states in own.items()}
    if len(variables) != steps * len(own):
        raise SymbpgmError("two names run into each other once they are numbered. Rename one.")
    factors = (_at_time((first if time == 1 else later)[name], time) for time in range(1, steps + 1) for name in own)
    return finished(reader, BayesianNetwork(variables=variables, factors=tuple(factors)))


def _tables(body: Keys, key: str, reader: TableReader, own: Variables) -> dict[str, Factor]:
    tables = {}
    for header, rows in mapping(body[key], key).items():
        with at(header, header):
            table = reader.conditional(header, rows)
            if table.child not in own or table.child in tables:
                raise SymbpgmError("give one conditional for each variable of the slice.")
            tables[table.scope[-1]] = table
    return tables


def _at_time(table: Factor, time: int) -> Factor:
    def numbered(name: str) -> str:
        return f"{name.removesuffix(_BEFORE)}{time - name.endswith(_BEFORE)}"

    return conditional({numbered(name): states for name, states in table.variables.items()}, table.entries)
