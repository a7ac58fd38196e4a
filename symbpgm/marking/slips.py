"""The wrong values that the work has found so far. A line that is right given those is not charged again."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from sympy import Expr

from symbpgm.answers.value import decimal_of
from symbpgm.marking.closeness import UNNOTICED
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
        """Note that `written` was given for `term`, whose value is `true`. One minus it is then wrong too."""
        if len(self._terms) + len(self._numbers) > _MOST_KEPT:
            return
        if isinstance(term, tree.Probability | tree.Apply) and term != written:
            self._terms[term] = written
        wrong = number_in(written, self.model)
        if wrong is not None and true is not None and wrong != true:
            self._numbers.setdefault(1 - wrong, 1 - true)
            self._numbers[wrong] = true

    def miscopy(self, entry: tree.Probability, written: Node) -> None:
        """Note that an entry of one of the model's tables was taken to be `written`."""
        value = number_in(written, self.model)
        is_in_symbols = tree.is_arithmetic(written) and any(isinstance(part, tree.Parameter) for part in written.walk())
        if is_in_symbols or (value is not None and 0 < value < 1):
            with contextlib.suppress(SymbpgmError):
                model = (self.believed or self.model).parametrize({"miscopied": text(entry)})
                self.believed = model.subs({"miscopied": value or text(written)})

    def may_have_gone_into(self, number: Fraction, others: Iterable[Fraction | None]) -> bool:
        """Whether it is the sum or the product of a wrong number and another."""
        made = (each for wrong in self._numbers for other in others if other for each in (wrong + other, wrong * other))
        return any(abs(each - number) <= abs(number) * UNNOTICED for each in made)

    def with_their_terms(self, node: Node) -> Node:
        """The formula with the student's own wrong values in place of the terms that have them."""
        for term, value in self._terms.items():
            node = tree.replaced(node, term, value)
        return node

    def mended(self, node: Node) -> Iterator[Node]:
        """The formula with right numbers for wrong ones. A number may be the wrong one in one place and not in another."""
        places = range(min(self._count_wrong(node), _MOST_PLACES))
        for count in range(len(places), 0, -1):
            for chosen in itertools.combinations(places, count):
                yield self._mended_at(node, set(chosen), itertools.count())

    def _count_wrong(self, node: Node) -> int:
        if number_in(node, self.model) in self._numbers:
            return 1
        return sum(map(self._count_wrong, node.children()))

    def _mended_at(self, node: Node, chosen: set[int], places: Iterator[int]) -> Node:
        """`places` numbers the wrong numbers from the left, as they are met."""
        wrong = number_in(node, self.model)
        if wrong is not None and wrong in self._numbers:
            return tree.Exact(self._numbers[wrong]) if next(places) in chosen else node
        if isinstance(node, tree.Number):
            return node
        return tree.mapped(node, lambda child: self._mended_at(child, chosen, places))
