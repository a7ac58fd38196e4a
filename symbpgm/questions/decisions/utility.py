"""`expected_utility(Umbrella=take | F=bad)`, `meu` and `vpi(F)`."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.cases import ByCases
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Display, Inline, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.decision.rollback import Rollback
from symbpgm.inference.decision.worth import cases_of, largest
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.names import Words, bare
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.decisions import IsGain, IsWorth
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional, read_evidence
from symbpgm.questions.decisions.decision_question import DecisionQuestion
from symbpgm.questions.decisions.misjudging import misjudged
from symbpgm.questions.decisions.rollback_steps import named
from symbpgm.questions.folding import names
from symbpgm.questions.question import Lettered, Mistake, Setup, given_text
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_LETTERED = 200


def read_given(parser: Parser) -> dict[str, str]:
    """States on either side of a bar, which may itself be left out."""
    before = {} if parser.peek("|") else read_states(parser)
    after = read_evidence(parser)
    if clash := [name for name in before if after.get(name, before[name]) != before[name]]:
        raise SymbpgmError(f"{clash[0]} is given two states.")
    return before | after


class _AboutWorth(DecisionQuestion):
    @property
    def label(self) -> Node:
        return named("EU" if self.actions else "MEU", self.actions, self.evidence)

    def shaped(self, value: Expr) -> Value:
        return (ByCases if value.free_symbols else Value)(self.model, self.label, value)

    def _by(self, misjudging: Callable[[], Expr], less: Expr = sympy.S.Zero) -> Value:
        return self.shaped(misjudging() - less)

    def expected_utilities(self, problems: Sequence[Rollback]) -> list[Lettered]:
        """EU(take), and EU(take | bad) with or without the variables' names."""
        found: dict[tuple[str, str], list[Expr]] = defaultdict(list)
        for problem in problems:
            for depth in range(len(problem.stages) + 1):
                for position in itertools.islice(problem.root.at_depth(depth), _MOST_LETTERED):
                    for decision in [name for name in self.network.decisions if name in position.known][-1:]:
                        found[decision, position.known[decision]] += position.worth
        asked = {(each.variable, each.state) for each in self.actions}
        return [
            Lettered(
                f"eu(?:{re.escape(bare(decision))})?{re.escape(bare(action))}", values, (decision, action) in asked
            )
            for (decision, action), values in found.items()
        ]


