"""Whether the words beside a probability tell of the event that is asked about, under the evidence that is given."""

import itertools
import re
from collections.abc import Sequence

from symbpgm.marking.texts import ReadText
from symbpgm.marking.unread_terms import has_a_doubtful_name
from symbpgm.marking.written_values import has_a_term
from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, is_chinese, kinds_of
from symbpgm.reading.negation import back_to_the_colon
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, has_maths, is_a_denial, is_word, last_of
from symbpgm.reading.setting import MOST_STATES_SEARCHED, Setting
from symbpgm.reading.strange_words import is_of_a_story

_LONGEST_SYMBOL = 2
_REACH_OF_A_DENIAL = 2
_A_BRACKET = re.compile(r"\(|\bPr?\[")


def is_of_something_else(clause: Clause, text: ReadText) -> bool:
    setting = text.work.setting
    if not setting.is_probability:
        return False
    if _is_put_under_other_evidence(clause, text) or _is_named_as_the_opposite(clause, text):
        return True
    formulas = [piece.text for piece in clause.pieces if isinstance(piece, Maths)]
    ends_in_a_remark = len(formulas) > 1 and formulas[-1].startswith("(") and not setting.asks_for_a_table
    has_a_bracket = any(_A_BRACKET.search(each) for each in (formulas[:-1] if ends_in_a_remark else formulas))
    if has_a_bracket:
        is_of_another_time = _names_another_time(clause, text) and not any(map(has_a_term, text.chains_of(clause)))
        is_misnamed = any(has_a_doubtful_name(each, setting) for each in text.chains_of(clause))
        return is_of_another_time or is_misnamed or _is_reversed(clause, text)
    checks = (
        _names_another_event,
        _has_a_loose_denial,
        _names_another_state_of_the_evidence,
        _tells_of_an_unknown_event,
        _names_another_time,
        _gives_the_chance_of_the_evidence,
        _has_another_condition,
        _is_reversed,
        _puts_the_asked_first,
    )
    return any(check(clause, text) for check in checks)


def _worded_events(pieces: Sequence[Piece]) -> list[Mention]:
    return [piece for piece in pieces if isinstance(piece, Mention) and piece.state and _is_in_words(piece)]


def _is_in_words(event: Mention) -> bool:
    """As "the father is a carrier" is, where the variable's own name is Father."""
    is_named_by_a_word = len(event.variable) > _LONGEST_SYMBOL or is_chinese(event.variable)
    return event.is_worded or (is_named_by_a_word and "=" not in event.text)


def _is_put_under_other_evidence(clause: Clause, text: ReadText) -> bool:
    """As in "0.079, given G=A", "0.28 if only John calls" and "0.88 before seeing the umbrella"."""
    setting = text.work.setting
    sentence = text.work.clauses_of(clause.sentence)
    following = sentence[sentence.index(clause) + 1 :][:1]
    last_value = max((place for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths)), default=0)
    from_the_condition_on = list(
        itertools.dropwhile(lambda piece: not _may_open_one(piece), clause.pieces[last_value:])
    )
    conditions = [from_the_condition_on, *(each.pieces for each in following if not has_maths(each.pieces))]
    return not setting.asks_for_a_table and any(_is_other_evidence(words, setting) for words in conditions)


def _may_open_one(piece: Piece) -> bool:
    return piece.has("conditioning") or is_word(piece, "conditioning-clause") or is_word(piece, "too-early")


def _is_other_evidence(words: Sequence[Piece], setting: Setting) -> bool:
    if not _may_open_one(at(words, 0)):
        return False
    events = [piece for piece in words if isinstance(piece, Mention) and piece.state]
    is_another_state = any(setting.stated.get(each.variable, each.state) != each.state for each in events)
    is_too_early = is_word(words[0], "too-early") and any(each.variable not in setting.asked for each in events)
    is_only_a_part = any(is_word(piece, "alone") for piece in words) and len(setting.evidence) > 1
    is_given_itself = is_word(words[0], "conditioning-clause") and any(
        each.variable in setting.asked for each in events
    )
    capitals = {
        piece.text for piece in words if isinstance(piece, Word) and len(piece.text) == 1 and piece.text.isupper()
    }
    has_another_letter = not capitals <= {*setting.stated.values(), "I"}
    return is_another_state or is_too_early or is_only_a_part or is_given_itself or has_another_letter


