"""Going through the clauses of a text, and joining their formulas into chains."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symbpgm.answers.value import decimal_of
from symbpgm.exact.intervals import estimate
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.notation.scanner import PastLimit
from symbpgm.notation.tree import Node
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.reading.chains import EQUALITIES, Chain, Side, Unread, is_one_number
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import (
    RELATIONS,
    Maths,
    Mention,
    Piece,
    Word,
    any_has,
    at,
    is_word,
    last_of,
    lexemes,
    says_little,
)
from symbpgm.reading.scanning import own_names
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import StudentParser, Vector
from symbpgm.reading.symbolic_formulas import SymbolicParser
from symbpgm.support.errors import TextError

_SAME_AS = {"==": "=", ":=": "=", "~=": "≈", "~": "≈", "!=": "≠", "<=": "≤", ">=": "≥"}
_BRACKET_AT_THE_END = re.compile(r"(.*(?:[\d%]|\.\.\.))\s+\(((?:[^(),]|,\d{3}){1,200})\)")
_VECTOR = re.compile(r"<[^<>=]*[,;&][^<>=]*>")
_LINKS = ("copula", "approximation", "negation", "quantity", "filler")
_CLOSE_IS_ONE_PART_IN = 20
_ROUGHLY = Fraction(1, 12)
_LONGEST_CONTEXT = 20
"""In pieces."""
_LONGEST_BARE_HEADING = 19
"""In characters. A longer line is a heading only if it ends in a colon."""


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Each side with the relation before it, which for the first may be none.

    >>> list(_split("P(A=t) = 1/3 ~ 0.33"))
    [('', 'P(A=t)'), ('=', '1/3'), ('≈', '0.33')]
    """
    relation = ""
    start = depth = 0
    vectors = [found.span() for found in _VECTOR.finditer(text)]
    inside_vectors = {place for first, last in vectors for place in (first, last - 1)}
    for piece in lexemes(text):
        if piece.is_sign("(", "[", "{"):
            depth += 1
        elif piece.is_sign(")", "]", "}"):
            depth -= 1
        elif depth == 0 and piece.is_sign(*RELATIONS) and piece.start not in inside_vectors:
            if text[start : piece.start].strip():
                yield relation, text[start : piece.start].strip()
            relation = _SAME_AS.get(piece.text, piece.text)
            start = piece.end
    yield relation, text[start:].strip()


def _are_close(left: Node, right: Node) -> bool:
    if any(isinstance(part, tree.Parameter) for side in (left, right) for part in side.walk()):
        return False
    try:
        one, other = (estimate(to_sympy(node, Vocabulary())) for node in (left, right))
    except NoValue:
        return False
    return one is not None and other is not None and abs(one - other) <= abs(one) / _CLOSE_IS_ONE_PART_IN


def _only_gives_a_feel(last: Side, value: Node) -> bool:
    """As the ends of "0.284 ≈ 2/7" and "19899 ≈ 20000" do. A fraction that a decimal is rounded from may be exact."""
    shown = decimal_of(value)
    if last.relation != "≈" or shown is None:
        return False
    if rough := decimal_of(last.formula):
        is_whole = shown.value.denominator == rough.value.denominator == 1
        return is_whole and abs(rough.value - shown.value) <= rough.unit / 2
    parts = last.formula.children() if isinstance(last.formula, tree.Quotient) else ()
    digits = [int(part.text) for part in parts if isinstance(part, tree.Number) and part.text.isdecimal()]
    if len(digits) != 2 or not digits[1]:
        return False
    gap = abs(Fraction(*digits) - shown.value)
    return gap == 0 or shown.unit / 2 < gap <= abs(shown.value) * _ROUGHLY


