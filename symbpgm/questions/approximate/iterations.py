"""`mean_field` and `loopy_bp`, labelled as approximations and set beside the exact marginals."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

from symbpgm.answers.base import Answer, Judgement
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import Stated
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Display, Paragraph, step, table
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import fixed, nearest_count, rational, sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.approximate import fixed_points
from symbpgm.inference.discrete.energy_terms import factors_by_variable
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS
from symbpgm.questions.question import Question, given_text, optional, read_evidence
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

PLACES = 6
# The iterates are themselves rounded, so an exact answer can only come close to them.
_SAME = Rounding("absolute", Fraction(1, 10**12))


def estimated(value: Fraction) -> str:
    return fixed(nearest_count(value, PLACES), PLACES)


class MeanField(Question):
    """`mean_field(2 | evidence)` stops after two sweeps. With no number it runs until it settles."""

    names: ClassVar[tuple[str, ...]] = ("mean_field",)
    takes_order = needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        self.sweeps: int | None = None
        self.evidence: dict[str, str] = optional(parser, lambda: self._arguments(parser), {})
        if isinstance(order := self.strategy.order or (), str):
            raise SymbpgmError("the order of the updates is a list of variables.")
        self.free = [name for name in dict.fromkeys((*order, *self.model.variables)) if name not in self.evidence]
        if not self.free:
            raise SymbpgmError("every variable is observed, so there is no marginal to find.")

    def _arguments(self, parser: Parser) -> dict[str, str]:
        if count := parser.match(re.compile(r"[0-9]{1,9}")):
            self.sweeps = int(count[0])
            if not 1 <= self.sweeps <= fixed_points.MOST_SWEEPS:
                raise SymbpgmError(f"the number of sweeps is from 1 to {fixed_points.MOST_SWEEPS}.")
        return read_evidence(parser)

    @property
    def prompt(self) -> object:
        until = say("after-sweeps", n=self.sweeps) if self.sweeps else say("until-settled")
        given = given_text(tree.events_of(self.evidence))
        return say(f"find-{self.names[0]}", until=until, given=given, order=tuple(map(Var, self.free[:20])))

    @property
    def method(self) -> fixed_points.Method:
        return fixed_points.mean_field

    @cached_property
    def iteration(self) -> fixed_points.Iteration:
        return fixed_points.iterate(
            self.method, self.model, self.evidence, self.free, self.sweeps, self.strategy.limits
        )

    @cached_property
    def exact(self) -> dict[str, list[Any]] | None:
        given = tree.events_of(self.evidence)
        try:
            return {
                n: list(Posterior(self.model, [Var(n)], given, self.free_strategy).values.values()) for n in self.free
            }
        except LimitError:
            return None

    def by_state(self, vectors: Mapping[str, Sequence[Any]], show: Any) -> dict[str, dict[str, Any]]:
        return {
            name: dict(zip(self.model.variables[name], map(show, vectors[name]), strict=True)) for name in self.free
        }

    def solve(self) -> Answer:
        exact, run = self.exact, self.iteration
        q, rows, errors = run.history[-1], [], []
        for name in self.free:
            for i, state in enumerate(self.model.variables[name]):
                true = (estimate(exact[name][i]) or Fraction(0)) if exact else None
                errors += [] if true is None else [abs(q[name][i] - true)]
                numbers = [q[name][i], *([] if true is None else [true, errors[-1]])]
                rows.append((tree.Is(name, state), *(tree.Number(estimated(each)) for each in numbers)))
        data = {
            "approximate": self.by_state(q, estimated),
            "largest_error": estimated(max(errors)) if errors else None,
            "sweeps": len(run.history),
            "converged": run.converged,
        }
        header = ("", say("column-approximate"), *[say("column-exact"), say("column-error")] * bool(exact))
        progress = say("settled" if run.converged else "stopped" if self.sweeps else "unsettled", n=len(run.history))
        shown = [
            Paragraph(say("is-approximation", state=progress)),
            table(header, rows[: 2 * MOST_ROWS]),
            Paragraph(say("first-shown", count=2 * MOST_ROWS)) if len(rows) > 2 * MOST_ROWS else None,
            Paragraph(
                say("largest-error", error=tree.Number(estimated(max(errors)))) if errors else say("exact-too-dear")
            ),
        ]
        parts = {
            name: Distribution(self.model, tree.Apply("q", (Var(name),)), (name,), {(s,): v for s, v in cells.items()})
            for name, cells in self.by_state(q, rational).items()
        }
        value = data | {"exact": exact and self.by_state(exact, lambda each: each)}
        return Stated(value, shown, data | {"exact": exact and self.by_state(exact, sympy_text)}, Several(parts))

    def judge(self, given: Any, rounding: Rounding) -> Judgement:
        close = super().judge(given, _SAME)
        return close if close.accepted else super().judge(given, Rounding() if rounding.kind == "exact" else rounding)

    def _update(self, name: str) -> Node:
        def argument(other: str) -> Node:
            return tree.Is(other, self.evidence[other]) if other in self.evidence else Var(other)

        terms = []
        for factor in factors_by_variable(self.model)[name]:
            others = [Var(other) for other in factor.scope if other != name and other not in self.evidence]
            log = tree.Negative(factor.energy.node(argument)) if factor.energy else tree.log(factor.node(argument))
            terms.append(tree.summed(others, tree.product([*(tree.Apply("q", (other,)) for other in others), log])))
        return tree.Row((tree.Apply("q", (Var(name),)), "∝", tree.Call("exp", tree.add(terms))))

    def updates(self) -> Block:
        return step(say("mean-field-updates"), *(Display(self._update(name)) for name in self.free[:12]))

    def explain(self) -> Iterable[Block]:
        yield self.updates()
        history, names = self.iteration.history, self.free[:6]
        numbers = [n for n in range(1, len(history) + 1) if n <= 5 or n == len(history)]
        heads = (tree.Apply("q", (tree.Is(name, self.model.variables[name][-1]),)) for name in names)
        rows = ((n, *(tree.Number(estimated(history[n - 1][name][-1])) for name in names)) for n in numbers)
        yield step(say("from-uniform"), table((say("column-sweep"), *heads), rows))


class LoopyPropagation(MeanField):
    names = ("loopy_bp", "loopy")
    takes_order = False

    @property
    def method(self) -> fixed_points.Method:
        return fixed_points.belief_propagation

    def updates(self) -> Block:
        return step(say("loopy-updates"))
