"""What the questions about a decision network share."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Expr

from symbpgm.answers.cases import at_least
from symbpgm.document.blocks import Block, Paragraph, ShownStep, step
from symbpgm.exact.stretches import only_symbol
from symbpgm.inference.decision.rollback import Rollback
from symbpgm.inference.decision.worth import cases_of, largest
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.own_terms import OwnTerms
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.decisions import HasCases, IsWorth
from symbpgm.questions import overview
from symbpgm.questions.decisions.rollback_steps import RollbackSteps
from symbpgm.questions.decisions.tree_picture import tree_picture
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Question
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_WORDS = ("EU", "MEU", "VPI", "EVPI", "VOI", "VoI", "EVSI", "EV", "EMV", "U", "P")
_MOST_THRESHOLDS = 6


@dataclass(frozen=True)
class DecisionQuestion(Question):
    given: Mapping[str, str]
    """The evidence, and the decisions that are fixed."""

    needs_numbers = True
    templates = ("decisions",)

    @classmethod
    def require_fit(cls, name: str, model: Model, strategy: Strategy, has_data: bool) -> None:
        if not isinstance(model, DecisionNetwork):
            raise SymbpgmError(f"the question '{name}' needs a model with the keys 'decisions' and 'utilities'.")
        super().require_fit(name, model, strategy, has_data)

    @property
    def network(self) -> DecisionNetwork:
        assert isinstance(self.model, DecisionNetwork)
        return self.model

    @property
    def actions(self) -> tuple[tree.Is, ...]:
        return tuple(each for each in tree.events_of(self.given) if each.variable in self.network.decisions)

    @property
    def evidence(self) -> tuple[tree.Is, ...]:
        return tuple(each for each in tree.events_of(self.given) if each not in self.actions)

    def solved(self, problem: Rollback) -> Rollback:
        if self.model.parameters:
            deadlines.within(self.strategy.limits.seconds, "comparing the actions", lambda: problem.root)
        return problem

    @cached_property
    def problem(self) -> Rollback:
        return self.solved(Rollback(self.network, self.given, self.strategy))

    def conditions(self) -> Iterable[Expr]:
        return self.problem.evidence.conditions()

    def opening(self) -> ShownStep:
        known = [say("is-given", given=list(tree.events_of(self.given)), n=len(self.given))] if self.given else []
        lines = map(Paragraph, [*known, *overview.order_of_decisions(self.network, self.given)])
        return step(rules.DEFINITION, say("define-decisions"), *lines, picture(self.model, observed=self.given))

    def rolled_back(self, problem: Rollback, label: Node, done: set[Node], with_tree: bool = True) -> Iterator[Block]:
        """`label` names what the problem is worth, and `done` has the distributions that are derived already."""
        steps = RollbackSteps(problem)
        yield from steps.probabilities(done)
        *earlier, last = steps.steps(label)
        drawn = tree_picture(problem) if with_tree else None
        yield from earlier
        yield replace(last, blocks=(*last.blocks, drawn)) if drawn else last
        yield from self.thresholds(problem)

    def thresholds(self, problem: Rollback) -> Iterator[Block]:
        """Where the best policy changes."""
        worth, domain, decimals = problem.root.worth, self.model.domain, self.model.decimals
        if len(worth) == 1:
            return
        claim = IsWorth(self.given, problem.learned, largest(worth))
        if cases := cases_of(largest(worth), domain):
            symbol = from_sympy(only_symbol(worth))
            crossings = (
                (
                    from_sympy(one.value, decimals),
                    from_sympy(other.value, decimals),
                    from_sympy(one.stretch.high, decimals),
                )
                for one, other in itertools.pairwise(cases)
            )
            lines = (
                Paragraph(say("equal-at", one=one, other=other, point=tree.Row((symbol, "=", at))))
                for one, other, at in crossings
            )
            yield step(rules.THRESHOLD, say("changes-at"), *lines, claims=[claim, HasCases(largest(worth), cases)])
            return
        pairs = itertools.islice(itertools.combinations(worth, 2), _MOST_THRESHOLDS)
        shown = (
            (from_sympy(one, decimals), from_sympy(other, decimals), at_least(one - other, self.model))
            for one, other in pairs
        )
        lines = (Paragraph(say("better-where", one=one, other=other, condition=where)) for one, other, where in shown)
        yield step(rules.THRESHOLD, say("depends-on-parameters"), *lines, claims=[claim])

    @property
    def own_terms(self) -> OwnTerms:
        """Work often leaves unsaid the decision under which a probability is taken."""

        def lacks_a_decision(term: tree.Probability) -> bool:
            return not set(self.network.decisions_above(tree.mentioned(term))) <= set(tree.mentioned(*term.given))

        return OwnTerms((*_WORDS, *(each.name for each in self.network.utilities)), lacks_a_decision)
