"""A chain of a student's work, such as P(b | j) = 0.00059 / 0.0021 = 0.284, with what was found of each step."""

from dataclasses import dataclass, field

from symbpgm.marking.links import Entries, Truth, same_term
from symbpgm.marking.states import Interpretation
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.chains import Chain
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import Text

UNCHECKABLE = (CannotCheck, LimitError, NoValue)
"""What is raised for a formula that has no value, or none that can be found within the budget."""


@dataclass(frozen=True)
class Link:
    """The relation between two sides of a chain, by their places in it."""

    left: int
    right: int
    truth: Truth | None
    why_unchecked: Text | None = None

    @property
    def holds(self) -> bool:
        return self.truth in ("exact", "rounded")


@dataclass(eq=False)
class Checked:
    """A chain, in the reading that suits it best."""

    chain: Chain
    reading: Interpretation
    entries: dict[int, Entries] = field(default_factory=dict)
    """Each side that has a value, by its place, with the student's own names replaced."""
    names: list[Node] = field(default_factory=list)
    """The sides that only name the value."""
    links: list[Link] = field(default_factory=list)
    is_scaled: bool = False
    """Whether its last side is still to be normalized."""
    is_another_quantity: bool = False
    """Whether its name shows that it is not what was asked for, as h(B) is not where h(A) is."""
    is_as_it_is_called: bool | None = None
    """Where its words make it some other known quantity, as "the prior mean" does, whether it has that value."""
    synonyms: list[Node] = field(default_factory=list)
    """The question's own terms, where a side has other evidence that makes no difference."""

    @property
    def is_false(self) -> bool:
        return any(link.truth == "false" for link in self.links)

    @property
    def head(self) -> Node:
        """The side with which it begins, be that a name or a formula."""
        return self.reading.formulas[0]

    @property
    def first_entries(self) -> Entries:
        return self.entries[min(self.entries)]

    @property
    def last_entries(self) -> Entries:
        return self.entries[max(self.entries)]

    @property
    def is_lone(self) -> bool:
        """Whether it is a single formula, with no relation to another."""
        return len(self.chain.sides) == 1

    def has_side(self, term: Node | None) -> bool:
        return any(same_term(formula, term) for formula in (*self.reading.formulas, *self.synonyms))


def terms(node: Node) -> set[Node]:
    """The probabilities, factors and expectations in a formula."""
    return {part for part in node.walk() if tree.is_a_term(part)}
