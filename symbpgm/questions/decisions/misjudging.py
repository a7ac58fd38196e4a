"""What a decision problem comes to under each of the usual mistakes."""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import sympy
from sympy import Expr

from symbpgm.inference.decision.rollback import Rollback
from symbpgm.inference.decision.worth import largest
from symbpgm.inference.discrete.posterior import probability
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.support.wording import Text, say

_MOST_UTILITIES = 4


def misread_problems(problem: Rollback) -> Iterator[tuple[str, Text, Rollback]]:
    model, given = problem.model, problem.given

    def other(
        network: DecisionNetwork = model, states: Mapping[str, str] = given, learned: Words = problem.learned
    ) -> Rollback:
        return Rollback(network, states, problem.strategy, learned)

    actions = {name: state for name, state in given.items() if name in model.decisions}
    if actions != given:
        blind = replace(
            model,
            decisions={
                name: tuple(each for each in known if each not in given) for name, known in model.decisions.items()
            },
        )
        yield "prior-for-posterior", say("mistake-prior-for-posterior"), other(blind, actions)
    if any(model.decisions.values()):
        blind = replace(model, decisions=dict.fromkeys(model.decisions, ()))
        yield "averaged-before-maximizing", say("mistake-averaged-before-maximizing"), other(blind)
    beforehand = tuple(name for each in model.utilities for name in each.scope if not model.decisions_above([name]))
    yield "maximized-before-averaging", say("mistake-maximized-before-averaging"), other(learned=beforehand)
    for utility in model.utilities if 1 < len(model.utilities) <= _MOST_UTILITIES else ():
        fewer = replace(model, utilities=tuple(each for each in model.utilities if each is not utility))
        yield "utility-left-out", say("mistake-utility-left-out", utility=utility.node()), other(fewer)


def _worth_of(problem: Rollback) -> Expr:
    return largest(problem.root.worth)


def misjudged(problem: Rollback) -> Iterator[tuple[str, Text, Callable[[], Expr]]]:
    for identifier, sentence, misread in misread_problems(problem):
        yield identifier, sentence, functools.partial(_worth_of, misread)
    model, root = problem.model, problem.root
    events = tree.events_of(problem.given)
    seen = [each for each in events if each.variable not in model.decisions]
    if seen:
        actions = [each for each in events if each not in seen]
        yield (
            "not-normalized",
            say("mistake-joint-for-posterior"),
            lambda: _worth_of(problem) * probability(model, seen, actions),
        )
    worths = [largest(each.position.worth) for each in root.branches]
    if root.stage and not root.stage.is_a_decision:
        yield (
            "observations-unweighted",
            say("mistake-observations-unweighted"),
            lambda: sympy.Add(*worths) / len(worths),
        )
    for worth in worths if root.stage and root.stage.is_a_decision else ():
        yield "not-the-best-action", say("mistake-not-the-best-action"), functools.partial(sympy.Add, worth)
