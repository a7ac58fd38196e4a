"""The grammar of formulas as students write them: with vectors, named normals, and their own names."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from symbpgm.answers.analytic import Spread
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.notation.scanner import BRACKETS
from symbpgm.notation.terms import STATISTICS
from symbpgm.notation.tree import Is, Node, Var
from symbpgm.reading.cues import HAN, kinds_of
from symbpgm.reading.events import StudentEventParser
from symbpgm.reading.setting import Setting
from symbpgm.reading.symbolic import Term
from symbpgm.support.wording import say

_CLOSING = {**BRACKETS, "<": ">"}
_NUMBERED_STATES = re.compile(r"\([1-9](?:, ?[1-9])?\)")
_OPENS_WITH_A_NUMBER = re.compile(r"\(\s*[\d.]+\s*[,*)]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
_DECIMAL_COMMA = re.compile(r"0,\d{2,}(?![.,\d])")
_COMMA_WITHOUT_A_SPACE = re.compile(r"\],\[|\d,(?!\d{3}(?![\d.]))[-\d]")
_TRANSPOSE = re.compile(r"\^\s*(?:T\b|\{T\}|\\top|\{\\top\}|⊤)")
_NORMAL = re.compile(r"(?:N|[Nn]ormal|Gaussian)\s*\((?:\w+\s*[;|])?")
_NAMED_MOMENT = re.compile(r"([^\W\d][\w ]{0,20}?)(\^\s*(?:2|\(2\)|\{2\}))?\s*[=:]")
_PROSE = re.compile(rf"[A-Za-z]{{3}}|[{HAN}]")
_SPREADS: tuple[Spread, ...] = ("variance", "deviation", "precision")
_WIDEST_GAP_IN_A_VECTOR = 40


@dataclass(frozen=True)
class Vector(Node):
    """<0.3, 0.7>, in brackets of any shape. A matrix is flattened row by row."""

    items: tuple[Node, ...]


@dataclass(frozen=True)
class Scale(Node):
    """The α that normalizes what it multiplies."""


@dataclass(frozen=True)
class NamedDistribution(Node):
    pass


@dataclass(frozen=True)
class NamedMember(NamedDistribution):
    """Beta(3, 2), or Gamma(shape = 9, scale = 0.2)."""

    family: str
    parameters: tuple[Node, ...]
    has_a_scale: bool = False


@dataclass(frozen=True)
class NamedNormal(NamedDistribution):
    """N(0, 4), or Normal(mean = 0, sd = 2)."""

    mean: Node
    spread: Node
    kind: Spread = "variance"


class StudentParser(StudentEventParser):
    """Reads one side of an equation, such as `α <0.2 * 0.5, den>`. `names` are those that the student defines.

    A method that overrides one of Parser tries the students' ways of writing, and leaves the rest to Parser.
    """

    def __init__(self, source: str, setting: Setting, names: Collection[str]) -> None:
        super().__init__(source, setting, names)
        self.own_names = {spelling(name) for name in names}
        self._brackets = 0
        self._may_group_entries = not _COMMA_WITHOUT_A_SPACE.search(source)  # the 76,182 of [[188,76],[76,182]] is two

    def number(self) -> tree.Number | None:
        """Inside brackets a comma parts the entries of a vector."""
        start = self.skip()
        has_thousands = self._may_group_entries and _THOUSANDS.match(self.text, start)
        is_grouped = not self._brackets or has_thousands or _DECIMAL_COMMA.match(self.text, start)
        self.commas = "thousands" if is_grouped else "separate"
        found = super().number()
        if found and self.take("..."):
            return tree.CutOff(found.text + (self.take("%") or ""))
        return found

    def _starts_operand(self) -> bool:
        if self._is_between_entries():
            return False
        return super()._starts_operand() or bool(self.peek("<") and not self._inside_functions)

    def _is_between_entries(self) -> bool:
        """Whether only spaces part two numbers of a vector, as numpy prints [0.3 0.7]. They are no product."""
        just_read = self.text[max(0, self.at - _WIDEST_GAP_IN_A_VECTOR) : self.at]
        follows_a_number = just_read.rstrip()[-1:].isdigit()
        if not self._brackets or not follows_a_number:
            return False
        start = self.skip()
        return self.text[start - 1].isspace() and self._is_at_a_digit()

    def _is_at_a_digit(self) -> bool:
        start = self.skip()
        return self.text[start : start + 2].lstrip(".")[:1].isdigit()

    def _power(self) -> Node:
        if self.peek(*_CLOSING) and (vector := self._transposed()):
            return vector
        return super()._power()

    def _transposed(self) -> Node | None:
        """(0.3, 0.7)^T is the same vector, and no power."""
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
        return self._bracketed(opening)

    def _bracketed(self, opening: str) -> Node:
        """What follows an opening bracket: a vector, or one formula."""
        self._brackets += 1
        try:
            items = [self.expression()]
            while self.take(",", ";", "&") or self._is_at_a_digit() or self.peek("["):
                items.append(self.expression())
            self.expect(_CLOSING[opening])
        finally:
            self._brackets -= 1
        entries: list[Node] = []
        for item in items:
            if isinstance(item, Vector):
                entries += item.items
            else:
                entries.append(item)
        return entries[0] if len(entries) == 1 else Vector(tuple(entries))

    def _extreme(self, function: str) -> Node:
        self._brackets += 1
        try:
            return super()._extreme(function)
        finally:
            self._brackets -= 1

    def _normal(self) -> Node:
        """What follows "N(". Unless they are named, the mean comes first and the variance second."""
        self._brackets += 1
        moments: dict[str, Node] = {}
        for usual, ending in (("mean", ","), ("variance", ")")):
            kind = self._name_of_moment() or usual
            moments[kind] = self.expression()
            self.expect(ending)
        self._brackets -= 1
        for spread in _SPREADS:
            if spread in moments and "mean" in moments:
                return NamedNormal(moments["mean"], moments[spread], spread)
        self.expected(say("a-value"))

    def _name_of_moment(self) -> str | None:
        """Which one "μ =", "sd:" or "σ^2 =" announces."""
        named = self.match(_NAMED_MOMENT)
        if named is None:
            return None
        name, square = named.groups()
        spelled = spelling(name) + ("2" if square else "")
        kinds = kinds_of(spelled) | kinds_of(name)
        return next((kind for kind in ("mean", *_SPREADS) if kind in kinds), None)

    def _named(self, word: str) -> Node | None:
        """What a word stands for: the usual meaning of P, E, Z or α, the student's own, or else the model's."""
        is_the_models = bool(self.vocabulary.parameter_index.find(word) or self.factors.find(word))
        is_called = self.text.startswith("(", self.at)
        if not is_the_models and (term := self._own_term(word)):
            return term
        if word in ("P", "p", "Pr") and self.peek(*BRACKETS) and not is_the_models:
            return self.attempt(self.probability) or self._opaque(word)
        if word == "E" and self.text.startswith("[", self.at):
            return self.expectation()
        if not is_the_models and self.peek(*BRACKETS) and (statistic := self._statistic_called(word)):
            return statistic
        if word == "Z" and is_called and self._takes_parameters():
            return tree.Z
        if word == "Z" and self.setting.has_partition_function:
            return super()._named(word)
        if spelling(word) == "alpha" and not is_the_models and not self._takes_states():
            return Scale()
        may_be_an_energy = word == "E" and not is_the_models and not is_called
        if may_be_an_energy and not self.peek("^", "**"):
            return tree.Apply(word)  # with a power it is Euler's number
        is_reserved = self._is_reserved(word, is_called)
        if spelling(word) in self.own_names and not is_reserved and not is_the_models:
            arguments = self.attempt(self.arguments) or self._numbered_states(word) if is_called else None
            return tree.Apply(word, arguments or ())
        found = super()._named(word) or self._run_together(word)
        if found is None and is_called:
            return self.attempt(lambda: tree.Apply(word, self.arguments()))
        return found

    def _numbered_states(self, name: str) -> tuple[Node, ...] | None:
        """The 1 of α_2(1), where a book numbers the states of a chain."""
        found = self.match(_NUMBERED_STATES) if self.setting.has_times and name[-1].isdigit() else None
        return tuple(map(tree.State, re.findall(r"\d", found[0]))) if found else None

    def _run_together(self, word: str) -> Node | None:
        """The product cq, where q is a name of the student's own. With a power, its reach would be unclear."""
        if len(word) < 2 or self.own_names.isdisjoint(word) or self.peek("^", "**"):
            return None
        factors: list[Node] = []
        for letter in word:
            if parameter := self.vocabulary.parameter_index.find(letter):
                factors.append(tree.Parameter(parameter))
            elif letter in self.own_names:
                factors.append(tree.Apply(letter))
            else:
                return None
        return tree.product(factors)

    def _own_term(self, word: str) -> Node | None:
        """EU(take), E[U | take] or P(Y_{X=1} = 1), where the question has such terms."""
        own, start, inside = self.setting.own_terms, self.at, self._in_brackets()
        if word == "E" and inside and inside.startswith("U") and "EU" in own.words:
            word, inside_shown = "EU", inside[1:].strip(" |")
        elif re.split("[_'*]", word)[0] in own.words:
            inside_shown = inside or ""
        else:
            return None
        if word == "P" and not re.search(r"['*]", inside_shown):
            plain = self.attempt(self.probability)
            self.at = start
            if inside is None or (plain and not own.is_own(plain)):
                return None
        self.at += 0 if inside is None else len(inside) + 2
        return Term(word, (tree.State("".join(inside_shown.split())),) if inside_shown else ())

    def _in_brackets(self) -> str | None:
        """What stands in the bracket that opens right here."""
        depth = 0
        for place in range(self.at, len(self.text)):
            depth += (self.text[place] in BRACKETS) - (self.text[place] in BRACKETS.values())
            if depth == 0:
                return self.text[self.at + 1 : place] if place > self.at else None
        return None

    def _statistic_called(self, word: str) -> Node | None:
        """Unless the question is about one, H(a) is a name of the student's own. D(x) is the variance in Chinese books."""
        is_under_evidence = word in ("Var", "Cov") and "|" in (self._in_brackets() or "")
        if not self.setting.has_statistics and not is_under_evidence:
            return None
        if word == "E":
            return self.attempt(self.expectation)
        name = "variance" if word in ("V", "D") else STATISTICS.get(word)
        return self.attempt(lambda: self.statistic(name)) if name else None

    def _is_reserved(self, word: str, is_called: bool) -> bool:
        """Whether it keeps its meaning even if the student defines it, as log, the e of e^2 and the Z of Z(A=1) do."""
        if word == "e" and self.peek("^"):
            return True
        if word == "Z" and is_called:
            return True
        return word in self.values or spelling(word) in (*FUNCTIONS, "min", "max")

    def _argument(self) -> Node:
        """Beside g(t), g(f) is the entry for the state f, though f could also stand for a variable F."""
        start = self.skip()
        found = super()._argument()
        if isinstance(found, Is) and self.text[start : self.at].strip() == found.state:
            return tree.State(found.state)
        if isinstance(found, Var) and found.lower:
            letter = found.name.lower()
            if letter in self.vocabulary.variables[found.name] and not self._is_summed_over(letter):
                return tree.State(letter)
        return found

    def _is_summed_over(self, name: str) -> bool:
        return re.search(rf"(?:sum|Σ|max)_?(?:\{{[^}}]*)?{re.escape(name)}\b", self.text) is not None

    def _takes_states(self) -> bool:
        """Whether α is followed by states, as a forward message is, and not by what it scales."""
        start = self.at
        if not self.text.startswith("(", start) or _OPENS_WITH_A_NUMBER.match(self.text, start):
            return False
        states = self.attempt(self.arguments)
        self.at = start
        return bool(states)

    def _takes_parameters(self) -> bool:
        """Whether the model's parameters follow, as in Z(β, h). If so, they are passed over."""
        return bool(self.vocabulary.parameters) and bool(self.attempt(self._parameter_list))

    def _parameter_list(self) -> bool:
        self.expect("(")
        self.separated(lambda: self.vocabulary.parameter_index.find(self.word() or "") or self.expected(")"))
        return bool(self.expect(")"))

    def _opaque(self, letter: str) -> Node:
        """A probability in words that are not understood is a name, which the work may give a value."""
        start = self.skip()
        end = self.text.find(BRACKETS[self.text[start]], start)
        inside = self.text[start + 1 : end]
        is_in_words = _PROSE.search(inside) and "(" not in inside and "=" not in inside
        if end < 0 or not is_in_words:
            return self.probability()
        self.at = end + 1
        return tree.Apply(f"{letter}({' '.join(inside.lower().split())})")
