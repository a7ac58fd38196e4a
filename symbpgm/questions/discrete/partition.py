"""The partition function `Z`, whole or restricted to some events."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import sympy

from symbpgm.answers.base import Answer
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, equation, step
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.inference.discrete.posterior import impossible
from symbpgm.inference.discrete.propagation import marginal
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.questions.discrete.misreadings import misread_models
from symbpgm.questions.discrete.probability import METHODS, without_method
from symbpgm.questions.question import Mistake, Question, optional
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

# Up to this many assignments, a lecturer lists them all.
_LISTED = 16


def definite(events: tuple[Node, ...]) -> tuple[Node, ...]:
    for event in events:
        if isinstance(event, Var):
            raise SymbpgmError(f"{event.name} needs a state here, as in {event.name}=state.")
    return events


class Partition(Question):
    names = ("Z",)
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        self.events = definite(optional(parser, parser.events, ()))
        self.subject = self.node = tree.Probability(self.events, (), "Z")
        if not self.model.normalized and self.model.has_numbers and math.prod(self.model.sizes.values()) <= _LISTED:
            without_method(self, "enumeration")

    @cached_property
    def run(self) -> Marginal:
        return marginal(self.model, (), self.events, self.strategy)

    def solve(self) -> Answer:
        total = self.run.total()
        if total == 0 and not self.events and self.model.cnf is None:
            raise impossible(self.model, (), self.strategy)
        return Value(self.model, self.node, total)

    def explain(self) -> Iterable[Block]:
        worked = view_of(self.run)
        if self.events:
            yield step(say("restricted-z"), equation(self.node, worked.subject))
        yield from worked.steps()
        title, blocks = worked.last_step()
        yield step(say("then-colon", first=title), *blocks)

    def _of(self, model: Model, maximize: Iterable[str] = ()) -> Answer:
        return Value(self.model, self.node, Marginal(model, (), self.events, self.free_strategy, maximize).total())

    def mistakes(self) -> Iterator[Mistake]:
        model = self.model
        if model.normalized:
            return
        for identifier, text, other in misread_models(model):
            yield Mistake(identifier, text, lambda other=other: self._of(other))  # type: ignore[misc]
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
