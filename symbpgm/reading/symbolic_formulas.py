"""The grammar of work in symbols alone: with named families, and with names for all that has no value."""

import re

from symbpgm.model.families import FAMILIES
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.names import LETTERS, spelling
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.notation.tree import Node
from symbpgm.reading import symbolic
from symbpgm.reading.cues import kinds_of
from symbpgm.reading.shorthand import NamedMember, StudentParser, Vector
from symbpgm.support.wording import say

_SHORT_NAMES = {"B": "beta", "Be": "beta", "β": "beta", "Ga": "gamma", "Gam": "gamma", "G": "gamma", "Γ": "gamma"}
_SHORT_NAMES |= {"Dir": "dirichlet", "Exp": "exponential", "U": "uniform", "Unif": "uniform", "Bin": "binomial"}
_SHORT_NAMES |= {"Bern": "bernoulli", "Ber": "bernoulli", "Poi": "poisson", "Pois": "poisson"}
_OPENING = re.compile(r"([A-Za-zΓβ]+) ?\((?:[^\W\d]\w* ?[;|])?")
_NAMED_PARAMETER = re.compile(r"([^\W\d]\w{0,12}'?) ?[=:]")
_ARITHMETIC = re.compile(r"[+*/^.]|-(?!>)")
_LONGEST_SYMBOL = 3


def family_called(word: str) -> str | None:
    return word.lower() if word.lower() in FAMILIES and word.lower() != "normal" else _SHORT_NAMES.get(word)


def may_be_a_symbol(word: str) -> bool:
    """Whether it looks like K, m_pred or P1, and not like a word of prose."""
    has_a_mark = bool(re.search(r"[\d_']", word)) and "'s" not in word
    is_short = len(word) == 1 or (len(word) <= _LONGEST_SYMBOL and not word.islower() and not kinds_of(word))
    return has_a_mark or (is_short and word.isascii()) or spelling(word) != word


class SymbolicParser(StudentParser):
    def whole(self) -> Node:
        return _with_beta_functions(super().whole())

    def _ends_a_coefficient(self, divisor: Node) -> bool:
        """As the 3 does in "2/3 h(b)". In "1/2σ" it may not."""
        is_set_apart = isinstance(divisor, tree.Number) and self.text[self.at - 1].isspace()
        return is_set_apart or super()._ends_a_coefficient(divisor)

    def _atom(self) -> Node:
        start = self.skip()
        opening = _OPENING.match(self.text, start)
        family = family_called(opening[1]) if opening else None
        if opening and family and (member := self.attempt(lambda: self._member(family, opening.end()))):
            return member
        return super()._atom()

    def _member(self, family: str, start: int) -> NamedMember:
        self.at = start
        self._brackets += 1
        try:
            named = self.separated(lambda: (self.match(_NAMED_PARAMETER), self.expression()))
        finally:
            self._brackets -= 1
        self.expect(")")
        kinds = [kinds_of(spelling(name[1])) if name else frozenset() for name, _ in named]
        values = [value for _, value in named]
        if "first-parameter" in kinds[-1] and len(values) == 2:
            values.reverse()
        if len(values) == 1 and isinstance(values[0], Vector):
            values = list(values[0].items)
        if len(values) < max(len(FAMILIES[family].parameters), 1 + (family == "dirichlet")):
            self.expected(say("a-value"))  # as in Γ(3), which is the function
        last_name, _ = named[-1]
        is_theta = family == "gamma" and last_name is not None and spelling(last_name[1]) == "theta"
        return NamedMember(family, tuple(values), is_theta or any("scale" in each for each in kinds))

    def _named(self, word: str) -> Node | None:
        model = self.setting.model
        assert isinstance(model, Symbols)
        letter, is_a_parameter = symbolic.letter_of(word), bool(self.vocabulary.parameter_index.find(word))
        inside = self._in_brackets() if letter else None
        # Where p is a parameter, p(1 − p) is a product.
        if letter and inside is not None and (not is_a_parameter or "|" in inside or ";" in inside or inside == word):
            self.at += len(inside) + 2
            return symbolic.term(letter, inside, model, self.setting.subject)
        if is_a_parameter or (spelling(word) not in self.own_names and self._of_the_plate(word)):
            return (
                tree.Parameter(self.vocabulary.parameter_index.find(word) or "")
                if is_a_parameter
                else self._of_the_plate(word)
            )
        is_a_function = spelling(word) in (*FUNCTIONS, "min", "max") and spelling(word) not in ("sigma", "zeta")
        arguments = None if is_a_function else self._in_brackets()
        if arguments and not _ARITHMETIC.search(arguments):  # as in h(rain), and not in K(2.5 − 1)
            self.at += len(arguments) + 2
            return symbolic.term(word, arguments, model, self.setting.subject)
        if spelling(word) in self.own_names and not is_a_function:
            return tree.Apply(word)
        if is_a_function or spelling(word) in ("e", "pi", "oo"):
            return super()._named(word)
        if len(splits := self._splits(word)) == 1 and len(splits[0]) > 1:
            return None
        return tree.Apply(word) if may_be_a_symbol(word) or spelling(word) in LETTERS else None

    def _operator(self) -> Node | None:
        """An integral is a name for the constant that it comes to."""
        if not self.take("∫"):
            return super()._operator()
        start = self.at
        found = re.compile(r".*?(?<![^\W\d])d ?[^\W\d]\w*'?").match(self.text, start)
        self.at = found.end() if found else len(self.text)
        return symbolic.Term("∫", (tree.State(self.text[start : self.at]),), "evidence")


def _with_beta_functions(node: Node, is_alone: bool = True) -> Node:
    """Inside a formula, B(a, b) is Γ(a) Γ(b) / Γ(a + b)."""
    if isinstance(node, NamedMember) and node.family == "beta" and not is_alone:
        gammas = [tree.Call("gamma", each) for each in node.parameters]
        return tree.Quotient(tree.product(gammas), tree.Call("gamma", tree.add(node.parameters)))
    return tree.mapped(node, lambda child: _with_beta_functions(child, is_alone=False))
