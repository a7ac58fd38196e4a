"""Numbers that follow from a conjugate posterior: its mean and variance, and any other expectation or probability."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline, equation, in_model, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.model.families import Member
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import constant_last
from symbpgm.proof import rules
from symbpgm.proof.findings.posteriors import HasMoment
from symbpgm.proof.findings.probabilities import value_is
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.algebra.terms import question_for
from symbpgm.questions.bayes import evidence, kernels
from symbpgm.questions.bayes.posterior import (
    AboutPosterior,
    conjugate_update,
    has_families,
    is_proper,
    mode_of,
    wrong_posteriors,
)
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.wording import say

Term = tree.Probability | tree.Expectation | tree.Variance


def marginals(member: Member) -> list[Member]:
    """Each component of a Dirichlet is a beta: it against all the rest."""
    if member.name != "dirichlet":
        return [member]
    total = sympy.Add(*member.parameters)
    return [Member("beta", (each, total - each)) for each in member.parameters]


@dataclass(frozen=True)
class PosteriorMoment(AboutPosterior):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("coin"), "expectation(theta | x=(1, 0, 1))").value
    (a + 2)/(a + b + 3)
    """

    which: Literal["mean", "variance"] = "mean"

    names = ("expectation", "E", "variance")

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return has_families(model)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        with evidence.reading_plates(parser, setup.model) as reader:
            term = reader.statistic(name) if name == "variance" else reader.expectation()
        assert isinstance(term, tree.Expectation | tree.Variance)
        update = conjugate_update(setup, tree.mentioned(term.body), term.given)
        if update is None:
            return evidence.written_out(setup, term)
        if isinstance(term.body, Var):
            return cls(setup, update.seen, update.name, "variance" if name == "variance" else "mean")
        return UnderPosterior(setup, update.seen, update.name, replace(term, given=()))

    def _term(self, name: str, given: tuple[Node, ...]) -> Node:
        return (tree.Expectation if self.which == "mean" else tree.Variance)(kernels.greek(name), given)

    @property
    def label(self) -> Node:
        return kernels.labelled(self._term(self.variable, evidence.short_names(self.seen)))

    @property
    def prompt(self) -> Inline:
        return say("find", subject=self._term(self.variable, evidence.with_values(self.seen)))

    def _moment(self, member: Member) -> Expr:
        return tidy(member.mean if self.which == "mean" else member.variance, self.symbols.domain)

    def _shaped(self, values: Iterable[Expr]) -> Answer:
        given = evidence.short_names(self.seen)
        parts = {
            symbol.name: replace(self.derived(value), subject=kernels.labelled(self._term(symbol.name, given)))
            for symbol, value in zip(self.update.unknowns, values, strict=True)
        }
        return Several(parts) if len(parts) > 1 else parts[self.variable]

    def _under(self, member: Member) -> Answer:
        return self._shaped(map(self._moment, marginals(member)))

    def solve(self) -> Answer:
        return self._under(self.update.posterior)

    @cached_property
    def _parts(self) -> list[tuple[Member, Value]]:
        parts = self.answer.parts.values() if isinstance(self.answer, Several) else [self.answer]
        values = [part for part in parts if isinstance(part, Value)]
        return list(zip(marginals(self.update.posterior), values, strict=True))

    def claims(self) -> Iterable[Claim]:
        yield kernels.posterior_claim(self.update)
        yield from (HasMoment(member, self.which, part.exact) for member, part in self._parts)

    def explain(self) -> Iterable[Block]:
        yield from kernels.posterior_steps(self.update)
        family = self._parts[0][0].family
        letters = sympy.symbols(["m", "v"] if family.name == "normal" else ["alpha", "beta"])
        general = Member(family.name, tuple(letters))
        formula = constant_last(general.mean if self.which == "mean" else general.variance)
        lines = []
        for member, part in self._parts:
            numbers = formula
            for letter, value in zip(letters, member.parameters, strict=True):
                numbers = tree.replaced(numbers, constant_last(letter), tree.Exact(value))
            lines.append(
                equation(
                    part.subject,
                    *dict.fromkeys([self._shown(numbers), constant_last(part.exact, self.symbols.decimals)]),
                )
            )
        key = f"{self.which}-of-family" + ("-components" if len(lines) > 1 else "")
        yield step(rules.MOMENT, say(key, member=general.node(), formula=formula), *lines, claims=self.conclusion[1:])

    def _shown(self, node: Node) -> Node:
        if isinstance(node, tree.Exact):
            return constant_last(node.value, self.symbols.decimals)
        shown = tree.mapped(node, self._shown)
        return tree.Product(shown.factors, dotted=True) if isinstance(shown, tree.Product) else shown

    def mistakes(self) -> Iterator[Mistake]:
        right = self.update.posterior
        for identifier, sentence, member in wrong_posteriors(self.update):
            if is_proper(member, self.update):
                yield Mistake.giving(identifier, sentence, self._under(member))
        if self.which == "variance":
            roots = self._shaped(sympy.sqrt(part.exact) for _, part in self._parts)
            yield Mistake.giving("root-of-variance", say("mistake-root-of-variance"), roots)
        elif right.name != "dirichlet" and not mode_of(right).has(sympy.nan, sympy.zoo):
            yield Mistake.giving("mode-for-mean", say("mistake-mode-for-mean"), self.derived(mode_of(right)))


@dataclass(frozen=True)
class UnderPosterior(AboutPosterior):
    """Any other question about the variable is the ordinary one, in the model whose prior is the posterior."""

    term: Term

    names = ("expectation",)

    def _asked_of(self, member: Member) -> Question:
        return question_for(self.term, Setup(self.update.model_with(member), self.strategy))

    @cached_property
    def ordinary(self) -> Question:
        return self._asked_of(self.update.posterior)

    @property
    def label(self) -> Node:
        return kernels.labelled(replace(self.term, given=evidence.short_names(self.seen)))

    @property
    def prompt(self) -> Inline:
        return say("find", subject=replace(self.term, given=evidence.with_values(self.seen)))

    def solve(self) -> Answer:
        return self.derived(self.ordinary.answer.value)

    def conditions(self) -> Iterable[Expr]:
        return self.ordinary.conditions()

    def claims(self) -> Iterable[Claim]:
        yield kernels.posterior_claim(self.update)
        yield InModel(self.ordinary.model, value_is(self.term, self.answer.value))

    def explain(self) -> Iterable[Block]:
        yield from kernels.posterior_steps(self.update)
        yield step(rules.METHOD, say("under-the-posterior", x=kernels.greek(self.variable)))
        yield from in_model(self.ordinary.model, self.ordinary.explain())

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, member in wrong_posteriors(self.update):
            if is_proper(member, self.update):
                yield Mistake(identifier, sentence, functools.partial(self._under, member))
        if isinstance(self.term, tree.Probability):
            yield Mistake.giving("complement", say("mistake-complement"), self.derived(1 - self.answer.value))

    def _under(self, member: Member) -> Answer:
        return self.derived(self._asked_of(member).answer.value)
