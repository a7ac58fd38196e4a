"""What the readers of other tools' formats share: exact decimals, and the policy for rows that were rounded."""

import math
import warnings
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from symbpgm.exact.numbers import decimal, rounded, scaled
from symbpgm.model.builder import require_acyclic
from symbpgm.model.cells import Array, Cells, array, require_size
from symbpgm.model.conditionals import conditional
from symbpgm.model.decisions import in_order_of_time, placeholder_table, with_decisions
from symbpgm.model.declarations import Variables, distinct
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import BayesianNetwork
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning, clipped, listed, unknown
from symbpgm.support.limits import ALL_CELLS

TOLERANCE = Fraction(1, 100)
_PLACES = 400


def read_cells(words: Sequence[str], shape: Sequence[int], signed: bool = False) -> Cells:
    """Decimals as integers over a common denominator. Each distinct word is read once, since big tables repeat them.

    >>> cells = read_cells(["0.25", "0.75"], [2])
    >>> cells.entries.tolist(), cells.denominator
    ([1, 3], 4)
    """
    if len(words) != math.prod(shape):
        raise SymbpgmError(f"the table has {len(words):,} numbers, but needs {math.prod(shape):,}.")
    parts = {}
    for word in dict.fromkeys(words):
        found = scaled(word) if len(word) < _PLACES else None
        if found is None or abs(found[1]) > _PLACES:
            raise SymbpgmError(f"'{clipped(word)}' is not a number of at most {_PLACES} digits.")
        digits, _ = found
        if digits < 0 and not signed:
            raise SymbpgmError(f"the entry {word} is negative.")
        parts[word] = found
    places = max(0, *(place for _, place in parts.values()))
    values = {word: count * 10 ** (places - place) for word, (count, place) in parts.items()}
    common = math.gcd(10**places, *values.values())
    values = {word: value // common for word, value in values.items()}
    return Cells(array(map(values.__getitem__, words), shape), 10**places // common)


def not_modelled(kind: str, name: str) -> SymbpgmError:
    return SymbpgmError(
        f"'{name}' is a {kind} node, which symbpgm does not model. It reads discrete nodes with plain tables."
    )


class Network:
    """A Bayesian network as it is being read."""

    def __init__(self, source: str, strict: bool) -> None:
        self.source = source
        self.strict = strict
        self.variables: Variables = {}
        self.factors: dict[str, Factor] = {}
        self.decisions: dict[str, Words] = {}
        """Each with what it knows."""
        self.utilities: dict[str, Factor | None] = {}
        self._rescaled = 0
        self._uniform = 0
        self._cells = 0
        self._counted: set[str] = set()
        self._deviation = Fraction(0)

    def declare(self, name: str, states: Sequence[str]) -> None:
        if name in self.variables:
            raise SymbpgmError(f"the variable {name} is declared twice.")
        if not name.strip() or not states or not all(state.strip() for state in states):
            raise SymbpgmError(f"the variable '{name}' needs a name, and states that have names.")
        self.variables[name] = distinct(states, f"the variable {name}: the state")

    def declare_decision(self, name: str, actions: Sequence[str]) -> None:
        self.declare(name, actions)
        self.decisions[name] = ()

    def declare_utility(self, name: str) -> None:
        if name in self.variables or name in self.utilities or not name.strip():
            raise SymbpgmError(f"the utility '{name}' needs a name of its own.")
        self.utilities[name] = None

    def add_known(self, decision: str, known: Sequence[str]) -> None:
        for name in known:
            if name not in self.variables:
                raise SymbpgmError(unknown("variable", name, self.variables))
        self.decisions[decision] = distinct(known, "the variable")

    def add_utility(self, name: str, scope: Sequence[str], words: Sequence[str]) -> None:
        """Its numbers run with the last variable fastest."""
        if self.utilities[name] is not None:
            raise SymbpgmError(f"{name} has two tables.")
        cells = read_cells(words, self.shape(scope[-1], scope[:-1]) if scope else [], signed=True)
        self.utilities[name] = Potential(name, {each: self.variables[each] for each in scope}, cells)

    def shape(self, child: str, parents: Sequence[str]) -> list[int]:
        for name in distinct((*parents, child), "the variable"):
            if name not in self.variables:
                raise SymbpgmError(unknown("variable", name, self.variables))
        shape = [len(self.variables[name]) for name in (*parents, child)]
        require_size(shape)
        # Counted before any is made, since a `default` row asks for a large table in a few bytes.
        if child not in self._counted:
            self._cells += math.prod(shape)
            self._counted.add(child)
        if self._cells > ALL_CELLS:
            raise LimitError(f"the tables have more than {ALL_CELLS:,} cells in all, which is the limit.")
        return shape

    def add(self, child: str, parents: Sequence[str], words: Sequence[str]) -> None:
        """Add a conditional whose numbers run with the child fastest, then the last parent."""
        self.add_cells(child, parents, read_cells(words, self.shape(child, parents)))

    def add_function(self, child: str, parents: Sequence[str], results: Sequence[str]) -> None:
        """Add a deterministic node, from the state that it takes in each row."""
        states = self.variables[child]
        rows = math.prod(self.shape(child, parents)[:-1])
        if len(results) != rows:
            raise SymbpgmError(f"it has {len(results):,} resulting states, but needs {rows:,}.")
        for result in dict.fromkeys(results):
            if result not in states:
                raise SymbpgmError(unknown(f"state of {child}", result, states))
        self.add(child, parents, ["1" if state == result else "0" for result in results for state in states])

    def add_cells(self, child: str, parents: Sequence[str], cells: Cells, are_counts: bool = False) -> None:
        if child in self.factors:
            raise SymbpgmError(f"{child} has two tables.")
        cells = self._normalized(cells, parents, are_counts)
        self.factors[child] = conditional({name: self.variables[name] for name in (*parents, child)}, cells)

    def row_name(self, parents: Sequence[str], row: int) -> str:
        index = np.unravel_index(row, [len(self.variables[name]) for name in parents])
        states = ", ".join(f"{name}={self.variables[name][i]}" for name, i in zip(parents, index, strict=True))
        return f"the row for {states}" if parents else "the row"

    def _normalized(self, cells: Cells, parents: Sequence[str], are_counts: bool) -> Cells:
        """Each row divided by its sum, and a row of zeros made uniform.

        A sum that is further than `TOLERANCE` from 1 is refused, unless it is 0 or the entries are counts. With
        `strict`, any sum but 1 is.
        """
        one = cells.denominator
        assert one is not None
        rows: Array = cells.entries.reshape(-1, cells.entries.shape[-1]).copy()
        sums: Array = rows.sum(axis=1)
        off = np.flatnonzero(sums != one)
        if not len(off):
            return cells
        first_row_with_sum = {sums[row]: row for row in off[::-1]}
        for total, row in first_row_with_sum.items():
            deviation = abs(Fraction(total, one) - 1)
            is_too_far = total != 0 and deviation > TOLERANCE and not are_counts
            if self.strict or is_too_far:
                raise SymbpgmError(
                    f"{self.row_name(parents, int(row))} sums to {decimal(Fraction(total, one))}, not 1."
                )
            if total != 0:
                self._deviation = max(self._deviation, deviation)
        empty = sums == 0
        rows[empty] = 1
        sums[empty] = rows.shape[1]
        self._uniform += int(empty.sum())
        self._rescaled += len(off) - int(empty.sum())
        # Each row in lowest terms, and then all of them over one denominator.
        shared = np.gcd.reduce(rows, axis=1)
        sums //= shared
        common = math.lcm(*set(sums))
        numerators = rows // shared[:, None] * (common // sums)[:, None]
        return Cells(numerators.reshape(cells.entries.shape), common)

    def model(self, title: str = "") -> Model:
        if not self.variables:
            raise SymbpgmError(f"{self.source}: the file declares no variables.")
        self.factors |= {name: placeholder_table(name, self.variables[name]) for name in self.decisions}
        if missing := [
            name
            for name in (*self.variables, *self.utilities)
            if not (self.factors.get(name) or self.utilities.get(name))
        ]:
            raise SymbpgmError(f"{self.source}: there is no table for {listed(missing)}.")
        factors = tuple(self.factors[name] for name in self.variables)
        try:
            require_acyclic(factors)
        except SymbpgmError as error:
            raise SymbpgmError(f"{self.source}: {error}") from None
        mends = []
        if self._rescaled:
            largest = rounded(self._deviation, 2)
            mends.append(f"rows divided by their sum: {self._rescaled:,} (the largest deviation from 1 was {largest})")
        if self._uniform:
            mends.append(f"all-zero rows made uniform: {self._uniform:,}")
        if mends:
            warnings.warn(f"{self.source}: {'; '.join(mends)}.", SymbpgmWarning, stacklevel=5)
        title = "" if title.lower() == "unknown" else title
        network = BayesianNetwork(variables=self.variables, factors=factors, title=title, decimals=True)
        if self.utilities and not self.decisions:
            raise SymbpgmError(f"{self.source}: it has the utility {listed(self.utilities)}, and no decision.")
        try:
            return self._with_decisions(network) if self.decisions else network
        except SymbpgmError as error:
            raise SymbpgmError(f"{self.source}: {error}") from None

    def _with_decisions(self, network: Model) -> Model:
        order, is_fixed = in_order_of_time(self.decisions, {name: each.parents for name, each in self.factors.items()})
        if not is_fixed:
            message = (
                f"{self.source}: the arrows do not order the decisions. They are made in the order {listed(order)}."
            )
            warnings.warn(message, SymbpgmWarning, stacklevel=6)
        decisions = {name: self.decisions[name] for name in order}
        return with_decisions(network, decisions, tuple(filter(None, self.utilities.values())))
