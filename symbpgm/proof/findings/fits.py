"""Findings about tables that are fitted to data."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import rational
from symbpgm.model.cells import Cells, array
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.proof.context import Context
from symbpgm.proof.findings.probabilities import require_network
from symbpgm.proof.outcomes import require, require_same
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.proof.relations import is_within
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity, quantity, total

Observations = Sequence[tuple[Mapping[str, str], Fraction]]
"""What each distinct row of the data shows, and how often it occurs."""
# Expected counts from irrational or very long numbers are kept to far more digits than this.
_COUNT_ERROR = Fraction(1, 10**20)


def expected_counts(scope: Words, observations: Observations, context: Context) -> dict[Words, Quantity]:
    """How often each row of a table occurs. What a row of the data lacks is shared out by its posterior."""
    terms = defaultdict(list)
    context.budget.spend(len(observations))
    for seen, count in observations:
        missing = [name for name in scope if name not in seen]
        posterior = tree.Probability(tuple(map(Var, missing)), tree.events_of(seen)) if missing else tree.ONE
        for states in context.rows(missing):
            row = {**seen, **states}
            terms[tuple(row[name] for name in scope)].append(count * context.value(posterior, states))
    return defaultdict(Fraction, {row: total(shares) for row, shares in terms.items()})


def _with_numbers(model: Model) -> Model:
    """EM starts from uniform tables where the model has none."""
    if model.has_numbers:
        return model
    tables = []
    for factor in model.factors:
        shape = [len(states) for states in factor.variables.values()]
        tables.append(factor.with_cells(Cells(array([1] * math.prod(shape), shape), shape[-1])))
    return model.with_factors(tables)


@dataclass(frozen=True, eq=False)
class SolvesLikelihoodEquations(Finding):
    """Each entry θ of the fitted tables has θ · (count of its row + k · prior) = its own count + prior.

    Where values are missing, the counts are those expected under the tables before, and this is one step of EM.
    """

    observations: Observations
    prior: Fraction
    before: Model
    fitted: Model
    counts: Mapping[str, Mapping[tuple[str | None, ...], Fraction]]
    decimals: int | None = None
    """How many the entries keep, if they are rounded."""
    ties: Sequence[Words] = ()
    """The variables that share one table, whose counts are added."""

    def __str__(self) -> str:
        return "the fitted tables"

    def check(self, context: Context) -> None:
        require_same(PlainGraph.of(self.fitted).edges, PlainGraph.of(self.before).edges, "the arrows")
        require_network(self.fitted, context)
        is_complete = all(len(seen) == len(self.before.variables) for seen, _ in self.observations)
        earlier = context.about(self.before if is_complete else _with_numbers(self.before))
        own = {
            child: expected_counts(table.scope, self.observations, earlier)
            for child, table in self.fitted.conditionals.items()
        }
        for child, table in self.fitted.conditionals.items():
            sharing = next((names for names in self.ties if child in names), (child,))
            counts = {row: total(own[name][row] for name in sharing) for row in table.rows()}
            for parents in earlier.rows(table.parents):
                rows = [(*parents.values(), state) for state in table.variables[child]]
                row_total = total(counts[row] + self.prior for row in rows)
                for row in rows:
                    entry = f"{table!r} at {', '.join(row)}"
                    claimed_count = self.counts[child].get(row, Fraction(0))
                    require(
                        is_within(counts[row], claimed_count, _COUNT_ERROR, earlier), f"the count of {entry} is wrong"
                    )
                    if row_total != 0:
                        self._require_entry(
                            table[row], (counts[row] + self.prior) / row_total, len(rows), entry, earlier
                        )
                    elif is_complete:
                        require(table[row].free_symbols or len(rows) == 1, f"the data say nothing of {entry}")
                    else:
                        earlier.require_equal(table[row], earlier.model.conditionals[child][row], entry)

    def _require_entry(self, claimed: Expr, solution: Quantity, states: int, entry: str, context: Context) -> None:
        if self.decimals is None:
            context.require_equal(quantity(claimed), solution, entry)
        else:
            # The largest entry of a row takes up the rounding of all the others.
            error = Fraction(states, 10**self.decimals)
            require(
                is_within(solution, quantity(claimed), error, context), f"{entry} is not within {error} of its value"
            )


@dataclass(frozen=True, eq=False)
class LogLikelihoodIs(Finding):
    """The sum, over the rows of the data, of the logarithm of each row's probability."""

    observations: Observations
    value: Expr

    def __str__(self) -> str:
        return "the log-likelihood"

    def check(self, context: Context) -> None:
        chances = [(context.value(tree.Probability(tree.events_of(seen))), n) for seen, n in self.observations]
        if any(chance == 0 for chance, _ in chances):
            require(self.value == -sympy.oo, "a row of the data is impossible")
            return
        found = sympy.Add(*(rational(count) * sympy.log(rational(chance)) for chance, count in chances))
        context.require_equal(self.value, found, "it")


