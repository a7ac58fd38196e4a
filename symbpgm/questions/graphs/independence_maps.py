"""Graphs as maps of independences: `imap`, `perfect_map`, `minimal_imap`, `equivalent` and `complete`."""

import functools
import itertools
import warnings
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, YesNo, read_edges
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, ShownStep, equation, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, maps, moral, separation
from symbpgm.graphs.basics import Edge
from symbpgm.graphs.separation import Separation
from symbpgm.inference.discrete import product_test
from symbpgm.model.builder import graph_model
from symbpgm.notation import facts, tree
from symbpgm.notation.edges import Link
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Denied, Independent, whether
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions import overview
from symbpgm.questions.arguments import bracketed, optional
from symbpgm.questions.folding import MOST_LISTED, some
from symbpgm.questions.graphs import dependence
from symbpgm.questions.graphs.graph_question import GraphQuestion, TypedGraph, groups, pairs
from symbpgm.questions.pictures import immoralities_picture, picture
from symbpgm.questions.question import Form, Mistake, Proposition, Setup
from symbpgm.questions.trails import cycle_node, edge_nodes, open_trail_claims, open_witness, statement_node
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning
from symbpgm.support.wording import Text, say

MOST_EXHAUSTIVE = 10
_MOST_FOR_MINIMAL = 150
_MOST_FOR_COMPLETE = 200
_MOST_EDGES_SHOWN = 200


class Argued(NamedTuple):
    """Some sentences, and what they assert."""

    sentences: tuple[Text, ...]
    claims: Sequence[Claim]


class _MapQuestion(GraphQuestion):
    """The model's independences are those of its distribution, or of its graph where it has no numbers."""

    @cached_property
    def holds(self) -> maps.Holds:
        if self.model.has_numbers and self.model.supports:
            raise SymbpgmError(f"the question '{self.name}' needs discrete variables, or a model that is only a graph.")
        return functools.cache(lambda statement: product_test.is_true_of(self.model, statement, self.free_strategy))

    def false_claim(self, graph: nx.Graph) -> Separation | None:
        """An independence that the graph asserts and the model lacks."""
        statements = list(maps.basis(graph))
        failed = next((each for each in statements if not self.holds(each)), None)
        # An undirected graph's local statements imply the rest only if the distribution is positive.
        open_to_doubt = failed is None and not graph.is_directed() and not self._is_positive()
        if open_to_doubt and not all(separation.separated(self.graph, each) for each in statements):
            self._require_small()
            failed = next((each for each in maps.global_statements(graph) if not self.holds(each)), None)
        return None if failed is None else maps.narrowed(failed, self.holds)

    def _is_positive(self) -> bool:
        return not self.model.has_numbers or not any(factor.entries.has_zero for factor in self.model.factors)

    def _require_small(self) -> None:
        if len(self.graph) > MOST_EXHAUSTIVE:
            raise LimitError(
                f"this needs a test of every independence, which is done for at most {MOST_EXHAUSTIVE} variables."
            )

    def why_false(self, statement: Separation) -> Argued:
        asserted = statement_node(statement)
        opening = say("asserts-falsely", statement=asserted)
        if not self.model.has_numbers:
            trail = open_trail_claims(self.graph, statement)
            return Argued((opening, *open_witness(self.graph, statement)), [Denied(asserted), *trail])
        states = product_test.counterexample(
            self.model, asserted.left, asserted.right, asserted.given, self.free_strategy
        )
        differs = dependence.inequality(asserted, states or {})
        return Argued((opening, say("in-fact-dependent", inequality=differs)), [differs])

    def about(self, other: nx.Graph, claim: Claim) -> Claim:
        """The claim, made of another graph than the model's."""
        return InModel(graph_model(self.model.variables, list(other.edges), other.is_directed()), claim)

    def drawn(self, graph: nx.Graph, caption: Inline = None) -> Block | None:
        return picture(self.model, caption, edges=graph.edges, directed=graph.is_directed())

    def described(self, graph: nx.Graph) -> Inline:
        return some(edge_nodes(graph.edges, graph.is_directed())) if graph.edges else say("no-edges")

    def edges_answer(self, graph: nx.Graph) -> Answer:
        edges = basics.edges_in_order(graph)
        shown = Paragraph(say("edges-are", edges=some(edge_nodes(edges, graph.is_directed()), _MOST_EDGES_SHOWN)))
        return Stated({"directed": graph.is_directed(), "edges": list(map(list, edges))}, [shown, self.drawn(graph)])


