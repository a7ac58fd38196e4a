"""`identifiable(Y | do(X))` and `identify(Y | do(X))`, from the graph alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.identified import Identified
from symbpgm.answers.plain import YesNo
from symbpgm.document.blocks import Block, Inline, Paragraph, step
from symbpgm.inference.causal import adjustment
from symbpgm.inference.causal.formulas import formula_of
from symbpgm.inference.causal.identification import CausalGraph, Hedge, Identification
from symbpgm.model.builder import graph_model
from symbpgm.model.declarations import BINARY
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.effects import Effect, Exchange, Lemma
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.effects import HasHedge, IsIdentified
from symbpgm.proof.steps import Claim
from symbpgm.questions.causal.calculus_steps import equals, exchange_steps, in_order, lemma_steps
from symbpgm.questions.causal.causal_question import cut_picture, require_causal
from symbpgm.questions.causal.wrong_adjustments import wrong_adjustments
from symbpgm.questions.folding import names
from symbpgm.questions.graphs.graph_question import GraphQuestion, require_disjoint
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Mistake, Proposition, Setup
from symbpgm.runtime import deadlines
from symbpgm.support.errors import LimitError, SymbpgmError, listed
from symbpgm.support.wording import Text, say

_MOST_LEMMAS_SHOWN = 30
_MOST_VARIABLES = 500


@dataclass(frozen=True)
class _AboutAnEffect(GraphQuestion):
    term: Effect

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.reads_interventions = True

        def in_a_probability() -> tree.Probability:
            parser.expect("(")
            parser.expect("P")
            found = parser.probability()
            parser.expect(")")
            return found

        term = parser.attempt(in_a_probability) or parser.probability()
        done, seen = tree.done_and_seen(term.given)
        if not done or not all(isinstance(each, Var) for each in (*term.events, *done, *seen)):
            raise SymbpgmError(f"'{name}' takes an effect in variables without states, as in {name}(Y | do(X)).")
        return cls(setup, Effect.of(term))

    def validate(self) -> None:
        require_causal(self.model)
        require_disjoint(*map(sorted, self.term))
        if hidden := [name for name in self.model.latent if any(name in side for side in self.term)]:
            raise SymbpgmError(f"{listed(hidden)} is hidden, so no observed probability can speak of it.")
        if len(self.model.variables) > _MOST_VARIABLES:
            raise LimitError(f"an effect is identified in a graph of at most {_MOST_VARIABLES} variables.")

    @cached_property
    def checked_model(self) -> Model:
        """The bare graph. A continuous variable gets two states, which is enough to tell formulas apart."""
        variables = {name: states or BINARY for name, states in self.model.variables.items()}
        bare = graph_model(variables, self.model.edges, directed=True)
        return replace(bare, latent=self.model.latent, words=self.model.words)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """With the causes first, as in P(y | x, z)."""
        variables = self.checked_model.variables
        return Vocabulary(
            {name: variables[name] for name in sorted(variables, key=lambda each: each not in self.term.done)}
        )

    @cached_property
    def node(self) -> tree.Probability:
        return self.term.node(self.vocabulary)

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.name}", term=self.node)

    @cached_property
    def causal(self) -> CausalGraph:
        return CausalGraph(self.graph, self.model.latent)

    @cached_property
    def obstacle(self) -> tuple[list[Exchange], Hedge | None]:
        return self.causal.hedge(self.term)

    @cached_property
    def lemmas(self) -> list[Lemma]:
        def derive() -> list[Lemma]:
            return Identification(self.causal, self.term).needed_for(self.term)

        return deadlines.within(self.strategy.limits.seconds, "identifying the effect", derive)

    @cached_property
    def formula(self) -> Node:
        return formula_of(self.lemmas, self.vocabulary)

    def hedge_claim(self, hedge: Hedge) -> Claim:
        return HasHedge(self.term, tuple(self.obstacle[0]), *hedge)

    def hedge_slots(self, hedge: Hedge) -> dict[str, Inline]:
        return {side: tree.braced(in_order(members, self.vocabulary)) for side, members in hedge._asdict().items()}

    def explain(self) -> Iterable[Block]:
        drawn = cut_picture(self.model, self.node.given[0])
        yield step(rules.DEFINITION, say("define-identifiable", term=self.node), drawn)
        exchanges, hedge = self.obstacle
        if hedge:
            yield from exchange_steps(self.term, exchanges, self.vocabulary)
            yield self._hedge_step(hedge, exchanges[-1].result if exchanges else self.term)
        elif len(self.lemmas) > _MOST_LEMMAS_SHOWN:
            yield step(rules.IDENTIFICATION, say("many-lemmas", count=len(self.lemmas)), claims=self.conclusion)
        else:
            yield from lemma_steps(self.lemmas, self.vocabulary)
            if len(self.lemmas) > 1:
                claim = IsIdentified(self.term, self.lemmas, self.formula)
                yield step(
                    rules.IDENTIFICATION,
                    say("put-together"),
                    equals(self.term, self.formula, self.vocabulary),
                    claims=[claim],
                )

    def _hedge_step(self, hedge: Hedge, term: Effect) -> Block:
        hidden = self.model.latent
        gone = [name for name in self.model.visible if name not in hedge.outer]
        drawn = picture(self.model, say("caption-hedge"), asked=hedge.inner, gone=gone, hidden=hidden)
        causes = names(in_order(hedge.outer & term.done, self.vocabulary))
        sentence = say("has-a-hedge", causes=causes, term=term.node(self.vocabulary), **self.hedge_slots(hedge))
        return step(
            rules.HEDGE, sentence, Paragraph(say("what-a-hedge-means")), drawn, claims=[self.hedge_claim(hedge)]
        )

    def why_not(self, hedge: Hedge) -> Text:
        return say("is-not-identifiable", term=self.node, **self.hedge_slots(hedge))

    @cached_property
    def sides(self) -> list[tuple[str, ...]]:
        """The causes, the effects, and what is observed."""
        return [self.causal.listed(each) for each in (self.term.done, self.term.outcome, self.term.seen)]


class Identifiable(_AboutAnEffect):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.loads("X -> Y, X <-> Y"), "identifiable(Y | do(X))").value
    False
    """

    names = ("identifiable",)

    def solve(self) -> Answer:
        hedge = self.obstacle[1]
        return YesNo(False, self.why_not(hedge)) if hedge else YesNo(True, say("is-identifiable", term=self.node))

    def claims(self) -> Iterable[Claim]:
        hedge = self.obstacle[1]
        return [self.hedge_claim(hedge) if hedge and not self.answer.value else IsIdentified(self.term, self.lemmas)]

    @property
    def proposition(self) -> Proposition:
        causes, effects, _ = self.sides
        sets = {
            "back": next(adjustment.back_door_sets(self.graph, causes, effects, self.model.visible), None),
            "front": adjustment.front_door_set(self.graph, causes, effects, self.model.visible),
        }
        return Proposition("identifiable", shut_doors=tuple(door for door, found in sets.items() if found is None))

    def mistakes(self) -> Iterator[Mistake]:
        if "back" in self.proposition.shut_doors:
            yield Mistake.giving("given-up", say("mistake-given-up"), YesNo(False))


