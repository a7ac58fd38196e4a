"""What a claim is checked against: a model, with the names that earlier steps have defined."""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Expr

from symbpgm.exact.numbers import rational, sympy_text
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.evaluator import Evaluator
from symbpgm.proof.integrating import IntegratingEvaluator
from symbpgm.proof.outcomes import Budget, Refuted
from symbpgm.proof.plain_graph import PlainGraph, with_potentials
from symbpgm.proof.weights import Quantity
from symbpgm.support.errors import clipped
from symbpgm.support.limits import DEFAULT


@dataclass(eq=False)
class Context:
    model: Model
    budget: Budget
    positives: Sequence[Expr] = ()
    """What the answer's conditions take to be greater than 0."""
    seconds: int = DEFAULT.seconds

    def about(self, model: Model) -> "Context":
        """For a model that a derivation builds on its way."""
        if model is self.model:
            return self
        if model not in self._others:
            self._others[model] = replace(self, model=model)
        return self._others[model]

    @cached_property
    def _others(self) -> dict[Model, "Context"]:
        return {}

    @cached_property
    def graph(self) -> PlainGraph:
        return PlainGraph.of(self.model)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return self.evaluator.model.factors

    @cached_property
    def evaluator(self) -> Evaluator:
        model = with_potentials(self.model, self.budget)
        if model.supports and model.has_numbers:
            return IntegratingEvaluator(model, self.budget, self.positives, self.seconds)
        return Evaluator(model, self.budget)

    @cached_property
    def independences(self) -> dict[Hashable, bool]:
        """Those decided so far."""
        return {}

    def forget_definitions(self) -> None:
        if "evaluator" in vars(self):
            self.evaluator.definitions.clear()
        for other in self._others.values():
            other.forget_definitions()

    def value(self, node: Node, states: Mapping[str, str] | None = None) -> Quantity:
        found = self.evaluator.value(node, {Var(name): state for name, state in (states or {}).items()})
        if found is None:
            raise Refuted(f"{clipped(text(node))} is undefined")
        return found

    def are_equal(self, left: Quantity, right: Quantity) -> bool:
        return self.evaluator.differ_at(left, right) is None

    def require_equal(self, claimed: Quantity, found: Quantity, what: str) -> None:
        if not self.are_equal(claimed, found):
            raise Refuted(f"{what} is {shown(found)}, and not {shown(claimed)}")

    def rows(self, names: Sequence[str]) -> Iterator[dict[str, str]]:
        """Each assignment of some discrete variables."""
        self.budget.spend(math.prod(self.model.sizes[name] for name in names))
        choices = (self.model.variables[name] for name in names)
        return (dict(zip(names, row, strict=True)) for row in itertools.product(*choices))


def shown(value: Quantity) -> str:
    return clipped(sympy_text(rational(value)), 80)
