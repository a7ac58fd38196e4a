"""Finding the answer among the values of a text, where one number or formula is asked for."""

import itertools
from collections.abc import Mapping, Sequence

from symbpgm.answers.value import decimal_of
from symbpgm.marking.candidates import Candidates, Rank
from symbpgm.marking.checked import Checked
from symbpgm.marking.found import Found
from symbpgm.marking.implied_values import implied_value
from symbpgm.marking.other_values import is_accounted_for, is_also_denied
from symbpgm.marking.standing import Standing, objection_to
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term
from symbpgm.notation.tree import Node, Parameter
from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import Text, say


def find_value(work: Work, subject: Node | None) -> Found:
    """The answer is the last value of the first of these kinds that the text has.

    1. A value of the very term that is asked for: "P(b | j) = 0.284".
    2. One that is announced: "the answer is 0.284".
    3. One that opens the text by itself, where all later ones are told of in sentences.
    4. One whose words name the event: "a burglary has 0.284".
    5. One of the highest rank that any has.

    Any other value that is offered as an answer must be right too, and the rest must be accounted for.
    """
    values = Candidates(work, subject)
    explicit = [each for each in values.valued if values.is_about_the_subject(each)]
    ranks = _ranks(values, explicit)
    likely = [each for each, rank in ranks.items() if rank is Rank.LIKELY]
    announced = [each for each in likely if values.standing[each] is Standing.ANNOUNCED]
    best = explicit or announced or _opening(likely, values) or _in_words(likely, values) or _of_the_highest_rank(ranks)
    if not best:
        return implied_value(work, subject) or Found(objection=_why_no_answer(values))

    answer = best[-1]
    chosen = _with_its_rivals(answer, explicit, values)
    found = _found_in(chosen, values)
    if not explicit and not announced:
        found.other_readings = [values.written(each) for each in values.valued]
        is_a_poor_choice = ranks[answer] < Rank.LIKELY and (len(values.valued) > 1 or _is_a_symbol_in_prose(answer))
        if is_a_poor_choice and not any(each.is_false for each in values.valued):
            found.unsure = say("no-answer-found")
    elif not explicit:
        # "In all there are 26 numbers, which leaves 15 free."
        found.other_readings = [values.written(each) for each in values.valued if values.comes_after(each, answer)]
    _add_reservations(found, answer, chosen, values)
    return found


def _is_a_symbol_in_prose(checked: Checked) -> bool:
    """As J is in "whatever J is", and in "for every J"."""
    chain = checked.chain
    is_between_words = bool(chain.before) and bool(chain.after)
    is_quantified = any_has(chain.before, "every", "distributing", "negation")
    return isinstance(checked.head, Parameter) and (is_between_words or is_quantified)


def _ranks(values: Candidates, explicit: Sequence[Checked]) -> dict[Checked, Rank]:
    ranks = {each: values.rank(each) for each in values.valued if each not in explicit}
    return {each: rank for each, rank in ranks.items() if rank is not None}


def _opening(likely: Sequence[Checked], values: Candidates) -> list[Checked]:
    """As in "0.0033. With only the alarm it was 0.37"."""
    if not likely or likely[0].chain.clause.sentence > 0 or likely[0] is not values.work.checked[0]:
        return []
    first, *later = likely
    is_a_bare_count = values.work.counts and all(map(_says_what_is_counted, first.chain.clause.words[1:]))
    is_a_bare_count |= values.work.counts and not first.chain.before and at(first.chain.after, 0).is_sign(":")
    stands_alone = (values.standing[first] is Standing.PLAIN or is_a_bare_count) and not first.chain.context
    are_remarks = all(each.is_lone and each.chain.clause.role != "conclusion" for each in later)
    are_told_of = all(values.standing[each] is Standing.NAMED for each in later)
    return [first] if stands_alone and are_remarks and are_told_of else []


def _says_what_is_counted(piece: Piece) -> bool:
    """As "free parameters" does."""
    return piece.has("quantity") or is_word(piece, "counted")


