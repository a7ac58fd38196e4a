"""A value that is given as the end of a change, as in "it goes from 0.3 up to 0.61". Otherwise two values are a range."""

import itertools

from symbpgm.answers.value import is_match
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.standing import values_of
from symbpgm.marking.texts import ReadText
from symbpgm.marking.written_values import shown_value, written_value
from symbpgm.notation.tree import Node, Probability
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.pieces import at
from symbpgm.reading.remarks import has_word

_MOST_OBSERVATIONS = 6
_LONGEST_LINK = 3


def false_start(text: ReadText) -> Node | None:
    """The value that it starts from, unless that is what was believed on less evidence, and it moves as is said."""
    setting = text.work.setting
    if not setting.is_probability or setting.asks_for_a_table or setting.has_times or not text.found.clauses:
        return None
    valued = [each for each in text.chains_of(text.found.clauses[-1]) if values_of(each)]
    if len(valued) < 2 or not _leads_to(*valued[-2:]):
        return None
    start, end = valued[-2:]
    if not start.chain.before or has_word(end.chain.after, "after-a-pair"):
        return shown_value(start)  # 0.3 到 0.6 之间
    return None if _is_an_earlier_belief(start, text) and _moves_as_said(start, end, text) else shown_value(start)


def _leads_to(start: Checked, end: Checked) -> bool:
    link = end.chain.before
    is_short = len(link) <= _LONGEST_LINK and not any(piece.has("copula", "outcome") for piece in link)
    counts_digits = at(end.chain.after, 0).has("unit")  # "0.71 to 2 d.p."
    return start.is_lone and is_short and not counts_digits and has_word(link, "end-of-a-change")


def _is_an_earlier_belief(start: Checked, text: ReadText) -> bool:
    subject, work = text.work.setting.subject, text.work
    assert isinstance(subject, Probability)
    evidence = subject.given[:_MOST_OBSERVATIONS]
    parts = (part for size in range(len(evidence)) for part in itertools.combinations(evidence, size))
    beliefs = (work.links.value_if_any(Probability(subject.events, part)) for part in parts)
    written = written_value(start, work.setting)
    return any(
        belief is not None and is_match(written, belief, work.model.domain, least_digits=1) for belief in beliefs
    )


def _moves_as_said(start: Checked, end: Checked, text: ReadText) -> bool:
    before, after = (approximate(written_value(each, text.work.setting).value) for each in (start, end))
    if before is None or after is None:
        return True
    words = [word for piece in end.chain.before for word in piece.text.split()]
    wrong_way = "downward" if after > before else "upward"
    return not any(word in grammar_words(wrong_way) for word in words)
