"""The wrong values that the work has found so far. A line that is right given those is not charged again."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from sympy import Expr

from symbpgm.answers.value import decimal_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.support.errors import SymbpgmError

_MOST_PLACES = 5
_MOST_KEPT = 60


def number_in(node: Node, model: Model) -> Fraction | None:
    """The value of a decimal or of a plain fraction."""
    parts = (node.numerator, node.denominator) if isinstance(node, tree.Quotient) else (node,)
    if not all(map(decimal_of, parts)):
        return None
    with contextlib.suppress(NoValue):
        value = to_sympy(node, model.vocabulary)
        return Fraction(int(value.p), int(value.q))
    return None


@dataclass
class Slips:
    model: Model
    line: int | None = None
    """The latest line that was wrong, or followed from a wrong one."""
    vectors: list[Sequence[Node]] = field(default_factory=list)
    believed: Model | None = None
    """The model with the entries that the student miscopied."""
    _numbers: dict[Fraction, Expr] = field(default_factory=dict)
    """What each wrong number should have been."""
    _terms: dict[Node, Node] = field(default_factory=dict)

    def add(self, term: Node, written: Node, true: Expr | None) -> None:
        if len(self._terms) + len(self._numbers) > _MOST_KEPT:
            return
        if isinstance(term, tree.Probability | tree.Apply) and term != written:
            self._terms[term] = written
        wrong = number_in(written, self.model)
        if wrong is not None and true is not None and wrong != true:
            self._numbers.setdefault(1 - wrong, 1 - true)
            self._numbers[wrong] = true

    def miscopy(self, entry: tree.Probability, written: Node) -> None:
        value = number_in(written, self.model)
        if value is not None and 0 < value < 1:
            with contextlib.suppress(SymbpgmError):
                model = self.believed or self.model
                self.believed = model.parametrize({"miscopied": text(entry)}).subs({"miscopied": value})

    def with_their_terms(self, node: Node) -> Node:
        for term, value in self._terms.items():
            node = tree.replaced(node, term, value)
        return node

    def mended(self, node: Node) -> Iterator[Node]:
        """The formula with right numbers for wrong ones. A number may be the wrong one in one place and not in another."""
        places = self._places(node)[:_MOST_PLACES]
        for count in range(len(places), 0, -1):
            for chosen in itertools.combinations(range(len(places)), count):
                yield self._with(node, set(chosen), itertools.count())

    def _places(self, node: Node) -> list[Node]:
        if number_in(node, self.model) in self._numbers:
            return [node]
        return [place for child in node.children() for place in self._places(child)]

    def _with(self, node: Node, chosen: set[int], numbers: Iterator[int]) -> Node:
        wrong = number_in(node, self.model)
        if wrong is not None and wrong in self._numbers:
            return tree.Exact(self._numbers[wrong]) if next(numbers) in chosen else node
        return (
            node
            if isinstance(node, tree.Number)
            else tree.mapped(node, lambda child: self._with(child, chosen, numbers))
        )
