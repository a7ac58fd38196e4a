"""`counterfactual(Y=1 | X=0, Y=0; do(X=1))`, by abduction, action and prediction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline, ValueRow, equation, step, table
from symbpgm.exact.tidy import tidy
from symbpgm.inference.causal.counterfactuals import OtherWorld
from symbpgm.inference.discrete.posterior import Posterior, probability
from symbpgm.model.happening import holds
from symbpgm.notation import tree
from symbpgm.notation.own_terms import OwnTerms
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.counterfactuals import WouldHave
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import require_definite
from symbpgm.questions.causal.causal_question import cut_picture, require_causal
from symbpgm.questions.causal.truncation import Truncated
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, first_shown, is_readable, names, values
from symbpgm.questions.question import Mistake, Question, Setup, given_text
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_COLUMNS = 6


@dataclass(frozen=True)
class Counterfactual(Question):
    events: tuple[Node, ...]
    evidence: tuple[Node, ...]
    action: tree.Do

    names = ("counterfactual",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.reads_interventions = True
        parser.expect("(")
        events = parser.events()
        given = parser.given() if parser.take("|") else ()
        given += parser.given() if parser.take(";") else ()
        parser.expect(")")
        done, seen = tree.done_and_seen(given)
        if not done:
            raise SymbpgmError("say what would have been otherwise, as in counterfactual(Y=1 | X=0, Y=0; do(X=1)).")
        require_definite((*events, *done, *seen))
        return cls(setup, events, seen, tree.Do(done))

    def validate(self) -> None:
        require_causal(self.model)

    @cached_property
    def world(self) -> OtherWorld:
        return OtherWorld(
            self.model,
            tree.mentioned(*self.events),
            tree.states_of(self.action.settings),
            tree.mentioned(*self.evidence),
        )

    @property
    def label(self) -> Node:
        after = tree.joined([tree.joined(self.evidence), self.action], ";") if self.evidence else self.action
        return tree.Row((tree.Probability(self.events, (after,)),))

    @property
    def prompt(self) -> Inline:
        settings = self.action.settings
        return say("find-counterfactual", events=self.events, settings=settings, given=given_text(self.evidence))

    @cached_property
    def abduction(self) -> Posterior:
        return Posterior(self.model, tuple(map(Var, self.world.background)), self.evidence, self.strategy)

    @cached_property
    def cases(self) -> list[tuple[dict[str, str], Expr]]:
        """Each background that the evidence leaves possible, with all that follows from it and its probability."""
        background = self.world.background
        possible = ((row, chance) for row, chance in self.abduction.values.items() if chance != 0)
        return [(self.world.states(dict(zip(background, row, strict=True))), chance) for row, chance in possible]

    @property
    def favourable(self) -> list[Expr]:
        return [chance for states, chance in self.cases if holds(tree.And(self.events), states)]

    def _value(self, value: Expr) -> Value:
        return Value(self.model, self.label, value)

    def solve(self) -> Answer:
        return self._value(tidy(sympy.Add(*self.favourable), self.model.domain))

    def conditions(self) -> Iterable[Expr]:
        return self.abduction.conditions()

    def claims(self) -> Iterable[Claim]:
        return [WouldHave(self.world.settings, [(self.events, self.evidence, self.answer.value)])]

    def explain(self) -> Iterable[Block]:
        if self.world.background:
            yield self._abduction_step()
        drawn = cut_picture(self.model, self.action)
        yield step(
            rules.INTERVENTION, say("act-on-the-past", action=self.action, names=names(self.world.settings)), drawn
        )
        if self.world.computed and self.world.background:
            yield self._prediction_step()
        terms = tree.add(from_sympy(each, self.model.decimals) for each in self.favourable)
        between = [terms] if len(self.favourable) <= MOST_TERMS and is_readable(terms) else []
        line = equation(self.label, *dict.fromkeys([*between, from_sympy(self.answer.value, self.model.decimals)]))
        yield step(rules.IMAGINING, say("add-those-rows", events=self.events), line, claims=self.conclusion)

    def _abduction_step(self) -> Block:
        background, decimals = self.world.background, self.model.decimals
        variables = tuple(map(Var, background))
        observed = tree.states_of(self.evidence)
        is_plain = len(observed) == len(self.evidence)
        total = (
            from_sympy(probability(self.model, self.evidence, (), self.free_strategy), decimals) if observed else None
        )
        joint = Truncated(
            self.model, (*variables, *(each for each in self.evidence if tree.mentioned(each)[0] not in background)), ()
        )
        rows = []
        for states, chance in self.cases[:MOST_ROWS]:
            weight = joint.numbers({name: states[name] for name in background}) if is_plain else None
            arithmetic = tree.Quotient(weight, total) if weight and total else weight
            rows.append(
                ValueRow(tuple(states[name] for name in background), (from_sympy(chance, decimals),), arithmetic)
            )
        evidence = equation(tree.Probability(self.evidence), total) if total else None
        shown = values(variables, (tree.Probability(variables, self.evidence),), rows)
        sentence = say("abduct" if self.evidence else "abduct-nothing", names=names(background))
        return step(rules.ABDUCTION, sentence, evidence, shown, first_shown(len(self.cases), MOST_ROWS))

    def _prediction_step(self) -> Block:
        background, computed = self.world.background, self.world.computed[-_MOST_COLUMNS:]
        shown = [states for states, _ in self.cases[:MOST_ROWS]]

        def events(states: Mapping[str, str], variables: Sequence[str]) -> tuple[Node, ...]:
            return tuple(tree.Is(name, states[name]) for name in variables)

        claim = WouldHave(
            self.world.settings, [(events(each, computed), events(each, background), sympy.S.One) for each in shown]
        )
        header = (*map(Var, background), *(say("would-be", name=Var(name)) for name in computed))
        rows = ((tree.State(states[name]) for name in (*background, *computed)) for states in shown)
        return step(rules.IMAGINING, say("predict-the-past"), table(header, rows), claims=[claim])

    @property
    def own_terms(self) -> OwnTerms:
        """Work writes P(Y=1) and P(Y=1 | do(X=0)) for what holds in the other world, too."""
        changed = self.world.changed
        return OwnTerms(
            ("P",), lambda term: tree.has_an_intervention(term) or not changed.isdisjoint(tree.mentioned(*term.events))
        )

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("abduction-skipped", say("mistake-abduction-skipped"), lambda: replace(self, evidence=()).answer)
        settings, strategy = self.action.settings, self.free_strategy
        yield Mistake(
            "seeing-for-doing",
            say("mistake-seeing-for-doing"),
            lambda: self._value(probability(self.model, self.events, settings, strategy)),
        )
        yield Mistake(
            "action-skipped",
            say("mistake-action-skipped"),
            lambda: self._value(probability(self.model, self.events, self.evidence, strategy)),
        )
        chance = probability(self.model, self.evidence, (), strategy) if self.evidence else 1
        yield Mistake.giving(
            "not-normalized", say("mistake-abduction-unnormalized"), self._value(self.answer.value * chance)
        )
        yield Mistake.giving("complement", say("mistake-complement"), self._value(1 - self.answer.value))
