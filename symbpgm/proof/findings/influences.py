"""How a probability moves with the entries of the tables, found by changing each and working it out again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sympy import Expr, Symbol

from symbpgm.exact.numbers import rational
from symbpgm.model.cells import Cells
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.proof.context import Context
from symbpgm.proof.evaluator import Evaluator
from symbpgm.proof.outcomes import require
from symbpgm.proof.steps import Finding

_THETA = Symbol("theta")


def _curve(term: tree.Probability, factor: Factor, states: Mapping[str, str], context: Context) -> Expr:
    """The probability in that entry t. Its two weights are lines in t, so their values at 0 and 1 fix them."""
    child = factor.scope[-1]
    own = tuple(states[name] for name in factor.axes)
    rest, others = 1 - factor[own], len(factor.variables[child]) - 1
    ends = []
    for t in (0, 1):

        def entry(row: tuple[str, ...], t: int = t) -> Expr:
            if row[:-1] != own[:-1]:
                return factor[row]
            return (
                rational(Fraction(t))
                if row == own
                else (1 - t) * (factor[row] / rest if rest else rational(Fraction(1, others)))
            )

        context.budget.spend(factor.entries.entries.size)
        changed = factor.with_cells(Cells.of(list(map(entry, factor.rows())), factor.entries.entries.shape))
        evaluator = Evaluator(
            context.model.with_factors(changed if each is factor else each for each in context.model.factors),
            context.budget,
        )
        ends.append([rational(evaluator.weight(events, {})) for events in (term.events + term.given, term.given)])
    above, below = (at_zero + (at_one - at_zero) * _THETA for at_zero, at_one in zip(*ends, strict=True))
    return above / below


@dataclass(frozen=True, eq=False)
class MoveItMost(Finding):
    """These entries have these derivatives, in falling order of size, and no entry of another row has a larger one."""

    term: tree.Probability
    listed: Sequence[tuple[str, Mapping[str, str], Expr]]
    """Each with the variable of its table, its states and its derivative."""
    curve: Expr | None
    """The probability as a function of the first, which is called θ."""

    def __str__(self) -> str:
        return "the derivatives"

    def check(self, context: Context) -> None:
        def slope(factor: Factor, states: Mapping[str, str]) -> Expr:
            now = factor.entries[factor.index(states)]
            return _curve(self.term, factor, states, context).diff(_THETA).xreplace({_THETA: now})

        tables = context.model.conditionals
        for child, states, claimed in self.listed:
            context.require_equal(claimed, slope(tables[child], states), "one derivative")
        sizes = [abs(claimed) for _, _, claimed in self.listed]
        require(sizes == sorted(sizes, reverse=True), "they are not in order")
        if self.curve is not None:
            child, states, _ = self.listed[0]
            context.require_equal(self.curve, _curve(self.term, tables[child], states, context), "the curve")
        by_row = {
            (child, *(states[name] for name in tables[child].parents)): abs(claimed)
            for child, states, claimed in self.listed
        }
        for child in sorted(context.graph.ancestry(tree.mentioned(self.term))):
            factor = tables[child]
            for states in context.rows(factor.axes) if len(factor.variables[child]) > 1 else ():
                most = by_row.get((child, *(states[name] for name in factor.parents)), min(sizes, default=0))
                require(abs(slope(factor, states)) <= most, f"an entry of the table of {child} moves it more")
