"""`P(Result=open | Test=yes)` in a decision network. Each decision that bears on it must be given."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from symbpgm.document.blocks import Block
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node
from symbpgm.questions.causal.intervention import Intervention
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.question import Lettered, Mistake
from symbpgm.support.errors import SymbpgmError


class ChanceUnderDecisions(Intervention):
    """A decision is an intervention."""

    templates = ("decisions",)

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return isinstance(model, DecisionNetwork)

    @classmethod
    def fits(cls, parser: Parser) -> bool:
        return True

    @cached_property
    def done(self) -> tuple[Node, ...]:
        assert isinstance(self.model, DecisionNetwork)
        done, seen = tree.done_and_seen(self.given)
        plain = (each for each in seen if isinstance(each, tree.Var | tree.Is))
        return (*done, *(each for each in plain if tree.mentioned(each)[0] in self.model.decisions))

    @cached_property
    def seen(self) -> tuple[Node, ...]:
        return tuple(each for each in tree.done_and_seen(self.given)[1] if each not in self.done)

    def validate(self) -> None:
        assert isinstance(self.model, DecisionNetwork)
        above = self.model.decisions_above(tree.mentioned(*self.events, *self.seen))
        if free := [name for name in above if name not in tree.mentioned(*self.done)]:
            raise SymbpgmError(
                f"this depends on the decision {free[0]}, which has no probability. Give its action after the bar."
            )

    @cached_property
    def lettered(self) -> Sequence[Lettered]:
        return ()  # a decision is never only seen

    def explain(self) -> Iterable[Block]:
        return self.by_the_tables()

    def mistakes(self) -> Iterator[Mistake]:
        usual = ProbabilityQuestion.mistakes(self)
        return (
            each for each in usual if not self.done or each.id in ("complement", "states-reversed", "rounded-early")
        )

    def further_mistakes(self) -> Iterator[Mistake]:
        return (each for each in ProbabilityQuestion.mistakes(self) if self.done and each.id == "prior-dropped")
