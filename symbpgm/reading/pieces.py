"""The pieces of a line: words with their cues, mentions of variables, signs, and runs of mathematics."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symbpgm.reading.cues import HAN

RELATIONS = ("==", ":=", "=", "≈", "~=", "∝", "≠", "!=", "<=", ">=", "<", ">", "≤", "≥", "~")
ARROWS = ("-->", "->", "→", "—>", "=>>", "=>")
CLOSING = {"(": ")", "[": "]", "{": "}"}
# Words of these kinds add nothing to what a value is said to be.
_EMPTY = frozenset({"filler", "copula", "outcome", "approximation", "conclusion", "conjunction", "contrast"})
_LEXEME = re.compile(
    rf"""(?P<quoted>"(?:[^"\\]|\\.)*")
      | (?P<sum>(?:Σ|\b(?:sum|max))_(?:\{{[^{{}}]{{0,999}}\}}|[^\W_{HAN}]+'?)|Σ|∂/∂\w+)
      | (?P<number>(?:\d*\.\d+|\d+(?:,\d+(?!\d*\.\d))*(?:\.\d+)?)(?:\.\.\.)?(?:[eE][+-]?\d+)?(?:\s?%)?)
      | (?P<word>[{HAN}]|'s\b|P̃|[^\W\d{HAN}Σ][^\W{HAN}Σ]*(?:(?<=_)\{{[^{{}}]{{1,80}}\}})?(?:'(?![a-z]))*)
      | (?P<sign>_\|+_|<--?(?![\d.])|-->|=>>?|[-—]>|---?|——|\*\*|\.\.\.|//|[=:~!<>]=|\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Piece:
    text: str
    start: int
    end: int

    def has(self, *kinds: str) -> bool:
        return False

    def is_sign(self, *signs: str) -> bool:
        return False


@dataclass(frozen=True)
class Word(Piece):
    """A word or a phrase of prose. One with no cues is not understood."""

    cues: frozenset[str] = frozenset()

    def has(self, *kinds: str) -> bool:
        return not self.cues.isdisjoint(kinds)


class Sign(Piece):
    def is_sign(self, *signs: str) -> bool:
        return self.text in signs


class Maths(Piece):
    """A formula, or several with relations between them."""


@dataclass(frozen=True)
class Mention(Piece):
    variable: str
    state: str | None = None
    is_worded: bool = False
    """Whether it is in everyday words, and not by the model's own name."""


NOTHING = Sign("", 0, 0)


def lexemes(text: str) -> list[Piece]:
    kinds = {"quoted": Word, "word": Word, "sum": Maths, "number": Maths, "sign": Sign}
    return [kinds[found.lastgroup or ""](found[0], *found.span()) for found in _LEXEME.finditer(text)]


def at(pieces: Sequence[Piece], index: int) -> Piece:
    return pieces[index] if 0 <= index < len(pieces) else NOTHING


def any_has(pieces: Iterable[Piece], *kinds: str) -> bool:
    return any(piece.has(*kinds) for piece in pieces)


def says_little(piece: Piece) -> bool:
    return isinstance(piece, Sign) or piece.has(*_EMPTY)


def written(pieces: Iterable[Piece]) -> str:
    """The pieces as one text, with a space wherever they had any."""
    parts = []
    end = None
    for piece in pieces:
        if end is not None and piece.start != end:
            parts.append(" ")
        parts.append(piece.text)
        end = piece.end
    return "".join(parts)
