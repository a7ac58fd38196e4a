"""The steps of message passing: each message as a formula and as numbers."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from sympy import Expr

from symbpgm.document.blocks import (
    Block,
    Equation,
    Paragraph,
    ShownStep,
    ValueRow,
    equation,
    step,
    table,
    without_arithmetic,
)
from symbpgm.document.figures import Diagram, DrawnEdge, Frame, Vertex
from symbpgm.inference.discrete.marginal import Marginal, rows_of
from symbpgm.inference.discrete.propagation import Propagation, Route
from symbpgm.kernel.tables import Table, kernel_of
from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY
from symbpgm.notation import facts, tree
from symbpgm.notation.names import GREEK
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.discrete.candidates import MOST_CANDIDATES, Candidate, candidates_table
from symbpgm.questions.discrete.elimination_steps import Worked
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, first_shown, is_readable, values
from symbpgm.questions.pictures import MOST_NODES, tree_picture
from symbpgm.questions.trails import junction_tree_claim
from symbpgm.support.wording import Text, say

_MOST_MESSAGES = 40
# A maximum shows only its winning term, so it may have many more terms than a sum that is shown.
_MOST_SEARCHED = 2_000
States = Mapping[str, str]


def view_of(run: Marginal, numbers: Iterator[int] | None = None) -> Worked:
    """The explanation that suits the run: by messages, or by elimination."""
    if not (isinstance(run, Propagation) and run.clusters):
        return Worked(run, numbers)
    return PassedInLogs(run) if run.strategy.method == "max-sum" and run.maximize else Passed(run)


def normalized(run: Propagation, belief: Table) -> list[Expr]:
    """The belief's cells, each divided by their sum."""
    total = belief.cells.sum()
    return [kernel_of(run.model).value(cell, total) for cell in belief.cells.flat]


def _with_greek(name: str) -> str:
    return re.sub(r"^[A-Za-z]+", lambda letters: GREEK.get(letters[0], letters[0]), name)


