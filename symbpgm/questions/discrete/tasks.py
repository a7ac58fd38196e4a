"""The tasks that a model is for: the `density` of a point, and to `denoise` it or `impute` what it lacks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import sympy

from symbpgm.answers.best import Best, WrittenAssignment
from symbpgm.answers.plain import Stated
from symbpgm.answers.samples import Shades, images, shades
from symbpgm.answers.value import read_value
from symbpgm.document.blocks import Block, equation, step
from symbpgm.exact.intervals import estimate
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_pattern, read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, is_readable, names
from symbpgm.questions.discrete.maximum import MostProbable
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.question import Mistake, bracketed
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

    def parse(self, parser: Parser) -> None:
        self.point = bracketed(parser, lambda: read_point(parser, self.model))
        if not self.point:
            raise SymbpgmError("the point has no states.")
        self.events, self.given = tree.events_of(self.point), ()
        self.subject = self.node = tree.Probability(self.events)

    def explain(self) -> Iterable[Block]:
        model = self.model
        yield from images(model, [(tree.Var("x"), shades(self.point))])
        if len(self.point) < len(model.variables) or len(model.factors) > MOST_ROWS or model.normalized:
            yield from super().explain()
            return
        weight, total = (
            tree.Probability(self.events, (), "P̃"),
            from_sympy(Marginal(model, strategy=self.strategy).total()),
        )
        numbers = tree.product((factor.shown(self.point, model.decimals) for factor in model.factors), dotted=True)
        yield step(say("by-normalizing"), equation(self.node, tree.Quotient(weight, tree.Z)))
        yield step(say("point-weight"), equation(weight, numbers, from_sympy(self.posterior.numerator.total())))
        yield step(say("z-by-elimination"), equation(tree.Z, total) if is_readable(total) else None)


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
        return WrittenAssignment(({n: s for n, s in found.items() if tree.Is(n, s) not in self.evidence},))


class _Restoring(MostProbable):
    methods = ("elimination",)
    point: dict[str, str]
    clean: Model

    def solve(self) -> Any:
        best = _Restored(**vars(super().solve()), pixels=self.clean.visible)
        pictures: list[tuple[Node, Shades]] = [(tree.State("input"), shades(self.point))]
        if images(self.clean, pictures) and not self.model.parameters:
            chances = {
                name: probability(self.model, [tree.Is(name, "1")], self.evidence, self.free_strategy)
                for name in self.over
            }
            mean = {**shades(self.point), **{name: estimate(p, bits=30) or Fraction(0) for name, p in chances.items()}}
            pictures += [
                (tree.State("posterior"), mean),
                (tree.State("MAP"), shades({**self.point, **best.assignments[0]})),
            ]
        return Stated(
            best.value, list(best.blocks()), best.data(), best, images(self.clean, pictures, say("caption-restored"))
        )

    def working(self) -> Iterator[Block]:
        if len(self.over) <= _WORKED:
            yield from super().explain()
        else:
            yield step(say("by-max-product", count=len(self.over), cells=self.maximum.run.plan.largest))
            yield self._division()


class Impute(_Restoring):
    names = ("impute",)

    def parse(self, parser: Parser) -> None:
        self.clean, self.point = self.model, bracketed(parser, lambda: read_point(parser, self.model))
        self.evidence = tree.events_of(self.point)
        self.over = tuple(name for name in self.model.visible if name not in self.point)
        if not self.over:
            raise SymbpgmError("no value is missing. Leave a variable out, or write ? in its place.")

    def explain(self) -> Iterable[Block]:
        yield step(say("imputing", missing=names(self.over)))
        yield from self.working()


class Denoise(_Restoring):
    """`denoise(110/010/011; flip=1/10)`: each value was replaced, with that probability, by any other state."""

    names = ("denoise",)

    def parse(self, parser: Parser) -> None:
        parser.expect("(")
        self.clean, self.point = self.model, read_point(parser, self.model)
        if not (parser.take(";", "|") and parser.take("flip") and parser.take("=")):
            raise SymbpgmError("state the noise after the values, as in denoise(a=1, b=0; flip=1/10).")
        self.flip = read_value(parser).value
        parser.expect(")")
        if not (self.flip.is_Rational and 0 <= self.flip <= 1):
            raise SymbpgmError("flip is a probability, given as a number from 0 to 1.")
        self.copies = {name: f"{name}_seen" for name in self.point}
        if taken := [copy for copy in self.copies.values() if copy in self.model.variables]:
            raise SymbpgmError(f"the noisy copies need the names {listed(taken)}. Rename those variables.")
        self.model, self.over = self._noisy(), self.clean.visible
        self.evidence = tuple(tree.Is(self.copies[name], state) for name, state in self.point.items())

    def _noisy(self) -> Model:
        model, channels = self.clean, []
        for name, copy in self.copies.items():
            states = model.variables[name]
            self.strategy.limits.require("cells", 50 * len(states) ** 2, f"the noise on {name} needs {{}} cells")
            stay, move = (1 - self.flip, self.flip / (len(states) - 1)) if len(states) > 1 else (sympy.S.One, 0)
            cells = Cells.of([stay if a == b else move for a in states for b in states], [len(states)] * 2)
            channels.append(Factor("noise", {name: states, copy: states}, cells, copy if model.directed else None))
        variables = {**model.variables, **{copy: model.variables[name] for name, copy in self.copies.items()}}
        kind = "bayesian" if model.directed else "markov"
        return replace(model.with_factors(kind, (*model.factors, *channels)), variables=variables, positions={})  # type: ignore[arg-type]

    @property
    def prompt(self) -> object:
        return say("find-denoised", point=tree.events_of(self.point), flip=from_sympy(self.flip, self.model.decimals))

    def explain(self) -> Iterable[Block]:
        name, copy = next(iter(self.copies.items()))
        flip = from_sympy(self.flip, self.model.decimals)
        yield step(say("denoising", variable=tree.Var(name), copy=tree.Var(copy), flip=flip))
        yield from self.working()

    def mistakes(self) -> Iterator[Mistake]:
        if len(self.point) == len(self.over):
            yield Mistake("prior-dropped", say("mistake-noise-kept"), lambda: self._instead([self.point]))
        yield from super().mistakes()
