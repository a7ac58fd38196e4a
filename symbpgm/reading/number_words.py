"""Numbers that a clause spells out, such as "three quarters"."""

import itertools
from collections.abc import Iterator, Sequence

from symbpgm.reading import numbers
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import lexicon
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, has_maths, is_word, last_of, says_little

_LEAST_TELLING = 3
"""Ordinary sentences begin with "one" and "two"."""


def put_answers_in_figures(clauses: Sequence[Clause], is_probability: bool) -> list[Clause]:
    """Make mathematics of the spelled numbers that may be the answer, and give the clauses that had one.

    Beside other values in figures, only one in the first clause is taken.
    """
    plain = (clause for clause in clauses if not clause.has("comparison"))
    mathematics = (piece.text for clause in plain for piece in clause.pieces if isinstance(piece, Maths))
    if all(text.isdecimal() or (len(text) == 1 and text.isalpha()) for text in mathematics):
        return [clause for clause in clauses if _put_in_figures(clause, may_be_whole=True)]
    opening = [clause for clause in clauses[:1] if not has_maths(itertools.filterfalse(_is_in_brackets, clause.pieces))]
    return [clause for clause in opening if _put_in_figures(clause, may_be_whole=not is_probability)]


def _put_in_figures(clause: Clause, may_be_whole: bool) -> bool:
    """The first number that opens the clause or follows a word such as "is", and counts nothing else."""
    for first, end in _runs_of_number_words(clause.pieces):
        before, run, following = clause.pieces[:first], clause.pieces[first:end], at(clause.pieces, end)
        number = numbers.in_words([piece.text.lower() for piece in run if not piece.is_sign("-")])
        is_stated = all(map(says_little, before)) or any_has(before[-2:], "copula", "outcome", "answer")
        is_stated |= is_word(last_of(before), "before-a-count", "a-chance")
        if is_word(following, "measure-word"):  # 五个独立参数 counts what is asked for, and 五个二值变量 does not
            noun = list(itertools.takewhile(lambda piece: isinstance(piece, Word), clause.pieces[end + 1 :]))
            following = next((piece for piece in noun[:2] if piece.has("quantity")), at(noun, 0))
        stands_alone = says_little(following) or following.has("quantity", "answer")
        stands_alone |= is_word(following, "counted", "after-a-spelled-number") or _is_in_brackets(following)
        if number and is_stated and stands_alone and (may_be_whole or not number.isdecimal()):
            clause.pieces[first:end] = [Maths(number, run[0].start, run[-1].end)]
            return True
    return False


def _is_in_brackets(piece: Piece) -> bool:
    return isinstance(piece, Maths) and piece.text.startswith("(")


def _runs_of_number_words(pieces: Sequence[Piece]) -> Iterator[tuple[int, int]]:
    """Where each begins and ends. "Twenty-four" is one."""

    def is_of_a_number(place: int) -> bool:
        joins_two = all(_is_a_number_word(at(pieces, place + step)) for step in (-1, 1))
        return _is_a_number_word(pieces[place]) or (pieces[place].is_sign("-") and joins_two)

    for is_a_number, run in itertools.groupby(range(len(pieces)), is_of_a_number):
        places = list(run)
        if is_a_number:
            yield places[0], places[-1] + 1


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
    return word in words.numerals or word in words.denominators


def opening_numbers(clauses: Sequence[Clause]) -> list[int]:
    """The whole numbers that open a clause in words, as in "Twelve: one for each row, and so on"."""
    openings = ([piece.text.lower() for piece in clause.pieces[:length]] for clause in clauses for length in (1, 2))
    values = (numbers.whole_number(words) or 0 for words in openings)
    return sorted({value for value in values if value >= _LEAST_TELLING})
