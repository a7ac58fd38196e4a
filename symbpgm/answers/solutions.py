"""An answer that is the set of values of a parameter which solve an equation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer, Judgement, incorrect, worst
from symbpgm.answers.plain import says_nothing
from symbpgm.answers.value import Value, Written, is_match, read_value
from symbpgm.document.blocks import Block, Display, Paragraph
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.scanner import BRACKETS
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.support.wording import say

_PLUS_OR_MINUS = re.compile(r"±|\\pm\b|\+/-")
_NO_SOLUTION = re.compile(
    r"(?:there (?:is|are) )?no (?:such |real )?(?:solution|value)s?(?: exists?)?|无解|不存在", re.I
)


def as_a_root(parameter: str, value: Expr) -> Node:
    """p = 1/√2 ≈ 0.7071. A root that has no formula is only rounded."""
    close = approximation(value)
    exact = () if value.has(sympy.CRootOf) else ("=", from_sympy(value))
    return tree.Row((tree.Parameter(parameter), *exact, *(("≈", close) if close else ())))


@dataclass(frozen=True)
class Solutions(Answer):
    model: Model
    parameter: str
    values: Sequence[Expr]

    @property
    def value(self) -> list[Expr]:
        return list(self.values)

    @property
    def has_decimals(self) -> bool:
        return any(not value.free_symbols for value in self.values)

    def data(self) -> list[str]:
        return list(map(sympy_text, self.values))

    def blocks(self) -> Iterable[Block]:
        if not self.values:
            yield Paragraph(say("no-solution", parameter=tree.Parameter(self.parameter)))
        for value in self.values:
            yield Display(as_a_root(self.parameter, value))
        roots = (value for value in self.values if isinstance(value, sympy.CRootOf))
        for polynomial in dict.fromkeys(root.poly for root in roots):
            unknown = self.model.parameters[self.parameter]
            yield Paragraph(say("exactly-a-root", polynomial=from_sympy(polynomial.as_expr(unknown))))

    def read(self, source: str) -> list[Written]:
        if _PLUS_OR_MINUS.search(source):
            return [each for sign in "+-" for each in self.read(_PLUS_OR_MINUS.sub(sign, source))]
        parser = Parser(source, self.model.vocabulary)
        if says_nothing(parser) or parser.match(_NO_SOLUTION):
            parser.finish()
            return []
        self._take_the_name(parser)
        found = parser.attempt(lambda: self._listed(parser, BRACKETS[parser.expect("{", "[")]))
        return self._listed(parser) if found is None else found

    def _take_the_name(self, parser: Parser) -> None:
        """As in p = 1/4, p₁ = 1/4 and p ∈ {1/4, 3/4}."""
        start = parser.skip()
        word = parser.word() or ""
        is_named = self.parameter in map(self.model.vocabulary.parameter_index.find, (word, word.rstrip("_12{}")))
        if not (is_named and parser.take("=", "≈", "~", "∈")):
            parser.at = start

    def _listed(self, parser: Parser, closing: str = "") -> list[Written]:
        def one() -> Written:
            parser.take("or", "and")
            self._take_the_name(parser)
            return read_value(parser)

        found = parser.separated(one, ",", ";", "or", "and", "或", "和")
        if closing:
            parser.expect(closing)
        parser.finish()
        return found

    def _judgements(self, given: Written, rounding: Rounding) -> list[Judgement]:
        unknown = tree.Parameter(self.parameter)
        return [Value(self.model, unknown, value).judge(given, rounding) for value in self.values]

    def judge(self, given: list[Written], rounding: Rounding) -> Judgement:
        table = [self._judgements(each, rounding) for each in given]
        for written, judgements in zip(given, table, strict=True):
            if all(each.verdict == "incorrect" for each in judgements):
                of_its_digits = next((each for each in judgements if each.diagnoses), None)
                return of_its_digits or incorrect(say("is-no-solution", value=written.node))
        best = [min(column, key=_severity, default=incorrect()) for column in zip(*table, strict=True)]
        if len(best) < len(self.values) or any(each.verdict == "incorrect" for each in best):
            return incorrect(say("solution-missing" if given else "solution-exists"), diagnoses=["solution-missing"])
        return worst(best)

    def matches(self, given: list[Written]) -> bool:
        table = [[is_match(each, value, self.model.domain) for value in self.values] for each in given]
        return bool(given and self.values) and all(map(any, table)) and all(map(any, zip(*table, strict=True)))


def _severity(judgement: Judgement) -> int:
    return ("correct", "rounded", "undecided", "incorrect").index(judgement.verdict)
