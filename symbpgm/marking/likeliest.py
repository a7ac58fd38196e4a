"""The likeliest states of one variable, against which a remark is held."""

from collections.abc import Sequence

from symbpgm.marking.closeness import approximate
from symbpgm.marking.work import Work
from symbpgm.notation.tree import Is, Node, Probability

MOST_STATES_COMPARED = 20


def likeliest_states(name: str, given: Sequence[Node], work: Work) -> set[str]:
    chances = {}
    for state in work.model.variables[name][:MOST_STATES_COMPARED]:
        term = Probability((Is(name, state),), tuple(given))
        chances[state] = approximate(work.links.value_if_any(term)) or 0
    return {state for state, chance in chances.items() if chance == max(chances.values())}
