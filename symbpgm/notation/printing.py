"""Printing a formula as plain text that reads back. Other formats subclass the printer and keep its brackets."""

import re
import unicodedata

from symbpgm.exact.numbers import number, sympy_text
from symbpgm.notation import tree
from symbpgm.notation.names import LETTERS, is_word, quoted
from symbpgm.notation.statements import Statement
from symbpgm.notation.tree import Node
from symbpgm.support.errors import printable

# Marks a place where a line may break. Users' text never holds it, since control characters are spelled out.
BREAK = "\x00"
_KEPT_WHOLE = 32
ADDITIVE, MULTIPLICATIVE, POWER, ATOM = range(4)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
FUNCTION_SIGNS = {"sigmoid": "σ", "gamma": "Γ"}
_PLATE_SIGNS = {"sum": "Σ", "prod": "Π"}
_TIGHT = {
    ",": ", ",
    ";": "; ",
    ":": ": ",
    "¬": "¬",
    "(": "(",
    ")": ")",
    "{": "{",
    "}": "}",
    "[": "[",
    "]": "]",
    "∅": "∅",
    "…": "…",
    "!": "!",
}


def text(node: Node) -> str:
    return Printer().print(node).replace(BREAK, "")


def pretty(name: str) -> str:
    """φ₁ for phi1."""
    parts = re.fullmatch(r"([^\W\d_]+)([0-9]*)(_.+|'+)?", name)
    if not parts or not is_word(name):
        return name if is_word(name) else quoted(name)
    letters, digits, rest = parts.groups("")
    stem = LETTERS.get(letters, letters)
    if len(stem) == 1:
        digits = digits.translate(_LOWERED)
    return stem + digits + rest


