"""An answer that is one number or one formula in the parameters."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.document.blocks import Block, equation
from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import compare
from symbpgm.exact.intervals import Point, estimate, sign_at
from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.exact.rounding import Decimal, Rounding
from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import AmbiguousComma, Commas, Parser
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, approximation, from_sympy, to_sympy
from symbpgm.proof.steps import Claim
from symbpgm.support.errors import TextError
from symbpgm.support.wording import Text, say


@dataclass(frozen=True)
class Written:
    """A value as a student wrote it. `otherwise` is its second reading, where a comma left two."""

    node: Node
    value: Expr
    otherwise: "Written | None" = None
    doubt: TextError | None = None
    exactly: "Written | None" = None
    """What came before it, where it follows ≈."""

    @property
    def decimal(self) -> Decimal | None:
        return decimal_of(self.node)


def decimal_of(node: Node) -> Decimal | None:
    """The digits shown by 0.284, -28.4% or 2.84·10^-1."""
    match node:
        case tree.Number():
            return Decimal(*node.scaled, is_cut=isinstance(node, tree.CutOff))
        case tree.Negative() if inner := decimal_of(node.term):
            return Decimal(-inner.count, inner.places)
        case tree.Product(factors=(tree.Number() as mantissa, tree.Power(base=tree.Number("10"), exponent=exponent))):
            power = decimal_of(exponent)
            if power and not power.places:
                count, places = mantissa.scaled
                return Decimal(count, places - power.count)
    return None


def read_value(parser: Parser) -> Written:
    start = parser.skip()
    node = parser.expression()
    try:
        return Written(node, to_sympy(node, parser.vocabulary))
    except NoValue as problem:
        parser.fail(problem.reason, start, type(problem.at("")))


def point_text(point: Point) -> Text:
    values = tuple(tree.Row((from_sympy(symbol), "=", from_sympy(value))) for symbol, value in point.items())
    return say("differs-at", point=values)


def judge_value(given: Written, true: Expr, domain: Domain, rounding: Rounding) -> Judgement:
    if given.value is sympy.nan:
        return incorrect()
    comparison = compare(given.value, true, domain)
    repeats_to_it = given.decimal is not None and given.decimal.as_repeating == true
    if (
        comparison.equal
        or repeats_to_it
        or (given.exactly and judge_value(given.exactly, true, domain, rounding) == CORRECT)
    ):
        return CORRECT
    outcome = rounding.judge(given.decimal, true) if given.decimal else None
    if outcome == "rounded" or rounding.tolerates(given.value, true):
        return Judgement("rounded")
    if comparison.equal is None:
        return Judgement("undecided")
    if outcome:
        return incorrect(say(f"mistake-{outcome}"), *rule_text(rounding), diagnoses=[outcome])
    if given.decimal is None and not true.free_symbols and _rounded_inputs_explain(given.node, true):
        return incorrect(say("mistake-rounded-inputs"), diagnoses=["rounded-early"])
    if comparison.witness:
        return incorrect(point_text(comparison.witness))
    return incorrect()


def rule_text(rounding: Rounding) -> list[Text]:
    if rounding.kind in ("decimal", "significant"):
        sentences = [say(f"rule-{rounding.kind}", n=int(rounding.amount))]
        if rounding.truncated:
            sentences.append(say("rule-truncated"))
        return sentences
    if rounding.kind in ("absolute", "relative"):
        return [say(f"rule-{rounding.kind}", amount=from_sympy(rational(rounding.amount), decimals=True))]
    return []


def _may_be_rounded(number: tree.Number) -> bool:
    """Whether it is a decimal with two or more significant digits."""
    count, places = number.scaled
    return places > 0 and count >= 10


def could_be_rounding(
    node: Node, true: Expr, value_of: Callable[[Node], Expr | None], exact: Iterable[Fraction] = ()
) -> bool:
    """Whether the formula reaches the true value when each of its decimals moves by half a unit of its last digit."""
    known = set(exact)
    numbers = (part for part in dict.fromkeys(node.walk()) if isinstance(part, tree.Number))
    loose = [number for number in numbers if _may_be_rounded(number) and number.value not in known]
    centre = value_of(node) if 0 < len(loose) <= 12 else None
    if centre is None or centre.free_symbols or true.free_symbols:
        return False
    slack = sympy.S.Zero
    for part in loose:
        count, places = part.scaled
        if count >= 10**50:
            continue
        half_a_unit_more = tree.Number(f"{count}5e{-places - 1}")
        moved = value_of(tree.replaced(node, part, half_a_unit_more))
        if moved is not None:
            slack += _magnitude(moved - centre)
    # The shifts add up only to first order, so a twentieth more is allowed.
    return sign_at(slack * sympy.Rational(21, 20) - _magnitude(centre - true)) == 1


def _magnitude(value: Expr) -> Expr:
    """The absolute value, or 0 where the sign cannot be told."""
    return value * (sign_at(value) or 0)


def _rounded_inputs_explain(node: Node, true: Expr) -> bool:
    def value_of(formula: Node) -> Expr | None:
        try:
            return to_sympy(formula, Vocabulary())
        except NoValue:
            return None

    if any(isinstance(part, tree.Parameter) for part in node.walk()):
        return False
    value = value_of(node)
    return Rounding("relative", Fraction(1, 20)).tolerates(value, true) and could_be_rounding(node, true, value_of)


def curves(model: Model, labelled: Sequence[tuple[Node, Expr]]) -> list[Block]:
    """A plot of values that depend on exactly one parameter."""
    from symbpgm.document.figures import Curves, Series

    symbols = set().union(*(value.free_symbols for _, value in labelled))
    if len(symbols) != 1 or len(labelled) > 4 or any(sympy.count_ops(value) > 2_000 for _, value in labelled):
        return []
    (symbol,) = symbols
    low, high = {"probability": (0, 1), "positive": (0, 4), "real": (-4, 4)}[model.domain.kind(symbol)]
    grid = [low + Fraction(i, 100) * (high - low) for i in range(101)]
    allowed = [
        x
        for x in grid
        if all(sign_at(bound, {symbol: rational(x)}, (128,)) != -1 for bound in model.domain.constraints)
    ]
    series = []
    for label, value in labelled:
        heights = ((x, estimate(value, {symbol: rational(x)}, 30)) for x in allowed)
        series.append(Series(label, tuple((x, y) for x, y in heights if y is not None and abs(y) < 10**100)))
    if any(len(each.points) < 2 for each in series):
        return []
    across = from_sympy(symbol)
    return [Curves(say("curve", parameter=across), across, tuple(series))]


@dataclass(frozen=True)
class OfOneSubject(Answer):
    model: Model
    subject: Node

    @property
    def left_side(self) -> Node:
        return self.subject

    @property
    def symbols(self) -> Symbols | None:
        return self.model if isinstance(self.model, Symbols) else None


@dataclass(frozen=True)
class Value(OfOneSubject):
    exact: Expr
    is_count: bool = False
    """A count has no rounded form."""

    @property
    def value(self) -> Expr:
        return self.exact

    @property
    def has_decimals(self) -> bool:
        return not self.is_count and not self.exact.free_symbols

    def data(self) -> str:
        return sympy_text(self.exact)

    def blocks(self) -> Iterable[Block]:
        shown = from_sympy(self.exact, self.model.decimals)
        if isinstance(shown, tree.Number) and len(shown.text) > 30:
            shown = from_sympy(self.exact)
        return [equation(self.subject, shown, approximation=approximation(self.exact))]

    def claims(self) -> Iterable[Claim]:
        from symbpgm.proof.findings.probabilities import value_is

        return [value_is(self.subject, self.exact)]

    def figures(self) -> Iterable[Block]:
        return curves(self.model, [(self.subject, self.exact)])

    @property
    def vocabulary(self) -> Vocabulary:
        """The parameters, and any other symbol of the answer, such as a number of states or a continuous variable."""
        symbols = {symbol.name: symbol for symbol in sorted(self.exact.free_symbols, key=str)}
        symbols |= {name: sympy.Symbol(name) for name in self.model.supports}
        return Vocabulary(self.model.variables, {**symbols, **self.model.parameters}, plate=self.model.vocabulary.plate)

    def read(self, source: str) -> Written:
        def reading(commas: Commas) -> Written:
            parser = Parser(source, self.vocabulary, commas=commas)
            parser.take("=", "≈", "~")
            written = read_value(parser)
            parser.finish()
            return written

        try:
            return reading("either")
        except AmbiguousComma as doubt:
            as_whole_number = reading("thousands")
            as_decimal = None if self.is_count else reading("decimal")
            return replace(as_whole_number, otherwise=as_decimal, doubt=doubt)

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        if self.is_count and self.exact.is_Integer and rounding == Rounding() and self.exact < 10**9:
            return CORRECT if given.value == self.exact else incorrect()
        judgement = judge_value(given, self.exact, self.model.domain, rounding)
        if given.otherwise is None or given.doubt is None or judgement.accepted:
            return judgement
        # A reading that is a thousand times off cannot have been meant, if the other one is right.
        other = judge_value(given.otherwise, self.exact, self.model.domain, rounding)
        if other.accepted:
            return other
        raise given.doubt

    def in_words(self, kind: str) -> Written | None:
        if kind == "undefined":
            return Written(tree.State(kind), sympy.nan)
        return Written(tree.Constant("oo"), sympy.oo) if kind == "infinite" else None

    def matches(self, given: Written) -> bool:
        return is_match(given, self.exact, self.model.domain)

    def same_as(self, other: Answer) -> bool:
        return (
            compare(self.exact, other.exact if isinstance(other, Value) else other.value, self.model.domain).equal
            is not False
        )


def is_match(given: Written, value: Expr, domain: Domain, least_digits: int = 2) -> bool:
    """Equal, or equal as rounded to two or more significant digits: one digit agrees by chance too often."""
    shown = given.decimal
    if shown and shown.significant >= least_digits and Rounding().judge(shown, value) in ("rounded", "too-few-digits"):
        return True
    if given.exactly and is_match(given.exactly, value, domain):
        return True
    return given.value is not sympy.nan and bool(compare(given.value, value, domain).equal)


def all_pairs_equal(left: Iterable[Expr], right: Iterable[Expr], domain: Domain) -> bool:
    return all(
        b is not None and a is not None and compare(a, b, domain).equal is not False
        for a, b in itertools.zip_longest(left, right)
    )
