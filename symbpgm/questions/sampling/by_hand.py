"""Sampling by hand: `sample` from given uniform numbers, and the `weight` of a sample."""

import bisect
import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import sympy

from symbpgm.answers.samples import Samples
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Inline, Paragraph, step, table
from symbpgm.exact.numbers import fraction, rational, rounded
from symbpgm.exact.tidy import tidy
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_pattern, read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.samples import Drawn, Experiment, Pass, PassesAre, SamplesAre, SampleWeightIs
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import read_evidence
from symbpgm.questions.folding import MOST_ROWS
from symbpgm.questions.question import Mistake, Question, Setup, given_text, label
from symbpgm.sampling import samplers
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import say


def read_uniforms(parser: Parser) -> tuple[Fraction, ...]:
    given = [each.value for each in parser.separated(lambda: read_value(parser))]
    if not all(value.is_Rational and 0 <= value < 1 for value in given):
        raise SymbpgmError("a uniform number is a decimal or a fraction, at least 0 and less than 1.")
    return tuple(map(fraction, given))


def as_decimals(uniforms: Iterable[Fraction]) -> tuple[Node, ...]:
    return tuple(from_sympy(rational(each), decimals=True) for each in uniforms)


class _NoneLeft(Exception):
    """The uniform numbers have run out."""


@dataclass
class _GivenNumbers:
    """Stands in for chance, and records each draw. Mirrored, the intervals are laid out from the last state."""

    model: Model
    numbers: Iterator[Fraction]
    is_mirrored: bool
    draws: list[Drawn] = field(default_factory=list)

    def choose(self, name: str, totals: Sequence[int]) -> int:
        """The inverse transform: the state whose interval holds the next number. `totals` are cumulative weights."""
        uniform = next(self.numbers, None)
        if uniform is None:
            raise _NoneLeft
        if self.is_mirrored:
            index = bisect.bisect_left(totals, (1 - uniform) * totals[-1])
        else:
            index = bisect.bisect_right(totals, uniform * totals[-1])
        ends = [0, *totals]
        low = Fraction(ends[index], totals[-1])
        high = Fraction(ends[index + 1], totals[-1])
        self.draws.append(Drawn(name, self.model.variables[name][index], low, high))
        return index


@dataclass(frozen=True)
class Trace(Question):
    """`sample(0.3, 0.8, 0.1 | evidence)`. Gibbs sampling needs a start: `sample(0.3, 0.8; a=0, b=1)`."""

    uniforms: tuple[Fraction, ...]
    start: Mapping[str, str] = field(default_factory=dict)
    evidence: Mapping[str, str] = field(default_factory=dict)

    names = ("sample",)
    methods = samplers.METHODS
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        uniforms = read_uniforms(parser)
        start: dict[str, str] = {}
        if parser.take(";"):
            start = read_pattern(parser, list(setup.model.variables)) or read_states(parser)
        evidence = read_evidence(parser)
        parser.expect(")")
        return cls(setup, uniforms, start, evidence)

    def validate(self) -> None:
        missing = [name for name in self.model.variables if name not in (*self.start, *self.evidence)]
        if self.is_gibbs and (missing or not self.start):
            raise SymbpgmError(f"Gibbs sampling needs a start for {listed(missing)}, as in sample(0.3, 0.8; a=0, b=1).")
        if self.start and not self.is_gibbs:
            raise SymbpgmError("only Gibbs sampling takes a state to start from.")
        if len(self.evidence) == len(self.model.variables):
            raise SymbpgmError("every variable is observed, so there is nothing to draw.")

    @cached_property
    def method(self) -> str:
        implied = "gibbs" if self.start and self.model.normalized else None
        return samplers.choose_method(self.model, self.strategy.method or implied, self.evidence)

    @property
    def is_gibbs(self) -> bool:
        return "gibbs" in self.method

    @property
    def prompt(self) -> Inline:
        sampler = samplers.Sampler(self.model, self.evidence, samplers.seeded(0), self.strategy.limits)
        return say(
            "find-samples",
            method=say(f"by-{self.method}"),
            uniforms=as_decimals(self.uniforms),
            given=given_text(tree.events_of(self.evidence)),
            start=say("starting-from", state=tree.events_of(self.start)) if self.start else "",
            order=tuple(map(Var, sampler.scan(self.method) if self.is_gibbs else sampler.order)),
        )

    def run(self, is_mirrored: bool = False) -> list[Pass]:
        """A Gibbs sweep that the numbers cut short still gives a sample. Any other unfinished pass gives none."""
        chance = _GivenNumbers(self.model, iter(self.uniforms), is_mirrored)
        sampler = samplers.Sampler(self.model, self.evidence, chance.choose, self.strategy.limits)
        given = {
            name: self.model.variables[name].index(state) for name, state in {**self.start, **self.evidence}.items()
        }
        state = sampler.start() | given
        if not sampler.is_possible(state):
            raise SymbpgmError("the state to start from has probability 0.")
        passes = []
        with contextlib.suppress(_NoneLeft):
            while True:
                chance.draws = []
                passes.append(self._one_pass(sampler, state, chance.draws))
        if self.is_gibbs and chance.draws:
            passes.append(Pass(chance.draws, sampler.states(state), None))
        if not passes:
            raise SymbpgmError(f"the {len(self.uniforms)} numbers run out before the first sample is complete.")
        return passes

    def _one_pass(self, sampler: samplers.Sampler, state: samplers.Indices, draws: list[Drawn]) -> Pass:
        if self.is_gibbs:
            sampler.sweep(state, sampler.scan(self.method))
            return Pass(draws, sampler.states(state), None)
        if self.method == "likelihood-weighting":
            drawn, weight = sampler.weighted()
            return Pass(draws, sampler.states(drawn), weight)
        kept = sampler.attempt()
        return Pass(draws, None if kept is None else sampler.states(kept), None)

    def shaped(self, is_mirrored: bool = False) -> Samples:
        return Samples(self.model, [each.sample for each in self.run(is_mirrored) if each.sample], self.evidence)

    def solve(self) -> Samples:
        return self.shaped()

    @property
    def experiment(self) -> Experiment:
        return Experiment(self.method, self.uniforms, self.start, self.evidence)

    def claims(self) -> Iterable[Claim]:
        return [SamplesAre(self.experiment, self.answer.value)]

    def _chance(self, share: Fraction) -> Node:
        if share.denominator < 10**12:
            return from_sympy(rational(share), self.model.decimals)
        return tree.Row(("≈", tree.Number(rounded(share))))

    def _row(self, draw: Drawn, uniform: Fraction) -> tuple[Inline, ...]:
        interval = tree.Row(("[", self._chance(draw.low), ",", self._chance(draw.high), ")"))
        number = from_sympy(rational(uniform), decimals=True)
        return Var(draw.variable), number, interval, tree.Is(draw.variable, draw.state)

    def _outcome(self, done: Pass) -> Block | None:
        if done.sample is None:
            return Paragraph(say("rejected"))
        if done.weight is None:
            return None
        return Paragraph(say("weight-is", weight=self._chance(done.weight)))

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say(f"how-{self.method}"), Paragraph(say("inverse-transform")))
        header = (say("column-variable"), tree.Parameter("u"), say("column-interval"), say("column-drawn"))
        passes = self.run()
        claims = [PassesAre(self.experiment, passes)]
        uniforms = iter(self.uniforms)
        for number, done in enumerate(passes[:MOST_ROWS], 1):
            rows = [self._row(draw, next(uniforms)) for draw in done.draws]
            yield step(
                rules.INVERSE_TRANSFORM,
                say("pass-number", number=number),
                table(header, rows),
                self._outcome(done),
                claims=claims,
            )
        if left := len(self.uniforms) - sum(len(done.draws) for done in passes):
            yield step(rules.INVERSE_TRANSFORM, say("numbers-left", n=left), claims=claims)

    def mistakes(self) -> Iterator[Mistake]:
        if len(self.uniforms) > 2:
            yield Mistake("states-reversed", say("mistake-intervals-reversed"), lambda: self.shaped(is_mirrored=True))


