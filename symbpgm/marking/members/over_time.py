"""A sequence of states that is told by days."""

from collections.abc import Sequence

from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, is_word
from symbpgm.reading.setting import Setting


def states_over_time(clauses: Sequence[Clause], wanted: Sequence[str], setting: Setting) -> dict[str, str]:
    """The states of "rain on days 1 and 2, and dry on day 3", or of "rain on every day except day 3".

    Each day takes the state that was last named. The result is empty unless every day gets one beyond doubt.
    """
    by_time = {"".join(filter(str.isdecimal, name)): name for name in wanted}
    if len(by_time) != len(wanted):
        return {}
    states: dict[str, str] = {}
    state = None
    for clause in clauses:
        named = _states_in_words(clause, wanted)
        first = min(named, default=0)
        state = named.get(first, state)
        if not state or clause.has("negation", "alternative"):
            return {}
        for place, piece in enumerate(clause.pieces):
            if place in named and place != first:
                state = named[place]
            elif piece.has("except"):
                opposite = setting.opposite(tree.Is(wanted[0], state))
                state = opposite.state if opposite else state
            elif is_word(piece, "alone"):
                opposite = setting.opposite(tree.Is(wanted[0], state))
                states = (dict.fromkeys(wanted, opposite.state) if opposite else {}) | states
            elif piece.has("every"):
                states = dict.fromkeys(wanted, state) | states
            elif isinstance(piece, Maths) or piece.has("time"):
                times = piece.text.split(",")
                # In "day 1 rain day 2 dry" each state follows its day, and would be given to the wrong one.
                days_come_first = place < first and len(named) > 1
                if days_come_first or not all(time in by_time for time in times):
                    return {}
                states |= {by_time[time]: state for time in times}
    return states if len(states) == len(wanted) else {}


def _states_in_words(clause: Clause, wanted: Sequence[str]) -> dict[int, str]:
    """The states that a clause names in everyday words, by their places."""
    return {
        place: piece.state
        for place, piece in enumerate(clause.pieces)
        if isinstance(piece, Mention) and piece.is_worded and piece.state and piece.variable in wanted
    }
