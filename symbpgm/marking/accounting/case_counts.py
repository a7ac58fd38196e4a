"""Accounting for the cases of a count of satisfying assignments, as in "a=1: 2 models; a=0: 2 models"."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from symbpgm.marking.accounting.stated import MOST_CHAINS
from symbpgm.marking.checked import Checked
from symbpgm.marking.stated_parts import FalseRemark, asserted_value
from symbpgm.marking.texts import ReadText
from symbpgm.model.cnf import Cnf, is_satisfied
from symbpgm.model.kinds import BooleanFormula
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, Piece, at, says_little
from symbpgm.support.wording import say

_MOST_VARIABLES = 10
Case = dict[str, bool]


def miscounted_cases(text: ReadText) -> Iterator[FalseRemark]:
    """A sentence that opens with a case and ends in a number gives how many assignments satisfy it, or fail."""
    model = text.question.model
    if not isinstance(model, BooleanFormula) or "count" not in text.question.names:
        return
    cnf = model.cnf
    if cnf.weights or cnf.shown is not None or len(cnf.names) > _MOST_VARIABLES:
        return
    last_of_each_sentence = {each.chain.clause.sentence: each for each in text.work.checked[:MOST_CHAINS]}
    for sentence, checked in last_of_each_sentence.items():
        count = asserted_value(checked, text.work)
        if count is None or not _is_a_count(checked) or text.is_of_the_answer(checked.chain.clause):
            continue
        cases = list(_cases_in(text.work.clauses_of(sentence)))
        if cases and not any(count in _satisfying_and_failing(case, cnf) for case in cases):
            yield FalseRemark(checked.chain.line, say("case-miscounted"))


def _is_a_count(checked: Checked) -> bool:
    """And neither the 1 of "c must be 1" nor the 2 of "clause 2"."""
    chain = checked.chain
    previous = at(chain.clause.pieces, chain.place - 1)
    is_a_state = chain.opens_with_relation or (previous.has("copula") and any(map(_is_a_name, chain.before)))
    return not is_a_state and not _is_a_name(previous) and not previous.has("ordinal")


def _is_a_name(piece: Piece) -> bool:
    return isinstance(piece, Mention)


def _cases_in(sentence: Sequence[Clause]) -> Iterator[Case]:
    """The first value that it gives, the first two, and so on. Later ones may be forced, or may split the case further."""
    pieces = [piece for clause in sentence for piece in clause.pieces]
    opening = next((piece for piece in pieces if not says_little(piece) and not piece.has("conditioning")), None)
    case: Case = {}
    for place, piece in enumerate(pieces):
        value = _truth_given(pieces[place + 1 : place + 3]) if isinstance(piece, Mention) else None
        if value is None or not isinstance(piece, Mention):
            continue
        if not case and piece is not opening:
            return
        if case.get(piece.variable, value) != value:
            case = {}  # the sentence goes on to the other case
        case = {**case, piece.variable: value}
        yield case


def _truth_given(after_a_name: Sequence[Piece]) -> bool | None:
    """As in "a=1", "a true" and "a is false"."""
    value = at(after_a_name, 1) if at(after_a_name, 0).has("copula") else at(after_a_name, 0)
    if isinstance(value, Maths):
        return {"=1": True, "=0": False}.get(value.text.replace(" ", ""))
    return value.has("truth") if value.has("truth", "falsehood") else None


def _satisfying_and_failing(case: Mapping[str, bool], cnf: Cnf) -> tuple[int, int]:
    free = [name for name in cnf.names if name not in case]
    rows = [
        {**case, **dict(zip(free, values, strict=True))}
        for values in itertools.product((False, True), repeat=len(free))
    ]
    satisfying = sum(all(is_satisfied(cnf.literals(clause), row) for clause in cnf.clauses) for row in rows)
    return satisfying, len(rows) - satisfying
