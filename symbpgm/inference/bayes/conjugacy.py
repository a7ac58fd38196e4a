"""A posterior in a named family: multiply the prior by the likelihood, collect the powers, and read off the parameters."""

from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.gammas import over_lowest_gammas
from symbpgm.exact.tidy import tidy
from symbpgm.inference.bayes import likelihood
from symbpgm.inference.bayes.likelihood import Kernel, NoClosedForm, Term
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.model.conditionals import FamilyConditional
from symbpgm.model.families import Member
from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.model.observations import Observations, alone_with, symbols_for
from symbpgm.notation.plates import exponential, logarithm

_MOST_TIDIED = 60


def _coefficients(value: Expr, x: Symbol, degree: int) -> list[Expr] | None:
    """Those of x, x², … up to that degree, if it is such a polynomial."""
    polynomial = value.as_poly(x)
    if polynomial is None or polynomial.degree() > degree:
        return None
    return [polynomial.nth(power) for power in range(1, degree + 1)]


def recognized(kernel: Kernel, symbols: tuple[Symbol, ...], ends: tuple[Expr, Expr], domain: Domain) -> Member | None:
    """The member of a family whose density over that range is a multiple of the kernel.

    >>> x = Symbol("x")
    >>> recognized(Kernel({x: sympy.Integer(2)}, -3 * x), (x,), (0, sympy.oo), Domain())
    Member(name='gamma', parameters=(3, 3))
    """
    x = symbols[0]
    if any(power.has(*symbols) for power in kernel.powers.values()):
        return None
    if tuple(ends) == (0, 1):
        bases = symbols if len(symbols) > 1 else (x, 1 - x)
        if kernel.rest != 0 or not set(kernel.powers) <= set(bases):
            return None
        counts = tuple(kernel.powers.get(base, sympy.S.Zero) + 1 for base in bases)
        return Member("dirichlet" if len(symbols) > 1 else "beta", counts)
    if tuple(ends) == (0, sympy.oo):
        linear = _coefficients(kernel.rest, x, 1)
        if not linear or linear[0] == 0 or not set(kernel.powers) <= {x}:
            return None
        return Member("gamma", (kernel.powers.get(x, sympy.S.Zero) + 1, sympy.expand(-linear[0])))
    square = _coefficients(kernel.rest, x, 2)
    if tuple(ends) != (-sympy.oo, sympy.oo) or kernel.powers or not square or square[1] == 0:
        return None
    precision = -2 * square[1]
    return Member("normal", (tidy(square[0] / precision, domain), tidy(1 / precision, domain)))


@dataclass(frozen=True, eq=False)
class Update:
    """Bayes' rule for one continuous variable, on which the observations depend directly."""

    seen: Observations
    name: str
    strategy: Strategy

    @property
    def model(self) -> Model:
        return self.seen.model

    @cached_property
    def symbols(self) -> Symbols:
        return self.seen.symbols((self.name,))

    @property
    def unknowns(self) -> tuple[Symbol, ...]:
        return symbols_for(self.name, self.model)

    @cached_property
    def prior(self) -> Member:
        factor = self.model.conditionals.get(self.name)
        is_plain = isinstance(factor, FamilyConditional) and not self.model.variables[self.name]
        if not is_plain or self.model.plate_of(self.name) or self.model.spaces.get(self.name) == "natural":
            raise NoClosedForm(f"{self.name} is not one continuous variable with a prior from a family")
        assert isinstance(factor, FamilyConditional)
        if not set(factor.parents) <= set(self.seen.fixed):
            raise NoClosedForm(f"the prior of {self.name} depends on something that is not observed")
        name, parameters = factor.member(self.seen.fixed)
        values = likelihood.fixed_values(self.seen)
        member = Member(name, tuple(each.xreplace(values) for each in parameters))
        if member.ends != self.model.supports[self.name]:
            raise NoClosedForm(f"the range of {self.name} is not fixed")
        return member

    @cached_property
    def prior_density(self) -> Expr:
        return self.prior.density(Symbol(self.name))

    @cached_property
    def terms(self) -> list[Term]:
        return likelihood.terms_of(self.seen, [self.name], self.symbols.domain, self.strategy)

    @cached_property
    def likelihood(self) -> Kernel:
        return Kernel.of(likelihood.log_likelihood(self.terms, self.unknowns), self.unknowns)

    @cached_property
    def kernel(self) -> Kernel:
        """The posterior, up to its constant."""
        return Kernel.of(logarithm(self.prior_density) + self.likelihood.log, self.unknowns)

    def member_with(self, kernel: Kernel) -> Member | None:
        return recognized(kernel, self.unknowns, self.model.supports[self.name], self.symbols.domain)

    @cached_property
    def posterior(self) -> Member:
        member = self.member_with(self.kernel)
        if member is None or likelihood.range_limits(self.seen):
            raise NoClosedForm(f"the prior of {self.name} is not conjugate to this likelihood")
        return member

    @property
    def is_conjugate(self) -> bool:
        try:
            return bool(self.posterior)
        except NoClosedForm:
            return False

    def model_with(self, member: Member) -> Model:
        """What is left once the observations are taken in: the variable, and one new observation of it."""
        return alone_with(self.model, self.name, member, self.symbols.domain)

    @cached_property
    def evidence_in_gammas(self) -> Expr:
        """The marginal likelihood, as prior × likelihood / posterior, from which the variable cancels."""
        joint = logarithm(self.prior_density) + likelihood.log_likelihood(self.terms)
        return exponential(joint - logarithm(self.posterior.density(Symbol(self.name))))

    @cached_property
    def evidence(self) -> Expr:
        value = self.evidence_in_gammas
        shifted = over_lowest_gammas(value) if value.has(sympy.gamma) else value
        has_fewer_gammas = shifted.count(sympy.gamma) < value.count(sympy.gamma)
        if has_fewer_gammas and not shifted.has(sympy.gamma):
            value = shifted
        value = value.replace(sympy.exp, lambda exponent: sympy.exp(tidy(exponent, self.symbols.domain)))
        is_short = value.is_rational_function() and sympy.count_ops(value) < _MOST_TIDIED
        return tidy(value, self.symbols.domain) if is_short else value
