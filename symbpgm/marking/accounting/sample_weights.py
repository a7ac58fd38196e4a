"""Accounting for the factors of a sample's weight, as in "John contributes 0.05 and Mary 0.01"."""

import itertools
import operator
from collections.abc import Iterator
from fractions import Fraction

from symbpgm.marking.accounting.stated import results_in
from symbpgm.marking.closeness import approximate
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.marking.texts import ReadText
from symbpgm.notation.tree import Var
from symbpgm.questions.question import Question
from symbpgm.reading.remarks import names_in
from symbpgm.support.wording import say


def misstated_factors(text: ReadText) -> Iterator[FalseRemark]:
    """A number with the name of one observation is its factor, or the weight so far."""
    factors = factors_of_the_weight(text.question)
    if not factors:
        return
    products = list(itertools.accumulate(factors.values(), operator.mul))[1:]
    for checked, result in results_in(text.work).items():
        named = [name for name in names_in((*checked.chain.before, *checked.chain.after)) if name in factors]
        is_a_claim = checked.chain.is_lone_value and not text.is_of_the_answer(checked.chain.clause)
        true = [*(factors[name] for name in named), *products, Fraction(1)]
        if named and is_a_claim and len(result) == 1 and not result[0].is_among(true):
            yield FalseRemark(checked.chain.line, say("not-its-factor", name=Var(named[0])))


def factors_of_the_weight(question: Question) -> dict[str, Fraction]:
    """That of each observed variable, where the weight of a sample is asked for."""
    if "weight" not in question.names or question.model.parameters:
        return {}
    from symbpgm.questions.sampling.by_hand import Weight  # it loads networkx, which few answers need

    if not isinstance(question, Weight):
        return {}
    return {table.scope[-1]: approximate(question.product([table]).exact) or Fraction() for table in question.tables}
