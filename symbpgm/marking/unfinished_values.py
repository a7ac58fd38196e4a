"""Words after a right value that take it back: they go on to work with it, or say it again as another number."""

import re
from collections.abc import Sequence
from fractions import Fraction

from symbpgm.answers.value import Value
from symbpgm.marking.asked import shape_of
from symbpgm.marking.closeness import approximate
from symbpgm.marking.texts import ReadText
from symbpgm.reading import numbers
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.pieces import Maths, Piece, is_word, says_little

_LEEWAY_OF_WORDS = Fraction(1, 12)


def is_said_to_be_a_step(own: Clause) -> bool:
    """As in "0.6, and then divide by P(e)" and "0.6 before normalizing", with no result after that."""
    rest = _after_its_value(own)
    leads, operations, steps = ("|".join(grammar_words(role)) for role in ("going-on", "an-operation", "a-later-step"))
    is_worked_with = re.match(rf"[, ]*(?:{leads}) ?(?:be )?(?:{operations})", rest)
    return bool(is_worked_with or re.match(rf"[, (]*(?:{steps})", rest))


def is_unsettled(own: Clause) -> bool:
    """As "15多", "0.6 jk" and "0.6 (or its complement)" are."""
    rest = _after_its_value(own)
    endings, rivals = ("|".join(grammar_words(role)) for role in ("unsettling-ending", "unwritten-rival"))
    return bool(re.fullmatch(rf" ?\(?(?:{endings})\)?\.?", rest) or re.match(rf"[, (]*(?:{rivals})\b", rest))


def _after_its_value(own: Clause) -> str:
    values = [piece for piece in own.pieces if isinstance(piece, Maths)]
    return own.segment.text[values[-1].end :].lower() if values else ""


def is_restated_falsely(later: Sequence[Clause], text: ReadText) -> bool:
    """As 0.61 is by "about a third", or by 约四成."""
    shape = shape_of(text.question)
    true = approximate(shape.exact) if isinstance(shape, Value) and text.work.setting.is_probability else None
    shares = filter(None, map(_share_in_words, later))
    return true is not None and any(abs(share - true) > _LEEWAY_OF_WORDS for share in shares)


def _share_in_words(clause: Clause) -> Fraction | None:
    """Where the clause says nothing else."""
    telling = [each for each in clause.pieces if numbers.in_words([each.text]) or not _only_restates(each)]
    words = [each.text.lower() for each in telling]
    if not words:
        return None
    if is_word(telling[-1], "tenths"):
        count = numbers.whole_number(words[:-1])
        return Fraction(count, 10) if count else None
    share = numbers.in_words(words)
    return Fraction(share) if share and not share.isdecimal() else None


def _only_restates(piece: Piece) -> bool:
    return not is_word(piece, "tenths") and (
        says_little(piece) or piece.has("approximation") or is_word(piece, "namely")
    )