@dataclass(frozen=True)
class IsMap(_MapQuestion):
    """A graph is an I-map if the model has every independence that it shows, and a perfect map if it has no other."""

    typed: TypedGraph | None = None
    """None for the model's own graph."""
    must_be_perfect: bool = False

    names = ("imap", "perfect_map")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        typed = bracketed(parser, lambda: TypedGraph.read(parser)) if parser.peek("(") else None
        return cls(setup, typed, must_be_perfect=name == "perfect_map")

    @property
    def name(self) -> str:
        return "perfect_map" if self.must_be_perfect else "imap"

    @cached_property
    def other(self) -> nx.Graph:
        return self.typed.on(self.model.variables) if self.typed else self.graph

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.name}", graph=self.described(self.other))

    def _unshown(self) -> Separation | None:
        """An independence that the model has and the other graph does not show."""
        shows = functools.partial(separation.separated, self.other)
        if missed := next((each for each in maps.basis(self.graph) if not shows(each)), None):
            return maps.narrowed(missed, shows)
        if not self.model.has_numbers:
            return None
        self._require_small()
        for statement in separation.pair_statements(list(self.graph)):
            if not shows(statement) and self.holds(statement):
                return statement
        return None

    @cached_property
    def objection(self) -> Argued | None:
        if failed := self.false_claim(self.other):
            why = self.why_false(failed)
            return why._replace(claims=[self.about(self.other, facts.Separated(*failed)), *why.claims])
        if self.must_be_perfect and (missed := self._unshown()):
            sentences = (say("not-shown", statement=statement_node(missed)), *open_witness(self.other, missed))
            trails = (self.about(self.other, claim) for claim in open_trail_claims(self.other, missed))
            return Argued(sentences, [statement_node(missed), *trails])
        return None

    def solve(self) -> Answer:
        sentence = say(f"is-not-{self.name}" if self.objection else f"is-{self.name}")
        if self.typed is None:
            note = say("own-graph-taken", name=self.name)
            warnings.warn(str(note), SymbpgmWarning, stacklevel=2)
            sentence = say("sentences", first=sentence, second=note)
        return YesNo(not self.objection, sentence)

    def claims(self) -> Iterable[Claim]:
        fact = facts.PerfectMap if self.must_be_perfect else facts.IMap
        return [whether(self.answer.value, fact(tuple(self.other.edges), self.other.is_directed()))]

    def explain(self) -> Iterable[Block]:
        target = say("of-distribution" if self.model.has_numbers else "of-graph")
        yield step(rules.DEFINITION, say(f"define-{self.name}", target=target), self.drawn(self.other))
        if self.objection:
            opening, *rest = self.objection.sentences
            yield step(rules.I_MAP, opening, *map(Paragraph, rest), claims=self.objection.claims)
            return
        if basis := list(itertools.islice(maps.basis(self.other), MOST_LISTED)):
            yield step(rules.I_MAP, say("basis-holds"), *(Display(statement_node(each)) for each in basis))
        yield step(rules.I_MAP, say(f"because-{self.name}"), claims=self.conclusion)

    @property
    def proposition(self) -> Proposition:
        return Proposition("imap")


def _read_kind(parser: Parser, default: str) -> str:
    return optional(parser, lambda: parser.expect("directed", "undirected"), default)


@dataclass(frozen=True)
class _DrawsGraph(_MapQuestion):
    """The answer is a graph, whose arrows must follow the order if the question gives one."""

    directed: bool = True

    takes_order = True

    @cached_property
    def order(self) -> Words:
        return tuple(self.full_order() if self.strategy.order else self.model.variables)

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, self.directed)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        if any(link.directed != self.directed for link in given):
            return incorrect(say("edges-must-be-directed" if self.directed else "edges-must-be-undirected"))
        graph = basics.make(self.graph, ((link.tail, link.head) for link in given), self.directed)
        if self.directed and (cycle := basics.cycle(graph)):
            return incorrect(say("has-cycle", cycle=cycle_node(graph, cycle)))
        backwards = [(a, b) for a, b in graph.edges if self.order.index(a) > self.order.index(b)]
        if self.directed and self.strategy.order and backwards:
            return incorrect(say("edge-backwards", edge=edge_nodes(backwards, directed=True)[0]))
        return self.judge_graph(graph)

    @abstractmethod
    def judge_graph(self, graph: nx.Graph) -> Judgement: ...

    @property
    def form(self) -> Form:
        return "arrows" if self.directed else "edges"


