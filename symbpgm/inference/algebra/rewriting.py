"""The rules of probability, each as a way to rewrite a formula into a shorter one. Read backwards, each is a step too."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from symbpgm.inference.algebra.ratios import Ratio, apart, as_one_sum, is_a_sum, shape
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.statements import Events, Independent
from symbpgm.notation.tree import Node, Probability, Var

Reason = Literal[
    "definition",
    "product rule",
    "sum rule",
    "independence",
    "factorization",
    "distribute",
    "cancel",
    "sums to one",
    "written out",
    "complement",
    "either",
    "expectation",
]
Separates = Callable[[Words, Words, Words], bool]
"""Whether the first variables are independent of the second, given the third."""


@dataclass(frozen=True)
class Line:
    """A formula, and why it equals the one before it."""

    formula: Node
    reason: Reason
    cites: tuple[Node, ...] = ()
    """The independences that it needs, the factors that cancel, or the variables that are summed over."""


Rewriting = tuple[Line, ...]
Rule = Callable[[Node], Iterable[Rewriting]]


def anywhere(rule: Rule, formula: Node) -> Iterator[Rewriting]:
    """Each use of the rule: on the formula's own factors, or inside one of its sums or brackets."""
    yield from rule(formula)
    for factor in apart(formula).factors:
        for inner in _formulas_inside(factor):
            for lines in anywhere(rule, inner):
                yield tuple(replace(line, formula=_put(line.formula, inner, formula)) for line in lines)


def _formulas_inside(factor: Node) -> Iterable[Node]:
    if isinstance(factor, tree.Sum):
        return [factor.body]
    return factor.children() if isinstance(factor, tree.Add | tree.Negative | tree.Call | tree.Power) else ()


def _put(new: Node, old: Node, formula: Node) -> Node:
    """The formula with something new at one place, which an equal part elsewhere does not share."""
    if formula is old:
        return new
    if isinstance(formula, Probability):
        return formula
    return tree.mapped(formula, lambda child: _put(new, old, child))


def _probabilities(factors: Sequence[Node]) -> list[tuple[int, Probability]]:
    return [(place, each) for place, each in enumerate(factors) if isinstance(each, Probability) and each.letter == "P"]


def _changed(factors: Sequence[Node], changes: Mapping[int, Node]) -> tuple[Node, ...]:
    return tuple(changes.get(place, factor) for place, factor in enumerate(factors))


def _union(*sides: Events) -> Events:
    return tuple(dict.fromkeys(event for side in sides for event in side))


def in_order(events: Events, names: Words) -> Events:
    return tuple(sorted(dict.fromkeys(events), key=lambda event: names.index(tree.mentioned(event)[0])))


def _without(events: Events, others: Events) -> Events:
    return tuple(event for event in events if event not in others)


