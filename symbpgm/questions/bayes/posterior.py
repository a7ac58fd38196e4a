"""`posterior(theta | x=(1, 0, 1))`, where the prior is conjugate. Any other is handed on to sums and integrals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import sympy
from sympy import Expr

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.base import Answer
from symbpgm.answers.named import Named
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import sign
from symbpgm.inference.bayes.conjugacy import Update
from symbpgm.inference.bayes.likelihood import Kernel
from symbpgm.model.conditionals import FamilyConditional, Normal, NormalConditional
from symbpgm.model.families import Member
from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.bayes import evidence, kernels
from symbpgm.questions.bayes.observed import OnObservations
from symbpgm.questions.continuous.densities import Density
from symbpgm.questions.question import DEVIATION, Lettered, Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

Wrong = tuple[str, Text, Member]
"""A mistake's id and its sentence, with the posterior that it gives."""


def has_families(model: Model) -> bool:
    """Whether it has a plate, or a continuous variable and a family other than the normal."""
    others = (
        each
        for each in model.factors
        if isinstance(each, FamilyConditional) and not isinstance(each, NormalConditional)
    )
    return model.has_numbers and (bool(model.plates) or (bool(model.supports) and any(True for _ in others)))


def conjugate_update(setup: Setup, names: Sequence[str], given: Sequence[Node]) -> Update | None:
    """The update of the one variable among the names, if it has a closed form."""
    model = setup.model
    if setup.data is not None and not model.plates:
        raise SymbpgmError("data are repeated observations, so put the observed variable in a plate, as x_i.")
    if len(names) != 1 or not model.directed or not evidence.are_plain(given):
        return None
    seen = evidence.observations(setup, given)
    if names[0] in seen.fixed:
        return None
    update = Update(seen, names[0], setup.strategy)
    return update if update.is_conjugate else None


def mode_of(member: Member) -> Expr:
    """By the usual formula, which holds where the peak is inside the range."""
    first, second = member.parameters
    return {"beta": (first - 1) / (first + second - 2), "gamma": (first - 1) / second, "normal": first}[member.name]


def wrong_posteriors(update: Update) -> Iterator[Wrong]:
    """Those that come from a wrong update, and so carry over into a mean, a mode or a prediction."""
    family, right = update.posterior
    if alone := update.member_with(update.likelihood):
        yield "prior-forgotten", say("mistake-prior-forgotten"), alone
        if family != "normal":
            counts = (
                (alone.parameters[0] - 1, alone.parameters[1])
                if family == "gamma"
                else [each - 1 for each in alone.parameters]
            )
            yield "prior-forgotten", say("mistake-prior-forgotten"), Member(family, tuple(counts))
    prior = update.member_with(Kernel.of(update.kernel.log - update.likelihood.log, update.unknowns))
    if prior:
        dropped = list(evidence.short_names(update.seen))
        yield "evidence-ignored", say("mistake-evidence-ignored", other=say("the-prior"), dropped=dropped), prior
    if family == "beta" and prior:
        trials = Member(family, (right[0], right[1] + right[0] - prior.parameters[0]))
        yield "trials-for-failures", say("mistake-trials-for-failures"), trials
    if family == "gamma":
        yield "scale-for-rate", say("mistake-scale-for-rate"), Member(family, (right[0], 1 / right[1]))
        if prior:
            rate = right[1] - prior.parameters[1] + 1 / prior.parameters[1]
            yield "scale-for-rate", say("mistake-prior-scale"), Member(family, (right[0], rate))
    if family in ("beta", "gamma") and prior:
        gains = [after - before for after, before in zip(right, prior.parameters, strict=True)]
        swapped = tuple(before + gain for before, gain in zip(prior.parameters, reversed(gains), strict=True))
        yield "counts-swapped", say("mistake-counts-swapped"), Member(family, swapped)


def is_proper(member: Member, update: Update) -> bool:
    positives = member.parameters[1:] if member.name == "normal" else member.parameters
    return all(sign(each, update.symbols.domain) not in (0, -1) for each in positives)