def _is_named_as_the_opposite(clause: Clause, text: ReadText) -> bool:
    """As p_no_burglary is, where the question has nothing that is false."""
    setting = text.work.setting
    parts = (
        part
        for piece in clause.pieces
        if "_" in piece.text and piece.text.isidentifier()
        for part in piece.text.split("_")
    )
    truths = (true_and_false(setting.model.variables[name]) for name in setting.stated)
    is_all_true = all(truth and truth[0] == state for truth, state in zip(truths, setting.stated.values(), strict=True))
    return is_all_true and not setting.asks_for_a_table and any("negation" in kinds_of(part) for part in parts)


def _names_another_event(clause: Clause, text: ReadText) -> bool:
    """A variable that is not in the question, the opposite of the evidence, or only another state of the one asked."""
    setting = text.work.setting
    assert setting.subject is not None
    events = _worded_events(clause.pieces)
    is_foreign = any(each.variable not in tree.mentioned(setting.subject) for each in events)
    differing = {each.variable for each in events if setting.stated.get(each.variable, each.state) != each.state}
    agreeing = {each.variable for each in events if setting.stated.get(each.variable) == each.state}
    return bool(differing - agreeing) or (is_foreign and not clause.has("summing"))


def _has_a_loose_denial(clause: Clause, text: ReadText) -> bool:
    """As 得不到强推荐信的概率 has. A denial that was not read with its event may turn that round."""
    if text.work.setting.asks_for_a_table:
        return False
    chance = max((place for place, piece in enumerate(clause.pieces) if piece.has("quantity")), default=0)
    if any(map(is_a_denial, back_to_the_colon(clause.pieces[:chance]))):
        return True
    opening = [each for each in text.before(clause)[:1] if not has_maths(each.pieces) and each.role == "plain"]
    pieces = [piece for each in (*opening, clause) for piece in each.pieces]
    denials = (place for place, piece in enumerate(pieces) if is_a_denial(piece))
    return any(_worded_events(pieces[place + 1 : place + 1 + _REACH_OF_A_DENIAL]) for place in denials)


def _names_another_state_of_the_evidence(clause: Clause, text: ReadText) -> bool:
    """As "in snow" does, where rain is given."""
    setting = text.work.setting
    opening = (
        each for each in text.before(clause)[:1] if _opens_a_condition(each.pieces[0]) and not has_maths(each.pieces)
    )
    pieces = (piece for each in (*opening, clause) for piece in each.pieces)
    words = {piece.text.lower() for piece in pieces if isinstance(piece, Word) and not piece.cues}
    words = {word for word in words if is_chinese(word) or (word.isalpha() and len(word) > 1)}
    variables = setting.model.variables
    unsaid = (each.variable for each in setting.evidence if each.state not in words)
    others = {state for name in unsaid for state in variables[name][:MOST_STATES_SEARCHED]}
    others -= {*setting.stated.values(), *(state for name in setting.asked for state in variables[name])}
    return not words.isdisjoint(others)


def _tells_of_an_unknown_event(clause: Clause, text: ReadText) -> bool:
    """As "the chance of arriving on time" does. Such plain words may as well mean the opposite of what is asked."""
    setting = text.work.setting
    sentence = text.work.clauses_of(clause.sentence)
    pieces = [piece for each in sentence for piece in each.pieces]
    if setting.asks_for_a_table or any(isinstance(each, Mention) and each.variable in setting.asked for each in pieces):
        return False
    place = next((place for place, piece in enumerate(clause.pieces) if piece.has("quantity")), None)
    if place is None:
        return False
    before, after = clause.pieces[:place], clause.pieces[place + 1 :]
    if is_word(at(after, 0), "opens-an-event"):
        event = list(itertools.takewhile(lambda piece: not isinstance(piece, Maths), after))
    else:
        is_after_its_event = is_word(last_of(before), "after-an-event") or clause.pieces[place].text.startswith(
            grammar_words("after-an-event")
        )
        event = list(before) if is_after_its_event else []
    return any(isinstance(piece, Word) and not piece.cues and is_of_a_story(piece.text) for piece in event)


