"""Learning the tables from data: `fit`, by counts or by EM, and `log_likelihood`."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import Stated
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Inline, Paragraph, equation, step, table
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import as_by_hand, fraction, rational
from symbpgm.formats import own_yaml
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.learning import estimation
from symbpgm.learning.estimation import Fit
from symbpgm.model.kinds import HiddenMarkovModel
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.statements import Definition, Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.fits import LogLikelihoodIs, SolvesLikelihoodEquations
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions import overview
from symbpgm.questions.folding import MOST_ROWS, is_readable, some
from symbpgm.questions.question import Mistake, Question, Setup, label
from symbpgm.render.common import inline
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning, listed
from symbpgm.support.wording import say

_MOST_STEPS = 10_000
_WORKED_STEPS = 2
_MOST_TABLES = 12


def brief(value: Fraction | Expr, digits: int = 6) -> Node:
    """The exact number where it is short, and otherwise an estimate that says so."""
    exact = from_sympy(rational(value))
    if len(text(exact)) <= 16:
        return exact
    close = estimate(rational(value))
    if close is None:
        return exact
    shown = tree.Number(as_by_hand(abs(close), digits))
    return tree.Row(("≈", tree.Negative(shown) if close < 0 else shown))


@dataclass(frozen=True)
class FitTables(Question):
    """`fit`, `fit(A)` for one table or `fit(A=t | B=f)` for one entry, each with `prior=1` and `steps=3` if wanted."""

    events: tuple[Node, ...] = ()
    """The child and then its parents, each bare or with a state. With none, every table is asked for."""
    prior: Fraction = Fraction(0)
    steps: int = 10

    names = ("fit",)
    needs_discrete = needs_data = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        events: list[Node] = []
        settings = {"prior": sympy.S.Zero, "steps": sympy.Integer(cls.steps)}

        def setting_name() -> str:
            word = parser.expect(*settings)
            parser.expect("=")
            return word

        def read_argument() -> None:
            if setting := parser.attempt(setting_name):
                settings[setting] = read_value(parser).value
            elif events or not parser.take("|"):
                events.append(parser.event())
                if len(events) == 1 and parser.take("|"):
                    events.append(parser.event())

        if parser.take("(") and not parser.take(")"):
            parser.separated(read_argument, ";", ",")
            parser.expect(")")
        prior, steps = settings.values()
        if steps.is_Integer and steps > _MOST_STEPS:
            raise LimitError(f"EM may take at most {_MOST_STEPS:,} steps.")
        if not (steps.is_Integer and 1 <= steps <= _MOST_STEPS and prior.is_Rational and prior >= 0):
            raise SymbpgmError(f"steps is a whole number from 1 to {_MOST_STEPS:,}, and prior a number from 0 up.")
        return cls(setup, tuple(events), fraction(prior), int(steps))

    def validate(self) -> None:
        if not self.model.directed:
            raise SymbpgmError("'fit' needs a directed model, since only conditionals have estimates in closed form.")
        if not self.events:
            return
        parents = self.model.conditionals[self.child].parents
        given = tree.mentioned(*self.events)[1:]
        is_plain = all(isinstance(event, tree.Is | Var) for event in self.events)
        if not is_plain or (given and set(given) != set(parents)):
            raise SymbpgmError(
                f"the table of {self.child} is given {listed(parents) or 'nothing'}. Name those after the bar."
            )

    @property
    def child(self) -> str:
        return tree.mentioned(*self.events)[0] if self.events else ""

    @property
    def prompt(self) -> Inline:
        wanted = self._node(self.child) if self.child else say("every-table")
        prior = say("with-prior", prior=brief(self.prior)) if self.prior else ""
        how = say("by-counts") if self.data.is_complete else say("by-em", n=self.steps)
        return say("find-fit", wanted=wanted, how=how, prior=prior)

    def _node(self, child: str) -> Node:
        return self.model.conditionals[child].node(tree.arguments_at(tree.states_of(self.events)))

    def fitted(self, prior: Fraction) -> list[Fit]:
        if self.data.is_complete:
            return [estimation.by_counts(self.model, self.data, prior)]
        start = estimation.starting_point(self.model)
        return list(estimation.em_steps(start, self.data, prior, self.steps, self.strategy))

    @cached_property
    def rounds(self) -> list[Fit]:
        return self.fitted(self.prior)

    def part(self, child: str, entries: Mapping[Words, Expr]) -> Answer:
        """The entries that are asked for, without the rows that the data leave open."""
        factor = self.model.conditionals[child]
        fit = self.rounds[-1]
        fixed = tree.states_of(self.events)
        cells = {}
        for row, value in entries.items():
            states = dict(zip(factor.scope, row, strict=True))
            if (child, row[:-1]) not in fit.unseen and fixed.items() <= states.items():
                cells[tuple(state for name, state in states.items() if name not in fixed)] = value
        if not cells:
            raise SymbpgmError(
                "the data never show those states of the parents, so the estimate is undefined. Add a prior."
            )
        if () in cells:
            return Value(fit.model, self._node(child), cells[()])
        asked = () if child in fixed else (child,)
        context = tuple(name for name in factor.parents if name not in fixed)
        return Distribution(fit.model, self._node(child), asked, cells, context)

    def shaped(self, entries: Mapping[str, Mapping[tuple[str, ...], Expr]]) -> Answer:
        if self.child:
            return self.part(self.child, entries[self.child])
        return Several({name: self.part(name, entries[name]) for name in self.model.variables})

    def of(self, fit: Fit) -> Answer:
        return self.shaped({name: factor.table for name, factor in fit.model.conditionals.items()})

    def solve(self) -> Answer:
        fit = self.rounds[-1]
        notes = []
        if fit.is_rounded:
            notes.append(Paragraph(say("em-rounded", digits=estimation.EXACT_DIGITS, places=estimation.ROUNDED_PLACES)))
        if isinstance(self.model, HiddenMarkovModel):
            notes.append(Paragraph(say("tables-untied")))
        for note in notes:
            warnings.warn(str(note.text), SymbpgmWarning, stacklevel=2)
        if self.child:
            part = self.of(fit)
            return Stated(part.value, [*part.blocks(), *notes], part.data(), part)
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

    @cached_property
    def _equations(self) -> list[Claim]:
        """For each round, that its tables solve the likelihood equations."""
        befores = [self.model, *(fit.model for fit in self.rounds)]
        return [
            SolvesLikelihoodEquations(
                self.data.observations,
                self.prior,
                before,
                fit.model,
                fit.counts,
                estimation.ROUNDED_PLACES if fit.is_rounded else None,
            )
            for before, fit in zip(befores, self.rounds, strict=False)
        ]

    def claims(self) -> Iterable[Claim]:
        yield from self._equations
        for claim in self.answer.marked.claims():
            yield replace(claim, is_whole=False) if isinstance(claim, ValuesAre) else claim

    def _counting(self, fit: Fit) -> Iterator[Block]:
        fixed = tree.states_of(self.events)
        for name in [self.child] if self.child else list(self.model.variables)[:_MOST_TABLES]:
            factor = fit.model.conditionals[name]
            if factor.entries.entries.size > 2 * MOST_ROWS:
                yield Paragraph(say("table-folded", rows=factor.entries.entries.size))
                continue
            asked = [row for row in factor.rows() if fixed.items() <= set(zip(factor.scope, row, strict=True))]
            header = (*map(Var, factor.scope), say("column-seen"), say("column-row-total"), factor.node())
            yield table(header, (self._counted_row(fit, name, row) for row in asked))

    def _counted_row(self, fit: Fit, name: str, row: Words) -> tuple[Inline, ...]:
        """One estimate: (count + prior) / (total of the row + prior × number of states)."""
        states = self.model.variables[name]
        counts = {each: fit.counts[name].get((*row[:-1], each), Fraction(0)) for each in states}
        seen = brief(counts[row[-1]])
        row_total = brief(sum(counts.values(), Fraction(0)))
        if (name, row[:-1]) in fit.unseen:
            return *map(tree.State, row), seen, row_total, say("undefined")
        result = brief(fit.model.conditionals[name][row])
        is_exact = not any(isinstance(each, tree.Row) for each in (seen, row_total, result))
        if self.prior and is_exact:
            top = tree.Add((seen, brief(self.prior)))
            bottom = tree.Add((row_total, brief(self.prior * len(states))))
            result = Equal(tree.Quotient(top, bottom), result)
        return *map(tree.State, row), seen, row_total, result

    def _e_step(self, number: int, model: Model) -> Block:
        """The posterior of each way to complete each incomplete observation, under the tables so far."""
        sentence = say("e-step", number=number)
        rows: list[tuple[Inline, ...]] = []
        claims = [self._equations[number - 1]]
        for seen, count in self.data.observations:
            missing = tuple(name for name in model.variables if name not in seen)
            if len(rows) + math.prod(model.sizes[name] for name in missing) > MOST_ROWS:
                return step(rules.E_STEP, sentence, Paragraph(say("posteriors-folded")), claims=claims[:1])
            if not missing:
                continue
            chances = Posterior(model, tuple(map(Var, missing)), tree.events_of(seen), self.strategy).values
            posterior = tree.Probability(tuple(map(Var, missing)), tree.events_of(seen))
            claims.append(InModel(model, ValuesAre(posterior, missing, chances)))
            for states, chance in chances.items():
                completion = tuple(map(tree.Is, missing, states))
                rows.append((tree.events_of(seen), brief(count), completion, brief(estimate(chance) or Fraction(0))))
        header = map(say, ("column-observed", "column-seen", "column-completion", "column-posterior"))
        return step(rules.E_STEP, sentence, table(header, rows), claims=claims)

    def explain(self) -> Iterable[Block]:
        prior = Paragraph(say("add-prior", prior=brief(self.prior))) if self.prior else None
        if self.data.is_complete:
            yield step(rules.METHOD, say("likelihood-splits", size=brief(self.data.size)), prior)
            yield step(
                rules.MAXIMUM_LIKELIHOOD,
                say("count-and-divide"),
                *self._counting(self.rounds[0]),
                claims=self._equations,
            )
            return
        models = [estimation.starting_point(self.model), *(fit.model for fit in self.rounds)]
        yield step(rules.METHOD, say("em-alternates", size=brief(self.data.size)), prior)
        for number, fit in enumerate(self.rounds[:_WORKED_STEPS], 1):
            yield self._e_step(number, models[number - 1])
            yield step(
                rules.M_STEP, say("m-step", number=number), *self._counting(fit), claims=[self._equations[number - 1]]
            )
        rows = []
        claims = []
        for number, model in enumerate(models):
            if number <= 10 or number == self.steps:
                value = estimation.log_likelihood(estimation.likelihood_terms(model, self.data, self.strategy))
                rows.append((number, brief(value, 8)))
                claims.append(InModel(model, LogLikelihoodIs(self.data.observations, value)))
        listing = table((say("column-step"), say("column-log-likelihood")), rows)
        yield step(rules.LOG_LIKELIHOOD, say("likelihood-rises"), listing, claims=claims)

    def mistakes(self) -> Iterator[Mistake]:
        if not self.data.is_complete:
            return
        counts = self.rounds[0].counts
        size = self.data.size
        joint = {
            name: {row: rational(counts[name].get(row, Fraction(0)) / size) for row in factor.rows()}
            for name, factor in self.model.conditionals.items()
        }
        yield Mistake("not-normalized", say("mistake-over-all-rows"), lambda: self.shaped(joint))
        if self.prior:
            plain = self.fitted(Fraction(0))[0]
            if not plain.unseen:
                yield Mistake("prior-dropped", say("mistake-no-pseudo-counts"), lambda: self.of(plain))


class LogLikelihood(Question):
    """L = Σ log P(row), over the rows of the data."""

    names = ("log_likelihood",)
    needs_numbers = needs_discrete = needs_data = True

    @property
    def prompt(self) -> Inline:
        return say("find-log-likelihood")

    @cached_property
    def terms(self) -> list[tuple[Node, Fraction, Expr]]:
        return estimation.likelihood_terms(self.model, self.data, self.strategy)

    def solve(self) -> Value:
        return Value(self.model, label(self.model, "L"), estimation.log_likelihood(self.terms))

    def claims(self) -> Iterable[Claim]:
        return [LogLikelihoodIs(self.data.observations, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        head = label(self.model, "L")
        formula = _weighted_logarithms((node, count) for node, count, _ in self.terms)
        if impossible := [node for node, _, chance in self.terms if chance == 0]:
            yield step(
                rules.ZERO_PROBABILITY,
                say("data-impossible"),
                equation(impossible[0], tree.ZERO),
                claims=[Definition(head, formula)],
            )
            return
        sentence = say("log-by-entry" if self.model.directed and self.data.is_complete else "log-by-row")
        numbers = _weighted_logarithms(
            (from_sympy(chance, self.model.decimals), count) for _, count, chance in self.terms[:MOST_ROWS]
        )
        if len(self.terms) > MOST_ROWS or not is_readable(numbers):
            folded = Paragraph(say("table-folded", rows=len(self.terms)))
            yield step(rules.LOG_LIKELIHOOD, sentence, folded, claims=[Definition(head, formula)])
        else:
            yield step(rules.LOG_LIKELIHOOD, sentence, Equation((head, formula, numbers), defines=True))

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        if right.exact != -sympy.oo:
            yield Mistake("log-base", say("mistake-log-base"), lambda: replace(right, exact=right.exact / sympy.log(2)))


def _weighted_logarithms(terms: Iterable[tuple[Node, Fraction]]) -> Node:
    return tree.add(
        tree.log(chance) if count == 1 else tree.product([from_sympy(rational(count)), tree.log(chance)])
        for chance, count in terms
    )
