"""Gathering the operands, operators and brackets of a line into runs of mathematics."""

import itertools
import re
from collections.abc import Sequence

from symbpgm.notation.normalize import FRACTION
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.reading.cues import grammar_words, is_chinese, lexicon
from symbpgm.reading.pieces import (
    ARROWS,
    RELATIONS,
    Maths,
    Mention,
    Piece,
    Sign,
    Word,
    at,
    is_word,
    last_of,
    partners,
    touch,
    written,
)
from symbpgm.reading.setting import Setting

ARITHMETIC = ("*", "/", "^", "**", "+")
"""The operators that are not also dashes."""
_PREFIXES = ("-", "—", FRACTION, "√", "∞", "∫")
_OPERATORS = (*ARITHMETIC, *_PREFIXES, "%")
_X_FOR_TIMES = re.compile(r"(?<=[\d)]) ?x ?(?=[\d(.])")
# How many pieces are looked at, so that the time stays in proportion to the length of the line.
_LONGEST_VECTOR = 600
_REACH_OF_A_CLAIM = 12
_REACH_OF_AN_INDICATOR = 4
_WIDEST_GAP = 2
"""More spaces than this after a number part two columns."""


def with_formulas(pieces: list[Piece], text: str, setting: Setting) -> list[Piece]:
    """With each stretch of mathematics, such as "= (0.2 + 0.1) times 3", as one piece."""
    pieces = _with_ratios(_with_groups(_without_units(pieces), text, setting))
    pieces = _with_operator_words(pieces, setting)
    return _with_runs(pieces)


def _without_units(pieces: list[Piece]) -> list[Piece]:
    """ "4 rows * 2 entries = 8" is the same as "4 * 2 = 8"."""

    def is_a_unit(place: int) -> bool:
        before, after = at(pieces, place - 1), at(pieces, place + 1)
        is_counted = pieces[place].has("unit") or is_word(pieces[place], "counted")
        is_multiplied = (after.is_sign("*") or after.text == "x") and isinstance(at(pieces, place + 2), Maths)
        ends_a_product = after.is_sign("=") and (
            at(pieces, place - 2).is_sign("*") or at(pieces, place - 2).text == "x"
        )
        return is_counted and before.text.isdecimal() and (is_multiplied or ends_a_product)

    return [piece for place, piece in enumerate(pieces) if not is_a_unit(place)]


def _with_ratios(pieces: list[Piece]) -> list[Piece]:
    """With the "= 9 : 2" of "rain : no rain = 9 : 2" as a vector that is still to be normalized."""
    found: list[Piece] = []
    place = 0
    while place < len(pieces):
        end = _end_of_ratio(pieces, place + 1) if pieces[place].is_sign("=") else None
        if end is None:
            found.append(pieces[place])
            place += 1
            continue
        start = len(found) - (end - place - 1)
        if start >= 0 and _end_of_ratio(found, start) == len(found):
            found[start:] = [_as_a_vector(found[start::2])]
        found += [Sign("∝", pieces[place].start, pieces[place].end), _as_a_vector(pieces[place + 1 : end : 2])]
        place = end
    return found


def _as_a_vector(entries: Sequence[Piece]) -> Maths:
    """A comma inside an entry only groups its digits."""
    texts = (each.text.replace(",", "") if each.text[0].isdigit() else each.text for each in entries)
    return Maths(f"<{', '.join(texts)}>", entries[0].start, entries[-1].end)


def _end_of_ratio(pieces: Sequence[Piece], first: int) -> int | None:
    """The place after the "9 : 2" or "1:2:3" that begins there. In "9: 2" the colon is punctuation."""
    last = first
    while isinstance(at(pieces, last), Maths) and isinstance(at(pieces, last + 2), Maths):
        left, colon, right = pieces[last : last + 3]
        if not colon.is_sign(":") or colon.start - left.end != right.start - colon.end:
            break
        last += 2
    goes_on = at(pieces, last + 1).is_sign(*_OPERATORS, *RELATIONS, ":")
    return last + 1 if last > first and not goes_on else None


