"""What the graph alone says about independence: `separated`, `blanket` and `separator`."""

import functools
import re
import warnings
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
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, require_disjoint, two_sets
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Mistake, Proposition, Setup
from symbpgm.questions.trails import edge_nodes, open_trail_claims, open_witness, statement_node, why_blocked, why_open
from symbpgm.render.common import inline
from symbpgm.support.errors import LimitError, SymbpgmWarning
from symbpgm.support.limits import Limits
from symbpgm.support.wording import Text, say

MOST_TRAILS = 12
_SEARCHED_NODES = 100
_MOST_MORAL_EDGES_SHOWN = 12
# What a remark on the model's own numbers may cost.
_QUICK_VARIABLES = 20
_QUICK_LIMITS = Limits(cells=200_000, terms=20_000)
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
    """Two sets are separated given a third if every trail between them is blocked.

    A collider blocks a trail unless it or one of its descendants is observed. Any other node blocks it if observed.
    """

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
        """Every trail between the two sets, or None where there are too many to list or the graph is too large."""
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

    def _blocked_trails(self) -> list[tuple[list[str], int]]:
        """Each with the place of the node that blocks it."""
        rule = separation.passing_rule(self.graph, self.statement.given)
        blocked = []
        for trail in self.trails or ():
            index = separation.blocker(self.graph, trail, rule)
            if index is not None:
                blocked.append((trail, index))
        return blocked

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
        blocked = self._blocked_trails()
        claims: list[Claim] = [facts.AllPaths(left, right, False, groups(trail for trail, _ in blocked))]
        for trail, index in blocked:
            role = separation.role(self.graph, trail, index)
            claims.append(facts.BlockedTrail(tuple(trail), given, trail[index], role))
        drawn = picture(
            self.model,
            say("caption-blocked") if blocked else None,
            observed=given,
            asked=left + right,
            blocker=[trail[index] for trail, index in blocked],
        )
        lines = (Paragraph(why_blocked(self.graph, trail, index)) for trail, index in blocked)
        sentence = say("list-trails", n=len(blocked)) if blocked else say("no-trail")
        return step(rules.D_SEPARATION, sentence, *lines, drawn, claims=claims)

    def _by_the_numbers(self) -> tuple[Block | None, list[Claim]]:
        """Whether the model's own numbers have the independence all the same, where that is quick to find."""
        if not self.model.has_numbers or self.model.supports or len(self.model.variables) > _QUICK_VARIABLES:
            return None, []
        asked = statement_node(self.statement)
        quick = Strategy(limits=_QUICK_LIMITS)
        try:
            states = counterexample(self.model, asked.left, asked.right, asked.given, quick)
        except LimitError:
            return None, []
        if states is None:
            return Paragraph(say("in-fact-independent")), [asked]
        differs = inequality(asked, states)
        return Paragraph(say("in-fact-dependent", inequality=differs)), [differs]

    def _by_moral_graph(self) -> Iterator[Block]:
        """Keep the ancestors of the three sets, moralize, remove what is observed, and see what is still connected."""
        left, right, given = self.statement
        flat = separation.moral_ancestral_graph(self.graph, left + right + given)
        added = [(a, b) for a, b in flat.edges if not self.graph.has_edge(a, b) and not self.graph.has_edge(b, a)]
        if self.model.directed:
            yield step(rules.METHOD, say("keep-ancestors", count=len(flat), names=names(flat)))
            arrows = [(parent, child) for parent, child in self.model.edges if child in flat]
            ancestral = graph_model({name: self.model.variables[name] for name in flat}, arrows, directed=True)
            moralized = InModel(ancestral, facts.MoralGraph(tuple(added), tuple(flat.edges)))
            shown = some(edge_nodes(added), _MOST_MORAL_EDGES_SHOWN)
            yield step(rules.MORALIZATION, say("moralize-first", edges=shown), claims=[moralized])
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
        graph = self.graph
        given = self.statement.given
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
        if self.trail and self._blocked_trails():
            yield Mistake.giving("one-blocked-trail", say("mistake-one-blocked-trail"), YesNo(True))

    @property
    def proposition(self) -> Proposition:
        return Proposition("separated", self.statement, lambda: self.trails)


