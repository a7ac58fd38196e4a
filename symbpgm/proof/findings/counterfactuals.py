"""A counterfactual, checked in the twin network: both worlds side by side, with their background in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sympy import Expr

from symbpgm.model.conditionals import conditional
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.context import Context
from symbpgm.proof.outcomes import require
from symbpgm.proof.plain_graph import closure
from symbpgm.proof.steps import Finding


@dataclass(frozen=True, eq=False)
class WouldHave(Finding):
    """Each case has some events in the other world, evidence in this one, and a probability."""

    settings: Mapping[str, str]
    cases: Sequence[tuple[Sequence[Node], Sequence[Node], Expr]]

    def __str__(self) -> str:
        return "the counterfactual"

    def check(self, context: Context) -> None:
        model = context.model
        asked = tree.mentioned(*(event for events, _, _ in self.cases for event in events))
        above = closure(asked, context.graph.parents, set(self.settings))
        changed = closure(self.settings, context.graph.children) & (above | set(self.settings))
        twin = {name: f"{name}\n" if name in changed else name for name in model.variables}
        copies = []
        for factor in (model.conditionals[name] for name in model.variables if name in changed):
            is_set = factor.child in self.settings
            require(is_set or set(factor.entries.values()) <= {0, 1}, f"{factor.child} is no function of its parents")
            copies.append(
                conditional({twin[name]: states for name, states in factor.variables.items()}, factor.entries)
            )
        variables = {**model.variables, **{twin[name]: states for name, states in model.variables.items()}}
        both = context.about(replace(model.recast(BayesianNetwork, (*model.factors, *copies)), variables=variables))
        action = tree.Do(tuple(tree.Is(twin[name], state) for name, state in self.settings.items()))

        def in_the_other_world(event: Node) -> Node:
            if isinstance(event, tree.Is | tree.NumberOf):
                return replace(event, variable=twin[event.variable])
            return tree.mapped(event, in_the_other_world)

        for events, evidence, value in self.cases:
            found = both.value(tree.Probability(tuple(map(in_the_other_world, events)), (action, *evidence)))
            context.require_equal(value, found, "its probability")
