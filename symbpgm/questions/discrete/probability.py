"""`P(...)` in all its forms."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.nested import Nested
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, step
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import magnitude, nearest_count
from symbpgm.inference.discrete import propagation
from symbpgm.inference.discrete.marginal import Marginal, rows_of
from symbpgm.inference.discrete.nested import NestedPosterior, is_large
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.happening import holds
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.discrete.misreadings import misreadings
from symbpgm.questions.folding import some
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

ValuesByRow = Mapping[tuple[str, ...], Expr]
METHODS: tuple[str, ...] = ("elimination", "enumeration", *propagation.METHODS)


# With more items of evidence than this, a mistake about one of them would match an answer by chance too often.
_MOST_ITEMS = 8
_MOST_HYPOTHESES = 256


def require_plain(events: Sequence[Node]) -> None:
    """A question speaks of the model's variables, each once, and of no primed copies."""
    bare = [event for event in events if isinstance(event, Var)]
    for variable in bare:
        if variable.primes or bare.count(variable) > 1:
            written = variable.name + "'" * variable.primes
            problem = "is not a variable" if variable.primes else "appears twice"
            raise SymbpgmError(f"in the question, {written} {problem}.")


@dataclass(frozen=True)
class ProbabilityQuestion(Question):
    """
    >>> import symbpgm
    >>> ProbabilityQuestion(Setup(symbpgm.load("burglary")), (tree.Is("A", "t"),), (tree.Is("B", "t"),)).answer.value
    47001/50000
    """

    events: tuple[Node, ...]
    given: tuple[Node, ...] = ()

    names: ClassVar[Words] = ("P", "p", "Pr")
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        node = parser.probability()
        require_plain(node.events + node.given)
        return cls(setup, as_declared(node.events), as_declared(node.given))

    @classmethod
    def from_term(cls, setup: Setup, term: tree.Probability) -> Self:
        require_plain(term.events + term.given)
        return cls(setup, term.events, term.given)

    @cached_property
    def node(self) -> tree.Probability:
        return tree.Probability(self.events, self.given)

    @property
    def subject(self) -> Node | None:
        return self.node

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.model, self.events, self.given, self.strategy)

    @cached_property
    def nested(self) -> NestedPosterior | None:
        """Where the expanded answer may have very many terms, and no method is asked for."""
        is_open_to_us = type(self) is ProbabilityQuestion and self.strategy.method is None
        if (
            not self.model.parameters
            or not is_open_to_us
            or not NestedPosterior.fits(self.model, self.events, self.given)
        ):
            return None
        if not is_large(self.model, self.model.factors):
            return None
        nested = NestedPosterior(self.model, self.events, self.given, self.strategy)
        return nested if is_large(self.model, nested.run.factors) and nested.is_affordable else None

    def expanded(self) -> Answer:
        return self.shaped(self.posterior.values)

    def solve(self) -> Answer:
        if self.nested and self.nested.wires:
            return Nested(self.nested, self.node, self.expanded)
        return self.expanded()

    def shaped(self, cells: ValuesByRow) -> Answer:
        if not self.posterior.variables:
            return Value(self.model, self.node, cells[()])
        return Distribution(self.model, self.node, self.posterior.asked, cells, self.posterior.context)

    def explain(self) -> Iterable[Block]:
        from symbpgm.questions.discrete.shortcuts import explain_briefly

        if self.nested:
            order = some(map(Var, self.nested.run.plan.order))
            return [step(rules.SUM_OUT, say("eliminate-nested", order=order), claims=self.conclusion)]
        return explain_briefly(self.posterior, self.node)

    def explain_at_length(self) -> Iterable[Block]:
        from symbpgm.questions.discrete.posterior_steps import explain_posterior

        is_worked_here = type(self).explain is ProbabilityQuestion.explain
        return explain_posterior(self.posterior, self.node) if is_worked_here else self.explain()

    def conditions(self) -> Iterable[Expr]:
        if isinstance(self.answer, Nested) and not self.answer.can_be_expanded:
            return self.answer.posterior.conditions()
        return self.posterior.conditions()

    def mistakes(self) -> Iterator[Mistake]:
        events, given = self.events, self.given
        if given:
            yield from self._mistakes_of_conditioning()
        if not self.model.normalized:
            yield Mistake("not-normalized", say("mistake-weight"), self._weights)
        yield Mistake("complement", say("mistake-complement"), lambda: self._changed(lambda value: 1 - value))
        yield from self._assumed_independences()
        if len(self.posterior.variables) > 1:
            yield Mistake("transposed-table", say("mistake-transposed-answer"), self._transposed)
        elif self.posterior.variables:
            yield Mistake("states-reversed", say("mistake-states-reversed"), self._reversed)
        yield from misreadings(self.model, lambda model: self._like(tree.Probability(events, given), model=model))
        if given and not self.model.parameters:
            for digits, significant in ((2, True), (3, True), (2, False), (3, False), (4, False)):
                rounded = functools.partial(self._rounded_early, digits, significant)
                yield Mistake("rounded-early", say("mistake-rounded-early"), rounded)

    def further_mistakes(self) -> Iterator[Mistake]:
        is_a_table_of_two = len(self.events) == len(self.given) == len(self.posterior.context) == 1
        if is_a_table_of_two and self.posterior.asked:
            reverse = tree.Probability(self.given, self.events)
            yield Mistake("reversed-conditional", say("mistake-reversed", other=reverse), lambda: self._copied(reverse))
        if self.given and not self.model.normalized:
            yield Mistake("not-normalized", say("mistake-weight"), self._local_weights)

    def _copied(self, other: tree.Probability) -> Answer:
        """Another table's numbers, in their own order."""
        own, theirs = self.posterior.values, self._side_posterior(other).values
        if len(own) != len(theirs):
            raise SymbpgmError("the mistake gives no answer")
        return self.shaped(dict(zip(own, theirs.values(), strict=True)))

    def _local_weights(self) -> Answer:
        """The product of only those factors that mention the query."""
        near = [factor for factor in self.model.factors if not set(factor.scope).isdisjoint(self.posterior.over)]
        names = {name for factor in near for name in factor.scope} | set(tree.mentioned(self.node))
        variables = {name: states for name, states in self.model.variables.items() if name in names}
        return self._weights(replace(self.model.recast(MarkovNetwork, near), variables=variables))

    def _mistakes_of_conditioning(self) -> Iterator[Mistake]:
        events, given = self.events, self.given
        joint = tree.Probability(events + given)
        yield Mistake("not-normalized", say("mistake-joint", joint=joint), lambda: self._like(joint))
        reverse = tree.Probability(given, events)
        yield Mistake("reversed-conditional", say("mistake-reversed", other=reverse), lambda: self._like(reverse))
        ignored = [list(given)]
        if 1 < len(given) <= _MOST_ITEMS:
            ignored += [[item] for item in given]
        for dropped in ignored:
            fewer = tree.Probability(events, tuple(item for item in given if item not in dropped))
            sentence = say("mistake-evidence-ignored", other=fewer, dropped=dropped)
            yield Mistake("evidence-ignored", sentence, functools.partial(self._like, fewer))
        yield Mistake("prior-dropped", say("mistake-prior-dropped"), lambda: self._by_bayes([given], prior=False))

    def _assumed_independences(self) -> Iterator[Mistake]:
        events, given = self.events, self.given

        def assuming(factors: Iterable[Node], answer: Callable[[], Answer]) -> Mistake:
            return Mistake("assumed-independent", say("mistake-independent", product=tree.product(factors)), answer)

        if len(events) > 1:
            parts = [tree.Probability((event,), given) for event in events]
            yield assuming(parts, lambda: self._like(*parts))
        if 1 < len(given) <= _MOST_ITEMS:
            items = [(item,) for item in given]
            yield assuming(
                (tree.Probability(item, events) for item in items), lambda: self._by_bayes(items, prior=True)
            )
            yield assuming(map(tree.Probability, items), self._independent_evidence)

    def _cells(self, node: tree.Probability, variables: Sequence[str], model: Model | None = None) -> ValuesByRow:
        """Another probability, at each row of the given variables."""
        other = Posterior(model, node.events, node.given, self.free_strategy) if model else self._side_posterior(node)
        places = [variables.index(name) for name in other.variables]
        keys = {row: tuple(row[place] for place in places) for row in rows_of(self.model, variables)}
        return {row: other.values.get(key, sympy.S.Zero) for row, key in keys.items()}

    @cached_property
    def _side_posteriors(self) -> dict[tree.Probability, Posterior]:
        return {}

    def _side_posterior(self, node: tree.Probability) -> Posterior:
        """Several mistakes need the same one."""
        if node not in self._side_posteriors:
            self._side_posteriors[node] = Posterior(self.model, node.events, node.given, self.free_strategy)
        return self._side_posteriors[node]

    def _like(self, *nodes: tree.Probability, model: Model | None = None) -> Answer:
        """The product of some other probabilities, in the shape of the answer."""
        tables = [self._cells(node, self.posterior.variables, model) for node in nodes]
        return self.shaped({row: math.prod(table[row] for table in tables) for row in self.posterior.values})

    def _changed(self, change: Callable[[Expr], Expr]) -> Answer:
        return self.shaped({row: change(value) for row, value in self.posterior.values.items()})

    def _weights(self, model: Model | None = None) -> Answer:
        events = self.posterior.wanted + self.posterior.evidence
        run = Marginal(model or self.model, self.posterior.variables, events, self.free_strategy)
        return self.shaped(dict(zip(rows_of(self.model, run.keep), map(run.value, run.table.cells.flat), strict=True)))

    def _hypotheses(self) -> tuple[tuple[str, ...], tuple[Node, ...]]:
        over = self.posterior.over
        if math.prod(self.model.sizes[name] for name in over + self.posterior.context) > _MOST_HYPOTHESES:
            raise SymbpgmError("too many hypotheses")
        return self.posterior.context + over, tuple(map(Var, over))

    def _normalized(self, weights: ValuesByRow) -> Answer:
        """The answer that follows from a weight for each hypothesis."""
        posterior = self.posterior
        cut = len(posterior.context)
        variables = posterior.context + posterior.over
        cells = {}
        for row in posterior.values:
            rivals = {key: weight for key, weight in weights.items() if key[:cut] == row[:cut]}
            wanted = tree.And((*posterior.wanted, *map(tree.Is, posterior.variables, row)))
            share = sum(
                weight for key, weight in rivals.items() if holds(wanted, dict(zip(variables, key, strict=True)))
            )
            divisor = sum(rivals.values())
            if divisor == 0:
                raise SymbpgmError("the mistake gives no answer")
            cells[row] = share / divisor
        return self.shaped(cells)

    def _by_bayes(self, groups: Sequence[tuple[Node, ...]], prior: bool) -> Answer:
        """Bayes' rule with the groups of evidence taken as independent given the hypothesis, and maybe no prior."""
        variables, hypothesis = self._hypotheses()
        nodes = [tree.Probability(group, hypothesis) for group in groups]
        if prior:
            nodes.append(tree.Probability(hypothesis))
        tables = [self._cells(node, variables) for node in nodes]
        return self._normalized({row: math.prod(table[row] for table in tables) for row in tables[0]})

    def _independent_evidence(self) -> Answer:
        """The joint divided by P(e₁) P(e₂) …, in place of P(e₁, e₂, …)."""
        joint = self._cells(tree.Probability(self.events + self.given), self.posterior.variables)
        parts = [self._cells(tree.Probability((item,)), self.posterior.variables) for item in self.given]
        return self.shaped({row: joint[row] / math.prod(part[row] for part in parts) for row in self.posterior.values})

    def _rounded_early(self, digits: int, significant: bool) -> Answer:
        """The answer from joint probabilities that were rounded before they were normalized."""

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
        axes = [self.model.variables[name] for name in reversed(self.posterior.variables)]
        backwards = (row[::-1] for row in itertools.product(*axes))
        return self.shaped(dict(zip(values, (values[row] for row in backwards if row in values), strict=True)))

    def _reversed(self) -> Answer:
        values = self.posterior.values
        return self.shaped(dict(zip(values, reversed(values.values()), strict=True)))
