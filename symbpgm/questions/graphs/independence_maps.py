"""Graphs as maps of independences: `imap`, `perfect_map`, `minimal_imap`, `equivalent` and `complete`."""

import functools
import itertools
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, YesNo, read_edges
from symbpgm.document.blocks import Block, Display, Paragraph, equation, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, maps, moral, separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.discrete import product_test
from symbpgm.model.builder import graph_model
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.questions import overview
from symbpgm.questions.graphs import dependence
from symbpgm.questions.graphs.graph_question import MOST_LISTED, GraphQuestion, some
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, bracketed, optional
from symbpgm.questions.trails import cycle_node, edge_nodes, open_witness, statement_node, trail_node
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import Text, say

MOST_EXHAUSTIVE = 10


class _MapQuestion(GraphQuestion):
    """The model's independences are those of its distribution, or of its graph where it has no numbers."""

    @cached_property
    def holds(self) -> maps.Holds:
        if self.model.has_numbers and self.model.supports:
            raise SymbpgmError(f"the question '{self.name}' needs discrete variables, or a model that is only a graph.")
        return functools.cache(lambda statement: product_test.holds(self.model, statement, self.free_strategy))

    def false_claim(self, graph: nx.Graph) -> Separation | None:
        """An independence that the graph asserts and the model lacks."""
        statements = list(maps.basis(graph))
        failed = next((each for each in statements if not self.holds(each)), None)
        open_to_doubt = failed is None and not graph.is_directed() and not self._is_positive()
        if open_to_doubt and not all(separation.separated(self.graph, each) for each in statements):
            self._require_small()
            failed = next((each for each in maps.global_statements(graph) if not self.holds(each)), None)
        return failed and maps.narrowed(failed, self.holds)

    def _is_positive(self) -> bool:
        return not self.model.has_numbers or not any(f.entries.has_zero for f in self.model.factors)

    def _require_small(self) -> None:
        if len(self.graph) > MOST_EXHAUSTIVE:
            raise LimitError(
                f"this needs a test of every independence, which is done for at most {MOST_EXHAUSTIVE} variables."
            )

    def why_false(self, statement: Separation) -> tuple[Text, ...]:
        claim = say("asserts-falsely", statement=statement_node(statement))
        if not self.model.has_numbers:
            return (claim, *open_witness(self.graph, statement))
        left, right, given = ([Var(name) for name in side] for side in statement)
        states = product_test.counterexample(self.model, left, right, given, self.free_strategy) or {}
        return claim, say("in-fact-dependent", inequality=dependence.inequality(left, right, given, states))

    def drawn(self, graph: nx.Graph, caption: object = None) -> Block | None:
        return picture(self.model, caption, edges=graph.edges, directed=graph.is_directed())

    def described(self, graph: nx.Graph) -> object:
        return some(edge_nodes(graph.edges, graph.is_directed())) if graph.edges else say("no-edges")

    def edges_answer(self, graph: nx.Graph) -> Answer:
        edges = basics.edges_in_order(graph)
        shown = Paragraph(say("edges-are", edges=some(edge_nodes(edges, graph.is_directed()), 200)))
        return Stated({"directed": graph.is_directed(), "edges": list(map(list, edges))}, [shown, self.drawn(graph)])


