"""Why structure pays: `parameters` and `cost`, table by table against the full joint."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import CORRECT, Answer, Judgement, Reading, incorrect
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import Value, Written, read_value
from symbpgm.document.blocks import Block, Inline, Paragraph, ShownStep, equation, step, table
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.factor import BarePotential, Factor
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary, Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.sizes import Costs, FreeParameters
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.arguments import optional
from symbpgm.questions.folding import MOST_LISTED, first_shown, some
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

_MOST_OVERLAPS = 300_000
_TASKS = ("storage", "inference", "sampling")
_MOST_IN_A_SCOPE = 8


class _Dimension:
    """How many independent functions sums of tables on some scopes can make, by inclusion and exclusion."""

    def __init__(self, sizes: Mapping[str, Expr]) -> None:
        self.sizes = sizes
        self.work = 0

    def gains(self, scopes: Sequence[frozenset[str]]) -> list[Expr]:
        """What each table adds to the constant and the tables before it.

        For binary A, B and C, a table on A, B adds 4 - 1. One on B, C then adds 4 - 2, as functions of B are there.

        >>> _Dimension(dict.fromkeys("ABC", sympy.Integer(2))).gains([frozenset("AB"), frozenset("BC")])
        [3, 2]
        """
        holders: dict[str, list[frozenset[str]]] = {}
        gains = []
        for scope in scopes:
            overlaps = {scope & other for name in scope for other in holders.get(name, ())}
            self.work += 1 + len(overlaps)
            if self.work > _MOST_OVERLAPS:
                raise LimitError("the cliques overlap in too many ways to count the parameters.")
            widest = [part for part in overlaps if not any(part < other for other in overlaps)]
            shared = 1 + sum(self.gains(sorted(widest, key=sorted)))
            gains.append(math.prod((self.sizes[name] for name in scope), start=sympy.S.One) - shared)
            for name in scope:
                holders.setdefault(name, []).append(scope)
        return gains


@dataclass(frozen=True)
class Parameters(Question):
    """`parameters(k)` gives every variable k states, where k is a name or a number."""

    states: Expr | None = None

    names: ClassVar[Words] = ("parameters",)
    needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        word = optional(parser, lambda: parser.word() or parser.expected(say("a-value")), "")
        if not word:
            return cls(setup)
        is_count = word.isascii() and word.isdigit() and len(word) < 10
        return cls(setup, sympy.Integer(word) if is_count else Symbol(word))

    def validate(self) -> None:
        if self.states == 0:
            raise SymbpgmError("a variable needs at least one state, and the question gives it 0.")

    @cached_property
    def sizes(self) -> dict[str, Expr]:
        if self.states is not None:
            return dict.fromkeys(self.model.variables, self.states)
        return {name: sympy.Integer(size) for name, size in self.model.sizes.items()}

    @property
    def prompt(self) -> Inline:
        states = "" if self.states is None else say("with-states", count=from_sympy(self.states))
        return say(f"ask-{self.names[0]}", states=states)

    def cells(self, names: Iterable[str]) -> Expr:
        return math.prod((self.sizes[name] for name in names), start=sympy.S.One)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return factors_of(self.model)

    @cached_property
    def counts(self) -> list[Expr]:
        """The free parameters of each table. A conditional has one fewer than the child's states in each row."""
        if self.model.directed:
            return [(self.sizes[factor.scope[-1]] - 1) * self.cells(factor.parents) for factor in self.factors]
        return _Dimension(self.sizes).gains([frozenset(factor.scope) for factor in self.factors])

    @property
    def counts_by_variable(self) -> Mapping[str, Expr]:
        if not self.model.directed or isinstance(self, Cost) or any(count.free_symbols for count in self.counts):
            return {}
        return {factor.scope[-1]: count for factor, count in zip(self.factors, self.counts, strict=True)}

    @property
    def total(self) -> Expr:
        return sympy.expand(sympy.Add(*self.counts))

    @property
    def full(self) -> Expr:
        """The free parameters of one table over all the variables."""
        return self.cells(self.model.variables) - 1

    def count(self, value: Expr) -> Value:
        return Value(self.model, tree.Apply("N"), value, is_count=True)

    def solve(self) -> Answer:
        shown = say("parameters-total", count=from_sympy(self.total), full=from_sympy(self.full))
        return Stated(self.total, [Paragraph(shown)], sympy_text(self.total), self.count(self.total))

    def claims(self) -> Iterable[Claim]:
        return [FreeParameters(self.states, self.answer.value, self.full)]

    def judge(self, given: Reading, rounding: Rounding) -> Judgement:
        return self.count(self.total).judge(given, Rounding())

    def _arithmetic(self, factor: Factor, count: Expr) -> Node:
        sizes = [from_sympy(self.sizes[name]) for name in factor.scope]
        if self.model.directed:
            *parent_sizes, child_size = sizes
            free_in_a_row = tree.Add((child_size, tree.Negative(tree.ONE)))
            return tree.product([free_in_a_row, *parent_sizes], dotted=True)
        redundant = from_sympy(self.cells(factor.scope) - count)
        return tree.Add((tree.product(sizes, dotted=True), tree.Negative(redundant)))

    @cached_property
    def _counted(self) -> Claim:
        return InModel(self.model, FreeParameters(self.states, self.total, self.full, self.counts))

    def counting(self) -> ShownStep:
        counted = list(zip(self.factors, self.counts, strict=True))
        rows = [
            (each.node(), self._arithmetic(each, count), from_sympy(count)) for each, count in counted[:MOST_LISTED]
        ]
        adding = None
        if 1 < len(counted) <= MOST_LISTED:
            adding = equation(tree.add(map(from_sympy, self.counts)), from_sympy(self.total))
        return step(
            rules.PARAMETER_COUNT,
            say("count-conditionals" if self.model.directed else "count-potentials"),
            table(map(say, ("column-factor", "arithmetic", "column-free")), rows),
            first_shown(len(counted), MOST_LISTED),
            adding,
            claims=[self._counted],
        )

    def explain(self) -> Iterable[Block]:
        yield self.counting()
        sizes = [from_sympy(size) for size in self.sizes.values()]
        whole = tree.minus(tree.product(sizes, dotted=True), tree.ONE)
        shown = equation(whole, from_sympy(self.full)) if len(sizes) <= MOST_LISTED else None
        yield step(rules.PARAMETER_COUNT, say("count-full"), shown, claims=[self._counted])

    def mistakes(self) -> Iterator[Mistake]:
        entries = sympy.Add(*(self.cells(factor.scope) for factor in self.factors))
        yield Mistake("k-for-k-minus-1", say("mistake-all-entries"), lambda: self.count(entries))
        yield Mistake("full-joint", say("mistake-full-joint"), lambda: self.count(self.full))
        if self.model.directed:
            yield Mistake(
                "one-per-table", say("mistake-one-per-table"), lambda: self.count(entries - len(self.factors))
            )


