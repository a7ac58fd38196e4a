"""`particles(sun, sun, rain; 0.2, 0.9, 0.5, … | yes)`: a particle filter by hand."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.particles import Particles
from symbpgm.document.blocks import Block, Inline, Paragraph, step, table
from symbpgm.exact.numbers import fraction, rational
from symbpgm.inference.temporal import chains
from symbpgm.model.kinds import Chain
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.chains_of_samples import ParticlesAre
from symbpgm.proof.steps import Claim
from symbpgm.questions.folding import MOST_ROWS
from symbpgm.questions.question import Form, Mistake, Question, Setup, given_text
from symbpgm.questions.sampling.by_hand import as_decimals, read_uniforms
from symbpgm.questions.temporal.hidden_markov import Observed, read_observations
from symbpgm.sampling.particles import Stage, particle_filter
from symbpgm.sampling.samplers import require_values
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class ParticleFilter(Question):
    """The given particles are of the first hidden variable. With no observations, they take one step."""

    start: Words
    uniforms: tuple[Fraction, ...]
    observed: Observed

    names = ("particles",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        chain = chains.chain_of(setup.model)
        parser.expect("(")
        start = parser.separated(lambda: parser.state(chain.hidden[0]))
        parser.expect(";")
        uniforms = read_uniforms(parser)
        observed = read_observations(parser, chain) if parser.take("|") else Observed({}, 1)
        parser.expect(")")
        return cls(setup, tuple(start), uniforms, observed)

    def validate(self) -> None:
        require_values(self.model)
        if any(factor.entries.denominator is None for factor in self.model.factors):
            raise SymbpgmError("a particle filter by hand needs tables of fractions.")

    @cached_property
    def chain(self) -> Chain:
        whole = chains.chain_of(self.model)
        return Chain(whole.hidden[: self.observed.now + 1], whole.emitted)

    @property
    def form(self) -> Form:
        return "notation"

    @property
    def prompt(self) -> Inline:
        return say(
            "run-particles",
            first=Var(self.chain.hidden[0]),
            start=tuple(map(tree.State, self.start)),
            last=Var(self.chain.hidden[-1]),
            given=given_text(tree.events_of(self.observed.states)),
            uniforms=as_decimals(self.uniforms),
        )

    @cached_property
    def stages(self) -> list[Stage]:
        return list(particle_filter(self.model, self.chain, self.start, self.observed.states, self.uniforms))

    def _particles(self, states: Words) -> Particles:
        return Particles(self.model, self.chain.hidden[-1], states)

    def solve(self) -> Answer:
        return self._particles(self.stages[-1].after)

    def claims(self) -> Iterable[Claim]:
        stages = [self.start, *(stage.after for stage in self.stages[:-1]), tuple(self.answer.value)]
        return [ParticlesAre(self.chain.hidden, self.chain.emitted, self.observed.states, self.uniforms, stages)]

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say("how-particles"), Paragraph(say("inverse-transform")))
        for stage in self.stages[:MOST_ROWS]:
            yield self._moving(stage) if stage.weights is None else self._resampling(stage, stage.weights)

    def _intervals(self, weights: Mapping[str, Fraction]) -> dict[str, Node]:
        total = sum(weights.values())
        ends = [self._number(end / total) for end in itertools.accumulate(weights.values(), initial=Fraction(0))]
        return {
            state: tree.Row(("[", low, ",", high, ")"))
            for state, low, high in zip(weights, ends, ends[1:], strict=False)
        }

    def _number(self, value: Fraction) -> Node:
        return from_sympy(rational(value), self.model.decimals)

    def _moving(self, stage: Stage) -> Block:
        moves = self.model.conditionals[stage.variable]
        rows = []
        for old, number, new in list(zip(stage.before, as_decimals(stage.uniforms), stage.after, strict=True))[
            :MOST_ROWS
        ]:
            chances = {state: fraction(moves[old, state]) for state in self.model.variables[stage.variable]}
            rows.append((tree.State(old), number, self._intervals(chances)[new], tree.State(new)))
        header = (Var(moves.parents[0]), tree.Parameter("u"), say("column-interval"), Var(stage.variable))
        return step(
            rules.INVERSE_TRANSFORM,
            say("move-particles", variable=Var(stage.variable)),
            table(header, rows),
            claims=self.conclusion,
        )

    def _resampling(self, stage: Stage, weights: Mapping[str, Fraction]) -> Block:
        child, intervals = self.chain.emitted[stage.variable], self._intervals(weights)
        present = [state for state in weights if state in stage.before][:MOST_ROWS]
        weighed = table(
            (Var(stage.variable), say("column-particles"), say("column-total-weight"), say("column-own-interval")),
            (
                (tree.State(each), stage.before.count(each), self._number(weights[each]), intervals[each])
                for each in present
            ),
        )
        draws = list(zip(as_decimals(stage.uniforms), map(tree.State, stage.after), strict=True))[:MOST_ROWS]
        sentence = say("weigh-particles", evidence=tree.Is(child, self.observed.states[child]))
        return step(
            rules.RESAMPLING,
            sentence,
            weighed,
            table((tree.Parameter("u"), say("column-drawn")), draws),
            claims=self.conclusion,
        )

    def mistakes(self) -> Iterator[Mistake]:
        if self.stages[-1].weights is not None:
            yield Mistake.giving("not-resampled", say("mistake-not-resampled"), self._particles(self.stages[-1].before))
