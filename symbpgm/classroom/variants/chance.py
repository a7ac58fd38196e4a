"""The source of every draw. Students keep their sheets across releases, so it must never change."""

import hashlib
import itertools
import json
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Chance:
    """Draws from SHA-256 in counter mode, which no machine and no version of Python can change."""

    def __init__(self, *key: str) -> None:
        self._key = json.dumps(key)
        self._count = itertools.count()

    def below(self, bound: int) -> int:
        digest = hashlib.sha256(f"{self._key}{next(self._count)}".encode()).digest()
        return int.from_bytes(digest, "big") % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def some(self, items: Sequence[T], count: int) -> list[T]:
        """A sample without replacement, in the order drawn."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(count)]
