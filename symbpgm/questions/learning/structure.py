"""Learning the graph from data: the `score` of the model's own, and the search for a better `structure`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Self

import networkx as nx
import sympy

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Inline, Paragraph, step, table
from symbpgm.exact.numbers import fraction, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, moral
from symbpgm.learning import search
from symbpgm.learning.scores import LogScore, Scorer
from symbpgm.learning.search import EdgeSet, Move
from symbpgm.model.builder import graph_model
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.proof import rules
from symbpgm.proof.findings.scores import BestGraph, GreedyClimb, ScoreIs, Scoring
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional
from symbpgm.questions.folding import MOST_LISTED, brief, some
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Question, Setup
from symbpgm.questions.trails import cycle_node, edge_nodes
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_TIED_GRAPHS = 3_000


def _read_sample_size(parser: Parser) -> Fraction | None:
    if parser.expect("bic", "BIC", "bdeu", "BDeu").lower() == "bic":
        return None
    size = read_value(parser).value if parser.take("=") else sympy.S.One
    if not (size.is_Rational and size > 0 and max(size.p, size.q) <= 10**6):
        raise SymbpgmError("the equivalent sample size is a positive number of up to six digits.")
    return fraction(size)


@dataclass(frozen=True)
class GraphScore(Question):
    """`score(bic)`, `score(bdeu)`, or `score(bdeu=10)` for another equivalent sample size than 1."""

    sample_size: Fraction | None = None
    """BDeu's, or None for BIC."""

    names: ClassVar[Words] = ("score",)
    needs_discrete = needs_data = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: _read_sample_size(parser), None))

    def validate(self) -> None:
        if not self.model.directed:
            raise SymbpgmError(f"'{self.names[0]}' needs a directed graph. One with no edges is written graph: [].")

    @property
    def start(self) -> EdgeSet:
        return frozenset(self.model.edges)

    @cached_property
    def scoring(self) -> Scoring:
        """The checker's own."""
        return Scoring(self.data.observations, self.sample_size)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.model, self.data, self.sample_size, self.strategy.limits)

    @property
    def kind(self) -> Inline:
        return say("score-bdeu", size=brief(self.sample_size)) if self.sample_size else say("score-bic")

    @property
    def prompt(self) -> Inline:
        return say("find-score", score=self.kind)

    def solve(self) -> Answer:
        name = tree.State("BDeu" if self.sample_size else "BIC")
        return Value(self.model, name, search.total(self.scorer, self.start).value)

    def claims(self) -> Iterable[Claim]:
        return [ScoreIs(self.scoring, self.start, self.answer.value)]

    def score_claim(self, edges: EdgeSet) -> Claim:
        terms = {name: self.scorer.family(name, search.parents_in(edges, name)).value for name in self.model.variables}
        return ScoreIs(self.scoring, edges, search.total(self.scorer, edges).value, terms)

    def definition(self) -> Block:
        if self.sample_size:
            return step(rules.DEFINITION, say("define-bdeu", size=brief(self.sample_size)))
        return step(rules.DEFINITION, say("define-bic", size=brief(self.data.size)))

    def families(self, edges: EdgeSet) -> Block:
        rows = []
        for name in list(self.model.variables)[:MOST_LISTED]:
            parents = search.parents_in(edges, name)
            shown = tuple(tree.Var(each) for each in self.model.variables if each in parents)
            score = brief(self.scorer.family(name, parents).value)
            rows.append((tree.Var(name), shown, self.scorer.free_parameters(name, parents), score))
        return table(map(say, ("column-variable", "column-parents", "column-free", "column-score")), rows)

    def explain(self) -> Iterable[Block]:
        yield self.definition()
        yield step(
            rules.SCORE, say("score-by-family"), self.families(self.start), claims=[self.score_claim(self.start)]
        )


