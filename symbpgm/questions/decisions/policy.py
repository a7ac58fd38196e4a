"""`policy`: the best actions of each decision, in each situation, with every tie."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.policy import Policy
from symbpgm.document.blocks import Block, Inline
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.proof.findings.decisions import AreBestWhere, AreTheBestActions, ListsEverySituation
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional
from symbpgm.questions.decisions.decision_question import DecisionQuestion
from symbpgm.questions.decisions.misjudging import misread_problems
from symbpgm.questions.decisions.rollback_steps import named
from symbpgm.questions.decisions.utility import read_given
from symbpgm.questions.question import Form, Lettered, Mistake, Setup, given_text
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


class BestPolicy(DecisionQuestion):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("oil-wildcatter"), "policy").value["Test"]
    [{'known': {}, 'best': ['yes']}]
    """

    names = ("policy",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: read_given(parser), {}))

    def validate(self) -> None:
        if len(self.actions) == len(self.network.decisions):
            raise SymbpgmError("every decision is given, so none is left to make. Ask for expected_utility.")

    @property
    def prompt(self) -> Inline:
        return say("find-policy", given=given_text(tree.events_of(self.given)))

    @property
    def form(self) -> Form:
        return "policy"

    def solve(self) -> Answer:
        _ = self.problem.root
        return Policy(self.problem)

    @property
    def lettered(self) -> Sequence[Lettered]:
        return [Lettered("meu", list(self.problem.root.worth))]

    def claims(self) -> Iterable[Claim]:
        for decision, rows in self.answer.value.items():
            best: dict[tuple[tuple[str, str], ...], list[str]] = {}
            for row in rows:
                best.setdefault(tuple(row["known"].items()), []).extend(row["best"])
            yield ListsEverySituation(self.given, decision, list(map(dict, best)))
            for known, actions in best.items():
                yield AreTheBestActions({**self.given, **dict(known)}, decision, tuple(actions))
        if self.model.parameters:
            yield from self._thresholds()

    def _thresholds(self) -> Iterator[Claim]:
        assert isinstance(self.answer, Policy)
        for decision, positions in self.answer.situations.items():
            for position in positions:
                cases = [(each.actions, each.margins) for each in self.answer.choices(position)]
                if len(cases) > 1:
                    yield AreBestWhere(position.known, decision, cases)

    def explain(self) -> Iterable[Block]:
        yield self.opening()
        yield from self.rolled_back(self.problem, named("MEU", (), tree.events_of(self.given)), set())

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, misread in misread_problems(self.problem):
            if identifier in ("prior-for-posterior", "averaged-before-maximizing") and not self.model.parameters:
                yield Mistake.giving(identifier, sentence, Policy(misread))
