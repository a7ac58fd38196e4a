"""`expectation(f | evidence)`."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Paragraph, equation, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import Posterior, probability, with_last
from symbpgm.model.entries import evaluated
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, over_variables, to_sympy
from symbpgm.proof import rules
from symbpgm.questions.arguments import require_definite
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.questions.discrete.misreadings import misreadings
from symbpgm.questions.discrete.probability import METHODS
from symbpgm.questions.folding import MOST_ROWS, is_readable
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


class Average:
    """The expectation of one function, from the posterior of the variables that it mentions."""

    def __init__(self, model: Model, function: Expr, evidence: Sequence[Node], strategy: Strategy) -> None:
        self.model = model
        self.function = function
        self.over = tuple(name for name in model.variables if sympy.Symbol(name) in function.free_symbols)
        self.posterior = Posterior(model, tuple(map(Var, self.over)), evidence, strategy)

    @cached_property
    def terms(self) -> list[tuple[Expr, Expr]]:
        """The function's value and its probability, at each row."""
        rows = self.posterior.values.items()
        return [(evaluated(self.function, dict(zip(self.over, row, strict=True))), weight) for row, weight in rows]

    @cached_property
    def value(self) -> Expr:
        return tidy(sympy.Add(*(value * weight for value, weight in self.terms)), self.model.domain)


@dataclass(frozen=True)
class ExpectationQuestion(Question):
    body: Node
    evidence: tuple[Node, ...] = ()

    names = ("expectation", "E")
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        node = parser.expectation()
        return cls(setup, node.body, node.given)

    def validate(self) -> None:
        require_definite(self.evidence)
        if any(isinstance(part, Var) and part.primes for part in self.body.walk()):
            raise SymbpgmError("the function mentions a primed name that is not a variable.")

    @property
    def node(self) -> tree.Expectation:
        return tree.Expectation(self.body, self.evidence)

    @property
    def subject(self) -> Node | None:
        return self.node

    @cached_property
    def function(self) -> Expr:
        return to_sympy(self.body, self.model.vocabulary)

    def _averages(self, model: Model, function: Expr, evidence: Sequence[Node], strategy: Strategy) -> list[Average]:
        """One for the whole function, or by linearity one for each term where the whole would need a large table."""
        over = [name for name in model.variables if sympy.Symbol(name) in function.free_symbols]
        if math.prod(model.sizes[name] for name in over) <= MOST_ROWS:
            return [Average(model, function, evidence, strategy)]
        terms = sympy.Add.make_args(sympy.expand(function, power_exp=False, log=False))
        return [
            Average(model, term, evidence, with_last(strategy, over))
            for term in sorted(terms, key=sympy.default_sort_key)
        ]

    def _value(self, averages: Iterable[Average]) -> Value:
        return Value(self.model, self.node, tidy(sympy.Add(*(each.value for each in averages)), self.model.domain))

    @cached_property
    def averages(self) -> list[Average]:
        return self._averages(self.model, self.function, self.evidence, self.strategy)

    def solve(self) -> Answer:
        return self._value(self.averages)

    def conditions(self) -> Iterable[Expr]:
        return self.averages[0].posterior.conditions()

    def _formula(self, function: Expr) -> Node:
        return over_variables(function, self.model.vocabulary, self.model.decimals)

    def explain(self) -> Iterable[Block]:
        decimals = self.model.decimals
        if len(self.averages) > 1:
            parts = [tree.Expectation(self._formula(each.function), self.evidence) for each in self.averages]
            yield step(rules.LINEARITY, say("by-linearity"), equation(self.node, tree.add(parts)))
            lines = [
                equation(part, from_sympy(each.value, decimals))
                for part, each in zip(parts, self.averages, strict=True)
            ]
            yield step(rules.EXPECTATION, say("each-term"), *lines[:MOST_ROWS])
            return
        (average,) = self.averages
        if not average.over:
            yield step(rules.EXPECTATION, say("constant-function"), claims=self.conclusion)
            return
        posterior = average.posterior
        worked = view_of(posterior.numerator)
        function = self._formula(self.function)
        weighted: Node = tree.Sum(worked.variables, tree.product([function, worked.subject]))
        if not posterior.is_direct:
            weighted = tree.Quotient(weighted, tree.Sum(worked.variables, worked.subject))
        yield step(rules.EXPECTATION, say("by-expectation"), equation(self.node, weighted))
        yield from worked.steps()
        yield worked.closing()
        weights = [
            worked.entry(worked.run.table, dict(zip(average.over, row, strict=True))) for row in posterior.values
        ]
        values = [from_sympy(value, decimals) for value, _ in average.terms]
        total = tree.add(tree.product(pair, dotted=True) for pair in zip(values, weights, strict=True))
        if not posterior.is_direct:
            total = tree.Quotient(total, tree.add(weights))
        if is_readable(total):
            yield step(rules.EXPECTATION, say("weigh-values"), equation(self.node, total))
        else:
            yield step(rules.EXPECTATION, say("weigh-values"), Paragraph(say("numbers-folded")), claims=self.conclusion)

    def _of(self, model: Model, evidence: Sequence[Node]) -> Answer:
        return self._value(self._averages(model, self.function, evidence, self.free_strategy))

    def _factorwise(self) -> Answer:
        """The mistake of taking E[XY] for E[X] E[Y]."""

        def mean(function: Expr) -> Expr:
            return self._value(self._averages(self.model, function, self.evidence, self.free_strategy)).exact

        terms = (math.prod(map(mean, sympy.Mul.make_args(term))) for term in sympy.Add.make_args(self.function))
        return Value(self.model, self.node, sympy.Add(*terms))

    def mistakes(self) -> Iterator[Mistake]:
        model, evidence = self.model, self.evidence
        if evidence:
            text = say("mistake-evidence-ignored", other=tree.Expectation(self.node.body), dropped=list(evidence))
            yield Mistake("evidence-ignored", text, lambda: self._of(model, ()))
            scaled = self.answer.value * probability(model, evidence, (), self.free_strategy)
            yield Mistake("not-normalized", say("mistake-joint-weights"), lambda: Value(model, self.node, scaled))
        yield Mistake("assumed-independent", say("mistake-means-multiplied"), self._factorwise)
        yield from misreadings(model, lambda other: self._of(other, evidence))
