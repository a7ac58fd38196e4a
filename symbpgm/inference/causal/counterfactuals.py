"""What would have happened: the background that the evidence leaves, carried through the changed model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from symbpgm.graphs import basics
from symbpgm.inference.causal.adjustment import descendants
from symbpgm.inference.model_graph import ancestors, ancestral_order, graph_of
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.support.errors import SymbpgmError

_FEW_ROWS = 8


def _is_a_function(factor: Factor) -> bool:
    return bool(factor.parents) and set(factor.entries.values()) <= {0, 1}


@dataclass(frozen=True)
class OtherWorld:
    model: Model
    asked: Words
    settings: Mapping[str, str]
    observed: Words = ()

    @cached_property
    def _needed(self) -> list[str]:
        """What the asked variables are functions of, with parents before their children."""
        tables = self.model.conditionals

        def inputs(name: str) -> Words:
            return tables[name].parents if name not in self.settings and _is_a_function(tables[name]) else ()

        needed = basics.reached(self.asked, inputs) - set(self.settings)
        return [name for name in ancestral_order(self.model) if name in needed]

    @cached_property
    def changed(self) -> set[str]:
        return descendants(graph_of(self.model), self.settings)

    @cached_property
    def background(self) -> Words:
        """The variables that chance decides, which are the same in both worlds."""
        found = [name for name in self._needed if not _is_a_function(self.model.conditionals[name])]
        if noisy := [name for name in found if name in self.changed]:
            raise SymbpgmError(
                f"a counterfactual needs {noisy[0]} to be a function of its parents, as in equals(A or B). Its table "
                "does not say what it would have been. Give its noise a variable of its own."
            )
        # Where they are few, those that only explain the evidence are listed too.
        above = ancestors(self.model, self.observed).difference(self.settings, self.observed)
        wider = {*found, *(name for name in above if not self.model.conditionals[name].parents)}
        are_few = math.prod(self.model.sizes[name] for name in wider) <= _FEW_ROWS
        return tuple(name for name in self.model.variables if name in (wider if are_few else found))

    @cached_property
    def computed(self) -> Words:
        return tuple(name for name in self._needed if name not in self.background)

    def states(self, background: Mapping[str, str]) -> dict[str, str]:
        states = {**background, **self.settings}
        for name in self.computed:
            table = self.model.conditionals[name]
            states[name] = next(
                each for each in table.variables[name] if table.entries[table.index(states | {name: each})] == 1
            )
        return states
