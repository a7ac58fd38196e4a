"""Mean field and loopy belief propagation. They run in 40-digit decimals, which every machine rounds alike."""

import decimal
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from symbpgm.exact.intervals import estimate
from symbpgm.model.model import Model
from symbpgm.support import progress
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.limits import Limits

MOST_SWEEPS = 500
_USUAL_SWEEPS = 100
_DIGITS = 40
_KEPT_PLACES = 30
_SETTLED = Decimal("1e-15")
Weights = list[Decimal]
Beliefs = dict[str, Weights]


@dataclass(frozen=True)
class DecimalFactor:
    scope: tuple[str, ...]
    cells: dict[tuple[int, ...], Decimal]

    def weighed(self, name: str, others: Mapping[str, Weights]) -> Iterator[tuple[int, Decimal, Decimal]]:
        """For each cell, the state of one variable, the entry, and the weight that the others' vectors give it."""
        for index, entry in self.cells.items():
            chances = (others[other][i] for other, i in zip(self.scope, index, strict=True) if other != name)
            weight = math.prod(chances, start=Decimal(1))
            yield index[self.scope.index(name)], entry, weight


@dataclass(frozen=True)
class Iteration:
    history: list[dict[str, list[Fraction]]]
    """The marginals after each sweep."""
    converged: bool


def _potentials(model: Model, evidence: Mapping[str, str]) -> list[DecimalFactor]:
    if model.parameters:
        raise SymbpgmError(f"an approximation needs values for {listed(model.parameters)}. Give them with --set.")
    found = []
    for factor in model.factors:
        scope = tuple(name for name in factor.scope if name not in evidence)
        cells = {}
        for index in itertools.product(*(range(model.sizes[name]) for name in scope)):
            states = {name: model.variables[name][i] for name, i in zip(scope, index, strict=True)}
            close = estimate(factor.entries[factor.index({**states, **evidence})], bits=140) or Fraction(0)
            cells[index] = Decimal(close.numerator) / close.denominator
        found.append(DecimalFactor(scope, cells))
    return found


def _normalized(weights: Weights, name: str) -> Weights:
    if not any(weights):
        raise SymbpgmError(f"the update gives every state of {name} the weight 0, because of zeros in the factors.")
    total = sum(weights)
    return [weight / total for weight in weights]


Method = Callable[[Sequence[DecimalFactor], Beliefs], Iterator[tuple[Beliefs, Weights]]]


def mean_field(potentials: Sequence[DecimalFactor], q: Beliefs) -> Iterator[tuple[Beliefs, Weights]]:
    """Each variable in turn takes q(x) ∝ exp E[log p], with the expectation under the others' current q."""
    logs = [
        DecimalFactor(each.scope, {index: entry.ln() for index, entry in each.cells.items()}) for each in potentials
    ]
    holders = {name: [each for each in logs if name in each.scope] for name in q}
    while True:
        for name in q:
            means = [Decimal(0)] * len(q[name])
            for state, log, weight in itertools.chain.from_iterable(each.weighed(name, q) for each in holders[name]):
                if weight:  # 0 · log 0 counts as 0
                    means[state] += log * weight
            top = max(means)
            q[name] = _normalized([(mean - top).exp() if mean.is_finite() else Decimal(0) for mean in means], name)
        yield q, [cell for vector in q.values() for cell in vector]


def belief_propagation(potentials: Sequence[DecimalFactor], q: Beliefs) -> Iterator[tuple[Beliefs, Weights]]:
    """Sum-product on a graph that may have loops. All factors send at once, from messages that begin uniform."""
    sent = {(number, name): q[name] for number, each in enumerate(potentials) for name in each.scope}
    holders = {name: [number for number, other in sent if other == name] for name in q}

    def received(name: str, beyond: int | None = None) -> Weights:
        vectors = [q[name], *(sent[number, name] for number in holders[name] if number != beyond)]
        return _normalized([math.prod(column, start=Decimal(1)) for column in zip(*vectors, strict=True)], name)

    while True:
        fresh = {}
        for number, each in enumerate(potentials):
            incoming = {name: received(name, number) for name in each.scope}
            for name in each.scope:
                weights = [Decimal(0)] * len(q[name])
                for state, entry, weight in each.weighed(name, incoming):
                    weights[state] += entry * weight
                fresh[number, name] = _normalized(weights, name)
        sent = fresh
        yield {name: received(name) for name in q}, [cell for vector in sent.values() for cell in vector]


def iterate(
    method: Method, model: Model, evidence: Mapping[str, str], order: Sequence[str], sweeps: int | None, limits: Limits
) -> Iteration:
    """From uniform distributions, for so many sweeps or until nothing changes."""
    work = sum(factor.entries.entries.size * len(factor.scope) ** 2 for factor in model.factors)
    expected_sweeps = min(sweeps or _USUAL_SWEEPS, MOST_SWEEPS)
    limits.require("cells", work * expected_sweeps, "the iteration needs about {} cells of arithmetic")
    history: list[dict[str, list[Fraction]]] = []
    before: Weights | None = None
    context = decimal.Context(prec=_DIGITS, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    with decimal.localcontext(context), progress.task("Iterating", sweeps) as advance:
        uniform = {name: [1 / Decimal(model.sizes[name])] * model.sizes[name] for name in order}
        for q, state in itertools.islice(method(_potentials(model, evidence), uniform), sweeps or MOST_SWEEPS):
            history.append({name: [Fraction(round(cell, _KEPT_PLACES)) for cell in q[name]] for name in q})
            settled = before is not None and all(abs(a - b) < _SETTLED for a, b in zip(state, before, strict=True))
            before = state
            advance(1)
            if settled and not sweeps:
                break
    return Iteration(history, settled)
