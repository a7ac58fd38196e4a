"""`map` and `mpe`: the most probable assignment of some variables, or of all that are not observed."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.best import Best
from symbpgm.document.blocks import Block, Inline, Paragraph, equation, step
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.discrete.maxima import Maximum
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.kinds import EnergyModel
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import MostProbable
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional, require_definite
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.questions.discrete.misreadings import misreadings
from symbpgm.questions.discrete.probability import METHODS
from symbpgm.questions.folding import is_readable, names
from symbpgm.questions.question import Mistake, Question, Setup, given_text, weight_of
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class MaximumQuestion(Question):
    over: Words
    evidence: tuple[Node, ...] = ()

    names: ClassVar[Words] = ("map", "mpe", "MAP", "MPE")
    methods = (*METHODS, "max-sum")
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        def read_events() -> tuple[Node, ...]:
            parser.take("|")
            return parser.events()

        if name.lower() == "mpe":
            evidence = optional(parser, read_events, ())
            return cls(setup, _unobserved(setup.model, evidence), evidence)
        parser.expect("(")
        over = parser.names()
        evidence = parser.events() if parser.take("|") else ()
        parser.expect(")")
        return cls(setup, over, evidence)

    def validate(self) -> None:
        require_definite(self.evidence)
        if not self.over:
            raise SymbpgmError("there is no variable left to maximize over.")

    @property
    def prompt(self) -> Inline:
        return say("find-best", variables=names(self.over), given=given_text(self.evidence))

    @cached_property
    def maximum(self) -> Maximum:
        return Maximum(self.model, self.over, self.evidence, self.strategy)

    def probability_of(self, states: Mapping[str, str]) -> Expr:
        return probability(self.model, tree.events_of(states), self.evidence, self.free_strategy)

    @cached_property
    def best(self) -> Best:
        return Best(self.model, self.maximum.assignments, self.maximum.value, self.evidence, self.probability_of)

    def solve(self) -> Answer:
        return self.best

    def claims(self) -> Iterable[Claim]:
        found = self.answer.value
        return [MostProbable(self.evidence, self.over, found["assignments"], found["value"], "more" not in found)]

    def conditions(self) -> Iterable[Expr]:
        return nonzero_conditions(self.maximum.normalizer.total(), self.model.domain) if self.model.parameters else ()

    def explain(self) -> Iterable[Block]:
        maximum = self.maximum
        worked = view_of(maximum.run)
        events = (*map(worked.var, self.over), *self.evidence)
        if len(events) <= 12:
            yield step(rules.METHOD, say("maximize-joint", target=weight_of(self.model, events)))
        else:
            yield step(rules.METHOD, say("maximize-joint-many"))
        yield from worked.steps()
        yield worked.closing()
        if maximum.run.maximize and worked.is_small:
            best = maximum.assignments[0]
            choices = tuple(tree.Is(name, best[name]) for name in worked.backwards if name in self.over)
            yield step(rules.BACKTRACK, say("backtrack", choices=choices), claims=self.conclusion)
        elif not maximum.run.maximized:
            yield step(rules.BACKTRACK, say("pick-largest"), claims=self.conclusion)
        if self.evidence or not self.model.normalized:
            yield self._division()

    def _division(self) -> Block:
        model, maximum = self.model, self.maximum
        below = weight_of(model, self.evidence)
        total = from_sympy(maximum.normalizer.total(), model.decimals)
        best = from_sympy(maximum.run.value(maximum.best), model.decimals)
        subject = tree.Probability(tree.events_of(maximum.assignments[0]), self.evidence)
        sentence = say("divide-best", total=below)
        if not is_readable(total, best, subject):
            return step(rules.NORMALIZATION, sentence, Paragraph(say("numbers-folded")), claims=self.conclusion)
        return step(
            rules.NORMALIZATION, sentence, equation(below, total), equation(subject, tree.Quotient(best, total))
        )

    def _assignments(
        self, over: Sequence[str], evidence: Sequence[Node], model: Model | None = None
    ) -> list[dict[str, str]]:
        return Maximum(model or self.model, over, evidence, self.free_strategy).assignments

    def _instead(self, assignments: Iterable[Mapping[str, str]]) -> Best:
        return Best(self.model, [{name: each[name] for name in self.over} for each in assignments], sympy.S.Zero)

    def _marginal_maxima(self) -> Best:
        """The mistake of taking each variable's most probable state by itself."""
        choices = [[each[name] for each in self._assignments([name], self.evidence)] for name in self.over]
        rows = (dict(zip(self.over, row, strict=True)) for row in itertools.islice(itertools.product(*choices), 100))
        return self._instead(row for row in rows if row not in self.maximum.assignments)

    def mistakes(self) -> Iterator[Mistake]:
        over, evidence = self.over, self.evidence
        if 1 < len(over) <= 50:
            yield Mistake("marginal-maxima", say("mistake-marginal-maxima"), self._marginal_maxima)
        # With two candidates every wrong answer matches every mistake, which tells nothing.
        if len(over) > 1 or self.model.sizes[over[0]] > 2:
            everything = tuple(dict.fromkeys(over + _unobserved(self.model, evidence)))
            sentence = say("mistake-max-for-sum", hidden=[Var(name) for name in everything[len(over) :]][:12])
            yield Mistake("max-for-sum", sentence, lambda: self._instead(self._assignments(everything, evidence)))
            sentence = say("mistake-best-without-evidence")
            yield Mistake("evidence-ignored", sentence, lambda: self._instead(self._assignments(over, ())))
            if isinstance(self.model, EnergyModel):
                yield from misreadings(
                    self.model, lambda model: self._instead(self._assignments(over, evidence, model))
                )
        weight = self.maximum.run.value(self.maximum.best)
        yield Mistake.giving("not-normalized", say("mistake-best-weight"), replace(self.best, probability=weight))
        total = self.maximum.normalizer.total()
        yield Mistake.giving("sum-for-max", say("mistake-sum-for-max"), replace(self.best, probability=total))


def _unobserved(model: Model, evidence: Iterable[Node]) -> Words:
    observed = tree.states_of(evidence)
    return tuple(name for name in model.variables if name not in observed)
