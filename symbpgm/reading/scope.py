"""Whether a statement of independence is the one that the question asks about."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from symbpgm.graphs.separation import Separation
from symbpgm.reading.pieces import Mention, Piece, any_has


class Scope(Enum):
    SAME = auto()
    """The question's own statement."""
    PART = auto()
    """The same variables, with only a part of the evidence."""
    OTHER = auto()


def scope_of(pieces: Sequence[Piece], statement: Separation) -> Scope:
    """Compares the variables and the condition of a clause with those of the question.

    If the question is B ⊥ E | A, "given A they are dependent" is the same, and "marginally they are not" is another.
    """
    sides = {*statement.left, *statement.right}
    given = set(statement.given)
    cue = next((place for place, piece in enumerate(pieces) if piece.has("conditioning") or piece.is_sign("|")), None)
    listed = _names_after(pieces, cue) if cue is not None else []
    after_the_cue = _variables(pieces[place] for place in listed)
    elsewhere = _variables(piece for place, piece in enumerate(pieces) if place not in listed)
    # In "given A, J and M are independent" the list ends where the two sides begin.
    condition = after_the_cue - sides
    subjects = elsewhere | (after_the_cue & sides)

    if _pairs_a_side_with_a_stranger(subjects, statement) or _puts_the_evidence_as_a_side(subjects, condition, sides):
        return Scope.OTHER
    if any_has(pieces, "marginally"):
        return Scope.OTHER if given else Scope.SAME
    if cue is not None and pieces[cue].has("negation"):
        # "Without A" takes A out of the evidence, and a bare "without" takes out all of it.
        taken_out = condition or given
        return Scope.OTHER if taken_out & given else Scope.SAME
    if not condition and listed and _follows_the_property(pieces, listed):
        return Scope.OTHER  # "they are independent given S", where S is one of them
    if not condition:
        return Scope.OTHER if any_has(pieces, "supposition") else Scope.SAME
    if condition < given and any_has(pieces[cue : (cue or 0) + 2], "only"):
        return Scope.OTHER
    if any_has(pieces, "unobserved") or condition < given:
        return Scope.PART
    return Scope.SAME if condition == given else Scope.OTHER


def _pairs_a_side_with_a_stranger(subjects: set[str], statement: Separation) -> bool:
    """As "B is independent of J" does, where the question is about B and E."""
    has_left = not subjects.isdisjoint(statement.left)
    has_right = not subjects.isdisjoint(statement.right)
    strangers = subjects - {*statement.left, *statement.right, *statement.given}
    return has_left != has_right and bool(strangers)


def _puts_the_evidence_as_a_side(subjects: set[str], condition: set[str], sides: set[str]) -> bool:
    """As C ⊥ R | C does, where the question is about S and R."""
    return len(subjects & sides) == 1 and not subjects.isdisjoint(condition)


def _follows_the_property(pieces: Sequence[Piece], listed: Sequence[int]) -> bool:
    """Whether those names are a condition. In "knowing S tells us nothing" they are the subject."""
    before, after = pieces[: listed[0]], pieces[listed[-1] + 1 :]
    is_after_a_bar = any(piece.is_sign("|") for piece in before)
    return is_after_a_bar or (any_has(before, "independent", "separated") and not after)


def _variables(pieces: Iterable[Piece]) -> set[str]:
    return {piece.variable for piece in pieces if isinstance(piece, Mention)}


def _names_after(pieces: Sequence[Piece], place: int) -> list[int]:
    """The places of the variables in the list that follows."""
    places: list[int] = []
    for index in range(place + 1, len(pieces)):
        before, piece = pieces[index - 1], pieces[index]
        if isinstance(piece, Mention):
            touches_a_name = isinstance(before, Mention) and before.end == piece.start
            if places and touches_a_name and piece.text.isascii():
                break
            places.append(index)
        elif not (piece.is_sign(",", "{", "}", "=") or piece.has("conjunction", "filler", "conditioning")):
            break
    return places
