"""The finding that a value is the Kullback–Leibler divergence of two members of a family."""

from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.sign import sign
from symbpgm.model.families import Member
from symbpgm.notation.plates import logarithm, multiplied_out
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.proof.steps import Finding
from symbpgm.support.wording import say


@dataclass(frozen=True, eq=False)
class DivergenceIs(Finding):
    p: Member
    q: Member
    value: Expr

    def __str__(self) -> str:
        return "the divergence"

    def check(self, context: Context) -> None:
        if self.p.family.space in ("binary", "states"):
            found = self._state_by_state()
        elif self.p.name == "binomial":
            trials, chance = self.p.parameters
            one_trial = DivergenceIs(
                Member("bernoulli", (chance,)), Member("bernoulli", self.q.parameters[1:]), self.value
            )
            require(trials == self.q.parameters[0], "the numbers of trials differ")
            found = trials * one_trial._state_by_state()
        elif self.p.name == "uniform":
            found = self._of_two_ranges(context)
        else:
            found = self._by_scores()
        context.require_equal(self.value, found, "it")

    def _state_by_state(self) -> Expr:
        places = map(sympy.Integer, range(2 if self.p.name == "bernoulli" else len(self.p.parameters)))
        pairs = [(self.p.density(x), self.q.density(x)) for x in places if self.p.density(x) != 0]
        return sympy.oo if any(q == 0 for _, q in pairs) else sympy.Add(*(p * sympy.log(p / q) for p, q in pairs))

    def _of_two_ranges(self, context: Context) -> Expr:
        (low, high), (outer_low, outer_high) = self.p.ends, self.q.ends
        margins = [sign(each, context.model.domain) for each in (low - outer_low, outer_high - high)]
        if None in margins and -1 not in margins:
            raise CannotCheck(say("cannot-decide"))
        return sympy.oo if -1 in margins else sympy.log((outer_high - outer_low) / (high - low))

    def _by_scores(self) -> Expr:
        """The log density is Σ c · T(x). Each derivative by a parameter has mean 0, which gives the mean of each T."""
        x = Symbol("point ")
        general = sympy.symbols(f"parameter:{len(self.p.parameters)}", cls=sympy.Dummy)
        density = Member(self.p.name, general).density(x)
        points = density.free_symbols - set(general)
        means: dict[Expr, Expr] = {sympy.S.One: sympy.S.One}
        average = sympy.S.Zero
        for term in sympy.Add.make_args(multiplied_out(logarithm(density))):
            coefficient, statistic = term.as_independent(*points, as_Add=False)
            average += coefficient * means.setdefault(statistic, sympy.Dummy())
        unknowns = [
            each
            for each in means.values()
            if each != 1 and any(average.diff(parameter).has(each) for parameter in general)
        ]
        scores = sympy.Matrix([average.diff(parameter) for parameter in general])
        solution = scores.jacobian(unknowns).LUsolve(-scores.xreplace(dict.fromkeys(unknowns, sympy.S.Zero)))
        under_p, under_q = (dict(zip(general, each.parameters, strict=True)) for each in (self.p, self.q))
        known = {unknown: value.xreplace(under_p) for unknown, value in zip(unknowns, solution, strict=True)}
        return (average.xreplace(under_p) - average.xreplace(under_q)).xreplace(known)