def _names_another_time(clause: Clause, text: ReadText) -> bool:
    """As "on day 3 the probability of rain" does, where that of day 2 is asked for."""
    times = {piece.text for piece in clause.pieces if piece.has("time")}
    asked = {digits for name in text.work.setting.asked for digits in re.findall(r"[0-9]+", name)}
    return bool(times and asked) and times.isdisjoint(asked)


def _gives_the_chance_of_the_evidence(clause: Clause, text: ReadText) -> bool:
    """As in "with a burglary, the probability that both call is 0.28", where the calls are the evidence."""
    asked = set(text.work.setting.asked)
    named = {each.variable for each in _worded_events(clause.pieces)}
    is_a_condition = any(map(_opens_a_condition, clause.pieces)) or clause.has("reason")
    names_only_the_evidence = bool(named) and named.isdisjoint(asked) and not is_a_condition
    return clause.has("quantity") and names_only_the_evidence


def _has_another_condition(clause: Clause, text: ReadText) -> bool:
    """Whether its sentence opens with a condition that is not the evidence, as "For an easy course," may."""
    setting = text.work.setting
    opening = next(iter(text.before(clause)), clause)
    if opening is clause or has_maths(opening.pieces) or not _opens_a_condition(opening.pieces[0]):
        return False
    evidence = set(setting.subject.walk()) if setting.subject else set()
    given = {part for part in evidence if isinstance(part, tree.Is) and part.variable not in setting.asked}
    return any(tree.Is(each.variable, each.state or "") not in given for each in _worded_events(opening.pieces))


def _opens_a_condition(piece: Piece) -> bool:
    return piece.has("conditioning") or is_word(piece, "before-a-condition")


def _is_reversed(clause: Clause, text: ReadText) -> bool:
    """Whether what is asked is put as the condition: "60% of those with a cavity have a toothache"."""
    setting = text.work.setting
    observed = {each.variable for each in setting.evidence}
    mentions = [(place, each.variable) for place, each in enumerate(clause.pieces) if isinstance(each, Mention)]
    names_the_evidence = not observed.isdisjoint(name for _, name in mentions)
    if not observed:
        return False
    for place, piece in enumerate(clause.pieces):
        is_a_share_of = piece.has("genitive") and piece.text.isascii() and has_maths([at(clause.pieces, place - 1)])
        follows_the_value = has_maths(clause.pieces[:place]) and not has_maths(clause.pieces[place:])
        follows_its_chance = any_has(clause.pieces[:place], "quantity") and not setting.has_times
        if names_the_evidence:
            opens_one = is_a_share_of or _opens_a_condition(piece)
        else:
            # "The chance that both call when it rains"
            opens_one = piece.has("conditioning") and (follows_the_value or follows_its_chance)
        if opens_one:
            condition = next((name for later, name in mentions if later > place), None)
            return condition in {*setting.stated, *setting.asked} - observed
    return False


def _puts_the_asked_first(clause: Clause, text: ReadText) -> bool:
    """With no word such as "given", what comes first is the condition: "a smart student gets a C"."""
    setting = text.work.setting
    observed = {each.variable: each.state for each in setting.evidence}
    clauses = [each for each in (*text.before(clause), clause) if each is clause or not has_maths(each.pieces)]
    pieces = [piece for each in clauses if each.role != "aside" for piece in each.pieces]

    def is_the_evidence(piece: Piece) -> bool:
        if isinstance(piece, Mention):
            return piece.variable in observed and _is_in_words(piece)
        return (
            piece.text.isupper() or (is_chinese(piece.text) and len(piece.text) > 1)
        ) and piece.text in observed.values()

    asked = [
        place for place, piece in enumerate(pieces) if isinstance(piece, Mention) and piece.variable in setting.asked
    ]
    evidence = [place for place, piece in enumerate(pieces) if is_the_evidence(piece)]
    if not asked or not evidence or setting.asks_for_a_table:
        return False
    if asked[0] < evidence[0]:
        is_the_population = any(is_word(piece, "opens-a-population") for piece in pieces[: asked[0]][-3:])
        return is_the_population or not any(
            is_word(piece, "opens-a-condition") for piece in pieces[asked[0] : evidence[0]]
        )
    is_a_condition = any(map(_opens_a_condition, pieces[evidence[-1] : asked[-1]]))
    return is_a_condition and not any(is_word(piece, "opens-a-condition") for piece in pieces[: evidence[0]])
