"""Events in words: "no burglary", "the sprinkler is off", "grade A", "high", "¬b"."""

from collections.abc import Sequence
from dataclasses import replace

from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Is
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at
from symbpgm.reading.setting import Setting

_MOST_BETWEEN = 3
_LONGEST_LIST = 20


def with_states(pieces: Sequence[Piece], setting: Setting) -> list[Piece]:
    """With each variable joined to the words that give its state, and each state that stands alone given its variable."""
    found: list[Piece] = []
    place = 0
    while place < len(pieces):
        piece = pieces[place]
        place += 1
        if isinstance(piece, Mention):
            if piece.state is None:
                start = place
                piece, place = _with_state(piece, pieces, place, found, setting)
                if place > start and any_has(pieces[start:place], "plural"):
                    _share_state(piece, pieces[max(0, start - 1 - _LONGEST_LIST) : start - 1], found, setting)
            found.append(_with_negation(piece, found, setting))
        else:
            found.append(piece)
    return [_lone_state(found, place, setting) for place in range(len(found))]


def _share_state(last: Mention, before: Sequence[Piece], found: list[Piece], setting: Setting) -> None:
    """In "Alice and Debbie are 0", the state is that of every name in the list."""
    for back in range(2, len(before) + 1, 2):
        joint, listed, earlier = before[1 - back], before[-back], at(found, len(found) - back)
        is_joined = joint.has("conjunction") or joint.is_sign(",")
        is_bare = isinstance(listed, Mention) and listed.state is None and earlier.start == listed.start
        if not (is_joined and is_bare and isinstance(earlier, Mention)):
            return
        if last.state in setting.model.variables[earlier.variable]:
            found[-back] = replace(earlier, state=last.state)


def _state_in(piece: Piece, variable: str, setting: Setting) -> str | None:
    is_article = piece.text == "a" or (piece.has("filler") and piece.text == "A")
    if isinstance(piece, Mention):
        return piece.state if piece.variable == variable else None
    return None if is_article or not piece.text else setting.state_of(variable, piece.text.strip('"'))


def _with_state(
    mention: Mention, pieces: Sequence[Piece], place: int, earlier: list[Piece], setting: Setting
) -> tuple[Mention, int]:
    """The state may follow, as in "grade of C" and "rain is not", or come first, as in "high SAT"."""
    variable = mention.variable
    truth = true_and_false(setting.model.variables[variable])
    is_negated = False
    for index in range(place, place + _MOST_BETWEEN + 1):
        piece = at(pieces, index)
        is_linked = index > place
        # After "burglary is", a 0 or a 1 may be its probability.
        may_be_a_value = isinstance(piece, Maths) and (setting.wants_numbers or not is_linked)
        is_a_mere_word = piece.text in ("是", "on", "off", "no") and not (is_linked and piece.text != "是")
        if piece.has("negation") and isinstance(at(pieces, index + 1), Mention) and pieces[index - 1].is_sign(":"):
            break  # the "no" of "rain : no rain"
        if not may_be_a_value and not is_a_mere_word and (state := _state_in(piece, variable, setting)):
            event = setting.opposite(Is(variable, state)) if is_negated else Is(variable, state)
            if event:
                return replace(mention, state=event.state, end=piece.end), index + 1
        if piece.text.lower() in ("not", "不", "没", "没有", "未") and truth and mention.is_worded:
            is_negated = True
            negation = index
        elif not (
            piece.has("copula", "plural")
            or piece.is_sign(":", "=")
            or piece.text.lower() in ("of", "as", "to", "does", "did")
        ):
            break
    if is_negated and truth and not isinstance(at(pieces, negation + 1), Maths):
        return replace(mention, state=truth[1]), negation + 1
    may_be_its_state = earlier and isinstance(earlier[-1], Word) and not earlier[-1].has("negation", "filler", "copula")
    if may_be_its_state and (state := _state_in(earlier[-1], variable, setting)):
        return replace(mention, state=state, start=earlier.pop().start), place
    if truth and (mention.is_worded or mention.text != variable or len(variable) > 2):
        return replace(mention, state=truth[0]), place
    if (
        truth
        and earlier
        and earlier[-1].is_sign("¬", "~", "!", "+", "-")
        and (earlier[-1].end == mention.start or earlier[-1].text == "¬")
    ):
        return replace(mention, state=truth[0]), place
    return mention, place


def _with_negation(mention: Mention, earlier: list[Piece], setting: Setting) -> Mention:
    """The opposite event, where "no" or ¬ comes just before. That word is taken from the earlier pieces."""
    opposite = setting.opposite(Is(mention.variable, mention.state)) if mention.state else None
    if opposite is None or "=" in mention.text:
        return mention
    for back in range(1, _MOST_BETWEEN + 1):
        piece = at(earlier, len(earlier) - back)
        is_attached = back == 1 and (piece.end == mention.start or piece.is_sign("¬"))
        is_hyphen = (
            piece.is_sign("-") and is_attached and at(earlier, len(earlier) - 2).end == piece.start and len(earlier) > 1
        )
        if piece.has("negation") or (piece.is_sign("¬", "~", "!", "-") and is_attached and not is_hyphen):
            del earlier[-back:]
            return replace(mention, state=opposite.state, start=piece.start)
        if not (
            is_hyphen or piece.text.lower() in ("a", "an", "the", "be", "being", "have", "having", "发生", "有", "会")
        ):
            break
    return mention


def _lone_state(pieces: Sequence[Piece], place: int, setting: Setting) -> Piece:
    piece = pieces[place]
    before, after = at(pieces, place - 1), at(pieces, place + 1)
    if not isinstance(piece, Word) or not setting.asked or piece.has("filler", "copula"):
        return piece
    is_a_label = after.is_sign(":", "=", "→", "->") or isinstance(after, Maths)
    is_ordinary = piece.has("negation", "opening-correction") or piece.text.lower() in ("on", "off")
    if (is_ordinary and not is_a_label) or before.text.lower() in ("too", "very", "so", "quite", "how"):
        return piece
    event = setting.lone_state(piece.text.strip('"'))
    if event is None or event.variable not in setting.asked:
        return piece
    return Mention(piece.text, piece.start, piece.end, event.variable, event.state, is_worded=True)