class IsMap(_MapQuestion):
    names = ("imap", "perfect_map")

    def parse(self, parser: Parser) -> None:
        self.other = bracketed(parser, lambda: self.typed_graph(parser)) if parser.peek("(") else self.graph

    @property
    def prompt(self) -> object:
        return say(f"ask-{self.name}", graph=self.described(self.other))

    def _unshown(self) -> Separation | None:
        """An independence that the model has and the other graph does not show."""
        shows = functools.partial(separation.separated, self.other)
        if missed := next((each for each in maps.basis(self.graph) if not shows(each)), None):
            return maps.narrowed(missed, shows)
        if not self.model.has_numbers:
            return None
        self._require_small()
        return next(
            (each for each in separation.pair_statements(list(self.graph)) if not shows(each) and self.holds(each)),
            None,
        )

    @cached_property
    def verdict(self) -> YesNo:
        if failed := self.false_claim(self.other):
            return YesNo(False, say(f"is-not-{self.name}"), self.why_false(failed))
        if self.name == "perfect_map" and (missed := self._unshown()):
            witness = (say("not-shown", statement=statement_node(missed)), *open_witness(self.other, missed))
            return YesNo(False, say("is-not-perfect_map"), witness)
        return YesNo(True, say(f"is-{self.name}"), (say(f"because-{self.name}"),))

    def solve(self) -> Answer:
        return self.verdict

    def explain(self) -> Iterable[Block]:
        target = say("of-distribution" if self.model.has_numbers else "of-graph")
        yield step(say(f"define-{self.name}", target=target), self.drawn(self.other))
        if self.verdict.holds and (basis := list(itertools.islice(maps.basis(self.other), MOST_LISTED))):
            yield step(say("basis-holds"), *(Display(statement_node(each)) for each in basis))
        yield step(self.verdict.witness[0], *map(Paragraph, self.verdict.witness[1:]))


class _DrawsGraph(_MapQuestion):
    """The answer is a graph, whose arrows must follow the order if the question gives one."""

    takes_order = True
    directed: bool
    order: list[str]

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model, self.directed)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        if any(link.directed != self.directed for link in given):
            return incorrect(say("edges-must-be-directed" if self.directed else "edges-must-be-undirected"))
        graph = basics.make(self.graph, (link[:2] for link in given), self.directed)
        if self.directed and (cycle := basics.cycle(graph)):
            return incorrect(say("has-cycle", cycle=cycle_node(graph, cycle)))
        backwards = [(a, b) for a, b in graph.edges if self.order.index(a) > self.order.index(b)]
        if self.directed and self.strategy.order and backwards:
            return incorrect(say("edge-backwards", edge=edge_nodes(backwards, True)[0]))
        return self.judge_graph(graph)

    @abstractmethod
    def judge_graph(self, graph: nx.Graph) -> Judgement: ...


class MinimalMap(_DrawsGraph):
    """Directed, for an order that is the declared one by default, or with `(undirected)` from the blankets."""

    names = ("minimal_imap",)

    def parse(self, parser: Parser) -> None:
        self.directed = optional(parser, lambda: parser.expect("directed", "undirected"), "directed") == "directed"
        self.order = self.full_order() if self.strategy.order else list(self.model.variables)

    @property
    def prompt(self) -> object:
        return (
            say("ask-minimal_imap", order=some(map(Var, self.order))) if self.directed else say("ask-undirected-imap")
        )

    @cached_property
    def found(self) -> nx.Graph:
        if len(self.order) > 150:
            raise LimitError("a minimal I-map is built for at most 150 variables.")
        if not self.directed:
            graph = self.undirected.copy()
            for edge in basics.edges_in_order(graph)[::-1]:
                graph.remove_edge(*edge)
                if self.false_claim(graph):
                    graph.add_edge(*edge)
            return graph
        edges = []
        for index, node in enumerate(self.order):
            by_graph = maps.minimal_parents(
                node, self.order[:index], functools.partial(separation.separated, self.graph)
            )
            edges += [(parent, node) for parent in maps.minimal_parents(node, self.order[:index], self.holds, by_graph)]
        return basics.make(self.graph, edges, directed=True)

    def solve(self) -> Answer:
        return self.edges_answer(self.found)

    def explain(self) -> Iterable[Block]:
        if not self.directed:
            yield step(say("thin-undirected"))
            return
        rows = []
        for index, node in enumerate(self.order[:MOST_LISTED]):
            parents = tuple(self.found.pred[node])
            rest = tuple(other for other in self.order[:index] if other not in parents)
            rows.append(
                (
                    Var(node),
                    some(map(Var, parents)),
                    statement_node(Separation((node,), rest, parents)) if rest else say("all-needed"),
                )
            )
        yield step(say("choose-parents"), table(map(say, ("column-variable", "column-parents", "column-reason")), rows))

    def judge_graph(self, graph: nx.Graph) -> Judgement:
        if failed := self.false_claim(graph):
            return incorrect(*self.why_false(failed))
        for edge in list(graph.edges):
            if not self.false_claim(
                basics.make(graph, (other for other in graph.edges if other != edge), self.directed)
            ):
                return incorrect(
                    say("edge-needless", edge=edge_nodes([edge], self.directed)[0]), diagnoses=["not-minimal"]
                )
        return CORRECT


