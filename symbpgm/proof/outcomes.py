"""The two ways in which a check can end other than by confirming, and the bound on its work."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say


class Refuted(Exception):
    """The claim is false. The message says why."""


class CannotCheck(SymbpgmError):
    """The claim was neither confirmed nor refuted."""

    def __init__(self, reason: Text) -> None:
        super().__init__(str(reason))
        self.reason = reason


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refuted(otherwise)


def require_same(claimed: Iterable[Hashable], found: Iterable[Hashable], what: str) -> None:
    """The two hold the same things equally often, in any order."""
    claimed_counts = Counter(list(claimed))
    found_counts = Counter(list(found))
    for extra in claimed_counts - found_counts:
        raise Refuted(f"{_shown(extra)} is listed, and is not one of {what}")
    for missing in found_counts - claimed_counts:
        raise Refuted(f"{_shown(missing)} is one of {what}, and is not listed")


def _shown(item: Hashable) -> str:
    if isinstance(item, frozenset):
        return "{" + ", ".join(sorted(map(_shown, item))) + "}"
    if isinstance(item, tuple):
        return "(" + ", ".join(map(_shown, item)) + ")"
    return str(item)


@dataclass
class Budget:
    """Work is counted, and not timed, so that a check ends alike on every machine. One unit is a few microseconds."""

    left: int

    def require(self, units: int) -> None:
        if units > self.left:
            raise CannotCheck(say("cannot-afford"))

    def spend(self, units: int) -> None:
        self.require(units)
        self.left -= units
