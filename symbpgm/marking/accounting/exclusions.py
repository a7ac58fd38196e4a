"""A count of satisfying assignments that starts from all of them, and takes away those that each clause rules out."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.marking.reasons.cited_clauses import places_cited
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.model.cnf import Cnf
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Piece, Word, any_has, at, is_word, last_of
from symbpgm.reading.remarks import has_word, names_in
from symbpgm.support.wording import say


class Exclusions(NamedTuple):
    are_shown: bool = False
    """Whether there is a true count for each clause."""
    miscounted: Sequence[FalseRemark] = ()


class _Count(NamedTuple):
    number: int
    clause: Clause
    place: int


def take_out_exclusions(clauses: Sequence[Clause], cnf: Cnf) -> Exclusions:
    """In "8 in all, minus 1, minus 2, leaves 5", all but the result would be read as rival answers.

    Where each is true, they become mere words.
    """
    asserted = [clause for clause in clauses if clause.polarity == "asserted"]
    counts = list(_counts_in(asserted))
    start = next((place for place, each in enumerate(counts) if each.number == 2 ** len(cnf.names)), len(counts))
    taken_away = counts[start + 1 : start + 1 + len(cnf.clauses)]
    if len(taken_away) < len(cnf.clauses) or not _is_taken_away(taken_away[0]):
        return Exclusions()
    if len(taken_away) > 1 and not any(map(_is_taken_away, taken_away[1:])):
        return Exclusions()
    disjunctions = [cnf.literals(each) for each in cnf.clauses]
    ruled_out = [2 ** (len(cnf.names) - len(dict(each))) for each in disjunctions]
    if not all(_cannot_both_fail(one, other) for one, other in itertools.combinations(disjunctions, 2)):
        return Exclusions()  # the overlap may have been left out of either count
    if sorted(each.number for each in taken_away) != sorted(ruled_out):
        wrong = (each for each, true in zip(taken_away, ruled_out, strict=True) if each.number != true)
        return Exclusions(miscounted=[FalseRemark(each.clause.segment.line, say("case-miscounted")) for each in wrong])
    if not all(any(_may_describe(count, each, cnf) for each in _clauses_meant(count, cnf)) for count in taken_away):
        return Exclusions()
    _leave_only_the_result(asserted, counts[start], taken_away[-1])
    return Exclusions(are_shown=True)


def _counts_in(clauses: Sequence[Clause]) -> Iterator[_Count]:
    """The whole numbers that stand alone, or end a formula such as 2^3 = 8. That of "clause 2" is none."""
    for clause in clauses:
        for place, piece in enumerate(clause.pieces):
            digits = piece.text.rpartition("=")[2].strip()
            is_a_label = at(clause.pieces, place - 1).has("ordinal") or piece.text.startswith("=")
            if isinstance(piece, Maths) and digits.isdecimal() and not is_a_label and "-" not in piece.text:
                yield _Count(int(digits), clause, place)


def _is_taken_away(count: _Count) -> bool:
    return has_word(count.clause.pieces, "ruling-out") or count.clause.has("removal")


def _cannot_both_fail(one: Sequence[tuple[str, bool]], other: Sequence[tuple[str, bool]]) -> bool:
    return any((name, not value) in other for name, value in one)


def _clauses_meant(count: _Count, cnf: Cnf) -> list[Sequence[tuple[str, bool]]]:
    """The one that is cited before the count, or else any."""
    cited = list(places_cited(count.clause.pieces[: count.place], len(cnf.clauses)))[-1:]
    return [cnf.literals(cnf.clauses[place]) for place in cited or range(len(cnf.clauses))]


def _may_describe(count: _Count, disjunction: Sequence[tuple[str, bool]], cnf: Cnf) -> bool:
    """Whether the words beside the count, such as "a and b both true", fit what makes that clause false."""
    pieces = count.clause.pieces
    before, after = _up_to_a_number(pieces[: count.place][::-1]), _up_to_a_number(pieces[count.place + 1 :])
    words = before if at(before, 0).has("possessive") else after  # Chinese describes a thing before it counts it
    falsifying = {name: not value for name, value in disjunction}
    said = {
        piece.has("truth") for piece in words if piece.has("truth", "falsehood") and not is_word(piece, "ruling-out")
    }
    has_its_number = count.number == 2 ** (len(cnf.names) - len(falsifying))
    return has_its_number and set(names_in(words)) <= set(falsifying) and said <= set(falsifying.values())


def _up_to_a_number(pieces: Sequence[Piece]) -> list[Piece]:
    return list(itertools.takewhile(lambda piece: not isinstance(piece, Maths), pieces))


def _leave_only_the_result(clauses: Sequence[Clause], whole: _Count, last: _Count) -> None:
    """The result may close the clause of the last count, as in "minus 2 with both true = 5"."""
    for clause in clauses[clauses.index(whole.clause) : clauses.index(last.clause) + 1]:
        ending = last_of(clause.pieces[last.place + 1 :][:-1] if _ends_in_a_noun(clause) else clause.pieces)
        has_the_result = clause is last.clause and isinstance(ending, Maths) and ending is not clause.pieces[last.place]
        kept = clause.pieces.index(ending) if has_the_result else len(clause.pieces)
        first = whole.place if clause is whole.clause and any_has(clause.pieces[: whole.place], "copula") else 0
        clause.pieces[first:kept] = [_as_a_word(clause.pieces[first:kept])]


def _ends_in_a_noun(clause: Clause) -> bool:
    return clause.pieces[-1].has("quantity")


def _as_a_word(pieces: Sequence[Piece]) -> Word:
    return Word("…", pieces[0].start, pieces[-1].end, frozenset({"filler"}))
