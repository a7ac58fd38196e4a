"""`marginals`, all from one pass of messages each way, and one `message` of a factor tree."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Inline, step
from symbpgm.exact.sign import nonzero_conditions
from symbpgm.inference.discrete import propagation
from symbpgm.inference.discrete.marginal import Strategy, rows_of
from symbpgm.inference.discrete.posterior import impossible
from symbpgm.inference.discrete.propagation import Propagation, Route
from symbpgm.kernel.tables import kernel_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.names import Index, Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import MessageIs
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional, read_evidence
from symbpgm.questions.discrete.message_steps import Passed, normalized
from symbpgm.questions.discrete.misreadings import misreadings
from symbpgm.questions.question import Mistake, Question, Setup, given_text
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Marginals(Question):
    evidence: tuple[tree.Is, ...] = ()

    names = ("marginals",)
    methods = propagation.METHODS
    takes_order = needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        states: dict[str, str] = optional(parser, lambda: read_evidence(parser) or read_states(parser), {})
        return cls(setup, tree.events_of(states))

    @property
    def strategy(self) -> Strategy:
        return replace(self.setup.strategy, method=self.setup.strategy.method or "junction-tree")

    @property
    def prompt(self) -> Inline:
        return say("find-marginals", given=given_text(self.evidence))

    @cached_property
    def run(self) -> Propagation:
        return Propagation(self.model, (), self.evidence, self.strategy)

    def shaped(self, run: Propagation) -> Answer:
        if not run.free:
            raise SymbpgmError("every variable is observed, so there is no marginal to find.")
        if kernel_of(run.model).is_zero(run.table.cells[()]):
            raise impossible(run.model, run.events, self.strategy)
        parts = {}
        for name, belief in run.every_marginal().items():
            cells = dict(zip(rows_of(self.model, [name]), normalized(run, belief), strict=True))
            parts[name] = Distribution(self.model, tree.Probability((Var(name),), self.evidence), (name,), cells)
        return Several(parts)

    def solve(self) -> Answer:
        return self.shaped(self.run)

    def conditions(self) -> Iterable[Expr]:
        return nonzero_conditions(self.run.total(), self.model.domain)

    def explain(self) -> Iterable[Block]:
        passed = Passed(self.run)
        links = [*self.run.inward, *self.run.outward]
        yield passed.setting(links)
        yield from passed.passing(links)
        yield step(rules.BELIEF, say("beliefs"), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        return misreadings(self.model, lambda model: self.shaped(Propagation(model, (), self.evidence, self.strategy)))


@dataclass(frozen=True)
class Message(Question):
    """`message(phi1 -> B | evidence)`. The conditional of A is the factor f_A."""

    ends: tuple[str, str]
    evidence: tuple[tree.Is, ...] = ()

    names = ("message",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        source = parser.word() or parser.expected(say("a-variable"))
        parser.expect("->", "→")
        target = parser.word() or parser.expected(say("a-variable"))
        evidence = tree.events_of(read_evidence(parser))
        parser.expect(")")
        return cls(setup, (source, target), evidence)

    @property
    def strategy(self) -> Strategy:
        return replace(self.setup.strategy, method="messages")

    @cached_property
    def run(self) -> Propagation:
        return Propagation(self.model, (), self.evidence, self.strategy)

    @cached_property
    def link(self) -> Route:
        names = [cluster.name for cluster in self.run.clusters]
        ends = []
        for end in self.ends:
            if end in self.run.fixed:
                raise SymbpgmError(f"{end} is observed, so it has left the graph. Ask for a message of its factors.")
            if (found := Index(names).find(end)) is None:
                raise SymbpgmError(unknown("variable or factor", end, names))
            ends.append(names.index(found))
        if not self.run.graph.has_edge(*ends):
            raise SymbpgmError(f"{' and '.join(self.ends)} are not neighbours in the factor graph.")
        return ends[0], ends[1]

    @property
    def route(self) -> tuple[str, str]:
        source, target = self.link
        return self.run.clusters[source].name, self.run.clusters[target].name

    @property
    def supposed_states(self) -> Mapping[str, str]:
        return tree.states_of(self.evidence)

    @cached_property
    def head(self) -> tree.Apply:
        return replace(Passed(self.run).head(self.link), arguments=tuple(map(Var, self.run.separator(self.link))))

    @property
    def links(self) -> list[Route]:
        return [*self.run.towards(*self.link), self.link]

    @property
    def prompt(self) -> Inline:
        return say("find-message", message=self.head, given=given_text(self.evidence))

    def of(self, model: Model, maximize: bool = False, belief: bool = False) -> Answer:
        """The message in a model. With `belief`, what it wrongly becomes when the target's own is multiplied in."""
        run = Propagation(model, (), self.evidence, self.strategy, self.run.free if maximize else ())
        scope = run.separator(self.link)
        source, _ = self.link
        if belief:
            run.send(run.towards(source))
            table = run.belief(source, scope)
        else:
            run.send(self.links)
            table = run.messages[self.link]
        cells = dict(zip(rows_of(model, scope), (run.value(cell, table) for cell in table.cells.flat), strict=True))
        return Distribution(self.model, self.head, scope, cells, up_to_scale=True)

    def solve(self) -> Answer:
        return self.of(self.model)

    def claims(self) -> Iterable[Claim]:
        source, target = (self.run.clusters[end] for end in self.link)
        factor, variable = (source, target) if source.factors else (target, source)
        cells: dict[Words, Expr] = {(state,): value for state, value in self.answer.value.items()}
        return [MessageIs(self.run.factors[factor.factors[0]], variable.name, factor is source, self.evidence, cells)]

    def explain(self) -> Iterable[Block]:
        passed = Passed(self.run)
        yield passed.setting(self.links)
        yield from passed.passing(self.links)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("max-for-sum", say("mistake-max-message"), lambda: self.of(self.model, maximize=True))
        yield Mistake("message-echoed", say("mistake-message-echoed"), lambda: self.of(self.model, belief=True))
        yield from misreadings(self.model, self.of)

    def further_mistakes(self) -> Iterator[Mistake]:
        answer = self.answer
        assert isinstance(answer, Distribution)
        backwards = dict(zip(answer.cells, list(answer.cells.values())[::-1], strict=True))
        yield Mistake.giving("states-reversed", say("mistake-states-reversed"), replace(answer, cells=backwards))
