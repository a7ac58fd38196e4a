"""An answer that is a member of a named family, such as Beta(a + 2, b + 1), and a value that is derived from one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.analytic import Analytic, WrittenNormal
from symbpgm.answers.base import CORRECT, Answer, Judgement, Native, incorrect, is_plainly_wrong, worst
from symbpgm.answers.value import Value, Written, decimal_of, is_match, judge_value, read_value
from symbpgm.document.blocks import Block, Display, Inline, equation
from symbpgm.exact.equality import compare, is_zero
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.model.conditionals import Normal
from symbpgm.model.families import Member, components, named
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.plates import logarithm
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, constant_last, from_sympy
from symbpgm.proof.steps import Claim
from symbpgm.support.wording import say

_POINTS = 80
_DEVIATIONS_DRAWN = 4
_CLOSE = Rounding("relative", Fraction(1, 50))


def without_a_point(judgement: Judgement, model: Model) -> Judgement:
    """A point at which two formulas differ would give n and the sums values that no observations have."""
    if model.vocabulary.plate is None:
        return judgement
    return replace(judgement, reasons=tuple(each for each in judgement.reasons if each.key != "differs-at"))


@dataclass(frozen=True)
class Derived(Value):
    """Its subject only names it, so its question says what makes it right."""

    settled: Mapping[Symbol, Expr] = field(default_factory=dict)
    """The other estimates, in terms of which it may be written."""

    def _with_the_others(self, given: Written) -> Written:
        return replace(given, value=given.value.xreplace(dict(self.settled)))

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        return without_a_point(super().judge(self._with_the_others(given), rounding), self.model)

    def matches(self, given: Written) -> bool:
        return super().matches(self._with_the_others(given))

    def blocks(self) -> Iterable[Block]:
        shown = constant_last(self.exact, self.model.decimals)
        return [equation(self.subject, shown)] if self.exact.free_symbols else super().blocks()

    def claims(self) -> Iterable[Claim]:
        return ()

    def figures(self) -> Iterable[Block]:
        return super().figures() if len(self.model.parameters) == 1 else ()


@dataclass(frozen=True)
class WrittenMember(Written):
    family: str = ""
    parameters: tuple[Written, ...] = ()
    has_a_scale: bool = False
    """Whether its last parameter is said to be the scale, which is one over the rate."""

    def as_read(self) -> list[Inline]:
        return [say("read-with-scale", member=self.node) if self.has_a_scale else self.node]


def written_member(family: str, parameters: Sequence[Written], has_a_scale: bool = False) -> WrittenMember:
    node = named(family, [each.node for each in parameters])
    return WrittenMember(node, sympy.nan, family=family, parameters=tuple(parameters), has_a_scale=has_a_scale)


def _in_general_form(given: WrittenMember) -> WrittenMember:
    """An exponential is a gamma, the uniform on (0, 1) is a beta, and so is a Dirichlet of two."""
    one = Written(tree.ONE, sympy.S.One)
    if given.family == "exponential":
        return replace(given, family="gamma", parameters=(one, *given.parameters))
    if given.family == "uniform" and [each.value for each in given.parameters] == [0, 1]:
        return replace(given, family="beta", parameters=(one, one))
    return given


@dataclass(frozen=True)
class Named(Analytic):
    member: Member = field(kw_only=True)
    up_to_scale: bool = False
    """Whether a density will do without its constant."""
    others: Sequence[tuple[Node, Member]] = ()
    """Those that are drawn beside it, with their labels."""

    @staticmethod
    def of(model: Model, subject: Node, variable: str, member: Member) -> "Named":
        moments = Normal(*member.parameters) if member.name == "normal" else None
        density = member.density(Symbol(variable))
        return Named(model, subject, density, variable=variable, moments=moments, is_named=True, member=member)

    def instead(self, *parameters: Expr) -> "Named":
        other = Named.of(self.model, self.subject, self.variable, Member(self.member.name, parameters))
        return replace(other, up_to_scale=self.up_to_scale)

    @property
    def _symbols(self) -> tuple[Symbol, ...]:
        is_a_vector = self.member.name == "dirichlet"
        return components(self.variable, len(self.member.parameters)) if is_a_vector else (Symbol(self.variable),)

    @property
    def value(self) -> Native:
        if not self.is_named:
            return self.exact
        return {"family": self.member.name, "parameters": list(self.member.parameters)}

    def data(self) -> Native:
        if not self.is_named:
            return sympy_text(self.exact)
        return {"family": self.member.name, "parameters": list(map(sympy_text, self.member.parameters))}

    @property
    def has_decimals(self) -> bool:
        return not any(each.free_symbols for each in self.member.parameters)

    def blocks(self) -> Iterable[Block]:
        return [Display(tree.Row((self.subject, "=", *with_its_decimals(self.member, self.model.decimals))))]

    def claims(self) -> Iterable[Claim]:
        return ()

    def figures(self) -> Iterable[Block]:
        return densities(
            self.variable,
            [*self.others, (self.subject, self.member)],
            say("densities-of", variable=tree.Parameter(self.variable)),
        )

    def read(self, source: str) -> Written:
        """A formula in the variable. A family's name is left to the reader of whole texts."""
        parser = Parser(source, self.vocabulary)
        parser.take("=", "∝")
        written = read_value(parser)
        parser.finish()
        if not written.value.has(*self._symbols):
            parser.fail(say("name-the-family"), 0)
        return written

    def _pairs(self, given: WrittenMember) -> list[tuple[Written, Expr]] | None:
        """Each parameter with its true value, if the family is right."""
        given, true = _in_general_form(given), list(self.member.parameters)
        if given.family != self.member.name or len(given.parameters) != len(true):
            return None
        if given.has_a_scale:
            true[-1] = 1 / true[-1]
        return list(zip(given.parameters, true, strict=True))

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        if isinstance(given, WrittenNormal):
            return (
                without_a_point(super().judge(given, rounding), self.model)
                if self.moments
                else incorrect(say("wrong-family"))
            )
        if not isinstance(given, WrittenMember):
            return self._judge_formula(given)
        if (pairs := self._pairs(given)) is None:
            return incorrect(say("wrong-family"))
        judged = [judge_value(shown, true, self.model.domain, rounding) for shown, true in pairs]
        wrong = [shown for (shown, _), judgement in zip(pairs, judged, strict=True) if is_plainly_wrong(judgement)]
        if wrong:
            return incorrect(
                say("wrong-parameter", value=wrong[0].node) if len(wrong) == 1 else say("wrong-parameters")
            )
        return worst(judged)

    def _has_its_shape(self, formula: Expr) -> bool:
        log_ratio = logarithm(formula) - logarithm(self.exact)
        return formula != 0 and all(is_zero(log_ratio.diff(x), self.model.domain) for x in self._symbols)

    def _judge_formula(self, given: Written) -> Judgement:
        if given.value is sympy.nan or given.value.has(sympy.oo):
            return incorrect()
        if not self._has_its_shape(given.value):
            return Judgement("undecided", (say("density-in-decimals"),)) if self._is_nearly_it(given) else incorrect()
        if self.up_to_scale:
            return CORRECT
        constant = sympy.powsimp(self.model.domain.by_signs(given.value / self.exact))
        constant = constant.xreplace(dict.fromkeys(self._symbols, sympy.S.Half))
        is_one = compare(constant, sympy.S.One, self.model.domain).equal
        if is_one is None:
            return Judgement("undecided")
        if is_one:
            return CORRECT
        if _has_decimals(given) and not constant.free_symbols and _CLOSE.tolerates(constant, sympy.S.One):
            return Judgement("undecided", (say("density-in-decimals"),))
        return incorrect(say("mistake-only-kernel"), diagnoses=["not-normalized"])

    def _is_nearly_it(self, given: Written) -> bool:
        from symbpgm.inference.bayes.conjugacy import recognized
        from symbpgm.inference.bayes.likelihood import Kernel

        kernel = Kernel.of(logarithm(given.value), self._symbols)
        theirs = recognized(kernel, self._symbols, self.member.ends, self.model.domain)
        if theirs is None or not _has_decimals(given) or not self.has_decimals:
            return False
        pairs = zip(theirs.parameters, self.member.parameters, strict=True)
        return all(one == other or _CLOSE.tolerates(one, other) for one, other in pairs)

    def matches(self, given: Written) -> bool:
        if isinstance(given, WrittenMember):
            pairs = self._pairs(given)
            return pairs is not None and all(is_match(*pair, self.model.domain) for pair in pairs)
        if isinstance(given, WrittenNormal):
            return bool(self.moments) and super().matches(given)
        return given.value.has(*self._symbols) and self._has_its_shape(given.value)

    def same_as(self, other: Answer) -> bool:
        assert isinstance(other, Named)
        pairs = zip(self.member.parameters, other.member.parameters, strict=True)
        return all(compare(*pair, self.model.domain).equal is not False for pair in pairs)


