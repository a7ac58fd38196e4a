"""The finding that some values maximize a likelihood or a posterior density."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.equations import numerator_in
from symbpgm.exact.intervals import sign_at
from symbpgm.exact.sign import sign
from symbpgm.notation.plates import by_logarithms, multiplied_out
from symbpgm.proof.context import Context, shown
from symbpgm.proof.findings.posteriors import Target, require_positive
from symbpgm.proof.outcomes import CannotCheck, require
from symbpgm.proof.steps import Finding
from symbpgm.support.wording import say

_ENDS = (sympy.S.Zero, sympy.S.One)
_MOST_CHANCES = 6


@dataclass(frozen=True, eq=False)
class Maximizes(Finding):
    """Each stage gives some symbols their best values, whatever the symbols of the later stages are."""

    target: Target
    stages: Sequence[Mapping[Symbol, Expr]]

    def __str__(self) -> str:
        return "the maximum"

    def check(self, context: Context) -> None:
        log = whole = self.target.log(context)
        limits = [*self.target.limits(context), *context.model.domain.constraints]
        for point in self.stages:
            own = sympy.Add(*(term for term in sympy.Add.make_args(multiplied_out(log)) if term.has(*point)))
            if len(point) > 1:
                _require_shares(own, point, self.target.variable is not None, context)
            else:
                ((symbol, best),) = point.items()
                _require_peak(own, symbol, best, limits, context)
            log = log.xreplace(point)
            limits = [limit.xreplace(point) for limit in limits]
        last = self.stages[-1].values()
        require(not any(value.has(*self.target.symbols) for value in last), "it still holds an unknown")
        _require_no_equal_corner(whole, log, self.stages[-1], self.target.symbols, context)


def _require_no_equal_corner(
    log: Expr, top: Expr, best: Mapping[Symbol, Expr], unknowns: Sequence[Symbol], context: Context
) -> None:
    """The stages show that nothing is higher. With every probability at 0 or 1, other values may be just as high."""
    domain = context.model.domain
    chances = [each for each in unknowns if log.has(each) and domain.kind(each) == "probability"]
    if len(chances) > _MOST_CHANCES or log.free_symbols - set(chances):
        return
    corners = [dict(zip(chances, ends, strict=True)) for ends in itertools.product(_ENDS, repeat=len(chances))]
    allowed = [each for each in corners if all(sign_at(bound.xreplace(each)) != -1 for bound in domain.constraints)]
    is_the_same_everywhere = len({sympy.expand(top.xreplace(corner)) for corner in corners}) == 1
    for corner in allowed if is_the_same_everywhere else ():
        height = log.xreplace(corner)
        differs = any(corner.get(symbol, value) != value for symbol, value in best.items())
        if differs and not height.has(sympy.zoo, sympy.nan):
            require(not context.are_equal(height, top.xreplace(corner)), "another value fits as well")


def _require_shares(log: Expr, point: Mapping[Symbol, Expr], is_a_vector: bool, context: Context) -> None:
    """Gibbs' inequality: where the shares sum to at most 1, Σ c log(share) is largest at share = c / Σ c."""
    counts, rest = by_logarithms(log)
    remainder = 1 - sympy.Add(*point)
    require(rest == 0 and set(counts) <= {*point, remainder}, "it is no product of powers of the shares")
    is_a_row = is_a_vector or remainder in (*counts, *context.model.domain.constraints)
    require(is_a_row, "nothing makes the shares sum to 1")
    for share in (*point, remainder):
        count = counts.get(share, sympy.S.Zero)
        require_positive(count, context, f"the power of {share} is negative")
        context.require_equal(share.xreplace(point), count / sympy.Add(*counts.values()), str(share))


