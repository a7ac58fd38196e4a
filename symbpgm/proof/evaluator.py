"""The judge of formulas, for our derivations and for students' lines alike.

It works by plain enumeration and shares no code with the kernel, so that each tests the other.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import sympy
from sympy import Expr

from symbpgm.exact.equality import compare, is_zero
from symbpgm.exact.intervals import Point
from symbpgm.exact.numbers import fraction, number, rational
from symbpgm.exact.sign import sign
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.tree import Is, Node, Var
from symbpgm.notation.values import NoValue, operate
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import NUMBER_DIGITS
from symbpgm.support.wording import Text, say

Quantity = Any  # a Fraction, or a sympy value where it is not rational
Bindings = Mapping[Var, str]
Mass = Callable[[tuple[Node, ...]], Expr]
MOST_ASSIGNMENTS, MOST_SYMBOLIC_ASSIGNMENTS = 20_000, 1_100


class CannotEvaluate(SymbpgmError):
    """The formula is beyond plain enumeration."""

    def __init__(self, reason: Text) -> None:
        super().__init__(str(reason))
        self.reason = reason


@dataclass(frozen=True)
class Difference:
    """Two formulas differ at these states of their free variables, and at these values of the parameters."""

    states: Bindings
    left: Expr
    right: Expr
    point: Point


@dataclass
class _Definition:
    variables: tuple[Var, ...]
    arguments: tuple[Node, ...]
    body: Node | None
    values: dict[tuple[str, ...], Quantity | None] = field(default_factory=dict)


class Evaluator:
    """Values of formulas in a model. None stands for undefined, and zero times undefined is zero.

    `mass` gives the unnormalized probability of events, for a model too large to enumerate.
    """

    def __init__(self, model: Model, mass: Mass | None = None, budget: int = 3_000_000) -> None:
        self.model, self._outside_mass, self._budget = model, mass, budget
        self._definitions: dict[str, _Definition] = {}
        self._masses: dict[frozenset[Node], Quantity] = {}
        self._marginals: dict[tuple[str, ...], dict[tuple[str, ...], Quantity]] = {}

    def define(self, head: tree.Apply, body: Node) -> None:
        variables = tuple(argument for argument in head.arguments if isinstance(argument, Var))
        if unbound := [variable for variable in tree.free_variables(body) if variable not in variables]:
            raise NoValue(say("unbound-in-definition", variable=unbound[0], factor=head))
        if any(isinstance(part, tree.Apply) and part.name == head.name for part in body.walk()):
            raise NoValue(say("circular-definition", factor=head))
        self._definitions[head.name] = _Definition(variables, head.arguments, body)

    def tabulate(self, head: tree.Apply, states: Bindings, value: Node) -> None:
        """Define one entry of a factor that has no formula."""
        variables = tuple(states)
        entry = self.value(value, {})
        definition = self._definitions.setdefault(head.name, _Definition(variables, variables, None))
        definition.values[tuple(states.values())] = entry

    def has_formula(self, name: str) -> bool:
        return name in self.model.vocabulary.factors or bool(name in self._definitions and self._definitions[name].body)

    def assignments(self, variables: Sequence[Var]) -> Iterator[dict[Var, str]]:
        choices = [self.model.variables[variable.name] for variable in variables]
        if not all(choices):
            raise CannotEvaluate(say("cannot-continuous"))
        self._spend(math.prod(map(len, choices)))
        return (dict(zip(variables, row, strict=True)) for row in itertools.product(*choices))

    def difference(self, left: Node, right: Node, bound: Bindings | None = None) -> Difference | None:
        """Where two formulas differ, over all states of their free variables at which both are defined."""
        free = [variable for variable in tree.free_variables(tree.Row((left, right))) if variable not in (bound or {})]
        compared = False
        for states in self.assignments(free):
            a, b = (self.value(side, {**(bound or {}), **states}) for side in (left, right))
            if a is None or b is None:
                continue
            compared = True
            if a != b:
                result = compare(rational(a), rational(b), self.model.domain)
                if result.equal is None:
                    raise CannotEvaluate(say("cannot-decide"))
                if not result.equal:
                    return Difference(states, rational(a), rational(b), result.witness)
        if not compared:
            raise NoValue(say("never-defined"))
        return None

    def value(self, node: Node, states: Bindings) -> Quantity | None:
        self._spend(1)
        match node:
            case tree.Number():
                return node.value
            case tree.Parameter():
                return self.model.parameters.get(node.name, sympy.Symbol(node.name))
            case Var():
                if (found := number(states[node])) is None:
                    raise NoValue(say("variable-as-value", name=node.name))
                return found
            case tree.Indicator():
                return Fraction(tree.holds(node.event, {v.name: s for v, s in states.items() if not v.primes}))
            case tree.Probability():
                return self._probability(node, states)
            case tree.Expectation():
                inside = tree.free_variables(node.body)
                weight = tree.Probability(inside, _bound(node.given, states))
                return self.value(tree.summed(inside, tree.product([node.body, weight])), states)
            case tree.Apply():
                return self._apply(node, states)
            case tree.Derivative():
                body = self.value(node.body, states)
                return None if body is None else _plain(rational(body).diff(self.model.parameters[node.parameter]))
            case tree.Row() | tree.State():
                raise CannotEvaluate(say("cannot-label"))
            case tree.Sum():
                terms = [self.value(node.body, {**states, **inner}) for inner in self.assignments(node.variables)]
                return None if None in terms else self._largest(terms) if node.operator == "max" else self._sum(terms)
        return self._arithmetic(node, [self.value(child, states) for child in node.children()])

    def _arithmetic(self, node: Node, parts: list[Quantity | None]) -> Quantity | None:
        if isinstance(node, tree.Product) and 0 in parts:
            return Fraction(0)
        known = [part for part in parts if part is not None]
        if len(known) < len(parts) or (isinstance(node, tree.Quotient) and self._is_zero(known[1])):
            return None
        if isinstance(node, tree.Call) and node.function == "log" and known[0] == 0:
            return None
        if all(isinstance(part, Fraction) for part in known):
            bits = sum(part.numerator.bit_length() + part.denominator.bit_length() for part in known)
            if bits > 20 * NUMBER_DIGITS:
                raise NoValue(say("number-too-large", limit=NUMBER_DIGITS), True)
            self._spend(bits * bits >> 21)
        else:
            self._spend(30)
        match node:
            case tree.Add():
                return self._sum(known)
            case tree.Product():
                return _plain(math.prod(known))
            case tree.Quotient():
                return _plain(known[0] / known[1])
            case tree.Negative():
                return -known[0]
        return self._other(node, known)

    def _other(self, node: Node, parts: Sequence[Quantity]) -> Quantity:
        self._spend(100)
        return _plain(operate(node, [rational(part) for part in parts]))

    def _sum(self, terms: Sequence[Quantity]) -> Quantity:
        if all(isinstance(term, Fraction) for term in terms):
            return sum(terms, Fraction(0))
        return _plain(sympy.Add(*map(rational, terms)))

    def _is_zero(self, value: Quantity) -> bool:
        return value == 0 if isinstance(value, Fraction) else is_zero(value, self.model.domain)

    def _largest(self, values: Sequence[Quantity]) -> Quantity:
        for candidate in values:
            if all(sign(rational(candidate - other), self.model.domain) in (0, 1) for other in values):
                return candidate
        raise CannotEvaluate(say("cannot-decide"))

    def _spend(self, steps: int) -> None:
        self._budget -= steps
        if self._budget < 0:
            self._budget += steps
            raise CannotEvaluate(say("cannot-afford"))

    def _apply(self, node: tree.Apply, states: Bindings) -> Quantity | None:
        definition = self._definitions.get(node.name)
        if definition is None:
            named = [factor.energy or factor for factor in self.model.factors if factor.name == node.name]
            mentioned = set(tree.mentioned(node))
            factor = next((f for f in named if mentioned == set(f.scope)), named[0] if len(named) == 1 else None)
            if factor is None:
                raise NoValue(say("unknown-factor", factor=node))
            row = self._row(node, tuple(map(Var, factor.scope)), states)
            return self._entry(factor, dict(zip(factor.scope, row, strict=True)))
        row = self._row(node, definition.variables, states, definition.arguments)
        if row not in definition.values:
            if definition.body is None:
                raise NoValue(say("unknown-factor", factor=node))
            definition.values[row] = self.value(definition.body, dict(zip(definition.variables, row, strict=True)))
        return definition.values[row]

    def _row(
        self, node: tree.Apply, formal: Sequence[Var], states: Bindings, head: Sequence[Node] = ()
    ) -> tuple[str, ...]:
        """The state of each of a factor's variables. Arguments are matched by name, and bare states by position."""
        given = [argument for argument in node.arguments if not (isinstance(argument, Is) and argument in head)]
        row = []
        for position, variable in enumerate(formal if len(given) == len(formal) else ()):
            matching = (a for a in (given[position], *given) if tree.mentioned(a) == (variable.name,))
            argument = given[position] if isinstance(given[position], tree.State) else next(matching, None)
            if isinstance(argument, tree.State):
                row.append(find_state(argument.text, self.model.variables[variable.name]))
            else:
                row.append(states[argument] if isinstance(argument, Var) else getattr(argument, "state", None))
        if len(given) != len(formal) or None in row:
            raise NoValue(say("wrong-arguments", factor=node, variables=tuple(formal)))
        return tuple(state for state in row if state is not None)

    def _entry(self, factor: Factor, assignment: Mapping[str, str]) -> Quantity:
        if factor.cells is None or factor.axes != factor.scope:
            raise CannotEvaluate(say("cannot-continuous" if factor.cells else "cannot-without-numbers"))
        return _plain(factor.cells[factor.index(assignment)])

    def table_for(self, node: tree.Probability) -> Factor | None:
        """The model's own table of which this probability is an entry."""
        if node.letter != "P" or not all(isinstance(event, Var | Is) for event in node.events + node.given):
            return None
        names, parents = tree.mentioned(*node.events), tree.mentioned(*node.given)
        if len(names) != len(node.events) or len(parents) != len(node.given):
            return None
        if self.model.kind == "joint":
            return self.model.factors[0] if not parents and len(names) == len(self.model.variables) else None
        table = self.model.conditionals.get(names[0]) if len(names) == 1 else None
        return table if table is not None and set(table.parents) == set(parents) else None

    def _probability(self, node: tree.Probability, states: Bindings) -> Quantity | None:
        events, given = _bound(node.events, states), _bound(node.given, states)
        # A table defines its entries even where its parents' states are impossible.
        if table := self.table_for(node):
            return self._entry(table, {e.variable: e.state for e in events + given if isinstance(e, Is)})
        if node.letter != "P" or (self.model.normalized and not given):
            return self._mass(events)
        total = self._mass(given)
        return None if total == 0 else _plain(self._mass(events + given) / total)

    def _mass(self, events: tuple[Node, ...]) -> Quantity:
        key = frozenset(events)
        if key not in self._masses:
            mass = self._enumerate(events)
            self._masses[key] = Fraction(0) if self._is_zero(mass) else mass
        return self._masses[key]

    def _enumerate(self, events: tuple[Node, ...]) -> Quantity:
        model = self.model
        if model.supports or not model.has_numbers:
            raise CannotEvaluate(say("cannot-continuous" if model.supports else "cannot-without-numbers"))
        symbolic = any(factor.entries.denominator is None for factor in model.factors)
        most = MOST_SYMBOLIC_ASSIGNMENTS if symbolic else MOST_ASSIGNMENTS
        count = math.prod(model.sizes.values())
        if self._outside_mass and count > most // 16:
            self._spend(100 * len(model.variables))
            return _plain(self._outside_mass(events))
        if count > most:
            raise CannotEvaluate(say("cannot-enumerate", limit=most))
        scope = tuple(sorted(tree.mentioned(*events), key=model.rank.__getitem__))
        table = self._marginal(scope)
        point = {event.variable: event.state for event in events if isinstance(event, Is)}
        rows = [tuple(point[name] for name in scope)] if len(point) == len(scope) else list(table)
        self._spend(len(rows))
        return self._sum([table[r] for r in rows if tree.holds(tree.And(events), dict(zip(scope, r, strict=True)))])

    def _marginal(self, scope: tuple[str, ...]) -> dict[tuple[str, ...], Quantity]:
        everything = tuple(self.model.variables)
        if scope not in self._marginals:
            terms = defaultdict(list)
            places = [everything.index(name) for name in scope]
            for row, weight in self._weights() if scope == everything else self._marginal(everything).items():
                terms[tuple(row[place] for place in places)].append(weight)
            self._marginals[scope] = {row: self._sum(weights) for row, weights in terms.items()}
        return self._marginals[scope]

    def _weights(self) -> Iterator[tuple[tuple[str, ...], Quantity]]:
        tables = [
            ([self.model.rank[name] for name in factor.scope], {row: _plain(v) for row, v in factor.table.items()})
            for factor in self.model.factors
        ]
        for row in itertools.product(*self.model.variables.values()):
            entries = [table[tuple(row[place] for place in places)] for places, table in tables]
            yield row, _plain(math.prod(entries, start=Fraction(1)))


def _bound(events: Sequence[Node], states: Bindings) -> tuple[Node, ...]:
    return tuple(Is(event.name, states[event]) if isinstance(event, Var) else event for event in events)


def _plain(value: Quantity) -> Quantity:
    return value if isinstance(value, Fraction) or not value.is_Rational else fraction(value)