@dataclass(frozen=True)
class AboutPosterior(OnObservations):
    variable: str

    @cached_property
    def update(self) -> Update:
        return Update(self.seen, self.variable, self.strategy)

    @property
    def symbols(self) -> Symbols:
        return self.update.symbols

    @property
    def functions(self) -> Mapping[str, Expr]:
        likelihood, posterior = self.update.likelihood.log, self.update.kernel.log
        return {"likelihood": likelihood, "prior": posterior - likelihood, "posterior": posterior}

    @property
    def earlier_normals(self) -> Mapping[str, Sequence[Normal]]:
        prior = self.update.prior
        return {"prior": [Normal(*prior.parameters)]} if prior.name == "normal" else {}

    @cached_property
    def lettered(self) -> Sequence[Lettered]:
        """What a remark may set beside the answer. Of a normal, the mean is a part of the answer itself."""
        if self.update.is_conjugate and self.update.prior.name == self.update.posterior.name == "normal":
            return [Lettered("gain", [1 - self.update.posterior.variance / self.update.prior.variance])]
        if not self.update.is_conjugate or self.update.posterior.name not in ("beta", "gamma"):
            return ()
        prior, posterior = self.update.prior, self.update.posterior
        counts = Member(
            posterior.name, tuple(a - b for a, b in zip(posterior.parameters, prior.parameters, strict=False))
        )
        values = {"priormean": prior.mean, "(?:posterior)?mean": posterior.mean, "posteriormode": mode_of(posterior)}
        values |= {"variance": posterior.variance, DEVIATION: sympy.sqrt(posterior.variance)}
        if prior.name == posterior.name:
            values["mle"] = counts.mean
        if prior.name == posterior.name == "beta":
            values |= dict(zip(("successes", "failures"), counts.parameters, strict=True))
        own = self.answer.exact if isinstance(self.answer, Value) else None
        return [
            Lettered(name, [value], own is not None and is_zero(value - own, self.symbols.domain))
            for name, value in values.items()
            if not value.has(sympy.nan, sympy.zoo)
        ]


@dataclass(frozen=True)
class Posterior(AboutPosterior):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("coin"), "posterior(theta | x=(1, 0, 1))").value
    {'family': 'beta', 'parameters': [a + 2, b + 1]}
    """

    up_to_scale: bool = False
    as_density: bool = False

    names: ClassVar[Words] = ("posterior",)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        with evidence.reading_plates(parser, setup.model) as reader:
            reader.expect("(")
            events = as_declared(reader.events())
            given = as_declared(reader.events()) if reader.take("|") else ()
            up_to_scale = bool(reader.take(";") and reader.expect("unnormalized", "unnormalised"))
            reader.expect(")")
        are_bare = all(isinstance(event, Var) for event in events)
        if update := conjugate_update(setup, tree.mentioned(*events) if are_bare else (), given):
            return cls(setup, update.seen, update.name, up_to_scale)
        if up_to_scale:
            raise SymbpgmError("'unnormalized' is for a posterior in a named family, and this one is in none.")
        ordinary = evidence.written_out(setup, tree.Probability(events, given))
        return (
            PosteriorDensity(ordinary.setup, ordinary.events, ordinary.given)
            if isinstance(ordinary, Density)
            else ordinary
        )

    @property
    def label(self) -> Node:
        return kernels.posterior_label(self.update)

    @property
    def prompt(self) -> Inline:
        asked = tree.Probability((kernels.greek(self.variable),), evidence.with_values(self.seen))
        return say("find-kernel" if self.up_to_scale else "find-posterior", subject=asked)

    @cached_property
    def named(self) -> Named:
        prior = (tree.Probability((kernels.greek(self.variable),)), self.update.prior)
        answer = Named.of(self.symbols, self.label, self.variable, self.update.posterior)
        return replace(answer, up_to_scale=self.up_to_scale, is_named=not self.as_density, others=[prior])

    def solve(self) -> Answer:
        return self.named

    def claims(self) -> Iterable[Claim]:
        return [kernels.posterior_claim(self.update)]

    def explain(self) -> Iterable[Block]:
        return kernels.posterior_steps(self.update)

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, member in (
            *wrong_posteriors(self.update),
            *misread_parameters(self.update.posterior),
        ):
            if is_proper(member, self.update):
                yield Mistake.giving(identifier, sentence, self.named.instead(*member.parameters))


class PosteriorDensity(Density):
    """One that comes from integrals. Where it turns out normal, it is given by its parameters."""

    def solve(self) -> Answer:
        answer = super().solve()
        return replace(answer, is_named=True) if isinstance(answer, Analytic) else answer


def misread_parameters(right: Member) -> Iterator[Wrong]:
    family, (first, *others) = right
    if family == "normal":
        for identifier, spread in (
            ("deviation-for-variance", sympy.sqrt(others[0])),
            ("precision-for-variance", 1 / others[0]),
        ):
            yield identifier, say(f"mistake-{identifier}"), Member(family, (first, spread))
        return
    powers = (first - 1, *others) if family == "gamma" else tuple(each - 1 for each in right.parameters)
    yield "powers-for-parameters", say("mistake-powers-for-parameters"), Member(family, powers)
