"""Beside a right result, a false line is called wrong only if nothing can make it mean something else.

Words may put a line under a condition, suppose it, withdraw it or rename its letters, in more ways than can be listed.
So it is the plain cases that are listed here, and all others go to a person.
"""

import contextlib
import re
from collections.abc import Iterator
from fractions import Fraction

from symbpgm.marking.checked import UNCHECKABLE, Checked, Link
from symbpgm.marking.closeness import approximate
from symbpgm.marking.texts import ReadText
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese, lexicon, phrase
from symbpgm.reading.pieces import Maths, Mention, Piece, says_little
from symbpgm.reading.strange_words import is_a_method_word

# A line may have its number in front with no stop.
_NUMBER_IN_FRONT = re.compile(r"\s*[1-9] +[A-Za-z]")
_ROUGHLY = Fraction(1, 15)


def is_plainly_false(checked: Checked, text: ReadText) -> bool:
    false = [link for link in checked.links if link.truth == "false"]
    if any(_has_another_reading(checked, link, text.work) for link in false):
        return False
    is_arithmetic = all(tree.is_arithmetic(checked.entries[link.left][0]) for link in false)
    bearing = (piece for clause in _clauses_that_may_bear(checked, text) for piece in clause.pieces)
    return not any(map(_may_withdraw if is_arithmetic else _may_qualify, bearing))


def _clauses_that_may_bear(checked: Checked, text: ReadText) -> Iterator[Clause]:
    """Those of its own lines, and the lines above it that have no equation, and so may be headings."""
    lines = {side.segment.line for side in checked.chain.sides}
    with_an_equation = {side.segment.line for each in text.work.checked if each.links for side in each.chain.sides}
    for clause in text.clauses:
        line = clause.segment.line
        may_be_a_heading = line < min(lines) and line not in with_an_equation
        is_its_own = line in lines and not clause.segment.is_from_table  # the label of a row is read into its term
        if is_its_own or (may_be_a_heading and not text.is_from_our_derivation(clause)):
            yield clause


def _may_withdraw(piece: Piece) -> bool:
    """Plain arithmetic is false under any condition."""
    return piece.has("supposition", "correction", "falsehood", "disowning")


def _may_qualify(piece: Piece) -> bool:
    is_an_answer = piece.has("yes", "no", "answer")
    only_names_it = piece.has("quantity", "other-quantity", "numerator", "denominator") or is_a_method_word(piece.text)
    is_a_symbol = len(piece.text) == 1 and not is_chinese(piece.text)
    is_harmless = says_little(piece) or isinstance(piece, Maths) or is_a_symbol or is_an_answer or only_names_it
    return isinstance(piece, Mention) or piece.has("check", "supposition", "conditioning") or not is_harmless


def _has_another_reading(checked: Checked, link: Link, work: Work) -> bool:
    """By the base of a logarithm, a unit, a label, a rough ≈, or a new value for a name."""
    side = checked.chain.sides[link.right]
    before, after = checked.entries[link.left][0], checked.entries[link.right][0]
    has_a_logarithm = re.search(r"log(?!_|2\b|10\b)", side.segment.source) is not None
    has_a_logarithm &= not any(isinstance(part, tree.Call) for part in after.walk())
    has_a_unit = any(lexicon().scales.get(word, 0) > 0 for word in phrase(re.sub(r"[\d.]", " ", side.segment.source)))
    has_a_label = checked.chain.may_end_in_remark or _NUMBER_IN_FRONT.match(side.segment.source) is not None
    renames = isinstance(before, tree.Parameter)
    if has_a_logarithm or has_a_unit or has_a_label or renames:
        return True
    with contextlib.suppress(*UNCHECKABLE):
        one, other = (approximate(work.links.value_if_any(each)) for each in (before, after))
        is_rough = side.relation == "≈" and not isinstance(after, tree.Number)
        if is_rough and one and other and abs(one - other) <= abs(one) * _ROUGHLY:
            return True
    return False
