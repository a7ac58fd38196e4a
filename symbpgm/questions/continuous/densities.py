"""`Z`, `P(...)` and `expectation` where some variables are continuous, so that sums become integrals."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer, Judgement, worst
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value, Written, is_match, judge_value, read_value
from symbpgm.document.blocks import Block, Display, Equation, Paragraph, equation, step
from symbpgm.exact.equality import is_zero
from symbpgm.exact.rounding import Rounding
from symbpgm.exact.sign import sign
from symbpgm.inference.continuous.hybrid import Case, HybridMarginal, as_parameters, plain
from symbpgm.inference.continuous.integrals import (
    REALS,
    Integral,
    IntegralNotFound,
    apart,
    require_convergent,
    square_of,
)
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import ZeroProbability, split
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions.discrete.elimination_steps import names
from symbpgm.questions.discrete.expectation import ExpectationQuestion
from symbpgm.questions.discrete.partition import Partition
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.question import Mistake, Question
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_CASES = 8
_NORMAL = re.compile(r"(?:[^~]*~\s*)?(?:[Nn]ormal|N)\s*\((?:[^,;|()]*[;|])?")
_INFINITE = re.compile(
    r"(?:(?:it|Z|the integral) )?(?:diverges|is infinite|infinite|divergent|does not exist|发散|不存在)\W*", re.I
)


def normal_density(x: Symbol, mean: Expr, variance: Expr) -> Expr:
    return sympy.exp(-((x - mean) ** 2) / (2 * variance)) / sympy.sqrt(2 * sympy.pi * variance)


@dataclass(frozen=True)
class WrittenNormal(Written):
    moments: tuple[Written, ...] = ()


@dataclass(frozen=True)
class Analytic(Value):
    """A value that a student may also give as N(mean, variance), or as "diverges"."""

    variable: str = ""
    moments: tuple[Expr, Expr] | None = None

    def blocks(self) -> Iterable[Block]:
        yield from super().blocks()
        if self.moments:
            yield Paragraph(say("is-normal", mean=from_sympy(self.moments[0]), variance=from_sympy(self.moments[1])))
        if self.exact == sympy.oo:
            yield Paragraph(say("diverges"))

    def read(self, source: str) -> Written:
        if _INFINITE.fullmatch(source.strip()):
            return Written(tree.Constant("oo"), sympy.oo)
        parser = Parser(source.replace(r"\mathcal", r"\mathrm"), self.vocabulary)
        if not (self.variable and parser.match(_NORMAL)):
            return super().read(source)
        mean, _, variance, _ = read_value(parser), parser.expect(","), read_value(parser), parser.expect(")")
        parser.finish()
        if sign(variance.value, self.model.domain) in (0, -1):
            parser.fail(say("not-real"), 0)
        density = normal_density(Symbol(self.variable), mean.value, variance.value)
        return WrittenNormal(from_sympy(density), density, moments=(mean, variance))

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        if not (isinstance(given, WrittenNormal) and self.moments):
            return super().judge(given, rounding)
        pairs = zip(given.moments, self.moments, strict=True)
        judged = [judge_value(shown, true, self.model.domain, rounding) for shown, true in pairs]
        return worst(judged)

    def matches(self, given: Written) -> bool:
        if not (isinstance(given, WrittenNormal) and self.moments):
            return super().matches(given)
        return all(is_match(*pair, self.model.domain) for pair in zip(given.moments, self.moments, strict=True))


class _Continuous(Question):
    """Mixed into a question about numbers, for a model with continuous variables."""

    methods: ClassVar[tuple[str, ...]] = ()
    takes_order = needs_discrete = False
    node: Any

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return bool(model.supports) and model.has_numbers

    def parse(self, parser: Parser) -> None:
        super().parse(parser)
        # Lines of work are judged by enumeration, which cannot integrate, so only the result is marked.
        self.subject = None
        self.runs: list[HybridMarginal] = []

    @property
    def prompt(self) -> object:
        return say("find", subject=self.node)

    def marginal(self, keep: Sequence[str], events: Sequence[Node], function: Expr = sympy.S.One) -> HybridMarginal:
        self.runs.append(HybridMarginal(self.model, keep, events, self.strategy.limits, function))
        return self.runs[-1]

    def normalizer(self, keep: Sequence[str], evidence: Sequence[Node]) -> dict[tuple[str, ...], Expr]:
        if not self.model.normalized and (keep or evidence):
            with contextlib.suppress(IntegralNotFound):
                whole = HybridMarginal(self.model, (), (), self.strategy.limits)
                require_convergent(whole.values[()], "Z")
                self.bounds = whole.conditions()
        totals = self.marginal(keep, evidence).values
        totals = {
            row: require_convergent(total, "Z") for row, total in totals.items() if not is_zero(total, self.domain)
        }
        if not totals:
            what = f"the evidence {text(tree.joined(evidence))} has density 0" if evidence else "Z = 0"
            raise ZeroProbability(f"{what}, so nothing can be conditioned on it.")
        return totals

    bounds: Sequence[Expr] = ()

    @property
    def domain(self) -> Any:
        return as_parameters(self.model).domain

    def conditions(self) -> Iterable[Expr]:
        return [*self.bounds, *(condition for run in self.runs for condition in run.conditions())]

    def analytic(self, value: Expr, **more: Any) -> Analytic:
        """An answer is compared only where its conditions hold."""
        model, bounds = as_parameters(self.model), [condition.lhs for condition in self.conditions()]
        kinds = {
            **model.domain.kinds,
            **{b: "positive" for b in bounds if b.is_Symbol and model.domain.kind(b) == "real"},
        }
        domain = replace(model.domain, kinds=kinds, constraints=(*model.domain.constraints, *bounds))
        return Analytic(replace(model, domain=domain), self.node, value, **more)

    def mistakes(self) -> Iterator[Mistake]:
        return iter(())

    def working(self, run: HybridMarginal) -> Iterator[Block]:
        model = self.model
        if run is not self.runs[0] and run.cases == self.runs[0].cases:
            return
        if run.dropped:
            yield step(say("barren-many", barren=names(run.dropped), n=len(run.dropped)))
        for case in run.cases[:_MOST_CASES]:
            where = say(
                "case-where", states=tree.events_of(case.states), weight=from_sympy(case.weight, model.decimals)
            )
            if case.states or case.weight != 1 or not case.integrals:
                yield step(
                    where if case.states else say("product-at-evidence"),
                    Display(from_sympy(case.weight * case.integrand)),
                )
            yield from map(_integral_step, case.integrals)
        if len(run.cases) > _MOST_CASES:
            yield Paragraph(say("first-shown", count=_MOST_CASES))

    def weight(self, events: Sequence[Node]) -> Node:
        return tree.Probability(tuple(events), (), "P" if self.model.normalized else "P̃") if events else tree.Z

    def definition(self, run: HybridMarginal, inside: Sequence[Node] = ()) -> Node:
        """The integrals and sums that a run does."""

        def argument(name: str) -> Node:
            return next((e for e in run.events if isinstance(e, tree.Is) and e.variable == name), Var(name))

        body = tree.product([*inside, *(factor.node(argument) for factor in run.factors)])
        free = [v for v in tree.free_variables(body) if self.model.variables[v.name] and v.name not in run.keep]
        return tree.summed(free, tree.summed(map(Var, run.hidden), body, "integral"))


def _integral_step(found: Integral) -> Block:
    x, variable = found.variable, Var(found.variable.name)
    result = equation(tree.Sum((variable,), from_sympy(found.integrand), "integral"), from_sympy(found.value))
    low, high = map(from_sympy, found.support)
    if found.value == sympy.oo:
        return step(say("integral-diverges" if found.by_sympy else "integrand-grows", x=variable), result)
    if found.square is None:
        return step(say("integrate-over", x=variable, low=low, high=high), result)
    precision, mean, rest = found.square.precision, found.square.mean, found.square.rest
    squared = tree.Power(from_sympy(x - mean), tree.Number("2"))
    bowl = tree.Negative(tree.product([*[from_sympy(precision / 2)] * (precision != 2), squared]))
    completed = Equation((from_sympy(apart(found.integrand)[1]), tree.add([bowl, *[from_sympy(rest)] * (rest != 0)])))
    title = say("complete-square", x=variable, mean=from_sympy(mean), variance=from_sympy(1 / precision))
    needs = [Paragraph(say("converges-if", condition=from_sympy(each))) for each in found.conditions]
    return step(title, completed if mean != 0 or rest != 0 else None, result, *needs)


def _added(cases: Sequence[Case], subject: Node, total: Expr) -> Block:
    terms = [tree.product([*[from_sympy(c.weight)] * (c.weight != 1), from_sympy(c.value)], dotted=True) for c in cases]
    return equation(subject, *[tree.add(terms)] * (1 < len(terms) <= _MOST_CASES), from_sympy(total))


class ContinuousPartition(_Continuous, Partition):
    names = Partition.names

    def solve(self) -> Answer:
        total = self.marginal((), self.events).values[()]
        if total == 0 and not self.events:
            raise ZeroProbability("Z = 0: the product of the factors is zero, so the model defines no distribution.")
        return self.analytic(total)

    def explain(self) -> Iterable[Block]:
        (run,) = self.runs
        yield step(say("z-is-integral"), equation(self.node, self.definition(run)))
        yield from self.working(run)
        if len(run.cases) > 1:
            yield step(say("add-cases"), _added(run.cases, self.node, run.values[()]))


class Density(_Continuous, ProbabilityQuestion):
    names = (*ProbabilityQuestion.names, "density")

    def solve(self) -> Any:
        model = self.model
        (asked, claims), (context, evidence) = split(self.events), split(self.given)
        top = self.marginal(context + asked, claims + evidence).values
        rows, across = ([name for name in side if model.variables[name]] for side in (context, asked))
        totals: dict[tuple[str, ...], Expr] = {(): sympy.S.One}
        if self.given or not model.normalized:
            totals = self.normalizer(context, evidence)
        cells = {
            row: plain(value / totals[row[: len(rows)]], self.domain)
            for row, value in top.items()
            if row[: len(rows)] in totals
        }
        if rows or across:
            return Distribution(self.analytic(sympy.S.One).model, self.node, tuple(across), cells, tuple(rows))
        if len(asked) != 1 or claims or model.supports[asked[0]] != REALS:
            return self.analytic(cells[()])
        x = Symbol(asked[0])
        coefficient, exponent = apart(cells[()])
        if coefficient.has(x) or (square := square_of(exponent, x)) is None:
            return self.analytic(cells[()], variable=x.name)
        moments = square.mean, sympy.factor(1 / square.precision)
        return self.analytic(normal_density(x, *moments), variable=x.name, moments=moments)

    def explain(self) -> Iterable[Block]:
        subjects = [self.weight(self.events + self.given), self.weight(self.given)]
        if len(self.runs) > 1:
            yield step(say("density-is-quotient"), equation(self.node, tree.Quotient(*subjects)))
        for run, subject, title in zip(self.runs, subjects, ("integrate-out", "integrate-normalizer"), strict=False):
            yield step(say(title), equation(subject, self.definition(run)))
            yield from self.working(run)
            if len(run.values) == 1 and len(run.cases) > 1:
                yield step(say("add-cases"), _added(run.cases, subject, *run.values.values()))

    def mistakes(self) -> Iterator[Mistake]:
        right = self.answer
        if isinstance(right, Analytic) and right.moments:
            mean, variance = right.moments
            for identifier, spread in (
                ("deviation-for-variance", sympy.sqrt(variance)),
                ("precision-for-variance", 1 / variance),
            ):
                wrong = replace(
                    right, exact=normal_density(Symbol(right.variable), mean, spread), moments=(mean, spread)
                )
                yield Mistake(identifier, say(f"mistake-{identifier}"), lambda wrong=wrong: wrong)  # type: ignore[misc]
        if isinstance(right, Analytic) and len(self.runs) > 1:
            joint = replace(right, exact=self.runs[0].values[()], moments=None)
            reason = say("mistake-joint", joint=self.weight(self.events + self.given))
            yield Mistake("not-normalized", reason, lambda: joint)


class ContinuousExpectation(_Continuous, ExpectationQuestion):
    names = ExpectationQuestion.names

    def solve(self) -> Answer:
        top = self.marginal((), self.evidence, self.function)
        total = self.normalizer((), self.evidence)[()]
        if not top.values[()].has(sympy.oo, -sympy.oo, sympy.nan):
            return self.analytic(sympy.factor(plain(top.values[()] / total, self.domain)))
        if sign(self.function, self.domain) != 1:
            raise SymbpgmError("the expectation does not exist: its integral diverges.")
        return self.analytic(sympy.oo)

    def explain(self) -> Iterable[Block]:
        top, bottom = self.runs
        weighted, total = self.definition(top, [self.node.body]), self.weight(self.evidence)
        is_direct = self.model.normalized and not self.evidence
        yield step(
            say("by-expectation"), equation(self.node, weighted if is_direct else tree.Quotient(weighted, total))
        )
        yield from self.working(top)
        if not is_direct:
            yield step(say("integrate-normalizer"), equation(total, self.definition(bottom)))
            yield from self.working(bottom)
            above, below = (from_sympy(run.values[()]) for run in self.runs)
            yield step(say("divide-integrals"), equation(self.node, tree.Quotient(above, below)))
