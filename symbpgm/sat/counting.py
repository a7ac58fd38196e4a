"""Deciding and counting with a SAT solver, with no use of our own inference."""

import functools
import importlib.util
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Mapping, Sequence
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

    A cube fixes some variables and leaves the rest free. It also satisfies the earlier blocking clauses, so no two
    cubes overlap. The formula a ∨ b has three models:

    >>> count_by_cubes(Cnf(("a", "b"), ((1, 2),)), Limits()).value
    Fraction(3, 1)
    """
    counted = range(1, len(cnf.names) + 1) if cnf.shown is None else cnf.shown
    hidden = set(range(1, len(cnf.names) + 1)) - set(counted)
    # Each literal has a bit for every clause that it satisfies. A clause with x and ¬x needs no literal.
    covers: dict[int, int] = defaultdict(int)
    bits = (1 << place for place in itertools.count())
    total = Fraction(0)
    cubes = 0

    def note(clause: Sequence[int]) -> int:
        bit = next(bits)
        for literal in clause:
            covers[literal] |= bit
        return bit

    everything = sum(note(clause) for clause in cnf.clauses if set(clause).isdisjoint(-literal for literal in clause))
    with _solver(cnf) as solver, progress.task("Counting cubes") as advance:
        while (model := _next_model(solver, cnf, limits)) is not None:
            cubes += 1
            limits.require("cubes", cubes, "counting with the SAT solver needs at least {} cubes")
            by_hidden = 0
            for variable in hidden:
                by_hidden |= covers[model[variable - 1]]
            cube, free = _shrunk([model[variable - 1] for variable in counted], covers, by_hidden, everything)
            total += _weight(cnf, cube, free)
            blocking = [-literal for literal in cube]
            solver.add_clause(blocking)
            everything |= note(blocking)
            advance(1)
    return CubeCount(total, cubes)


def _shrunk(
    literals: Sequence[int], covers: Mapping[int, int], by_hidden: int, everything: int
) -> tuple[list[int], list[int]]:
    """The literals that must stay for every clause to be satisfied, and those that are free.

    A set of clauses is a mask of bits. The literals that satisfy the fewest clauses are the first to be let go.
    """
    literals = sorted(literals, key=lambda literal: covers[literal].bit_count())
    # by_last[k] is what the hidden variables satisfy together with the last k literals.
    by_last = list(itertools.accumulate((covers[each] for each in literals[::-1]), operator.or_, initial=by_hidden))
    cube = []
    free = []
    by_cube = 0
    for literal, by_later in zip(literals, reversed(by_last[:-1]), strict=True):
        if by_cube | by_later == everything:
            free.append(literal)
        else:
            cube.append(literal)
            by_cube |= covers[literal]
    return cube, free


def _weight(cnf: Cnf, cube: Sequence[int], free: Sequence[int]) -> Fraction | int:
    if not cnf.weights:
        return 1 << len(free)
    return math.prod([*map(cnf.weight, cube), *(cnf.weight(literal) + cnf.weight(-literal) for literal in free)])


def count_by_ganak(cnf: Cnf, limits: Limits) -> int:
    if cnf.weights:
        raise LimitError("pyganak gives weighted counts only as floats, so it is not used for them.")
    if importlib.util.find_spec("pyganak") is None:
        raise LimitError("the extra 'count' installs pyganak, which can count much larger formulas.")
    return processes.apart(limits.seconds, "pyganak", functools.partial(_ganak, cnf))


def _ganak(cnf: Cnf) -> int:
    import pyganak

    # It prints a remark on an unsatisfiable formula, which would spoil our own output.
    with processes.output_discarded():
        counter = pyganak.Counter()
        counter.new_vars(len(cnf.names))
        counter.add_clauses([list(clause) for clause in cnf.clauses])
        if cnf.shown is not None:
            counter.set_sampling_set(list(cnf.shown))
        return int(counter.count())
