"""Elimination on a model that is only a graph: the new factors, and the largest table."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import sympy

from symbpgm.answers.base import Answer, Judgement
from symbpgm.answers.value import Value, Written
from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.kernel.plan import Plan
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.findings.sizes import EliminationSizes
from symbpgm.proof.steps import Claim
from symbpgm.questions.discrete.elimination_steps import Worked
from symbpgm.questions.discrete.maximum import MaximumQuestion
from symbpgm.questions.discrete.partition import Partition
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.question import Mistake, Question
from symbpgm.support.wording import say


@dataclass(frozen=True)
class LargestTable(Answer):
    """A student answers with the number of cells of the largest table."""

    model: Model
    plan: Plan
    largest: int

    @property
    def value(self) -> dict[str, object]:
        factors = [{"eliminated": each.variable, "scope": list(each.scope)} for each in self.plan.steps]
        return {"order": list(self.plan.order), "factors": factors, "largest_table": sympy.Integer(self.largest)}

    def data(self) -> object:
        return self.value | {"largest_table": self._count.data()}

    def blocks(self) -> Iterable[Block]:
        widest = max(self.plan.steps, key=lambda each: each.cells, default=None)
        scope = (widest.variable, *widest.scope) if widest and widest.cells == self.largest else self.plan.keep
        return [Paragraph(say("largest-table", cells=self.largest, scope=tree.braced(scope)))]

    @property
    def _count(self) -> Value:
        return Value(self.model, tree.Z, sympy.Integer(self.largest), is_count=True)

    @property
    def as_value(self) -> Value:
        return self._count

    def read(self, source: str) -> Written:
        return self._count.read(source)

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        return self._count.judge(given, Rounding())


class _OnScopes(Question):
    """Mixed into a question about numbers, for a model that has none."""

    methods: ClassVar[tuple[str, ...]] = ("elimination",)
    needs_numbers = False

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return not model.has_numbers

    @abstractmethod
    def marginal(self, strategy: Strategy) -> Marginal: ...

    @cached_property
    def plan(self) -> Plan:
        return self.marginal(self.strategy).plan

    @property
    def sizes(self) -> LargestTable:
        return LargestTable(self.model, self.plan, self.plan.largest)

    def solve(self) -> Answer:
        return self.sizes

    def claims(self) -> Iterable[Claim]:
        run = self.marginal(self.strategy)
        found = self.answer.value
        scopes = [tuple(each["scope"]) for each in found["factors"]]
        return [EliminationSizes(run.keep, run.events, tuple(found["order"]), scopes, int(found["largest_table"]))]

    @property
    def prompt(self) -> Inline:
        return say("find-largest", subject=Worked(self.marginal(self.strategy)).subject)

    def conditions(self) -> tuple[()]:
        return ()

    def explain(self) -> Iterable[Block]:
        worked = Worked(self.marginal(self.strategy))
        yield from worked.steps()
        if (closing := worked.closing()).blocks:
            yield closing
        yield from self.comparison()

    def comparison(self) -> Iterator[Block]:
        better = Worked(self.marginal(self.free_strategy))
        best = better.run.plan
        if best.largest < self.plan.largest:
            sentence = say("better-order", order=tuple(map(Var, best.order)), cells=best.largest)
            yield step(rules.ELIMINATION_ORDER, sentence, claims=[better.sizes])

    def mistakes(self) -> Iterator[Mistake]:
        sizes = self.sizes
        made = max((each.cells // self.plan.sizes[each.variable] for each in self.plan.steps), default=sizes.largest)
        yield Mistake("summed-table-counted", say("mistake-summed-table"), lambda: replace(sizes, largest=made))


class ProbabilityOnScopes(_OnScopes, ProbabilityQuestion):
    def marginal(self, strategy: Strategy) -> Marginal:
        asked = self.posterior.numerator
        return asked if strategy == self.strategy else Marginal(self.model, asked.keep, asked.events, strategy)

    def explain(self) -> Iterable[Block]:
        yield from ProbabilityQuestion.explain(self)
        yield from self.comparison()


class PartitionOnScopes(_OnScopes, Partition):
    def marginal(self, strategy: Strategy) -> Marginal:
        return Marginal(self.model, (), self.events, strategy)


class MaximumOnScopes(_OnScopes, MaximumQuestion):
    def marginal(self, strategy: Strategy) -> Marginal:
        return Marginal(self.model, (), self.evidence, strategy, self.over)
