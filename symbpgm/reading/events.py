"""The grammar of what students write inside P(...): ¬b, i^1, +, "no burglary", "high", "the rest"."""

import functools
import re
import string
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.everyday import Meaning
from symbpgm.notation import tree
from symbpgm.notation.names import WORD, Words, true_and_false
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Is, Node, Not, Var
from symbpgm.reading.cues import HAN, LONGEST_PHRASE, grammar_words, kinds_of, phrase
from symbpgm.reading.setting import Setting

_COMPLEMENT = re.compile(r"\^\s*(?:[cC]\b|\{[cC]\}|\([cC]\))")
_INDEX = re.compile(r"\^\s*(?:(\d+)|\{(\w+)\}|\((\w+)\))")
_RANGE_OF_SUM = re.compile(r"∈\s*(?:\w+(?:\([^()]*\))?|\{[^{}]*\}(?!\s*[|)]))")
_EVENT_IN_WORDS = re.compile(rf"[^\W\d][\w{HAN}]*(?:[ -][^\W\d]\w*){{0,4}}")
_TWO_WORDS = re.compile(r"(?!not )[A-Za-z]{2,} [A-Za-z]{2,}\s*[,|)]")
_ANY_ACTION = re.compile(r"(?:(?<=max_)|(?<=max_\{))[ad]\b")
_NUMBER_AS_A_STATE = re.compile(r"-?\d+(?=\s*[,|)])")
_WORD_AND_TIME = re.compile(r"([^\W\d_]+)_?(\d+)")
_STATES_SAMPLED = 9


@functools.cache
def _word_for_the_bar() -> re.Pattern[str]:
    words = "|".join(grammar_words("conditioning-bar"))
    return re.compile(rf"\b(?:{words})\b")


@functools.cache
def _all_the_evidence() -> re.Pattern[str]:
    """The "rest" of P(B | rest), or the MB(B) of P(B | MB(B)). In e = 1, e is a variable."""
    words = "|".join(grammar_words("all-the-evidence"))
    return re.compile(rf"(?:{words})\b(?!\s*=)(?:\(\w+\))?|(?:\.\.\.|\*)(?=\s*\))")


def _numeric_variables(setting: Setting, names: Collection[str]) -> list[str]:
    """Those whose states are whole numbers, unless the student has given the name another meaning."""
    found = []
    for name, states in setting.model.variables.items():
        is_numeric = all(state.lstrip("-").isdigit() for state in states[:_STATES_SAMPLED])
        is_redefined = name in names and name not in setting.values
        if is_numeric and not is_redefined:
            found.append(name)
    return found


