"""Claims about values: each run of mathematics as a chain of relations, with the words that stand around it."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from symbpgm.exact.intervals import estimate
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.scanner import PastLimit
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import RELATIONS, Maths, Mention, Piece, Word, any_has, at, lexemes, says_little
from symbpgm.reading.scanning import own_names
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import StudentParser
from symbpgm.support.errors import TextError

_SAME_AS = {"==": "=", ":=": "=", "~=": "≈", "~": "≈", "!=": "≠", "<=": "≤", ">=": "≥"}
EQUALITIES = ("=", "≈", "∝")
_BRACKET_AT_THE_END = re.compile(r"(.*[\d%])\s+\(([^()]{1,200})\)")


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

    @property
    def label(self) -> list[Piece]:
        """The words that say what it is. They come first, unless it opens its clause, as in "28% burglary"."""
        for words in (self.before, self.after, self.context):
            if not all(map(says_little, words)):
                return words
        return []

    @property
    def states(self) -> dict[str, str]:
        """Those of a row of a table, as in `B=t: P(B) = 0.001`."""
        if not at(self.before, len(self.before) - 1).is_sign(":"):
            return {}
        return {piece.variable: piece.state for piece in self.before if isinstance(piece, Mention) and piece.state}

    @property
    def is_denied(self) -> bool:
        """Whether "not" or ≠ governs its last value."""
        words = [piece for piece in self.before if not says_little(piece)]
        return self.sides[-1].relation == "≠" or (
            len(self.sides) == 1 and at(words, len(words) - 1).has("negation", "except")
        )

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


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Each side with the relation before it, which for the first may be none."""
    relation = ""
    start = depth = 0
    vectors = [found.span() for found in re.finditer(r"<(?!=)[^<>=]*[,;&][^<>=]*>", text)]
    inside_vectors = {place for first, last in vectors for place in (first, last - 1)}
    for piece in lexemes(text):
        depth += piece.is_sign("(", "[", "{") - piece.is_sign(")", "]", "}")
        if depth == 0 and piece.is_sign(*RELATIONS) and piece.start not in inside_vectors:
            if text[start : piece.start].strip():
                yield relation, text[start : piece.start].strip()
            relation = _SAME_AS.get(piece.text, piece.text)
            start = piece.end
    yield relation, text[start:].strip()


def _are_close(left: Node, right: Node) -> bool:
    try:
        one, other = (estimate(to_sympy(node, Vocabulary())) for node in (left, right))
    except NoValue:
        return False
    return one is not None and other is not None and abs(one - other) <= abs(one) / 20


