"""The tasks that a model is for: the `density` of a point, and to `denoise` it or `impute` what it lacks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.best import Best, WrittenAssignment
from symbpgm.answers.plain import Stated
from symbpgm.answers.samples import Shades, images, shades
from symbpgm.answers.value import read_value
from symbpgm.document.blocks import Block, Inline, equation, step
from symbpgm.exact.intervals import estimate
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import TableConditional
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import BayesianNetwork, MarkovNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_pattern, read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre, value_is
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.discrete.maximum import MaximumQuestion
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.folding import MOST_ROWS, is_readable, names
from symbpgm.questions.question import Mistake, Setup, weight_of
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import say

# Beyond this many variables the steps of elimination hide the point of the task.
_WORKED = 5


def read_point(parser: Parser, model: Model) -> dict[str, str]:
    """States by name, or those of the visible variables run together, as in 110/010/0?1."""
    found = read_pattern(parser, model.visible)
    return read_states(parser) if found is None else found


class PointDensity(ProbabilityQuestion):
    names = ("density",)

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return not model.supports

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, tree.events_of(bracketed(parser, lambda: read_point(parser, setup.model))))

    def validate(self) -> None:
        if not self.events:
            raise SymbpgmError("the point has no states.")

    @property
    def point(self) -> dict[str, str]:
        return tree.states_of(self.events)

    def explain(self) -> Iterable[Block]:
        model = self.model
        yield from images(model, [(tree.Var("x"), shades(self.point))])
        if len(self.point) < len(model.variables) or len(model.factors) > MOST_ROWS or model.normalized:
            yield from super().explain()
            return
        weight = weight_of(model, self.events)
        z = Marginal(model, strategy=self.strategy).total()
        numbers = tree.product((factor.shown(self.point, model.decimals) for factor in model.factors), dotted=True)
        yield step(rules.NORMALIZATION, say("by-normalizing"), equation(self.node, tree.Quotient(weight, tree.Z)))
        yield step(
            rules.FACTORIZATION,
            say("point-weight"),
            equation(weight, numbers, from_sympy(self.posterior.numerator.total())),
        )
        shown = equation(tree.Z, from_sympy(z)) if is_readable(from_sympy(z)) else None
        yield step(rules.SUM_RULE, say("z-by-elimination"), shown, claims=[value_is(tree.Z, z)])


@dataclass(frozen=True)
class _Restored(Best):
    """The best assignment, which a student may also write as a whole image."""

    pixels: tuple[str, ...] = ()

    def read(self, source: str) -> WrittenAssignment:
        parser = Parser(source, self.model.vocabulary)
        found = parser.attempt(lambda: read_pattern(parser, self.pixels))
        if not found or not parser.done() or not self.assignments[0].keys() <= found.keys():
            return super().read(source)
        # A pixel that was given and has been changed stays in, which makes the answer wrong.
        filled_in = {name: state for name, state in found.items() if tree.Is(name, state) not in self.evidence}
        return WrittenAssignment((filled_in,))


class _Restoring(MaximumQuestion):
    methods = ("elimination",)

    @property
    def clean(self) -> Model:
        return self.setup.model

    @property
    def point(self) -> dict[str, str]:
        """The values that were seen."""
        return tree.states_of(self.evidence)

    def solve(self) -> Answer:
        best = _Restored(**vars(self.best), pixels=self.clean.visible)
        pictures: list[tuple[Node, Shades]] = [(tree.State("input"), shades(self.point))]
        if images(self.clean, pictures) and not self.model.parameters:
            mean = {**shades(self.point), **{name: self._chance_of_being_on(name) for name in self.over}}
            pictures.append((tree.State("posterior"), mean))
            pictures.append((tree.State("MAP"), shades({**self.point, **best.assignments[0]})))
        drawn = images(self.clean, pictures, say("caption-restored"))
        return Stated(best.value, list(best.blocks()), best.data(), best, drawn)

    def _chance_of_being_on(self, name: str) -> Fraction:
        chance = probability(self.model, [tree.Is(name, "1")], self.evidence, self.free_strategy)
        return estimate(chance, bits=30) or Fraction(0)

    def working(self) -> Iterator[Block]:
        if len(self.over) <= _WORKED:
            yield from super().explain()
        else:
            sentence = say("by-max-product", count=len(self.over), cells=self.maximum.run.plan.largest)
            yield step(rules.MAX_OUT, sentence, claims=self.conclusion)
            yield self._division()


class Impute(_Restoring):
    names = ("impute",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        point = bracketed(parser, lambda: read_point(parser, setup.model))
        missing = tuple(each for each in setup.model.visible if each not in point)
        return cls(setup, missing, tree.events_of(point))

    def validate(self) -> None:
        if not self.over:
            raise SymbpgmError("no value is missing. Leave a variable out, or write ? in its place.")

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say("imputing", missing=names(self.over)))
        yield from self.working()


_SEEN = "_seen"


@dataclass(frozen=True, kw_only=True)
class Denoise(_Restoring):
    """`denoise(110/010/011; flip=1/10)`: each value was replaced, with that probability, by any other state.

    The evidence is about a noisy copy of each variable that was seen.
    """

    flip: Expr

    names = ("denoise",)

    @classmethod
    def of(cls, setup: Setup, point: Mapping[str, str], flip: Expr) -> Self:
        seen = tuple(tree.Is(name + _SEEN, state) for name, state in point.items())
        return cls(setup, setup.model.visible, seen, flip=flip)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        point = read_point(parser, setup.model)
        if not (parser.take(";", "|") and parser.take("flip") and parser.take("=")):
            raise SymbpgmError("state the noise after the values, as in denoise(a=1, b=0; flip=1/10).")
        flip = read_value(parser).value
        parser.expect(")")
        return cls.of(setup, point, flip)

    def validate(self) -> None:
        if not (self.flip.is_Rational and 0 <= self.flip <= 1):
            raise SymbpgmError("flip is a probability, given as a number from 0 to 1.")
        if not self.evidence:
            raise SymbpgmError("the point has no states.")
        if taken := [copy for copy in tree.mentioned(*self.evidence) if copy in self.clean.variables]:
            raise SymbpgmError(f"the noisy copies need the names {listed(taken)}. Rename those variables.")

    @property
    def point(self) -> dict[str, str]:
        return {copy.removesuffix(_SEEN): state for copy, state in tree.states_of(self.evidence).items()}

    @cached_property
    def model(self) -> Model:
        clean = self.clean
        kind = BayesianNetwork if clean.directed else MarkovNetwork
        noisy = clean.recast(kind, (*clean.factors, *map(self._channel, self.point)))
        copies = {name + _SEEN: clean.variables[name] for name in self.point}
        return replace(noisy, variables={**clean.variables, **copies}, positions={})

    def _channel(self, name: str) -> Factor:
        """P(copy | variable): 1 − flip for the same state, and an equal share of flip for each other."""
        states = self.clean.variables[name]
        self.strategy.limits.require("cells", 50 * len(states) ** 2, f"the noise on {name} needs {{}} cells")
        entries = [sympy.S.One]
        if len(states) > 1:
            entries = [1 - self.flip if a == b else self.flip / (len(states) - 1) for a in states for b in states]
        kind = TableConditional if self.clean.directed else Potential
        return kind("noise", {name: states, name + _SEEN: states}, Cells.of(entries, [len(states)] * 2))

    @property
    def prompt(self) -> Inline:
        return say("find-denoised", point=tree.events_of(self.point), flip=from_sympy(self.flip, self.model.decimals))

    def claims(self) -> Iterable[Claim]:
        return [*super().claims(), *self._noise_claims]

    @cached_property
    def _noise_claims(self) -> list[Claim]:
        """Each copy keeps its variable's state with probability 1 - flip, and takes each other state equally often."""
        claims: list[Claim] = []
        for channel in self.model.factors[len(self.clean.factors) :]:
            others = len(channel.variables[channel.scope[0]]) - 1
            if others:
                cells = {row: 1 - self.flip if row[0] == row[1] else self.flip / others for row in channel.rows()}
                claims.append(ValuesAre(channel.node(), channel.scope, cells))
        return claims

    def explain(self) -> Iterable[Block]:
        name = next(iter(self.point))
        flip = from_sympy(self.flip, self.model.decimals)
        sentence = say("denoising", variable=Var(name), copy=Var(name + _SEEN), flip=flip)
        yield step(rules.NOISE, sentence, claims=self._noise_claims)
        yield from self.working()

    def mistakes(self) -> Iterator[Mistake]:
        if len(self.point) == len(self.over):
            yield Mistake("prior-dropped", say("mistake-noise-kept"), lambda: self._instead([self.point]))
        yield from super().mistakes()
