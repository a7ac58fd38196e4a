"""The steps of one run of elimination or enumeration, from the tables that the executor produced."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from sympy import Expr

from symbpgm.document.blocks import (
    Block,
    Equation,
    Inline,
    Paragraph,
    ShownStep,
    ValueRow,
    equation,
    step,
    table,
    without_arithmetic,
)
from symbpgm.inference.discrete.marginal import MOST_STEPS, Marginal, rows_of
from symbpgm.inference.discrete.maxima import best_states
from symbpgm.inference.model_graph import ancestral_order, factors_of
from symbpgm.kernel.plan import Elimination
from symbpgm.kernel.tables import Table, kernel_of
from symbpgm.model.factor import EventFactor, Expert, Factor
from symbpgm.notation import facts, tree
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.findings.sizes import EliminationSizes
from symbpgm.proof.steps import Claim
from symbpgm.questions.discrete.candidates import MOST_CANDIDATES, Candidate, candidates_table
from symbpgm.questions.discrete.short_table_steps import short_table_steps
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, is_readable, names, values
from symbpgm.questions.pictures import Square, picture, square_label, squares_picture
from symbpgm.questions.question import weight_of
from symbpgm.support.wording import Text, say

# Past these a derivation is folded, since nobody would read it.
MOST_CELLS = 20_000
MOST_SUMMARY = 40
_LAST_SUMMARIZED = 10
_SOURCES = {"bayesian": "from-graph", "joint": "from-joint"}


class Worked:
    """Explains a marginal. `numbers` hands out the subscripts of new factors, which two runs may share."""

    def __init__(self, run: Marginal, numbers: Iterator[int] | None = None) -> None:
        self.run = run
        self.model = run.model
        self._numbers = numbers or itertools.count(1)
        self.variables = tuple(map(self.var, run.keep))
        maximized = tuple(map(self.var, run.maximized))
        self.subject = tree.summed(maximized, weight_of(self.model, (*self.variables, *maximized, *run.events)), "max")
        self.enumerates = run.strategy.method == "enumeration"

    def var(self, name: str) -> Var:
        return self.model.vocabulary.placeholder(name)

    def argument(self, name: str) -> Node:
        return tree.Is(name, self.run.fixed[name]) if name in self.run.fixed else self.var(name)

    @cached_property
    def is_small(self) -> bool:
        return not self.run.is_large

    @cached_property
    def shows_numbers(self) -> bool:
        return self.model.has_numbers and self.is_small and self.run.plan.cost <= MOST_CELLS

    @cached_property
    def nodes(self) -> list[Node]:
        """How each table of the plan is written."""
        found = [factor.node(self.argument) for factor in self.run.factors]
        if self.enumerates:
            return found
        for name, planned in zip(self._new_names, self.run.plan.steps, strict=True):
            found.append(tree.Apply(name, tuple(map(self.var, planned.scope))))
        return found

    @cached_property
    def _new_names(self) -> list[str]:
        vocabulary = self.model.vocabulary
        taken = {*vocabulary.factors, *vocabulary.parameters, *vocabulary.variables}
        unused = (f"tau{n}" for n in self._numbers if f"tau{n}" not in taken)
        return [next(unused) for _ in self.run.plan.steps]

    @property
    def result(self) -> Node:
        """What the subject has come to after the steps."""
        if self.enumerates or not self.is_small:
            return self.subject
        return tree.product(self.nodes[held] for held in self.run.plan.left)

    @property
    def backwards(self) -> list[str]:
        """The order in which back-pointers are followed."""
        return list(reversed(self.run.plan.order))

    @cached_property
    def sizes(self) -> Claim:
        run = self.run
        events = (*run.events, *tree.events_of(run.implied))
        scopes = [planned.scope for planned in run.plan.steps]
        is_narrowed = any(size != self.model.sizes[name] for name, size in run.plan.sizes.items())
        return EliminationSizes(run.keep, events, run.plan.order, scopes, None if is_narrowed else run.plan.largest)

    @cached_property
    def outcome(self) -> Claim:
        """What the subject comes to, which holds even where it is too long to show."""
        if not self.model.has_numbers:
            return Equal(self.subject, self.result) if self.is_small else self.sizes
        cells = map(self.run.value, self.run.table.cells.flat)
        return ValuesAre(self.subject, self.run.keep, dict(zip(rows_of(self.model, self.run.keep), cells, strict=True)))

    def afterwards(self) -> Iterator[ShownStep]:
        """What else the method gives, once the answer is found."""
        return iter(())

    def steps(self) -> Iterator[ShownStep]:
        if not self.is_small:
            yield from self._summary()
            return
        yield from short_table_steps(self.model, self.run.factors, self.run.fixed)
        yield from self._opening()
        if self.enumerates:
            yield from self._enumeration()
            return
        nested = self._nested()
        if nested != self._flat(self.run.factors):
            sentence = say("push-maxima" if self.run.maximize else "push-sums")
            yield step(rules.DISTRIBUTE, sentence, equation(self.subject, nested, continues=True))
        live = list(range(len(self.run.factors)))
        for number, planned in enumerate(self.run.plan.steps):
            live = [held for held in live if held not in planned.inputs] + [len(self.run.factors) + number]
            yield self._elimination(number, planned, live)

    def _over(self, variables: Sequence[str], body: Node) -> Node:
        """A sum or a maximum for each variable, with the first innermost."""
        for name in variables:
            body = tree.Sum((self.var(name),), body, "max" if name in self.run.maximize else "sum")
        return body

    def _flat(self, factors: Sequence[Factor], barren: Sequence[str] = ()) -> Node:
        """The formula before any sum is pushed in: Σ … Σ of the product of all the factors."""
        body = tree.product(factor.node(self.argument) for factor in factors)
        if self.enumerates or len(self.run.plan.order) + len(barren) > 4:
            body = tree.summed(map(self.var, (*self.run.hidden, *barren)), body)
            return tree.summed(map(self.var, self.run.maximize), body, "max")
        return self._over((*barren, *self.run.plan.order), body)

    def _barren_claim(self) -> Claim:
        run = self.run
        return facts.Barren(run.barren, (*run.keep, *run.maximized, *tree.mentioned(*run.events)))

    def _opening(self) -> Iterator[ShownStep]:
        run, model = self.run, self.model
        barren = [name for name in reversed(ancestral_order(model)) if name in run.barren] if run.barren else []
        source = say(_SOURCES.get(model.kind, "from-potentials"))
        indicators = [factor for factor in run.factors if isinstance(factor, EventFactor)]
        note = Paragraph(say("indicator", example=indicators[0].node())) if indicators else None
        if barren and len(model.variables) > MOST_STEPS:
            yield barren_step(barren, self._barren_claim())
            yield step(rules.FACTORIZATION, source, equation(self.subject, self._flat(run.factors)), note)
            return
        summed = names(name for name in model.variables if name in run.hidden or name in barren)
        title = say("sum-hidden", source=source, hidden=summed, n=len(summed)) if summed else source
        first = self._flat([*factors_of(model), *indicators], barren)
        marked = picture(model, observed=tree.mentioned(*run.events), asked=run.keep + run.maximize)
        if first == self.subject:
            yield step(rules.FACTORIZATION, title, note, marked, claims=[Equal(self.subject, first)])
        else:
            yield step(rules.FACTORIZATION, title, marked, note, equation(self.subject, first))
        if barren:
            sums = [
                Equal(tree.Sum((self.var(name),), model.conditionals[name].node(self.argument)), tree.ONE)
                for name in barren
            ]
            yield step(
                rules.BARREN,
                say("barren", barren=names(barren), n=len(barren), sums=sums),
                equation(self.subject, self._flat(run.factors), continues=True),
                claims=[self._barren_claim(), *sums],
            )

    def _nested(self) -> Node:
        """The formula with each sum pushed in, past the factors that do not mention its variable."""
        parts = self.nodes[: len(self.run.factors)]
        for planned in self.run.plan.steps:
            parts.append(self._definition(planned, parts))
        return tree.product(parts[held] for held in self.run.plan.left)

    def _definition(self, planned: Elimination, parts: Sequence[Node]) -> Node:
        return self._over([planned.variable], tree.product(parts[held] for held in planned.inputs))

    def _elimination(self, number: int, planned: Elimination, live: list[int]) -> ShownStep:
        """One new factor τ: the product of those that mention a variable, summed or maximized over it."""
        head = self.nodes[live[-1]]
        blocks: list[Block | None] = [Equation((head, self._definition(planned, self.nodes)), defines=True)]
        claims = []
        if self.shows_numbers and planned.maximize and planned.cells <= MOST_CANDIDATES:
            blocks += [self._candidates(number, planned), without_arithmetic(self._table(number, planned, head))]
        elif self.shows_numbers:
            blocks.append(self._table(number, planned, head))
        else:
            blocks.append(Paragraph(say("product-size", cells=planned.cells)))
            claims.append(self.sizes)
        if number + 1 < len(self.run.plan.steps):
            blocks.append(Paragraph(say("left", factors=tuple(self.nodes[held] for held in live))))
            blocks.append(self._factor_graph(number, live))
        variable = Var(planned.variable)
        if planned.maximize:
            return step(rules.MAX_OUT, say("maximize", variable=variable), *blocks, claims=claims)
        return step(rules.SUM_OUT, say("eliminate", variable=variable), *blocks, claims=claims)

    def _factor_graph(self, number: int, live: list[int]) -> Block | None:
        """A new factor stands where the variable stood that it replaces."""
        run = self.run
        own = [
            Square(f"\n{held}", square_label(factor, self.argument), run.scopes[held])
            for held, factor in enumerate(run.factors)
        ]
        made = [
            Square(planned.variable, tree.Apply(name), planned.scope)
            for name, planned in zip(self._new_names, run.plan.steps, strict=True)
        ]
        squares = own + made
        caption = say("graph-after", variable=Var(run.plan.order[number]))
        return squares_picture(self.model, [squares[held] for held in live], own, caption, asked=run.keep)

    def cell(self, held: int, states: Mapping[str, str]) -> Node:
        if held < len(self.run.factors):
            return self.run.factors[held].shown({**states, **self.run.fixed}, self.model.decimals)
        return self.entry(self.run.trace[held], states)

    def entry(self, source: Table, states: Mapping[str, str]) -> Node:
        cell = source.at(self.indices({name: states[name] for name in source.scope}))
        return from_sympy(self.run.value(cell, source), self.model.decimals)

    def indices(self, states: Mapping[str, str]) -> dict[str, int]:
        return {name: self.model.variables[name].index(state) for name, state in states.items()}

    def _assignments(self, variables: Sequence[str]) -> list[dict[str, str]]:
        return [dict(zip(variables, row, strict=True)) for row in rows_of(self.model, variables)]

    def _table(self, number: int, planned: Elimination, head: Node) -> Block:
        count = planned.cells // self.model.sizes[planned.variable]
        if count > MOST_ROWS:
            return Paragraph(say("table-folded", rows=count))
        rows = [self._eliminated_row(number, planned, states) for states in self._assignments(planned.scope)]
        pointer = say("best-state", variable=self.var(planned.variable)) if planned.maximize else None
        return values(tuple(map(self.var, planned.scope)), (head,), rows, pointer)

    def _candidates(self, number: int, planned: Elimination) -> Block:
        found = []
        for kept in self._assignments(planned.scope):
            winners = best_states(self.run, number, planned, self.indices(kept))
            for index, chosen in enumerate(self._assignments([planned.variable])):
                states = kept | chosen
                arithmetic = tree.product((self.cell(held, states) for held in planned.inputs), dotted=True)
                value = self.product_at([self.run.trace[held] for held in planned.inputs], states)
                found.append(
                    Candidate(kept, chosen, arithmetic, from_sympy(value, self.model.decimals), index in winners)
                )
        body = tree.product(self.nodes[held] for held in planned.inputs)
        return candidates_table(body, tuple(map(self.var, (*planned.scope, planned.variable))), found)

    def product_at(self, tables: Sequence[Table], states: Mapping[str, str]) -> Expr:
        index = self.indices(states)
        cell = math.prod(each.at(index) for each in tables)
        return kernel_of(self.model).value(cell, math.prod(each.denominator for each in tables))

    def _eliminated_row(self, number: int, planned: Elimination, states: Mapping[str, str]) -> ValueRow:
        choices = self.model.variables[planned.variable]
        shows_arithmetic = len(choices) * len(planned.inputs) <= MOST_TERMS
        terms = []
        if shows_arithmetic:
            for state in choices:
                at = {**states, planned.variable: state}
                terms.append(tree.product((self.cell(held, at) for held in planned.inputs), dotted=True))
        value = (self.cell(len(self.run.factors) + number, states),)
        if not planned.maximize:
            return ValueRow(tuple(states.values()), value, tree.add(terms) if terms else None)
        winners = best_states(self.run, number, planned, self.indices(states))
        pointers = tuple(tree.State(choices[index]) for index in winners)
        return ValueRow(tuple(states.values()), value, terms[winners[0]] if terms else None, note=pointers)

    def _enumeration(self) -> Iterator[ShownStep]:
        scope = self.run.keep + self.run.hidden
        factors = self.run.factors
        count = math.prod(self.model.sizes[name] for name in scope)
        if not self.run.hidden or not self.model.has_numbers:
            return
        if count > 2 * MOST_ROWS:
            yield self._folded_enumeration(count)
            return
        energies = [factor.as_written for factor in factors if isinstance(factor, Expert)]
        by_factor = not self.model.normalized and 1 < len(factors) <= 6 and not energies
        columns = self.nodes if by_factor else []
        if energies:
            columns = [tree.add(term.node(self.argument) for term in energies)]
        rows = []
        for states in self._assignments(scope):
            cells = [self.cell(held, states) for held in range(len(factors))]
            shown = cells if by_factor else []
            if energies:
                energy = sum(term.entries[term.index({**states, **self.run.fixed})] for term in energies)
                shown = [from_sympy(energy, self.model.decimals)]
            arithmetic = None if columns else tree.product(cells, dotted=True)
            rows.append(ValueRow(tuple(states.values()), (*shown, self.entry(self.run.joint, states)), arithmetic))
        variables = tuple(map(self.var, scope))
        weight = weight_of(self.model, (*variables, *self.run.events))
        listing = values(variables, (*columns, weight), rows)
        yield step(rules.ENUMERATION, say("enumerate"), listing, claims=[Equal(self.subject, self._flat(factors))])

    def _folded_enumeration(self, count: int) -> ShownStep:
        folded = Paragraph(say("table-folded", rows=count))
        return step(
            rules.ENUMERATION, say("enumerate"), folded, claims=[Equal(self.subject, self._flat(self.run.factors))]
        )

    def closing(self) -> ShownStep:
        """The step that gives the subject's own values."""
        title, blocks = self.last_lines()
        return step(rules.MULTIPLY_OUT, say("then-colon", first=title), *blocks, claims=[self.outcome])

    def last_lines(self) -> tuple[Text, list[Block]]:
        run = self.run
        title = say("multiply-left" if self.is_small else "the-result")
        if self.enumerates and run.hidden:
            title = say("add-rows")
        formula: list[Block] = [] if self.result == self.subject else [equation(self.subject, self.result)]
        if not self.model.has_numbers:
            return title, formula
        opening = formula if run.keep else []
        if run.table.cells.size > MOST_ROWS:
            return title, [*opening, Paragraph(say("table-folded", rows=run.table.cells.size))]
        rows = [
            ValueRow(tuple(states.values()), (self.entry(run.table, states),), self._arithmetic(states))
            for states in self._assignments(run.keep)
        ]
        if run.keep:
            return title, [*opening, values(self.variables, (self.subject,), rows)]
        (row,) = rows
        (value,) = row.values
        sides = dict.fromkeys([self.subject, self.result, row.arithmetic or value, value])
        if not is_readable(*sides):
            return title, [Paragraph(say("numbers-folded"))]
        return title, [equation(*sides)]

    def _arithmetic(self, states: Mapping[str, str]) -> Node | None:
        if self.enumerates and self.run.hidden:
            if math.prod(self.model.sizes[name] for name in self.run.hidden) > MOST_TERMS:
                return None
            rows = ({**states, **rest} for rest in self._assignments(self.run.hidden))
            return tree.add(self.entry(self.run.joint, row) for row in rows)
        if not self.shows_numbers:
            return None
        cells = [self.cell(held, states) for held in self.run.plan.left]
        if len(cells) > 5:
            cells = [cell for cell in cells if cell != tree.ONE]
        return tree.product(cells, dotted=True)

    def _summary(self) -> Iterator[ShownStep]:
        run = self.run
        if run.barren:
            yield barren_step(run.barren, self._barren_claim())
        if self.enumerates:
            yield self._folded_enumeration(run.joint.cells.size)
            return
        if run.implied:
            implied = tree.events_of(run.implied)
            shown: list[Inline] = list(implied[:12])
            if len(implied) > 12:
                shown.append(say("others", count=len(implied) - 12))
            same_weight = Equal(weight_of(self.model, (*implied, *run.events)), weight_of(self.model, run.events))
            yield step(rules.ZERO_PROBABILITY, say("implied", states=tuple(shown)), claims=[same_weight])
        plan = run.plan
        rows = [
            (number + 1, Var(planned.variable), len(planned.inputs), planned.cells, tuple(names(planned.scope, 8)))
            for number, planned in enumerate(plan.steps)
            if number < MOST_SUMMARY - _LAST_SUMMARIZED or number >= len(plan.steps) - _LAST_SUMMARIZED
        ]
        header = map(say, ("column-step", "column-variable", "column-joined", "column-cells", "column-new-scope"))
        yield step(
            rules.SUM_OUT,
            say("summary", subject=self.subject, factors=len(run.factors), steps=len(plan.steps)),
            table(header, rows) if rows else None,
            Paragraph(say("steps-folded", count=len(plan.steps) - len(rows))) if len(rows) < len(plan.steps) else None,
            Paragraph(say("summary-note", cells=plan.largest)),
            claims=[self.sizes],
        )


def barren_step(barren: Sequence[str], claim: Claim) -> ShownStep:
    return step(rules.BARREN, say("barren-many", barren=names(barren), n=len(barren)), claims=[claim])
