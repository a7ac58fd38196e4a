"""Accounting for the cases of a count of satisfying assignments, as in "a=1: 2 models; a=0: 2 models"."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from symbpgm.marking.accounting.stated import asserted_in
from symbpgm.marking.checked import Checked
from symbpgm.marking.stated_parts import FalseRemark, asserted_value
from symbpgm.marking.texts import ReadText
from symbpgm.model.cnf import Cnf
from symbpgm.model.kinds import BooleanFormula
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, Piece, at, is_word, says_little
from symbpgm.support.wording import say

_MOST_VARIABLES = 10
_MOST_VALUES = 6
"""Of one case."""
_REACH_OF_A_NAME = 4
_MOST_CLAUSES = 40


class _Value(NamedTuple):
    variable: str
    is_true: bool


class _Case(NamedTuple):
    values: Sequence[_Value]
    number: Checked | None


def miscounted_cases(text: ReadText) -> Iterator[FalseRemark]:
    """The number of a case must be how many of its assignments satisfy the formula, or how many fail."""
    cnf = _formula_counted(text)
    outer: dict[str, bool] = {}
    for values, count in _cases_in(text) if cnf else ():
        assert cnf is not None
        outer = _entered(outer, values[0])
        if count is None:
            continue
        true = {number for meant in _what_may_be_meant(values, outer) for number in _satisfying_and_failing(meant, cnf)}
        if asserted_value(count, text.work) not in true:
            yield FalseRemark(count.chain.line, say("case-miscounted"))


def counts_by_cases(text: ReadText) -> bool:
    """Whether it gives a count to both cases of some variable."""
    opened = {values[0] for values, count in _cases_in(text) if count} if _formula_counted(text) else set()
    return any(_Value(variable, not is_true) in opened for variable, is_true in opened)


def misforced_values(text: ReadText) -> Iterator[FalseRemark]:
    """As in "if a is false, b must be true". The case must leave it no other value."""
    cnf = _formula_counted(text)
    known: dict[str, bool] = {}
    for clause in (each for each in text.clauses[:_MOST_CLAUSES] if cnf and each.polarity == "asserted"):
        assert cnf is not None
        for place in range(len(clause.pieces)):
            if forced := _forced_at(clause.pieces, place):
                if known and not _is_forced(forced, known, cnf):
                    yield FalseRemark(clause.segment.line, say("remark-in-doubt"))
            elif value := _value_at(clause.pieces, place):
                known = _entered(known, value)


def is_free_in_its_case(name: str, clause: Clause, text: ReadText) -> bool:
    """Whether it may have either value, given those that its sentence has stated."""
    cnf = _formula_counted(text)
    sentence = [piece for each in text.work.clauses_of(clause.sentence) for piece in each.pieces]
    earlier = sentence[: sentence.index(clause.pieces[0])]
    values = (_forced_at(earlier, place) or _value_at(earlier, place) for place in range(len(earlier)))
    case = dict(filter(None, values))
    if cnf is None or not case or name in case:
        return False
    if_true, if_false = (_satisfying_and_failing({**case, name: value}, cnf) for value in (True, False))
    return if_true == if_false


def _formula_counted(text: ReadText) -> Cnf | None:
    """If it is plain and small."""
    model = text.question.model
    if not isinstance(model, BooleanFormula) or "count" not in text.question.names:
        return None
    cnf = model.cnf
    return None if cnf.weights or cnf.shown is not None or len(cnf.names) > _MOST_VARIABLES else cnf


def _forced_at(pieces: Sequence[Piece], place: int) -> _Value | None:
    """As in "b must be true"."""
    verb = list(itertools.takewhile(lambda piece: is_word(piece, "must"), pieces[place + 1 : place + _REACH_OF_A_NAME]))
    return _value_at([pieces[place], *pieces[place + 1 + len(verb) :][:2]], 0) if verb else None


def _is_forced(value: _Value, known: Mapping[str, bool], cnf: Cnf) -> bool:
    """By the last values that were stated, however many of those are still meant."""
    others = [each for each in known.items() if each[0] != value.variable]
    cases = (dict(others[first:]) for first in range(len(others)))
    return any(_satisfying_and_failing({**case, value.variable: not value.is_true}, cnf)[0] == 0 for case in cases)


def _entered(outer: Mapping[str, bool], opening: _Value) -> dict[str, bool]:
    """The cases that the work is now inside. To turn to another case of a variable leaves all those under it."""
    kept = itertools.takewhile(lambda name: name != opening.variable, outer)
    return {**{name: outer[name] for name in kept}, opening.variable: opening.is_true}


def _what_may_be_meant(values: Sequence[_Value], outer: Mapping[str, bool]) -> Iterator[dict[str, bool]]:
    """Its later values may be forced, or may split it further. It may itself be a part of the case above."""
    for length in range(1, min(len(values), _MOST_VALUES) + 1):
        yield dict(values[:length])
        yield {**outer, **dict(values[:length])}


def _cases_in(text: ReadText) -> Iterator[_Case]:
    chains = asserted_in(text.work)
    last_sentence = max((each.chain.clause.sentence for each in chains), default=0)
    for sentence in range(last_sentence + 1):
        own = (each for each in chains if each.chain.clause.sentence == sentence and _is_a_count(each, text))
        counts = {each.chain.clause.pieces[each.chain.place]: each for each in own}
        clauses = (clause for clause in text.work.clauses_of(sentence) if clause.polarity == "asserted")
        yield from _cases_of_a_sentence([piece for clause in clauses for piece in clause.pieces], counts)


def _cases_of_a_sentence(pieces: Sequence[Piece], counts: Mapping[Piece, Checked]) -> Iterator[_Case]:
    """It opens with a case, as "a true: 2" does, or with a count, as "2 with a true" does."""
    start = len(list(itertools.takewhile(_opens_a_case, pieces)))
    counts_come_first = at(pieces, start) in counts and is_word(at(pieces, start + 1), "before-a-case")
    if not counts_come_first and _value_at(pieces, start) is None:
        return
    values: list[_Value] = []
    count = None
    for place, piece in enumerate(pieces):
        value = _value_at(pieces, place)
        turns_to_the_other_case = bool(values) and value == (values[0].variable, not values[0].is_true)
        if values and (piece in counts if counts_come_first else turns_to_the_other_case):
            yield _Case(values, count)
            values, count = [], None
        values += [value] if value else []
        count = counts.get(piece, count) if values or counts_come_first else None
    if values:
        yield _Case(values, count)


def _opens_a_case(piece: Piece) -> bool:
    return says_little(piece) or piece.has("conditioning", "supposition") or is_word(piece, "before-a-case")


def _is_a_count(checked: Checked, text: ReadText) -> bool:
    """And neither the answer, nor the 1 of "c must be 1", nor the 2 of "clause 2"."""
    chain = checked.chain
    previous = at(chain.clause.pieces, chain.place - 1)
    nearest = chain.before[-_REACH_OF_A_NAME:]
    has_a_name = any(isinstance(piece, Mention) for piece in nearest)
    is_a_state = chain.opens_with_relation or (previous.has("copula") and has_a_name) or isinstance(previous, Mention)
    is_set_aside = is_a_state or previous.has("ordinal") or text.is_of_the_answer(chain.clause)
    return not is_set_aside and asserted_value(checked, text.work) is not None


def _value_at(pieces: Sequence[Piece], place: int) -> _Value | None:
    """As in "a=1", "a = T", "a true" and "a is false"."""
    name, link = at(pieces, place), at(pieces, place + 1)
    value = at(pieces, place + 2) if link.has("copula") or link.is_sign("=") else link
    if not isinstance(name, Mention):
        return None
    if isinstance(value, Maths):
        digit = value.text.replace(" ", "")
        return _Value(name.variable, digit == "=1") if digit in ("=0", "=1") else None
    is_true = value.has("truth") or is_word(value, "letter-for-yes")
    is_false = value.has("falsehood") or is_word(value, "letter-for-no")
    return _Value(name.variable, is_true) if is_true or is_false else None


def _satisfying_and_failing(case: Mapping[str, bool], cnf: Cnf) -> tuple[int, int]:
    free = [name for name in cnf.names if name not in case]
    ways = itertools.product((False, True), repeat=len(free))
    rows = [{**case, **dict(zip(free, way, strict=True))} for way in ways]
    satisfying = sum(map(cnf.is_satisfied_by, rows))
    return satisfying, len(rows) - satisfying
