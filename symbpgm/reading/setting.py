"""What the reader knows: the model's names and the question. It never knows the answer."""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from symbpgm.model.caching import per_model
from symbpgm.model.everyday import Meaning, time_of, variables_called
from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.names import Vocabulary, Words, quoted, true_and_false
from symbpgm.notation.own_terms import OwnTerms
from symbpgm.notation.tree import Is, Node
from symbpgm.reading.cues import Phrase, grammar_words, phrase
from symbpgm.reading.implied_words import implied_words

MOST_STATES_SEARCHED = 200
_SHORTEST_PLURAL = 4
_LONGEST_INDEX = 4
_STATE_AFTER_NAME = re.compile(r"(.+?)[_^]?\{?(\d+|[tf])\}?")


@per_model
def _everyday(model: Model) -> dict[Phrase, Meaning]:
    """What each of the model's everyday phrases means. "The alarm" is also known without its article."""
    found = {phrase(each): meaning for meaning, phrases in model.words.items() for each in phrases}
    for words, meaning in list(found.items()):
        if len(words) > 1 and words[0] in grammar_words("article"):
            found.setdefault(words[1:], meaning)
    # A name in Chinese is several words to the reader.
    long_names = {phrase(name): Meaning(name) for name in model.variables if len(phrase(name)) > 1}
    return implied_words(model) | long_names | found


def with_own_names(text: str, model: Model) -> str:
    """With a variable's own name for each single word that stands for it, as in P(Grade | Difficulty)."""

    def own_name(word: re.Match[str]) -> str:
        meaning = _everyday(model).get(phrase(word[0]))
        if meaning is None or meaning.state or meaning.variable not in model.variables:
            return word[0]
        is_a_name_or_a_state = word[0] in model.variables or phrase(word[0]) in _events_by_state(model)
        return word[0] if is_a_name_or_a_state else quoted(meaning.variable)

    return re.sub(r"[^\W\d]\w*", own_name, text) if model.words else text


@per_model
def _events_by_state(model: Model) -> dict[Phrase, list[Is]]:
    """For a state such as "high", the event of each variable that has it."""
    found: dict[Phrase, list[Is]] = {}
    for name, states in model.variables.items():
        for state in states[:MOST_STATES_SEARCHED]:
            found.setdefault(phrase(state), []).append(Is(name, state))
    return found


