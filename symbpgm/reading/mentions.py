"""Events in words: "no burglary", "the sprinkler is off", "grade A", "high", "¬b"."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Is
from symbpgm.reading.cues import grammar_words, is_chinese
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, has_maths, is_word, last_of, touch
from symbpgm.reading.setting import Setting

_MOST_BETWEEN = 3
_LONGEST_LIST = 20
_LONGEST_SYMBOL = 2
"""A longer name, such as Rain, is also a word."""
_NEGATING_SIGNS = ("¬", "~", "!", "-")


def with_states(pieces: Sequence[Piece], setting: Setting) -> list[Piece]:
    """With each variable joined to the words that give its state, and each state that stands alone given its variable."""
    found: list[Piece] = []
    place = 0
    while place < len(pieces):
        piece = pieces[place]
        end = place + 1
        if isinstance(piece, Mention):
            if piece.state is None:
                piece, end = _with_state(piece, pieces, place + 1, found, setting)
                its_state = pieces[place + 1 : end]
                if _may_be_of_several(its_state):
                    _share_state(piece, pieces[max(0, place - _LONGEST_LIST) : place], found, setting)
            piece = _with_negation(piece, found, setting)
        found.append(piece)
        place = end
    last_named: str | None = None
    for place in range(len(found)):
        found[place] = piece = _lone_state(found, place, last_named, setting)
        last_named = piece.variable if isinstance(piece, Mention) else last_named
    found = _with_both_and_neither(_with_lone_states_denied(found, pieces, setting), setting)
    return _with_probably_as_a_claim(found) if setting.asks_for_a_table else found


def _with_probably_as_a_claim(pieces: Sequence[Piece]) -> list[Piece]:
    """Beside a table, "probably dry" says which state is the likeliest. It hedges no value."""
    found = list(pieces)
    for place, (word, event) in enumerate(itertools.pairwise(pieces)):
        if is_word(word, "probably") and isinstance(event, Mention) and event.state:
            found[place] = Word(word.text, word.start, word.end, frozenset({"filler"}))
    return found


def _with_lone_states_denied(found: Sequence[Piece], pieces: Sequence[Piece], setting: Setting) -> list[Piece]:
    """With "not worn" as the other state. A state that stands alone was no event when the denials were first read."""
    words = {piece.start for piece in pieces if isinstance(piece, Word)}
    denied: list[Piece] = []
    for piece in found:
        is_lone = isinstance(piece, Mention) and piece.start in words and setting.wants_numbers
        denied.append(_with_negation(piece, denied, setting) if is_lone and isinstance(piece, Mention) else piece)
    return denied


def _with_both_and_neither(pieces: list[Piece], setting: Setting) -> list[Piece]:
    """In a table over two true/false variables, "both", "neither" and "only rain" each name a row."""
    truths = {name: truth for name in setting.asked if (truth := true_and_false(setting.model.variables[name]))}
    if not setting.asks_for_a_table or not len(truths) == len(setting.asked) == 2:
        return pieces
    found: list[Piece] = []
    for place, piece in enumerate(pieces):
        beside = (at(pieces, place + 1), at(pieces, place - 1))
        named = next((each.variable for each in beside if isinstance(each, Mention)), None)
        is_a_label = beside[0].is_sign(":", "=", "→", "->") or isinstance(beside[0], Maths)
        if is_word(piece, "both", "neither") and is_a_label and not named:
            states = {name: true if is_word(piece, "both") else false for name, (true, false) in truths.items()}
        elif is_word(piece, "alone") and named in truths:
            states = {name: false for name, (_, false) in truths.items() if name != named}
        else:
            found.append(piece)
            continue
        found += [Mention(piece.text, piece.start, piece.end, *event, is_worded=True) for event in states.items()]
    return found


def _may_be_of_several(its_state: Sequence[Piece]) -> bool:
    """As "are true" is. A Chinese verb has no plural."""
    has_a_chinese_verb = len(its_state) > 1 and is_chinese(its_state[0].text) and _links_to_a_state(its_state[0])
    says_all = any(is_word(each, "all") for each in its_state)
    return any_has(its_state, "plural") or has_maths(its_state) or says_all or has_a_chinese_verb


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
    """The state of the variable that the piece names. The article "a" is not the grade A."""
    if isinstance(piece, Mention):
        return piece.state if piece.variable == variable else None
    is_article = piece.text in grammar_words("one-letter-article") and (piece.text.islower() or piece.has("filler"))
    is_a_ratio = "/" in piece.text and piece.text.strip('"') not in setting.model.variables[variable]  # 50/50 is not 1
    if is_article or is_a_ratio or not piece.text:
        return None
    return setting.state_of(variable, piece.text.strip('"'))


def _with_state(
    mention: Mention, pieces: Sequence[Piece], place: int, earlier: list[Piece], setting: Setting
) -> tuple[Mention, int]:
    """The mention with its state, if it is given one, and the place of the piece after it.

    The state may follow, or come first as in "high SAT", where it is taken from the earlier pieces.
    """
    if found := _with_following_state(mention, pieces, place, setting):
        return found
    before = last_of(earlier)
    may_be_its_state = isinstance(before, Word) and not before.has("negation", "filler", "copula")
    state = _state_in(before, mention.variable, setting) if may_be_its_state else None
    if state:
        earlier.pop()
        return replace(mention, state=state, start=before.start), place
    truth = true_and_false(setting.model.variables[mention.variable])
    if truth and _names_an_event(mention, before) and not _is_given_a_number(pieces, place, setting):
        return replace(mention, state=truth[0]), place
    return mention, place


def _is_given_a_number(pieces: Sequence[Piece], place: int, setting: Setting) -> bool:
    """As in "Bob is 4" and "b = c = 0". The variable is then not true just for being named."""
    value = at(pieces, place + 1) if _links_to_a_state(at(pieces, place)) else at(pieces, place)
    is_a_whole_number = isinstance(value, Maths) and value.text.lstrip("= ").isdecimal()
    is_equated_to_another = at(pieces, place).is_sign("=") and isinstance(value, Mention)
    return (
        (is_a_whole_number or is_equated_to_another)
        and bool(setting.asked)
        and not setting.wants_numbers
        and not setting.has_times
    )


def _with_following_state(
    mention: Mention, pieces: Sequence[Piece], place: int, setting: Setting
) -> tuple[Mention, int] | None:
    """As in "grade of C", "the sprinkler is not on" and "rain is not"."""
    variable = mention.variable
    truth = true_and_false(setting.model.variables[variable])
    following = at(pieces, place)
    equated = following.text.removeprefix("=").strip() if following.text.startswith("=") else None
    if is_chinese(mention.text) and equated in setting.model.variables[variable]:
        return replace(mention, state=equated, end=following.end), place + 1  # 卡住=0
    denial: int | None = None
    for index in range(place, place + _MOST_BETWEEN + 1):
        piece = at(pieces, index)
        if _opens_the_other_side_of_odds(pieces, index) or _signs_the_next_name(pieces, index):
            break
        ends_there = _ends_an_event(pieces, index + 1, setting)
        may_be_a_state = _may_be_a_state(piece, setting, is_linked=index > place, ends_there=ends_there)
        may_be_a_state |= is_word(piece, "switched-off") and piece.text in setting.model.variables[variable]
        is_the_next_day = index == place and isinstance(piece, Mention) and setting.has_times  # "rain dry rain"
        state = _state_in(piece, variable, setting) if may_be_a_state and not is_the_next_day else None
        if truth and denial is not None and isinstance(piece, Mention) and piece.variable == variable:
            state = state or truth[0]  # "the grass is not wet"
        if state:
            event = Is(variable, state) if denial is None else setting.opposite(Is(variable, state))
            if event:
                return replace(mention, state=event.state, end=piece.end), index + 1
        if truth and mention.is_worded and piece.text.lower() in grammar_words("denial-after-a-name"):
            denial = index
        elif not _links_to_a_state(piece) and not _is_an_article_after_a_verb(pieces, index):
            break
    if denial is None or not truth:
        return None
    denied = at(pieces, denial + 1)
    if isinstance(denied, Maths) or is_word(denied, "enough"):
        return None  # "rain is not 0.3" denies a value, and no event
    return replace(mention, state=truth[1]), denial + 1


def _ends_an_event(pieces: Sequence[Piece], place: int, setting: Setting) -> bool:
    """Whether a sign stands there, an "and", or the next variable with its state, as in "Rain no Traffic heavy"."""
    piece, following = at(pieces, place), at(pieces, place + 1)
    if isinstance(piece, Mention):
        return isinstance(following, Word | Maths) and following.text in setting.model.variables[piece.variable]
    return not isinstance(piece, Word | Maths) or piece.has("conjunction")


def _signs_the_next_name(pieces: Sequence[Piece], index: int) -> bool:
    """As the minus of "+c -s" does."""
    sign, following = at(pieces, index), at(pieces, index + 1)
    return sign.is_sign("+", "-") and isinstance(following, Mention) and touch(sign, following)


def _opens_the_other_side_of_odds(pieces: Sequence[Piece], index: int) -> bool:
    """As the "no" of "rain : no rain" does."""
    denies_an_event = at(pieces, index).has("negation") and isinstance(at(pieces, index + 1), Mention)
    return denies_an_event and at(pieces, index - 1).is_sign(":")


def _may_be_a_state(piece: Piece, setting: Setting, *, is_linked: bool, ends_there: bool) -> bool:
    """Whether a piece after a name may be its state. It is linked if a word such as "is" stands between them."""
    if isinstance(piece, Maths):
        # After "burglary is", a 0 or a 1 may be its probability.
        return (is_linked or ends_there) and not setting.wants_numbers
    if piece.text in grammar_words("state-only-after-a-link"):
        return is_linked or ends_there
    return piece.text not in grammar_words("link-and-no-state")


def _links_to_a_state(piece: Piece) -> bool:
    is_a_small_word = piece.text.lower() in grammar_words("link-to-a-state")
    return is_a_small_word or piece.has("copula", "plural") or is_word(piece, "all") or piece.is_sign(":", "=")


def _is_an_article_after_a_verb(pieces: Sequence[Piece], index: int) -> bool:
    """As in "the father is a carrier"."""
    return is_word(at(pieces, index), "article") and at(pieces, index - 1).has("copula")


def _names_an_event(mention: Mention, before: Piece) -> bool:
    """Whether a true/false variable stands for its being true, as in "rain", b and +B, and not for itself, as B does."""
    is_its_symbol = mention.text == mention.variable and len(mention.variable) <= _LONGEST_SYMBOL
    is_signed = before.is_sign("+", *_NEGATING_SIGNS) and _is_attached(before, mention)
    return mention.is_worded or not is_its_symbol or is_signed


def _is_attached(sign: Piece, mention: Mention) -> bool:
    """Only ¬ may stand apart from its variable, since it is never punctuation."""
    return touch(sign, mention) or sign.is_sign("¬")


def _with_negation(mention: Mention, earlier: list[Piece], setting: Setting) -> Mention:
    """The opposite event, where "no" or ¬ comes just before. That word is taken from the earlier pieces."""
    opposite = setting.opposite(Is(mention.variable, mention.state)) if mention.state else None
    if opposite is None or "=" in mention.text:
        return mention
    for back in range(1, _MOST_BETWEEN + 1):
        piece = at(earlier, len(earlier) - back)
        is_attached = back == 1 and _is_attached(piece, mention)
        if is_attached and _ends_in_hyphen(earlier):
            continue  # "non-smoker"
        if piece.has("negation") or is_word(piece, "forgoing") or (is_attached and piece.is_sign(*_NEGATING_SIGNS)):
            del earlier[-back:]
            return replace(mention, state=opposite.state, start=piece.start)
        if piece.text.lower() not in grammar_words("between-denial-and-event"):
            break
    return mention


def _ends_in_hyphen(pieces: Sequence[Piece]) -> bool:
    before = at(pieces, len(pieces) - 2)
    return last_of(pieces).is_sign("-") and isinstance(before, Word | Mention) and touch(before, pieces[-1])


def _lone_state(pieces: Sequence[Piece], place: int, last_named: str | None, setting: Setting) -> Piece:
    """The piece at that place, as an event if it is a state of a variable that is asked about: "high: 0.3".

    Where several have such a state, it is of the one that was last named.
    """
    piece = pieces[place]
    before, after = at(pieces, place - 1), at(pieces, place + 1)
    if not isinstance(piece, Word) or not setting.asked or _is_only_a_small_word(piece, after, setting):
        return piece
    opens_its_clause = place == 1 or at(pieces, place - 2).is_sign(",", ";")
    is_concluded = opens_its_clause and before.has("conclusion") and after.text.startswith((":", "="))  # "so low: 0.3"
    if before.text.lower() in grammar_words("degree") and len(piece.text) > 1 and not is_concluded:
        return piece
    is_a_label = after.is_sign(":", "=", "→", "->") or isinstance(after, Maths)
    is_a_label |= before.is_sign("(", "[", ",") and after.is_sign(",", ")", "]") and _is_in_a_header(pieces, place)
    is_on_or_off = piece.text.lower() in (*grammar_words("switched-on"), *grammar_words("switched-off"))
    is_an_ordinary_word = is_on_or_off or piece.has("negation", "opening-correction") or _is_an_adverb(piece, after)
    if is_an_ordinary_word and not is_a_label and not _is_given_a_chance(pieces, place):
        return piece
    if len(piece.text) == 1 and after.text.replace(" ", "").startswith(("=[", "=<")):
        return piece  # it names a vector or a matrix
    word = piece.text.strip('"')
    event = setting.lone_state(word)
    if event is None and last_named and (state := setting.state_of(last_named, word)):
        event = Is(last_named, state)
    heads_a_row = place == 0 and after.is_sign(":") and setting.is_probability and not setting.has_times
    may_be_meant = event is not None and (event.variable in setting.asked or heads_a_row)
    if event is None or not may_be_meant or _is_equated_to_one_name(pieces, place):
        return piece
    return Mention(piece.text, piece.start, piece.end, event.variable, event.state, is_worded=True)


def _is_only_a_small_word(word: Word, after: Piece, setting: Setting) -> bool:
    """A model may have a state called "ok". In "ok so it is 0.3" it is still none."""
    is_a_state = any(word.text in setting.model.variables[name] for name in setting.asked)
    may_be_its_name = is_a_state and is_word(word, "agreeing") and not is_word(after, "going-on-from-it")
    return word.has("filler", "copula") and not may_be_its_name


def _is_an_adverb(piece: Piece, after: Piece) -> bool:
    """As the 真 of 真没有小偷 is, which means "really"."""
    return is_word(piece, "really") and isinstance(after, Word | Mention) and not after.has("quantity", "copula")


def _is_equated_to_one_name(pieces: Sequence[Piece], place: int) -> bool:
    """As "easy" is in L = easy, though it is no state of L. In "D, I = easy, high" it goes with the first name."""
    earlier, joint, name, sign = (at(pieces, place - back) for back in (4, 3, 2, 1))
    ends_a_list = joint.is_sign(",") and isinstance(earlier, Mention) and earlier.state is None
    return sign.is_sign("=") and isinstance(name, Mention) and not name.is_worded and not ends_a_list


def _is_in_a_header(pieces: Sequence[Piece], place: int) -> bool:
    """As "off" is in "(off, on) = (0.3, 0.7)"."""
    pairs = itertools.pairwise(pieces[place : place + 2 * _LONGEST_LIST])
    return any(piece.is_sign(")", "]") and following.text.startswith(("=", "≈")) for piece, following in pairs)


def _is_given_a_chance(pieces: Sequence[Piece], place: int) -> bool:
    """As "off" is in "and off with probability 0.7"."""
    opens_a_part = at(pieces, place - 1).has("conjunction") or at(pieces, place - 1).is_sign(",")
    following = (
        piece for piece in pieces[place + 1 : place + 1 + _MOST_BETWEEN] if not piece.has("filler", "quantity")
    )
    return opens_a_part and isinstance(next(following, None), Maths)
