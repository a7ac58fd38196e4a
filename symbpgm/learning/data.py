"""Data for a model: how often each row occurs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbpgm.runtime import files

Source = files.Pathlike | Iterable[Mapping[str, object]]
Observation = tuple[str | None, ...]


@dataclass(frozen=True, eq=False)
class Data:
    """Each observation has a state, or None, for every variable of the model in order."""

    variables: tuple[str, ...]
    counts: Mapping[Observation, Fraction]

    @cached_property
    def size(self) -> Fraction:
        return sum(self.counts.values(), Fraction(0))

    @cached_property
    def is_complete(self) -> bool:
        return all(None not in row for row in self.counts)

    def seen(self, row: Observation) -> dict[str, str]:
        return {name: state for name, state in zip(self.variables, row, strict=True) if state is not None}

    @cached_property
    def observations(self) -> list[tuple[dict[str, str], Fraction]]:
        return [(self.seen(row), count) for row, count in self.counts.items()]

    def tally(self, scope: Sequence[str]) -> dict[Observation, Fraction]:
        """How often each assignment of these variables occurs."""
        places = [self.variables.index(name) for name in scope]
        found: dict[Observation, Fraction] = {}
        for row, count in self.counts.items():
            part = tuple([row[place] for place in places])
            found[part] = found[part] + count if part in found else count
        return found
