"""Why inference is hard: `satisfiable`, `count` and `reduction` on a formula, and `to_cnf` on a model."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import Stated, YesNo
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, Verbatim, equation, step, table
from symbpgm.exact.numbers import rational
from symbpgm.formats import dimacs, own_yaml
from symbpgm.inference.discrete.marginal import Marginal, Strategy
from symbpgm.model.builder import formula_model
from symbpgm.model.cnf import Cnf
from symbpgm.model.kinds import BooleanFormula
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import equal_chain
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.formulas import CountIs, Encodes, Reduces, Satisfies, Unsatisfiable
from symbpgm.proof.steps import Claim
from symbpgm.questions import overview
from symbpgm.questions.arguments import optional
from symbpgm.questions.folding import first_shown, is_readable, some
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Proposition, Question, Setup, weight_of
from symbpgm.sat import counting, reduction
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say

# What a second opinion, or a first try by the default method, may cost.
_QUICK_CELLS = 3_000_000
_QUICK_CUBES = 5_000
_QUICK_CONFLICTS = 100_000

_SHOWN_CLAUSES = 12
_SHOWN_LINES = 200


def formula_node(cnf: Cnf, most: int = _SHOWN_CLAUSES) -> Node:
    def clause_node(clause: Sequence[int]) -> Node:
        literals = (Var(name) if sign else tree.Row(("¬", Var(name))) for name, sign in cnf.literals(clause))
        return tree.Row(("(", tree.joined(literals, "∨"), ")"))

    shown = list(map(clause_node, cnf.clauses[:most]))
    if len(cnf.clauses) > most:
        shown.append(tree.Row(("…",)))
    return tree.joined(shown, "∧") if shown else tree.ONE


class _OnFormula(Question):
    def validate(self) -> None:
        _ = self.cnf  # refuses a model that is no formula

    @property
    def cnf(self) -> Cnf:
        if not isinstance(self.model, BooleanFormula):
            raise SymbpgmError(
                f"the question '{self.names[0]}' needs a formula: a DIMACS file, or one typed as '(a | ~b) & (b | c)'."
            )
        return self.model.cnf

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.names[0]}")

    def setting(self) -> Iterable[Block]:
        yield Paragraph(say("the-formula", variables=len(self.cnf.names), clauses=len(self.cnf.clauses)))
        yield Display(formula_node(self.cnf, len(self.cnf.clauses)))
        for factor in self.model.factors:
            if factor.name.startswith("w"):
                yield from overview.factor_blocks(factor, decimals=True)

    @cached_property
    def reduction(self) -> reduction.Reduction:
        return reduction.reduce(self.cnf)

    @property
    def event(self) -> Node:
        return tree.Probability((tree.Is(self.reduction.root, "1"),))

    def stating(self) -> Block:
        text = say("the-formula", variables=len(self.cnf.names), clauses=len(self.cnf.clauses))
        return step(rules.DEFINITION, text, Display(formula_node(self.cnf)))

    @cached_property
    def reduces(self) -> Claim:
        return Reduces(self.reduction.network, self.reduction.root, self.reduction.scale)

    def building(self) -> Iterator[Block]:
        """A coin for each variable, and gates up to a root that is 1 exactly when the formula is true."""
        network = self.reduction.network
        root = self.reduction.root
        cnf = self.cnf
        claims = [self.reduces]
        yield step(rules.REDUCTION, say("weighted-coins" if cnf.weights else "fair-coins"), claims=claims)
        drawn = picture(network, say("caption-reduction"), asked=[root])
        yield step(rules.REDUCTION, say("gates", root=Var(root), nodes=len(network.variables)), drawn, claims=claims)
        yield step(rules.REDUCTION, say("np-hard", positive=tree.Row((self.event, ">", tree.ZERO))), claims=claims)
        if cnf.weights:
            scale = from_sympy(rational(self.reduction.scale))
        else:
            scale = tree.Power(tree.Number("2"), tree.Number(str(len(cnf.names))))
        product = tree.product([scale, self.event], dotted=True)
        sentence = say("sharp-p-weighted" if cnf.weights else "sharp-p-hard", product=product)
        yield step(rules.REDUCTION, sentence, Paragraph(say("one-instance")), claims=claims)


class Satisfiable(_OnFormula):
    names = ("satisfiable",)

    @cached_property
    def found(self) -> list[int] | None:
        return counting.satisfying(self.cnf, self.strategy.limits)

    def solve(self) -> YesNo:
        holds = self.found is not None
        return YesNo(holds, say("is-satisfiable" if holds else "is-unsatisfiable"))

    def claims(self) -> Iterable[Claim]:
        return [Satisfies(self.found or ()) if self.answer.value else Unsatisfiable()]

    def explain(self) -> Iterable[Block]:
        yield self.stating()
        sentence = say("solver-refutes")
        if self.found is not None:
            states = some(tree.Is(name, str(int(sign))) for name, sign in self.cnf.literals(self.found))
            sentence = say("solver-finds", assignment=states)
        yield step(rules.SATISFIABILITY, sentence, claims=self.conclusion)

    @property
    def proposition(self) -> Proposition:
        return Proposition("satisfiable", cnf=self.cnf)


class Counted(NamedTuple):
    method: str
    value: Expr
    cubes: int = 0


class Count(_OnFormula):
    """The number of satisfying assignments, or their total weight where the literals have weights."""

    names = ("count",)
    methods = ("reduction", "sat", "ganak")

    @cached_property
    def run(self) -> Marginal:
        if self.cnf.shown is not None:
            raise SymbpgmError(
                "the reduction cannot do projected counting, which this file asks for. Use --method sat."
            )
        is_satisfied = tree.Is(self.reduction.root, "1")
        return Marginal(self.reduction.network, (), [is_satisfied], Strategy(limits=self.strategy.limits))

    def _count(self, method: str, limits: Limits) -> Counted:
        if method == "reduction":
            self.run.require_affordable(limits)
            return Counted(method, self.run.total() * rational(self.reduction.scale))
        if method == "ganak":
            return Counted(method, rational(counting.count_by_ganak(self.cnf, limits)))
        found = counting.count_by_cubes(self.cnf, limits)
        return Counted(method, rational(found.value), found.cubes)

    @property
    def _own_methods(self) -> Words:
        return ("reduction", "sat") if self.cnf.shown is None else ("sat",)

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
    def counted(self) -> Counted:
        """Each method gets a quick try, and only then all that the limits allow."""
        if self.strategy.method:
            return self._count(self.strategy.method, self.strategy.limits)
        attempts = [(method, self._quick) for method in self._own_methods]
        attempts += [(method, self.strategy.limits) for method in (*self._own_methods, "ganak")]
        reasons = {}
        for method, limits in attempts:
            try:
                return self._count(method, limits)
            except LimitError as reason:
                reasons[method] = f"\n  {method}: {reason}"
        raise LimitError("this formula is too large for every method of counting." + "".join(reasons.values()))

    def solve(self) -> Value:
        return Value(self.model, tree.State("count"), self.counted.value, is_count=not self.cnf.weights)

    def claims(self) -> Iterable[Claim]:
        return [CountIs(self.answer.value)]

    def _count_claims(self, counted: Counted) -> Sequence[Claim]:
        return self.conclusion if counted.value == self.answer.value else [CountIs(counted.value)]

    def _by_inference(self, counted: Counted) -> Block:
        chance = from_sympy(self.run.total())
        scale = from_sympy(rational(self.reduction.scale))
        lines: list[Block] = []
        if is_readable(chance, scale):
            lines.append(Display(tree.Row((self.event, "=", chance))))
            lines.append(equation(tree.product([scale, chance], dotted=True), from_sympy(counted.value)))
        sentence = say("count-by-inference", cells=self.run.plan.largest)
        return step(rules.MODEL_COUNT, sentence, *lines, claims=[self.reduces, *self._count_claims(counted)])

    def explain(self) -> Iterable[Block]:
        counts = {self.counted.method: self.counted}
        for method in self._own_methods:
            if method not in counts:
                with contextlib.suppress(LimitError):
                    counts[method] = self._count(method, self._quick)
        yield self.stating()
        if self.cnf.shown is not None:
            projected = some(Var(self.cnf.names[number - 1]) for number in self.cnf.shown)
            yield step(rules.DEFINITION, say("projected", variables=projected))
        if "reduction" in counts:
            yield from self.building()
            yield self._by_inference(counts["reduction"])
        if "sat" in counts:
            yield step(
                rules.MODEL_COUNT,
                say("count-by-cubes", n=counts["sat"].cubes),
                claims=self._count_claims(counts["sat"]),
            )
        if "ganak" in counts:
            yield step(rules.MODEL_COUNT, say("count-by-ganak"), claims=self._count_claims(counts["ganak"]))
        if len(counts) > 1:
            rows = [(say(f"method-{method}"), from_sympy(counts[method].value)) for method in sorted(counts)]
            agreement = equal_chain(*(count for _, count in rows))
            yield step(
                rules.MODEL_COUNT,
                say("side-by-side"),
                table((say("column-method"), say("column-count")), rows),
                claims=agreement,
            )

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        cnf = self.cnf
        if cnf.weights or cnf.shown is not None:
            return
        used = {abs(literal) for clause in cnf.clauses for literal in clause}
        unused_count = len(cnf.names) - len(used)
        assignments = 2 ** len(cnf.names)
        over_used_only = replace(right, exact=right.exact / 2**unused_count)
        probability = replace(right, exact=right.exact / assignments)
        falsifying = replace(right, exact=assignments - right.exact)
        yield Mistake.giving("variable-forgotten", say("mistake-unused-variables"), over_used_only)
        yield Mistake.giving("probability-for-count", say("mistake-probability-for-count"), probability)
        yield Mistake.giving("complement", say("mistake-falsifying"), falsifying)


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

    def claims(self) -> Iterable[Claim]:
        return [self.reduces]

    def explain(self) -> Iterable[Block]:
        yield self.stating()
        yield from self.building()
        yield step(rules.DEFINITION, say("markov-count"))


@dataclass(frozen=True)
class ToCnf(Question):
    """A weighted formula whose count is the model's total weight under the evidence."""

    evidence: tuple[tree.Is, ...] = ()

    names = ("to_cnf",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: tuple(parser.separated(parser.assigned)), ()))

    @property
    def prompt(self) -> Inline:
        return say("ask-to_cnf")

    def solve(self) -> Answer:
        fixed = {event.variable: event.state for event in self.evidence}
        if len(fixed) < len(set(self.evidence)):
            raise SymbpgmError("the evidence gives one variable two states.")
        formula = formula_model(reduction.encode(self.model, fixed))
        text = dimacs.write(formula)
        lines = text.splitlines()
        shown = [Verbatim("\n".join(lines[:_SHOWN_LINES])), first_shown(len(lines), _SHOWN_LINES)]
        return Stated(formula, shown, text)

    def claims(self) -> Iterable[Claim]:
        return [Encodes(self.answer.value, self.evidence)]

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say("encode-states"))
        yield step(rules.METHOD, say("encode-entries"))
        yield step(
            rules.ENCODING, say("encode-evidence", total=weight_of(self.model, self.evidence)), claims=self.conclusion
        )
