"""`mean_field` and `loopy_bp`, labelled as approximations and set beside the exact marginals."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Self, TypeVar

from sympy import Expr

from symbpgm.answers.base import Answer, Judgement, Reading
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import Stated
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import fixed, nearest_count, rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.approximate import fixed_points
from symbpgm.inference.discrete.energy_terms import factors_by_variable
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.factor import Expert
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.estimates import IterationReaches, MeanFieldUpdate
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import read_evidence
from symbpgm.questions.folding import MOST_ROWS, first_shown
from symbpgm.questions.question import Question, Setup, given_text
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

T = TypeVar("T")
R = TypeVar("R")
PLACES = 6
# The iterates are themselves rounded, so an exact answer can only come close to them.
_SAME = Rounding("absolute", Fraction(1, 10**12))
_COUNT = re.compile(r"[0-9]{1,9}")


def estimated(value: Fraction) -> str:
    return fixed(nearest_count(value, PLACES), PLACES)


@dataclass(frozen=True)
class MeanField(Question):
    """`mean_field(2 | evidence)` stops after two sweeps. With no number it runs until it settles."""

    sweeps: int | None = None
    evidence: Mapping[str, str] = field(default_factory=dict)

    names: ClassVar[Words] = ("mean_field",)
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        if not parser.take("("):
            return cls(setup)
        count = parser.match(_COUNT)
        evidence = read_evidence(parser)
        parser.expect(")")
        return cls(setup, int(count[0]) if count else None, evidence)

    def validate(self) -> None:
        if self.sweeps is not None and not 1 <= self.sweeps <= fixed_points.MOST_SWEEPS:
            error = LimitError if self.sweeps > 0 else SymbpgmError
            raise error(f"the number of sweeps is from 1 to {fixed_points.MOST_SWEEPS}.")
        if isinstance(self.strategy.order, str):
            raise SymbpgmError("the order of the updates is a list of variables.")
        if not self.free:
            raise SymbpgmError("every variable is observed, so there is no marginal to find.")

    @cached_property
    def free(self) -> Words:
        """The variables that are not observed, in the order of their updates."""
        order = dict.fromkeys((*(self.strategy.order or ()), *self.model.variables))
        return tuple(name for name in order if name not in self.evidence)

    @property
    def prompt(self) -> Inline:
        until = say("after-sweeps", n=self.sweeps) if self.sweeps else say("until-settled")
        given = given_text(tree.events_of(self.evidence))
        return say(f"find-{self.names[0]}", until=until, given=given, order=tuple(map(Var, self.free[:20])))

    @property
    def method(self) -> fixed_points.Method:
        return fixed_points.mean_field

    @cached_property
    def iteration(self) -> fixed_points.Iteration:
        limits = self.strategy.limits
        return fixed_points.iterate(self.method, self.model, self.evidence, self.free, self.sweeps, limits)

    @cached_property
    def exact(self) -> dict[str, list[Expr]] | None:
        given = tree.events_of(self.evidence)
        try:
            posteriors = {name: Posterior(self.model, [Var(name)], given, self.free_strategy) for name in self.free}
            return {name: list(posterior.values.values()) for name, posterior in posteriors.items()}
        except LimitError:
            return None

    def by_state(self, vectors: Mapping[str, Sequence[T]], show: Callable[[T], R]) -> dict[str, dict[str, R]]:
        variables = self.model.variables
        return {name: dict(zip(variables[name], map(show, vectors[name]), strict=True)) for name in self.free}

    @cached_property
    def _compared(self) -> dict[tree.Is, list[Fraction]]:
        """For each state its estimate, and then its exact probability and the error if those are known."""
        rows = {}
        for name in self.free:
            for index, state in enumerate(self.model.variables[name]):
                close = self.iteration.history[-1][name][index]
                rows[tree.Is(name, state)] = [close]
                if self.exact:
                    true = estimate(self.exact[name][index]) or Fraction(0)
                    rows[tree.Is(name, state)] += [true, abs(close - true)]
        return rows

    def _shown(self, largest_error: str | None) -> list[Block | None]:
        run = self.iteration
        if run.converged:
            ending = "settled"
        elif self.sweeps:
            ending = "stopped"
        else:
            ending = "unsettled"
        header: tuple[Inline, ...] = ("", say("column-approximate"))
        accuracy = say("exact-too-dear")
        if largest_error is not None:
            header += (say("column-exact"), say("column-error"))
            accuracy = say("largest-error", error=tree.Number(largest_error))
        rows = [(event, *(tree.Number(estimated(each)) for each in row)) for event, row in self._compared.items()]
        return [
            Paragraph(say("is-approximation", state=say(ending, n=len(run.history)))),
            table(header, rows[: 2 * MOST_ROWS]),
            first_shown(len(rows), 2 * MOST_ROWS),
            Paragraph(accuracy),
        ]

    def solve(self) -> Answer:
        exact = self.exact
        run = self.iteration
        largest_error = estimated(max(row[-1] for row in self._compared.values())) if exact else None
        data = {
            "approximate": self.by_state(run.history[-1], estimated),
            "largest_error": largest_error,
            "sweeps": len(run.history),
            "converged": run.converged,
        }
        parts = {}
        for name, chances in self.by_state(run.history[-1], rational).items():
            cells: dict[Words, Expr] = {(state,): chance for state, chance in chances.items()}
            parts[name] = Distribution(self.model, tree.Apply("q", (Var(name),)), (name,), cells)
        value = data | {"exact": self.by_state(exact, rational) if exact else None}
        json = data | {"exact": self.by_state(exact, sympy_text) if exact else None}
        return Stated(value, self._shown(largest_error), json, Several(parts))

    def _reaches(self, after: Mapping[int, Mapping[str, Sequence[Fraction]]]) -> IterationReaches:
        return IterationReaches(self.names[0], self.evidence, self.free, after, PLACES)

    def claims(self) -> Iterable[Claim]:
        found = self.answer.value
        marginals = {name: list(map(Fraction, cells.values())) for name, cells in found["approximate"].items()}
        error = None if found["largest_error"] is None else Fraction(found["largest_error"])
        reached = self._reaches({self.sweeps or found["sweeps"]: marginals})
        yield replace(reached, has_settled=found["converged"], largest_error=error)
        for name, cells in (found["exact"] or {}).items():
            posterior = tree.Probability((Var(name),), tree.events_of(self.evidence))
            yield ValuesAre(posterior, (name,), {(state,): chance for state, chance in cells.items()})

    def judge(self, given: Reading, rounding: Rounding) -> Judgement:
        close = super().judge(given, _SAME)
        if close.accepted:
            return close
        return super().judge(given, Rounding() if rounding.kind == "exact" else rounding)

    def _terms(self, name: str) -> list[Node]:
        """log q(x) is, up to a constant, the sum over the factors of x of E_q[log φ]. These are its terms."""
        terms = []
        for factor in factors_by_variable(self.model)[name]:
            others = [Var(other) for other in factor.scope if other != name and other not in self.evidence]
            written = factor.as_written.node(tree.arguments_at(self.evidence))
            logarithm = tree.Negative(written) if isinstance(factor, Expert) else tree.log(written)
            terms.append(tree.summed(others, tree.product([*(tree.Apply("q", (each,)) for each in others), logarithm])))
        return terms

    def updates(self) -> Block:
        terms = {name: self._terms(name) for name in self.free[:12]}
        lines = [
            tree.Row((tree.Apply("q", (Var(name),)), "∝", tree.Call("exp", tree.add(terms[name])))) for name in terms
        ]
        claims = [MeanFieldUpdate(name, self.evidence, terms[name]) for name in terms]
        return step(rules.MEAN_FIELD, say("mean-field-updates"), *map(Display, lines), claims=claims)

    def explain(self) -> Iterable[Block]:
        yield self.updates()
        history = self.iteration.history
        shown = {number: q for number, q in enumerate(history, 1) if number <= 5 or number == len(history)}
        variables = self.free[:6]
        heads = (tree.Apply("q", (tree.Is(name, self.model.variables[name][-1]),)) for name in variables)
        rows = ((number, *(tree.Number(estimated(q[name][-1])) for name in variables)) for number, q in shown.items())
        listing = table((say("column-sweep"), *heads), rows)
        yield step(rules.ITERATION, say("from-uniform"), listing, claims=[self._reaches(shown)])


class LoopyPropagation(MeanField):
    names = ("loopy_bp", "loopy")
    takes_order = False

    @property
    def method(self) -> fixed_points.Method:
        return fixed_points.belief_propagation

    def updates(self) -> Block:
        return step(rules.METHOD, say("loopy-updates"))
