"""Derivations in the do-calculus, as plain data about the names of variables."""

from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.tree import Node

Names = frozenset[str]


class Effect(NamedTuple):
    """P(outcome | do(done), seen), for all states of its variables."""

    outcome: Names
    done: Names = frozenset()
    seen: Names = frozenset()

    def node(self, vocabulary: Vocabulary) -> tree.Probability:
        outcome, done, seen = (variables(names, vocabulary) for names in self)
        return tree.Probability(outcome, (tree.Do(done), *seen) if done else seen)

    @staticmethod
    def of(term: tree.Probability) -> "Effect":
        return Effect(*(frozenset(tree.mentioned(*part)) for part in (term.events, *tree.done_and_seen(term.given))))


def variables(names: Names, vocabulary: Vocabulary) -> tuple[tree.Var, ...]:
    return tuple(vocabulary.placeholder(name) for name in vocabulary.variables if name in names)


class Exchange(NamedTuple):
    """One use of a rule of the do-calculus, with the term that it leads to."""

    rule: int
    result: Effect
    moved: Names
    """The variables that it adds, drops, or turns from set to seen or back."""
    given: Names
    """Those given which the outcome is separated from the moved ones, once the arrows below are cut."""
    cut_into: Names
    cut_out_of: Names = frozenset()


class Expansion(NamedTuple):
    """By the laws of probability: Σ over some variables of a product of terms, perhaps divided by one more."""

    factors: tuple[Effect, ...]
    over: Names = frozenset()
    divisor: Effect | None = None

    @property
    def terms(self) -> tuple[Effect, ...]:
        return (*self.factors, self.divisor) if self.divisor else self.factors

    def node(self, parts: list[Node], vocabulary: Vocabulary) -> Node:
        """With these formulas for its terms."""
        body = tree.summed(variables(self.over, vocabulary), tree.product(parts[: len(self.factors)]))
        return tree.Quotient(body, parts[-1]) if self.divisor else body


@dataclass(frozen=True)
class Lemma:
    """A term is exchanged for others. The last has no do, or is expanded into terms that have lemmas of their own."""

    term: Effect
    exchanges: tuple[Exchange, ...] = ()
    expansion: Expansion | None = None
    criterion: str = ""
    """ "back-door" or "front-door", where the variables that are summed over meet it."""

    @property
    def last(self) -> Effect:
        return self.exchanges[-1].result if self.exchanges else self.term
