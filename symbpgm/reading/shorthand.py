"""The grammar of formulas as students write them: with vectors, their own names, and a textbook's shorthand for events."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from symbpgm.answers.analytic import Spread
from symbpgm.notation import tree
from symbpgm.notation.names import WORD, spelling, true_and_false
from symbpgm.notation.parser import FUNCTIONS, Parser
from symbpgm.notation.scanner import BRACKETS
from symbpgm.notation.tree import Is, Node, Not, Var
from symbpgm.reading.cues import HAN, LONGEST_PHRASE, kinds_of, phrase
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import say

_CLOSING = {**BRACKETS, "<": ">"}
_OPENS_WITH_A_NUMBER = re.compile(r"\(\s*[\d.]+\s*[,*)]")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?![\d,])|0,\d{2,}(?![.,\d])")
_COMPLEMENT = re.compile(r"\^\s*(?:[cC]\b|\{[cC]\}|\([cC]\))")
_INDEX = re.compile(r"\^\s*(?:(\d+)|\{(\w+)\}|\((\w+)\))")
_RANGE_OF_SUM = re.compile(r"∈\s*(?:\w+(?:\([^()]*\))?|\{[^{}]*\})")
_TRANSPOSE = re.compile(r"\^\s*(?:T\b|\{T\}|\\top|\{\\top\}|⊤)")
_EVENT_IN_WORDS = re.compile(rf"[^\W\d][\w{HAN}]*(?:[ -][^\W\d]\w*){{0,4}}")
_NORMAL = re.compile(r"(?:N|[Nn]ormal|Gaussian)\s*\((?:\w+\s*[;|])?")
_NAMED_MOMENT = re.compile(r"([^\W\d][\w ]{0,20}?)(\^\s*(?:2|\(2\)|\{2\}))?\s*[=:]")
_EVIDENCE_AS_A_WHOLE = re.compile(
    r"(?:rest|evidence|obs|observations|data|others|everything else|e|MB|mb|其余|其他|证据)\b(?!\s*=)(?:\(\w+\))?"
)


@dataclass(frozen=True)
class Vector(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Scale(Node):
    """The α that normalizes what it multiplies."""


@dataclass(frozen=True)
class NamedNormal(Node):
    mean: Node
    spread: Node
    kind: Spread = "variance"


class StudentParser(Parser):
    def __init__(self, source: str, setting: Setting, names: Collection[str]) -> None:
        numeric = [
            name for name, states in setting.model.variables.items() if all(_is_whole(each) for each in states[:9])
        ]
        values = [name for name in numeric if name not in names or name in setting.values]
        super().__init__(
            re.sub(r"\bgiven\b", "|", source), setting.vocabulary, values=values, work=True, commas="thousands"
        )
        self.setting = setting
        self.own_names = {spelling(name) for name in names}
        self._brackets = 0
        self._mentioned: list[str] = []

    def number(self) -> tree.Number | None:
        """Inside brackets a comma parts the entries of a vector."""
        is_grouped = not self._brackets or _GROUPED.match(self.text, self.skip())
        self.commas = "thousands" if is_grouped else "separate"
        found = super().number()
        if found and self.take("..."):
            return tree.CutOff(found.text + (self.take("%") or ""))
        return found

    def _starts_operand(self) -> bool:
        follows_a_number = self.at > 0 and self.text[: self.at][-40:].rstrip()[-1:].isdigit()
        if (
            self._brackets
            and follows_a_number
            and self.text[self.skip() - 1].isspace()
            and self.text[self.at : self.at + 1].isdigit()
        ):
            return False  # numpy prints [0.3 0.7]
        return super()._starts_operand() or bool(self.peek("<"))

    def _power(self) -> Node:
        if self.peek(*_CLOSING) and (vector := self._transposed()):
            return vector
        return super()._power()

    def _transposed(self) -> Node | None:
        if not self.text.endswith(("T", "top", "⊤", "T}", "top}")) or self._brackets:
            return None

        def read() -> Node:
            vector = self._atom()
            return vector if self.match(_TRANSPOSE) else self.expected("T")

        return self.attempt(read)

    def _atom(self) -> Node:
        if self.peek("[") and (indicator := self.attempt(self._indicator)):
            return indicator
        if self.match(_NORMAL):
            return self._normal()
        opening = self.take(*_CLOSING)
        if not opening:
            return super()._atom()
        self._brackets += 1
        try:
            items = [self.expression()]
            while self.take(",", ";", "&") or self.text[self.skip() : self.at + 1].isdigit() or self.peek("["):
                items.append(self.expression())
            self.expect(_CLOSING[opening])
        finally:
            self._brackets -= 1
        entries = [entry for item in items for entry in (item.items if isinstance(item, Vector) else (item,))]
        return entries[0] if len(entries) == 1 else Vector(tuple(entries))

    def _normal(self) -> Node:
        self._brackets += 1
        moments: dict[str, Node] = {}
        for usual in ("mean", "variance"):
            named = self.match(_NAMED_MOMENT)
            kinds = (
                kinds_of(spelling(named[1]) + ("2" if named[2] else "")) | kinds_of(named[1]) if named else frozenset()
            )
            kind = next((each for each in ("mean", "variance", "deviation", "precision") if each in kinds), usual)
            moments[kind] = self.expression()
            self.expect("," if usual == "mean" else ")")
        self._brackets -= 1
        spreads: tuple[Spread, ...] = ("variance", "deviation", "precision")
        for spread in spreads:
            if spread in moments and "mean" in moments:
                return NamedNormal(moments["mean"], moments[spread], spread)
        self.expected(say("a-value"))

    def _named(self, word: str) -> Node | None:
        plain = spelling(word)
        is_the_models = self.vocabulary.parameter_index.find(word) or self.factors.find(word)
        is_called = self.text.startswith("(", self.at)
        if word in ("P", "p", "Pr") and self.peek(*BRACKETS) and not is_the_models:
            return self.attempt(self.probability) or self._opaque(word)
        if word == "E" and self.text.startswith("[", self.at):
            return self.expectation()
        has_parameters = bool(self.vocabulary.parameters)
        if word == "Z" and is_called and has_parameters and self.attempt(self._parameter_list):
            return tree.Z
        if word == "Z" and self.setting.has_partition_function:
            return super()._named(word)
        if plain == "alpha" and not is_the_models and not self._takes_states():
            return Scale()
        if word == "E" and not is_the_models and not is_called and not self.peek("^", "**"):
            return tree.Apply(word)  # an energy, and not Euler's number
        is_euler = word == "e" and self.peek("^")
        is_taken = is_the_models or word in self.values or is_euler or plain in FUNCTIONS or (word == "Z" and is_called)
        if plain in self.own_names and not is_taken:
            return tree.Apply(word, self.attempt(self.arguments) or () if is_called else ())
        found = super()._named(word)
        if found is None and is_called:
            return self.attempt(lambda: tree.Apply(word, self.arguments()))
        return found

    def _argument(self) -> Node:
        """Beside g(t), g(f) is the entry for the state f, though f could also stand for a variable F."""
        start = self.skip()
        found = super()._argument()
        if isinstance(found, Is) and self.text[start : self.at].strip() == found.state:
            return tree.State(found.state)
        if isinstance(found, Var) and found.lower and found.name.lower() in self.vocabulary.variables[found.name]:
            is_summed = re.search(rf"(?:sum|Σ|max)_?(?:\{{[^}}]*)?{re.escape(found.name.lower())}\b", self.text)
            return found if is_summed else tree.State(found.name.lower())
        return found

    def _takes_states(self) -> bool:
        """Whether α is followed by states, as a forward message is, and not by what it scales."""
        start = self.at
        if not self.text.startswith("(", start) or _OPENS_WITH_A_NUMBER.match(self.text, start):
            return False
        states = self.attempt(self.arguments)
        self.at = start
        return bool(states)

    def _parameter_list(self) -> bool:
        self.expect("(")
        self.separated(lambda: self.vocabulary.parameter_index.find(self.word() or "") or self.expected(")"))
        return bool(self.expect(")"))

    def _opaque(self, letter: str) -> Node:
        """A probability in words that are not understood is a name, which the work may give a value."""
        start = self.skip()
        end = self.text.find(BRACKETS[self.text[start]], start)
        inside = self.text[start + 1 : end]
        if end < 0 or "(" in inside or "=" in inside or not re.search(rf"[A-Za-z]{{3}}|[{HAN}]", inside):
            return self.probability()
        self.at = end + 1
        return tree.Apply(f"{letter}({' '.join(inside.lower().split())})")

    def probability(self, letter: Literal["P", "P̃", "Z"] = "P") -> tree.Probability:
        self._mentioned = []
        return super().probability(letter)

    def variable(self) -> Var:
        found = super().variable()
        self.match(_RANGE_OF_SUM)
        return found

    def _plain(self) -> Node | None:
        return None

    def event(self) -> Node:
        event = self._in_shorthand() or self.attempt(super().event) or self._in_words() or super().event()
        if self.match(_COMPLEMENT):
            event = self._opposite(event)
        self._mentioned += tree.mentioned(event)
        return event

    def _in_shorthand(self) -> Node | None:
        """¬I, I^c and i^1, for a variable of any states, and + for a state that is positive."""
        start = self.skip()
        if (sign := self.take("+", "-")) and self.peek(",", "|", ")"):
            states = (
                Is(name, state)
                for name, known in self.model_states()
                for state in known
                if state[:3] in ({"+": "pos", "-": "neg"}[sign], sign)
            )
            if event := next(states, None):
                return event
        self.at = start
        is_negated = self.take("¬", "~", "!", "not")
        variable = self.attempt(self.variable)
        if variable and not self.peek("=", "!=", "≠", ":"):
            if self.match(_COMPLEMENT) or (is_negated and not self.peek("^")):
                return self._opposite(variable)
            index = self.match(_INDEX)
            state = index and self.setting.indexed_state(variable.name, index[1] or index[2] or index[3])
            if state and not is_negated:
                return Is(variable.name, state)
        self.at = start
        return None

    def _opposite(self, event: Node) -> Node:
        """That of a bare true/false variable is its false state. Any other waits for the state that the line gives it."""
        truth = true_and_false(self.vocabulary.variables[event.name]) if isinstance(event, Var) else None
        return Is(event.name, truth[1]) if truth and isinstance(event, Var) else Not(event)

    def model_states(self) -> list[tuple[str, tuple[str, ...]]]:
        return [(name, states[:2]) for name, states in self.setting.model.variables.items()]

    def _in_words(self) -> Node | None:
        """Rain, no burglary, high, a0, Grade=A, or the rest."""
        start = self.skip()
        setting = self.setting
        if setting.evidence and self.match(_EVIDENCE_AS_A_WHOLE):
            return tree.And(setting.evidence)
        if self.take("no", "not", "¬", "~", "无", "没有", "不", "没"):
            inner = self.attempt(self.event)
            if inner:
                return self._opposite(inner)
        self.at = start
        found = _EVENT_IN_WORDS.match(self.text, start)
        ends = [word.end() for word in WORD.finditer(self.text, start, found.end())] if found else []
        for end in reversed(ends[:LONGEST_PHRASE]):
            text = self.text[start:end]
            self.at = end
            if event := self._event_named(text):
                return event
        self.at = start
        return None

    def _event_named(self, text: str) -> Node | None:
        setting = self.setting
        meaning = setting.everyday(phrase(text))
        if meaning and meaning.state:
            return Is(meaning.variable, meaning.state)
        if meaning:
            return self._value_of(Var(meaning.variable)) if self.take("=") else Var(meaning.variable, lower=True)
        first, _, second = text.rpartition(" ")
        for name, word in ((first, second), (second, first)):
            named = setting.everyday(phrase(name)) if name and word else None
            variable = named.variable if named else getattr(self.vocabulary.variable(name), "name", None)
            if variable and word and (state := setting.state_of(variable, word)):
                return Is(variable, state)
        return setting.run_together(text) or setting.lone_state(text, tuple(self._mentioned))

    def _value_of(self, variable: Var) -> Node:
        start = self.skip()
        if found := self.attempt(lambda: super(StudentParser, self)._value_of(variable)):
            return found
        word = self.state_word()
        state = self.setting.state_of(variable.name, word) or self.setting.indexed_state(variable.name, word)
        if state and (not word.isdecimal() or word in "01"):
            return Is(variable.name, state)
        self.at = start
        return super()._value_of(variable)


def _is_whole(state: str) -> bool:
    return state.lstrip("-").isdigit()
