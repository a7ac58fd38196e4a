"""Odds beside an answer, as in "the prior odds are 2 : 3"."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from symbpgm.marking.accounting.stated import Stated, scales_to
from symbpgm.marking.checked import Checked
from symbpgm.marking.model_numbers import tables_of_the_asked
from symbpgm.marking.work import Work
from symbpgm.reading.pieces import is_word


def false_odds(results: Mapping[Checked, Sequence[Stated]], work: Work) -> Iterator[Sequence[Stated]]:
    """True ones are in the proportions of a table of the work, or of one of its entries to all the others."""
    for run in _runs([checked for checked, result in results.items() if len(result) == 1]):
        odds = [_exact_if_whole(results[each][0]) for each in run]
        tables = list(tables_of_the_asked(work))
        against_the_rest = ([entry, sum(table) - entry] for table in tables for entry in table)
        if tables and not any(scales_to(odds, table) for table in itertools.chain(tables, against_the_rest)):
            yield odds


def _exact_if_whole(stated: Stated) -> Stated:
    return stated._replace(leeway=Fraction()) if stated.value.denominator == 1 else stated


def _runs(numbers: Sequence[Checked]) -> Iterator[list[Checked]]:
    """Each run of numbers with a colon or "to" between them, if it is said to be odds."""
    runs: list[list[Checked]] = []
    for checked in numbers:
        before = checked.chain.before
        follows_a_number = len(before) == 1 and (before[0].is_sign(":") or is_word(before[0], "towards"))
        if runs and follows_a_number and runs[-1][-1].chain.clause is checked.chain.clause:
            runs[-1].append(checked)
        else:
            runs.append([checked])
    for first, *others in runs:
        if others and all(each.is_lone for each in others) and _is_called_odds(first):
            yield [first, *others]


def _is_called_odds(first: Checked) -> bool:
    """In words, or by a heading such as "rain : dry =". They are not said to be rough, or to have changed."""
    chain = first.chain
    is_headed = any(piece.is_sign(":") for piece in chain.before) and (chain.opens_with_relation or bool(first.names))
    is_loose = chain.clause.has("approximation", "negation", "comparison", "preposition")
    return (chain.clause.has("odds") or is_headed) and not is_loose
