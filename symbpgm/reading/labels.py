"""Short ways to name a row of a table, or an assignment, spelled out with their variables."""

import functools
import re
from collections.abc import Sequence

from symbpgm.notation.names import Words, quoted, true_and_false
from symbpgm.reading.cues import grammar_words, lexicon
from symbpgm.reading.setting import Setting

_STATE = r"[-+]?\w{1,20}"
_TUPLE = rf"[(\[<] ?({_STATE}(?: ?, ?{_STATE}){{1,30}}) ?[)\]>]"
_NAMES_AND_STATES = re.compile(rf"{_TUPLE} ?= ?{_TUPLE}")
_STATES_ALONE = re.compile(rf"(?<![\w)\]]){_TUPLE}")
_LETTERS_ALONE = re.compile(r"(?<![\w=.^/*(+-])(?:[tfTF]{2,6}|[01]{2,6})(?= ?: | +\.?\d)")
_RUN_OF_EVENTS = re.compile(r"(?<![\w^])(?:[A-Za-z]\d){2,6}(?!\w)")
_ON_A_DAY = re.compile(r"(?<=P\()((?:no )?[a-z]+) on day (\d+)(?= ?[|)])")
_ALL_THE_OBSERVATIONS = re.compile(r"\bP\(O(?: ?\| ?λ)?\)")  # as Rabiner writes the likelihood
_ORDINAL_DAY = re.compile(r"(?i)\b(?:the )?(\w+) day\b")
_FIRST_DAYS = re.compile(r"(?i)\b(?:the )?first (\w+) days\b|前(\w)天")
_TRUTH_SIGN = re.compile(r"= ?(⊤|⊥|\\top|\\bot)")
_NAMES_AND_DIGITS = re.compile(r"\b([A-Za-z]{2,12}) ?= ?([01]{2,12}|[tfTF]{2,12})\b")
_IN_STATE = re.compile(r"\bin state (\w+)")
_TAKES_A_STATE = re.compile(r"(?:(?P<name>[A-Za-z]\w*) ?)?取 ?(?P<state>-?\d) ?的概率(?P<chance>)", re.ASCII)
_TAKES_IT_WITH_A_CHANCE = re.compile(
    r"(?:(?P<name>[A-Za-z]\w*) ?)?以 ?(?P<chance>[\d./%]+) ?的概率取 ?(?P<state>-?\d)", re.ASCII
)
_ARGMAX = re.compile(r"(arg ?max\S{0,20} ?P\([^()]{1,200}\)) ?= ?(\d{1,3})$")
_STAR = re.compile(r"(?<=[\w)])\^?(?:\*|\{\*\})(?= ?[,)=])")
_OPENS_WITH_A_DENIAL = re.compile(r"(?<![\w)] )(?<![\w)])<-(?=[^\W\d].*>)")  # "<-b, +a>" has no arrow
_ARRAY_OF_TRUTHS = re.compile(r"\[ *((?:True|False)(?: +(?:True|False)){1,60}) *\]")  # as numpy prints it
_FIFTY_FIFTY = re.compile(r"(?i)fifty[- ]fifty|(?<![\d.])50[-—]50(?!\d)|五五开|各一半")
_VALUE_FOLLOWS = re.compile(r" ?(?::|=|->|→)? ?\.?\d")
# In "rain 0.3 / dry 0.7" the stroke divides nothing.
_STROKE_BETWEEN_ENTRIES = re.compile(
    r"(?<=[\d%]) [/|] (?=(?:[^\W\d][\w ]{0,20}?(?:=\w+)?|\([\w, ]{1,40}\))(?:: ?| )\.?\d)"
)
# Nor does the dash of "(rain, wet) - 0.3" subtract.
_DASH_BEFORE_AN_ENTRY = re.compile(
    r"((?:^|(?<=[;,] ))[-+¬~!]?(?:[^\W\d]|[(\[])[^.*/+:]{0,40}?) - (?=[\d./]+%?(?:$|[;,] ))"
)
_SIGNED_ROW = re.compile(r"(?<![\w)])((?:[-+][^\W\d]\w*\s*){2,8})(?:[=≈:] ?|(?<= ))(?=\.?\d)")
_AS_ONE_OR_ZERO = re.compile(r"\b(\w+) ?= ?([01])(?= ?[:≈,&]| +\.?\d)")


def with_rows_named(text: str, setting: Setting) -> str:
    """Where A and B are asked about, "(0, 1): 0.3", "01: 0.3" and "a0b1: 0.3" all become "A=0, B=1: 0.3"."""
    is_an_assignment = not setting.wants_numbers
    if setting.asks_for_a_table and not setting.vocabulary.parameters:
        text = _STROKE_BETWEEN_ENTRIES.sub(", ", text)
        text = _DASH_BEFORE_AN_ENTRY.sub(r"\1: ", text)
        text = _SIGNED_ROW.sub(lambda found: ", ".join(re.findall(r"[-+]\w+", found[1])) + ": ", text)
        text = _AS_ONE_OR_ZERO.sub(functools.partial(_true_or_false, setting=setting), text)
    if setting.has_states and not setting.wants_numbers:
        text = _TRUTH_SIGN.sub(lambda found: "= true" if found[1] in ("⊤", "\\top") else "= false", text)
    if setting.has_times:
        text = _with_days_in_figures(text)
        text = _ON_A_DAY.sub(r"\1_\2", text)
        if not setting.vocabulary.variable("O"):
            text = _ALL_THE_OBSERVATIONS.sub("P_O", text)
    if is_an_assignment and setting.asked:
        text = _STAR.sub("", text)
        text = _ARGMAX.sub(lambda found: _with_its_variable(found, setting), text)
        text = _ARRAY_OF_TRUTHS.sub(lambda found: f"[{', '.join(found[1].split())}]", text)
        text = _OPENS_WITH_A_DENIAL.sub("< -", text)
    if len(setting.asked) == 1 and setting.is_probability:
        text = _with_two_states_spelled_out(text, setting)
    if len(setting.asked) < 2 or not (is_an_assignment or setting.asks_for_a_table):
        return text
    text = _RUN_OF_EVENTS.sub(functools.partial(_events_apart, setting=setting), text)
    text = _NAMES_AND_DIGITS.sub(functools.partial(_paired, setting=setting), text) if is_an_assignment else text
    text = _NAMES_AND_STATES.sub(functools.partial(_paired, setting=setting), text)

    def in_order(found: re.Match[str]) -> str:
        words = _items(found[found.lastindex or 0])
        is_a_label = is_an_assignment or _VALUE_FOLLOWS.match(text, found.end())
        events = _events(order, words, setting) if is_a_label else None
        return events or found[0]

    lists_of_names = [names for each in _STATES_ALONE.finditer(text) if _are_names(names := _items(each[1]), setting)]
    order = tuple(lists_of_names[0]) if lists_of_names else setting.asked
    if len(lists_of_names) > 1 or sorted(order) != sorted(setting.asked) or (lists_of_names and is_an_assignment):
        return text
    text = _STATES_ALONE.sub(in_order, text)
    return text if is_an_assignment else _LETTERS_ALONE.sub(in_order, text)