class MinimalMapQuestion(_DrawsGraph):
    """An I-map that can spare no edge. Unless `(undirected)`, it follows an order, by default the declared one."""

    names = ("minimal_imap",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, directed=_read_kind(parser, default="directed") == "directed")

    @property
    def prompt(self) -> Inline:
        if self.directed:
            return say("ask-minimal_imap", order=some(map(Var, self.order)))
        return say("ask-undirected-imap")

    @cached_property
    def found(self) -> nx.Graph:
        if len(self.order) > _MOST_FOR_MINIMAL:
            raise LimitError(f"a minimal I-map is built for at most {_MOST_FOR_MINIMAL} variables.")
        return self._directed_map() if self.directed else self._undirected_map()

    def _undirected_map(self) -> nx.Graph:
        """From the model's undirected graph, remove each edge without which it is still an I-map."""
        graph = self.undirected.copy()
        for edge in reversed(basics.edges_in_order(graph)):
            graph.remove_edge(*edge)
            if self.false_claim(graph):
                graph.add_edge(*edge)
        return graph

    def _directed_map(self) -> nx.Graph:
        """Each node's parents are a minimal set of earlier nodes that screens it off from the other earlier ones."""
        graph_shows = functools.partial(separation.separated, self.graph)
        edges = []
        for index, node in enumerate(self.order):
            earlier = self.order[:index]
            # The graph is cheap to ask, so it narrows the parents down before the numbers do.
            by_graph = maps.minimal_parents(node, earlier, graph_shows)
            parents = maps.minimal_parents(node, earlier, self.holds, by_graph)
            edges += [(parent, node) for parent in parents]
        return basics.make(self.graph, edges, directed=True)

    def solve(self) -> Answer:
        return self.edges_answer(self.found)

    def claims(self) -> Iterable[Claim]:
        return [facts.MinimalMap(pairs(self.answer.value["edges"]), self.directed, self.order)]

    def explain(self) -> Iterable[Block]:
        if not self.directed:
            yield step(rules.I_MAP, say("thin-undirected"), claims=self.conclusion)
            return
        rows = []
        for index, node in enumerate(self.order[:MOST_LISTED]):
            parents = tuple(self.found.pred[node])
            rest = tuple(other for other in self.order[:index] if other not in parents)
            reason = statement_node(Separation((node,), rest, parents)) if rest else say("all-needed")
            rows.append((Var(node), some(map(Var, parents)), reason))
        listing = table(map(say, ("column-variable", "column-parents", "column-reason")), rows)
        reasons = [reason for *_, reason in rows if isinstance(reason, Independent)]
        yield step(rules.I_MAP, say("choose-parents"), listing, claims=[*reasons, *self.conclusion])

    def judge_graph(self, graph: nx.Graph) -> Judgement:
        if failed := self.false_claim(graph):
            return incorrect(*self.why_false(failed).sentences)
        for edge in list(graph.edges):
            thinner = basics.make(graph, (other for other in graph.edges if other != edge), self.directed)
            if not self.false_claim(thinner):
                reason = say("edge-needless", edge=edge_nodes([edge], self.directed)[0])
                return incorrect(reason, diagnoses=["not-minimal"])
        return CORRECT


