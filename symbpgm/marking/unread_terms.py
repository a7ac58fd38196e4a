"""A probability in words that the grammar could not read, as P(burglary | both call), is only a name for its value.

It may name the answer only if its words fit the question. Otherwise it may be any other probability.
"""

import re
from collections.abc import Iterator, Sequence

from symbpgm.marking.checked import Checked
from symbpgm.notation import tree
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.pieces import Mention, Piece, Word, any_has
from symbpgm.reading.scanning import scan
from symbpgm.reading.setting import MOST_STATES_SEARCHED, Setting
from symbpgm.reading.strange_words import is_of_a_story, strange_words

_SIDES_OF_THE_BAR = re.compile(r"(?:P|p|Pr)[(\[]([^|)\]]*)(?:\|([^)\]]*))?")
_OF_ANY_EVENT = ("answer", "quantity", "other-quantity", "yes", "truth")


def has_a_doubtful_name(checked: Checked, setting: Setting) -> bool:
    for event, condition in _unread_terms(checked, setting):
        if not _is_what_is_asked(event, setting) or not _is_the_evidence(condition, setting):
            return True
    return False


def _unread_terms(checked: Checked, setting: Setting) -> Iterator[tuple[list[Piece], list[Piece]]]:
    for name in checked.names:
        sides = _SIDES_OF_THE_BAR.match(name.name) if isinstance(name, tree.Apply) else None
        if sides:
            yield scan(sides[1], setting, ()), scan(sides[2] or "", setting, ())


def _is_what_is_asked(event: Sequence[Piece], setting: Setting) -> bool:
    """It names no other variable, and has no word that may tell of another event."""
    named = [piece for piece in event if isinstance(piece, Mention)]
    if any(each.variable not in setting.asked for each in named) or not _are_as_stated(event, setting):
        return False
    other_words = [piece.text for piece in event if isinstance(piece, Word) and not piece.cues]
    if named:
        is_a_joint = (
            any(piece.has("conjunction") or piece.is_sign("&", ",") for piece in event) and len(setting.asked) == 1
        )
        return not is_a_joint and not strange_words(event, set())
    return not any(is_chinese(word) or is_of_a_story(word) for word in other_words) and any_has(event, *_OF_ANY_EVENT)


def _is_the_evidence(condition: Sequence[Piece], setting: Setting) -> bool:
    observed = {each.variable: each.state for each in setting.evidence}
    named = [piece for piece in condition if isinstance(piece, Mention)]
    if (condition and not observed) or any(each.variable not in observed for each in named):
        return False
    words = [piece.text for piece in condition if isinstance(piece, Word) and not piece.cues and len(piece.text) > 1]
    if words and not named and set(words).isdisjoint(observed.values()) and not any_has(condition, "each", "same"):
        return False  # "on time" has only plain words, and may mean anything
    return _are_as_stated(condition, setting) and not strange_words(condition, set(observed.values()))


def _are_as_stated(pieces: Sequence[Piece], setting: Setting) -> bool:
    """No word denies anything, or gives a variable of the question another state."""
    stated = setting.stated
    events = (piece for piece in pieces if isinstance(piece, Mention) and piece.state)
    states = (state for name in stated for state in setting.model.variables[name][:MOST_STATES_SEARCHED])
    other_states = {state.lower() for state in states if state not in stated.values()}
    words = [piece.text for piece in pieces if isinstance(piece, Word) and not piece.cues]
    has_another_state = any(state.startswith(word) for word in words for state in other_states if len(state) > 1)
    is_denied = any_has(pieces, "negation", "reversal")
    return not has_another_state and not is_denied and all(stated.get(e.variable, e.state) == e.state for e in events)
