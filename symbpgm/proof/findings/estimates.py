"""Approximations, checked as what they claim to be: the rounded result of so many sweeps from a uniform start."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import mpmath
import sympy
from mpmath.ctx_mp import MPContext

from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import rational
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require, require_same
from symbpgm.proof.plain_elimination import PlainTable
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity

Vectors = dict[str, list[mpmath.mpf]]
_reals = MPContext()
_reals.dps = 60
_SETTLED = _reals.mpf(10) ** -14
_NOISE = Fraction(1, 10**20)


def _real(value: Quantity) -> mpmath.mpf:
    close = estimate(rational(value), bits=200) or Fraction(0)
    return _reals.mpf(close.numerator) / close.denominator


def _normalized(weights: Sequence[mpmath.mpf]) -> list[mpmath.mpf]:
    require(any(weights), "an update gives every state the weight 0")
    return [weight / sum(weights) for weight in weights]


def _potentials(evidence: Mapping[str, str], context: Context) -> list[PlainTable[mpmath.mpf]]:
    tables = []
    for factor in context.factors:
        scope = tuple(name for name in factor.scope if name not in evidence)
        entries = {tuple(row.values()): factor.entries[factor.index(row | {**evidence})] for row in context.rows(scope)}
        tables.append(PlainTable(scope, {row: _real(entry) for row, entry in entries.items()}))
    return tables


def _averaged(table: PlainTable[mpmath.mpf], name: str, others: Vectors, context: Context) -> list[mpmath.mpf]:
    """For each state of one variable, the entries weighed by the other variables' vectors and added up."""
    states = context.model.variables
    context.budget.spend(2 * len(table.cells) * len(table.scope))
    sums = dict.fromkeys(states[name], _reals.zero)
    for row, entry in table.cells.items():
        assignment = dict(zip(table.scope, row, strict=True))
        weight = _reals.fprod(others[n][states[n].index(state)] for n, state in assignment.items() if n != name)
        if weight:
            sums[assignment[name]] += weight * entry
    return list(sums.values())


def _mean_field(tables: Sequence[PlainTable[mpmath.mpf]], q: Vectors, context: Context) -> Iterator[Vectors]:
    logarithms = [PlainTable(each.scope, {row: _reals.log(v) for row, v in each.cells.items()}) for each in tables]
    while True:
        for name in q:
            means = [_averaged(each, name, q, context) for each in logarithms if name in each.scope]
            q[name] = _normalized([_reals.exp(sum(mean[i] for mean in means)) for i in range(len(q[name]))])
        yield dict(q)


def _loopy(tables: Sequence[PlainTable[mpmath.mpf]], uniform: Vectors, context: Context) -> Iterator[Vectors]:
    sent = {name: {table: uniform[name] for table in tables if name in table.scope} for name in uniform}

    def heard(name: str, beyond: PlainTable[mpmath.mpf] | None = None) -> list[mpmath.mpf]:
        messages = [message for table, message in sent[name].items() if table is not beyond]
        return _normalized([_reals.fprod(message[i] for message in messages) for i in range(len(uniform[name]))])

    while True:
        incoming = {table: {name: heard(name, table) for name in table.scope} for table in tables}
        sent = {
            name: {table: _normalized(_averaged(table, name, incoming[table], context)) for table in sent[name]}
            for name in uniform
        }
        yield {name: heard(name) for name in uniform}


@dataclass(frozen=True, eq=False)
class IterationReaches(Finding):
    method: str
    """mean_field or loopy_bp."""
    evidence: Mapping[str, str]
    order: Words
    after: Mapping[int, Mapping[str, Sequence[Fraction]]]
    """The marginals after each of some numbers of sweeps."""
    decimals: int
    has_settled: bool = False
    """Whether the last sweep changes nothing."""
    largest_error: Fraction | None = None

    def __str__(self) -> str:
        return "the approximate marginals"

    def check(self, context: Context) -> None:
        sizes = context.model.sizes
        require_same(self.order, sizes.keys() - self.evidence.keys(), "the variables that are not observed")
        uniform = {name: [_reals.one / sizes[name]] * sizes[name] for name in self.order}
        iterate = _mean_field if self.method == "mean_field" else _loopy
        sweeps = iterate(_potentials(self.evidence, context), dict(uniform), context)
        history = [uniform, *itertools.islice(sweeps, max(self.after))]
        for number, marginals in self.after.items():
            for name in self.order:
                for claimed, found in zip(marginals[name], history[number][name], strict=True):
                    require(self._rounds_to(found, claimed), f"after {number} sweeps, that of {name} is another")
        last = history[-1]
        if self.has_settled:
            change = max(abs(a - b) for name in last for a, b in zip(last[name], history[-2][name], strict=True))
            require(change < 100 * _SETTLED, "it has not settled")
        if self.largest_error is not None:
            error = max(
                abs(a - b) for name in last for a, b in zip(last[name], self._exact(name, context), strict=True)
            )
            require(self._rounds_to(error, self.largest_error), "the largest error is another")

    def _rounds_to(self, found: mpmath.mpf, claimed: Fraction) -> bool:
        return bool(abs(found - _real(claimed)) <= _real(Fraction(1, 2 * 10**self.decimals) + _NOISE))

    def _exact(self, name: str, context: Context) -> list[mpmath.mpf]:
        posterior = tree.Probability((Var(name),), tree.events_of(self.evidence))
        return [_real(context.value(posterior, states)) for states in context.rows([name])]


@dataclass(frozen=True, eq=False)
class MeanFieldUpdate(Finding):
    """Each term is the expectation, under the other variables' q, of the logarithm of one of this variable's factors.

    Both are linear in each q, so they are equal if they are for each q that is certain of one state.
    """

    variable: str
    evidence: Mapping[str, str]
    terms: Sequence[Node]

    def __str__(self) -> str:
        return f"the update of {self.variable}"

    def check(self, context: Context) -> None:
        factors = [factor for factor in context.factors if self.variable in factor.scope]
        require(len(factors) == len(self.terms), f"{self.variable} is in {len(factors)} factors")
        for factor, term in zip(factors, self.terms, strict=True):
            for states in context.rows([name for name in factor.scope if name not in self.evidence]):
                certain = term
                for name, state in states.items():
                    certain = tree.replaced(
                        certain, tree.Apply("q", (Var(name),)), tree.Indicator(tree.Is(name, state))
                    )
                entry = factor.entries[factor.index(states | {**self.evidence})]
                logarithm = -sympy.oo if entry == 0 else sympy.log(entry)
                context.require_equal(context.value(certain, states), logarithm, f"the logarithm of {factor!r}")
