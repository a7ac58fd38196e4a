"""Reading a table as students write one: `<0.284, 0.716>`, `α<3, 7>`, `f: 0.716, t: 0.284`, or a row on each line."""

import copy
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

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
_ENDS_IN_AN_ENTRY = re.compile(r"(?m)[\w)\]][ \t]+\d*\.\d+%?[ \t]*(?:$|[,;])")  # as the row "+s -r 0.21" does
_LABEL_OPENS = re.compile(r"(?:pi|π|[Pp])?\(")
_BETWEEN_ROWS = re.compile(r"(?<=[^\s,;<\[({=])[ \t\r]*\n(?=\s*[^\s,;>\])}=])")


@dataclass(frozen=True)
class WrittenTable:
    cells: Mapping[Words, Written]
    scaled: bool = False
    """Whether the student marked it as still to be normalized."""
    otherwise: "WrittenTable | None" = None
    """Where rows of a conditional have bare states, its reading with the given variables first, as our tables have them."""


def read_table(
    source: str, model: Model, subject: Node, asked: Words, context: Words, rows: Sequence[Words]
) -> WrittenTable:
    """The first reading that has one value for each row, or else the error of the reading that got furthest."""
    lines = _BETWEEN_ROWS.sub(";\n", source.strip())
    errors = []
    commas: Commas
    for commas in ("separate", "decimal"):
        for labelled, text in ((True, lines), (False, lines), (False, _PLAIN_NUMBERS.sub("; ", lines))):
            try:
                reader = _TableParser(text, model, commas, subject, context + asked, rows)
                twin = copy.copy(reader)
                table = reader.table(labelled, asked + context)
                if not (context and labelled):
                    return table
                return replace(table, otherwise=twin.attempt(functools.partial(twin.table, labelled, context + asked)))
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
    if _ENDS_IN_AN_ENTRY.search(source):
        return None
    try:
        parser = Parser(source, model.vocabulary, values=variables)
        scaled = bool(parser.take("∝"))
        node = parser.whole()
        formula = to_sympy(node, model.vocabulary)
        named = tree.mentioned(node)
        values = {row: evaluated(formula, dict(zip(variables, row, strict=True))) for row in rows if named}
    except SymbpgmError:
        return None
    if len(asked) == 1 and asked[0] not in named and not scaled:
        truth = true_and_false(model.variables[asked[0]])
        if truth:
            _, false = truth
            values = {row: 1 - value if row[-1] == false else value for row, value in values.items()}
    # The values are exact, so they must not be taken for decimals that were rounded.
    cells = {row: Written(tree.Add((from_sympy(value),)), value) for row, value in values.items()}
    return WrittenTable(cells, scaled) if cells else None


class _TableParser(Parser):
    def __init__(
        self, source: str, model: Model, commas: Commas, subject: Node, variables: Words, rows: Sequence[Words]
    ) -> None:
        super().__init__(source, model.vocabulary, commas=commas)
        self.subject = subject
        self.variables = variables
        self.rows = rows

    def table(self, labelled: bool, label_order: Words) -> WrittenTable:
        self.attempt(self._heading)
        scaled = False
        while True:
            if self.match(_SCALE):
                scaled = True
            elif not self.take("=", "≈"):
                break
        if labelled:
            cells = self._labelled(label_order)
        else:
            values = self._list()
            self.match(_TRANSPOSE)
            self.take(".")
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
            elif any(isinstance(event, tree.Is) and event not in self.subject.given for event in term.given):
                self.expected(self.subject)  # it is given other evidence
            elif term.given and set(tree.mentioned(*term.given)) != set(tree.mentioned(*self.subject.given)):
                self.expected(self.subject)  # or other variables, or only some of them
        else:
            word = self.word() or self.expected(say("a-value"))
            if self.take("("):
                self.names()
                self.expect(")")
            elif spelling(word) != "pi":
                self.expected("'('")
        if not self.peek("=", "≈", "∝"):
            self.expected("'='")
        return True

    def _list(self) -> list[Written]:
        values = []
        for part in self.separated(self._item, ",", ";", "&"):
            values += part
        return values

    def _item(self) -> list[Written]:
        if self.peek("<"):
            return self._bracketed()
        start = self.at
        if self.peek("[", "(", "{"):
            inner = self.attempt(self._bracketed)
            if inner and len(inner) > 1:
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
        if self.done() or self.peek("."):
            for row in self.rows:
                if row not in cells:
                    self.fail(say("missing-entry", entry=tree.joined(map(tree.Is, self.variables, row))))
        return {row: cells[row] for row in self.rows if row in cells}

    def _named_label(self) -> dict[str, str]:
        """`B=t`, `+b` or `P(B=t | J=t)`."""
        term = self.attempt(self._term)
        events = term.events + term.given if isinstance(term, tree.Probability) else self.events()
        states = tree.states_of(events)
        stated = {part for part in self.subject.walk() if isinstance(part, tree.Is)}
        assigned = [event for event in events if isinstance(event, tree.Is)]
        strays = [event for event in assigned if event.variable not in self.variables and event not in stated]
        if strays or not states.keys() >= set(self.variables) or self._asks_of_other_variables(term):
            self.expected(say("a-state"))
        return states

    def _asks_of_other_variables(self, term: Node | None) -> bool:
        """As P(J=t | B=t) does in a table of P(B | J=t). It has the same states, and is another probability."""
        if not isinstance(term, tree.Probability) or not isinstance(self.subject, tree.Probability):
            return False
        has_some_of_the_evidence = set() < set(tree.mentioned(*term.given)) < set(tree.mentioned(*self.subject.given))
        return has_some_of_the_evidence or set(tree.mentioned(*term.events)) != set(
            tree.mentioned(*self.subject.events)
        )

    def _plain_label(self, order: Words) -> dict[str, str]:
        bracket = self.match(_LABEL_OPENS)
        states = {}
        for name in order:
            states[name] = self.state(name)
            if name != order[-1]:
                self.take(",", "|")
        if bracket:
            self.expect(")")
        if bracket and bracket[0] != "(" and isinstance(self.subject, tree.Probability):
            has_a_bar = "|" in self.text[bracket.end() : self.at]
            is_conditional = not set(order) <= set(tree.mentioned(*self.subject.events))
            if has_a_bar != is_conditional:
                self.expected(self.subject)  # P(a, b) is no entry of P(A | B)
        return states
