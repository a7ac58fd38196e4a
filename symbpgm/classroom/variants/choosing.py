"""A student's variant of a problem: the first candidate drawn that meets the constraints."""

import contextlib
import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symbpgm.classroom.assignment import Problem
from symbpgm.classroom.students import identity
from symbpgm.classroom.variants.chance import Chance
from symbpgm.classroom.variants.drawing import draw
from symbpgm.classroom.variants.merit import merit, told_apart
from symbpgm.classroom.variants.separations import needs_a_collider, separation_in, trail_count
from symbpgm.classroom.variants.variant import PartFailed, Variant, solved
from symbpgm.inference.discrete.posterior import ZeroProbability
from symbpgm.model.located import at, placed
from symbpgm.support.errors import LimitError, SymbpgmError, listed

_PROBES = 16
_YES_OR_NO_PROBES = 128
_MOST_DRAWS = 2_000
_MOST_DRAWS_WITHOUT_A_VARIANT = 200


@dataclass(frozen=True)
class _Unfit:
    """A draw that can be nobody's variant."""

    constraint: str
    cause: PartFailed | SymbpgmError | None = None


def _candidate(problem: Problem, chance: Chance) -> Variant | _Unfit:
    assert problem.variation is not None
    assert problem.model is not None
    drawn = draw(problem.variation, problem.model, [part.question for part in problem.asked_parts], chance)
    try:
        variant = solved(problem, drawn)
    except (PartFailed, SymbpgmError) as cause:
        error = cause.error if isinstance(cause, PartFailed) else cause
        if isinstance(error, LimitError):
            raise
        return _Unfit("its evidence is possible" if isinstance(error, ZeroProbability) else "it has an answer", cause)
    return next(_too_easy(variant), variant)


def _too_easy(variant: Variant) -> Iterator[_Unfit]:
    variation = variant.problem.variation
    if not variation or not (variation.needs_a_collider or variation.least_trails):
        return
    separations = [task for task in variant.asked if separation_in(task)]
    if not separations:
        raise SymbpgmError(
            "'collider' and 'trails' are for a question of separation or independence, and there is none."
        )
    for task in separations:
        if variation.needs_a_collider and not needs_a_collider(task):
            yield _Unfit("a collider decides the answer")
        if trail_count(task) < variation.least_trails:
            yield _Unfit(f"there are {variation.least_trails} trails or more")


@functools.lru_cache(maxsize=1_000)
def probes(problem: Problem) -> list[Variant]:
    """Some candidates that are the same for every student. They show what a variant of this problem can achieve."""
    chance = Chance(problem.seed, problem.id)
    found: list[Variant] = []
    failures: list[_Unfit] = []
    wanted = _PROBES
    while len(found) < wanted:
        candidate = _candidate(problem, chance)
        if isinstance(candidate, Variant):
            found.append(candidate)
            has_yes_or_no = any(task.side is not None for task in found[0].asked)
            wanted = _YES_OR_NO_PROBES if has_yes_or_no else _PROBES
            continue
        failures.append(candidate)
        never_has_an_answer = not found and all(each.cause for each in failures)
        if len(failures) >= (_MOST_DRAWS_WITHOUT_A_VARIANT if never_has_an_answer else _MOST_DRAWS):
            if len(found) >= _PROBES:
                break
            raise _why_none(failures)
    return found


def _why_none(failures: list[_Unfit]) -> Exception:
    cause = failures[0].cause
    if cause is None or not all(each.cause for each in failures):
        return _no_draw(Counter(each.constraint for each in failures))
    if isinstance(cause, PartFailed) and isinstance(cause.error, ZeroProbability):
        return PartFailed(cause.part, SymbpgmError(f"no variant was found with possible evidence: {cause.error}"))
    return cause


def _no_draw(unmet: Counter[str]) -> SymbpgmError:
    reasons = "; ".join(f"that {reason} ({count:,} times)" for reason, count in unmet.most_common(4))
    return SymbpgmError(
        f"of {_MOST_DRAWS:,} draws, too few meet the constraints. These failed: {reasons}. Let more vary."
    )


@functools.lru_cache(maxsize=1_000)
def _balanced(problem: Problem) -> int | None:
    """The place, among the questions, of the one whose answer is to be yes for half the class.

    Since format 2, that is the first which can go both ways. The numbers of a table, for one, leave a separation alone.
    """
    for place in range(len(problem.asked_parts)):
        sides = {probe.asked[place].side for probe in probes(problem)}
        if sides == {True, False} or (problem.format == 1 and None not in sides):
            return place
    return None


def _side(variant: Variant) -> bool | None:
    place = _balanced(variant.problem)
    return None if place is None else variant.asked[place].side


@functools.lru_cache(maxsize=1_000)
def _merit_needed(problem: Problem, side: bool | None) -> int:
    """As much as three of the probes reach, so that it asks for nothing rare."""
    merits = sorted((merit(each) for each in probes(problem) if _side(each) == side), reverse=True)
    return merits[2] if len(merits) > 2 else 0


def _unmet(candidate: Variant, side: bool | None) -> str | None:
    """The constraint that the candidate fails, or None where it meets them all."""
    if _side(candidate) != side:
        return f"its answer is {'yes' if side else 'no'}, as that of half the class must be"
    assert candidate.problem.variation is not None
    named = candidate.problem.variation.mistakes
    if named is None:
        enough = merit(candidate) >= _merit_needed(candidate.problem, side)
        return None if enough else "the known mistakes give answers that differ from the right one"
    missing = [each for each in named if not any(each in told_apart(task, named) for task in candidate.asked)]
    if any(task.side is None for task in candidate.asked):
        met = not missing
    else:
        # For yes or no, one mistake that gives the wrong answer is enough.
        met = not named or len(missing) < len(named)
    return None if met else f"the answer under {listed(missing)} differs from the right one"


def _search(problem: Problem, chance: Chance, side: bool | None) -> Variant:
    unmet: Counter[str] = Counter()
    for _ in range(_MOST_DRAWS):
        candidate = _candidate(problem, chance)
        reason = candidate.constraint if isinstance(candidate, _Unfit) else _unmet(candidate, side)
        if reason is None:
            assert isinstance(candidate, Variant)
            return candidate
        unmet[reason] += 1
    raise _no_draw(unmet)


@contextlib.contextmanager
def _naming(problem: Problem) -> Iterator[None]:
    """Put the line and the id of the problem, or of the part at fault, before an error."""
    try:
        with at(placed(problem.place), f"problem {problem.id}"):
            yield
    except PartFailed as failure:
        with at(placed(failure.part.place), f"problem {failure.part.id}"):
            raise failure.error from None


@functools.lru_cache(maxsize=1_000)
def variant_for(problem: Problem, student: str) -> Variant:
    with _naming(problem):
        if problem.variation is None:
            return solved(problem, None)
        chance = Chance(problem.seed, problem.id, identity(student))
        side = None if _balanced(problem) is None else bool(chance.below(2))
        return _search(problem, chance, side)


def trial_variants(problem: Problem) -> list[Variant]:
    """A variant of each side that a student may be given. It fails where the problem is bad."""
    with _naming(problem):
        if problem.variation is None:
            return [solved(problem, None)]
        sides = (None,) if _balanced(problem) is None else (True, False)
        return [_search(problem, Chance(problem.seed, problem.id), side) for side in sides]
