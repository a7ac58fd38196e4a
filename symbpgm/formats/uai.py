"""The models and the evidence of the UAI competitions. Variables are X0, X1 and so on, with states from 0."""

import contextlib
import itertools
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

from symbpgm.formats.exported import Export
from symbpgm.formats.imported import TOLERANCE, Network, read_cells
from symbpgm.formats.table_orders import in_standard_order, warn_of
from symbpgm.model.builder import require_acyclic
from symbpgm.model.cells import Cells, array, require_size
from symbpgm.model.conditionals import bare_conditional
from symbpgm.model.declarations import Variables, distinct
from symbpgm.model.factor import Factor, Potential
from symbpgm.model.kinds import MarkovNetwork
from symbpgm.model.located import at, placed
from symbpgm.model.model import Model
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning, clipped
from symbpgm.support.limits import ALL_STATES, STATES

_NAMED_SCOPE = re.compile(r"^[0-9]++(?: [0-9]++)++ ++# [^\r\n]", re.MULTILINE)


class _Words:
    def __init__(self, text: str, source: str) -> None:
        self.text = re.sub(r"#[^\r\n]*", "", text)
        self.source = source
        self.words = self.text.split()
        self.at = 0

    def take(self, count: int, what: str) -> list[str]:
        self.at += count
        if self.at > len(self.words):
            raise SymbpgmError(f"the file ends where {what} should be.")
        return self.words[self.at - count : self.at]

    def number(self, what: str, least: int = 0, most: int = 10**9) -> int:
        (word,) = self.take(1, what)
        if not (word.isascii() and word.isdigit() and len(word) < 12 and least <= int(word) <= most):
            raise SymbpgmError(f"{what} must be a whole number from {least} to {most:,}, not '{clipped(word, 20)}'.")
        return int(word)

    def finish(self) -> None:
        if self.at < len(self.words):
            (extra,) = self.take(1, "")
            raise SymbpgmError(f"the file should end before '{clipped(extra, 20)}'.")

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Give any error the line of the last word taken."""
        try:
            yield
        except SymbpgmError:
            ends = (word.end() for word in itertools.islice(re.finditer(r"\S+", self.text), self.at))
            line = self.text.count("\n", 0, max(ends, default=0)) + 1
            with at(placed(f"{self.source}:{line}")):
                raise


def _numbered(sizes: Iterable[int]) -> Variables:
    return {f"X{index}": tuple(map(str, range(size))) for index, size in enumerate(sizes)}


def read(text: str, source: str, strict: bool, order: str | None = None) -> Model:
    words = _Words(text, source)
    with words.reading():
        kind = words.take(1, "MARKOV or BAYES")[0].upper()
        if kind not in ("MARKOV", "BAYES"):
            raise SymbpgmError("a UAI file begins with MARKOV or BAYES.")
        variable_count = words.number("the number of variables", 1)
        sizes = [words.number("a number of states", 1) for _ in range(variable_count)]
        if max(sizes) > STATES or sum(sizes) > ALL_STATES:
            raise LimitError(f"a variable may have {STATES:,} states, and all together {ALL_STATES:,}.")
        variables = _numbered(sizes)
        factor_count = words.number("the number of factors")
        scopes = [_scope(words, variable_count) for _ in range(factor_count)]
        factors: list[Factor] = []
        for index, scope in enumerate(scopes):
            shape = [len(variables[name]) for name in scope]
            require_size(shape)
            count = words.number("the size of a table")
            if count != math.prod(shape):
                raise SymbpgmError(f"table {index} is said to have {count:,} entries, but needs {math.prod(shape):,}.")
            cells = read_cells(words.take(count, f"table {index}"), shape)
            factors.append(Potential(f"phi{index}", {name: variables[name] for name in scope}, cells))
        words.finish()
    if kind == "BAYES":
        factors = _reordered(factors, order or _likely_order(text, source, factors, len(sizes)))
    elif order not in (None, "standard"):
        raise SymbpgmError(f"{source}: --table-order is for BAYES files, and this one is MARKOV.")
    if kind == "BAYES" and _are_conditionals(factors, len(sizes)):
        network = Network(source, strict)
        network.variables |= variables
        for factor in factors:
            with at(placed(source), f"the table of {factor.scope[-1]}"):
                network.add_cells(factor.scope[-1], factor.parents, factor.entries)
        return network.model()
    if kind == "BAYES":
        message = f"{source}: the file says BAYES, but its tables are not conditionals, so they are kept as factors."
        warnings.warn(message, SymbpgmWarning, stacklevel=4)
    return MarkovNetwork(variables=variables, factors=tuple(factors), decimals=True)


def _reordered(factors: Sequence[Factor], order: str) -> list[Factor]:
    if order == "standard":
        return list(factors)
    return [Potential(each.name, each.variables, in_standard_order(each.entries, order)) for each in factors]


def _likely_order(text: str, source: str, factors: Sequence[Factor], count: int) -> str:
    """pyAgrum ends each scope with the variable's name. pgmpy leaves no mark, but its rows sum to 1 only in its order."""
    as_pgmpy = _reordered(factors, "pgmpy") if all(factor.scope for factor in factors) else factors
    if not _are_conditionals(factors, count):
        if not _are_conditionals(as_pgmpy, count):
            return "standard"
        warn_of("pgmpy", source, "the rows sum to 1 only if the child changes slowest")
        return "pgmpy"
    if len(_NAMED_SCOPE.findall(text)) == len(factors) and any(len(factor.parents) > 1 for factor in factors):
        warn_of("pyagrum", source, "each scope ends in a name, as pyAgrum writes it")
        return "pyagrum"
    differs = any(
        (one.entries.entries != other.entries.entries).any() for one, other in zip(factors, as_pgmpy, strict=True)
    )
    if differs and _are_conditionals(as_pgmpy, count):
        message = f"{source}: the tables are read in UAI's own order. If pgmpy saved them, give --table-order pgmpy."
        warnings.warn(message, SymbpgmWarning, stacklevel=2)
    return "standard"


