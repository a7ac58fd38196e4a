"""The clauses of a formula that a reason cites, as in "q = 1 by clause 2, and then the last clause is false"."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.pieces import Mention, at, is_word

Disjunction = Sequence[tuple[str, bool]]
"""A clause of the formula: each variable, with the value that satisfies it."""


def is_falsified(disjunction: Disjunction, values: Mapping[str, bool]) -> bool:
    return all(name in values and values[name] != sign for name, sign in disjunction)


def is_miscited(
    clause: Clause, stated: Sequence[tuple[str, bool]], forced: Mapping[str, bool], formula: Sequence[Disjunction]
) -> bool:
    """Whether the clause that it cites forces none of the values that it states, and is not false either."""
    cited = [formula[place] for place in _places_cited(clause, len(formula))] or _quoted(clause, formula)
    if len(cited) != 1 or not (stated or _says_it_fails(clause)):
        return False
    (disjunction,) = cited
    return set(stated).isdisjoint(disjunction) and not is_falsified(disjunction, forced)


def _says_it_fails(clause: Clause) -> bool:
    return clause.has("falsehood") or clause.as_typed.rstrip(". ").endswith(grammar_words("is-false"))


def _places_cited(clause: Clause, count: int) -> Iterator[int]:
    """Counted from 0."""
    ordinals = grammar_words("ordinals")
    for one, other in itertools.pairwise(clause.pieces):
        number = None
        if is_word(one, "part-of-a-formula") and other.text.isdecimal():
            number = int(other.text)
        elif is_word(other, "part-of-a-formula") and one.text.lower() in ordinals:
            number = ordinals.index(one.text.lower()) + 1
        elif is_word(other, "part-of-a-formula") and is_word(one, "the-last"):
            number = count
        if number and number <= count:
            yield number - 1


def _quoted(clause: Clause, formula: Sequence[Disjunction]) -> list[Disjunction]:
    """As ¬q ∨ r is, by its variables."""
    joints = [place for place, piece in enumerate(clause.pieces) if piece.is_sign("∨", "|")]
    beside = (at(clause.pieces, place + step) for place in joints for step in (-1, 1))
    names = {piece.variable for piece in beside if isinstance(piece, Mention)}
    return [each for each in formula if {name for name, _ in each} == names]
