"""`reverse(A -> B)`: turning an arrow round, so that the network keeps its distribution."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx
from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.document.blocks import Block, Inline, Paragraph, ValueRow, equation, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics
from symbpgm.graphs.basics import Edge
from symbpgm.inference.discrete import conversions
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.conditionals import bare_conditional
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.edges import Link, read_links
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import SameDistribution
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.discrete.posterior_steps import impossible_rows
from symbpgm.questions.folding import MOST_ROWS, some, values
from symbpgm.questions.graphs.graph_question import GraphQuestion, pairs
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Setup
from symbpgm.questions.trails import cycle_node, edge_nodes
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Reverse(GraphQuestion):
    """Each end of the arrow gets the other's parents. The value is the new model, and its JSON lists every arrow."""

    arrow: Edge

    names = ("reverse",)
    needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        start = parser.skip()
        _, links = read_links(parser, parser.name)
        if len(links) != 1 or not links[0].directed:
            parser.fail(say("one-arrow"), start)
        parser.expect(")")
        return cls(setup, (links[0].tail, links[0].head))

    def validate(self) -> None:
        a, b = self.arrow
        if not self.arrows.has_edge(a, b):
            hint = f" It has {b} -> {a}." if self.arrows.has_edge(b, a) else ""
            raise SymbpgmError(f"the graph has no arrow {a} -> {b}.{hint}")
        others = basics.make(self.graph, (edge for edge in self.model.edges if edge != self.arrow), directed=True)
        if nx.has_path(others, a, b):
            cycle = " -> ".join([*nx.shortest_path(others, a, b), a])
            raise SymbpgmError(f"reversing {a} -> {b} would make the cycle {cycle}. Reverse another arrow of it first.")

    @property
    def prompt(self) -> Inline:
        return say("ask-reverse", arrow=edge_nodes([self.arrow], directed=True)[0])

    @cached_property
    def new_graph(self) -> nx.DiGraph:
        a, b = self.arrow
        shared = basics.in_order(self.graph, {*self.arrows.pred[a], *self.arrows.pred[b]} - {a})
        kept = [edge for edge in self.model.edges if edge[1] not in self.arrow]
        return basics.make(
            self.graph, [*kept, (b, a), *((parent, end) for parent in shared for end in self.arrow)], directed=True
        )

    @property
    def added(self) -> list[Edge]:
        return [
            edge
            for edge in basics.edges_in_order(self.new_graph)
            if set(edge) != set(self.arrow) and edge not in self.model.edges
        ]

    def _term(self, child: str) -> tree.Probability:
        variable = self.model.vocabulary.placeholder
        return tree.Probability((variable(child),), tuple(map(variable, self.new_graph.pred[child])))

    @cached_property
    def posteriors(self) -> dict[str, Posterior]:
        terms = {name: self._term(name) for name in self.arrow if self.model.has_numbers}
        return {
            name: Posterior(self.model, term.events, term.given, self.free_strategy) for name, term in terms.items()
        }

    @cached_property
    def new_model(self) -> Model:
        model = self.model
        if model.has_numbers:
            new = {name: conversions.table_of(model, posterior) for name, posterior in self.posteriors.items()}
        else:
            families = {name: (*self.new_graph.pred[name], name) for name in self.arrow}
            new = {
                name: bare_conditional({each: model.variables[each] for each in family})
                for name, family in families.items()
            }
        return model.recast(BayesianNetwork, (new.get(factor.scope[-1], factor) for factor in model.factors))

    def solve(self) -> Answer:
        arrows = basics.edges_in_order(self.new_graph)
        shown = Paragraph(say("edges-are", edges=some(edge_nodes(arrows, directed=True))))
        return Stated(self.new_model, [shown], json={"directed": list(map(list, arrows))})

    def conditions(self) -> Iterable[Expr]:
        return [condition for posterior in self.posteriors.values() for condition in posterior.conditions()]

    def claims(self) -> Iterator[Claim]:
        listed = self.answer.data()
        assert isinstance(listed, dict)
        yield facts.Reversal(self.arrow, pairs(listed["directed"]))
        yield InModel(self.answer.value, facts.EdgesAre(pairs(listed["directed"]), directed=True))
        if self.model.has_numbers:
            yield SameDistribution(self.answer.value)

    def explain(self) -> Iterator[Block]:
        a, b = self.arrow
        variable = self.model.vocabulary.placeholder
        joint = tree.product(self.model.conditionals[name].node(variable) for name in self.arrow)
        yield step(
            rules.REVERSAL,
            say("share-the-parents", a=Var(a), b=Var(b), edges=some(edge_nodes(self.added, directed=True))),
            picture(self.model, edges=self.new_graph.edges, added=self.added, asked=self.arrow),
            claims=self.conclusion[:1],
        )
        yield step(
            rules.SUM_RULE, say("new-marginal", a=Var(a), b=Var(b)), *self._table(b, tree.Sum((variable(a),), joint))
        )
        yield step(rules.BAYES, say("new-conditional", a=Var(a)), *self._table(a, tree.Quotient(joint, self._term(b))))
        with_gaps = [
            each
            for name, each in self.posteriors.items()
            if len(each.values) < len(self.new_model.conditionals[name].table)
        ]
        if with_gaps:
            yield step(rules.ZERO_PROBABILITY, say("unreachable-rows"), claims=map(impossible_rows, with_gaps))

    def _table(self, child: str, formula: Node) -> Iterator[Block]:
        term = self._term(child)
        yield equation(term, formula)
        cells = self.posteriors[child].values if self.posteriors else {}
        if 0 < len(cells) <= MOST_ROWS:
            rows = [ValueRow(row, (from_sympy(cell, self.model.decimals),)) for row, cell in cells.items()]
            yield values(tuple(map(self.model.vocabulary.placeholder, self.posteriors[child].variables)), (term,), rows)

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, directed=True)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        if not all(link.directed for link in given):
            return incorrect(say("edges-must-be-directed"))
        listed = basics.make(self.graph, ((link.tail, link.head) for link in given), directed=True)
        missing = [arrow for arrow in basics.edges_in_order(self.new_graph) if arrow not in listed.edges]
        extra = [arrow for arrow in basics.edges_in_order(listed) if arrow not in self.new_graph.edges]
        if cycle := basics.cycle(listed):
            return incorrect(say("has-cycle", cycle=cycle_node(listed, cycle)))
        if extra:
            return incorrect(say("does-not-belong", item=edge_nodes(extra, directed=True)[0]))
        if missing and set(missing) <= set(self.added):
            return incorrect(say("mistake-parents-not-shared"), diagnoses=["parents-not-shared"])
        return incorrect(say("list-every-arrow")) if missing else CORRECT

    @property
    def form(self) -> Form:
        return "arrows"
