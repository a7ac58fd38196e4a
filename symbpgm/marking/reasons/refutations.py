"""A formula that is shown to be unsatisfiable by the literals that its clauses give: "b, then both c and not c"."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from symbpgm.marking.reasons.cited_clauses import Disjunction, is_falsified, places_cited
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, at, is_word, says_little
from symbpgm.reading.remarks import has_word

_MOST_CLAUSES = 40
_LONGEST_VERB = 3
_AN_OR = re.compile(r"[∨|]")


class _Derived(NamedTuple):
    variable: str
    is_true: bool
    cited: Sequence[int]
    """The places of the clauses that are said to give it."""


def derives_a_conflict(clauses: Sequence[Clause], formula: Sequence[Disjunction]) -> bool:
    """Whether each literal follows from one clause, or by resolving two, and they end in a clause that is false."""
    values: dict[str, bool] = {}
    has_both_values = False
    resolves = any(has_word(clause.pieces, "resolving") for clause in clauses)
    asserted = (clause for clause in clauses if clause.polarity == "asserted" and len(formula) <= _MOST_CLAUSES)
    for name, value, cited in (each for clause in asserted for each in _literals_derived(clause, len(formula))):
        sources = [formula[place] for place in cited] or formula
        others = {other: truth for other, truth in values.items() if other != name}
        if not _follows((name, value), others, sources, may_resolve=resolves or len(cited) == 2):
            return False
        has_both_values |= values.setdefault(name, value) != value
    return has_both_values or any(is_falsified(each, values) for each in formula)


def _follows(
    literal: tuple[str, bool], values: Mapping[str, bool], sources: Sequence[Disjunction], may_resolve: bool
) -> bool:
    """Once it is denied, one clause must be false, or two must need opposite values of one variable."""
    name, value = literal
    denied = {**values, name: not value}
    unsatisfied = (each for each in sources if literal in each and not set(each) & denied.items())
    left_open = [{(other, sign) for other, sign in each if other not in denied} for each in unsatisfied]
    needed = {next(iter(each)) for each in left_open if len(each) == 1}
    return set() in left_open or (may_resolve and any((other, not sign) in needed for other, sign in needed))


def _literals_derived(clause: Clause, length: int) -> Iterator[_Derived]:
    """Those after a verb such as "gives" or "needs", and any value that opens the clause."""
    pieces = clause.pieces
    start = 0
    cited: Sequence[int] = ()
    has_had_a_verb = False
    for place, piece in enumerate(pieces):
        if not isinstance(piece, Mention) or _is_in_a_disjunction(pieces, place):
            continue
        lead = pieces[start:place]
        start = place + 1
        cited = list(places_cited(lead, length)) or cited
        is_derived = has_word(lead[-_LONGEST_VERB:], "deriving") or (has_had_a_verb and _goes_on(lead))
        has_had_a_verb |= is_derived
        is_true = (piece.state != "0") != at(pieces, place - 1).has("negation")
        if is_derived or piece.state:
            yield _Derived(piece.variable, is_true, cited if is_derived else ())


def _goes_on(lead: Sequence[Piece]) -> bool:
    """As "and not" does in "both c and not c", and "and the last two to" after "resolve to b"."""
    is_a_list = all(says_little(piece) or piece.has("negation") for piece in lead)
    return at(lead, 0).has("conjunction") and (is_a_list or is_word(lead[-1], "towards"))


def _is_in_a_disjunction(pieces: Sequence[Piece], place: int) -> bool:
    beside = itertools.chain(pieces[max(0, place - 1) : place], pieces[place + 1 : place + 2])
    return any(_AN_OR.fullmatch(piece.text) for piece in beside)
