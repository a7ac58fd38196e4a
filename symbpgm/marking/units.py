"""Marking an amount of information, which may be in nats, in bits, or in both, as "0.611 nats (0.881 bits)" is."""

import re
from collections.abc import Callable

from symbpgm.answers.base import Judgement
from symbpgm.exact.rounding import Rounding
from symbpgm.marking.verdict import Verdict
from symbpgm.questions.question import Question
from symbpgm.reading.cues import grammar_words
from symbpgm.support.wording import say

Marker = Callable[[Question, str, Rounding, str | None], Verdict]


def mark_in_its_unit(question: Question, source: str, rounding: Rounding, require: str | None, mark: Marker) -> Verdict:
    rest, amount = _without_its_restatement(question, source)
    verdict = mark(question.as_answered(rest), rest, rounding, require)
    if amount and verdict.accepted != mark(question.as_answered(amount), amount, Rounding(), None).accepted:
        return Verdict(question, Judgement("unreadable", (say("two-answers"),)))
    # Its lines may be in both units, and "log" may be to either base.
    has_bits = any(question.as_answered(line).is_in_bits for line in re.split(r"[\n=]", rest))
    if verdict.verdict == "incorrect" and has_bits and rest.count("=") > 1:
        return Verdict(question, Judgement("undecided", (say("work-in-another-unit"),)))
    return verdict


def _without_its_restatement(question: Question, source: str) -> tuple[str, str | None]:
    """The rest of the text, and its last amount, where that is only joined on and is in the other unit."""
    units, joints = ("|".join(map(re.escape, grammar_words(role))) for role in ("unit-of-information", "restating"))
    amount = rf"(?P<amount>\d[\d.]{{0,30}} ?(?:{units}))(?![A-Za-z])"
    pattern = rf"(?:(?P<bracket>[(（])|[,，=≈]| (?={joints}))(?:[ =≈]|{joints}){{0,8}}{amount}(?(bracket)[)）])"
    for found in list(re.finditer(pattern, source))[-1:]:
        rest = source[: found.start()] + source[found.end() :]
        follows_a_unit = re.search(rf"(?<![A-Za-z])(?:{units}) ?$", source[: found.start()]) is not None
        if follows_a_unit and question.as_answered(rest).is_in_bits != question.as_answered(found["amount"]).is_in_bits:
            return rest, found["amount"]
    return source, None
