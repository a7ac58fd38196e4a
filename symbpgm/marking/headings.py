"""The symbol before an answer, such as Pa(G), γ_2 or argmax P(I | G=A). No equation checks it, and it may be false."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from symbpgm.model.everyday import time_of
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.questions.question import Question
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.render.common import inline

_SUBSCRIPT = r"(?:_\{(?:[^{}]|\{[^{}]{0,20}\}){0,60}\}|_\w{1,30})"
_HEADING = re.compile(
    rf" ?(?:(?P<operator>arg ?m(?:ax|in)|log|ln)(?P<of>{_SUBSCRIPT}|\d{{1,2}})?(?: |(?<=\}})|_?(?=Z)))?"
    rf"(?P<name>[A-Za-zα-ωΑ-Ω]{{1,20}}(?:_blanket)?)(?P<subscript>{_SUBSCRIPT}|\d{{1,2}})?\*?"
    r"(?: ?\((?P<left>[^()|]{0,200})(?:\|(?P<given>[^()]{0,200}))?\))? ?(?P<sign>[=≈∝:]|$)"
)
_EVENT = re.compile(r'(\w+)"? ?= ?"?(\w+)|(?<![\w)])([-+¬~])(\w+)')
_ROUTE = re.compile(r"(\w+?)\}? ?(?:→|->) ?\{?(\w+)")
_OF_A_FACTOR = re.compile(r"(?:f|phi|psi|φ|ψ)_?(?=\w)")
_INDEX_OF_AN_ARRAY = re.compile(r"\w\[-?\d")
_RELATIONS = ("blanket", "parents", "children", "ancestors", "descendants", "non-descendants")


class _Heading(NamedTuple):
    """In "argmax_I P(I | G=A)" they are argmax, I, P, nothing, I and G=A."""

    operator: str
    of: str
    name: str
    subscript: str
    left: str
    given: str

    @property
    def is_a_probability(self) -> bool:
        return self.name in ("P", "p", "Pr") and not self.subscript and bool(self.left)


class Headings:
    def __init__(self, question: Question, setting: Setting, lines: Sequence[Segment]) -> None:
        self.question = question
        self.setting = setting
        self._may_count_from_zero = any(_INDEX_OF_AN_ARRAY.search(line.source) for line in lines)

    def is_false(self, text: str, *, has_been_checked: bool) -> bool:
        """Whether the text opens with the symbol of something else. A plain P(…) may have been checked as a line of work."""
        found = None if self.setting.is_symbolic else _HEADING.match(text)
        if found is None:
            return False
        heading = _Heading(*((found[part] or "").strip("_{}") for part in _Heading._fields))
        if heading.is_a_probability and not heading.operator:
            return not has_been_checked and self._has_another_state(heading.given)
        is_a_bare_name = not (heading.operator or heading.left or (heading.subscript and "_" in found[0]))
        if is_a_bare_name and self.setting.vocabulary.variable(heading.name + heading.subscript):
            return found["sign"] == ":" and self._is_of_another_time(heading)  # else it is an event, as in B=t
        checks = (
            self._is_another_function,
            self._is_another_relation,
            self._is_of_another_time,
            self._is_another_pass,
            self._takes_another_route,
            self._maximizes_something_else,
            self._has_another_variable,
        )
        return self._has_another_state(found[0]) or any(check(heading) for check in checks)

    @cached_property
    def _prompt(self) -> str:
        """A heading may name any variable that the student was shown in the question."""
        return inline(self.question.prompt, "en")

    def _variables_in(self, text: str) -> set[str]:
        words = (part for word in re.findall(r"\w+", text) for part in {word, _OF_A_FACTOR.sub("", word, count=1)})
        found = map(self.setting.vocabulary.variable, words)
        return {each.name for each in found if each}

    def _events_in(self, text: str) -> Iterator[tuple[str, str]]:
        for name, word, sign, signed in _EVENT.findall(text):
            variable = self.setting.vocabulary.variable(name or signed)
            word = word or ("+" if sign == "+" else "-")
            if variable and (state := self.setting.state_of(variable.name, word)):
                yield variable.name, state

    def _has_another_state(self, text: str) -> bool:
        """Than the question gives a variable."""
        stated = {**self.question.supposed_states, **self.setting.stated}
        return any(stated.get(name, state) != state for name, state in self._events_in(text))

    def _has_another_variable(self, heading: _Heading) -> bool:
        """As MB(L) has beside the blanket of I. Small letters may be states, and a name of one's own may say anything."""
        setting = self.setting
        parts = " ".join((heading.of, heading.subscript, heading.left, heading.given))
        if heading.subscript.upper() in grammar_words("of-the-best"):
            parts = heading.name  # S_MAP
        capitals = " ".join(word for word in re.findall(r"\w+", parts) if not word.islower() or "_" in word)
        named = self._variables_in(capitals) - {*setting.asked, *setting.stated, *self.question.own_variables}
        named -= {name for name in named if setting.is_state((name.lower(),)) and name in parts.split()}
        return bool(named) and not named <= self._variables_in(self._prompt)

    def _is_another_function(self, heading: _Heading) -> bool:
        """As log Z is of Z, or odds(b) of P(b)."""
        subject = self.setting.subject
        if subject == tree.Z:
            return heading.operator in ("log", "ln")
        if subject == tree.Call("log", tree.Z) and heading.name == "Z":
            return not heading.operator or heading.of not in ("", "e")
        name = spelling(heading.name).lower()
        if isinstance(subject, tree.Variance | tree.Covariance):
            return name in grammar_words("symbol-of-another-moment")
        return self.setting.is_probability and name == "odds"

    def _is_another_relation(self, heading: _Heading) -> bool:
        """As Ch(G) is, where the parents are asked for."""
        asked = self.question.kinship
        name = spelling(heading.name).lower()
        named = [each for each in _RELATIONS if name in grammar_words(f"symbol-of-{each}")]
        is_the_same_without_arrows = not self.setting.model.directed and asked in ("neighbours", "neighbors")
        return bool(asked and named) and asked not in named and not is_the_same_without_arrows

    def _is_of_another_time(self, heading: _Heading) -> bool:
        """As γ_2 is, where day 1 is asked about. Books index a backward b in several ways."""
        setting = self.setting
        times = [int(each) for each in re.findall(r"\d+", heading.subscript)]
        if (
            not setting.has_times
            or not times
            or self._may_count_from_zero
            or not re.fullmatch(r"[\d:]+", heading.subscript)
        ):
            return False
        asked = [time_of(name) for name in setting.asked]
        if "backward" in self.question.names:
            hidden = setting.open_conditions or [each.variable for each in setting.evidence]
            hidden_times = [time_of(name) for name in hidden]
            return spelling(heading.name) == "beta" and len(times) == 1 and times != hidden_times
        is_a_path = len(asked) > 1 and ":" in heading.subscript
        return times != [asked[0], asked[-1]] if is_a_path else len(asked) == 1 and times[-1] != asked[0]

    def _is_another_pass(self, heading: _Heading) -> bool:
        """As the backward β is, where a belief is asked for."""
        setting = self.setting
        if not setting.has_times or not setting.is_probability:
            return False
        name = spelling(heading.name)
        if "backward" in self.question.names:
            return name in ("alpha", "gamma")
        return bool(setting.evidence) and (name == "beta" or (setting.is_smoothed and name in ("alpha", "filter")))

    def _takes_another_route(self, heading: _Heading) -> bool:
        """As μ_{A→f} does beside the message from f to A. A factor may go by its variable, as in m_{J→A}."""
        asked, written = self.question.route, _ROUTE.search(heading.subscript)
        if asked is None or written is None:
            return False
        ends, written_ends = ([_OF_A_FACTOR.sub("", end) for end in route] for route in (asked, written.groups()))
        if ends[0] == ends[1] and written_ends == ends:
            return (asked[0] == ends[0]) != (written[1] == ends[0])
        is_by_the_models_names = {*ends, *written_ends} <= set(self.setting.model.variables)
        return written_ends[::-1] == ends or (is_by_the_models_names and written_ends != ends)

    def _maximizes_something_else(self, heading: _Heading) -> bool:
        """As argmax P(I) does where there is evidence, and argmax P(W | S) where S is sought."""
        if not heading.operator.startswith("arg"):
            return False
        sought = set(self.setting.asked)
        left, given = self._variables_in(heading.left), self._variables_in(heading.given)
        is_a_prior = bool(self.setting.evidence and left) and left <= sought and not heading.given
        return heading.operator.endswith("min") or is_a_prior or not given.isdisjoint(sought)
