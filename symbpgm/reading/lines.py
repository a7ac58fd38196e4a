"""Reading work: chains of equalities, definitions of factors, tables of values, and remarks between them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from rich.cells import cell_len

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.names import KEYWORDS, spelling
from symbpgm.notation.normalize import normalize
from symbpgm.notation.parser import FUNCTIONS, Parser
from symbpgm.notation.scanner import PastLimit
from symbpgm.notation.tree import Node, Var, is_arithmetic
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

_RELATIONS = ("==", ":=", "=", "≈", "~=", "∝")
_NUMBERING = re.compile(r"\s*(?:(?:[Ss]tep\s*)?\(?[0-9]{1,3}[.):]\s+(?=[^\s+*/·=-])|[∴•]\s*|=>\s*|⇒\s*)")
_COMMENT = re.compile(r'"[^"]*"|(#.*|//.*)')
_ASIDE = re.compile(
    r"\s+[(\[（][^=]*[^\W\d_]{2}[^=]*[)\]）]\s*$|[\s,，]+(?:by|since|because|using|from|因为|由)\b.*|\s*\\text\{.*"
)
_LONGEST_ASIDE = 300
_HEDGE = re.compile(r"(?:\b(?:or|maybe|perhaps|possibly|else)\b|或|也许|可能)\D{0,12}[0-9]")
_WORDS = re.compile(r"(?<![\\\w])[^\W\d_]{2,}(?![\w(])")
_LEAD_IN = re.compile(
    r"\s*(?:[^\W\d_]|['’ ,，:：])*?(?:[\s:：,，]|(?<=[一-鿿]))(?=[^\W\d_一-鿿]{1,2}[(\[]|[=≈0-9.\\$Σ]|Z\b)"
)
_GOES_ON = re.compile(r"\s*(?:[+*/·×∨∧]|[-−] )")
_ALPHA = re.compile(r"(?:α|alpha\b)\s*\*?")
_VECTOR = re.compile(r"(?:(?:α|alpha)\s*\*?\s*)?[<\[(][^=≈]*[,;][^=≈]*[>\])]")
_CELLS = re.compile(r"\s{2,}|\t")


@dataclass(frozen=True)
class Side:
    formula: Node | WrittenTable
    relation: str = "="
    """The sign before it. A factor α counts as "∝"."""


@dataclass
class Line:
    """`chains` is empty for a remark. A row of a table has a chain for each column, and the `states` of the row."""

    number: int
    text: str
    chains: list[list[Side]] = field(default_factory=list)
    continues: bool = False
    defines: bool = False
    stands_alone: bool = False
    """Whether it is a value in a sentence, which goes on from nothing before it."""
    states: Mapping[Var, str] = field(default_factory=dict)
    doubt: TextError | None = None
    """Why a remark that may have been meant as mathematics could not be read."""


class UnreadableLine(TextError):
    def __init__(self, number: int, error: TextError) -> None:
        super().__init__(say("on-line", line=number, reason=error.reason), error.source, error.position)


class WorkReader:
    def __init__(self, model: Model, table: Distribution | None) -> None:
        self.model = model
        self.table = table
        self.defined: list[str] = []
        self._header: tuple[list[Var], list[Node | str]] | None = None

    def read(self, source: str) -> list[Line]:
        lines: list[Line] = []
        wrapped = False
        for number, text in _joined(source):
            try:
                line = self._row(number, text) or self._line(number, text, wrapped)
            except TextError as error:
                raise UnreadableLine(number, error) if "\n" in source.strip() else error from None
            # A long remark with no full stop may go on in the next line.
            wrapped = not line.chains and cell_len(text) > 60 and text[-1] not in ".:。："
            lines.append(line)
        return lines

    def _parser(self, text: str) -> Parser:
        values = [name for name, states in self.model.variables.items() if all(s.lstrip("-").isdigit() for s in states)]
        return Parser(text, self.model.vocabulary, values=values, work=True, defined=self.defined, commas="either")

    def _line(self, number: int, text: str, wrapped: bool) -> Line:
        numbering = _NUMBERING.match(text)
        body = text[numbering.end() :] if numbering else text
        if text[-1] in ":：" or self._starts_table(body):
            return Line(number, text)
        try:
            return self._chain(number, text, body)
        except PastLimit:
            raise
        except TextError as error:
            problem = error
        lead = _LEAD_IN.match(body)
        shorter = [_without_aside(body)]
        if lead and self._unknown_words(lead[0]):
            shorter.append(body[lead.end() :])
        for candidate in shorter:
            try:
                line = self._chain(number, text, candidate)
            except TextError:
                continue
            if line.continues or len(line.chains[0]) > 1:
                return line
            if all(map(is_arithmetic, _formulas(line))):
                return replace(line, stands_alone=True)
        if not (wrapped or self._is_prose(body)):
            raise problem
        looks_like_mathematics = re.search(r"[=≈]|[0-9]\.[0-9]|[0-9]/[0-9]", body)
        return Line(number, text, doubt=problem if looks_like_mathematics else None)

    def _is_prose(self, text: str) -> bool:
        """One unknown word may be a misspelled name, unless it is beyond ASCII or the line opens with a label."""
        words = self._unknown_words(text)
        if len(words) == 1:
            return not words[0].isascii() or bool(re.match(r"\s*[^\W\d_]+[:：]", text))
        return len(words) > 1

    def _unknown_words(self, text: str) -> list[str]:
        names = self.model.vocabulary
        known = {
            *KEYWORDS,
            *FUNCTIONS,
            "sum",
            "max",
            *map(spelling, (*names.parameters, *names.factors, *self.defined)),
        }
        states = {state for states in self.model.variables.values() for state in states[:100]}
        words = _WORDS.findall(re.sub(r"[一-鿿]+", r" \g<0> ", text))
        return [
            word for word in words if spelling(word) not in known and word not in states and not names.variable(word)
        ]

    def _chain(self, number: int, text: str, body: str) -> Line:
        parser = self._parser(body)
        relation = parser.take(*_RELATIONS)
        head = None if relation else parser.attempt(lambda: self._head(parser))
        sides = [Side(head) if head else self._side(parser, relation or "=")]
        while sign := parser.take(*_RELATIONS):
            sides.append(self._side(parser, sign))
        parser.take(";", ",")
        parser.finish()
        if head:
            self.defined.append(head.name)
        return Line(number, text, [sides], continues=bool(relation), defines=bool(head))

    def _head(self, parser: Parser) -> tree.Apply:
        """The f(b, e) of a line that names a new factor."""
        name = parser.word() or ""
        names = self.model.vocabulary
        is_taken = name in ("P", "Pr", "Z", "") or parser.factors.find(name) or names.parameter_index.find(name)
        is_probability = name == "p" and parser.peek("(")
        if is_taken or is_probability or not name[0].isalpha() or spelling(name) in FUNCTIONS:
            parser.expected("")
        head = tree.Apply(name, parser.arguments())
        is_bare_variable = names.variable(name) and not head.arguments and name != "p"
        if not parser.peek("=", ":=", "≈") or is_bare_variable:
            parser.expected("")
        return head

    def _side(self, parser: Parser, relation: str) -> Side:
        relation = {"==": "=", ":=": "=", "~=": "≈"}.get(relation, relation)
        start = parser.skip()
        if self.table and (vector := parser.match(_VECTOR)):
            try:
                sign = "∝" if relation == "∝" else ""
                return Side(self.table.read(sign + vector[0]), relation)
            except TextError:
                parser.at = start
        is_name = self.model.vocabulary.parameter_index.find("alpha") or parser.factors.find("alpha")
        if not is_name and not re.match(r"\w+[(_]?[0-9]", parser.text[start:]) and parser.match(_ALPHA):
            relation = "∝"
        return Side(parser.expression(), relation)

    def _formula(self, text: str) -> Node | None:
        parser = self._parser(text)
        return parser.attempt(parser.whole)

    def _starts_table(self, text: str) -> bool:
        """A heading such as `b  e  arithmetic  τ₁(b, e)`, with two or more spaces between its columns."""
        cells = _CELLS.split(text.strip())
        variables = []
        while cells and (variable := self._variable(cells[0])):
            variables.append(variable)
            cells.pop(0)
        columns: list[Node | str] = [self._formula(cell) or cell for cell in cells]
        if variables and len(columns) == 1 and isinstance(columns[0], str):
            parser = self._parser(columns[0] + " =")
            if head := parser.attempt(lambda: self._head(parser)):
                columns = [head]
                self.defined.append(head.name)
        formulas = [column for column in columns if isinstance(column, Node) and _has_terms(column)]
        words = [column for column in columns if isinstance(column, str)]
        if not formulas or not (variables or words) or any(re.search(r"[=≈()*/+]", word) for word in words):
            return False
        self._header = variables, columns
        return True

    def _variable(self, cell: str) -> Var | None:
        parser = self._parser(cell)
        variable = parser.attempt(parser.variable)
        return variable if parser.done() else None

    def _row(self, number: int, text: str) -> Line | None:
        variables, columns = self._header or ([], [])
        cells = _CELLS.split(text.strip())
        words = (self._parser(cell).quoted() or cell for cell in cells)
        states = [
            find_state(word, self.model.variables[variable.name])
            for variable, word in zip(variables, words, strict=False)
        ]
        if not columns or len(cells) != len(variables) + len(columns) or None in states:
            self._header = None
            return None
        chains = []
        working: list[Side] = []
        for column, cell in zip(columns, cells[len(variables) :], strict=True):
            if isinstance(column, Node):
                chains.append([Side(column), *working, *self._chain(number, cell, f"= {cell}").chains[0]])
                working = []
            elif not chains or column is not columns[-1]:
                working = self._chain(number, cell, f"= {cell}").chains[0]
        row = {variable: state for variable, state in zip(variables, states, strict=True) if state is not None}
        return Line(number, text, chains, states=row)


def _has_terms(formula: Node) -> bool:
    return any(isinstance(part, tree.Probability | tree.Apply) for part in formula.walk())


def _without_aside(text: str) -> str:
    """Only the end is searched, since the search takes more than linear time. A second guess is no aside."""
    aside = _ASIDE.search(text, max(0, len(text) - _LONGEST_ASIDE))
    return text if aside is None or _HEDGE.search(aside[0]) else text[: aside.start()]


def _formulas(line: Line) -> list[Node]:
    return [side.formula for chain in line.chains for side in chain if isinstance(side.formula, Node)]


def formulas(lines: list[Line]) -> list[Node]:
    return [node for line in lines for node in _formulas(line)]


def _joined(source: str) -> Iterator[tuple[int, str]]:
    """The lines with their numbers, without comments, and with a formula that runs over several made one."""
    number = 0
    pending = ""
    unfinished = False
    for index, raw in enumerate(re.split(r"\r\n|\r|\n", source), 1):
        text = _COMMENT.sub(lambda found: "" if found[1] else found[0], raw).rstrip()
        plain = normalize(text)[0].strip()
        if not plain:
            continue
        if pending and (unfinished or _GOES_ON.match(text)):
            pending += " " + text.strip()
        else:
            if pending:
                yield number, pending
            number, pending = index, text
            depth = 0
        depth += sum(map(plain.count, "([{")) - sum(map(plain.count, ")]}"))
        unfinished = plain[-1] in "=+*/" or (depth > 0 and plain[-1] in ",(|")
    if pending:
        yield number, pending
