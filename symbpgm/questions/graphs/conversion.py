"""Conversions that carry the numbers, and `factor_graph`. The value of a conversion is a model."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property

from sympy import Expr

from symbpgm.answers.base import Answer, Judgement
from symbpgm.answers.plain import Stated
from symbpgm.document.blocks import Block, Equation, Paragraph, ValueRow, equation, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.formats import own_yaml
from symbpgm.graphs import basics, chordal
from symbpgm.inference.discrete import conversions
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.factorizations import Factorization, read_factorization
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions import overview
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, values
from symbpgm.questions.graphs.graph_question import MOST_LISTED, GraphQuestion
from symbpgm.questions.graphs.relatives import judge_all, read_groups
from symbpgm.questions.graphs.triangulation import Triangulate
from symbpgm.questions.pictures import factor_picture, picture
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


class Converted(Answer):
    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def value(self) -> Model:
        return self.model

    def data(self) -> object:
        return own_yaml.as_data(self.model)

    def blocks(self) -> Iterable[Block]:
        return overview.blocks(self.model)


def _definitions(model: Model, new: Model, sources: Iterable[list[Factor]]) -> Iterator[Block]:
    variable = model.vocabulary.placeholder
    for factor, old in zip(new.factors, sources, strict=True):
        yield Equation((factor.node(variable), tree.product(each.node(variable) for each in old)), defines=True)
    product = [factor.node(variable) for factor in new.factors]
    yield equation(
        overview.joint(model), tree.product([tree.Quotient(tree.ONE, tree.Z)] * (not model.normalized) + product)
    )


class ToMarkov(GraphQuestion):
    """A Markov network keeps its factors apart, so it is also the factor graph."""

    names = ("to_markov", "to_factor_graph")
    needs_numbers = True

    def solve(self) -> Answer:
        return Converted(conversions.to_markov(self.model))

    def explain(self) -> Iterable[Block]:
        new = self.answer.value
        if new is self.model:
            yield step(say("already-markov"))
        else:
            yield step(
                say("tables-as-potentials"), *_definitions(self.model, new, ([factor] for factor in self.model.factors))
            )
        if self.model.normalized:
            yield step(say("z-is-one"), equation(tree.Z, tree.ONE))
        if self.name == "to_factor_graph":
            yield step(say("square-for-each"), factor_picture(new, new.factors))


class _ByTriangulation(Triangulate):
    needs_numbers = needs_discrete = True

    def read(self, source: str) -> object:
        return self.answer.read(source)


class ToChordal(_ByTriangulation):
    names = ("to_chordal",)

    @cached_property
    def cliques(self) -> list[tuple[str, ...]]:
        return chordal.junction_tree(self.graph, self.removals).cliques

    def solve(self) -> Answer:
        return Converted(conversions.to_cliques(self.model, self.cliques, self.free_strategy))

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        yield step(
            say("multiply-into-cliques"),
            *_definitions(self.model, self.answer.value, conversions.homes(self.model, self.cliques)),
        )


class ToBayesian(_ByTriangulation):
    names = ("to_bayesian",)

    @cached_property
    def posteriors(self) -> list[Posterior]:
        return conversions.family_posteriors(
            self.model, chordal.directed_along(self.graph, self.removals), self.free_strategy
        )

    def solve(self) -> Answer:
        return Converted(conversions.to_bayesian(self.model, self.posteriors))

    def conditions(self) -> Iterable[Expr]:
        return [condition for posterior in self.posteriors for condition in posterior.conditions()]

    def explain(self) -> Iterator[Block]:
        yield from super().explain()
        new = self.answer.value
        yield step(say("direct-backwards"), equation(overview.joint(self.model), overview.factorization(new)))
        yield step(
            say("derive-conditionals"),
            *itertools.chain.from_iterable(map(self._conditional, self.posteriors[:MOST_LISTED])),
        )
        if any(len(each.values) < len(factor.table) for each, factor in zip(self.posteriors, new.factors, strict=True)):
            yield step(say("unreachable-rows"))

    def _conditional(self, posterior: Posterior) -> Iterator[Block]:
        child, parents = tuple(map(Var, posterior.asked)), tuple(map(Var, posterior.context))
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

    def explain(self) -> Iterable[Block]:
        yield step(say("square-for-each"), Paragraph(overview.factorization(self.model)))
        clique = next((c for c in basics.maximal_cliques(self.undirected) if len(c) >= 3), None)
        if clique is None:
            yield step(say("no-ambiguous-clique"), picture(self.model, edges=self.undirected.edges, directed=False))
            return
        states = {name: self.model.variables[name] for name in clique[:3]}
        whole = [Factor("f", states)]
        pairs = [Factor(f"f{i}", dict(pair)) for i, pair in enumerate(itertools.combinations(states.items(), 2), 1)]
        nodes = [tree.product(factor.node() for factor in group) for group in (whole, pairs)]
        drawn = (factor_picture(self.model, group, node) for group, node in zip((whole, pairs), nodes, strict=True))
        yield step(say("ambiguous-clique", clique=tree.braced(states), whole=nodes[0], pairs=nodes[1]), *drawn)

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
