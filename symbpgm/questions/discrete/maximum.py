"""`map` and `mpe`: the most probable assignment of some variables, or of all that are not observed."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import sympy
from sympy import Expr

from symbpgm.answers.best import Best
from symbpgm.document.blocks import Block, Paragraph, equation, step
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.discrete.maxima import Maximum
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions.discrete.elimination_steps import is_readable, names
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.questions.discrete.misreadings import misread_models
from symbpgm.questions.discrete.partition import definite
from symbpgm.questions.discrete.probability import METHODS
from symbpgm.questions.question import Mistake, Question, given_text, optional
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


class MostProbable(Question):
    names: ClassVar[tuple[str, ...]] = ("map", "mpe", "MAP", "MPE")
    methods = METHODS
    takes_order = needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        if self.name.lower() == "map":
            parser.expect("(")
            self.over = parser.names()
            self.evidence = definite(parser.events()) if parser.take("|") else ()
            parser.expect(")")
        else:
            self.evidence = definite(optional(parser, lambda: (parser.take("|"), parser.events())[1], ()))
            self.over = self.unobserved
        if not self.over:
            raise SymbpgmError("there is no variable left to maximize over.")

    @property
    def unobserved(self) -> tuple[str, ...]:
        observed = {event.variable for event in self.evidence if isinstance(event, tree.Is)}
        return tuple(name for name in self.model.variables if name not in observed)

    @property
    def prompt(self) -> object:
        return say("find-best", variables=names(self.over), given=given_text(self.evidence))

    @cached_property
    def maximum(self) -> Maximum:
        return Maximum(self.model, self.over, self.evidence, self.strategy)

    def probability_of(self, states: Mapping[str, str]) -> Expr:
        return probability(self.model, tree.events_of(states), self.evidence, self.free_strategy)

    def solve(self) -> Best:
        return Best(self.model, self.maximum.assignments, self.maximum.value, self.evidence, self.probability_of)

    def conditions(self) -> Iterable[Expr]:
        return nonzero_conditions(self.maximum.normalizer.total(), self.model.domain) if self.model.parameters else ()

    def explain(self) -> Iterable[Block]:
        model, maximum = self.model, self.maximum
        worked = view_of(maximum.run)
        events = (*map(worked.var, self.over), *self.evidence)
        target = tree.Probability(events, (), "P" if model.normalized else "P̃")
        yield step(say("maximize-joint", target=target) if len(events) <= 12 else say("maximize-joint-many"))
        yield from worked.steps()
        title, blocks = worked.last_step()
        yield step(say("then-colon", first=title), *blocks)
        if maximum.run.maximize and worked.is_small:
            back = [name for name in worked.backwards if name in self.over]
            yield step(say("backtrack", choices=tuple(tree.Is(name, maximum.assignments[0][name]) for name in back)))
        elif not maximum.run.maximized:
            yield step(say("pick-largest"))
        if self.evidence or not model.normalized:
            yield self._division()

    def _division(self) -> Block:
        model, maximum = self.model, self.maximum
        below: Node = tree.Z
        if self.evidence:
            below = tree.Probability(self.evidence, (), "P" if model.normalized else "P̃")
        total, best = (
            from_sympy(v, model.decimals) for v in (maximum.normalizer.total(), maximum.run.value(maximum.best))
        )
        subject = tree.Probability(tree.events_of(maximum.assignments[0]), self.evidence)
        if not is_readable(total, best, subject):
            return step(say("divide-best", total=below), Paragraph(say("numbers-folded")))
        return step(
            say("divide-best", total=below), equation(below, total), equation(subject, tree.Quotient(best, total))
        )

    def _assignments(
        self, over: Sequence[str], evidence: Sequence[Node], model: Model | None = None
    ) -> list[dict[str, str]]:
        return Maximum(model or self.model, over, evidence, self.free_strategy).assignments

    def _instead(self, assignments: Iterable[Mapping[str, str]]) -> Best:
        return Best(self.model, [{name: each[name] for name in self.over} for each in assignments], sympy.S.Zero)

    def _marginal_maxima(self) -> Best:
        choices = [[each[name] for each in self._assignments([name], self.evidence)] for name in self.over]
        rows = (dict(zip(self.over, row, strict=True)) for row in itertools.islice(itertools.product(*choices), 100))
        return self._instead(row for row in rows if row not in self.maximum.assignments)

    def mistakes(self) -> Iterator[Mistake]:
        over, evidence, right = self.over, self.evidence, MostProbable.solve(self)
        if 1 < len(over) <= 50:
            yield Mistake("marginal-maxima", say("mistake-marginal-maxima"), self._marginal_maxima)
        # With two candidates every wrong answer matches every mistake, which tells nothing.
        if len(over) > 1 or self.model.sizes[over[0]] > 2:
            everything = tuple(dict.fromkeys(over + self.unobserved))
            text = say("mistake-max-for-sum", hidden=[Var(name) for name in everything[len(over) :]][:12])
            yield Mistake("max-for-sum", text, lambda: self._instead(self._assignments(everything, evidence)))
            text = say("mistake-best-without-evidence")
            yield Mistake("evidence-ignored", text, lambda: self._instead(self._assignments(over, ())))
            for identifier, text, model in misread_models(self.model) if self.model.kind == "energy" else ():
                yield Mistake(identifier, text, lambda m=model: self._instead(self._assignments(over, evidence, m)))  # type: ignore[misc]
        weight, total = self.maximum.run.value(self.maximum.best), self.maximum.normalizer.total()
        yield Mistake("not-normalized", say("mistake-best-weight"), lambda: replace(right, probability=weight))
        yield Mistake("sum-for-max", say("mistake-sum-for-max"), lambda: replace(right, probability=total))
