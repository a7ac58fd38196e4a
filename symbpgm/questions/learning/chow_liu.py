"""`chow_liu`: the tree that is nearest to the data, or to the model's own distribution."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import networkx as nx
from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, read_edges
from symbpgm.document.blocks import Block, Inline, Paragraph, step, table
from symbpgm.exact.numbers import rational
from symbpgm.exact.rounding import Rounding
from symbpgm.exact.sign import sign
from symbpgm.graphs import basics, moral
from symbpgm.graphs.basics import Edge
from symbpgm.inference.algebra.information import Joint
from symbpgm.inference.discrete.marginal import DependsOnParameters
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.tree import Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.trees import BestTree, InformationsAre, Observations
from symbpgm.proof.steps import Claim
from symbpgm.questions import overview
from symbpgm.questions.folding import MOST_LISTED, first_shown, some
from symbpgm.questions.graphs.graph_question import pairs
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Question
from symbpgm.questions.trails import edge_nodes
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

# What one entry of a pair's table counts as, against the limit on cells.
_CELLS_PER_ENTRY = 5_000


class ChowLiu(Question):
    """A spanning tree with the greatest sum of mutual informations. Any tree that ties with it is right."""

    names = ("chow_liu",)
    needs_discrete = takes_data = allows_cycles = True

    def validate(self) -> None:
        if self.setup.data is None and not self.model.has_numbers:
            raise SymbpgmError(
                "the question 'chow_liu' needs data, or a model with numbers. Give data with --data FILE.csv."
            )
        if self.setup.data is not None and not self.data.is_complete:
            raise SymbpgmError("the question 'chow_liu' needs data with no missing value.")
        entries = sum(map(math.prod, itertools.combinations(self.model.sizes.values(), 2)))
        self.strategy.limits.require("cells", entries * _CELLS_PER_ENTRY, f"{entries:,} logarithms count as {{}} cells")

    @property
    def prompt(self) -> Inline:
        return say("ask-chow_liu" if self.setup.data is None else "ask-chow_liu-of-data")

    def setting(self) -> Iterable[Block]:
        if self.setup.data is None:
            return overview.blocks(self.model)
        return [*overview.names_and_states(self.model), overview.data_table(self.data)]

    def _information(self, pair: Edge) -> Expr:
        if self.setup.data is None:
            chances = Posterior(self.model, tuple(map(Var, pair)), (), self.free_strategy).values
        else:
            counts = self.data.tally(pair).items()
            chances = {tuple(map(str, row)): rational(count / self.data.size) for row, count in counts}
        joint = Joint(pair, chances, self.model.domain)
        return joint.total(joint.information_terms(pair[:1], pair[1:], ()))

    @cached_property
    def weights(self) -> dict[Edge, Expr]:
        return {pair: self._information(pair) for pair in itertools.combinations(self.model.variables, 2)}

    def _compared(self, one: Edge, other: Edge) -> int:
        found = sign(self.weights[one] - self.weights[other], self.model.domain)
        if found is None:
            raise DependsOnParameters("the tree may depend on the parameters. Give them values with --set.")
        return found

    @cached_property
    def ranking(self) -> list[Edge]:
        """The most informative pair first. A tie goes by the order of declaration."""
        return sorted(self.weights, key=functools.cmp_to_key(self._compared), reverse=True)

    @cached_property
    def chosen(self) -> list[Edge]:
        return _kruskal(self.ranking)

    def solve(self) -> Answer:
        edges = [pair for pair in self.weights if pair in self.chosen]
        shown = Paragraph(say("edges-are", edges=some(edge_nodes(edges))))
        return Stated({"edges": list(map(list, edges))}, [shown, picture(self.model, edges=edges, directed=False)])

    @property
    def _observations(self) -> Observations | None:
        return None if self.setup.data is None else self.data.observations

    def claims(self) -> Iterable[Claim]:
        return [BestTree(pairs(self.answer.value["edges"]), self._observations)]

    def _shown(self, pair: Edge) -> tree.Node:
        close = approximation(self.weights[pair])
        return tree.Row(("≈", close)) if close else from_sympy(self.weights[pair])

    def explain(self) -> Iterator[Block]:
        yield step(rules.METHOD, say("chow-liu-method"))
        if not self.weights:
            return
        shown = self.ranking[:MOST_LISTED]
        last = self.ranking.index(self.chosen[-1])

        def outcome(pair: Edge) -> Inline:
            if pair in self.chosen:
                return say("edge-taken")
            return say("edge-closes-a-loop") if self.ranking.index(pair) < last else ""

        rows = ((edge_nodes([pair])[0], self._shown(pair), outcome(pair)) for pair in shown)
        yield step(
            rules.SPANNING_TREE,
            say("rank-the-pairs" if self.setup.data is None else "rank-the-pairs-of-data"),
            table((say("column-pair"), say("column-information"), ""), rows),
            first_shown(len(self.ranking), MOST_LISTED),
            claims=[
                InformationsAre({pair: self.weights[pair] for pair in shown}, self._observations),
                *self.conclusion,
            ],
        )

    def read(self, source: str) -> list[Link]:
        return read_edges(source, self.model)

    def judge(self, given: list[Link], rounding: Rounding) -> Judgement:
        """It may be given as arrows that lead away from a root."""
        graph = basics.make(self.model.variables, ((link.tail, link.head) for link in given), directed=False)
        arrows = basics.make(graph, ((link.tail, link.head) for link in given if link.directed), directed=True)
        if not nx.is_tree(graph):
            return incorrect(say("mistake-no-spanning-tree"), diagnoses=["no-spanning-tree"])
        if moral.immoralities(arrows):
            return incorrect(say("one-parent-each"))
        edges = basics.edges_in_order(graph)
        if self._ties_with(edges, self.chosen):
            return CORRECT
        if self._ties_with(edges, _kruskal(self.ranking[::-1])):
            return incorrect(say("mistake-least-information"), diagnoses=["least-information"])
        return incorrect(say("another-tree-is-better"))

    def _ties_with(self, edges: Sequence[Edge], others: Sequence[Edge]) -> bool:
        """Two best trees have the same weights, one by one."""
        rank: Callable[[Edge], int] = self.ranking.index
        return not any(map(self._compared, sorted(edges, key=rank), sorted(others, key=rank)))

    @property
    def form(self) -> Form:
        return "edges"


def _kruskal(ranking: Sequence[Edge]) -> list[Edge]:
    joined = nx.utils.UnionFind()
    chosen = []
    for a, b in ranking:
        if joined[a] != joined[b]:
            joined.union(a, b)
            chosen.append((a, b))
    return chosen
