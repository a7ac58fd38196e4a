"""Deciding and counting with a SAT solver, with no use of our own inference."""

import functools
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from symbpgm.model.cnf import Cnf
from symbpgm.runtime import processes
from symbpgm.support import progress
from symbpgm.support.errors import LimitError
from symbpgm.support.limits import Limits

if TYPE_CHECKING:
    from pysat.solvers import Minisat22

# The solver comes back to Python this often, so that Ctrl-C can end it.
_CONFLICTS_AT_A_TIME = 30_000


@dataclass(frozen=True)
class CubeCount:
    value: Fraction
    cubes: int


def _solver(cnf: Cnf) -> "Minisat22":
    from pysat.solvers import Minisat22  # slow to import, and seldom needed

    solver = Minisat22()
    for clause in cnf.clauses:
        solver.add_clause(clause)
    return solver


def _next_model(solver: "Minisat22", cnf: Cnf, limits: Limits) -> list[int] | None:
    """A literal for every variable, or None where no assignment satisfies the solver's clauses."""
    while True:
        conflicts_left = max(1, limits.conflicts - solver.accum_stats()["conflicts"])
        solver.conf_budget(min(conflicts_left, _CONFLICTS_AT_A_TIME))
        is_satisfiable = solver.solve_limited(expect_interrupt=True)
        if is_satisfiable is not None:
            break
        if conflicts_left <= _CONFLICTS_AT_A_TIME:
            limits.require("conflicts", limits.conflicts + 1, "the SAT solver needs at least {} conflicts")
    if not is_satisfiable:
        return None
    literals = solver.get_model()
    in_no_clause = range(len(literals) + 1, len(cnf.names) + 1)
    return [*literals, *(-variable for variable in in_no_clause)]


def satisfying(cnf: Cnf, limits: Limits) -> list[int] | None:
    with _solver(cnf) as solver:
        return _next_model(solver, cnf, limits)


def count_by_cubes(cnf: Cnf, limits: Limits) -> CubeCount:
    """Shrink each model to a cube that satisfies all clauses, count the whole cube, and block it.

    The cube also satisfies the earlier blocking clauses, so no two cubes overlap.
    """
    counted = range(1, len(cnf.names) + 1) if cnf.shown is None else cnf.shown
    hidden = set(range(1, len(cnf.names) + 1)) - set(counted)
    # Each literal has a bit for every clause that it satisfies. A clause with x and ¬x needs no literal.
    covers: dict[int, int] = defaultdict(int)
    bits, total, cubes = (1 << place for place in itertools.count()), Fraction(0), 0

    def note(clause: Sequence[int]) -> int:
        bit = next(bits)
        for literal in clause:
            covers[literal] |= bit
        return bit

    everything = sum(note(clause) for clause in cnf.clauses if set(clause).isdisjoint(-literal for literal in clause))
    with _solver(cnf) as solver, progress.task("Counting cubes") as advance:
        while (model := _next_model(solver, cnf, limits)) is not None:
            limits.require("cubes", cubes := cubes + 1, "counting with the SAT solver needs at least {} cubes")
            literals = sorted(
                (model[variable - 1] for variable in counted), key=lambda literal: covers[literal].bit_count()
            )
            witness = 0
            for variable in hidden:
                witness |= covers[model[variable - 1]]
            later = list(itertools.accumulate((covers[each] for each in literals[::-1]), operator.or_, initial=witness))
            cube, free, covered = [], [], 0
            for literal, rest in zip(literals, later[-2::-1], strict=False):
                if covered | rest == everything:
                    free.append(literal)
                else:
                    cube.append(literal)
                    covered |= covers[literal]
            total += _weight(cnf, cube, free)
            solver.add_clause([-literal for literal in cube])
            everything |= note([-literal for literal in cube])
            advance(1)
    return CubeCount(total, cubes)


def _weight(cnf: Cnf, cube: Sequence[int], free: Sequence[int]) -> Fraction | int:
    if not cnf.weights:
        return 1 << len(free)
    return math.prod([*map(cnf.weight, cube), *(cnf.weight(literal) + cnf.weight(-literal) for literal in free)])


def count_by_ganak(cnf: Cnf, limits: Limits) -> int:
    if cnf.weights:
        raise LimitError("pyganak gives weighted counts only as floats, so it is not used for them.")
    return processes.apart(limits.seconds, "pyganak", functools.partial(_ganak, cnf))


def _ganak(cnf: Cnf) -> int:
    try:
        import pyganak
    except ImportError:
        raise LimitError("the extra 'count' installs pyganak, which can count much larger formulas.") from None
    counter = pyganak.Counter()
    counter.new_vars(len(cnf.names))
    counter.add_clauses([list(clause) for clause in cnf.clauses])
    if cnf.shown is not None:
        counter.set_sampling_set(list(cnf.shown))
    return int(counter.count())
