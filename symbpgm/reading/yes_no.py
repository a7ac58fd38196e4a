"""Whether a text says yes or no: by that word, or by a statement such as "they are dependent"."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbpgm.graphs.separation import Separation
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, says_little

# For each property that a question may ask about, the cues that affirm it and those that deny it.
_CUES = {
    "separated": (("separated", "independent"), ("connected", "dependent")),
    "independent": (("independent",), ("dependent",)),
    **{name: ((name,), (f"not-{name}",)) for name in ("chordal", "equivalent", "satisfiable", "dag", "imap")},
}
_PERPENDICULAR = ("⊥", "_|_", "_||_")
_SIGNS = {"✓": True, "√": True, "✔": True, "✗": False, "*": False, "✘": False, "1": True, "0": False}
_MOST_GLUE = 14


@dataclass(frozen=True)
class Stance:
    says_yes: bool
    clause: Clause
    is_firm: bool = True
    """False for what only suggests the answer, such as "the trail is open"."""


class Negation(NamedTuple):
    is_negated: bool
    is_clear: bool
    """False where the clause has a "not" further back, whose reach cannot be told."""


def negation_of(pieces: Sequence[Piece], place: int) -> Negation:
    """Whether "not" governs the word at that place, with nothing but glue between them."""
    count = 0
    for index in range(place - 1, max(place - _MOST_GLUE, -1), -1):
        piece = pieces[index]
        joins_names = isinstance(at(pieces, index - 1), Mention) and isinstance(at(pieces, index + 1), Mention)
        if piece.has("negation") or piece.is_sign("¬"):
            count += 1
        elif (piece.has("conjunction") and not joins_names) or piece.is_sign(":"):
            break
        elif not (says_little(piece) or isinstance(piece, Mention) or piece.has("glue", "marginally", "truth")):
            since_the_joint = itertools.takewhile(lambda each: not each.has("conjunction"), reversed(pieces[:index]))
            return Negation(count % 2 == 1, not any_has(since_the_joint, "negation"))
    return Negation(count % 2 == 1, True)


def _names_after(pieces: Sequence[Piece], place: int) -> list[int]:
    """The places of the variables in the list that follows."""
    places: list[int] = []
    for index in range(place + 1, len(pieces)):
        piece = pieces[index]
        if isinstance(piece, Mention):
            if (
                places
                and isinstance(pieces[index - 1], Mention)
                and piece.text.isascii()
                and pieces[index - 1].end == piece.start
            ):
                break
            places.append(index)
        elif piece.is_sign(":") or not (
            piece.is_sign(",", "{", "}", "=") or piece.has("conjunction", "filler", "conditioning")
        ):
            break
    return places


def _variables(pieces: Sequence[Piece], places: Sequence[int]) -> set[str]:
    return {piece.variable for place in places if isinstance(piece := pieces[place], Mention)}


def _scope(pieces: Sequence[Piece], statement: Separation) -> str:
    """Whether a clause speaks of the question's own independence: "same", "part" of its evidence, or "other"."""
    sides = {*statement.left, *statement.right}
    given = set(statement.given)
    cue = next((place for place, piece in enumerate(pieces) if piece.has("conditioning") or piece.is_sign("|")), None)
    listed = _names_after(pieces, cue) if cue is not None else []
    # In "given A, J and M are independent" the list ends where the two sides begin.
    condition = _variables(pieces, listed) - sides
    named = _variables(pieces, [place for place in range(len(pieces)) if place not in listed]) | (
        _variables(pieces, listed) & sides
    )
    speaks_of_both = named & set(statement.left) and named & set(statement.right)
    if named & sides and named - sides - given and not speaks_of_both:
        return "other"
    if any_has(pieces, "marginally") or (cue is not None and pieces[cue].has("negation")):
        return "other" if given and (any_has(pieces, "marginally") or condition & given or not condition) else "same"
    if condition and any_has(pieces, "unobserved"):
        return "part"
    if condition:
        return "same" if condition == given else "part" if condition < given else "other"
    return "other" if any_has(pieces, "supposition") else "same"


