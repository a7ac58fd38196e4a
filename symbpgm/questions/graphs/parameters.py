"""Why structure pays: `parameters` and `cost`, table by table against the full joint."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer, Judgement
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import Value, Written, read_value
from symbpgm.document.blocks import Block, Paragraph, equation, step, table
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.inference.model_graph import factors_of
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions.graphs.graph_question import MOST_LISTED, some
from symbpgm.questions.question import Mistake, Question, optional
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

_MOST_OVERLAPS = 300_000
_ROWS = ("storage", "inference", "sampling")


class _Dimension:
    """How many independent functions sums of tables on some scopes can make, by inclusion and exclusion."""

    def __init__(self, sizes: Mapping[str, Expr]) -> None:
        self.sizes, self.work = sizes, 0

    def gains(self, scopes: Sequence[frozenset[str]]) -> list[Expr]:
        """What each table adds to the constant and the tables before it."""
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


class Parameters(Question):
    """`parameters(k)` gives every variable k states, where k is a name or a number."""

    names: ClassVar[tuple[str, ...]] = ("parameters",)
    needs_discrete = True

    def parse(self, parser: Parser) -> None:
        word = optional(parser, lambda: parser.word() or parser.expected(say("a-value")), "")
        common = sympy.Integer(word) if word.isascii() and word.isdigit() and len(word) < 10 else sympy.Symbol(word)
        self.sizes = {name: common if word else sympy.Integer(size) for name, size in self.model.sizes.items()}
        self.common = from_sympy(common) if word else None
        self.label = tree.Apply("N")

    @property
    def prompt(self) -> object:
        return say(f"ask-{self.names[0]}", states=say("with-states", count=self.common) if self.common else "")

    def cells(self, names: Iterable[str]) -> Expr:
        return math.prod((self.sizes[name] for name in names), start=sympy.S.One)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return factors_of(self.model)

    @cached_property
    def counts(self) -> list[Expr]:
        if self.model.directed:
            return [(self.sizes[factor.scope[-1]] - 1) * self.cells(factor.parents) for factor in self.factors]
        return _Dimension(self.sizes).gains([frozenset(factor.scope) for factor in self.factors])

    @property
    def total(self) -> Expr:
        return sympy.expand(sympy.Add(*self.counts))

    @property
    def full(self) -> Expr:
        return self.cells(self.model.variables) - 1

    def count(self, value: Expr) -> Value:
        return Value(self.model, self.label, value, is_count=True)

    def solve(self) -> Answer:
        shown = say("parameters-total", count=from_sympy(self.total), full=from_sympy(self.full))
        return Stated(self.total, [Paragraph(shown)], sympy_text(self.total), self.count(self.total))

    def judge(self, given: Written, rounding: Rounding) -> Judgement:
        return self.count(self.total).judge(given, Rounding())

    def _arithmetic(self, factor: Factor, count: Expr) -> Node:
        sizes = [from_sympy(self.sizes[name]) for name in factor.scope]
        if self.model.directed:
            return tree.product([tree.Add((sizes[-1], tree.Negative(tree.ONE))), *sizes[:-1]], dotted=True)
        return tree.Add((tree.product(sizes, dotted=True), tree.Negative(from_sympy(self.cells(factor.scope) - count))))

    def explain(self) -> Iterable[Block]:
        pairs = list(zip(self.factors, self.counts, strict=True))
        rows = [
            (factor.node(), self._arithmetic(factor, count), from_sympy(count)) for factor, count in pairs[:MOST_LISTED]
        ]
        yield step(
            say("count-conditionals" if self.model.directed else "count-potentials"),
            table(map(say, ("column-factor", "arithmetic", "column-free")), rows),
            Paragraph(say("first-shown", count=MOST_LISTED)) if len(pairs) > MOST_LISTED else None,
            equation(tree.add(map(from_sympy, self.counts)), from_sympy(self.total))
            if 1 < len(pairs) <= MOST_LISTED
            else None,
        )
        sizes = [from_sympy(size) for size in self.sizes.values()]
        whole = tree.Add((tree.product(sizes, dotted=True), tree.Negative(tree.ONE)))
        yield step(say("count-full"), equation(whole, from_sympy(self.full)) if len(sizes) <= MOST_LISTED else None)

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
        *others, last = self.model.variables
        order = self.strategy.order if isinstance(self.strategy.order, tuple) else ()
        if order:
            last = next((name for name in [*others, last][::-1] if name not in order), order[-1])
        undirected = self.model.with_factors("markov", (Factor("", factor.variables) for factor in self.factors))
        return Marginal(undirected, [last], (), self.strategy)

    @cached_property
    def costs(self) -> dict[str, tuple[Expr, Expr]]:
        steps = [self.cells((each.variable, *each.scope)) for each in self.run.plan.steps]
        inference = sympy.Add(*steps) if steps else self.cells(self.run.keep)
        drawing = sympy.Add(*self.sizes.values()) + (0 if self.model.directed else inference)
        return dict(
            zip(_ROWS, [(self.total, self.full), (inference, self.full + 1), (drawing, self.full + 1)], strict=True)
        )

    def solve(self) -> Answer:
        value = {task: {"model": ours, "full_table": full} for task, (ours, full) in self.costs.items()}
        data = {task: {key: sympy_text(cell) for key, cell in row.items()} for task, row in value.items()}
        rows = ((say(f"task-{task}"), *map(from_sympy, pair)) for task, pair in self.costs.items())
        return Stated(value, [table(map(say, ("column-task", "column-model", "column-full")), rows)], data)

    def explain(self) -> Iterable[Block]:
        yield from super().explain()
        steps = self.run.plan.steps[:MOST_LISTED]
        rows = (
            (Var(s.variable), some(map(Var, s.scope), 8), from_sympy(self.cells((s.variable, *s.scope)))) for s in steps
        )
        header = map(say, ("column-variable", "column-new-scope", "column-cells"))
        yield step(say("cost-inference", variable=Var(self.run.keep[0])), table(header, rows) if steps else None)
        yield step(say("cost-ancestral" if self.model.directed else "cost-undirected-sampling"))

    def read(self, source: str) -> list[Written]:
        symbols = {symbol.name: symbol for symbol in self.full.free_symbols}
        parser = Parser(source, Vocabulary(parameters=symbols))
        values = parser.separated(lambda: read_value(parser), ",", ";")
        parser.finish()
        return values if len(values) == 3 else parser.fail(say("three-costs"), 0)

    def judge(self, given: list[Written], rounding: Rounding) -> Judgement:  # type: ignore[override]
        for written, (task, (ours, _)) in zip(given, self.costs.items(), strict=True):
            if not self.count(ours).judge(written, Rounding()).accepted:
                return Judgement("incorrect", (say("wrong-entry", entry=say(f"task-{task}")),))
        return Judgement("correct")

    def mistakes(self) -> Iterator[Mistake]:
        return iter(())
