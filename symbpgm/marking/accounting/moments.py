"""Accounting for the means and variances beside a right normal distribution: the prior's, the noise's and its own."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import sympy

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.value import Written, is_match
from symbpgm.exact.numbers import rational
from symbpgm.marking.accounting.stated import asserted_in, results_in
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.model_numbers import rows_of
from symbpgm.marking.moment_words import moment_named, stage_of, written_moments
from symbpgm.marking.shown import numbers_shown
from symbpgm.marking.standing import values_of
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.marking.texts import ReadText
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import shown_value, written_value
from symbpgm.model.conditionals import Normal
from symbpgm.notation import tree
from symbpgm.reading.pieces import is_word
from symbpgm.reading.remarks import names_in
from symbpgm.reading.shorthand import NamedNormal
from symbpgm.support.wording import say

_MOST_IN_ONE_UPDATE = 2
"""With more observations, work may pass through other posteriors."""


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


def misstated_stages(text: ReadText) -> Iterator[FalseRemark]:
    """The moments that are said to be those of the prior, of a prediction and so on, and are not."""
    staged = {each: stage for each in asserted_in(text.work) if (stage := stage_of(each, text.work))}
    normals = {**_own_normal(text), **text.question.earlier_normals} if staged else {}
    for checked, stage in staged.items():
        if stage not in normals or text.is_of_the_answer(checked.chain.clause):
            continue
        with contextlib.suppress(*UNCHECKABLE):
            stated = _moments_stated(checked, text.work)
            if not any(_has_the_moments(normal, stated, text.work) for normal in normals[stage]):
                yield FalseRemark(checked.chain.line, say(f"is-not-the-{stage}"))


def misstated_precisions(text: ReadText) -> Iterator[FalseRemark]:
    """After one reading, a precision is the prior's, the posterior's, or the reading's, which is their difference."""
    work = text.work
    on_the_way = (each for each in asserted_in(work) if not text.is_of_the_answer(each.chain.clause))
    named = [each for each in on_the_way if moment_named(each) == "precision"]
    stages = (
        {**_own_normal(text), **text.question.earlier_normals} if named and not work.setting.vocabulary.plate else {}
    )
    normals = [normal for each in stages.values() for normal in each]
    if len(stages.get("prior", ())) != 1 or len(stages.get("posterior", ())) != 1:
        return
    gained = 1 / stages["posterior"][0].variance - 1 / stages["prior"][0].variance
    normals += [Normal(sympy.S.Zero, 1 / gained)] if gained != 0 else []
    for checked in named:
        with contextlib.suppress(*UNCHECKABLE):
            stated = _moments_stated(checked, work)
            if not any(_has_the_moments(normal, stated, work) for normal in normals):
                yield FalseRemark(checked.chain.line, say("not-as-it-is-called", value=shown_value(checked)))


def misstated_marginals(text: ReadText) -> Iterator[FalseRemark]:
    """As in "y is N(0, 2) for a sound sensor", where a state is asked about. Its variance must be that of some case."""
    work = text.work
    asks_for_a_state = bool(work.setting.asked) and work.model.supports.keys().isdisjoint(work.setting.asked)
    cases = rows_of(work.setting.asked, work) if asks_for_a_state and work.model.supports else []
    for checked in asserted_in(work) if cases else ():
        normal = checked.chain.sides[-1].formula
        named = [name for name in names_in(work.said_before(checked)) if name in work.model.supports]
        is_no_marginal = any(is_word(piece, "noise") or piece.is_sign("|") for piece in checked.chain.clause.pieces)
        if not isinstance(normal, NamedNormal) or not named or is_no_marginal or not tree.is_arithmetic(normal.mean):
            continue
        with contextlib.suppress(*UNCHECKABLE):
            _, spread = written_moments(normal, work)
            variances = [work.links.value(tree.Variance(tree.Var(named[-1]), case)) for case in ((), *cases)]
            forms = (each for variance in variances for each in (variance, sympy.sqrt(variance)))
            if not any(is_match(spread, each, work.model.domain, least_digits=1) for each in forms):
                yield FalseRemark(checked.chain.line, say("is-not-the-marginal", name=tree.Var(named[-1])))


def _own_normal(text: ReadText) -> dict[str, Sequence[Normal]]:
    answer = shape_of(text.question)
    if not isinstance(answer, Analytic) or not answer.moments or len(text.work.setting.evidence) > _MOST_IN_ONE_UPDATE:
        return {}
    return {"posterior": [Normal(*answer.moments)]}


def _moments_stated(checked: Checked, work: Work) -> dict[str, Written]:
    last = checked.chain.sides[-1].formula
    if isinstance(last, NamedNormal):
        mean, spread = written_moments(last, work)
        return {"mean": mean, last.kind: spread}
    moment = moment_named(checked) if values_of(checked) and not checked.reading.is_vector else None
    return {moment: written_value(checked, work.setting)} if moment else {}


def _has_the_moments(normal: Normal, stated: Mapping[str, Written], work: Work) -> bool:
    mean, variance = normal
    true = {"mean": mean, "variance": variance, "deviation": sympy.sqrt(variance), "precision": 1 / variance}
    return all(is_match(written, true[kind], work.model.domain, least_digits=1) for kind, written in stated.items())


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
