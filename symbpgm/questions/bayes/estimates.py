"""`mle(theta | x=(1, 0, 1))` and `mode(theta | x=(1, 0, 1))`, derived from the logarithm and its derivative."""

import contextlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.named import Derived
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Display, Inline, step
from symbpgm.exact.intervals import Point
from symbpgm.exact.tidy import tidy
from symbpgm.inference.bayes import likelihood, peaks
from symbpgm.inference.bayes.likelihood import Kernel, NoClosedForm, Term
from symbpgm.inference.bayes.peaks import Peak, Shares
from symbpgm.model.conditionals import FamilyConditional
from symbpgm.model.families import Member
from symbpgm.model.kinds import Symbols
from symbpgm.model.observations import Observations
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.peaks import Maximizes
from symbpgm.proof.findings.posteriors import Target
from symbpgm.proof.steps import Claim
from symbpgm.questions.bayes import evidence, kernels
from symbpgm.questions.bayes.observed import OnObservations
from symbpgm.questions.bayes.peak_steps import peak_steps, squares_step
from symbpgm.questions.bayes.posterior import AboutPosterior, is_proper, mode_of, wrong_posteriors
from symbpgm.questions.question import Mistake, Setup, given_text
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import say

_MOST_OTHERS = 5


def _read_observations(setup: Setup, reader: Parser) -> Observations:
    given = reader.events() if reader.take("|") else ()
    reader.expect(")")
    if not evidence.are_plain(given):
        raise SymbpgmError("give each observation its value, as in x=(1, 0, 1) or k=4.")
    return evidence.observations(setup, given)


class _Estimate(OnObservations):
    @property
    @abstractmethod
    def target(self) -> Target: ...

    @abstractmethod
    def search(self) -> list[Peak | Shares]: ...

    @cached_property
    def stages(self) -> list[Peak | Shares]:
        return deadlines.within(self.strategy.limits.seconds, "finding the maximum", self.search)

    def conditions(self) -> Iterable[Expr]:
        return [sympy.Gt(each, 0, evaluate=False) for stage in self.stages for each in stage.assumed]

    @cached_property
    def maximum(self) -> Maximizes:
        """With the answer's own values in its last stage."""
        parts = self.answer.parts if isinstance(self.answer, Several) else {self.wanted.name: self.answer}
        last = self.stages[-1].point | {Symbol(name): part.value for name, part in parts.items()}
        return Maximizes(self.target, [*(stage.point for stage in self.stages[:-1]), last])

    @property
    @abstractmethod
    def wanted(self) -> Symbol: ...

    def claims(self) -> Iterable[Claim]:
        return [self.maximum]

    @cached_property
    def best_point(self) -> dict[Symbol, Expr]:
        point: dict[Symbol, Expr] = {}
        for stage in self.stages:
            point = {symbol: value.xreplace(stage.point) for symbol, value in point.items()} | stage.point
        return point

    @property
    def supposed(self) -> Sequence[Point] | None:
        """A line may hold only at the maximum, at a root of the derivative, or once an earlier stage is settled."""
        roots = [{stage.symbol: root} for stage in self.stages if isinstance(stage, Peak) for root in stage.roots]
        return [self.best_point, *(stage.point for stage in self.stages), *roots, *self._with_the_rest()]

    def _with_the_rest(self) -> Iterator[Point]:
        return iter(())


