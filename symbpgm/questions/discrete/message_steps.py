"""The steps of message passing: each message as a formula and as numbers."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from sympy import Expr

from symbpgm.document.blocks import Block, Equation, Paragraph, ShownStep, ValueRow, equation, step, table
from symbpgm.document.figures import Diagram, DrawnEdge, Vertex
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
from symbpgm.questions.discrete.elimination_steps import Worked
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, first_shown, is_readable, values
from symbpgm.questions.pictures import MOST_NODES, tree_picture
from symbpgm.questions.trails import junction_tree_claim
from symbpgm.support.wording import Text, say

_MOST_MESSAGES = 40
# A maximum shows only its winning term, so it may have many more terms than a sum that is shown.
_MOST_SEARCHED = 2_000


def view_of(run: Marginal, numbers: Iterator[int] | None = None) -> Worked:
    """The explanation that suits the run: by messages, or by elimination."""
    return Passed(run) if isinstance(run, Propagation) and run.clusters else Worked(run, numbers)


def normalized(run: Propagation, belief: Table) -> list[Expr]:
    """The belief's cells, each divided by their sum."""
    total = belief.cells.sum()
    return [kernel_of(run.model).value(cell, total) for cell in belief.cells.flat]


def _with_greek(name: str) -> str:
    return re.sub(r"^[A-Za-z]+", lambda letters: GREEK.get(letters[0], letters[0]), name)