def _require_peak(log: Expr, symbol: Symbol, best: Expr, limits: Sequence[Expr], context: Context) -> None:
    domain = context.model.domain
    own = {"probability": [symbol, 1 - symbol], "positive": [symbol], "real": []}[domain.kind(symbol)]
    bounds = tuple(dict.fromkeys(each for each in (*by_logarithms(log)[0], *own, *limits) if each.has(symbol)))
    slope = log.diff(symbol)
    require(not context.evaluator.is_zero(slope), f"it does not depend on {symbol}")
    is_a_root = best.is_Pow and best.exp == sympy.S.Half and domain.kind(symbol) != "real"
    for margin in (best.base if is_a_root and bound == symbol else bound.xreplace({symbol: best}) for bound in bounds):
        require_positive(margin, context, f"{shown(best)} is out of range", (*limits, *bounds))
    if any(each.free_symbols - {symbol} for each in (slope, best, *bounds)):
        towards_the_best = best.base - symbol**2 if is_a_root else best - symbol
        _require_uphill(slope, towards_the_best, bounds, context)
    else:
        _require_highest(log, symbol, best, bounds, context)


def _require_uphill(slope: Expr, towards_the_best: Expr, bounds: tuple[Expr, ...], context: Context) -> None:
    """From anywhere in the range, the way to the best value goes up."""
    for first in range(max(len(bounds), 1)):
        try:
            facts = bounds[first:] + bounds[:first]
            return require_positive(slope * towards_the_best, context, "the way to it goes down", facts)
        except CannotCheck:
            continue
    raise CannotCheck(say("cannot-decide"))


def _require_highest(log: Expr, symbol: Symbol, best: Expr, bounds: Sequence[Expr], context: Context) -> None:
    """No point at which the derivative or a bound is 0 is higher, and nothing rises without end."""
    slope = log.diff(symbol)
    rivals = [root for each in (slope, *bounds) for root in _roots(each, symbol)]
    inside = [each for each in rivals if all(sign_at(bound.xreplace({symbol: each})) != -1 for bound in bounds)]
    top = log.xreplace({symbol: best})
    require(not top.has(sympy.zoo, sympy.nan), "the observations are impossible there")
    require(any(each == best or context.are_equal(each, best) for each in inside), "it is neither an end nor a root")
    for rival in inside:
        height = log.xreplace({symbol: rival})
        if height.has(sympy.zoo, sympy.nan):
            _require_a_drop(slope, symbol, rival, rivals, bounds)
        elif rival != best:
            require(sign(top - height, context.model.domain) in (0, 1), f"it is higher at {shown(rival)}")
    reach = 1 + sum(abs(each) for each in rivals)
    for side in (1, -1):
        if all(sign_at(bound.xreplace({symbol: side * reach})) == 1 for bound in bounds):
            require(sign_at(slope.xreplace({symbol: side * reach})) == -side, "it keeps rising")


def _require_a_drop(slope: Expr, symbol: Symbol, pole: Expr, cuts: Sequence[Expr], bounds: Sequence[Expr]) -> None:
    """Beside a point where the logarithm has no value, it must fall towards that point."""
    step = min((abs(cut - pole) for cut in cuts if cut != pole), default=sympy.S.One) / 2
    for side in (1, -1):
        near = {symbol: pole + side * step}
        if all(sign_at(bound.xreplace(near)) == 1 for bound in bounds):
            require(sign_at(slope.xreplace(near)) == side, f"it grows without bound near {shown(pole)}")


def _roots(value: Expr, symbol: Symbol) -> list[Expr]:
    base, polynomials = numerator_in(symbol, value)
    roots = []
    for coefficients in polynomials:
        if len(coefficients) == 2:
            roots.append(-coefficients[1] / coefficients[0])
        elif all(each.is_Rational for each in coefficients):
            roots += sympy.Poly(coefficients, symbol).real_roots()
        else:
            raise CannotCheck(say("cannot-decide"))
    if base == symbol:
        return roots
    return [sympy.log(root) * symbol / base.args[0] for root in roots if sign_at(root) == 1]
