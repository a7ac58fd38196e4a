"""The derivation of a conditional probability."""

import itertools
from collections.abc import Iterator

import sympy

from symbpgm.document.blocks import Block, Equation, Paragraph, ShownStep, equation, step
from symbpgm.inference.algebra.expanding import is_plain, simplified
from symbpgm.inference.discrete.marginal import rows_of
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.proof.steps import Claim
from symbpgm.questions.algebra.proof_steps import rewriting_step
from symbpgm.questions.discrete.elimination_steps import Worked
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.questions.folding import MOST_ROWS, MOST_TERMS, is_readable, names
from symbpgm.questions.question import weight_of
from symbpgm.support.wording import say


def explain_posterior(posterior: Posterior, asked: tree.Probability) -> Iterator[ShownStep]:
    numbers = itertools.count(1)
    top = view_of(posterior.numerator, numbers)
    if not posterior.is_direct:
        yield _definition(posterior, asked, top)
    yield from top.steps()
    if _can_cancel(posterior, asked, top):
        yield from _cancelling(posterior, asked, top)
    elif posterior.is_normalizing:
        title, blocks = top.last_lines()
        sentence = say("and-normalize", first=title)
        yield step(rules.NORMALIZATION, sentence, *blocks, *_normalization(posterior, top), claims=[top.outcome])
    elif (closing := top.closing()).blocks:
        yield closing
    if posterior.denominator:
        bottom = view_of(posterior.denominator, numbers)
        yield step(rules.METHOD, say("now-denominator", subject=bottom.subject))
        yield from bottom.steps()
        yield bottom.closing()
    yield from top.afterwards()
    yield from impossible_rows_step(posterior)


def impossible_rows_step(posterior: Posterior) -> Iterator[ShownStep]:
    model = posterior.model
    if model.has_numbers and len(posterior.values) < len(rows_of(model, posterior.variables)):
        sentence = say("impossible-rows", context=names(posterior.context))
        yield step(rules.ZERO_PROBABILITY, sentence, claims=[impossible_rows(posterior)])


def impossible_rows(posterior: Posterior) -> Claim:
    """Each state of the conditions that the answer leaves out has weight 0."""
    possible = {row[: len(posterior.context)] for row in posterior.values}
    zeros = {row: sympy.S.Zero for row in rows_of(posterior.model, posterior.context) if row not in possible}
    weight = weight_of(posterior.model, (*map(Var, posterior.context), *posterior.evidence))
    return ValuesAre(weight, posterior.context, zeros, is_whole=False)


def _as_derived(asked: tree.Probability, top: Worked) -> tree.Probability:
    """With each bare variable written as the derivation writes it."""
    sides = (
        tuple(top.var(event.name) if isinstance(event, Var) else event for event in side)
        for side in (asked.events, asked.given)
    )
    return tree.Probability(next(sides), next(sides))


def _dummies(posterior: Posterior) -> tuple[Var, ...]:
    """The sum in the denominator runs over a primed copy of each variable that is asked about."""
    vocabulary = posterior.model.vocabulary
    primed = tuple(vocabulary.placeholder(name, primes=1 if name in posterior.asked else 0) for name in posterior.over)
    reads_back = all(vocabulary.variable(each.name + "'" * each.primes) == each for each in primed)
    return primed if reads_back else tuple(map(vocabulary.placeholder, posterior.over))


def _can_cancel(posterior: Posterior, asked: tree.Probability, top: Worked) -> bool:
    return not posterior.model.has_numbers and posterior.is_normalizing and top.is_small and is_plain(asked)


def _cancelling(posterior: Posterior, asked: tree.Probability, top: Worked) -> Iterator[ShownStep]:
    """The quotient of what is left, and the simple form to which it comes."""
    left, dummies = _as_derived(asked, top), _dummies(posterior)
    above = below = top.result
    for variable, event, dummy in zip(map(top.var, posterior.over), left.events, dummies, strict=True):
        above = tree.replaced(above, variable, event)
        below = tree.replaced(below, variable, dummy)
    formula: Node = tree.Quotient(above, tree.Sum(dummies, below))
    sentence = say("and-normalize", first=say("multiply-left"))
    yield step(rules.NORMALIZATION, sentence, equation(left, formula), claims=[top.outcome])
    for line in simplified(formula):
        yield rewriting_step(line, Equation((formula, line.formula), continues=True, head=left))
        formula = line.formula


def _definition(posterior: Posterior, asked: tree.Probability, top: Worked) -> ShownStep:
    """The first step: Bayes' rule, or the definition P(x | e) = P(x, e) / P(e)."""
    model = posterior.model
    left, dummies = _as_derived(asked, top), _dummies(posterior)
    events, given = left.events, left.given
    below: Node = weight_of(model, given)
    if posterior.is_normalizing and given:
        below = tree.Sum(dummies, weight_of(model, dummies + given))
    quotient = tree.Quotient(weight_of(model, events + given), below)

    if top.enumerates and model.normalized and posterior.is_normalizing:
        own = tree.product([tree.Probability(given, events), tree.Probability(events)])
        rivals = tree.product([tree.Probability(given, dummies), tree.Probability(dummies)])
        return step(
            rules.BAYES,
            say("by-bayes"),
            equation(left, tree.Quotient(own, tree.Sum(dummies, rivals))),
            equation(left, quotient, continues=True),
        )
    if not model.normalized and not given:
        return step(rules.NORMALIZATION, say("by-normalizing"), equation(left, quotient))
    sentence = say("by-definition" if model.normalized else "by-definition-z")
    return step(rules.CONDITIONAL_PROBABILITY, sentence, equation(left, quotient))


def _normalization(posterior: Posterior, top: Worked) -> Iterator[Block]:
    model = posterior.model
    over = posterior.over
    in_words = Paragraph(say("divide-by-sum", over=names(over)))
    if not model.has_numbers or posterior.normalizer is None or posterior.normalizer.cells.size > MOST_ROWS // 4:
        yield in_words
        return
    for row in rows_of(model, posterior.context):
        context = dict(zip(posterior.context, row, strict=True))
        total = top.entry(posterior.normalizer, context)
        terms = []
        if posterior.numerator.table.cells.size <= MOST_TERMS:
            hypotheses = (dict(zip(over, states, strict=True)) for states in rows_of(model, over))
            terms = [tree.add(top.entry(posterior.numerator.table, context | states) for states in hypotheses)]
        if not is_readable(total, *terms):
            yield in_words
            return
        yield equation(weight_of(model, (*tree.events_of(context), *posterior.evidence)), *terms, total)
