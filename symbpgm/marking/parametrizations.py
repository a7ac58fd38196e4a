"""Words after a named distribution that say what its parameters are: "(mean, sd)", or "for (red, blue, green)"."""

import re
from dataclasses import replace

from symbpgm.answers.base import Reading
from symbpgm.answers.named import WrittenMember, written_member
from symbpgm.marking.checked import Checked
from symbpgm.marking.found import Found
from symbpgm.marking.work import Work
from symbpgm.model.model import Model
from symbpgm.reading.pieces import has_maths
from symbpgm.reading.shorthand import NamedDistribution
from symbpgm.support.wording import say

_OTHER_PARAMETERS = ("scale", "deviation", "precision")


def with_its_parametrization(found: Found, work: Work, model: Model) -> Found:
    """`model` is the question's own, which has the states."""
    own = (each for each in work.checked if each.chain.clause in found.clauses)
    named = [each for each in own if isinstance(each.chain.sides[-1].formula, NamedDistribution)]
    if not named:
        return found
    if _names_another_parameter(named[-1], work):
        return replace(found, objection=say("name-the-parameters"))
    chain = named[-1].chain
    from_its_name_on = chain.clause.segment.text[chain.clause.pieces[chain.place].start :]
    return replace(
        found, answers=[_in_the_order_of_the_states(each, from_its_name_on, model) for each in found.answers]
    )


def _names_another_parameter(checked: Checked, work: Work) -> bool:
    """With no value of its own after it, such a word is about one of those in the bracket."""
    chain = checked.chain
    sentence = work.clauses_of(chain.clause.sentence)
    later = chain.clause.pieces[chain.place + 1 :]
    later += (piece for clause in sentence[sentence.index(chain.clause) + 1 :] for piece in clause.pieces)
    places = (place for place, piece in enumerate(later) if piece.has(*_OTHER_PARAMETERS))
    return any(not has_maths(later[place:]) for place in places)


def _in_the_order_of_the_states(given: Reading, text: str, model: Model) -> Reading:
    """The parameters of a Dirichlet go by their labels, where every state has one."""
    if not isinstance(given, WrittenMember) or given.family != "dirichlet":
        return given
    words = list(dict.fromkeys(re.findall(r"[^\W\d]\w*", text)))
    for states in model.variables.values():
        labels = [word for word in words if word in states]
        if len(labels) == len(states) == len(given.parameters):
            by_state = dict(zip(labels, given.parameters, strict=True))
            return written_member(given.family, [by_state[state] for state in states])
    return given
