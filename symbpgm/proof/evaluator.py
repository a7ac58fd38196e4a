"""The value of a formula in a model. It judges our own derivations and students' lines alike."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.equality import Comparison, compare, is_zero
from symbpgm.exact.intervals import Point
from symbpgm.exact.numbers import number, rational
from symbpgm.exact.sign import sign
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import JointTable
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.names import Words
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import NoValue, operate
from symbpgm.proof import statistics
from symbpgm.proof.event_sets import happens
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.proof.peaks import largest_weight
from symbpgm.proof.weights import Quantity, Weights, quantity, total
from symbpgm.support.limits import NUMBER_DIGITS
from symbpgm.support.wording import say

Bindings = Mapping[Var, str]

# Functions that a result may hold, though nobody can type them.
_SPECIAL_FUNCTIONS = {
    function.__name__.lower(): function
    for function in (sympy.gamma, sympy.factorial, sympy.erfc, sympy.erfi, sympy.Ei, sympy.sin, sympy.cos, sympy.atan, sympy.asin, sympy.asinh)
}  # fmt: skip
_INFINITIES = (sympy.oo, -sympy.oo)
# The weights of up to this many rows are found together, and of more only as each is needed.
_ROWS_AT_ONCE = 4_096

_SYMBOLIC_UNITS = 30


@dataclass(frozen=True)
class Difference:
    """Two formulas differ at these states of their free variables, and at these values of the parameters."""

    states: Bindings
    left: Expr
    right: Expr
    point: Point


@dataclass
class NamedFactor:
    """A factor that an earlier line defined: by a formula, or entry by entry."""

    variables: tuple[Var, ...]
    arguments: tuple[Node, ...]
    body: Node | None
    values: dict[Words, Quantity | None] = field(default_factory=dict)


class Evaluator:
    """None stands for undefined. Zero times anything is zero, even if that is undefined or infinite."""

    def __init__(self, model: Model, budget: Budget) -> None:
        self.model = model
        self.budget = budget
        self.domain = model.domain
        self.weights = Weights(model, budget)
        self.definitions: dict[str, NamedFactor] = {}
        self.reads_every_row = True
        """Whether a table defines its entries even where its parents' states are impossible."""
        self._tables: dict[tuple[Words, frozenset[Node]], dict[Words, Quantity]] = {}

    def define(self, head: tree.Apply, body: Node) -> None:
        variables = tuple(argument for argument in head.arguments if isinstance(argument, Var))
        if unbound := [variable for variable in tree.free_variables(body) if variable not in variables]:
            raise NoValue(say("unbound-in-definition", variable=unbound[0], factor=head))
        if any(isinstance(part, tree.Apply) and part.name == head.name for part in body.walk()):
            raise NoValue(say("circular-definition", factor=head))
        self.definitions[head.name] = NamedFactor(variables, head.arguments, body)

    def tabulate(self, head: tree.Apply, states: Bindings, value: Node) -> None:
        """Define one entry of a factor that has no formula."""
        variables = tuple(states)
        entry = self.value(value, {})
        definition = self.definitions.setdefault(head.name, NamedFactor(variables, variables, None))
        definition.values[tuple(states.values())] = entry

    def assignments(self, variables: Sequence[Var], formula: Node = tree.ONE) -> Iterator[dict[Var, str]]:
        """Each assignment, unless evaluating the formula at all of them is certain to cost too much."""
        choices = [self.model.variables[variable.name] for variable in variables]
        if not all(choices):
            raise CannotCheck(say("cannot-continuous"))
        count = math.prod(map(len, choices))
        if count > _ROWS_AT_ONCE:
            units_each = sum(1 for _ in formula.walk()) * (_SYMBOLIC_UNITS if self._is_symbolic else 1)
            self.budget.require(count * units_each)
        self.budget.spend(count)
        return (dict(zip(variables, row, strict=True)) for row in itertools.product(*choices))

    @cached_property
    def _is_symbolic(self) -> bool:
        return any(factor.has_numbers and factor.entries.denominator is None for factor in self.model.factors)

    def pairs(self, left: Node, right: Node, bound: Bindings) -> Iterator[tuple[Bindings, Quantity, Quantity]]:
        """Both values, at all states of their free variables at which both are defined."""
        free = [variable for variable in tree.free_variables(tree.Row((left, right))) if variable not in bound]
        is_ever_defined = False
        for states in self.assignments(free, tree.Row((left, right))):
            a, b = (self.value(side, {**bound, **states}) for side in (left, right))
            if a is not None and b is not None:
                is_ever_defined = True
                yield states, a, b
        if not is_ever_defined:
            raise NoValue(say("never-defined"))

    def difference(self, left: Node, right: Node, bound: Bindings | None = None) -> Difference | None:
        """Where two formulas differ, or None where they are equal."""
        for states, a, b in self.pairs(left, right, bound or {}):
            if (point := self.differ_at(a, b)) is not None:
                return Difference(states, rational(a), rational(b), point)
        return None

    def differ_at(self, left: Quantity, right: Quantity) -> Point | None:
        """Values of the parameters at which two values differ, or None where they are equal."""
        if left == right:
            return None
        self.budget.spend(1 if isinstance(left, Fraction) and isinstance(right, Fraction) else 10 * _SYMBOLIC_UNITS)
        found = self.compare(rational(left), rational(right))
        if found.equal is None:
            raise CannotCheck(say("cannot-decide"))
        return None if found.equal else found.witness

    def compare(self, left: Expr, right: Expr) -> Comparison:
        return compare(left, right, self.domain)

    def value(self, node: Node, states: Bindings) -> Quantity | None:
        self.budget.spend(1)
        match node:
            case tree.Number():
                return node.value
            case tree.Parameter():
                return self.model.parameters.get(node.name, Symbol(node.name))
            case Var():
                return self._state_as_number(node, states)
            case tree.Indicator():
                assignment = {variable.name: state for variable, state in states.items() if not variable.primes}
                if not assignment.keys() >= set(tree.mentioned(node.event)):
                    raise CannotCheck(say("cannot-decide"))  # it is of a continuous variable
                return Fraction(happens(node.event, assignment))
            case tree.Probability():
                return self._probability(node, states)
            case tree.Expectation():
                return self._expectation(node, states)
            case tree.Statistic():
                return self._statistic(node, states)
            case tree.Apply():
                return self._apply(node, states)
            case tree.Derivative():
                body = self.value(node.body, states)
                return None if body is None else quantity(rational(body).diff(self.model.parameters[node.parameter]))
            case tree.Row() | tree.State():
                raise CannotCheck(say("cannot-label"))
            case tree.Sum():
                return self._over_states(node, states)
            case tree.Product(factors=(tree.Indicator() as event, *_)) if self.value(event, states) == 0:
                return Fraction(0)
        return self._arithmetic(node, [self.value(child, states) for child in node.children()])

    def _rows(self, variables: Iterable[Var]) -> int:
        return math.prod(self.model.sizes[variable.name] for variable in variables)

    def _state_as_number(self, variable: Var, states: Bindings) -> Quantity:
        if (found := number(states[variable])) is None:
            raise NoValue(say("variable-as-value", name=variable.name))
        return found

    def _expectation(self, node: tree.Expectation, states: Bindings) -> Quantity | None:
        inside = tree.free_variables(node.body)
        if isinstance(node.body, tree.Add | tree.Negative) and self._rows(inside) > _ROWS_AT_ONCE:
            by_linearity = tree.mapped(node.body, lambda term: tree.Expectation(term, node.given))
            return self.value(by_linearity, states)
        chance = tree.Probability(inside, with_states(node.given, states))
        return self.value(tree.summed(inside, tree.product([node.body, chance])), states)

    def _statistic(self, node: tree.Statistic, states: Bindings) -> Quantity | None:
        def mean_of(expectation: tree.Expectation) -> Node:
            mean = self.value(expectation, states)
            return expectation if mean is None else tree.Exact(rational(mean))

        return self.value(statistics.definition(node, mean_of), states)

    def _over_states(self, node: tree.Sum, states: Bindings) -> Quantity | None:
        body = node.body
        is_weight = (
            isinstance(body, tree.Probability) and not body.given and (body.letter != "P" or self.model.normalized)
        )
        if node.operator == "max" and is_weight and self._rows(node.variables) > _ROWS_AT_ONCE:
            events = [event for event in body.children() if event not in node.variables]
            over = tree.mentioned(*node.variables)
            if len(events) + len(over) == len(list(body.children())):
                return largest_weight(self.weights, over, with_states(events, states)).weight
        terms = [self.value(node.body, {**states, **inner}) for inner in self.assignments(node.variables, body)]
        known = [term for term in terms if term is not None]
        if len(known) < len(terms):
            return None
        return self._largest(known) if node.operator == "max" else self._sum(known)

    def _arithmetic(self, node: Node, parts: list[Quantity | None]) -> Quantity | None:
        if isinstance(node, tree.Product) and 0 in parts:
            return Fraction(0)
        known = [part for part in parts if part is not None]
        divides_by_zero = isinstance(node, tree.Quotient) and len(known) == 2 and self.is_zero(known[1])
        if len(known) < len(parts) or divides_by_zero:
            return None
        if all(isinstance(part, Fraction) for part in known):
            bits = sum(part.numerator.bit_length() + part.denominator.bit_length() for part in known)
            if bits > 20 * NUMBER_DIGITS:
                raise NoValue(say("number-too-large", limit=NUMBER_DIGITS), past_limit=True)
            self.budget.spend(bits * bits >> 21)
        else:
            self.budget.spend(_SYMBOLIC_UNITS)
        match node:
            case tree.Add():
                return self._sum(known)
            case tree.Product():
                return quantity(math.prod(known))
            case tree.Quotient():
                return _unless_nan(known[0] / known[1])
            case tree.Negative():
                return -known[0]
        return self._function(node, known)

    def _function(self, node: Node, parts: Sequence[Quantity]) -> Quantity | None:
        self.budget.spend(100)
        if isinstance(node, tree.Extreme) and node.function == "min":
            with contextlib.suppress(CannotCheck):
                return -self._largest([-part for part in parts])
        if isinstance(node, tree.Call):
            (argument,) = parts
            if node.function == "log" and argument == 0:
                return -sympy.oo
            if node.function in ("exp", "log") and argument in _INFINITIES:
                return quantity(sympy.exp(argument)) if node.function == "exp" else sympy.oo
            if node.function in _SPECIAL_FUNCTIONS:
                return quantity(_SPECIAL_FUNCTIONS[node.function](rational(argument)))
            if node.function not in FUNCTIONS.values():
                raise CannotCheck(say("cannot-label"))
        return quantity(operate(node, [rational(part) for part in parts]))

    def _sum(self, terms: Sequence[Quantity]) -> Quantity | None:
        infinite = {term for term in terms if not isinstance(term, Fraction) and term in _INFINITIES}
        if infinite:
            return infinite.pop() if len(infinite) == 1 else None
        return total(terms)

    def is_zero(self, value: Quantity) -> bool:
        return value == 0 if isinstance(value, Fraction) else is_zero(value, self.domain)

    def sign(self, value: Quantity) -> int:
        """0 for zero, 1 where the value is never negative, and -1 where it is never positive."""
        found = sign(rational(value), self.domain)
        if found is None:
            raise CannotCheck(say("cannot-decide"))
        return found

    def _largest(self, values: Sequence[Quantity]) -> Quantity:
        if all(isinstance(value, Fraction) for value in values):
            return max(values)
        values = [value for value in values if value != -sympy.oo] or values[:1]
        if len(values) == 1:
            return values[0]
        for candidate in values:
            if all(sign(rational(candidate - other), self.domain) in (0, 1) for other in values):
                return candidate
        raise CannotCheck(say("cannot-decide"))

    def factor_named(self, node: tree.Apply) -> Factor:
        """The model's own factor. Where several share the name, the variables tell them apart."""
        named = [factor for factor in self.model.factors if factor.name == node.name]
        mentioned = tree.mentioned(node)
        in_order = [factor for factor in named if factor.scope == mentioned]
        in_any_order = [factor for factor in named if set(factor.scope) == set(mentioned)]
        if fitting := in_order or in_any_order:
            return fitting[0]
        if len(named) != 1:
            raise NoValue(say("unknown-factor", factor=node))
        return named[0]

    def _apply(self, node: tree.Apply, states: Bindings) -> Quantity | None:
        definition = self.definitions.get(node.name)
        if definition is None:
            factor = self.factor_named(node).as_written
            return self._entry(factor, self._arguments(node, tuple(map(Var, factor.scope)), states))
        arguments = self._arguments(node, definition.variables, states, definition.arguments)
        row = tuple(arguments.values())
        if row not in definition.values:
            if definition.body is None:
                raise NoValue(say("unknown-factor", factor=node))
            definition.values[row] = self.value(definition.body, arguments)
        return definition.values[row]

    def _arguments(
        self, node: tree.Apply, formal: Sequence[Var], states: Bindings, head: Sequence[Node] = ()
    ) -> dict[Var, str]:
        """The state of each of a factor's variables. Arguments are matched by name, and bare states by position."""
        given = [argument for argument in node.arguments if not (isinstance(argument, tree.Is) and argument in head)]
        misfit = say("wrong-arguments", factor=node, variables=tuple(formal))
        if len(given) != len(formal):
            raise NoValue(misfit)
        found = {}
        for variable, in_place in zip(formal, given, strict=True):
            same_name = [argument for argument in (in_place, *given) if tree.mentioned(argument) == (variable.name,)]
            if isinstance(in_place, tree.State):
                state = find_state(in_place.text, self.model.variables[variable.name])
                if state is None:
                    raise NoValue(misfit)
                found[variable] = state
            elif not same_name:
                raise NoValue(misfit)
            elif isinstance(event := with_states(same_name[:1], states)[0], tree.Is):
                found[variable] = event.state
        return found

    def _entry(self, factor: Factor, states: Bindings) -> Quantity:
        if not factor.has_numbers:
            raise CannotCheck(say("cannot-without-numbers"))
        if factor.axes != factor.scope:
            raise CannotCheck(say("cannot-continuous"))
        return quantity(factor.entries[factor.index(by_name(states))])

    def table_for(self, node: tree.Probability) -> Factor | None:
        """The model's own table of which this probability is an entry."""
        if node.letter != "P" or not all(isinstance(event, Var | tree.Is) for event in node.events + node.given):
            return None
        names, parents = tree.mentioned(*node.events), tree.mentioned(*node.given)
        if len(names) != len(node.events) or len(parents) != len(node.given):
            return None
        if isinstance(self.model, JointTable):
            is_whole = not parents and len(names) == len(self.model.variables)
            return self.model.factors[0] if is_whole else None
        table = self.model.conditionals.get(names[0]) if len(names) == 1 else None
        return table if table is not None and set(table.parents) == set(parents) else None

    def _probability(self, node: tree.Probability, states: Bindings) -> Quantity | None:
        if self.reads_every_row and (table := self.table_for(node)):
            events = with_states(node.events + node.given, states)
            return self._entry(table, {Var(each.variable): each.state for each in events if isinstance(each, tree.Is)})
        if node.letter != "P" or (self.model.normalized and not node.given):
            return self.weight(node.events, states)
        below = self.weight(node.given, states)
        if self.is_zero(below):
            return None
        return _unless_nan(self.weight(node.events + node.given, states) / below)

    def weight(self, events: Sequence[Node], states: Bindings) -> Quantity:
        """The unnormalized probability of the events, where each bare variable has its state in `states`."""
        variables = {event.name: event for event in events if isinstance(event, Var)}
        if self._rows(variables.values()) > _ROWS_AT_ONCE:
            variables = {}
        keep = tuple(sorted(variables))
        evidence = with_states([event for event in events if event not in variables.values()], states)
        key = keep, frozenset(evidence)
        if key not in self._tables:
            self._tables[key] = self._weights_by_row(keep, evidence)
        return self._tables[key].get(tuple(states[variables[name]] for name in keep), Fraction(0))

    def _weights_by_row(self, keep: Words, events: Sequence[Node]) -> dict[Words, Quantity]:
        table = self.weights.table(self.weights.sum_product(keep, events))
        return {row: weight for row, weight in table.items() if not self.is_zero(weight)}


def with_states(events: Sequence[Node], states: Bindings) -> tuple[Node, ...]:
    """The events, with each bare variable that has a state set to it."""
    return tuple(tree.at_states(tree.And(tuple(events)), states).children())


def by_name(states: Bindings) -> dict[str, str]:
    return {variable.name: state for variable, state in states.items()}


def _unless_nan(value: Quantity) -> Quantity | None:
    return None if value is sympy.nan else quantity(value)