@dataclass(frozen=True, eq=False)
class Setting:
    """A model and a question, with the ways in which a student may name their variables and states."""

    model: Model
    vocabulary: Vocabulary
    subject: Node | None = None
    asked: Words = ()
    """The variables that the answer is about, in the order in which a key lists them."""
    stated: Mapping[str, str] = field(default_factory=dict)
    """The states that the question gives to variables, on either side of its bar."""
    values: Words = ()
    """The variables that may stand for numbers."""
    wants_numbers: bool = False
    has_states: bool = True
    """False where the answer is about the graph, so that "not A" denies a name, and is no event."""
    own_terms: OwnTerms = field(default_factory=OwnTerms)
    members: Literal["names", "edges"] | None = None
    """What the answer is a list of, where something may be taken away from it."""
    time: str | None = None
    """The one that the line speaks of, so that on "day 2" an everyday word is for the variable of that day."""

    @property
    def is_symbolic(self) -> bool:
        """Whether the work is algebra in symbols, with no table behind any term."""
        return isinstance(self.model, Symbols)

    def is_an_unknown(self, formula: Node | None) -> bool:
        return isinstance(self.model, Symbols) and any(formula == tree.Parameter(name) for name in self.model.unknowns)

    @property
    def is_probability(self) -> bool:
        return isinstance(self.subject, tree.Probability) and self.subject.letter == "P" and not self.values

    @property
    def asks_for_a_table(self) -> bool:
        return self.wants_numbers and any(name not in self.stated for name in self.asked)

    @cached_property
    def has_times(self) -> bool:
        """Whether what is asked about is one of a series, as R2 is."""
        stems = (name.rstrip(string.digits + "_") for name in self.asked[:1])
        return any(len(variables_called(stem, self.model.variables)) > 1 for stem in stems)

    @property
    def is_smoothed(self) -> bool:
        """Whether, in a chain, something is observed after the time that is asked about."""
        return any(time_of(each.variable) > time_of(self.asked[0]) for each in self.evidence)

    @cached_property
    def has_statistics(self) -> bool:
        return self.subject is not None and any(isinstance(part, tree.Statistic) for part in self.subject.walk())

    @property
    def has_partition_function(self) -> bool:
        """Whether Z must be the model's own. Where there is evidence, it may be any normalizer."""
        is_unconditional = isinstance(self.subject, tree.Probability) and not self.subject.given
        is_of_z = self.subject is not None and tree.Z in self.subject.walk()
        return is_of_z or (is_unconditional and not self.model.normalized)

    @property
    def reads_assignments(self) -> bool:
        """In a count of parameters, A = 1 says how many A has."""
        return self.has_states or not self.wants_numbers

    @cached_property
    def evidence(self) -> tuple[Is, ...]:
        return tree.events_of({name: state for name, state in self.stated.items() if name not in self.asked})

    @cached_property
    def open_conditions(self) -> Words:
        """The S of P(R | S), which has no state."""
        given = self.subject.given if isinstance(self.subject, tree.Probability) else ()
        return tuple(each.name for each in given if isinstance(each, tree.Var))

    def is_state(self, words: Phrase) -> bool:
        return words in _events_by_state(self.model)

    def everyday(self, words: Phrase) -> Meaning | None:
        """The variable, and perhaps the state, that a phrase such as "wet grass" stands for. It may be in the plural."""
        known = _everyday(self.model)
        meaning = known.get(words)
        if meaning is None and len("".join(words)) >= _SHORTEST_PLURAL:
            meaning = known.get((*words[:-1], words[-1].removesuffix("s")))
        if meaning is None:
            return None
        called = variables_called(meaning.variable, self.model.variables)
        if not called:
            return None
        # Of a chain's many times, the one that is asked about is meant.
        at_its_time = [name for name in called if name.removeprefix(meaning.variable).lstrip("_") == self.time]
        asked = [name for name in called if name in self.asked]
        stated = [name for name in called if name in self.stated]
        likeliest = at_its_time or asked or stated or called
        return Meaning(likeliest[-1], meaning.state)

    def stands_for_several(self, word: str) -> bool:
        """Whether it is an everyday word for a variable of which a chain has one at each time."""
        meaning = _everyday(self.model).get((word,))
        return meaning is not None and len(variables_called(meaning.variable, self.model.variables)) > 1

    def state_of(self, variable: str, word: str) -> str | None:
        """The state that a word gives a variable: by its name, in everyday words, or as on, off, + or -."""
        states = self.model.variables[variable]
        if not states:
            return word if self.stated.get(variable) == word else None
        if found := find_state(word, states):
            return found
        meaning = self.everyday(phrase(word)) if phrase(word) else None
        if meaning and meaning.state and meaning.variable == variable:
            return meaning.state
        is_signed = word[:1] in ("+", "-", "¬", "~") and word[1:].lower() == variable.lower()
        if is_signed:
            word = "+" if word[0] == "+" else "-"
        truth = true_and_false(states)
        if truth and word.lower() in ("+", *grammar_words("switched-on")):
            return truth[0]
        if truth and word.lower() in ("-", *grammar_words("switched-off")):
            return truth[1]
        return None

    def lone_state(self, word: str, taken: Words = ()) -> Is | None:
        """The `high` of P(high | C). Where several variables have such a state, the question tells them apart."""
        free = [name for name in self.asked if name not in taken]
        given = [each for each in self.evidence if each.variable not in taken]
        of_the_query = [Is(name, state) for name in free if (state := self.state_of(name, word))]
        of_the_evidence = [each for each in given if self.state_of(each.variable, word) == each.state]
        with_that_state = _events_by_state(self.model).get(phrase(word), ())
        of_the_model = [each for each in with_that_state if each.variable not in taken]
        if self.has_times and of_the_evidence[:1] == given[:1]:
            of_the_evidence = of_the_evidence[:1]  # the t, t, f of a sequence stand in order
        candidates = of_the_query or of_the_evidence or of_the_model
        return candidates[0] if len(candidates) == 1 else None

    def indexed_state(self, variable: str, index: str) -> str | None:
        """The state that a¹ or g³ stands for. As in Koller and Friedman, two states count from 0 and more from 1."""
        states = self.model.variables[variable]
        if found := find_state(index, states):
            return found
        if not index.isdecimal() or len(index) > _LONGEST_INDEX:
            return None
        if truth := true_and_false(states):
            return {"1": truth[0], "0": truth[1]}.get(index)
        place = int(index) if len(states) == 2 else int(index) - 1
        return states[place] if 0 <= place < len(states) else None

    def run_together(self, word: str) -> Is | None:
        """A variable and its state as one word: a0, b_1."""
        parts = _STATE_AFTER_NAME.fullmatch(word)
        if parts is None or not parts[2].isdecimal():
            return None
        variable = self.vocabulary.variable(parts[1])
        if variable is None:
            return None
        state = self.indexed_state(variable.name, parts[2])
        return Is(variable.name, state) if state else None

    def opposite(self, event: Is) -> Is | None:
        """The variable in its other state, if it has just two."""
        others = [state for state in self.model.variables[event.variable][:3] if state != event.state]
        return Is(event.variable, others[0]) if len(others) == 1 else None
