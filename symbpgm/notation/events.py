"""Reading variables, states and events: `B=t`, `J != f`, `¬a`, `a=0 or b=0`."""

import re
from collections.abc import Sequence

from symbpgm.exact.numbers import number
from symbpgm.notation.names import Index, Vocabulary, is_word, quoted, true_and_false
from symbpgm.notation.scanner import Scanner
from symbpgm.notation.tree import And, Is, Node, Not, Or, Var, Xor, mentioned
from symbpgm.support.errors import clipped, listed, nearest
from symbpgm.support.wording import Text, say

_STATE = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+(?![\w./'])|[+-]?\.?\w+(?:[./]\d+)*'*|[+-]")
_PLAIN = re.compile(r'\s*(?:([A-Za-z]\w*)|"([^"\\]+)")(?:\s*=\s*(?:(\w+)|"([^"\\]+)"))?(?=\s*[,|)])', re.ASCII)
_RAISED_STATE = re.compile(r"\^\s*[({]?(\w+)(?:(?<=[({]\w)[)}])?")
_RANGE = re.compile(r"([^\W\d_]+)_?\{?(\d{1,6}):(\d{1,6})\}?")
_PATTERN = re.compile(r"[0-9?+-]{2,}(?:[/\s]+[0-9?+-]+)*")
_TRUE, _FALSE = ("t", "true", "yes", "真", "是"), ("f", "false", "no", "假", "否")
_AND = ("&&", "&", "∧", "∩", "and", "AND", "且")
_XOR = ("⊕", "xor", "XOR", "异或")
_OR = ("∨", "∪", "or", "OR", "或")


def hint(word: str, known: list[str]) -> Text | str:
    guess = nearest(word, known)
    if not guess:
        return ""
    return say("did-you-mean", name=guess if is_word(guess) else quoted(guess))


def find_state(word: str, states: tuple[str, ...]) -> str | None:
    """The state that a word means: as spelled, in another case, as the same number, or as a truth value.

    >>> find_state("False", ("0", "1"))
    '0'
    """
    if word in states:
        return word
    if (value := number(word)) is not None:
        alike = [state for state in states if number(state) == value]
        return alike[0] if len(alike) == 1 else None
    if found := Index(states).find_any_case(word):
        return found
    truth = true_and_false(states)
    if truth is None:
        return None
    true, false = truth
    if word.lower() in _TRUE:
        return true
    if word.lower() in _FALSE:
        return false
    return None


def conjuncts(events: list[Node]) -> tuple[Node, ...]:
    """The events, with each `and` among them taken apart."""
    parts: list[Node] = []
    for event in events:
        parts += event.events if isinstance(event, And) else [event]
    return tuple(parts)


class EventReader(Scanner):
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        super().__init__(source)
        self.vocabulary = vocabulary

    def variable(self) -> Var:
        start = self.skip()
        word = self.word()
        if word is None:
            self.expected(say("a-variable"))
        found = self.vocabulary.variable(word)
        if found is None:
            known = list(self.vocabulary.variables)
            self.fail(say("unknown-variable", name=clipped(word), hint=hint(word, known), known=listed(known)), start)
        return found

    def name(self) -> str:
        """A variable of the model itself, and no primed copy of one."""
        start = self.skip()
        found = self.variable()
        if found.primes:
            known = listed(self.vocabulary.variables)
            self.fail(say("unknown-variable", name=self.text[start : self.at], hint="", known=known), start)
        return found.name

    def names(self) -> tuple[str, ...]:
        """A set of variables, with or without braces, which may be empty."""
        if self.take("∅"):
            return ()
        closing = {"{": "}", "(": ")", "[": "]"}.get(self.take("{", "(", "[") or "")
        found: list[str] = []
        if not self.done() and not self.peek(")", "}", "]", "|", ";"):
            for group in self.separated(lambda: self._range() or [self.name()], ",", "and", "和"):
                found += group
        if closing:
            self.expect(closing)
        return tuple(dict.fromkeys(found))

    def _range(self) -> list[str] | None:
        """The variables of `X1:3` or `X_{1:3}`."""
        start = self.skip()
        found = _RANGE.match(self.text, start)
        if not found:
            return None
        stem = found[1]
        first, last = int(found[2]), int(found[3])
        if first >= last:
            return None
        names = []
        for index in range(first, last + 1):
            variable = self.vocabulary.variable(f"{stem}{index}")
            if variable is None:
                known = listed(self.vocabulary.variables)
                self.fail(say("unknown-variable", name=f"{stem}{index}", hint="", known=known), start)
            names.append(variable.name)
        self.at = found.end()
        return names

    def state_word(self) -> str:
        found = self.match(_STATE)
        word = found[0] if found else self.quoted()
        return self.expected(say("a-state")) if word is None else word

    def state(self, variable: str) -> str:
        start = self.skip()
        word = self.state_word()
        states = tuple(self.vocabulary.variables[variable])
        if states:
            found = find_state(word, states)
        else:  # a continuous variable
            found = word if number(word) is not None else None
        if found is None:
            known = listed(states) if states else say("any-number")
            reason = say(
                "unknown-state", variable=variable, name=clipped(word), hint=hint(word, [*states]), known=known
            )
            self.fail(reason, start)
        return found

    def events(self) -> tuple[Node, ...]:
        """Events that all hold. A comma binds least, then `or`, then `xor`, then `and`."""
        return conjuncts(self.separated(self._disjunction))

    def assigned(self) -> Is:
        """One variable with its state: `B=t`, `B: t` or `+b`."""
        start = self.skip()
        event = self.event()
        if isinstance(event, Var) and self.take(":"):
            return Is(event.name, self.state(event.name))
        if not isinstance(event, Is):
            self.fail(say("expected", what=say("a-state"), found=self.text[start : self.at].strip()), start)
        return event

    def _plain(self) -> Node | None:
        """`B` or `B=t`, spelled as declared and with nothing joined to it. Most events are, and this is quicker."""
        found = _PLAIN.match(self.text, self.at)
        if not found:
            return None
        name = found[1] or found[2]
        state = found[3] or found[4]
        if name not in self.vocabulary.variables:
            return None
        if state and state not in self.vocabulary.variables[name]:
            return None
        self.at = found.end()
        return Is(name, state) if state else self.vocabulary.variable(name)

    def _disjunction(self) -> Node:
        if plain := self._plain():
            return plain
        start = self.skip()
        options = self.separated(self._parity, *_OR)
        return options[0] if len(options) == 1 else self._definite(Or(tuple(options)), start)

    def _parity(self) -> Node:
        start = self.skip()
        parts = self.separated(self._conjunction, *_XOR)
        return parts[0] if len(parts) == 1 else self._definite(Xor(tuple(parts)), start)

    def condition(self) -> Node:
        """One event, in which a bare variable means that it is true."""
        start = self.skip()
        return self._definite(self._disjunction(), start)

    def _conjunction(self) -> Node:
        parts = self.separated(self.event, *_AND)
        return parts[0] if len(parts) == 1 else And(conjuncts(parts))

    def _definite(self, event: Node, start: int) -> Node:
        """Inside `or` and `not` a bare variable can only mean that it is true."""
        if isinstance(event, Var):
            return self._truth(event, True, start)
        if isinstance(event, Or | Xor | And):
            return type(event)(tuple(self._definite(part, start) for part in event.events))
        return event

    def _truth(self, variable: Var, holds: bool, start: int) -> Node:
        truth = true_and_false(self.vocabulary.variables[variable.name])
        if truth is None or variable.primes:
            self.fail(say("not-true-false", variable=variable.name), start)
        true, false = truth
        return Is(variable.name, true if holds else false)

    def event(self) -> Node:
        return self._about_states()

    def _about_states(self) -> Node:
        start = self.skip()
        with self.nested():
            if sign := self.take("+", "-", "¬", "~", "!", "not", "NOT"):
                inner = self.event()
                if isinstance(inner, Var):
                    return self._truth(inner, sign == "+", start)
                if sign in "+-":
                    self.fail(say("unexpected", found=sign), start)
                return Not(self._definite(inner, start))
            if self.take("("):
                events = self.events()
                self.expect(")")
                return events[0] if len(events) == 1 else And(events)
        if names := self._range():
            return self._sequence(names)
        if (alone := self._lone_state()) is not None:
            return alone
        variable = self.variable()
        if self.take("!=", "≠"):
            return Not(Is(variable.name, self.state(variable.name)))
        if self.take("==", "="):
            return self._value_of(variable)
        if raised := self.match(_RAISED_STATE):  # a¹
            self.at = raised.start(1)
            state = self.state(variable.name)
            self.at = raised.end()
            return Is(variable.name, state)
        return variable

    def _value_of(self, variable: Var) -> Node:
        start = self.skip()
        if (state := self.attempt(lambda: self.state(variable.name))) is not None:
            return Is(variable.name, state)
        placeholder = self.attempt(self.variable)  # the a of P(A=a)
        if placeholder is not None and placeholder.name == variable.name:
            return placeholder
        self.at = start
        return Is(variable.name, self.state(variable.name))

    def _sequence(self, names: list[str]) -> Node:
        """`U1:3`, `U1:3 = (t, t, f)`, or `U1:3 = t` for all of them."""
        if not self.take("="):
            return And(tuple(map(Var, names)))
        if not self.peek("(", "["):
            start = self.at
            for_all = []
            for name in names:
                self.at = start
                for_all.append(Is(name, self.state(name)))
            return And(tuple(for_all))
        closing = {"(": ")", "[": "]"}[self.expect("(", "[")]
        events = []
        for name in names:
            events.append(Is(name, self.state(name)))
            self.expect("," if name != names[-1] else closing)
        return And(tuple(events))

    def _lone_state(self) -> Node | None:
        """The `sun` of P(sun), where it is no variable and only one variable has that state."""
        start = self.at
        word = self.word()
        if word is not None and self.vocabulary.variable(word) is None and not self.peek("=", "!=", "≠"):
            owners = [name for name, states in self.vocabulary.variables.items() if word in states]
            if len(owners) == 1:
                return Is(owners[0], word)
        self.at = start
        return None


def read_states(reader: EventReader) -> dict[str, str]:
    """A state for each of some variables: `A=t, B=f`, or `X1:3 = (t, t, f)`."""
    start = reader.skip()
    states: dict[str, str] = {}
    for event in reader.events():
        if isinstance(event, Is) and states.get(event.variable) in (None, event.state):
            states[event.variable] = event.state
        else:
            reader.fail(say("one-state-each", variables=listed(mentioned(event))), start)
    return states


def read_pattern(reader: EventReader, names: Sequence[str]) -> dict[str, str] | None:
    """States of one character each, run together as the rows of an image: 110/010/0?1. For -1 and 1, write - and +."""
    start = reader.skip()
    found = reader.match(_PATTERN)
    signs = re.sub(r"[/\s]", "", found[0]) if found else ""
    if len(signs) < 2 or not (reader.done() or reader.peek(";", "|", ")")):
        reader.at = start
        return None
    if len(signs) != len(names):
        reader.fail(say("pattern-length", found=len(signs), wanted=len(names)), start)
    states = {}
    for name, sign in zip(names, signs, strict=True):
        known = tuple(reader.vocabulary.variables[name])
        if state := find_state(sign, known) or find_state({"+": "1", "-": "-1"}.get(sign, sign), known):
            states[name] = state
        elif sign != "?":
            reader.fail(say("unknown-state", variable=name, name=sign, hint="", known=listed(known)), start)
    return states
