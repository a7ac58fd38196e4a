"""The pieces of a line: words with their cues, mentions of variables, signs, and runs of mathematics."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symbpgm.reading.cues import HAN, grammar_words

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
      | (?P<sign>_\|+_|<--?>|<--?(?![\d.])|-->|=>>?|[-—]>|---?|——|\*\*|\.\.\.|//|[=:~!<>]=|\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Piece:
    """A stretch of a line. Any piece may be asked for cues and signs, though only a Word or a Sign has them."""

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
    """Punctuation, a bracket, or an operator that is in no formula."""

    def is_sign(self, *signs: str) -> bool:
        return self.text in signs


class Maths(Piece):
    """A formula, or several with relations between them."""


@dataclass(frozen=True)
class Mention(Piece):
    """A variable of the model, perhaps in a state: B, B=t, "no burglary"."""

    variable: str
    state: str | None = None
    is_worded: bool = False
    """Whether it is in everyday words, and not by the model's own name."""


NOTHING = Sign("", 0, 0)


def lexemes(text: str) -> list[Piece]:
    """The single words, numbers and signs of a text, with no cues as yet.

    >>> [piece.text for piece in lexemes("so x <= 28.4%")]
    ['so', 'x', '<=', '28.4%']
    """
    kinds = {"quoted": Word, "word": Word, "sum": Maths, "number": Maths, "sign": Sign}
    return [kinds[found.lastgroup or ""](found[0], *found.span()) for found in _LEXEME.finditer(text)]


def at(pieces: Sequence[Piece], index: int) -> Piece:
    """The piece at that place, or NOTHING beyond either end."""
    return pieces[index] if 0 <= index < len(pieces) else NOTHING


def last_of(pieces: Sequence[Piece]) -> Piece:
    return pieces[-1] if pieces else NOTHING


def touch(left: Piece, right: Piece) -> bool:
    """Whether the second follows the first with no space between."""
    return left.end == right.start


def partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """The place of the bracket that closes each opening one."""
    found = {}
    waiting: list[int] = []
    for place, piece in enumerate(pieces):
        if piece.is_sign(*CLOSING):
            waiting.append(place)
        elif waiting and piece.is_sign(CLOSING[pieces[waiting[-1]].text]):
            found[waiting.pop()] = place
    return found


def any_has(pieces: Iterable[Piece], *kinds: str) -> bool:
    return any(piece.has(*kinds) for piece in pieces)


def has_maths(pieces: Iterable[Piece]) -> bool:
    return any(isinstance(piece, Maths) for piece in pieces)


def is_word(piece: Piece, *roles: str) -> bool:
    """Whether a piece is spelt as a word with one of those roles in the cue files' [grammar] table, whatever its cues.

    >>> is_word(Piece("By", 0, 2), "before-a-blocker")
    True
    """
    return any(piece.text.lower() in grammar_words(role) for role in roles)


def says_little(piece: Piece) -> bool:
    """Whether it is a sign, or a word such as "the", "is" or "so"."""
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


def is_a_denial(piece: Piece) -> bool:
    """As "not" is. "Without" only opens a condition."""
    return piece.has("negation") and not piece.has("conditioning")
