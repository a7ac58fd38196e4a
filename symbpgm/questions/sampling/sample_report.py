"""What some samples say about each marginal, beside its exact value."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from sympy import Expr

from symbpgm.document.blocks import Block, Document, Inline, Paragraph, table
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import decimal, fixed, nearest_count, rational, sympy_text
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.sampling.streams import QUICK, Sample, weight_column
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

_MOST_ROWS = 40
_PLACES = 4


def cells(row: Sample) -> list[str]:
    """A sample as text. A weight is an exact decimal where it has one."""
    return [cell if isinstance(cell, str) else decimal(cell) or sympy_text(rational(cell)) for cell in row.values()]


def _shown(chance: Fraction) -> tree.Number:
    return tree.Number(fixed(nearest_count(chance, _PLACES), _PLACES))


class Tally:
    """Adds up the weight of each state as the samples pass. Its share of the whole weight estimates its probability."""

    def __init__(self, model: Model, evidence: Mapping[str, str]) -> None:
        self.model = model
        self.evidence = tree.events_of(evidence)
        self._column = weight_column(model)
        self.free = [name for name in model.variables if name not in evidence]
        self.weights: dict[str, dict[str, Fraction | int]] = {name: defaultdict(int) for name in self.free[:_MOST_ROWS]}
        self.count = 0

    def add(self, row: Sample) -> Sample:
        self.count += 1
        weight = row.get(self._column, 1)
        assert not isinstance(weight, str)
        for name, weights in self.weights.items():
            weights[str(row[name])] += weight
        return row

    def _exact(self, name: str) -> dict[Words, Expr]:
        try:
            return Posterior(self.model, [tree.Var(name)], self.evidence, Strategy(limits=QUICK)).values
        except LimitError:
            return {}

    def report(self) -> Document:
        rows: list[tuple[Inline, ...]] = []
        for name, weights in self.weights.items():
            total = sum(weights.values())
            if total == 0:
                return Document(None, (Paragraph(say("no-weight")),))
            exact = self._exact(name) if len(rows) < _MOST_ROWS else {}
            for state in self.model.variables[name][:_MOST_ROWS]:
                estimated = _shown(Fraction(weights[state]) / total)
                true = _shown(estimate(exact[state,]) or Fraction(0)) if exact else ""
                rows.append((tree.Is(name, state), estimated, true))
        blocks: list[Block] = [Paragraph(say("estimates-from", n=self.count))]
        blocks.append(table(("", say("column-estimate"), say("column-exact")), rows[:_MOST_ROWS]))
        if len(rows) > _MOST_ROWS:
            blocks.append(Paragraph(say("first-shown", count=_MOST_ROWS)))
        return Document(None, tuple(blocks) if rows else ())