def _stands_alone(pieces: Sequence[Piece], place: int) -> bool:
    """Whether "no" is an answer here, and not as in "no trail". Likewise for "true"."""
    before = list(
        itertools.takewhile(lambda piece: not piece.is_sign(":"), reversed(pieces[max(0, place - _MOST_GLUE) : place]))
    )
    following = at(pieces, place + 1)
    opens = all(
        says_little(piece) or piece.has("answer", "yes", "no", "correction", "opening-correction", "hedge")
        for piece in before
    )
    if pieces[place].has("copula"):  # 是
        return (
            opens
            and not following.text
            and not any(
                isinstance(each, Word) and each.has("filler") and not each.has("answer")
                for each in before[:1]
                if each.text not in ("就",)
            )
        )
    is_a_pronoun = following.text.lower() in ("they", "it", "there", "this", "that", "we", "i") or following.has(
        "yes", "no", "truth", "falsehood"
    )
    closes = (
        not isinstance(following, Word | Mention | Maths)
        or is_a_pronoun
        or following.has("conjunction", "alternative")
        or following.text.lower() in ("as", "by")
    )
    is_before_names = (
        isinstance(following, Mention) and place == 0 and len(pieces[place].text) > 1 and pieces[place].text.isascii()
    )
    return (opens or at(pieces, place - 1).has("conjunction", "alternative")) and (
        closes or (is_before_names and pieces[place].has("yes"))
    )


def _statements(clause: Clause, asks: str, statement: Separation | None, context: Sequence[Piece]) -> Iterator[Stance]:
    pieces = clause.pieces
    affirming, denying = _CUES.get(asks, ((), ()))
    verdicts = [
        place
        for place, piece in enumerate(pieces)
        if piece.has("truth", "falsehood") and not _is_a_state(pieces, place)
    ]
    # "Guaranteed" in "not guaranteed to be independent" is no verdict of its own.
    properties = [
        place
        for place, piece in enumerate(pieces)
        if piece.has(*affirming, *denying) or (statement is not None and piece.is_sign(*_PERPENDICULAR))
    ]
    scope = _scope([*context, *pieces], statement) if statement and properties else "same"
    for place in properties:
        colon = next((index for index in range(place, len(pieces)) if pieces[index].is_sign(":")), None)
        is_a_heading = colon is not None and (
            (at(pieces, colon + 1).has("yes", "no", "truth", "falsehood") and _stands_alone(pieces, colon + 1))
            or (colon == len(pieces) - 1 and place == 0)
        )
        if scope == "other" or is_a_heading or (not statement and any_has(pieces[:place], "supposition")):
            continue
        negation = negation_of(pieces, place)
        says_yes = (not pieces[place].has(*denying)) != negation.is_negated
        says_yes ^= at(pieces, place + 1).is_sign("\u0338", "/")
        for verdict in verdicts:
            if verdict > place and (colon is None or verdict < colon):
                says_yes ^= (
                    pieces[verdict].has("falsehood") != negation_of(pieces[place + 1 :], verdict - place - 1).is_negated
                )
            elif verdict < place and pieces[verdict].has("falsehood"):
                says_yes = not says_yes
        is_numerical = (
            statement is not None and pieces[place].has("dependent") and negation.is_negated and any_has(pieces, "glue")
        )
        if negation.is_clear:
            yield Stance(says_yes, clause, is_firm=scope == "same" and not is_numerical)
    for place in (
        verdicts
        if not properties or any(pieces[index].is_sign(":") for index in range(properties[-1], len(pieces)))
        else ()
    ):
        head = list(itertools.takewhile(lambda piece: not piece.is_sign(":"), reversed(pieces[:place])))
        is_of_the_statement = all(
            (says_little(piece) and not piece.has("outcome"))
            or piece.has(
                "negation",
                "answer",
                "glue",
                "yes",
                "no",
                "truth",
                "falsehood",
                "correction",
                "opening-correction",
                "hedge",
            )
            for piece in head
        )
        is_last = not isinstance(at(pieces, place + 1), Word | Mention) or at(pieces, place + 1).has(
            "filler", "glue", "yes", "no", "truth", "falsehood"
        )
        negation = negation_of(pieces, place)
        is_a_mere_adverb = pieces[place].has("glue") and (
            place + 1 < len(pieces) and isinstance(pieces[place + 1], Word | Mention)
        )
        if (
            is_of_the_statement
            and is_last
            and not is_a_mere_adverb
            and (not properties or (place > properties[-1] and not head))
        ):
            yield Stance(pieces[place].has("truth") != negation.is_negated, clause)


