"""The value of a formula in a model with continuous variables. One that has no value given stays a symbol."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import Comparison
from symbpgm.exact.numbers import number, rational
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.evaluator import Bindings, Evaluator, by_name, with_states
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.proof.standard_integrals import Integrator, with_signs
from symbpgm.proof.stretches import holds_at, numbers_of, stretches
from symbpgm.proof.weights import Quantity, quantity, total
from symbpgm.runtime import deadlines
from symbpgm.support.wording import say


class IntegratingEvaluator(Evaluator):
    def __init__(self, model: Model, budget: Budget, positives: Sequence[Expr], seconds: int) -> None:
        super().__init__(model, budget)
        self.domain = _domain(model, positives)
        self._integrator = Integrator(self.domain, tuple(positives), seconds)
        self._integrals: dict[tuple[Expr, str], Expr] = {}
        self._seconds = seconds

    def _is_continuous(self, variable: Var) -> bool:
        return variable.name in self.model.supports

    def assignments(self, variables: Sequence[Var], formula: Node = tree.ONE) -> Iterator[dict[Var, str]]:
        return super().assignments([variable for variable in variables if not self._is_continuous(variable)], formula)

    def compare(self, left: Expr, right: Expr) -> Comparison:
        found = super().compare(left, right)
        if found.equal is not None:
            return found
        # Gamma and error functions obey laws that only sympy knows.
        difference = (left - right).xreplace(with_signs((left - right).free_symbols, self.domain))
        plain = difference.replace(sympy.erfc, lambda x: 1 - sympy.erf(x))
        simplest = deadlines.within(self._seconds, "a comparison", lambda: sympy.simplify(sympy.expand_func(plain)))
        return Comparison(True) if simplest == 0 else found

    def _state_as_number(self, variable: Var, states: Bindings) -> Quantity:
        if variable not in states:
            return Symbol(variable.name)
        return super()._state_as_number(variable, states)

    def _entry(self, factor: Factor, states: Bindings) -> Quantity:
        known = by_name(states)
        values = {
            Symbol(name): _number(known[name]) for name in factor.scope if name in known and name not in factor.axes
        }
        return quantity(factor.entries[factor.index(known)].xreplace(values))

    def _expectation(self, node: tree.Expectation, states: Bindings) -> Quantity | None:
        given = with_states(node.given, states)
        observed = {Var(event.variable): event.state for event in given if isinstance(event, tree.Is)}
        inside = [variable for variable in tree.free_variables(node.body) if variable not in observed]
        if bounds := [event for event in given if self._is_a_bound(event)]:
            return self._expectation_within(node.body, bounds, given, observed)
        weighted = tree.product([node.body, tree.Probability(tuple(inside), given)])
        outside = {variable: state for variable, state in states.items() if variable not in inside}
        return self.value(tree.summed(inside, weighted), outside | observed)

    def _expectation_within(
        self, body: Node, bounds: Sequence[Node], given: Sequence[Node], observed: Bindings
    ) -> Quantity | None:
        indicators = list(map(tree.Indicator, bounds))
        inside = [each for each in tree.free_variables(tree.product([body, *indicators])) if each not in observed]
        joint = tree.Probability((*inside, *(event for event in given if event not in bounds)), (), "P̃")
        integral = tree.summed(
            filter(self._is_continuous, inside), tree.product([body, joint, *indicators]), "integral"
        )
        above = tree.summed((each for each in inside if not self._is_continuous(each)), integral)
        return self.value(tree.Quotient(above, tree.Probability(tuple(given), (), "P̃")), observed)

    def value(self, node: Node, states: Bindings) -> Quantity | None:
        if isinstance(node, tree.Indicator) and self._is_a_bound(node.event):
            numbers = numbers_of([node.event], by_name(states))
            if any(each.free_symbols for each in numbers.values()):
                raise CannotCheck(say("cannot-continuous"))
            return Fraction(holds_at(node.event, numbers, by_name(states)))
        return super().value(node, states)

    def _over_states(self, node: tree.Sum, states: Bindings) -> Quantity | None:
        continuous = [variable.name for variable in node.variables if self._is_continuous(variable)]
        factors = node.body.factors if isinstance(node.body, tree.Product) else (node.body,)
        bounds = [each for each in factors if isinstance(each, tree.Indicator) and self._is_a_bound(each.event)]
        if continuous and bounds and len(continuous) == len(node.variables):
            integrand = self.value(tree.product(each for each in factors if each not in bounds), states)
            events = [each.event for each in bounds]
            return None if integrand is None else self._within(events, by_name(states), rational(integrand), continuous)
        summed = super()._over_states(node, states)
        if summed is None or not continuous:
            return summed
        if node.operator == "max":
            raise CannotCheck(say("cannot-continuous"))
        return self._integrated(rational(summed), continuous)

    def _is_a_bound(self, event: Node) -> bool:
        """Whether it compares a continuous variable."""
        return any(isinstance(part, tree.NumberOf) and part.variable in self.model.supports for part in event.walk())

    def _within(
        self, events: Sequence[Node], known: Mapping[str, str], integrand: Expr, names: Sequence[str]
    ) -> Quantity:
        """The integral over these variables, where the events hold."""
        about: dict[frozenset[str], list[Node]] = defaultdict(list)
        for event in events:
            about[frozenset(tree.mentioned(event)).intersection(names)].append(event)
        if not all(holds_at(event, numbers_of([event], known), known) for event in about.pop(frozenset(), [])):
            return Fraction(0)
        alone = {name for group in about if len(group) == 1 for name in group}
        found = []
        for group, own in about.items():
            supports = {name: ends for name, ends in self.model.supports.items() if name in group}
            found.append(stretches(own, known, dict(sorted(supports.items(), key=lambda item: item[0] not in alone))))
        bounded = [each.variable for each in found]
        if len(set(bounded)) < len(bounded):
            raise CannotCheck(say("cannot-continuous"))
        for each in found:
            integrand = integrand.xreplace({Symbol(each.variable): each.substitute})
        integrand = rational(self._integrated(integrand, [name for name in names if name not in bounded]))
        for each in found:
            self.budget.spend(20_000)
            integrand = sympy.Add(
                *(self._integrator.integral(integrand, Symbol(each.variable), ends) for ends in each.intervals)
            )
        return quantity(integrand)

    def _integrated(self, integrand: Expr, names: Sequence[str]) -> Quantity:
        """Those over all the reals go first, since a Gaussian keeps its closed form. Then the last declared does."""
        if not self.model.spaces.keys().isdisjoint(names):
            raise CannotCheck(say("cannot-continuous"))
        last_first = [name for name in reversed(list(self.model.supports)) if name in names]
        for name in sorted(last_first, key=lambda each: bool(self.model.supports[each][0].is_finite)):
            if (integrand, name) not in self._integrals:
                self.budget.spend(20_000)
                found = self._integrator.integral(integrand, Symbol(name), self.model.supports[name])
                self._integrals[integrand, name] = found
            integrand = self._integrals[integrand, name]
        return quantity(integrand)

    def weight(self, events: Sequence[Node], states: Bindings) -> Quantity:
        """A density in the continuous variables among the events."""
        supports = self.model.supports
        events = with_states(events, states)
        bounds = [event for event in events if self._is_a_bound(event)]
        continuous = [event for event in events if supports.keys() & tree.mentioned(event) and event not in bounds]
        if not all(isinstance(event, Var | tree.Is) for event in continuous):
            raise CannotCheck(say("cannot-continuous"))
        observed = {Var(event.variable): event.state for event in continuous if isinstance(event, tree.Is)}
        for variable, state in observed.items():
            low, high = supports[variable.name]
            if not low <= _number(state) <= high:
                return Fraction(0)

        relevant = self.weights.relevant(tree.mentioned(*events))
        factors = [factor for factor in self.model.factors if factor.child is None or factor.child in relevant]
        smooth = [factor for factor in factors if factor.axes != factor.scope]
        tables = [factor for factor in factors if factor.axes == factor.scope]
        in_tables = {name for factor in tables for name in factor.scope}
        in_the_integrals = {*tree.mentioned(*bounds), *(name for factor in smooth for name in factor.axes)}
        # The cases are the states of the discrete variables that no table sums out by itself.
        cases = tuple(
            name
            for name, options in self.model.variables.items()
            if options and name in relevant and (name not in in_tables or name in in_the_integrals)
        )
        discrete_events = [event for event in events if event not in continuous + bounds]
        hidden = [name for name in supports if name in relevant and name not in tree.mentioned(*continuous)]
        terms = []
        for row, weight in self.weights.table(self.weights.sum_product(cases, discrete_events, tables)).items():
            if not self.is_zero(weight):
                case = {**dict(zip(map(Var, cases), row, strict=True)), **observed}
                integrand = sympy.Mul(*(rational(self._entry(factor, case)) for factor in smooth))
                integral = self._within(bounds, by_name(case), integrand, hidden)
                terms.append(integral if integral == sympy.oo else weight * integral)
        return sympy.oo if sympy.oo in terms else total(terms)


def _number(state: str) -> Expr:
    return rational(number(state))


def _domain(model: Model, positives: Sequence[Expr]) -> Domain:
    """The parameters' domain, with each continuous variable over its support and with the answer's conditions."""
    kinds = dict(model.domain.kinds)
    constraints = [*model.domain.constraints, *positives]
    for name, (low, high) in model.supports.items():
        x = Symbol(name)
        if (low, high) == (0, 1):
            kinds[x] = "probability"
            continue
        kinds[x] = "positive" if low >= 0 else "real"
        if high.is_finite:
            constraints += [x - low, high - x]
    for positive in positives:
        if positive.is_Symbol and kinds.get(positive, "real") == "real":
            kinds[positive] = "positive"
    return Domain(kinds, tuple(constraints))
