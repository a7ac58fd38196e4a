"""An answer that comes from an integral. A student may also give it as N(mean, variance), or as "diverges"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import sympy
from sympy import Symbol

from symbpgm.answers.base import Judgement, worst
from symbpgm.answers.value import Value, Written, is_match, judge_value, read_value
from symbpgm.document.blocks import Block, Paragraph
from symbpgm.exact.rounding import Rounding
from symbpgm.exact.sign import sign
from symbpgm.model.conditionals import Normal
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.values import from_sympy
from symbpgm.support.wording import say

_NORMAL = re.compile(r"(?:[^~]*~\s*)?(?:[Nn]ormal|N)\s*\((?:[^,;|()]*[;|])?")
_INFINITE = re.compile(
    r"(?:(?:it|Z|the integral) )?(?:diverges|is infinite|infinite|divergent|does not exist|发散|不存在)\W*", re.I
)


@dataclass(frozen=True)
class WrittenNormal(Written):
    moments: tuple[Written, ...] = ()


@dataclass(frozen=True)
class Analytic(Value):
    variable: str = ""
    """The variable whose density this is, if it is one."""
    moments: Normal | None = None

    def blocks(self) -> Iterable[Block]:
        yield from super().blocks()
        if self.moments:
            mean, variance = map(from_sympy, self.moments)
            yield Paragraph(say("is-normal", mean=mean, variance=variance))
        if self.exact == sympy.oo:
            yield Paragraph(say("diverges"))

    def read(self, source: str) -> Written:
        if _INFINITE.fullmatch(source.strip()):
            return Written(tree.Constant("oo"), sympy.oo)
        parser = Parser(source.replace(r"\mathcal", r"\mathrm"), self.vocabulary)
        if not (self.variable and parser.match(_NORMAL)):
            return super().read(source)
        mean = read_value(parser)
        parser.expect(",")
        variance = read_value(parser)
        parser.expect(")")
        parser.finish()
        if sign(variance.value, self.model.domain) in (0, -1):
            parser.fail(say("not-real"), 0)
        density = Normal(mean.value, variance.value).density(Symbol(self.variable))
        return WrittenNormal(from_sympy(density), density, moments=(mean, variance))

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        if not (isinstance(given, WrittenNormal) and self.moments):
            return super().judge(given, rounding)
        pairs = zip(given.moments, self.moments, strict=True)
        return worst(judge_value(shown, true, self.model.domain, rounding) for shown, true in pairs)

    def matches(self, given: Written) -> bool:
        if not (isinstance(given, WrittenNormal) and self.moments):
            return super().matches(given)
        return all(is_match(*pair, self.model.domain) for pair in zip(given.moments, self.moments, strict=True))