class Passed(Worked):
    """Explains a marginal that was found by passing messages, on a factor tree or on a junction tree."""

    run: Propagation
    closing_key = "multiply-messages"

    def __init__(self, run: Propagation) -> None:
        super().__init__(run)
        self.on_cliques = run.strategy.method == "junction-tree"

    @cached_property
    def is_small(self) -> bool:
        return len(self.run.inward) <= _MOST_MESSAGES

    @property
    def letter(self) -> str:
        return "delta" if self.on_cliques else "mu"

    def head(self, link: Route) -> tree.Apply:
        """The message's name, such as μ_{φ1→B}(b)."""
        source, target = (_with_greek(self.run.clusters[end].name) for end in link)
        return tree.Apply(f"{self.letter}_{{{source}→{target}}}", tuple(map(self.var, self.run.separator(link))))

    def combined(self, factors: Iterable[Node], messages: Iterable[Node], are_numbers: bool = False) -> Node:
        return tree.product([*factors, *messages], dotted=are_numbers)

    def number(self, weight: Expr) -> Node:
        """How a message's entry is written."""
        return from_sympy(weight, self.model.decimals)

    def _body(self, cluster: int, beyond: int | None = None) -> Node:
        """The cluster's factors with its messages, except the one from `beyond`."""
        run = self.run
        factors = (run.factors[held].node(self.argument) for held in run.clusters[cluster].factors)
        return self.combined(factors, map(self.head, run.incoming(cluster, beyond)))

    def _reduced(self, cluster: int, keep: Sequence[str], beyond: int | None = None) -> Node:
        gone = (self.var(name) for name in self.run.clusters[cluster].scope if name not in keep)
        return tree.summed(gone, self._body(cluster, beyond), "max" if self.run.maximize else "sum")

    def _terms(self, cluster: int, result: Table, kept: States, beyond: int | None) -> Iterator[Candidate]:
        """The terms of one entry's sum, or of its maximum."""
        run = self.run
        held = run.clusters[cluster].factors
        messages = [run.messages[link] for link in run.incoming(cluster, beyond)]
        tables = [*(run.inputs[each] for each in held), *messages]
        for chosen in self._assignments([name for name in run.clusters[cluster].scope if name not in kept]):
            states = {**kept, **chosen}
            index = self.indices(states)
            entries = (self.number(self.product_at([message], states)) for message in messages)
            arithmetic = self.combined((self.cell(each, states) for each in held), entries, are_numbers=True)
            wins = kernel_of(self.model).is_zero(math.prod(table.at(index) for table in tables) - result.at(index))
            yield Candidate(kept, chosen, arithmetic, self.number(self.product_at(tables, states)), wins)

    def _row(self, cluster: int, result: Table, kept: States, beyond: int | None = None) -> ValueRow:
        gone = [name for name in self.run.clusters[cluster].scope if name not in kept]
        states, value = tuple(kept.values()), (self.number(self.product_at([result], kept)),)
        if math.prod(self.model.sizes[name] for name in gone) > (_MOST_SEARCHED if self.run.maximize else MOST_TERMS):
            return ValueRow(states, value)
        terms = self._terms(cluster, result, kept, beyond)
        if not (self.run.maximize and gone):
            return ValueRow(states, value, tree.add(each.arithmetic for each in terms))
        winner = next(each for each in terms if each.wins)
        return ValueRow(states, value, winner.arithmetic, note=tree.events_of(winner.chosen))

    def _candidates_at(self, cluster: int, result: Table, beyond: int | None = None) -> list[Block]:
        """The table of candidates, where a maximum is taken over a few."""
        scope = self.run.clusters[cluster].scope
        gone = [name for name in scope if name not in result.scope]
        if not (self.run.maximize and gone) or math.prod(self.model.sizes[name] for name in scope) > MOST_CANDIDATES:
            return []
        rows = self._assignments(result.scope)
        found = (each for kept in rows for each in self._terms(cluster, result, kept, beyond))
        return [candidates_table(self._body(cluster, beyond), tuple(map(self.var, (*result.scope, *gone))), found)]

    def _tabulated(self, head: Node, cluster: int, result: Table, beyond: int | None = None) -> list[Block]:
        if result.cells.size > MOST_ROWS:
            return [Paragraph(say("table-folded", rows=result.cells.size))]
        rows = [self._row(cluster, result, states, beyond) for states in self._assignments(result.scope)]
        pointer = say("column-pointer") if rows[0].note else None
        listing = values(tuple(map(self.var, result.scope)), (head,), rows, pointer)
        candidates = self._candidates_at(cluster, result, beyond)
        return [*candidates, without_arithmetic(listing) if candidates else listing]

    def _rounds(self, links: Sequence[Route]) -> dict[Route, int]:
        """A message goes in the round after the last of its inputs."""
        rounds: dict[Route, int] = {}
        for link in links:
            rounds[link] = 1 + max((rounds.get(other, 0) for other in self.run.incoming(*link)), default=0)
        return rounds

    def passing(self, links: Sequence[Route]) -> Iterator[ShownStep]:
        run = self.run
        run.send(links)
        if len(links) > _MOST_MESSAGES:
            largest = max(run.messages[link].cells.size for link in links)
            yield step(rules.METHOD, say("messages-folded", count=len(links), cells=largest))
            return
        rounds = self._rounds(links)
        for number in sorted(set(rounds.values())):
            blocks: list[Block] = []
            for link in sorted(link for link in links if rounds[link] == number):
                source, target = link
                head = self.head(link)
                body = self._reduced(source, run.separator(link), beyond=target)
                blocks.append(Equation((head, body), defines=True))
                only_passes_on = isinstance(body, tree.Apply) and not run.clusters[source].factors
                if not isinstance(body, tree.Number) and not only_passes_on:
                    blocks += self._tabulated(head, source, run.messages[link], beyond=target)
            sentence = say("cycle-first") if number == 1 else say("cycle-next", number=str(number))
            yield step(rules.MESSAGE, sentence, *blocks)

    @property
    def method_sentence(self) -> Text:
        return say("max-product" if self.run.maximize else "sum-product")

    def setting(self, links: Sequence[Route]) -> ShownStep:
        run = self.run
        observed = None
        if run.fixed:
            observed = Paragraph(say("evidence-picks-rows", evidence=list(tree.events_of(run.fixed))))
        if not self.on_cliques:
            has_a_root = links == run.inward and run.free
            root = Paragraph(say("root-is", root=self._label(run.roots[0]))) if has_a_root else None
            picture = self._picture(links)
            return step(rules.CLUSTER_TREE, self.method_sentence, observed, root, picture, claims=[self._is_a_tree()])
        rows = [
            (
                tree.Apply(each.name),
                tree.braced(each.scope),
                tuple(run.factors[i].node(self.argument) for i in each.factors),
            )
            for each in run.clusters[:MOST_ROWS]
        ]
        return step(
            rules.CLUSTER_TREE,
            say("on-junction-tree"),
            observed,
            table(("", say("column-clique"), say("column-holds")), rows),
            first_shown(len(run.clusters), MOST_ROWS),
            tree_picture(run.junctions) if run.free else None,
            claims=[self._is_a_junction_tree() if run.free else self._is_a_tree()],
        )

    def _is_a_tree(self) -> Claim:
        clusters = {str(place): BINARY for place in self.run.graph}
        links = [(str(a), str(b)) for a, b in self.run.graph.edges]
        return InModel(graph_model(clusters, links, directed=False), facts.Forest())

    def _is_a_junction_tree(self) -> Claim:
        """It is one of the graph that the evidence leaves."""
        run = self.run
        pairs = [pair for scope in run.scopes for pair in itertools.combinations(scope, 2)]
        left = graph_model({name: self.model.variables[name] for name in run.free}, pairs, directed=False)
        return InModel(left, junction_tree_claim(run.junctions))

    def _label(self, cluster: int) -> Node:
        node = self.run.clusters[cluster]
        return tree.Apply(node.name) if node.factors else Var(node.name)

    def _picture(self, links: Sequence[Route]) -> Block | None:
        clusters = self.run.clusters
        if len(clusters) > MOST_NODES:
            return None
        vertices = tuple(
            Vertex(str(i), self._label(i), "factor" if each.factors else "variable") for i, each in enumerate(clusters)
        )
        rounds = self._rounds(links)
        edges = []
        for a, b in self.run.graph.edges:
            sent = [link for link in rounds if link in ((a, b), (b, a))]
            tail, head = sent[0] if sent else (a, b)
            label = tree.joined(tree.Number(str(rounds[link])) for link in sent) if sent else None
            edges.append(DrawnEdge(str(tail), str(head), directed=bool(sent), label=label))
        goes_both_ways = len(links) > len(edges)
        # Laid out as an undirected graph, whose edges get room for their labels.
        frame = Frame(vertices, tuple(replace(edge, directed=False) for edge in edges))
        return Diagram(
            say("caption-both-ways" if goes_both_ways else "caption-messages"), vertices, tuple(edges), frame
        )

    def steps(self) -> Iterator[ShownStep]:
        yield self.setting(self.run.inward)
        yield from self.passing(self.run.inward)

    @property
    def backwards(self) -> list[str]:
        order = [*self.run.roots, *(target for _, target in self.run.outward)]
        return list(dict.fromkeys(name for cluster in order for name in self.run.clusters[cluster].scope))

    def last_lines(self) -> tuple[Text, list[Block]]:
        run = self.run
        title = say(self.closing_key)
        if not self.is_small or run.table.cells.size > MOST_ROWS:
            return title, [Paragraph(say("table-folded", rows=run.table.cells.size))]
        root, *others = run.roots
        is_one_tree = not others
        other_trees = [self._reduced(each, ()) for each in others]
        formula = equation(self.at_the_root, self.combined((), [*other_trees, self._reduced(root, run.keep)]))
        if is_one_tree:
            return title, [formula, *self._tabulated(self.at_the_root, root, run.table)]
        rows = [
            ValueRow(tuple(states.values()), (self.number(self.product_at([run.table], states)),))
            for states in self._assignments(run.keep)
        ]
        totals = values(self.variables, (self.at_the_root,), rows)
        return title, [formula, totals, *self._candidates_at(root, run.belief(root, run.keep))]

    @property
    def at_the_root(self) -> Node:
        """What the messages that reach the root give."""
        return self.subject

    def afterwards(self) -> Iterator[ShownStep]:
        run = self.run
        if self.on_cliques and run.keep and len(run.free) <= MOST_ROWS:
            rows = []
            claims = []
            for name, belief in run.every_marginal().items():
                chances = dict(zip(rows_of(self.model, [name]), normalized(run, belief), strict=True))
                claims.append(ValuesAre(tree.Probability((Var(name),), run.events), (name,), chances))
                for (state,), value in chances.items():
                    close = approximation(value)
                    shown = tree.Row(("≈", close)) if close else from_sympy(value, self.model.decimals)
                    rows.append((tree.Is(name, state), shown))
            if len(rows) <= 2 * MOST_ROWS and is_readable(*(row[1] for row in rows)):
                marginals = table(("", say("column-posterior")), rows)
                yield step(rules.BELIEF, say("outward-pass"), marginals, claims=claims)


class PassedInLogs(Passed):
    """Max-sum. Its messages are the logarithms of those of max-product, and so it has the same winners."""

    closing_key = "add-messages"

    @property
    def letter(self) -> str:
        return "lambda"

    @property
    def method_sentence(self) -> Text:
        return say("max-sum")

    @property
    def at_the_root(self) -> Node:
        return tree.log(self.subject)

    def combined(self, factors: Iterable[Node], messages: Iterable[Node], are_numbers: bool = False) -> Node:
        return tree.add([*map(_logarithm, factors), *messages])

    def number(self, weight: Expr) -> Node:
        return _logarithm(super().number(weight))


def _logarithm(weight: Node) -> Node:
    match weight:
        case tree.Call(function="exp"):
            return weight.argument
        case tree.ONE:
            return tree.ZERO
        case tree.ZERO:
            return tree.Negative(tree.Constant("oo"))
    return tree.log(weight)
