"""The lists of independences that a graph implies: `independences`, and the ordered, local and pairwise Markov properties."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.plain import Stated, says_nothing
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics, separation
from symbpgm.graphs.separation import Nodes, Separation
from symbpgm.notation import facts
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional
from symbpgm.questions.folding import MOST_LISTED, first_shown, some
from symbpgm.questions.graphs.graph_question import GraphQuestion
from symbpgm.questions.graphs.separated import read_separation
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Setup
from symbpgm.questions.trails import open_witness, statement_node
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.wording import say

MOST_FOR_ALL = 10
_MOST_FOR_PAIRS = 100
_MOST_SHOWN = 100
_BETWEEN_BRACKETS = re.compile(r"\)\s*(?:[,，、]|,? ?and|和)\s*\((?=[^()]*(?:⊥|_\||\\perp))")
_THE_REST = re.compile(r"\|\s*(?:(?:all )?the )?(?:rest|others|其余(?:变量)?)(?!\w)")


def statement_data(statement: Separation) -> dict[str, list[str]]:
    return {key: list(side) for key, side in statement._asdict().items()}


def _each_once(statements: Iterable[Separation]) -> list[Separation]:
    """A statement and its mirror image are listed once."""
    found: dict[tuple[frozenset[Nodes], Nodes], Separation] = {}
    for each in statements:
        found.setdefault((frozenset([each.left, each.right]), each.given), each)
    return list(found.values())


class _Listing(GraphQuestion):
    """Any true statements are a right answer if they give all of the list by symmetry, decomposition and weak union."""

    @property
    @abstractmethod
    def statements(self) -> list[Separation]: ...

    def solve(self) -> Answer:
        shown = [
            Paragraph(say("found-count", n=len(self.statements))),
            *(Display(statement_node(each)) for each in self.statements[:_MOST_SHOWN]),
            first_shown(len(self.statements), _MOST_SHOWN),
        ]
        return Stated(list(map(statement_data, self.statements)), shown)

    @property
    def listed(self) -> facts.Triples:
        return tuple((tuple(each["left"]), tuple(each["right"]), tuple(each["given"])) for each in self.answer.value)

    def read(self, source: str) -> list[Separation]:
        if not source.strip():
            Parser(source, self.model.vocabulary).fail(say("blank"))
        lines = _BETWEEN_BRACKETS.sub(")\n(", source).replace("；", ";").replace(";", "\n").splitlines()
        found = []
        for line in filter(str.strip, lines):
            line, is_given_the_rest = _THE_REST.subn("", line)
            parser = Parser(line, self.model.vocabulary)
            if not says_nothing(parser):
                left, right, given = read_separation(parser)
                rest = tuple(name for name in self.model.variables if name not in left + right)
                found.append(Separation(left, right, rest if is_given_the_rest else given))
            parser.take(",")
            parser.finish()
        return found

    def judge(self, given: list[Separation], rounding: Rounding) -> Judgement:
        for statement in given:
            mentioned = statement.left + statement.right + statement.given
            if len(set(mentioned)) < len(mentioned):
                return incorrect(say("sets-overlap", statement=statement_node(statement)))
            if witness := open_witness(self.graph, statement):
                return incorrect(say("not-implied", statement=statement_node(statement)), *witness)
        return CORRECT if self.is_covered_by(given) else self.what_is_missing(given)

    def is_covered_by(self, given: Sequence[Separation]) -> bool:
        return all(_follows(ours, given) for ours in self.statements)

    def what_is_missing(self, given: Sequence[Separation]) -> Judgement:
        return incorrect(say("something-missing"))

    def has_an_ordered_list(self, given: Sequence[Separation]) -> bool:
        """Whether they give the ordered Markov property in some topological order. Its last node is looked for first."""
        left = list(self.graph)

        def may_be_last(node: str) -> bool:
            parents = tuple(self.graph.pred[node])
            others = tuple(other for other in left if other != node and other not in parents)
            return set(left).isdisjoint(self.graph.succ[node]) and _follows(Separation((node,), others, parents), given)

        while self.model.directed and (last := next(filter(may_be_last, reversed(left)), None)) is not None:
            left.remove(last)
        return not left


class LocalMarkov(_Listing):
    """Each node against its other non-descendants given its parents, or against the rest given its neighbours."""

    names: ClassVar[Words] = ("local_markov",)

    @cached_property
    def statements(self) -> list[Separation]:
        return _each_once(separation.local_statements(self.graph))

    def claims(self) -> Iterable[Claim]:
        return [facts.LocalIndependences(self.listed)]

    def explain(self) -> Iterable[Block]:
        sentence = say("local-directed" if self.model.directed else "local-undirected")
        header = (
            "column-variable",
            "column-parents" if self.model.directed else "column-neighbours",
            "column-the-rest",
        )
        rows = [(Var(each.left[0]), some(map(Var, each.given)), some(map(Var, each.right))) for each in self.statements]
        listing = table(map(say, header), rows[:MOST_LISTED]) if rows else None
        yield step(rules.MARKOV_PROPERTY, sentence, listing, picture(self.model), claims=self.conclusion)

    def what_is_missing(self, given: Sequence[Separation]) -> Judgement:
        if self.has_an_ordered_list(given):
            return incorrect(say("mistake-ordered-for-local"), diagnoses=["ordered-for-local"])
        return super().what_is_missing(given)


@dataclass(frozen=True)
class Independences(LocalMarkov):
    """The local statements, or with `(all)` every statement about two single variables."""

    all: bool = False

    names = ("independences", "independencies")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, bool(optional(parser, lambda: parser.expect("all"), "")))

    @property
    def prompt(self) -> Inline:
        return say("ask-all-independences" if self.all else "ask-independences")

    @cached_property
    def statements(self) -> list[Separation]:
        if not self.all:
            return _each_once(separation.local_statements(self.graph))
        if len(self.graph) > MOST_FOR_ALL:
            raise LimitError(f"all independences are listed for at most {MOST_FOR_ALL} variables. Leave out '(all)'.")
        return [each for each in separation.pair_statements(list(self.graph)) if separation.separated(self.graph, each)]

    def claims(self) -> Iterable[Claim]:
        return [facts.PairIndependences(self.listed)] if self.all else super().claims()

    def explain(self) -> Iterable[Block]:
        return [step(rules.METHOD, say("test-all-pairs"), picture(self.model))] if self.all else super().explain()

    def is_covered_by(self, given: Sequence[Separation]) -> bool:
        """An ordered list implies every other independence of the graph."""
        return super().is_covered_by(given) or (not self.all and self.has_an_ordered_list(given))

    def what_is_missing(self, given: Sequence[Separation]) -> Judgement:
        return incorrect(say("something-missing"))


class OrderedMarkov(_Listing):
    """Each node against the other earlier ones given its parents. Unless an order is given, any topological one is right."""

    names = ("ordered_markov",)
    takes_order = True

    @property
    def is_ordered(self) -> bool:
        return isinstance(self.strategy.order, tuple)

    @cached_property
    def order(self) -> Words:
        return tuple(self.full_order() if self.is_ordered else basics.topological_order(self.arrows))

    def validate(self) -> None:
        for parent, child in self.arrows.edges:
            if self.order.index(parent) > self.order.index(child):
                raise SymbpgmError(f"the order is not topological: it has {child} before its parent {parent}.")

    @property
    def prompt(self) -> Inline:
        if self.is_ordered:
            return say("ask-ordered_markov", order=some(map(Var, self.order)))
        return say("ask-any-ordered_markov")

    def _statement_of(self, place: int) -> Separation:
        parents = basics.in_order(self.graph, self.arrows.pred[self.order[place]])
        return Separation(
            (self.order[place],), tuple(each for each in self.order[:place] if each not in parents), parents
        )

    @cached_property
    def statements(self) -> list[Separation]:
        return [each for each in map(self._statement_of, range(len(self.order))) if each.right]

    def claims(self) -> Iterable[Claim]:
        return [facts.OrderedIndependences(self.order, self.listed)]

    def explain(self) -> Iterable[Block]:
        statements = map(self._statement_of, range(min(len(self.order), MOST_LISTED)))
        rows = ((Var(each.left[0]), some(map(Var, each.given)), some(map(Var, each.right))) for each in statements)
        listing = table(map(say, ("column-variable", "column-parents", "column-other-earlier")), rows)
        sentence = say("ordered-property", order=some(map(Var, self.order)))
        yield step(rules.MARKOV_PROPERTY, sentence, listing, picture(self.model), claims=self.conclusion)

    def is_covered_by(self, given: Sequence[Separation]) -> bool:
        return super().is_covered_by(given) or (not self.is_ordered and self.has_an_ordered_list(given))

    def what_is_missing(self, given: Sequence[Separation]) -> Judgement:
        if self.has_an_ordered_list(given):
            return incorrect(say("mistake-other-order"), diagnoses=["other-order"])
        return super().what_is_missing(given)


class PairwiseMarkov(_Listing):
    """Two nodes with no edge, given all the rest. In a DAG, a node and a non-descendant, given its other non-descendants."""

    names = ("pairwise_markov",)

    @cached_property
    def statements(self) -> list[Separation]:
        if len(self.graph) > _MOST_FOR_PAIRS:
            raise LimitError(f"the pairwise statements are listed for at most {_MOST_FOR_PAIRS} variables.")
        return _each_once(
            Separation(node, (other,), basics.in_order(self.graph, {*rest, *given} - {other}))
            for node, rest, given in separation.local_statements(self.graph)
            for other in rest
        )

    def claims(self) -> Iterable[Claim]:
        return [facts.PairwiseIndependences(self.listed)]

    def explain(self) -> Iterable[Block]:
        sentence = say("pairwise-directed" if self.model.directed else "pairwise-undirected")
        yield step(rules.MARKOV_PROPERTY, sentence, picture(self.model), claims=self.conclusion)


def _follows(ours: Separation, given: Sequence[Separation]) -> bool:
    return all(any(_implies(theirs, a, b, set(ours.given)) for theirs in given) for a in ours.left for b in ours.right)


def _implies(statement: Separation, a: str, b: str, given: set[str]) -> bool:
    """Whether a ⊥ b | given follows from the statement by symmetry, decomposition and weak union.

    >>> _implies(Separation(("A",), ("B", "C"), ()), "B", "A", {"C"})
    True
    """
    left, right, condition = map(set, statement)
    apart = (a in left and b in right) or (b in left and a in right)
    keeps_the_condition = condition <= given
    adds_only_from_the_sides = given - condition <= left | right
    return apart and keeps_the_condition and adds_only_from_the_sides
