"""Lists of names in prose."""

import itertools
from collections.abc import Sequence

from symbpgm.reading.clauses import Clause
from symbpgm.reading.negation import is_denied
from symbpgm.reading.pieces import Mention, Piece, Word, any_has, at, is_word
from symbpgm.reading.remarks import names_in, topics_of
from symbpgm.reading.setting import Setting

_EXPLAINS = ("independent", "dependent", "separated", "connected", "blocked", "open", "trail")
_LONGEST_END_OF_A_LIST = 4
_REACH_OF_INSTEAD = 20


def listed_and_denied(clause: Clause, setting: Setting) -> tuple[list[str], list[str]]:
    """The variables that a clause lists, and those that it denies. The A of "the parents of A" is neither."""
    pieces = clause.pieces
    listed: list[str] = []
    denied: list[str] = []
    is_reference = False
    for place, piece in enumerate(pieces):
        if piece.is_sign(":") and _are_all_in(listed, pieces[place:]):
            listed = []  # What came before the colon was only a heading.
        names = [piece.variable] if isinstance(piece, Mention) else letters(piece, setting)
        if not names:
            goes_on = _continues_a_reference(piece) and not _parts_two_statements(pieces, place)
            is_reference = piece.has("reference") or (is_reference and goes_on)
            continue
        is_owner = at(pieces, place + 1).has("possessive")
        if is_owner or (is_reference and not _follows_made_of(pieces, place)):
            continue
        is_refused = is_denied(pieces, place, place) and not _ends_an_earlier_statement(pieces, place)
        is_refused |= any(is_word(each, "instead") for each in pieces[max(0, place - _REACH_OF_INSTEAD) : place])
        if is_refused and not _lacks_something(pieces[place + 1 :]):
            denied += names
        else:
            listed += names
    return listed, denied


def _ends_an_earlier_statement(pieces: Sequence[Piece], place: int) -> bool:
    """As D does in "the spouse is D, L is not in it"."""
    is_between = at(pieces, place - 1).has("copula") and at(pieces, place + 1).is_sign(",")
    before = pieces[:place]
    return is_between and any_has(before, "member") and not any_has(before, "negation")


def _lacks_something(predicate: Sequence[Piece]) -> bool:
    """As C does in "its child C has no other parent"."""
    return is_word(at(predicate, 0), "owning") and any(piece.has("member") for piece in predicate)


def _are_all_in(names: Sequence[str], pieces: Sequence[Piece]) -> bool:
    return set(names) <= {piece.variable for piece in pieces if isinstance(piece, Mention)}


def _continues_a_reference(piece: Piece) -> bool:
    """As each word between A and B does in "of A and its child B"."""
    return piece.has("conjunction", "member") or piece.is_sign(",") or is_word(piece, "determiner")


def _parts_two_statements(pieces: Sequence[Piece], place: int) -> bool:
    """As the comma does in "of I, and D is …". A list of two has none."""
    is_before_and = pieces[place].is_sign(",") and at(pieces, place + 1).has("conjunction")
    return is_before_and and at(pieces, place - 2).has("reference")


def _follows_made_of(pieces: Sequence[Piece], place: int) -> bool:
    """In "made up of A" and "the set of A", the "of" leads to a member."""
    return is_word(at(pieces, place - 1), "of") and is_word(at(pieces, place - 2), "before-of-in-a-list")


def letters(piece: Piece, setting: Setting) -> list[str]:
    """The variables of BD, where single letters are run together."""
    if not isinstance(piece, Word) or len(piece.text) < 2:
        return []
    is_a_known_word = bool(piece.cues) and not piece.text.isupper()
    repeats_a_letter = len(set(piece.text)) < len(piece.text)
    if is_a_known_word or repeats_a_letter:
        return []
    return list(piece.text) if all(letter in setting.model.variables for letter in piece.text) else []


