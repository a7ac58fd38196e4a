"""What stands in a text and was not understood. Beside it, a wrong answer may be only a wrong reading."""

import itertools
from collections.abc import Iterator

from symbpgm.marking.bearing import known_names
from symbpgm.marking.texts import ReadText
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese, lexicon
from symbpgm.reading.pieces import Maths, Mention, Piece, Sign, Word, at
from symbpgm.reading.strange_words import strange_words

_ORDINARY_SIGNS = frozenset(".,:;!?()[]{}<>'\"-—–=≈∝→←∴#|&+¬~*_")
_REACH_OF_A_UNIT = 4
_LEAST_TELLING = 3
"""Ordinary sentences have "one" and "two"."""


def unknowns_beside_the_answer(text: ReadText) -> Iterator[str]:
    """A word or a sign next to it may be a unit, a label or a state. A number in words may be the answer itself."""
    names = known_names(text)
    if text.question.proposition:
        return
    for clause in text.found.clauses:
        is_after_the_value = itertools.dropwhile(lambda piece: not isinstance(piece, Maths), clause.pieces)
        yield from strange_words(list(is_after_the_value)[:_REACH_OF_A_UNIT], names)
        yield from odd_signs(clause)
        for place, piece in enumerate(clause.pieces):
            if _is_beside_a_claim(clause, place) and not is_chinese(piece.text):
                yield from strange_words([piece], names)
        yield from filter(is_chinese, strange_words(clause.pieces, names))
        if text.work.setting.wants_numbers:
            yield from (piece.text for piece in clause.pieces if _is_a_number_in_words(piece))


def has_a_number_in_words(text: ReadText) -> bool:
    return any(_is_a_number_in_words(piece) for clause in text.clauses for piece in clause.pieces)


def odd_signs(clause: Clause) -> list[str]:
    """As ⊙ and € are, next to a value."""
    signs = ((place, piece.text) for place, piece in enumerate(clause.pieces) if isinstance(piece, Sign))
    return [sign for place, sign in signs if sign[0] not in _ORDINARY_SIGNS and _is_beside_a_claim(clause, place)]


def _is_beside_a_claim(clause: Clause, place: int) -> bool:
    return any(isinstance(at(clause.pieces, place + step), Maths | Mention) for step in (-1, 1))


def _is_a_number_in_words(piece: Piece) -> bool:
    words, word = lexicon(), piece.text.lower()
    is_a_numeral = words.numerals.get(word, 0) >= _LEAST_TELLING and word.isascii()
    return isinstance(piece, Word) and (is_a_numeral or word in words.denominators or word in words.scales)
