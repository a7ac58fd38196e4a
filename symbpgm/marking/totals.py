"""A result that is given with no arithmetic, after the values that it comes of: "0.49 and 0.09, together 0.58"."""

import itertools
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

from sympy import Expr, Rational

from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import UNNOTICED, approximate
from symbpgm.reading.chains import Chain
from symbpgm.reading.pieces import is_word, last_of

_ROUNDING_OF_A_QUOTIENT = Fraction(1, 100)


def is_called_a_sum(chain: Chain, is_last: bool) -> bool:
    """By a word such as "total", or by the colon of "100 for Alice, 900 for Bob: 1000"."""
    follows_another_value = len(chain.before) != chain.place
    closes_a_list = is_last and follows_another_value and last_of(chain.before).is_sign(":")
    return closes_a_list or any(is_word(piece, "total") for piece in chain.clause.pieces)


def is_called_a_ratio(chain: Chain) -> bool:
    return any(is_word(piece, "ratio") for piece in (*chain.context, *chain.before))


def is_called_normalized(chain: Chain) -> bool:
    return any(is_word(piece, "normalizing") for piece in (*chain.context, *chain.before))


def is_about(result: Fraction | None, quotient: Fraction | None) -> bool:
    return result is not None and quotient is not None and abs(quotient - result) <= result * _ROUNDING_OF_A_QUOTIENT


def is_about_one(total: Expr) -> bool:
    """A formula is tried at one point."""
    point = dict.fromkeys(total.free_symbols, Rational(2, 7))
    return is_about(Fraction(1), approximate(total.subs(point)))


def is_a_quotient_of(result: Fraction, numbers: Iterable[Fraction]) -> bool:
    return any(is_about(result, above / below) for above, below in itertools.permutations(numbers, 2))


def factors(product: Fraction, values: Mapping[Checked, Fraction]) -> list[Checked]:
    """The last three values or more, if they multiply to it. So many do not by chance."""
    in_order = list(values)
    runs = (in_order[first:] for first in range(len(in_order) - 2))
    return next(
        (run for run in runs if abs(math.prod(values[each] for each in run) - product) <= product * UNNOTICED), []
    )


def summands(total: Fraction, values: Mapping[Checked, Fraction], counted: list[Checked]) -> list[Checked]:
    """The values from the first summand on. The summands are the last of `counted`, or one from each of the last lines."""
    in_order = list(values)
    last_of_each_line = list({each.chain.line: each for each in in_order}.values())
    for candidates in (counted, last_of_each_line):
        for first in range(len(candidates) - 1):
            found = sum(values[each] for each in candidates[first:])
            if abs(found - total) <= total * UNNOTICED:
                return in_order[in_order.index(candidates[first]) :]
    return []
