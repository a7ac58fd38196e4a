"""What the graph alone says about independence: `separated`, `blanket` and `separator`."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Names, Stated, YesNo, read_names
from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, moral, separation
from symbpgm.graphs.separation import Nodes, PassingRule, Separation
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.product_test import counterexample
from symbpgm.model.builder import graph_model
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.folding import names, some
from symbpgm.questions.graphs.dependence import inequality
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint, two_sets
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Setup
from symbpgm.questions.trails import edge_nodes, open_trail_claims, open_witness, statement_node, why_blocked, why_open
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import Limits
from symbpgm.support.wording import Text, say

MOST_TRAILS = 12
_SEARCHED_NODES = 100
_NONE_EXISTS = re.compile(
    r"\s*(none( exists)?|no (such set|separator)( exists)?|impossible|does not exist|不存在|无解|无)[\s.。]*", re.I
)


def read_separation(parser: Parser) -> Separation:
    def inside() -> Separation:
        left, right = two_sets(parser)
        return Separation(left, right, parser.names() if parser.take("|", ";") else ())

    # The bracket of (B, E) ⊥ J is around one side only.
    wrapped = parser.peek("(") and not re.match(r"\([^()]*\)\s*(⊥|_\|)", parser.text[parser.at :])
    return bracketed(parser, inside) if wrapped else inside()


@dataclass(frozen=True)
class SeparationQuestion(GraphQuestion):
    statement: Separation

    names = ("separated", "d_separated", "d_sep", "dsep")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, read_separation(parser))

    def validate(self) -> None:
        require_disjoint(*self.statement)

    @property
    def prompt(self) -> Inline:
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
        if self.trail:
            return YesNo(False, say("not-separated", left=left, right=right, given=condition))
        key = "are-d-separated" if self.model.directed else "are-separated"
        return YesNo(True, say(key, left=left, right=right, given=condition))

    def claims(self) -> Iterable[Claim]:
        return [whether(self.answer.value, facts.Separated(*self.statement))]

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
        if self.trail:
            yield from self._by_open_trail(self.trail)
        elif self.trails is None:
            yield from self._by_moral_graph()
        else:
            yield self._by_every_trail()

    def _by_open_trail(self, trail: Sequence[str]) -> Iterator[Block]:
        left, right, given = self.statement
        drawn = picture(self.model, say("caption-open"), trail=trail, observed=given, asked=left + right)
        yield step(
            rules.OPEN_TRAIL, why_open(self.graph, trail, given), drawn, claims=[facts.OpenTrail(tuple(trail), given)]
        )
        remark, claims = self._by_the_numbers()
        yield step(rules.NOT_SEPARATED, say("one-trail-enough"), remark, claims=[*self.conclusion, *claims])

    def _by_every_trail(self) -> Block:
        left, right, given = self.statement
        blocks = self._blocks()
        claims: list[Claim] = [facts.AllPaths(left, right, False, tuple(tuple(trail) for trail, _ in blocks))]
        for trail, index in blocks:
            claims.append(
                facts.BlockedTrail(tuple(trail), given, trail[index], separation.role(self.graph, trail, index))
            )
        drawn = picture(
            self.model,
            say("caption-blocked") if blocks else None,
            observed=given,
            asked=left + right,
            blocker=[trail[index] for trail, index in blocks],
        )
        lines = (Paragraph(why_blocked(self.graph, *block)) for block in blocks)
        sentence = say("list-trails", n=len(blocks)) if blocks else say("no-trail")
        return step(rules.D_SEPARATION, sentence, *lines, drawn, claims=claims)

    def _by_the_numbers(self) -> tuple[Block | None, list[Claim]]:
        """Whether the model's own numbers have the independence all the same, where that is quick to find."""
        if not self.model.has_numbers or self.model.supports or len(self.model.variables) > 20:
            return None, []
        asked = statement_node(self.statement)
        quick = Strategy(limits=Limits(cells=200_000, terms=20_000))
        try:
            states = counterexample(self.model, asked.left, asked.right, asked.given, quick)
        except LimitError:
            return None, []
        if states is None:
            return Paragraph(say("in-fact-independent")), [asked]
        differs = inequality(asked, states)
        return Paragraph(say("in-fact-dependent", inequality=differs)), [differs]

    def _by_moral_graph(self) -> Iterator[Block]:
        left, right, given = self.statement
        flat = separation.moral_ancestral_graph(self.graph, left + right + given)
        added = [edge for edge in flat.edges if not self.graph.has_edge(*edge) and not self.graph.has_edge(*edge[::-1])]
        if self.model.directed:
            yield step(rules.METHOD, say("keep-ancestors", count=len(flat), names=names(flat)))
            arrows = [edge for edge in self.model.edges if edge[1] in flat]
            ancestral = graph_model({name: self.model.variables[name] for name in flat}, arrows, directed=True)
            moralized = InModel(ancestral, facts.MoralGraph(tuple(added), tuple(flat.edges)))
            yield step(rules.MORALIZATION, say("moralize-first", edges=some(edge_nodes(added), 12)), claims=[moralized])
        side = basics.in_order(flat, separation.reachable(flat, left, given))
        gone = [node for node in self.graph if node not in flat]
        drawn = picture(
            self.model, edges=flat.edges, directed=False, added=added, observed=given, asked=left + right, gone=gone
        )
        yield step(
            rules.D_SEPARATION,
            say("remove-observed", left=names(left), reached=names(side), right=names(right)),
            drawn,
            claims=self.conclusion,
        )

    def _under(self, rule: PassingRule) -> Answer:
        if self.trails is None:
            return self.answer
        return YesNo(all(separation.blocker(self.graph, trail, rule) for trail in self.trails))

    def _wrong_rules(self) -> dict[str, PassingRule]:
        """When a trail may pass a node, in the belief of a student who makes each mistake."""
        graph, given = self.graph, self.statement.given
        passes = separation.passing_rule(graph, given)
        lone_leaves = [node for node in given if not graph.succ[node] and graph.in_degree[node] == 1]
        seen_through_a_leaf = {parent for node in lone_leaves for parent in graph.pred[node]}
        return {
            "collider-descendant": lambda node, collider: (node in given) == collider,
            "collider-as-blocker": lambda node, collider: passes(node, collider) and node not in given,
            "collider-as-open": lambda node, collider: collider or node not in given,
            "collider-on-every-trail": lambda node, collider: passes(node, collider or graph.in_degree[node] > 1),
            "observation-as-state": lambda node, collider: (
                passes(node, collider) and (collider or node not in seen_through_a_leaf)
            ),
        }

    def mistakes(self) -> Iterator[Mistake]:
        if self.model.directed:
            for identifier, rule in self._wrong_rules().items():
                yield Mistake(identifier, say(f"mistake-{identifier}"), functools.partial(self._under, rule))
        if self.trail and self._blocks():
            yield Mistake.giving("one-blocked-trail", say("mistake-one-blocked-trail"), YesNo(True))


