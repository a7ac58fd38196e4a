"""Findings about likelihoods and about posteriors in a named family. None of them needs an integrator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import sign_given
from symbpgm.model.families import Member
from symbpgm.model.observations import Observations, symbols_for
from symbpgm.notation import tree
from symbpgm.notation.plates import exponential, logarithm
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.likelihoods import LogDensity
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.proof.steps import Finding
from symbpgm.support.errors import clipped
from symbpgm.support.wording import say


def require_positive(value: Expr, context: Context, what: str, facts: tuple[Expr, ...] = ()) -> None:
    """Or zero."""
    found = sign_given(value, context.model.domain, [*context.positives, *facts])
    if found is None:
        raise CannotCheck(say("cannot-decide"))
    require(found >= 0, what)


def require_constant(log_ratio: Expr, symbols: tuple[Symbol, ...], context: Context) -> None:
    for symbol in symbols:
        require(context.evaluator.is_zero(log_ratio.diff(symbol)), f"the ratio of the two changes with {symbol}")


@dataclass(frozen=True, eq=False)
class Target:
    """A likelihood in some parameters, or where `variable` is given, a likelihood or a posterior in that variable."""

    seen: Observations
    symbols: tuple[Symbol, ...]
    variable: str | None = None
    has_prior: bool = False

    @staticmethod
    def posterior(seen: Observations, variable: str) -> "Target":
        return Target(seen, symbols_for(variable, seen.model), variable, has_prior=True)

    def log(self, context: Context, is_whole: bool = False) -> Expr:
        density = LogDensity(self.seen, None if is_whole else self.symbols, context)
        prior = density.of_prior(self.variable) if self.variable and self.has_prior else sympy.S.Zero
        return prior + density.of_observations(self.variable)

    def limits(self, context: Context) -> list[Expr]:
        return LogDensity(self.seen, None, context).limits()


@dataclass(frozen=True, eq=False)
class IsKernel(Finding):
    """The formula is the target times a constant, or is the logarithm of such a multiple."""

    target: Target
    formula: Node
    is_logarithm: bool = False
    is_whole: bool = False
    """Whether the constant is 1."""
    settled: Sequence[Mapping[Symbol, Expr]] = ()
    """The values that have been put in for some of the symbols, in turn."""
    symbols: tuple[Symbol, ...] = ()
    """Those of which the constant is free, where they are not all the target's."""

    def __str__(self) -> str:
        return f"the form {clipped(text(self.formula))}"

    def check(self, context: Context) -> None:
        claimed = rational(context.value(self.formula)) if self.is_logarithm else self._log_of(self.formula, context)
        true = self.target.log(context, self.is_whole)
        for point in self.settled:
            true = true.xreplace(point)
        if self.is_whole:
            context.require_equal(claimed, true, "its logarithm")
        else:
            require_constant(claimed - true, self.symbols or self.target.symbols, context)

    def _log_of(self, formula: Node, context: Context) -> Expr:
        """Factor by factor, so that no high power is worked out."""
        match formula:
            case tree.Product():
                return sympy.Add(*(self._log_of(factor, context) for factor in formula.factors))
            case tree.Power():
                return rational(context.value(formula.exponent)) * self._log_of(formula.base, context)
            case tree.Call(function="exp"):
                return rational(context.value(formula.argument))
            case tree.OverPlate(operator="prod"):
                terms = sympy.Add.make_args(self._log_of(formula.body, context))
                return formula.plate.total(sympy.Add(*(each for each in terms if each.has(*self.target.symbols))))
        return logarithm(rational(context.value(formula)))


@dataclass(frozen=True, eq=False)
class IsNeverPositive(Finding):
    formula: Node
    facts: tuple[Expr, ...]
    """What is positive wherever the formula is used."""

    def __str__(self) -> str:
        return f"the sign of {clipped(text(self.formula))}"

    def check(self, context: Context) -> None:
        for term in self.formula.terms if isinstance(self.formula, tree.Add) else [self.formula]:
            require_positive(-rational(context.value(term)), context, "a term is positive", self.facts)


@dataclass(frozen=True, eq=False)
class IsPosterior(Finding):
    """The member's density is the prior times the likelihood, but for a constant, over the variable's whole range."""

    seen: Observations
    variable: str
    member: Member

    def __str__(self) -> str:
        return f"the posterior of {self.variable}"

    def check(self, context: Context) -> None:
        target = Target.posterior(self.seen, self.variable)
        require(self.member.ends == self.seen.model.supports[self.variable], "it has another range")
        require(not target.limits(context), "the observations rule out a part of its range")
        for parameter in self.member.parameters[1:] if self.member.name == "normal" else self.member.parameters:
            require(parameter != 0, "a parameter is 0")
            require_positive(parameter, context, "a parameter is negative")
        claimed = logarithm(self.member.density(Symbol(self.variable)))
        require_constant(claimed - target.log(context), target.symbols, context)


@dataclass(frozen=True, eq=False)
class IsEvidence(Finding):
    """The marginal likelihood times the posterior is the prior times the likelihood."""

    posterior: IsPosterior
    value: Expr

    def __str__(self) -> str:
        return "the marginal likelihood"

    def check(self, context: Context) -> None:
        self.posterior.check(context)
        seen, variable, member = self.posterior.seen, self.posterior.variable, self.posterior.member
        joint = Target.posterior(seen, variable).log(context, is_whole=True)
        found = exponential(joint - logarithm(member.density(Symbol(variable))))
        # The variable has been shown to cancel, so any value serves where it does not do so by itself.
        found = found.xreplace(dict.fromkeys(symbols_for(variable, seen.model), sympy.S.Half))
        context.require_equal(self.value, found, "it")


@dataclass(frozen=True, eq=False)
class HasMoment(Finding):
    """By parts, E[f' + f · (log p)'] = 0 for each f that makes f p vanish at both ends. That gives the moments in turn."""

    member: Member
    which: Literal["mean", "variance"]
    value: Expr

    def __str__(self) -> str:
        return f"the {self.which} of {clipped(text(self.member.node()))}"

    def check(self, context: Context) -> None:
        mean, square = first_moments(self.member)
        context.require_equal(self.value, mean if self.which == "mean" else square - mean**2, "it")


def first_moments(member: Member) -> tuple[Expr, Expr]:
    """E[x] and E[x²], of a beta, a gamma or a normal."""
    x = sympy.Dummy()
    low, high = member.ends
    vanishing = (x - low if low.is_finite else sympy.S.One) * (high - x if high.is_finite else 1)
    score = logarithm(member.density(x)).diff(x)
    moments = [sympy.S.One]
    for f in (vanishing, x * vanishing):
        *lower, highest = reversed(sympy.Poly(sympy.cancel(f.diff(x) + f * score), x).all_coeffs())
        moments.append(-sympy.Add(*(a * b for a, b in zip(lower, moments, strict=True))) / highest)
    return moments[1], moments[2]
