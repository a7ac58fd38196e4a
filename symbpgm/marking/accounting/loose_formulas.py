"""Accounting for what prose states beside an answer in symbols, as in "2 states have the energy -4J"."""

import contextlib
import itertools
import math
from collections.abc import Iterator

import sympy
from sympy import Expr

from symbpgm.marking.accounting.stated import asserted_in
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.standing import Standing, last_value, standing, values_of
from symbpgm.marking.texts import ReadText
from symbpgm.marking.work import Work
from symbpgm.notation.tree import Node, Parameter

_MOST_PARTS = 400
_MOST_MULTIPLIED = 20


def first_that_no_formula_has(text: ReadText) -> Checked | None:
    """A value that stands alone must be a part of the answer or of a checked equation, or a count of the model's."""
    work = text.work
    asserted = asserted_in(work)
    valued = [each for each in asserted if values_of(each) and not each.reading.is_vector]
    others = (each for each in valued if not text.is_of_the_answer(each.chain.clause))
    loose = [each for each in others if each.is_lone and _is_a_claim(each, work)]
    if not loose:
        return None
    parts = filter(None, _accounted_for([each for each in work.checked if each not in loose], work))
    # A part may be stated with its other sign, as an energy is, or as what it leaves of 1.
    known = {each for part in parts for each in (part, -part, 1 - part)}
    values = ((each, _value_of(last_value(each), work)) for each in loose)
    # They are compared as they stand, since multiplying out a student's formula could take any time.
    return next((each for each, value in values if value and value not in known), None)


def _is_a_claim(checked: Checked, work: Work) -> bool:
    is_set_aside = checked.chain.is_denied or standing(checked.chain, work.setting) is Standing.INCIDENTAL
    only_names_a_parameter = isinstance(checked.head, Parameter)
    return not (
        is_set_aside or only_names_a_parameter or checked.is_as_it_is_called or _is_the_answer_again(checked, work)
    )


def _is_the_answer_again(checked: Checked, work: Work) -> bool:
    """As it is when multiplied out."""
    with contextlib.suppress(*UNCHECKABLE):
        return any(work.links.equal(term, last_value(checked)) != "false" for term in work.links.known)
    return False


def _accounted_for(others: list[Checked], work: Work) -> Iterator[Expr | None]:
    counts = (0, 1, len(work.model.sizes), len(work.model.edges), math.prod(work.model.sizes.values()))
    yield from map(sympy.Integer, (*counts, *work.model.sizes.values()))
    formulas = (entry for checked in others for entries in checked.entries.values() for entry in entries)
    parts = dict.fromkeys(part for formula in formulas for part in formula.walk())
    yield from (_value_of(part, work) for part in itertools.islice(parts, _MOST_PARTS))
    of_the_answer = (
        part for true in work.links.known.values() for part in sympy.preorder_traversal(true) if isinstance(part, Expr)
    )
    yield from itertools.islice(of_the_answer, _MOST_PARTS)
    yield from _entries_and_their_products(work)


def _entries_and_their_products(work: Work) -> Iterator[Expr]:
    every = (factor[row] for factor in work.model.factors for row in factor.rows())
    entries = list(dict.fromkeys(itertools.islice(every, _MOST_PARTS)))[:_MOST_MULTIPLIED]
    yield from entries
    yield from (one * other for one, other in itertools.combinations_with_replacement(entries, 2))


def _value_of(formula: Node, work: Work) -> Expr | None:
    with contextlib.suppress(*UNCHECKABLE):
        return work.links.value_if_any(formula)
    return None