@dataclass(frozen=True)
class MaximumLikelihood(_Estimate):
    """
    >>> import symbpgm
    >>> model = symbpgm.loads("{plates: {i: n}, variables: {x_i: natural}, parameters: {r: positive}, "
    ...                       "conditionals: {P(x_i): poisson(r)}}")
    >>> symbpgm.solve(model, "mle(r | x=(2, 0, 3))").value
    5/3
    """

    parameter: str

    names = ("mle", "MLE")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        model = setup.model
        with evidence.reading_plates(parser, model) as reader:
            reader.expect("(")
            word = reader.word() or reader.expected(say("a-value"))
            parameter = model.vocabulary.parameter_index.find(word)
            if parameter is None and model.vocabulary.variable(word):
                raise SymbpgmError(
                    f"{word} is a variable, and mle estimates a declared parameter. For its peak, ask mode."
                )
            if parameter is None:
                raise SymbpgmError(unknown("parameter", word, model.parameters))
            if reader.peek(","):
                raise SymbpgmError(
                    f"ask for one parameter at a time, as in mle({word} | ...). The others are fitted too."
                )
            return cls(setup, _read_observations(setup, reader), parameter)

    def validate(self) -> None:
        if not self.seen.fixed and not self.seen.repeated:
            raise SymbpgmError(
                f"mle needs observations, as in mle({self.parameter} | x=(1, 0, 1)), or --data FILE.csv."
            )

    @property
    def bounds(self) -> Sequence[Expr]:
        """The search keeps the estimate within its own."""
        return [each for each in super().bounds if not each.has(*self.best_point)]

    @property
    def wanted(self) -> Symbol:
        return self.model.parameters[self.parameter]

    @cached_property
    def symbols(self) -> Symbols:
        return replace(self.seen.symbols(()), unknowns=tuple(self.model.parameters))

    @cached_property
    def target(self) -> Target:
        return Target(self.seen, tuple(self.model.parameters.values()))

    @property
    def label(self) -> Node:
        return kernels.labelled(tree.Parameter(f"{self.parameter}_ML"))

    @property
    def prompt(self) -> Inline:
        given = given_text(evidence.with_values(self.seen)) if self.setup.data is None else say("from-the-data")
        return say("find-mle", parameter=from_sympy(self.wanted), given=given)

    @cached_property
    def terms(self) -> list[Term]:
        return likelihood.terms_of(self.seen, (), self.symbols.domain, self.strategy)

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel.of(likelihood.log_likelihood(self.terms, self.target.symbols), self.target.symbols)

    @property
    def functions(self) -> Mapping[str, Expr]:
        return {"likelihood": self.kernel.log}

    def search(self) -> list[Peak | Shares]:
        limits = likelihood.range_limits(self.seen)
        return peaks.maximize(self.kernel, self.wanted, self.target.symbols, self.symbols.domain, limits)

    def _with_the_rest(self) -> Iterator[Point]:
        """A student may go on to estimate the other parameters too."""
        for other in [name for name in self.model.parameters if name != self.parameter][:_MOST_OTHERS]:
            with contextlib.suppress(SymbpgmError):
                yield self.best_point | replace(self, parameter=other).best_point

    def derived(self, value: Expr) -> Derived:
        others = {symbol: best for symbol, best in self.best_point.items() if symbol != self.wanted}
        return replace(super().derived(value), settled=others)

    def solve(self) -> Answer:
        return self.derived(self.stages[-1].point[self.wanted])

    def explain(self) -> Iterable[Block]:
        present = tuple(from_sympy(each) for each in self.target.symbols if self.kernel.log.has(each))
        yield kernels.likelihood_step(tree.Apply("L", present), self.terms, self.kernel, self.target, self.symbols)
        normals = [member for member in self._members if member.name == "normal"]
        is_one_normal = bool(normals) and len(self.terms) == 1 and self.terms[0].varies
        if is_one_normal:
            yield squares_step(self.terms[0], self.target, self.symbols)
        has_a_constant = not kernels.has_no_constant(self.terms, self.target.symbols)
        yield from peak_steps(self.stages, self.maximum, self.symbols, self.kernel, has_a_constant)
        if is_one_normal and len(self.stages) == 2 and normals[0].mean in self.stages[0].point:
            yield from self._as_mean_square(normals[0])

    def _as_mean_square(self, normal: Member) -> Iterator[Block]:
        if normal.variance not in (self.wanted, self.wanted**2):
            return
        plate, mean = self.seen.plate, tree.Parameter(f"{normal.mean}_ML")
        square = tree.Power(tree.minus(tree.Parameter(plate.members[0]), mean), tree.Number("2"))
        formula = tree.product([tree.Quotient(tree.ONE, from_sympy(plate.size)), tree.OverPlate("sum", plate, square)])
        variance = normal.variance.xreplace({self.wanted: self.answer.value})
        claim = Equal(tree.replaced(formula, mean, from_sympy(self.stages[0].point[normal.mean])), from_sympy(variance))
        name = self.label if normal.variance == self.wanted else tree.Power(self.label, tree.Number("2"))
        yield step(rules.SUBSTITUTION, say("is-mean-square"), Display(tree.Row((name, "=", formula))), claims=[claim])

    @cached_property
    def _members(self) -> list[Member]:
        """Those of the observed variables that hold the parameter."""
        factors = (self.model.conditionals.get(name) for name in (*self.seen.fixed, *self.seen.repeated))
        members = (member for factor in factors if isinstance(factor, FamilyConditional) for member in factor.members)
        return [member for member in members if any(each.has(self.wanted) for each in member.parameters)]

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, value in self._wrong_values(self.answer.value):
            if not value.has(sympy.nan, sympy.zoo):
                yield Mistake.giving(identifier, say(f"mistake-{identifier}"), self.derived(value))

    def _wrong_values(self, right: Expr) -> Iterator[tuple[str, Expr]]:
        x, size = self.wanted, self.seen.size
        if self.symbols.domain.kind(x) == "probability":
            yield "other-outcome", 1 - right
        for family, parameters in self._members[:1]:
            if family == "normal" and parameters[1] in (x, x**2, 1 / x):
                power = {x: 1, x**2: sympy.S.Half, 1 / x: -1}[parameters[1]]
                variance = right ** (1 / sympy.Rational(power))
                yield (
                    "n-minus-one",
                    tidy(variance * size / (size - 1), self.symbols.domain) ** power if size != 1 else sympy.nan,
                )
                yield (
                    ("variance-for-deviation", variance)
                    if parameters[1] == x**2
                    else ("root-of-variance", sympy.sqrt(variance))
                )
            if family in ("exponential", "geometric", "poisson"):
                yield "estimate-inverted", 1 / right
            if family == "uniform" and parameters == (0, x) and len(self.seen.numeric) == 1:
                yield "moment-estimate", 2 * self.seen.plate.total(self.seen.symbol(self.seen.numeric[0])) / size
        last = self.stages[-1]
        if isinstance(last, Peak) and last.shape in ("rises", "falls"):
            yield from (("out-of-range", root) for root in last.roots)


