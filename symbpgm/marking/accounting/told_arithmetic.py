"""Arithmetic that is told in words: "these add up to 0.45", "which multiply to 24", "roughly 1 in 1600"."""

import itertools
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from symbpgm.marking.accounting.stated import Stated
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.grounding import calculates
from symbpgm.marking.model_numbers import tables_of_the_asked
from symbpgm.marking.texts import ReadText
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.pieces import is_word, says_little
from symbpgm.reading.remarks import has_word

Results = Mapping[Checked, Sequence[Stated]]
_ROUGHLY = Fraction(1, 4)
_WHOLES = (Fraction(1), Fraction(100))


def false_arithmetic(results: Results, text: ReadText) -> Iterator[Sequence[Stated]]:
    earlier: list[Checked] = []
    for checked, result in results.items():
        is_only_stated = len(result) == len(checked.entries) == 1 and not calculates(result[0].formula)
        if is_only_stated and not checked.chain.is_denied and earlier and not _follows(checked, earlier, results, text):
            yield result
        earlier += [checked] if result else []


def _follows(checked: Checked, earlier: Sequence[Checked], results: Results, text: ReadText) -> bool:
    """Also where its words tell of no arithmetic."""
    (stated,) = results[checked]
    numbers = [each.value for before in earlier for each in results[before]]
    if _is_one_in_so_many(checked, earlier[-1], results, text):
        chances = filter(None, map(approximate, text.work.links.known.values()))
        return any(abs(numbers[-1] / stated.value - chance) <= _ROUGHLY * chance for chance in chances)
    if text.is_of_the_answer(checked.chain.clause) or len(numbers) < 2:
        return True
    if _comes_after(checked, "multiplying-to"):
        return stated.is_among(_of_each_run(numbers, operator.mul))
    if _comes_after(checked, "adding-to"):
        of_the_model = (each for table in tables_of_the_asked(text.work) for each in (*table, sum(table, Fraction())))
        return stated.is_among(itertools.chain(_WHOLES, _of_each_run(numbers, operator.add), of_the_model))
    return True


def _comes_after(checked: Checked, role: str) -> bool:
    said = "".join(piece.text.lower() for piece in checked.chain.before if not piece.is_sign(":"))
    return said.endswith(tuple(words.replace(" ", "") for words in grammar_words(role)))


def _of_each_run(numbers: Sequence[Fraction], combine: Callable[[Fraction, Fraction], Fraction]) -> Iterator[Fraction]:
    """Of two or more in a row, or of every other one, as where each has a factor before it."""
    for row in (numbers, numbers[::2], numbers[1::2]):
        for first in range(len(row)):
            yield from itertools.islice(itertools.accumulate(row[first:], combine), 1, None)


def _is_one_in_so_many(checked: Checked, previous: Checked, results: Results, text: ReadText) -> bool:
    """In a clause of its own, after the probability that it says again."""
    chain, clause = checked.chain, checked.chain.clause
    is_a_share = (
        previous.chain.clause is clause and len(chain.before) == 1 and has_word(chain.before, "link-of-a-share")
    )
    says_no_more = all(
        says_little(piece) or is_word(piece, "trials") for piece in (*previous.chain.before, *chain.after)
    )
    is_beside_it = any(clause.sentence == own.sentence and clause is not own for own in text.found.clauses)
    is_of_one_chance = text.work.setting.is_probability and not text.work.setting.asks_for_a_table
    return is_a_share and says_no_more and is_beside_it and is_of_one_chance and results[checked][0].value > 0
