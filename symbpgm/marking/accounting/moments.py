"""Accounting for the means and variances beside a right normal distribution: the prior's, the noise's and its own."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import sympy

from symbpgm.exact.numbers import rational
from symbpgm.marking.accounting.stated import results_in
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.normal_value import moment_named
from symbpgm.marking.shown import numbers_shown
from symbpgm.marking.texts import ReadText


def first_stray_moment(text: ReadText, moments: Sequence[sympy.Expr]) -> Checked | None:
    """A value that is called a mean or a spread must be one of the problem. `moments` are the answer's own."""
    results = results_in(text.work).items()
    stated = {checked: result[0] for checked, result in results if len(result) == 1 and moment_named(checked)}
    claims = [checked for checked in stated if not text.is_of_the_answer(checked.chain.clause)]
    if not claims:
        return None
    own = [approximate(moment) or Fraction(0) for moment in moments]
    of_the_problem = {Fraction(0), *own, *numbers_shown(text.question, text.work)}
    spreads = set(_in_every_form(of_the_problem))
    # An observation is the mean of a likelihood, but a bare "mean = 3" does not say so.
    bare_means = of_the_problem - _observations(text) | {Fraction(0), own[0]}
    for checked in claims:
        is_a_bare_mean = moment_named(checked) == "mean" and len(checked.chain.clause.words) == 2
        if not stated[checked].is_among(bare_means if is_a_bare_mean else spreads):
            return checked
    return None


def _in_every_form(numbers: set[Fraction]) -> Iterator[Fraction]:
    """A variance may be given as a precision or as a standard deviation."""
    for number in numbers:
        yield number
        if number > 0:
            yield 1 / number
            yield approximate(sympy.sqrt(rational(number))) or number


def _observations(text: ReadText) -> set[Fraction]:
    setting = text.work.setting
    return {Fraction(value) for name, value in setting.stated.items() if name in setting.model.supports}
