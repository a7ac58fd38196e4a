"""Running a plan on tables, for sums and for maxima.

`trace` is variable elimination as a textbook has it, so read that first. `execute` gives the same result faster.
"""

import functools
import math
from collections.abc import Sequence
from typing import TypeVar

from symbpgm.kernel import residues
from symbpgm.kernel.plan import Elimination, Plan
from symbpgm.kernel.regrouping import Contraction, regrouped, work
from symbpgm.kernel.tables import Larger, Table, contract, ones
from symbpgm.model.cells import array

# A sum over fewer cells than this is done at once. The rest wait, and may go faster regrouped and as residues.
_DEAR = 16_000
# Primes go through the sums together until a table would have more cells than this.
_BATCH_CELLS = 400_000
# The fixed cost of one more stage, in the units of `work`.
_STAGE_WORK = 500_000
_PRIME_AXIS = ""
T = TypeVar("T")
# The tables that no sum has used up yet, and the sums that are still to do, by the numbers that the plan gives them.
Live = dict[int, Table]
Sums = dict[int, Contraction]


def execute(plan: Plan, tables: Sequence[Table], larger: Larger | None = None) -> Table:
    """The result of the plan.

    `larger(a, b, denominator)` picks the greater of two polynomial cells, on which Python's `max` is silently wrong.
    """
    if any(step.maximize for step in plan.steps):
        return trace(plan, tables, larger)[-1]
    live = dict(enumerate(tables))
    if waiting := _cheap_first(_sums(plan, live), live):
        given = _take_inputs(waiting, live)
        if all(isinstance(table.denominator, int) for table in given.values()):
            waiting = regrouped(waiting, given, plan.sizes, free=len(tables) + len(plan.steps))
            live |= _summed_integers(waiting, given)
        else:
            live |= _summed(waiting, given)
    return _result(plan, list(live.values()))


def trace(plan: Plan, tables: Sequence[Table], larger: Larger | None = None) -> list[Table]:
    """Variable elimination: each step multiplies the tables that mention its variable, and sums or maximizes it out.

    The list has the given tables, then one for each step, and last the result. Here it is Σ_a f(a) g(a, b):

    >>> from symbpgm.kernel.plan import make_plan
    >>> f = Table(("a",), array([1, 2], [2]))
    >>> g = Table(("a", "b"), array([1, 2, 3, 4], [2, 2]))
    >>> plan = make_plan([f.scope, g.scope], order=["a"], keep=("b",), sizes={"a": 2, "b": 2})
    >>> trace(plan, [f, g])[-1].cells.tolist()
    [7, 10]
    """
    made = list(tables)
    for step in plan.steps:
        inputs = [made[held] for held in step.inputs] or [ones([step.variable], plan.sizes)]
        if step.maximize:
            made.append(_maximized(step, inputs, larger))
        else:
            made.append(contract(inputs, [step.variable], step.cells))
    return [*made, _result(plan, [made[held] for held in plan.left])]


def _result(plan: Plan, left: Sequence[Table]) -> Table:
    product = contract([ones(plan.keep, plan.sizes), *left], (), plan.result_cells)
    axes = [product.scope.index(name) for name in plan.keep]
    return Table(plan.keep, product.cells.transpose(axes), product.denominator)


def _maximized(step: Elimination, inputs: list[Table], larger: Larger | None) -> Table:
    joint = contract(inputs, (), step.cells)
    rows = joint.grouped(step.scope, [step.variable])
    shape = [joint.cells.shape[joint.scope.index(name)] for name in step.scope]
    pick = max if larger is None else lambda a, b: larger(a, b, joint.denominator)
    maxima = (functools.reduce(pick, row) for row in rows)
    return Table(step.scope, array(maxima, shape), joint.denominator)


def _sums(plan: Plan, live: Live) -> Sums:
    """By the number of their results. Steps that only sum a result further join the step that made it."""
    sums: Sums = {}
    for number, step in enumerate(plan.steps, len(live)):
        result_cells = step.cells // plan.sizes[step.variable]
        if len(step.inputs) == 1 and (first := sums.pop(step.inputs[0], None)):
            sums[number] = Contraction((*first.variables, step.variable), first.inputs, first.cells, result_cells)
            continue
        inputs = step.inputs
        if not inputs:
            # No table mentions the variable. A table of ones stands in, under a number that the plan does not use.
            spare = -number - 1
            live[spare] = ones([step.variable], plan.sizes)
            inputs = (spare,)
        sums[number] = Contraction((step.variable,), inputs, step.cells, result_cells)
    return sums


def _cheap_first(sums: Sums, live: Live) -> Sums:
    """Do the small sums, and those of a single table. The others are given back."""
    waiting: Sums = {}
    for number, each in sums.items():
        is_cheap = each.cells < _DEAR or len(each.inputs) == 1
        if is_cheap and waiting.keys().isdisjoint(each.inputs):
            live[number] = contract([live.pop(held) for held in each.inputs], each.variables, each.cells)
        else:
            waiting[number] = each
    return waiting


