"""Claims about values: each run of mathematics as a chain of relations, with the words that stand around it."""

from dataclasses import dataclass, field, replace

from symbpgm.notation import tree
from symbpgm.notation.normalize import FRACTION
from symbpgm.notation.tree import Node
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import (
    Maths,
    Mention,
    Piece,
    at,
    is_word,
    last_of,
    says_little,
    touch,
)
from symbpgm.reading.segments import Segment
from symbpgm.reading.shorthand import Vector
from symbpgm.support.errors import TextError

EQUALITIES = ("=", "≈", "∝")


@dataclass(frozen=True)
class Side:
    formula: Node
    relation: str
    """The sign before it."""
    segment: Segment


@dataclass(eq=False)
class Chain:
    """Formulas with a relation between each two. It may run over several lines."""

    sides: list[Side]
    clause: Clause
    before: list[Piece] = field(default_factory=list)
    """The words between it and the chain before it in its clause."""
    after: list[Piece] = field(default_factory=list)
    context: list[Piece] = field(default_factory=list)
    """The words of a heading or an opening clause that has no value of its own."""
    place: int = 0
    """Where it begins among the pieces of its clause."""
    opens_with_relation: bool = False
    may_end_in_remark: bool = False
    """Whether a bracket at its end was read as a factor, though it may be a remark."""
    shared_label: list[Piece] = field(default_factory=list)
    """That of the value before it, where only "and" or a colon parts them, as in "the eigenvalues are 2 and 3"."""
    time: str | None = None
    """The one that its line speaks of."""
    heading: dict[str, str] = field(default_factory=dict)
    """The states that hold for its whole line, or for the lines under it, after "If S=t:"."""

    @property
    def label(self) -> list[Piece]:
        """The words that say what it is. They come first, unless it opens its clause, as in "28% burglary"."""
        for words in (self.before, self.shared_label, self.after, self.context):
            if not all(map(says_little, words)):
                return words
        return []

    @property
    def is_lone_value(self) -> bool:
        """Whether it is one number or vector, with nothing worked out."""
        formula = self.sides[0].formula
        is_a_fraction = isinstance(formula, tree.Quotient) and all(map(is_one_number, formula.children()))
        parts = list(formula.walk())
        has_symbols = any(isinstance(part, tree.Parameter) for part in parts)
        is_a_multiple = has_symbols and sum(map(is_one_number, parts)) <= 2  # as 4J is
        is_one_value = is_one_number(formula) or is_a_fraction or is_a_multiple or isinstance(formula, Vector)
        return len(self.sides) == 1 and is_one_value

    @property
    def states(self) -> dict[str, str]:
        """Those of a row of a table, as in `B=t: P(B) = 0.001`."""
        if not last_of(self.before).is_sign(":"):
            return {}
        return {piece.variable: piece.state for piece in self.before if isinstance(piece, Mention) and piece.state}

    @property
    def sets_a_parameter(self) -> bool:
        """As "at J = 0" does, which supposes a value and claims nothing."""
        formulas = [side.formula for side in self.sides]
        return (
            len(formulas) > 1
            and all(isinstance(each, tree.Parameter) for each in formulas[:-1])
            and isinstance(formulas[-1], tree.Number)
        )

    @property
    def is_a_fragment(self) -> bool:
        """Whether signs of mathematics stand beside it, so that it is only a part of what was written."""
        neighbours = (*self.before[-1:], *self.after[:1])
        goes_on_from_a_word = self.clause.pieces[self.place].text.startswith("+") and bool(self.before)
        goes_on_from_a_word |= is_word(at(self.before, 0), "times") and len(self.before) == 1
        has_a_sign = any(piece.is_sign(FRACTION, "{", "}", "&", "\\", "^", "√") for piece in neighbours)
        return goes_on_from_a_word or has_a_sign or self._goes_on_after_a_name

    @property
    def _goes_on_after_a_name(self) -> bool:
        """As "3t/(1 + t)" does, and "0.4 R1 + 0.4 R2"."""
        pieces = self.clause.pieces
        own, name, rest = (at(pieces, self.place + step) for step in range(3))
        if isinstance(name, Mention):
            return name.state is None and isinstance(rest, Maths) and rest.text.startswith("+")
        return touch(own, name) and rest.is_sign("*", "/", "^")

    @property
    def is_denied(self) -> bool:
        """Whether "not" or ≠ governs its last value."""
        words = [piece for piece in self.before if not says_little(piece)]
        follows_a_denial = len(self.sides) == 1 and last_of(words).has("negation", "except")
        return follows_a_denial or self.sides[-1].relation == "≠"

    def about(self, subject: Node) -> "Chain":
        """The chain with the subject that it leaves unwritten."""
        first, *others = self.sides
        sides = [Side(subject, "", first.segment), replace(first, relation=first.relation or "="), *others]
        return replace(self, sides=sides, opens_with_relation=False)

    @property
    def line(self) -> int:
        return self.sides[-1].segment.line


@dataclass(frozen=True)
class Unread:
    """Mathematics that could not be read."""

    clause: Clause
    piece: Piece
    error: TextError


def is_one_number(formula: Node) -> bool:
    return not any(formula.children())
