"""What the graph alone says about independence: `separated`, `blanket` and `separator`."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Names, Stated, YesNo, read_names
from symbpgm.document.blocks import Block, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, moral, separation
from symbpgm.graphs.separation import Nodes, Rule, Separation
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.product_test import counterexample
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.questions.discrete.elimination_steps import names
from symbpgm.questions.graphs.dependence import inequality
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint, some, two_sets
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, bracketed
from symbpgm.questions.trails import edge_nodes, open_witness, statement_node, why_blocked, why_open
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import Limits
from symbpgm.support.wording import Text, say

MOST_TRAILS = 12
_SEARCHED_NODES = 100
_NONE_EXISTS = re.compile(
    r"\s*(none( exists)?|no (such set|separator)( exists)?|impossible|does not exist|不存在|无解|无)[\s.。]*", re.I
)


def read_statement(parser: Parser) -> Separation:
    def inside() -> Separation:
        left, right = two_sets(parser)
        return Separation(left, right, parser.names() if parser.take("|", ";") else ())

    # The bracket of (B, E) ⊥ J is around one side only.
    wrapped = parser.peek("(") and not re.match(r"\([^()]*\)\s*(⊥|_\|)", parser.text[parser.at :])
    return bracketed(parser, inside) if wrapped else inside()


class Separated(GraphQuestion):
    names = ("separated", "d_separated", "d_sep", "dsep")

    def parse(self, parser: Parser) -> None:
        self.statement = read_statement(parser)
        require_disjoint(*self.statement)

    @property
    def prompt(self) -> object:
        return say("ask-separated", statement=statement_node(self.statement))

    @cached_property
    def trail(self) -> list[str] | None:
        return separation.open_trail(self.graph, self.statement)

    @cached_property
    def trails(self) -> list[list[str]] | None:
        if len(self.graph) > _SEARCHED_NODES:
            return None
        return basics.simple_paths(basics.skeleton(self.graph), self.statement.left, self.statement.right, MOST_TRAILS)

    def solve(self) -> Answer:
        left, right, given = map(names, self.statement)
        condition = say("given-names", names=given) if given else ""
        key = "not-separated" if self.trail else "are-d-separated" if self.model.directed else "are-separated"
        return YesNo(self.trail is None, say(key, left=left, right=right, given=condition))

    def _blocks(self) -> list[tuple[list[str], int]]:
        rule = separation.passing_rule(self.graph, self.statement.given)
        return [(trail, i) for trail in self.trails or () if (i := separation.blocker(self.graph, trail, rule))]

    def judge(self, given: bool, rounding: Rounding) -> Judgement:
        if given == self.answer.value:
            return CORRECT
        if self.trail:
            return incorrect(why_open(self.graph, self.trail, self.statement.given))
        return incorrect(say("all-blocked"), *(why_blocked(self.graph, *block) for block in self._blocks()))

    def explain(self) -> Iterable[Block]:
        left, right, given = self.statement
        if self.trail:
            drawn = picture(self.model, say("caption-open"), trail=self.trail, observed=given, asked=left + right)
            yield step(why_open(self.graph, self.trail, given), drawn)
            yield step(say("one-trail-enough"), *self._numbers())
        elif self.trails is None:
            yield from self._by_moral_graph()
        else:
            blocks = self._blocks()
            blockers = [trail[index] for trail, index in blocks]
            drawn = picture(
                self.model,
                say("caption-blocked") if blocks else None,
                observed=given,
                asked=left + right,
                blocker=blockers,
            )
            lines = (Paragraph(why_blocked(self.graph, *block)) for block in blocks)
            yield step(say("list-trails", n=len(blocks)) if blocks else say("no-trail"), *lines, drawn)

    def _numbers(self) -> Iterator[Block]:
        if not self.model.has_numbers or self.model.supports or len(self.model.variables) > 20:
            return
        left, right, given = ([Var(name) for name in side] for side in self.statement)
        quick = Strategy(limits=Limits(cells=200_000, terms=20_000))
        try:
            states = counterexample(self.model, left, right, given, quick)
            if states is None:
                yield Paragraph(say("in-fact-independent"))
            else:
                yield Paragraph(say("in-fact-dependent", inequality=inequality(left, right, given, states)))
        except LimitError:
            return

    def _by_moral_graph(self) -> Iterator[Block]:
        left, right, given = self.statement
        flat = separation.moral_ancestral_graph(self.graph, left + right + given)
        added = [edge for edge in flat.edges if not self.graph.has_edge(*edge) and not self.graph.has_edge(*edge[::-1])]
        if self.model.directed:
            yield step(say("keep-ancestors", count=len(flat), names=names(flat)))
            yield step(say("moralize-first", edges=some(edge_nodes(added), 12)))
        side = basics.in_order(flat, separation.reachable(flat, left, given))
        gone = [node for node in self.graph if node not in flat]
        drawn = picture(
            self.model, edges=flat.edges, directed=False, added=added, observed=given, asked=left + right, gone=gone
        )
        yield step(say("remove-observed", left=names(left), reached=names(side), right=names(right)), drawn)

    def _under(self, rule: Rule) -> Answer:
        if self.trails is None:
            return self.answer
        return YesNo(all(separation.blocker(self.graph, trail, rule) for trail in self.trails))

    def mistakes(self) -> Iterator[Mistake]:
        graph, (_left, _right, given) = self.graph, self.statement
        right_rule = separation.passing_rule(graph, given)
        rules: list[tuple[str, Rule]] = []
        if self.model.directed:
            proxies = {
                parent
                for node in given
                if not graph.succ[node] and graph.in_degree[node] == 1
                for parent in graph.pred[node]
            }
            rules = [
                ("collider-descendant", lambda node, collider: (node in given) == collider),
                ("collider-as-blocker", lambda node, collider: right_rule(node, collider) and node not in given),
                ("collider-as-open", lambda node, collider: collider or node not in given),
                (
                    "collider-on-every-trail",
                    lambda node, collider: right_rule(node, collider or graph.in_degree[node] > 1),
                ),
                (
                    "observation-as-state",
                    lambda node, collider: right_rule(node, collider) and (collider or node not in proxies),
                ),
            ]
        for identifier, rule in rules:
            yield Mistake(identifier, say(f"mistake-{identifier}"), lambda rule=rule: self._under(rule))  # type: ignore[misc]
        if self.trail and self._blocks():
            yield Mistake("one-blocked-trail", say("mistake-one-blocked-trail"), lambda: YesNo(True))


class Blanket(GraphQuestion):
    names = ("blanket", "markov_blanket")

    def parse(self, parser: Parser) -> None:
        self.nodes = bracketed(parser, lambda: parser.names() or parser.expected(say("a-variable")))

    @property
    def prompt(self) -> object:
        return say("ask-blanket", nodes=names(self.nodes))

    def _others(self, found: Iterable[str]) -> Nodes:
        return basics.in_order(self.graph, set(found) - set(self.nodes))

    def solve(self) -> Answer:
        found = separation.blanket(self.graph, self.nodes)
        return Names(self.model, found, say("blanket-is", nodes=names(self.nodes), blanket=tree.braced(found)))

    def explain(self) -> Iterable[Block]:
        graph = self.graph
        drawn = picture(self.model, say("caption-blanket"), asked=self.nodes, observed=self.answer.value)
        if not self.model.directed:
            yield step(say("blanket-undirected"), drawn)
            return
        children = self._others(child for node in self.nodes for child in graph.succ[node])
        parents, others = (
            self._others(p for node in group for p in graph.pred[node]) for group in (self.nodes, children)
        )
        parts = {"parents": parents, "children": children, "coparents": others}
        yield step(
            say("blanket-directed"),
            Paragraph(say("blanket-parts", **{k: some(map(Var, v)) for k, v in parts.items()})),
            drawn,
        )

    def judge(self, given: list[str], rounding: Rounding) -> Judgement:
        judgement = self.answer.judge(given, rounding)
        missing = tuple(name for name in self.answer.value if name not in given)
        if not missing or set(given) & set(self.nodes):
            return judgement
        witness = open_witness(self.graph, Separation(self.nodes, missing, tuple(given)))
        return incorrect(say("does-not-shield", nodes=names(self.nodes), given=tree.braced(given)), *witness)

    def mistakes(self) -> Iterator[Mistake]:
        if self.model.directed:
            near = self._others(other for node in self.nodes for other in nx.all_neighbors(self.graph, node))
            parents = self._others(parent for node in self.nodes for parent in self.graph.pred[node])
            yield Mistake("coparents-missing", say("mistake-coparents-missing"), lambda: Names(self.model, near))
            if parents:
                yield Mistake("parents-only", say("mistake-parents-only"), lambda: Names(self.model, parents))


class Separator(GraphQuestion):
    """Any separating set answers `separator`. The other two names ask for more."""

    names = ("separator", "minimal_separator", "smallest_separator")

    def parse(self, parser: Parser) -> None:
        self.left, self.right = bracketed(parser, lambda: two_sets(parser))
        require_disjoint(self.left, self.right)

    @property
    def prompt(self) -> object:
        return say(f"ask-{self.name}", left=names(self.left), right=names(self.right))

    @cached_property
    def found(self) -> Nodes | None:
        search = separation.minimal_separator if self.name == "minimal_separator" else separation.smallest_separator
        return search(self.graph, self.left, self.right)

    def solve(self) -> Answer:
        key = "no-separator" if self.found is None else "separator-is" if self.found else "empty-separator"
        text = say(key, left=names(self.left), right=names(self.right), nodes=tree.braced(self.found or ()))
        return Stated(None if self.found is None else list(self.found), [Paragraph(text)])

    def _inseparable(self) -> Text:
        flat = separation.moral_ancestral_graph(self.graph, self.left + self.right)
        edge = next((a, b) for a in self.left for b in self.right if flat.has_edge(a, b))
        married = self.model.directed and edge in [e[::step] for e in moral.moral_edges(self.graph) for step in (1, -1)]
        return say("joined-by-child" if married else "joined-by-edge", a=Var(edge[0]), b=Var(edge[1]))

    def explain(self) -> Iterable[Block]:
        if self.found is None:
            yield step(self._inseparable(), picture(self.model, asked=self.left + self.right))
            return
        method = say("cut-ancestral" if self.model.directed else "cut-plain", nodes=tree.braced(self.found))
        yield step(method, picture(self.model, asked=self.left + self.right, observed=self.found))
        if self.found:
            without = (tuple(other for other in self.found if other != node) for node in self.found[:MOST_TRAILS])
            witnesses = [open_witness(self.graph, Separation(self.left, self.right, rest))[0] for rest in without]
            lines = (
                Paragraph(say("without-node", node=Var(n), witness=w))
                for n, w in zip(self.found, witnesses, strict=False)
            )
            yield step(say("is-minimal"), *lines)
            smallest = separation.smallest_separator(self.graph, self.left, self.right) or ()
            yield step(
                say("is-smallest")
                if len(smallest) == len(self.found)
                else say("not-smallest", nodes=tree.braced(smallest))
            )

    def read(self, source: str) -> list[str] | str:
        """A set, or the word for "none exists". A bare "none" may mean either that or the empty set."""
        if found := _NONE_EXISTS.fullmatch(source):
            return [] if self.found == () and found[1].lower() in ("none", "无") else "none exists"
        return read_names(source, self.model)

    def judge(self, given: list[str] | str, rounding: Rounding) -> Judgement:
        if isinstance(given, str):
            return CORRECT if self.found is None else incorrect(say("separator-exists"))
        if set(given) & {*self.left, *self.right}:
            return incorrect(say("separator-overlaps"))
        nodes = tuple(dict.fromkeys(given))
        if witness := open_witness(self.graph, Separation(self.left, self.right, nodes)):
            return incorrect(*witness)
        if self.name == "separator":
            return CORRECT
        for node in nodes:
            if separation.separated(
                self.graph, Separation(self.left, self.right, tuple(n for n in nodes if n != node))
            ):
                return incorrect(say("still-separates", node=Var(node)), diagnoses=["not-minimal"])
        if self.name == "smallest_separator" and len(nodes) > len(self.found or ()):
            return incorrect(say("mistake-minimal-for-smallest"), diagnoses=["minimal-for-smallest"])
        return CORRECT