class StudentEventParser(Parser):
    """The grammar of questions, with more ways to write an event."""

    def __init__(self, source: str, setting: Setting, names: Collection[str]) -> None:
        source = _word_for_the_bar().sub("|", source)
        values = _numeric_variables(setting, names)
        super().__init__(source, setting.vocabulary, values=values, work=True, commas="thousands")
        self.setting = setting
        self.reads_interventions = setting.model.directed and not setting.model.supports
        self._mentioned: list[str] = []
        """The variables of the probability that is being read. A lone state belongs to none of them."""

    def probability(self, letter: Literal["P", "P̃", "Z"] = "P") -> tree.Probability:
        self._mentioned = []
        return super().probability(letter)

    def variable(self) -> Var:
        """The range of a sum, as in a ∈ {0, 1}, is passed over."""
        decisions = self.setting.model.decisions if isinstance(self.setting.model, DecisionNetwork) else ()
        if decisions and not self.vocabulary.variable("a") and self.match(_ANY_ACTION):
            return Var(next(iter(decisions)))
        found = super().variable()
        self.match(_RANGE_OF_SUM)
        return found

    def _plain(self) -> Node | None:
        """Parser's quick way with B and B=t is not taken, since it knows none of the shorthand."""
        return None

    def _about_states(self) -> Node:
        """A textbook's shorthand is tried first, then the usual grammar, then words."""
        as_usual = super()._about_states
        event = self._state_as_a_sign() or self._in_shorthand() or self._whole_words()
        event = event or self.attempt(as_usual) or self._in_words()
        event = event or self._state_by_its_place()
        if event is None:
            event = as_usual()  # for its error
        if self.match(_COMPLEMENT):
            event = self._opposite(event)
        self._mentioned += tree.mentioned(event)
        return event

    def _whole_words(self) -> Node | None:
        """The usual grammar would stop after the first word of "heavy traffic", which is a state."""
        return self._in_words() if _TWO_WORDS.match(self.text, self.skip()) else None

    def _state_as_a_sign(self) -> Is | None:
        """The + of P(D | +), for the first variable with a state such as "positive"."""
        start = self.skip()
        sign = self.take("+", "-")
        if sign and self.peek(",", "|", ")"):
            stems = grammar_words("stem-of-positive" if sign == "+" else "stem-of-negative")
            for name, states in self.setting.model.variables.items():
                for state in states[:2]:
                    if state == sign or state.startswith(stems):
                        return Is(name, state)
        self.at = start
        return None

    def _state_by_its_place(self) -> Is | None:
        """The 0 and the 1 of P(0, 1), for the variables that are asked about."""
        start = self.skip()
        variable = next((name for name in self.setting.asked if name not in self._mentioned), None)
        number = self.match(_NUMBER_AS_A_STATE)
        if variable and number and number[0] in self.setting.model.variables[variable]:
            return Is(variable, number[0])
        self.at = start
        return None

    def _is_at_all_the_evidence(self) -> bool:
        """As in P(B | rest), or P(H | s) where S1, S2 and S3 are observed. If so, the words are passed over."""
        if not self.setting.evidence:
            return False
        stems = {each.variable.rstrip(string.digits + "_").lower() for each in self.setting.evidence}
        names = "|".join(map(re.escape, {"e", *stems} if len(stems) == 1 else {"e"}))
        all_times = rf"_?\{{?1:(?:{len(self.setting.evidence)}|t)\}}?"
        if self.match(re.compile(rf"(?i)(?:{names})(?:{all_times})?(?=\s*\))")):
            return True
        return bool(self.match(_all_the_evidence()))

    def _in_shorthand(self) -> Node | None:
        """¬I, I^c and i^1, for a variable of any states."""
        start = self.skip()
        is_negated = self.take("¬", "~", "!", "not")
        variable = self.attempt(self.variable)
        if variable and not self.peek("=", "!=", "≠", ":"):
            if self.match(_COMPLEMENT) or (is_negated and not self.peek("^")):
                return self._opposite(variable)
            index = self.match(_INDEX)
            if index and not is_negated:
                state = self.setting.indexed_state(variable.name, index[1] or index[2] or index[3])
                if state:
                    return Is(variable.name, state)
        self.at = start
        return None

    def _opposite(self, event: Node) -> Node:
        """That of a bare true/false variable is its false state. Any other waits for the state that the line gives it."""
        if isinstance(event, Var):
            truth = true_and_false(self.vocabulary.variables[event.name])
            if truth:
                return Is(event.name, truth[1])
        return Not(event)

    def _in_words(self) -> Node | None:
        """Rain, no burglary, high, a0, Grade=A, or the rest."""
        start = self.skip()
        if self._is_at_all_the_evidence():
            return tree.And(self.setting.evidence)
        if self.take("¬", "~", *grammar_words("denial-of-an-event")):
            denied = self.attempt(self.event)
            if denied:
                return self._opposite(denied)
        self.at = start
        words = _EVENT_IN_WORDS.match(self.text, start)
        if words is None:
            return None
        ends = [word.end() for word in WORD.finditer(self.text, start, words.end())]
        for end in reversed(ends[:LONGEST_PHRASE]):
            self.at = end
            if event := self._event_named(self.text[start:end]):
                return event
        self.at = start
        return None

    def _event_named(self, text: str) -> Node | None:
        meaning = self.setting.everyday(phrase(text)) or self._at_its_time(text)
        if meaning is None:
            taken = tuple(self._mentioned)
            event = (
                self._name_and_state(text) or self.setting.run_together(text) or self.setting.lone_state(text, taken)
            )
            return event or self._letters_together(text) or self._state_cut_short(text, taken)
        if meaning.state:
            return Is(meaning.variable, meaning.state)
        if self.take("="):
            return self._value_of(Var(meaning.variable))
        return Var(meaning.variable, lower=True)

    def _letters_together(self, text: str) -> Node | None:
        """The jm of P(jm | b), where each letter is a variable that is true or false."""
        variables = [self.vocabulary.variable(letter) for letter in text] if 1 < len(text) == len(set(text)) else []
        truths = {each.name: true_and_false(self.vocabulary.variables[each.name]) for each in variables if each}
        events = tuple(Is(name, truth[0]) for name, truth in truths.items() if truth)
        return tree.And(events) if len(events) == len(text) > 1 and not kinds_of(text) else None

    def _state_cut_short(self, text: str, taken: Words) -> Is | None:
        """The hi and lo of P(A | hi), for a state of what is asked about."""
        variables = self.setting.model.variables
        asked = (name for name in self.setting.asked if name not in taken)
        events = [Is(name, state) for name in asked for state in variables[name][:_STATES_SAMPLED]]
        fitting = [each for each in events if len(text) > 1 and each.state.startswith(text)]
        return fitting[0] if len(fitting) == 1 else None

    def _at_its_time(self, text: str) -> Meaning | None:
        """Rain_3, where "rain" stands for R1, R2 and so on."""
        parts = _WORD_AND_TIME.fullmatch(text)
        meaning = replace(self.setting, time=parts[2]).everyday(phrase(parts[1])) if parts else None
        return meaning if parts and meaning and meaning.variable.endswith(parts[2]) else None

    def _name_and_state(self, text: str) -> Is | None:
        """In either order: "grade A" or "high SAT"."""
        first, _, second = text.rpartition(" ")
        if not first or not second:
            return None
        for name, word in ((first, second), (second, first)):
            variable = self._variable_called(name)
            state = self.setting.state_of(variable, word) if variable else None
            if variable and state:
                return Is(variable, state)
        return None

    def _variable_called(self, name: str) -> str | None:
        if meaning := self.setting.everyday(phrase(name)):
            return meaning.variable
        variable = self.vocabulary.variable(name)
        return variable.name if variable else None

    def _value_of(self, variable: Var) -> Node:
        """After =, a state may also be in everyday words, or be 0 or 1."""
        start = self.skip()
        as_usual = functools.partial(super()._value_of, variable)
        if found := self.attempt(as_usual):
            return found
        word = self.state_word()
        state = self.setting.state_of(variable.name, word) or self.setting.indexed_state(variable.name, word)
        if state and (not word.isdecimal() or word in "01"):
            return Is(variable.name, state)
        self.at = start
        return as_usual()  # for its error
