"""A second answer after the right one, as in "0.708 (otherwise 0.43)".

There are too many ways to offer one for a list of them. So whatever has the shape of an answer, and is not the same
answer, must be said to be something else: a prior, a runner-up, or what holds under other evidence.
"""

import contextlib
import re
from collections.abc import Sequence

from symbpgm.exact.rounding import Rounding
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.standing import Standing, last_value, standing, values_of
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import PROPERTIES, PROPERTY_CUES, grammar_words
from symbpgm.reading.negation import negation_of
from symbpgm.reading.pieces import Mention, Piece, Word, any_has, at, says_little
from symbpgm.reading.remarks import has_word, names_in, topics_of
from symbpgm.support.errors import SymbpgmError

_OF_ANOTHER_VALUE = ("prior", "other-quantity", "other-model", "quantity", "unit", "mean", "variance", "deviation")
_BEFORE_ANOTHER_VALUE = ("comparison", "preposition", "negation", "operator", "part-of", "remainder")
_OF_OTHER_MEMBERS = ("member", "negation", "nothing", "runner-up", "comparison", "edge", "trail", "cycle", "removal")
_OF_OTHER_EVIDENCE = ("marginally", "observed", "unobserved", "trail", "collider", "edge", "chord", "joining", "cycle")
_SAID_OF_OTHER_VALUES = ("total", "summing", "even", "settling", "eigenvalue", "higher", "lower", "compared")
_LONGEST_CLAUSE = 30


def offers_a_rival(text: ReadText) -> bool:
    """A list may be gathered from several clauses, so there all but its first are looked at."""
    if _has_numbered_answers(text):
        return True
    answer = text.found.clauses[-1 if text.work.setting.wants_numbers else 0]
    # In "I got 0.43, and the book has 0.708" the rival comes first.
    is_from_elsewhere = has_word(text.found.clauses[-1].pieces, "another-source")
    start = 0 if is_from_elsewhere else text.clauses.index(answer) + 1
    others = (each for each in text.clauses[start:] if each.is_live and each.role != "reason")
    clauses = [each for each in others if len(each.pieces) <= _LONGEST_CLAUSE]
    if text.question.proposition:
        return any(_says_the_opposite(clause, text) for clause in clauses if not _may_be_of_another_case(clause, text))
    if text.work.setting.wants_numbers:
        return any(_is_another_value(each, text) for clause in clauses for each in text.chains_of(clause))
    return any(_lists_another_answer(clause, text) for clause in clauses)


def _has_numbered_answers(text: ReadText) -> bool:
    """As "version 1: …, version 2: …" has. The last need not be the one that is meant."""
    nouns = "|".join(grammar_words("a-version"))
    said = " ".join(clause.as_typed.lower() for clause in text.clauses if clause.is_live)
    first, second = (set(re.findall(rf"({nouns}) ?[{number}](?![\d.])", said)) for number in ("1一", "2二"))
    return not first.isdisjoint(second)


def _is_another_value(checked: Checked, text: ReadText) -> bool:
    clause = checked.chain.clause
    written = clause.pieces[checked.chain.place].text
    is_a_normal = written.startswith("N(")
    is_a_value = checked.is_lone and bool(values_of(checked)) and not terms(checked.head)
    if not (is_a_value or is_a_normal) or _is_said_to_be_something_else(checked, text) or not _offers_it(clause, text):
        return False
    if is_a_normal:
        return not any(written in own.as_typed for own in text.found.clauses)
    return _would_be_wrong(written, text) if checked.reading.is_vector else not _restates_the_answer(checked, text)


def _is_said_to_be_something_else(checked: Checked, text: ReadText) -> bool:
    chain, clause = checked.chain, checked.chain.clause
    if checked.is_as_it_is_called or _counts_something(checked):
        return True
    if standing(chain, text.work.setting, checked.reading.is_vector) is Standing.INCIDENTAL:
        return True
    is_named = bool(names_in(clause.pieces)) or clause.has(*_OF_ANOTHER_VALUE)
    follows_the_prior = any(each.has("prior") for each in text.before(clause)[-1:])
    telling = [piece for piece in chain.before if not says_little(piece)]
    is_related = any_has(telling[-2:], *_BEFORE_ANOTHER_VALUE) or len(text.chains_of(clause)) > 1
    is_in_a_remark = not topics_of(clause).isdisjoint(_SAID_OF_OTHER_VALUES) or has_word(clause.pieces, "total")
    return is_named or follows_the_prior or is_related or is_in_a_remark