def _with_groups(pieces: list[Piece], text: str, setting: Setting) -> list[Piece]:
    """With each bracket that holds only mathematics as one piece."""
    closing = partners(pieces) | _angle_brackets(pieces)
    # Running counts, so that deep brackets are not searched again and again.
    words_before = list(itertools.accumulate((int(_is_prose(piece)) for piece in pieces), initial=0))
    maths_before = list(itertools.accumulate((int(isinstance(piece, Maths)) for piece in pieces), initial=0))

    def is_a_formula(first: int, last: int) -> bool:
        has_words = words_before[last] > words_before[first]
        has_maths = maths_before[last] > maths_before[first]
        if (
            has_maths
            and not has_words
            and not _is_a_claim(pieces, first, last)
            and not pieces[first + 1].has("operator")
        ):
            return True
        return _is_indicator(pieces, first, last)

    found: list[Piece] = []
    place = 0
    while place < len(pieces):
        last = closing.get(place)
        if last is not None and is_a_formula(place, last):
            inside = _in_signs(pieces[place : last + 1], text, setting)
            found.append(Maths(_X_FOR_TIMES.sub(" * ", inside), pieces[place].start, pieces[last].end))
            place = last + 1
        else:
            found.append(pieces[place])
            place += 1
    return found


def _in_signs(bracket: Sequence[Piece], text: str, setting: Setting) -> str:
    """Its text, with / for "divided by"."""
    parts = []
    start = bracket[0].start
    for word in (piece for piece in bracket if _is_an_operator_word(piece, setting)):
        parts += [text[start : word.start], _sign_for(word)]
        start = word.end
    return "".join([*parts, text[start : bracket[-1].end]])


def _sign_for(word: Piece) -> str:
    words = word.text.lower().split() if word.text.isascii() else list(word.text)
    return lexicon().operators.get(tuple(words), word.text)


def _is_prose(piece: Piece) -> bool:
    may_be_an_operator = piece.text == "x" or piece.has("operator")
    return isinstance(piece, Word | Mention) and not may_be_an_operator


def _is_a_claim(pieces: Sequence[Piece], first: int, last: int) -> bool:
    """Whether the bracket says something of its own, as "(8/11 ≈ 0.727)" does."""
    opening = pieces[first : min(last, first + _REACH_OF_A_CLAIM)]
    return any(piece.is_sign("=", "≈", ":", "≠") for piece in opening)


def _is_indicator(pieces: Sequence[Piece], first: int, last: int) -> bool:
    """Whether the bracket is a factor such as the [A=1] of "0.3 [A=1]"."""
    is_factor = isinstance(at(pieces, first - 1), Maths) or isinstance(at(pieces, last + 1), Maths)
    opening = pieces[first : min(last, first + _REACH_OF_AN_INDICATOR)]
    names_a_variable = any(isinstance(piece, Mention) for piece in opening)
    return pieces[first].text == "[" and is_factor and names_a_variable


def _angle_brackets(pieces: Sequence[Piece]) -> dict[int, int]:
    """Those of <0.3, 0.7>, which a comma tells from the signs for less and greater."""
    found = {}
    opening = None
    has_comma = False
    for place, piece in enumerate(pieces):
        if piece.is_sign("<"):
            opening, has_comma = place, False
        elif piece.is_sign(",", ";", "&") or (isinstance(piece, Maths) and "," in piece.text):
            has_comma = True
        elif piece.is_sign(">") and opening is not None and has_comma and place - opening < _LONGEST_VECTOR:
            found[opening] = place
            opening = None
    return found


def _with_operator_words(pieces: list[Piece], setting: Setting) -> list[Piece]:
    """Between two operands, "times" and x are signs."""
    found = list(pieces)
    for place, piece in enumerate(pieces):
        is_between_operands = isinstance(at(pieces, place - 1), Maths) and isinstance(at(pieces, place + 1), Maths)
        if not is_between_operands:
            continue
        if _is_an_operator_word(piece, setting) and not _stands_before_a_gloss(pieces, place):
            found[place] = Sign(_sign_for(piece), piece.start, piece.end)
        elif piece.text in ("x", "X") and not isinstance(piece, Maths):
            found[place] = Sign("*", piece.start, piece.end)
    return found


def _stands_before_a_gloss(pieces: Sequence[Piece], place: int) -> bool:
    """In "0.3 divided by P(e) = 0.5", the last number is P(e). In "P(h | e) = 0.3 divided by P(e) = 0.6" it is not."""
    term, relation, value, following = (at(pieces, place + step) for step in range(1, 5))
    is_given_a_value = term.text.startswith("P(") and relation.is_sign("=", "≈") and value.text[:1].isdigit()
    earlier = reversed(pieces[max(0, place - _REACH_OF_A_CLAIM) : place])
    run = itertools.takewhile(lambda piece: isinstance(piece, Maths) or piece.is_sign(*_OPERATORS, *RELATIONS), earlier)
    has_a_subject = any(piece.text.startswith("P(") for piece in run)
    return is_given_a_value and not following.is_sign(*_OPERATORS, *RELATIONS) and not has_a_subject


