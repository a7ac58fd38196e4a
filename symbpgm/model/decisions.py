"""A decision network: chance variables, decisions in the order of time, and utilities that add up."""

import graphlib
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.declarations import Variables, distinct, read_state_list
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.located import at, mapping, scalar
from symbpgm.model.model import Model
from symbpgm.notation.names import Vocabulary, Words
from symbpgm.notation.scanner import Scanner
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import say


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DecisionNetwork(BayesianNetwork):
    """Each decision is among its variables, with a uniform table that only holds its place.

    So to give a decision as evidence is to make it. No answer may depend on that table.
    """

    decisions: Mapping[str, Words]
    """Each with what it is declared to know. It also knows all that an earlier one knew, and what that chose."""
    utilities: tuple[Factor, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        self._read_only("decisions")

    @property
    def template(self) -> str:
        return "decisions"

    @cached_property
    def chance_factors(self) -> tuple[Factor, ...]:
        return tuple(factor for factor in self.factors if factor.child not in self.decisions)

    def decisions_above(self, names: Iterable[str]) -> Words:
        """Those that bear on these variables."""
        above = list(names)
        for name in above:
            above += [parent for parent in self.conditionals[name].parents if parent not in above]
        return tuple(decision for decision in self.decisions if decision in above)

    def at(self, point: Mapping[Symbol, Expr]) -> Model:
        utilities = tuple(factor.mapped(lambda value: value.xreplace(point)) for factor in self.utilities)
        return replace(self, factors=super().at(point).factors, utilities=utilities)


def placeholder_table(name: str, states: Words) -> Factor:
    return conditional({name: states}, Cells.of([sympy.Rational(1, len(states))] * len(states), [len(states)]))


def read_decisions(given: object, chance: Variables) -> tuple[Variables, dict[str, Words]]:
    """The actions of each decision, and what it knows, from headings such as `Drill(Result)`."""
    actions: Variables = {}
    known: dict[str, Words] = {}
    for header, states in mapping(given, "decisions").items():
        with at(header, header):
            scanner = Scanner(scalar(header, "a decision such as Drill or Drill(Result)"))
            name = scanner.word() or scanner.expected(say("a-variable"))
            words = _in_brackets(scanner)
            scanner.finish()
            if name in chance or name in actions:
                raise SymbpgmError(f"{name} is declared twice. A decision is listed here, and not under 'variables'.")
            index = Vocabulary({**chance, **actions}).variable_index
            for word in words:
                if not index.find(word):
                    raise SymbpgmError(unknown("variable or earlier decision", word, [*chance, *actions]))
            known[name] = distinct((index.find(word) or word for word in words), "the variable")
            actions[name] = read_state_list(states)
    if not actions:
        raise SymbpgmError("list at least one decision with its actions, as in Umbrella: [take, leave].")
    return actions, known


def _in_brackets(scanner: Scanner) -> list[str]:
    if not scanner.take("(") or scanner.take(")"):
        return []
    words = scanner.separated(lambda: scanner.word() or scanner.expected(say("a-variable")))
    scanner.expect(")")
    return words


def with_decisions(network: Model, decisions: Mapping[str, Words], utilities: tuple[Factor, ...]) -> DecisionNetwork:
    """The network has the decisions among its variables already."""
    if not utilities:
        raise SymbpgmError("a model with decisions needs at least one utility.")
    if network.supports:
        raise SymbpgmError("a model with decisions has only discrete variables.")
    shared = {each.name: getattr(network, each.name) for each in fields(Model)}
    model = DecisionNetwork(**shared, decisions=decisions, utilities=utilities)
    order = list(model.decisions)
    for place, (decision, known) in enumerate(model.decisions.items()):
        for name in known:
            if later := [each for each in model.decisions_above([name]) if each in order[place:]]:
                raise SymbpgmError(f"{decision} cannot know {name}, which comes only after the decision {later[0]}.")
    return model


def in_order_of_time(decisions: Mapping[str, Words], parents: Mapping[str, Words]) -> tuple[Words, bool]:
    """An order that the arrows allow, and whether they allow no other."""
    before = {**parents, **decisions}
    try:
        order = tuple(name for name in graphlib.TopologicalSorter(before).static_order() if name in decisions)
    except graphlib.CycleError as error:
        raise SymbpgmError(f"the graph has the directed cycle {' -> '.join(error.args[1])}.") from None

    def ancestors(name: str) -> list[str]:
        found = [name]
        for each in found:
            found += [parent for parent in before[each] if parent not in found]
        return found

    return order, all(earlier in ancestors(later) for earlier, later in itertools.pairwise(order))
