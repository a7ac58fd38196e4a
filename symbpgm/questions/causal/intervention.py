"""`P(Y=1 | do(X=1), Z=0)`, by the truncated factorization."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy

from symbpgm.answers.base import Answer
from symbpgm.document.blocks import Block, Paragraph, ValueRow, equation, in_model, step
from symbpgm.exact.equality import is_zero
from symbpgm.inference.causal import adjustment
from symbpgm.inference.causal.surgery import randomized
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.terms import INTERVENTION
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.causal.causal_question import cut_picture, require_causal
from symbpgm.questions.causal.truncation import Truncated
from symbpgm.questions.causal.wrong_adjustments import wrong_adjustments
from symbpgm.questions.discrete.probability import ProbabilityQuestion, require_plain
from symbpgm.questions.discrete.shortcuts import explain_briefly
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, names, values
from symbpgm.questions.question import Lettered, Mistake, Setup
from symbpgm.questions.trails import trail_node
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_STRATA = 64


@dataclass(frozen=True)
class Intervention(ProbabilityQuestion):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("sprinkler"), "P(R=t | do(S=t))").value
    1/2
    """

    @classmethod
    def fits(cls, parser: Parser) -> bool:
        return bool(INTERVENTION.search(parser.text))

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.reads_interventions = True
        node = parser.probability()
        done, seen = tree.done_and_seen(node.given)
        require_plain(node.events + done + seen)
        setting = (tree.Do(as_declared(done)),) if done else ()
        return cls(setup, as_declared(node.events), (*setting, *as_declared(seen)))

    def validate(self) -> None:
        require_causal(self.model)

    @cached_property
    def done(self) -> tuple[Node, ...]:
        return tree.done_and_seen(self.given)[0]

    @cached_property
    def seen(self) -> tuple[Node, ...]:
        return tree.done_and_seen(self.given)[1]

    @cached_property
    def experiment(self) -> Model:
        return randomized(self.model, tree.mentioned(*self.done))

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.experiment, self.events, self.done + self.seen, self.strategy)

    def explain(self) -> Iterable[Block]:
        causes = tree.mentioned(*self.done)
        has_arrows = any(self.model.conditionals[name].parents for name in causes)
        sentence = say(
            "cut-the-arrows" if has_arrows else "nothing-to-cut", action=tree.Do(self.done), names=names(causes)
        )
        yield step(rules.INTERVENTION, sentence, cut_picture(self.model, tree.Do(self.done)))
        yield from self.by_the_tables()
        with contextlib.suppress(SymbpgmError):  # where it cannot be seen, there is nothing to compare
            yield self._beside_seeing()

    def by_the_tables(self) -> Iterator[Block]:
        """In one sum where that is short, and otherwise by elimination in the randomized experiment."""
        everything = (*self.events, *self.done, *self.seen)
        are_plain = all(isinstance(each, Var | tree.Is) for each in everything)
        is_open_to_us = self.strategy.order is None and self.strategy.method is None
        if (
            are_plain
            and is_open_to_us
            and len(tree.mentioned(*everything)) == len(everything)
            and (found := self._in_one_sum())
        ):
            yield found
            return
        observed = tree.Probability(self.events, self.done + self.seen)
        yield step(rules.TRUNCATION, say("as-if-randomized", term=self.node, other=observed), claims=self.conclusion)
        yield from in_model(self.experiment, explain_briefly(self.posterior, observed))

    def _in_one_sum(self) -> Block | None:
        sides = [Truncated(self.model, each, self.done) for each in (self.events + self.seen, self.seen) if each]
        variables, cells = self.posterior.variables, self.posterior.values
        if len(cells) > MOST_ROWS or len(sides[0].factors) > MOST_TERMS:
            return None

        def divided(parts: Sequence[Node]) -> Node:
            return tree.Quotient(*parts) if self.seen else parts[0]

        rows = []
        for row, value in cells.items():
            numbers = [found for side in sides if (found := side.numbers(dict(zip(variables, row, strict=True))))]
            if len(numbers) < len(sides):
                return None
            rows.append(ValueRow(row, (from_sympy(value, self.model.decimals),), divided(numbers)))
        formula = equation(self.node, divided([side.formula for side in sides]))
        table = values(tuple(map(Var, variables)), (self.node,), rows)
        return step(
            rules.TRUNCATION,
            say("drop-their-tables" if self.done else "multiply-the-tables"),
            formula,
            table,
            claims=self.conclusion,
        )

    def _beside_seeing(self) -> Block:
        observed = tree.Probability(self.events, self.done + self.seen)
        doing = self.posterior.values
        seeing = Posterior(self.model, observed.events, observed.given, self.free_strategy).values
        rows = [row for row in doing if row in seeing][:MOST_ROWS]
        agree = all(is_zero(seeing[row] - doing[row], self.model.domain) for row in seeing if row in doing)
        decimals = self.model.decimals
        shown: Block
        if variables := tuple(map(Var, self.posterior.variables)):
            pairs = [
                ValueRow(row, (from_sympy(doing[row], decimals), from_sympy(seeing[row], decimals))) for row in rows
            ]
            shown = values(variables, (self.node, observed), pairs)
        else:
            shown = equation(observed, from_sympy(seeing[()], decimals), approximation=approximation(seeing[()]))
        trail = None if agree else self._open_back_door()
        why = Paragraph(say("through-the-back-door", trail=trail_node(graph_of(self.model), trail))) if trail else None
        claims: list[Claim] = [facts.OpenTrail(tuple(trail), tree.mentioned(*self.seen))] if trail else []
        return step(
            rules.SEEING,
            say("seeing-agrees" if agree else "seeing-differs"),
            shown,
            why,
            claims=[*self.conclusion, *claims],
        )

    def _open_back_door(self) -> list[str] | None:
        sides = [tree.mentioned(*each) for each in (self.done, self.events, self.seen)]
        are_apart = sum(map(len, sides)) == len({name for side in sides for name in side})
        return adjustment.open_back_door(graph_of(self.model), *sides) if are_apart else None

    @cached_property
    def lettered(self) -> Sequence[Lettered]:
        """The probability where the same is only seen."""
        with contextlib.suppress(SymbpgmError):
            seen = Posterior(self.model, self.events, (*self.done, *self.seen), self.free_strategy)
            return [Lettered("observational", list(seen.values.values()))]
        return ()

    def mistakes(self) -> Iterator[Mistake]:
        observed = tree.Probability(self.events, self.done + self.seen)
        yield Mistake("seeing-for-doing", say("mistake-seeing-for-doing"), lambda: self._like(observed))
        causes, effects, seen = (tree.mentioned(*each) for each in (self.done, self.events, self.seen))
        for identifier, sentence, strata in wrong_adjustments(self.model, causes, effects, seen):
            yield Mistake(identifier, sentence, functools.partial(self._adjusted, strata))
        graph = graph_of(self.model)
        for strata in filter(
            None, itertools.islice(adjustment.back_door_sets(graph, causes, effects, self.model.visible, seen), 1)
        ):
            yield Mistake(
                "strata-unweighted", say("mistake-strata-unweighted"), functools.partial(self._adjusted, strata, False)
            )
        if self.seen:
            fewer = tree.Probability(self.events, self.done)
            sentence = say(
                "mistake-evidence-ignored", other=replace(self.node, given=self.given[:1]), dropped=list(self.seen)
            )
            yield Mistake("evidence-ignored", sentence, lambda: self._like(fewer, model=self.experiment))
        yield Mistake("complement", say("mistake-complement"), lambda: self._changed(lambda value: 1 - value))

    def _adjusted(self, strata: Words, is_weighted: bool = True) -> Answer:
        """Σ_z P(y | x, z) P(z), whether or not these variables may be adjusted for."""
        rows = list(
            itertools.islice(itertools.product(*(self.model.variables[name] for name in strata)), _MOST_STRATA + 1)
        )
        if len(rows) > _MOST_STRATA:
            raise SymbpgmError("too many strata")
        variables = self.posterior.variables + strata
        over = tuple(map(Var, strata))
        within = self._cells(tree.Probability(self.events, self.done + self.seen + over), variables)
        share = self._cells(tree.Probability(over, self.seen), variables)
        weight: Callable[[Words], sympy.Expr] = (
            share.__getitem__ if is_weighted else lambda _: sympy.Rational(1, len(rows))
        )
        return self.shaped(
            {row: sympy.Add(*(within[row + z] * weight(row + z) for z in rows)) for row in self.posterior.values}
        )
