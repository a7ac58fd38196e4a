"""Where a quick typist has left out a comma or a full stop."""

import re
from collections.abc import Sequence

from symbpgm.reading.cues import HAN, PROPERTIES, grammar_words, is_chinese, lexicon
from symbpgm.reading.pieces import NOTHING, Maths, Mention, Piece, Word, at, is_word
from symbpgm.reading.walks import EDGE_SIGNS

_VERDICTS = ("yes", "no", "truth", "falsehood")
_LONGEST_VERDICT = 3
_LONGEST_WALK = 20
_SHORTEST_PHRASE = 3
_CHINESE_RUN = re.compile(f"[{HAN}]{{1,{_SHORTEST_PHRASE}}}")


def lacks_a_full_stop(before: Piece, piece: Piece) -> bool:
    """As in "that is the wrong row It is 0.57". A heading such as "Find The Answer" has capitals throughout."""
    is_an_opening = is_word(piece, "opens-a-sentence") or piece.text.endswith("ing")
    has_a_capital = isinstance(piece, Word) and piece.text[0].isupper() and piece.text[1:2].islower()
    ends_a_statement = isinstance(before, Maths | Mention) or before.is_sign(")", "]") or before.has(*_VERDICTS)
    ends_a_statement |= isinstance(before, Word) and before.text[-1].islower() and not before.text[0].isupper()
    return has_a_capital and is_an_opening and ends_a_statement and not before.has("filler", "copula")


def lacks_a_comma(text: str, pieces: Sequence[Piece], place: int, is_yes_or_no: bool) -> bool:
    """Before the piece at that place."""
    before, piece = at(pieces, place - 1), pieces[place]
    if not isinstance(piece, Word | Mention | Maths) or not text[before.end : piece.start].isspace():
        return False
    is_a_value = isinstance(before, Maths) or before.text.lower() in lexicon().numerals
    if is_a_value and is_word(piece, "after-a-pause"):
        return True
    return _is_a_chinese_pause(text, before, piece) or (is_yes_or_no and _follows_the_verdict(pieces, place))


def _is_a_chinese_pause(text: str, before: Piece, piece: Piece) -> bool:
    """Chinese has no spaces, so one between two phrases stands for a comma. Some put one between all their words."""
    phrase_before = _CHINESE_RUN.match(text[max(0, before.end - _SHORTEST_PHRASE) : before.end][::-1])
    phrase_after = _CHINESE_RUN.match(text, piece.start)
    if phrase_before is None or phrase_after is None:
        return False
    shorter, longer = sorted((len(phrase_before[0]), len(phrase_after[0])))
    is_a_list = isinstance(before, Mention) and isinstance(piece, Mention)
    is_a_prefix = before.has("negation", "copula", "conjunction") and not before.has("falsehood")
    return shorter > 1 and longer >= _SHORTEST_PHRASE and not is_a_list and not is_a_prefix


def _follows_the_verdict(pieces: Sequence[Piece], place: int) -> bool:
    """As in "nope you can go round" and "不独立 A 是对撞点"."""
    opening, piece = pieces[:place], pieces[place]
    if not 0 < place <= _LONGEST_VERDICT or piece.has("conjunction", "alternative"):
        return False
    if is_chinese(opening[-1].text[-1]):
        is_a_verdict = all(each.has(*_VERDICTS, *PROPERTIES, "negation") for each in opening)
        may_go_on = opening[-1].has("copula", "negation") and not opening[-1].has("falsehood")  # 不是 d-分离的
        return is_a_verdict and (not may_go_on or (place == 1 and _begins_anew(piece)))
    (word, *others) = opening
    if others or not word.has(*_VERDICTS) or len(word.text) == 1:
        return False
    first_word, *_ = piece.text.lower().split()
    is_a_subject = (
        first_word in grammar_words("opens-a-clause") or piece.text.startswith("P(") or _is_a_subject(pieces, place)
    )
    if not word.has("negation") and (isinstance(piece, Mention) or piece.has("order")):
        return True
    return is_a_subject or (word.has("yes") and not word.has("truth", "glue") and not piece.has("supposition", "only"))


def _begins_anew(piece: Piece) -> bool:
    """After 是 or 不是. What is not the property itself, or a word before it, is not what they affirm or deny."""
    return isinstance(piece, Mention) or (is_chinese(piece.text) and not piece.has(*PROPERTIES, "glue", "marginally"))


def _is_a_subject(pieces: Sequence[Piece], place: int) -> bool:
    """As a name or a walk is in "no A–B–C is open", but not in "no A–B–C trail is open"."""
    if not isinstance(pieces[place], Mention):
        return False
    rest = pieces[place : place + _LONGEST_WALK]
    following = next(
        (each for each in rest if not isinstance(each, Mention) and not each.is_sign(*EDGE_SIGNS)), NOTHING
    )
    is_a_pair = at(rest, 1).is_sign(*EDGE_SIGNS) and not at(rest, 3).is_sign(*EDGE_SIGNS)
    is_a_verb = following.has("copula", "possessive", "conjunction", "open", "blocked") or is_word(
        following, "verb-after-a-subject"
    )
    return is_a_verb and not is_a_pair
