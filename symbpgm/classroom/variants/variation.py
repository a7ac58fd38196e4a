"""What may vary in a problem, as the key `vary` says it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbpgm.classroom.variants.gaps import gaps_in
from symbpgm.exact.numbers import fixed, number, scaled
from symbpgm.inference.model_graph import factors_of
from symbpgm.marking.verdict import known_diagnoses
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.declarations import read_state_list
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BooleanFormula, EnergyModel
from symbpgm.model.located import Keys, at, mapping, scalar, sequence, whole_number
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.support.errors import LimitError, SymbpgmError, clipped, unknown
from symbpgm.support.limits import STATES

LATER_KEYS = ("near", "ranges", "distinct", "collider", "trails")
"""Those that format 1 does not have."""
_KEYS = ("tables", "denominator", "values", "edges", "mistakes", *LATER_KEYS)
_DECIMAL = r"-?[0-9]{1,9}(?:\.[0-9]{1,9})?"
_RANGE = re.compile(rf"\s*({_DECIMAL})\s*\.\.\.?\s*({_DECIMAL})(?:\s+step\s+({_DECIMAL}))?\s*")
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}
_MOST_TRAILS = 12


@dataclass(frozen=True)
class Near:
    amount: Fraction
    is_relative: bool


@dataclass(frozen=True)
class EntryRange:
    """The bounds of each entry of a conditional that has these states."""

    child: str
    states: tuple[tuple[str, str], ...]
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class Variation:
    tables: tuple[str, ...] = ()
    """The children of the conditionals to draw, or the names of the potentials."""
    denominator: int | None = None
    values: tuple[tuple[str, tuple[str, ...]], ...] = ()
    edges: int | None = None
    mistakes: tuple[str, ...] | None = None
    near: Near | None = None
    ranges: tuple[EntryRange, ...] = ()
    has_distinct_rows: bool = False
    needs_a_collider: bool = False
    least_trails: int = 0


def table_name(factor: Factor) -> str:
    return factor.child or factor.name


def read_variation(given: object, model: Model, questions: Sequence[str]) -> Variation | None:
    gaps = [name for question in questions for name in gaps_in(question)]
    if given is None:
        return Variation() if gaps else None
    with at(given, "vary"):
        data = mapping({"tables": "all"} if given == "tables" else given, "vary", _KEYS)
        mistakes = sequence(data.get("mistakes", []), "mistakes")
        _require_known("diagnosis", mistakes, known_diagnoses())
        values = mapping(data.get("values", {}), "values", [*model.parameters, *gaps])
        ranges = mapping(data.get("ranges", {}), "ranges")
        variation = Variation(
            tables=_tables(data, model),
            denominator=whole_number(data["denominator"], "the denominator", 2, 1000)
            if "denominator" in data
            else None,
            values=tuple(sorted((str(name), _choices(choices)) for name, choices in values.items())),
            edges=_edges(data["edges"], model) if "edges" in data else None,
            mistakes=tuple(map(str, mistakes)) if "mistakes" in data else None,
            near=_near(data["near"], model) if "near" in data else None,
            ranges=tuple(_entry_range(entry, ends, model) for entry, ends in ranges.items()),
            has_distinct_rows=_switch(data, "distinct"),
            needs_a_collider=_switch(data, "collider"),
            least_trails=whole_number(data.get("trails", "0"), "the number of trails", 0, _MOST_TRAILS),
        )
        _require_sense(variation, model, has_gaps=bool(gaps))
    return variation


def _require_known(what: str, items: Sequence[str], known: Collection[str]) -> None:
    for item in items:
        if scalar(item, f"a {what}") not in known:
            raise SymbpgmError(unknown(what, item, known))


def _require_sense(variation: Variation, model: Model, has_gaps: bool) -> None:
    draws_tables = bool(variation.tables or variation.ranges)
    draws_a_graph = variation.edges is not None
    if draws_tables and (isinstance(model, EnergyModel | BooleanFormula) or model.supports or draws_a_graph):
        raise SymbpgmError(
            "tables are drawn only for discrete conditionals and potentials, on a graph that stays. "
            "Declare parameters, and list their choices under 'values'."
        )
    if draws_tables and not model.has_numbers and set(variation.tables) != set(map(table_name, factors_of(model))):
        raise SymbpgmError("the model has no numbers, so draw all of its tables.")
    if not (draws_tables or variation.values or draws_a_graph or has_gaps):
        raise SymbpgmError("nothing is drawn. Give 'tables', 'values' or 'edges'.")
    if variation.has_distinct_rows and not draws_tables:
        raise SymbpgmError("'distinct' is about the rows of drawn tables, and no table is drawn.")
    if variation.needs_a_collider and not model.directed:
        raise SymbpgmError("'collider' needs a directed graph.")


def _tables(data: Keys, model: Model) -> tuple[str, ...]:
    given = data.get("tables", "all" if "near" in data else [])
    names = list(dict.fromkeys(map(table_name, factors_of(model)))) if given else []
    if isinstance(model, DecisionNetwork):
        names = [name for name in names if name not in model.decisions]
    chosen = names if given == "all" else sequence(given, "tables")
    _require_known("table", chosen, names)
    return tuple(map(str, chosen))


def _edges(given: object, model: Model) -> int:
    size = len(model.variables)
    count = whole_number(given, "edges", size - 1, size * (size - 1) // 2)
    if size > 100:
        raise SymbpgmError("a graph is drawn on at most 100 variables.")
    return count


def _switch(data: Keys, key: str) -> bool:
    word = scalar(data.get(key, "false"), f"'{key}'").lower()
    if word not in _SWITCHES:
        raise SymbpgmError(f"'{key}' is true or false, not '{clipped(word)}'.")
    return _SWITCHES[word]


def _choices(given: object) -> tuple[str, ...]:
    """A list, or a range that goes up by its step, or else by one unit of the last digit shown.

    >>> _choices("0.8..0.95 step 0.05"), _choices("0.01..0.03")
    (('0.8', '0.85', '0.9', '0.95'), ('0.01', '0.02', '0.03'))
    """
    found = _RANGE.fullmatch(given) if isinstance(given, str) else None
    if not found:
        return read_state_list(given)
    places = max((scaled(part) or (0, 0))[1] for part in found.groups("0"))
    low, high, step = (int(Fraction(part) * 10**places) for part in found.groups("0"))
    if found[3] is None:
        step = 1
    if low > high or step <= 0:
        raise SymbpgmError(f"the range {given} has no values. Write the lower end first, and a positive step.")
    if (high - low) // step >= STATES:
        raise LimitError(f"the range {given} has more than {STATES:,} values, which is the limit.")
    written = (fixed(count, places) for count in range(low, high + 1, step))
    return tuple(text.rstrip("0").rstrip(".") if places else text for text in written)


def _near(given: object, model: Model) -> Near:
    text = scalar(given, "'near'")
    amount = number(text.removesuffix("%").strip()[:50])
    if amount is None or amount <= 0:
        raise SymbpgmError(f"'near' is a distance such as 0.1, or a share such as 20%, not '{clipped(text)}'.")
    if amount >= 1 and model.normalized and not text.endswith("%"):
        raise SymbpgmError(f"every probability is within {text} of every other. Write {text}% for a share.")
    if not model.has_numbers:
        raise SymbpgmError("the model has no numbers to stay near.")
    return Near(amount / 100, True) if text.endswith("%") else Near(amount, False)


def _entry_range(entry: object, ends: object, model: Model) -> EntryRange:
    with at(entry):
        child, states = _entry(scalar(entry, "an entry"), model)
        found = _RANGE.fullmatch(ends) if isinstance(ends, str) else None
        if not found or found[3] or not 0 <= Fraction(found[1]) <= Fraction(found[2]) <= 1:
            raise SymbpgmError(f"the range of {entry} must be two probabilities with the lower first, as in 0.8..0.95.")
    return EntryRange(child, tuple(states.items()), Fraction(found[1]), Fraction(found[2]))


def _entry(source: str, model: Model) -> tuple[str, Mapping[str, str]]:
    """The child and the states of P(T=pos | D=yes). A parent that is left out may have any state."""
    parser = Parser(source, model.vocabulary)
    parser.expect("P")
    term = parser.probability()
    parser.finish()
    is_an_entry = len(term.events) == 1 and all(isinstance(event, tree.Is) for event in term.children())
    child = tree.mentioned(*term.events)[0]
    factor = next((each for each in factors_of(model) if each.child == child), None)
    if not is_an_entry or factor is None or not set(tree.mentioned(term)) <= set(factor.scope):
        raise SymbpgmError(f"{source} is no entry of a conditional table. Name one as in P(T=pos | D=yes).")
    return child, tree.states_of(term.children())