@dataclass
class _Reader:
    """Goes through the clauses in order, and either begins a chain with each formula or adds it to an earlier one."""

    setting: Setting
    names: set[str]
    chains: list[Chain] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    _open: Chain | None = None
    """The chain that a line beginning with = goes on with."""
    _sentence_of_reason: int | None = None
    """That of the last "because". The formulas after it support a chain, and begin none."""

    _heading: dict[str, str] = field(default_factory=dict)

    def _formula(self, text: str) -> Node:
        parser = SymbolicParser if self.setting.is_symbolic else StudentParser
        return parser(text, self.setting, self.names).whole()

    def begin_line(self, pieces: Sequence[Piece]) -> None:
        """Note the time that the line speaks of, and the case that it opens with, if it names a new one."""
        times = {piece.text for piece in pieces if piece.has("time")}
        time = times.pop() if len(times) == 1 else None
        if time != self.setting.time:
            self.setting = replace(self.setting, time=time)
        opening = itertools.takewhile(lambda piece: not isinstance(piece, Maths), pieces)
        events = (piece for piece in opening if isinstance(piece, Mention) and piece.state)
        states = {each.variable: str(each.state) for each in events if each.variable in self.setting.open_conditions}
        self._heading = self._heading | states

    def _term_called(self, name: str) -> Node:
        return tree.Z if name == "Z" and self.setting.has_partition_function else tree.Apply(name)

    def _sides(self, text: str, segment: Segment) -> tuple[list[Side], bool]:
        """And whether the last ends in a bracket that may be a remark. In 0.708 (70.8%) it says the same again."""
        *leading, (relation, last) = _split(text)
        sides = [Side(self._formula(each), sign, segment) for sign, each in leading]
        parts = _BRACKET_AT_THE_END.fullmatch(last)
        value = self._formula(parts[1]) if parts else None
        if parts and value is not None and tree.is_arithmetic(value):
            again = self._formula(parts[2].lstrip("=≈~ "))
            if tree.is_arithmetic(again) and _are_close(value, again):
                return [*sides, Side(value, relation, segment), Side(again, "≈", segment)], False
        final = Side(self._formula(last), relation, segment)
        is_idle = len(sides) > 1 and _only_gives_a_feel(final, sides[-1].formula)
        return (sides if is_idle else [*sides, final]), bool(parts)

    def read(self, clause: Clause, context: list[Piece]) -> None:
        if clause.role == "reason":
            self._sentence_of_reason = clause.sentence
        elif clause.role == "conclusion":
            self._sentence_of_reason = None
        places = [place for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths)]
        previous: Chain | None = None
        ends = [*places[1:], len(clause.pieces)]
        for last_place, place, end in zip([-1, *places], places, ends, strict=False):
            piece = clause.pieces[place]
            try:
                sides, may_end_in_remark = self._sides(piece.text, clause.segment)
            except PastLimit:
                raise
            except TextError as error:
                self.unread.append(Unread(clause, piece, error))
                previous = self._open = None
                continue
            before, after = clause.pieces[last_place + 1 : place], clause.pieces[place + 1 : end]
            chain = Chain(sides, clause, before, after, context, place, may_end_in_remark=may_end_in_remark)
            chain.time, chain.heading = self.setting.time, self._heading
            chain.sides = [replace(side, formula=_under(self._heading, side.formula, self.setting)) for side in sides]
            previous = self._add(chain, previous)

    def _add(self, chain: Chain, previous: Chain | None) -> Chain:
        """The chain that the new one ends up in. `previous` is the one before it in the same clause."""
        relation = chain.sides[0].relation
        if previous and _is_equated(previous, chain):
            if any_has(chain.before, "negation"):
                return _continued(previous, chain, "≠")
            return _continued(previous, chain, relation or "≈")
        if not previous and self._open and _goes_on_with(self._open, chain):
            return _continued(self._open, chain, relation or ("≈" if any_has(chain.before, "approximation") else "="))
        is_only_joined = all(piece.has("conjunction") or piece.is_sign(":") for piece in chain.before)
        ends_a_change = len(chain.before) == 1 and is_word(chain.before[0], "towards")  # "rain goes from 0.8 to 0.9"
        if previous and ends_a_change:
            chain.shared_label = [piece for piece in previous.before if not piece.has("comparison", "preposition")]
        elif previous and chain.before and is_only_joined:
            chain.shared_label = previous.shared_label or previous.before
        self._begin(chain)
        return chain

    def _begin(self, chain: Chain) -> None:
        first = chain.sides[0]
        name = last_of(chain.before)
        follows_own_name = isinstance(name, Word | Mention) and name.text in self.names
        is_an_argument = at(chain.before, len(chain.before) - 2).text in FUNCTIONS  # as Z is in "ln Z = 15.8"
        if follows_own_name and not is_an_argument and first.relation in EQUALITIES:
            chain.sides.insert(0, Side(self._term_called(name.text), "", first.segment))
        else:
            chain.opens_with_relation = bool(first.relation)
        self.chains.append(chain)
        if self._may_be_continued(chain) and not self._only_glosses(chain):
            self._open = chain

    def _only_glosses(self, chain: Chain) -> bool:
        """As k = 100 does in "N = 2k + 1, k = 100". The next line goes on with N."""
        name, earlier = chain.sides[0].formula, self._open
        if earlier is None or earlier.line != chain.line or not isinstance(name, tree.Apply):
            return False
        return is_one_number(chain.sides[-1].formula) and name in earlier.sides[-1].formula.walk()

    def _may_be_continued(self, chain: Chain) -> bool:
        """Not if it is a side remark, or a number that is named in passing, as in "divide by 0.3"."""
        first = chain.sides[0]
        follows_a_reason = chain.clause.sentence == self._sentence_of_reason
        if chain.clause.role == "aside" or follows_a_reason or first.segment.text.endswith(":"):
            return False
        is_a_lone_number = len(chain.sides) == 1 and not _has_terms(first.formula)
        is_among_words = bool(chain.before or chain.after)
        is_left_to_work_out = not chain.after and not is_one_number(first.formula)
        return not (is_a_lone_number and is_among_words) or is_left_to_work_out


