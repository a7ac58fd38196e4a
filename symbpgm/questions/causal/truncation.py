"""A probability written out in the model's own tables, less those of the variables that are set."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbpgm.graphs import basics
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.folding import MOST_TERMS

_MOST_ROWS_TRIED = 256


@dataclass(frozen=True)
class Truncated:
    """P(events | do(done)), where each is a bare variable or has a state."""

    model: Model
    events: Sequence[Node]
    done: Sequence[Node]

    @cached_property
    def factors(self) -> list[Factor]:
        """Those of the events' ancestors. Any other sums to 1."""
        tables, done = self.model.conditionals, tree.mentioned(*self.done)
        needed = basics.reached(tree.mentioned(*self.events), lambda name: () if name in done else tables[name].parents)
        return [tables[name] for name in self.model.variables if name in needed and name not in done]

    @cached_property
    def summed(self) -> list[str]:
        named = tree.mentioned(*self.events, *self.done)
        return [factor.scope[-1] for factor in self.factors if factor.child not in named]

    @property
    def formula(self) -> Node:
        own = {tree.mentioned(each)[0]: each for each in (*self.events, *self.done)}
        placeholder = self.model.vocabulary.placeholder
        terms = (factor.node(lambda name: own.get(name) or placeholder(name)) for factor in self.factors)
        return tree.summed(map(placeholder, self.summed), tree.product(terms))

    def numbers(self, states: Mapping[str, str]) -> Node | None:
        """With the entries put in, unless that is too long. Products that are 0, and factors that are 1, are left out."""
        if math.prod(self.model.sizes[name] for name in self.summed) > _MOST_ROWS_TRIED:
            return None
        fixed = {**states, **tree.states_of((*self.events, *self.done))}
        choices = itertools.product(*(self.model.variables[name] for name in self.summed))
        rows = [fixed | dict(zip(self.summed, choice, strict=True)) for choice in choices]
        possible = [row for row in rows if all(factor.entries[factor.index(row)] != 0 for factor in self.factors)]
        if len(possible) * len(self.factors) > MOST_TERMS:
            return None
        entries = ([factor.shown(row, self.model.decimals) for factor in self.factors] for row in possible)
        return tree.add(tree.product((each for each in row if each != tree.ONE), dotted=True) for row in entries)
