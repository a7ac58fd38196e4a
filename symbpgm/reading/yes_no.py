"""Whether a text says yes or no: by that word, or by a statement such as "they are dependent"."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbpgm.graphs.separation import Separation
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import PROPERTIES, PROPERTY_CUES
from symbpgm.reading.negation import MOST_GLUE, back_to_the_colon, negation_of
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, is_word, says_little
from symbpgm.reading.remarks import statements_in
from symbpgm.reading.scope import Scope, scope_of

_PERPENDICULAR = ("⊥", "_|_", "_||_")
_STROKES = ("\u0338", "/")
_SIGNS = {"✓": True, "√": True, "✔": True, "✗": False, "*": False, "✘": False, "1": True, "0": False}
_ANSWERS = ("yes", "no", "truth", "falsehood")
_BEFORE_AN_ANSWER = ("answer", "yes", "no", "correction", "opening-correction", "hedge")


@dataclass(frozen=True)
class Stance:
    says_yes: bool
    clause: Clause
    is_firm: bool = True
    """False for what only suggests the answer, such as "the trail is open"."""


def stances(clauses: Sequence[Clause], asks: str, statement: Separation | None) -> list[Stance]:
    """Each yes or no that a text gives. `asks` is the property in question, and `statement` the independence, if any.

    A clause may answer by the word ("no"), by the property ("they are dependent") or by a verdict ("that is false").
    What it says of trails ("the trail is open") counts only where the text has nothing firmer.
    """
    found: list[Stance] = []
    for number, clause in enumerate(clauses):
        if not clause.is_live:
            continue
        is_the_whole_text = len(clauses) == len(clause.pieces) == 1
        if is_the_whole_text and clause.pieces[0].text in _SIGNS:
            return [Stance(_SIGNS[clause.pieces[0].text], clause)]
        is_a_reply = number > 0 and _asks_the_opposite(clauses[number - 1], asks)
        if is_a_reply and len(clause.words) == 1 and clause.has("truth", "falsehood"):
            found.append(Stance(clause.has("falsehood"), clause))
            continue
        if _only_concedes(clauses[max(0, number - 1) : number + 2], clause):
            continue
        if clause.polarity != "asked" or len(clause.words) == 1:
            plain = list(_from_yes_and_no(clause, len(clauses)))
            found += _turned_round(plain) if is_a_reply else plain
        if clause.polarity == "asked":
            continue
        if _answers_the_opposite(clause, asks):
            found += [Stance(True, clause), Stance(False, clause)]
        if number == 0 and _is_elliptical(clause):
            found.append(Stance(not any_has(_opening(clause), "negation"), clause))
        elif clause is clauses[-1] and _concludes_elliptically(clause, statement):
            found.append(Stance(not clause.has("negation"), clause, is_firm=False))
        if clause.role == "aside":
            continue
        condition = _opening_condition(clauses[number - 1], clause) if number else []
        found += _from_statements(clause, asks, statement, condition)
        if statement and not _names_the_property(clause, asks):
            found += _from_trails(clause)
    return [each for each in found if each.is_firm] or found


def _only_concedes(neighbours: Sequence[Clause], clause: Clause) -> bool:
    """As the yes of "same skeleton, yes, but …" does."""
    if len(neighbours) < 3 or len({each.sentence for each in neighbours}) > 1:
        return False
    is_a_bare_yes = len(clause.pieces) == 1 and clause.has("yes") and clause is neighbours[1]
    return is_a_bare_yes and neighbours[2].pieces[0].has("contrast") and not neighbours[0].has(*PROPERTIES)


def _turned_round(plain: Sequence[Stance]) -> list[Stance]:
    return [Stance(not each.says_yes, each.clause) for each in plain]


def _names_the_opposite(pieces: Sequence[Piece], asks: str) -> bool:
    affirming, denying = PROPERTY_CUES.get(asks, ((), ()))
    is_named = any_has(pieces, *denying) or any(piece.is_sign("\u0338") for piece in pieces)
    return is_named and not any_has(pieces, "negation", "alternative", *affirming)


def _asks_the_opposite(clause: Clause, asks: str) -> bool:
    """As "Are they dependent?" does, to which a no says that they are independent."""
    return clause.polarity == "asked" and _names_the_opposite(clause.pieces, asks)


def _answers_the_opposite(clause: Clause, asks: str) -> bool:
    """As "dependent: no" does. Its no may be to that heading, or to the question."""
    heading, link, answer = clause.pieces[:-2], at(clause.pieces[-2:], 0), clause.pieces[-1]
    return link.is_sign(":", "=") and answer.has(*_ANSWERS) and _names_the_opposite(heading, asks)


def _opening(clause: Clause) -> list[Piece]:
    return list(itertools.takewhile(lambda piece: not piece.is_sign(":"), clause.pieces))


def _is_elliptical(clause: Clause) -> bool:
    """As "they are" is, or "it is not"."""
    words = [piece for piece in _opening(clause) if not piece.has("negation")]
    return len(words) == 2 and is_word(words[0], "short-subject") and is_word(words[1], "short-verb")


def _concludes_elliptically(clause: Clause, statement: Separation | None) -> bool:
    """As "so it is not" does of a graph. Beside a separation, "it" may be a trail."""
    is_elliptical = clause.role == "conclusion" and _is_elliptical(replace(clause, pieces=clause.pieces[1:]))
    return is_elliptical and (statement is None or clause.has("they"))


def _opening_condition(earlier: Clause, clause: Clause) -> Sequence[Piece]:
    """The "given A" of "given A, they are independent", if the earlier clause is such a one."""
    is_a_condition = earlier.sentence == clause.sentence and earlier.has("conditioning")
    is_a_statement = earlier.has("independent", "dependent", "separated", "connected", "open", "blocked")
    stands_by_itself = clause.has("conditioning") or clause.role == "conclusion"
    return earlier.pieces if is_a_condition and not is_a_statement and not stands_by_itself else []


def _names_the_property(clause: Clause, asks: str) -> bool:
    """Where independence is asked about, "separated" is only a reason for it."""
    if asks == "independent":
        return clause.has("independent", "dependent")
    return clause.has("independent", "dependent", "separated", "connected")


def _from_yes_and_no(clause: Clause, number_of_clauses: int) -> Iterator[Stance]:
    """The words themselves. Y, N, T and F count only in a text that has nothing else."""
    pieces = clause.pieces
    allows_letters = len(clause.words) + number_of_clauses <= 2
    for place, piece in enumerate(pieces):
        if len(piece.text) == 1 and piece.text.isascii():
            says_yes = is_word(piece, "letter-for-yes")
            is_an_answer = allows_letters and is_word(piece, "letter-for-yes", "letter-for-no")
        else:
            says_yes = piece.has("yes")
            is_an_answer = piece.has("yes", "no")
        # The 不 of 不成立 belongs to the word after it.
        is_a_chinese_not = piece.has("negation") and not piece.text.isascii()
        denies_a_verdict = is_a_chinese_not and at(pieces, place + 1).has("truth", "falsehood")
        if is_an_answer and not denies_a_verdict and _stands_alone(pieces, place):
            yield Stance(says_yes, clause)


def _stands_alone(pieces: Sequence[Piece], place: int) -> bool:
    """Whether "no" is an answer here, and not as in "no trail". Likewise for "true"."""
    piece, following = pieces[place], at(pieces, place + 1)
    before = back_to_the_colon(pieces[max(0, place - MOST_GLUE) : place])
    opens = all(says_little(each) or each.has(*_BEFORE_AN_ANSWER) for each in before)
    if piece.has("copula"):
        # 是 is both "yes" and "is".
        return opens and not following.text and not _is_a_subject(at(before, 0))
    if not opens and not at(pieces, place - 1).has("conjunction", "alternative"):
        return False
    is_an_english_yes = piece.has("yes") and len(piece.text) > 1 and piece.text.isascii()
    if place == 0 and is_an_english_yes and isinstance(following, Mention):
        return True
    return _may_follow_an_answer(following)


def _is_a_subject(piece: Piece) -> bool:
    """As the 它 of 它是 is."""
    return piece.has("filler") and not piece.has("answer") and not is_word(piece, "emphasis")


def _may_follow_an_answer(piece: Piece) -> bool:
    """A sign may, or a word that begins something new: "no they are not", "yes by d-separation"."""
    if not isinstance(piece, Word | Mention | Maths):
        return True
    return is_word(piece, "pronoun", "opens-a-ground") or piece.has(*_ANSWERS, "conjunction", "alternative")


def _from_statements(
    clause: Clause, asks: str, statement: Separation | None, condition: Sequence[Piece]
) -> Iterator[Stance]:
    """From words for the property, such as "independent", and from verdicts, such as "false"."""
    pieces = clause.pieces
    affirming, denying = PROPERTY_CUES.get(asks, ((), ()))
    signs = _PERPENDICULAR if statement else ()
    properties = [place for place, each in enumerate(pieces) if each.has(*affirming, *denying) or each.is_sign(*signs)]
    verdicts = [place for place in range(len(pieces)) if _is_a_verdict(pieces, place)]
    scope = (
        scope_of([*condition, *_up_to_its_reason(pieces, properties)], statement)
        if statement and properties
        else Scope.SAME
    )
    for place in properties if not _says_only_through(pieces) else ():
        negation = negation_of(pieces, place)
        is_supposed = not statement and any_has(pieces[:place], "supposition")
        is_supposed |= place == 1 and is_word(pieces[0], "opens-a-requirement")  # "for separation, every trail must …"
        if scope is Scope.OTHER or is_supposed or not negation.is_clear or _is_a_heading(pieces, place):
            continue
        is_struck_through = pieces[place].is_sign(*signs) and at(pieces, place + 1).is_sign(*_STROKES)
        denials = [pieces[place].has(*denying), negation.is_negated, is_struck_through]
        denials += [_overturns(pieces, verdict, place) for verdict in verdicts]
        # "Not necessarily dependent" speaks of the numbers, and leaves the graph open.
        denies_dependence = pieces[place].has("dependent") and negation.is_negated
        is_numerical = statement is not None and denies_dependence and clause.has("glue")
        yield Stance(sum(denials) % 2 == 0, clause, is_firm=scope is Scope.SAME and not is_numerical)
    for place in verdicts:
        # "Guaranteed" in "not guaranteed to be independent" is no verdict of its own.
        is_its_own = not properties or (place > properties[-1] and pieces[place - 1].is_sign(":"))
        if is_its_own and _is_about_the_question(pieces, place):
            yield Stance(pieces[place].has("truth") != negation_of(pieces, place).is_negated, clause)


def _up_to_its_reason(pieces: Sequence[Piece], properties: Sequence[int]) -> Sequence[Piece]:
    """In "not separated: knowing G opens the trail", what follows the colon is no part of the statement."""
    colon = _next_colon(pieces, properties[-1])
    return pieces[:colon] if colon and any_has(pieces[colon:], "open", "blocked") else pieces


def _says_only_through(pieces: Sequence[Piece]) -> bool:
    """ "C depends on A only through B" is no claim of dependence."""
    pairs = itertools.pairwise(pieces)
    return any_has(pieces, "dependent") and any(first.has("only") and second.has("trail") for first, second in pairs)


def _is_a_verdict(pieces: Sequence[Piece], place: int) -> bool:
    """Whether the word is "true" or "false", and not a state, as in "set everything to false"."""
    before, piece = at(pieces, place - 1), pieces[place]
    if not piece.has("truth", "falsehood"):
        return False
    if piece.has("glue") or is_word(piece, "never-a-state"):
        return True
    is_of_a_call = at(pieces, place - 2).is_sign(")") and any_has(pieces[:1], *PROPERTIES)  # "dsep(A, B) = false"
    return is_of_a_call or (before.text != "=" and not is_word(before, "before-a-state"))


def _next_colon(pieces: Sequence[Piece], place: int) -> int | None:
    return next((index for index in range(place, len(pieces)) if pieces[index].is_sign(":")), None)


def _is_a_heading(pieces: Sequence[Piece], place: int) -> bool:
    """Whether the property only repeats the question, as in "Independent: no"."""
    colon = _next_colon(pieces, place)
    if colon is None:
        return False
    if colon == len(pieces) - 1:
        return place == 0
    return pieces[colon + 1].has(*_ANSWERS) and _stands_alone(pieces, colon + 1)


def _overturns(pieces: Sequence[Piece], verdict: int, place: int) -> bool:
    """Whether a verdict denies the property at that place: "it is false that A ⊥ B", or "A ⊥ B does not hold"."""
    says_false = pieces[verdict].has("falsehood")
    if verdict < place:
        return says_false
    colon = _next_colon(pieces, place)
    if verdict == place or (colon is not None and colon < verdict):
        return False
    return says_false != negation_of(pieces[place + 1 :], verdict - place - 1).is_negated


def _is_about_the_question(pieces: Sequence[Piece], verdict: int) -> bool:
    """As the verdict in "the statement is false" is, but not in "a false positive" or "this gives false"."""
    for piece in itertools.takewhile(lambda each: not _begins_anew(each, pieces), back_to_the_colon(pieces[:verdict])):
        is_empty = says_little(piece) and not piece.has("outcome")
        if not is_empty and not piece.has("negation", "glue", *_ANSWERS, *_BEFORE_AN_ANSWER):
            return False
    following = at(pieces, verdict + 1)
    if not isinstance(following, Word | Mention):
        return True
    is_a_mere_adverb = pieces[verdict].has("glue")
    ends_in_its_ground = is_word(following, "opens-a-ground") and all(map(says_little, pieces[verdict + 1 :]))
    return ends_in_its_ground or (following.has("filler", "glue", *_ANSWERS) and not is_a_mere_adverb)


def _begins_anew(piece: Piece, pieces: Sequence[Piece]) -> bool:
    """As "and" does in "it is blocked and the statement is true"."""
    return piece.has("conjunction") and any(is_word(each, "the-question") for each in pieces[pieces.index(piece) :])


def _from_trails(clause: Clause) -> Iterator[Stance]:
    """One open trail suggests no. Blocking suggests yes only where it is said of all trails."""
    pieces = clause.pieces
    for piece in pieces:
        if piece.has("open", "blocked") and not clause.has("supposition"):
            its_statement = next(each for each in statements_in(clause) if piece in each)
            is_open = piece.has("open") != any_has(its_statement[: its_statement.index(piece)], "negation")
            if is_open or clause.has("every") or any_has(its_statement, "negation") or len(clause.words) == 1:
                yield Stance(not is_open, clause, is_firm=False)
    for place, piece in enumerate(pieces):
        if piece.has("separated") and not negation_of(pieces, place).is_negated:
            yield Stance(True, clause, is_firm=False)
    if clause.role == "conclusion" and is_word(pieces[-1], "linked"):
        yield Stance(negation_of(pieces, len(pieces) - 1).is_negated, clause, is_firm=False)
