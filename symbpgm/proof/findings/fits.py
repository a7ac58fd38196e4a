"""Findings about tables that are fitted to data."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr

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

    def __str__(self) -> str:
        return "the fitted tables"

    def check(self, context: Context) -> None:
        require_same(PlainGraph.of(self.fitted).edges, PlainGraph.of(self.before).edges, "the arrows")
        require_network(self.fitted, context)
        is_complete = all(len(seen) == len(self.before.variables) for seen, _ in self.observations)
        earlier = context.about(self.before if is_complete else _with_numbers(self.before))
        for child, table in self.fitted.conditionals.items():
            counts = expected_counts(table.scope, self.observations, earlier)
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