def _counts_something(checked: Checked) -> bool:
    """As the 16 of "all 16 configurations" does."""
    noun = at(checked.chain.after, 0)
    is_a_noun = isinstance(noun, Word) and not noun.cues
    return is_a_noun and checked.chain.clause.pieces[checked.chain.place].text.isdecimal()


def _offers_it(clause: Clause, text: ReadText) -> bool:
    """Whether any words stand with it. A bare number in brackets has been weighed as a factor or a restatement."""
    so_far = (*text.before(clause)[-1:], clause)
    words = (piece for each in so_far if each is clause or not text.is_of_the_answer(each) for piece in each.pieces)
    return any(isinstance(piece, Word) and not piece.has("approximation") for piece in words)


def _restates_the_answer(checked: Checked, text: ReadText) -> bool:
    own = [each for clause in text.found.clauses for each in text.chains_of(clause) if values_of(each)]
    if not own:
        return True  # it gives in figures what was said in words, and has been judged with that
    given = [entry for each in own for entry in values_of(each)[-1].entries]
    is_the_same = (text.work.links.equal(last_value(checked), each, is_rough=True) != "false" for each in given)
    return isinstance(checked.head, tree.Parameter) or any(is_the_same)


def _lists_another_answer(clause: Clause, text: ReadText) -> bool:
    """Whether it has one stretch with no words, which could be given as the answer and would be wrong."""
    is_described = clause.has(*_OF_OTHER_MEMBERS) or bool(topics_of(clause) - {"supposing", "place", "named"})
    is_a_way_out = clause.has("disowning")  # "… if I have it the wrong way round"
    stretches = _stretches_without_words(clause.pieces)
    if (is_described and not is_a_way_out) or len(stretches) != 1 or not _offers_it(clause, text):
        return False
    (stretch,) = stretches
    is_a_set = stretch[0].is_sign("{") and text.question.form == "names"
    if not is_a_set and (text.question.form == "names" or text.is_of_the_answer(clause)):
        return False  # a bare name is more likely the subject of a remark, or one more part of the answer
    return _would_be_wrong(clause.segment.text[stretch[0].start : stretch[-1].end], text)


def _would_be_wrong(written: str, text: ReadText) -> bool:
    with contextlib.suppress(SymbpgmError):
        return text.question.judge(text.question.read(written), Rounding.read(None)).verdict == "incorrect"
    return False


def _stretches_without_words(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Those that name a variable, without the punctuation around them."""
    stretches: list[list[Piece]] = [[]]
    for piece in pieces:
        if isinstance(piece, Word) or piece.is_sign(":", "."):
            stretches.append([])
        elif stretches[-1] or not piece.is_sign(","):
            stretches[-1].append(piece)
    return [each for each in stretches if any(isinstance(piece, Mention) and not piece.is_worded for piece in each)]


def _may_be_of_another_case(clause: Clause, text: ReadText) -> bool:
    """Whether its sentence names a variable, or speaks of other evidence."""
    others = [each for each in text.work.clauses_of(clause.sentence) if not text.is_of_the_answer(each)]
    if clause.has("disowning") and not clause.has_claims:
        return False  # "… if I have it the wrong way round"
    is_of_other_evidence = any(each.has_claims or each.has(*_OF_OTHER_EVIDENCE) for each in (*others, clause))
    return is_of_other_evidence or any(has_word(each.pieces, "unconditional") for each in others)


def _says_the_opposite(clause: Clause, text: ReadText) -> bool:
    """By the word for it, or by a yes or a no that denies no noun."""
    assert text.question.proposition is not None
    affirming, denying = PROPERTY_CUES.get(text.question.proposition.property, ((), ()))
    says_yes = text.found.answers[0]
    pieces = clause.pieces
    for place, piece in enumerate(pieces):
        if piece.has(*affirming, *denying):
            is_denied = negation_of(pieces, place).is_negated
            if (piece.has(*affirming) != is_denied) != says_yes and not has_word(pieces, "necessarily"):
                return True
        elif piece.has("no" if says_yes else "yes") and _is_used_as_a_noun(pieces, place):
            return True
    return False


def _is_used_as_a_noun(pieces: Sequence[Piece], place: int) -> bool:
    """As "no" is in "or no if I misread it", and not in "no trail is open"."""
    piece, following = pieces[place], at(pieces, place + 1)
    if len(piece.text) == 1 and piece.text.isascii():
        return False
    is_last = all(map(says_little, pieces[place + 1 :]))
    if not piece.text.isascii():
        return is_last and not any_has(pieces, *PROPERTIES)
    goes_on = says_little(following) or following.has("supposition", "addition", "hedge", "preposition", "doubt")
    return piece.text.lower() == "yes" or (piece.text.lower() == "no" and (is_last or goes_on))
