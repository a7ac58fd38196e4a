"""`P(...)` in all its forms."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import magnitude, nearest_count
from symbpgm.inference.discrete import propagation
from symbpgm.inference.discrete.marginal import Marginal, rows_of
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.discrete.misreadings import misread_models
from symbpgm.questions.discrete.posterior_steps import explain_posterior
from symbpgm.questions.question import Mistake, Question
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

ValuesByRow = Mapping[tuple[str, ...], Expr]
METHODS: tuple[str, ...] = ("elimination", "enumeration", *propagation.METHODS)


def require_plain(node: Node) -> None:
    """A question speaks of the model's variables, each once, and of no primed copies."""
    bare = [part for part in node.children() if isinstance(part, Var)]
    for variable in bare:
        if variable.primes or bare.count(variable) > 1:
            problem = "is not a variable" if variable.primes else "appears twice"
            raise SymbpgmError(f"in the question, {variable.name + chr(39) * variable.primes} {problem}.")


def as_declared(events: Sequence[Node]) -> tuple[Node, ...]:
    return tuple(Var(event.name) if isinstance(event, Var) else event for event in events)


class ProbabilityQuestion(Question):
    names: ClassVar[tuple[str, ...]] = ("P", "p", "Pr")
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        node = parser.probability()
        require_plain(node)
        self.events, self.given = as_declared(node.events), as_declared(node.given)
        self.subject = self.node = tree.Probability(self.events, self.given)

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.model, self.events, self.given, self.strategy)

    def solve(self) -> Answer:
        return self.shaped(self.posterior.values)

    def shaped(self, cells: ValuesByRow) -> Answer:
        if not self.posterior.variables:
            return Value(self.model, self.node, cells[()])
        return Distribution(self.model, self.node, self.posterior.asked, cells, self.posterior.context)

    def explain(self) -> Iterable[Block]:
        return explain_posterior(self.posterior, self.node)

    def conditions(self) -> Iterable[Expr]:
        return self.posterior.conditions()

    def mistakes(self) -> Iterator[Mistake]:
        events, given = self.events, self.given
        if given:
            joint, reverse = tree.Probability(events + given), tree.Probability(given, events)
            yield Mistake("not-normalized", say("mistake-joint", joint=joint), lambda: self._like(joint))
            yield Mistake("reversed-conditional", say("mistake-reversed", other=reverse), lambda: self._like(reverse))
            rests = [(), *(tuple(other for other in given if other != item) for item in given if 1 < len(given) <= 8)]
            for fewer in (tree.Probability(events, rest) for rest in rests):
                dropped = [item for item in given if item not in fewer.given]
                text = say("mistake-evidence-ignored", other=fewer, dropped=dropped)
                yield Mistake("evidence-ignored", text, lambda fewer=fewer: self._like(fewer))  # type: ignore[misc]
            yield Mistake("prior-dropped", say("mistake-prior-dropped"), lambda: self._by_bayes([given], prior=False))
        if not self.model.normalized:
            yield Mistake("not-normalized", say("mistake-weight"), self._weights)
        yield Mistake("complement", say("mistake-complement"), lambda: self._changed(lambda value: 1 - value))
        if len(events) > 1:
            parts = [tree.Probability((event,), given) for event in events]
            text = say("mistake-independent", product=tree.product(parts))
            yield Mistake("assumed-independent", text, lambda: self._like(*parts))
        if 1 < len(given) <= 8:
            text = say("mistake-independent", product=tree.product(tree.Probability((item,), events) for item in given))
            yield Mistake("assumed-independent", text, lambda: self._by_bayes([(item,) for item in given], prior=True))
            text = say("mistake-independent", product=tree.product(tree.Probability((item,)) for item in given))
            yield Mistake("assumed-independent", text, self._independent_evidence)
        if len(self.posterior.variables) > 1:
            yield Mistake("transposed-table", say("mistake-transposed-answer"), self._transposed)
        elif self.posterior.variables:
            yield Mistake("states-reversed", say("mistake-states-reversed"), self._reversed)
        for identifier, text, model in misread_models(self.model):
            yield Mistake(identifier, text, lambda model=model: self._like(self.node, model=model))  # type: ignore[misc]
        if given and not self.model.parameters:
            for places, significant in ((2, True), (3, True), (2, False), (3, False), (4, False)):
                text = say("mistake-rounded-early")
                yield Mistake("rounded-early", text, lambda p=places, s=significant: self._rounded_early(p, s))  # type: ignore[misc]

    def _cells(self, node: tree.Probability, variables: Sequence[str], model: Model | None = None) -> ValuesByRow:
        """Another probability, at each row of the given variables."""
        other = Posterior(model or self.model, node.events, node.given, self.free_strategy)
        places = [variables.index(name) for name in other.variables]
        keys = {row: tuple(row[place] for place in places) for row in rows_of(self.model, variables)}
        return {row: other.values.get(key, sympy.S.Zero) for row, key in keys.items()}

    def _like(self, *nodes: tree.Probability, model: Model | None = None) -> Answer:
        """The product of some other probabilities, in the shape of the answer."""
        tables = [self._cells(node, self.posterior.variables, model) for node in nodes]
        return self.shaped({row: math.prod(table[row] for table in tables) for row in self.posterior.values})

    def _changed(self, change: Callable[[Expr], Expr]) -> Answer:
        return self.shaped({row: change(value) for row, value in self.posterior.values.items()})

    def _weights(self) -> Answer:
        run = Marginal(
            self.model, self.posterior.variables, self.posterior.claims + self.posterior.evidence, self.free_strategy
        )
        return self.shaped(dict(zip(rows_of(self.model, run.keep), map(run.value, run.table.cells.flat), strict=True)))

    def _hypotheses(self) -> tuple[tuple[str, ...], tuple[Node, ...]]:
        over = self.posterior.over
        if math.prod(self.model.sizes[name] for name in over + self.posterior.context) > 256:
            raise SymbpgmError("too many hypotheses")
        return self.posterior.context + over, tuple(map(Var, over))

    def _normalized(self, weights: ValuesByRow, total: Expr | None = None) -> Answer:
        """The answer that follows from a weight for each hypothesis."""
        posterior = self.posterior
        cut, variables, cells = len(posterior.context), posterior.context + posterior.over, {}
        for row in posterior.values:
            rivals = {key: weight for key, weight in weights.items() if key[:cut] == row[:cut]}
            wanted = tree.And((*posterior.claims, *map(tree.Is, posterior.variables, row)))
            share = sum(w for key, w in rivals.items() if tree.holds(wanted, dict(zip(variables, key, strict=True))))
            if (divisor := sum(rivals.values()) if total is None else total) == 0:
                raise SymbpgmError("the mistake gives no answer")
            cells[row] = share / divisor
        return self.shaped(cells)

    def _by_bayes(self, groups: Sequence[tuple[Node, ...]], prior: bool) -> Answer:
        variables, hypothesis = self._hypotheses()
        nodes = [tree.Probability(group, hypothesis) for group in groups] + [tree.Probability(hypothesis)] * prior
        tables = [self._cells(node, variables) for node in nodes]
        return self._normalized({row: math.prod(table[row] for table in tables) for row in tables[0]})

    def _independent_evidence(self) -> Answer:
        joint = self._cells(tree.Probability(self.events + self.given), self.posterior.variables)
        parts = [self._cells(tree.Probability((item,)), self.posterior.variables) for item in self.given]
        return self.shaped({row: joint[row] / math.prod(part[row] for part in parts) for row in self.posterior.values})

    def _rounded_early(self, digits: int, significant: bool) -> Answer:
        def rounded(value: Expr) -> Expr:
            close = estimate(value) or Fraction(0)
            places = digits - 1 - magnitude(close) if significant and close else digits
            return sympy.Integer(nearest_count(close, places)) / sympy.Integer(10) ** places

        return self._normalized({row: rounded(value) for row, value in self._joint_weights.items()})

    @cached_property
    def _joint_weights(self) -> ValuesByRow:
        variables, hypothesis = self._hypotheses()
        return self._cells(tree.Probability(hypothesis + self.given), variables)

    def _transposed(self) -> Answer:
        values = self.posterior.values
        backwards = (
            row[::-1] for row in itertools.product(*(self.model.variables[n] for n in self.posterior.variables[::-1]))
        )
        return self.shaped(dict(zip(values, (values[row] for row in backwards if row in values), strict=True)))

    def _reversed(self) -> Answer:
        values = self.posterior.values
        return self.shaped(dict(zip(values, reversed(values.values()), strict=True)))


def without_method(question: Question, default: str) -> None:
    """Settle the method where the user gave neither a method nor an order."""
    if question.strategy.method is None and question.strategy.order is None:
        question.strategy = replace(question.strategy, method=default)