class Passed(Worked):
    """Explains a marginal that was found by passing messages, on a factor tree or on a junction tree."""

    run: Propagation

    def __init__(self, run: Propagation) -> None:
        super().__init__(run)
        self.on_cliques = run.strategy.method == "junction-tree"

    @cached_property
    def is_small(self) -> bool:
        return len(self.run.inward) <= _MOST_MESSAGES

    def head(self, link: Route) -> tree.Apply:
        """The message's name, such as μ_{φ1→B}(b)."""
        source, target = (_with_greek(self.run.clusters[end].name) for end in link)
        letter = "delta" if self.on_cliques else "mu"
        name = f"{letter}_{{{source}→{target}}}"
        return tree.Apply(name, tuple(map(self.var, self.run.separator(link))))

    def _product(self, cluster: int, keep: Sequence[str], beyond: int | None = None) -> Node:
        """The cluster's factors times its messages, except the one from `beyond`, summed down to `keep`."""
        run = self.run
        parts = [run.factors[held].node(self.argument) for held in run.clusters[cluster].factors]
        body = tree.product([*parts, *map(self.head, run.incoming(cluster, beyond))])
        gone = (self.var(name) for name in run.clusters[cluster].scope if name not in keep)
        return tree.summed(gone, body, "max" if run.maximize else "sum")

    def _row(self, cluster: int, result: Table, states: Mapping[str, str], beyond: int | None = None) -> ValueRow:
        run = self.run
        held = run.clusters[cluster].factors
        messages = [run.messages[link] for link in run.incoming(cluster, beyond)]
        gone = [name for name in run.clusters[cluster].scope if name not in states]
        count = math.prod(self.model.sizes[name] for name in gone)
        most_choices = _MOST_SEARCHED if run.maximize else MOST_TERMS
        choices = self._assignments(gone) if count <= most_choices else []

        def term(rest: Mapping[str, str]) -> Node:
            at = {**states, **rest}
            cells = [*(self.cell(each, at) for each in held), *(self.entry(message, at) for message in messages)]
            return tree.product(cells, dotted=True)

        def wins(rest: Mapping[str, str]) -> bool:
            index = self.indices({**states, **rest})
            weight = math.prod(table.at(index) for table in [*(run.inputs[each] for each in held), *messages])
            return kernel_of(self.model).is_zero(weight - result.at(index))

        value = (self.entry(result, states),)
        if not choices:
            return ValueRow(tuple(states.values()), value)
        if not (run.maximize and gone):
            return ValueRow(tuple(states.values()), value, tree.add(map(term, choices)))
        winner = next(filter(wins, choices))
        return ValueRow(tuple(states.values()), value, term(winner), note=tree.events_of(winner))

    def _tabulated(self, head: Node, cluster: int, result: Table, beyond: int | None = None) -> Block:
        if result.cells.size > MOST_ROWS:
            return Paragraph(say("table-folded", rows=result.cells.size))
        rows = [self._row(cluster, result, states, beyond) for states in self._assignments(result.scope)]
        pointer = say("column-pointer") if rows[0].note else None
        return values(tuple(map(self.var, result.scope)), (head,), rows, pointer)

    def passing(self, links: Sequence[Route]) -> Iterator[ShownStep]:
        """A step for each clock cycle, in which go all the messages whose inputs have arrived."""
        run = self.run
        cycle: dict[Route, int] = {}
        run.send(links)
        if len(links) > _MOST_MESSAGES:
            largest = max(run.messages[link].cells.size for link in links)
            yield step(rules.METHOD, say("messages-folded", count=len(links), cells=largest))
            return
        for link in links:
            cycle[link] = 1 + max((cycle.get(other, 0) for other in run.incoming(*link)), default=0)
        for number in sorted(set(cycle.values())):
            blocks: list[Block] = []
            for link in sorted(link for link in links if cycle[link] == number):
                source, target = link
                head = self.head(link)
                body = self._product(source, run.separator(link), beyond=target)
                blocks.append(Equation((head, body), defines=True))
                only_passes_on = isinstance(body, tree.Apply) and not run.clusters[source].factors
                if body != tree.ONE and not only_passes_on:
                    blocks.append(self._tabulated(head, source, run.messages[link], beyond=target))
            yield step(rules.MESSAGE, say("cycle-first" if number == 1 else "cycle-next"), *blocks)

    def setting(self, links: Sequence[Route]) -> ShownStep:
        run = self.run
        observed = None
        if run.fixed:
            observed = Paragraph(say("evidence-picks-rows", evidence=list(tree.events_of(run.fixed))))
        if not self.on_cliques:
            sentence = say("max-product" if run.maximize else "sum-product")
            return step(rules.CLUSTER_TREE, sentence, observed, self._picture(links), claims=[self._is_a_tree()])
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

    def _picture(self, links: Sequence[Route]) -> Block | None:
        clusters = self.run.clusters
        sent = set(links)
        vertices = tuple(
            Vertex(str(i), tree.Apply(each.name), "factor") if each.factors else Vertex(str(i), Var(each.name))
            for i, each in enumerate(clusters)
        )
        pairs = ((b, a) if (b, a) in sent else (a, b) for a, b in self.run.graph.edges)
        edges = tuple(DrawnEdge(str(a), str(b), (a, b) in sent) for a, b in pairs)
        return Diagram(say("caption-messages"), vertices, edges) if len(clusters) <= MOST_NODES else None

    def steps(self) -> Iterator[ShownStep]:
        yield self.setting(self.run.inward)
        yield from self.passing(self.run.inward)

    @property
    def backwards(self) -> list[str]:
        order = [*self.run.roots, *(target for _, target in self.run.outward)]
        return list(dict.fromkeys(name for cluster in order for name in self.run.clusters[cluster].scope))

    def last_lines(self) -> tuple[Text, list[Block]]:
        run = self.run
        title = say("multiply-messages")
        if not self.is_small or run.table.cells.size > MOST_ROWS:
            return title, [Paragraph(say("table-folded", rows=run.table.cells.size))]
        root, *others = run.roots
        other_trees = [self._product(each, ()) for each in others]
        formula = equation(self.subject, tree.product([*other_trees, self._product(root, run.keep)]))
        if not others:
            return title, [formula, self._tabulated(self.subject, root, run.table)]
        rows = [
            ValueRow(tuple(states.values()), (self.entry(run.table, states),)) for states in self._assignments(run.keep)
        ]
        return title, [formula, values(self.variables, (self.subject,), rows)]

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