class Structure(GraphScore):
    names = ("structure",)
    methods = ("greedy", "exhaustive")

    @property
    def is_greedy(self) -> bool:
        return self.strategy.method != "exhaustive"

    @property
    def prompt(self) -> Inline:
        return say("find-greedy" if self.is_greedy else "find-best-graph", score=self.kind)

    @cached_property
    def steps(self) -> list[list[Move]]:
        """For each step of the climb, the moves that tie for the best gain. The first is the one taken."""
        return search.greedy(self.scorer, self.start) if self.is_greedy else []

    @cached_property
    def found(self) -> EdgeSet:
        if not self.is_greedy:
            return search.exhaustive(self.scorer)
        return self.steps[-1][0].edges if self.steps else self.start

    def graph(self, edges: Iterable[tuple[str, str]]) -> nx.DiGraph:
        return basics.make(self.model.variables, edges, directed=True)

    def solve(self) -> Answer:
        edges = sorted(self.found, key=lambda edge: [self.model.rank[name] for name in edge])
        score = search.total(self.scorer, self.found).value
        bare = graph_model(self.model.variables, edges, directed=True)
        model = replace(bare, positions=self.model.positions, title=self.model.title)
        data = {
            "edges": [list(edge) for edge in edges],
            "score": sympy_text(score),
            "moves": [{"move": tied[0].kind, "edge": list(tied[0].edge)} for tied in self.steps],
        }
        shown = say("structure-is", edges=some(edge_nodes(edges, directed=True)), score=brief(score))
        return Stated(model, [Paragraph(shown), picture(model)], data)

    def _move(self, move: Move) -> Inline:
        return say(f"move-{move.kind}", edge=edge_nodes([move.edge], directed=True))

    def claims(self) -> Iterable[Claim]:
        arrows = frozenset(self.answer.value.edges)
        yield ScoreIs(self.scoring, arrows, search.total(self.scorer, self.found).value)
        if self.is_greedy:
            on_the_way = [tied[0].edges for tied in self.steps[:-1]]
            yield GreedyClimb(self.scoring, [] if arrows == self.start else [*on_the_way, arrows])
        else:
            yield BestGraph(self.scoring, arrows)

    def explain(self) -> Iterable[Block]:
        yield self.definition()
        if not self.is_greedy:
            claims = [self.score_claim(self.found), *self.conclusion]
            yield step(rules.SEARCH, say("search-exhaustive"), self.families(self.found), claims=claims)
            return
        rows: list[tuple[Inline, ...]] = [
            (say("move-start"), "", brief(search.total(self.scorer, self.start).value), "")
        ]
        claims = [self.score_claim(self.start), *self.conclusion]
        for first, *others in self.steps[:MOST_LISTED]:
            after = brief(search.total(self.scorer, first.edges).value)
            rows.append((self._move(first), brief(first.gain.value), after, some(map(self._move, others), 3) or ""))
            claims.append(self.score_claim(first.edges))
        header = map(say, ("column-move", "column-gain", "column-score", "column-ties"))
        yield step(rules.SEARCH, say("search-greedy"), table(header, rows), claims=claims)
        for best in search.best_moves(self.scorer, self.found)[:1]:
            sentence = say("local-optimum", move=self._move(best), gain=brief(best.gain.value))
            yield step(rules.SEARCH, sentence, claims=[self.score_claim(best.edges), *self.conclusion])

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, directed=True)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        """Any graph to which the ties could have led is right, and so is any that is equivalent to one."""
        if not all(link.directed for link in given):
            return incorrect(say("edges-must-be-directed"))
        edges = frozenset((link.tail, link.head) for link in given)
        graph = self.graph(sorted(edges))
        if cycle := basics.cycle(graph):
            return incorrect(say("has-cycle", cycle=cycle_node(graph, cycle)))
        score = search.total(self.scorer, edges)
        if not self.is_greedy:
            is_best = score == search.total(self.scorer, self.found)
            return CORRECT if is_best else incorrect(say("score-lower", score=brief(score.value)))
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

    def _pattern(self, edges: EdgeSet) -> tuple[set[frozenset[str]], set[tuple[frozenset[str], str]]]:
        """The skeleton and the immoralities, which equivalent graphs share."""
        colliders = {
            (frozenset((each.first, each.second)), each.child) for each in moral.immoralities(self.graph(edges))
        }
        return {frozenset(edge) for edge in edges}, colliders

    @property
    def form(self) -> Form:
        return "arrows"
