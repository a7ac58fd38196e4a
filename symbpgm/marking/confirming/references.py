"""Which trails a remark beside a separation is about, where it says "both", "the other one" or "the latter"."""

from collections.abc import Sequence
from typing import NamedTuple

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.notation.names import Words
from symbpgm.reading.arguments import role_named_by
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, any_has
from symbpgm.reading.remarks import Remark, has_word, names_in
from symbpgm.reading.walks import walks


class Reference(NamedTuple):
    trails: list[Words]
    is_of_each: bool = False
    """Otherwise it is of any one of them."""


def reference_of(remark: Remark, around: Surroundings) -> Reference:
    lead = remark.lead
    if names_in(lead):
        return Reference(_singled_out(remark, around))
    earlier = [piece for clause in around.clauses_before(remark.clause) for piece in clause.pieces]
    earlier += remark.before
    written = _written_in(earlier, around)
    if has_word(lead, "the-other-trail"):
        told_of = written or _through_a_name_in(earlier, around)
        others = [trail for trail in around.trails if trail not in told_of]
        return Reference(others or around.trails)
    if has_word(lead, "the-former", "the-latter"):
        is_a_pair = len(written) == len(around.trails) == 2
        return Reference([written[has_word(lead, "the-latter")]] if is_a_pair else around.trails)
    if has_word(lead, "each-trail", "neither"):
        return Reference(around.trails, is_of_each=True)
    if any_has(remark.after[:1], "trail"):
        return Reference(around.trails)  # "one open trail is enough"
    return Reference(_singled_out(remark, around))


def _singled_out(remark: Remark, around: Surroundings) -> list[Words]:
    """Those that are written out, or else those through the nodes that are named, or else all.

    They are looked for in its own clause if that has names, and otherwise in its sentence.
    """
    clauses = [remark.clause] if names_in(remark.clause.pieces) else around.sentence(remark.clause)
    pieces = [piece for clause in clauses for piece in clause.pieces]
    is_of_several = sum(bool(role_named_by(piece)) for piece in pieces) > 1
    if is_of_several or has_word(pieces, "the-rest"):
        return around.trails
    above = _on_the_line_above(clauses[0], around) if not names_in(pieces) else []
    return _written_in(pieces, around) or _through_a_name_in(pieces, around) or above or around.trails


def _on_the_line_above(clause: Clause, around: Surroundings) -> list[Words]:
    """A line that ends in a trail is the heading of the next."""
    earlier = around.clauses_before(clause)[-1:]
    headings = (each for each in earlier if each.segment is not clause.segment and isinstance(each.pieces[-1], Mention))
    return _written_in([piece for each in headings for piece in each.pieces], around)[-1:]


def _written_in(pieces: Sequence[Piece], around: Surroundings) -> list[Words]:
    """In the order of the text. A part of a trail stands for it."""
    parts = [set(walk.nodes) for walk in walks(pieces) if len(walk.nodes) > 2]
    return list(dict.fromkeys(trail for part in parts for trail in around.trails if part <= set(trail)))


def _through_a_name_in(pieces: Sequence[Piece], around: Surroundings) -> list[Words]:
    named = set(names_in(pieces))
    return [trail for trail in around.trails if not named.isdisjoint(trail[1:-1])]
