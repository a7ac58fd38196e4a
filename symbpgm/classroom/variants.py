"""A student's variant of a problem: the first candidate drawn that meets the constraints."""

import functools
import warnings
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import YesNo
from symbpgm.answers.value import Value
from symbpgm.classroom.assignment import Assignment, Problem
from symbpgm.classroom.drawing import Chance, Draw, draw, drawn_model, filled
from symbpgm.classroom.students import identity
from symbpgm.exact.intervals import estimate
from symbpgm.inference.discrete.posterior import ZeroProbability
from symbpgm.model.located import at, placed
from symbpgm.questions.asking import ask
from symbpgm.questions.question import Question
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning, listed

# These decide which candidate a student gets, so none of them may change. A mistake added later stays off the list.
_CLASSIC = ("not-normalized", "reversed-conditional", "evidence-ignored", "prior-dropped", "complement")
_TOLD_APART = frozenset(
    {*_CLASSIC, "energy-sign", "marginal-maxima", "max-for-sum", "sum-for-max", "filtered-not-smoothed"}
    | {"collider-descendant", "collider-as-blocker", "collider-as-open", "one-blocked-trail", "coparents-missing"}
    | {"skeleton-only", "k-for-k-minus-1", "full-joint"}
)
_PROBES = 16
_YES_OR_NO_PROBES = 128
_MOST_DRAWS = 2_000
_MOST_DRAWS_WITHOUT_A_VARIANT = 200


@dataclass(frozen=True, eq=False)
class Variant:
    problem: Problem
    question: Question
    source: str
    """The question as it is typed, with its gaps filled."""
    text: str

    @functools.cached_property
    def told_apart(self) -> Counter[str]:
        """How many mistakes of each id give an answer that is plainly not the right one."""
        variation = self.problem.variation
        right = self.question.answer.marked
        wanted = _TOLD_APART if variation is None or variation.mistakes is None else variation.mistakes
        counts: Counter[str] = Counter()
        for mistake in self.question.known_mistakes:
            if mistake.id in wanted:
                wrong = self.question.answer_under(mistake)
                if wrong and _plainly_differ(wrong, right):
                    counts[mistake.id] += 1
        return counts

    @property
    def side(self) -> bool | None:
        """The answer to a question of yes or no, and None for any other question."""
        answer = self.question.answer.marked
        return answer.holds if isinstance(answer, YesNo) else None

    @property
    def merit(self) -> int:
        """For yes or no there is only one wrong answer, so one mistake that gives it is enough."""
        return self.told_apart.total() if self.side is None else min(1, self.told_apart.total())


def _far(left: Expr, right: Expr) -> bool:
    """Numbers are far apart if they differ by 1/100, or by a tenth of the larger. Formulas need only differ."""
    a = None if left.free_symbols else estimate(left)
    b = None if right.free_symbols else estimate(right)
    if a is None or b is None:
        return bool(left != right)
    return a != b and abs(a - b) >= min(Fraction(1, 100), max(abs(a), abs(b)) / 10)


def _plainly_differ(wrong: Answer, right: Answer) -> bool:
    if isinstance(wrong, Value) and isinstance(right, Value):
        return _far(wrong.exact, right.exact)
    if isinstance(wrong, Distribution) and isinstance(right, Distribution):
        return any(map(_far, wrong.cells.values(), right.cells.values()))
    return True


@functools.lru_cache(maxsize=2_000)
def _solved(problem: Problem, drawn: Draw | None) -> Variant:
    model = problem.model
    gaps = {} if drawn is None else dict(drawn.gaps)
    if problem.variation and drawn:
        model = drawn_model(problem.variation, model, drawn)
    source = filled(problem.question, gaps, model)
    question = ask(model, source, problem.order, problem.method, problem.limits, problem.data)
    _ = question.answer  # a candidate without an answer must fail here
    return Variant(problem, question, " ".join(source.split()), filled(problem.text, gaps))


def _candidate(problem: Problem, chance: Chance) -> Variant | SymbpgmError:
    assert problem.variation is not None
    drawn = draw(problem.variation, problem.model, problem.question, chance)
    try:
        return _solved(problem, drawn)
    except LimitError:
        raise
    except SymbpgmError as error:
        return error