def _under(heading: Mapping[str, str], formula: Node, setting: Setting) -> Node:
    """Where P(R | S) is asked for, the P(R=t) under "If S=t:" is P(R=t | S=t)."""
    if not heading or not isinstance(formula, tree.Probability) or formula.given:
        return formula
    is_an_entry = set(tree.mentioned(formula)) == set(setting.asked) - set(heading)
    return replace(formula, given=(*tree.events_of(heading), *setting.evidence)) if is_an_entry else formula


def _has_terms(formula: Node) -> bool:
    """Whether it has a probability, an expectation or a name such as f(A), and so is more than arithmetic."""
    return any(map(tree.is_a_term, formula.walk()))


def _is_equated(previous: Chain, chain: Chain) -> bool:
    """Whether words give the term that ends one chain the value that opens the next: "P(B=t) is about 0.001"."""
    is_the_subject = previous.place == 0 and len(previous.sides) == 1  # not so in "dividing by P(a) gives 0.3"
    verbs = ("copula", "approximation", "outcome") if is_the_subject else ("copula", "approximation")
    is_linked = any(piece.has(*verbs) or piece.is_sign(":") for piece in chain.before)
    only_links = all(piece.has(*_LINKS, *verbs) or piece.is_sign(":") for piece in chain.before)
    value = chain.sides[0].formula
    is_a_value = not _has_terms(value) and not tree.mentioned(value)
    is_worked_with = (
        is_word(last_of(previous.before), "before-an-operand") and len(previous.sides) == 1
    )  # "weighting by P(I):"
    return is_linked and only_links and is_a_value and not is_worked_with and _has_terms(previous.sides[-1].formula)


def _goes_on_with(earlier: Chain, chain: Chain) -> bool:
    """Whether a line continues an earlier one: it opens with a relation, or is a bare value under a bare term."""
    if not _begins_its_line(chain) or earlier.line > chain.line:
        return False
    if chain.clause.is_live != earlier.clause.is_live:
        return False
    if chain.sides[0].relation:
        return not _begins_anew(earlier, chain)
    is_still_to_work_out = not is_one_number(earlier.sides[-1].formula) and not earlier.after
    if is_still_to_work_out and any_has(chain.before, "approximation") and chain.is_lone_value and not chain.after:
        return tree.is_arithmetic(earlier.sides[-1].formula) and not isinstance(earlier.sides[-1].formula, Vector)
    is_a_bare_term = (
        len(earlier.sides) == 1 and not (earlier.before or earlier.after) and _has_terms(earlier.sides[0].formula)
    )
    is_a_bare_value = len(chain.sides) == 1 and not chain.before and not chain.after
    return is_a_bare_term and is_a_bare_value