class Identify(_AboutAnEffect):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.loads("X -> M -> Y, X <-> Y"), "identify(Y | do(X))").value
    "Σ_m P(m | x) Σ_x' P(y | x', m) P(x')"
    """

    names = ("identify",)

    @property
    def subject(self) -> Node | None:
        return self.node

    @property
    def form(self) -> Form:
        return "effect"

    def solve(self) -> Answer:
        if hedge := self.obstacle[1]:
            return Identified(self.checked_model, self.node, None, self.why_not(hedge))
        return Identified(self.checked_model, self.node, self.formula)

    def claims(self) -> Iterable[Claim]:
        assert isinstance(self.answer, Identified)
        hedge, formula = self.obstacle[1], self.answer.formula
        return [
            self.hedge_claim(hedge)
            if hedge and formula is None
            else IsIdentified(self.term, self.lemmas, formula or tree.ONE)
        ]

    def _adjusted(self, strata: tuple[str, ...]) -> Answer:
        x, y, seen, z = (tuple(map(Var, each)) for each in (*self.sides, strata))
        terms = [tree.Probability(y, x + seen + z), *([tree.Probability(z, seen)] if z else [])]
        return Identified(self.checked_model, self.node, tree.summed(z, tree.product(terms)))

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake.giving("seeing-for-doing", say("mistake-seeing-for-doing"), self._adjusted(()))
        for identifier, sentence, strata in wrong_adjustments(self.model, *self.sides):
            yield Mistake.giving(identifier, sentence, self._adjusted(strata))