def _is_an_operator_word(piece: Piece, setting: Setting) -> bool:
    """The words "24 out of 32" are a fraction only where a probability is asked for."""
    if not piece.has("operator"):
        return False
    says_divided = any(stem in piece.text for stem in grammar_words("stem-of-division"))
    return setting.is_probability or says_divided or not piece.has("preposition")


def _with_runs(pieces: Sequence[Piece]) -> list[Piece]:
    """With each run of operands, operators and relations as one piece."""
    found: list[Piece] = []
    run: list[Piece] = []

    def end_the_run() -> None:
        found.extend(_trimmed(run, last_of(found)))
        run.clear()

    for place, piece in enumerate(pieces):
        if run and (_begins_a_column(run[-1], piece) or _begins_another_equation(run, piece, at(pieces, place + 1))):
            end_the_run()
        if run and _joins_vectors(run[-1], piece, at(pieces, place + 1)):
            run.append(Sign("∝", piece.start, piece.end))
        elif isinstance(piece, Maths) or piece.is_sign(*_OPERATORS, *RELATIONS):
            run.append(piece)
        else:
            end_the_run()
            found.append(piece)
    end_the_run()
    return found


def _begins_a_column(before: Piece, piece: Piece) -> bool:
    """As the second number of "0.3    0.7" does."""
    follows_a_wide_gap = piece.start - before.end > _WIDEST_GAP
    return before.text[-1].isdigit() and follows_a_wide_gap and not piece.is_sign("=", *_OPERATORS)


def _begins_another_equation(run: Sequence[Piece], piece: Piece, after: Piece) -> bool:
    """As P(b) does in "P(a)=0.3 P(b)=0.7". In "P(a) = 0.3 P(b) = 0.21" it may be a factor, unless the gap is wider."""
    sign, value = at(run, len(run) - 2), run[-1]
    name, bracket, _ = piece.text.partition("(")
    is_a_term = bool(name and bracket) and name not in (*FUNCTIONS, "max", "min")
    if not (sign.is_sign("=", "≈") and after.is_sign("=", "≈") and value.text[-1].isdigit() and is_a_term):
        return False
    return isinstance(piece, Maths) and piece.start - value.end > after.start - piece.end


def _joins_vectors(before: Piece, piece: Piece, after: Piece) -> bool:
    """Whether it is the arrow of "(3, 1) -> (0.75, 0.25)", which normalizes."""
    return piece.is_sign(*ARROWS) and before.text.endswith((")", "]", ">")) and after.text.startswith(("(", "[", "<"))


def _trimmed(run: list[Piece], before: Piece) -> list[Piece]:
    """The run as one piece. Signs at either end are left beside it, unless they belong to the mathematics."""
    operands = [place for place, piece in enumerate(run) if isinstance(piece, Maths) or piece.is_sign("∞")]
    if not operands:
        return run
    is_one_more_factor = run[0].is_sign("*") and before.is_sign(":", ",")  # "John calls: × 0.9"
    first = 1 if _opens_with_a_dash(run, before) or is_one_more_factor else 0
    while not _may_open_a_formula(run[first]):
        first += 1
    last = operands[-1]
    is_unfinished = any(piece.is_sign(*ARITHMETIC) for piece in run[last + 1 :])
    if is_unfinished:
        last = len(run) - 1
    kept = run[first : last + 1]
    return [*run[:first], Maths(written(kept), kept[0].start, kept[-1].end), *run[last + 1 :]]


def _opens_with_a_dash(run: Sequence[Piece], before: Piece) -> bool:
    """As in "rain - 0.3" and "rain-0.3". In "energy -0.3" it is a minus, and so in Chinese, which has no spaces."""
    if not run[0].is_sign("-", "—") or isinstance(before, Sign):
        return False
    needs_no_space = isinstance(before, Word) and (is_chinese(before.text) or before.has("copula"))
    is_a_hyphen = touch(before, run[0]) and not (needs_no_space and run[0].is_sign("-"))
    return is_a_hyphen or not touch(run[0], run[1])


def _may_open_a_formula(piece: Piece) -> bool:
    return isinstance(piece, Maths) or piece.is_sign(*_PREFIXES, *RELATIONS, "*", "/", "+")
