"""What the typeset forms of a formula share: how names are set, and when a formula must stay breakable."""

import re
from abc import ABC, abstractmethod

from symbpgm.notation import tree
from symbpgm.notation.names import LETTERS
from symbpgm.notation.printing import ATOM, BREAK, FUNCTION_SIGNS, MULTIPLICATIVE, POWER, Printer, text
from symbpgm.notation.tree import Node
from symbpgm.support.errors import printable

# A fraction, a power or a tall bracket cannot break, so one longer than this many characters is set flat.
UNBROKEN = 44
_LETTERS = "A-Za-z" + "".join(LETTERS.values())


def is_short(*nodes: Node, most: int = UNBROKEN) -> bool:
    return all(len(text(node)) <= most for node in nodes)


class Typesetter(Printer, ABC):
    """A printer for a format with real fractions and subscripts. Every piece of a user's text goes through `word`."""

    def __init__(self, stacked: bool = True) -> None:
        self.stacked, self.in_script = stacked, False

    @abstractmethod
    def italic(self, letter: str) -> str: ...
    @abstractmethod
    def word(self, word: str, upright: bool = True) -> str: ...
    @abstractmethod
    def digits(self, digits: str) -> str: ...
    @abstractmethod
    def glyph(self, sign: str) -> str: ...
    @abstractmethod
    def scripted(self, base: str, script: str, above: bool) -> str: ...
    @abstractmethod
    def fraction(self, top: str, bottom: str) -> str: ...
    @abstractmethod
    def tall_bracket(self, inside: str) -> str: ...
    @abstractmethod
    def root(self, inside: str) -> str: ...
    @abstractmethod
    def big(self, operator: str, index: str) -> str: ...
    @abstractmethod
    def grid(self, rows: list[list[str]]) -> str: ...
    @abstractmethod
    def thin_space(self) -> str: ...

    def length(self, node: Node, printed: str) -> int:
        return len(text(node))

    def whole(self, node: Node) -> str:
        return self.print(node).replace(BREAK, "")

    def script(self, node: Node) -> str:
        outside = self.stacked, self.in_script
        self.stacked, self.in_script = False, True
        printed = self.whole(node)
        self.stacked, self.in_script = outside
        return printed

    def name(self, name: str) -> str:
        """One letter is italic, and what follows it after a digit or an underscore is a subscript."""
        stem = name.rstrip("'")
        parts = re.fullmatch(r"([^\W\d_]+)(?:_\{(.+)\}|_(\w+)|([0-9]+(?:_\w+)?))?", stem)
        letter = LETTERS.get(parts[1], parts[1]) if parts else ""
        if not parts or not re.fullmatch(f"[{_LETTERS}]", letter):
            return self._words(name, upright=not stem.isascii() or not parts)
        base = self.italic(letter) + self.glyph("′") * (len(name) - len(stem))
        _, braced, underscored, numbered = parts.groups()
        index = braced or underscored or numbered
        if not index:
            return base
        pieces = re.split("([→|+])", index) if braced else re.split("(,)", index.replace("_", ","))
        printed = "".join(self._index_piece(piece) for piece in pieces if piece)
        return self.scripted(base, printed.replace(BREAK, ""), above=False)

    def _index_piece(self, piece: str) -> str:
        if piece in ("→", ",", "|", "+"):
            return self.glyph(piece)
        if piece.isascii() and piece.isdigit():
            return self.digits(piece)
        return self.name(piece)

    def _words(self, words: str, upright: bool = True) -> str:
        plain = printable(words).replace("\n", " ")
        return BREAK.join(self.word(plain[start : start + 30], upright) for start in range(0, len(plain), 30))

    def symbol(self, name: str) -> str:
        return self.name(name)

    def variable(self, name: str, primes: int = 0) -> str:
        return self.name(name + "'" * primes)

    def state(self, text: str) -> str:
        if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", text):
            sign = self.minus() if text.startswith("-") else ""
            return sign + self.number(text.removeprefix("-"))
        # Unquoted, Age=<5 would read as a relation.
        return self._words(f'"{text}"' if re.match(r"[<>=]+[-.0-9]", text) else text)

    def number(self, text: str) -> str:
        mantissa, _, exponent = text.lower().removesuffix("%").partition("e")
        size = 10 if len(mantissa) > 30 else 30
        printed = BREAK.join(self.digits(mantissa[start : start + size]) for start in range(0, len(mantissa), size))
        if exponent:
            printed += self.glyph("×") + self.scripted(self.digits("10"), self.state(exponent.lstrip("+")), above=True)
        if text.endswith("%"):
            printed += self.word("%")
        return printed

    def constant(self, name: str) -> str:
        return {"e": self.word("e"), "pi": self.italic("π"), "oo": self.glyph("∞")}[name]

    def letter(self, letter: str) -> str:
        if letter == "E":
            return self.glyph("𝔼")
        if letter == "P̃":
            return self.glyph(letter)
        return self.italic(letter)

    def sign(self, sign: str) -> str:
        return self.glyph(sign)

    def equals(self, sign: str) -> str:
        return self.glyph(f"tight {sign}")

    def minus(self) -> str:
        return self.glyph("tight −")

    def times(self, left: Node, right: Node) -> str:
        return "" if isinstance(left, tree.Number) and not isinstance(right, tree.Call) else self.thin_space()

    def is_inline(self, quotient: tree.Quotient) -> bool:
        return not (self.stacked and is_short(quotient.numerator, quotient.denominator))

    def level(self, node: Node) -> int:
        return POWER if self._is_exponential(node) else super().level(node)

    def bracket(self, inside: str, node: Node) -> str:
        tall = any(
            isinstance(p, tree.Sum | tree.OverPlate | tree.Matrix)
            or (isinstance(p, tree.Quotient) and not self.is_inline(p))
            for p in node.walk()
        )
        if tall and is_short(node):
            return self.tall_bracket(inside.replace(BREAK, ""))
        return self.glyph("(") + inside + self.glyph(")")

    def _is_exponential(self, node: Node) -> bool:
        if not isinstance(node, tree.Call) or node.function != "exp":
            return False
        return is_short(node.argument, most=22) and not any(isinstance(part, tree.Apply) for part in node.walk())

    def call(self, node: tree.Call) -> str:
        if self._is_exponential(node):
            if node.argument == tree.ONE:
                return self.word("e")
            return self.scripted(self.word("e"), self.script(node.argument), above=True)
        if node.function == "sqrt" and is_short(node.argument):
            return self.root(self.whole(node.argument))
        head = (
            self.symbol(FUNCTION_SIGNS[node.function]) if node.function in FUNCTION_SIGNS else self.word(node.function)
        )
        return head + self.bracket(self.print(node.argument), node.argument)

    def quotient(self, node: tree.Quotient) -> str:
        if self.is_inline(node):
            return super().quotient(node)
        return self.fraction(self.whole(node.numerator), self.whole(node.denominator))

    def slash(self, node: tree.Quotient) -> str:
        return self.glyph("/") if is_short(node, most=16) else self.thin_space() + self.glyph("/") + self.thin_space()

    def power(self, node: tree.Power) -> str:
        if node.base == tree.Constant("e"):
            return self.call(tree.Call("exp", node.exponent))
        base = self.operand(node.base, ATOM)
        if is_short(node.base):
            base = base.replace(BREAK, "")
        *before, last = base.split(BREAK)
        return BREAK.join([*before, self.scripted(last, self.script(node.exponent), above=True)])

    def derivative(self, parameter: str) -> str:
        return self.fraction(self.glyph("∂"), self.glyph("∂") + parameter.replace(BREAK, "")) + self.thin_space()

    def over_plate(self, node: tree.OverPlate) -> str:
        return self.big(node.operator, self.name(node.plate.index))

    def matrix(self, node: tree.Matrix) -> str:
        return self.grid([[self.whole(entry) for entry in row] for row in node.rows])

    def operator(self, node: tree.Sum, body: str) -> str:
        if node.operator == "integral":
            differentials = (self.thin_space() + self.word("d") + self.whole(variable) for variable in node.variables)
            return self.big("integral", "") + body + "".join(differentials)
        groups = [node.variables[start : start + 4] for start in range(0, len(node.variables), 4)]
        return BREAK.join(self.big(node.operator, self.script(tree.joined(group))) for group in groups) + body

    def operand(self, node: Node, level: int, followed: bool = False) -> str:
        if level == MULTIPLICATIVE and isinstance(node, tree.Quotient) and not self.is_inline(node):
            return self.print(node)
        return super().operand(node, level, followed)
