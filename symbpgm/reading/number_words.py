"""Numbers that a clause spells out, such as "three quarters"."""

import itertools
from collections.abc import Sequence

from symbpgm.reading import numbers
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import lexicon
from symbpgm.reading.pieces import Maths, Mention, Piece, any_has, at, is_word, last_of, says_little

_PERCENT = -2
_LEAST_TELLING = 3
"""Ordinary sentences begin with "one" and "two"."""


def put_in_figures(clause: Clause) -> bool:
    """Make mathematics of a spelled number that opens the clause or follows "is", and say whether there was one."""
    places = [place for place, piece in enumerate(clause.pieces) if _is_a_number_word(piece)]
    if not places:
        return False
    if at(clause.pieces, places[0] + 1).is_sign(":"):
        places = places[:1]  # "Twelve: one for each …"
    first, end = places[0], places[-1] + 1
    before, run = clause.pieces[:first], clause.pieces[first:end]
    number = numbers.in_words([piece.text.lower() for piece in run if not piece.is_sign("-")])
    is_stated = all(map(says_little, before)) or any_has(before[-2:], "copula", "outcome", "answer")
    is_stated = is_stated or is_word(last_of(before), "before-a-count")
    following = at(clause.pieces, end)
    counts_something_else = (
        not says_little(following) and not following.has("quantity") and not is_word(following, "counted")
    )
    if not number or not is_stated or counts_something_else:
        return False
    clause.pieces[first:end] = [Maths(number, run[0].start, run[-1].end)]
    return True


def put_counts_in_figures(clause: Clause) -> None:
    """Those of single tables, as in "four for A" and "G needs eight", so that they can be checked."""
    for place, piece in enumerate(clause.pieces):
        number = lexicon().numerals.get(piece.text.lower()) if piece.text.isascii() else None
        named, verb = at(clause.pieces, place - 2), at(clause.pieces, place - 1)
        link, owner = at(clause.pieces, place + 1), clause.pieces[place + 2 : place + 4]
        is_needed = isinstance(named, Mention) and is_word(verb, "needs") and says_little(link)
        is_for_a_table = is_word(link, "before-its-case") and any(isinstance(each, Mention) for each in owner)
        if number is not None and (is_needed or is_for_a_table):
            clause.pieces[place] = Maths(str(number), piece.start, piece.end)


def put_measured_counts_in_figures(clause: Clause) -> None:
    """As in G有八个, which ends its clause with the measure word. In G有两个父节点 something else is counted."""
    if not is_word(last_of(clause.pieces), "measure-word"):
        return
    *rest, _ = clause.pieces
    run = list(itertools.takewhile(lambda piece: piece.text in lexicon().numerals, reversed(rest)))[::-1]
    number = numbers.whole_number([piece.text for piece in run]) if run else None
    if number is not None and any(isinstance(piece, Mention) for piece in rest):
        clause.pieces[-len(run) - 1 : -1] = [Maths(str(number), run[0].start, run[-1].end)]


def _is_a_number_word(piece: Piece) -> bool:
    words, word = lexicon(), piece.text.lower()
    return word in words.numerals or word in words.denominators or words.scales.get(word) == _PERCENT


def opening_numbers(clauses: Sequence[Clause]) -> list[int]:
    """The whole numbers that open a clause in words, as in "Twelve: one for each row, and so on"."""
    openings = ([piece.text.lower() for piece in clause.pieces[:length]] for clause in clauses for length in (1, 2))
    values = (numbers.whole_number(words) or 0 for words in openings)
    return sorted({value for value in values if value >= _LEAST_TELLING})
