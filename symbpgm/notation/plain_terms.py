"""A probability in which every name and state is spelled as declared. Most questions are, and need no parser."""

import re

from symbpgm.notation.names import Vocabulary
from symbpgm.notation.tree import Is, Node, Probability, Var

_EVENT = r' ?([A-Za-z]\w*+|"[^"\\|]++")(?:=(\w++|"[^"\\|]++"))?+ ?'
_EVENTS = rf"{_EVENT}(?:,{_EVENT}){{0,999}}+"
_ONE_EVENT = re.compile(_EVENT, re.ASCII)
_PROBABILITY = re.compile(rf"P\((?P<events>{_EVENTS})(?:\|(?P<given>{_EVENTS}))?\)", re.ASCII)


def plain_probability(source: str, vocabulary: Vocabulary) -> Probability | None:
    """None leaves the text to the parser, which also says what is wrong with it.

    >>> plain_probability("P(A | B=t)", Vocabulary({"A": ("t", "f"), "B": ("t", "f")})).given
    (Is(variable='B', state='t'),)
    """
    found = _PROBABILITY.fullmatch(source)
    if found is None:
        return None
    events = _events(found["events"], vocabulary)
    given = _events(found["given"] or "", vocabulary)
    return None if events is None or given is None else Probability(events, given)


def _events(text: str, vocabulary: Vocabulary) -> tuple[Node, ...] | None:
    events: list[Node] = []
    for typed_name, typed_state in _ONE_EVENT.findall(text):
        name, state = typed_name.strip('"'), typed_state.strip('"')
        states = vocabulary.variables.get(name)
        if states is None or (state and state not in states):
            return None
        events.append(Is(name, state) if state else Var(name))
    return tuple(events)