class Cost(Parameters):
    names = ("cost",)
    takes_order = True

    @cached_property
    def run(self) -> Marginal:
        """The marginal of the last variable, with nothing pruned, stands for a typical query."""
        order = self.strategy.order if isinstance(self.strategy.order, tuple) else ()
        not_in_order = [name for name in self.model.variables if name not in order]
        last = not_in_order[-1] if not_in_order else order[-1]
        undirected = self.model.recast(MarkovNetwork, (BarePotential("", factor.variables) for factor in self.factors))
        return Marginal(undirected, [last], (), self.strategy)

    @cached_property
    def costs(self) -> dict[str, tuple[Expr, Expr]]:
        """For each task, its cost with the model and with the full table."""
        steps = [self.cells((each.variable, *each.scope)) for each in self.run.plan.steps]
        inference = sympy.Add(*steps) if steps else self.cells(self.run.keep)
        sampling = sympy.Add(*self.sizes.values())
        if not self.model.directed:
            sampling += inference
        all_cells = self.full + 1
        costs = [(self.total, self.full), (inference, all_cells), (sampling, all_cells)]
        return dict(zip(_TASKS, costs, strict=True))

    def solve(self) -> Answer:
        value = {task: {"model": ours, "full_table": full} for task, (ours, full) in self.costs.items()}
        data = {task: {key: sympy_text(cell) for key, cell in row.items()} for task, row in value.items()}
        rows = ((say(f"task-{task}"), *map(from_sympy, pair)) for task, pair in self.costs.items())
        return Stated(value, [table(map(say, ("column-task", "column-model", "column-full")), rows)], data)

    def claims(self) -> Iterable[Claim]:
        storage, inference, sampling = ((row["model"], row["full_table"]) for row in self.answer.value.values())
        return [FreeParameters(self.states, *storage), Costs(self.states, self.run.plan.order, inference, sampling)]

    def explain(self) -> Iterable[Block]:
        yield from super().explain()
        steps = self.run.plan.steps[:MOST_LISTED]
        rows = []
        for each in steps:
            cells = self.cells((each.variable, *each.scope))
            rows.append((Var(each.variable), some(map(Var, each.scope), _MOST_IN_A_SCOPE), from_sympy(cells)))
        header = map(say, ("column-variable", "column-new-scope", "column-cells"))
        yield step(
            rules.ELIMINATION_ORDER,
            say("cost-inference", variable=Var(self.run.keep[0])),
            table(header, rows) if steps else None,
            claims=self.conclusion,
        )
        yield step(
            rules.PARAMETER_COUNT,
            say("cost-ancestral" if self.model.directed else "cost-undirected-sampling"),
            claims=self.conclusion,
        )

    def read(self, source: str) -> list[Written]:
        symbols = {symbol.name: symbol for symbol in self.full.free_symbols}
        parser = Parser(source, Vocabulary(parameters=symbols))
        values = parser.separated(lambda: read_value(parser), ",", ";")
        parser.finish()
        if len(values) != len(_TASKS):
            parser.fail(say("three-costs"), 0)
        return values

    def judge(self, given: list[Written], rounding: Rounding) -> Judgement:
        for written, (task, (ours, _)) in zip(given, self.costs.items(), strict=True):
            if not self.count(ours).judge(written, Rounding()).accepted:
                return incorrect(say("wrong-entry", entry=say(f"task-{task}")))
        return CORRECT

    def mistakes(self) -> Iterator[Mistake]:
        return iter(())
