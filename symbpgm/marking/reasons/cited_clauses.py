"""The clauses of a formula that a reason cites, as in "q = 1 by clause 2, and then the last clause is false"."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, lexicon, phrase
from symbpgm.reading.numbers import number_or_ordinal
from symbpgm.reading.pieces import Mention, Piece, at, is_word, written

Disjunction = Sequence[tuple[str, bool]]
"""A clause of the formula: each variable, with the value that satisfies it."""


def is_falsified(disjunction: Disjunction, values: Mapping[str, bool]) -> bool:
    return all(name in values and values[name] != sign for name, sign in disjunction)


def is_miscited(
    clause: Clause, stated: Sequence[tuple[str, bool]], forced: Mapping[str, bool], formula: Sequence[Disjunction]
) -> bool:
    """Whether the clause that it cites forces none of the values that it states, and is not false either."""
    cited = [formula[place] for place in places_cited(clause.pieces, len(formula))] or _quoted(clause, formula)
    if len(cited) != 1 or not (stated or _says_it_fails(clause)):
        return False
    (disjunction,) = cited
    is_called_false = clause.pieces[-1].has("falsehood") and is_word(at(clause.pieces[-2:], 0), "part-of-a-formula")
    return (is_called_false or set(stated).isdisjoint(disjunction)) and not is_falsified(disjunction, forced)


def _says_it_fails(clause: Clause) -> bool:
    return clause.has("falsehood") or clause.as_typed.rstrip(". ").endswith(grammar_words("is-false"))


def places_cited(pieces: Sequence[Piece], count: int) -> Iterator[int]:
    """Counted from 0: those of "clause 2", "clauses 1 and 2", "the second" and "the last two"."""
    said = written(pieces).lower()
    for found in _citation().finditer(said):
        if found["several"]:
            length = lexicon().numerals[found["several"]]
            numbers = list(range(count - length + 1, count + 1) if found["last"] else range(1, length + 1))
        elif found["the_last"]:
            numbers = [count]
        else:
            numbers = list(filter(None, map(number_or_ordinal, phrase(found[0]))))
        yield from (number - 1 for number in numbers if 0 < number <= count)


@functools.cache
def _citation() -> re.Pattern[str]:
    ordinals, numerals = "|".join(grammar_words("ordinals")), "two|three|两|三"
    return re.compile(
        rf"(?:first|前|(?P<last>last|后)) ?(?P<several>{numerals})"
        rf"|(?P<the_last>(?:last|final) clause|最后一?个?子句)"
        rf"|clauses? \d{{1,3}}(?: and \d{{1,3}})?|(?:{ordinals}) (?:clause|needs|rules)|第 ?\w ?个(?:子句|排除)"
    )


def _quoted(clause: Clause, formula: Sequence[Disjunction]) -> list[Disjunction]:
    """As ¬q ∨ r is, by its variables."""
    joints = [place for place, piece in enumerate(clause.pieces) if piece.is_sign("∨", "|")]
    beside = (at(clause.pieces, place + step) for place in joints for step in (-1, 1))
    names = {piece.variable for piece in beside if isinstance(piece, Mention)}
    return [each for each in formula if {name for name, _ in each} == names]