@dataclass(frozen=True)
class Weight(Question):
    """`weight(sample | evidence)`, in likelihood weighting: the product of P(e | parents) over the evidence."""

    sample: Mapping[str, str]
    evidence: Mapping[str, str]

    names = ("weight",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        sample = {} if parser.peek("|") else read_states(parser)
        evidence = read_evidence(parser)
        parser.expect(")")
        return cls(setup, sample, evidence)

    @property
    def supposed_states(self) -> Mapping[str, str]:
        return self.states

    def validate(self) -> None:
        if not self.model.directed or not self.evidence:
            raise SymbpgmError("a weight needs a directed model and evidence, as in weight(B=t, E=f, A=t | J=t).")
        if clash := [name for name, state in self.sample.items() if self.states[name] != state]:
            raise SymbpgmError(
                f"the sample contradicts the evidence on {listed(clash)}, which the sampler holds fixed."
            )
        if missing := [parent for table in self.tables for parent in table.parents if parent not in self.states]:
            raise SymbpgmError(f"the sample needs a state for {listed(dict.fromkeys(missing))}.")

    @cached_property
    def states(self) -> dict[str, str]:
        return {**self.sample, **self.evidence}

    @cached_property
    def tables(self) -> list[Factor]:
        return [self.model.conditionals[name] for name in self.evidence]

    @property
    def label(self) -> tree.Apply:
        return label(self.model, "w")

    @property
    def prompt(self) -> Inline:
        return say("find-weight", sample=tree.events_of(self.sample), given=given_text(tree.events_of(self.evidence)))

    def product(self, tables: Iterable[Factor]) -> Value:
        entries = (table.entries[table.index(self.states)] for table in tables if set(table.scope) <= set(self.states))
        return Value(self.model, self.label, tidy(sympy.Mul(*entries), self.model.domain))

    def solve(self) -> Value:
        return self.product(self.tables)

    def claims(self) -> Iterable[Claim]:
        return [SampleWeightIs(self.sample, self.evidence, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        formula = tree.product(table.node(lambda name: tree.Is(name, self.states[name])) for table in self.tables)
        numbers = tree.product((table.shown(self.states, self.model.decimals) for table in self.tables), dotted=True)
        yield step(
            rules.LIKELIHOOD_WEIGHT, say("weight-is-product"), Equation((self.label, formula, numbers), defines=True)
        )

    def mistakes(self) -> Iterator[Mistake]:
        drawn = [table for table in self.model.factors if table not in self.tables]
        yield Mistake("unweighted", say("mistake-unweighted"), lambda: replace(self.solve(), exact=sympy.S.One))
        yield Mistake("joint-for-weight", say("mistake-joint-for-weight"), lambda: self.product(self.model.factors))
        yield Mistake("proposal-for-weight", say("mistake-proposal-for-weight"), lambda: self.product(drawn))
