"""An amount of information that is given in both units, as in "0.611 nats (0.881 bits)"."""

import re
from typing import NamedTuple

from symbpgm.questions.question import Question
from symbpgm.reading.cues import grammar_words


class Restated(NamedTuple):
    rest: str
    """The text without it."""
    amount: str


def restated_in_the_other_unit(question: Question, source: str) -> Restated | None:
    """The last amount, where it is only joined on to the text and the rest is in the other unit."""
    units, joints = ("|".join(map(re.escape, grammar_words(role))) for role in ("unit-of-information", "restating"))
    amount = rf"(?P<amount>\d[\d.]{{0,30}} ?(?:{units}))(?![A-Za-z])"
    pattern = rf"(?:(?P<bracket>[(（])|[,，=≈]| (?={joints}))(?:[ =≈]|{joints}){{0,8}}{amount}(?(bracket)[)）])"
    for found in list(re.finditer(pattern, source))[-1:]:
        rest = source[: found.start()] + source[found.end() :]
        has_a_unit = re.search(rf"(?<![A-Za-z])(?:{units})(?![A-Za-z])", rest) is not None
        if has_a_unit and question.as_answered(rest).is_in_bits != question.as_answered(found["amount"]).is_in_bits:
            return Restated(rest, found["amount"])
    return None