@dataclass
class _Reader:
    setting: Setting
    names: set[str]
    chains: list[Chain] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    _open: Chain | None = None
    """The chain that a line beginning with = goes on with."""
    _sentence_of_reason: int | None = None
    """That of the last "because". The formulas after it support a chain, and begin none."""

    def _formula(self, text: str) -> Node:
        return StudentParser(text, self.setting, self.names).whole()

    def _term_called(self, name: str) -> Node:
        return tree.Z if name == "Z" and self.setting.has_partition_function else tree.Apply(name)

    def _sides(self, text: str, segment: Segment) -> tuple[list[Side], bool]:
        """And whether the last ends in a bracket that may be a remark. In 0.708 (70.8%) it says the same again."""
        *leading, (relation, last) = _split(text)
        sides = [Side(self._formula(each), sign, segment) for sign, each in leading]
        parts = _BRACKET_AT_THE_END.fullmatch(last)
        if parts and tree.is_arithmetic(value := self._formula(parts[1])):
            again = self._formula(parts[2].lstrip("=≈~ "))
            if tree.is_arithmetic(again) and _are_close(value, again):
                return [*sides, Side(value, relation, segment), Side(again, "≈", segment)], False
        return [*sides, Side(self._formula(last), relation, segment)], bool(parts)

    def read(self, clause: Clause, context: list[Piece]) -> None:
        if clause.role == "reason":
            self._sentence_of_reason = clause.sentence
        elif clause.role == "conclusion":
            self._sentence_of_reason = None
        places = [place for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths)]
        previous: Chain | None = None
        for start, place, end in zip([-1, *places], places, [*places[1:], len(clause.pieces)], strict=False):
            piece = clause.pieces[place]
            try:
                sides, is_doubtful = self._sides(piece.text, clause.segment)
            except PastLimit:
                raise
            except TextError as error:
                self.unread.append(Unread(clause, piece, error))
                previous = self._open = None
                continue
            chain = Chain(
                sides, clause, clause.pieces[start + 1 : place], clause.pieces[place + 1 : end], context, place
            )
            chain.may_end_in_remark = is_doubtful
            previous = self._add(chain, previous)

    def _add(self, chain: Chain, previous: Chain | None) -> Chain:
        first = chain.sides[0]
        words = [piece for piece in chain.before if not says_little(piece)]
        if previous and _is_equated(previous, chain):
            relation = "≠" if any_has(chain.before, "negation") else first.relation or "≈"
            return _continued(previous, chain, relation)
        begins_its_line = (
            not words and not previous and first.segment.text.lstrip().startswith(chain.clause.pieces[0].text)
        )
        begins_its_line &= not first.segment.is_from_table and not any(piece.is_sign(",") for piece in chain.after[:1])
        if (
            self._open
            and begins_its_line
            and self._open.line <= chain.line
            and chain.clause.is_live == self._open.clause.is_live
        ):
            awaits_a_value = (
                not chain.before
                and not chain.after
                and not self._open.before
                and len(chain.sides) == 1
                and _has_terms(self._open.sides[-1].formula)
            )
            if first.relation or (awaits_a_value and len(self._open.sides) == 1):
                return _continued(self._open, chain, first.relation or "=")
        name = at(chain.before, len(chain.before) - 1)
        if first.relation in EQUALITIES and isinstance(name, Word | Mention) and name.text in self.names:
            chain.sides.insert(0, Side(self._term_called(name.text), "", first.segment))
        else:
            chain.opens_with_relation = bool(first.relation)
        self.chains.append(chain)
        follows_a_reason = chain.clause.sentence == self._sentence_of_reason
        is_inside_a_sentence = chain.clause.role == "aside" or follows_a_reason or first.segment.text.endswith(":")
        is_in_passing = (
            len(chain.sides) == 1 and (chain.before or chain.after) and not _has_terms(chain.sides[0].formula)
        )
        if not is_inside_a_sentence and not is_in_passing:
            self._open = chain
        return chain


def _has_terms(formula: Node) -> bool:
    return any(isinstance(part, tree.Probability | tree.Apply | tree.Expectation) for part in formula.walk())


def _is_equated(previous: Chain, chain: Chain) -> bool:
    """As in "P(B=t) is about 0.001", or "8/11, which is 0.727"."""
    links = ("copula", "approximation", "negation", "quantity", "filler")
    is_linked = any_has(chain.before, "copula", "approximation") or any(piece.is_sign(":") for piece in chain.before)
    only_links = all(piece.has(*links) or piece.is_sign(":") for piece in chain.before)
    awaits_a_value = (
        _has_terms(previous.sides[-1].formula)
        and not _has_terms(chain.sides[0].formula)
        and not tree.mentioned(chain.sides[0].formula)
    )
    return is_linked and only_links and awaits_a_value


def _continued(earlier: Chain, chain: Chain, relation: str) -> Chain:
    first, *others = chain.sides
    earlier.sides += [Side(first.formula, relation, first.segment), *others]
    earlier.after = chain.after
    earlier.may_end_in_remark = chain.may_end_in_remark
    if chain.clause.polarity != "asserted":
        earlier.clause = chain.clause
    return earlier


def read_chains(clauses: Sequence[Clause], setting: Setting) -> tuple[list[Chain], list[Unread]]:
    texts = dict.fromkeys(clause.segment.text for clause in clauses)
    reader = _Reader(setting, own_names(list(texts)))
    context: list[Piece] = []
    for clause, following in itertools.zip_longest(clauses, clauses[1:]):
        reader.read(clause, context[-20:])
        has_maths = any(isinstance(piece, Maths) for piece in clause.pieces)
        is_heading = clause.segment.text.endswith(":") or len(clause.segment.text) < 20
        leads_on = following is not None and (following.sentence == clause.sentence or is_heading)
        if clause.role == "aside" and following is not None and following.role != "aside":
            continue
        if has_maths or not leads_on:
            context = []
        else:
            context = [*context, *clause.pieces] if following.sentence == clause.sentence else list(clause.pieces)
    return reader.chains, reader.unread
