"""The grammar of formulas. It builds a tree and evaluates nothing."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NoReturn

from symbpgm.exact.numbers import number
from symbpgm.notation import tree
from symbpgm.notation.events import hint
from symbpgm.notation.names import WORD, Index, Vocabulary, spelling
from symbpgm.notation.normalize import FRACTION
from symbpgm.notation.plates import PlateOperator
from symbpgm.notation.scanner import BRACKETS, PastLimit
from symbpgm.notation.terms import TermReader
from symbpgm.notation.tree import Node, Number, Var
from symbpgm.support.errors import TextError, clipped
from symbpgm.support.limits import NUMBER_DIGITS
from symbpgm.support.wording import say

Commas = Literal["separate", "either", "decimal", "thousands"]
FUNCTIONS = {name: name for name in ("exp", "log", "log2", "log10", "sqrt", "cosh", "sinh", "tanh", "abs", "softplus")}
FUNCTIONS |= {"ln": "log", "sigma": "sigmoid", "sigmoid": "sigmoid", "logistic": "sigmoid", "zeta": "softplus"}
FUNCTIONS |= {"Abs": "abs", "erf": "erf", "Gamma": "gamma", "digamma": "digamma", "factorial": "factorial"}
_CONSTANTS: dict[str, tree.ConstantName] = {"e": "e", "E": "e", "pi": "pi", "oo": "oo", "inf": "oo", "infinity": "oo"}
_TAIL = r"(?:[eE][+-]?[0-9]+)?(?:\s*%)?"
_NUMBER = re.compile(rf"(?:[0-9]+\.[0-9]+|\.[0-9]+|[0-9]+(?:\.(?=[eE][+-]?[0-9]|\s*[-+*/)]))?){_TAIL}")
_THOUSANDS = re.compile(rf"[1-9][0-9]{{0,2}}([, ])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:\.[0-9]+)?(?![0-9]|,[0-9]){_TAIL}")
_DECIMAL_COMMA = re.compile(rf"[0-9]+,[0-9]+(?![0-9]|[,.][0-9]){_TAIL}")
_SUM = re.compile(r"(Σ|sum|Sum|max)\s*(?:_|(?=[{(\[]))|(Σ)")
_PLATE_OPERATORS: dict[str, PlateOperator] = {
    "σ": "sum",
    "sum": "sum",
    "π": "prod",
    "prod": "prod",
    "max": "max",
    "min": "min",
}
_OVER_PLATE = re.compile(
    r"(Σ|Π|(?:[Ss]um|[Pp]rod|max|min)(?![A-Za-z]))"
    r"(?:\s*_\s*(?:\{[^{}]{1,20}\}|\([^()]{1,20}\)|[a-z](?:=1)?)(?:\s*\^\s*(?:\{\w+\}|\(\w+\)|\w))?)?"
)
_LARGEST_OF_SOME = re.compile(r"max ?[({]\s*(?:[-\d.(]|E?U ?[(\[])")
_MOST_DIVISIONS = 100
_DIGIT = re.compile(r"[0-9]")
_DIFFERENTIAL = re.compile(r"d(?=\w)")


class AmbiguousComma(TextError):
    """`1,234` is a whole number to some students and a decimal to others."""


class Parser(TermReader):
    """Reads formulas in a model's names.

    `values` are the variables that may stand for numbers. With `work`, probabilities, sums and factors may appear.

    >>> Parser("2^3", Vocabulary()).whole()
    Power(base=Number(text='2'), exponent=Number(text='3'))
    """

    def __init__(
        self,
        source: str,
        vocabulary: Vocabulary,
        *,
        values: Collection[str] = (),
        work: bool = False,
        defined: Collection[str] = (),
        commas: Commas = "separate",
    ) -> None:
        super().__init__(source, vocabulary)
        self.values = values
        self.work = work
        self.commas = commas
        self.factors = Index((*vocabulary.factors, *defined) if work else ())
        self._integrals = 0

    def allow_terms(self, factors: Iterable[str] = ()) -> None:
        """From here on, read probabilities, sums and factors too. A variable with numeric states may be a number."""
        self.work = True
        self.factors = Index((*self.vocabulary.factors, *factors))
        states = self.vocabulary.variables.items()
        self.values = {name for name, own in states if own and all(number(state) is not None for state in own[:9])}

    def whole(self) -> Node:
        node = self.expression()
        self.finish()
        return node

    def expression(self) -> Node:
        with self.nested():
            terms = [self.term(self.take("+", "-", "—"))]
            while not self.peek("->", "-->"):
                sign = self.take("+", "-", "—")
                if not sign:
                    break
                terms.append(self.term(sign))
            return tree.add(terms)

    def term(self, sign: str | None = None) -> Node:
        factors = [self._signed()]
        dotted = False
        while True:
            if not self.peek("**") and self.take("*"):
                factors.append(self._signed())
                dotted = True
            elif self.take("/"):
                start = self.skip()
                divisor = self._signed()
                if self._starts_operand() and not self._ends_a_coefficient(divisor):
                    self.fail(say("ambiguous-quotient"), start)
                factors = [tree.Quotient(tree.product(factors, dotted), divisor)]
                divisions = sum(isinstance(part, tree.Quotient) for part in _left_spine(factors[0]))
                if divisions > _MOST_DIVISIONS:
                    self.fail(say("too-deep", limit=_MOST_DIVISIONS), start, PastLimit)
            elif self._starts_operand():
                digit_next = _NUMBER.match(self.text, self.at) or self.peek(FRACTION)
                if digit_next and isinstance(factors[-1], Number) and not self._symbolic_fraction():
                    self.fail(say("adjacent-numbers"))
                factors.append(self._power())
            else:
                node = tree.product(factors, dotted)
                return tree.Negative(node) if sign in ("-", "—") else node

    def _ends_a_coefficient(self, divisor: Node) -> bool:
        """1/Z φ(a) φ(b) and 1/n Σ_i x_i are the unbracketed forms that every book reads alike."""
        return divisor == tree.Z or bool(self.vocabulary.plate and _OVER_PLATE.match(self.text, self.at))

    def _symbolic_fraction(self) -> bool:
        """2\\frac{p}{3} is a product, but 2\\frac{1}{3} may be a mixed number."""
        return bool(self.peek(FRACTION)) and not re.match(r"\s*(\d\d|\{\d+\}\s*\{\d+\})", self.text[self.at + 1 :])

    def _starts_operand(self) -> bool:
        if self.done() or (self._integrals and self._at_differential()):
            return False
        character = self.text[self.at]
        if character in "oax或和" and self.peek("or", "and", "xor", "或", "和") and not self._is_a_name_next():
            return False
        return character.isalnum() or character in f'([{{"√∞∫∂{FRACTION}' or bool(_NUMBER.match(self.text, self.at))

    def _is_a_name_next(self) -> bool:
        word = WORD.match(self.text, self.at)
        return bool(word and self.vocabulary.parameter_index.find(word[0]))

    def _at_differential(self) -> bool:
        word = WORD.match(self.text, self.at)
        return bool(word and word[0][0] == "d" and self.vocabulary.variable(word[0][1:]))

    def _signed(self) -> Node:
        if sign := self.take("-", "+", "—"):
            with self.nested():
                return self._signed() if sign == "+" else tree.Negative(self._signed())
        return self._power()

    def _power(self) -> Node:
        base = self._atom()
        if self.vocabulary.plate and not self.peek("!=") and self.take("!"):
            base = tree.Call("factorial", base)
        if not self.take("^", "**"):
            return base
        start = self.skip()
        with self.nested():
            exponent = self._signed()
        bare = self.text[self.at - 1] not in ")]}" and self.text[self.at : self.at + 1].isalpha()
        if base == tree.Constant("e") and bare and not self.text.startswith("e^", self.at):
            self.fail(say("ambiguous-exponent"), start)
        return tree.Power(base, exponent)

    def _atom(self) -> Node:
        start = self.skip()
        if found := self.number():
            return found
        if self.work and self.peek("[") and (indicator := self.attempt(self._indicator)):
            return indicator
        if opening := self.take(*BRACKETS):
            items = self.separated(self.expression) if self.work and opening == "[" else [self.expression()]
            self.expect(BRACKETS[opening])
            return self._matrix(items, start) if opening == "[" else items[0]
        with self.nested():
            if self.take(FRACTION):
                return tree.Quotient(self._latex_argument(), self._latex_argument())
            if self.take("√"):
                if self.take("["):
                    degree = self.expression()
                    self.expect("]")
                    return tree.Power(self._atom(), tree.Quotient(tree.ONE, degree))
                return tree.Call("sqrt", self._atom())
            if self.take("∞"):
                return tree.Constant("oo")
            if over_the_plate := self._over_plate():
                return over_the_plate
            if self.work and (operator := self._operator()):
                return operator
            if (name := self.quoted()) is not None:
                return self._named(name) or self._unknown(name, start)
            word = WORD.match(self.text, start)
            if not word:
                self.expected(say("a-value"))
            self.at = word.end()
            return self._named(word[0]) or self._first_of_run(word[0], start)

    def _matrix(self, items: list[Node], start: int) -> Node:
        """[1, 2] is a column, and [[1, 2], [3, 4]] has two rows. One formula in square brackets is only that."""
        rows = [item.entries if isinstance(item, tree.Matrix) else (item,) for item in items]
        if len(set(map(len, rows))) > 1:
            self.fail(say("cannot-match-lengths"), start)
        entries = tuple(entry for row in rows for entry in row)
        return entries[0] if len(entries) == 1 else tree.Matrix(entries, len(rows[0]))

    def number(self) -> Number | None:
        start = self.skip()
        found = _NUMBER.match(self.text, start)
        if not found:
            return None
        text = found[0]
        if self.commas != "separate":
            grouped, decimal = _THOUSANDS.match(self.text, start), _DECIMAL_COMMA.match(self.text, start)
            if grouped and decimal and self.commas == "either":
                reason = say("ambiguous-comma", whole=grouped[0].replace(",", ""), part=decimal[0].replace(",", "."))
                self.fail(reason, start, AmbiguousComma)
            if decimal and not (grouped and self.commas == "thousands"):
                found, text = decimal, decimal[0].replace(",", ".")
            elif grouped:
                found, text = grouped, grouped[0].replace(",", "")
        exponent = re.search(r"[eE][+-]?([0-9]+)", text)
        is_too_large = exponent is not None and (
            len(exponent[1]) > len(str(NUMBER_DIGITS)) or int(exponent[1]) > NUMBER_DIGITS
        )
        if len(text) > NUMBER_DIGITS or is_too_large:
            self.fail(say("number-too-large", limit=NUMBER_DIGITS), start, PastLimit)
        self.at = found.end()
        return Number("".join(text.split()))

    def _over_plate(self) -> Node | None:
        """`sum_i x_i`, `Σ_{i=1}^n x_i`, `Σ x_i` or `sum(x)`, and the same with `prod`, `max` or `min`."""
        plate = self.vocabulary.plate
        found = self.match(_OVER_PLATE) if plate else None
        if plate is None or found is None:
            return None
        operator = _PLATE_OPERATORS[found[1].lower()]
        body = self._atom() if self.text.startswith("(", found.end(1)) else self.term()
        return tree.OverPlate(operator, plate, body)

    def _of_the_plate(self, word: str) -> Node | None:
        """One of its variables, with its index or without, or its size where the observations fix that."""
        plate = self.vocabulary.plate
        if plate is None:
            return None
        members = {spelling(each): name for name in plate.members for each in (name, name.rpartition("_")[0])}
        if spelling(word) in members:
            return tree.Parameter(members[spelling(word)])
        return Number(str(plate.size)) if word in ("n", "N") and plate.size.is_Integer else None

    def _latex_argument(self) -> Node:
        digit = self.match(_DIGIT)
        return Number(digit[0]) if digit else self._atom()

    def _indicator(self) -> Node:
        self.expect("[")
        events = self.events()
        self.expect("]")
        if any(isinstance(event, Var) for event in events):
            self.expected(say("a-state"))
        return tree.Indicator(events[0] if len(events) == 1 else tree.And(events))

    def _operator(self) -> Node | None:
        if self.take("P̃", "P~"):
            return self.probability("P̃")
        if self.take("∂/∂"):
            return self._derivative()
        if self.take("∫"):
            self._integrals += 1
            body = self.expression()
            self._integrals -= 1
            variables: list[Var] = []
            while not variables or (not self.done() and self._at_differential()):
                if not self.match(_DIFFERENTIAL):
                    self.expected("'dx'")
                variables.append(self.variable())
            return tree.Sum(tuple(variables), body, "integral")
        word = WORD.match(self.text, self.at)
        is_a_function = self._inside_functions and self.text.startswith("max(", self.at)
        is_a_function = is_a_function or bool(_LARGEST_OF_SOME.match(self.text, self.at))
        if is_a_function or (word and self.vocabulary.parameter_index.find(word[0])):
            return None
        found = self.match(_SUM)
        if not found:
            return None
        opening = self.take(*BRACKETS)
        variables = self.separated(self.variable) if opening else [self._index()]
        if opening:
            self.expect(BRACKETS[opening])
        return tree.Sum(tuple(dict.fromkeys(variables)), self.term(), "max" if found[1] == "max" else "sum")

    def _derivative(self) -> tree.Derivative:
        start = self.skip()
        word = self.word() or self.expected(say("a-value"))
        parameter = self.vocabulary.parameter_index.find(word)
        if parameter is None:
            self._unknown(word, start)
        return tree.Derivative(parameter, self._power())

    def _index(self) -> Var:
        """The a of `sum_a`, also where the next factor follows without a space, as in `\\sum_aP(a)`."""
        word = WORD.match(self.text, self.skip())
        if word and not self.vocabulary.variable(word[0]):
            for length in range(min(len(word[0]), 40), 0, -1):
                if found := self.vocabulary.variable(word[0][:length]):
                    self.at += length
                    return found
        return self.variable()

    def _extreme(self, function: str) -> Node:
        closing = BRACKETS[self.expect("(", "{")]
        arguments = self.separated(self.expression)
        self.expect(closing)
        return tree.Extreme(function, tuple(arguments))

    def arguments(self) -> tuple[Node, ...]:
        """The arguments of a factor: variables, `A=t`, `+a`, or states in the order of its variables."""
        if not self.take("(") or self.take(")"):
            return ()
        arguments = self.separated(self._argument, ",", "|", ";")
        self.expect(")")
        return tuple(arguments)

    def _argument(self) -> Node:
        start = self.skip()
        event = self.attempt(self.event)
        if isinstance(event, Var | tree.Is):
            return event
        self.at = start
        word = self.state_word()
        if self.peek("=") or not any(word in states for states in self.vocabulary.variables.values()):
            self.at = start
            self.event()
            self.fail(say("unexpected", found=word), start)
        return tree.State(word)

    def _named(self, word: str) -> Node | None:
        """What a word means. The model's own names come before any function or constant."""
        parameter = self.vocabulary.parameter_index.find(word)
        variable = self.vocabulary.variable(word) if self.values else None
        if self.work and self.peek(*BRACKETS) and not self.factors.find(word):
            if word in ("P", "p", "Pr"):
                # Where p is a parameter, p(1 - p) is a product.
                probability = self.attempt(self.probability) if parameter else self.probability()
                if probability:
                    return probability
            elif word == "expectation" or (word == "E" and self.peek("[") and not parameter):
                return self.expectation()
            elif word == "E" and not parameter and not variable and (mean := self.attempt(self.expectation)):
                return mean
            elif not parameter and (statistic := self._statistic_called(word)):
                return statistic
        if parameter:
            return tree.Parameter(parameter)
        if of_the_plate := self._of_the_plate(word):
            return of_the_plate
        factor = self.factors.find(word)
        # A name that is spelled exactly comes before the lower case of a variable's.
        if factor and (self.peek("(") or not variable or variable.lower):
            if self.text.startswith("(", self.at):
                return tree.Apply(factor, self.arguments())
            return tree.Apply(factor, self.attempt(self.arguments) or ())
        if self.work and word == "Z" and not (variable and self._inside_functions):
            if self.text.startswith("(", self.at):
                return self.attempt(lambda: self.probability("Z")) or tree.Z
            return tree.Z
        if variable and variable.name in self.values and not (word == "e" and self._is_euler(variable)):
            return variable
        plain = spelling(word)
        if plain.lower() in ("max", "min") and self.peek("(", "{"):
            return self._extreme(plain.lower())
        if plain in FUNCTIONS and (self._starts_operand() or self.peek("^", "-")):
            return self._call(FUNCTIONS[plain])
        if plain in _CONSTANTS:
            return tree.Constant(_CONSTANTS[plain])
        return None

    def _is_euler(self, variable: Var) -> bool:
        return bool(self.peek("^", "**")) and (self.work or variable.name != "e")

    def _call(self, function: str) -> Node:
        exponent = self._atom() if self.take("^") else None
        if self.peek(*BRACKETS):
            argument = self._atom()
        else:
            factors = [self._signed()]
            while self.text[self.at : self.at + 1].isalpha() and not self.text[self.at - 1].isspace():
                factors.append(self._power())
            argument = tree.product(factors)
        call = tree.Call(function, argument)
        return call if exponent is None else tree.Power(call, exponent)

    def _first_of_run(self, word: str, start: int) -> Node:
        """The λ of `λβ`: names may be run together, as long as they come apart in only one way."""
        splits = self._splits(word) if len(word) <= 60 else []
        if len(splits) > 1:
            self.fail(say("ambiguous-run", name=word, first=" ".join(splits[0]), second=" ".join(splits[1])), start)
        if splits and len(splits[0]) > 1:
            self.at = start + len(splits[0][0])
            if found := self._named(splits[0][0]):
                return found
        return self._unknown(word, start)

    def _splits(self, word: str) -> list[list[str]]:
        """Up to two ways to cut the word into names. `ways[i]` holds those for the letters from i on."""
        ways: dict[int, list[list[str]]] = {len(word): [[]]}
        for begin in reversed(range(len(word))):
            found: list[list[str]] = []
            for end in range(len(word), begin, -1):
                piece = word[begin:end]
                if ways[end] and self._is_piece(piece, word[end:]):
                    found += [[piece, *rest] for rest in ways[end]]
            ways[begin] = found[:2]
        return ways[0]

    def _is_piece(self, piece: str, rest: str) -> bool:
        if piece[0] == "_" or piece[-1] == "_":
            return False
        variable = self.vocabulary.variable(piece)
        if self._of_the_plate(piece):
            return True
        if self.vocabulary.parameter_index.find(piece) or (variable and variable.name in self.values) or piece == "π":
            return True
        if rest:
            return False
        called = spelling(piece) in FUNCTIONS or self.factors.find(piece) or (self.work and piece == "P")
        return bool((called and self.peek(*BRACKETS)) or (piece == "e" and self.peek("^")))

    def _unknown(self, word: str, start: int) -> NoReturn:
        if self.vocabulary.variable(word):
            self.fail(say("variable-as-value", name=word), start)
        known = [*self.vocabulary.parameters, *self.values]
        declared = say("declared-parameters", known=tuple(self.vocabulary.parameters)[:12])
        self.fail(say("unknown-name", name=clipped(word), hint=hint(word, known), declared=declared), start)


def _left_spine(node: Node) -> list[Node]:
    spine = [node]
    while isinstance(spine[-1], tree.Quotient | tree.Product):
        spine.append(next(spine[-1].children()))
    return spine
