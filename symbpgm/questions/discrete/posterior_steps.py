"""The derivation of a conditional probability."""

import itertools
from collections.abc import Iterator

from symbpgm.document.blocks import Block, Paragraph, ShownStep, equation, step
from symbpgm.inference.discrete.marginal import rows_of
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, MOST_TERMS, Worked, is_readable, names
from symbpgm.questions.discrete.message_steps import view_of
from symbpgm.support.wording import say


def explain_posterior(posterior: Posterior, asked: tree.Probability) -> Iterator[ShownStep]:
    numbers = itertools.count(1)
    top = view_of(posterior.numerator, numbers)
    bottom = view_of(posterior.denominator, numbers) if posterior.denominator else None
    if not posterior.is_direct:
        yield definition(posterior, asked, top)
    yield from top.steps()
    title, blocks = top.last_step()
    if posterior.is_normalizing:
        yield step(say("and-normalize", first=title), *blocks, *normalization(posterior, top))
    elif blocks:
        yield step(say("then-colon", first=title), *blocks)
    if bottom:
        yield step(say("now-denominator", subject=bottom.subject))
        yield from bottom.steps()
        title, blocks = bottom.last_step()
        yield step(say("then-colon", first=title), *blocks)
    yield from top.afterwards()
    model = posterior.model
    if model.has_numbers and len(posterior.values) < len(rows_of(model, posterior.variables)):
        yield step(say("impossible-rows", context=names(posterior.context)))


def definition(posterior: Posterior, asked: tree.Probability, top: Worked) -> ShownStep:
    model = posterior.model
    events, given = (
        [top.var(e.name) if isinstance(e, Var) else e for e in side] for side in (asked.events, asked.given)
    )
    left = tree.Probability(tuple(events), tuple(given))
    letter = "P" if model.normalized else "P̃"
    above = tree.Probability((*events, *given), (), letter)  # type: ignore[arg-type]
    below: Node = tree.Probability(tuple(given), (), letter) if given else tree.Z  # type: ignore[arg-type]
    dummies = tuple(model.vocabulary.placeholder(name, name in posterior.asked) for name in posterior.over)
    if any(model.vocabulary.variable(v.name + "'" * v.primes) != v for v in dummies):
        dummies = tuple(map(top.var, posterior.over))
    if posterior.is_normalizing and given:
        below = tree.Sum(dummies, tree.Probability((*dummies, *given), (), letter))  # type: ignore[arg-type]
    if not (top.enumerates and model.normalized and posterior.is_normalizing):
        reason = "by-definition" if model.normalized else "by-normalizing" if not given else "by-definition-z"
        return step(say(reason), equation(left, tree.Quotient(above, below)))
    likelihoods = [
        tree.product([tree.Probability(tuple(given), tuple(h)), tree.Probability(tuple(h))]) for h in (events, dummies)
    ]
    return step(
        say("by-bayes"),
        equation(left, tree.Quotient(likelihoods[0], tree.Sum(dummies, likelihoods[1]))),
        equation(left, tree.Quotient(above, below), continues=True),
    )


def normalization(posterior: Posterior, top: Worked) -> Iterator[Block]:
    model, over = posterior.model, posterior.over
    letter = "P" if model.normalized else "P̃"
    if not model.has_numbers or posterior.normalizer is None or posterior.normalizer.cells.size > MOST_ROWS // 4:
        yield Paragraph(say("divide-by-sum", over=names(over)))
        return
    for row in rows_of(model, posterior.context):
        context = dict(zip(posterior.context, row, strict=True))
        given = (*tree.events_of(context), *posterior.evidence)
        subject = tree.Probability(given, (), letter) if given else tree.Z  # type: ignore[arg-type]
        total = top.entry(posterior.normalizer, context)
        terms = []
        if posterior.numerator.table.cells.size <= MOST_TERMS:
            hypotheses = (dict(zip(over, states, strict=True)) for states in rows_of(model, over))
            terms = [tree.add(top.entry(posterior.numerator.table, context | states) for states in hypotheses)]
        if is_readable(total, *terms):
            yield equation(subject, *terms, total)
        else:
            yield Paragraph(say("divide-by-sum", over=names(over)))
            return