def has_alternatives(clause: Clause) -> bool:
    """Whether it offers a choice, as "A or B" and "A, or none" do."""
    pieces = list(itertools.takewhile(lambda piece: not _denies_the_rest(piece, clause), clause.pieces))
    return any(
        piece.has("alternative") and any(map(_may_be_an_item, pieces[place + 1 :]))
        for place, piece in enumerate(pieces)
    )


def _denies_the_rest(piece: Piece, clause: Clause) -> bool:
    """As the first word of "not J or M" does."""
    return piece is clause.pieces[0] and piece.has("negation") and not piece.has("nothing", "no")


def _may_be_an_item(piece: Piece) -> bool:
    return isinstance(piece, Mention) or piece.has("nothing") or piece.text.isupper()


def is_a_side_remark(clause: Clause) -> bool:
    """Whether it is a reason or an aside, in which no answer is looked for."""
    return clause.role in ("reason", "aside")


def only_explains(clause: Clause) -> bool:
    """Whether its names belong to an argument, as in "A blocks the trail", and not to the answer."""
    says_what_does_not_matter = clause.has("negation") and "dependent" in topics_of(clause)
    is_an_argument = clause.has(*_EXPLAINS, "supposition") or says_what_does_not_matter
    return is_a_side_remark(clause) or is_an_argument or _only_denies_relatives(clause)


def _only_denies_relatives(clause: Clause) -> bool:
    """As "J and M have no other parents" does. It neither lists nor refuses J and M."""
    predicate = list(itertools.dropwhile(lambda piece: not is_word(piece, "owning"), clause.pieces))
    has_one_noun = [piece for piece in predicate if piece.has("member")] == predicate[-1:]
    is_said_of_kin = any(piece.has("member") for piece in clause.pieces[: -len(predicate)])  # "its child C has …"
    denies = any(piece.has("negation") for piece in predicate[:2]) and not names_in(predicate)
    return denies and has_one_noun and not is_said_of_kin


def describes_the_graph(clause: Clause) -> bool:
    """Whether it tells how some nodes are related, as "D and I are not adjacent" does, and lists nothing."""
    is_a_list = any(piece.is_sign("{", ":") for piece in clause.pieces) or clause.role == "conclusion"
    tells_of_a_relation = clause.has("edge", "member", "descendant", "unobserved", *_EXPLAINS)
    adds = clause.has("addition", "answer", "except") or (clause.has("joining") and not clause.has("edge", "plural"))
    return tells_of_a_relation and not is_a_list and not adds


def unknown_item(clauses: Sequence[Clause]) -> Piece | None:
    """A word that stands in a list of names and is none, as in "A, B and Foo"."""
    for number, clause in enumerate(clauses):
        if number and _ends_a_list_with_an_unknown(clauses[number - 1], clause):
            return clause.pieces[0]
        for place, piece in enumerate(clause.pieces):
            if _is_unknown(piece) and _stands_as_an_item(clause.pieces, place):
                return piece
    return None


def _is_unknown(piece: Piece) -> bool:
    return isinstance(piece, Word) and not piece.cues and not piece.text.isupper()


def _ends_a_list_with_an_unknown(earlier: Clause, clause: Clause) -> bool:
    """The comma of "A, Foo and B" begins a new clause, since Foo is no name."""
    pieces = clause.pieces
    goes_on = earlier.sentence == clause.sentence and clause.role == "plain"
    if not goes_on or not isinstance(earlier.pieces[-1], Mention) or len(pieces) > _LONGEST_END_OF_A_LIST:
        return False
    is_a_list = all(_is_unknown(piece) or piece.has("conjunction") or isinstance(piece, Mention) for piece in pieces)
    return is_a_list and _is_unknown(pieces[0])


def _stands_as_an_item(pieces: Sequence[Piece], place: int) -> bool:
    joint, following = at(pieces, place - 1), at(pieces, place + 1)
    is_joined = joint.has("conjunction") or joint.is_sign(",")
    ends_there = not isinstance(following, Word) or following.has("conjunction")
    return isinstance(at(pieces, place - 2), Mention) and is_joined and ends_there
