"""Conversions that carry the numbers, and `factor_graph`. The value of a conversion is a model."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sympy import Expr

from symbpgm.answers.base import Answer, Judgement, Reading
from symbpgm.answers.plain import Stated, judge_all
from symbpgm.document.blocks import Block, Equation, Paragraph, ValueRow, equation, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.formats import own_yaml
from symbpgm.graphs import basics, chordal
from symbpgm.inference.discrete import conversions
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.factor import BarePotential, Factor
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.factorizations import Factorization, read_factorization
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import SameDistribution
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions import overview
from symbpgm.questions.arguments import no_arguments
from symbpgm.questions.discrete.posterior_steps import impossible_rows
from symbpgm.questions.folding import MOST_LISTED, MOST_ROWS, values
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups
from symbpgm.questions.graphs.groups import read_groups
from symbpgm.questions.graphs.triangulation import Triangulate
from symbpgm.questions.pictures import factor_picture, picture
from symbpgm.questions.question import Form, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


class Converted(Answer):
    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def value(self) -> Model:
        return self.model

    def data(self) -> dict[str, object]:
        return own_yaml.as_data(self.model)

    def blocks(self) -> Iterable[Block]:
        return overview.blocks(self.model)

    def claims(self) -> Iterable[Claim]:
        return [SameDistribution(self.model)]


def _definitions(model: Model, new: Model, sources: Iterable[list[Factor]]) -> Iterator[Block]:
    """Each new factor as the product of the old ones that went into it, and then the joint in the new factors."""
    variable = model.vocabulary.placeholder
    for factor, old in zip(new.factors, sources, strict=True):
        yield Equation((factor.node(variable), tree.product(each.node(variable) for each in old)), defines=True)
    product = [factor.node(variable) for factor in new.factors]
    if not model.normalized:
        product.insert(0, tree.Quotient(tree.ONE, tree.Z))
    yield equation(overview.joint(model), tree.product(product))


@dataclass(frozen=True)
class ToMarkov(GraphQuestion):
    """A Markov network keeps its factors apart, so it is also the factor graph."""

    draws_factors: bool = False

    names = ("to_markov", "to_factor_graph")
    needs_numbers = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        no_arguments(parser)
        return cls(setup, draws_factors=name == "to_factor_graph")

    def solve(self) -> Answer:
        return Converted(conversions.to_markov(self.model))

    def explain(self) -> Iterable[Block]:
        new = self.answer.value
        if new is self.model:
            yield step(rules.SAME_DISTRIBUTION, say("already-markov"), claims=self.conclusion)
        else:
            yield step(
                rules.SAME_DISTRIBUTION,
                say("tables-as-potentials"),
                *_definitions(self.model, new, ([factor] for factor in self.model.factors)),
            )
        if self.model.normalized:
            yield step(rules.NORMALIZATION, say("z-is-one"), equation(tree.Z, tree.ONE))
        if self.draws_factors:
            scopes = facts.FactorScopes(tuple(factor.scope for factor in new.factors))
            yield step(
                rules.GRAPH_OF_FACTORS, say("square-for-each"), factor_picture(new, new.factors), claims=[scopes]
            )


class _ByTriangulation(Triangulate):
    needs_numbers = needs_discrete = True

    def claims(self) -> Iterable[Claim]:
        """The new model has the same distribution, and its graph is the triangulated one."""
        yield from self.answer.claims()
        yield self.fill_in(self.chords)
        triangulated = self.with_chords(self.chords)
        yield InModel(self.answer.value, facts.SameSkeleton(tuple(triangulated.edges), directed=False))

    def read(self, source: str) -> Reading:
        return self.answer.read(source)

    @property
    def form(self) -> Form:
        return "notation"


class ToChordal(_ByTriangulation):
    """One potential for each clique of the triangulated graph: the product of the factors that are assigned to it."""

    names = ("to_chordal",)

    @cached_property
    def cliques(self) -> list[tuple[str, ...]]:
        return chordal.junction_tree(self.graph, self.removals).cliques

    def solve(self) -> Answer:
        return Converted(conversions.to_cliques(self.model, self.cliques, self.free_strategy))

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        yield step(
            rules.SAME_DISTRIBUTION,
            say("multiply-into-cliques"),
            *_definitions(self.model, self.answer.value, conversions.homes(self.model, self.cliques)),
        )


class ToBayesian(_ByTriangulation):
    """Direct the triangulated graph, and find each P(child | parents) by inference in the old model."""

    names = ("to_bayesian",)

    @cached_property
    def posteriors(self) -> list[Posterior]:
        dag = chordal.directed_along(self.graph, self.removals)
        return conversions.family_posteriors(self.model, dag, [each.node for each in self.removals], self.free_strategy)

    def solve(self) -> Answer:
        return Converted(conversions.to_bayesian(self.model, self.posteriors))

    def conditions(self) -> Iterable[Expr]:
        return [condition for posterior in self.posteriors for condition in posterior.conditions()]

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        new = self.answer.value
        yield step(
            rules.DIRECTING, say("direct-backwards"), equation(overview.joint(self.model), overview.factorization(new))
        )
        lines = (block for posterior in self.posteriors[:MOST_LISTED] for block in self._conditional(posterior))
        yield step(rules.CONDITIONAL_PROBABILITY, say("derive-conditionals"), *lines)
        tables = zip(self.posteriors, new.factors, strict=True)
        with_gaps = [posterior for posterior, factor in tables if len(posterior.values) < len(factor.table)]
        if with_gaps:
            yield step(rules.ZERO_PROBABILITY, say("unreachable-rows"), claims=map(impossible_rows, with_gaps))

    def _conditional(self, posterior: Posterior) -> Iterator[Block]:
        child = tuple(map(Var, posterior.asked))
        parents = tuple(map(Var, posterior.context))
        node = tree.Probability(child, parents)
        weights = [tree.Probability(events, (), "P̃") if events else tree.Z for events in (child + parents, parents)]
        yield equation(node, tree.Quotient(*weights))
        if len(posterior.values) <= MOST_ROWS:
            rows = [ValueRow(row, (from_sympy(cell, self.model.decimals),)) for row, cell in posterior.values.items()]
            yield values(parents + child, (node,), rows)


class FactorGraph(GraphQuestion):
    names = ("factor_graph",)

    def solve(self) -> Answer:
        factors = factors_of(self.model)
        rows = ((factor.node(), tuple(map(Var, factor.scope))) for factor in factors[:MOST_LISTED])
        shown = [table(map(say, ("column-factor", "column-neighbours")), rows), factor_picture(self.model, factors)]
        return Stated([{"name": factor.name, "scope": list(factor.scope)} for factor in factors], shown)

    def claims(self) -> Iterable[Claim]:
        return [facts.FactorScopes(groups(each["scope"] for each in self.answer.value))]

    def explain(self) -> Iterable[Block]:
        yield step(
            rules.GRAPH_OF_FACTORS,
            say("square-for-each"),
            Paragraph(overview.factorization(self.model)),
            claims=self.conclusion,
        )
        # A triangle may stand for one factor or for three, which only the factor graph tells apart.
        clique = next((each for each in basics.maximal_cliques(self.undirected) if len(each) >= 3), None)
        if clique is None:
            yield step(
                rules.DEFINITION,
                say("no-ambiguous-clique"),
                picture(self.model, edges=self.undirected.edges, directed=False),
            )
            return
        states = {name: self.model.variables[name] for name in clique[:3]}
        whole = [BarePotential("f", states)]
        pairs = itertools.combinations(states.items(), 2)
        by_pairs = [BarePotential(f"f{number}", dict(pair)) for number, pair in enumerate(pairs, 1)]
        whole_product = tree.product(factor.node() for factor in whole)
        pairs_product = tree.product(factor.node() for factor in by_pairs)
        yield step(
            rules.DEFINITION,
            say("ambiguous-clique", clique=tree.braced(states), whole=whole_product, pairs=pairs_product),
            factor_picture(self.model, whole, whole_product),
            factor_picture(self.model, by_pairs, pairs_product),
        )

    def read(self, source: str) -> list[list[str]]:
        """Factors with their variables, or just the set of variables of each."""
        parser = Parser(source.replace("),", ")"), self.model.vocabulary)
        try:
            found: Factorization = read_factorization(parser, parser.name)
            parser.finish()
        except SymbpgmError:
            return read_groups(source, self.model)
        return [list(term.scope) for term in found.terms]

    def judge(self, given: list[list[str]], rounding: Rounding) -> Judgement:
        wanted = [set(factor.scope) for factor in factors_of(self.model)]
        return judge_all(list(map(set, given)), wanted, list(map(tree.braced, given)))
