"""How well a sampler does on some evidence: `acceptance_rate(J=t)` of rejection, and `weight_variance(J=t)` of weighting."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx
import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.named import Derived
from symbpgm.document.blocks import Block, Inline, equation, step, table
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete.marginal import rows_of
from symbpgm.inference.discrete.posterior import probability
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import MarkovNetwork, symbols_of
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.chains_of_samples import WeightsHave
from symbpgm.proof.findings.probabilities import value_is
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.discrete.partition import Partition
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.folding import MOST_TERMS
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_TWO = tree.Number("2")


def _read_evidence(setup: Setup, name: str, parser: Parser) -> dict[str, str]:
    if not setup.model.directed:
        raise SymbpgmError(f"'{name}' is about sampling from parents to children, so it needs a directed model.")

    def states() -> dict[str, str]:
        parser.take("|")
        return read_states(parser)

    return bracketed(parser, states)


class AcceptanceRate(ProbabilityQuestion):
    names = ("acceptance_rate",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, tree.events_of(_read_evidence(setup, name, parser)))

    @property
    def prompt(self) -> Inline:
        return say("find-acceptance-rate", evidence=self.events)

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say("kept-if-it-agrees", evidence=self.node))
        yield from super().explain()


@dataclass(frozen=True)
class WeightVariance(Question):
    """Of one sample's weight in likelihood weighting, which is importance sampling with the prior tables for its proposal."""

    evidence: Mapping[str, str]

    names = ("weight_variance",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, _read_evidence(setup, name, parser))

    @property
    def prompt(self) -> Inline:
        return say("find-weight-variance", evidence=tree.events_of(self.evidence))

    @cached_property
    def drawn(self) -> tuple[str, ...]:
        """The variables that the weight depends on, with their ancestors."""
        above = {name for each in self.evidence for name in nx.ancestors(graph_of(self.model), each)}
        return tuple(name for name in self.model.variables if name in above and name not in self.evidence)

    @cached_property
    def mean(self) -> Expr:
        return probability(self.model, tree.events_of(self.evidence), (), self.strategy)

    @cached_property
    def mean_square(self) -> Expr:
        def potential(table: Factor) -> Factor:
            squared = table.mapped(lambda entry: entry**2) if table.child in self.evidence else table
            return Potential(table.name, table.variables, squared.entries)

        network = self.model.recast(MarkovNetwork, map(potential, self.model.factors))
        return Partition(Setup(network, self.strategy), tree.events_of(self.evidence)).answer.value

    def _value(self, value: Expr) -> Derived:
        return Derived(symbols_of(self.model), tree.Row((tree.Variance(Var("w")),)), tidy(value, self.model.domain))

    def solve(self) -> Answer:
        return self._value(self.mean_square - self.mean**2)

    def claims(self) -> Iterable[Claim]:
        return [WeightsHave(self.evidence, self.mean_square, self.answer.value)]

    def _number(self, value: Expr) -> Node:
        return from_sympy(tidy(value, self.model.domain), self.model.decimals)

    def _rows(self) -> Iterator[tuple[Node, ...]]:
        for row in rows_of(self.model, self.drawn):
            states = dict(zip(self.drawn, row, strict=True)) | dict(self.evidence)
            tables = ([self.model.conditionals[name] for name in names] for names in (self.drawn, self.evidence))
            products = (sympy.Mul(*(each.entries[each.index(states)] for each in group)) for group in tables)
            yield *map(tree.State, row), *map(self._number, products)

    def explain(self) -> Iterable[Block]:
        w, evidence = Var("w"), tree.Probability(tree.events_of(self.evidence))
        is_small = math.prod(self.model.sizes[name] for name in self.drawn) <= MOST_TERMS
        listing = table((*map(Var, self.drawn), tree.Parameter("q"), w), self._rows()) if is_small else None
        mean, square = self._number(self.mean), self._number(self.mean_square)
        yield step(
            rules.LIKELIHOOD_WEIGHT,
            say("moments-of-weights"),
            listing,
            equation(tree.Row((tree.Expectation(w),)), evidence, mean),
            equation(tree.Row((tree.Expectation(tree.Power(w, _TWO)),)), square),
            claims=[value_is(evidence, self.mean), *self.conclusion],
        )
        variance = equation(
            tree.Row((tree.Variance(w),)), tree.minus(square, tree.Power(mean, _TWO)), self._number(self.answer.value)
        )
        yield step(rules.MOMENT, say("define-variance"), variance, claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("means-not-subtracted", say("mistake-means-not-subtracted"), self._value(self.mean_square))
        yield Mistake.giving(
            "mean-not-squared", say("mistake-mean-not-squared"), self._value(self.mean_square - self.mean)
        )
        yield Mistake.giving(
            "root-of-variance", say("mistake-root-of-variance"), self._value(sympy.sqrt(self.answer.value))
        )