def _take_inputs(sums: Sums, live: dict[int, T]) -> dict[int, T]:
    """Remove from `live` what the sums need and do not make themselves, and give it back."""
    taken = {}
    for each in sums.values():
        for held in each.inputs:
            if held not in sums:
                taken[held] = live.pop(held)
    return taken


def _summed(sums: Sums, live: Live) -> Live:
    for number, each in sums.items():
        live[number] = contract([live.pop(held) for held in each.inputs], each.variables, each.cells)
    return live


def _summed_integers(sums: Sums, live: Live) -> Live:
    waiting = _cheap_first(sums, live)
    needed = _take_inputs(waiting, live)
    if waiting and _residues_pay(waiting, needed):
        return live | _by_residues(waiting, needed)
    return live | _summed(waiting, needed)


def _residues_pay(sums: Sums, given: Live) -> bool:
    """Rough nanoseconds each way. Python's integers pay for each product, and residues for each cell and prime."""
    bits = {held: table.bits for held, table in given.items()}
    cells = {held: table.cells.size for held, table in given.items()}
    plain = 0
    modular = 60 * sum(cells.values()) + 50_000 * len(given)
    for number, each in sums.items():
        left, right = each.inputs
        bits[number] = bits.pop(left) + bits.pop(right) + each.summands.bit_length()
        cells[number] = each.result_cells
        plain += each.cells * (25 + bits[number] // 8)
        moved = work(cells.pop(left), cells.pop(right), each.cells, each.result_cells)
        modular += 50_000 + residues.primes_needed(bits[number]) * moved // 3
    modular += sum(100 * cells[number] * residues.primes_needed(bits[number]) for number in bits)
    return modular < plain


def _by_residues(sums: Sums, given: Live) -> Live:
    """The same sums modulo enough primes to fix their results, which are then put together again."""
    scopes = {held: table.scope for held, table in given.items()}
    cells = {held: table.cells.size for held, table in given.items()}
    # A table is its digits times its scale, which is a numerator and a denominator. No cell of digits passes its bound.
    digits = {}
    scales = {}
    bounds = {}
    for held, table in given.items():
        digits[held], common_factor, bounds[held] = residues.Digits.of(table.cells)
        scales[held] = common_factor, table.denominator
    for number, each in sums.items():
        cells[number] = each.result_cells
        bounds[number] = math.prod(bounds[held] for held in each.inputs) * each.summands
        numerators, denominators = zip(*map(scales.pop, each.inputs), strict=True)
        scales[number] = math.prod(numerators), math.prod(denominators)
    if not all(0 < bound.bit_length() <= residues.MOST_BITS for bound in bounds.values()):
        return _summed(sums, given)

    counts = {number: residues.primes_needed(bounds[number].bit_length()) for number in sums}
    for last, stage in _stages(sums, counts, cells).items():
        inputs = _take_inputs(stage, digits)
        count = counts[last]
        largest = max(cells[held] for held in (*inputs, *stage))
        width = max(1, _BATCH_CELLS // largest)
        runs = []
        for start in range(0, count, width):
            batch = slice(start, start + width)
            primes = residues.first_primes(count)[batch]
            live = {
                held: Table((_PRIME_AXIS, *scopes[held]), each.modulo(count, batch), primes=primes)
                for held, each in inputs.items()
            }
            runs.append(_summed(stage, live)[last])
        scopes[last] = runs[0].scope[1:]
        axes = [[name] for name in (_PRIME_AXIS, *scopes[last])]
        digits[last] = residues.Digits.of_residues([run.grouped(*axes) for run in runs])
    return {
        last: Table(scopes[last], digits[last].times(numerator), denominator)
        for last, (numerator, denominator) in scales.items()
    }


def _stages(sums: Sums, counts: dict[int, int], cells: dict[int, int]) -> dict[int, Sums]:
    """Runs of sums that share their primes, by their last. Early sums have short results, and need few primes."""
    last_of: dict[int, int] = {}
    for number, each in reversed(sums.items()):
        last_of.setdefault(number, number)
        own = counts[number]
        shared = counts[last_of[number]]
        left, right = each.inputs
        saved = (shared - own) * work(cells[left], cells[right], each.cells, each.result_cells)
        # A stage of its own must save more than it costs to change its result to the later primes.
        if saved > 4 * each.result_cells * (2 * own + shared) + _STAGE_WORK:
            last_of[number] = number
        last_of |= dict.fromkeys(each.inputs, last_of[number])
    stages: dict[int, Sums] = {number: {} for number in sums if last_of[number] == number}
    for number, each in sums.items():
        stages[last_of[number]][number] = each
    return stages
