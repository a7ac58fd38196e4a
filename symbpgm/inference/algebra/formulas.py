"""The value of a formula whose terms are probabilities, expectations and factors, by inference for each term."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import sympy
from sympy import Expr

from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import sign
from symbpgm.inference.discrete.marginal import DependsOnParameters, Strategy
from symbpgm.inference.discrete.posterior import Posterior, ZeroProbability
from symbpgm.model.entries import evaluated
from symbpgm.model.happening import holds
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import operate
from symbpgm.support.errors import SymbpgmError, listed

States = Mapping[Var, str]
TermSolver = Callable[[Model, Node], Expr]
"""Gives the value of a term that has no bare variable, or raises `ZeroProbability`."""

# What one operation on sympy values counts as, against the limit on cells.
_CELLS_PER_OPERATION = 500
_MOST_ROWS_AT_ONCE = 1_024


class Formulas:
    """None stands for undefined: a condition has probability 0, or a divisor is 0. Zero times anything is zero."""

    def __init__(self, model: Model, strategy: Strategy, solve: TermSolver) -> None:
        self.model = model
        self.strategy = strategy
        self._solve = solve
        self._tables: dict[tree.Probability, Mapping[tuple[str, ...], Expr]] = {}
        self.terms: dict[Node, Expr | None] = {}
        """Each term that has been needed, with its value."""
        self.why_undefined = SymbpgmError("the formula is undefined: it divides by zero.")

    def assignments(self, variables: Sequence[Var], formula: Node) -> Iterator[dict[Var, str]]:
        if continuous := [each.name for each in variables if each.name in self.model.supports]:
            raise SymbpgmError(f"a formula cannot range over the continuous {listed(continuous)}. Give each a value.")
        choices = [self.model.variables[variable.name] for variable in variables]
        cost = math.prod(map(len, choices)) * self._operations(formula) * _CELLS_PER_OPERATION
        self.strategy.limits.require("cells", cost, "the formula has so many terms that they count as {} cells")
        return (dict(zip(variables, row, strict=True)) for row in itertools.product(*choices))

    def _operations(self, formula: Node) -> int:
        if isinstance(formula, tree.Sum):
            return math.prod(self.model.sizes[each.name] for each in formula.variables) * self._operations(formula.body)
        return 1 if tree.is_a_term(formula) else 1 + sum(map(self._operations, formula.children()))

    def value(self, formula: Node, states: States) -> Expr | None:
        match formula:
            case tree.Parameter():
                return self.model.parameters[formula.name]
            case Var():
                return evaluated(sympy.Symbol(formula.name), {formula.name: states[formula]})
            case tree.Indicator():
                return sympy.Integer(
                    holds(formula.event, {name: states[Var(name)] for name in tree.mentioned(formula)})
                )
            case tree.Sum():
                return self._over_states(formula, states)
            case tree.Derivative():
                body = self.value(formula.body, states)
                return None if body is None else body.diff(self.model.parameters[formula.parameter])
        if tree.is_a_term(formula):
            return self._term(formula, states)
        parts = [self.value(child, states) for child in formula.children()]
        if isinstance(formula, tree.Product) and 0 in parts:
            return sympy.S.Zero
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        if isinstance(formula, tree.Quotient) and is_zero(known[1], self.model.domain):
            return None
        if isinstance(formula, tree.Call) and formula.function.startswith("log") and known[0] == 0:
            self.why_undefined = SymbpgmError("the formula is undefined: it takes the logarithm of zero.")
            return None
        return operate(formula, known)

    def _over_states(self, total: tree.Sum, states: States) -> Expr | None:
        terms = [self.value(total.body, {**states, **inner}) for inner in self.assignments(total.variables, total.body)]
        known = [term for term in terms if term is not None]
        if len(known) < len(terms):
            return None
        if total.operator != "max":
            return sympy.Add(*known)
        for candidate in known:
            if all(sign(candidate - other, self.model.domain) in (0, 1) for other in known):
                return candidate
        raise DependsOnParameters("the maximum may depend on the parameters. Give them values with --set.")

    def _term(self, term: Node, states: States) -> Expr | None:
        closed = tree.at_states(term, states)
        if closed not in self.terms:
            try:
                if isinstance(closed, tree.Apply):
                    self.terms[closed] = self._entry(closed)
                elif isinstance(term, tree.Probability) and self._is_a_small_table(term):
                    self.terms[closed] = self._cell(term, states)
                else:
                    self.terms[closed] = self._solve(self.model, closed)
            except ZeroProbability as error:
                self.why_undefined = error
                self.terms[closed] = None
        return self.terms[closed]

    def _is_a_small_table(self, term: tree.Probability) -> bool:
        bare = [event.name for event in term.children() if isinstance(event, Var)]
        is_small = math.prod(self.model.sizes[name] for name in bare) <= _MOST_ROWS_AT_ONCE
        is_plain = term.letter == "P" and not tree.has_an_intervention(term)
        return is_plain and not self.model.supports and is_small and 0 < len(bare) == len(set(bare))

    def _cell(self, term: tree.Probability, states: States) -> Expr | None:
        """One run of inference serves all the states of its bare variables."""
        if term not in self._tables:
            self._tables[term] = {}
            self._tables[term] = Posterior(self.model, term.events, term.given, self.strategy).values
        return self._tables[term].get(tuple(states[each] for each in term.given + term.events if isinstance(each, Var)))

    def _entry(self, term: tree.Apply) -> Expr:
        """Arguments are matched to the factor's variables by name, and bare states by position."""
        named = tree.states_of(term.arguments)
        for factor in self.model.factors:
            if factor.name != term.name or len(factor.axes) != len(term.arguments):
                continue
            places = zip(factor.axes, term.arguments, strict=True)
            row = [
                find_state(given.text, factor.variables[name]) if isinstance(given, tree.State) else named.get(name)
                for name, given in places
            ]
            if None not in row:
                return factor.as_written[tuple(row)]
        raise SymbpgmError(
            f"{text(term)} is no entry of a factor of the model. Give a state for each of its variables."
        )
