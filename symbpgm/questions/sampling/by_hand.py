"""Sampling by hand: `sample` from given uniform numbers, and the `weight` of a sample."""

import bisect
import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy

from symbpgm.answers.samples import Samples
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Paragraph, step, table
from symbpgm.exact.numbers import fraction, rational, rounded
from symbpgm.exact.tidy import tidy
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.events import read_pattern, read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS
from symbpgm.questions.energies.energy import label
from symbpgm.questions.question import Mistake, Question, given_text, read_evidence
from symbpgm.sampling import samplers
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import say


class _NoneLeft(Exception):
    pass


@dataclass(frozen=True)
class UniformDraw:
    variable: str
    uniform: Fraction
    totals: Sequence[int]
    chosen: int


class Trace(Question):
    """`sample(0.3, 0.8, 0.1 | evidence)`. Gibbs sampling needs a start: `sample(0.3, 0.8; a=0, b=1)`."""

    names = ("sample",)
    methods = samplers.METHODS
    needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        parser.expect("(")
        given = [each.value for each in parser.separated(lambda: read_value(parser))]
        if not all(value.is_Rational and 0 <= value < 1 for value in given):
            raise SymbpgmError("a uniform number is a decimal or a fraction, at least 0 and less than 1.")
        self.uniforms = list(map(fraction, given))
        self.start = (
            (read_pattern(parser, list(self.model.variables)) or read_states(parser)) if parser.take(";") else {}
        )
        self.evidence = read_evidence(parser)
        parser.expect(")")
        implied = "gibbs" if self.start and self.model.normalized else None
        self.method = samplers.choose_method(self.model, self.strategy.method or implied, self.evidence)
        missing = [name for name in self.model.variables if name not in self.start | self.evidence]
        if "gibbs" in self.method and (missing or not self.start):
            raise SymbpgmError(f"Gibbs sampling needs a start for {listed(missing)}, as in sample(0.3, 0.8; a=0, b=1).")
        if self.start and "gibbs" not in self.method:
            raise SymbpgmError("only Gibbs sampling takes a state to start from.")
        if len(self.evidence) == len(self.model.variables):
            raise SymbpgmError("every variable is observed, so there is nothing to draw.")

    @property
    def prompt(self) -> object:
        uniforms = tuple(from_sympy(rational(each), True) for each in self.uniforms)
        start = say("starting-from", state=tree.events_of(self.start)) if self.start else ""
        given = given_text(tree.events_of(self.evidence))
        order = tuple(map(Var, self.order))
        method = say(f"by-{self.method}")
        return say("find-samples", method=method, uniforms=uniforms, given=given, start=start, order=order)

    @property
    def order(self) -> Sequence[str]:
        sampler = samplers.Sampler(self.model, self.evidence, samplers.seeded(0), self.strategy.limits)
        return sampler.scan(self.method) if "gibbs" in self.method else sampler.order

    def run(self, mirrored: bool = False) -> list[tuple[list[UniformDraw], dict[str, str] | None, Fraction | None]]:
        """Each pass, with its sample unless that was rejected, and its weight."""
        numbers, passes = iter(self.uniforms), []
        draws: list[UniformDraw] = []

        def choose(name: str, totals: Sequence[int]) -> int:
            if (u := next(numbers, None)) is None:
                raise _NoneLeft
            found = (
                bisect.bisect_left(totals, (1 - u) * totals[-1])
                if mirrored
                else bisect.bisect_right(totals, u * totals[-1])
            )
            draws.append(UniformDraw(name, u, totals, found))
            return found

        sampler = samplers.Sampler(self.model, self.evidence, choose, self.strategy.limits)
        state = sampler.start() | {n: self.model.variables[n].index(s) for n, s in (self.start | self.evidence).items()}
        if not sampler.is_possible(state):
            raise SymbpgmError("the state to start from has probability 0.")
        with contextlib.suppress(_NoneLeft):
            while True:
                draws, weight = [], None
                found: samplers.Indices | None = state
                if "gibbs" in self.method:
                    sampler.sweep(state, sampler.scan(self.method))
                elif self.method == "likelihood-weighting":
                    found, weight = sampler.weighted()
                else:
                    found = sampler.attempt()
                passes.append((draws, found and sampler.states(found), weight))
        if "gibbs" in self.method and draws:
            passes.append((draws, sampler.states(state), None))
        if not passes:
            raise SymbpgmError(f"the {len(self.uniforms)} numbers run out before the first sample is complete.")
        return passes  # type: ignore[return-value]

    def shaped(self, mirrored: bool = False) -> Samples:
        return Samples(self.model, [states for _, states, _ in self.run(mirrored) if states], self.evidence)

    def solve(self) -> Samples:
        return self.shaped()

    def _chance(self, share: Fraction) -> Node:
        if share.denominator < 10**12:
            return from_sympy(rational(share), self.model.decimals)
        return tree.Row(("≈", tree.Number(rounded(share))))

    def _row(self, draw: UniformDraw) -> tuple[object, ...]:
        low, high = (
            Fraction(each, draw.totals[-1])
            for each in itertools.islice([0, *draw.totals], draw.chosen, draw.chosen + 2)
        )
        interval = tree.Row(("[", self._chance(low), ",", self._chance(high), ")"))
        state = tree.Is(draw.variable, self.model.variables[draw.variable][draw.chosen])
        return Var(draw.variable), from_sympy(rational(draw.uniform), True), interval, state

    def explain(self) -> Iterable[Block]:
        yield step(say(f"how-{self.method}"), Paragraph(say("inverse-transform")))
        header = (say("column-variable"), tree.Parameter("u"), say("column-interval"), say("column-drawn"))
        passes = self.run()
        for number, (draws, states, weight) in enumerate(passes[:MOST_ROWS], 1):
            note = (
                say("rejected")
                if not states
                else say("weight-is", weight=self._chance(weight))
                if weight is not None
                else None
            )
            yield step(
                say("pass-number", number=number),
                table(header, map(self._row, draws)),
                Paragraph(note) if note else None,
            )
        if left := len(self.uniforms) - sum(len(draws) for draws, _, _ in passes):
            yield step(say("numbers-left", n=left))

    def mistakes(self) -> Iterator[Mistake]:
        if len(self.uniforms) > 2:
            yield Mistake("states-reversed", say("mistake-intervals-reversed"), lambda: self.shaped(mirrored=True))


