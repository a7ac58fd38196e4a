"""A student's short names for long ones, spelled out: the L of P(L | O) for Late, or the A of "let A be rain"."""

import re
from collections.abc import Iterable, Iterator, Mapping

from symbpgm.notation.names import Words, is_word, quoted, true_and_false
from symbpgm.notation.tree import Is
from symbpgm.reading.cues import grammar_words, kinds_of, plain_words
from symbpgm.reading.implied_words import names_that_are_words, parts_of, parts_of_long_names
from symbpgm.reading.pieces import Mention, Word
from symbpgm.reading.scanning import scan
from symbpgm.reading.setting import Setting

_SHORT_NAME = re.compile(
    r"(?:(?<![A-Za-z\d_\\'’.])|(?<=Σ_)|(?<=sum_))(?P<letters>[A-Za-z]{1,5})(?P<time>_?\d{1,2})?"
    r"(?![A-Za-z\d_(（\[]|['’][a-z]|\.[a-z])(?: ?= ?(?P<state>[A-Za-z]{1,12})(?![\w(\[]))?"
)
_PROBABILITY = re.compile(
    r"(?<![A-Za-z])(?:P|p|Pr) ?[(（\[][^()（）\[\]]{1,200}[)）\]]|(?:Σ|sum)_\{?\w[\w, ]{0,20}?\}?(?!\w)"
)
_IS_GIVEN_A_VALUE = re.compile(r" ?[=≈] ?(?:\d*\.\d|\d+ ?[/*]|P\()")
_AFTER_A_LABEL = re.compile(r":? +\d*\.\d|(?:, ?\w{1,12}){0,20}\) ?= ?[(\[<]")
_GOES_ON_IN_WORDS = re.compile(r" ([a-z]+)")
_DENIED_LETTER = re.compile(r"非(?=[A-Z])")
_LETTERS_TOGETHER = re.compile(r"(?<![A-Za-z])[A-Z]{1,4}(?![A-Za-z(（\[=])")


def with_names_spelled_out(source: str, setting: Setting) -> str:
    """Only where a short name can stand for just one of the model's names."""
    names = names_that_are_words(setting.model)
    if all(len(name) == 1 and name.isascii() for name in names) and not setting.has_states:
        return source
    source = _with_definitions_applied(source, setting)
    in_a_probability = {place for found in _PROBABILITY.finditer(source) for place in range(*found.span())}
    speller = _Speller(setting, names)
    return _SHORT_NAME.sub(lambda found: speller.in_full(found, found.start() in in_a_probability), source)


def _shown(name: str) -> str:
    return name if is_word(name) or name.isdecimal() else quoted(name)


def _with_definitions_applied(source: str, setting: Setting) -> str:
    """ "Let A be rain" is taken out, and its A is put into each probability."""
    opening, link = ("|".join(grammar_words(role)) for role in ("opens-a-definition", "links-a-definition"))
    definition = re.compile(
        rf"(?i:(?:{opening}) ?)?(?<![A-Za-z\d(|])\$?(?P<letter>[A-Z])\$? ?(?:[=＝:]|{link}) ?[\"“{{]?"
        r"(?P<words>[^\W\d][\w '=-]{1,40}?)[\"”}]?(?= and |[,.;，。；]|$)(?: and|[,.;，。；])? ?",
        re.MULTILINE,
    )
    letters_in_use = set("".join(found[0][1:] for found in _PROBABILITY.finditer(source)))
    events: dict[str, str] = {}

    def take_out(found: re.Match[str]) -> str:
        event = None if found["letter"] in setting.model.variables else _event_in(found["words"], setting)
        if event is None or found["letter"] not in letters_in_use:
            return found[0]
        events[found["letter"]] = event
        return ""

    def put_in(found: re.Match[str]) -> str:
        return ", ".join(events[letter] for letter in found[0]) if set(found[0]) <= events.keys() else found[0]

    rest = definition.sub(take_out, source)
    return (
        _PROBABILITY.sub(lambda found: _LETTERS_TOGETHER.sub(put_in, _DENIED_LETTER.sub("¬", found[0])), rest)
        if events
        else source
    )


def _event_in(words: str, setting: Setting) -> str | None:
    """The one variable or event that the words name, unless one of the others could deny it."""
    pieces = scan(words, setting, ())
    mentions = [piece for piece in pieces if isinstance(piece, Mention)]
    if len(mentions) != 1 or any(isinstance(piece, Word) and piece.has("negation") for piece in pieces):
        return None
    (named,) = mentions
    return f"{_shown(named.variable)}={_shown(named.state)}" if named.state else _shown(named.variable)


def _abbreviates(letters: str, name: str) -> bool:
    """
    >>> [_abbreviates(letters, "WetGrass") for letters in ("w", "Wet", "WG", "G")]
    [True, True, True, False]
    """
    initials = "".join(part[0] for part in parts_of(name))
    return len(letters) < len(name) and (name.lower().startswith(letters.lower()) or letters.lower() == initials)


def _is_a_label(found: re.Match[str]) -> bool:
    """As lo is in "lo: 0.3" and in "(hi, lo) = …"."""
    before = found.string[max(0, found.start() - 2) : found.start()].rstrip(" ")
    opens_an_item = not before or before.endswith(("\n", ",", ";", "("))
    return opens_an_item and _AFTER_A_LABEL.match(found.string, found.end()) is not None


def _the_only(candidates: Iterable[str]) -> str | None:
    found = set(candidates)
    return found.pop() if len(found) == 1 else None