def _begins_anew(earlier: Chain, chain: Chain) -> bool:
    """As "ok = 0.6 · 0.2" does under a finished calculation. Its small word is then a name."""
    word = last_of(chain.before)
    if is_word(word, "one-letter-word"):
        return True  # it is no article before =
    if any_has(chain.before, "they"):
        return True  # "the two add up to" is of several lines
    may_be_a_name = word.has("filler") and not is_word(word, "referring-back")
    return may_be_a_name and is_one_number(earlier.sides[-1].formula) and not is_one_number(chain.sides[0].formula)


def _begins_its_line(chain: Chain) -> bool:
    """Words such as "so" may come first. A cell of a table and the first entry of a list do not count."""
    segment = chain.sides[0].segment
    if segment.is_from_table or at(chain.after, 0).is_sign(","):
        return False
    clause_begins_the_line = segment.text.lstrip().startswith(chain.clause.pieces[0].text)
    return clause_begins_the_line and all(says_little(piece) for piece in chain.before)


def _continued(earlier: Chain, chain: Chain, relation: str) -> Chain:
    """The earlier chain, with the sides of the new one added after that relation."""
    first, *others = chain.sides
    earlier.sides += [Side(first.formula, relation, first.segment), *others]
    earlier.after = chain.after
    earlier.may_end_in_remark = chain.may_end_in_remark
    if chain.clause.polarity != "asserted":
        earlier.clause = chain.clause
    return earlier


def read_chains(clauses: Sequence[Clause], setting: Setting) -> tuple[list[Chain], list[Unread]]:
    """The chains of an answer, and the mathematics that could not be read.

    Each run of mathematics is split at its relations. It joins an earlier chain if words equate the two, or if it
    goes on from the line above. So "P(B=t) is about 1/1000", with "= 0.001" under it, is one chain of three sides.
    """
    texts = dict.fromkeys(clause.segment.text for clause in clauses)
    reader = _Reader(setting, own_names(list(texts), setting))
    context: list[Piece] = []
    lines = {segment: list(group) for segment, group in itertools.groupby(clauses, lambda clause: clause.segment)}
    for clause, following in itertools.zip_longest(clauses, clauses[1:]):
        if clause is lines[clause.segment][0]:
            reader.begin_line([piece for each in lines[clause.segment] for piece in each.pieces])
        reader.read(clause, context[-_LONGEST_CONTEXT:])
        if following is not None:
            context = _context_of(following, clause, context)
    return reader.chains, reader.unread


def _context_of(clause: Clause, previous: Clause, context_of_previous: list[Piece]) -> list[Piece]:
    """The words that lead up to a clause: those earlier in its sentence, as in "For rain, 0.3", or a heading."""
    if previous.role == "aside" and clause.role != "aside":
        return context_of_previous
    if any(isinstance(piece, Maths) for piece in previous.pieces):
        return _left_open(previous) if previous.sentence == clause.sentence and len(clause.pieces) == 1 else []
    if previous.sentence == clause.sentence:
        return [*context_of_previous, *previous.pieces]
    line = previous.segment.text
    is_heading = line.endswith(":") or len(line) <= _LONGEST_BARE_HEADING
    return list(previous.pieces) if is_heading else []


def _left_open(clause: Clause) -> list[Piece]:
    """A statement after its last value, as in "the numerator is 0.2 and the denominator is their sum, 0.5"."""
    rest = list(itertools.takewhile(lambda piece: not isinstance(piece, Maths), reversed(clause.pieces)))[::-1]
    statement = list(itertools.dropwhile(lambda piece: not piece.has("conjunction"), rest))
    return statement if any_has(statement, "copula") else []