@dataclass(frozen=True)
class IsEquivalent(_MapQuestion):
    """Two graphs show the same independences exactly if they have the same skeleton and the same immoralities."""

    typed: TypedGraph

    names = ("equivalent",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, bracketed(parser, lambda: TypedGraph.read(parser)))

    @cached_property
    def other(self) -> nx.Graph:
        return self.typed.on(self.model.variables)

    @property
    def prompt(self) -> Inline:
        return say("ask-equivalent", graph=self.described(self.other))

    @cached_property
    def odd_edges(self) -> list[Edge]:
        """Those of one skeleton that the other lacks."""
        ours, theirs = (set(basics.edges_in_order(basics.skeleton(graph))) for graph in (self.graph, self.other))
        return basics.edges_in_order(basics.skeleton(self.graph), ours ^ theirs)

    @cached_property
    def immoralities(self) -> list[list[moral.Immorality]]:
        return [moral.immoralities(graph) if graph.is_directed() else [] for graph in (self.graph, self.other)]

    def _same_immoralities(self) -> bool:
        ours, theirs = self.immoralities
        return set(ours) == set(theirs)

    @cached_property
    def comparisons(self) -> list[ShownStep]:
        """What the skeletons show, and then what the immoralities do."""
        same_skeleton = facts.SameSkeleton(self.typed.edges, self.typed.directed)
        if self.odd_edges:
            sentence = say("skeletons-differ", edge=edge_nodes(self.odd_edges)[0])
            skeletons = (
                picture(self.model, caption, edges=graph.edges, directed=False) for graph, caption in self._both
            )
            return [step(rules.SKELETON, sentence, *skeletons, claims=[Denied(same_skeleton)])]
        ours, theirs = self.immoralities
        claims = [facts.Immoralities(groups(ours)), self.about(self.other, facts.Immoralities(groups(theirs)))]
        in_only_one = [each for each in ours + theirs if each not in ours or each not in theirs]
        if in_only_one:
            sentence = say("immoralities-differ", trail=_collider_node(in_only_one[0]))
        else:
            sentence = say("immoralities-agree", list=some(map(_collider_node, ours)))
        skeleton = picture(self.model, say("caption-skeleton"), directed=False)
        drawn = [immoralities_picture(self.model, ours)] if ours else []
        if in_only_one:
            captions = (caption for _, caption in self._both)
            drawn = [immoralities_picture(self.model, *each) for each in zip(self.immoralities, captions, strict=True)]
        return [
            step(rules.SKELETON, say("skeletons-agree"), skeleton, claims=[same_skeleton]),
            step(rules.IMMORALITY, sentence, *drawn, claims=claims),
        ]

    @property
    def _both(self) -> list[tuple[nx.Graph, Text]]:
        return [(self.graph, say("caption-model")), (self.other, say("caption-other"))]

    def solve(self) -> Answer:
        holds = not self.odd_edges and self._same_immoralities()
        return YesNo(holds, say("are-equivalent" if holds else "are-not-equivalent"))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, facts.Equivalent(self.typed.edges, self.typed.directed))]

    def explain(self) -> Iterable[Block]:
        yield step(rules.DEFINITION, say("define-equivalent"), *(self.drawn(*each) for each in self._both))
        yield from self.comparisons

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("skeleton-only", say("mistake-skeleton-only"), YesNo(not self.odd_edges))

    @property
    def proposition(self) -> Proposition:
        return Proposition(
            "equivalent", other_graph=PlainGraph(tuple(self.model.variables), self.typed.edges, self.typed.directed)
        )


def _collider_node(immorality: moral.Immorality) -> Node:
    return tree.Row((Var(immorality.first), "→", Var(immorality.child), "←", Var(immorality.second)))


class Complete(_DrawsGraph):
    """A complete graph shows no independence, so it is an I-map of every distribution."""

    names = ("complete",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        own = "directed" if setup.model.directed else "undirected"
        return cls(setup, directed=_read_kind(parser, default=own) == "directed")

    def validate(self) -> None:
        if len(self.order) > _MOST_FOR_COMPLETE:
            raise LimitError(f"a complete graph is written out for at most {_MOST_FOR_COMPLETE} variables.")

    @property
    def prompt(self) -> Inline:
        return say("ask-complete", kind=say("kind-directed" if self.directed else "kind-undirected"))

    def solve(self) -> Answer:
        return self.edges_answer(basics.make(self.graph, itertools.combinations(self.order, 2), self.directed))

    def claims(self) -> Iterable[Claim]:
        return [facts.CompleteGraph(pairs(self.answer.value["edges"]), self.directed, self.order)]

    def explain(self) -> Iterable[Block]:
        if self.directed:
            variables = {name: self.model.variables[name] for name in self.order}
            chain = graph_model(variables, list(itertools.combinations(self.order, 2)), directed=True)
            yield step(
                rules.CHAIN_RULE, say("chain-rule"), equation(overview.joint(self.model), overview.factorization(chain))
            )
        else:
            yield step(rules.I_MAP, say("one-clique", clique=tree.braced(self.order)), claims=self.conclusion)
        yield step(rules.I_MAP, say("asserts-nothing"), claims=self.conclusion)

    def judge_graph(self, graph: nx.Graph) -> Judgement:
        if graph.number_of_edges() == len(self.answer.value["edges"]):
            return CORRECT
        return incorrect(say("something-missing"))
