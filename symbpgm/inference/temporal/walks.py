"""A Markov chain as a walk on its states: which states reach which, its period, and how long it takes to arrive."""

import math
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import sympy
from sympy import Expr, ImmutableMatrix

from symbpgm.exact.matrices import Field
from symbpgm.inference.temporal.chains import transition_of
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.support.limits import Limits

_CELLS_PER_NUMBER = 50
_CELLS_PER_FORMULA = 50_000


@dataclass(frozen=True, eq=False)
class Walk:
    """An entry with parameters in it counts as a possible move."""

    model: Model

    @cached_property
    def chances(self) -> dict[tuple[str, str], Expr]:
        return {(old, new): chance for (old, new), chance in transition_of(self.model).table.items() if chance != 0}

    @cached_property
    def states(self) -> Words:
        table = transition_of(self.model)
        return table.variables[table.scope[-1]]

    @cached_property
    def moves(self) -> nx.DiGraph:
        graph = nx.DiGraph()
        graph.add_nodes_from(self.states)
        graph.add_edges_from(self.chances)
        return graph

    @cached_property
    def classes(self) -> list[Words]:
        """The sets of states that all reach each other."""
        found = (self.in_order(each) for each in nx.strongly_connected_components(self.moves))
        return sorted(found, key=lambda each: self.states.index(each[0]))

    def in_order(self, states: set[str]) -> Words:
        return tuple(state for state in self.states if state in states)

    @cached_property
    def closed_class(self) -> Words:
        """One that is never left."""
        return next(each for each in self.classes if all(new in each for _, new in self.moves.out_edges(each)))

    @cached_property
    def distances(self) -> dict[str, int]:
        return dict(nx.single_source_shortest_path_length(self.moves, self.states[0]))

    @cached_property
    def period(self) -> int:
        """Along any closed walk, these gaps add up to its length."""
        return math.gcd(*(self.distances[old] + 1 - self.distances[new] for old, new in self.chances))

    def closed_walks(self) -> list[Words]:
        """A few, whose lengths have the period for their greatest common divisor."""
        start = self.states[0]
        out, back = nx.shortest_path(self.moves, source=start), nx.shortest_path(self.moves, target=start)
        walks = [(*out[old], *back[new]) for old, new in self.chances]
        loops = [(state, state) for state in self.states if (state, state) in self.chances]
        chosen: list[Words] = []
        divisor = 0
        for walk in sorted([*loops, *walks], key=len):
            if math.gcd(divisor, len(walk) - 1) != divisor:
                chosen.append(walk)
                divisor = math.gcd(divisor, len(walk) - 1)
        return chosen

    def on_the_way(self, start: str, goal: str) -> Words:
        """The states that can be visited before the goal is reached. They include the start."""
        before_the_goal = self.moves.subgraph(state for state in self.states if state != goal)
        firsts = [start] if start != goal else [state for state in self.moves[goal] if state != goal]
        return self.in_order({start, *firsts}.union(*(nx.descendants(before_the_goal, state) for state in firsts)))

    def dead_end(self, start: str, goal: str) -> str | None:
        """A state on the way from which the goal can no longer be reached."""
        hopeful = {goal, *nx.ancestors(self.moves, goal)}
        return next((state for state in self.on_the_way(start, goal) if state not in hopeful), None)

    def hitting_times(self, start: str, goal: str, limits: Limits) -> dict[str, Expr]:
        """The solution of h(s) = 1 + Σ P(s' | s) h(s'), over the s' other than the goal."""
        states = self.on_the_way(start, goal)
        cost = _CELLS_PER_FORMULA if self.model.parameters else _CELLS_PER_NUMBER
        limits.require("cells", len(states) ** 3 * cost, "solving for the times counts as {} cells")
        steps = [[0 if new == goal else self.chances.get((old, new), 0) for new in states] for old in states]
        field = Field(self.chances.values(), self.model.domain)
        system = field.lower(ImmutableMatrix(sympy.eye(len(states)) - sympy.Matrix(steps)))
        times = field.lift(system.lu_solve(field.lower(ImmutableMatrix([1] * len(states)))))
        return dict(zip(states, times, strict=True))
