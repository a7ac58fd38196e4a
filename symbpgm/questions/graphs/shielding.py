"""The sets that shield some nodes from others: `blanket` and `separator`."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import networkx as nx

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Names, Stated, read_names
from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, moral, separation
from symbpgm.graphs.separation import Nodes, Separation
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.folding import names, some
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint, two_sets
from symbpgm.questions.graphs.separated import SeparationQuestion
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Mistake, Proposition, Setup
from symbpgm.questions.trails import open_trail_claims, open_witness
from symbpgm.render.common import inline
from symbpgm.support.errors import SymbpgmWarning
from symbpgm.support.wording import Text, say

_MOST_WITNESSES = 12
_NONE_EXISTS = re.compile(
    r"\s*(none( exists)?|no (such set|separator)( exists)?|impossible|does not exist|不存在|无解|无)[\s.。]*", re.I
)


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
    def kinship(self) -> str:
        return "blanket"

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
        for node in found[:_MOST_WITNESSES]:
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

    def implied_by(self, given: list[str] | str) -> Proposition | None:
        if isinstance(given, str):
            return None
        return SeparationQuestion(
            self.setup, Separation(self.left, self.right, tuple(dict.fromkeys(given)))
        ).proposition

    def in_words(self, kind: str) -> str | None:
        return "none exists" if kind == "none-exists" else None
