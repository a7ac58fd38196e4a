"""The Markov chain that Gibbs sampling follows, exactly."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete.marginal import Strategy, rows_of
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.support.lazy import nx
from symbpgm.support.limits import Limits

ChainState = tuple[str, ...]
# What one entry of the matrix counts as, against the limit on cells.
_CELLS_PER_RATIONAL = 500
_CELLS_PER_FORMULA = 40_000


class GibbsChain:
    """Its states are the possible assignments of the variables that are not observed. `scan` orders a sweep."""

    def __init__(self, model: Model, evidence: Mapping[str, str], scan: Sequence[str], limits: Limits) -> None:
        self.model = model
        self.limits = limits
        self.free = tuple(name for name in model.variables if name not in evidence)
        self.scan = [self.free.index(name) for name in dict.fromkeys((*scan, *self.free)) if name in self.free]
        joint = Posterior(model, tuple(map(tree.Var, self.free)), tree.events_of(evidence), Strategy(limits=limits))
        self.target = {state: chance for state, chance in joint.values.items() if chance != 0}
        # An update needs no Z, and a large one is dear to cancel.
        table = joint.numerator.table
        self._weights = dict(
            zip(rows_of(model, table.scope), map(joint.numerator.value, table.cells.flat), strict=True)
        )

    @cached_property
    def lines(self) -> dict[tuple[int, ChainState], list[ChainState]]:
        """The states among which the update of one variable chooses, by that variable and the states of the others."""
        found = defaultdict(list)
        for state in self.target:
            for place in self.scan:
                found[place, state[:place] + state[place + 1 :]].append(state)
        return found

    @cached_property
    def classes(self) -> list[list[ChainState]]:
        """The communicating classes. The chain is irreducible where there is only one."""
        graph = nx.empty_graph(self.target)
        for line in self.lines.values():
            nx.add_path(graph, line)
        return [[state for state in self.target if state in part] for part in nx.connected_components(graph)]

    def update(self, place: int, state: ChainState) -> dict[ChainState, Expr]:
        """Where the chain goes when one variable is drawn again, given the others."""
        line = self.lines[place, state[:place] + state[place + 1 :]]
        total = sympy.Add(*(self._weights[each] for each in line))
        return {each: tidy(self._weights[each] / total, self.model.domain) for each in line}

    def matrix(self, at_random: bool) -> dict[tuple[ChainState, ChainState], Expr]:
        """The probability of each move, in one sweep or in the update of one variable picked at random."""
        is_rational = all(chance.is_Rational for chance in self.target.values())
        size = len(self.target) ** 2 * (_CELLS_PER_RATIONAL if is_rational else _CELLS_PER_FORMULA)
        self.limits.require("cells", size, f"a matrix on {len(self.target):,} states counts as {{}} cells")
        updates = {(place, state): self.update(place, state) for place in self.scan for state in self.target}
        moves = {(old, new): sympy.S.Zero for old in self.target for new in self.target}
        for start in self.target:
            if at_random:
                for place in self.scan:
                    for new, chance in updates[place, start].items():
                        moves[start, new] += chance / len(self.scan)
            else:
                # A sweep updates each variable once, so only one path leads to each state, and nothing is added up.
                reached = {start: sympy.S.One}
                for place in self.scan:
                    reached = {
                        new: so_far * chance
                        for old, so_far in reached.items()
                        for new, chance in updates[place, old].items()
                    }
                for new, chance in reached.items():
                    moves[start, new] = chance
        return {move: tidy(chance, self.model.domain) for move, chance in moves.items()}