def _with_its_variable(found: re.Match[str], setting: Setting) -> str:
    """The 0 of "argmax P(A) = 0" is a state, and no probability."""
    event = _events(setting.asked, [found[2]], setting)
    return f"{found[1]}: {event}" if event else found[0]


def _true_or_false(found: re.Match[str], setting: Setting) -> str:
    """The R=1 of a row, where the states of R are t and f."""
    name, digit = found.groups()
    states = setting.model.variables[name] if name in setting.asked else ()
    truth = true_and_false(states) if states and digit not in states else None
    return f"{name}={quoted(truth[0] if digit == '1' else truth[1])}" if truth else found[0]


def _with_two_states_spelled_out(text: str, setting: Setting) -> str:
    """ "Fifty-fifty", and "B ~ Bernoulli(0.3)"."""
    (name,) = setting.asked
    for row in (_TAKES_A_STATE, _TAKES_IT_WITH_A_CHANCE):
        text = row.sub(lambda found: _as_a_row(found, setting), text) if setting.asks_for_a_table else text
    text = _IN_STATE.sub(lambda found: _events((name,), [found[1]], setting) or found[0], text)
    if setting.model.sizes[name] == 2 and not re.search(r"\d[./]\d|%", text):
        text = _FIFTY_FIFTY.sub("1/2 each" if setting.asks_for_a_table else "1/2", text)
    truth = true_and_false(setting.model.variables[name])
    if not truth or not setting.asks_for_a_table:
        return text
    pattern = rf"(?:\b{re.escape(name)} ?(?:~|is) ?|^)Bern(?:oulli)?\((?:p ?= ?)?([\d./]+)\)"
    return re.sub(pattern, lambda found: f"{quoted(name)}={quoted(truth[0])}: {found[1]}, otherwise", text)


def _as_a_row(found: re.Match[str], setting: Setting) -> str:
    """In 取 0 的概率 the figure is a state."""
    event = _events(setting.asked, [found["state"]], setting) if found["name"] in (None, *setting.asked) else None
    return f" {event} 的概率 {found['chance']}" if event else found[0]


def _with_days_in_figures(text: str) -> str:
    """
    >>> _with_days_in_figures("rain on the first two days, and sun on the third day")
    'rain on days 1,2, and sun on day 3'
    """

    ordinals = grammar_words("ordinals")

    def the_one(found: re.Match[str]) -> str:
        word = found[1].lower()
        return f"day {ordinals.index(word) + 1}" if word in ordinals else found[0]

    def the_first(found: re.Match[str]) -> str:
        count = lexicon().numerals.get((found[1] or found[2]).lower(), 0)
        return f"days {','.join(str(day + 1) for day in range(count))}" if 1 < count <= len(ordinals) else found[0]

    return _ORDINAL_DAY.sub(the_one, _FIRST_DAYS.sub(the_first, text))


def _items(listed: str) -> list[str]:
    return [item.strip() for item in listed.split(",")] if "," in listed else list(listed)


def _are_names(words: Sequence[str], setting: Setting) -> bool:
    return all(map(setting.vocabulary.variable, words))


def _events(names: Words, words: Sequence[str], setting: Setting) -> str | None:
    """None unless each word is a state of its variable."""
    if len(names) != len(words):
        return None
    states = [_state(name, word, setting) for name, word in zip(names, words, strict=True)]
    if None in states:
        return None
    return ", ".join(f"{quoted(name)}={quoted(str(state))}" for name, state in zip(names, states, strict=True))


def _state(name: str, word: str, setting: Setting) -> str | None:
    """1 and 0 may stand for true and false."""
    truth = true_and_false(setting.model.variables[name])
    by_figure = dict(zip("10", truth or (), strict=False))
    return setting.state_of(name, word) or by_figure.get(word)


def _paired(found: re.Match[str], setting: Setting) -> str:
    """`(A, B) = (0, 1)`, or `AB = 01`."""
    names, words = map(_items, found.groups())
    variables = tuple(variable.name for name in names if (variable := setting.vocabulary.variable(name)))
    events = _events(variables, words, setting) if len(variables) == len(names) else None
    return events or found[0]


def _events_apart(found: re.Match[str], setting: Setting) -> str:
    parts = re.findall(r"..", found[0])
    return ", ".join(parts) if all(map(setting.run_together, parts)) else found[0]