def _in_words(likely: Sequence[Checked], values: Candidates) -> list[Checked]:
    """Those whose words name the event, unless a calculation comes after them all."""
    in_words = [each for each in likely if values.names_the_event(each)]
    if not in_words:
        return []
    later = (each for each in likely if values.comes_after(each, in_words[-1]))
    has_later_work = any(not each.is_lone or _is_a_concluding_formula(each) for each in later)
    return [] if has_later_work else in_words


def _is_a_concluding_formula(checked: Checked) -> bool:
    return checked.chain.clause.role == "conclusion" and decimal_of(checked.head) is None


def _of_the_highest_rank(ranks: Mapping[Checked, Rank]) -> list[Checked]:
    highest = max(ranks.values(), default=None)
    return [each for each, rank in ranks.items() if rank is highest]


def _why_no_answer(values: Candidates) -> Text | None:
    if values.denied:
        return say("is-denied")
    if any(not has_a_term(each) for each in values.valued):
        return say("no-answer-found")
    return None


def _with_its_rivals(answer: Checked, explicit: Sequence[Checked], values: Candidates) -> list[Checked]:
    """All that is offered as the answer, in the order of the text."""

    def is_offered(checked: Checked) -> bool:
        if checked is answer:
            return True
        if checked in explicit:
            # A true line about the subject, though of rounded numbers, is a step towards the last.
            return checked.is_false or not checked.links
        return values.is_a_rival(checked, answer)

    return list(filter(is_offered, values.valued))


def _found_in(chosen: Sequence[Checked], values: Candidates) -> Found:
    found = Found()
    found.answers = [values.written(each) for each in chosen]
    found.line = chosen[-1].chain.line
    found.clauses = [each.chain.clause for each in chosen]
    objections = (objection_to(each.chain) for each in chosen)
    found.objection = next(filter(None, objections), None)
    is_only_a_guess = len(chosen) == 1 and values.standing[chosen[0]] is Standing.GUESS
    if is_only_a_guess and not found.objection:
        found.objection = say("is-hedged")
    return found


def _add_reservations(found: Found, answer: Checked, chosen: Sequence[Checked], values: Candidates) -> None:
    if _has_another_condition(answer, values.setting):
        found.objection = say("only-under-a-condition")
    if answer.is_lone and is_word(at(answer.chain.after, 0), "other-ones"):
        found.objection = say("is-modified")  # "2 other graphs" are 3 in all
    if values.work.counts and _is_the_count_of_one_table(answer, values):
        found.unsure = say("no-answer-found")
    if answer.chain.may_end_in_remark:
        found.unsure = say("ambiguous-bracket")
    if is_also_denied(values.written(answer), values):
        found.objection = say("two-answers")
    if answer.is_as_it_is_called and sum(bool(each.is_as_it_is_called) for each in values.valued) > 1:
        found.doubt = say("no-answer-found")  # it gives the worth of each action, and chooses none
    last = values.work.checked[-1]
    if last.reading.is_vector and last.chain.clause.role == "conclusion" and not has_a_term(answer):
        found.unsure = say("no-answer-found")  # the answer may be an entry of that
    taken = set(chosen)
    for checked in values.valued:
        if checked not in taken and not is_accounted_for(checked, answer, values):
            found.doubt = say("value-unexplained", value=values.written(checked).node)


def _is_the_count_of_one_table(checked: Checked, values: Candidates) -> bool:
    """As the last is in "A: 4, J: 2", where the sum is still to come."""
    counts = [values.number(each) or 0 for each in values.valued]
    is_no_total = (values.number(checked) or 0) < sum(counts[:-1])
    return checked.is_lone and is_no_total and values.is_of_other_variables(checked)


def _has_another_condition(checked: Checked, setting: Setting) -> bool:
    """As "0.3 if cloudy" has, where the question says nothing of clouds."""
    condition = itertools.dropwhile(lambda piece: not piece.has("supposition"), checked.chain.after)
    events = (piece for piece in condition if isinstance(piece, Mention) and piece.state)
    return setting.is_probability and any(event.variable not in setting.stated for event in events)
