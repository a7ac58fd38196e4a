"""The checker's integrals, against numerical quadrature."""

import mpmath
import pytest
import sympy
from sympy import Abs, Rational, S, exp, oo, sqrt

from symbpgm.exact.domain import Domain
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.proof.standard_integrals import Integrator

x, a = sympy.symbols("x a")
INTEGRATOR = Integrator(Domain({a: "positive"}, ()), (), seconds=120)


@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        (exp(-a * x**2 + 3 * x), -oo, oo),
        ((x**3 + 2 * x**2) * exp(-((x - 1) ** 2) / 4), -oo, oo),
        (exp(-(x**2)) + 2 * exp(-((x - 2) ** 2)), -oo, oo),
        (exp(-a * Abs(x)), -oo, oo),
        (exp(-(x**4)), -oo, oo),
        (x**2 * exp(-a * x), 0, oo),
        (sqrt(x) * exp(-2 * x), 0, oo),
        (x**3 * (1 - x) ** 2, 0, 1),
        (x**a * (1 - x), 0, 1),
        (1 / (1 + x**2), -oo, oo),
        (x * exp(-x), -1, 2),
    ],
    ids=str,
)
def test_an_integral_agrees_with_quadrature(integrand, low, high):
    point = {a: Rational(3, 2)}
    exact = INTEGRATOR.integral(integrand, x, (S(low), S(high)))
    pieces = [low, 0, high] if low < 0 else [low, high]
    numerical = mpmath.quad(sympy.lambdify(x, integrand.subs(point), "mpmath"), [float(end) for end in pieces])
    assert float(exact.subs(point)) == pytest.approx(float(numerical), rel=1e-9)


def test_a_divergent_integral_is_infinite():
    assert INTEGRATOR.integral(exp(x**2), x, (-oo, oo)) == oo


@pytest.mark.parametrize("integrand", [1 / (x - 1) ** 2, 1 / (x - 1)], ids=str)
def test_an_antiderivative_is_not_carried_across_a_pole(integrand):
    try:
        value = INTEGRATOR.integral(integrand, x, (S(0), S(3)))
    except CannotCheck:
        value = oo
    assert value == oo