def _scope(words: _Words, count: int) -> tuple[str, ...]:
    size = words.number("the size of a scope")
    indices = [words.number("a variable", 0, count - 1) for _ in range(size)]
    return distinct((f"X{index}" for index in indices), "in one scope, the variable")


def _are_conditionals(factors: Sequence[Factor], count: int) -> bool:
    """A row of zeros is no conditional here, since such files use those to hold evidence."""
    children = {factor.scope[-1] for factor in factors if factor.scope}
    if len(factors) != count or len(children) != count:
        return False
    for factor in factors:
        one = factor.entries.denominator or 1
        entries = factor.entries.entries
        row_sums = set(entries.reshape(-1, entries.shape[-1]).sum(axis=1))
        if any(abs(total - one) > TOLERANCE * one for total in row_sums):
            return False
    try:
        require_acyclic([bare_conditional(factor.variables) for factor in factors])
    except SymbpgmError:
        return False
    return True


def with_evidence(model: Model, text: str, source: str) -> Model:
    """The Markov network whose Z is the weight of the evidence, and whose marginals are given the evidence."""
    words = _Words(text, source)
    names = list(model.variables)
    indicators = []
    with words.reading():
        if not model.has_numbers or model.supports:
            raise SymbpgmError("evidence needs a discrete model with numbers.")
        # The older layout begins with a count of samples, which makes the number of words even.
        if len(words.words) % 2 == 0 and words.number("the number of samples") != 1:
            raise SymbpgmError("the file has several samples of evidence, or a number too many or too few.")
        for index in range(words.number("the number of observed variables")):
            name = names[words.number("a variable", 0, len(names) - 1)]
            size = model.sizes[name]
            state = words.number(f"the state of {name}", 0, size - 1)
            cells = Cells(array((int(each == state) for each in range(size)), [size]), 1)
            indicators.append(Potential(f"e{index}", {name: model.variables[name]}, cells))
        words.finish()
    kept = (Potential(f"phi{i}", factor.variables, factor.entries) for i, factor in enumerate(model.factors))
    return model.recast(MarkovNetwork, (*kept, *indicators)) if indicators else model


def write(model: Model) -> str:
    export = Export(model, "UAI", str, str)
    factors = [model.conditionals[name] for name in model.variables] if model.directed else model.factors
    lines = [
        "BAYES" if model.directed else "MARKOV",
        str(len(model.variables)),
        " ".join(map(str, model.sizes.values())),
    ]
    lines.append(str(len(factors)))
    for factor in factors:
        indices = [model.rank[name] for name in factor.scope]
        lines.append(" ".join(map(str, [len(indices), *indices])))
    for factor in factors:
        lines += ["", str(factor.entries.entries.size), *map(" ".join, export.rows(factor))]
    keeps_its_names = list(_numbered(model.sizes.values()).items()) == list(model.variables.items())
    if keeps_its_names:
        return export.finished(lines)
    return export.finished(lines, "it has no names, so the variables become X0, X1, … in order, with states from 0")
