"""`independent`, decided from the numbers."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import YesNo
from symbpgm.document.blocks import Block, Inline, step
from symbpgm.graphs import separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.discrete.posterior import Posterior, split
from symbpgm.inference.discrete.product_test import counterexample
from symbpgm.notation import facts, tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Events, Independent, Unequal, whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.graphs import dependence
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint
from symbpgm.questions.graphs.separated import SeparationQuestion
from symbpgm.questions.question import Mistake, Proposition, Setup
from symbpgm.support.wording import say

_MOST_PRODUCT_CELLS = 1_000


def read_independence(parser: Parser) -> Independent:
    def side() -> Events:
        if parser.peek("{", "∅"):
            return tuple(map(Var, parser.names()))
        return as_declared(parser.events())

    parser.expect("(")
    left = side()
    if parser.take(";", "_||_", "_|_", "⊥⊥", "⊥"):
        right = side()
    elif len(left) == 2:
        left, right = left[:1], left[1:]
    else:
        parser.expected("';'")
    given = side() if parser.take("|", ";") and not parser.peek(")") else ()
    parser.expect(")")
    return Independent(left, right, given)


def variables_of(statement: Independent) -> Separation:
    return Separation(*(tree.mentioned(*events) for events in (statement.left, statement.right, statement.given)))


@dataclass(frozen=True)
class IndependenceQuestion(GraphQuestion):
    """A model with parameters has an independence only if it has it for all of their values."""

    statement: Independent

    names = ("independent",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, read_independence(parser))

    def validate(self) -> None:
        require_disjoint(*self.variables)

    @property
    def variables(self) -> Separation:
        return variables_of(self.statement)

    @property
    def prompt(self) -> Inline:
        return say("ask-independent", statement=self.statement)

    @cached_property
    def by_graph(self) -> bool:
        """An event such as D != 0 does not fix D, so the graph says nothing about conditioning on it."""
        fixed = all(isinstance(event, Var | tree.Is) for event in self.statement.given)
        return fixed and separation.separated(self.graph, self.variables)

    @cached_property
    def witness(self) -> Unequal | None:
        """Two probabilities that the independence would make equal and that differ, or None where it holds."""
        asked = self.statement
        if self.by_graph:
            _ = Posterior(self.model, (), split(asked.given)[1], self.strategy).values  # the evidence must be possible
            return None
        states = counterexample(self.model, asked.left, asked.right, asked.given, self.strategy)
        return None if states is None else dependence.inequality(asked, states)

    def solve(self) -> Answer:
        if self.witness is None:
            return YesNo(True, say("holds-in-distribution", statement=self.statement))
        key = "fails-for-some" if self.model.parameters else "fails-in-distribution"
        return YesNo(False, say(key, statement=self.statement))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, self.statement)]

    def explain(self) -> Iterable[Block]:
        if self.by_graph:
            yield step(rules.D_SEPARATION, say("graph-guarantees"), claims=[facts.Separated(*self.variables)])
        else:
            yield step(rules.METHOD, say("numbers-decide"))
        cells = math.prod(self.model.sizes[name] for side in self.variables for name in side)
        if self.witness is not None:
            lines = dependence.refutation(self.model, self.witness, self.strategy)
            yield step(rules.COUNTEREXAMPLE, say("one-counterexample"), *lines, claims=[self.witness])
        elif cells <= _MOST_PRODUCT_CELLS:
            lines = dependence.product_form(self.model, self.statement, self.strategy)
            yield step(rules.PRODUCT_FORM, say("product-form"), *lines)
        elif not self.by_graph:
            yield step(rules.PRODUCT_FORM, say("product-everywhere"), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("not-separated-as-dependent", say("mistake-not-separated"), YesNo(self.by_graph))
        if not self.answer.value:
            yield from SeparationQuestion(self.setup, self.variables).mistakes()

    def further_mistakes(self) -> Iterator[Mistake]:
        if self.answer.value and self.by_graph:
            yield from SeparationQuestion(self.setup, self.variables).mistakes()

    @property
    def proposition(self) -> Proposition:
        return Proposition("independent", self.variables, lambda: SeparationQuestion(self.setup, self.variables).trails)