@dataclass(frozen=True)
class BlanketQuestion(GraphQuestion):
    nodes: Words

    names = ("blanket", "markov_blanket")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, bracketed(parser, lambda: parser.names() or parser.expected(say("a-variable"))))

    @property
    def prompt(self) -> Inline:
        return say("ask-blanket", nodes=names(self.nodes))

    def _others(self, found: Iterable[str]) -> Nodes:
        return basics.in_order(self.graph, set(found) - set(self.nodes))

    def solve(self) -> Answer:
        found = separation.blanket(self.graph, self.nodes)
        return Names(self.model, found, say("blanket-is", nodes=names(self.nodes), blanket=tree.braced(found)))

    def claims(self) -> Iterable[Claim]:
        return [facts.Blanket(self.nodes, tuple(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        graph = self.graph
        drawn = picture(self.model, say("caption-blanket"), asked=self.nodes, observed=self.answer.value)
        if not self.model.directed:
            yield step(rules.MARKOV_BLANKET, say("blanket-undirected"), drawn, claims=self.conclusion)
            return
        children = self._others(child for node in self.nodes for child in graph.succ[node])
        parents, others = (
            self._others(p for node in group for p in graph.pred[node]) for group in (self.nodes, children)
        )
        parts = {"parents": parents, "children": children, "coparents": others}
        yield step(
            rules.MARKOV_BLANKET,
            say("blanket-directed"),
            Paragraph(say("blanket-parts", **{k: some(map(Var, v)) for k, v in parts.items()})),
            drawn,
            claims=[facts.Blanket(self.nodes, self._others(parents + children + others))],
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


@dataclass(frozen=True)
class Separator(GraphQuestion):
    """Any separating set answers `separator`. The other two names ask for more."""

    left: Words
    right: Words
    wanted: str = "separator"

    names = ("separator", "minimal_separator", "smallest_separator")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        left, right = bracketed(parser, lambda: two_sets(parser))
        return cls(setup, left, right, name)

    def validate(self) -> None:
        require_disjoint(self.left, self.right)

    @property
    def name(self) -> str:
        return self.wanted

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.name}", left=names(self.left), right=names(self.right))

    @cached_property
    def found(self) -> Nodes | None:
        search = separation.minimal_separator if self.name == "minimal_separator" else separation.smallest_separator
        return search(self.graph, self.left, self.right)

    def solve(self) -> Answer:
        key = "separator-is" if self.found else "empty-separator"
        if self.found is None:
            key = "no-separator"
        text = say(key, left=names(self.left), right=names(self.right), nodes=tree.braced(self.found or ()))
        return Stated(None if self.found is None else list(self.found), [Paragraph(text)])

    def _inseparable(self) -> Text:
        flat = separation.moral_ancestral_graph(self.graph, self.left + self.right)
        edge = next((a, b) for a in self.left for b in self.right if flat.has_edge(a, b))
        married = self.model.directed and edge in [e[::step] for e in moral.moral_edges(self.graph) for step in (1, -1)]
        return say("joined-by-child" if married else "joined-by-edge", a=Var(edge[0]), b=Var(edge[1]))

    def claims(self) -> Iterable[Claim]:
        if self.answer.value is None:
            return [facts.Inseparable(self.left, self.right)]
        fact = facts.MinimalSeparator if self.name == "minimal_separator" else facts.SmallestSeparator
        return [fact(self.left, self.right, tuple(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        left, right, found = self.left, self.right, self.found
        if found is None:
            yield step(
                rules.SEPARATOR, self._inseparable(), picture(self.model, asked=left + right), claims=self.conclusion
            )
            return
        yield step(
            rules.SEPARATOR,
            say("cut-ancestral" if self.model.directed else "cut-plain", nodes=tree.braced(found)),
            picture(self.model, asked=left + right, observed=found),
            claims=[facts.Separated(left, right, found)],
        )
        if not found:
            return
        lines = []
        claims: list[Claim] = [facts.MinimalSeparator(left, right, found)]
        for node in found[:MOST_TRAILS]:
            without = Separation(left, right, tuple(other for other in found if other != node))
            lines += [
                Paragraph(say("without-node", node=Var(node), witness=w)) for w in open_witness(self.graph, without)
            ]
            claims += open_trail_claims(self.graph, without)
        yield step(rules.SEPARATOR, say("is-minimal"), *lines, claims=claims)
        smallest = separation.smallest_separator(self.graph, left, right) or ()
        sentence = (
            say("is-smallest") if len(smallest) == len(found) else say("not-smallest", nodes=tree.braced(smallest))
        )
        yield step(rules.SEPARATOR, sentence, claims=[facts.SmallestSeparator(left, right, smallest)])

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
