"""`baum_welch(W2=rain | W1=sun; yes, no)`: the tied tables after one step."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.named import Derived
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Inline, Paragraph, equation, step, table
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.temporal import chains
from symbpgm.inference.temporal.baum_welch import Passes
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import Chain, HiddenMarkovModel, symbols_of
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.fits import IsTiedEstimate
from symbpgm.proof.findings.probabilities import value_is
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.folding import MOST_ROWS, brief, first_shown, is_readable
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.questions.temporal.hidden_markov import Observed, read_observations
from symbpgm.questions.temporal.trellis import MOST_TIMES, Trellis
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class BaumWelch(Question):
    """One entry, one table, or with only the observations all three tables."""

    observed: Observed
    entry: tree.Probability | None = None

    names = ("baum_welch",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        if not isinstance(setup.model, HiddenMarkovModel) or not setup.model.chain.emitted:
            raise SymbpgmError("baum_welch needs tied tables, so write the model with the key 'hmm'.")
        parser.expect("(")
        entry = None
        if ";" in parser.text:
            events = as_declared(parser.events())
            entry = tree.Probability(events, as_declared(parser.events()) if parser.take("|") else ())
            parser.expect(";")
        observed = read_observations(parser, setup.model.chain)
        parser.expect(")")
        return cls(setup, observed, entry)

    def validate(self) -> None:
        if not self.observed.states:
            raise SymbpgmError("baum_welch needs at least one observation.")
        if self.entry is None:
            return
        (child, *others), given = tree.mentioned(*self.entry.events), tree.mentioned(*self.entry.given)
        parents = self.model.conditionals[child].parents
        is_plain = all(isinstance(each, Var | tree.Is) for each in self.entry.children())
        if others or not is_plain or given not in ((), parents):
            wanted = f"{child} | {parents[0]}" if parents else child
            raise SymbpgmError(
                f"name an entry of one table, as in baum_welch({wanted}; ...), each with or without a state."
            )

    @property
    def chain(self) -> Chain:
        return chains.chain_of(self.model)

    @cached_property
    def passes(self) -> Passes:
        return Passes(self.model, self.chain.hidden[: self.observed.now + 1], self.chain.emitted, self.observed.states)

    @cached_property
    def tables(self) -> list[Factor]:
        if self.entry:
            return [self.model.conditionals[tree.mentioned(self.entry)[0]]]
        names = (*self.passes.hidden[:2], next(iter(self.chain.emitted.values())))
        return [self.model.conditionals[name] for name in names]

    def _kind(self, table: Factor) -> str:
        if not table.parents:
            return "initial"
        return "transition" if table.child in self.chain.hidden else "emission"

    def _uses(self, table: Factor) -> Words:
        """The variables whose table it is, as far as they bear on the counts."""
        hidden = self.passes.hidden
        return {"initial": hidden[:1], "transition": hidden[1:], "emission": tuple(self.observed.states)}[
            self._kind(table)
        ]

    @property
    def _fixed(self) -> dict[str, str]:
        return tree.states_of(self.entry.children()) if self.entry else {}

    def _rows(self, table: Factor) -> list[Words]:
        return [row for row in table.rows() if self._fixed.items() <= set(zip(table.scope, row, strict=True))]

    def _row_total(self, table: Factor, row: Words, passes: Passes) -> Expr:
        return passes.total(
            passes.count(self._kind(table), (*row[:-1], state)) for state in table.variables[table.scope[-1]]
        )

    def _estimates(self, table: Factor, passes: Passes) -> dict[Words, Expr]:
        found = {}
        for row in self._rows(table):
            if (total := self._row_total(table, row, passes)) != 0:
                found[row] = passes.total([passes.count(self._kind(table), row) / total])
        if not found:
            raise SymbpgmError(
                "under these observations that row of the table is never used, so its estimate is undefined."
            )
        return found

    @cached_property
    def estimates(self) -> dict[Factor, dict[Words, Expr]]:
        def work() -> dict[Factor, dict[Words, Expr]]:
            return {each: self._estimates(each, self.passes) for each in self.tables}

        return deadlines.within(self.strategy.limits.seconds, "the step of Baum–Welch", work)

    def _name(self, table: Factor, states: Mapping[str, str]) -> Node:
        """P' is the table after the step."""
        child, *parents = map(tree.arguments_at(states), (table.scope[-1], *table.parents))
        return tree.Row((tree.Apply("P'", (tree.Row((child, "|", *parents)) if parents else child,)),))

    def _part(self, table: Factor, values: Mapping[Words, Expr]) -> Answer:
        free = [name for name in table.scope if name not in self._fixed]
        cells = {
            tuple(state for name, state in zip(table.scope, row, strict=True) if name in free): value
            for row, value in values.items()
        }
        if not free:
            return Derived(symbols_of(self.model), self._name(table, self._fixed), cells[()])
        asked, context = (
            tuple(name for name in free if name == table.child),
            tuple(name for name in free if name != table.child),
        )
        return Distribution(self.model, self._name(table, self._fixed), asked, cells, context)

    def _shaped(self, estimates: Mapping[Factor, Mapping[Words, Expr]]) -> Answer:
        parts = {self._kind(each): self._part(each, values) for each, values in estimates.items()}
        return next(iter(parts.values())) if self.entry else Several(parts)

    @property
    def prompt(self) -> Inline:
        wanted = self._name(self.tables[0], self._fixed) if self.entry else say("every-table")
        return say("find-baum-welch", wanted=wanted, evidence=tree.events_of(self.observed.states))

    def solve(self) -> Answer:
        return self._shaped(self.estimates)

    def conditions(self) -> Iterable[Expr]:
        totals = (self._row_total(each, row, self.passes) for each, values in self.estimates.items() for row in values)
        return [
            each for value in (self.passes.likelihood, *totals) for each in nonzero_conditions(value, self.model.domain)
        ]

    def claims(self) -> Iterable[Claim]:
        parts = self.answer.parts.values() if isinstance(self.answer, Several) else [self.answer]
        for (each, rows), part in zip(self.estimates.items(), parts, strict=True):
            values = part.cells.values() if isinstance(part, Distribution) else [part.value]
            for row, value in zip(rows, values, strict=True):
                yield IsTiedEstimate(self._uses(each), self.observed.states, row, value)

    def explain(self) -> Iterable[Block]:
        hidden, evidence = self.passes.hidden, tree.events_of(self.observed.states)
        yield step(rules.METHOD, say("baum-welch-method"))
        forward = Trellis(self.model, self.observed.states)
        yield from forward.forward(hidden)
        likelihood = tree.Probability(evidence)
        adding = forward.adding(likelihood) if forward.complete else None
        yield step(rules.SUM_RULE, say("add-last"), adding, claims=[value_is(likelihood, self.passes.likelihood)])
        yield from Trellis(self.model, self.observed.states).backward(hidden[::-1])
        for each in self.tables:
            yield self._expected_counts(each)
            claims = [
                claim
                for claim in self.conclusion
                if isinstance(claim, IsTiedEstimate) and claim.children == self._uses(each)
            ]
            lines = [self._division(each, row, value) for row, value in list(self.estimates[each].items())[:MOST_ROWS]]
            yield step(rules.M_STEP, say(f"re-estimate-{self._kind(each)}"), *lines, claims=claims)

    def _shown(self, value: Expr) -> Node:
        return from_sympy(value, self.model.decimals)

    def _expected_counts(self, own: Factor) -> Block:
        """The posteriors at each time, for the rows of the table that are needed."""
        kind, passes, evidence = self._kind(own), self.passes, tree.events_of(self.observed.states)
        olds = list(dict.fromkeys(row[0] for row in self.estimates[own]))
        columns = list(itertools.product(olds, passes.states)) if kind == "transition" else [(state,) for state in olds]
        times = {"initial": [0], "transition": range(len(passes.hidden) - 1)}.get(kind) or [
            time for time, name in enumerate(passes.hidden) if passes.observation(name)
        ]
        rows: list[tuple[Inline, ...]] = []
        claims = []
        for time in times[:MOST_TIMES]:
            values = [
                passes.xi(time, *column) if kind == "transition" else passes.gamma(time, *column) for column in columns
            ]
            for column, value in zip(columns, values, strict=True):
                claims.append(
                    value_is(tree.Probability(tuple(map(tree.Is, passes.hidden[time:], column)), evidence), value)
                )
            seen = [tree.State(passes.observation(passes.hidden[time]) or "")] if kind == "emission" else []
            rows.append(
                (
                    Var(passes.hidden[time]),
                    *seen,
                    *(brief(value) if value.is_Rational else self._shown(value) for value in values),
                )
            )
        letter = "xi" if kind == "transition" else "gamma"
        heads = (tree.Apply(letter, tuple(map(tree.State, column))) for column in columns)
        listing = table(
            (say("column-variable"), *([say("column-observed")] if kind == "emission" else []), *heads), rows
        )
        sentence = say("posterior-of-moves" if kind == "transition" else "posterior-of-states")
        is_small = len(columns) <= MOST_TIMES and all(
            is_readable(cell) for row in rows for cell in row if isinstance(cell, Node)
        )
        folded = Paragraph(say("numbers-folded"))
        return step(
            rules.E_STEP, sentence, listing if is_small else folded, first_shown(len(times), MOST_TIMES), claims=claims
        )

    def _division(self, own: Factor, row: Words, value: Expr) -> Block:
        name = self._name(own, dict(zip(own.scope, row, strict=True)))
        count, total = self.passes.count(self._kind(own), row), self._row_total(own, row, self.passes)
        quotient, result = tree.Quotient(self._shown(count), self._shown(total)), self._shown(value)
        if not is_readable(result):
            return Paragraph(say("numbers-folded"))
        between = [quotient] if total != 1 and is_readable(quotient) else []
        return equation(name, *between, result, approximation=approximation(value))

    def _by(self, estimate: Callable[[Factor, Words], Expr]) -> Answer:
        values = {each: {row: estimate(each, row) for row in rows} for each, rows in self.estimates.items()}
        if any(value.has(sympy.nan, sympy.zoo) for rows in values.values() for value in rows.values()):
            raise SymbpgmError("there is no such value.")
        return self._shaped(values)

    def _over_all_times(self, own: Factor, row: Words) -> Expr:
        if self._kind(own) != "transition":
            return self.estimates[own][row]
        visits = (self.passes.gamma(time, row[0]) for time in range(len(self.passes.hidden)))
        return self.passes.count("transition", row) / self.passes.total(visits)

    def _one_time(self, own: Factor, row: Words) -> Expr:
        if self._kind(own) != "transition":
            return self.estimates[own][row]
        return self.passes.xi(0, *row) / self.passes.gamma(0, row[0])

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("last-time-counted", say("mistake-last-time-counted"), lambda: self._by(self._over_all_times))
        yield Mistake("tables-not-tied", say("mistake-tables-not-tied"), lambda: self._by(self._one_time))
        yield Mistake(
            "not-normalized",
            say("mistake-expected-count"),
            lambda: self._by(lambda own, row: self.passes.count(self._kind(own), row)),
        )
        yield Mistake("evidence-ignored", say("mistake-old-table"), lambda: self._by(lambda own, row: own[row]))
