"""A value that goes by cases, as a maximum of formulas does. It may be given as that maximum, or case by case."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.several import pieces
from symbpgm.answers.value import Value, Written, point_text, read_value
from symbpgm.document.blocks import Block, Display, table
from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.rounding import Rounding
from symbpgm.exact.sign import sign
from symbpgm.exact.stretches import Stretch, branch_at, only_symbol, rivalries, stretches
from symbpgm.exact.tidy import tidy
from symbpgm.inference.decision.worth import cases_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof.steps import Claim
from symbpgm.support.wording import say

T = TypeVar("T")
Point = dict[Symbol, Expr]
_IF = re.compile(r"\b(?:if|when|for|whenever)\b|若|如果|当|时|则|为|:", re.I)
_OTHERWISE = re.compile(r"\b(?:otherwise|else)\b|否则|其他情况", re.I)
_HEADING = re.compile(r"\A[A-Za-z]+(?:\([^()]*\))?\s*[:=]")
_SIGNS = {"≤": 1, "≥": -1}
_POINTS_TRIED = 200


@dataclass(frozen=True)
class Clause(Generic[T]):
    result: T
    margins: tuple[Expr, ...]
    """Its condition, as what must be positive. There are none for "otherwise"."""
    condition: Node | None = None

    def shown(self, result: Node) -> Node:
        return tree.Row(("(", self.condition, "→", result, ")")) if self.condition else result


def _condition(text: str, vocabulary: Vocabulary) -> tuple[tuple[Expr, ...], Node]:
    parser = Parser(text, vocabulary)
    last, margins = read_value(parser), []
    shown: list[Node | str] = [last.node]
    while relation := parser.take(*_SIGNS):
        earlier, last = last, read_value(parser)
        margins.append(_SIGNS[relation] * (last.value - earlier.value))
        shown += [relation, last.node]
    parser.finish()
    return tuple(margins), tree.Row(tuple(shown))


def read_clauses(source: str, vocabulary: Vocabulary, read: Callable[[str], T]) -> list[Clause[T]]:
    """As in "70 if p < 0.4; 20 + 50p otherwise", or "p < 0.4: leave, p ≥ 0.4: take"."""
    whole = Parser(source, vocabulary)
    plain = _OTHERWISE.sub(":∅:", re.sub(">=?", "≥", re.sub("<=?", "≤", _HEADING.sub("", whole.text))))
    parts = [each.strip(" .,") for piece in pieces(plain.replace(" and ", ";"), ";\n,") for each in _IF.split(piece)]
    parts = [re.sub(r"^(?:and|then) ", "", each) for each in parts if each]
    are_conditions = [each == "∅" or "≤" in each or "≥" in each for each in parts]
    pairs = list(zip(are_conditions[::2], are_conditions[1::2], strict=False))
    if len(parts) % 2 or not pairs or any(first == second for first, second in pairs):
        whole.fail(say("write-the-cases"), 0)
    clauses = []
    for place in range(0, len(parts), 2):
        condition, result = parts[place : place + 2][:: 1 if are_conditions[place] else -1]
        clauses.append(
            Clause(read(result), ()) if condition == "∅" else Clause(read(result), *_condition(condition, vocabulary))
        )
    return clauses


def results_at(clauses: Sequence[Clause[T]], point: Point) -> list[T]:
    holding = [
        each.result for each in clauses if each.margins and all(sign_at(one, point) == 1 for one in each.margins)
    ]
    return holding or [each.result for each in clauses if not each.margins]


def telling_points(deciding: Sequence[Expr], domain: Domain) -> tuple[list[Point], bool]:
    """One between each two changes of sign of these, if that can be had. Otherwise some others, and False."""
    symbol = only_symbol(deciding)
    found = stretches(deciding, symbol, domain) if symbol else None
    if found is not None:
        return [{symbol: each.inside} for each in found], True
    points = domain.points(sympy.Tuple(*deciding, *domain.kinds).free_symbols, _POINTS_TRIED)

    def scaled(count: int, point: Point) -> Point:
        """Utilities are often in hundreds or thousands."""
        return {x: value * (1 if domain.kind(x) == "probability" else 10 ** (count % 5)) for x, value in point.items()}

    spread = itertools.starmap(scaled, enumerate(points))
    return [point for point in spread if all(sign_at(each, point) != 0 for each in deciding if each != 0)], False


def at_least(gap: Expr, model: Model) -> Node:
    """That it is not negative, as an inequality with no minus sign and no needless factor."""
    parts = sympy.Mul.make_args(sympy.factor(gap))
    signs = [sign(each, model.domain) for each in parts]
    # A divisor has the sign that it would have as a factor.
    open_parts = (
        each.base ** abs(each.exp) if each.is_Pow else each
        for each, known in zip(parts, signs, strict=True)
        if not known
    )
    needed = sympy.Mul(*filter(None, signs), *open_parts)
    terms = sympy.Add.make_args(sympy.expand(needed))
    gains = sympy.Add(*(each for each in terms if not each.could_extract_minus_sign()))
    return tree.joined((from_sympy(each, model.decimals) for each in (gains, sympy.expand(gains - needed))), "≥")


def stretch_node(stretch: Stretch, symbol: Symbol, decimals: bool) -> Node:
    low, high = ([from_sympy(end, decimals)] if end.is_finite else [] for end in stretch)
    if not high:
        return tree.Row((from_sympy(symbol), "≥", *low))
    return tree.joined([*low, from_sympy(symbol), *high], "≤")


@dataclass(frozen=True)
class WrittenCases(Written):
    clauses: Sequence[Clause[Expr]] = ()


@dataclass(frozen=True)
class ByCases(Value):
    """It may have only one case, and still be answered in several."""

    def blocks(self) -> Iterable[Block]:
        decimals, symbol = self.model.decimals, only_symbol([self.exact])
        yield Display(tree.Row((self.subject, "=", from_sympy(self.exact, decimals))))
        if found := cases_of(self.exact, self.model.domain):
            rows = ((stretch_node(stretch, symbol, decimals), from_sympy(value, decimals)) for stretch, value in found)
            yield table((say("column-where"), self.subject), rows)

    def claims(self) -> Iterable[Claim]:
        from symbpgm.proof.findings.decisions import HasCases

        found = cases_of(self.exact, self.model.domain)
        return [HasCases(self.exact, found)] if found else []

    def read(self, source: str) -> Written:
        def value(text: str) -> Expr:
            return super(ByCases, self).read(text.rpartition("=")[2]).value

        if not re.search("[<>≤≥]", source):
            return super().read(source)
        clauses = read_clauses(source, self.vocabulary, value)
        return WrittenCases(
            tree.joined((each.shown(from_sympy(each.result)) for each in clauses), ";"), sympy.nan, clauses=clauses
        )

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        is_plain = not isinstance(given, WrittenCases) and not (self.exact + given.value).has(sympy.Max)
        return super().judge(given, rounding) if is_plain else judge_cases(given, self.exact, self.model.domain)

    def matches(self, given: Written) -> bool:
        return self.judge(given, Rounding()).accepted

    def same_as(self, other: Answer) -> bool:
        return self.matches(Written(tree.ONE, other.value))


def judge_cases(given: Written, true: Expr, domain: Domain) -> Judgement:
    """What happens at a threshold itself does not count."""
    clauses = given.clauses if isinstance(given, WrittenCases) else [Clause(given.value, ())]
    if any(each.result is sympy.nan for each in clauses):
        return incorrect()
    own = [margin for each in clauses for margin in (*each.margins, *rivalries(each.result))]
    points, are_all = telling_points([*rivalries(true), *own], domain)
    ours = rivalries(true)
    seen = set()
    for point in points:
        right = branch_at(true, point)
        theirs = tuple(branch_at(each, point) for each in results_at(clauses, point))
        if (theirs, right) not in seen and (not theirs or not all(is_zero(each - right, domain) for each in theirs)):
            is_plain = not own
            if is_plain and any(is_zero(clauses[0].result - branch_at(true, each), domain) for each in points):
                return incorrect(say("mistake-one-case-only"), diagnoses=["one-case-only"])
            if may_be_rounded(own, ours, point):
                return Judgement("undecided", (say("threshold-in-decimals"),))
            return incorrect(point_text(point))
        seen.add((theirs, right))
    return CORRECT if are_all or has_the_thresholds(own, ours, domain) else Judgement("undecided")


def has_the_thresholds(theirs: Sequence[Expr], ours: Sequence[Expr], domain: Domain) -> bool:
    """Whether each of their conditions changes just where one of ours does."""
    return all(
        any(each != 0 and sign(tidy(margin / each, domain), domain) in (1, -1) for each in ours) for margin in theirs
    )


def may_be_rounded(theirs: Sequence[Expr], ours: Sequence[Expr], point: Point) -> bool:
    """Whether the point lies between a threshold of theirs and one of ours that differ by under a fiftieth."""
    nearby = [{x: value * (1 + side * sympy.Rational(1, 100)) for x, value in point.items()} for side in (1, -1)]
    return all(any(len({sign_at(each, near) for near in nearby}) > 1 for each in group) for group in (theirs, ours))
