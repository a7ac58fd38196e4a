"""Denials beside a right answer. One word turns a true remark false, so each must be one that some check has weighed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.pieces import Mention, Piece, any_has, at, has_maths, is_a_denial, is_word, last_of, says_little
from symbpgm.reading.remarks import Remark, has_word, names_in, statements_in
from symbpgm.reading.walks import walks

# A reason is judged on what it says of these, denied or not.
_JUDGED_IN_A_REASON = ("observed", "unobserved", "conditioning", "open", "blocked", "trail", "chord", "edge", "joining")
_NO_SUBJECT = ("check", "reason", "correction", "no", "concession")
_REACH_OF_A_DENIAL = 3


class _Denial(NamedTuple):
    """In "the weights are not 30 and 500" they are "the weights are", "not" and "30"."""

    subject: Sequence[Piece]
    word: Piece
    predicate: Sequence[Piece]


def has_an_unweighed_denial(clause: Clause, checked: Sequence[Remark], around: Surroundings) -> bool:
    """`checked` are those of its remarks that a check has told from their opposites."""
    for statement in statements_in(clause):
        denials = list(_denials_in(statement))
        if len(denials) > 1 or any(_denies_a_true_walk(denial, around) for denial in denials):
            return True
        has_a_check = any(clause.pieces[remark.first] in statement for remark in checked)
        claims = filter(_is_a_claim, denials)
        if not has_a_check and not all(_is_weighed(denial, clause, around) for denial in claims):
            return True
    return False


def _denials_in(statement: Sequence[Piece]) -> Iterator[_Denial]:
    """The two words of "neither … nor" are one, and a "no" that answers or corrects is none."""
    for place, piece in enumerate(statement):
        if not is_a_denial(piece) or is_word(piece, "nor"):
            continue
        is_an_interjection = piece.has("no") and not is_chinese(piece.text) and all(map(says_little, statement[:place]))
        if not is_an_interjection:
            yield _Denial(statement[:place], piece, statement[place + 1 :])


def _is_a_claim(denial: _Denial) -> bool:
    """Whether it denies something of something. "It is not 0.5" is about the answer, and "the first does not" adds nothing."""
    subject, word, predicate = denial
    is_of_a_verb = is_word(word, "denial-of-a-verb") or is_word(at(predicate, 0), "denied-verb")
    has_a_subject = not all(says_little(piece) or piece.has(*_NO_SUBJECT) for piece in subject)
    has_a_predicate = not all(map(says_little, predicate))
    is_about_the_writer = any(is_word(piece, "first-person") and not isinstance(piece, Mention) for piece in subject)
    follows_a_joint = last_of(subject).has("conjunction", "contrast")
    return is_of_a_verb and has_a_subject and has_a_predicate and not is_about_the_writer and not follows_a_joint


def _is_weighed(denial: _Denial, clause: Clause, around: Surroundings) -> bool:
    """As a yes or a no is, with its reason, and a name that is kept out of a list or of the evidence."""
    subject, _, predicate = denial
    named = names_in(subject)
    if around.proposition and around.proposition.cnf and has_word(subject[-1:], "deriving"):
        return True  # "the second needs not a" gives a literal
    if around.proposition:
        return around.is_the_answer(clause) or any_has(predicate, *_JUDGED_IN_A_REASON)
    if any_has(predicate, "observed") and named:
        return set(named).isdisjoint(around.observed)
    if has_word(predicate[-2:], "zero") and around.symbols:
        return not named  # "provided that the denominator is not zero"
    is_a_list = not around.setting.wants_numbers and not around.setting.has_states
    return is_a_list and bool(named) and not has_maths(predicate)


def _denies_a_true_walk(denial: _Denial, around: Surroundings) -> bool:
    """As "the only trail is not J ← A → M" does. It may deny only that the walk is open, or has a chord or a collider."""
    predicate = denial.predicate
    walk = next(walks(predicate), None)
    if walk is None or walk.first > _REACH_OF_A_DENIAL:
        return False
    denies_its_chord = any_has(predicate[: walk.first], "chord") and len(walk.nodes) > 2
    denies_a_property = any_has(predicate, "open", "blocked", "chordless", "collider") or denies_its_chord
    is_in_each_graph = all(link.head in graph.neighbours[link.tail] for graph in around.graphs for link in walk.links)
    return is_in_each_graph and not denies_a_property and around.question.form != "added edges"
