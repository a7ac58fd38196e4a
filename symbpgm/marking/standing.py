"""What part a value plays in an answer, by the words around it: the answer, a step on the way, or a remark."""

from collections.abc import Sequence
from enum import Enum, auto

from symbpgm.answers.value import decimal_of
from symbpgm.marking.work import Checked
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.reading.chains import EQUALITIES, Chain
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, says_little
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import Text, say


class Standing(Enum):
    ANNOUNCED = auto()
    """"The answer is 0.284"."""
    PLAIN = auto()
    """"So it is 0.284", or the number alone."""
    NAMED = auto()
    """"w = 0.1", or "a burglary has 0.284"."""
    OTHER_QUANTITY = auto()
    """"The numerator is 0.00059"."""
    PRIOR = auto()
    REMARK = auto()
    """"More than 0.001"."""
    GUESS = auto()
    """"Or 0.716"."""
    INCIDENTAL = auto()
    """"Day 3", or "20 minutes"."""


def values_of(checked: Checked) -> list[tuple[Sequence[Node], str]]:
    """The sides that are numbers or formulas in the parameters, each with the relation before it."""
    sides = checked.chain.sides
    end = next((place for place, side in enumerate(sides) if side.relation not in ("", *EQUALITIES)), len(sides))
    return [
        (entries, sides[place].relation)
        for place, entries in checked.entries.items()
        if place < end
        and not any(
            isinstance(part, tree.Probability | tree.Apply | tree.Expectation | tree.Sum)
            for entry in entries
            for part in entry.walk()
        )
    ]


def _since_the_verb(words: list[Piece]) -> list[Piece]:
    """In "dividing by the evidence gives", the value is not the evidence."""
    verbs = [place for place, piece in enumerate(words) if piece.has("outcome")]
    return words[verbs[-1] + 1 :] if verbs else words


def _is_incidental(chain: Chain) -> bool:
    shown = decimal_of(chain.sides[0].formula)
    if len(chain.sides) > 1 or chain.opens_with_relation or not shown or shown.places > 1:
        return False
    before = [piece for piece in chain.before if not piece.is_sign("#", ".")]
    after = [piece for piece in chain.after if not piece.is_sign("-")]
    is_numbered = at(before, len(before) - 1).has("ordinal") and shown.places == 0
    return is_numbered or (at(after, 0).has("unit") and shown.places == 0)


def _resumes(words: list[Piece]) -> bool:
    """In "higher than the prior: 0.284" and "higher than the prior, at 0.284", the comparison is over."""
    return any(piece.is_sign(":", "=") for piece in words[-2:]) or at(words, len(words) - 1).text == "at"


def _is_an_input(chain: Chain) -> bool:
    """As both numbers before the verb are in "dividing 0.46 by 0.65 gives 0.71"."""
    pieces = chain.clause.pieces
    rest = pieces[chain.place + 1 : chain.place + 20]
    verb = next((place for place, piece in enumerate(rest) if piece.has("outcome")), len(rest))
    return any(isinstance(piece, Maths) for piece in rest[verb:])


def standing(chain: Chain, setting: Setting, is_vector: bool = False) -> Standing:
    before = [piece for piece in chain.before if not says_little(piece)]
    if _is_incidental(chain):
        return Standing.INCIDENTAL
    if any(side.relation in ("<", ">", "≤", "≥") for side in chain.sides[:2]):
        return Standing.REMARK
    if any_has(chain.before[-4:], "alternative"):
        return Standing.GUESS
    label = _since_the_verb(chain.label)
    noun = next((piece for piece in label if piece.has("answer", "quantity", "prior", "other-quantity")), None)
    is_compared = (
        at(before, len(before) - 1).has("preposition") and not any_has(chain.before[-2:], "outcome") and not is_vector
    )
    # The 8 of "4 of the 8 assignments".
    is_compared |= [piece.text.lower() for piece in chain.before] in (["of"], ["of", "the"]) and chain.before[
        0
    ] is not chain.clause.pieces[0]
    is_compared |= (
        any_has(_since_the_verb(chain.before), "comparison")
        and not (noun and noun.has("answer"))
        and not _resumes(chain.before)
    )
    is_compared |= (
        any(piece.text.lower() == "between" for piece in chain.clause.pieces)
        and chain.before[-1:] != []
        and chain.before[-1].has("conjunction")
    )
    if (
        noun
        and noun.has("prior")
        and setting.evidence
        and not any_has(label[label.index(noun) + 1 :][:1], "other-quantity")
    ):
        return Standing.PRIOR
    if is_compared or any_has(label, "other-model") or any_has(chain.after[:3], "other-model"):
        return Standing.REMARK
    if (
        chain.clause.role in ("reason", "aside")
        and not all(map(says_little, chain.clause.pieces[:1] + chain.before + chain.after))
        and (chain.before or chain.after)
    ):
        return Standing.REMARK
    if _is_an_input(chain):
        return Standing.OTHER_QUANTITY
    if noun and noun.has("answer"):
        return Standing.ANNOUNCED
    if noun and (noun.has("other-quantity") or (noun.has("prior") and setting.evidence)):
        return Standing.OTHER_QUANTITY
    is_named = isinstance(chain.sides[0].formula, tree.Apply) and len(chain.sides) > 1
    has_other_words = any(not says_little(piece) and not piece.has("quantity") for piece in label)
    return Standing.NAMED if has_other_words or (is_named and not noun) else Standing.PLAIN


def mentioned_states(chain: Chain) -> list[Mention]:
    """Those of the words nearest to the value that mention any."""
    is_last = not chain.after or chain.after[-1] is chain.clause.pieces[-1]
    opens_its_clause = chain.clause.pieces and not any(
        isinstance(piece, Word | Mention) and not says_little(piece) and not piece.has("quantity")
        for piece in _opening(chain)
    )
    # Where values come first, the words before a later one belong to the one before it.
    own_opening = chain.before if len(chain.before) == chain.place else []
    order = (chain.after, own_opening) if opens_its_clause else (chain.before, chain.after if is_last else [])
    for words in (*order, chain.context):
        if found := [piece for piece in words if isinstance(piece, Mention) and piece.state]:
            return found
    return []


def _opening(chain: Chain) -> list[Piece]:
    """The words of its clause before any mathematics."""
    words = []
    for piece in chain.clause.pieces:
        if not isinstance(piece, Word | Mention) and not says_little(piece):
            break
        words.append(piece)
    return words


def objection_to(chain: Chain) -> Text | None:
    """Why a value, though it stands as the answer, is not plainly asserted."""
    if chain.clause.polarity != "asserted" or any_has(chain.context, "hedge"):
        return say("is-hedged")
    before = [piece for piece in chain.before if not says_little(piece)]
    after = [piece for piece in chain.after if not says_little(piece)]
    if (
        any_has(_since_and(chain.before), "negation")
        or any_has(after[:2], "negation")
        or (not before and any_has(chain.context[-4:], "negation") and any_has(chain.context[-4:], "answer", "truth"))
    ):
        return say("is-denied")
    if at(before, len(before) - 1).has("modifier") or at(after, 0).has("modifier"):
        return say("is-modified")
    return None


def _since_and(words: list[Piece]) -> list[Piece]:
    joints = [place for place, piece in enumerate(words) if piece.has("conjunction") or piece.is_sign(":")]
    is_new_clause = joints and any_has(words[joints[-1] :], "answer", "quantity", "outcome")
    return words[joints[-1] :] if is_new_clause else words
