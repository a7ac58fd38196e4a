"""How well a variant tells the known mistakes from the right answer."""

import functools
from collections import Counter
from fractions import Fraction

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value
from symbpgm.classroom.variants.variant import AskedTask, Variant
from symbpgm.exact.intervals import estimate

# These decide which candidate a student gets, so none of them may change. A mistake added later stays off the list.
CLASSIC = ("not-normalized", "reversed-conditional", "evidence-ignored", "prior-dropped", "complement")
_TOLD_APART = frozenset(
    {*CLASSIC, "energy-sign", "marginal-maxima", "max-for-sum", "sum-for-max", "filtered-not-smoothed"}
    | {"collider-descendant", "collider-as-blocker", "collider-as-open", "one-blocked-trail", "coparents-missing"}
    | {"skeleton-only", "k-for-k-minus-1", "full-joint"}
)


@functools.lru_cache(maxsize=5_000)
def told_apart(task: AskedTask, named: tuple[str, ...] | None = None) -> Counter[str]:
    """How many mistakes of each id give an answer that is plainly not the right one."""
    question = task.question
    wanted = _TOLD_APART if named is None else named
    counts: Counter[str] = Counter()
    for mistake in question.known_mistakes:
        if mistake.id in wanted:
            wrong = question.answer_under(mistake)
            if wrong and _plainly_differ(wrong, question.answer.marked):
                counts[mistake.id] += 1
    return counts


def merit(variant: Variant) -> int:
    """For yes or no there is only one wrong answer, so one mistake that gives it is enough."""
    counts = ((task, told_apart(task).total()) for task in variant.asked)
    return sum(count if task.side is None else min(1, count) for task, count in counts)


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
