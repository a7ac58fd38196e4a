"""The partition function `Z`, whole or restricted to some events."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy

from symbpgm.answers.base import Answer
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline, equation, step
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.inference.discrete.posterior import impossible
from symbpgm.inference.discrete.propagation import marginal
from symbpgm.model.kinds import BooleanFormula
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.proof import rules
from symbpgm.questions.arguments import optional, require_definite
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.questions.discrete.misreadings import misreadings
from symbpgm.questions.discrete.probability import METHODS
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.wording import say

# Up to this many assignments, a lecturer lists them all.
_LISTED = 16


@dataclass(frozen=True)
class Partition(Question):
    events: tuple[Node, ...] = ()

    names = ("Z",)
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, parser.events, ()))

    def validate(self) -> None:
        require_definite(self.events)

    @property
    def node(self) -> Node:
        return tree.Probability(self.events, (), "Z")

    @property
    def subject(self) -> Node | None:
        return self.node

    @property
    def prompt(self) -> Inline:
        if isinstance(self.model, BooleanFormula) and not self.model.cnf.weights:
            return say(
                "ask-z-of-formula",
                subject=self.node,
                given=say("with-events", events=self.events) if self.events else "",
            )
        return super().prompt

    @property
    def strategy(self) -> Strategy:
        asked = self.setup.strategy
        model = self.model
        is_open = asked.method is None and asked.order is None
        has_weights = model.has_numbers and not model.normalized
        if is_open and has_weights and math.prod(model.sizes.values()) <= _LISTED:
            return replace(asked, method="enumeration")
        return asked

    @cached_property
    def run(self) -> Marginal:
        return marginal(self.model, (), self.events, self.strategy)

    def solve(self) -> Answer:
        total = self.run.total()
        if total == 0 and not self.events and not isinstance(self.model, BooleanFormula):
            raise impossible(self.model, (), self.strategy)
        return Value(self.model, self.node, total)

    def explain(self) -> Iterable[Block]:
        worked = view_of(self.run)
        if self.events:
            yield step(rules.SUM_RULE, say("restricted-z"), equation(self.node, worked.subject))
        yield from worked.steps()
        yield worked.closing()

    def _of(self, model: Model, maximize: Iterable[str] = ()) -> Answer:
        return Value(self.model, self.node, Marginal(model, (), self.events, self.free_strategy, maximize).total())

    def mistakes(self) -> Iterator[Mistake]:
        model = self.model
        if model.normalized:
            return
        yield from misreadings(model, self._of)
        used = {name for factor in model.factors for name in factor.scope} | set(tree.mentioned(*self.events))
        fewer = replace(model, variables={name: states for name, states in model.variables.items() if name in used})
        yield Mistake("variable-forgotten", say("mistake-variable-forgotten"), lambda: self._of(fewer))
        yield Mistake("max-for-sum", say("mistake-largest-weight"), lambda: self._of(model, self.run.hidden))
        if self.events:
            whole = Marginal(model, strategy=self.free_strategy)
            text = say("mistake-evidence-ignored", other=tree.Z, dropped=list(self.events))
            yield Mistake("evidence-ignored", text, lambda: Value(model, self.node, whole.total()))
        else:
            sums = (sympy.Add(*factor.entries.values()) for factor in model.factors)
            yield Mistake(
                "assumed-independent", say("mistake-sums-multiplied"), lambda: Value(model, self.node, sympy.Mul(*sums))
            )