@dataclass(frozen=True)
class Mode(_Estimate, AboutPosterior):
    """The maximum a posteriori estimate. The prior need not be conjugate.

    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("coin").subs({"a": 2, "b": 2}), "mode(theta | x=(1, 0, 1))").value
    3/5
    """

    names = ("mode",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        with evidence.reading_plates(parser, setup.model) as reader:
            reader.expect("(")
            variable = reader.name()
            if setup.model.variables[variable]:
                raise SymbpgmError(f"{variable} is discrete, so ask for its posterior, or for map({variable} | ...).")
            return cls(setup, _read_observations(setup, reader), variable)

    def validate(self) -> None:
        if self.variable in self.seen.fixed:
            raise SymbpgmError(f"{self.variable} is both asked about and observed.")

    @property
    def wanted(self) -> Symbol:
        return self.update.unknowns[0]

    @cached_property
    def target(self) -> Target:
        return Target.posterior(self.seen, self.variable)

    @property
    def label(self) -> Node:
        return kernels.labelled(tree.Parameter(f"{self.variable}_MAP"))

    @property
    def prompt(self) -> Inline:
        return say(
            "find-mode", subject=tree.Probability((kernels.greek(self.variable),), evidence.with_values(self.seen))
        )

    def search(self) -> list[Peak | Shares]:
        kernel, unknowns, domain = self.update.kernel, self.update.unknowns, self.symbols.domain
        if len(unknowns) == 1:
            return peaks.maximize(kernel, self.wanted, unknowns, domain, likelihood.range_limits(self.seen))
        if found := peaks.shares(kernel, unknowns, domain):
            return [found]
        raise NoClosedForm("the posterior is no Dirichlet")

    def solve(self) -> Answer:
        point = self.stages[-1].point
        if len(point) == 1:
            return self.derived(point[self.wanted])
        labels = {symbol: kernels.labelled(from_sympy(symbol)) for symbol in point}
        return Several({x.name: replace(self.derived(value), subject=labels[x]) for x, value in point.items()})

    def explain(self) -> Iterable[Block]:
        yield from (kernels.posterior_steps if self.update.is_conjugate else kernels.kernel_steps)(self.update)
        yield from peak_steps(self.stages, self.maximum, self.symbols, self.update.kernel)

    def mistakes(self) -> Iterator[Mistake]:
        if not self.update.is_conjugate or len(self.update.unknowns) > 1:
            return
        yield Mistake.giving("mean-for-mode", say("mistake-mean-for-mode"), self.derived(self.update.posterior.mean))
        for identifier, sentence, member in wrong_posteriors(self.update):
            if is_proper(member, self.update) and not mode_of(member).has(sympy.nan, sympy.zoo):
                yield Mistake.giving(identifier, sentence, self.derived(mode_of(member)))