def _is_a_state(pieces: Sequence[Piece], place: int) -> bool:
    """As in "set everything to false"."""
    return (
        at(pieces, place - 1).text.lower() in ("to", "=", "all", "everything")
        and not pieces[place].has("glue")
        and pieces[place].text.lower() != "hold"
    )


def _from_trails(clause: Clause) -> Iterator[Stance]:
    pieces = clause.pieces
    for place, piece in enumerate(pieces):
        if piece.has("open", "blocked") and not clause.has("supposition"):
            is_open = piece.has("open") != any_has(pieces[:place], "negation")
            if is_open or clause.has("every", "negation") or len(clause.words) == 1:
                yield Stance(not is_open, clause, is_firm=False)
    for place, piece in enumerate(pieces):
        if piece.has("separated") and not negation_of(pieces, place).is_negated:
            yield Stance(True, clause, is_firm=False)


def _is_elliptical(clause: Clause) -> bool:
    """ "They are", or "it is not"."""
    words = [piece.text.lower() for piece in clause.pieces if not piece.has("negation")]
    return len(words) == 2 and words[0] in ("they", "it") and words[1] in ("are", "is", "does")


def stances(clauses: Sequence[Clause], asks: str, statement: Separation | None) -> list[Stance]:
    """`asks` is the property in question, and `statement` the independence, if it is one."""
    found: list[Stance] = []
    for number, clause in enumerate(clauses):
        if not clause.is_live:
            continue
        pieces = clause.pieces
        if len(clauses) == len(pieces) == 1 and pieces[0].text in _SIGNS:
            return [Stance(_SIGNS[pieces[0].text], clause)]
        for place, piece in enumerate(pieces):
            is_a_letter = len(piece.text) == 1 and piece.text.isascii()
            says = piece.text.lower() in ("y", "t") if is_a_letter else piece.has("yes")
            denies = piece.text.lower() in ("n", "f") if is_a_letter else piece.has("no")
            if (
                (says or denies)
                and _stands_alone(pieces, place)
                and not (is_a_letter and len(clause.words) + len(clauses) > 2)
            ) and not (
                piece.has("negation") and at(pieces, place + 1).has("truth", "falsehood") and not piece.text.isascii()
            ):
                found.append(Stance(says, clause))
        if clause.polarity == "asked":
            found = [each for each in found if each.clause is not clause or len(clause.words) == 1]
            continue
        if _is_elliptical(clause) and number == 0:
            found.append(Stance(not clause.has("negation"), clause))
        if clause.role == "aside":
            continue
        earlier = clauses[number - 1] if number else clause
        opens_the_sentence = (
            earlier is not clause and earlier.sentence == clause.sentence and earlier.has("conditioning")
        )
        has_own_statement = earlier.has("independent", "dependent", "separated", "connected", "open", "blocked")
        found += _statements(
            clause,
            asks,
            statement,
            earlier.pieces
            if opens_the_sentence
            and not has_own_statement
            and not clause.has("conditioning")
            and clause.role != "conclusion"
            else [],
        )
        if (
            statement
            and not clause.has("independent", "dependent")
            and (asks == "independent" or not clause.has("separated", "connected"))
        ):
            found += _from_trails(clause)
    return [each for each in found if each.is_firm] or found
