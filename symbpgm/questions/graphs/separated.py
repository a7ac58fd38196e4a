"""What the graph alone says about independence: `separated`."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import YesNo
from symbpgm.document.blocks import Block, Inline, Paragraph, ShownStep, step
from symbpgm.graphs import basics, separation
from symbpgm.graphs.separation import PassingRule, Separation
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.product_test import counterexample
from symbpgm.model.builder import graph_model
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import whether
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.folding import MOST_LISTED, names, some
from symbpgm.questions.graphs.dependence import inequality
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, require_disjoint, two_sets
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Proposition, Setup
from symbpgm.questions.trails import edge_nodes, statement_node, why_blocked, why_open
from symbpgm.support.errors import LimitError
from symbpgm.support.lazy import nx
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say

MOST_TRAILS = 12
_FEW_TRAILS = 2
_SEARCHED_NODES = 100
_MOST_MORAL_EDGES_SHOWN = 12
# What a remark on the model's own numbers may cost.
_QUICK_VARIABLES = 20
_QUICK_LIMITS = Limits(cells=200_000, terms=20_000)


def read_separation(parser: Parser) -> Separation:
    def inside() -> Separation:
        left, right = two_sets(parser)
        return Separation(left, right, parser.names() if parser.take("|", ";") else ())

    # The bracket of (B, E) ⊥ J is around one side only.
    wrapped = parser.peek("(") and not re.match(r"\([^()]*\)\s*(⊥|_\|)", parser.text[parser.at :])
    return bracketed(parser, inside) if wrapped else inside()


def _as_a_set(side: Words) -> Inline:
    return tree.braced(side) if 1 < len(side) <= MOST_LISTED else names(side)


@dataclass(frozen=True)
class SeparationQuestion(GraphQuestion):
    """Two sets are separated given a third if every trail between them is blocked.

    A collider blocks a trail unless it or one of its descendants is observed. Any other node blocks it if observed.
    """

    statement: Separation

    names = ("separated", "d_separated", "d_sep", "dsep")
    templates = ("decisions",)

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
        # "a and b and c" would not tell the two sides apart.
        are_single = len(self.statement.left) == len(self.statement.right) == 1
        left, right = (names(side) if are_single else _as_a_set(side) for side in self.statement[:2])
        given = names(self.statement.given)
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
        elif (self.trails is None or len(self.trails) > _FEW_TRAILS) and (by_property := self._by_a_markov_property()):
            yield by_property
        elif self.trails is None:
            yield from self._by_moral_graph()
        else:
            yield self._by_every_trail()

    def _by_a_markov_property(self) -> ShownStep | None:
        """One sentence does for all the trails, where what is observed holds one side's parents or its blanket."""
        left, right, given = self.statement
        drawn = picture(self.model, say("caption-observed"), observed=given, asked=left + right)
        for own, others in ((left, right), (right, left)):
            if len(own) == 1 and self.model.directed and self._is_shielded_by_its_parents(own[0], others):
                (node,) = own
                parents = facts.Relatives("parents", node, tuple(self.arrows.pred[node]))
                sentence = say("by-the-local-property", node=Var(node), others=tree.braced(others))
                return step(rules.MARKOV_PROPERTY, sentence, drawn, claims=[parents, *self.conclusion])
            blanket = separation.blanket(self.graph, own)
            if set(blanket) <= set(given):
                sentence = say("by-the-blanket", nodes=names(own), blanket=tree.braced(blanket))
                return step(
                    rules.MARKOV_BLANKET, sentence, drawn, claims=[facts.Blanket(own, blanket), *self.conclusion]
                )
        return None

    def _is_shielded_by_its_parents(self, node: str, others: Words) -> bool:
        given = set(self.statement.given)
        return given.issuperset(self.arrows.pred[node]) and nx.descendants(self.arrows, node).isdisjoint(
            {*given, *others}
        )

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


def argument_for(statement: Separation, model: Model) -> Iterator[Block]:
    """Why the graph guarantees an independence that some other derivation needs."""
    first, *others = SeparationQuestion(Setup(model), statement).explain()
    assert isinstance(first, ShownStep)
    sentence = say("needed-independence", statement=statement_node(statement))
    claims = [*first.claims, facts.Separated(*statement)]
    yield step(rules.D_SEPARATION, sentence, Paragraph(first.title), *first.blocks, claims=claims)
    yield from others