class _Speller:
    def __init__(self, setting: Setting, names: Mapping[str, Words]) -> None:
        self.setting = setting
        self.names = names
        self.has_truth_values = setting.has_states and any(map(true_and_false, names.values()))

    def in_full(self, found: re.Match[str], is_in_a_probability: bool) -> str:
        """`found` is a short word, perhaps with a time and a state: T2=h."""
        letters, time = found["letters"], found["time"] or ""
        if found["state"]:
            return self._assignment(letters, time, found["state"]) or found[0]
        if self._means_something_else(found, is_in_a_probability):
            return found[0]
        if time:
            return self._variable(letters, time) or found[0]
        is_equated = is_in_a_probability and found.string.startswith(("=", " ="), found.end())
        name = self._variable(letters, "") if is_equated else self._variable_or_state(letters, is_in_a_probability)
        if name is None:
            return self._states_run_together(letters) or found[0]
        return name.lower() if letters.islower() and name in self.names and is_in_a_probability else _shown(name)

    def _means_something_else(self, found: re.Match[str], is_in_a_probability: bool) -> bool:
        """As a name of the model does, a word of prose, or a name that the student gives a value."""
        word = found["letters"]
        vocabulary = self.setting.vocabulary
        is_the_models = vocabulary.variable(found[0]) or vocabulary.parameter_index.find(word)
        if is_the_models or word in vocabulary.factors or self.setting.is_state((found[0].lower(),)):
            return True
        if self.setting.asks_for_a_table and _is_a_label(found) and self._is_short_for_a_row(word):
            return False
        is_a_known_word = kinds_of(word) or word.lower() in plain_words() or self.setting.everyday((word.lower(),))
        if len(word) > 1 and is_a_known_word:
            return True
        following = _GOES_ON_IN_WORDS.match(found.string, found.end())
        if following and word.lower() in parts_of_long_names(self.setting.model):
            return True  # "bus delay"
        if is_in_a_probability:
            return word == "e"  # all the evidence
        is_english = word in ("A", "I") and following is not None and "after-a-name" not in kinds_of(following[1])
        is_a_truth_value = word in ("T", "F") and self.has_truth_values
        is_a_symbol = word in ("P", "Z") or (len(word) == 1 and word.islower())
        is_defined = self.setting.wants_numbers and _IS_GIVEN_A_VALUE.match(found.string, found.end()) is not None
        return is_english or is_a_truth_value or is_a_symbol or (is_defined and not self.setting.asks_for_a_table)

    def _is_short_for_a_row(self, word: str) -> bool:
        states = (state for name in self.setting.asked for state in self.setting.model.variables[name])
        is_a_truth_value = word.lower() in ("t", "f") and self.has_truth_values
        return not is_a_truth_value and any(_abbreviates(word, state) for state in states)

    def _variable(self, letters: str, time: str) -> str | None:
        """Of several, the one that the question names."""
        if own := self.setting.vocabulary.variable(letters + time):
            return own.name
        variables = self.setting.model.variables
        fitting = [name + time.lstrip("_") for name in self.names if _abbreviates(letters, name)]
        fitting = [name for name in fitting if name in variables]
        in_the_question = (name for name in fitting if name in self.setting.asked or name in self.setting.stated)
        return _the_only(fitting) or _the_only(in_the_question)

    def _state(self, variable: str, letters: str) -> str | None:
        states = self.setting.model.variables[variable]
        return self.setting.state_of(variable, letters) or _the_only(
            state for state in states if _abbreviates(letters, state)
        )

    def _assignment(self, letters: str, time: str, state_letters: str) -> str | None:
        variable = self._variable(letters, time)
        state = self._state(variable, state_letters) if variable else None
        if variable is None or state is None:
            return None
        is_already_known = self.setting.vocabulary.variable(letters + time) and self.setting.state_of(
            variable, state_letters
        )
        return None if is_already_known else f"{_shown(variable)}={_shown(state)}"

    def _variable_or_state(self, letters: str, is_in_a_probability: bool) -> str | None:
        """In a table or an assignment it is first of all a state of what is asked about."""
        setting = self.setting
        states = [each.state for each in self._events_of_the_question() if _abbreviates(letters, each.state)]
        variable = self._variable(letters, "")
        is_a_list_of_states = setting.asks_for_a_table or (setting.has_states and not setting.wants_numbers)
        if is_a_list_of_states and states and variable not in setting.asked:
            may_be_the_evidence = is_in_a_probability and variable in setting.stated
            rows = [state for state in states if state not in setting.stated.values()]
            return None if may_be_the_evidence else _the_only(rows or states)
        is_in_the_question = variable in setting.asked or variable in setting.stated
        if is_in_the_question or not states:
            return variable
        return _the_only(states) if is_in_a_probability or variable is None else None

    def _events_of_the_question(self) -> Iterator[Is]:
        setting = self.setting
        yield from (Is(name, state) for name, state in setting.stated.items())
        for name in setting.asked if setting.has_states else ():
            yield from (Is(name, state) for state in setting.model.variables[name] if name not in setting.stated)

    def _states_run_together(self, letters: str) -> str | None:
        """HWC for a path of three days, or yn for a row of a table."""
        asked = self.setting.asked
        if len(letters) != len(asked) or len(asked) < 2 or self.setting.stated.keys() >= set(asked):
            return None
        variables = self.setting.model.variables
        states = [
            _the_only(state for state in variables[name] if _abbreviates(letter, state))
            for name, letter in zip(asked, letters, strict=True)
        ]
        if None in states:
            return None
        return ", ".join(f"{_shown(name)}={_shown(str(state))}" for name, state in zip(asked, states, strict=True))