@functools.lru_cache(maxsize=1_000)
def _probes(problem: Problem) -> list[Variant]:
    """Some candidates that are the same for every student. They show what a variant of this problem can achieve."""
    chance = Chance(problem.seed, problem.id)
    found: list[Variant] = []
    failures: list[SymbpgmError] = []
    wanted = _PROBES
    while len(found) < wanted:
        candidate = _candidate(problem, chance)
        if isinstance(candidate, Variant):
            found.append(candidate)
            is_yes_or_no = found[0].side is not None
            wanted = _YES_OR_NO_PROBES if is_yes_or_no else _PROBES
        else:
            failures.append(candidate)
        most_failures = _MOST_DRAWS if found else _MOST_DRAWS_WITHOUT_A_VARIANT
        if len(failures) >= most_failures:
            if isinstance(failures[0], ZeroProbability):
                raise SymbpgmError(f"no variant was found with possible evidence: {failures[0]}")
            raise failures[0]
    return found


@functools.lru_cache(maxsize=1_000)
def _merit_needed(problem: Problem, side: bool | None) -> int:
    """As much as three of the probes reach, so that it asks for nothing rare."""
    merits = sorted((each.merit for each in _probes(problem) if each.side == side), reverse=True)
    return merits[2] if len(merits) > 2 else 0


def _unmet(candidate: Variant | SymbpgmError, side: bool | None) -> str | None:
    """The constraint that the candidate fails, or None where it meets them all."""
    if not isinstance(candidate, Variant):
        return "its evidence is possible" if isinstance(candidate, ZeroProbability) else "it has an answer"
    if candidate.side != side:
        return f"its answer is {'yes' if side else 'no'}, as that of half the class must be"
    assert candidate.problem.variation is not None
    named = candidate.problem.variation.mistakes
    if named is None:
        enough = candidate.merit >= _merit_needed(candidate.problem, side)
        return None if enough else "the known mistakes give answers that differ from the right one"
    missing = [each for each in named if each not in candidate.told_apart]
    if side is None:
        met = not missing
    else:
        # For yes or no, one mistake that gives the wrong answer is enough.
        met = not named or len(missing) < len(named)
    return None if met else f"the answer under {listed(missing)} differs from the right one"


@functools.lru_cache(maxsize=1_000)
def variant_for(problem: Problem, student: str) -> Variant:
    with at(placed(problem.place), f"problem {problem.id}"):
        if problem.variation is None:
            return _solved(problem, None)
        chance = Chance(problem.seed, problem.id, identity(student))
        is_yes_or_no = _probes(problem)[0].side is not None
        side = bool(chance.below(2)) if is_yes_or_no else None
        return _search(problem, chance, side)


def _search(problem: Problem, chance: Chance, side: bool | None) -> Variant:
    unmet: Counter[str] = Counter()
    for _ in range(_MOST_DRAWS):
        candidate = _candidate(problem, chance)
        reason = _unmet(candidate, side)
        if reason is None:
            assert isinstance(candidate, Variant)
            return candidate
        unmet[reason] += 1
    reasons = "; ".join(f"that {reason} ({count:,} times)" for reason, count in unmet.most_common(4))
    raise SymbpgmError(f"none of {_MOST_DRAWS:,} draws meets the constraints. These failed: {reasons}. Let more vary.")


def prepare(assignment: Assignment) -> None:
    """Solve what all students share, so that a bad problem stops the run before anything is written."""
    for problem in assignment.problems:
        if problem.variation is None:
            _ = variant_for(problem, "").question.wrong_answers
            continue
        with at(placed(problem.place), f"problem {problem.id}"):
            probes = _probes(problem)
            sides = (None,) if probes[0].side is None else (True, False)
            for side in sides:
                _search(problem, Chance(problem.seed, problem.id), side)
        known = {mistake.id for each in probes for mistake in each.question.known_mistakes}
        classic = [identifier for identifier in _CLASSIC if identifier in known]
        hidden = [identifier for identifier in classic if not any(identifier in probe.told_apart for probe in probes)]
        if hidden and problem.variation.mistakes is None:
            message = f"problem {problem.id}: no variant that was tried tells {listed(hidden)} from the right answer."
            warnings.warn(message, SymbpgmWarning, stacklevel=2)
