"""Why inference is hard: `satisfiable`, `count` and `reduction` on a formula, and `to_cnf` on a model."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import Stated, YesNo
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Display, Paragraph, Verbatim, equation, step, table
from symbpgm.exact.numbers import rational
from symbpgm.formats import dimacs, own_yaml
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.model.builder import formula_model
from symbpgm.model.cnf import Cnf
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.questions import overview
from symbpgm.questions.discrete.elimination_steps import is_readable
from symbpgm.questions.graphs.graph_question import some
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Question, optional
from symbpgm.sat import counting, reduction
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say

# What a second opinion, or a first try by the default method, may cost.
_QUICK_CELLS, _QUICK_CUBES, _QUICK_CONFLICTS = 3_000_000, 5_000, 100_000
_SHOWN_CLAUSES = 12


def formula_node(cnf: Cnf, most: int = _SHOWN_CLAUSES) -> Node:
    def clause_node(clause: Iterable[int]) -> Node:
        literals = (Var(name) if sign else tree.Row(("¬", Var(name))) for name, sign in cnf.literals(list(clause)))
        return tree.Row(("(", tree.joined(literals, "∨"), ")"))

    shown = [*map(clause_node, cnf.clauses[:most]), *[tree.Row(("…",))] * (len(cnf.clauses) > most)]
    return tree.joined(shown, "∧") if shown else tree.ONE


class _OnFormula(Question):
    def parse(self, parser: Parser) -> None:
        super().parse(parser)
        if self.model.cnf is None:
            raise SymbpgmError(
                f"the question '{self.name}' needs a formula: a DIMACS file, or one typed as '(a | ~b) & (b | c)'."
            )
        self.cnf = self.model.cnf

    @property
    def prompt(self) -> object:
        return say(f"ask-{self.name}")

    def setting(self) -> Iterable[Block]:
        yield Paragraph(say("the-formula", variables=len(self.cnf.names), clauses=len(self.cnf.clauses)))
        yield Display(formula_node(self.cnf, len(self.cnf.clauses)))
        for factor in self.model.factors:
            yield from overview.factor_blocks(factor, decimals=True) if factor.name.startswith("w") else ()

    @cached_property
    def reduction(self) -> reduction.Reduction:
        return reduction.reduce(self.cnf)

    @property
    def event(self) -> Node:
        return tree.Probability((tree.Is(self.reduction.root, "1"),))

    def stating(self) -> Block:
        text = say("the-formula", variables=len(self.cnf.names), clauses=len(self.cnf.clauses))
        return step(text, Display(formula_node(self.cnf)))

    def building(self) -> Iterator[Block]:
        network, root = self.reduction.network, self.reduction.root
        yield step(say("weighted-coins" if self.cnf.weights else "fair-coins"))
        yield step(
            say("gates", root=Var(root), nodes=len(network.variables)),
            picture(network, say("caption-reduction"), asked=[root]),
        )
        yield step(say("np-hard", positive=tree.Row((self.event, ">", tree.ZERO))))
        scale = (
            from_sympy(rational(self.reduction.scale))
            if self.cnf.weights
            else tree.Power(tree.Number("2"), tree.Number(str(len(self.cnf.names))))
        )
        product = tree.product([scale, self.event], dotted=True)
        yield step(
            say("sharp-p-weighted" if self.cnf.weights else "sharp-p-hard", product=product),
            Paragraph(say("one-instance")),
        )


class Satisfiable(_OnFormula):
    names = ("satisfiable",)

    @cached_property
    def found(self) -> list[int] | None:
        return counting.satisfying(self.cnf, self.strategy.limits)

    def solve(self) -> YesNo:
        if self.found is None:
            return YesNo(False, say("is-unsatisfiable"), (say("solver-refutes"),))
        states = some(tree.Is(name, str(int(sign))) for name, sign in self.cnf.literals(self.found))
        return YesNo(True, say("is-satisfiable"), (say("solver-finds", assignment=states),))

    def explain(self) -> Iterable[Block]:
        yield from (self.stating(), step(self.solve().witness[0]))


class Count(_OnFormula):
    names = ("count",)
    methods = ("reduction", "sat", "ganak")

    @cached_property
    def run(self) -> Marginal:
        if self.cnf.shown is not None:
            raise SymbpgmError(
                "the reduction cannot do projected counting, which this file asks for. Use --method sat."
            )
        return Marginal(
            self.reduction.network, (), [tree.Is(self.reduction.root, "1")], Strategy(limits=self.strategy.limits)
        )

    def _count(self, method: str, limits: Limits) -> Expr:
        if method == "reduction":
            self.run.require_affordable(limits)
            return self.run.total() * rational(self.reduction.scale)
        if method == "ganak":
            return rational(counting.count_by_ganak(self.cnf, limits))
        found = counting.count_by_cubes(self.cnf, limits)
        self.cubes = found.cubes
        return rational(found.value)

    @property
    def _quick(self) -> Limits:
        limits = self.strategy.limits
        return replace(
            limits,
            cells=min(limits.cells, _QUICK_CELLS),
            cubes=min(limits.cubes, _QUICK_CUBES),
            conflicts=min(limits.conflicts, _QUICK_CONFLICTS),
        )

    @cached_property
    def counted(self) -> tuple[str, Expr]:
        if self.strategy.method:
            return self.strategy.method, self._count(self.strategy.method, self.strategy.limits)
        ours = ["sat"] if self.cnf.shown is not None else ["reduction", "sat"]
        reasons = {}
        for method, limits in [
            *((m, self._quick) for m in ours),
            *((m, self.strategy.limits) for m in (*ours, "ganak")),
        ]:
            try:
                return method, self._count(method, limits)
            except LimitError as reason:
                reasons[method] = f"\n  {method}: {reason}"
        raise LimitError("this formula is too large for every method of counting." + "".join(reasons.values()))

    def solve(self) -> Value:
        return Value(self.model, tree.State("count"), self.counted[1], is_count=not self.cnf.weights)

    def explain(self) -> Iterable[Block]:
        counts = dict([self.counted])
        for method in ("reduction", "sat")[self.cnf.shown is not None :]:
            with contextlib.suppress(LimitError):
                counts[method] = counts[method] if method in counts else self._count(method, self._quick)
        yield self.stating()
        if self.cnf.shown is not None:
            yield step(say("projected", variables=some(Var(self.cnf.names[i - 1]) for i in self.cnf.shown)))
        if "reduction" in counts:
            yield from self.building()
            chance, scale = from_sympy(self.run.total()), from_sympy(rational(self.reduction.scale))
            product = equation(tree.product([scale, chance], dotted=True), from_sympy(counts["reduction"]))
            shown = [Display(tree.Row((self.event, "=", chance))), product] if is_readable(chance, scale) else []
            yield step(say("count-by-inference", cells=self.run.plan.largest), *shown)
        if "sat" in counts:
            yield step(say("count-by-cubes", n=self.cubes))
        if "ganak" in counts:
            yield step(say("count-by-ganak"))
        if len(counts) > 1:
            rows = [(say(f"method-{method}"), from_sympy(value)) for method, value in sorted(counts.items())]
            yield step(
                say("side-by-side"),
                table((say("column-method"), say("column-count")), rows),
            )

    def mistakes(self) -> Iterator[Mistake]:
        right, cnf = self.solve(), self.cnf
        if not cnf.weights and cnf.shown is None:
            unused = len(cnf.names) - len({abs(literal) for clause in cnf.clauses for literal in clause})
            for identifier, text, value in (
                ("variable-forgotten", say("mistake-unused-variables"), right.exact * rational(Fraction(1, 2**unused))),
                ("probability-for-count", say("mistake-probability-for-count"), right.exact / 2 ** len(cnf.names)),
                ("complement", say("mistake-falsifying"), 2 ** len(cnf.names) - right.exact),
            ):
                yield Mistake(identifier, text, lambda value=value: replace(right, exact=value))  # type: ignore[misc]


class Reduce(_OnFormula):
    names = ("reduction",)

    def solve(self) -> Answer:
        if self.cnf.shown is not None:
            raise SymbpgmError("the reduction cannot do projected counting, which this file asks for.")
        network = self.reduction.network
        shown = Paragraph(
            say("network-built", nodes=len(network.variables), edges=len(network.edges), event=self.event)
        )
        return Stated(network, [shown, picture(network, asked=[self.reduction.root])], own_yaml.as_data(network))

    def explain(self) -> Iterable[Block]:
        yield from (self.stating(), *self.building(), step(say("markov-count")))


class ToCnf(Question):
    names = ("to_cnf",)
    needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        self.evidence: list[tree.Is] = optional(parser, lambda: parser.separated(parser.assigned), [])

    @property
    def prompt(self) -> object:
        return say("ask-to_cnf")

    def solve(self) -> Answer:
        fixed = {event.variable: event.state for event in self.evidence}
        if len(fixed) < len(set(self.evidence)):
            raise SymbpgmError("the evidence gives one variable two states.")
        formula = formula_model(reduction.encode(self.model, fixed))
        text = dimacs.write(formula)
        lines = text.splitlines()
        return Stated(
            formula,
            [Verbatim("\n".join(lines[:200])), Paragraph(say("first-shown", count=200)) if len(lines) > 200 else None],
            text,
        )

    def explain(self) -> Iterable[Block]:
        total = (
            tree.Probability(tuple(self.evidence), (), "P" if self.model.normalized else "P̃")
            if self.evidence
            else tree.Z
        )
        yield from (step(say("encode-states")), step(say("encode-entries")), step(say("encode-evidence", total=total)))