class Equivalent(_MapQuestion):
    names = ("equivalent",)

    def parse(self, parser: Parser) -> None:
        self.other = bracketed(parser, lambda: self.typed_graph(parser))
        self.graphs = (self.graph, self.other)

    @property
    def prompt(self) -> object:
        return say("ask-equivalent", graph=self.described(self.other))

    @cached_property
    def findings(self) -> list[tuple[bool, Text]]:
        """What the skeletons show, and then what the immoralities do."""
        ours, theirs = (set(basics.edges_in_order(basics.skeleton(graph))) for graph in self.graphs)
        if ours != theirs:
            edge = basics.edges_in_order(basics.skeleton(self.graph), ours ^ theirs)[0]
            return [(False, say("skeletons-differ", edge=edge_nodes([edge])[0]))]
        found = [moral.immoralities(graph) if graph.is_directed() else [] for graph in self.graphs]
        nodes = [
            [trail_node(g, [a, child, b]) for a, b, child in each] for g, each in zip(self.graphs, found, strict=True)
        ]
        if odd := [node for node in nodes[0] + nodes[1] if node not in nodes[0] or node not in nodes[1]]:
            return [(True, say("skeletons-agree")), (False, say("immoralities-differ", trail=odd[0]))]
        return [(True, say("skeletons-agree")), (True, say("immoralities-agree", list=some(nodes[0])))]

    def solve(self) -> Answer:
        holds = self.findings[-1][0]
        return YesNo(
            holds, say("are-equivalent" if holds else "are-not-equivalent"), tuple(text for _, text in self.findings)
        )

    def explain(self) -> Iterable[Block]:
        yield step(
            say("define-equivalent"),
            self.drawn(self.graph, say("caption-model")),
            self.drawn(self.other, say("caption-other")),
        )
        yield from (step(text) for _, text in self.findings)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("skeleton-only", say("mistake-skeleton-only"), lambda: YesNo(self.findings[0][0]))


class Complete(_DrawsGraph):
    names = ("complete",)

    def parse(self, parser: Parser) -> None:
        own = "directed" if self.model.directed else "undirected"
        self.directed = optional(parser, lambda: parser.expect("directed", "undirected"), own) == "directed"
        self.order = self.full_order() if self.strategy.order else list(self.model.variables)
        if len(self.order) > 200:
            raise LimitError("a complete graph is written out for at most 200 variables.")

    @property
    def prompt(self) -> object:
        return say("ask-complete", kind=say("kind-directed" if self.directed else "kind-undirected"))

    def solve(self) -> Answer:
        return self.edges_answer(basics.make(self.graph, itertools.combinations(self.order, 2), self.directed))

    def explain(self) -> Iterable[Block]:
        if self.directed:
            chain = graph_model(
                {name: self.model.variables[name] for name in self.order},
                list(itertools.combinations(self.order, 2)),
                True,
            )
            yield step(say("chain-rule"), equation(overview.joint(self.model), overview.factorization(chain)))
        else:
            yield step(say("one-clique", clique=tree.braced(self.order)))
        yield step(say("asserts-nothing"))

    def judge_graph(self, graph: nx.Graph) -> Judgement:
        return (
            CORRECT
            if graph.number_of_edges() == len(self.answer.value["edges"])
            else incorrect(say("something-missing"))
        )
