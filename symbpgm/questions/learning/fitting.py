"""Learning the tables from data: `fit`, by counts or by EM, and `log_likelihood`."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import Stated
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Known, Paragraph, equation, step, table
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import fraction, rational, rounded
from symbpgm.formats import own_yaml
from symbpgm.inference.discrete.marginal import rows_of
from symbpgm.learning import estimation
from symbpgm.learning.estimation import Fit
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions import overview
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, is_readable
from symbpgm.questions.energies.energy import label
from symbpgm.questions.graphs.graph_question import some
from symbpgm.questions.question import Mistake, Question, optional
from symbpgm.render.common import inline
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed
from symbpgm.support.wording import say

_MOST_STEPS, _WORKED_STEPS, _MOST_TABLES = 10_000, 2, 12


def brief(value: Fraction | Expr, digits: int = 6) -> Node:
    """The exact number where it is short, and otherwise an estimate that says so."""
    exact = from_sympy(rational(value))
    if len(text(exact)) <= 16 or (close := estimate(rational(value))) is None:
        return exact
    shown = tree.Number(rounded(abs(close), digits))
    return tree.Row(("≈", tree.Negative(shown) if close < 0 else shown))


class FitTables(Question):
    """`fit`, `fit(A)` for one table or `fit(A=t | B=f)` for one entry, each with `prior=1` and `steps=3` if wanted."""

    names = ("fit",)
    needs_discrete = needs_data = True

    events: tuple[Node, ...] = ()

    def parse(self, parser: Parser) -> None:
        self.prior, self.steps = Fraction(0), 10
        optional(parser, lambda: len(parser.separated(lambda: self._argument(parser), ";", ",")), 0)
        if not self.model.directed:
            raise SymbpgmError("'fit' needs a directed model, since only conditionals have estimates in closed form.")
        first, *given = tree.mentioned(*self.events) or ("",)
        self.child: str = first
        if self.child and (
            not all(isinstance(event, tree.Is | Var) for event in self.events)
            or (given and set(given) != set(self.parents))
        ):
            raise SymbpgmError(
                f"the table of {self.child} is given {listed(self.parents) or 'nothing'}. Name those after the bar."
            )

    @property
    def parents(self) -> tuple[str, ...]:
        return self.model.conditionals[self.child].parents

    def _argument(self, parser: Parser) -> None:
        if word := parser.attempt(lambda: (parser.expect("prior", "steps"), parser.expect("="))):
            value = read_value(parser).value
            if word[0] == "steps" and value.is_Integer and 1 <= value <= _MOST_STEPS:
                self.steps = int(value)
            elif word[0] == "prior" and value.is_Rational and value >= 0:
                self.prior = fraction(value)
            else:
                raise SymbpgmError(f"steps is a whole number from 1 to {_MOST_STEPS:,}, and prior a number from 0 up.")
        elif self.events or not parser.take("|"):
            self.events += (parser.event(),)
            self.events += (parser.event(),) if len(self.events) == 1 and parser.take("|") else ()

    @property
    def prompt(self) -> object:
        wanted = self._node(self.child) if self.child else say("every-table")
        prior = say("with-prior", prior=brief(self.prior)) if self.prior else ""
        how = say("by-counts") if self.data.is_complete else say("by-em", n=self.steps)
        return say("find-fit", wanted=wanted, how=how, prior=prior)

    def _node(self, child: str) -> Node:
        fixed = {event.variable: event for event in self.events if isinstance(event, tree.Is)}
        return self.model.conditionals[child].node(lambda name: fixed.get(name, Var(name)))

    def fitted(self, prior: Fraction) -> list[Fit]:
        if self.data.is_complete:
            return [estimation.by_counts(self.model, self.data, prior)]
        return list(
            estimation.em_steps(estimation.starting_point(self.model), self.data, prior, self.steps, self.strategy)
        )

    @cached_property
    def rounds(self) -> list[Fit]:
        return self.fitted(self.prior)

    def part(self, child: str, entries: Mapping[tuple[str, ...], Expr]) -> Answer:
        """The entries that are asked for, without the rows that the data leave open."""
        factor, fit = self.model.conditionals[child], self.rounds[-1]
        fixed = {event.variable: event.state for event in self.events if isinstance(event, tree.Is)}
        cells = {
            tuple(state for name, state in zip(factor.scope, row, strict=True) if name not in fixed): value
            for row, value in entries.items()
            if (child, row[:-1]) not in fit.unseen
            and fixed.items() <= dict(zip(factor.scope, row, strict=True)).items()
        }
        if not cells:
            raise SymbpgmError(
                "the data never show those states of the parents, so the estimate is undefined. Add a prior."
            )
        context = tuple(name for name in factor.parents if name not in fixed)
        if () in cells:
            return Value(fit.model, self._node(child), cells[()])
        return Distribution(fit.model, self._node(child), (child,) * (child not in fixed), cells, context)

    def shaped(self, entries: Mapping[str, Mapping[tuple[str, ...], Expr]]) -> Answer:
        if self.child:
            return self.part(self.child, entries[self.child])
        return Several({name: self.part(name, entries[name]) for name in self.model.variables})

    def of(self, fit: Fit) -> Answer:
        return self.shaped({name: factor.table for name, factor in fit.model.conditionals.items()})

    def solve(self) -> Answer:
        fit = self.rounds[-1]
        notes = [
            Paragraph(say("em-rounded", digits=estimation.EXACT_DIGITS, places=estimation.ROUNDED_PLACES))
        ] * fit.is_rounded
        if fit.is_rounded:
            warnings.warn(str(notes[0].text), SymbpgmWarning, stacklevel=2)
        if self.child:
            return Stated((part := self.of(fit)).value, [*part.blocks(), *notes], part.data(), part)
        if fit.unseen:
            rows = some(
                tree.Probability((Var(n),), tuple(map(tree.Is, self.model.conditionals[n].parents, row)))
                for n, row in fit.unseen
            )
            notes.append(Paragraph(say("unseen-free" if self.data.is_complete else "unseen-kept", rows=rows)))
            warnings.warn(inline(notes[-1].text, "en"), SymbpgmWarning, stacklevel=2)
        shown = [
            block
            for factor in fit.model.factors[:MOST_ROWS]
            for block in overview.factor_blocks(factor, fit.is_rounded)
        ]
        return Stated(fit.model, [*shown, *notes], own_yaml.as_data(fit.model), self.of(fit))

    @property
    def checked_model(self) -> Model:
        return self.rounds[-1].model

    def _counting(self, fit: Fit) -> Iterator[Block]:
        for name in [self.child] if self.child else list(self.model.variables)[:_MOST_TABLES]:
            factor, states, rows = fit.model.conditionals[name], self.model.variables[name], []
            if factor.entries.entries.size > 2 * MOST_ROWS:
                yield Paragraph(say("table-folded", rows=factor.entries.entries.size))
                continue
            for *parents, state in rows_of(self.model, factor.scope):
                row = dict(zip(factor.scope, (*parents, state), strict=True))
                if not all(tree.holds(event, row) for event in self.events if isinstance(event, tree.Is)):
                    continue
                counts = {each: fit.counts[name].get((*parents, each), Fraction(0)) for each in states}
                top, bottom = brief(counts[state]), brief(sum(counts.values(), Fraction(0)))
                result: object = (
                    say("undefined") if (name, tuple(parents)) in fit.unseen else brief(factor[(*parents, state)])
                )
                if (
                    self.prior
                    and isinstance(result, Node)
                    and not any(isinstance(each, tree.Row) for each in (top, bottom, result))
                ):
                    added = tree.Add((top, brief(self.prior))), tree.Add((bottom, brief(self.prior * len(states))))
                    result = tree.Row((tree.Quotient(*added), "=", result))
                rows.append((*map(tree.State, (*parents, state)), top, bottom, result))
            yield table((*map(Var, factor.scope), say("column-seen"), say("column-row-total"), factor.node()), rows)

    def _expectations(self, model: Model) -> Block:
        rows: list[tuple[object, ...]] = []
        for row, count in self.data.counts.items():
            seen = self.data.seen(row)
            missing = tuple(name for name in model.variables if name not in seen)
            if len(rows) + math.prod(model.sizes[name] for name in missing) > MOST_ROWS:
                return Paragraph(say("posteriors-folded"))
            for states, chance in estimation.posterior(model, missing, seen, self.strategy).items() if missing else ():
                rows.append((tree.events_of(seen), brief(count), tuple(map(tree.Is, missing, states)), brief(chance)))
        return table(map(say, ("column-observed", "column-seen", "column-completion", "column-posterior")), rows)

    def explain(self) -> Iterable[Block]:
        prior = Paragraph(say("add-prior", prior=brief(self.prior))) if self.prior else None
        if self.data.is_complete:
            yield step(say("likelihood-splits", size=brief(self.data.size)), prior)
            yield step(say("count-and-divide"), *self._counting(self.rounds[0]))
            return
        models = [estimation.starting_point(self.model), *(fit.model for fit in self.rounds)]
        yield step(say("em-alternates", size=brief(self.data.size)), prior)
        for number, (before, fit) in enumerate(zip(models, self.rounds[:_WORKED_STEPS], strict=False), 1):
            yield step(say("e-step", number=number), self._expectations(before))
            yield step(say("m-step", number=number), *self._counting(fit))
        rows = [
            (number, brief(estimation.log_likelihood(estimation.likelihood_terms(model, self.data, self.strategy)), 8))
            for number, model in enumerate(models)
            if number <= 10 or number == self.steps
        ]
        yield step(say("likelihood-rises"), table((say("column-step"), say("column-log-likelihood")), rows))

    def mistakes(self) -> Iterator[Mistake]:
        if not self.data.is_complete:
            return
        counts, size = self.rounds[0].counts, self.data.size
        joint = {
            name: {row: rational(counts[name].get(row, Fraction(0)) / size) for row in factor.rows()}
            for name, factor in self.model.conditionals.items()
        }
        yield Mistake("not-normalized", say("mistake-over-all-rows"), lambda: self.shaped(joint))
        if self.prior:
            plain = self.fitted(Fraction(0))[0]
            yield from [Mistake("prior-dropped", say("mistake-no-pseudo-counts"), lambda: self.of(plain))] * (
                not plain.unseen
            )


class LogLikelihood(Question):
    names = ("log_likelihood",)
    needs_numbers = needs_discrete = needs_data = True

    @property
    def prompt(self) -> object:
        return say("find-log-likelihood")

    @cached_property
    def terms(self) -> list[tuple[Node, Fraction, Expr]]:
        return estimation.likelihood_terms(self.model, self.data, self.strategy)

    def solve(self) -> Value:
        return Value(self.model, label(self.model, "L"), estimation.log_likelihood(self.terms))

    def explain(self) -> Iterable[Block]:
        if impossible := [node for node, _, chance in self.terms if chance == 0]:
            yield step(say("data-impossible"), equation(impossible[0], tree.ZERO))
            return
        title = say("log-by-entry" if self.model.directed and self.data.is_complete else "log-by-row")
        sides = [
            tree.add(
                tree.product([*[from_sympy(rational(count))] * (count != 1), tree.log(each)]) for each, count in pairs
            )
            for pairs in (
                [(node, count) for node, count, _ in self.terms],
                [(from_sympy(chance, self.model.decimals), count) for _, count, chance in self.terms[:MOST_ROWS]],
            )
        ]
        if len(self.terms) > MOST_ROWS or not is_readable(sides[1]):
            yield step(
                title, Paragraph(say("table-folded", rows=len(self.terms))), Known(self.solve().subject, sides[0])
            )
        else:
            yield step(title, Equation((self.solve().subject, *sides), defines=True))

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        if right.exact != -sympy.oo:
            yield Mistake("log-base", say("mistake-log-base"), lambda: replace(right, exact=right.exact / sympy.log(2)))
