"""The one checker. It holds each claim against the model itself, and takes nothing from the solver on trust."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import sympy
from sympy import Expr

from symbpgm.model.model import Model
from symbpgm.notation import facts
from symbpgm.notation.printing import text
from symbpgm.notation.statements import At, Definition, Denied, DistributedAs, Independent, Relation, Statement
from symbpgm.notation.tree import Var
from symbpgm.notation.values import NoValue
from symbpgm.proof.context import Context
from symbpgm.proof.map_checks import check_other_graph
from symbpgm.proof.outcomes import Budget, CannotCheck, Refuted, require
from symbpgm.proof.relations import check_distribution, check_relation, is_independent
from symbpgm.proof.steps import Claim, Finding, InModel, Step
from symbpgm.proof.structure_checks import check_any_fact
from symbpgm.support.errors import LimitError, clipped
from symbpgm.support.limits import Limits
from symbpgm.support.wording import Text, say, spans

# One unit of the checker's plain arithmetic takes about as long as this many of the kernel's cells.
_CELLS_PER_UNIT = 10
_MOST_LISTED = 20
_ANSWER = say("place-answer")


def check_claim(claim: Claim, context: Context) -> None:
    """Return if the claim is true, and otherwise raise `Refuted` or `CannotCheck`."""
    try:
        _dispatch(claim, context)
    except NoValue as problem:
        if problem.past_limit:
            raise CannotCheck(problem.reason) from None
        raise Refuted(str(problem).rstrip(".")) from None
    except (LimitError, RecursionError):
        raise CannotCheck(say("cannot-afford")) from None


def _dispatch(claim: Claim, context: Context) -> None:
    match claim:
        case InModel():
            _dispatch(claim.claim, context.about(claim.model))
        case Finding():
            claim.check(context)
        case Denied():
            try:
                _dispatch(claim.statement, context)
            except Refuted:
                return
            raise Refuted("what it denies is true")
        case At():
            check_relation(claim.relation, {Var(each.variable): each.state for each in claim.states}, context)
        case Relation():
            check_relation(claim, {}, context)
        case Independent():
            require(is_independent(claim, context), "they are dependent")
        case DistributedAs():
            check_distribution(claim, context)
        case facts.OtherGraph():
            check_other_graph(claim, context)
        case facts.Fact():
            check_any_fact(claim, context)
        case _:
            raise CannotCheck(say("cannot-label"))


@dataclass(frozen=True)
class Verification:
    """How many claims were confirmed, those that are false, and those that could not be checked, with why.

    It is true when none is false. `answer` is whether the answer itself was confirmed, and `complete` whether the
    answer and every step were.
    """

    confirmed: int
    failed: tuple[str, ...]
    unchecked: tuple[str, ...]
    answer: bool = False
    _why_unchecked: tuple[Text, ...] = field(default=(), compare=False, repr=False)
    """`unchecked` again, for a report in any language."""

    @property
    def complete(self) -> bool:
        return self.answer and not self.failed and not self.unchecked

    def __bool__(self) -> bool:
        return not self.failed

    def _finding(self) -> str:
        if self.complete:
            return "verified-fully"
        if any(line.startswith(str(_ANSWER)) for line in self.failed):
            return "verified-answer-false"
        if self.failed:
            return "verified-step-false" if self.answer else "verified-step-false-answer-open"
        return "verified-answer-only" if self.answer else "verified-answer-open"

    def _report(self, language: str) -> str:
        counts = say("verified-counts", confirmed=self.confirmed, false=len(self.failed), open=len(self.unchecked))
        lines = [counts, say(self._finding())]
        if any(each.slots["reason"] == say("cannot-afford") for each in self._why_unchecked):
            lines.append(say("verified-allow-more"))
        listings = {"verified-false": self.failed, "verified-open": self._why_unchecked or self.unchecked}
        for key, claims in listings.items():
            lines += [say(key, claim=claim) for claim in claims[:_MOST_LISTED]]
            if len(claims) > _MOST_LISTED:
                lines.append(say(key, claim=say("others", count=len(claims) - _MOST_LISTED)))
        return "\n".join("".join(map(str, spans(line, language))) for line in lines)

    def __str__(self) -> str:
        return self._report("en")


@dataclass
class _Tally:
    context: Context
    confirmed: int = 0
    failed: list[str] = field(default_factory=list)
    unchecked: list[Text] = field(default_factory=list)
    _findings: dict[Finding, Exception | None] = field(default_factory=dict)
    """Several steps may make one finding, which is dear to check twice."""

    def _problem_with(self, claim: Claim) -> Exception | None:
        if isinstance(claim, Finding) and claim in self._findings:
            return self._findings[claim]
        problem: Exception | None = None
        try:
            check_claim(claim, self.context)
        except (Refuted, CannotCheck) as raised:
            problem = raised
        if isinstance(claim, Finding):
            self._findings[claim] = problem
        return problem

    def confirms(self, step: Step, place: Text) -> bool:
        if not step.claims and not step.rule.only_explains:
            self.unchecked.append(say("at-place", place=place, reason=say("cannot-empty")))
            return False
        problems = [(claim, problem) for claim in step.claims if (problem := self._problem_with(claim))]
        self.confirmed += len(step.claims) - len(problems)
        for claim, problem in problems:
            if isinstance(problem, CannotCheck):
                self.unchecked.append(say("at-claim", place=place, claim=_described(claim), reason=problem.reason))
            else:
                self.failed.append(f"{place}: {_described(claim)}: {problem}")
        return not problems

    def define(self, steps: Iterable[Step]) -> None:
        for step in steps:
            for claim in step.claims:
                if isinstance(claim, Definition):
                    self._problem_with(claim)


def _described(claim: Claim) -> str:
    if isinstance(claim, InModel):
        return _described(claim.claim)
    return clipped(text(claim) if isinstance(claim, Statement) else str(claim), 160)


def verify(model: Model, steps: Sequence[Step], conditions: Iterable[Expr], limits: Limits) -> Verification:
    """Check a proof, whose last step claims the answer. The answer goes first, with an allowance of work of its own."""
    *derivation, answer = steps
    allowance = limits.cells // _CELLS_PER_UNIT
    positives = [each.lhs - each.rhs for each in conditions if isinstance(each, sympy.StrictGreaterThan)]
    tally = _Tally(Context(model, Budget(allowance), positives, limits.seconds))
    tally.define(derivation)
    is_answer_confirmed = tally.confirms(answer, _ANSWER)
    tally.context.budget.left = allowance
    tally.context.forget_definitions()
    for number, step in enumerate(derivation, 1):
        tally.confirms(step, say("place-step", number=str(number), rule=step.rule.id))
    unchecked = tuple(tally.unchecked)
    return Verification(
        tally.confirmed, tuple(tally.failed), tuple(map(str, unchecked)), is_answer_confirmed, unchecked
    )
