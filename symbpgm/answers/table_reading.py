"""Reading a table as students write one: `<0.284, 0.716>`, `α<3, 7>`, `f: 0.716, t: 0.284`, or a row on each line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from symbpgm.answers.value import Written, read_value
from symbpgm.model.entries import evaluated
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words, spelling, true_and_false
from symbpgm.notation.parser import Commas, Parser
from symbpgm.notation.scanner import PastLimit
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy, to_sympy
from symbpgm.support.errors import SymbpgmError, TextError
from symbpgm.support.wording import say

_CLOSING = {"<": ">", "[": "]", "(": ")", "{": "}"}
_SCALE = re.compile(r"∝|(?:α|alpha|1\s*/\s*Z)\s*\*?(?=\s*[<\[(])")
_TRANSPOSE = re.compile(r"\^\s*\{?(?:T|\\top|⊤)\}?|'|T\b")
_PLAIN_NUMBERS = re.compile(r"(?<=[0-9%])[ \t]+(?=\.?[0-9])")
_LABEL_OPENS = re.compile(r"(?:pi|π|[Pp])?\(")
_RULE = re.compile(r"^[ |:+-]*--[ |:+-]*$", re.MULTILINE)


@dataclass(frozen=True)
class WrittenTable:
    cells: Mapping[Words, Written]
    scaled: bool = False
    """Whether the student marked it as still to be normalized."""


def read_table(
    source: str, model: Model, subject: Node, asked: Words, context: Words, rows: Sequence[Words]
) -> WrittenTable:
    """The first reading that has one value for each row, or else the error of the reading that got furthest."""
    lines = re.sub(r"(?<=[^\s,;<\[({=])[ \t\r]*\n(?=\s*[^\s,;>\])}=])", ";\n", _without_ruling(source.strip()))
    errors = []
    commas: Commas
    for commas in ("separate", "decimal"):
        for labelled, text in ((True, lines), (False, lines), (False, _PLAIN_NUMBERS.sub("; ", lines))):
            try:
                reader = _TableParser(text, model, commas, subject, context + asked, rows)
                return reader.table(labelled, asked + context)
            except PastLimit:
                raise
            except TextError as error:
                errors.append(error)
    raise max(errors[:2], key=lambda error: error.position)


def read_formula(source: str, model: Model, asked: Words, context: Words, rows: Sequence[Words]) -> WrittenTable | None:
    """A table given as one formula in its variables, such as σ(2a - b).

    A formula that leaves out a true/false variable which is asked about is the probability that it is true.
    """
    variables = context + asked
    try:
        parser = Parser(source, model.vocabulary, values=variables)
        scaled = bool(parser.take("∝"))
        node = parser.whole()
        formula, named = to_sympy(node, model.vocabulary), tree.mentioned(node)
        values = {row: evaluated(formula, dict(zip(variables, row, strict=True))) for row in rows if named}
    except SymbpgmError:
        return None
    if len(asked) == 1 and asked[0] not in named and not scaled:
        truth = true_and_false(model.variables[asked[0]])
        values = {row: 1 - value if truth and row[-1] == truth[1] else value for row, value in values.items()}
    # The values are exact, so they must not be taken for decimals that were rounded.
    cells = {row: Written(tree.Add((from_sympy(value),)), value) for row, value in values.items()}
    return WrittenTable(cells, scaled) if cells else None


def _without_ruling(source: str) -> str:
    """A Markdown table as plain rows."""
    if not source.startswith("|") or not (rule := _RULE.search(source)):
        return source
    return source[rule.end() :].replace("|", " ").strip()


class _TableParser(Parser):
    def __init__(
        self, source: str, model: Model, commas: Commas, subject: Node, variables: Words, rows: Sequence[Words]
    ) -> None:
        super().__init__(source, model.vocabulary, commas=commas)
        self.subject, self.variables, self.rows = subject, variables, rows

    def table(self, labelled: bool, label_order: Words) -> WrittenTable:
        self.attempt(self._heading)
        scaled = False
        while self.take("=", "≈") or ((found := self.match(_SCALE)) and (scaled := bool(found))):
            pass
        if labelled:
            cells = self._labelled(label_order)
        else:
            values = self._list()
            self.match(_TRANSPOSE)
            if self.done() and len(values) != len(self.rows):
                self.fail(say("wrong-count", found=len(values), wanted=len(self.rows)))
            cells = dict(zip(self.rows, values, strict=False))
        self.finish()
        return WrittenTable(cells, scaled)

    def _term(self) -> Node:
        self.work = True
        try:
            self.expect("P", "p", "Pr")
            return self.probability()
        finally:
            self.work = False

    def _heading(self) -> bool:
        """The question, repeated before the table."""
        if isinstance(self.subject, tree.Probability):
            term = self._term()
            if not isinstance(term, tree.Probability) or set(term.events) != set(self.subject.events):
                self.expected(self.subject)
        else:
            word = self.word() or self.expected(say("a-value"))
            if self.take("("):
                self.names()
                self.expect(")")
            elif spelling(word) != "pi":
                self.expected("'('")
        return bool(self.peek("=", "≈", "∝") or self.expected("'='"))

    def _list(self) -> list[Written]:
        values = []
        for part in self.separated(self._item, ",", ";", "&"):
            values += part
        return values

    def _item(self) -> list[Written]:
        if self.peek("<"):
            return self._bracketed()
        start = self.at
        if self.peek("[", "(", "{") and (inner := self.attempt(self._bracketed)) and len(inner) > 1:
            return inner
        self.at = start
        return [read_value(self)]

    def _bracketed(self) -> list[Written]:
        with self.nested():
            closing = _CLOSING[self.expect(*_CLOSING)]
            values = self._list()
            self.expect(closing)
            return values

    def _labelled(self, order: Words) -> dict[Words, Written]:
        closing = _CLOSING.get(self.take("{", "[", "<") or "")
        cells = {}
        while True:
            start = self.skip()
            states = self.attempt(self._named_label) or self._plain_label(order)
            row = tuple(states[name] for name in self.variables)
            if not self.take(":", "=", "≈", "->", "→") and not self.text[self.at - 1].isspace():
                self.expected("':'")
            if row in cells:
                self.fail(say("repeated-entry"), start)
            cells[row] = read_value(self)
            if not self.take(",", ";") or self.done():
                break
        if closing:
            self.expect(closing)
        for row in self.rows if self.done() or self.peek(".") else ():
            if row not in cells:
                self.fail(say("missing-entry", entry=tree.joined(map(tree.Is, self.variables, row))))
        return {row: cells[row] for row in self.rows if row in cells}

    def _named_label(self) -> dict[str, str]:
        """`B=t`, `+b` or `P(B=t | J=t)`."""
        term = self.attempt(self._term)
        events = term.events + term.given if isinstance(term, tree.Probability) else self.events()
        states = {event.variable: event.state for event in events if isinstance(event, tree.Is)}
        stated = {part for part in self.subject.walk() if isinstance(part, tree.Is)}
        strays = [e for e in events if isinstance(e, tree.Is) and e.variable not in self.variables and e not in stated]
        if strays or not states.keys() >= set(self.variables):
            self.expected(say("a-state"))
        return states

    def _plain_label(self, order: Words) -> dict[str, str]:
        bracket = self.match(_LABEL_OPENS)
        states = {}
        for name in order:
            states[name] = self.state(name)
            if name != order[-1]:
                self.take(",", "|")
        if bracket:
            self.expect(")")
        return states
