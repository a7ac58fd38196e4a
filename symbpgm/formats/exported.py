"""What the writers of other tools' formats share: decimals, names that the format allows, and an account of what is lost."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction

from sympy import Expr

from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import decimal, rounded
from symbpgm.graphs import basics
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, listed, printable

DIGITS = 17
# The range of a double, which is what other tools read these numbers as.
_LARGEST = 10**300
_LONGEST_DECIMAL = 320
Spelling = Callable[[str], str]


def identifier(name: str, letters: int = re.ASCII) -> str:
    """Letters, digits and underscores, beginning with a letter."""
    plain = re.sub(r"\W", "_", name, flags=letters)
    return plain if plain[0].isalpha() else f"x{plain}"


def visible(name: str) -> str:
    """Without control characters, and without the spaces at either end that a reader would drop."""
    return printable(name).replace("\n", " ").strip() or "_"


def require_numbers(model: Model, format: str) -> None:
    if not model.has_numbers:
        raise SymbpgmError(f"{format} needs tables, and this model is only a graph. Write it as YAML or DOT.")
    if model.template == "decisions":
        raise SymbpgmError(f"decisions and utilities are not written as {format}. Write this model as YAML.")
    if model.supports:
        raise SymbpgmError(
            f"{format} holds only discrete variables, and the model has continuous ones: {listed(model.supports)}."
        )
    tables = [factor.entries for factor in model.factors if factor.entries.denominator is None]
    entries = (entry for table in tables for entry in table.entries.flat)
    symbols = sorted({symbol.name for entry in entries for symbol in entry.free_symbols})
    if symbols:
        raise SymbpgmError(
            f"{format} holds no symbols. Give values to {listed(symbols)} with --set, or with model.subs."
        )


class Export:
    """A model on its way into a format. `variable` and `state` give the nearest name that the format allows."""

    def __init__(self, model: Model, format: str, variable: Spelling = visible, state: Spelling = visible) -> None:
        require_numbers(model, format)
        self.model, self.format = model, format
        self._renamed: dict[str, None] = {}
        self._rounded = 0
        self.names = dict(zip(model.variables, self._spelled(model.variables, variable), strict=True))
        self.states = {name: self._spelled(states, state) for name, states in model.variables.items()}

    def _spelled(self, names: Iterable[str], spelling: Spelling) -> list[str]:
        """The new names. One that is allowed as it is stays, and any other gets a number where it would clash."""
        wanted = {name: spelling(name) for name in names}
        taken = {name for name, new in wanted.items() if name == new}
        counts: Counter[str] = Counter()
        found = []
        for name, stem in wanted.items():
            new = stem
            while new != name and new in taken:
                counts[stem] += 1
                new = f"{stem}_{counts[stem] + 1}"
            if new != name:
                self._renamed[f"'{name}' is now '{new}'"] = None
            taken.add(new)
            found.append(new)
        return found

    def conditionals(self) -> list[Factor]:
        """Parents first, as GeNIe needs them."""
        if not self.model.directed:
            raise SymbpgmError(
                f"{self.format} holds only Bayesian networks. Write UAI or YAML, or ask the question 'to_bayesian' first."
            )
        graph = basics.make(self.model.variables, self.model.edges, directed=True)
        return [self.model.conditionals[name] for name in basics.topological_order(graph)]

    def places(self) -> dict[str, tuple[int, int]]:
        """Each node one row below its lowest parent, so that an editor does not stack them all in a corner."""
        depths: dict[str, int] = {}
        widths: Counter[int] = Counter()
        places = {}
        for factor in self.conditionals():
            child = factor.scope[-1]
            depth = 1 + max((depths[parent] for parent in factor.parents), default=0)
            depths[child] = depth
            widths[depth] += 1
            places[child] = (140 * widths[depth], 90 * depth)
        return places

    def rows(self, factor: Factor) -> list[list[str]]:
        """A row for each state of all but the last variable. A conditional's rows still sum to exactly 1."""
        cells = factor.entries
        known = {}
        for entry in set(cells.entries.flat):
            value = entry if cells.denominator is None else Fraction(entry, cells.denominator)
            known[entry] = self._number(value)
        width = cells.entries.shape[-1] if factor.axes else 1
        rows = []
        for row in cells.entries.reshape(-1, width):
            written = [known[entry] for entry in row]
            values, words, inexact = map(list, zip(*written, strict=True))
            self._rounded += sum(inexact)
            if factor.child and any(inexact):
                # The largest entry takes up what rounding has lost.
                largest = max(values)
                words[values.index(largest)] = decimal(largest + 1 - sum(values))
            rows.append(words)
        return rows

    def _number(self, value: Expr | Fraction) -> tuple[Fraction, str, bool]:
        """What is written, as a number and as text, and whether that is rounded."""
        is_rational = isinstance(value, Fraction) or value.is_Rational
        close = value if isinstance(value, Fraction) else estimate(value)
        if close is None or (close and not Fraction(1, _LARGEST) < close < _LARGEST):
            raise SymbpgmError(f"an entry is outside the range from 1e-300 to 1e300, which {self.format} cannot hold.")
        exact = decimal(close) if is_rational else None
        if exact is not None and len(exact) <= _LONGEST_DECIMAL:
            return close, exact or "0", False
        close = Fraction(rounded(close, DIGITS))
        return close, decimal(close) or "0", True

    def finished(self, lines: Iterable[str], *also: str) -> str:
        """The text of the file, with one warning for all that it has lost. `also` are the format's own losses."""
        text = "".join(f"{line}\n" for line in lines)
        losses = []
        if self._rounded:
            losses.append(f"entries rounded to {DIGITS} significant digits: {self._rounded:,}")
        if self._renamed:
            losses.append(f"names changed: {listed(self._renamed, 8)}")
        if self.model.latent:
            losses.append(f"{listed(self.model.latent)} is no longer marked as latent")
        if self.model.positions:
            losses.append("the positions are left out")
        losses += also
        if losses:
            message = f"{self.format} cannot hold all of this model: {'; '.join(losses)}."
            warnings.warn(message, SymbpgmWarning, stacklevel=4)
        return text
