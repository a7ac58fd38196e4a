"""Findings about a claimed identity: that it holds for a model's numbers, or that it fails somewhere."""

from collections.abc import Mapping
from dataclasses import dataclass

from symbpgm.exact.intervals import Point
from symbpgm.exact.numbers import rational
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.context import Context
from symbpgm.proof.evaluator import Evaluator
from symbpgm.proof.event_sets import RELATIONS
from symbpgm.proof.findings.probabilities import require_network
from symbpgm.proof.outcomes import CannotCheck, require, require_same
from symbpgm.proof.steps import Finding
from symbpgm.proof.weights import Quantity
from symbpgm.support.wording import say


def _skipping_the_impossible(context: Context) -> Evaluator:
    evaluator = Evaluator(context.model, context.budget)
    evaluator.reads_every_row = False
    return evaluator


def _stand_so(left: Quantity, sign: str, right: Quantity, evaluator: Evaluator) -> bool:
    """Whether they do at all values of the parameters."""
    if sign == "=":
        return evaluator.differ_at(left, right) is None
    if sign in "<>" and nonzero_conditions(rational(left - right), evaluator.domain):
        raise CannotCheck(say("cannot-decide"))
    return bool(RELATIONS[sign](evaluator.sign(left - right), 0))


@dataclass(frozen=True, eq=False)
class HoldsForTheNumbers(Finding):
    """The two sides stand so at all states of their free variables, but for those with an impossible condition."""

    left: Node
    sign: str
    right: Node

    def __str__(self) -> str:
        return text(tree.Row((self.left, self.sign, self.right)))

    def check(self, context: Context) -> None:
        evaluator = _skipping_the_impossible(context)
        for _, left, right in evaluator.pairs(self.left, self.right, {}):
            require(_stand_so(left, self.sign, right, evaluator), "it fails at some states")


@dataclass(frozen=True, eq=False)
class FailsAt(Finding):
    """Both sides are defined at these states and these values of the parameters, and do not stand so."""

    left: Node
    sign: str
    right: Node
    states: Mapping[Var, str]
    point: Point

    def __str__(self) -> str:
        return "the counterexample"

    def check(self, context: Context) -> None:
        model = context.model.subs(dict(self.point)) if self.point else context.model
        evaluator = _skipping_the_impossible(context.about(model))
        values = (evaluator.value(side, self.states) for side in (self.left, self.right))
        defined = [rational(value).xreplace(dict(self.point)) for value in values if value is not None]
        require(len(defined) == 2, "a side is undefined there")
        left, right = defined
        require(not _stand_so(left, self.sign, right, evaluator), "the claim holds there")


@dataclass(frozen=True, eq=False)
class PositiveOnTheGraph(Finding):
    """The example has the model's variables and a table for each of its factors, with no zero."""

    example: Model

    def __str__(self) -> str:
        return "the tables give a positive distribution on the graph"

    def check(self, context: Context) -> None:
        require(dict(self.example.variables) == dict(context.model.variables), "its variables differ")
        require(self.example.directed == context.model.directed, "it is another kind of model")
        scopes = ((each.child, frozenset(each.scope)) for each in self.example.factors)
        require_same(scopes, ((each.child, frozenset(each.scope)) for each in context.factors), "the scopes")
        if self.example.directed:
            require_network(self.example, context)
        for factor in self.example.factors:
            require(
                all(entry > 0 for entry in factor.entries.values()), f"{factor!r} has an entry that is not positive"
            )