def _has_decimals(given: Written) -> bool:
    return any(shown.places for part in given.node.walk() if (shown := decimal_of(part)))


def with_its_decimals(member: Member, decimals: bool) -> list[Node | str]:
    """As in N(25/12, 5/6) ≈ N(2.083, 0.8333)."""
    exact = [constant_last(each, decimals) for each in member.parameters]
    close = [approximation(each) for each in member.parameters]
    if not any(close) or any(each.free_symbols for each in member.parameters):
        return [named(member.name, exact)]
    rounded = [near or from_sympy(each, decimals=True) for near, each in zip(close, member.parameters, strict=True)]
    return [named(member.name, exact), "≈", named(member.name, rounded)]


def densities(variable: str, labelled: Sequence[tuple[Node, Member]], caption: Inline) -> list[Block]:
    """A plot of those members that are all numbers, over the stretch where the last has its mass."""
    from symbpgm.document.figures import Curves, Series

    drawn = [
        (label, member)
        for label, member in labelled
        if member.name != "dirichlet"
        and not any(each.free_symbols for each in member.parameters)
        and member.variance != 0
    ]
    if not drawn or drawn[-1] != labelled[-1]:
        return []
    spans = [_span(member) for _, member in drawn]
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    own_low, own_high = spans[-1]
    # A narrow posterior would fall between the points of a grid as wide as its prior.
    reach = 2 * (own_high - own_low)
    low, high = max(low, own_low - reach), min(high, own_high + reach)
    grid = [low + (high - low) * Fraction(step, _POINTS) for step in range(_POINTS + 1)]
    series = [Series(label, tuple(_heights(member, grid))) for label, member in drawn]
    return [Curves(caption, tree.Parameter(variable), tuple(each for each in series if len(each.points) > 1))]


def _short(value: Expr) -> Expr:
    """A picture needs only the first digits of a long number."""
    return value if value.is_Integer else rational(estimate(value, bits=64) or 0)


def _span(member: Member) -> tuple[Fraction, Fraction]:
    centre = estimate(_short(member.mean)) or Fraction(0)
    reach = _DEVIATIONS_DRAWN * (estimate(sympy.sqrt(_short(member.variance), evaluate=False), bits=64) or Fraction(1))
    low, high = (estimate(end) if end.is_finite else None for end in member.ends)
    return centre - reach if low is None else max(low, centre - reach), centre + reach if high is None else min(
        high, centre + reach
    )


def _heights(member: Member, grid: Sequence[Fraction]) -> Iterable[tuple[Fraction, Fraction]]:
    x, variance = sympy.symbols("x variance")
    if member.name == "normal":  # whose root would be dear to take exactly
        density = Member("normal", (_short(member.mean), variance)).density(x)
    else:
        density = member.density(x)
    point = {variance: _short(member.variance)}
    low, high = member.ends
    for place in grid:
        height = estimate(density, {**point, x: rational(place)}, 60) if low < rational(place) < high else None
        if height is not None:
            yield place, height
