"""Running a plan on tables, for sums and for maxima."""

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
_STAGE_WORK = 500_000
_PRIME_AXIS = ""
T = TypeVar("T")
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
        given = _inputs(waiting, live)
        if all(isinstance(table.denominator, int) for table in given.values()):
            waiting = _cheap_first(regrouped(waiting, given, plan.sizes, len(tables) + len(plan.steps)), given)
            needed = _inputs(waiting, given)
            live |= given | (_by_residues if waiting and _residues_pay(waiting, needed) else _summed)(waiting, needed)
        else:
            live |= _summed(waiting, given)
    return _result(plan, list(live.values()))


def trace(plan: Plan, tables: Sequence[Table], larger: Larger | None = None) -> list[Table]:
    """The given tables, then one for each step, and last the result."""
    made = list(tables)
    for step in plan.steps:
        inputs = [made[held] for held in step.inputs] or [ones([step.variable], plan.sizes)]
        made.append(
            _maximized(step, inputs, larger) if step.maximize else contract(inputs, [step.variable], step.cells)
        )
    return [*made, _result(plan, [made[held] for held in plan.left])]


def _result(plan: Plan, left: Sequence[Table]) -> Table:
    product = contract([ones(plan.keep, plan.sizes), *left], (), plan.result_cells)
    return Table(
        plan.keep, product.cells.transpose([product.scope.index(name) for name in plan.keep]), product.denominator
    )


def _maximized(step: Elimination, inputs: list[Table], larger: Larger | None) -> Table:
    joint = contract(inputs, (), step.cells)
    rows = joint.grouped(step.scope, [step.variable])
    shape = [joint.cells.shape[joint.scope.index(name)] for name in step.scope]
    pick = max if larger is None else lambda a, b: larger(a, b, joint.denominator)
    return Table(step.scope, array((functools.reduce(pick, row) for row in rows), shape), joint.denominator)


def _sums(plan: Plan, live: Live) -> Sums:
    """By the number of their results. Steps that only sum a result further join the step that made it."""
    sums: Sums = {}
    for number, step in enumerate(plan.steps, len(live)):
        result_cells = step.cells // plan.sizes[step.variable]
        if len(step.inputs) == 1 and (first := sums.pop(step.inputs[0], None)):
            sums[number] = Contraction((*first.variables, step.variable), first.inputs, first.cells, result_cells)
            continue
        if not step.inputs:
            live[-number - 1] = ones([step.variable], plan.sizes)
        sums[number] = Contraction((step.variable,), step.inputs or (-number - 1,), step.cells, result_cells)
    return sums


def _cheap_first(sums: Sums, live: Live) -> Sums:
    """Do the small sums, and those of a single table. The others are given back."""
    waiting: Sums = {}
    for number, each in sums.items():
        if (each.cells < _DEAR or len(each.inputs) == 1) and waiting.keys().isdisjoint(each.inputs):
            live[number] = contract([live.pop(held) for held in each.inputs], each.variables, each.cells)
        else:
            waiting[number] = each
    return waiting


def _inputs(sums: Sums, live: dict[int, T]) -> dict[int, T]:
    return {held: live.pop(held) for each in sums.values() for held in each.inputs if held not in sums}


def _summed(sums: Sums, live: Live) -> Live:
    for number, each in sums.items():
        live[number] = contract([live.pop(held) for held in each.inputs], each.variables, each.cells)
    return live


def _residues_pay(sums: Sums, given: Live) -> bool:
    """Rough nanoseconds each way. Python's integers pay for each product, and residues for each cell and prime."""
    bits, cells = {held: table.bits for held, table in given.items()}, {held: t.cells.size for held, t in given.items()}
    plain, modular = 0, 60 * sum(cells.values()) + 50_000 * len(given)
    for number, each in sums.items():
        bits[number] = sum(map(bits.pop, each.inputs)) + (each.cells // each.result_cells).bit_length()
        cells[number] = each.result_cells
        plain += each.cells * (25 + bits[number] // 8)
        moved = work(cells.pop(each.inputs[0]), cells.pop(each.inputs[1]), each.cells, each.result_cells)
        modular += 50_000 + residues.primes_needed(bits[number]) * moved // 3
    modular += sum(100 * cells[number] * residues.primes_needed(bits[number]) for number in bits)
    return modular < plain


def _by_residues(sums: Sums, given: Live) -> Live:
    """The same sums modulo enough primes to fix their results, which are then put together again."""
    digits, bounds, scales, scopes = {}, {}, {}, {held: table.scope for held, table in given.items()}
    cells = {held: t.cells.size for held, t in given.items()} | {n: each.result_cells for n, each in sums.items()}
    for held, table in given.items():
        digits[held], common_factor, bounds[held] = residues.Digits.of(table.cells)
        scales[held] = common_factor, table.denominator
    for number, each in sums.items():
        bounds[number] = math.prod(map(bounds.__getitem__, each.inputs)) * (each.cells // each.result_cells)
        above, below = zip(*map(scales.pop, each.inputs), strict=True)
        scales[number] = math.prod(above), math.prod(below)
    if not all(0 < bound.bit_length() <= residues.MOST_BITS for bound in bounds.values()):
        return _summed(sums, given)
    counts = {number: residues.primes_needed(bounds[number].bit_length()) for number in sums}
    for last, stage in _stages(sums, counts, cells).items():
        inputs, count, runs = _inputs(stage, digits), counts[last], []
        width = max(1, _BATCH_CELLS // max(cells[held] for held in (*inputs, *stage)))
        for start in range(0, count, width):
            primes = residues.first_primes(count)[batch := slice(start, start + width)]
            live = {
                held: Table((_PRIME_AXIS, *scopes[held]), each.modulo(count, batch), 1, primes)
                for held, each in inputs.items()
            }
            runs.append(_summed(stage, live)[last])
        scopes[last] = runs[0].scope[1:]
        digits[last] = residues.Digits.of_residues(
            [run.grouped([_PRIME_AXIS], *([name] for name in scopes[last])) for run in runs]
        )
    return {last: Table(scopes[last], digits[last].times(above), below) for last, (above, below) in scales.items()}


def _stages(sums: Sums, counts: dict[int, int], cells: dict[int, int]) -> dict[int, Sums]:
    """Runs of sums that share their primes, by their last. Early sums have short results, and need few primes."""
    last_of: dict[int, int] = {}
    for number, each in reversed(sums.items()):
        own, shared = counts[number], counts[last_of.setdefault(number, number)]
        saved = (shared - own) * work(cells[each.inputs[0]], cells[each.inputs[1]], each.cells, each.result_cells)
        # A stage of its own must save more than it costs to change its result to the later primes.
        if saved > 4 * each.result_cells * (2 * own + shared) + _STAGE_WORK:
            last_of[number] = number
        last_of |= dict.fromkeys(each.inputs, last_of[number])
    stages: dict[int, Sums] = {number: {} for number in sums if last_of[number] == number}
    for number, each in sums.items():
        stages[last_of[number]][number] = each
    return stages
