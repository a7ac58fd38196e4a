"""Names and edges in prose, and the stretches of a text that are in an answer's own notation."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbpgm.notation.edges import Link
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, Piece, Sign, Word, any_has, at, says_little, written
from symbpgm.reading.setting import Setting

FORWARD, BACKWARD = ("-->", "->", "→", "—>"), ("<--", "<-", "←")
UNDIRECTED = ("---", "--", "——", "—", "-", "~", "↔")
_EXPLAINS = ("independent", "dependent", "separated", "connected", "blocked", "open", "trail")


@dataclass(frozen=True)
class Walk:
    """Names with a sign between each two, as in B → A ← E."""

    nodes: tuple[str, ...]
    signs: tuple[str, ...]
    first: int
    last: int
    """The places of its ends among the pieces."""

    @property
    def links(self) -> list[Link]:
        pairs = zip(itertools.pairwise(self.nodes), self.signs, strict=True)
        return [Link(b, a, True) if sign in BACKWARD else Link(a, b, sign in FORWARD) for (a, b), sign in pairs]


def walks(pieces: Sequence[Piece]) -> Iterator[Walk]:
    place = 0
    while place < len(pieces):
        last = place
        while isinstance(at(pieces, last), Mention) and isinstance(at(pieces, last + 2), Mention):
            if not pieces[last + 1].is_sign(*FORWARD, *BACKWARD, *UNDIRECTED):
                break
            last += 2
        if last > place:
            nodes = tuple(piece.variable for piece in pieces[place : last + 1] if isinstance(piece, Mention))
            yield Walk(nodes, tuple(piece.text for piece in pieces[place + 1 : last : 2]), place, last)
        place = last + 1


def letters(piece: Piece, setting: Setting) -> list[str]:
    """The variables of BD, where single letters are run together."""
    is_run = (
        isinstance(piece, Word)
        and 1 < len(piece.text) == len(set(piece.text))
        and (not piece.cues or piece.text.isupper())
    )
    return list(piece.text) if is_run and all(letter in setting.model.variables for letter in piece.text) else []


def is_denied(pieces: Sequence[Piece], first: int, last: int) -> bool:
    """Whether "not" comes before an item in its clause, or after it as in "B–E is not needed"."""
    since_the_colon = itertools.takewhile(
        lambda piece: not piece.is_sign(":"), reversed(pieces[max(0, first - 30) : first])
    )
    following = [piece for piece in pieces[last + 1 : last + 9] if not isinstance(piece, Mention)]
    predicate = next((piece for piece in following if not says_little(piece)), None)
    is_predicated = (
        predicate is not None
        and predicate.has("negation")
        and (any_has(following[: following.index(predicate)], "copula", "filler") or not predicate.text.isascii())
    )
    return (
        any_has(since_the_colon, "negation", "except")
        or any_has(pieces[max(0, first - 3) : first], "removal")
        or is_predicated
    )


def has_alternatives(clause: Clause) -> bool:
    pieces = clause.pieces
    return any(
        piece.has("alternative")
        and any(isinstance(each, Mention) or each.has("nothing") or each.text.isupper() for each in pieces[place + 1 :])
        for place, piece in enumerate(pieces)
    )


def unknown_item(clauses: Sequence[Clause]) -> Piece | None:
    """A word that stands in a list of names, and is none."""
    for before, clause in zip([None, *clauses], clauses, strict=False):
        pieces = clause.pieces
        follows_a_name = (
            before is not None
            and before.sentence == clause.sentence
            and clause.role == "plain"
            and isinstance(before.pieces[-1], Mention)
        )
        is_unknown = [isinstance(piece, Word) and not piece.cues and not piece.text.isupper() for piece in pieces]
        if (
            follows_a_name
            and all(
                unknown or piece.has("conjunction") or isinstance(piece, Mention)
                for piece, unknown in zip(pieces, is_unknown, strict=True)
            )
            and is_unknown[0]
            and len(pieces) < 5
        ):
            return pieces[0]
        for place, piece in enumerate(pieces):
            is_joined = at(pieces, place - 1).has("conjunction") or at(pieces, place - 1).is_sign(",")
            ends = not isinstance(at(pieces, place + 1), Word) or at(pieces, place + 1).has("conjunction")
            if is_unknown[place] and is_joined and isinstance(at(pieces, place - 2), Mention) and ends:
                return piece
    return None


def names_in(clause: Clause, setting: Setting) -> tuple[list[str], list[str]]:
    """The variables that a clause lists, and those that it denies. The A of "the parents of A" is neither."""
    pieces = clause.pieces
    listed: list[str] = []
    denied: list[str] = []
    is_reference = False
    for place, piece in enumerate(pieces):
        before = at(pieces, place - 1)
        if piece.is_sign(":") and set(listed) <= {
            each.variable for each in pieces[place:] if isinstance(each, Mention)
        }:
            listed = []
        found = [piece.variable] if isinstance(piece, Mention) else letters(piece, setting)
        if not found:
            is_reference = piece.has("reference") or (
                is_reference
                and (
                    piece.has("conjunction")
                    or piece.is_sign(",")
                    or piece.text.lower() in ("the", "its")
                    or piece.has("member")
                )
            )
            continue
        is_owner = at(pieces, place + 1).text in ("'s", "的")
        follows_consists = before.text.lower() == "of" and at(pieces, place - 2).text.lower() in (
            "made",
            "up",
            "composed",
            "set",
        )
        if is_owner or (is_reference and not follows_consists):
            continue
        (denied if is_denied(pieces, place, place) else listed).extend(found)
    return listed, denied


def only_explains(clause: Clause) -> bool:
    return clause.role in ("reason", "aside") or clause.has(*_EXPLAINS, "supposition")


def edges_in(clause: Clause, setting: Setting, directed: bool) -> tuple[list[Link], list[Link]]:
    """The edges that a clause gives, and those that it denies: A–B, (A, B), AB, or "marry A and B"."""
    pieces = clause.pieces
    spans = [(walk.first, walk.last, walk.links) for walk in walks(pieces)]
    in_walks = {place for first, last, _ in spans for place in range(first, last + 1)}
    is_joining = False
    place = 0
    while place < len(pieces):
        piece = pieces[place]
        is_joining = is_joining or piece.has("joining")
        group = _listed_from(pieces, place, in_walks)
        nodes = [each.variable for each in pieces[place : place + group] if isinstance(each, Mention)]
        is_bracketed = at(pieces, place - 1).is_sign("(", "{", "[") and at(pieces, place + group).is_sign(")", "}", "]")
        following = [
            each
            for each in pieces[place + group : place + group + 5]
            if not says_little(each) and not each.has("negation")
        ]
        is_joined = (is_joining and not any_has(pieces[max(0, place - 2) : place], "order")) or at(following, 0).has(
            "joining"
        )
        if len(pair := letters(piece, setting)) == 2:
            spans.append((place, place, [Link(pair[0], pair[1], directed)]))
        elif len(set(nodes)) == len(nodes) == 2 and (is_bracketed or is_joined):
            spans.append((place, place + group - 1, [Link(nodes[0], nodes[1], directed)]))
        elif (
            len(set(nodes)) == len(nodes) > 2
            and is_joined
            and not directed
            and not any(each.text.lower() in ("to", "with") for each in pieces[place : place + group])
        ):
            spans.append((place, place + group - 1, [Link(a, b, False) for a, b in itertools.combinations(nodes, 2)]))
        elif len(nodes) > 2 and is_joined:
            spans += _pairs_with_to(pieces, place, group, directed)
        place += group or 1
    given: list[Link] = []
    denied: list[Link] = []
    for first, last, links in sorted(spans):
        is_unjoined = any_has(pieces[last + 1 : last + 5], "negation") and any_has(
            pieces[last + 1 : last + 6], "joining"
        )
        (denied if is_denied(pieces, first, last) or is_unjoined else given).extend(
            link for link in links if link.tail != link.head
        )
    return given, denied


def _pairs_with_to(
    pieces: Sequence[Piece], place: int, length: int, directed: bool
) -> Iterator[tuple[int, int, list[Link]]]:
    """ "A to B and C to D", or "A to B and C"."""
    tail = None
    for index in range(place, place + length):
        piece = pieces[index]
        if isinstance(piece, Mention) and at(pieces, index + 1).text.lower() in ("to", "with"):
            tail = piece.variable
        elif isinstance(piece, Mention) and tail:
            yield index, index, [Link(tail, piece.variable, directed)]


def _listed_from(pieces: Sequence[Piece], place: int, taken: set[int]) -> int:
    """How many pieces from here make a list of names."""
    end = place
    index = place
    while isinstance(at(pieces, index), Mention) and index not in taken:
        end = index + 1
        index += 1
        while (
            at(pieces, index).is_sign(",")
            or at(pieces, index).has("conjunction")
            or at(pieces, index).text.lower() in ("to", "with", "the")
        ):
            index += 1
    return end - place


def stretches(clauses: Sequence[Clause], setting: Setting) -> list[tuple[str, list[Clause]]]:
    """The runs of a text that have no prose in them, each with its clauses. A run ends at the end of a sentence."""
    found: list[tuple[str, list[Clause]]] = []
    is_open = False
    for clause in clauses:

        def is_notation(piece: Piece) -> bool:
            is_short = len(piece.text) == 1 and piece.text.isascii() and not piece.has("filler")
            is_a_run = (
                isinstance(piece, Word)
                and not piece.cues
                and piece.text.isascii()
                and (piece.text.isupper() or set(piece.text) <= set("tf"))
            )
            return (
                not isinstance(piece, Word)
                or is_short
                or is_a_run
                or bool(letters(piece, setting))
                or piece.has("conjunction")
                or (setting.is_state((piece.text.lower(),)) and not piece.has("negation"))
            )

        for number, (notation, run) in enumerate(itertools.groupby(clause.pieces, is_notation)):
            pieces = list(run)
            while pieces and (pieces[0].is_sign(":", ",", "=") or pieces[0].has("conjunction")):
                del pieces[0]
            while pieces and (pieces[-1].is_sign(":", ",") or pieces[-1].has("conjunction")):
                del pieces[-1]
            has_content = notation and any(isinstance(piece, Mention | Maths | Word) for piece in pieces)
            pieces = [Sign(",", each.start, each.end) if each.has("conjunction") else each for each in pieces]
            text = written(
                [
                    piece if not isinstance(piece, Mention) or not piece.is_worded else _by_name(piece)
                    for piece in pieces
                ]
            )
            if (
                has_content
                and is_open
                and number == 0
                and found[-1][1][-1].sentence == clause.sentence
                and clause.role == "plain"
            ):
                found[-1] = f"{found[-1][0]}, {text}", [*found[-1][1], clause]
            elif has_content:
                found.append((text, [clause]))
            is_open = has_content
    return found


def _by_name(mention: Mention) -> Piece:
    text = f'"{mention.variable}"' if mention.state is None else f'"{mention.state}"'
    return Word(text, mention.start, mention.end)
