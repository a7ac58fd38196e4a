"""Reading the keys `gaussian` and `kalman`."""

import itertools
from fractions import Fraction

import sympy
from sympy import Expr, ImmutableMatrix

from symbpgm.exact.domain import Domain
from symbpgm.model.conditionals import bare_conditional
from symbpgm.model.declarations import read_parameters, read_state_list
from symbpgm.model.entries import read_entry
from symbpgm.model.gaussians import (
    MOST_DIMENSIONS,
    KalmanModel,
    Linear,
    Moments,
    checked_kalman,
    gaussian_with,
    require_shape,
)
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.located import Keys, at, sequence
from symbpgm.model.model import Model
from symbpgm.model.short_forms import body_of, require_keys
from symbpgm.notation.names import Vocabulary, Words
from symbpgm.support.errors import LimitError, SymbpgmError

_REALS = (-sympy.oo, sympy.oo)
_STEPS_DRAWN = 3


class _Reader:
    def __init__(self, data: Keys, names: Words) -> None:
        self.kinds = read_parameters(data.get("parameters", {}), names)
        self.vocabulary = Vocabulary({}, {symbol.name: symbol for symbol in self.kinds})
        self.notation: set[str] = set()

    def _entry(self, given: object) -> Expr:
        with at(given):
            entry = read_entry(given, self.vocabulary)
        self.notation |= entry.notation
        return entry.value

    def matrix(self, given: object) -> ImmutableMatrix:
        """A number, a list for a vector, or a list of rows."""
        if not isinstance(given, list | tuple):
            return ImmutableMatrix([[self._entry(given)]])
        rows = [row if isinstance(row, list | tuple) else [row] for row in given]
        if not rows or not rows[0] or len(set(map(len, rows))) > 1:
            raise SymbpgmError("a matrix is a list of rows, all of one length.")
        if max(len(rows), len(rows[0])) > MOST_DIMENSIONS:
            raise LimitError(f"a matrix may have at most {MOST_DIMENSIONS} rows and columns.")
        return ImmutableMatrix([list(map(self._entry, row)) for row in rows])

    def pair(self, body: Keys, key: str, parts: str) -> tuple[ImmutableMatrix, ImmutableMatrix]:
        with at(body[key], key):
            items = sequence(body[key], key)
            if len(items) != 2:
                raise SymbpgmError(f"give two things, as [{parts}].")
            return self.matrix(items[0]), self.matrix(items[1])


def gaussian(data: Keys) -> Model:
    body = body_of(data, "gaussian", ("variables", "mean", "covariance", "precision"))
    require_keys(body, "variables", "mean")
    if ("covariance" in body) == ("precision" in body):
        raise SymbpgmError("give either 'covariance' or 'precision'.")
    key = "covariance" if "covariance" in body else "precision"
    names = read_state_list(body["variables"])
    reader = _Reader(data, names)
    with at(body["mean"], "mean"):
        mean = reader.matrix(body["mean"])
        require_shape(mean, (len(names), 1), "the mean")
    with at(body[key]):
        matrix = reader.matrix(body[key])
        require_shape(matrix, (len(names), len(names)), f"the {key}")
        bare = MarkovNetwork(
            variables=dict.fromkeys(names, ()),
            supports=dict.fromkeys(names, _REALS),
            domain=Domain(reader.kinds),
            decimals=reader.notation == {"decimals"},
        )
        return gaussian_with(bare, mean, matrix, key)


def kalman(data: Keys) -> Model:
    body = body_of(data, "kalman", ("prior", "initial", "transition", "emission"))
    require_keys(body, "transition", "emission")
    if ("initial" in body) == ("prior" in body):
        raise SymbpgmError("give either 'initial', the distribution at time 1, or 'prior', that at time 0.")
    first = 1 if "initial" in body else 0
    states = [f"x{time}" for time in range(first, _STEPS_DRAWN + 1)]
    parents = {states[0]: ()} | {now: (before,) for before, now in itertools.pairwise(states)}
    parents |= {f"y{time}": (f"x{time}",) for time in range(1, _STEPS_DRAWN + 1)}
    names = tuple(sorted(parents, key=lambda name: name[::-1]))
    reader = _Reader(data, names)
    start = Moments(*reader.pair(body, "initial" if first else "prior", "mean, variance"))
    transition = Linear(*reader.pair(body, "transition", "A, Q"))
    seen, noise = reader.pair(body, "emission", "C, R")
    is_one_row = seen.cols == 1 < start.mean.rows and noise.rows == 1
    model = KalmanModel(
        variables=dict.fromkeys(names, ()),
        supports=dict.fromkeys(names, _REALS),
        factors=tuple(bare_conditional(dict.fromkeys((*parents[name], name), ())) for name in names),
        positions={name: (Fraction(name[1:]), Fraction(name in states)) for name in names},
        latent=tuple(states),
        domain=Domain(reader.kinds),
        decimals=reader.notation == {"decimals"},
        start=start,
        first=first,
        transition=transition,
        emission=Linear(seen.T if is_one_row else seen, noise),
    )
    return checked_kalman(model)
