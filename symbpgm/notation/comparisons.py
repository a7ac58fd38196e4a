"""Reading an event that compares numbers: `a + b >= 10`, `1 < x < 2`, `a = b`."""

import re
from abc import ABC, abstractmethod

from symbpgm.exact.numbers import number
from symbpgm.notation import tree
from symbpgm.notation.events import EventReader
from symbpgm.notation.scanner import PastLimit
from symbpgm.notation.tree import Node, Var
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

SIGNS = {"<=": "≤", "≤": "≤", ">=": "≥", "≥": "≥", "<": "<", ">": ">", "!=": "≠", "≠": "≠", "==": "=", "=": "="}
_EQUALITIES = {"=", "≠"}
_LONGEST_EVENT = 400
_PIECES = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.)*")
      | (?P<end>->|=>|_\|+_|[,|;:→∴⊥&∧∩∨∪⊕且或]|\b(?:and|x?or|AND|X?OR)\b)
      | (?P<sign>[<>!=]=|[<>=≤≥≠])
      | (?P<opening>[(\[{])
      | (?P<closing>[)\]}])""",
    re.VERBOSE,
)


class ComparisonReader(EventReader, ABC):
    @abstractmethod
    def of_variables(self) -> Node:
        """A formula in which each variable stands for its number."""

    def event(self) -> Node:
        start = self.skip()
        end, signs = self._extent()
        if not signs or self.peek("¬", "~", "!", "not", "NOT"):
            return self._about_states()
        if not signs <= _EQUALITIES:
            return self._comparison()
        # `a = 1` gives a state, and `a = b + 1` compares.
        try:
            event = self._about_states()
        except PastLimit:
            raise
        except TextError:
            self.at = start
            if comparison := self.attempt(self._comparison):
                return comparison
            raise
        after = self.at
        if self.skip() < end:
            self.at = start
            if comparison := self.attempt(self._comparison):
                return comparison
        self.at = after
        return event

    def _extent(self) -> tuple[int, set[str]]:
        """Where the next event ends, and the signs that it has outside all brackets."""
        depth = 0
        signs: set[str] = set()
        for piece in _PIECES.finditer(self.text, self.at, self.at + _LONGEST_EVENT):
            if depth == 0 and piece.lastgroup in ("end", "closing"):
                return piece.start(), signs
            if depth == 0 and piece.lastgroup == "sign":
                signs.add(SIGNS[piece[0]])
            depth += {"opening": 1, "closing": -1}.get(piece.lastgroup or "", 0)
        return len(self.text), signs

    def _comparison(self) -> Node:
        start = self.skip()
        sides, signs = [self.of_variables()], []
        while not self.peek("=>") and (sign := self.take(*SIGNS)):
            signs.append(SIGNS[sign])
            sides.append(self.of_variables())
        names = tree.mentioned(*sides)
        only_gives_a_state = set(signs) <= _EQUALITIES and isinstance(sides[0], Var) and len(names) == 1
        if not signs or not names or only_gives_a_state:
            self.fail(say("compares-no-variable"), start)
        parts = [part for side in sides for part in side.walk()]
        if any(isinstance(part, tree.Parameter) or (isinstance(part, Var) and part.primes) for part in parts):
            self.fail(say("compares-a-symbol"), start)
        for name in names:
            if word := next((state for state in self.vocabulary.variables[name] if number(state) is None), None):
                if len(sides) == 2 and signs[0] in _EQUALITIES and all(isinstance(side, Var) for side in sides):
                    return self._agreement(names, is_denied=signs == ["≠"], start=start)
                self.fail(say("compares-a-word", variable=name, state=word), start)
        return tree.Compare(tuple(map(_with_numbers, sides)), tuple(signs))

    def _agreement(self, names: tuple[str, ...], is_denied: bool, start: int) -> Node:
        """Two variables whose states are words are equal where they have the same word."""
        first, second = (self.vocabulary.variables[name] for name in names)
        cases = [tree.And(tuple(tree.Is(name, state) for name in names)) for state in first if state in second]
        if not cases:
            self.fail(say("no-state-in-common", first=names[0], second=names[1]), start)
        event = cases[0] if len(cases) == 1 else tree.Or(tuple(cases))
        return tree.Not(event) if is_denied else event


def _with_numbers(side: Node) -> Node:
    return tree.NumberOf(side.name) if isinstance(side, Var) else tree.mapped(side, _with_numbers)