@dataclass(frozen=True)
class BlanketQuestion(GraphQuestion):
    """The parents, the children and the children's other parents, or in an undirected graph the neighbours."""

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

    def _parents_of(self, nodes: Iterable[str]) -> Nodes:
        return self._others(parent for node in nodes for parent in self.graph.pred[node])

    def solve(self) -> Answer:
        found = separation.blanket(self.graph, self.nodes)
        return Names(self.model, found, say("blanket-is", nodes=names(self.nodes), blanket=tree.braced(found)))

    def claims(self) -> Iterable[Claim]:
        return [facts.Blanket(self.nodes, tuple(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        drawn = picture(self.model, say("caption-blanket"), asked=self.nodes, observed=self.answer.value)
        if not self.model.directed:
            yield step(rules.MARKOV_BLANKET, say("blanket-undirected"), drawn, claims=self.conclusion)
            return
        parents = self._parents_of(self.nodes)
        children = self._others(child for node in self.nodes for child in self.graph.succ[node])
        coparents = self._parents_of(children)
        parts = say(
            "blanket-parts",
            parents=some(map(Var, parents)),
            children=some(map(Var, children)),
            coparents=some(map(Var, coparents)),
        )
        yield step(
            rules.MARKOV_BLANKET,
            say("blanket-directed"),
            Paragraph(parts),
            drawn,
            claims=[facts.Blanket(self.nodes, self._others(parents + children + coparents))],
        )

    def judge(self, given: list[str], rounding: Rounding) -> Judgement:
        judgement = self.answer.judge(given, rounding)
        is_short = any(name not in given for name in self.answer.value)
        if not is_short or set(given) & set(self.nodes):
            return judgement
        return incorrect(say("does-not-shield", nodes=names(self.nodes), given=tree.braced(given)))

    def mistakes(self) -> Iterator[Mistake]:
        if self.model.directed:
            near = self._others(other for node in self.nodes for other in nx.all_neighbors(self.graph, node))
            parents = self._parents_of(self.nodes)
            yield Mistake("coparents-missing", say("mistake-coparents-missing"), lambda: Names(self.model, near))
            if parents:
                yield Mistake("parents-only", say("mistake-parents-only"), lambda: Names(self.model, parents))

    @property
    def form(self) -> Form:
        return "names"

    @property
    def own_variables(self) -> Words:
        return self.nodes


@dataclass(frozen=True)
class Separator(GraphQuestion):
    """Any separating set answers `separator`. A minimal one can spare no node, and a smallest one has the fewest."""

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
        if self.found is None:
            key = "no-separator"
        elif self.found:
            key = "separator-is"
        else:
            key = "empty-separator"
        text = say(key, left=names(self.left), right=names(self.right), nodes=tree.braced(self.found or ()))
        return Stated(None if self.found is None else list(self.found), [Paragraph(text), self._note_on_latent()])

    def _note_on_latent(self) -> Paragraph | None:
        latent = [node for node in self.found or () if node in self.model.latent]
        if not latent:
            return None
        observed = separation.separator_among(self.graph, self.left, self.right, self.model.visible)
        other = (
            say("no-observed-separator")
            if observed is None
            else say("observed-separator-is", nodes=tree.braced(observed))
        )
        note = say("sentences", first=say("separator-has-latent", latent=names(latent)), second=other)
        warnings.warn(inline(note, "en"), SymbpgmWarning, stacklevel=2)
        return Paragraph(note)

    def _inseparable(self) -> Text:
        flat = separation.moral_ancestral_graph(self.graph, self.left + self.right)
        a, b = next((a, b) for a in self.left for b in self.right if flat.has_edge(a, b))
        marriages = moral.moral_edges(self.graph)
        married = (a, b) in marriages or (b, a) in marriages
        return say("joined-by-child" if married else "joined-by-edge", a=Var(a), b=Var(b))

    def _without(self, node: str, separator: Nodes) -> Separation:
        return Separation(self.left, self.right, tuple(other for other in separator if other != node))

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
            without = self._without(node, found)
            for witness in open_witness(self.graph, without):
                lines.append(Paragraph(say("without-node", node=Var(node), witness=witness)))
            claims += open_trail_claims(self.graph, without)
        yield step(rules.SEPARATOR, say("is-minimal"), *lines, claims=claims)
        smallest = separation.smallest_separator(self.graph, left, right) or ()
        is_smallest = len(smallest) == len(found)
        sentence = say("is-smallest") if is_smallest else say("not-smallest", nodes=tree.braced(smallest))
        yield step(rules.SEPARATOR, sentence, claims=[facts.SmallestSeparator(left, right, smallest)])

    def read(self, source: str) -> list[str] | str:
        """A set, or the word for "none exists". A bare "none" may mean either that or the empty set."""
        denial = _NONE_EXISTS.fullmatch(source)
        if not denial:
            return read_names(source, self.model)
        may_mean_empty = denial[1].lower() in ("none", "无")
        if may_mean_empty and self.found == ():
            return []
        return "none exists"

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
            if separation.separated(self.graph, self._without(node, nodes)):
                return incorrect(say("still-separates", node=Var(node)), diagnoses=["not-minimal"])
        if self.name == "smallest_separator" and len(nodes) > len(self.found or ()):
            return incorrect(say("mistake-minimal-for-smallest"), diagnoses=["minimal-for-smallest"])
        return CORRECT

    @property
    def form(self) -> Form:
        return "names"

    @property
    def own_variables(self) -> Words:
        return self.left + self.right

    def in_words(self, kind: str) -> str | None:
        return "none exists" if kind == "none-exists" else None
