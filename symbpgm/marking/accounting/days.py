"""What is said of single days of a chain: the belief on that day, and what was observed then."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import is_match
from symbpgm.marking.accounting.stated import asserted_in
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.standing import mentioned_states, values_of
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.marking.texts import ReadText
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import written_value
from symbpgm.model.everyday import time_of
from symbpgm.notation.tree import Is, Probability
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, has_maths, says_little
from symbpgm.reading.remarks import has_word
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import say

_ROUNDING = Fraction(1, 100)
_MOST_STATES = 12


def misdated_beliefs(text: ReadText) -> Iterator[FalseRemark]:
    """Entries that add up to 1 under "day 2" must be that day's prediction, or its filtered or smoothed belief."""
    work, setting = text.work, text.work.setting
    if not (setting.has_times and setting.is_probability) or work.model.parameters or len(setting.asked) != 1:
        return
    dated = (
        each for each in asserted_in(work) if _has_only_a_day(each) and not text.is_of_the_answer(each.chain.clause)
    )
    for (line, day), row in itertools.groupby(dated, lambda each: (each.chain.line, int(each.chain.time or 0))):
        name = _on_day(setting.asked[0], day)
        states = work.model.variables.get(name, ())
        written = _entries_of(list(row), states, work)
        is_a_belief = 0 < len(states) == len(written) <= _MOST_STATES and abs(sum(written, Fraction()) - 1) <= _ROUNDING
        if is_a_belief and not any(_is_about(written, belief) for belief in _beliefs_in(name, work)):
            yield FalseRemark(line, say("not-of-its-day", day=day))


def _has_only_a_day(checked: Checked) -> bool:
    chain = checked.chain
    words = (piece for piece in (*chain.before, *chain.after) if not says_little(piece))
    has_no_other_label = all(isinstance(piece, Mention) or piece.has("ordinal") for piece in words)
    return chain.time is not None and checked.is_lone and bool(values_of(checked)) and has_no_other_label


def _on_day(name: str, day: int) -> str:
    return name.removesuffix(str(time_of(name))) + str(day)


def _entries_of(row: Sequence[Checked], states: Sequence[str], work: Work) -> list[Fraction]:
    """In the order of the states."""
    if row[0].reading.is_vector:
        entries = values_of(row[-1])[-1].entries
    else:
        asked = work.setting.asked[0]
        labels = (
            (event.state, each) for each in row for event in mentioned_states(each.chain) if event.variable == asked
        )
        by_state = dict(labels)
        entries = [values_of(by_state[state])[-1].entries[0] for state in states if state in by_state]
    return [approximate(work.links.value_if_any(entry)) or Fraction() for entry in entries]


def _beliefs_in(name: str, work: Work) -> Iterator[list[Fraction]]:
    evidence = work.setting.evidence
    for last_day in (time_of(name), time_of(name) - 1, max(map(time_of, work.model.variables))):
        seen = tuple(each for each in evidence if time_of(each.variable) <= last_day)
        terms = (Probability((Is(name, state),), seen) for state in work.model.variables[name])
        yield [approximate(work.links.value_if_any(term)) or Fraction() for term in terms]


def _is_about(written: Sequence[Fraction], true: Sequence[Fraction]) -> bool:
    return all(abs(one - other) <= _ROUNDING for one, other in zip(written, true, strict=True))


def may_end_in_the_last_day(text: ReadText) -> bool:
    """As "0.818 on day 1, 0.883 on day 2 and 0.191 on day 3" does, whose values are not the entries of one table."""
    answer, work = shape_of(text.question), text.work
    if not work.setting.has_times or not isinstance(answer, Distribution) or not work.checked:
        return False
    last = work.checked[-1]
    if not last.is_lone or not values_of(last):
        return False
    sentence = last.chain.clause.sentence
    values = [each for each in work.checked if each.chain.clause.sentence == sentence and values_of(each)]
    entries = values_of(last)[-1].entries if last.reading.is_vector else values
    ending = written_value(last, work.setting, place=-1)
    has_one_for_each_day = len(entries) == len(work.setting.evidence) > 1
    has_days = sum(piece.has("time") for clause in text.clauses for piece in clause.pieces) > 1
    is_by_days = has_one_for_each_day and (has_days or len(entries) != len(answer.cells))
    return is_by_days and any(is_match(ending, cell, work.model.domain) for cell in answer.cells.values())


def misstates_an_observation(clause: Clause, setting: Setting) -> bool:
    """As "there was no umbrella on day 2" and "the umbrella was seen on all days" may."""
    seen = {each.variable: each.state for each in setting.evidence}
    events = [each for each in clause.pieces if isinstance(each, Mention) and each.is_worded and each.variable in seen]
    is_plain = not has_maths(clause.pieces) and not clause.has("supposition", "negation", "comparison", "except")
    is_plain &= not has_word(clause.pieces, "lacking")
    if not setting.has_times or len(events) != 1 or not is_plain:
        return False
    (event,) = events
    days = [_on_day(event.variable, int(piece.text)) for piece in clause.pieces if piece.has("time")]
    is_of_every_day = clause.has("every") and not clause.has("only") and clause.has("ordinal")
    return any(seen.get(name, event.state) != event.state for name in (seen if is_of_every_day else days))
