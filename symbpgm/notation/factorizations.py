"""Reading a typed factorization, such as `P(A) P(B | A)` or `1/Z f(a, b) g(b, c)`, for its scopes alone."""

import re
from collections.abc import Callable
from typing import NamedTuple

from symbpgm.notation.scanner import Scanner
from symbpgm.support.wording import say

_HEAD = re.compile(r"(?:P̃|P|p|Pr)\s*\([^()|]*\)\s*(=|∝)|(∝)|=")
_OVER_Z = re.compile(r"\(?\s*(?:1\s*/\s*Z|\ue000\s*\{?1\}?\s*\{?Z\}?|Z\s*\^\s*[({]?-1[)}]?)(?:\s*\))?|(?:α|alpha)\b")
_EXPONENTIAL = re.compile(r"(?:exp|e\s*\^)\s*[({\[]\s*-\s*\(?")


class Term(NamedTuple):
    name: str
    children: tuple[str, ...]
    parents: tuple[str, ...]

    @property
    def is_probability(self) -> bool:
        return self.name in ("P", "p", "Pr")

    @property
    def scope(self) -> tuple[str, ...]:
        return self.children + self.parents


class Factorization(NamedTuple):
    terms: tuple[Term, ...]
    normalized: bool
    """Whether it has 1/Z or a proportionality sign."""
    is_an_energy: bool
    """Whether its terms stand in an exponent."""


def read_factorization(scanner: Scanner, name: Callable[[], str]) -> Factorization:
    head = scanner.match(_HEAD)
    normalized = bool(head and "∝" in head.groups())
    terms: list[Term] = []
    while not scanner.done() and not scanner.peek("."):
        if scanner.match(_OVER_Z) or (terms and scanner.take("/") and scanner.expect("Z")):
            normalized = True
        elif not _skip_grouping(scanner):
            terms.append(_term(scanner, name))
    if not terms:
        scanner.expected(say("a-factor"))
    return Factorization(tuple(terms), normalized, is_an_energy=bool(_EXPONENTIAL.search(scanner.text)))


def _skip_grouping(scanner: Scanner) -> bool:
    """Grouping, and the signs between the terms of an energy, change no scope."""
    if scanner.match(_EXPONENTIAL) or scanner.take("*", "(", ")", "[", "]", "}"):
        return True
    is_energy_sign = scanner.peek("+", "-") and _EXPONENTIAL.search(scanner.text, 0, scanner.at)
    return bool(is_energy_sign and scanner.take("+", "-"))


def _term(scanner: Scanner, name: Callable[[], str]) -> Term:
    word = scanner.word() or scanner.expected(say("a-factor"))
    scanner.expect("(")
    children = [] if scanner.peek(")") else scanner.separated(name)
    parents = scanner.separated(name) if scanner.take("|") else []
    scanner.expect(")")
    return Term(word, tuple(children), tuple(parents))