class BestExpectedUtility(_AboutWorth):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("oil-wildcatter"), "meu").value
    45/2
    """

    names = ("meu", "MEU")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: read_given(parser), {}))

    @property
    def prompt(self) -> Inline:
        if not self.actions:
            return say("find-meu", given=given_text(self.evidence))
        key = "find-expected-utility-of-some" if self.problem.stages else "find-expected-utility"
        return say(key, actions=self.actions, given=given_text(self.evidence))

    def solve(self) -> Answer:
        return self.shaped(largest(self.problem.root.worth))

    def claims(self) -> Iterable[Claim]:
        cases = self.answer.claims() if isinstance(self.answer, ByCases) else ()
        return [IsWorth(self.given, (), self.answer.value), *cases]

    def explain(self) -> Iterable[Block]:
        yield self.opening()
        yield from self.rolled_back(self.problem, self.label, set())

    @cached_property
    def lettered(self) -> Sequence[Lettered]:
        problems = [self.problem]
        if self.actions and not self.network.decisions_above(tree.mentioned(*self.evidence)):
            problems.append(Rollback(self.network, tree.states_of(self.evidence), self.strategy))
        try:
            return self.expected_utilities(problems)
        except SymbpgmError:
            return ()

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, value in misjudged(self.problem):
            yield Mistake(identifier, sentence, functools.partial(self._by, value))


class ExpectedUtility(BestExpectedUtility):
    names = ("expected_utility", "EU")

    def validate(self) -> None:
        if not self.actions:
            decision = next(iter(self.network.decisions))
            example = f"expected_utility({decision}={self.model.variables[decision][0]})"
            raise SymbpgmError(f"name an action, as in {example}. For the best that can be had, ask meu.")


@dataclass(frozen=True)
class ValueOfInformation(_AboutWorth):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("oil-wildcatter"), "vpi(Oil)").value
    65/2
    """

    learned: Words

    names = ("vpi", "VPI")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        learned = parser.names() or parser.expected(say("a-variable"))
        given = read_evidence(parser)
        parser.expect(")")
        return cls(setup, given, learned)

    def validate(self) -> None:
        for name in self.learned:
            if name in self.network.decisions:
                raise SymbpgmError(f"{name} is a decision, and vpi is the value of learning a chance variable.")
            if free := [each for each in self.network.decisions_above([name]) if each not in self.given]:
                raise SymbpgmError(
                    f"{name} is a descendant of the decision {free[0]}, so it cannot be learned before that."
                )

    @property
    def label(self) -> Node:
        return named("VPI", tuple(map(Var, self.learned)), tree.events_of(self.given))

    @property
    def prompt(self) -> Inline:
        return say("find-vpi", names=names(self.learned), given=given_text(tree.events_of(self.given)))

    @cached_property
    def informed(self) -> Rollback:
        return self.solved(Rollback(self.network, self.given, self.strategy, self.learned))

    def _gain(self, informed: Expr, uninformed: Expr) -> Expr:
        gain = informed - uninformed
        cases = cases_of(gain, self.model.domain)
        if len(cases) == 1:
            return cases[0].value
        return gain if gain.has(sympy.Max) else tidy(gain, self.model.domain)

    @property
    def _both(self) -> tuple[Expr, Expr]:
        return largest(self.informed.root.worth), largest(self.problem.root.worth)

    def solve(self) -> Answer:
        return self.shaped(self._gain(*self._both))

    def claims(self) -> Iterable[Claim]:
        informed, uninformed = self._both
        cases = self.answer.claims() if isinstance(self.answer, ByCases) else ()
        return [
            IsWorth(self.given, self.learned, informed),
            IsWorth(self.given, (), uninformed),
            IsGain(informed, uninformed, self.answer.value),
            *cases,
        ]

    def explain(self) -> Iterable[Block]:
        learned = names(self.learned)
        yield step(rules.DEFINITION, say("define-vpi", names=learned), *self.opening().blocks)
        if [set(each.names) for each in self.informed.stages] == [set(each.names) for each in self.problem.stages]:
            yield step(rules.VALUE_OF_INFORMATION, say("is-known-already", names=learned), claims=self.conclusion)
            return
        given = tree.events_of(self.given)
        labels = [named("MEU", (), (*map(Var, self.learned), *given)), named("MEU", (), given)]
        done: set[Node] = set()
        yield step(rules.METHOD, say("without-learning", names=learned))
        yield from self.rolled_back(self.problem, labels[1], done, with_tree=False)
        yield step(rules.METHOD, say("with-learning", names=learned))
        yield from self.rolled_back(self.informed, labels[0], done)
        values = [from_sympy(each, self.model.decimals) for each in (*self._both, self.answer.value)]
        sides = dict.fromkeys([self.label, tree.minus(*labels), tree.minus(values[0], values[1]), values[2]])
        yield step(
            rules.VALUE_OF_INFORMATION,
            say("subtract-the-two"),
            Display(tree.joined(sides, "=")),
            claims=self.conclusion,
        )

    def mistakes(self) -> Iterator[Mistake]:
        informed, uninformed = self._both
        yield Mistake.giving("not-subtracted", say("mistake-not-subtracted"), self.shaped(informed))
        yield Mistake.giving(
            "subtracted-backwards", say("mistake-subtracted-backwards"), self.shaped(-self.answer.value)
        )
        yield Mistake.giving("averaged-before-maximizing", say("mistake-information-unused"), self.shaped(sympy.S.Zero))
        for identifier, sentence, value in misjudged(self.informed):
            if identifier in ("observations-unweighted", "maximized-before-averaging"):
                yield Mistake(identifier, sentence, functools.partial(self._by, value, uninformed))
        if self.evidence:
            blind = replace(self, given=tree.states_of(self.actions))
            yield Mistake(
                "prior-for-posterior", say("mistake-prior-for-posterior"), lambda: self.shaped(blind.answer.value)
            )
