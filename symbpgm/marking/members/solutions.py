"""Finding the values that a text gives to the unknown of an equation."""

from collections.abc import Sequence

from symbpgm.marking.checked import Checked
from symbpgm.marking.found import Found
from symbpgm.marking.members.listings import Listing, concluding, find_empty_answer
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import written_value
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import any_has, is_word
from symbpgm.support.wording import say


def _gives_a_value(checked: Checked, unknown: tree.Node | None) -> bool:
    """As "p = 1/4" does, or the bare 3/4 of "p = 1/4 or 3/4"."""
    last = checked.reading.formulas[-1]
    is_named = unknown in checked.reading.formulas[:-1]
    return (is_named or checked.is_lone) and tree.is_arithmetic(last) and unknown not in list(last.walk())


def _gives_a_range(clause: Clause) -> bool:
    return clause.has("range-opening") or any(is_word(piece, "after-a-pair", "from") for piece in clause.pieces)


def find_solutions(clauses: Sequence[Clause], work: Work) -> Found:
    """Those of the last sentence that has any, from its "so" on. Which root a text rejects is for a person to say."""
    live = [clause for clause in clauses if clause.is_live]
    unknown = work.setting.subject
    valued = [
        each for each in work.checked if each.chain.clause.is_live and values_of(each) and _gives_a_value(each, unknown)
    ]
    ends_of_a_range = [each for each in valued if each.is_lone and _gives_a_range(each.chain.clause)]
    valued = [each for each in valued if not any_has(each.chain.before, "comparison")]  # "it is at most 0.9"
    named = [each for each in valued if not each.is_lone] or valued
    denies_any = next((each for each in reversed(live) if each.has("none-exists", "nothing")), None)
    if denies_any and all(live.index(each.chain.clause) <= live.index(denies_any) for each in named):
        return Found(
            [[]], line=denies_any.segment.line, clauses=[denies_any], unsure=say("no-answer-found") if named else None
        )
    if not named:
        return find_empty_answer(live)
    last = [each for each in valued if each.chain.clause.sentence == named[-1].chain.clause.sentence]
    listings = concluding([Listing(each.chain.clause, [written_value(each, work.setting)]) for each in last], live)
    given = [each.items[0] for each in listings]
    everything = [written_value(each, work.setting) for each in named]
    found = Found([given], line=named[-1].chain.line, clauses=[each.clause for each in listings])
    found.other_readings = [everything, *([each] for each in everything)]
    if any(clause.polarity != "asserted" or clause.has("negation") for clause in found.clauses):
        found.objection = say("is-hedged")
    if any(each.chain.clause in found.clauses for each in ends_of_a_range):
        found.objection = say("no-answer-found")
    if len(everything) > len(given) or any(clause.has("negation", "except") for clause in live):
        found.unsure = say("no-answer-found")
    return found