@dataclass(frozen=True, eq=False)
class IsTiedEstimate(Finding):
    """The entry is its row's share of the expected counts, added up over these uses of one table."""

    children: Words
    evidence: Mapping[str, str]
    row: Words
    value: Expr

    def __str__(self) -> str:
        return f"the new entry for {', '.join(self.row)}"

    def check(self, context: Context) -> None:
        scopes = [context.model.conditionals[child].scope for child in self.children]
        counts = [expected_counts(scope, [(self.evidence, Fraction(1))], context) for scope in scopes]
        own = total(each[self.row] for each in counts)
        of_the_row = total(count for each in counts for row, count in each.items() if row[:-1] == self.row[:-1])
        require(of_the_row != 0, "its row is never used")
        context.require_equal(quantity(self.value), own / of_the_row, "it")


@dataclass(frozen=True, eq=False)
class IsMixtureStep(Finding):
    """The new weight, mean and variance of each normal are its moments under the old posteriors, to so many places."""

    points: Sequence[tuple[Fraction, Fraction]]
    before: Mapping[str, Sequence[Fraction]]
    after: Mapping[str, Sequence[Fraction]]
    shares: Sequence[Mapping[str, Fraction]]
    places: int

    def __str__(self) -> str:
        return "the step of EM"

    def check(self, context: Context) -> None:
        error = Fraction(1, 10**self.places)
        context.budget.spend(300 * len(self.points) * len(self.before))
        for (x, _), claimed in zip(self.points, self.shares, strict=True):
            logs = {state: _log_joint(x, *component) for state, component in self.before.items() if component[0]}
            for state in self.before:
                odds_against = (
                    sum((_exp(each - logs[state]) for each in logs.values()), Fraction(0)) if state in logs else None
                )
                share = 1 / odds_against if odds_against else Fraction(0)
                require(abs(share - claimed[state]) < _COUNT_ERROR, f"the responsibility of {state} for {x} is wrong")
        size = sum(count for _, count in self.points)
        for state, moments in self.after.items():
            weighted = [(x, count * each[state]) for (x, count), each in zip(self.points, self.shares, strict=True)]
            s0, s1, s2 = (sum((weight * x**power for x, weight in weighted), Fraction(0)) for power in range(3))
            for stated, value in zip(moments, (s0 / size, s1 / s0, s2 / s0 - (s1 / s0) ** 2), strict=True):
                require(abs(stated - value) <= error, f"a moment of {state} is wrong")


def _log_joint(x: Fraction, weight: Fraction, mean: Fraction, variance: Fraction) -> Fraction:
    """Up to a constant, and to far more digits than are claimed."""
    square = sympy.Symbol("square")
    log_scale = estimate(sympy.log(square) / 2, {square: rational(weight**2 / variance)}) or Fraction(0)
    return log_scale - (x - mean) ** 2 / (2 * variance)


def _exp(power: Fraction) -> Fraction:
    """Past these powers, a share is 0 or 1 to all the digits that are claimed."""
    symbol = sympy.Symbol("power")
    return estimate(sympy.exp(symbol), {symbol: rational(min(max(power, Fraction(-150)), Fraction(150)))}) or Fraction(
        0
    )