class Weight(Question):
    """`weight(sample | evidence)`, in likelihood weighting."""

    names = ("weight",)
    needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        parser.expect("(")
        self.sample = {} if parser.peek("|") else read_states(parser)
        self.evidence = read_evidence(parser)
        parser.expect(")")
        if not self.model.directed or not self.evidence:
            raise SymbpgmError("a weight needs a directed model and evidence, as in weight(B=t, E=f, A=t | J=t).")
        self.states = self.sample | self.evidence
        if clash := [name for name, state in self.sample.items() if self.states[name] != state]:
            raise SymbpgmError(
                f"the sample contradicts the evidence on {listed(clash)}, which the sampler holds fixed."
            )
        if missing := [parent for table in self.tables for parent in table.parents if parent not in self.states]:
            raise SymbpgmError(f"the sample needs a state for {listed(dict.fromkeys(missing))}.")
        self.label = label(self.model, "w")

    @cached_property
    def tables(self) -> list[Factor]:
        return [self.model.conditionals[name] for name in self.evidence]

    @property
    def prompt(self) -> object:
        return say("find-weight", sample=tree.events_of(self.sample), given=given_text(tree.events_of(self.evidence)))

    def product(self, tables: Iterable[Factor]) -> Value:
        entries = (table.entries[table.index(self.states)] for table in tables if set(table.scope) <= set(self.states))
        return Value(self.model, self.label, tidy(math.prod(entries, start=sympy.S.One), self.model.domain))

    def solve(self) -> Value:
        return self.product(self.tables)

    def explain(self) -> Iterable[Block]:
        formula = tree.product(table.node(lambda name: tree.Is(name, self.states[name])) for table in self.tables)
        numbers = tree.product((table.shown(self.states, self.model.decimals) for table in self.tables), dotted=True)
        yield step(say("weight-is-product"), Equation((self.label, formula, numbers), defines=True))

    def mistakes(self) -> Iterator[Mistake]:
        drawn = [table for table in self.model.factors if table not in self.tables]
        yield Mistake("unweighted", say("mistake-unweighted"), lambda: replace(self.solve(), exact=sympy.S.One))
        yield Mistake("joint-for-weight", say("mistake-joint-for-weight"), lambda: self.product(self.model.factors))
        yield Mistake("proposal-for-weight", say("mistake-proposal-for-weight"), lambda: self.product(drawn))
