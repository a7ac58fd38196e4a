"""The most probable assignments: max-product elimination, and the way back through every tie."""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from sympy import Expr

from symbpgm.inference.discrete.marginal import DependsOnParameters, Marginal, Strategy, rows_of
from symbpgm.inference.discrete.posterior import impossible, with_last
from symbpgm.inference.discrete.propagation import marginal
from symbpgm.kernel.plan import Elimination
from symbpgm.kernel.tables import Cell, kernel_of
from symbpgm.model.model import Model
from symbpgm.notation.tree import Node

MOST_TIES = 1_000
_WHOLE_TABLE = 256


class Maximum:
    """The assignments of `over` that are most probable given the evidence, with all other variables summed out."""

    def __init__(self, model: Model, over: Sequence[str], evidence: Sequence[Node], strategy: Strategy) -> None:
        self.model = model
        self.over = tuple(over)
        self.evidence = tuple(evidence)
        self.strategy = strategy
        self.kernel = kernel_of(model)

    @cached_property
    def run(self) -> Marginal:
        """Max-product, or the whole table over `over` where enumeration was asked for or the maximum is over one."""
        whole = marginal(self.model, self.over, self.evidence, self.strategy)
        is_one_table = len(self.over) == 1 and self.strategy.method != "max-sum"
        if self.strategy.method == "enumeration" or is_one_table:
            return whole
        stepwise = marginal(self.model, (), self.evidence, self.strategy, maximize=self.over)
        try:
            _ = stepwise.trace
        except DependsOnParameters:
            # A comparison on the way may be open although one assignment beats all the others.
            if math.prod(self.model.sizes[name] for name in self.over) > _WHOLE_TABLE:
                raise
            return whole
        return stepwise

    @cached_property
    def normalizer(self) -> Marginal:
        return Marginal(self.model, (), self.evidence, with_last(self.strategy, self.over))

    @cached_property
    def best(self) -> Cell:
        cells = list(self.run.table.cells.flat)
        if all(map(self.kernel.is_zero, cells)):
            raise impossible(self.model, self.evidence, self.strategy)
        if self.kernel.ring is None:
            return max(cells)
        larger = functools.partial(self.run.larger, denominator=self.run.table.denominator)
        # Two losers need not be comparable, so find a candidate first, and then prove it against every cell.
        best = cells[0]
        for cell in cells:
            with contextlib.suppress(DependsOnParameters):
                best = larger(best, cell)
        return functools.reduce(larger, cells, best)

    @cached_property
    def value(self) -> Expr:
        total = self.normalizer.table
        return self.kernel.value(self.best * total.denominator, self.run.table.denominator * total.cells[()])

    @cached_property
    def assignments(self) -> list[dict[str, str]]:
        """The tied best, of which there are at most one more than MOST_TIES."""
        best = self.best
        variables = self.model.variables
        if self.run.maximized:
            implied = {name: variables[name].index(state) for name, state in self.run.implied.items()}
            ties = itertools.islice(self._ties(), MOST_TIES + 1) if self.run.maximize else [{}]
            indices = (implied | tie for tie in ties)
            found = sorted(tuple(index[name] for name in self.over) for index in indices)
            return [{name: variables[name][i] for name, i in zip(self.over, row, strict=True)} for row in found]
        rows = zip(rows_of(self.model, self.over), self.run.table.cells.flat, strict=True)
        return [dict(zip(self.over, row, strict=True)) for row, cell in rows if self.kernel.is_zero(cell - best)]

    def _ties(self) -> Iterator[dict[str, int]]:
        """Follow the back-pointers from the last step to the first, depth first. `options` has those still to try."""
        steps = [(number, step) for number, step in enumerate(self.run.plan.steps) if step.maximize][::-1]
        index: dict[str, int] = {}
        options = [best_states(self.run, *steps[0], index)]
        while options:
            if not options[-1]:
                options.pop()
                continue
            _, step = steps[len(options) - 1]
            index[step.variable] = options[-1].pop(0)
            if len(options) == len(steps):
                yield dict(index)
            else:
                options.append(best_states(self.run, *steps[len(options)], index))


def best_states(run: Marginal, number: int, step: Elimination, index: dict[str, int]) -> list[int]:
    """The back-pointers of a step: the states of its variable that reach the maximum, given the later ones."""
    kernel = kernel_of(run.model)
    best = run.trace[len(run.inputs) + number].at(index)
    around = {name: index[name] for name in step.scope}
    states = []
    for state in range(run.model.sizes[step.variable]):
        assignment = {**around, step.variable: state}
        product = math.prod(run.trace[held].at(assignment) for held in step.inputs)
        if kernel.is_zero(product - best):
            states.append(state)
    return states
