"""The named families of distributions, each with its parameters in the order in which a model gives them."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import sympy
from sympy import Expr, Symbol, exp, factorial, pi, sqrt

from symbpgm.exact.gammas import big_gamma
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.notation.values import constant_last

Space = Literal["binary", "counts", "states", "natural", "real", "positive", "unit", "interval", "simplex"]
"""Where a family's variable lies. "counts" is 0 to n, and "unit" is 0 to 1."""
# Past this, a power of a number stays unevaluated, since its digits would swamp any formula.
_LARGEST_POWER = 200


class Family(NamedTuple):
    name: str
    space: Space
    parameters: Words
    """Their usual names. With none, there is one parameter for each state."""
    kinds: Words
    """What each must be: a probability, positive, real or whole."""
    density: Callable[..., Expr]
    mean: Callable[..., Expr]
    variance: Callable[..., Expr]


def _no_number(*_: Expr) -> Expr:
    raise ValueError("a state or a vector has no one mean")


def _dirichlet(point: Sequence[Expr], *weights: Expr) -> Expr:
    if len(weights) == 2 and 1 in weights:
        # Γ(t + 1) / Γ(t) is t.
        return sympy.Mul(*(weight * share ** (weight - 1) for share, weight in zip(point, weights, strict=True)))
    powers = (share ** (weight - 1) / big_gamma(weight) for share, weight in zip(point, weights, strict=True))
    return big_gamma(sympy.Add(*weights)) * sympy.Mul(*powers)


# fmt: off
_FAMILIES = [
    Family("bernoulli", "binary", ("p",), ("probability",),
           lambda x, p: p**x * (1 - p) ** (1 - x), lambda p: p, lambda p: p * (1 - p)),
    Family("binomial", "counts", ("n", "p"), ("whole", "probability"),
           lambda x, n, p: factorial(n) / (factorial(x) * factorial(n - x)) * p**x * (1 - p) ** (n - x),
           lambda n, p: n * p, lambda n, p: n * p * (1 - p)),
    Family("categorical", "states", (), ("probability",),
           lambda place, *chances: chances[int(place)], _no_number, _no_number),
    Family("poisson", "natural", ("rate",), ("positive",),
           lambda x, rate: rate**x * exp(-rate) / factorial(x), lambda rate: rate, lambda rate: rate),
    Family("geometric", "natural", ("p",), ("probability",),
           lambda x, p: p * (1 - p) ** (x - 1), lambda p: 1 / p, lambda p: (1 - p) / p**2),
    Family("exponential", "positive", ("rate",), ("positive",),
           lambda x, rate: rate * exp(-rate * x), lambda rate: 1 / rate, lambda rate: 1 / rate**2),
    Family("uniform", "interval", ("low", "high"), ("real", "real"),
           lambda x, low, high: 1 / (high - low), lambda low, high: (low + high) / 2,
           lambda low, high: (high - low) ** 2 / 12),
    Family("beta", "unit", ("a", "b"), ("positive", "positive"),
           lambda x, a, b: _dirichlet((x, 1 - x), a, b), lambda a, b: a / (a + b),
           lambda a, b: a * b / ((a + b) ** 2 * (a + b + 1))),
    Family("gamma", "positive", ("shape", "rate"), ("positive", "positive"),
           lambda x, shape, rate: _power(rate, shape) * x ** (shape - 1) * exp(-rate * x) / big_gamma(shape),
           lambda shape, rate: shape / rate, lambda shape, rate: shape / rate**2),
    Family("normal", "real", ("mean", "variance"), ("real", "positive"),
           lambda x, mean, variance: exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance),
           lambda mean, variance: mean, lambda mean, variance: variance),
    Family("dirichlet", "simplex", (), ("positive",), _dirichlet, _no_number, _no_number),
]
# fmt: on
FAMILIES = {family.name: family for family in _FAMILIES}


def _power(base: Expr, exponent: Expr) -> Expr:
    return sympy.Pow(base, exponent, evaluate=not (exponent.is_Rational and exponent > _LARGEST_POWER))


def components(name: str, count: int) -> tuple[Symbol, ...]:
    """The entries theta1, theta2, … of a vector of probabilities."""
    return tuple(Symbol(f"{name}{number}") for number in range(1, count + 1))


class Member(NamedTuple):
    """A family with values for its parameters, such as Beta(a + 2, b + 1)."""

    name: str
    parameters: tuple[Expr, ...]

    @property
    def family(self) -> Family:
        return FAMILIES[self.name]

    def density(self, x: Expr) -> Expr:
        """Where x is in its range. A Dirichlet's is in the components of x."""
        point = components(x.name, len(self.parameters)) if self.name == "dirichlet" else x
        return self.family.density(point, *self.parameters)

    @property
    def mean(self) -> Expr:
        return self.family.mean(*self.parameters)

    @property
    def variance(self) -> Expr:
        return self.family.variance(*self.parameters)

    @property
    def ends(self) -> tuple[Expr, Expr]:
        """The least and the greatest value that its variable can take."""
        match self.name, self.family.space:
            case "geometric", _:
                return sympy.S.One, sympy.oo
            case _, "interval":
                return self.parameters[0], self.parameters[1]
            case _, "counts":
                return sympy.S.Zero, self.parameters[0]
            case _, "real":
                return -sympy.oo, sympy.oo
            case _, "natural" | "positive":
                return sympy.S.Zero, sympy.oo
        return sympy.S.Zero, sympy.S.One

    def node(self, decimals: bool = False) -> Node:
        return named(self.name, [constant_last(each, decimals) for each in self.parameters])


def named(family: str, parameters: Sequence[Node]) -> Node:
    title = tree.Parameter("N") if family == "normal" else tree.State(family.capitalize())
    return tree.Row((title, "(", tree.joined(parameters), ")"))
