"""`backward(W1=sun | yes, no)`, and `baum_welch(W2=rain | W1=sun; yes, no)` for the tied tables after one step."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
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
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.temporal import chains
from symbpgm.inference.temporal.baum_welch import Passes
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.factor import Factor
from symbpgm.model.kinds import Chain, HiddenMarkovModel, symbols_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words, bare
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.fits import IsTiedEstimate
from symbpgm.proof.findings.probabilities import value_is
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.folding import MOST_ROWS, brief, first_shown, is_readable
from symbpgm.questions.question import Lettered, Mistake, Question, Setup
from symbpgm.questions.temporal.hidden_markov import Observed, read_observations, transposed
from symbpgm.questions.temporal.trellis import MOST_TIMES, Trellis
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Backward(ProbabilityQuestion):
    """β, the probability of the later observations given a state. It is defined even for a state that cannot occur."""

    observed: Observed | None = None

    names = ("backward",)
    methods = ()
    takes_order = False

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        chain = chains.chain_of(setup.model)
        parser.expect("(")
        (state,) = as_declared([parser.event()])
        parser.expect("|")
        observed = read_observations(parser, chain)
        parser.expect(")")
        if (
            not isinstance(state, Var | tree.Is)
            or (variable := tree.mentioned(state)[0]) not in chain.hidden[: observed.now + 1]
        ):
            raise SymbpgmError(
                "backward takes one hidden variable, at or before the last observation, as in backward(W1=sun | yes, no)."
            )
        later = {chain.emitted.get(each) for each in chain.hidden[chain.hidden.index(variable) + 1 :]}
        events = tree.events_of({each: sign for each, sign in observed.states.items() if each in later})
        return cls(setup, events, (state,), observed)

    @property
    def variable(self) -> str:
        return tree.mentioned(*self.given)[0]

    @property
    def subject(self) -> Node | None:
        return self.node if self.events else None

    @cached_property
    def node(self) -> tree.Probability:
        """With nothing later, it is the probability of the state given itself."""
        return tree.Probability(self.events or self.given, self.given)

    @property
    def prompt(self) -> Inline:
        assert self.observed is not None
        beta = replace(Trellis(self.model, {}).named("beta", self.variable), arguments=self.given)
        return say("find-beta", beta=beta, evidence=tree.events_of(self.observed.states))

    @cached_property
    def checked_model(self) -> Model:
        """Where some state of the variable cannot occur, the chain is started there afresh, from every state alike."""
        chances = Posterior(self.model, (Var(self.variable),), (), self.free_strategy).values
        if all(chance != 0 and not nonzero_conditions(chance, self.model.domain) for chance in chances.values()):
            return self.model
        states = self.model.variables[self.variable]
        uniform = conditional(
            {self.variable: states}, Cells.of([sympy.Rational(1, len(states))] * len(states), [len(states)])
        )
        return replace(
            self.model, factors=tuple(uniform if each.child == self.variable else each for each in self.model.factors)
        )

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.checked_model, self.events, self.given, self.strategy)

    def explain(self) -> Iterable[Block]:
        assert self.observed is not None
        trellis = Trellis(self.model, self.observed.states)
        hidden = trellis.chain.hidden
        yield step(rules.METHOD, say("backward-algorithm"))
        yield from trellis.backward(hidden[hidden.index(self.variable) : self.observed.now + 1][::-1])

    @property
    def lettered(self) -> Sequence[Lettered]:
        """The β of each state, at any time from this one on."""
        assert self.observed is not None
        asked = tree.states_of(self.given).get(self.variable)
        chain = chains.chain_of(self.model)
        times = chain.hidden[chain.hidden.index(self.variable) : self.observed.now + 1]
        if asked is None or len(times) > MOST_TIMES:
            return ()
        tables = [self._beta_at(time, chain) for time in times]
        return [
            Lettered(rf"beta\d*(?:[a-z]\d+)?{bare(state)}", [each[state,] for each in tables], state == asked)
            for state in self.model.variables[self.variable]
        ]

    def _beta_at(self, variable: str, chain: Chain) -> Mapping[Words, Expr]:
        later = {chain.emitted.get(each) for each in chain.hidden[chain.hidden.index(variable) + 1 :]}
        events = tuple(event for event in self.events if tree.mentioned(event)[0] in later)
        if not events:
            return {(state,): sympy.S.One for state in self.model.variables[variable]}
        return replace(self, events=events, given=(Var(variable),)).posterior.values

    def _scaled(self) -> Answer:
        """With β made to sum to 1 over the states."""
        whole = Posterior(self.checked_model, self.events, (Var(self.variable),), self.free_strategy).values
        total = sympy.Add(*whole.values())
        return self.shaped({row: value / total for row, value in self.posterior.values.items()})

    def mistakes(self) -> Iterator[Mistake]:
        assert self.observed is not None
        if not self.events:
            return
        yield Mistake("beta-normalized", say("mistake-beta-normalized"), self._scaled)
        own = chains.chain_of(self.model).emitted.get(self.variable)
        if own in self.observed.states:
            wider = tree.Probability((tree.Is(own, self.observed.states[own]), *self.events), self.given)
            yield Mistake(
                "own-observation", say("mistake-own-observation"), lambda: self._like(wider, model=self.checked_model)
            )
        text = say("mistake-transition-transposed")
        yield Mistake("transposed-table", text, lambda: self._like(self.node, model=transposed(self.model)))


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
