"""Learning the graph from data: the `score` of the model's own, and the search for a better `structure`."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import networkx as nx
import sympy

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Paragraph, step, table
from symbpgm.exact.numbers import fraction, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, moral
from symbpgm.learning import search
from symbpgm.learning.scores import LogScore, Scorer
from symbpgm.learning.search import EdgeSet, Move
from symbpgm.model.builder import graph_model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.questions.graphs.graph_question import MOST_LISTED, some
from symbpgm.questions.learning.fitting import brief
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Question, optional
from symbpgm.questions.trails import cycle_node, edge_nodes
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_TIED_GRAPHS = 3_000


class GraphScore(Question):
    """`score(bic)`, `score(bdeu)`, or `score(bdeu=10)` for another equivalent sample size than 1."""

    names: ClassVar[tuple[str, ...]] = ("score",)
    needs_discrete = needs_data = True

    def parse(self, parser: Parser) -> None:
        self.sample_size = optional(parser, lambda: self._kind(parser), None)
        if not self.model.directed:
            raise SymbpgmError(f"'{self.name}' needs a directed graph. One with no edges is written graph: [].")
        self.start: EdgeSet = frozenset(self.model.edges)

    def _kind(self, parser: Parser) -> Fraction | None:
        if parser.expect("bic", "BIC", "bdeu", "BDeu").lower() == "bic":
            return None
        size = read_value(parser).value if parser.take("=") else sympy.S.One
        if not (size.is_Rational and size > 0 and max(size.p, size.q) <= 10**6):
            raise SymbpgmError("the equivalent sample size is a positive number of up to six digits.")
        return fraction(size)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.model, self.data, self.sample_size, self.strategy.limits)

    @property
    def kind(self) -> object:
        return say("score-bdeu", size=brief(self.sample_size)) if self.sample_size else say("score-bic")

    @property
    def prompt(self) -> object:
        return say("find-score", score=self.kind)

    def solve(self) -> Answer:
        return Value(
            self.model, tree.State("BDeu" if self.sample_size else "BIC"), search.total(self.scorer, self.start).value
        )

    def definition(self) -> Block:
        return step(
            say("define-bdeu", size=brief(self.sample_size))
            if self.sample_size
            else say("define-bic", size=brief(self.data.size))
        )

    def families(self, edges: EdgeSet) -> Block:
        rows = []
        for name in list(self.model.variables)[:MOST_LISTED]:
            parents = search.parents_in(edges, name)
            shown = tuple(tree.Var(each) for each in self.model.variables if each in parents)
            score = brief(self.scorer.family(name, parents).value)
            rows.append((tree.Var(name), shown, self.scorer.free_parameters(name, parents), score))
        return table(map(say, ("column-variable", "column-parents", "column-free", "column-score")), rows)

    def explain(self) -> Iterable[Block]:
        yield from (self.definition(), step(say("score-by-family"), self.families(self.start)))


class Structure(GraphScore):
    names = ("structure",)
    methods = ("greedy", "exhaustive")

    @property
    def is_greedy(self) -> bool:
        return self.strategy.method != "exhaustive"

    @property
    def prompt(self) -> object:
        return say("find-greedy" if self.is_greedy else "find-best-graph", score=self.kind)

    @cached_property
    def steps(self) -> list[list[Move]]:
        return search.greedy(self.scorer, self.start) if self.is_greedy else []

    @cached_property
    def found(self) -> EdgeSet:
        return (
            search.exhaustive(self.scorer)
            if not self.is_greedy
            else self.steps[-1][0].edges
            if self.steps
            else self.start
        )

    def graph(self, edges: Iterable[tuple[str, str]]) -> nx.DiGraph:
        return basics.make(self.model.variables, edges, directed=True)

    def solve(self) -> Answer:
        edges = sorted(self.found, key=lambda edge: [self.model.rank[name] for name in edge])
        score = search.total(self.scorer, self.found).value
        model = replace(
            graph_model(self.model.variables, edges, True), positions=self.model.positions, title=self.model.title
        )
        data = {
            "edges": [list(edge) for edge in edges],
            "score": sympy_text(score),
            "moves": [{"move": tied[0].kind, "edge": list(tied[0].edge)} for tied in self.steps],
        }
        shown = say("structure-is", edges=some(edge_nodes(edges, True)), score=brief(score))
        return Stated(model, [Paragraph(shown), picture(model)], data)

    def _move(self, move: Move) -> object:
        return say(f"move-{move.kind}", edge=edge_nodes([move.edge], True))

    def explain(self) -> Iterable[Block]:
        yield self.definition()
        if not self.is_greedy:
            yield step(say("search-exhaustive"), self.families(self.found))
            return
        rows = [(say("move-start"), "", brief(search.total(self.scorer, self.start).value), "")]
        for first, *others in self.steps[:MOST_LISTED]:
            after = brief(search.total(self.scorer, first.edges).value)
            rows.append((self._move(first), brief(first.gain.value), after, some(map(self._move, others), 3) or ""))  # type: ignore[arg-type]
        yield step(
            say("search-greedy"), table(map(say, ("column-move", "column-gain", "column-score", "column-ties")), rows)
        )
        for best in search.best_moves(self.scorer, self.found)[:1]:
            yield step(say("local-optimum", move=self._move(best), gain=brief(best.gain.value)))

    def read(self, source: str) -> Any:
        return read_edges(source, self.model, directed=True)

    def judge(self, given: Any, rounding: Rounding) -> Judgement:
        """Any graph to which the ties could have led is right, and so is any that is equivalent to one."""
        if not all(link.directed for link in given):
            return incorrect(say("edges-must-be-directed"))
        edges = frozenset((link.tail, link.head) for link in given)
        if cycle := basics.cycle(graph := self.graph(sorted(edges))):
            return incorrect(say("has-cycle", cycle=cycle_node(graph, cycle)))
        score = search.total(self.scorer, edges)
        if not self.is_greedy:
            return (
                CORRECT
                if score == search.total(self.scorer, self.found)
                else incorrect(say("score-lower", score=brief(score.value)))
            )
        if self._pattern(edges) == self._pattern(self.found):
            return CORRECT
        if better := [move for move in search.best_moves(self.scorer, edges) if move.gain > LogScore()]:
            witness = say("can-improve", move=self._move(better[0]))
        else:
            witness = say("not-reached")
        ends, complete = search.greedy_ends(self.scorer, self.start, _MOST_TIED_GRAPHS)
        if self._pattern(edges) in map(self._pattern, ends):
            return CORRECT
        return incorrect(witness) if complete else Judgement("undecided")

    def _pattern(self, edges: EdgeSet) -> tuple[object, object]:
        colliders = {
            (frozenset((each.first, each.second)), each.child) for each in moral.immoralities(self.graph(edges))
        }
        return {frozenset(edge) for edge in edges}, colliders
