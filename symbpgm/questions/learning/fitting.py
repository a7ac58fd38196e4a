"""Learning the tables from data: `fit`, by counts or by EM."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.plain import Stated
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import fraction, rational
from symbpgm.formats import own_yaml
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.learning import estimation
from symbpgm.learning.estimation import Fit
from symbpgm.model.kinds import HiddenMarkovModel
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.fits import LogLikelihoodIs, SolvesLikelihoodEquations
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions import overview
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.folding import MOST_ROWS, brief, some
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.render.common import inline
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning
from symbpgm.support.wording import Joined, say

_MOST_STEPS = 10_000
_WORKED_STEPS = 2
_MOST_TABLES = 12


_A_PROBABILITY = re.compile(r"P(?=\()")


def _is_in_a_table(events: Sequence[Node], given: Sequence[Node], model: Model) -> bool:
    """Whether it is one variable, with none of its parents or with just those."""
    if len(events) != 1 or not all(isinstance(event, tree.Is | Var) for event in (*events, *given)):
        return False
    parents = model.conditionals[tree.mentioned(*events)[0]].parents
    return not given or sorted(tree.mentioned(*given)) == sorted(parents)


@dataclass(frozen=True)
class FitTables(Question):
    """`fit`, `fit(A)` for one table or `fit(A=t | B=f)` for one entry, each with `prior=1`, `steps=3` and `tied` if wanted."""

    events: tuple[Node, ...] = ()
    """The child and then its parents, each bare or with a state. With none, every table is asked for."""
    prior: Fraction = Fraction(0)
    steps: int = 10
    is_tied: bool = False

    names = ("fit",)
    needs_discrete = needs_data = True

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        """Whatever is no entry or table is a probability under the fitted model."""
        sides: list[list[Node]] = [[]]
        settings = {"prior": sympy.S.Zero, "steps": sympy.Integer(cls.steps)}
        marks: set[str] = set()

        def setting_name() -> str:
            word = parser.expect(*settings)
            parser.expect("=")
            return word

        def read_argument() -> None:
            if setting := parser.attempt(setting_name):
                settings[setting] = read_value(parser).value
            elif "tied" not in setup.model.variables and parser.take("tied"):
                marks.add("tied")
            elif not sides[0] and parser.match(_A_PROBABILITY):
                node = parser.probability()
                sides[:] = [list(node.events), list(node.given)]
                marks.add("probability")
            elif sides[0] or not parser.take("|"):
                sides[-1].append(parser.event())
                if len(sides) == 1 and parser.take("|"):
                    sides.append([parser.event()])

        if parser.take("(") and not parser.take(")"):
            parser.separated(read_argument, ";", ",")
            parser.expect(")")
        prior, steps = settings.values()
        if steps.is_Integer and steps > _MOST_STEPS:
            raise LimitError(f"EM may take at most {_MOST_STEPS:,} steps.")
        if not (steps.is_Integer and 1 <= steps <= _MOST_STEPS and prior.is_Rational and prior >= 0):
            raise SymbpgmError(f"steps is a whole number from 1 to {_MOST_STEPS:,}, and prior a number from 0 up.")
        every_table = cls(setup, (), fraction(prior), int(steps), "tied" in marks)
        events, given = as_declared(sides[0]), as_declared(sides[1] if len(sides) > 1 else ())
        if not events or ("probability" not in marks and _is_in_a_table(events, given, setup.model)):
            return replace(every_table, events=(*events, *given))
        return UnderTheFit(setup, every_table, events, given)

    def validate(self) -> None:
        if not self.model.directed:
            raise SymbpgmError("'fit' needs a directed model, since only conditionals have estimates in closed form.")
        if self.is_tied and not self.ties:
            raise SymbpgmError(
                "'tied' is for a model in time, written with 'hmm', 'markov_chain' or 'dbn'. To tie entries, ask mle."
            )

    @cached_property
    def ties(self) -> estimation.Ties:
        return estimation.tied_tables(self.model) if self.is_tied else ()

    @property
    def child(self) -> str:
        return tree.mentioned(*self.events)[0] if self.events else ""

    @property
    def prompt(self) -> Inline:
        return self.asking_for(self._node(self.child) if self.child else say("every-table"))

    def asking_for(self, wanted: Inline) -> Inline:
        prior = say("with-prior", prior=brief(self.prior)) if self.prior else ""
        how = say("by-counts") if self.data.is_complete else say("by-em", n=self.steps)
        return say(
            "find-fit", wanted=wanted, how=how, prior=Joined((prior, say("keeping-ties"))) if self.is_tied else prior
        )

    def _node(self, child: str) -> Node:
        return self.model.conditionals[child].node(tree.arguments_at(tree.states_of(self.events)))

    def fitted(self, prior: Fraction) -> list[Fit]:
        if self.data.is_complete:
            return [estimation.by_counts(self.model, self.data, prior, self.ties)]
        start = estimation.starting_point(self.model)
        return list(estimation.em_steps(start, self.data, prior, self.steps, self.strategy, self.ties))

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
        if isinstance(self.model, HiddenMarkovModel) and not self.is_tied:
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
    def equations(self) -> list[Claim]:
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
                self.ties,
            )
            for before, fit in zip(befores, self.rounds, strict=False)
        ]

    def claims(self) -> Iterable[Claim]:
        yield from self.equations
        for claim in self.answer.marked.claims():
            yield replace(claim, is_whole=False) if isinstance(claim, ValuesAre) else claim

    def _counting(self, fit: Fit) -> Iterator[Block]:
        fixed = tree.states_of(self.events)
        repeats = {name for names in self.ties for name in names[1:]}
        for name in (
            [self.child]
            if self.child
            else [each for each in self.model.variables if each not in repeats][:_MOST_TABLES]
        ):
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
        claims = [self.equations[number - 1]]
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

    def _by_lagrange(self) -> Block:
        k, count, entry, multiplier = (
            Var("k"),
            tree.Parameter("N_k"),
            tree.Parameter("theta_k"),
            tree.Parameter("lambda"),
        )
        constraint = tree.minus(tree.Sum((k,), entry), tree.ONE)
        lagrangian = tree.minus(
            tree.Sum((k,), tree.product([count, tree.log(entry)])), tree.product([multiplier, constraint])
        )
        slope = tree.Row(
            (
                tree.Derivative("theta_k", lagrangian),
                "=",
                tree.minus(tree.Quotient(count, entry), multiplier),
                "=",
                tree.ZERO,
            )
        )
        result = say(
            "so-count-over-total",
            entry=entry,
            quotient=tree.Quotient(count, multiplier),
            multiplier=multiplier,
            total=tree.Sum((k,), count),
        )
        return step(
            rules.LAGRANGE,
            say("one-row-by-lagrange", multiplier=multiplier),
            Display(slope),
            Paragraph(result),
            claims=self.equations,
        )

    def explain(self) -> Iterable[Block]:
        prior = Paragraph(say("add-prior", prior=brief(self.prior))) if self.prior else None
        if self.is_tied:
            yield step(rules.METHOD, say("counts-are-pooled"))
        if self.data.is_complete:
            yield step(rules.METHOD, say("likelihood-splits", size=brief(self.data.size)), prior)
            yield self._by_lagrange()
            yield step(
                rules.MAXIMUM_LIKELIHOOD,
                say("count-and-divide"),
                *self._counting(self.rounds[0]),
                claims=self.equations,
            )
            return
        models = [estimation.starting_point(self.model), *(fit.model for fit in self.rounds)]
        yield step(rules.METHOD, say("em-alternates", size=brief(self.data.size)), prior)
        for number, fit in enumerate(self.rounds[:_WORKED_STEPS], 1):
            yield self._e_step(number, models[number - 1])
            yield step(
                rules.M_STEP, say("m-step", number=number), *self._counting(fit), claims=[self.equations[number - 1]]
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


@dataclass(frozen=True)
class UnderTheFit(Question):
    """`fit(Y=1 | X1=2, X2=S; prior=1)`: any probability in the fitted model, as in naive Bayes."""

    fitting: FitTables
    events: tuple[Node, ...]
    given: tuple[Node, ...]

    names = ("fit",)
    needs_discrete = needs_data = True

    def _asked_of(self, fit: Fit) -> ProbabilityQuestion:
        return ProbabilityQuestion(Setup(fit.model, self.strategy), self.events, self.given)

    @cached_property
    def ordinary(self) -> ProbabilityQuestion:
        return self._asked_of(self.fitting.rounds[-1])

    @property
    def checked_model(self) -> Model:
        return self.ordinary.model

    @property
    def prompt(self) -> Inline:
        return self.fitting.asking_for(tree.Probability(self.events, self.given))

    def solve(self) -> Answer:
        answer = self.ordinary.answer
        values = answer.cells.values() if isinstance(answer, Distribution) else [answer.value]
        if any(value.free_symbols for value in values):
            raise SymbpgmError(
                "this depends on a row of a table that the data never show, so it is undefined. Add a prior."
            )
        if not self.fitting.rounds[-1].is_rounded:
            return answer
        note = say("em-rounded", digits=estimation.EXACT_DIGITS, places=estimation.ROUNDED_PLACES)
        warnings.warn(str(note), SymbpgmWarning, stacklevel=2)
        return Stated(answer.value, [*answer.blocks(), Paragraph(note)], answer.data(), answer)

    def claims(self) -> Iterable[Claim]:
        return [*self.fitting.equations, *self.answer.marked.claims()]

    def explain(self) -> Iterable[Block]:
        yield from self.fitting.explain()
        yield step(rules.METHOD, say("under-the-fit"))
        yield from self.ordinary.explain()

    def mistakes(self) -> Iterator[Mistake]:
        yield from self.ordinary.mistakes()
        if self.fitting.prior:
            sentence = say("mistake-no-pseudo-counts")
            yield Mistake(
                "prior-forgotten", sentence, lambda: self._asked_of(self.fitting.fitted(Fraction(0))[-1]).answer
            )