class Printer:
    def print(self, node: Node) -> str:
        printed = self._print(node)
        whole = (
            BREAK in printed
            and not isinstance(node, tree.Row | tree.Add | Statement)
            and self.length(node, printed) <= _KEPT_WHOLE
        )
        return printed.replace(BREAK, "") if whole else printed

    def length(self, node: Node, printed: str) -> int:
        return len(printed)

    def _print(self, node: Node) -> str:
        match node:
            case tree.Number():
                return self.number(node.text)
            case tree.Parameter():
                return self.symbol(node.name)
            case tree.Constant():
                return self.constant(node.name)
            case tree.Var():
                return self.variable(node.name.lower() if node.lower else node.name, node.primes)
            case tree.State():
                return self.state(node.text)
            case tree.Is():
                return self.variable(node.variable) + self.equals("=") + self.state(node.state)
            case tree.Not(event=tree.Is() as event):
                return self.variable(event.variable) + self.equals("≠") + self.state(event.state)
            case tree.Not():
                return self.sign("¬") + self.bracket(self.print(node.event), node.event)
            case tree.Or() | tree.Xor() | tree.And():
                connective = self.sign({tree.Or: "∨", tree.Xor: "⊕", tree.And: "∧"}[type(node)])
                return (BREAK + connective).join(map(self._connected, node.events))
            case tree.Do():
                return self.state("do") + self._arguments(node.settings)
            case tree.NumberOf():
                return self.variable(node.variable)
            case tree.Compare():
                later = (
                    self.sign(sign) + self.print(side) for sign, side in zip(node.signs, node.sides[1:], strict=True)
                )
                return self.print(node.sides[0]) + "".join(later)
            case tree.Statistic():
                return self._statistic(node)
            case tree.Extreme():
                return self.state(node.function) + self._arguments(node.arguments)
            case tree.Indicator():
                return self.sign("[") + self.print(node.event) + self.sign("]")
            case tree.Probability():
                return self.letter(node.letter) + (self._arguments(node.events, node.given) if node.events else "")
            case tree.Expectation():
                return self.letter("E") + self._arguments((node.body,), node.given, "[]")
            case tree.Apply():
                return self.symbol(node.name) + (self._arguments(node.arguments) if node.arguments else "")
            case tree.Call(function="factorial"):
                return self.operand(node.argument, ATOM) + self.sign("!")
            case tree.Call():
                return self.call(node)
            case tree.Add():
                return self.print(node.terms[0]) + "".join(map(self._next_term, node.terms[1:]))
            case tree.Negative():
                return self.minus() + self.operand(node.term, MULTIPLICATIVE)
            case tree.Product():
                return self._product(node)
            case tree.Quotient():
                return self.quotient(node)
            case tree.Power():
                return self.power(node)
            case tree.Sum():
                return self.operator(node, self.operand(node.body, MULTIPLICATIVE))
            case tree.OverPlate():
                return self.over_plate(node) + self.operand(node.body, MULTIPLICATIVE)
            case tree.Matrix():
                return self.matrix(node)
            case tree.Derivative():
                return self.derivative(self.symbol(node.parameter)) + self.operand(node.body, POWER)
            case tree.Exact():
                return self.state(sympy_text(node.value))
            case Statement():
                return self._print(node.as_row())
            case tree.Row():
                return "".join(map(self._row_part, node.parts)).removeprefix(BREAK + " ")
        raise AssertionError(node)

    def _statistic(self, node: tree.Statistic) -> str:
        match node:
            case tree.Variance():
                return self.state("Var") + self._arguments((node.body,), node.given)
            case tree.Covariance():
                return self.state("Cov") + self._arguments((node.first, node.second), node.given)
            case tree.Entropy():
                return self.letter("H") + self._arguments(node.variables, node.given)
            case tree.Information():
                sides = tree.joined([tree.joined(node.left), tree.joined(node.right)], ";")
                return self.letter("I") + self._arguments((sides,), node.given)
        raise AssertionError(node)

    def level(self, node: Node) -> int:
        if isinstance(node, tree.Add | tree.Negative):
            return ADDITIVE
        if isinstance(node, tree.Product | tree.Quotient | tree.Sum | tree.OverPlate | tree.Derivative):
            return MULTIPLICATIVE
        return POWER if isinstance(node, tree.Power) else ATOM

    def operand(self, node: Node, level: int, followed: bool = False) -> str:
        """The node, in brackets where it binds too loosely or ends in a sum that would swallow what follows."""
        loose = self.level(node) < level or (followed and _ends_in_sum(node))
        return self.bracket(self.print(node), node) if loose else self.print(node)

    def is_inline(self, quotient: tree.Quotient) -> bool:
        return True

    def _connected(self, event: Node) -> str:
        printed = self.print(event)
        return self.bracket(printed, event) if isinstance(event, tree.Or | tree.Xor | tree.And) else printed

    def _row_part(self, part: Node | str) -> str:
        if isinstance(part, Node):
            return self.print(part)
        if part in ",;":
            return self.sign(part) + BREAK
        if part in _TIGHT:
            return self.sign(part)
        return BREAK + self.sign(part)

    def _arguments(self, events: tuple[Node, ...], given: tuple[Node, ...] = (), brackets: str = "()") -> str:
        comma = self.sign(",") + BREAK
        sides = (comma.join(map(self.print, _abridged(side))) for side in (events, given) if side)
        return self.sign(brackets[0]) + (self.sign("|") + BREAK).join(sides) + self.sign(brackets[1])

    def _next_term(self, term: Node) -> str:
        if isinstance(term, tree.Negative):
            return BREAK + self.sign("−") + self.operand(term.term, MULTIPLICATIVE)
        return BREAK + self.sign("+") + self.operand(term, MULTIPLICATIVE)

    def _product(self, node: tree.Product) -> str:
        parts = []
        for index, factor in enumerate(node.factors):
            if index:
                dotted = node.dotted or _starts_with_digit(factor)
                parts.append(BREAK + (self.sign("·") if dotted else self.times(node.factors[index - 1], factor)))
            slashed = isinstance(factor, tree.Quotient) and self.is_inline(factor) and not node.dotted
            is_last = index == len(node.factors) - 1
            parts.append(self.operand(factor, POWER if slashed else MULTIPLICATIVE, followed=not is_last))
        return "".join(parts)

    def number(self, text: str) -> str:
        return text

    def constant(self, name: str) -> str:
        return {"e": "exp(1)", "pi": "π", "oo": "∞"}[name]

    def symbol(self, name: str) -> str:
        return _one_line(pretty(name))

    def variable(self, name: str, primes: int = 0) -> str:
        plain = is_word(name) or (name.isascii() and name.isdigit())
        return _one_line(name if plain else quoted(name)) + "'" * primes

    def state(self, text: str) -> str:
        if re.fullmatch(r"[+-]?\w+|[+-]", text) and unicodedata.is_normalized("NFKC", text):
            return _one_line(text)
        is_number = re.fullmatch(r"-?[\d./]+", text) and number(text)
        return _one_line(text if is_number else quoted(text))

    def letter(self, letter: str) -> str:
        return letter

    def sign(self, sign: str) -> str:
        return _TIGHT.get(sign) or f" {sign} "

    def equals(self, sign: str) -> str:
        return sign

    def minus(self) -> str:
        return "−"

    def times(self, left: Node, right: Node) -> str:
        """No space in 2p or 2π. There is one in 2 e1, which would read as a number."""
        if not isinstance(left, tree.Number):
            return " "
        base = right.base if isinstance(right, tree.Power) else right
        if isinstance(base, tree.Parameter):
            is_a_word = pretty(base.name)[1:].isalpha()
            return " " if is_a_word or base.name[0] in "eE" else ""
        return "" if base == tree.Constant("pi") else " "

    def bracket(self, inside: str, node: Node) -> str:
        return f"({inside.replace(BREAK, '') if len(inside) <= _KEPT_WHOLE else inside})"

    def call(self, node: tree.Call) -> str:
        return f"{FUNCTION_SIGNS.get(node.function, node.function)}({self.print(node.argument)})"

    def quotient(self, node: tree.Quotient) -> str:
        level = POWER if isinstance(node.numerator, tree.Quotient) else MULTIPLICATIVE
        top = self.operand(node.numerator, level, followed=True)
        bottom = self.operand(node.denominator, MULTIPLICATIVE if isinstance(node.denominator, tree.Sum) else POWER)
        return top + BREAK + self.slash(node) + bottom

    def slash(self, node: tree.Quotient) -> str:
        wordy = any(isinstance(part, tree.Probability | tree.Apply) and part != tree.Z for part in node.walk())
        return " / " if wordy else "/"

    def power(self, node: tree.Power) -> str:
        if node.base == tree.Constant("e"):
            return self.call(tree.Call("exp", node.exponent))
        base = self.operand(node.base, ATOM)
        if isinstance(node.exponent, tree.Number) and node.exponent.text.isdigit():
            return base + node.exponent.text.translate(_RAISED)
        return f"{base}^{self.operand(node.exponent, ATOM)}"

    def derivative(self, parameter: str) -> str:
        return f"∂/∂{parameter} "

    def over_plate(self, node: tree.OverPlate) -> str:
        return f"{_PLATE_SIGNS.get(node.operator, node.operator)}_{node.plate.index} "

    def matrix(self, node: tree.Matrix) -> str:
        rows = [("," + BREAK + " ").join(map(self.print, row)) for row in node.rows]
        return "[" + ("," + BREAK + " ").join(row if node.columns == 1 else f"[{row}]" for row in rows) + "]"

    def operator(self, node: tree.Sum, body: str) -> str:
        names = [self.print(variable) for variable in node.variables]
        if node.operator == "integral":
            return f"∫ {body} " + " ".join(f"d{name}" for name in names)
        comma = ", " + BREAK if len(names) > 5 else ", "
        index = names[0] if len(names) == 1 else "{" + comma.join(names) + "}"
        return f"{'Σ' if node.operator == 'sum' else 'max'}_{index} {body}"


def _abridged(events: tuple[Node, ...]) -> tuple[Node, ...]:
    """A long run of observations is written with dots, as a book would."""
    is_long = len(events) > 24 and all(isinstance(event, tree.Is) for event in events)
    return (*events[:3], tree.Row(("…",)), events[-1]) if is_long else events


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _ends_in_sum(node: Node) -> bool:
    if isinstance(node, tree.Product):
        return _ends_in_sum(node.factors[-1])
    if isinstance(node, tree.Quotient):
        return _ends_in_sum(node.denominator)
    return isinstance(node, tree.Sum | tree.OverPlate)


def _starts_with_digit(node: Node) -> bool:
    if isinstance(node, tree.Power | tree.Product | tree.Quotient):
        return _starts_with_digit(next(node.children()))
    return isinstance(node, tree.Number)
