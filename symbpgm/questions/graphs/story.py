"""`model`: the student builds the model for a story, and it is held against the instructor's."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect, worst
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import judge_value
from symbpgm.document.blocks import Block, Inline, Paragraph, equation, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, maps, separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.discrete.posterior import ZeroProbability, probability
from symbpgm.notation import facts, tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions import overview
from symbpgm.questions.arguments import optional
from symbpgm.questions.folding import some
from symbpgm.questions.graphs.graph_question import GraphQuestion, pairs
from symbpgm.questions.graphs.story_answers import Built, read_built
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Setup
from symbpgm.questions.trails import cycle_node, edge_nodes, statement_node
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say


@dataclass(frozen=True)
class BuildTheModel(GraphQuestion):
    """A graph is right if it has the independences of the instructor's. `model(tables)` wants the numbers too."""

    wants_tables: bool = False

    names = ("model",)
    shows_model = False

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, bool(optional(parser, lambda: parser.expect("tables"), "")))

    def validate(self) -> None:
        if self.wants_tables and not self._has_tables:
            raise SymbpgmError("model(tables) needs a Bayesian network of discrete variables, with numbers.")

    @property
    def _has_tables(self) -> bool:
        return self.model.directed and self.model.has_numbers and not self.model.supports

    @property
    def prompt(self) -> Inline:
        if self.wants_tables:
            return say("ask-model-tables")
        return say("ask-model-directed" if self.model.directed else "ask-model-undirected")

    def setting(self) -> Iterable[Block]:
        return overview.names_and_states(self.model)

    def solve(self) -> Answer:
        edges = basics.edges_in_order(self.graph)
        shown: list[Block] = [Paragraph(say("edges-are", edges=some(edge_nodes(edges, self.model.directed))))]
        if self.wants_tables:
            shown += [
                block for factor in self.model.factors for block in overview.factor_blocks(factor, self.model.decimals)
            ]
        return Stated({"directed": self.model.directed, "edges": list(map(list, edges))}, shown)

    def claims(self) -> Iterable[Claim]:
        return [facts.EdgesAre(pairs(self.answer.value["edges"]), self.answer.value["directed"])]

    def explain(self) -> Iterator[Block]:
        sentence = say("arrows-from-causes" if self.model.directed else "edges-from-interactions")
        yield step(rules.GRAPH_OF_FACTORS, sentence, picture(self.model), claims=self.conclusion)
        product = equation(overview.joint(self.model), overview.factorization(self.model))
        if self.model.kind != "joint":
            yield step(rules.FACTORIZATION, say("from-graph"), product)
        if statements := list(itertools.islice(maps.basis(self.graph), 12)):
            listed = [say("bracketed", text=statement_node(each)) for each in statements]
            claims = [facts.Separated(*each) for each in statements]
            yield step(rules.MARKOV_PROPERTY, say("hold-against-the-story", statements=listed), claims=claims)

    def read(self, source: str) -> Built:
        return read_built(source, self.model)

    def judge(self, given: Built, rounding: Rounding) -> Judgement:
        if given.directed != self.model.directed and given.edges:
            return incorrect(say("edges-must-be-directed" if self.model.directed else "edges-must-be-undirected"))
        theirs = basics.make(self.graph, given.edges, self.model.directed)
        if self.model.directed and (cycle := basics.cycle(theirs)):
            return incorrect(say("has-cycle", cycle=cycle_node(theirs, cycle)))
        if untabled := given.entries and self._without_a_table(given):
            return incorrect(say("table-missing", name=Var(untabled[0])), diagnoses=["table-incomplete"])
        if false := _unshared(theirs, self.graph):
            return incorrect(self._about(false, "mistake-asserts-independence"), diagnoses=["asserts-independence"])
        if missed := _unshared(self.graph, theirs):
            return incorrect(self._about(missed, "mistake-misses-independence"), diagnoses=["misses-independence"])
        if not given.entries:
            return incorrect(say("tables-wanted"), diagnoses=["table-incomplete"]) if self.wants_tables else CORRECT
        if not self._has_tables:
            return Judgement("undecided", (say("no-numbers-to-compare"),))
        return self._on_the_tables(given, theirs, rounding)

    def _about(self, statement: Separation, key: str) -> Text:
        left, right, given = (some(map(Var, side)) for side in statement)
        condition = say("given-names", names=list(given)) if statement.given else ""
        return say(key, left=left, right=right, given=condition)

    def _without_a_table(self, given: Built) -> list[str]:
        children = {tree.mentioned(term)[0] for term in given.entries}
        return [name for name in self.model.variables if name not in children]

    def _on_the_tables(self, given: Built, graph: nx.DiGraph, rounding: Rounding) -> Judgement:
        """A row may leave out its last entry."""
        judgements = [CORRECT]
        for term, written in given.entries.items():
            try:
                true = probability(self.model, term.events, term.given, self.free_strategy)
            except ZeroProbability:
                continue
            judgements.append(judge_value(written, true, self.model.domain, rounding))
            if judgements[-1].verdict == "incorrect":
                return incorrect(say("not-that-value", term=term, value=written.node), diagnoses=["wrong-entry"])
        rows = Counter((tree.mentioned(term)[0], frozenset(term.given)) for term in given.entries)
        for child, states in self.model.variables.items():
            parents = list(graph.pred[child])
            for row in itertools.product(*(self.model.variables[name] for name in parents)):
                condition = tuple(map(tree.Is, parents, row))
                if rows[child, frozenset(condition)] < len(states) - 1:
                    missing = tree.Probability((Var(child),), condition)
                    return incorrect(say("row-missing", term=missing), diagnoses=["table-incomplete"])
        return worst(judgements)

    @property
    def form(self) -> Form:
        return "notation"


def _unshared(graph: nx.Graph, other: nx.Graph) -> Separation | None:
    """An independence that the first graph asserts and the other does not, between two single variables if one is."""
    shows = functools.partial(separation.separated, other)
    failed = next((each for each in maps.basis(graph) if not shows(each)), None)
    return None if failed is None else maps.narrowed(failed, shows)
