"""What a Gaussian's precision tells: `independent(x; z | y)`, and the factors of `mean_field`."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.named import Named
from symbpgm.answers.plain import YesNo
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.equality import is_zero
from symbpgm.exact.matrices import inverse
from symbpgm.exact.tidy import tidy
from symbpgm.graphs.separation import Separation
from symbpgm.inference.gaussian.joint import Joint
from symbpgm.model.families import Member
from symbpgm.model.gaussians import Gaussian, Moments
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Independent
from symbpgm.notation.tree import Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.gaussians import AreMeanFieldUpdates, AreUncorrelated, HaveMoments
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared, optional
from symbpgm.questions.bayes.kernels import labelled
from symbpgm.questions.folding import MOST_ROWS, is_readable, names
from symbpgm.questions.gaussian.conditioning import OnGaussian, are_values
from symbpgm.questions.gaussian.joint_steps import joint_steps
from symbpgm.questions.gaussian.matrix_lines import Lines, inverted, letter
from symbpgm.questions.graphs.graph_question import require_disjoint
from symbpgm.questions.graphs.independence import read_independence, variables_of
from symbpgm.questions.graphs.separated import SeparationQuestion
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Proposition, Setup, given_text
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

_MOST_SWEEPS = 50


class _ByPrecision(OnGaussian):
    def precision_of(self, variables: Words) -> Joint:
        """Their marginal, with the precision in place of the covariance."""
        mean, covariance = self.joint.marginal(variables).moments
        return Joint(variables, Moments(mean, inverse(covariance, self.model.domain)), self.model.domain)

    def precision_steps(self, precision: Joint, drawn: Block | None) -> Iterator[Block]:
        lines, model, matrix = Lines(self.symbols.decimals), self.model, precision.moments.covariance
        claim = HaveMoments(model, list(map(Symbol, precision.names)), {}, precision=matrix)
        variables = tuple(names(precision.names))
        if isinstance(model, Gaussian) and model.given_by == "precision" and precision.names == self.joint.names:
            line = lines.line(letter("Lambda"), None, matrix)
            yield step(rules.PRECISION, say("precision-is-given", variables=variables), line, drawn, claims=[claim])
            return
        yield from joint_steps(model, self.joint, lines, drawn)
        covariance = lines.of(self.joint.block(precision.names, precision.names))
        line = lines.line(letter("Lambda"), inverted(covariance), matrix)
        yield step(rules.PRECISION, say("invert-covariance", variables=variables), line, claims=[claim])


@dataclass(frozen=True)
class GaussianIndependence(_ByPrecision):
    """A model with parameters has an independence only if it has it for all of their values."""

    statement: Independent

    names = ("independent",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        statement = read_independence(parser)
        if not all(isinstance(each, Var) for each in (*statement.left, *statement.right)) or not are_values(
            statement.given
        ):
            raise SymbpgmError("on a Gaussian, independence is asked of whole variables, as in independent(x; z | y).")
        return cls(setup, statement.given, statement)

    def validate(self) -> None:
        require_disjoint(*self.variables)

    @property
    def variables(self) -> Separation:
        return variables_of(self.statement)

    @property
    def prompt(self) -> Inline:
        return say("ask-independent", statement=self.statement)

    def _between(self, joint: Joint) -> dict[tuple[str, str], Expr]:
        """The entries that join the two sides and are not 0."""
        pairs = itertools.product(*self.variables[:2])
        return {(a, b): entry for a, b in pairs if not is_zero(entry := joint.block([a], [b])[0], self.model.domain)}

    @cached_property
    def deciding(self) -> Joint:
        """With nothing given the covariance decides, and otherwise the precision of all that is mentioned."""
        if not self.given:
            return self.joint
        mentioned = {name for side in self.variables for name in side}
        return self.precision_of(tuple(name for name in self.joint.names if name in mentioned))

    def solve(self) -> Answer:
        if not self._between(self.deciding):
            return YesNo(True, say("holds-in-distribution", statement=self.statement))
        return YesNo(
            False, say("fails-for-some" if self.model.parameters else "fails-in-distribution", statement=self.statement)
        )

    def claims(self) -> Iterable[Claim]:
        return [AreUncorrelated(self.model, *self.variables, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        left, right, given = self.variables
        drawn = picture(self.model, observed=given, asked=(*left, *right))
        if self.given:
            yield from self.precision_steps(self.deciding, drawn)
        else:
            yield from joint_steps(self.model, self.joint, Lines(self.symbols.decimals), drawn)
        finding = say("all-entries-zero", left=names(left), right=names(right))
        for (a, b), entry in list(self._between(self.deciding).items())[:1]:
            finding = say("entry-not-zero", a=Var(a), b=Var(b), value=from_sympy(entry, self.symbols.decimals))
        sentence = say("zero-precision" if self.given else "zero-covariance")
        yield step(rules.UNCORRELATED, sentence, Paragraph(finding), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        other = self.joint if self.given else self.precision_of(self.joint.names)
        yield Mistake.giving("wrong-matrix", say("mistake-wrong-matrix"), YesNo(not self._between(other)))

    @property
    def proposition(self) -> Proposition:
        return Proposition("independent", self.variables, lambda: SeparationQuestion(self.setup, self.variables).trails)


@dataclass(frozen=True)
class GaussianMeanField(_ByPrecision):
    """`mean_field(| z=1)` gives the fixed point, and `mean_field(2 | z=1)` the factors after two sweeps from means of 0."""

    sweeps: int | None = None

    names = ("mean_field",)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> "GaussianMeanField":
        def arguments() -> "GaussianMeanField":
            count = parser.number()
            given = as_declared(parser.events()) if parser.take("|") else ()
            if not are_values(given) or (count and (count.value.denominator != 1 or count.value < 1)):
                raise SymbpgmError("give a number of sweeps from 1, and then any values, as in mean_field(2 | z=1).")
            if count and count.value > _MOST_SWEEPS:
                raise LimitError(f"at most {_MOST_SWEEPS} sweeps are worked out. With no number, it gives their limit.")
            return cls(setup, given, int(count.value) if count else None)

        return optional(parser, arguments, None) or cls(setup, ())

    def validate(self) -> None:
        super().validate()
        if not self.free:
            raise SymbpgmError("every variable is observed, so there is nothing to approximate.")

    @property
    def free(self) -> Words:
        return tuple(name for name in self.model.variables if name not in self.values)

    @property
    def prompt(self) -> Inline:
        when = say("after-sweeps-from-zero", n=self.sweeps) if self.sweeps else say("at-the-fixed-point")
        return say("find-gaussian-factors", given=given_text(self.given), when=when)

    @cached_property
    def precision(self) -> Joint:
        return self.precision_of(self.joint.names)

    @cached_property
    def variances(self) -> dict[str, Expr]:
        return {name: tidy(1 / self.precision.block([name], [name])[0], self.model.domain) for name in self.free}

    @cached_property
    def means(self) -> list[dict[str, Expr]]:
        """m_i = μ_i − Σ_j Λ_ij (m_j − μ_j) / Λ_ii, over the other variables j."""
        if self.sweeps is None:
            return [dict(zip(self.free, self.conditioned(self.free, self.values).moments.mean, strict=True))] * 2
        centre = dict(zip(self.joint.names, self.joint.moments.mean, strict=True))
        found = [dict.fromkeys(self.free, sympy.S.Zero)]
        for _ in range(self.sweeps):
            latest = {**found[-1], **self.values}
            for name in self.free:
                pulls = (
                    self.precision.block([name], [other])[0] * (latest[other] - centre[other])
                    for other in latest
                    if other != name
                )
                latest[name] = tidy(centre[name] - self.variances[name] * sympy.Add(*pulls), self.symbols.domain)
            found.append({name: latest[name] for name in self.free})
        return found

    def _shaped(self, variances: dict[str, Expr]) -> Several:
        parts = {}
        for name in self.free:
            member = Member("normal", (self.means[-1][name], variances[name]))
            subject = labelled(tree.Apply("q", (Var(name),)))
            parts[name] = Named.of(self.symbols, subject, name, member)
        return Several(parts)

    def solve(self) -> Answer:
        return self._shaped(self.variances)

    def claims(self) -> Iterable[Claim]:
        parameters = {name: part["parameters"] for name, part in self.answer.value.items()}
        last = {name: mean for name, (mean, _) in parameters.items()}
        means = [*self.means[:-1], last] if self.sweeps else [last, last]
        return [
            AreMeanFieldUpdates(self.model, self.values, means, {name: each[1] for name, each in parameters.items()})
        ]

    def explain(self) -> Iterable[Block]:
        yield from self.precision_steps(self.precision, picture(self.model, observed=self.values))
        m_i, m_j, mu_i, mu_j, own, between = map(
            tree.Parameter, ("m_i", "m_j", "mu_i", "mu_j", "Lambda_ii", "Lambda_ij")
        )
        pulls = tree.Sum((Var("j"),), tree.product([between, tree.minus(m_j, mu_j)]))
        update = tree.Row((m_i, "=", tree.minus(mu_i, tree.product([tree.Quotient(tree.ONE, own), pulls]))))
        sentence = say("gaussian-factors", variance=tree.Quotient(tree.ONE, own))
        yield step(rules.MEAN_FIELD, sentence, Display(update), claims=self.conclusion)
        if self.sweeps is None:
            yield step(rules.ITERATION, say("fixed-point-is-mean"), claims=self.conclusion)
            return
        rows = (
            [from_sympy(each, self.symbols.decimals) for each in means.values()] for means in self.means[:MOST_ROWS]
        )
        shown = [(count, *row) for count, row in enumerate(rows) if is_readable(*row)]
        header = (say("column-step"), *(tree.Expectation(Var(name)) for name in self.free))
        yield step(rules.ITERATION, say("from-zero-means"), table(header, shown), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        covariance = self.conditioned(self.free, self.values).moments.covariance
        marginal = {name: covariance[place, place] for place, name in enumerate(self.free)}
        yield Mistake.giving("marginal-variance", say("mistake-marginal-variance"), self._shaped(marginal))
        precisions = {name: 1 / variance for name, variance in self.variances.items()}
        yield Mistake.giving("precision-for-variance", say("mistake-precision-for-variance"), self._shaped(precisions))
