"""A path through time that is told in words, as "rain on every day except the third" is, written out state by state."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symbpgm.model.everyday import time_of
from symbpgm.notation.names import quoted
from symbpgm.notation.tree import Is
from symbpgm.reading.cues import LONGEST_PHRASE, grammar_words, lexicon, phrase
from symbpgm.reading.numbers import number_or_ordinal
from symbpgm.reading.pieces import Piece, Sign, is_word, lexemes
from symbpgm.reading.setting import Setting

_LONGEST_TEXT = 2_000
_END_OF_A_CLAUSE = re.compile(r"[ 了以之外*]*(?:$|[\n.,;:!(，。；：！（-])")
_JOINT = r" ?(?:,? ?(?:and|&)|[,，、和与]) ?(?:the |第)?"
_THROUGH = r" ?(?:to|through|[-–~到至]) ?(?:the |day |第)?"


class _Part(NamedTuple):
    """Some days, a state, or a word such as "except". What is none of these parts one path from the next."""

    kind: Literal["days", "the rest", "state", "denial", "except", "only", "other"]
    start: int
    end: int
    days: Sequence[int] = ()
    state: str = ""
    is_worded: bool = False


def with_paths_written_out(source: str, setting: Setting) -> str:
    """Only words that give every day just one state are rewritten. The lines keep their numbers."""
    asks_for_a_path = setting.has_times and not setting.wants_numbers and len(setting.asked) > 1
    if not asks_for_a_path or len(source) > _LONGEST_TEXT:
        return source
    names = {time_of(name): name for name in setting.asked}
    may_run_backwards = any(words in source.lower() for words in grammar_words("path-backwards"))
    if len(names) < len(setting.asked) or may_run_backwards:
        return source
    parts = _parts_of(source, setting, sorted(names))
    runs = [list(run) for is_other, run in itertools.groupby(parts, lambda part: part.kind == "other") if not is_other]
    for run in reversed(runs):
        start, end = run[0].start, run[-1].end
        if _END_OF_A_CLAUSE.match(source, end) and (path := _path_of(run, sorted(names), setting)):
            events = ", ".join(f"{quoted(names[day])}={quoted(path[day])}" for day in sorted(names))
            line_breaks = "\n" * source.count("\n", start, end)
            source = f"{source[:start]} {events}{line_breaks} {source[end:]}"
    return source


def _parts_of(source: str, setting: Setting, every_day: Sequence[int]) -> Iterator[_Part]:
    pieces = lexemes(source)
    taken_up_to = 0
    for place, piece in enumerate(pieces):
        if piece.start < taken_up_to:
            continue
        part = _days_at(source, piece.start, every_day) or _state_at(pieces[place : place + LONGEST_PHRASE], setting)
        part = part or _small_word_at(source, piece)
        if part:
            taken_up_to = part.end
            yield part


def _small_word_at(source: str, piece: Piece) -> _Part | None:
    """None for a word or a sign that only joins the others."""
    for kind in ("denial", "except", "only"):
        if found := _words_for(f"path-{kind}").match(source, piece.start):
            return _Part(kind, *found.span())
    is_a_joint = isinstance(piece, Sign) and piece.text in ",，、:：;；-*→"
    return None if is_a_joint or is_word(piece, "path-joint") else _Part("other", piece.start, piece.end)


@functools.cache
def _words_for(role: str) -> re.Pattern[str]:
    words = sorted(grammar_words(role), key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(words)})(?![a-z])", re.IGNORECASE)


def _state_at(pieces: Sequence[Piece], setting: Setting) -> _Part | None:
    """By the longest phrase that names one."""
    words = list(itertools.takewhile(lambda piece: not isinstance(piece, Sign), pieces))
    for length in range(len(words), 0, -1):
        said = " ".join(piece.text for piece in words[:length])
        if said not in setting.model.variables and (state := _state_called(said, setting)):
            is_worded = not setting.is_state(phrase(said)) and said.lower() not in ("true", "false")
            return _Part("state", words[0].start, words[length - 1].end, state=state, is_worded=is_worded)
    return None


def _state_called(words: str, setting: Setting) -> str | None:
    last = setting.asked[-1]
    meaning = setting.everyday(phrase(words))
    if meaning and meaning.variable == last:
        return meaning.state or setting.state_of(last, "true")
    is_its_name = words.lower() in (*setting.model.variables[last], "true", "false")
    return setting.state_of(last, words) if is_its_name and not words.isdecimal() else None


@functools.cache
def _days_pattern() -> re.Pattern[str]:
    count = rf"(?:\d{{1,2}}(?![\d.]\d)|(?:{'|'.join(lexicon().numerals)})(?![a-z]))"
    ordinal = rf"(?:{'|'.join(grammar_words('ordinals'))})\b"
    more = rf"(?:{_JOINT}|{_THROUGH})"
    day = rf"(?:{'|'.join(grammar_words('unit-of-a-path'))})"
    return re.compile(
        rf"(?P<first>first {count} {day}s|前 ?{count} ?个?{day})"
        rf"|(?P<last>(?:last|final)(?: {count})?(?: {day}s?|\b)|最?后 ?{count} ?个?{day})"
        rf"|(?P<rest>(?:(?:all )?(?:the )?(?:other|remaining)|all|both|every|each|any(?: of the)?)"
        rf"(?: {count})? {day}s?|the rest|otherwise|throughout"
        rf"|(?:其余|其他|剩下的?) ?(?:{count}|几)? ?{day}?|每{day}|{count} ?{day}(?=[都全均]))"
        rf"|(?P<listed>{day}s {count}(?:{more}{count})*|{day} {count}|第 ?{count}(?:{day}?{more} ?{count})* ?个?{day}"
        rf"|{ordinal}(?:{more}{ordinal})*(?: {day}s?)?)",
        re.IGNORECASE,
    )


def _days_at(source: str, start: int, every_day: Sequence[int]) -> _Part | None:
    found = _days_pattern().match(source, start)
    if found is None:
        return None
    told = [day for day in every_day if day > 0]
    numbers = [number for piece in lexemes(found[0]) if (number := number_or_ordinal(piece.text.lower()))]
    if found["rest"]:
        return _Part("the rest", *found.span(), days=range(numbers[0]) if numbers else ())
    if found["first"]:
        return _Part("days", *found.span(), days=range(1, numbers[-1] + 1))
    if found["last"]:
        return _Part("days", *found.span(), days=told[-numbers[-1] :] if numbers else told[-1:])
    is_a_range = len(numbers) == 2 and re.search(_THROUGH, found[0])
    return _Part("days", *found.span(), days=range(numbers[0], numbers[1] + 1) if is_a_range else numbers)


def _path_of(run: Sequence[_Part], every_day: Sequence[int], setting: Setting) -> dict[int, str] | None:
    states = _states_in(run, setting)
    times = [part for part in run if part.kind in ("days", "the rest")]
    if states is None:
        return None
    if not times:
        is_in_words = any(part.is_worded for part in run)  # "t, f, t" is our own notation
        is_a_bare_path = len(states) == len(every_day) and not _is_restricted(run)
        return dict(zip(every_day, states, strict=True)) if is_a_bare_path and is_in_words else None
    if len(states) == 1 and _is_restricted(run):
        times, states = _with_the_other_days(run, times, states[0], setting)
    elif not _take_turns(run):
        return None
    if len(states) != len(times):
        return None
    return _each_day_once(list(zip(times, states, strict=True)), every_day)


def _states_in(run: Sequence[_Part], setting: Setting) -> list[str] | None:
    """A denial turns the state after it round. Alone, as in "and not on day 3", it turns the last one."""
    states: list[str | None] = []
    for before, part, after in zip([None, *run], run, [*run[1:], None], strict=False):
        is_denied = before is not None and before.kind == "denial"
        if part.kind == "state":
            states.append(_opposite(part.state, setting) if is_denied else part.state)
        elif part.kind == "denial" and (after is None or after.kind != "state"):
            named = [each.state for each in run if each.kind == "state" and each.start < part.start]
            states.append(_opposite(named[-1], setting) if named else None)
    return None if None in states else [state for state in states if state]


def _opposite(state: str, setting: Setting) -> str | None:
    event = setting.opposite(Is(setting.asked[0], state))
    return event.state if event else None


def _is_restricted(run: Sequence[_Part]) -> bool:
    return any(part.kind in ("except", "only") for part in run)


def _with_the_other_days(
    run: Sequence[_Part], times: list[_Part], state: str, setting: Setting
) -> tuple[list[_Part], list[str]]:
    """In "rain on all days except day 3" and "dry only on day 3", the other state is left unsaid."""
    kinds = [part.kind for part in run if part.kind not in ("state", "denial")]
    other = _opposite(state, setting)
    if other and kinds in (["only", "days"], ["days", "only"]):
        return [*times, times[0]._replace(kind="the rest", days=())], [state, other]
    if other and kinds == ["the rest", "except", "days"]:
        return times, [state, other]
    if other and kinds == ["except", "days", "the rest"]:
        return times, [other, state]
    return times, []


def _take_turns(run: Sequence[_Part]) -> bool:
    """Whether days and states alternate, so that each state is of the days on the same side of it."""
    told = (part for part in run if part.kind not in ("except", "only"))
    turns = [list(group) for _, group in itertools.groupby(told, lambda part: part.kind in ("state", "denial"))]
    has_an_exception = any(part.kind == "except" for part in run[1:])
    return not has_an_exception and all(len(turn) == 1 or turn[0].kind == "denial" for turn in turns)


def _each_day_once(told: Sequence[tuple[_Part, str]], every_day: Sequence[int]) -> dict[int, str] | None:
    path = {day: state for part, state in told if part.kind == "days" for day in part.days}
    if len(path) < sum(len(part.days) for part, _ in told if part.kind == "days"):
        return None
    for part, state in told:
        if part.kind == "the rest":
            left = [day for day in every_day if day not in path]
            is_miscounted = len(part.days) not in (0, len(left), len(every_day))
            if not left or is_miscounted:
                return None
            path |= dict.fromkeys(left, state)
    return path if sorted(path) == list(every_day) else None