@dataclass(frozen=True)
class Rules:
    states: Mapping[str, Words]
    separates: Separates

    def all(self) -> list[Rule]:
        return [self.product_rule, self.quotient_rule, sum_rule, self.fewer_conditions, *self.on_events()]

    def on_events(self) -> list[Rule]:
        return [self.written_out, self.complement, either]

    def _is_known(self, statement: Independent) -> bool:
        """An event such as D ≠ 0 does not fix D, so a graph says nothing about conditioning on it."""
        left, right, given = (tree.mentioned(*side) for side in (statement.left, statement.right, statement.given))
        fixes_its_variables = all(isinstance(event, Var | tree.Is) for event in statement.given)
        are_disjoint = len({*left, *right, *given}) == len(left) + len(right) + len(statement.given)
        return fixes_its_variables and are_disjoint and self.separates(left, right, given)

    def _needed_for(self, *changes: tuple[Probability, Events]) -> tuple[Independent, ...] | None:
        """The independences by which each probability may take on more conditions, or None where one is lacking."""
        needed = []
        for term, conditions in changes:
            if added := _without(conditions, term.given):
                needed.append(Independent(term.events, added, term.given))
        return tuple(needed) if all(map(self._is_known, needed)) else None

    def product_rule(self, formula: Node) -> Iterator[Rewriting]:
        """P(a | c) P(b | a, c) = P(a, b | c), above the line or below it."""
        ratio = apart(formula)
        yield from self._products(ratio.above, lambda above: Ratio(above, ratio.below).formula)
        yield from self._products(ratio.below, lambda below: Ratio(ratio.above, below).formula)

    def _products(self, factors: Events, rebuilt: Callable[[Events], Node]) -> Iterator[Rewriting]:
        for (i, first), (j, second) in itertools.permutations(_probabilities(factors), 2):
            if not set(second.events).isdisjoint(first.events + first.given):
                continue
            shared = _without(_union(first.given, second.given), first.events)
            later = _union(second.given, first.events, shared)
            needed = self._needed_for((first, shared), (second, later))
            if needed is None:
                continue
            aligned = {i: Probability(first.events, shared), j: Probability(second.events, later)}
            joint = {
                min(i, j): Probability(in_order(first.events + second.events, tuple(self.states)), shared),
                max(i, j): tree.ONE,
            }
            last = Line(rebuilt(_changed(factors, joint)), "product rule")
            yield (Line(rebuilt(_changed(factors, aligned)), "independence", needed), last) if needed else (last,)

    def quotient_rule(self, formula: Node) -> Iterator[Rewriting]:
        """P(a, b | c) / P(a | c) = P(b | a, c), either way up."""
        ratio = apart(formula)
        yield from self._quotients(ratio, lambda new: new.formula)
        yield from self._quotients(ratio.inverse, lambda new: new.inverse.formula)

    def _quotients(self, ratio: Ratio, rebuilt: Callable[[Ratio], Node]) -> Iterator[Rewriting]:
        for (i, joint), (j, part) in itertools.product(_probabilities(ratio.above), _probabilities(ratio.below)):
            shared = _union(joint.given, part.given)
            if not set(part.events) <= set(joint.events) or not set(shared).isdisjoint(joint.events):
                continue
            needed = self._needed_for((joint, shared), (part, shared))
            if needed is None:
                continue
            above = _changed(ratio.above, {i: Probability(joint.events, shared)})
            below = _changed(ratio.below, {j: Probability(part.events, shared)})
            rest = _without(joint.events, part.events)
            quotient = Probability(rest, in_order(part.events + shared, tuple(self.states))) if rest else tree.ONE
            divided = rebuilt(Ratio(_changed(above, {i: quotient}), _changed(below, {j: tree.ONE})))
            last = Line(divided, "definition") if rest else Line(divided, "cancel", (below[j],))
            yield (Line(rebuilt(Ratio(above, below)), "independence", needed), last) if needed else (last,)

    def fewer_conditions(self, formula: Node) -> Iterator[Rewriting]:
        """P(a | b, c) = P(a | b), where a ⊥ c | b."""
        for _, term in _probabilities(apart(formula).factors):
            kept = term.given
            for condition in term.given:
                others = _without(kept, (condition,))
                if self._is_known(Independent(term.events, _without(term.given, others), others)):
                    kept = others
            if kept != term.given:
                needed = Independent(term.events, _without(term.given, kept), kept)
                yield (Line(_put(Probability(term.events, kept), term, formula), "independence", (needed,)),)

    def written_out(self, formula: Node) -> Iterator[Rewriting]:
        """P(a, B=t) + P(a, B=f) is Σ_b P(a, b)."""
        for total in apart(formula).factors:
            for name in tree.mentioned(total) if isinstance(total, tree.Add) else ():
                if folded := self._as_a_sum(list(total.children()), name):
                    yield (Line(_put(folded, total, formula), "written out", folded.variables),)

    def _as_a_sum(self, terms: Sequence[Node], name: str) -> tree.Sum | None:
        in_use = {part for term in terms for part in term.walk()}
        dummy = next(each for n in itertools.count() if (each := Var(name, n, lower=True)) not in in_use)
        events = [
            {part for part in term.walk() if isinstance(part, tree.Is) and part.variable == name} for term in terms
        ]
        has_each_state_once = sorted(each.state for found in events for each in found) == sorted(self.states[name])
        has_compound_events = any(
            isinstance(part, tree.Not | tree.Or | tree.Xor | tree.And | tree.Indicator) for part in in_use
        )
        if not has_each_state_once or has_compound_events or any(len(found) != 1 for found in events):
            return None
        bodies = [tree.replaced(term, event, dummy) for term, (event,) in zip(terms, events, strict=True)]
        return tree.Sum((dummy,), bodies[0]) if len(set(map(shape, bodies))) == 1 else None

    def _opposite(self, event: Node) -> Node:
        if isinstance(event, tree.Not):
            return event.event
        if isinstance(event, tree.Is) and len(self.states[event.variable]) == 2:
            (other,) = set(self.states[event.variable]) - {event.state}
            return tree.Is(event.variable, other)
        return tree.Not(event)

    def complement(self, formula: Node) -> Iterator[Rewriting]:
        """1 − P(A=t | b) = P(A=f | b), and P(A≠t) = 1 − P(A=t)."""
        for factor in apart(formula).factors:
            match factor:
                case tree.Add(terms=(tree.ONE, tree.Negative(term=Probability(events=(event,), letter="P") as term))):
                    if not isinstance(event, Var):
                        opposite = Probability((self._opposite(event),), term.given)
                        yield (Line(_put(opposite, factor, formula), "complement"),)
                case Probability(events=(tree.Not(event=event),), letter="P"):
                    rest = tree.minus(tree.ONE, Probability((event,), factor.given))
                    yield (Line(_put(rest, factor, formula), "complement"),)


def either(formula: Node) -> Iterator[Rewriting]:
    """P(A ∨ B) = P(A) + P(B) − P(A, B)."""
    for _, term in _probabilities(apart(formula).factors):
        match term.events:
            case (tree.Or(events=(one, other)),):
                first, second, both = (Probability(events, term.given) for events in ((one,), (other,), (one, other)))
                yield (Line(_put(tree.Add((first, second, tree.Negative(both))), term, formula), "either"),)


def summed_away(variable: Var, body: Ratio) -> Ratio | None:
    """Σ_b P(a, b | c) = P(a | c), where no other factor mentions b."""
    users = [place for place, factor in enumerate(body.factors) if variable in tree.free_variables(factor)]
    for place, term in _probabilities(body.above):
        if users == [place] and variable in term.events and variable not in term.given:
            rest = _without(term.events, (variable,))
            marginal = Probability(rest, term.given) if rest else tree.ONE
            return apart(Ratio(_changed(body.above, {place: marginal}), body.below).formula)
    return None


def sum_rule(formula: Node) -> Iterator[Rewriting]:
    for total in apart(formula).factors:
        if not isinstance(total, tree.Sum) or not is_a_sum(total):
            continue
        variables, body = as_one_sum(total)
        before = apart(body)
        for variable in variables:
            if (after := summed_away(variable, before)) is None:
                continue
            smaller = tree.summed((other for other in variables if other != variable), after.formula)
            new = apart(_put(smaller, total, formula)).formula
            if len(after.above) == len(before.above):
                yield (Line(new, "sum rule", (variable,)),)
            else:
                (term,) = (factor for factor in before.above if variable in tree.free_variables(factor))
                yield (Line(new, "sums to one", (tree.Sum((variable,), term),)),)
