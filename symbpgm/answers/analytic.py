"""An answer that comes from an integral. A student may also give it as N(mean, variance), or as "diverges"."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Judgement, Native, is_plainly_wrong, worst
from symbpgm.answers.value import Value, Written, is_match, judge_value
from symbpgm.document.blocks import Block, Inline, Paragraph
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.model.conditionals import Normal
from symbpgm.notation import tree
from symbpgm.notation.values import NoValue, from_sympy
from symbpgm.support.wording import say

Spread = Literal["variance", "deviation", "precision"]


@dataclass(frozen=True)
class WrittenNormal(Written):
    moments: tuple[Written, ...] = ()
    spread: Spread = "variance"
    """What the second of the moments is."""

    def as_read(self) -> list[Inline]:
        mean, spread = self.moments
        return [say(f"read-normal-{self.spread}", mean=mean.node, spread=spread.node)]


def written_normal(variable: str, mean: Written, given: Written, spread: Spread) -> WrittenNormal:
    match given.node:
        # The N(μ, σ²) of the textbooks, in which it is σ that was rounded.
        case tree.Power(base=tree.Number() as base, exponent=tree.Number("2")) if spread == "variance":
            given, spread = Written(base, rational(base.value)), "deviation"
    variances = {"variance": given.value, "deviation": given.value**2, "precision": 1 / given.value}
    if sign_at(variances[spread]) in (0, -1) or given.value == 0:
        raise NoValue(say("not-real"))
    density = Normal(mean.value, variances[spread]).density(Symbol(variable))
    return WrittenNormal(from_sympy(density), density, moments=(mean, given), spread=spread)


def _moments_as(given: WrittenNormal, true: Normal) -> list[tuple[Written, Expr]]:
    spreads = {"variance": true.variance, "deviation": sympy.sqrt(true.variance), "precision": 1 / true.variance}
    return list(zip(given.moments, (true.mean, spreads[given.spread]), strict=True))


@dataclass(frozen=True)
class Analytic(Value):
    variable: str = ""
    """The variable whose density this is, if it is one."""
    moments: Normal | None = None
    is_named: bool = False
    """Whether a program gets a normal by its parameters, and not by its formula."""

    @property
    def value(self) -> Native:
        return {"family": "normal", "parameters": list(self.moments)} if self.is_named and self.moments else self.exact

    def data(self) -> Native:
        if self.is_named and self.moments:
            return {"family": "normal", "parameters": list(map(sympy_text, self.moments))}
        return super().data()

    def blocks(self) -> Iterable[Block]:
        yield from super().blocks()
        if self.moments:
            mean, variance = map(from_sympy, self.moments)
            yield Paragraph(say("is-normal", mean=mean, variance=variance))
        if self.exact == sympy.oo:
            yield Paragraph(say("diverges"))

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        if not (isinstance(given, WrittenNormal) and self.moments):
            return super().judge(given, rounding)
        pairs = _moments_as(given, self.moments)
        judged = [judge_value(shown, true, self.model.domain, rounding) for shown, true in pairs]
        return next(filter(is_plainly_wrong, judged), worst(judged))

    def matches(self, given: Written) -> bool:
        if not (isinstance(given, WrittenNormal) and self.moments):
            return super().matches(given)
        return all(is_match(*pair, self.model.domain) for pair in _moments_as(given, self.moments))
