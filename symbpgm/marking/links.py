"""Whether one side of a chain stands to the next as the student says. The checker's evaluator gives every value."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Literal

from sympy import Expr

from symbpgm.exact.intervals import Point
from symbpgm.exact.numbers import rational
from symbpgm.marking import closeness
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.bits import in_bits
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue
from symbpgm.proof.evaluator import Bindings, Evaluator
from symbpgm.proof.generic import GraphJudge
from symbpgm.proof.outcomes import Budget, CannotCheck
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

BUDGET = 600_000
_GENERIC_BUDGET = BUDGET // 20
_MOST_GENERIC_VARIABLES = 12
_MOST_DRIFT = Fraction(1, 200)
_SIGNS_OF_RIGHT_MINUS_LEFT = {"<": {1}, "≤": {0, 1}, ">": {-1}, "≥": {0, -1}}
Truth = Literal["exact", "rounded", "false"]
Entries = Sequence[Node]
"""A side of a chain: a formula for each entry of a vector, or just one."""


def same_term(left: Node, right: Node | None) -> bool:
    """Equal but for the order of events. Z(e) and P̃(e) are one number."""
    if isinstance(left, tree.Probability) and isinstance(right, tree.Probability):
        letters = {left.letter.replace("Z", "P̃"), right.letter.replace("Z", "P̃")}
        have_the_same_events = set(left.events) == set(right.events) and set(left.given) == set(right.given)
        return len(letters) == 1 and have_the_same_events
    return left == right


def normalized(entries: Entries) -> list[Node]:
    return [tree.Quotient(entry, tree.add(entries)) for entry in entries]


@dataclass
class Links:
    """Compares formulas in one model: exactly first, and failing that, to the digits that they show."""

    model: Model
    formulas: Sequence[Node]
    """All those of the work. On a graph with no numbers they decide how many states a proof needs."""
    known: Mapping[Node, Expr] = field(default_factory=dict)
    """The question's own terms with their values, which may be too dear to find again."""
    exact: set[Fraction] = field(default_factory=set)
    rounded: set[Fraction] = field(default_factory=set)
    """The numbers that earlier lines have shown to be exact, and to be rounded."""
    drift: Fraction = Fraction(0)
    """The relative errors of the values that earlier lines have rounded, added up."""
    supposed: Sequence[Point] | None = None
    """Where the work solves an equation, its roots. A line is then true if it holds at one of them."""
    skips_the_impossible: bool = False
    """Whether even a table's own row is passed over, where its parents' states have probability 0."""

    in_bits: bool = False
    """Whether an entropy is meant in bits, though the checker finds it in nats."""

    def __post_init__(self) -> None:
        self.exact |= closeness.given_numbers(self.model)

    @cached_property
    def evaluator(self) -> Evaluator:
        from symbpgm.proof.context import Context

        if not self.model.has_numbers:
            judge = GraphJudge(self.model, self.formulas, BUDGET)
            judge.trusts_drawn_tables = tree.has_an_intervention(*self.formulas)
            return judge
        evaluator = Context(self.model, Budget(BUDGET)).evaluator
        evaluator.reads_every_row = not self.skips_the_impossible
        return evaluator

    @cached_property
    def generic(self) -> GraphJudge | None:
        """For telling what is true of the graph from what is true only of the model's numbers."""
        model = self.model
        is_small = len(model.variables) <= _MOST_GENERIC_VARIABLES and not model.supports
        with contextlib.suppress(CannotCheck):
            if model.has_numbers and model.kind in ("bayesian", "markov") and is_small:
                return GraphJudge(model, self.formulas, _GENERIC_BUDGET)
        return None

    @cached_property
    def _arithmetic(self) -> Evaluator:
        return Evaluator(self.model, Budget(BUDGET))

    def _evaluator_for(self, *nodes: Node) -> Evaluator:
        return self._arithmetic if all(map(tree.is_arithmetic, nodes)) else self.evaluator

    def in_model(self, model: Model) -> "Links":
        return replace(self, model=model, known={})

    def is_table_entry(self, term: Node) -> bool:
        """Whether one of the model's tables holds it, as one may hold P(a | b, e)."""
        return isinstance(term, tree.Probability) and bool(self.evaluator.table_for(term))

    def is_given_entry(self, term: Node) -> bool:
        """Whether a student can copy its value from the model."""
        return self.model.has_numbers and self.is_table_entry(term)

    def _with_known(self, node: Node) -> Node:
        if isinstance(node, tree.Probability):
            for term, value in self.known.items():
                if same_term(node, term):
                    return tree.Exact(value)
        return in_bits(node) if self.in_bits else node

    def value(self, node: Node, states: Bindings | None = None) -> Expr | None:
        found = self._evaluator_for(node).value(self._with_known(node), states or {})
        return None if found is None else rational(found)

    def value_if_any(self, node: Node) -> Expr | None:
        """None where it has free variables, needs numbers that the model lacks, or cannot be found."""
        needs_missing_numbers = not self.model.has_numbers and not tree.is_arithmetic(node)
        if needs_missing_numbers or tree.free_variables(node):
            return None
        with contextlib.suppress(CannotCheck, LimitError):
            return self.value(node)
        return None

    def equal(self, left: Node, right: Node, is_rough: bool = False) -> Truth:
        """They must agree at every state of their free variables. `is_rough` is for ≈."""
        truth = self._equal_always(left, right, is_rough)
        if truth != "false" or self.supposed is None or tree.free_variables(tree.Row((left, right))):
            return truth
        if not self.supposed:
            raise CannotCheck(say("cannot-decide"))
        for point in self.supposed:
            with contextlib.suppress(NoValue):
                truth = self._equal_always(self._at(left, point), self._at(right, point), is_rough)
            if truth != "false":
                break
        return truth

    def _at(self, formula: Node, point: Point) -> Node:
        """Its decimals stay as written, so that they may still be rounded ones."""
        if isinstance(formula, tree.Parameter | tree.Sum) or tree.is_a_term(formula):
            value = self.value(formula)
            return formula if value is None else tree.Exact(value.xreplace(dict(point)))
        return (
            formula if isinstance(formula, tree.Number) else tree.mapped(formula, lambda child: self._at(child, point))
        )

    def _equal_always(self, left: Node, right: Node, is_rough: bool) -> Truth:
        left, right = self._with_known(left), self._with_known(right)
        evaluator = self._evaluator_for(left, right)
        if evaluator.difference(left, right) is None:
            return "exact"
        has_digits_to_round = evaluator is self._arithmetic or self.model.has_numbers
        if not has_digits_to_round:
            return "false"
        for states in evaluator.assignments(tree.free_variables(tree.Row((left, right)))):
            value_of = partial(self.value, states=states)
            is_close = closeness.are_close(left, right, value_of, self.exact, self.rounded, is_rough)
            if not is_close and not self._has_only_drifted(left, right):
                return "false"
        return "rounded"

    def _has_only_drifted(self, term: Node, value: Node) -> bool:
        """Whether a value that is found from earlier, rounded ones is no further off than they were."""
        is_of_the_model = any(isinstance(part, tree.Probability | tree.Exact) for part in term.walk())
        if not self.drift or not is_of_the_model or not tree.is_arithmetic(value):
            return False
        is_derived = any(part.value not in self.exact for part in value.walk() if isinstance(part, tree.Number))
        error = self.relative_error(term, value)
        return is_derived and error is not None and error <= min(self.drift, _MOST_DRIFT)

    def relative_error(self, true: Node, written: Node) -> Fraction | None:
        one, other = (closeness.approximate(self.value_if_any(side)) for side in (true, written))
        return abs(one - other) / abs(one) if one and other is not None else None

    def is_near(self, left: Node, right: Node) -> bool:
        """Equal, or off by no more than the rounded numbers behind a mended slip explain."""
        if self.equal(left, right) != "false":
            return True
        one, other = (closeness.approximate(self.value_if_any(side)) for side in (left, right))
        return one is not None and other is not None and abs(one - other) <= abs(one) * closeness.UNNOTICED

    def all_equal(self, left: Entries, right: Entries, is_rough: bool = False) -> Truth:
        found = set()
        for one, other in zip(left, right, strict=True):
            found.add(self.equal(one, other, is_rough))
            if "false" in found:
                return "false"
        return "rounded" if "rounded" in found else "exact"

    def proportional(self, left: Entries, right: Entries) -> Truth:
        return self.all_equal(normalized(left), normalized(right))

    def is_ordered(self, left: Node, right: Node, relation: str) -> bool:
        """For <, ≤, >, ≥ and ≠."""
        evaluator = self._evaluator_for(left, right)
        both = tree.Row((left, right))
        has_parameters = any(isinstance(part, tree.Parameter) for part in both.walk())
        if has_parameters and tree.is_arithmetic(both):
            return True  # a condition on the parameters, such as β > 0, is no claim
        if relation == "≠":
            return evaluator.difference(left, right) is not None
        signs = {evaluator.sign(b - a) for _, a, b in evaluator.pairs(left, right, {})}
        return signs <= _SIGNS_OF_RIGHT_MINUS_LEFT[relation]
