"""The steps of one run of elimination or enumeration, from the tables that the executor produced."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from symbpgm.document.blocks import Block, Equation, Paragraph, ShownStep, ValueRow, Values, equation, step, table
from symbpgm.inference.discrete.marginal import MOST_STEPS, Marginal, rows_of
from symbpgm.inference.discrete.maxima import best_states
from symbpgm.inference.model_graph import ancestral_order, factors_of
from symbpgm.kernel import plan as plans
from symbpgm.kernel.tables import Table
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions.pictures import picture
from symbpgm.support.wording import say

# Past these a derivation is folded, since nobody would read it.
MOST_ROWS, MOST_TERMS, MOST_CELLS, LONGEST_CELL, MOST_SUMMARY = 32, 24, 20_000, 110, 40


def names(variables: Iterable[str], most: int = 20) -> list[object]:
    found: list[object] = list(map(Var, variables))
    return found if len(found) <= most else [*found[: most - 2], say("others", count=len(found) - most + 2)]


class Worked:
    """Explains a marginal. `numbers` hands out the subscripts of new factors, which two runs may share."""

    def __init__(self, run: Marginal, numbers: Iterator[int] | None = None) -> None:
        self.run, self.model = run, run.model
        self._numbers = numbers or itertools.count(1)
        self.variables = tuple(map(self.var, run.keep))
        events = (*self.variables, *map(self.var, run.maximized), *run.events)
        whole = tree.Probability(events, (), "P" if self.model.normalized else "P̃") if events else tree.Z
        self.subject = tree.summed(map(self.var, run.maximized), whole, "max")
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
        taken = self.model.vocabulary
        for planned in () if self.enumerates else self.run.plan.steps:
            name = next(
                f"tau{n}"
                for n in self._numbers
                if f"tau{n}" not in (*taken.factors, *taken.parameters, *taken.variables)
            )
            found.append(tree.Apply(name, tuple(map(self.var, planned.scope))))
        return found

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

    def afterwards(self) -> Iterator[ShownStep]:
        """What else the method gives, once the answer is found."""
        return iter(())

    def steps(self) -> Iterator[ShownStep]:
        if not self.is_small:
            yield from self._summary()
            return
        yield from self._opening()
        if self.enumerates:
            yield from self._enumeration()
            return
        nested = self._nested()
        if nested != self._flat(self.run.factors):
            yield step(
                say("push-maxima" if self.run.maximize else "push-sums"), equation(self.subject, nested, continues=True)
            )
        live = list(range(len(self.run.factors)))
        for number, planned in enumerate(self.run.plan.steps):
            live = [held for held in live if held not in planned.inputs] + [len(self.run.factors) + number]
            yield self._elimination(number, planned, live)

    def _flat(self, factors: Sequence[Factor], barren: Sequence[str] = ()) -> Node:
        body = tree.product(factor.node(self.argument) for factor in factors)
        order = (*self.run.hidden, *self.run.maximize) if self.enumerates else self.run.plan.order
        if len(order) + len(barren) > 4 or self.enumerates:
            body = tree.summed(map(self.var, (*self.run.hidden, *barren)), body)
            return tree.summed(map(self.var, self.run.maximize), body, "max")
        for name in (*barren, *order):
            body = tree.Sum((self.var(name),), body, "max" if name in self.run.maximize else "sum")
        return body

    def _opening(self) -> Iterator[ShownStep]:
        run, model = self.run, self.model
        barren = [name for name in reversed(ancestral_order(model)) if name in run.barren] if run.barren else []
        whole = len(model.variables) <= MOST_STEPS
        summed = names(name for name in model.variables if name in run.hidden or name in barren)
        source = say({"bayesian": "from-graph", "joint": "from-joint"}.get(model.kind, "from-potentials"))
        title = say("sum-hidden", source=source, hidden=summed, n=len(summed)) if summed else source
        indicators = [factor for factor in run.factors if factor.event]
        note = Paragraph(say("indicator", example=indicators[0].node())) if indicators else None
        if barren and not whole:
            yield step(say("barren-many", barren=names(barren), n=len(barren)))
            yield step(source, equation(self.subject, self._flat(run.factors)), note)
            return
        first = self._flat([*factors_of(model), *indicators], barren)
        marked = picture(model, observed=tree.mentioned(*run.events), asked=run.keep + run.maximize)
        yield step(title, equation(self.subject, first) if first != self.subject else None, note, marked)
        if barren:
            sums = [tree.Sum((self.var(name),), model.conditionals[name].node(self.argument)) for name in barren]
            reason = say(
                "barren", barren=names(barren), n=len(barren), sums=[tree.Row((s, "=", tree.ONE)) for s in sums]
            )
            yield step(reason, equation(self.subject, self._flat(run.factors), continues=True))

    def _nested(self) -> Node:
        parts = self.nodes[: len(self.run.factors)]
        for planned in self.run.plan.steps:
            parts.append(self._definition(planned, parts))
        return tree.product(parts[held] for held in self.run.plan.left)

    def _definition(self, planned: plans.Elimination, parts: Sequence[Node]) -> Node:
        body = tree.product(parts[held] for held in planned.inputs)
        return tree.Sum((self.var(planned.variable),), body, "max" if planned.maximize else "sum")

    def _elimination(self, number: int, planned: plans.Elimination, live: list[int]) -> ShownStep:
        head = self.nodes[live[-1]]
        blocks: list[Block | None] = [Equation((head, self._definition(planned, self.nodes)), defines=True)]
        if self.shows_numbers:
            blocks.append(self._table(number, planned, head))
        else:
            blocks.append(Paragraph(say("product-size", cells=planned.cells)))
        if number + 1 < len(self.run.plan.steps):
            blocks.append(Paragraph(say("left", factors=tuple(self.nodes[held] for held in live))))
            blocks.append(self._remaining_graph(number, live))
        return step(say("maximize" if planned.maximize else "eliminate", variable=Var(planned.variable)), *blocks)

    def _remaining_graph(self, number: int, live: list[int]) -> Block | None:
        scopes = [*self.run.scopes, *(planned.scope for planned in self.run.plan.steps)]
        original = {frozenset(pair) for scope in self.run.scopes for pair in itertools.combinations(scope, 2)}
        pairs = [pair for held in live for pair in itertools.combinations(scopes[held], 2)]
        order = self.run.plan.order[: number + 1]
        return picture(
            self.model,
            say("graph-after", variable=Var(order[-1])),
            edges=pairs,
            directed=False,
            added=[pair for pair in pairs if frozenset(pair) not in original],
            observed=self.run.fixed,
            asked=self.run.keep,
            gone=(*order, *self.run.barren),
        )

    def cell(self, held: int, states: Mapping[str, str]) -> Node:
        if held < len(self.run.factors):
            return self.run.factors[held].shown({**states, **self.run.fixed}, self.model.decimals)
        return self.entry(self.run.trace[held], states)

    def entry(self, source: Table, states: Mapping[str, str]) -> Node:
        cell = source.at({name: self.model.variables[name].index(states[name]) for name in source.scope})
        return from_sympy(self.run.value(cell, source), self.model.decimals)

    def _assignments(self, variables: Sequence[str]) -> list[dict[str, str]]:
        return [dict(zip(variables, row, strict=True)) for row in rows_of(self.model, variables)]

    def _table(self, number: int, planned: plans.Elimination, head: Node) -> Block:
        count = planned.cells // self.model.sizes[planned.variable]
        if count > MOST_ROWS:
            return Paragraph(say("table-folded", rows=count))
        rows = []
        for states in self._assignments(planned.scope):
            choices = self.model.variables[planned.variable]
            terms = [
                tree.product(
                    (self.cell(held, {**states, planned.variable: state}) for held in planned.inputs), dotted=True
                )
                for state in (choices if len(choices) * len(planned.inputs) <= MOST_TERMS else ())
            ]
            arithmetic, note = tree.add(terms) if terms else None, None
            if planned.maximize:
                index = {name: self.model.variables[name].index(state) for name, state in states.items()}
                winners = best_states(self.run, number, planned, index)
                arithmetic, note = terms[winners[0]] if terms else None, tuple(tree.State(choices[i]) for i in winners)
            value = self.cell(len(self.run.factors) + number, states)
            rows.append(ValueRow(tuple(states.values()), (value,), arithmetic, note=note))
        pointer = say("best-state", variable=self.var(planned.variable)) if planned.maximize else None
        return values(tuple(map(self.var, planned.scope)), (head,), rows, pointer)

    def _enumeration(self) -> Iterator[ShownStep]:
        scope, factors = self.run.keep + self.run.hidden, self.run.factors
        count = math.prod(self.model.sizes[name] for name in scope)
        if not self.run.hidden or not self.model.has_numbers:
            return
        if count > 2 * MOST_ROWS:
            yield step(say("enumerate"), Paragraph(say("table-folded", rows=count)))
            return
        nodes, rows = self.nodes, []
        energies = [factor.energy for factor in factors if factor.energy]
        by_factor = not self.model.normalized and 1 < len(factors) <= 6 and not energies
        columns = nodes * by_factor
        if energies:
            columns = [tree.add(term.node(self.argument) for term in energies)]
        for states in self._assignments(scope):
            cells = [self.cell(held, states) for held in range(len(factors))]
            shown = cells * by_factor
            if energies:
                total = sum(term.entries[term.index({**states, **self.run.fixed})] for term in energies)
                shown = [from_sympy(total, self.model.decimals)]
            arithmetic = None if columns else tree.product(cells, dotted=True)
            rows.append(ValueRow(tuple(states.values()), (*shown, self.entry(self.run.joint, states)), arithmetic))
        events = (*map(self.var, scope), *self.run.events)
        weight = tree.Probability(events, (), "P" if self.model.normalized else "P̃")
        yield step(say("enumerate"), values(tuple(map(self.var, scope)), (*columns, weight), rows))

    def last_step(self) -> tuple[object, list[Block]]:
        """The title and the blocks that give the subject's own values."""
        run = self.run
        adding = self.enumerates and bool(run.hidden)
        title = say("add-rows") if adding else say("multiply-left" if self.is_small else "the-result")
        shown = self.subject if self.result == self.subject else self.result
        opening = [equation(self.subject, shown)] * (shown != self.subject and bool(run.keep))
        if not self.model.has_numbers:
            return title, [equation(self.subject, shown)] * (shown != self.subject)
        if run.table.cells.size > MOST_ROWS:
            return title, [*opening, Paragraph(say("table-folded", rows=run.table.cells.size))]
        rows = [
            ValueRow(tuple(states.values()), (self.entry(run.table, states),), self._arithmetic(states))
            for states in self._assignments(run.keep)
        ]
        if run.keep:
            return title, [*opening, values(self.variables, (self.subject,), rows)]
        sides = dict.fromkeys([self.subject, shown, *filter(None, [rows[0].arithmetic]), rows[0].values[0]])
        return title, [equation(*sides)] if is_readable(*sides) else [Paragraph(say("numbers-folded"))]

    def _arithmetic(self, states: Mapping[str, str]) -> Node | None:
        if self.enumerates and self.run.hidden:
            if math.prod(self.model.sizes[name] for name in self.run.hidden) > MOST_TERMS:
                return None
            return tree.add(
                self.entry(self.run.joint, {**states, **rest}) for rest in self._assignments(self.run.hidden)
            )
        if not self.shows_numbers:
            return None
        cells = [self.cell(held, states) for held in self.run.plan.left]
        return tree.product((cell for cell in cells if len(cells) <= 5 or cell != tree.ONE), dotted=True)

    def _summary(self) -> Iterator[ShownStep]:
        run = self.run
        if run.barren:
            yield step(say("barren-many", barren=names(run.barren), n=len(run.barren)))
        if self.enumerates:
            yield step(say("enumerate"), Paragraph(say("table-folded", rows=run.joint.cells.size)))
            return
        if run.implied:
            states = [tree.Is(*pair) for pair in run.implied.items()]
            yield step(
                say("implied", states=tuple(states[:12] + [say("others", count=len(states) - 12)] * (len(states) > 12)))
            )
        plan, rows = run.plan, []
        for number, planned in enumerate(plan.steps):
            if number < MOST_SUMMARY - 10 or number >= len(plan.steps) - 10:
                scope = tuple(names(planned.scope, 8))
                rows.append((number + 1, Var(planned.variable), len(planned.inputs), planned.cells, scope))
        header = map(say, ("column-step", "column-variable", "column-joined", "column-cells", "column-new-scope"))
        yield step(
            say("summary", subject=self.subject, factors=len(run.factors), steps=len(plan.steps)),
            table(header, rows) if rows else None,
            Paragraph(say("steps-folded", count=len(plan.steps) - len(rows))) if len(rows) < len(plan.steps) else None,
            Paragraph(say("summary-note", cells=plan.largest)),
        )


def is_readable(*nodes: Node) -> bool:
    """Whether no number is too long to follow, and no formula fills a page."""
    numbers = (part for node in nodes for part in node.walk() if isinstance(part, tree.Number))
    return all(len(part.text) <= LONGEST_CELL // 2 for part in numbers) and all(len(text(node)) < 600 for node in nodes)


def values(
    variables: tuple[Var, ...], columns: tuple[Node, ...], rows: Sequence[ValueRow], note: object = None
) -> Block:
    """A table of values, without arithmetic that repeats the value or runs too long, and folded if the values do."""
    if not is_readable(*(value for row in rows for value in row.values)):
        return Paragraph(say("numbers-folded"))
    worked = [row.arithmetic for row in rows if row.arithmetic and row.arithmetic != row.values[-1]]
    if not worked or any(len(text(arithmetic)) > LONGEST_CELL for arithmetic in worked):
        rows = [ValueRow(row.states, row.values, None, row.approximation, row.note) for row in rows]
    if not variables and len(columns) == 1 and note is None:
        return equation(columns[0], *filter(None, [rows[0].arithmetic]), rows[0].values[0], continues=True)
    return Values(variables, columns, tuple(rows), note)
